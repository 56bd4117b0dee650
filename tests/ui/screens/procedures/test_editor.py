"""How typed steps are linked, checked and corrected."""

from pathlib import Path

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication

from marshal_app.ui.widgets.controls import button
from marshal_core.model.assessment import Status
from marshal_core.model.changes import SetNote
from marshal_core.model.formulas import Atom
from marshal_core.model.names import Kind, Ref
from marshal_core.model.procedures import Quantity, StepKind, arguments_of, sole_link
from marshal_core.model.records import Note
from marshal_core.model.renaming import Rename
from tests.helpers.author import fill, sketch, stored, type_steps
from tests.helpers.user import click, control, front, lines, press, settle, wait_until, words, write


def test_a_step_shows_how_it_was_read_and_its_fault_until_it_is_mended(editor):
    write("Close the inlet valve")
    wait_until(lambda: editor.view.rows[0].understood)
    assert editor.view.rows[0].understood[0].text == "Close the inlet valve"
    assert [span.ref.name for span in editor.view.marks(editor.view.rows[0]).spans] == [
        "close",
        "inlet_valve",
    ]
    press("Home", "Return", "Up")
    assert editor.view.rows[1].status is Status.INVALID
    assert "feed pump" in editor.view.rows[1].faults[0].text
    assert editor.view.accessibleDescription() == "Step 1"
    write("Stop the feed pump")
    press("Down")
    assert [(row.status, row.faults) for row in editor.view.rows] == [(Status.VALID, ())] * 2


def test_completion_offers_what_can_be_done_and_never_takes_enter_unasked(screen, editor):
    press("Ctrl+Space")
    assert {"Start", "Stop", "Close"} <= set(lines(screen.document.input.completions.list))
    press("Escape")
    write("Stop the fe")
    wait_until(screen.document.input.completions.isVisible)
    assert lines(screen.document.input.completions.list) == ["feed pump"]
    press("Tab", "Return")
    write("Fetch the wr")
    wait_until(screen.document.input.completions.isVisible)
    press("Return")
    assert sketch(editor) == ["Stop the feed pump", "Fetch the wr", ""]


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("Verify that the feed pump is running", StepKind.VERIFY),
        ("Wait 5 minutes", StepKind.WAIT),
        ("Warning: it is hot", StepKind.WARNING),
        ("Repeat 3 times", StepKind.REPEAT),
        ("Have a look around", StepKind.TEXT),
    ],
)
def test_a_kind_is_typed(editor, text, kind):
    write(text)
    assert stored(editor).steps[0].kind is kind


def test_if_takes_the_next_steps_and_otherwise_comes_out_beside_it(editor):
    type_steps("If the feed pump is running", "Stop the feed pump", "Otherwise", "Smile")
    assert sketch(editor) == ["If the feed pump is running", "-Stop the feed pump", "Otherwise", "-Smile"]


def test_a_kind_that_was_chosen_outlasts_typing(editor):
    write("/")
    press(*["Down"] * 6, "Return")
    write("Stop the feed pump slowly")
    assert stored(editor).steps[0].kind is StepKind.CAUTION
    press("Alt+0")
    write(" please")
    assert stored(editor).steps[0].kind is StepKind.TEXT
    press("Ctrl+R")
    assert sole_link(stored(editor).steps[0]).target == "stop"


def test_a_correction_sticks_until_the_words_say_otherwise(editor):
    write("Close the inlet valve")
    stored(editor)
    click(editor.view.viewport(), editor.view.text_area(0).bottomLeft().toPoint() + QPoint(30, 8))
    fill("Argument: pump", "bilge pump")
    press("Escape")
    write(" gently")
    assert arguments_of(stored(editor).steps[0]) == ("inlet_valve", "bilge_pump")
    press("Ctrl+Return")
    fill("Action or procedure", "stop")
    press("Escape")
    write(" now")
    assert (sole_link(stored(editor).steps[0]).target, arguments_of(stored(editor).steps[0])) == (
        "stop",
        ("bilge_pump",),
    )
    press("Ctrl+A")
    write("Sally fetches the torch")
    assert arguments_of(stored(editor).steps[0]) == ("sally", "torch")


def test_a_steps_details(screen, editor, tmp_path, choose_file):
    QImage(40, 30, QImage.Format.Format_RGB32).save(str(tmp_path / "gauge.png"))
    choose_file("getOpenFileNames", ([str(tmp_path / "gauge.png")], ""))
    write("Tighten it")
    press("Ctrl+Return")
    for name, text in {"Actor": "Tom", "Tools": "wrench, a rag", "Duration": "1 h 30 min"}.items():
        fill(name, text)
    for name, text in {"What is measured": "Torque", "Unit": "N·m", "Target value": "2.3 +- 0.1"}.items():
        fill(name, text)
    click("Add a picture…")
    press("Escape")
    write(" well")
    step = stored(editor).steps[0]
    assert (step.actor, step.tools, step.seconds) == ("tom", ("wrench", "a rag"), 5400)
    assert step.quantity == Quantity("Torque", "N·m", 2.3, 2.2, 2.4)
    assert screen.session.workspace.pictures.path(step.pictures[0]).is_file()
    assert editor.view.band(0).height() > 84


def test_a_picture_is_pasted(editor):
    QApplication.clipboard().setImage(QImage(40, 30, QImage.Format.Format_RGB32))
    press("Ctrl+V")
    (picture,) = stored(editor).steps[0].pictures
    assert QImage(str(editor.session.workspace.pictures.path(picture))).width() == 40


def test_a_refused_entry_says_why_and_waits_with_its_step(screen, editor):
    type_steps("a", "b")
    press("Ctrl+Return")
    fill("Duration", "a while")
    press("Return")
    assert "a while" in words(screen.document.details)
    screen.document.go((0,))
    assert control("Duration").text() == ""
    screen.document.go((1,))
    assert control("Duration").text() == "a while"
    assert [step.seconds for step in stored(editor).steps] == [None, None]


def test_a_condition_is_corrected_in_words(editor):
    write("Check that all is quiet")
    press("Alt+2", "Ctrl+Return")
    fill("Condition", "inlet valve is closed")
    press("Return")
    assert stored(editor).steps[0].condition == Atom("closed", ("inlet_valve",))
    assert editor.view.rows[0].status is Status.INVALID


def test_the_outline_follows_a_rename_in_the_ontology(editor, session):
    write("Close the inlet valve")
    stored(editor)
    session.do("Rename", [Rename(Kind.INSTANCE, "feed_pump", "main_pump")])
    assert "main pump" in editor.view.rows[0].faults[0].text
    assert QApplication.focusWidget() is editor.view


@pytest.mark.parametrize("field", ["Action or procedure", "Argument: pump"])
def test_refused_words_do_not_outlast_the_kind_of_step_that_they_were_for(editor, field):
    write("Stop the feed pump")
    press("Ctrl+Return")
    fill(field, "nonsense")
    press("Escape", "Alt+6")
    write(" now")
    press("Ctrl+Return")
    assert stored(editor).steps[0].kind is StepKind.CAUTION
    assert "nonsense" not in words(front())


def test_a_step_is_stored_and_checked_although_its_completions_stay_open(screen, editor, session):
    write("Fetch the wr")
    wait_until(screen.document.input.completions.isVisible)
    wait_until(lambda: session.ontology.procedures["service"].steps, 10)
    press("Tab")
    assert sketch(editor) == ["Fetch the wrench"]


def test_removing_a_picture_keeps_the_words_just_typed(editor):
    QApplication.clipboard().setImage(QImage(40, 30, QImage.Format.Format_RGB32))
    press("Ctrl+V", "Ctrl+Return")
    (picture,) = stored(editor).steps[0].pictures
    editor.view.setFocus()
    write("Look at it")
    click(f"Remove: {Path(picture).name}")
    assert (sketch(editor), stored(editor).steps[0].pictures) == (["Look at it"], ())


def test_refused_words_change_nothing_from_another_screen(editor, session):
    type_steps("Start the bilge pump", "Stop the feed pump")
    press("Ctrl+Return")
    fill("Argument: pump", "sump pump")
    press("Return")
    click("Ontology")
    session.do("Rename", [Rename(Kind.INSTANCE, "bilge_pump", "sump_pump")])
    press("Ctrl+S")
    assert [arguments_of(step) for step in stored(editor).steps] == [("sump_pump",), ("feed_pump",)]


def test_underlines_stay_with_their_words_until_the_step_is_read_again(editor):
    write("Close the inlet valve")
    stored(editor)
    editor._preview.setInterval(600_000)
    press("Home", "Ctrl+Right")
    write("now ")
    row = editor.view.rows[0]
    assert [row.text[start:end] for start, end, _ in editor.view.marks(row).spans] == ["Close", "inlet valve"]


def test_things_that_share_a_label_can_be_told_apart_in_the_details(editor, session):
    labels = {"feed_pump": "Pump", "bilge_pump": "Pump", "wrench": "Tool", "torch": "Tool"}
    session.do(
        "Label", [SetNote(Ref(Kind.INSTANCE, name), Note(label=text)) for name, text in labels.items()]
    )
    write("Stop the feed pump")
    press("Ctrl+Return")
    for name, text in {"Argument: pump": "bilge", "Tools": "torc"}.items():
        click(control(name))
        press("Ctrl+A")
        write(text)
        press("Down", "Return")
        editor.view.window().activateWindow()
        settle()
    assert (arguments_of(stored(editor).steps[0]), stored(editor).steps[0].tools) == (
        ("bilge_pump",),
        ("torch",),
    )


def test_a_button_sees_the_typed_words_without_asking_for_them(screen, editor, session):
    seen = []
    pressable = button("Look", lambda: seen.append(session.ontology.procedures[editor.name].steps[0].text))
    screen.layout().addWidget(pressable)
    write("Stop the feed pump")
    assert editor.is_typing
    pressable.click()
    assert seen == ["Stop the feed pump"]
