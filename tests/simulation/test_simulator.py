"""Branches, repeats, parameters, calls and parallel actors."""

import itertools
import random

import pytest

from marshal_core.model.assessment import FaultKind, Status
from marshal_core.model.procedures import Choice, Link, Quantity, Step, StepKind, Waiver
from marshal_core.model.records import Stamp
from marshal_core.simulation import checking
from marshal_core.simulation.checking import assess, moment
from marshal_core.simulation.step_options import arguments_at
from tests.helpers.workshop import do, formula, plant, procedure, step
from tests.helpers.worlds import fact

PUMP = (Choice("?pump", ("pump",)),)


def check(*items, world=None, **fields):
    return assess(world or plant(), procedure(*items, **fields))


def messages(*items, **fields):
    return [fault.message for fault in check(*items, **fields).faults]


def call(name, *args):
    return Step(StepKind.CALL, links=(Link(name, args),))


def test_a_known_condition_picks_its_branch():
    assert check(
        step("if", "(on pump_a)", "stop pump_a"), step("else", "", "start pump_a"), "uncover pump_a"
    ).valid


def test_a_branch_that_is_not_taken_is_checked_as_if_it_were_and_leaves_no_trace():
    assert check(step("if", "(on pump_b)", "stop pump_b", "uncover pump_b"), "start pump_b").valid is True
    assert [fault.place for fault in check(step("if", "(on pump_b)", "uncover pump_b")).faults] == [(0, 0)]


def test_a_need_that_fails_on_one_way_through_is_a_fault():
    (fault,) = check(step("if", "it is warm", "start fan_1"), "uncover fan_1").faults
    said = "Step 2 needs fan 1 to be off, but step 1.1 turned it on (if the condition of step 1 holds)."
    assert (fault.message, fault.culprit) == (said, (0, 0))


def test_a_later_test_of_what_a_branch_did_follows_the_same_way():
    first = step("if", "it is warm", "start fan_1", "uncover pump_b")
    assessment = check(
        first, step("if", "(on fan_1)", "stop fan_1", "cover pump_b"), "start fan_1", "start pump_b"
    )
    assert (assessment.faults, list(assessment.unchecked)) == ((), [(0,)])


def test_two_free_text_conditions_may_be_related_so_neither_blames_the_other():
    assessment = check(step("if", "it is warm", "start fan_1"), step("if", "it was warm", "stop fan_1"))
    assert (assessment.valid, assessment.statuses[1, 0]) == (None, Status.UNCHECKED)


def test_hundreds_of_ifs_are_followed_in_one_state():
    pair = [
        step("if", "asked", "grease fan_1", "refill"),
        step("if", "asked", step("if", "so", "stop pump_a")),
    ]
    faults = check(step("if", "asked", "start pump_b"), *pair * 100, "uncover pump_b").faults
    assert [(fault.place, fault.culprit) for fault in faults] == [((201,), (0, 0))]


@pytest.mark.parametrize("seed", range(60))
def test_verdicts_on_branches_hold_for_the_ways_through_them(seed):
    """A valid step fails on no way, and a procedure with a fault fails on some way."""
    rng, world = random.Random(seed), plant()
    lines = [f"{verb} {it}" for verb in ("start", "stop", "uncover", "cover") for it in ("pump_a", "fan_1")]

    def block(depth):
        found = []
        for _ in range(rng.randint(1, 3)):
            if depth and rng.random() < 0.5:
                found += [step("if", "so", *block(depth - 1)), step("else", "", *block(depth - 1))]
            else:
                found.append(do(rng.choice(lines)))
        return found

    def ways(steps, above=()):
        parts = []
        for index, each in enumerate(steps):
            if each.kind is StepKind.ACTION:
                parts.append([[((*above, index), each)]])
            else:
                parts += [[]] if each.kind is StepKind.IF else []
                parts[-1] += ways(each.children, (*above, index))
        return [[pair for part in choice for pair in part] for choice in itertools.product(*parts)]

    steps = block(2)
    failing = set()
    for way in ways(steps)[:400]:
        faults = check(*(each for _, each in way), world=world).faults
        failing |= {way[fault.place[0]][0] for fault in faults[:1]}
    assessment = check(*steps, world=world)
    assert all(assessment.statuses[place] is not Status.VALID for place in failing)
    if assessment.faults and len(ways(steps)) <= 400:
        assert failing


def test_an_else_needs_its_if():
    assert check(step("if", "so"), step("note", "Or:"), step("else", "", "stop pump_a")).faults == ()
    assert [fault.kind for fault in check("stop pump_a", step("else", "")).faults] == [FaultKind.STRUCTURE]


def test_repeats_run_each_round():
    assert check(step("repeat", "", "grease fan_1", times=2)).valid is True
    assert [fault.place for fault in check(step("repeat", "", "grease fan_1", times=3)).faults] == [(0, 0)]
    assert check(step("repeat", "(> (oil) 8)", "refill"), step("verify", "(= (oil) 11)")).valid is True
    assert check(step("repeat", "", "stop pump_a", "start pump_a", times=10**9)).valid is True


def test_a_repeat_of_unknown_length_may_go_round_again():
    said = "Step 1.1 needs pump a to be on, but step 1.1 turned it off (if step 1 goes round again)."
    assert messages(step("repeat", "until quiet", "stop pump_a")) == [said]


def test_a_repeat_until_a_value_that_is_not_the_worlds_may_stop_early():
    until = step("repeat", "", "grease fan_1", times=2, quantity=Quantity("flow", low=5))
    assert check(until, step("verify", "(= (oil) 1)")).valid is False


def test_limits_are_told_and_what_lies_beyond_them_is_unchecked():
    world = plant("(:action drip :effect (increase (oil) 1))")
    long = check(step("repeat", "", "drip", times=5000), "grease fan_1", "stop pump_a", world=world)
    assert long.unchecked[0,] == "Only its first 200 rounds were checked."
    assert [long.statuses[(index,)] for index in (1, 2)] == [Status.UNCHECKED, Status.VALID]
    nested = do("drip")
    for _ in range(6):
        nested = step("repeat", "", nested, times=100)
    deep = check("stop pump_a", nested, "stop pump_a", world=world)
    assert (deep.valid, deep.statuses[0,], deep.statuses[2,]) == (None, Status.VALID, Status.UNCHECKED)
    assert "limit" in deep.unchecked[None]


def test_every_binding_of_the_parameters_is_checked(monkeypatch):
    said = "Step 1 needs pump b to be on, but no earlier step sees to that (if ‹pump› is pump b)."
    assert messages("stop ?pump", parameters=PUMP) == [said]
    assert check("stop ?pump", parameters=PUMP, start="(on ?pump)").valid is True
    assert check(step("if", "(on ?pump)", "stop ?pump"), "uncover ?pump", parameters=PUMP).valid is True
    monkeypatch.setattr(checking, "MOST_BINDINGS", 1)
    assert check("stop ?pump", parameters=PUMP).valid is None


def test_starting_conditions_pair_the_parameters_and_move_the_worker():
    parameters = (Choice("?it", ("machine",)), Choice("?room", ("room",)), Choice("?tool", ("tool",)))
    start = (
        "(and (stands_in ?it ?room) (fits ?tool ?it) (open ?it) (holding ann ?tool) (worker_at ann ?room))"
    )
    assert check("service ann ?it ?tool ?room", parameters=parameters, start=start).valid is True
    assert check("walk ann hall bay", start="(worker_at ann store)").valid is False


def test_parameters_are_offered_as_arguments():
    job = procedure(parameters=(*PUMP, Choice("?who", ("worker",))))
    assert arguments_at(plant(), job, None, "stop", (), 0) == ["?pump", "pump_a", "fan_1", "pump_b"]


def test_a_call_requires_the_start_and_runs_the_steps():
    world = plant()
    safe = procedure("stop ?pump", "uncover ?pump", parameters=PUMP, start="(on ?pump)", title="Make safe")
    world.ontology.procedures["safe"] = safe
    assert check(call("safe", "pump_a"), "cover pump_a", world=world).valid is True
    assert messages(call("safe", "pump_b"), world=world) == [
        "Step 1 needs pump b to be on, but no earlier step sees to that."
    ]
    (fault,) = check(call("safe", "pump_a"), "start pump_a", world=world).faults
    assert fault.message == "Step 2 needs pump a to be closed, but step 1 (step 2 of “Make safe”) opened it."
    assert fault.culprit == (0,)
    assert [f.kind for f in check(call("safe", "fan_1"), call("gone"), world=world).faults] == [
        FaultKind.ARGUMENT
    ] * 2


def test_a_waiver_in_a_called_procedure_covers_only_its_own_step():
    world, waiver = plant(), Waiver(formula("(on ?m)"), "It may idle.", Stamp("ann", "2030-01-01"))
    world.ontology.procedures["halt"] = procedure(do("stop fan_1", waivers=(waiver,)), "stop pump_b")
    assert [fault.waiver for fault in check(call("halt"), world=world).faults] == [waiver, None]


def test_procedures_that_call_one_another_are_a_fault():
    world = plant()
    world.ontology.procedures |= {"a": procedure(call("b")), "b": procedure(call("a"))}
    assert [fault.kind for fault in check(call("a"), world=world).faults] == [FaultKind.STRUCTURE]


def together(*lines):
    """From "ann: stop pump_a", or "bob: (on fan_1)" for a wait."""
    pairs = (line.split(": ") for line in lines)
    return step(
        "parallel", "", *(step("wait", x, actor=who) if x[0] == "(" else do(x, actor=who) for who, x in pairs)
    )


def test_actors_who_keep_out_of_each_others_way_have_no_conflict():
    both = together("ann: stop pump_a", "bob: start fan_1", "ann: uncover pump_a", "bob: walk bob hall bay")
    assert check(both, "cover pump_a", "stop fan_1").valid is True


def test_relying_on_another_actor_is_a_conflict_unless_one_waits():
    (fault,) = check(together("ann: stop pump_a", "bob: uncover pump_a")).faults
    assert (
        fault.message == "Step 1.2 depends on whether pump a is on, which step 1.1 changes at the same time."
    )
    assert (fault.kind, fault.place, fault.culprit) == (FaultKind.CONFLICT, (0, 1), (0, 0))
    assert check(together("bob: (not (on pump_a))", "bob: uncover pump_a", "ann: stop pump_a")).valid is True
    waiver = Waiver(fault.need, "They talk.", Stamp("ann", "2030-01-01"))
    late = do("uncover pump_a", actor="bob", waivers=(waiver,))
    assert check(step("parallel", "", do("stop pump_a", actor="ann"), late)).valid is True


def test_a_change_under_a_quantifier_or_to_a_shared_tool_is_a_conflict():
    assert [f.place for f in check(together("ann: lock bay", "bob: uncover pump_b")).faults] == [(0, 0)]
    ann, bob = (step("text", "Tighten.", actor=who, tools=("wrench", "rag")) for who in ("ann", "bob"))
    assert messages(step("parallel", "", ann, bob)) == [
        "Step 1.2 uses wrench, which step 1.1 uses at the same time."
    ]


def test_the_world_within_branches_and_parallel_work():
    job = procedure(step("if", "(on fan_1)", "stop fan_1"), together("ann: stop pump_a", "bob: start pump_b"))
    assert fact("on fan_1") in moment(plant(), job, (0, 0)).before
    assert fact("on fan_1") not in moment(plant(), job, (0, 1)).before
    assert moment(plant(), job, (1, 1)).added == {fact("on pump_b")}
    assert moment(plant(), job, (1,)).removed == {fact("on pump_a")}
    assert moment(plant(), procedure(step("if", "so", "stop pump_a")), None).unknown == {fact("on pump_a")}
    assert fact("on pump_b") in moment(plant(), job, (1, 2)).before
