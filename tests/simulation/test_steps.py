import pytest

from marshal_core.model.assessment import Status
from marshal_core.model.changes import AddCategory, AddInstance, Delete, SetNote
from marshal_core.model.facts import Parameter
from marshal_core.model.formulas import Atom, Compound, Member, Quantified
from marshal_core.model.names import Kind, Ref
from marshal_core.model.procedures import Choice, Procedure, Step, StepKind
from marshal_core.model.records import Note
from marshal_core.simulation.checking import assess
from marshal_core.workspace.history import History, Phase
from tests.helpers.workshop import do, plant, procedure

NO_SPARE = Compound("not", (Member("spare", "pump_a"),))
SPARES_OFF = Quantified("forall", (Parameter("?s", ("spare",)),), Compound("not", (Atom("on", ("?s",)),)))


def changed(world, *changes):
    history = History(world.ontology)
    history.listen(Phase.CACHES, world.follow)
    history.do("Change", changes)
    return world


def messages(world, job):
    return [fault.message for fault in assess(world, job).faults]


@pytest.mark.parametrize(
    ("job", "subject"),
    [
        (procedure(Step(StepKind.VERIFY, condition=NO_SPARE)), "Step 1"),
        (procedure(Step(StepKind.IF, condition=SPARES_OFF, children=(do("refill"),))), "Step 1"),
        (Procedure(start=SPARES_OFF), "A starting condition"),
        (Procedure(goal=SPARES_OFF), "The goal"),
        (procedure("refill", parameters=(Choice("?unit", ("spare",), ("pump_a",)),)), "The parameter ?unit"),
    ],
)
def test_a_deleted_category_is_a_fault_wherever_it_is_named(job, subject):
    world = changed(plant(), AddCategory("spare", ()))
    assert assess(world, job).valid
    changed(world, Delete(Kind.CATEGORY, "spare"))
    assert messages(world, job) == [f"{subject} uses “spare”, but there is no such category."]


@pytest.mark.parametrize(
    "first",
    [
        do("refill", actor="temp_1"),
        do("refill", tools=("temp_1",)),
        Step(actor="temp_1", children=(do("refill"),)),
    ],
)
def test_a_deleted_actor_or_tool_is_a_fault_and_plain_words_are_not(first):
    world = changed(plant(), AddInstance("temp_1", ()))
    job = procedure(first, do("stop pump_a", actor="Ground", tools=("a clean rag", "towel")))
    assert assess(world, job).valid
    changed(world, Delete(Kind.INSTANCE, "temp_1"))
    assert messages(world, job) == ["Step 1 uses “temp_1”, but there is no such instance."]


def test_an_action_that_is_marked_as_a_draft_is_unchecked_but_its_needs_count():
    world = changed(plant(), SetNote(Ref(Kind.ACTION, "stop"), Note(draft=True)))
    statuses = assess(world, procedure("stop pump_a", "uncover pump_a", "stop pump_b")).statuses
    assert list(statuses.values()) == [Status.UNCHECKED, Status.UNCHECKED, Status.INVALID]
