import random
import sys
import tempfile

import pytest
from msgspec import structs

from marshal_core.model.assessment import RepairKind
from marshal_core.model.procedures import (
    Basis,
    Choice,
    Link,
    Step,
    StepKind,
    arguments_of,
    outline,
    replaced,
    sole_link,
    with_arguments,
)
from marshal_core.repair.engines import Engine, PlannerError, best_engine
from marshal_core.repair.planned_insertion import planned_insertion
from marshal_core.repair.problem import RepairProblem
from marshal_core.repair.repairer import repairs, why_none
from marshal_core.repair.variants import Variant
from marshal_core.simulation.checking import assess
from marshal_core.simulation.world import World
from marshal_core.workspace.workspace import Workspace
from marshal_resources import example_folder
from tests.helpers.fan import swap_the_fan
from tests.helpers.peer import mutated
from tests.helpers.workshop import GOAL, SERVICE, do, plant, procedure, step


def found(*items, world=None, **fields):
    return list(repairs(world or plant(), procedure(*items, **fields), Engine.ARIES))


def chosen(line, text, **fields):
    return do(line, text=text, basis=Basis.CONFIRMED, **fields)


def without(*gone):
    return [line for index, line in enumerate(SERVICE) if index not in gone]


def test_a_sound_procedure_needs_no_repair():
    assert found(*SERVICE, goal=GOAL) == []
    assert why_none(plant(), procedure(*SERVICE)) == "There is nothing to repair."


def test_a_missing_step_goes_in_where_it_can_be_done():
    first = found(*without(1), goal=GOAL)[0]
    assert (first.kind, first.label) == (RepairKind.INSERT, "Insert “Take the wrench” before step 2")
    new = chosen(SERVICE[1], "Take the wrench", actor="ann")
    assert (first.procedure, first.changed) == (procedure(SERVICE[0], new, *SERVICE[2:], goal=GOAL), ((1,),))


@pytest.mark.parametrize("gone", [(0, 1, 2), (3, 5), (4, 5, 7), (1, 6, 8)])
def test_several_gaps_are_mended_at_once(gone):
    whole = [
        repair.procedure
        for repair in found(*without(*gone), goal=GOAL)
        if assess(plant(), repair.procedure).valid
    ]
    assert min(len(each.steps) for each in whole) == len(SERVICE)


def test_a_step_out_of_order_is_moved():
    moved = {
        repair.label: repair
        for repair in found(*SERVICE[:4], SERVICE[5], SERVICE[4], *SERVICE[6:], goal=GOAL)
    }
    repair = moved["Move step 5 after step 6"]
    assert (repair.kind, repair.procedure.steps, repair.changed) == (
        "reorder",
        procedure(*SERVICE).steps,
        ((5,),),
    )


def test_a_wrong_tool_is_swapped_in_every_step_and_in_the_authors_words():
    items = [do(line.replace("wrench", "key")) for line in SERVICE]
    items[1] = structs.replace(items[1], text="Get the Key (not the keyring).")
    items[6] = structs.replace(items[6], text="Use the small one.")
    (repair,) = found(*items, goal=GOAL)
    assert (repair.kind, repair.label) == (RepairKind.SWAP, "Use wrench instead of key in steps 2 and 7")
    assert [repair.procedure.step(place).text for place in repair.changed] == [
        "Get the wrench (not the keyring).",
        "Use the small one.",
    ]


def test_the_right_tool_is_also_fetched_if_need_be():
    kept = step("verify", "(holding ann key)")
    items = [line.replace("wrench", "key") for line in SERVICE]
    (repair,) = found(*items, kept, goal=GOAL)
    assert repair.label.startswith("Use wrench instead of key in step 7, and insert “Take the wrench”")
    assert assess(plant(), repair.procedure).valid is True


def test_a_misspelt_name_and_exchanged_arguments_are_swapped():
    assert found("start pmp_b")[0].label == "Use pump b instead of pmp b in step 1"
    assert "Exchange bay and hall in step 1" in [repair.label for repair in found("walk ann bay hall")]


def test_an_unfinished_procedure_is_completed():
    first = found(*SERVICE[:7], goal=GOAL)[0]
    rest = chosen(SERVICE[7], "Cover pump a"), chosen(SERVICE[8], "Start pump a")
    assert (first.kind, first.procedure.steps) == (RepairKind.COMPLETE, procedure(*SERVICE[:7], *rest).steps)


def test_numbers_quantifiers_and_conditional_effects_are_reasoned_about():
    assert found(*["grease fan_1"] * 3)[0].label == "Insert “Refill” before step 3"
    assert found("uncover pump_b", "lock bay")[0].label == "Insert “Cover pump b” before step 2"
    assert found(*SERVICE, goal="(not (worn pump_a))")[0].label == "Insert “Grease pump a” before step 7"


def test_a_step_goes_into_the_branch_that_lacks_it_and_not_between_a_caution_and_its_step():
    branches = [step("if", "so", "stop pump_a"), step("else", "", "grease fan_1")]
    assert found(*branches, "uncover pump_a")[0].changed == ((1, 1),)
    assert found(step("text", "Open up", step("caution", "Hot."), "uncover pump_a"))[0].changed == ((0, 0),)


def test_inserted_steps_use_the_parameters_and_the_actors():
    pump = (Choice("?pump", ("pump",)),)
    assert found("uncover ?pump", parameters=pump, start="(on ?pump)")[0].procedure.steps[0] == chosen(
        "stop ?pump", "Stop ‹pump›"
    )
    guarded = found("stop ?pump", parameters=pump)[0].procedure
    assert guarded.steps[0] == step("if", "(= ?pump pump_b)", chosen("start ?pump", "Start ‹pump›"))
    both = step("parallel", "", do("stop pump_a", actor="ann"), do("take bob key store", actor="bob"))
    assert found(both)[0].procedure.step((0, 1)) == chosen(
        "walk bob hall store", "Walk to the store", actor="bob"
    )


def test_a_calls_starting_condition_is_met_and_a_conflict_is_taken_apart():
    world = plant()
    world.ontology.procedures["look"] = procedure("uncover pump_a", start="(not (on pump_a))")
    assert (
        found(Step(StepKind.CALL, links=(Link("look"),)), world=world)[0].label
        == "Insert “Stop pump a” before step 1"
    )
    both = step("parallel", "", do("stop pump_a", actor="ann"), do("uncover pump_a", actor="bob"))
    assert "Move step 1.2 after step 1" in [repair.label for repair in found(both)]


def test_a_fault_that_cannot_be_mended_does_not_stop_the_others():
    hopeless = step("verify", "(fits key pump_a)")
    assert [repair.label for repair in found(hopeless, "cover fan_1")] == [
        "Insert “Uncover fan 1” before step 2"
    ]
    assert "no action can bring about" in why_none(plant(), procedure(hopeless))


@pytest.mark.parametrize("basis", [Basis.CONFIRMED, Basis.ASSUMED])
def test_the_first_repair_of_a_sketch_fills_every_gap_and_keeps_the_authors_steps(basis):
    world, sketch = World(Workspace.open([example_folder()]).ontology), swap_the_fan(basis)
    repair = next(repairs(world, sketch))
    steps = repair.procedure.steps
    assert not assess(world, repair.procedure).faults
    assert tuple(each for at, each in enumerate(steps) if (at,) not in repair.changed) == sketch.steps
    new = [steps[at] for (at,) in repair.changed]
    assert {each.basis for each in new} == {Basis.CONFIRMED}
    assert {"Go to Node 1", "Bolt the spare cabin fan down with ratchet 1"} <= {each.text for each in new}
    assert len(new) <= 26

    live = tuple(each for each in steps if sole_link(each).target != "power_off")
    (fault,) = assess(world, structs.replace(repair.procedure, steps=live)).faults
    assert "node 3 breaker 5 not to be energised" in fault.message


def test_a_step_about_the_wrong_thing_does_not_keep_a_sketch_from_being_filled_in():
    world, sketch = World(Workspace.open([example_folder()]).ontology), swap_the_fan()
    given = arguments_of(right := sketch.steps[15])
    sketch = replaced(sketch, (15,), with_arguments(right, (given[0], "command_computer", *given[2:])))
    filled = next(repairs(world, sketch)).procedure
    assert filled.step(assess(world, filled).faults[0].place).text == right.text
    assert assess(world, next(repairs(world, filled)).procedure).faults == ()


@pytest.mark.parametrize("seed", range(25))
def test_every_repair_mends_a_fault_and_adds_none(seed):
    world, rng = plant(), random.Random(seed)
    broken = mutated(world, mutated(world, procedure(*SERVICE, goal=GOAL), rng), rng)
    before = [fault.need for fault in assess(world, broken).faults]
    for repair in repairs(world, broken, Engine.ARIES):
        after = [fault.need for fault in assess(world, repair.procedure).faults]
        assert len(after) < len(before)
        assert set(after) <= set(before)


@pytest.mark.parametrize("seed", range(20))
def test_a_variant_knows_where_each_step_has_gone(seed):
    rng = random.Random(seed)
    original = procedure(
        *(step("text", f"{i}", *(step("text", f"{i}.{j}") for j in range(3))) for i in range(3))
    )
    variant = Variant(original)
    for _ in range(4):
        source, gap = rng.sample([place for place, _ in outline(variant.procedure.steps)], 2)
        inside = gap[: len(source)] == source
        variant = variant.inserting(gap, [do("refill")] * 2) if inside else variant.moving(source, gap)
    assert all(
        variant.procedure.step(variant.where(p)).text == each.text for p, each in outline(original.steps)
    )


@pytest.mark.parametrize("engine", dict.fromkeys([Engine.ARIES, best_engine()]))
@pytest.mark.parametrize("goal", ["(and (not (worn pump_a)) (on pump_a) (locked bay))", "(> (oil) 10)", GOAL])
def test_a_planner_reaches_the_goal_and_leaves_no_file(engine, goal, tmp_path, monkeypatch):
    (folder := tmp_path / "a folder").mkdir()
    monkeypatch.chdir(folder)
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    planned = planned_insertion(RepairProblem(plant(), procedure(goal=goal)), [None], engine)
    assert assess(plant(), planned.procedure).valid is True
    assert len(planned.changed) <= 12
    assert list(folder.iterdir()) == []


@pytest.mark.skipif(sys.platform == "win32", reason="The broken planner is a shell script.")
def test_a_planner_that_cannot_start_is_not_taken_for_no_plan(tmp_path, monkeypatch):
    (broken := tmp_path / "aries").write_text("#!/bin/sh\necho libgcc_s.so.1: cannot open >&2\nexit 127\n")
    broken.chmod(0o700)
    monkeypatch.setattr("marshal_core.repair.planners._find_executable", lambda: str(broken))
    with pytest.raises(PlannerError, match=r"exit code 127\. libgcc_s\.so\.1: cannot open"):
        planned_insertion(RepairProblem(plant(), procedure(goal=GOAL)), [None], Engine.ARIES)


def test_a_goal_out_of_reach_has_no_repair():
    assert found("lock bay", goal="(serviced pump_a)", start="(locked bay)") == []


def test_the_examples_faulty_procedures_are_all_repaired():
    world = World(Workspace.open([example_folder()]).ontology)
    faulty = [each for each in world.ontology.procedures.values() if assess(world, each).valid is False]
    kinds = set()
    for each in faulty:
        first = next(repairs(world, each, Engine.ARIES))
        assert assess(world, first.procedure).valid is not False
        kinds.add(first.kind)
    assert len(kinds) > 1


def test_a_step_that_is_written_twice_is_removed():
    first = found(*SERVICE[:5], *SERVICE[4:], goal=GOAL)[0]
    assert (first.kind, first.label) == (RepairKind.REMOVE, "Remove step 6, which does the same as step 5")
    assert first.procedure == procedure(*SERVICE, goal=GOAL)


def test_a_removal_leaves_each_caution_with_its_step():
    caution = Step(StepKind.CAUTION, "It spins on for a while.")
    removals = [r for r in found("stop pump_a", caution, "stop pump_a") if r.kind is RepairKind.REMOVE]
    assert [repair.procedure for repair in removals] == [procedure(caution, "stop pump_a")]


def test_a_wrong_tool_is_swapped_in_a_procedure_with_calls():
    world = World(Workspace.open([example_folder()]).ontology)
    sound = world.ontology.procedures["replace_lab_roof_camera"]
    place, unbolt = next(each for each in outline(sound.steps) if sole_link(each[1]).target == "unbolt")
    arguments = tuple(name.replace("power_driver_3", "ratchet_4") for name in arguments_of(unbolt))
    first = next(repairs(world, replaced(sound, place, with_arguments(unbolt, arguments))))
    assert first.label == "Use power driver 3 instead of ratchet 4 in step 10"
    assert arguments_of(first.procedure.step(place)) == arguments_of(unbolt)


@pytest.mark.parametrize("caution_on", [0, 1])
def test_a_step_is_moved_together_with_its_caution(caution_on):
    lines = ["uncover pump_a", "stop pump_a"]
    blocks = [[step("caution", "Hot."), step("note", "Very.")] * (at == caution_on) for at in (0, 1)]
    first, second = ([*block, line] for block, line in zip(blocks, lines, strict=True))
    moved = [repair.procedure for repair in found(*first, *second) if repair.kind is RepairKind.REORDER]
    assert moved == [procedure(*second, *first)]


def test_filling_a_blank_argument_does_not_make_it_the_actor():
    swaps = [r.procedure for r in found("walk ann _ hall", "walk hall _ bay") if r.kind is RepairKind.SWAP]
    swaps += [r.procedure for r in found("walk _ ann bay") if r.kind is RepairKind.SWAP]
    assert {each.actor for swap in swaps for each in swap.steps} == {""}
