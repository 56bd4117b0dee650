from marshal_core.model.facts import Parameter
from marshal_core.model.formulas import Atom, Rule
from tests.helpers.checks import PUMP_FACTS, findings, labels, only, powered_station, resolved


def test_contradictory_conditions():
    finding = only(
        powered_station(start=("pump channel", "(and (powered_by ?x ?y) (not (powered_by ?x ?y)))"))
    )
    assert finding.message.endswith("it needs “x powered_by y” to be both true and false.")


def test_arguments_in_the_wrong_order():
    finding = only(powered_station(start=("pump channel", "(powered_by ?y ?x)")))
    assert labels(finding)[0] == "Require “x powered_by y” instead"


def test_a_parameter_of_the_wrong_category():
    assert (
        labels(only(powered_station(start=("fan channel", "(powered_by ?x ?y)"))))[0]
        == "Let its x be any pump"
    )


def test_a_condition_that_only_the_action_itself_brings_about():
    start = ("pump", "(primed ?x)", "(and (on ?x) (primed ?x))")
    finding = only(powered_station(start=start, stop=("pump", "(on ?x)", "(not (primed ?x))")))
    assert (
        finding.message
        == "The action start can never run: no fact, rule or other action makes “x primed” true."
    )
    assert findings(powered_station(start=start, prime=("unit", "()", "(when (on ?x) (primed ?x))")), 0) == []


def test_a_rule_can_meet_a_condition():
    ontology = powered_station(start=("pump", "(primed ?x)"))
    variables = Parameter("?p"), Parameter("?c")
    ontology.rules[Rule(variables, Atom("primed", ("?p",)), Atom("powered_by", ("?p", "?c")))] = True
    assert findings(ontology, 0) == []


def test_conditions_that_hold_apart_but_never_together_are_a_weak_finding():
    ontology = powered_station(
        [*PUMP_FACTS[:1], "primed pump_2"], start=("pump channel", "(and (powered_by ?x ?y) (primed ?x))")
    )
    (finding,) = findings(ontology, 0)
    assert finding.confidence < 0.5
    assert "together with its other conditions" in finding.message


def test_actions_that_one_thing_stops_are_one_finding():
    ontology = powered_station(**dict.fromkeys(("start", "flush", "test", "stop"), ("pump", "(primed ?x)")))
    finding = only(ontology)
    assert finding.message.startswith("4 actions can never run")
    assert resolved(ontology, finding, -1).actions == {}


def test_a_domain_without_a_world_has_no_dead_actions():
    assert findings(powered_station([], start=("pump", "(primed ?x)")), 0) == []
