from marshal_core.model.formulas import Atom
from tests.helpers.checks import findings, labels, only, resolved, signature, station
from tests.helpers.worlds import fact


def test_an_undeclared_instance_with_what_was_meant():
    finding = only(ontology := station("powered_by pump_2 spare_chanel"))
    assert finding.message.endswith("never declared. Did you mean spare_channel?")
    assert fact("powered_by pump_2 spare_channel") in resolved(ontology, finding).facts


def test_the_next_number_is_a_new_instance_and_not_a_typo():
    assert labels(only(station("powered_by pump_3 main_channel")))[0] == "Declare pump_3 under pump"


def test_undeclared_predicates_and_categories():
    in_goal = station(goals={Atom("powerd_by", ("pump_2", "main_channel")): True})
    assert labels(only(in_goal))[0] == "Replace it with powered_by"
    in_signature = station(predicates={"powered_by": signature("pump", "chanel")})
    assert labels(only(in_signature))[0] == "Replace it with channel"
    ontology = station("flow pump_1 3")
    del ontology.predicates["flow"]
    assert resolved(ontology, only(ontology)).predicates["flow"].numeric


def test_many_undeclared_names_are_one_finding_even_if_some_are_illegal():
    ontology = station(
        *(f"powered_by pump_2 {name}" for name in ("north", "south", "east", "west", "a%b", "SALLY"))
    )
    assert [finding.message[:16] for finding in findings(ontology)] == [
        "The instance SAL",
        "5 instance names",
    ]
