from marshal_core.model.facts import NUMBER
from marshal_core.model.formulas import Atom
from tests.curation.checks.checking import findings, labels, only, resolved, signature
from tests.helpers.worlds import fact, world

THINGS = ["pump_1 pump", "pump_2 pump", "main_channel channel", "spare_channel channel", "sally crew"]
POWERED = {"powered_by": signature("pump", "channel")}


def station(*facts, predicates=POWERED, **tables):
    return world(
        instances=THINGS, facts=["powered_by pump_1 main_channel", *facts], predicates=predicates, **tables
    )


def test_a_sound_world_has_no_findings():
    assert findings(station(), 0) == findings(world(), 0) == []


def test_a_fact_the_wrong_way_round_is_one_finding():
    finding = only(ontology := station("powered_by spare_channel pump_2"))
    assert fact("powered_by pump_2 spare_channel") in resolved(ontology, finding).facts


def test_an_instance_that_a_signature_forbids():
    finding = only(station("powered_by sally main_channel"))
    assert (
        finding.message == "sally is filed under crew, but “sally powered_by main_channel” needs pump there."
    )
    assert labels(finding)[0] == "Move sally to pump"


def test_an_instance_is_not_moved_away_from_what_its_other_facts_need():
    predicates = POWERED | {"awake": signature("crew")}
    finding = only(station("powered_by sally main_channel", "awake sally", predicates=predicates))
    assert labels(finding)[0] == "Remove “sally powered_by main_channel”"


def test_an_instance_that_offends_in_several_predicates_is_one_finding():
    predicates = POWERED | {"primed": signature("pump")}
    finding = only(station("powered_by sally main_channel", "primed sally", predicates=predicates))
    assert len(finding.evidence[0].extra) == 2


def test_categories_left_out_of_the_hierarchy_are_one_finding():
    facts = ["has ahu t", "has ahu p", "has ahu f"]
    things = ["ahu unit", "t sensor", "p pressure", "f flow"]
    ontology = world(["sensor point"], things, facts, predicates={"has": signature("unit", "point")})
    assert labels(only(ontology)) == ["Put them under point"]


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


def test_an_undeclared_instance_with_what_was_meant():
    finding = only(ontology := station("powered_by pump_2 spare_chanel"))
    assert finding.message.endswith("never declared. Did you mean spare_channel?")
    assert fact("powered_by pump_2 spare_channel") in resolved(ontology, finding).facts


def test_the_next_number_is_a_new_instance_and_not_a_slip():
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


def test_a_cycle_is_cut_at_the_link_that_leads_from_the_top():
    categories = ["tool thing wrench", "hand_tool tool", "wrench hand_tool", "drill tool"]
    assert labels(only(world(categories, ["w wrench"])))[0] == "Take tool from under wrench"
    assert only(world(["tool tool"])).message == "tool is under itself."
    assert labels(only(world(["a b", "b a"])))[-1].startswith("Merge")
    assert (
        only(world(["a b c", "b a c", "c a b"])).message == "a, b and c come under one another in a circle."
    )
