"""Single steps: what they need, what they do, and what is said when they fail."""

import itertools
import random

import pytest
from msgspec import structs

from marshal_core.model.assessment import FaultKind, Status
from marshal_core.model.edits import Edit, Table
from marshal_core.model.formulas import Action, Atom
from marshal_core.model.procedures import Procedure, Quantity, Step, StepKind, Waiver
from marshal_core.model.records import Stamp
from marshal_core.simulation.checking import assess, moment
from marshal_core.simulation.conditions import holds
from marshal_core.simulation.state import State
from marshal_core.simulation.step_options import actions_at, arguments_at
from marshal_core.simulation.world import World
from tests.helpers.peer import Peer, mutated, verdict
from tests.helpers.workshop import (
    DOMAIN,
    GOAL,
    PROBLEM,
    SERVICE,
    do,
    formula,
    plant,
    procedure,
    step,
    world_from,
)
from tests.helpers.worlds import fact


def messages(*items, world=None, **fields):
    return [fault.message for fault in assess(world or plant(), procedure(*items, **fields)).faults]


def statuses(*items, world=None):
    return " ".join(assess(world or plant(), procedure(*items)).statuses.values())


def test_a_sound_procedure_is_valid_at_every_step():
    assessment = assess(plant(), procedure(*SERVICE, goal=GOAL))
    assert assessment.valid is True
    assert assessment.statuses == {(index,): Status.VALID for index in range(9)}


def test_a_fault_names_the_step_that_caused_it():
    (fault,) = assess(plant(), procedure("start pump_b", "stop pump_a", "uncover pump_b")).faults
    assert fault.message == "Step 3 needs pump b to be off, but step 1 turned it on."
    assert (fault.kind, fault.place, fault.culprit) == (FaultKind.NEED, (2,), (0,))
    assert (fault.need, fault.unmet) == (formula("(not (on ?m))"), formula("(not (on pump_b))"))


@pytest.mark.parametrize(
    ("items", "message"),
    [
        (["take ann key store"], "Step 1 needs ann to be at store, but ann is at hall."),
        (["cover pump_a"], "Step 1 needs pump a to be open, but no earlier step sees to that."),
        (["grease fan_1"] * 3, "Step 3 needs oil to be at least 2, but oil is 1 after step 2."),
        (["uncover pump_b", "lock bay"], "Step 2 needs pump b to be closed, but step 1 opened it."),
        (["lock hall"], "Step 1 needs ann not to be at hall, but no earlier step sees to that."),
        (["stop wrench"], "Step 1 needs some machine as its m, but has wrench (tool)."),
        (["stop pump_z"], "Step 1 uses “pump_z”, but there is no such instance."),
        (["stop ?pump"], "Step 1 uses ‹pump›, but the procedure has no such parameter."),
        (["halt pump_a"], "Step 1 uses “halt”, but there is no such action."),
        (["stop pump_a bay"], "Step 1 has 2 arguments, but “stop” takes 1."),
        ([step("verify", "(hot pump_a)")], "Step 1 uses “hot”, but there is no such predicate."),
        (
            [step("verify", "(fits key pump_a)")],
            "Step 1 needs key to fit pump a, but key fits fan 1, and no action can change it.",
        ),
    ],
)
def test_messages(items, message):
    assert messages(*items) == [message]


def test_the_goal_is_checked_last():
    (fault,) = assess(plant(), procedure(*SERVICE[:-1], goal=GOAL)).faults
    assert fault.message == "The goal needs pump a to be on, but step 5 turned it off."
    assert (fault.kind, fault.place, fault.culprit) == (FaultKind.GOAL, None, (4,))


@pytest.mark.parametrize("gone", [0, 1, 2, 3, 5, 6, 7, 8])
def test_one_missing_step_gives_one_fault(gone):
    assert len(messages(*SERVICE[:gone], *SERVICE[gone + 1 :], goal=GOAL)) == 1


def test_two_steps_in_the_wrong_order_give_one_fault_and_a_later_mistake_its_own():
    assert statuses("uncover pump_a", "stop pump_a", "cover fan_1") == "invalid unchecked invalid"


def test_a_waived_need_stays_listed_and_the_step_goes_on():
    waiver = Waiver(formula("(not (on ?m))"), "It has a guard.", Stamp("ann", "2030-01-01"))
    assessment = assess(plant(), procedure(do("uncover pump_a", waivers=(waiver,)), "cover pump_a"))
    assert assessment.valid is True
    assert [fault.waiver for fault in assessment.faults] == [waiver]
    assert assessment.statuses == {(0,): Status.WAIVED, (1,): Status.VALID}


def test_free_text_is_unchecked_and_hides_no_later_fault():
    items = [step("text", "Look around."), step("caution", "Hot."), "stop pump_a"]
    assert assess(plant(), procedure(*items)).valid is None
    assert statuses(*items, "stop pump_a") == "unchecked valid invalid"


def test_an_empty_line_leaves_a_valid_procedure_valid():
    assert assess(plant(), procedure("stop pump_a", step("text", ""))).valid is True


def test_a_blank_argument_puts_in_doubt_only_what_the_step_could_change():
    assert (
        statuses("uncover _", "cover fan_1", "stop fan_1", "stop pump_a")
        == "unchecked unchecked invalid valid"
    )


def test_a_draft_action_puts_in_doubt_only_the_facts_about_its_arguments():
    world = plant("(:action purge :parameters (?m - machine))")
    assert statuses("purge pump_b", "stop pump_b", "stop fan_1", world=world) == "unchecked unchecked invalid"


def test_what_depends_on_a_durative_action_is_unchecked():
    world = plant(
        """(:durative-action warm :parameters (?m - machine) :duration (= ?duration 2)
             :condition (at start (open ?m)) :effect (at end (on ?m)))"""
    )
    assert statuses("warm fan_1", "stop fan_1", "stop pump_a", world=world) == "unchecked unchecked valid"


def test_timed_facts_and_constraints_leave_the_verdict_open():
    timed = World(plant().ontology, [fact("on fan_1")])
    assert statuses("start fan_1", "stop fan_1", "stop pump_a", world=timed) == "unchecked unchecked valid"
    constrained = assess(World(plant().ontology, caveat="Constraints."), procedure("stop pump_a"))
    assert (constrained.valid, constrained.unchecked) == (None, {None: "Constraints."})


def test_a_recorded_value_replaces_the_known_one():
    level = Quantity(fluent=Atom("oil"), low=4, high=6)
    verify, record = (Step(kind, quantity=level) for kind in (StepKind.VERIFY, StepKind.RECORD))
    assert statuses(verify, "grease fan_1", verify) == "valid valid invalid"
    assert statuses(record, "grease fan_1") == "unchecked unchecked"


def test_a_wait_for_something_outside_is_unchecked_and_then_it_is_so():
    assert statuses(step("wait", "(not (on pump_a))"), "uncover pump_a") == "unchecked valid"


def test_conditional_effects_read_the_state_before_the_step():
    sound = step("verify", "(not (worn pump_a))")
    assert messages("grease pump_a", *SERVICE, sound) == []
    assert len(messages(*SERVICE, "grease pump_a", sound)) == 1


GRID = """(define (domain grid) (:types node crate - object hub - node)
  (:predicates (wire ?a ?b - node) (source ?n - node) (live ?n - node) (safe ?n - node) (odd))
  (:functions (place ?c - crate) - node (load))
  (:derived (live ?n - node) (or (source ?n) (exists (?m - node) (and (wire ?m ?n) (live ?m)))))
  (:derived (safe ?n - node) (not (live ?n)))
  (:derived (odd) (not (odd)))
  (:action cut :parameters (?a ?b - node) :precondition (and (wire ?a ?b) (not (= ?a ?b)))
    :effect (not (wire ?a ?b)))
  (:action rewire :parameters (?a ?b - node) :effect (and (wire ?a ?b) (not (wire ?a ?b))))
  (:action ship :parameters (?c - crate ?to - (either hub crate)) :precondition (safe (place ?c))
    :effect (and (assign (place ?c) ?to) (increase (load) 0.1) (increase (load) 0.2)))
  (:action seal :precondition (= (load) 0.3) :effect (scale-up (load) 2))
  (:action puzzle :precondition (odd) :effect (assign (load) 0)))"""


def grid(wires, size=4):
    nodes = " ".join(f"n{i}" for i in range(size))
    init = " ".join(f"(wire n{a} n{b})" for a, b in wires)
    init += " (source n0) (= (place c) n2) (= (load) 0)"
    problem = f"(:objects {nodes} - node h - hub c - crate) (:init {init})"
    return world_from(GRID, f"(define (problem p) (:domain grid) {problem})")


def test_rules_object_functions_either_types_and_decimal_sums():
    world = grid([(0, 1), (1, 2), (2, 3), (3, 2)])
    assert statuses("cut n1 n2", "ship c h", "seal", "seal", world=world) == "valid valid valid invalid"
    assert statuses("cut n1 n2", "rewire n1 n2", "ship c h", world=world) == "valid valid invalid"
    assert statuses("cut n1 n2", "ship c n1", "puzzle", world=world) == "valid invalid unchecked"
    assert messages("rewire n3 n3", "cut n3 n3", world=world)[0].startswith("Step 2 needs n3 not to be n3")
    changes = moment(world, procedure("cut n1 n2", "ship c h"), (1,))
    assert (changes.added, changes.removed) == (
        {fact("place c h"), fact("load 0.3")},
        {fact("place c n2"), fact("load 0")},
    )


@pytest.mark.parametrize("seed", range(20))
def test_recursive_rules_agree_with_plain_reachability(seed):
    rng = random.Random(seed)
    wires = rng.sample(list(itertools.product(range(7), repeat=2)), 11)
    live = {0}
    for _ in range(7):
        live |= {b for a, b in wires if a in live}
    state = State(grid(wires, 7))
    for node in rng.sample(range(7), 7):
        assert holds(state, Atom("safe", (f"n{node}",)), {}) is (node not in live)


def test_a_long_chain_of_rules_needs_no_deep_recursion():
    assert holds(State(grid(itertools.pairwise(range(3000)), 3000)), Atom("live", ("n2999",)), {}) is True


def test_axioms_own_variables_and_categories_without_types():
    world = world_from(
        """(define (domain d) (:predicates (cart ?x) (at ?x ?y) (road ?x ?y) (placed ?x))
          (:axiom :vars (?x ?y) :context (at ?x ?y) :implies (placed ?x))
          (:action go :parameters (?c ?to) :vars (?from)
            :precondition (and (cart ?c) (placed ?c) (at ?c ?from) (road ?from ?to))
            :effect (and (not (at ?c ?from)) (at ?c ?to))))""",
        "(define (problem p) (:domain d) (:objects c a b) (:init (cart c) (at c a) (at b a) (road a b)))",
    )
    assert statuses("go c b", "go c b", world=world) == "valid invalid"
    assert statuses("go b b", world=world) == "invalid"


def test_verdicts_agree_with_unified_planning_on_mutated_plans():
    world, peer, rng = plant(), Peer(DOMAIN.replace("MORE", ""), PROBLEM), random.Random(1)
    lines = ["grease pump_a", "refill", "start pump_b", *SERVICE[:4], "cut_power bay", *SERVICE[5:]]
    sound = procedure(*lines, "walk ann bay hall", "lock bay", "grease fan_1", "grease fan_1", goal=GOAL)
    seen = set()
    for _ in range(120):
        plan = mutated(world, mutated(world, sound, rng) if rng.random() < 0.3 else sound, rng)
        seen.add(ours := verdict(assess(world, plan)))
        assert ours == peer.verdict(plan), plan
    assert {(True, None), (False, None)} < seen
    assert len(seen) > 10


def test_the_world_at_a_step():
    world, job = plant(), procedure(*SERVICE)
    second = moment(world, job, (1,))
    assert second.before == set(world.ontology.facts) ^ {
        fact("worker_at ann hall"),
        fact("worker_at ann store"),
    }
    assert (second.added, second.removed) == ({fact("holding ann wrench")}, {fact("kept_in wrench store")})
    assert moment(world, job, None) == moment(world, job, (9,))
    assert fact("serviced pump_a") in moment(world, job, None).before
    assert moment(world, procedure("stop _"), None).unknown == {fact("on pump_a")}


def test_a_world_follows_edits():
    world, job = plant(), procedure("cut_power hall", "start fan_1")
    assert assess(world, job).valid is False
    edits = [Edit(Table.FACTS, fact("on fan_2"), None, True), Edit(Table.INSTANCES, "fan_2", None, ("fan",))]
    edits.append(Edit(Table.FACTS, fact("stands_in fan_2 hall"), None, True))
    world.ontology.apply(edits)
    world.follow(edits)
    assert assess(world, job).valid is True
    start = world.ontology.actions["start"]
    edits = [Edit(Table.ACTIONS, "start", start, structs.replace(start, precondition=formula("(open ?m)")))]
    edits.append(Edit(Table.ACTIONS, "idle", None, Action()))
    world.ontology.apply(edits)
    world.follow(edits)
    assert assess(world, job).valid is False


def test_completion_offers_what_can_be_done_there():
    world, job = plant(), procedure(*SERVICE)
    usual = {"cut_power", "grease", "lock", "refill", "start", "stop", "uncover", "walk"}
    assert set(actions_at(world, Procedure(), None)) == usual
    assert set(actions_at(world, job, (6,))) == usual - {"cut_power", "stop"} | {"cover", "service"}
    assert arguments_at(world, job, (1,), "take", ("", "key"), 0) == ["ann", "bob"]
    assert arguments_at(world, job, (1,), "walk", ("", "hall"), 0) == ["bob", "ann"]
    assert arguments_at(world, job, (6,), "service", ("ann", "", "wrench"), 1) == [
        "pump_a",
        "pump_b",
        "fan_1",
    ]
    assert arguments_at(world, job, (6,), "service", (), 4) == []
