"""Approvals over long histories: two clones in git, and random sequences of changes of every kind."""

import random
import shutil
import subprocess
from collections import Counter
from contextlib import suppress
from itertools import count

import pytest

from marshal_core.authoring.review.waiting import waiting_for
from marshal_core.model.approval import State, standing
from marshal_core.model.changes import SetNote
from marshal_core.model.comments import Move
from marshal_core.model.editions import edition
from marshal_core.model.errors import ChangeError
from marshal_core.model.names import Kind, Ref
from marshal_core.model.procedures import Step, StepKind, sole_link
from marshal_core.model.records import Note
from marshal_core.model.renaming import Merge, Rename
from marshal_core.model.reviewing import DiscardDraft, Submit, Withdraw
from marshal_core.model.threads import Reply, StartThread, on_term, threads, whereabouts
from marshal_core.workspace.workspace import Workspace
from tests.helpers.reviewing import approve, approved_site, by, do, edit, png, reopened, state

SERVICE = on_term(Ref(Kind.PROCEDURE, "service"))


class Clone:
    def __init__(self, folder):
        self.folder, self.workspace = folder, Workspace.open([folder])

    def git(self, *words):
        options = ["-c", "user.name=x", "-c", "user.email=x@example.org", "-c", "commit.gpgsign=false"]
        subprocess.run(["git", "-C", self.folder, *options, *words], check=True, capture_output=True)

    def commit(self):
        self.workspace.save()
        self.git("add", "-A")
        self.git("commit", "--allow-empty", "-m", "Work")

    def pull(self, other):
        """It fails on any conflict."""
        self.commit()
        other.commit()
        self.git("pull", "--no-rebase", "--no-edit", other.folder)
        self.workspace = Workspace.open([self.folder])

    @property
    def steps(self):
        return self.workspace.ontology.procedures["service"].steps


@pytest.fixture
def clones(tmp_path):
    first = Clone(approved_site(tmp_path / "ann").folder)
    first.git("init")
    first.commit()
    first.git("clone", ".", tmp_path / "bob")
    return first, Clone(tmp_path / "bob")


def test_two_clones_edit_comment_approve_and_merge(clones):
    ann, bob = clones
    edit(ann.workspace, "service", steps=(ann.steps[0], ann.steps[2], ann.steps[1], *ann.steps[3:]))
    do(ann.workspace, Submit("service", by("Ann"), "Tether first.", ("Bob",)))
    do(ann.workspace, StartThread(SERVICE, by("Ann"), "Is the gap right?", (4,)))
    do(bob.workspace, StartThread(SERVICE, by("Bob"), "Which wrench?", (1,), "Ann"))
    bob.pull(ann)
    ann.pull(bob)
    found = {thread.comments[0].text: thread for thread in threads(bob.workspace.ontology)}
    wrench = found["Which wrench?"]
    assert whereabouts(bob.workspace.ontology, wrench) == "step 3"
    assert [each.sentence for each in waiting_for(bob.workspace.ontology, "bob")] == [
        "Ann submitted revision 2 for review. Tether first."
    ]
    assert [each.thread for each in waiting_for(ann.workspace.ontology, "Ann")] == [wrench]

    # She answers and edits, while he resolves and approves what she submitted.
    do(ann.workspace, Reply(wrench.name, by("Ann"), "The long one."))
    edit(ann.workspace, "service", steps=(*ann.steps, Step(StepKind.NOTE, "Skip the tether.")))
    do(bob.workspace, Reply(wrench.name, by("Bob"), move=Move.RESOLVE))
    approve(bob.workspace, "service", "Bob")
    ann.pull(bob)
    assert state(ann.workspace, "service") == (State.CHANGED, 2, 2)
    assert edition(ann.workspace.ontology, "service").procedure.steps == bob.steps
    assert [
        (len(t.comments), t.is_open) for t in threads(ann.workspace.ontology) if t.name == wrench.name
    ] == [(3, True)]
    approve(ann.workspace, "service")
    bob.pull(ann)
    assert state(bob.workspace, "service") == (State.APPROVED, 3, 3)


def test_two_approvals_of_different_edits_do_not_approve_their_merge(clones):
    ann, bob = clones
    edit(
        ann.workspace,
        "service",
        steps=(*ann.steps[:2], Step(StepKind.NOTE, "Work in pairs."), *ann.steps[2:]),
    )
    edit(bob.workspace, "service", steps=(*bob.steps, Step(StepKind.NOTE, "Tidy up.")))
    approve(ann.workspace, "service")
    approve(bob.workspace, "service", "Bob")
    ann.pull(bob)
    assert state(ann.workspace, "service") == (State.CHANGED, 2, None)
    approve(ann.workspace, "service")
    assert state(ann.workspace, "service") == (State.APPROVED, 3, 3)


def test_a_withdrawal_follows_a_rename_in_the_other_clone(clones):
    ann, bob = clones
    do(ann.workspace, Rename(Kind.PROCEDURE, "isolate", "make_safe"))
    do(bob.workspace, Withdraw("isolate", by("Bob"), "Unsafe."))
    ann.pull(bob)
    assert state(ann.workspace, "make_safe") == (State.WITHDRAWN, 1, None)


class Trial:
    """Random work on a site, with an account of its own of what each approver saw."""

    def __init__(self, folder, seed):
        self.workspace, self.random, self.fresh = Workspace.open([folder]), random.Random(seed), count()
        self.identity = {}  # A new name is never used twice, so it stands for one thing for good.
        self.versions = []
        self.seen = {self.shown(name) for name in self.workspace.ontology.procedures}
        self.keep_files()

    def said(self, ontology, name):
        """A procedure as its reader meets it, with each call as the text that is then used."""

        def term(own):
            note = ontology.notes.get(Ref(Kind.INSTANCE, own))
            return self.identity.get(own, own), note.label if note else ""

        def passage(step):
            if step.kind is StepKind.CALL:
                callee = sole_link(step).target
                return self.said(ontology, callee) if callee in ontology.procedures else None
            links = tuple((link.target, *map(term, link.arguments)) for link in step.links)
            files = (self.workspace.pictures.path(path) for path in step.pictures)
            return (
                step.kind,
                step.text,
                step.quantity,
                links,
                tuple(f.exists() and f.read_bytes() for f in files),
            )

        procedure = ontology.procedures[name]
        return procedure.title, procedure.revision, tuple(map(passage, procedure.steps))

    def shown(self, name):
        return self.said(edition(self.workspace.ontology, name).ontology, name)

    def check(self):
        ontology = self.workspace.ontology
        for name in ontology.procedures:
            now, used = standing(ontology, name), edition(ontology, name)
            assert not used.approved or self.shown(name) in self.seen
            assert ("Approved by" in used.statement) == used.approved
            if now.is_approved:
                own, kept = self.said(ontology, name), self.shown(name)
                steps = ontology.procedures[name].steps
                calls = [at for at, step in enumerate(steps) if step.kind is StepKind.CALL]
                assert own[:2] == kept[:2]
                assert all(
                    a == b or at in calls for at, (a, b) in enumerate(zip(own[2], kept[2], strict=True))
                )
                # Whoever fetches the called procedure gets the text that was approved with this one.
                for at in calls:
                    if (callee := sole_link(steps[at]).target) in ontology.procedures:
                        assert self.shown(callee)[:2] == kept[2][at][:2]
            yield now.state

    def keep_files(self):
        found = (path for path in sorted(self.workspace.folder.glob("[pr]*/**/*")) if path.is_file())
        self.versions += [(path, path.read_bytes()) for path in found]

    def in_marshal(self):
        workspace, pick = self.workspace, self.random.choice
        name, tool = (
            pick(sorted(workspace.ontology.procedures)),
            pick(sorted(workspace.ontology.members("wrench"))),
        )
        steps, new = list(workspace.ontology.procedures[name].steps), f"name_{next(self.fresh)}"
        match pick(
            [
                "edit",
                "approve",
                "approve",
                "approve",
                "rename",
                "move",
                "merge",
                "label",
                "withdraw",
                "discard",
                "undo",
            ]
        ):
            case "edit":
                at = self.random.randrange(len(steps) + 1)
                steps[at : at + 1] = [Step(StepKind.NOTE, f"Note {next(self.fresh)}")]
                edit(workspace, name, steps=tuple(steps))
            case "approve":
                approve(workspace, name)
                self.seen.add(self.said(edition(workspace.ontology, name, "draft").ontology, name))
            case "rename":
                self.identity[new] = self.identity.get(tool, tool)
                was = [
                    standing(workspace.ontology, each).is_approved
                    for each in sorted(workspace.ontology.procedures)
                ]
                do(workspace, Rename(Kind.INSTANCE, tool, new))
                assert was == [
                    standing(workspace.ontology, each).is_approved
                    for each in sorted(workspace.ontology.procedures)
                ]
            case "move":
                do(workspace, Rename(Kind.PROCEDURE, name, new))
            case "merge":
                do(workspace, Merge(Kind.INSTANCE, tool, pick(sorted(workspace.ontology.members("wrench")))))
            case "label":
                do(workspace, SetNote(Ref(Kind.INSTANCE, tool), Note(f"Tool {next(self.fresh)}")))
            case "withdraw":
                do(workspace, Withdraw(name, by("Bob"), "No."))
            case "discard":
                do(workspace, DiscardDraft(name))
            case "undo":
                workspace.history.undo()

    def in_the_files(self):
        """As a text editor, a checkout or a merge may leave them."""
        self.workspace.save()
        self.keep_files()
        path, data = self.random.choice(self.versions)
        other = self.random.choice([old for at, old in self.versions if at == path])
        match self.random.choice(["restore", "mix", "retype", "retype all", "delete"]):
            case "restore":
                path.write_bytes(data)
            case "mix" if path.suffix != ".png":
                cut = self.random.randrange(12)
                path.write_bytes(b"".join(data.splitlines(True)[:cut] + other.splitlines(True)[cut:]))
            case "retype all":
                for each in self.workspace.folder.glob("[pr]*/**/*.[pr][re]*"):
                    each.write_bytes(each.read_bytes().replace(b"120 V", b"12 V").replace(b"2.5", b"3.5"))
            case "delete" if path.suffix != ".procedure":
                path.unlink(missing_ok=True)
            case _:
                path.write_bytes(png("blue") if path.suffix == ".png" else data.replace(b"ann", b"bob"))
        self.workspace = Workspace.open([self.workspace.folder])


def test_nothing_is_approved_that_differs_from_what_an_approver_saw(tmp_path, monkeypatch):
    monkeypatch.setattr("os.fsync", lambda _: None)
    site, states = approved_site(tmp_path / "site").folder, Counter()
    for seed in range(16):
        trial = Trial(shutil.copytree(site, tmp_path / str(seed)), seed)
        for _ in range(20):
            if not trial.workspace.ontology.procedures:
                break
            with suppress(ChangeError):
                trial.in_the_files() if trial.random.random() < 0.25 else trial.in_marshal()
            states.update(trial.check())
        assert list(trial.check()) == [
            standing(reopened(trial.workspace).ontology, n).state for n in trial.workspace.ontology.procedures
        ]
    assert min(states[each] for each in (State.APPROVED, State.CHANGED, State.DRAFT, State.WITHDRAWN)) > 20
