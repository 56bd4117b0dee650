from datetime import datetime, timedelta

import pytest
from msgspec import structs
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication

from marshal_app.ui.session.selection import Caret, RunSelection
from marshal_core.authoring.drift.findings import drift_findings
from marshal_core.authoring.runs import value_text
from marshal_core.authoring.runs.start import begin
from marshal_core.curation.review_queue import ReviewStatus
from marshal_core.formats.procedures.text import loads
from marshal_core.model.changes import SetAction, SetProcedure
from marshal_core.model.drift import SetRun
from marshal_core.model.procedures import Procedure, Quantity, Step, StepKind, arguments_of
from marshal_core.model.records import Stamp
from marshal_core.model.runs import Ending, Result
from marshal_core.workspace.workspace import Workspace
from tests.helpers.user import (
    answering,
    click,
    click_row,
    command,
    control,
    fill,
    front,
    lines,
    misfiled,
    press,
    settle,
    wait_until,
    words,
    write,
)
from tests.helpers.worksite import PUMP_TEST, as_plan, carried_out, job, worksite

OPEN_UP = """Marshal procedure 1
title: Open a <b>unit</b>
parameter: ?unit
    category: pump
- Fetch the wrench
    do: fetch(ann, wrench_1)
- Power it off
    do: power_off(?unit)
    - note: The switch is behind it.
- Tether
    do: tether(ann)
- warning: The edge is sharp.
- Open it
    do: open(ann, ?unit, wrench_1)
- record: Read the gauge
    value: Pressure
        unit: kPa
        low: 10
        high: 20
"""


@pytest.fixture
def plant(tmp_path):
    folder = worksite(tmp_path / "site").folder
    (folder / "procedures").mkdir()
    (folder / "procedures/open_up.procedure").write_text(OPEN_UP, "utf-8")
    return folder


@pytest.fixture
def checklist(window, session, screens):
    """A run of the second pump, begun from the editor."""
    session.reveal(Caret("open_up"))
    settle()
    with answering(lambda: (control("Unit").setFocus(), press("Down"), click("Start the run"))):
        press("F5")
    assert window.bench.current is screens["Runs"]
    return screens["Runs"].checklist


def run_of(session):
    (run,) = session.ontology.runs.values()
    return run


def results(session):
    return [entry.result for entry in run_of(session).entries]


def drifted(session):
    texts = [*(job(n, ["tether"]) for n in range(4)), *(job(n, outside=True) for n in range(4))]
    session.do("Runs", [SetRun(f"run_{n}", carried_out(session.ontology, t)) for n, t in enumerate(texts)])
    (finding,) = drift_findings(session.ontology)
    return finding


def test_a_run_is_ticked_off_by_key_and_saved(session, checklist, plant):
    assert run_of(session).choices == (("?unit", "pump_2"),)
    press("Space", "Space", "Space", "C", "Space")
    write("12,5 kPa")
    press("Return")
    assert "Ready to sign" in words(checklist.card)
    with answering(lambda: (fill("Signed by", "Ann Baker"), press("Return"))):
        press("Space")
    sealed = run_of(session)
    press("Ctrl+Z", "Backspace", "Ctrl+S")
    assert (run_of(session), sealed.ending, sealed.seal.stamp.who) == (sealed, Ending.FINISHED, "Ann Baker")
    assert "No deviations. Signed by Ann Baker" in words(checklist.card)
    (file,) = (plant / "runs").iterdir()
    assert "value: 12.5" in file.read_text("utf-8")


def test_ticking_on_never_passes_a_caution_or_a_warning(session, checklist):
    press("Space", "S", "Return")
    assert "Say why the step is skipped." in words(checklist.card)
    write("No switch")
    press("Return", "Space", "Space", "Space", "S", "W")
    assert results(session) == [Result.DONE, Result.SKIPPED, Result.DONE]
    assert "WARNING: The edge is sharp." in words(checklist.card)
    press("C", "Space", "Return")
    assert len(results(session)) == 4
    assert "WARNING: The edge is sharp." in words(checklist.card)
    assert "This needs pump 2 not to be powered" in words(checklist.card)
    press("R")
    write("Was dead anyway")
    press("Return", "W")
    assert (results(session)[-1], run_of(session).entries[-1].remark) == (Result.DESPITE, "Was dead anyway")


def test_a_note_under_a_step_is_shown_with_it(checklist):
    press("Space")
    assert "The switch is behind it." in words(checklist.card)


def test_a_key_that_is_held_down_marks_nothing_more(session, checklist):
    press("Space")
    for key, text in ((Qt.Key.Key_Space, " "), (Qt.Key.Key_S, "s")):
        held = QKeyEvent(QEvent.Type.KeyPress, key, Qt.KeyboardModifier.NoModifier, text, True)
        QApplication.sendEvent(checklist.steps, held)
    assert results(session) == [Result.DONE]


def test_a_value_out_of_tolerance_needs_a_decision(session, checklist):
    press("Space", "Space", "Space", "C", "Space", "Return")
    assert "Enter the value first" in words(checklist.card)
    write("25")
    press("Return")
    assert "25 is out of tolerance: it should be 10 to 20 kPa." in words(checklist.card)
    write("Faulty gauge")  # None of it is taken for a key.
    press("Return")
    assert len(results(session)) == 5
    press("F")
    assert run_of(session).entries[-1].remark == "Faulty gauge"
    assert "Try again, skip it, or stop the run." in words(checklist.card)
    press("S")
    write("No spare gauge")
    press("Return")
    assert [(e.result, e.value) for e in run_of(session).entries[5:]] == [
        (Result.FAILED, 25),
        (Result.SKIPPED, None),
    ]


def test_marks_are_taken_back_and_a_stopped_run_resumes(session, checklist):
    click("Done (Space)")
    fill("Remark", "No switch")
    click("Skip (S)")
    press("Space", "Backspace", "Ctrl+Z", "Ctrl+Z")
    assert results(session) == [Result.DONE, Result.SKIPPED]
    with answering(lambda: (write("Shift over"), press("Return"))):
        click("Stop…")
    assert (run_of(session).ending, run_of(session).remark) == (Ending.STOPPED, "Shift over")
    click_row(checklist.steps, (0,))
    press("Backspace", "Space")
    assert len(results(session)) == 2
    click("Resume")
    press("Space")
    assert results(session)[2:] == [Result.DONE]


def test_a_step_can_be_done_with_something_else_and_follows_a_revised_action(session, checklist):
    def choose_a_driver():
        fill("T", "no such thing")
        click("Use these")
        assert "There is no instance called “no such thing”." in words(front())
        fill("T", "driver 1")
        click("Use these")

    press("Space", "Space", "Space", "C")
    with answering(choose_a_driver):
        press("E")
    assert "This needs some wrench, but has driver 1 (driver)." in words(checklist.card)
    click("Done despite the warning (W)")
    action = session.ontology.actions["open"]
    backwards = type(action)(action.parameters[::-1], action.precondition, action.effect)
    session.do("Revise", [SetAction("open", backwards, (2, 1, 0))])
    assert run_of(session).entries[-1].arguments == ("driver_1", "pump_2", "ann")
    assert arguments_of(run_of(session).script.step((4,))) == ("wrench_1", "pump_2", "ann")


def test_plans_are_imported_and_other_files_named(session, screens, window, choose_file, tmp_path):
    warnings = []
    session.warned.connect(warnings.append)
    (tmp_path / "sas_plan").write_text(as_plan(job(0, ["tether"])), "utf-8")
    (tmp_path / "other.plan").write_text("(tether zed)")
    choose_file("getOpenFileNames", ([str(tmp_path / "sas_plan"), str(tmp_path / "other.plan")], ""))
    click("Runs")
    assert "No runs yet" in words(screens["Runs"])
    click("Import plans…")
    assert results(session) == [Result.DONE, Result.DONE, Result.DESPITE]
    assert "other.plan: Step 1 uses “zed”, but there is no such instance." in warnings[0]


def test_the_answer_picks_the_fix_and_only_accepting_changes_the_action(session, screens):
    finding, before, review = drifted(session), session.ontology.actions["open"], screens["Review"]
    session.assistant.find(finding)
    click("Review")
    assert finding.question.text in words(review)
    press("N")
    assert review.card.resolution().label.startswith("Never require")
    click("Yes (Y)")
    assert review.card.resolution().label.startswith("Waive it only when")
    assert "No procedure changes." in words(review)
    assert session.ontology.actions["open"] == before
    press("A")
    assert session.ontology.actions["open"] == finding.resolutions[0].changes[0].after
    press("Ctrl+Z")
    assert session.ontology.actions["open"] == before


def test_a_bulk_accept_leaves_drift_alone(session):
    finding, before = drifted(session), session.ontology.actions["open"]
    session.assistant.find(misfiled("fan_3", "fan", "pump"), finding)
    click("Review")
    press("Ctrl+A", "A")
    assert session.ontology.instances["fan_3"] == ("pump",)
    assert session.ontology.actions["open"] == before
    assert session.queue.topics[ReviewStatus.OPEN] == [finding.topic]


def test_what_was_typed_for_a_step_outlasts_a_look_at_another(session, checklist):
    press("Space", "Space", "Space", "C", "Space")
    write("15")
    click(control("Remark"))
    write("Needle shakes")
    click_row(checklist.steps, (0,))
    click_row(checklist.steps, (5,))
    click("Done (Enter)")
    assert [(e.value, e.remark) for e in run_of(session).entries[4:]] == [(None, ""), (15, "Needle shakes")]


def test_a_remark_that_begins_with_its_kind_says_so_once(session, screens):
    steps = (
        Step(StepKind.WARNING, "Warning: it is hot"),
        Step(StepKind.NOTE, "Notebooks burn"),
        Step(text="Go"),
    )
    session.do("Write", [SetProcedure("hot", Procedure("Hot", steps=steps))])
    session.reveal(Caret("hot"))
    with answering("Start the run"):
        press("F5")
    checklist = screens["Runs"].checklist
    assert lines(checklist.steps) == ["Warning: it is hot", "NOTE: Notebooks burn", "1  Go"]
    assert words(checklist.card).strip() == "Warning: it is hot"


def test_delete_spares_a_run_that_the_search_hides(session, checklist):
    fill("Search runs", "nothing like it")
    press("Return", "Del")
    assert session.ontology.runs


def test_a_serial_number_is_recorded_and_its_letters_mark_nothing(session):
    record = Step(StepKind.RECORD, "Record the serial number", quantity=Quantity("serial number"))
    session.do("Write", [SetProcedure("serial", Procedure("Serial", steps=(record,)))])
    session.reveal(Caret("serial"))
    with answering("Start the run"):
        press("F5")
    press("Return")
    write("SN-44")
    press("Return")
    assert [(e.result, e.value, e.text) for e in run_of(session).entries] == [(Result.DONE, None, "SN-44")]


def test_a_run_takes_its_field_a_wait_initials_and_a_correction(session, screens, choose_file, tmp_path):
    session.do("Write", [SetProcedure("test", structs.replace(loads(PUMP_TEST), asks=()))])
    session.reveal(Caret("test"))
    click("Parameters, start and goal")
    fill("Each run asks for", "Serial number, ")
    press("Return")
    with answering(lambda: (press("Return"), write("A7"), press("Return"))):
        press("F5")
    screen, session.settled = screens["Runs"], True
    card = screen.checklist.card
    press("Space", "Space", "Space")
    assert session.settled  # Ticks leave the analysis alone.
    assert (len(results(session)), "left of 10 min" in words(card)) == (2, True)
    press("W")
    write("It had cooled")
    press("Return")
    write("15")
    press("Return")
    write("XYZ")
    press("Return")
    write("T-1")
    press("Return")
    with answering("Sign and seal"):
        press("Space")
    click_row(screen.checklist.steps, (3,))
    with answering(
        lambda: (write("Add a correction"), press("Return")),
        lambda: (fill("It should be", "25"), fill("Reason", "Misread"), press("Return")),
    ):
        press("Ctrl+K")
    run = run_of(session)
    assert (run.fields, run.entries[3].witness) == ((("Serial number", "A7"),), "XYZ")
    assert (run.entries[3].value, run.corrections[0].text) == (15, "25")
    choose_file("getSaveFileName", (str(tmp_path / "record.html"), ""))
    command("Export the as-run record…")
    assert "It had cooled" in (tmp_path / "record.html").read_text(encoding="utf-8")
    click(screen.tabs, screen.tabs.tabRect(1).center())
    assert "1 out of tolerance" in words(screen.values)
    assert not screen.values.chart.grab().isNull()


def test_a_wait_can_be_ticked_once_its_time_is_up(session, screens):
    session.do("Write", [SetProcedure("rest", Procedure("Rest", steps=(Step(StepKind.WAIT, seconds=600),)))])
    began = (datetime.now().astimezone() - timedelta(seconds=599.5)).isoformat()
    session.do("Run", [SetRun("rest", begin(session.checks.world, "rest", {}, Stamp("Ann", began)))])
    session.reveal(RunSelection("rest"))
    wait_until(lambda: "Space" in screens["Runs"].checklist.card.offers)
    press("Space")
    assert results(session) == [Result.DONE]


@pytest.mark.parametrize(
    ("typed", "shown"), [("15.50", "15.50"), ("15,0", "15.0"), ("10", "10"), ("15.5", "15.5")]
)
def test_a_reading_keeps_the_zeros_that_it_was_typed_with(session, checklist, typed, shown):
    press("Space", "Space", "Space", "C", "Space")
    write(typed)
    press("Return", "Ctrl+S")
    run = Workspace.open([session.workspace.folder]).ontology.runs[checklist.name]
    assert run == run_of(session)
    assert value_text(run.script.step(run.entries[-1].place), run.entries[-1]).split() == [shown, "kPa"]


@pytest.mark.parametrize(
    ("title", "name"), [("Export the as-run record…", "a.html"), ("Export the values of all runs…", "a.csv")]
)
def test_an_export_that_cannot_be_written_says_why(checklist, choose_file, tmp_path, title, name):
    (tmp_path / "taken").write_text("A file, where a folder is needed.", "utf-8")
    choose_file("getSaveFileName", (str(tmp_path / "taken" / name), ""))
    said = []
    command(title, lambda: (said.append(words(front())), click("Close")))
    assert said[0].startswith("That did not work")
