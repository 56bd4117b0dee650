"""What holds for every screen."""

import subprocess
import sys
from collections import Counter

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QAbstractButton,
    QComboBox,
    QGraphicsView,
    QLabel,
    QLineEdit,
    QPlainTextEdit,
    QSlider,
    QTableView,
)

from marshal_app.ui.shell.workbench import SCREENS
from marshal_app.ui.widgets.theme import Tone, colour
from marshal_core.assistant.messages import AskInsights
from marshal_core.model.advice import Coherence, Insights, SimilarityMap
from marshal_core.model.changes import SetNote
from marshal_core.model.names import Kind, Ref
from marshal_core.model.records import Note
from tests.helpers.user import click, click_row, command, control, lines, misfiled, press, words

CONTROLS = (QComboBox, QGraphicsView, QLineEdit, QPlainTextEdit, QSlider, QTableView)


@pytest.mark.parametrize("number", range(1, len(SCREENS) + 1))
def test_a_screen_fits_names_its_controls_and_keeps_text_plain(window, session, number):
    hostile = "<b>R&D</b>" + "x" * 200
    session.do(
        "Label",
        [SetNote(ref, Note(hostile)) for ref in (Ref(Kind.INSTANCE, "valve_7"), Ref(Kind.CATEGORY, "pump"))],
    )
    session.assistant.find(misfiled("valve_7", "pump", "valve"))
    command("valve_7")
    press(f"Ctrl+{number}")
    assert window.bench.screens[number - 1].isVisible()
    assert window.minimumSizeHint().width() <= 1280
    assert window.minimumSizeHint().height() <= 680
    assert [w for kind in CONTROLS for w in window.findChildren(kind) if not w.accessibleName()] == []
    named = [label for label in window.findChildren(QLabel) if "<b>" in label.text()]
    assert {label.textFormat() for label in named} == {Qt.TextFormat.PlainText}
    assert [b for b in window.findChildren(QAbstractButton) if not b.shortcut().isEmpty()] == []
    index = window.bench.screens[1].table.list.currentIndex()
    assert "&lt;b&gt;R&amp;D" in index.data(Qt.ItemDataRole.ToolTipRole)


def test_no_two_commands_share_a_shortcut(window, session):
    """But the editor takes a word processor's keys, such as Ctrl+I, while the caret is in its text."""
    commands = window.menus.commands.items()
    keys = Counter((key.toString(), each.in_text) for action, each in commands for key in action.shortcuts())
    assert {("Ctrl+Y", False), ("Ctrl+I", True)} <= keys.keys()
    assert max(keys.values()) == 1


def test_the_theme_is_chosen_from_the_palette(window):
    command("theme dark")
    assert colour(Tone.SURFACE).lightness() < 64
    assert window.grab().toImage().pixelColor(10, 400).lightness() < 64
    command("theme light")
    assert window.grab().toImage().pixelColor(10, 400).lightness() > 192


def test_insights_are_linked_to_the_selection(session, screens):
    click("Insights")
    assert session.assistant.requests[-1] == AskInsights()
    click("Stop")
    click("Resume")
    assert session.assistant.requests.count(AskInsights()) == 2
    coherence = (Coherence("loop", 2, 0.9, None), Coherence("pump", 4, 0.6, "valve"))
    session.assistant.say(Insights(coherence, 8, 0.75, 1))
    assert "75%\nright at first try" in words(screens["Insights"])
    categories = control("Coherence of the categories")
    assert lines(categories) == ["pump", "loop"]
    places = (0, 0), (1, 2), (5, 1), (2, 4)
    session.assistant.say(SimilarityMap(("pump_1", "pump_2", "loop_a", "gate_1"), places))
    map_view = control("Similarity map")
    click("Zoom out")
    click(map_view.viewport(), map_view.point_of("loop_a"))
    assert session.subject == Ref(Kind.INSTANCE, "loop_a")
    click_row(categories, "pump")
    assert session.subject == Ref(Kind.CATEGORY, "pump")
    picture = map_view.parentWidget().grab().toImage()
    lit, dimmed = (picture.pixelColor(map_view.point_of(name)).lightness() for name in ("pump_1", "gate_1"))
    assert lit + 40 < dimmed


def test_the_window_starts_without_the_heavy_libraries():
    code = "import sys, marshal_app.ui.app; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert {"PySide6", "numba", "scipy", "sklearn", "torch"}.intersection(loaded.split()) == {"PySide6"}
