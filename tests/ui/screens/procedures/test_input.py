"""The outline as a document editor."""

import random

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QInputMethodEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from marshal_core.model.changes import SetProcedure
from marshal_core.model.procedures import Procedure, Step, StepKind, arguments_of, spliced
from marshal_core.workspace.workspace import Workspace
from tests.helpers.author import number_of, sketch, stored, type_steps
from tests.helpers.user import click, press, settle, wait_until, words, write


def test_enter_splits_at_the_caret_and_backspace_and_delete_join(editor):
    write("onetwo")
    press("Left", "Left", "Left", "Return")
    assert (sketch(editor), editor.view.spot) == (["one", "two"], (1, 0))
    press("Backspace")
    assert (sketch(editor), editor.view.spot) == (["onetwo"], (0, 3))
    press("Home", "Return")
    assert sketch(editor) == ["", "onetwo"]
    press("Up", "Del")
    assert sketch(editor) == ["onetwo"]


def test_tab_nests_a_step_with_its_children(editor):
    type_steps("a", "b", "c")
    press("Tab", "Tab", "Up", "Tab")
    assert sketch(editor) == ["a", "-b", "--c"]
    assert [row.number for row in editor.view.rows] == ["1", "1.1", "1.1.1"]
    press("Shift+Backtab")
    assert sketch(editor) == ["a", "b", "-c"]
    press("Down", "End", "Return", "Return")
    write("d")
    assert sketch(editor) == ["a", "b", "-c", "d"]


def test_alt_and_an_arrow_move_a_step_past_whole_siblings(editor):
    type_steps("a", "b")
    press("Tab", "Return", "Return")
    write("c")
    press("Alt+Up")
    assert (sketch(editor), editor.view.spot) == (["c", "a", "-b"], (0, 1))
    press("Alt+Up", "Down", "Alt+Up")
    assert sketch(editor) == ["a", "-b", "c"]
    press("Down", "Alt+Down")
    assert sketch(editor) == ["a", "b", "c"]


def test_a_step_is_dragged_by_its_number(editor):
    type_steps("a", "b", "c")
    view, start = editor.view.viewport(), number_of(editor, 0)
    end = QPoint(start.x() + 22, int(editor.view.band(2).bottom()) - 2)
    QTest.mousePress(view, Qt.MouseButton.LeftButton, pos=start)
    QTest.mouseMove(view, end)
    QTest.mouseRelease(view, Qt.MouseButton.LeftButton, pos=end)
    assert sketch(editor) == ["b", "c", "-a"]


def test_steps_are_cut_and_pasted_whole(editor):
    type_steps("Stop the feed pump", "b", "c")
    linked = stored(editor).steps[0]
    press("Ctrl+Home", "Right", "Shift+Down", "Ctrl+X")
    assert sketch(editor) == ["c"]
    assert QApplication.clipboard().text() == "1. Stop the feed pump\n2. b"
    press("End", "Ctrl+V")
    assert sketch(editor) == ["c", "Stop the feed pump", "b"]
    assert stored(editor).steps[1] == linked
    click(editor.view.viewport(), number_of(editor, 0))
    press("Del")
    assert sketch(editor) == ["Stop the feed pump", "b"]
    press("Ctrl+A", "Ctrl+9")
    assert sketch(editor) == ["Stop the feed pump", "b"]
    write("z")
    assert sketch(editor) == ["z"]


def test_a_pasted_procedure_is_linked_in_one_undo_step(editor):
    text = "1. Stop the feed pump.\r\n2. Close the inlet valve.\r\n   a. Look for drips.\r\nCAUTION: Hot.\r\n"
    QApplication.clipboard().setText(text)
    press("Ctrl+V")
    kinds = [row.step.kind for row in editor.view.rows]
    assert kinds == [StepKind.ACTION, StepKind.ACTION, StepKind.TEXT, StepKind.CAUTION]
    assert arguments_of(stored(editor).steps[1]) == ("inlet_valve", "feed_pump")
    press("Ctrl+Z")
    assert sketch(editor) == []


def test_undo_and_redo_restore_the_caret(editor):
    type_steps("alpha", "beta")
    press("Up", "Home", "Right")
    write("XY")
    press("Ctrl+End", "Ctrl+Z")
    assert (sketch(editor), editor.view.spot) == (["alpha", "beta"], (0, 1))
    press("Ctrl+Z", "Ctrl+Z")
    assert (sketch(editor), editor.view.spot) == ([], (0, 0))
    press("Ctrl+Shift+Z")
    assert (sketch(editor), editor.view.spot) == (["alpha", ""], (1, 0))


def test_undo_opens_the_procedure_that_it_changes(screen, editor):
    write("here")
    screen.session.do("Other", [SetProcedure("other", Procedure("Other", steps=(Step(text="there"),)))])
    write("!")
    screen.open("other")
    press("Ctrl+Z")
    assert (editor.name, sketch(editor)) == ("service", [])


def test_a_pause_commits_and_saving_does_not_wait_for_one(editor, session, plant):
    write("first")
    wait_until(lambda: session.ontology.procedures["service"].steps)
    write(" and 🙂 last")
    press("Ctrl+S")
    assert Workspace.open([plant]).ontology.procedures["service"].steps[0].text == "first and 🙂 last"
    press("Left", "Return")
    assert sketch(editor) == ["first and 🙂 las", "t"]


def test_waiting_words_outlast_a_change_from_elsewhere(editor, session):
    type_steps("a", "b")
    procedure = stored(editor)
    write("cd")
    session.do("Repair", [SetProcedure("service", spliced(procedure, (0,), 0, [Step(text="new")]))])
    write("e")
    assert sketch(editor) == ["new", "a", "bcde"]
    write("f")
    session.do("Clear", [SetProcedure("service", Procedure(steps=(Step(text="only"),)))])
    assert sketch(editor) == ["only", "bcdef"]


def test_an_input_method_types_like_the_keys(editor):
    event = QInputMethodEvent()
    event.setCommitString("泵\n阀")
    QApplication.sendEvent(editor.view, event)
    assert sketch(editor) == ["泵", "阀"]


def test_find_goes_from_match_to_match(screen, editor):
    type_steps("a Hose", "b", "hose (c)")
    press("Ctrl+Home", "Ctrl+F")
    write("hose")
    assert (editor.view.anchor, editor.view.spot) == ((0, 2), (0, 6))
    press("Return")
    assert editor.view.spot == (2, 4)
    assert "2 of 2" in words(screen.document.find_bar)
    write(" (")
    press("Escape")
    write("x")
    assert sketch(editor) == ["a Hose", "b", "xc)"]


def test_any_keys_leave_the_screen_and_the_procedure_alike_and_can_be_undone(editor, session):
    keys = ["Return"] * 3 + ["Backspace", "Del", "Tab", "Shift+Backtab", "Up", "Down", "Left", "Home", "End"]
    keys += [
        "Alt+Up",
        "Alt+Down",
        "Shift+Up",
        "Shift+Left",
        "Ctrl+X",
        "Ctrl+V",
        "Ctrl+Shift+D",
        "Alt+6",
        "Alt+8",
    ]
    keys += ["Ctrl+Backspace", "Ctrl+Del"]
    chance, done = random.Random(7), len(session.history.done)
    for _ in range(60):
        write(chance.choice(["x", "y ", "stop", ""]))
        press(*chance.choices(keys, k=2))
        shown = editor.view.toPlainText()
        sketch(editor)
        assert [line for line in shown.split("\n") if "x" in line] == [
            line for line in editor.view.toPlainText().split("\n") if "x" in line
        ]
    for _ in session.history.done[done:]:
        session.undo()
    settle()
    assert sketch(editor) == []
