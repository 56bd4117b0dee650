"""What is approved and in force, through edits, renames, merges, saves and changes to the files."""

import pickle
import shutil
from pathlib import Path

import pytest
from msgspec import structs

from marshal_core.authoring.review.briefings import briefing
from marshal_core.authoring.review.history import events
from marshal_core.authoring.review.redlines import marked, redline
from marshal_core.authoring.review.waiting import waiting_for
from marshal_core.authoring.review.watch import ApprovalWatch
from marshal_core.authoring.runs.start import begin
from marshal_core.formats.redlines import lines
from marshal_core.model.approval import State, standing
from marshal_core.model.assessment import FaultKind
from marshal_core.model.changes import Delete, RemoveFact, SetAction, SetNote, SetProcedure
from marshal_core.model.editions import edition
from marshal_core.model.errors import ChangeError
from marshal_core.model.facts import Fact
from marshal_core.model.formulas import Compound
from marshal_core.model.names import Kind, Ref
from marshal_core.model.procedures import Basis, outline, replaced
from marshal_core.model.records import Note
from marshal_core.model.renaming import Merge, Rename
from marshal_core.model.reviewing import DiscardDraft, RequestChanges, SetPolicy, Submit, Withdraw
from marshal_core.simulation.world import World
from marshal_core.workspace.publishing import publish
from marshal_core.workspace.simulating import world_of
from marshal_core.workspace.workspace import Workspace
from tests.helpers.reviewing import (
    ISOLATE,
    WARNING,
    approve,
    approved_site,
    by,
    do,
    drafted_site,
    edit,
    png,
    reopened,
    retyped,
    state,
)
from tests.helpers.worksite import act

APPROVED, DRAFTED = (State.APPROVED, 1, 1), (State.DRAFT, 2, 1)


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    return approved_site(tmp_path_factory.mktemp("site")).folder


@pytest.fixture
def site(stored, tmp_path):
    return Workspace.open([shutil.copytree(stored, tmp_path / "site")])


@pytest.fixture
def released(tmp_path):
    sample = Path(__file__).with_name("release_0_1") / "approved"
    return Workspace.open([shutil.copytree(sample, tmp_path / "released")])


def printed(workspace, name, **which):
    publish(workspace, name, target := workspace.folder.parent / "out.html", **which)
    return target.read_text("utf-8")


def records(workspace):
    return {path: path.read_bytes() for path in workspace.folder.glob("revisions/*/*")}


def test_an_edit_begins_a_draft_and_the_approved_revision_is_printed_and_run(site):
    before = records(site)
    edit(site, "isolate", steps=ISOLATE.steps[1:])
    site = reopened(site)
    assert (state(site, "isolate"), state(site, "service"), records(site)) == (DRAFTED, APPROVED, before)
    assert WARNING in (page := printed(site, "isolate"))
    assert "Revision 1 · Approved by Ann, 2027-01-03" in page
    assert WARNING not in (page := printed(site, "isolate", revision="draft"))
    assert "Approved by" not in page
    assert WARNING in [
        step.text for _, step in outline(begin(World(site.ontology), "service", {}, by("Cy")).script.steps)
    ]
    do(site, DiscardDraft("isolate"))
    assert state(site, "isolate") == APPROVED


def test_a_new_revision_of_what_it_calls_ends_an_approval(site):
    edit(site, "isolate", steps=ISOLATE.steps[1:])
    approve(site, "isolate")
    assert state(site, "service") == (State.CHANGED, 1, None)
    assert "CHANGED SINCE APPROVAL" in (page := printed(site, "service"))
    assert "Approved by" not in page
    approve(site, "service")
    assert state(reopened(site), "service") == (State.APPROVED, 2, 2)
    assert f"removed warning: [-{WARNING}-]" in lines(redline(site.ontology, "service", 1, 2).changes)
    assert "NOT IN FORCE" in printed(site, "service", revision=1)


def test_any_change_to_a_called_draft_ends_an_approval(tmp_path):
    approve(site := drafted_site(tmp_path / "site"), "service")
    edit(site, "isolate", steps=ISOLATE.steps[1:])
    assert state(site, "service") == (State.CHANGED, 1, None)


@pytest.mark.parametrize(
    ("old", "new"),
    [("high: 2.5", "high: 25"), ("wrench_1)", "wrench_2)"), ("Record the", "Do not record the")],
)
def test_an_edit_in_another_editor_is_not_approved_and_not_printed(site, old, new):
    retyped(site.library.path("service"), old, new)
    site = Workspace.open([site.folder])
    assert state(site, "service") == (State.CHANGED, 1, 1)
    assert edition(site.ontology, "service").procedure.steps != site.ontology.procedures["service"].steps
    assert "Those changes are not approved" in printed(site, "service")
    assert "CHANGED SINCE APPROVAL" in printed(site, "service", revision="draft")
    (finding,) = ApprovalWatch().findings(site.ontology)
    assert "has changed since it was approved" in finding.message


def test_line_ends_tags_and_the_case_of_names_change_nothing(site):
    edit(site, "service", tags=("Pumps",))
    site.save()
    retyped(site.library.path("service"), "do: tether(ann)", "Do:   Tether(ANN)")
    for path in site.folder.rglob("*.*"):
        if path.suffix in (".record", ".procedure"):
            path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b" \r\n"))
    assert state(Workspace.open([site.folder]), "service") == APPROVED


def test_a_replaced_picture_is_noticed_and_the_approved_one_is_kept(site):
    (picture,) = site.folder.glob("procedures/pictures/*")
    picture.write_bytes(png("blue"))
    assert state(site, "service") == (State.CHANGED, 1, 1)
    (path,) = edition(site.ontology, "service").procedure.steps[-1].pictures
    assert site.pictures.path(path).read_bytes() == png("red")
    site.pictures.path(path).unlink()
    assert state(site, "service") == (State.CHANGED, 1, None)


def test_a_new_label_is_not_printed_as_approved(site):
    do(site, SetNote(Ref(Kind.INSTANCE, "wrench_1"), Note("Sledgehammer")))
    assert state(site, "service") == (State.CHANGED, 1, 1)
    assert "Fetch wrench 1" in printed(site, "service")


def test_an_altered_record_puts_nothing_in_force_not_even_the_one_before(site):
    edit(site, "isolate", purpose="Before work.")
    approve(site, "isolate")
    site.save()
    for path in (site.library.path("isolate"), max(site.folder.glob("revisions/isolate/*"))):
        retyped(path, "120 V", "12 V")
    site = Workspace.open([site.folder])
    assert state(site, "isolate") == (State.CHANGED, 2, None)
    assert "cannot be trusted" in standing(site.ontology, "isolate").reasons[0]
    approve(site, "isolate")
    assert state(site, "isolate") == (State.APPROVED, 2, 2)


@pytest.mark.parametrize(
    "rename",
    [
        (Kind.INSTANCE, "pump_1", "main_pump"),
        (Kind.ACTION, "power_off", "cut"),
        (Kind.PROCEDURE, "isolate", "safe"),
    ],
)
def test_a_rename_keeps_approvals_and_rewrites_no_record(site, rename):
    before = records(site)
    do(site, Rename(*rename))
    site = reopened(site)
    assert [state(site, name) for name in site.ontology.procedures] == [APPROVED, APPROVED]
    assert before.items() < records(site).items()
    assert list(ApprovalWatch().findings(site.ontology)) == []


def test_a_rename_reaches_a_revision_in_force_whose_draft_no_longer_has_the_name(site):
    edit(site, "isolate", steps=(act("power_off pump_2"),))
    do(site := reopened(site), Rename(Kind.INSTANCE, "pump_1", "main_pump"))
    assert edition(site.ontology, "isolate").procedure.steps[1] == act("power_off main_pump")


def test_a_namesake_or_a_copy_inherits_no_approval(site):
    do(site, Rename(Kind.PROCEDURE, "isolate", "safe"), SetProcedure("isolate", ISOLATE))
    assert state(site, "isolate") == (State.DRAFT, 1, None)
    edit(site, "isolate", title="Another")
    approve(site, "isolate")
    site.save()
    shutil.copy(site.library.path("safe"), site.library.path("copy"))
    site = Workspace.open([site.folder])
    assert [state(site, name) for name in ("safe", "isolate", "copy")] == [
        APPROVED,
        APPROVED,
        (State.DRAFT, 1, None),
    ]
    do(site, Delete(Kind.PROCEDURE, "safe"), SetProcedure("safe", ISOLATE))
    assert state(site, "safe") == (State.DRAFT, 1, None)


def test_a_merge_makes_a_draft_and_review_tells_of_the_verdict(site):
    do(site, Merge(Kind.INSTANCE, "wrench_1", "wrench_2"))
    assert (state(site, "service"), state(site, "isolate")) == (DRAFTED, APPROVED)
    assert "wrench 2" not in printed(site, "service")
    (finding,) = ApprovalWatch().findings(pickle.loads(pickle.dumps(site.ontology)))
    assert "it is now invalid" in finding.message


def test_review_tells_when_a_fact_changes_the_verdict(site):
    do(site, RemoveFact(Fact("powered", ("pump_1",))))
    found = {finding.subject.name: finding.message for finding in ApprovalWatch().findings(site.ontology)}
    assert "It was valid when it was approved" in found["isolate"]
    assert state(site, "isolate") == APPROVED


def test_reordered_parameters_keep_an_approval_and_one_fewer_makes_a_draft(site):
    action = site.ontology.actions["open"]
    do(site, SetAction("open", structs.replace(action, parameters=action.parameters[::-1])))
    assert state(site, "service") == APPROVED
    do(site, SetAction("open", structs.replace(action, parameters=action.parameters[:2])))
    assert state(site, "service") == (State.DRAFT, 2, None)  # Its step has no words but the action's.


def test_steps_that_an_edited_action_would_word_otherwise_are_not_approved(site):
    retyped(site.folder / "domain.pddl", "(?c - crew ?t)", "(?t ?c - crew)")
    assert state(Workspace.open([site.folder]), "service") == (State.CHANGED, 1, None)


@pytest.mark.parametrize("basis", [Basis.WORDS, Basis.CONFIRMED])
def test_words_and_links_that_were_edited_apart_are_a_fault(site, basis):
    step = act("power_off pump_1", basis=basis)
    do(site, SetProcedure("isolate", replaced(ISOLATE, (1,), structs.replace(step, text="Power off pump 1"))))
    site.save()
    retyped(site.library.path("isolate"), "Power off", "Power ON")
    faults = briefing(world_of(Workspace.open([site.folder])), "isolate").assessment.faults
    assert [fault.kind for fault in faults] == [FaultKind.WORDS]


def test_a_withdrawal_reaches_the_callers_until_the_next_approval(site):
    do(site, Withdraw("isolate", by("Bob"), "The supply was changed."))
    site = reopened(site)
    assert (state(site, "isolate"), state(site, "service")) == (
        (State.WITHDRAWN, 1, None),
        (State.CHANGED, 1, None),
    )
    assert "withdrawn by Bob, 2027-01-03: The supply was changed." in printed(site, "isolate")
    with pytest.raises(ChangeError, match="withdrawn"):
        approve(site, "service")
    approve(site, "isolate")
    assert state(site, "isolate") == (State.APPROVED, 2, 2)


def test_what_changed_after_it_was_shown_is_not_approved(site):
    edit(site, "isolate", purpose="Shown.")
    shown = briefing(world_of(site), "isolate")
    edit(site, "isolate", purpose="Not shown.")
    with pytest.raises(ChangeError, match="changed since it was shown"):
        do(site, shown.approval(by("Ann")))


def test_two_approvers_other_than_the_author(site):
    def waits():
        return [who for who in ("Ann", "Bob", "Cy") if waiting_for(site.ontology, who)]

    do(site, SetPolicy(2, by("Ann")))
    edit(site, "isolate", purpose="First.")
    with pytest.raises(ChangeError, match="must first submit"):
        approve(site, "isolate", "Bob")
    do(site, Submit("isolate", by("Ann")), RequestChanges("isolate", by("Bob"), "Say more."))
    assert (state(site, "isolate"), waits()) == ((State.CHANGES_REQUESTED, 2, 1), ["Ann"])
    approve(site, "isolate", "Cy")
    edit(site, "isolate", purpose="Second.")
    do(site, Submit("isolate", by("Ann")))
    approve(site, "isolate", "Bob")
    site = reopened(site)
    assert (state(site, "isolate"), waits()) == ((State.IN_REVIEW, 2, 1), ["Cy"])
    for who, why in (" ann", "somebody else"), ("BOB", "second approver"):
        with pytest.raises(ChangeError, match=why):
            approve(site, "isolate", who)
    approve(site, "isolate", "Cy")
    assert edition(site.ontology, "isolate").statement == "Approved by Bob and Cy, 2027-01-03"


def test_undo_after_a_save_and_a_copy_elsewhere(site, tmp_path):
    before = records(site)
    edit(site, "isolate", purpose="More.")
    approve(site, "isolate")
    site.save()
    site.history.undo()
    site.save()
    assert (records(site), site.changed_outside()) == (before, [])
    site.history.redo()
    site.save_as(tmp_path / "copy")
    assert state(Workspace.open([tmp_path / "copy"]), "isolate") == (State.APPROVED, 2, 2)


def test_a_record_that_another_person_adds_counts_at_once(site):
    assert state(site, "isolate") == APPROVED
    do(other := Workspace.open([site.folder]), Withdraw("isolate", by("Bob"), "Unsafe."))
    other.save()
    assert state(site, "isolate") == (State.WITHDRAWN, 1, None)


def test_opening_reads_no_record(stored, monkeypatch):
    monkeypatch.setattr("marshal_core.formats.revisions.loads", None)
    assert set(Workspace.open([stored]).ontology.procedures) == {"isolate", "service"}


def test_a_number_changes_as_a_whole_in_a_redline():
    assert [text for _, text in marked("Set 12.5 V now", "Set -12.5 V now")] == [
        "Set ",
        "12.5 ",
        "-12.5 ",
        "V now",
    ]


UNRECORDED = "Approved by Bob, 2026-05-01; content not recorded"


def test_the_first_releases_approvals_are_never_bound_by_saving(released):
    do(released, Rename(Kind.INSTANCE, "wrench_1", "spanner"))
    edit(released, "isolate", steps=ISOLATE.steps[1:])
    released = reopened(released)
    assert (state(released, "service"), state(released, "isolate")) == ((State.UNRECORDED, 1, 1), DRAFTED)
    for name in ("service", "isolate"):
        assert UNRECORDED in printed(released, name)
        assert not edition(released.ontology, name).approved
    assert WARNING in printed(released, "isolate")


def test_a_person_confirms_one(released):
    approve(released, "isolate", "Cy")
    released = reopened(released)
    assert state(released, "isolate") == APPROVED
    assert "Approved by Bob, 2026-05-01; confirmed by Cy, 2027-01-03" in printed(released, "isolate")
    assert [event.what for event in events(released.ontology, "isolate")] == [
        "Bob approved revision 1; content not recorded",
        "Cy confirmed revision 1",
    ]


def test_one_ends_when_what_it_calls_is_approved_anew(released):
    edit(released, "isolate", steps=ISOLATE.steps[1:])
    approve(released, "isolate")
    assert state(reopened(released), "service") == (State.CHANGED, 1, None)


def test_a_merge_makes_a_draft_of_one_too(released):
    do(released, Merge(Kind.INSTANCE, "wrench_1", "wrench_2"))
    assert state(released, "service") == DRAFTED
    assert "wrench 2" not in printed(released, "service")


def test_typing_an_approval_into_the_file_does_not_overrule_the_records(site):
    retyped(site.library.path("isolate"), "revision: 1", "revision: 2\napproved by: Bob")
    assert state(Workspace.open([site.folder]), "isolate") == DRAFTED


def test_a_submission_holds_after_reopening_whichever_objects_its_procedure_was_made_of(tmp_path):
    workspace = drafted_site(tmp_path)
    edit(workspace, "isolate", title="Make safe", start=Compound("and", ()), goal=Compound("and", ()))
    do(workspace, Submit("isolate", by("Ann"), "", ()))
    assert standing(reopened(workspace).ontology, "isolate").state is State.IN_REVIEW


def test_a_request_for_changes_is_still_told_while_the_author_works_on_it(tmp_path):
    workspace = drafted_site(tmp_path)
    do(workspace, Submit("isolate", by("Ann"), "", ()), RequestChanges("isolate", by("Bob"), "Say why."))
    assert standing(workspace.ontology, "isolate").reminders == []
    edit(workspace, "isolate", purpose="So that nobody is hurt.")
    assert standing(workspace.ontology, "isolate").reminders == [
        "Bob asked for changes to an earlier draft: Say why."
    ]
    assert not briefing(world_of(workspace), "isolate").is_plain
