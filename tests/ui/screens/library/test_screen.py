import subprocess
import sys

import pytest
from msgspec import structs

from marshal_app.ui.panels.library.precedents import PrecedentSearch
from marshal_app.ui.session.selection import Caret
from marshal_core.formats.procedures.text import dumps
from marshal_core.model.changes import Delete, SetProcedure
from marshal_core.model.names import Kind
from marshal_core.model.precedents import BorrowedStep, Neighbour, OmittedStep
from marshal_core.model.procedures import Basis, Step, arguments_of
from marshal_core.model.renaming import Rename
from tests.helpers.loops import CLOSE, DRAIN, DRAIN_A, TRIP, VERIFY, outline
from tests.helpers.user import (
    answering,
    click,
    click_row,
    control,
    front,
    lines,
    press,
    settle,
    wait_until,
    words,
    write,
)
from tests.helpers.workshop import do

TRIP_B = do("trip breaker_2 pump_b", text="Trip breaker 2")
CLOSE_B = do("close south_valve", text="Close the south valve")
DRAIN_B = do("drain pump_b breaker_2 galley", text="Drain pump B")


@pytest.fixture
def begin(session, answered):
    def begin(*steps):
        session.do("Write", [SetProcedure("mine", outline(*steps, title="Mine"))])
        session.reveal(Caret("mine", (len(steps) - 1,)))
        answered()

    return begin


def texts(session, name="mine"):
    return [step.text for step in session.ontology.procedures[name].steps]


def table(view):
    return [[view.model().index(row, column).data() for column in range(3)] for row in range(len(view.rows))]


def test_similar_procedures_follow_the_typing_before_it_is_stored(window, session, screens, answered):
    screens["Procedures"].document.input._pause.setInterval(600_000)
    press("Ctrl+T", "Return", "Return")
    answered()
    assert "Write a step or two" in words(window)
    write("Boil the water")
    wait_until(lambda: "1 step in common" in words(window), 180)
    assert control("Compare with Cook lunch")
    assert session.ontology.procedures["untitled"].steps == ()
    press("Ctrl+.")
    assert texts(session, "untitled") == ["Boil the water", "Add rice"]


def test_one_click_inserts_a_step_for_this_pump_and_one_undo_takes_it_back(session, begin, answered):
    begin(TRIP_B, Step())
    suggestion = control("Insert: Close the south valve")
    suggestion.click()
    suggestion.click()
    assert session.ontology.procedures["mine"].steps == (
        TRIP_B,
        structs.replace(CLOSE_B, basis=Basis.CONFIRMED),
    )
    assert session.subject == Caret("mine", (1,))
    answered()
    click("Insert: Verify the pressure")
    assert texts(session) == ["Trip breaker 2", "Close the south valve", "Verify the pressure"]
    press("Ctrl+Z")
    assert texts(session) == ["Trip breaker 2", "Close the south valve"]


def test_a_step_that_would_fail_goes_in_with_what_makes_it_work_as_one_edit(window, session, begin):
    begin(CLOSE_B, VERIFY)
    assert "First: Trip breaker 2" in words(window)
    click("Insert: Drain pump B")
    assert [text for text in texts(session)[2:] if "hot" not in text] == ["Trip breaker 2", "Drain pump B"]
    assert not session.checks.assessment("mine").faults
    press("Ctrl+Z")
    assert session.ontology.procedures["mine"].steps == (CLOSE_B, VERIFY)


def test_a_custom_is_told_and_inserted_before_its_step(window, session, begin, answered):
    begin(TRIP_B, CLOSE_B, DRAIN_B)
    assert control("4 of the 5 most similar procedures verify the pressure before this step.")
    press("Up")
    answered()
    click("Insert it: 4 of the 5 most similar procedures verify the pressure before step\N{NO-BREAK SPACE}3.")
    assert texts(session)[2:] == ["Verify the pressure", "Drain pump B"]
    answered()
    assert "most similar procedures" not in words(window)


def test_unproven_results_are_marked_and_answers_about_another_procedure_ignored(window, session, begin):
    earlier = session.assistant.number
    begin(TRIP_B)
    assert "≥" not in words(window)
    answer = structs.replace(
        PrecedentSearch.of(session).answer, neighbours=(Neighbour("hasty", 0.5, False, 1, ()),), proven=False
    )
    session.assistant.say(answer, earlier)
    assert "≥" not in words(window)
    session.assistant.say(answer, session.assistant.number)
    assert "≥ 50%" in words(window)
    assert "best so far" in words(window)


def test_comparing_and_borrowing(session, begin):
    begin(CLOSE_B, TRIP_B, "Whistle", structs.replace(DRAIN_B, tools=("bucket",)))

    def compare():
        view = control("Steps compared")
        assert ["1  Fetch wrench 1 from the lab", "Missing", ""] in table(view)
        verdicts = sorted(verdict for _, verdict, _ in table(view))
        assert verdicts == [
            "Differs: tools",
            "Extra",
            "Matches: other objects",
            *["Missing"] * 4,
            "Moved: other objects",
        ]
        click_row(view, next(row for row in view.rows if row.differences))
        assert "Tools: bucket" in words(front())
        click("Only differences")
        assert len(view.rows) == 7
        click_row(view, next(row for row in view.rows if row.theirs == (0,)))
        click("Borrow steps…")

    def borrow():
        assert lines(control("Preview"))[0] == "1  Fetch wrench 2 from the galley"
        click_row(control("Objects"), "wrench_1")
        click_row(control("Replace with"), "goggles_1")
        assert "kept in galley" in words(front())
        click("Undo my choices")
        assert "fault" not in words(front())
        click("Insert")

    with answering(compare, borrow):
        click("Compare with Drain pump A")
    assert arguments_of(session.ontology.procedures["mine"].steps[0]) == ("wrench_2", "galley")
    assert (len(texts(session)), session.subject) == (5, Caret("mine", (0,)))


def test_the_graphs_name_each_difference_and_follow_each_other(begin):
    begin(TRIP, "Whistle", CLOSE, DRAIN)

    def compare():
        views = control("View")
        click(views, views.tabRect(1).center())
        theirs, ours = control("Graph of Drain in haste"), control("Graph of Mine (this one)")
        assert ({place: look.title for place, look in ours.tags.items()}, theirs.tags) == (
            {(1,): "Extra"},
            {},
        )
        click(theirs.viewport(), theirs.mapFromScene(theirs.area((1,)).center()))
        assert ours.current == (2,)
        click("Next difference")
        assert (theirs.current, ours.current) == (None, (1,))
        assert not control("Borrow steps…").isEnabled()
        click("Close")

    with answering(compare):
        click("Compare with Drain in haste")


def test_starting_from_a_procedure_in_the_library_for_another_pump(session, screens):
    click("Library")
    wait_until(lambda: "Sorting" not in words(front()))
    write("wrench")
    assert lines(screens["Library"].list) == ["Drain pump A"]
    press("Return")

    def start():
        click(control("Search replacements"))
        write("pump b")
        press("Return")
        assert control("Title").text() == "Drain pump B"
        assert "breaker 1 → breaker 2" in lines(control("Objects"))
        click("Create")

    with answering(start):
        click("Start from it…")
    assert texts(session, "drain_pump_b")[1:3] == ["Trip breaker 2", "Close the south valve"]
    assert session.subject.procedure == "drain_pump_b"
    assert session.ontology.procedures["drain_a"] == DRAIN_A


def test_near_duplicates_are_listed_compared_and_follow_edits(session, screens):
    screen = screens["Library"]
    click("Library")
    wait_until(lambda: screen.survey)
    click_row(screen.groups, screen.groups.rows[1])
    assert lines(screen.list) == ["Drain weekly", "Drain yearly"]
    click_row(screen.list, "weekly")

    def compare():
        assert "4 matching · 1 missing · 1 extra" in words(front())
        click("Close")

    with answering(compare):
        click("Compare…")
    session.do("Delete", [Delete(Kind.PROCEDURE, "daily")])
    settle()
    assert lines(screen.list) == ["Drain yearly"]


def test_versions_from_the_saved_file_from_git_and_from_elsewhere(session, plant, tmp_path, choose_file):
    def commit(message):
        for arguments in (
            ["add", "."],
            ["-c", "user.name=T", "-c", "user.email=t@example.org", "commit", "-qm", message],
        ):
            subprocess.run(["git", "-C", tmp_path, *arguments], check=True, capture_output=True)

    subprocess.run(["git", "init", "-q", tmp_path], check=True)
    commit("First draft")
    hasty = structs.replace(
        session.ontology.procedures["hasty"], steps=(TRIP, CLOSE, DRAIN, Step(text="Run"))
    )
    session.do("Edit", [SetProcedure("hasty", hasty), Rename(Kind.PROCEDURE, "hasty", "quick")])
    session.workspace.save()
    commit("Rename it")
    session.do("Edit", [SetProcedure("quick", structs.replace(hasty, title="Quick", steps=hasty.steps[1:]))])
    session.reveal(Caret("quick"))
    other = tmp_path / "other.procedure"

    def versions():
        box = control("Earlier version")
        assert [verdict for _, verdict, _ in table(control("Steps compared"))] == ["Removed", *["Same"] * 3]
        assert "The title changed to “Quick”" in words(front())
        box.setFocus()
        press("End")
        assert "First draft" in box.currentText()
        assert "2 same · 1 removed · 1 added" in words(front())
        choose_file("getOpenFileName", (str(other), ""))
        other.write_bytes(dumps(outline(structs.replace(CLOSE, seconds=60))).encode())
        click("Another file…")
        assert table(control("Steps compared"))[0][1] == "Changed: duration"
        other.write_bytes(b"Not a procedure")
        click("Another file…")
        assert "other.procedure" in words(front())
        assert not control("Steps compared").rows
        click("Close")

    with answering(versions):
        press("Ctrl+Shift+H")


def test_a_procedure_that_was_never_saved_says_so(begin):
    begin(TRIP)

    def versions():
        assert "has not been saved yet" in words(front())
        click("Close")

    with answering(versions):
        press("Ctrl+Shift+H")


def test_the_dialogs_load_no_matcher():
    modules = "marshal_app.ui.panels.library.comparisons"
    code = f"import sys, {modules}; print({{'numba', 'scipy', 'sklearn'}} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_borrowing_from_one_further_down_the_list_moves_it_up(window, session, begin, answered):
    def borrow():
        view = control("Steps compared")
        click_row(view, next(row for row in view.rows if row.theirs and not row.ours))
        click("Borrow steps…")

    begin(CLOSE_B, TRIP_B)
    first, second, *_ = (neighbour.name for neighbour in PrecedentSearch.of(session).neighbours())
    with answering(borrow, "Insert"):
        click(f"Compare with {session.ontology.procedures[second].title}")
    answered()
    assert [(p.better, p.worse) for p in session.ontology.preferences] == [(second, first)]
    assert next(iter(PrecedentSearch.of(session).neighbours())).name == second
    assert "You chose the first for 1 similar procedure." in words(window)


def test_advice_about_a_step_that_is_not_there_is_left_out(session, begin, window):
    begin(TRIP_B)
    precedents = PrecedentSearch.of(session)
    omitted = tuple(OmittedStep(BorrowedStep("mine", CLOSE_B), (at,), 2 + at, 9) for at in (0, 5))
    precedents.answer = structs.replace(precedents.answer, omitted=omitted)
    precedents.changed.emit()
    settle()
    assert "2 of the 9" in words(window)
    assert "7 of the 9" not in words(window)


def test_a_survey_that_comes_while_another_screen_shows_is_there_on_return(session, screens, monkeypatch):
    screen, asked = screens["Library"], []
    with monkeypatch.context() as patch:
        patch.setattr(session.assistant, "send", asked.append)
        click("Library")
        click("Ontology")
    for request in asked:
        session.assistant.send(request)
    wait_until(lambda: screen.survey)
    click("Library")
    click_row(screen.groups, screen.groups.rows[1])
    assert lines(screen.list) == ["Drain weekly", "Drain yearly"]


def test_the_library_shows_the_steps_of_its_first_match(screens):
    screen = screens["Library"]
    click("Library")
    assert screen.list.selected() == screen.list.rows[:1]
    write("lunch")
    assert lines(screen.steps)[0] == "1  Boil the water"
    screen.query.clear()
    write("tax return")
    assert not screen.steps.isVisible()


def test_a_described_task_finds_a_procedure_that_has_none_of_its_words(screens):
    screen = screens["Library"]
    click("Library")
    write("cook a midday meal")
    wait_until(lambda: screen.list.rows)
    assert screen.list.rows == ["lunch"]
