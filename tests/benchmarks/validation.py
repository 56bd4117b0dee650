"""How fast procedures are checked, and whether verdicts on mutated plans agree with unified-planning's.

python -m tests.benchmarks.validation CORPUS_PATH [--mutations N] [--seed N]
"""

import argparse
import random
import statistics
import time
from pathlib import Path

from marshal_core.formats.files import decode
from marshal_core.formats.pddl.plans import read_plan
from marshal_core.model.procedures import Choice
from marshal_core.simulation.checking import assess, moment
from marshal_core.simulation.step_options import actions_at, arguments_at
from marshal_core.simulation.world import World
from marshal_core.workspace.simulating import world_of
from marshal_core.workspace.workspace import Workspace
from tests.helpers.peer import Peer, mutated, verdict
from tests.helpers.workshop import DOMAIN, procedure, step, world_from

ROOMS = 500


def big_problem():
    """2,000 objects: rooms in a row, each with a pump, a fan and a tool."""
    each = range(ROOMS)
    objects = " ".join(f"r{i} - room p{i} - pump f{i} - fan t{i} - tool" for i in each)
    init = " ".join(
        f"(leads_to r{i} r{(i + 1) % ROOMS}) (stands_in p{i} r{i}) (stands_in f{i} r{i}) "
        f"(kept_in t{i} r{i}) (fits t{i} p{i}) (on p{i})"
        for i in each
    )
    sections = (
        f"(:objects ann - worker {objects}) (:init (worker_at ann r0) (= (oil) 0) {init}) (:goal (and))"
    )
    return f"(define (problem big) (:domain plant) {sections})"


def rounds(count):
    lines = []
    for i in range(count // 8 + 1):
        lines += [f"take ann t{i} r{i}", f"cut_power r{i}", f"uncover p{i}", f"service ann p{i} t{i} r{i}"]
        lines += [f"cover p{i}", f"start p{i}", f"walk ann r{i} r{i + 1}", f"lock r{i}"]
    return lines[:count]


def milliseconds(work, repeats=7):
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return 1000 * statistics.median(times)


def speed():
    world = world_from(DOMAIN.replace("MORE", ""), big_problem())
    short, long = procedure(*rounds(50)), procedure(*rounds(500))
    ifs = [
        each
        for i in range(100)
        for each in (step("if", "it is warm", f"start f{i}"), *rounds(400)[4 * i :][:4])
    ]
    branching, faulty = procedure(*ifs), procedure(*(line for line in rounds(570) if "uncover" not in line))
    any_fan = procedure(*rounds(48), "start ?fan", "stop ?fan", parameters=(Choice("?fan", ("fan",)),))
    assert assess(world, long).valid
    rows = {
        "50 steps": (lambda: assess(world, short), "10"),
        "50 steps, in a world not indexed yet": (lambda: assess(World(world.ontology), short), "10"),
        "500 steps": (lambda: assess(world, long), ""),
        "500 steps, 71 of them failing": (lambda: assess(world, faulty), ""),
        "500 steps and 100 ifs": (lambda: assess(world, branching), ""),
        "50 steps for any of 500 fans (stops at its limit)": (lambda: assess(world, any_fan), ""),
        "the world at step 50": (lambda: moment(world, short, (49,)), ""),
        "the actions at step 50": (lambda: actions_at(world, short, (49,)), ""),
        "arguments at step 50, of 1,000": (lambda: arguments_at(world, short, (49,), "service", (), 1), ""),
    }
    print("| over 2,000 objects | ms | target |\n| --- | --- | --- |")
    for name, (work, target) in rows.items():
        print(f"| {name} | {milliseconds(work):.1f} | {target} |")
    peer = Peer(DOMAIN.replace("MORE", ""), big_problem())
    assert peer.verdict(short) == (True, None)
    print(f"| 50 steps, by unified-planning | {milliseconds(lambda: peer.verdict(short), 1):.0f} | |")


def agreement(corpus, mutations, seed):
    rng, compared, unread, ours, theirs = random.Random(seed), [], 0, 0.0, 0.0
    for path in sorted(corpus.glob("pddl/ipc/*/plan.txt")):
        files = [path.with_name("domain.pddl"), path.with_name("problem.pddl")]
        world = world_of(Workspace.open(files))
        plan = read_plan(path, world.ontology)
        try:
            peer = Peer(*(decode(file.read_bytes()) for file in files))
            peer.verdict(plan)
        except Exception:
            unread += 1
            continue
        for _ in range(mutations):
            changed, start = mutated(world, plan, rng), time.perf_counter()
            mine, middle = verdict(assess(world, changed)), time.perf_counter()
            other = peer.verdict(changed)
            ours, theirs = ours + middle - start, theirs + time.perf_counter() - middle
            compared.append((mine == other, not other[0]))
            if mine != other:
                print(f"{path.parent.name}: {mine}, not {other}")
    same, invalid = (sum(column) for column in zip(*compared, strict=True))
    print("\n| mutated plans | invalid | same verdict and step | target | plans unread | ms | peer's ms |")
    print("| --- | --- | --- | --- | --- | --- | --- |")
    each = f"{1000 * ours / len(compared):.2f} | {1000 * theirs / len(compared):.0f}"
    print(f"| {len(compared)} | {invalid} | {same} | all | {unread} | {each} |")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--mutations", type=int, default=20, help="for each plan")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    speed()
    agreement(args.corpus, args.mutations, args.seed)


if __name__ == "__main__":
    main()
