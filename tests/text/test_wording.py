import pytest

from marshal_core.model.facts import Parameter, Predicate
from marshal_core.model.formulas import Atom
from marshal_core.model.messages import first_few
from marshal_core.model.names import Kind, Ref, free_name
from marshal_core.model.ontology import Ontology
from marshal_core.model.procedures import Quantity, Step, StepKind
from marshal_core.model.records import Note, Stamp
from marshal_core.text.wording import (
    clauses,
    condition_text,
    duration_text,
    fact_text,
    quantity_text,
    step_text,
)
from tests.helpers.workshop import do, formula, plant, step
from tests.helpers.worlds import fact


@pytest.mark.parametrize(
    ("predicate", "args", "stated", "unwanted"),
    [
        ("on", "x", "x is on", "x to be off"),
        ("crew_at", "x y", "x is at y", "x not to be at y"),
        ("cover-open", "x", "x has cover open", "x to have cover closed"),
        ("isPartOf", "x y", "x is part of y", "x not to be part of y"),
        ("carries", "x y", "x carries y", "x not to carry y"),
        ("watches", "x y z", "x watches y and z", "x not to watch y and z"),
        ("can_reach", "x y", "x can reach y", "x not to be able to reach y"),
        ("handempty", "", "“handempty” holds", "“handempty” not to hold"),
    ],
)
def test_predicates_read_as_verbs(predicate, args, stated, unwanted):
    ontology = Ontology(predicates={"crew_at": Predicate((Parameter("?crew"), Parameter("?place")))})
    atom = Atom(predicate, tuple(args.split()))
    assert condition_text(ontology, atom) == stated
    assert condition_text(ontology, atom, holds=False, wanted=True) == unwanted


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("(not (and (on fan_1) (worn fan_1)))", "fan 1 is off or fan 1 is not worn"),
        ("(not (exists (?pump - pump) (open ?pump)))", "‹pump› is closed, for every ‹pump›"),
        (
            "(or (exists (?pump - pump) (open ?pump)) (open ?lid))",
            "[‹pump› is open, for some ‹pump›] or ‹lid› is open",
        ),
        ("(imply (on fan_1) (> (oil) (* 2 (+ 1 3))))", "oil is more than 2 times [1 plus 3] if fan 1 is on"),
    ],
)
def test_conditions(text, said):
    assert condition_text(plant().ontology, formula(text)) == said


def test_steps_are_worded_from_their_links_and_labels():
    ontology = plant().ontology
    ontology.notes[Ref(Kind.INSTANCE, "bay")] = Note("Pump Bay")
    assert step_text(ontology, do("walk ann hall bay", actor="ann")) == "Walk to the Pump Bay"
    assert step_text(ontology, do("cut_power _")) == "Cut power of …"
    assert step_text(ontology, do("stop ?pump", text="Halt it.")) == "Halt it."
    assert (
        step_text(ontology, step("repeat", "(on fan_1)", times=3))
        == "Repeat until fan 1 is on, at most 3 times"
    )
    assert step_text(ontology, Step(StepKind.WAIT, seconds=5400)) == "Wait 1 h 30 min"
    assert fact_text(ontology, fact("oil 5")) == "oil is 5"
    effect = ontology.actions["service"].effect
    assert [depth for depth, _ in clauses(ontology, effect, effect=True)] == [0, 0, 1, 0, 1]


def test_quantities_and_durations():
    assert quantity_text(Quantity("torque", "N·m", 0.3, 0.2, 0.4)) == "torque 0.3 ± 0.1 N·m"
    assert quantity_text(Quantity("flow", "l/min", 4, 3, 7)) == "flow 4 l/min (3 to 7)"
    assert quantity_text(Quantity("", "kPa", high=1250000)) == "at most 1250000 kPa"
    assert quantity_text(Quantity("pressure", "kPa")) == "pressure (kPa)"
    assert [duration_text(seconds) for seconds in (0, 0.5, 3661)] == ["0 s", "0.5 s", "1 h 1 min 1 s"]


def test_long_lists_are_cut():
    assert [first_few(list("abcde"[:n])) for n in (1, 2, 4, 5)] == [
        "a",
        "a and b",
        "a, b, c and d",
        "a, b, c and 2 more",
    ]


def test_a_free_name_is_numbered_past_those_taken_in_any_case():
    assert [free_name("Pump", *taken) for taken in ([], [{"pump"}], [{"pump"}, {"pump_2"}])] == [
        "Pump",
        "Pump_2",
        "Pump_3",
    ]


def test_stamps_sort_by_time_across_zones_and_the_unreadable_first():
    times = ["last week", "2026-03-01T09:00+09:00", "2026-02-28T20:00-08:00"]
    assert Stamp("", times[0]).order < Stamp("", times[1]).order < Stamp("", times[2]).order
