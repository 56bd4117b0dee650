"""Conditions and effects typed in plain words."""

import random

import pytest

from marshal_core.authoring.condition_completer import ConditionCompleter
from marshal_core.model.facts import NUMBER, Literal, Parameter, Predicate
from marshal_core.model.formulas import Atom, Compound, Member, Quantified, conjuncts
from marshal_core.text.name_index import NameIndex
from marshal_core.text.wording import condition_text
from marshal_core.workspace.workspace import Workspace
from marshal_resources import example_folder
from tests.helpers.worlds import world

FLOW, LEAKING = Atom("flow", ("pump_1",)), Atom("leaking", ("pump_1",))
FEEDS = Atom("feeds", ("pump_10", "loop_a"))


def every(variable, body):
    return Quantified("forall", (Parameter(variable, ("pump",)),), body)


def completer(*variables, effect=False):
    ontology = world(
        instances=["pump_1 pump", "pump_10 pump", "loop_a loop", "loop_b loop"],
        predicates={
            "leaking": Predicate((Parameter("?p", ("pump",)),)),
            "feeds": Predicate((Parameter("?p", ("pump",)), Parameter("?l", ("loop",)))),
            "flow": Predicate((Parameter("?p", ("pump",)),), (NUMBER,)),
            "backup": Predicate((Parameter("?p", ("pump",)),), ("pump",)),
            "part_of": Predicate((Parameter("?a"), Parameter("?b"))),
            "has_twin": Predicate((Parameter("?a"), Parameter("?b"))),
        },
    )
    return ConditionCompleter(NameIndex(ontology), variables, effect)


@pytest.mark.parametrize(
    ("text", "formula"),
    [
        ("The Pump 1 is leaking.", LEAKING),
        ("pump_1 isn't leaking", Compound("not", (LEAKING,))),
        ("pump 10 feeds loop a", FEEDS),
        ("pump 1 is leaking or pump 10 feeds loop a", Compound("or", (LEAKING, FEEDS))),
        ("pump 1 is leaking and pump 10 feeds loop a", Compound("and", (LEAKING, FEEDS))),
        ("flow of pump 1 is at least 2.5", Compound(">=", (FLOW, Literal("2.5", NUMBER)))),
        ("flow of pump 1 is no more than -3", Compound("<=", (FLOW, Literal("-3", NUMBER)))),
        ("flow of pump 1 < flow of pump 10", Compound("<", (FLOW, Atom("flow", ("pump_10",))))),
        ("pump 1 is a pump", Member("pump", "pump_1")),
        ("pump is leaking", None),
        ("loop a is leaking", None),
        ("pump 1 is purple", None),
        ("pump 1 feeds", None),
        ("flow of pump 1 is 1,500 l/min", Compound("=", (FLOW, Literal("1500", NUMBER, unit="l/min")))),
        ("pump 1 is leak free", None),
        ("pump 1 is partly leaking", None),
        ("pump 1 is pump 10", None),
        ("loop a is fed by pump 10", FEEDS),
        ("[pump 1 is leaking or pump 10 is leaking] and pump 10 feeds loop a", None),
        ("no pump is leaking", every("?pump", Compound("not", (Atom("leaking", ("?pump",)),)))),
    ],
)
def test_words_mean_one_formula_or_none(text, formula):
    assert completer().meaning(text) == formula


def test_effects_and_variables():
    book = completer(Parameter("?pump", ("pump",)), effect=True)
    assert book.meaning("pump is no longer leaking") == Compound("not", (Atom("leaking", ("?pump",)),))
    more = Compound("increase", (Atom("flow", ("?pump",)), Literal("5", NUMBER)))
    assert book.meaning("flow of pump goes up by 5") == more


def test_an_effect_leaves_no_choice():
    book = completer(Parameter("?pump", ("pump",)), effect=True)
    assert book.meaning("all pumps are leaking") == every("?other_pump", Atom("leaking", ("?other_pump",)))
    assert book.meaning("backup of pump is pump 1") == Compound(
        "assign", (Atom("backup", ("?pump",)), "pump_1")
    )
    for text in ("some pump is leaking", "not all pumps are leaking", "flow of pump is not 5"):
        assert book.meaning(text) is None


@pytest.mark.parametrize(
    ("text", "formula"),
    [
        ("pump 1 is part of loop a", Atom("part_of", ("pump_1", "loop_a"))),
        ("loop a has part pump 1", Atom("part_of", ("pump_1", "loop_a"))),
        ("pump 1 has twin pump 10", Atom("has_twin", ("pump_1", "pump_10"))),
        ("pump 10 is the twin of pump 1", Atom("has_twin", ("pump_1", "pump_10"))),
    ],
)
def test_a_relation_said_from_its_other_end_keeps_its_direction(text, formula):
    assert completer().meaning(text) == formula


def test_unfinished_words_are_offered_endings_of_the_right_category():
    offered = [meaning.formula for meaning in completer().meanings("pump 10 fee")]
    assert offered == [FEEDS, Atom("feeds", ("pump_10", "loop_b"))]


def test_what_marshal_says_can_be_typed_back():
    ontology = Workspace.open([example_folder()]).ontology
    name_index, chance = NameIndex(ontology), random.Random(4)
    facts = chance.sample(sorted(ontology.facts, key=lambda fact: fact.sort_key()), 40)
    cases = [((), Atom(*fact)) for fact in facts] + [((), Compound("not", (Atom(*fact),))) for fact in facts]
    for name in chance.sample(sorted(ontology.actions), 10):
        action = ontology.actions[name]
        cases += [(action.parameters, need) for need in conjuncts(action.precondition)]
    for variables, formula in cases:
        assert ConditionCompleter(name_index, variables).meaning(condition_text(ontology, formula)) == formula
