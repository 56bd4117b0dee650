import random

import pytest
from marshal_core.authoring.reading.recalling import Recall

from marshal_core.model.changes import AddFact, SetProcedure
from marshal_core.model.facts import Fact
from marshal_core.model.procedures import Link, Procedure, Step, StepKind, outline
from marshal_core.simulation.checking import situation
from marshal_core.simulation.state import Doubt
from marshal_core.simulation.steps import Doer
from marshal_core.simulation.world import World
from marshal_core.workspace.workspace import Workspace
from tests.workshop import do, plant, procedure, step

DOMAIN = """(define (domain d) (:constants a b c) (:predicates (on ?x))
  (:action start :parameters (?x) :effect (on ?x)))"""


def start(name):
    return Step(StepKind.ACTION, links=(Link("start", (name,)),))


def test_the_world_before_a_step_is_kept_until_something_before_it_changes(tmp_path):
    (tmp_path / "domain.pddl").write_text(DOMAIN, "utf-8")
    workspace = Workspace.open([tmp_path])
    ontology, change = workspace.ontology, workspace.history.do
    world, recall = World(ontology), Recall(ontology)
    workspace.history.listeners += [world.follow, recall.follow]

    def write(**procedures):
        change("Write", [SetProcedure(name, Procedure(steps=steps)) for name, steps in procedures.items()])

    def state():
        return recall.situations(world, ontology.procedures["job"], (1,))[0].state

    def running():
        return [name for name in "abc" if state().get("on", (name,))]

    write(job=(start("a"), Step()))
    kept = state()
    write(job=(start("a"), start("b")))
    assert state() is kept
    write(job=(Step(StepKind.CALL, links=(Link("part"),)), Step()), part=(start("b"),))
    assert running() == ["b"]
    write(part=(start("c"),))
    assert running() == ["c"]
    change("State", [AddFact(Fact("on", ("a",)))])
    assert running() == ["a", "c"]


@pytest.mark.parametrize("seed", range(20))
def test_carrying_on_gives_the_same_world_as_running_from_the_start(seed):
    rng, world = random.Random(seed), plant()
    lines = [f"{verb} {it}" for verb in ("start", "stop", "uncover", "cover") for it in ("pump_a", "fan_1")]

    def block(depth):
        for _ in range(rng.randint(1, 2 + 3 * depth)):
            if depth and rng.random() < 0.4:
                yield step("if", rng.choice(["so", "(on fan_1)"]), *block(depth - 1))
                yield from [step("note", "Or:")] * rng.randrange(2)
                yield from [step("else", "", *block(depth - 1))] * rng.randrange(2)
            else:
                yield do(rng.choice(lines))

    def known(state):
        values = (state.get(name, (it,)) for name in ("on", "open") for it in ("pump_a", "fan_1"))
        return [None if isinstance(value, Doubt) else value for value in values]

    job, recall = procedure(*block(2), start="(open fan_1)"), Recall(world.ontology)
    places = [place for place, each in outline(job.steps) if each.kind is StepKind.ACTION]
    for place in [*places, (len(job.steps),), *rng.choices(places, k=5)]:
        assert known(recall.situations(world, job, place)[0].state) == known(
            situation(world, job, place).state
        )


def test_asking_about_one_step_after_another_runs_each_once(monkeypatch):
    world, job, acts = plant(), procedure(*["stop pump_a", "start pump_a"] * 20), []
    monkeypatch.setattr(Doer, "act", lambda *_: acts.append(1))
    recall = Recall(world.ontology)
    for index in range(41):
        recall.situations(world, job, (index,))
    assert len(acts) == 40
