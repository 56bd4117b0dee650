"""Pump 1's pressure is 4, in whatever unit the procedure first gives it."""

import pytest
from msgspec import structs

from marshal_core.formats.procedures.notation import read_formula, write_term
from marshal_core.model.changes import SetProcedure
from marshal_core.model.procedures import Link, Procedure, Quantity, Step, StepKind
from marshal_core.simulation.checking import assess
from tests.helpers.step_author import Author

FIRST = "Verify that the pressure of pump 1 is at least 3 bar"


def formula(text):
    return read_formula(text, lambda kind, name: name)


def faults(author, procedure=None):
    return [fault.message for fault in assess(author.world, procedure or author.procedure).faults]


@pytest.mark.parametrize(
    ("claim", "said"),
    [
        ("below 6 mbar", "less than 0.006 bar"),
        ("at most 6 mbar", "at most 0.006 bar"),
        ("below 4001 mbar", None),
        ("below 4000 mbar", "less than 4 bar"),
        ("between 50 and 60 psi", None),
        ("below 5", None),
        ("below 6 mbar and pump 1 is on", "less than 0.006 bar"),
        ("below 50 °C", "in °C, which cannot be compared with bar"),
        ("below 90 psig", "in psig, which cannot be compared with bar"),
        ("below 90 blips", "in blips, which cannot be compared with bar"),
    ],
)
def test_later_values_are_converted_to_the_first_unit(claim, said):
    author = Author(FIRST, f"Verify that the pressure of pump 1 is {claim}")
    found = faults(author)
    assert [said in fault for fault in found] == ([True] if said else [])
    assert author.procedure.steps[1].condition or author.procedure.steps[1].quantity.fluent


@pytest.mark.parametrize("opener", ["If", "Unless", "While", "Repeat until", "Wait until", "Record"])
def test_no_kind_of_step_drops_its_unit(opener):
    said = "(°C)" if opener == "Record" else "is above 50 °C"
    assert "cannot be compared" in faults(Author(FIRST, f"{opener} the pressure of pump 1 {said}"))[0]


def test_a_branch_is_decided_in_the_converted_unit():
    author = Author(FIRST, "If the pressure of pump 1 is above 6 mbar", "Sally turns pump 1 off")
    first, test, work = author.procedure.steps
    check = author.read("Verify that pump 1 is on").step
    assert faults(author, Procedure(steps=(first, structs.replace(test, children=(work,)), check)))


def test_calls_starting_conditions_and_goals_share_the_unit():
    author, low = Author(FIRST), formula('pressure(pump_1) < 6 "mbar"')
    assert write_term(low) == 'pressure(pump_1) < 6 "mbar"'
    assert faults(author, structs.replace(author.procedure, goal=low))
    calling = Procedure(steps=(*author.procedure.steps, Step(StepKind.CALL, links=(Link("inner"),))))
    for inner in (Procedure(start=low), Procedure(steps=(Step(StepKind.VERIFY, condition=low),))):
        author.do(SetProcedure("inner", inner))
        assert not faults(author, inner)
        assert "0.006 bar" in faults(author, calling)[0]


def test_a_strict_bound_stored_without_its_unit_takes_its_values():
    author, test = Author(FIRST), formula("pressure(pump_1) > 6")
    step = Step(StepKind.VERIFY, condition=test, quantity=Quantity("", "mbar", low=6, fluent=test.parts[0]))
    assert not faults(author, Procedure(steps=(*author.procedure.steps, step)))
