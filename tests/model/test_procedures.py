from marshal_core.model.changes import SetProcedure
from marshal_core.model.draft import perform
from marshal_core.model.procedures import Procedure, Step, StepKind, numbers, outline, spliced
from marshal_core.model.records import Stamp
from tests.helpers.worlds import world

JOB = Procedure(
    steps=(Step(text="a"), Step(StepKind.CAUTION, "b"), Step(text="c", children=(Step(text="d"),)))
)


def test_remarks_take_no_number():
    assert numbers(JOB.steps) == {(0,): "1", (1,): "", (2,): "2", (2, 0): "2.1"}


def test_splicing_reaches_nested_steps():
    changed = spliced(JOB, (2, 1), 0, [Step(text="e")])
    assert [(place, step.text) for place, step in outline(changed.steps)][-2:] == [
        ((2, 0), "d"),
        ((2, 1), "e"),
    ]
    assert spliced(changed, (2, 1), 1, []) == JOB


def test_editing_an_approved_revision_begins_the_next_as_a_draft():
    approved = Procedure(steps=JOB.steps, approval=Stamp("curator", "2027-01-02"))
    perform(ontology := world(), [SetProcedure("job", JOB), SetProcedure("job", approved)])
    assert ontology.procedures["job"] == approved
    perform(ontology, [SetProcedure("job", spliced(approved, (0,), 1, []))])
    assert (ontology.procedures["job"].revision, ontology.procedures["job"].approval) == (2, None)
