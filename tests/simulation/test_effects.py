"""Effects that are undefined or at odds, and variables that hide one another."""

import pytest

from marshal_core.model.procedures import Procedure
from marshal_core.simulation.checking import assess
from tests.helpers.workshop import do, world_from


def verdict(effect, then="(and)"):
    """Of doing the effect to o1, and then needing something."""
    world = world_from(
        f"""(define (domain d) (:types t) (:constants o1 o2 - t) (:predicates (p ?x - t) (q ?x - t))
        (:functions (f) (zero) (unset) (size ?x - t) (total-cost) - number (loc) (nowhere) - t)
        (:action a :parameters (?x - t) :effect {effect}) (:action b :precondition {then} :effect (p o1)))""",
        """(define (problem p) (:domain d)
        (:init (p o1) (= (f) 1) (= (zero) 0) (= (size o1) 1) (= (size o2) 2) (= (loc) o1)))""",
    )
    assessment = assess(world, Procedure(steps=(do("a o1"), do("b"))))
    return assessment.valid, *(fault.message for fault in assessment.faults)


@pytest.mark.parametrize(
    ("effect", "message"),
    [
        ("(and (assign (f) 1) (assign (f) 2))", "sets the f in two ways at once"),
        ("(and (assign (f) 1) (increase (f) 2))", "sets the f in two ways at once"),
        ("(and (scale-up (f) 2) (decrease (f) 2))", "sets the f in two ways at once"),
        ("(forall (?y - t) (assign (f) (size ?y)))", "sets the f in two ways at once"),
        ("(and (assign (loc) o2) (when (p ?x) (assign (loc) ?x)))", "sets the loc in two ways at once"),
        ("(increase (f) (unset))", "has an effect that is undefined. The unset has no value"),
        ("(increase (unset) 1)", "has an effect that is undefined. The unset has no value"),
        ("(increase (total-cost) (unset))", "has an effect that is undefined. The unset has no value"),
        ("(assign (f) (/ 1 (zero)))", "has an effect that is undefined. It divides by zero"),
        ("(scale-down (f) (zero))", "has an effect that is undefined. It divides by zero"),
        ("(q (nowhere))", "has an effect that is undefined. The nowhere has no value"),
        ("(assign (loc) (nowhere))", "has an effect that is undefined. The nowhere has no value"),
    ],
)
def test_a_flawed_effect_is_one_fault(effect, message):
    assert verdict(effect, "(> (f) 0)") == (False, f"Step 1 {message}.")


@pytest.mark.parametrize(
    ("effect", "then", "valid"),
    [
        ("(and (assign (f) 2) (assign (f) 2))", "(= (f) 2)", True),
        ("(and (increase (f) 3) (decrease (f) 1))", "(= (f) 3)", True),
        ("(and (assign (f) 2) (when (q ?x) (assign (f) (unset))))", "(= (f) 2)", True),
        ("(assign (unset) 2)", "(= (unset) 2)", True),
        ("(increase (total-cost) 2)", "(= (total-cost) 2)", True),
        ("(when (> (unset) 1) (q ?x))", "(and)", None),
        ("(assign (loc) undefined)", "(not (= (loc) o1))", False),
        ("(assign (loc) undefined)", "(not (p (loc)))", False),
        ("(assign (loc) undefined)", "(= (loc) (nowhere))", False),
        ("(assign (loc) undefined)", "(= (loc) undefined)", True),
        ("(assign (loc) undefined)", "(imply (= (loc) o1) (q o1))", True),
        ("(when (p ?x) (forall (?x - t) (q ?x)))", "(q o2)", True),
        ("(when (q ?x) (forall (?x - t) (p ?x)))", "(p o2)", False),
        ("(forall (?y - t) (when (p ?y) (forall (?y - t) (q ?y))))", "(q o2)", True),
        ("(and (forall (?x - t) (not (p ?x))) (q ?x))", "(and (q o1) (not (q o2)) (not (p o1)))", True),
    ],
)
def test_what_an_effect_leaves(effect, then, valid):
    assert verdict(effect, then)[0] is valid
