import pytest
from PySide6.QtCore import Qt

from marshal_core.assistant.messages import Findings, Pause, Progress
from marshal_core.curation.review_queue import ReviewStatus
from marshal_core.model.advice import Method
from marshal_core.model.changes import AddFact, AddInstance, AddSupercategory, SetNote, SetProcedure
from marshal_core.model.facts import Fact
from marshal_core.model.findings import Finding, FindingKind, Resolution
from marshal_core.model.names import Kind, Ref
from marshal_core.model.procedures import Procedure, Step
from marshal_core.model.records import Note, Stamp, Verdict
from marshal_core.model.renaming import Merge
from marshal_core.model.reviewing import Submit
from marshal_core.workspace.workspace import Workspace
from tests.helpers.user import (
    answering,
    click,
    click_row,
    control,
    fill,
    lines,
    misfiled,
    press,
    words,
    write,
)

VALVE = misfiled("valve_7", "pump", "gate_valve", "check_valve")
PUMP = misfiled("pump_10", "pump", "loop", confidence=0.7)
DOUBTFUL = misfiled("pump_2", "pump", "loop", confidence=0.3)
MEMBERS = ("pump", "gate_valve", "check_valve")
PROPOSAL = Finding(
    FindingKind.SUPERCATEGORY,
    tuple(Ref(Kind.CATEGORY, name) for name in MEMBERS),
    0.6,
    "These belong together.",
    resolutions=(Resolution("Create mover", (AddSupercategory("mover", MEMBERS),)),),
)


@pytest.fixture
def review(session, screens):
    session.assistant.find(VALVE, PUMP, DOUBTFUL, PROPOSAL)
    click("Review")
    return screens["Review"]


def test_the_first_finding_shows_with_its_evidence(review):
    assert lines(review.queue.list) == ["valve_7", "pump_10", "mover"]
    assert control("Review").count == 3
    for text in ("valve_7 is no pump.", "Corresponds\nleaking", "Missing\nfeeds a loop", "Extra\nhas a seat"):
        assert text in words(review.card)


def test_accepting_hides_at_once_and_undo_brings_back_what_the_analyser_dropped(review, session):
    press("2", "A")
    assert session.ontology.instances["valve_7"] == ("check_valve",)
    assert review.queue.selected() == [PUMP]
    session.assistant.find(PUMP, PROPOSAL)
    press("Ctrl+Z")
    session.assistant.say(Findings(session.assistant.revision - 1, (PUMP, PROPOSAL), True))
    session.assistant.say(Findings(session.assistant.revision, (PUMP, PROPOSAL), False))
    assert session.ontology.instances["valve_7"] == ("pump",)
    assert session.ontology.decisions == {}
    assert lines(review.queue.list) == ["valve_7", "pump_10", "mover"]
    assert review.queue.selected() == [VALVE]
    session.assistant.find(PUMP)
    assert lines(review.queue.list) == ["pump_10"]


def test_any_other_category_can_be_picked(review, session):
    with answering(lambda: (write("pipes"), press("Return"))):
        press("P")
    assert session.ontology.instances["valve_7"] == ("pipes&hoses_[old]",)


def test_a_dismissal_is_saved_with_its_reason_and_can_be_reopened(review, session, plant):
    press("R")
    write("a dual-purpose part")
    assert session.ontology.decisions == {}
    press("Return", "D", "Ctrl+S")
    saved = Workspace.open([plant]).ontology.decisions[VALVE.topic]
    assert (saved.verdict, saved.reason) == (Verdict.DISMISSED, "a dual-purpose part")
    session.assistant.find(VALVE, PUMP)
    assert lines(review.queue.list) == ["pump_10"]
    review.queue.status.setFocus()
    press("Down", "Down")
    assert f"Dismissed by {saved.who}" in words(review.card)
    click("Reopen (O)")
    assert session.queue.topics[ReviewStatus.OPEN] == [VALVE.topic, PUMP.topic]


def test_deferring_in_bulk_is_one_step(review, session):
    click_row(review.queue.list, PUMP.topic, Qt.KeyboardModifier.ShiftModifier)
    press("L")
    assert session.queue.topics[ReviewStatus.DEFERRED] == [VALVE.topic, PUMP.topic]
    assert len(session.history.done) == 1


def test_a_bulk_accept_skips_what_no_longer_fits_and_says_so(review, session, window):
    merge = Resolution("Merge", (Merge(Kind.INSTANCE, "pump_10", "pump_1"),))
    twin = Finding(FindingKind.DUPLICATE, PUMP.subjects, 0.9, "Twins.", resolutions=(merge,))
    session.assistant.find(VALVE, twin, PUMP)
    press("Ctrl+A", "A")
    assert "pump_10" not in session.ontology.instances
    assert session.ontology.instances["valve_7"] == ("gate_valve",)
    assert len(session.history.done) == 1
    assert "Accepted 2, and skipped 1" in words(window.banner)


def test_a_proposal_is_renamed_and_trimmed_while_results_stream_in(review, session):
    press("J", "J")
    click_row(review.card.members, Ref(Kind.CATEGORY, "pump"))
    fill("Name of the new category", "Shut-off device")
    session.assistant.find(PUMP, PROPOSAL)
    press("Return")
    assert set(session.ontology.children("Shut-off_device")) == {"gate_valve", "check_valve"}
    assert session.names.title(Ref(Kind.CATEGORY, "Shut-off_device")) == "Shut-off device"


def test_filters_sensitivity_and_method(review, session):
    control("Sensitivity").setFocus()
    press("End")
    assert lines(review.queue.list) == ["valve_7", "pump_10", "pump_2", "mover"]
    control("Kind of finding").setFocus()
    press("Down", "Down", "Down")
    fill("Search findings", "pump 2")
    assert lines(review.queue.list) == ["pump_2"]
    with answering(lambda: (press("Down"), click("Use this method"))):
        review.controls.choose_method()
    assert session.assistant.requests[-1].method is Method.PREDICATE


def test_the_keys_decide_nothing_on_another_screen(review, session):
    press("Ctrl+2", "A", "D")
    assert session.history.done == []


def test_the_analysis_can_be_stopped_and_resumed(session, window):
    session.assistant.say(Progress("Comparing", 0.4))
    assert window.status.bar.value() == 40
    click("Stop")
    assert session.assistant.requests[-1] == Pause()
    click("Resume")
    assert session.assistant.requests[-1] == session.settings


def test_a_later_fault_with_the_same_subject_is_not_hidden_by_an_accepted_fix(review, session):
    def lacking(loop):
        fix = Resolution(f"Add {loop}", (AddFact(Fact("feeds", ("pump_10", loop))),))
        return Finding(
            FindingKind.INCOMPLETE, (Ref(Kind.INSTANCE, "pump_10"),), 0.9, loop, resolutions=(fix,)
        )

    session.assistant.find(lacking("loop_a"))
    press("A")
    assert review.queue.list.rows == []
    session.assistant.find(lacking("loop_b"))
    assert review.queue.selected() == [lacking("loop_b")]
    assert "Accepted by" not in words(review.card)


def test_findings_spell_names_as_they_were_typed(review, session):
    labels = {Ref(Kind.INSTANCE, "valve_7"): "válve 7", Ref(Kind.CATEGORY, "pump"): "Mover"}
    session.do("Label", [SetNote(ref, Note(label=label)) for ref, label in labels.items()])
    assert "válve 7 is no pump." in words(review.card)
    assert session.names.spoken("a:valve_7, valve_70, valve_7.b") == "a:valve_7, valve_70, valve_7.b"


def test_a_refused_fix_keeps_the_reason_and_sets_no_precedent(review, session):
    session.assistant.find(misfiled("pump_1", "pump", "gone"), misfiled("pump_2", "pump", "gone"))
    press("L")
    review.queue.status.setFocus()
    press("Down", "R")
    write("as agreed")
    click("Accept (A)")
    assert review.reason.text() == "as agreed"
    assert not review.like_cases.isVisible()


def test_a_filter_that_has_run_dry_offers_the_other_findings(review, session):
    session.reveal(FindingKind.SUPERCATEGORY)
    press("D")
    click("Show all")
    assert lines(review.queue.list) == ["valve_7", "pump_10"]


def test_a_dismissal_lapses_and_returns_with_the_subjects_facts(review, session):
    press("D")
    session.do("Add", [AddFact(Fact("feeds", ("valve_7", "loop_a")))])
    assert "valve_7" in lines(review.queue.list)
    press("Ctrl+Z")
    assert "valve_7" not in lines(review.queue.list)


def test_the_chosen_finding_stays_in_sight_as_surer_ones_arrive(review, session):
    session.do("Add", [AddInstance(f"spare_{n}", ("pump",)) for n in range(60)])
    session.assistant.find(*(misfiled(f"spare_{n}", "pump", "loop") for n in range(60)), VALVE)
    findings = review.queue.list
    assert review.queue.selected() == [VALVE]
    assert findings.viewport().rect().contains(findings.visualRect(findings.currentIndex()))


def test_the_list_says_where_an_instance_would_go(review):
    assert "Wrong category → gate_valve" in review.queue.list.currentIndex().data(
        Qt.ItemDataRole.AccessibleTextRole
    )


def test_what_waits_for_somebody_is_counted_and_shown_first(window, session, plant, monkeypatch):
    job = Procedure("Drain the tank", steps=(Step(text="Open the drain."),))
    session.do("Submit", [SetProcedure("drain", job), Submit("drain", Stamp("author", "2027-01-03"), "", ())])
    press("Ctrl+S")
    monkeypatch.setenv("MARSHAL_USER", "reviewer")
    window.files.reload()
    press("Ctrl+3")
    screen = window.bench.current
    assert screen.badge() == len(window.files.session.queue.topics[ReviewStatus.OPEN]) + 1
    assert lines(control("Findings")) == ["Drain the tank"]
