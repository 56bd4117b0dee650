"""Replacing words, templates, and the folders in the list."""

from PySide6.QtWidgets import QApplication

from marshal_core.model.changes import SetProcedure
from marshal_core.model.procedures import Procedure, Step, sole_link
from marshal_core.model.records import Stamp
from tests.helpers.author import fill, sketch, stored, type_steps
from tests.helpers.user import answering, click, command, control, front, lines, press, wait_until, write


def test_replacing_everywhere_leaves_links_and_approvals_unless_they_are_ticked(editor, session):
    signed = Procedure("Signed", steps=(Step(text="Paint the feed line"),), approval=Stamp("Ann", "2026"))
    session.do("Other", [SetProcedure("signed", signed)])
    type_steps("Feed it", "Stop the feed pump", "Start the feed pump")
    before = stored(editor)

    def replace():
        write("feed")
        fill("Replace with", "bilge")
        control("Where").setCurrentIndex(1)
        wait_until(front().confirm.isEnabled)
        assert front().confirm.text() == "Replace in 1 passage"
        control("What is found").setFocus()
        press("Down", "Space")
        assert "Stop the bilge pump" in control("Preview").toPlainText()
        click(front().confirm)

    with answering(replace):
        press("Ctrl+H")
    assert sketch(editor) == ["Bilge it", "Stop the bilge pump", "Start the feed pump"]
    assert sole_link(stored(editor).steps[1]).arguments == ("bilge_pump",)
    press("Ctrl+Z")
    assert session.ontology.procedures == {"service": before, "signed": signed}


def test_a_template_fills_an_empty_procedure_and_any_procedure_can_be_one(screen, editor):
    with answering("Use it"):
        click("Start from a template…")
    fill("Number", "SOP-7")
    fill("Owner", "Ann")
    command("Keep as a template")
    first = stored(editor)
    assert (first.title, first.number, first.steps[0].text) == ("Service", "SOP-7", "Scope")
    with answering("Use it"):
        press("Ctrl+Shift+T")
    assert stored(editor) == Procedure(steps=first.steps, owner="Ann")


def test_the_list_shows_a_folder_and_whole_titles(screen, editor, session):
    title = "Flush the whole of the cooling circuit after any work on a pump, a valve or a hose"
    session.do(
        "More", [SetProcedure("a", Procedure(title, tags=("Plant",))), SetProcedure("b", Procedure("B"))]
    )
    fill("Folders", "plant / Pumps, daily")
    press("Return")
    assert stored(editor).tags == ("Plant/Pumps", "daily")
    shown, rows = screen.sidebar.shown, screen.sidebar.list
    assert [shown.itemText(at).strip() for at in range(7, shown.count())] == [
        "daily (1)",
        "Plant (2)",
        "Pumps (1)",
    ]
    shown.setCurrentIndex(8)
    QApplication.processEvents()
    assert lines(rows) == [title, "Service"]
    assert rows.rowHeight(0) >= rows.rowHeight(1) + 2 * rows.fontMetrics().height()
    press("Ctrl+T")
    assert stored(editor).tags == ("Plant",)


def test_a_call_is_not_linked_to_either_of_two_procedures_by_their_shared_title(editor, session):
    session.do("Add", [SetProcedure(name, Procedure(title="Drain")) for name in ("east", "west")])
    write("Empty it")
    command("Kind: Call a procedure")
    editor.view.setFocus()
    press("Ctrl+Return")
    fill("Action or procedure", "Drain")
    press("Return")
    assert not any(link.target for link in stored(editor).steps[0].links)
    fill("Action or procedure", "")
    write("wes")
    press("Tab")
    assert stored(editor).steps[0].links[0].target == "west"
    assert control("Action or procedure").text() == "Drain (west)"
