"""Threads stay on what they are about, and are stored whole."""

from pathlib import Path

import pytest

from marshal_core.formats import comments
from marshal_core.model.changes import SetProcedure
from marshal_core.model.comments import Move
from marshal_core.model.draft import perform
from marshal_core.model.names import Kind, Ref
from marshal_core.model.ontology import Ontology
from marshal_core.model.procedures import Procedure, Step
from marshal_core.model.records import Stamp, Topic
from marshal_core.model.renaming import Rename
from marshal_core.model.threads import Reply, StartThread, on_term, place_in, threads

STAMP, JOB = Stamp("Ann", "2027-01-03"), on_term(Ref(Kind.PROCEDURE, "job"))
STEPS = "Rinse; Open valve 1; Open valve 2; Rinse; Dry the tube"


def procedure(texts):
    return Procedure(steps=tuple(Step(text=text) for text in texts.split("; ")))


@pytest.mark.parametrize(
    ("row", "edited", "found"),
    [
        (1, "Rinse; Open valve 2; Rinse; Dry the tube; Open valve 1", 4),
        (1, "Start; Rinse; Slowly open valve 1 by hand; Open valve 2; Rinse; Dry the tube", 2),
        (1, "Rinse; Open valve 2; Rinse; Dry the tube", None),
        (3, "Open valve 2; Rinse; Dry the tube; Rinse; Open valve 1", 1),
        (4, "Rinse; Open valve 1; Open valve 2; Rinse", None),
        (2, "Rinse; Open valve 1; Rinse; Dry the tube; Wait; Reopen valve 2; Leave", None),
    ],
)
def test_a_thread_follows_its_step(row, edited, found):
    ontology = Ontology(procedures={"job": procedure(STEPS)})
    perform(ontology, [StartThread(JOB, STAMP, "Why?", (row,)), SetProcedure("job", procedure(edited))])
    perform(ontology, [Rename(Kind.PROCEDURE, "job", "task")])
    assert place_in(ontology, threads(ontology)[0]) == (None if found is None else (found,))


def test_a_thread_on_a_finding_is_assigned_resolved_renamed_and_stored():
    ontology, text = Ontology(instances={"pump": ()}), ' Odd:\n\n| a\ntext: <<<<<<< "b"\t.'
    perform(ontology, [StartThread(Topic("duplicate", (Ref(Kind.INSTANCE, "pump"),), "k"), STAMP, text)])
    name = threads(ontology)[0].name
    perform(ontology, [Reply(name, STAMP, "", Move.ASSIGN, "Bob"), Reply(name, STAMP, move=Move.RESOLVE)])
    perform(ontology, [Rename(Kind.INSTANCE, "pump", "main")])
    (thread,) = threads(ontology, Topic("duplicate", (Ref(Kind.INSTANCE, "main"),), "k"))
    assert (thread.assignee, thread.is_open) == ("Bob", False)
    assert (
        tuple(comments.loads(comments.dumps(each), Path("c")) for each in thread.comments) == thread.comments
    )
