"""What rereading takes from a reader, whatever that reader says."""

from types import SimpleNamespace

import pytest
from msgspec.structs import replace

from marshal_core.authoring.reading.rereading import LABEL, reread_library
from marshal_core.model.changes import SetProcedure
from marshal_core.model.errors import ChangeError
from marshal_core.model.formulas import Atom, Compound
from marshal_core.model.ontology import Ontology
from marshal_core.model.procedures import Basis, Link, Procedure, Quantity, Step, StepKind
from marshal_core.text.wording import as_argument
from marshal_core.workspace.history import History

FREE = Step(text="Shut it")
EXACT = Step(StepKind.ACTION, "Shut it", (Link("close", ("v1",)),))
ASSUMED = Step(StepKind.ACTION, "Shut it", (Link("close", ("v2",)),), basis=Basis.ASSUMED)
LIMIT = Quantity(unit="bar", high=5)


def verify(limit):
    condition = Compound("<", (Atom("pressure", ("v1",)), as_argument(limit)))
    return Step(StepKind.VERIFY, "Check it", condition=condition, basis=Basis.ASSUMED)


def reread(stored, read, by_meaning=True, names=("job",)):
    ontology = Ontology()
    (history := History(ontology)).do(
        "Add", [SetProcedure(name, Procedure(steps=(stored,))) for name in names]
    )
    linker = SimpleNamespace(
        ontology=ontology, meanings=by_meaning or None, link_all=lambda *_: Procedure(steps=(read,))
    )
    return history, list(reread_library(linker, None))


@pytest.mark.parametrize(
    ("stored", "read", "taken"),
    [
        (FREE, ASSUMED, ASSUMED),
        (ASSUMED, EXACT, EXACT),
        (ASSUMED, FREE, FREE),
        (FREE, replace(EXACT, quantity=LIMIT, seconds=5), EXACT),
        (replace(FREE, quantity=LIMIT), EXACT, replace(EXACT, quantity=LIMIT)),
    ],
)
def test_a_new_reading_is_taken_with_the_old_values(stored, read, taken):
    _, (rereading,) = reread(stored, read)
    assert [(step.number, step.before, step.after) for step in rereading.steps] == [("1", stored, taken)]


@pytest.mark.parametrize(
    ("stored", "read"),
    [
        (replace(ASSUMED, basis=Basis.CONFIRMED), EXACT),
        (replace(FREE, basis=Basis.CONFIRMED), EXACT),
        (FREE, replace(EXACT, text="Close it")),
        (FREE, replace(FREE, unread=("Shut",))),
        (replace(FREE, seconds=60), Step(StepKind.WAIT, FREE.text, seconds=5)),
        (verify(5), verify(50)),
    ],
)
def test_confirmed_steps_words_values_and_limits_stay(stored, read):
    assert reread(stored, read)[1] == []


def test_without_the_encoder_only_an_exact_reading_replaces_an_assumed_one():
    assert [len(reread(ASSUMED, read, by_meaning=False)[1]) for read in (FREE, EXACT)] == [0, 1]


def test_nested_steps_of_all_procedures_change_in_one_undo_step():
    stored, read = replace(FREE, children=(FREE,)), replace(EXACT, children=(ASSUMED,))
    history, found = reread(stored, read, names=("a", "b"))
    history.do(LABEL, found)
    assert [procedure.steps for procedure in history.ontology.procedures.values()] == [(read,)] * 2
    history.undo()
    assert [procedure.steps for procedure in history.ontology.procedures.values()] == [(stored,)] * 2


def test_a_preview_does_not_overwrite_a_later_edit():
    history, found = reread(FREE, EXACT)
    history.do("Edit", [SetProcedure("job", Procedure("Later", steps=(FREE,)))])
    with pytest.raises(ChangeError, match="has changed since"):
        history.do(LABEL, found)
