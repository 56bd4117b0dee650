"""Fixtures for the window. pytest-qt itself fails a test on an exception in a slot."""

import multiprocessing
import threading

import pytest
from PySide6.QtCore import QEvent, QTimer
from PySide6.QtWidgets import QApplication

from marshal_app.ui.shell.settings import WindowSettings
from marshal_app.ui.shell.window import Window
from marshal_core.assistant.services import READER
from tests.helpers.reader import ScriptedReader
from tests.helpers.user import DOMAIN, PROBLEM, ScriptedAssistant, settle


@pytest.fixture
def window(qtbot, qtlog, tmp_path, monkeypatch):
    """An empty window, which must leave no widget, thread, process or complaint from Qt behind."""
    monkeypatch.setattr(WindowSettings, "file", staticmethod(lambda: tmp_path / "preferences.json"))
    monkeypatch.setenv("MARSHAL_USER", "")
    WindowSettings(toured=True).store()
    threads, children = set(threading.enumerate()), set(multiprocessing.active_children())
    window = Window()
    window.resize(1280, 720)
    window.show()
    window.activateWindow()
    settle()
    unanswered = []

    def give_up():
        if dialog := QApplication.activeModalWidget():
            unanswered.append(dialog.windowTitle())
            dialog.done(0)

    watchdog = QTimer(window, interval=15_000, timeout=give_up)
    watchdog.start()
    yield window
    window.leave()
    window.close()
    window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert unanswered == []
    assert QApplication.allWidgets() == []
    assert set(threading.enumerate()) <= threads
    assert set(multiprocessing.active_children()) <= children
    assert [r.message for r in qtlog.records if "This plugin does not support" not in r.message] == []


@pytest.fixture
def plant(tmp_path):
    folder = tmp_path / "plant"
    folder.mkdir()
    (folder / "domain.pddl").write_bytes(DOMAIN.encode())
    (folder / "problem.pddl").write_bytes(PROBLEM.encode())
    return folder


@pytest.fixture
def analyser():
    return ScriptedAssistant


@pytest.fixture
def scripted(monkeypatch, analyser):
    def start(service, *callbacks):
        return (ScriptedReader if service is READER else analyser)(service, *callbacks)

    monkeypatch.setattr("marshal_app.ui.session.session.ResidentWorker", start)


@pytest.fixture
def session(window, plant, scripted):
    window.files.open([plant])
    window.activateWindow()
    settle()
    return window.files.session


@pytest.fixture
def screens(window, session):
    return {screen.title: screen for screen in window.bench.screens}


@pytest.fixture
def choose_file(monkeypatch):
    """The system's own file dialogs cannot be clicked, so they are told what to answer."""

    def answer(dialog, result):
        monkeypatch.setattr(f"PySide6.QtWidgets.QFileDialog.{dialog}", staticmethod(lambda *_: result))

    return answer
