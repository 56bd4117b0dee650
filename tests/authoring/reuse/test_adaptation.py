import pytest
from msgspec import structs

from marshal_core.authoring.reuse.adaptation import Adaptation, Rewording, objects_of
from marshal_core.authoring.reuse.counterpart import counterparts
from marshal_core.model.facts import NUMBER, Fact, Literal
from marshal_core.model.formulas import TRUE, Atom
from marshal_core.model.names import Kind, Ref
from marshal_core.model.procedures import (
    Link,
    Procedure,
    Step,
    StepKind,
    Waiver,
    arguments_of,
    outline,
    sole_link,
)
from marshal_core.model.records import Note, Stamp
from marshal_core.simulation.checking import assess
from marshal_core.simulation.world import World
from marshal_core.workspace.workspace import Workspace
from marshal_resources import example_folder
from tests.helpers.loops import DRAIN, DRAIN_A, loops
from tests.helpers.worlds import world


def adapted(ontology, procedure, **chosen):
    found = counterparts(ontology, objects_of(ontology, procedure), chosen)
    return Adaptation(ontology, {old: new.name for old, new in found.items()}).procedure(procedure)


def test_a_pumps_valve_breaker_room_and_tools_follow_it():
    plant = loops()
    result = adapted(plant.ontology, DRAIN_A, pump_a="pump_b")
    assert result.title == "Drain pump B"
    assert [(step.text, *arguments_of(step)) for step in result.steps] == [
        ("Fetch wrench 2 from the galley", "wrench_2", "galley"),
        ("Trip breaker 2", "breaker_2", "pump_b"),
        ("Close the south valve", "south_valve"),  # by way of the loop, which no step names
        ("Verify the pressure",),
        ("Pump B may be hot.",),
        ("Drain pump B", "pump_b", "breaker_2", "galley"),
        ("Open the south valve", "south_valve"),
    ]
    assert assess(plant, result).faults == ()


def test_only_what_must_change_does_and_each_change_has_its_reason():
    ontology = loops().ontology
    found = counterparts(ontology, objects_of(ontology, DRAIN_A), {"pump_a": "pump_c"})
    assert {old: tuple(new) for old, new in found.items() if old != new.name} == {
        "pump_a": ("pump_c", None),
        "breaker_1": ("breaker_3", Fact("feeds", ("breaker_3", "pump_c"))),
    }


@pytest.mark.parametrize(("room", "expected"), [("lab", None), ("galley", "pump_b distance galley, 7")])
def test_a_fact_that_differs_in_its_value_is_mirrored_as_it_stands(room, expected):
    ontology = world(instances=["pump_a pump", "pump_b pump", "lab room", "galley room"])
    for pump, place, metres in (("pump_a", "lab", "5"), ("pump_b", room, "7")):
        ontology.facts[Fact("distance", (pump, place, Literal(metres, NUMBER)))] = True
    name, because = counterparts(ontology, ["pump_a", "lab"], {"pump_a": "pump_b"})["lab"]
    assert (name, because and str(because)) == (room, expected)


def test_a_choice_stands_against_the_analogy():
    plant = loops()
    result = adapted(plant.ontology, DRAIN_A, pump_a="pump_b", breaker_1="breaker_1")
    assert arguments_of(result.steps[1]) == ("breaker_1", "pump_b")
    assert assess(plant, result).valid is False


def test_waivers_and_approvals_are_not_inherited():
    stamp = Stamp("Flight director", "2026-11-03")
    step = Step(text="Then", children=(structs.replace(DRAIN, waivers=(Waiver(TRUE, "Fine", stamp),)),))
    goal = Atom("drained", ("pump_a",))
    source = Procedure(goal=goal, steps=(step,), revision=7, approval=stamp)
    for chosen in ({}, {"pump_a": "pump_b"}):
        result = adapted(loops().ontology, source, **chosen)
        assert (result.approval, result.revision, result.step((0, 0)).waivers) == (None, 1, ())
        assert result.goal.terms == (chosen.get("pump_a", "pump_a"),)


@pytest.mark.parametrize(
    ("text", "linked", "expected"),
    [
        ("Stop cold loop pump A.", (), "Stop warm loop pump B."),
        ("STOP COLD LOOP PUMP A", (), "STOP WARM LOOP PUMP B"),
        ("Stop cold_loop_pump_a", (), "Stop warm_loop_pump_b"),
        ("Pump A's cover is cold", (), "Pump B's cover is cold"),
        ("Stop Old Faithful", (), "Stop Warm loop pump B"),
        (
            "Open valve 1, not valve 12 or valve 1.5 or my_valve_1",
            (),
            "Open fan 2, not valve 12 or valve 1.5 or my_valve_1",
        ),
        ("Oil the valve", ("valve_1",), "Oil the fan"),
        ("Oil the valve", (), "Oil the valve"),
        ("Read the cold loop gauge", (), "Read the cold loop gauge"),
        ("Lift the pump. A second person helps.", (), "Lift the pump. A second person helps."),
    ],
)
def test_the_words_follow(text, linked, expected):
    instances = [
        "cold_loop_pump_a pump",
        "warm_loop_pump_b pump",
        "valve_1 valve",
        "fan_2 fan",
        "cold_loop_gauge gauge",
    ]
    notes = {Ref(Kind.INSTANCE, "cold_loop_pump_a"): Note(synonyms=("old faithful",))}
    objects = {
        "cold_loop_pump_a": "warm_loop_pump_b",
        "valve_1": "fan_2",
        "cold_loop_gauge": "cold_loop_gauge",
    }
    assert Rewording(world(instances=instances, notes=notes), objects)(text, linked) == expected


def test_two_objects_change_places_in_the_words():
    reword = Rewording(loops().ontology, {"pump_a": "pump_b", "pump_b": "pump_a"})
    assert (
        reword("Stop pump A, start pump B, and log pump A or B")
        == "Stop pump B, start pump A, and log pump B or A"
    )


def test_a_word_in_an_acronyms_place_is_not_shouted():
    reword = Rewording(world(instances=["eva_locker", "suit_locker"]), {"eva_locker": "suit_locker"})
    assert reword("EVA locker: shut the EVA locker") == "Suit locker: shut the suit locker"
    assert reword("SHUT THE EVA LOCKER") == "SHUT THE SUIT LOCKER"


def test_what_replaces_a_parameter_is_not_replaced_again():
    ontology = loops().ontology
    assert Rewording(ontology, {"?a": "?b", "?b": "?a"})("Pour ‹a› into ‹b›") == "Pour ‹b› into ‹a›"
    reword = Rewording(ontology, {"?spare": "pump_a", "pump_a": "pump_b"})
    assert reword("Swap pump A for ‹spare›") == "Swap pump B for pump a"


def test_a_call_with_no_counterpart_keeps_its_true_words():
    call = Step(StepKind.CALL, "Drain pump A", (Link("drain_a"),))
    result = adapted(loops(drain_a=DRAIN_A).ontology, Procedure(steps=(call, DRAIN)), pump_a="pump_b")
    assert result.steps[0] == call


@pytest.mark.parametrize(
    ("source", "old", "new", "calls"),
    [
        (
            "replace_cold_loop_pump",
            "cold_loop_pump_a",
            "warm_loop_pump_a",
            ["safe_warm_loop", "restore_warm_loop"],
        ),
        ("safe_cold_loop", "cold_loop", "hab_loop", []),
    ],
)
def test_the_examples_procedures_move_to_another_loop(source, old, new, calls):
    ontology = Workspace.open([example_folder()]).ontology
    result = adapted(ontology, ontology.procedures[source], **{old: new})
    assert "cold" not in repr(result).lower()
    assert [
        sole_link(step).target for _, step in outline(result.steps) if step.kind is StepKind.CALL
    ] == calls
    assert assess(World(ontology), result).faults == ()
