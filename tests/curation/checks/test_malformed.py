from marshal_core.model.facts import NUMBER
from tests.helpers.checks import POWERED, THINGS, findings, labels, only, signature, station


def test_values_of_a_category_that_has_no_instances_are_a_weak_finding():
    ontology = station("area pump_1 3", predicates=POWERED | {"area": signature("pump", "shape")})
    ontology.categories["shape"] = ()
    assert findings(ontology) == []
    assert labels(*findings(ontology, 0))[0] == "Let area take plain values"


def test_the_wrong_number_of_arguments():
    assert labels(only(station("powered_by pump_2"))) == ["Remove “pump_2 powered_by”"]
    assert labels(only(station("powered_by pump_2 main_channel sally")))[0].startswith("Shorten")
    assert labels(only(station(predicates={"powered_by": signature("pump")})))[0].endswith("with 2 arguments")


def test_a_value_of_the_wrong_kind():
    assert labels(only(station("powered_by pump_2 'spare-channel")))[0].endswith("instance spare_channel")
    flow = POWERED | {"flow": signature("pump", result=(NUMBER,))}
    assert "takes a number" in only(station("flow pump_1 'high", predicates=flow)).message


def test_a_function_with_two_values():
    flow = POWERED | {"flow": signature("", result=(NUMBER,))}
    assert labels(only(station("flow pump_1 20", "flow pump_1 2", predicates=flow))) == ["Keep 2", "Keep 20"]
    assert (
        findings(station(*(f"flow pump_1 {n}" for n in ("20", "20.0", "020", "2e1")), predicates=flow)) == []
    )
    assert len(labels(only(station("flow pump_1 1.0e1", "flow pump_1 1.0e10", predicates=flow)))) == 2
    many = [f"flow {thing.split()[0]} {value}" for thing in THINGS for value in (1, 2)]
    assert labels(only(station(*many, predicates=flow)))[0] == "Let flow have several values"
