import pytest

from marshal_core.model.facts import Fact, Literal
from marshal_core.model.names import Kind, Ref
from marshal_core.model.records import Note
from tests.helpers.checks import findings, labels, only, signature
from tests.helpers.worlds import world


def pair(one, other, *more, shared=("in {} lab", "powered_by {} main")):
    facts = [text.format(name) for text in shared for name in (one, other)]
    return world(instances=[f"{one} sensor", f"{other} sensor", "lab", "node", "main"], facts=[*facts, *more])


@pytest.mark.parametrize(
    ("gone", "kept"),
    [
        ("flow_sensor_1", "FlowSensor1"),
        ("s_01", "s_1"),
        ("flow_sensr", "flow_sensor"),
        ("sensor_flow", "flow_sensor"),
    ],
)
def test_one_instance_under_two_spellings(gone, kept):
    assert labels(only(pair(gone, kept)))[0] == f"Merge {gone} into {kept}"


@pytest.mark.parametrize(
    "names",
    [
        "pump_1 pump_2",
        "type_ii type_iii",
        "loop_a loop_b",
        "cell_1_2 cell_2_1",
        "bay_1_11 bay_11_1",
        "axis+ axis",
        "left_hand right_hand",
        "inlet_to_outlet outlet_to_inlet",
    ],
)
def test_things_of_a_kind_with_the_same_facts_are_not_duplicates(names):
    assert findings(pair(*names.split()), 0) == []


def test_facts_can_tell_namesakes_apart():
    assert findings(pair("s-1", "s_1", "in s-1 lab", "in s_1 node", shared=())) == []
    assert findings(pair("s-1", "s_1", "near s-1 s_1"), 0) == []
    assert findings(world(instances=["s-1 pump", "s_1 fan"]), 0) == []


def test_a_shared_serial_number_gives_a_renamed_copy_away():
    names = [f"pump_{n}" for n in range(12)]
    facts = [*(f"serial {name} 'SN{n}" for n, name in enumerate(names)), "serial old_faithful 'SN3"]
    finding = only(world(instances=[f"{name} pump" for name in (*names, "old_faithful")], facts=facts))
    assert finding.message.startswith(
        "old_faithful may be the same instance as pump_3: both have “serial “SN3””"
    )


def test_a_shared_description_does_not():
    ontology = world(instances=[f"{name} man" for name in ("gog", "magog", *"abcdefghijkl")])
    for name in ontology.instances:
        ontology.facts[Fact("description", (name, Literal(f"a foe, {name[-3:]}")))] = True
    ontology.predicates["description"] = signature("", "")
    assert findings(ontology) == []


def test_a_numbered_series_of_duplicates_is_one_finding():
    finding = only(world(instances=[f"{stem}{n} fan" for stem in ("ahu", "ahu_") for n in range(5)]))
    assert labels(finding)[0] == "Merge ahu_0 into ahu0, and the 4 others likewise"


def test_duplicate_categories():
    assert labels(only(world(instances=["a valve", "b valve", "c valves"])))[0] == "Merge valves into valve"
    assert findings(world(["valves valve"], ["a valve", "c valves"]), 0) == []
    assert findings(world(["valve", "valves"])) == []
    notes = {Ref(Kind.CATEGORY, "wrench"): Note(synonyms=("Spanner",))}
    assert "another name" in only(world(instances=["a wrench", "b spanner"], notes=notes)).message
    assert "same instances" in only(world(instances=[f"t{n} wrench spanner" for n in range(5)])).message


def test_categories_a_letter_apart_with_other_facts_are_two():
    facts = ["in kent uk", "in fife uk", "has_anthem uk", "has_anthem peru"]
    assert (
        findings(world(instances=["kent county", "fife county", "uk country", "peru country"], facts=facts))
        == []
    )


def test_duplicate_predicates():
    things, facts = (
        ["a pump", "b pump", "c room", "d wire"],
        ["located_in a c", "located-in b c", "located_in b c"],
    )
    assert labels(only(world(instances=things, facts=facts)))[0] == "Merge located-in into located_in"
    apart = {"located_in": signature("pump", "room"), "located-in": signature("wire", "room")}
    assert (
        findings(world(instances=things, facts=["located_in a c", "located-in d c"], predicates=apart)) == []
    )


def test_predicates_that_state_the_same_are_duplicates_but_inverses_are_not():
    things = [f"{kind}{n}" for kind in "ab" for n in range(5)]
    facts = [f"feeds a{n} b{n}" for n in range(5)]
    assert "5 facts" in only(world((), things, facts + [f"supplies a{n} b{n}" for n in range(5)])).message
    assert findings(world((), things, facts + [f"is_fed_by b{n} a{n}" for n in range(5)]), 0) == []
