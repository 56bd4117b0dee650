from tests.helpers.checks import (
    POWERED,
    PUMP_FACTS,
    findings,
    labels,
    only,
    powered_station,
    resolved,
    signature,
    station,
)
from tests.helpers.worlds import fact, world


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


FANS = [f"powered_by fan_{n} channel_{n}" for n in range(3)]


def test_a_habitual_breach_is_one_finding_about_the_signature():
    finding = only(powered_station(PUMP_FACTS + FANS))
    assert finding.message == "powered_by allows only pump as its first argument, but is used with fan there."
    assert labels(finding) == [
        "Let powered_by take unit",
        "Let powered_by take fan or pump",
        "Put fan under pump",
    ]


def test_strays_that_the_same_widening_admits_join_the_finding():
    ontology = powered_station([*PUMP_FACTS, *FANS, "powered_by lamp_0 channel_0"])
    ontology.categories["lamp"], ontology.instances["lamp_0"] = ("unit",), ("lamp",)
    assert "used with fan and lamp" in only(ontology).message


def test_an_effect_that_its_signature_forbids():
    assert "used with fan" in only(powered_station(wire=("fan channel", "()", "(powered_by ?x ?y)"))).message
