"""The list, the heading, approval, and the flow diagram's tie to the caret."""

from PySide6.QtWidgets import QApplication, QTextEdit

from marshal_app.ui.session.selection import Caret
from marshal_core.model.changes import SetProcedure
from marshal_core.model.formulas import Atom
from marshal_core.model.procedures import Choice, Procedure, arguments_of
from tests.helpers.author import fill, sketch, stored, type_steps
from tests.helpers.user import answering, click, click_row, command, control, lines, press, words, write


def test_a_workspace_opens_on_procedures_only_if_it_has_some(window, screens, plant):
    assert screens["Ontology"].isVisible()
    press("Ctrl+1")
    click("Write a procedure")
    write("Drain")
    press("Ctrl+S")
    window.files.open([plant])
    assert window.bench.current.name == "drain"


def test_procedures_are_duplicated_renamed_searched_and_deleted(screen, editor, session):
    write("a step")
    command("Duplicate procedure")
    with answering(lambda: (write("Überholung/2"), press("Return"))):
        press("F6", "F2")
    assert (screen.name, sketch(editor)) == ("uberholung_2", ["a step"])
    fill("Search procedures", "uberh")
    assert lines(screen.sidebar.list) == ["Überholung/2"]
    press("Return")
    with answering("Delete"):
        press("Del")
    assert (list(session.ontology.procedures), screen.name) == (["service"], "service")
    session.undo()
    assert lines(screen.sidebar.list) == ["Service", "Überholung/2"]


def test_only_the_procedures_in_sight_are_checked(screen, session, monkeypatch):
    checked, assessment = set(), session.checks.assessment
    monkeypatch.setattr(session.checks, "assessment", lambda name: checked.add(name) or assessment(name))
    session.do("Many", [SetProcedure(f"job_{n}", Procedure(f"Job {n}")) for n in range(2000)])
    fill("Search procedures", "job 199")
    assert lines(screen.sidebar.list)[:3] == ["Job 199", "Job 1199", "Job 1990"]
    assert 0 < len(checked) < 100


def test_parameters_start_and_goal_are_typed_in_words(screen, editor):
    press("Ctrl+G")
    fill("Add a parameter", "feed pump or bilge pump")
    press("Return")
    fill("Add a starting condition", "pump is running")
    press("Return")
    fill("Add a goal", "inlet valve is closed")
    click(editor.view.viewport(), editor.view.text_area(0).center().toPoint())
    write("Stop the pump")
    procedure = stored(editor)
    assert procedure.parameters == (Choice("?pump", ("pump",), ("feed_pump", "bilge_pump")),)
    assert (procedure.start, procedure.goal) == (
        Atom("running", ("?pump",)),
        Atom("closed", ("inlet_valve",)),
    )
    assert arguments_of(procedure.steps[0]) == ("?pump",)
    assert "inlet valve" in screen.document.header.faults.text()
    click("Remove: inlet valve is closed")
    assert screen.verdict.text() == "Valid"


def test_words_that_make_no_condition_stay_with_their_procedure(screen, editor):
    press("Ctrl+G")
    fill("Add a goal", "all is well")
    press("Return")
    assert "no such statement" in words(screen.document.header)
    press("Ctrl+T")
    assert control("Add a goal").text() == ""
    click_row(screen.sidebar.list, "service")
    assert control("Add a goal").text() == "all is well"
    assert sketch(editor) == []


def test_refused_words_do_not_bring_back_a_procedure_that_is_gone(screen, session):
    press("Ctrl+G")
    fill("Add a parameter", "no such thing")
    session.undo()
    session.undo()
    session.flush()
    assert (session.ontology.procedures, session.selection) == ({}, ())


def test_editing_an_approved_revision_begins_the_next(screen, editor):
    write("Close the inlet valve")
    with answering("Approve anyway"):
        click("Approve")
    assert screen.revision.text() == "Revision 1, approved"
    press("Home", "Down", "End")
    assert screen.revision.text() == "Revision 1, approved"
    write(" now")
    assert (stored(editor).revision, screen.revision.text()) == (2, "Revision 2, draft")


def test_the_flow_and_the_caret_follow_each_other(screen, editor, session):
    flow = screen.document.flow
    assert flow.isHidden()
    press("Ctrl+L")
    type_steps("a", "b", "c")
    assert (flow.current, session.subject) == ((2,), Caret("service", (2,)))
    click(flow.viewport(), flow.mapFromScene(flow.area((0,)).center()))
    write("!")
    assert sketch(editor) == ["a!", "b", "c"]
    session.reveal(Caret("service", (1,)))
    assert flow.current == editor.view.place == (1,)
    press("Ctrl+L")
    assert flow.isHidden()


def test_refused_words_stay_quiet_once_their_procedure_is_undone_on_another_screen(screen, session):
    press("Ctrl+G")
    fill("Add a parameter", "no such thing")
    click("Ontology")
    press("Ctrl+Z", "Ctrl+Z", "Ctrl+S", "Ctrl+1")
    assert "No procedures yet" in words(screen)


def test_it_fits_a_small_screen_and_names_its_text_fields(window, screen):
    press("Ctrl+G", "Ctrl+Return", "Ctrl+F")
    QApplication.processEvents()
    assert window.size().toTuple() == (1280, 720)
    assert all(field.accessibleName() for field in screen.findChildren(QTextEdit))


def test_the_first_step_of_a_new_procedure_waits_just_under_its_heading(screen, editor):
    area = editor.view.text_area(0)
    assert 0 < area.top() - screen.document.header.height() < 30
    assert area.height() > 10


def test_no_key_has_two_meanings_on_any_screen(window, screen):
    for each in window.bench.screens:
        window.bench.go(each)
        usable = [action for action in window.menus.commands if action.isEnabled()]
        usable = [action for action in usable if not window.menus.commands[action].in_text]
        keys = [key.toString() for action in usable for key in action.shortcuts()]
        keys += [f"Alt+{menu.text().partition('&')[2][0].upper()}" for menu in window.menus.actions()]
        assert [key for key in keys if keys.count(key) > 1] == []


def test_a_second_new_procedure_stays_open_when_it_gets_its_title(screen, session):
    press("Ctrl+T")
    write("Air the room")
    press("Return")
    assert screen.name == "air_the_room"
    session.undo()
    assert screen.name == "untitled"
    session.redo()
    write("Daily")
    press("Return")
    assert {name: p.purpose for name, p in session.ontology.procedures.items()} == {
        "service": "",
        "air_the_room": "Daily",
    }


def test_a_command_follows_a_procedure_whose_first_title_is_still_being_typed(screen, session):
    press("Ctrl+T")
    write("Air the room")
    with answering("Close"):
        press("Ctrl+Shift+H")
    assert screen.name == "air_the_room"
