import random

import pytest
from msgspec import structs

from marshal_core.authoring.reuse.borrowing import borrow
from marshal_core.authoring.reuse.comparison import Comparison, PairVerdict
from marshal_core.model.procedures import Choice, Quantity, Step, StepKind, arguments_of, outline as placed
from marshal_core.simulation.checking import assess
from tests.helpers.loops import CLOSE, DRAIN, DRAIN_A, FETCH, HOT, TRIP, loops, outline
from tests.helpers.workshop import do

PLANT = loops()


def compared(ours, theirs, mapping=(), versions=False):
    return Comparison(PLANT.ontology, ours, theirs, mapping, versions=versions)


def verdicts(comparison):
    return [f"{p.verdict}{' moved' * p.moved}" for p in comparison.pairings]


def sketch(procedure):
    return ["-" * (len(place) - 1) + step.text for place, step in placed(procedure.steps)]


def borrowed(ours, theirs, *places):
    comparison = compared(ours, theirs)
    places = places or [p.theirs for p in comparison.pairings if p.verdict is PairVerdict.MISSING]
    return borrow(comparison, places, comparison.adaptation)


def test_steps_match_differ_move_and_are_missing_or_extra():
    theirs = outline("Sign in", "Unplug the unit", "Remove the four screws", "Lift the lid", "Blow out dust")
    ours = outline(
        "Unplug the unit.", "Remove the six screws", "Take a photograph", "Blow out dust", "Sign in"
    )
    assert verdicts(compared(ours, theirs)) == ["match", "differ", "extra", "missing", "match", "match moved"]


def test_a_pair_that_the_mapping_makes_only_because_it_can_is_no_match():
    ours = outline("Remove the battery", do("fetch goggles_1 lab"), do("fetch goggles_2 galley"))
    theirs = outline("Remove the screws", FETCH)
    found = verdicts(compared(ours, theirs, [((0,), (0,)), ((1,), (1,))]))
    assert found == ["extra"] * 3 + ["missing"] * 2


def test_the_mapping_decides_between_steps_that_are_as_alike():
    ours, theirs = outline("Lift the cover plate"), outline("Lift the front cover", "Lift the rear cover")
    assert [compared(ours, theirs, [((0,), (n,))]).pairs for n in (0, 1)] == [{0: 0}, {0: 1}]


def test_the_same_step_on_corresponding_objects_matches_but_not_between_versions():
    ours = outline(
        do("trip breaker_2 pump_b", text="Cut the power"), Step(StepKind.CAUTION, "Pump B may be hot.")
    )
    theirs = outline(TRIP, HOT)
    assert [(p.verdict, p.by_analogy) for p in compared(ours, theirs).pairings] == [("match", True)] * 2
    assert verdicts(compared(ours, theirs, versions=True)) == ["differ", "differ"]


@pytest.mark.parametrize(
    ("change", "aspect"),
    [
        ({"quantity": Quantity("Flow", "l/min", 3)}, "value"),
        ({"text": "Drain pump A for 20 minutes"}, "text"),
        ({"tools": ("bucket",)}, "tools"),
    ],
)
def test_a_step_that_does_something_else_differs_and_says_in_what(change, aspect):
    (pairing,) = compared(outline(structs.replace(DRAIN, **change)), outline(DRAIN)).pairings
    assert [difference.aspect for difference in pairing.differences] == [aspect]


def test_a_note_that_became_a_warning_has_changed():
    ours, theirs = (outline(Step(kind, "It is hot.")) for kind in (StepKind.WARNING, StepKind.NOTE))
    assert compared(ours, theirs).pairings[0].differences == (("kind", "warning", "note"),)


def test_an_insertion_among_repeated_steps_moves_nothing():
    theirs = outline(*["Stir", "Wait"] * 4)
    ours = outline("Taste", "Season", "Cover", *theirs.steps)
    assert verdicts(compared(ours, theirs, versions=True)) == ["extra"] * 3 + ["match"] * 8


def test_borrowed_steps_suit_this_procedure_go_where_they_belong_and_bring_their_cautions():
    ours = outline(do("trip breaker_2 pump_b", text="Trip it"), do("open south_valve", text="Open it"))
    procedure, places = borrowed(ours, DRAIN_A, (2,), (5,))
    assert sketch(procedure) == [
        "Trip it",
        "Close the south valve",
        "Pump B may be hot.",
        "Drain pump B",
        "Open it",
    ]
    assert places == ((1,), (2,), (3,))
    assert assess(PLANT, procedure).valid


def test_a_step_is_not_borrowed_out_of_its_condition_nor_into_another():
    leak = Step(StepKind.IF, "If it leaks", children=(Step(text="Mop the floor"), CLOSE))
    otherwise = Step(StepKind.ELSE, "Otherwise", children=(Step(text="Relax"),))
    assert sketch(borrowed(outline(TRIP), outline(TRIP, leak), (1, 1)).procedure) == [
        "Trip breaker 1",
        "If it leaks",
        "-Close the north valve",
    ]
    result = borrowed(outline(leak, otherwise), outline(leak, "Sign the log")).procedure
    assert [step.text for step in result.steps] == ["If it leaks", "Otherwise", "Sign the log"]


def test_an_otherwise_stays_with_its_if_and_a_caution_with_its_step():
    leak = Step(StepKind.IF, "If it leaks", children=(Step(text="Mop the floor"), CLOSE))
    otherwise = Step(StepKind.ELSE, "Otherwise", children=(Step(text="Relax"),))

    def top_steps(ours, theirs):
        return [step.text for step in borrowed(outline(*ours), outline(*theirs)).procedure.steps]

    assert top_steps([TRIP, "Hum", CLOSE], [TRIP, leak, otherwise])[1:3] == ["If it leaks", "Otherwise"]
    moved = top_steps([TRIP, FETCH, DRAIN, HOT, leak], [leak, otherwise, TRIP, FETCH, DRAIN, HOT, "Sing"])
    assert moved[moved.index("If it leaks") + 1] == "Otherwise"
    assert top_steps([TRIP, "Hum", DRAIN], [TRIP, HOT, DRAIN]) == [TRIP.text, "Hum", HOT.text, DRAIN.text]


def test_a_borrowed_step_keeps_the_actor_of_its_heading():
    theirs = outline(Step(text="Prepare", actor="medic", children=(TRIP, CLOSE)))
    assert borrowed(outline(TRIP), theirs, (0, 1)).procedure.steps[1].actor == "medic"


def test_parameters_are_replaced_or_come_along():
    pump, breaker = Choice("?pump", options=("pump_a", "pump_c")), Choice("?b", options=("breaker_1",))
    steps = do("drain ?pump ?b lab", text="Drain the pump"), do("trip ?b ?pump"), do("fetch ?tool lab")
    theirs = outline(*steps, parameters=(pump, breaker, tool := Choice("?tool", ("tool",))))
    result = borrowed(outline(do("drain pump_b breaker_2 galley")), theirs).procedure
    assert [arguments_of(step) for step in result.steps[1:]] == [("breaker_2", "pump_b"), ("?tool", "galley")]
    assert result.parameters == (tool,)


def test_a_parameter_whose_option_has_been_deleted_comes_along():
    pump = Choice("?pump", options=("pump_gone", "pump_a"))
    theirs = outline(CLOSE, do("trip breaker_1 ?pump"), parameters=(pump,))
    result = borrowed(outline(CLOSE), theirs).procedure
    assert (arguments_of(result.steps[1]), result.parameters) == (("breaker_1", "?pump"), (pump,))


@pytest.mark.parametrize("seed", range(40))
def test_every_step_is_shown_once_and_borrowing_leaves_none_missing(seed):
    rng = random.Random(seed)
    texts = [f"{a}{b} {b}{a}" for a in ("ka", "lo", "mi", "nu") for b in ("pak", "tol", "rim")]

    def steps(depth=0):
        nested = (
            steps(depth + 1) if depth < 2 and rng.random() < 0.3 else () for _ in range(rng.randrange(5))
        )
        return tuple(Step(text=rng.choice(texts), children=children) for children in nested)

    ours, theirs = outline(*steps()), outline(*steps())
    pairings = compared(ours, theirs).pairings
    assert [p.ours for p in pairings if p.ours] == [place for place, _ in placed(ours.steps)]
    assert sorted(p.theirs for p in pairings if p.theirs) == [place for place, _ in placed(theirs.steps)]
    result, new = borrowed(ours, theirs)
    assert "missing" not in verdicts(compared(result, theirs))
    kept = ["-" * (len(place) - 1) + step.text for place, step in placed(result.steps) if place not in new]
    assert kept == sketch(ours)


def test_a_short_step_is_paired_with_a_long_one_that_says_it():
    long = (
        "With a wrench, remove the drain plug slowly. Hot oil will run out, so wear gloves and stand clear."
    )
    assert verdicts(compared(outline("Remove the drain plug"), outline(long))) == ["differ"]
    assert verdicts(compared(outline("Remove the spark plug"), outline(long))) == ["extra", "missing"]


def test_a_note_between_an_if_and_its_otherwise_does_not_part_them():
    leak = Step(StepKind.IF, "If it leaks", children=(Step(text="Mop the floor"),))
    otherwise = Step(StepKind.ELSE, "Otherwise", children=(Step(text="Relax"),))
    both = (leak, Step(StepKind.NOTE, "Dry is usual"), otherwise)
    said = [step.text for step in both]
    result = borrowed(outline(TRIP), outline(TRIP, *both), (3, 0)).procedure
    assert [step.text for step in result.steps] == [TRIP.text, *said]
    result = borrowed(outline(*both), outline(leak, "Sign the log")).procedure
    assert [step.text for step in result.steps] == [*said, "Sign the log"]
