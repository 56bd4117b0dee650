import errno
import json
import os
import time

import pytest
from PySide6.QtCore import QPoint, QTimer, QUrl
from PySide6.QtGui import QTextDocument
from PySide6.QtWidgets import QSplitter

from marshal_app.ui.shell.settings import WindowSettings
from marshal_core.model.changes import AddInstance
from marshal_core.model.draft import perform
from marshal_core.workspace.journal import Journal, journals
from marshal_core.workspace.stamps import stamp
from marshal_core.workspace.workspace import Workspace
from tests.helpers.user import answering, click, command, control, fill, front, lines, press, settle, words


def add(workspace, name):
    workspace.history.do(f"Add {name}", [AddInstance(name, ("pump",))])


def on_disk(plant):
    return Workspace.open([plant]).ontology.instances


@pytest.fixture
def crash(plant):
    journal = Journal(workspace := Workspace.open([plant]))
    add(workspace, "pump_98")
    add(workspace, "pump_99")
    journal._lock.release()


def test_the_next_start_offers_a_crashs_steps_back_with_undo(window, plant, scripted, crash):
    def restore():
        assert "• Add pump_99\n• Add pump_98" in words(front()).replace("\u200b", "")
        click("Restore")

    with answering(restore):
        window.resume()
    session = window.files.session
    assert {"pump_98", "pump_99"} <= session.ontology.instances.keys()
    assert journals(session.workspace) == ([], 1)
    press("Ctrl+Z", "Ctrl+S")
    assert ("pump_98" in on_disk(plant), "pump_99" in on_disk(plant)) == (True, False)


def test_putting_the_offer_off_keeps_the_steps(window, plant, scripted, crash):
    with answering("Not now"):
        window.files.open([plant])
    assert "pump_98" not in window.files.session.ontology.instances
    assert len(journals(window.files.session.workspace)[0]) == 1


def test_a_second_window_is_asked_first(window, plant, scripted):
    other = Journal(Workspace.open([plant]))
    with answering("Cancel"):
        window.files.open([plant])
    assert window.files.session is None
    other.close()


def test_a_save_over_outside_changes_can_keep_both(window, session, plant):
    add(session.workspace, "ours")
    add(theirs := Workspace.open([plant]), "theirs")
    theirs.save()
    with answering("Keep both"):
        press("Ctrl+S")
    assert {"ours", "theirs"} <= on_disk(plant).keys()
    assert not window.files.session.history.modified


def test_a_full_disk_leaves_the_files_and_the_work_and_a_choice(window, session, plant, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    def make_room():
        assert "No space left" in words(front())
        assert "ours" not in on_disk(plant)
        monkeypatch.setattr(os, "fsync", sync)
        click("Try again")

    add(session.workspace, "ours")
    sync = os.fsync
    monkeypatch.setattr(os, "fsync", full)
    with answering(make_room):
        press("Ctrl+S")
    assert "ours" in on_disk(plant)


def test_the_tour_visits_the_screens_once(window, plant, scripted):
    window.settings.toured = False
    window.files.open([plant])
    settle()
    assert "1 of 7: Learn" in words(window.tour)
    click("Next")
    click("Next")
    assert window.bench.current.title == "Ontology"
    click("End the tour")
    assert WindowSettings.load().toured
    window.files.reload()
    assert not window.tour.isVisible()


def test_the_name_in_the_settings_signs_decisions(window):
    with answering(lambda: (fill("Your name", "Night shift"), click("Save"))):
        press("Ctrl+,")
    assert stamp().who == WindowSettings.load().name == "Night shift"


def test_the_layout_is_remembered(window, session):
    window.bench.findChild(QSplitter).moveSplitter(800, 1)
    width = window.bench.panel.width()
    window.files.reload()
    settle()
    assert window.bench.panel.width() == pytest.approx(width, abs=2)
    assert width > 350


def test_a_newer_marshals_preferences_are_left_untouched(window):
    WindowSettings.file().write_text(newer := json.dumps({"version": 2, "theme": {"name": "sepia"}}), "utf-8")
    WindowSettings.load().note_opened(["plant"])
    assert WindowSettings.file().read_text("utf-8") == newer


def test_the_manual_and_the_shortcuts_can_be_searched(window, session):
    def read():
        fill("Search the manual", "sensitivity")
        assert "Curating an ontology" in lines(control("Pages of the manual"))
        assert control("Page of the manual").textCursor().selectedText().lower() == "sensitivity"
        click("Close")

    def look_up():
        fill("Search the shortcuts", "ctrl+shift+s")
        assert ("File", "Save as", "Ctrl+Shift+S") in control("Shortcuts").rows
        click("Close")

    with answering(read):
        press("F1")
    with answering(look_up):
        press("Ctrl+/")


def test_a_trial_edit_during_a_slow_save_is_not_saved(window, session, plant, monkeypatch):
    tried, save = [], session.workspace.save

    def slow_save(overwrite):
        while not tried:
            time.sleep(0.01)
        return save(overwrite)

    def try_out():
        perform(overlay := session.ontology.overlay(), [AddInstance("pump_99", ("pump",))])
        tried.append(overlay)

    add(session.workspace, "pump_98")
    monkeypatch.setattr(session.workspace, "save", slow_save)
    QTimer.singleShot(0, window, try_out)
    window.files.save()
    assert ("pump_98" in on_disk(plant), "pump_99" in on_disk(plant)) == (True, False)


def test_a_reload_comes_back_to_the_same_place(window, session):
    command("pump_2")
    command("reload from disk")
    assert window.files.session is not session
    assert control("Instances").selected() == ["pump_2"]
    click("Insights")
    command("reload from disk")
    assert window.bench.current.title == "Insights"


def test_a_reload_follows_the_files_of_a_folder(window, scripted, tmp_path):
    (folder := tmp_path / "site").mkdir()
    for name in "ab":
        (folder / f"{name}.ttl").write_text(f"<urn:x#{name}> a <urn:x#Pump> .", "utf-8")
    window.files.open([folder])
    window.files.session.do("Add", [AddInstance("ours", ("Pump",))])
    (folder / "b.ttl").unlink()
    (folder / "c.ttl").write_text("<urn:x#c> a <urn:x#Pump> .")
    with answering("Keep mine too"):
        window.files.reload()
    assert window.files.session.ontology.instances.keys() == {"a", "c", "ours"}


def test_a_link_in_the_manual_goes_to_its_heading(window):
    def follow():
        reader = control("Page of the manual")
        reader.setSource(QUrl("../guide/curating.md#insights"))
        settle()
        assert reader.cursorForPosition(QPoint(40, 20)).block().text() == "Insights"
        click("Close")

    with answering(follow):
        press("F1")


def test_a_link_to_another_folder_of_the_manual_turns_the_list_and_finds_the_pictures(window):
    def follow():
        reader, pages = control("Page of the manual"), control("Pages of the manual")
        for link in ("../reference/values.md", "../guide/writing.md"):
            reader.setSource(QUrl(link))
            settle()
            assert [page.name for page in pages.selected()] == [QUrl(link).fileName()]
        picture = reader.loadResource(
            QTextDocument.ResourceType.ImageResource.value, QUrl("../images/readings.png")
        )
        assert not picture.isNull()
        click("Close")

    with answering(follow):
        press("F1")
