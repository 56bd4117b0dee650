"""How many of the corpus's plans are repaired within 2 s once one to three of their steps are deleted.

python -m tests.benchmarks.repair CORPUS_PATH [--trials N] [--seed N] [--engine NAME] [--cpu] [--verbose]

A trial counts once a repair that makes the whole plan valid has been yielded. Deletions that leave the plan
valid are drawn again. The planner's import, which a warm process has behind it, is not timed.
The example's procedures are damaged likewise. "No longer" is the share with no more steps than at first.
"""

import argparse
import os
import random
import statistics
import time
from pathlib import Path

from marshal_core.formats.pddl.plans import read_plan
from marshal_core.model.formulas import Atom, Compound, conjuncts
from marshal_core.model.procedures import StepKind, outline, spliced
from marshal_core.repair import planners
from marshal_core.repair.engines import Engine, best_engine
from marshal_core.repair.repairer import repairs
from marshal_core.simulation.checking import assess
from marshal_core.workspace.simulating import world_of
from marshal_core.workspace.workspace import Workspace
from marshal_resources import example_folder

LIMIT = 2.0
TARGETS = {Engine.ARIES: "STRIPS plans", Engine.FAST_DOWNWARD: "all plans"}


def is_strips(world):
    def plain(need):
        inner = need.parts[0] if isinstance(need, Compound) and need.operator == "not" else need
        return isinstance(inner, Atom) or world.schema.is_static(inner)

    outcomes = [outcome for each in world.schema.outcomes.values() for outcome in each]
    needs = [need for action in world.ontology.actions.values() for need in conjuncts(action.precondition)]
    simple = not any(outcome.conditions or outcome.variables for outcome in outcomes)
    return simple and not world.ontology.rules and all(map(plain, [*needs, *world.ontology.goals]))


def subjects(corpus):
    """Each sound procedure, with its name, its world and the rows of the table that it counts in."""
    for path in sorted(corpus.glob("pddl/ipc/*/plan.txt")):
        world = world_of(Workspace.open([path.with_name("domain.pddl"), path.with_name("problem.pddl")]))
        rows = ["STRIPS plans", "all plans"] if is_strips(world) else ["all plans"]
        yield path.parent.name, world, read_plan(path, world.ontology), rows
    world = world_of(Workspace.open([example_folder()]))
    for name, procedure in sorted(world.ontology.procedures.items()):
        if assess(world, procedure).valid is not False:
            yield name, world, procedure, ["the example"]


def actions(procedure):
    return [place for place, step in outline(procedure.steps) if step.kind is StepKind.ACTION]


def broken(world, procedure, count, rng):
    places = actions(procedure)
    for _ in range(100):
        damaged = procedure
        for place in sorted(rng.sample(places, min(count, len(places))), reverse=True):
            damaged = spliced(damaged, place, 1, damaged.step(place).children)
        if assess(world, damaged).valid is False:
            return damaged
    return None


def processor_time():
    return sum(os.times()[:4])


def trial(world, damaged, engine, clock):
    """The seconds until a whole repair, and its number of steps."""
    start = clock()
    for repair in repairs(world, damaged, engine):
        if assess(world, repair.procedure).valid is not False:
            return clock() - start, len(actions(repair.procedure))
    return float("inf"), None


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--trials", type=int, default=3, help="for each plan and number of deleted steps")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--engine", type=Engine, action="append")
    parser.add_argument("--verbose", action="store_true")
    parser.add_argument(
        "--cpu",
        dest="clock",
        action="store_const",
        const=processor_time,
        default=time.perf_counter,
        help="count processor time, the planners' too, as is fairer on a busy machine",
    )
    args = parser.parse_args()
    planner_calls, solve = [], planners.solve
    planners.solve = lambda *given: planner_calls.append(1) or solve(*given)
    print("| engine | of | trials | within 2 s | target | at all | no planner | no longer | median s |")
    print("| --- | --- | --- | --- | --- | --- | --- | --- | --- |")
    for engine in args.engine or dict.fromkeys([Engine.ARIES, best_engine()]):
        table = {}
        for name, world, sound, rows in subjects(args.corpus):
            rng = random.Random(f"{args.seed} {name}")
            for count in (1, 2, 3) * args.trials:
                if damaged := broken(world, sound, count, rng):
                    planner_calls.clear()
                    seconds, length = trial(world, damaged, engine, args.clock)
                    short = length is not None and length <= len(actions(sound))
                    for row in rows:
                        table.setdefault(row, []).append((seconds, bool(length and not planner_calls), short))
                    if args.verbose and (seconds > 1 or planner_calls):
                        print(f"{name} less {count}: {seconds:.1f} s, {len(planner_calls)} planner calls")
        for name, chosen in sorted(table.items()):
            seconds, direct, short = zip(*chosen, strict=True)
            quick, ever = (statistics.mean(s < limit for s in seconds) for limit in (LIMIT, float("inf")))
            target = "90%" if name == TARGETS[engine] else ""
            shares = f"{ever:.1%} | {statistics.mean(direct):.1%} | {statistics.mean(short):.1%}"
            cells = f"{len(chosen)} | {quick:.1%} | {target} | {shares} | {statistics.median(seconds):.3f}"
            print(f"| {engine} | {name} | {cells} |")


if __name__ == "__main__":
    main()
