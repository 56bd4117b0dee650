"""Checking an edited procedure from a checkpoint gives what checking it afresh does."""

import random

import pytest
from msgspec import structs

from marshal_core.authoring.lines import Line, flattened, nested
from marshal_core.model.procedures import Basis, Link, Procedure, Step, StepKind
from marshal_core.simulation.checking import SavedChecks, assess
from marshal_core.simulation.simulator import Simulation
from marshal_core.simulation.world import World
from marshal_core.workspace.workspace import Workspace
from marshal_resources import example_folder


@pytest.fixture(scope="module")
def world():
    return World(Workspace.open([example_folder()]).ontology)


def example_lines(world):
    procedures = sorted(world.ontology.procedures.items())
    return [line for _, each in procedures if not each.parameters for line in flattened(each.steps)]


@pytest.mark.parametrize("seed", range(4))
def test_any_series_of_edits_is_assessed_as_it_would_be_afresh(world, seed, monkeypatch):
    monkeypatch.setattr("marshal_core.simulation.checkpoints.STEPS_BETWEEN", 1)
    chance, pool, saved = random.Random(seed), example_lines(world), SavedChecks()
    lines = pool[chance.randrange(len(pool) - 40) :][:40]
    for _ in range(30):
        row = chance.randrange(len(lines))
        depth, step = lines[row]
        lines[row : row + 1] = chance.choice(
            [
                [],
                [lines[row], Line(0, chance.choice(pool).step)],
                [Line(depth, structs.replace(step, basis=Basis.ASSUMED))],
                [Line(depth, Step(text=step.text))],
                [Line(0, Step(StepKind.IF)), Line(1, step), Line(0, Step(StepKind.NOTE, "Mind"))],
                [Line(0, Step(StepKind.ELSE)), Line(1, step)],
            ]
        )
        procedure = Procedure(steps=nested(lines))
        assert assess(world, procedure, saved) == assess(world, procedure)


def test_an_edit_at_the_end_does_not_simulate_the_beginning_again(world, monkeypatch):
    steps, saved = (Step(StepKind.ACTION, links=(Link("no_such_action"),)),) * 200, SavedChecks()
    assess(world, Procedure(steps=steps), saved)
    done, do = [], Simulation._do
    monkeypatch.setattr(Simulation, "_do", lambda *args: (done.append(args[2]), do(*args)))
    assert len(assess(world, Procedure(steps=(*steps, steps[0])), saved).faults) == 201
    assert min(done) == (180,)
