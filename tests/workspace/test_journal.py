import errno
import random
import shutil
from pathlib import Path
from queue import Queue

import pytest
from hypothesis import settings, strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test

from marshal_core.assistant.analyser import Analyser
from marshal_core.assistant.analysis import Analysis
from marshal_core.assistant.messages import Apply, Findings, Load, Trouble
from marshal_core.model.changes import AddInstance, Recategorise
from marshal_core.model.errors import FileError
from marshal_core.model.names import Kind
from marshal_core.model.renaming import Merge, Rename
from marshal_core.workspace.history import Phase
from marshal_core.workspace.journal import (
    Journal,
    clashes,
    discard_journal,
    is_news,
    journals,
    read_journal,
    restore,
    unsaved,
)
from marshal_core.workspace.workspace import Workspace
from tests.helpers import reviewing
from tests.helpers.editing import content, edit_at_random
from tests.helpers.killing import headless, kill_once
from tests.helpers.samples import JOURNAL_1
from tests.helpers.user import DOMAIN, PROBLEM


def plant_in(folder):
    folder.mkdir()
    (folder / "domain.pddl").write_text(DOMAIN, "utf-8")
    (folder / "problem.pddl").write_text(PROBLEM, "utf-8")
    return folder


@pytest.fixture
def plant(tmp_path):
    return plant_in(tmp_path / "plant")


def test_two_hundred_kills_damage_no_file_and_lose_no_step(tmp_path):
    folders = [plant_in(tmp_path / f"plant{n}") for n in range(20)]
    during_saves = sum(kill_once(headless, folders[seed % 20], seed, 0.04) for seed in range(200))
    assert during_saves > 20


def test_the_sample_is_restored_with_undo_and_a_newer_one_is_refused(plant, tmp_path):
    (path := tmp_path / "sample.journal").write_bytes(JOURNAL_1)
    restore(workspace := Workspace.open([plant]), read_journal(path))
    assert [step.label for step in workspace.history.done] == ["Add pump_9", "Add a fact"]
    assert [str(fact) for fact in workspace.ontology.facts_about("pump_9")] == ["pump_9 rated “4”"]
    workspace.history.undo()
    workspace.history.undo()
    assert workspace.ontology == Workspace.open([plant]).ontology
    path.write_bytes(newer := JOURNAL_1.replace(b": 1}", b": 3}"))
    with pytest.raises(FileError, match="newer"):
        read_journal(path)
    assert path.read_bytes() == newer


def test_a_journal_in_use_is_another_window_and_a_closed_one_is_gone(plant):
    journal = Journal(workspace := Workspace.open([plant]))
    assert journals(workspace) == ([], 1)
    journal.close()
    assert journals(workspace) == ([], 0)


def test_a_full_disk_is_told_once_and_the_journal_catches_up(plant, monkeypatch):
    def full(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    workspace, troubles = Workspace.open([plant]), []
    journal = Journal(workspace, troubles.append)
    with monkeypatch.context() as patch:
        patch.setattr(Path, "open", full)
        for name in ("a", "b"):
            workspace.history.do(name, [AddInstance(name)])
    workspace.history.do("c", [AddInstance("c")])
    assert ["No space left" in trouble for trouble in troubles] == [True]
    assert read_journal(journal._path).entries == workspace.history.done
    journal.close()


def test_an_amended_step_is_one_step_to_undo_and_to_recover(plant):
    journal, history = Journal(workspace := Workspace.open([plant])), workspace.history
    history.do("Add", [AddInstance("a", ("pump",))])
    history.amend([Recategorise("a", ("pump",), ("valve",)), AddInstance("b")])
    restore(recovered := Workspace.open([plant]), read_journal(journal._path))
    assert (recovered.ontology, recovered.history.done) == (workspace.ontology, history.done)
    history.undo()
    assert (workspace.ontology, history.unsaved) == (Workspace.open([plant]).ontology, [])
    journal.close()


def test_a_crash_at_any_byte_of_an_amendment_keeps_the_step_that_it_amends(plant, tmp_path):
    journal = Journal(workspace := Workspace.open([plant]))
    workspace.history.do("Add", [AddInstance("pump_8")])
    whole = len(journal._path.read_bytes())
    workspace.history.amend([AddInstance("pump_9")])
    data, torn = journal._path.read_bytes(), tmp_path / "torn.journal"
    for end in range(whole, len(data) + 1):
        torn.write_bytes(data[:end])
        (entry,) = read_journal(torn).entries
        assert len(entry.edits) == (2 if end == len(data) else 1)


def test_a_saved_step_that_is_amended_is_unsaved_again(plant):
    journal, history = Journal(workspace := Workspace.open([plant])), workspace.history
    history.do("Add", [AddInstance("a")])
    workspace.save()
    history.amend([AddInstance("b")])
    restore(recovered := Workspace.open([plant]), read_journal(journal._path))
    assert history.modified
    assert content(recovered.ontology) == content(workspace.ontology)
    history.undo()
    assert not {"a", "b"} & workspace.ontology.instances.keys()
    journal.close()


def test_steps_are_made_again_over_outside_changes_and_clashes_are_named(plant):
    ours = Workspace.open([plant])
    ours.history.do("Rename", [Rename(Kind.INSTANCE, "pump_2", "pump_b")])
    ours.save()
    ours.history.do("Rename again", [Rename(Kind.INSTANCE, "pump_b", "pump_c")])
    ours.history.do("Move", [Recategorise("valve_7", ("pump",), ("gate_valve",))])
    theirs = Workspace.open([plant])
    theirs.history.do("Theirs", [AddInstance("new"), Recategorise("valve_7", ("pump",), ("check_valve",))])
    theirs.save()
    before = (plant / "problem.pddl").read_text("utf-8")

    merged = Workspace.open([plant])
    assert clashes(merged.ontology, unsaved(ours)) == ["valve_7"]
    restore(merged, unsaved(ours))
    assert merged.ontology.instances == ours.ontology.instances | {"new": ()}
    merged.history.undo()
    merged.save()
    assert (plant / "problem.pddl").read_text("utf-8") == before.replace("pump_b", "pump_c")


def test_a_restored_merge_leaves_no_category_under_itself(plant):
    ours = Workspace.open([plant])
    ours.history.do("Merge", [Merge(Kind.CATEGORY, "gate_valve", "valve")])
    restore(again := Workspace.open([plant]), unsaved(ours))
    assert again.ontology.categories["valve"] == ("device",)


def test_what_was_changed_back_leaves_the_same_change_by_somebody_else(plant):
    ours, theirs = Workspace.open([plant]), Workspace.open([plant])
    for workspace in (ours, theirs):
        workspace.history.do("Move", [Recategorise("valve_7", ("pump",), ("gate_valve",))])
    ours.history.do("Move back", [Recategorise("valve_7", ("gate_valve",), ("pump",))])
    restore(theirs, unsaved(ours))
    assert theirs.ontology.instances["valve_7"] == ("gate_valve",)


def test_any_steps_are_restored_whole_and_can_be_undone(plant):
    for seed in range(150):
        edit_at_random(ours := Workspace.open([plant]), random.Random(seed), 25, annotate=True)
        restore(again := Workspace.open([plant]), unsaved(ours))
        assert content(again.ontology) == content(ours.ontology), seed
        while again.history.done:
            again.history.undo()
        assert content(again.ontology) == content(Workspace.open([plant]).ontology), seed


def test_any_edits_undos_saves_and_reopenings_settle_to_a_fresh_analysis(tmp_path, monkeypatch):
    monkeypatch.setattr("marshal_core.assistant.analyser.QUIET_SECONDS", 0.01)

    replies, revision = Queue(), [0]
    analyser = Analyser(replies.put)

    def tell(kind, payload):
        revision[0] += 1
        analyser.handle([kind(revision[0], payload)])

    class Curating(RuleBasedStateMachine):
        def __init__(self):
            super().__init__()
            shutil.rmtree(tmp_path / "plant", ignore_errors=True)
            self.folder = plant_in(tmp_path / "plant")
            self.open()

        def open(self):
            self.workspace = Workspace.open([self.folder])
            self.saved = content(self.workspace.ontology)
            self.workspace.history.listen(Phase.BACKGROUND, lambda edits: tell(Apply, list(edits)))
            tell(Load, self.workspace.ontology.copy())

        @rule(seed=st.integers(0, 10_000))
        def edit(self, seed):
            edit_at_random(self.workspace, random.Random(seed), 3, annotate=True)

        @rule(back=st.booleans())
        def travel(self, back):
            (self.workspace.history.undo if back else self.workspace.history.redo)()

        @rule()
        def save(self):
            self.workspace.save()
            self.saved = content(self.workspace.ontology)

        @rule()
        def reopen(self):
            saved, work, now = self.saved, unsaved(self.workspace), content(self.workspace.ontology)
            self.open()
            assert self.saved == saved
            restore(self.workspace, work)
            assert content(self.workspace.ontology) == now

        @invariant()
        def unsaved_steps_mean_modified(self):
            assert self.workspace.history.modified or not self.workspace.history.unsaved

        def teardown(self):
            while not (
                isinstance(reply := replies.get(timeout=180), Findings)
                and reply.settled
                and reply.revision == revision[0]
            ):
                assert not isinstance(reply, Trouble)
            assert list(reply.findings) == Analysis(self.workspace.ontology.copy()).findings()

    run_state_machine_as_test(Curating, settings=settings(max_examples=15, stateful_step_count=20))
    analyser.close()


@pytest.mark.parametrize("written", [False, True])
def test_a_kill_while_the_journal_is_begun_afresh_leaves_nothing_behind(plant, written):
    journal = Journal(workspace := Workspace.open([plant]))
    path = journal._path
    journal.close()
    for name in (f".{path.name}.marshal-new", f"{path.stem}.lock", *[path.name] * written):
        path.with_name(name).touch()
    for left in journals(workspace)[0]:
        discard_journal(left)
    assert list(path.parent.iterdir()) == []


def test_an_approval_that_was_saved_and_then_undone_stays_undone_after_a_crash(tmp_path):
    reviewing.approve(workspace := reviewing.drafted_site(tmp_path), "isolate")
    workspace.save()
    workspace.history.undo()
    again, work = Workspace.open([workspace.folder]), unsaved(workspace)
    assert is_news(again.ontology, work)
    restore(again, work)
    assert reviewing.state(again, "isolate") == reviewing.state(workspace, "isolate")
    assert reviewing.state(reviewing.reopened(again), "isolate") == reviewing.state(workspace, "isolate")
