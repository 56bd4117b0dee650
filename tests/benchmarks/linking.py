"""Plans put into words and read back with no encoder, and the time that linking and completion take."""

import sys
import time
from collections import Counter
from pathlib import Path
from statistics import median

from msgspec import structs

from marshal_core.authoring.reading.linker import Linker
from marshal_core.formats.pddl.plans import read_plan
from marshal_core.model.facts import Fact
from marshal_core.model.procedures import (
    REMARKS,
    Procedure,
    StepKind,
    arguments_of,
    outline,
    sole_link,
)
from marshal_core.simulation.world import World
from marshal_core.text.wording import step_text
from marshal_core.workspace.workspace import Workspace
from marshal_resources import example_folder


def plans(corpus):
    for path in sorted(corpus.glob("pddl/ipc/*/plan.txt")):
        ontology = Workspace.open(sorted(path.parent.glob("*.pddl"))).ontology
        yield path.parent.name, ontology, read_plan(path, ontology, in_turn=True)


def verdict(read, true):
    def links(step):
        return step.kind, sole_link(step).target, step.condition, *arguments_of(step)

    if links(read) == links(true):
        return "right"
    agrees = all(a in ("", None, b) for a, b in zip(links(read), links(true), strict=False))
    return "open" if agrees or read.kind is StepKind.TEXT else "wrong"


def worded_plans(corpus):
    """Each step with all its arguments in order, and as a plain order that leaves some to the world."""
    tally = {"competition plans, as listed": Counter(), "the same, as Marshal words them": Counter()}
    for _, ontology, plan in plans(corpus):
        linker, world = Linker(ontology), World(ontology)
        for at, step in enumerate(plan.steps[:40]):
            before = structs.replace(plan, steps=plan.steps[:at])
            listed = " ".join((sole_link(step).target, *arguments_of(step)))
            for counts, text in zip(tally.values(), (listed, step_text(ontology, step)), strict=True):
                counts[verdict(linker.link(text, before, (at,), world).step, step)] += 1
    tally["the example's procedures"] = example()
    print("\n| steps in words | steps | right | left open | wrong |\n| --- | --- | --- | --- | --- |")
    for label, counts in tally.items():
        shares = " | ".join(f"{counts[key] / counts.total():.3f}" for key in ("right", "open", "wrong"))
        print(f"| {label} | {counts.total()} | {shares} |")


def example():
    """Its authors wrote both the words and the links, and some steps are linked by hand."""
    ontology = Workspace.open([example_folder()]).ontology
    linker, world, counts = Linker(ontology), World(ontology), Counter()
    while linker.prepare():
        pass
    for procedure in ontology.procedures.values():
        for place, step in outline(procedure.steps):
            if step.text and step.kind not in REMARKS:
                counts[verdict(linker.link(step.text, procedure, place, world).step, step)] += 1
    return counts


def speed():
    texts = [
        "Commander: fetch ratchet 1",
        "Go to node 2",
        "Switch node 2 breaker 1 off",
        "Take position at the cold loop rack",
        "Unbolt cold lop pump A with the ratchet",
        "Torque the pump to 12 ± 1 N·m",
        "Verify that the pump is not bolted",
        "Stow the spanner in the tool bag",
    ]
    print("\n| instances | indexing s | link ms, median | worst | complete ms, median | worst |")
    print("| --- | --- | --- | --- | --- | --- |")
    for extra in (0, 200_000):
        ontology = Workspace.open([example_folder()]).ontology
        for n in range(extra // 4):
            for kind in ("coolant_pump", "ratchet", "thermal_rack", "breaker"):
                ontology.instances[f"bay_{n % 100}_{kind}_{n + 100}"] = (kind,)
            place = tuple(f"bay_{n % 100}_{kind}_{n + 100}" for kind in ("coolant_pump", "thermal_rack"))
            ontology.facts[Fact("installed_in", place)] = True
        linker, world, procedure = Linker(ontology), World(ontology), Procedure()
        start = time.process_time()
        while linker.prepare():
            pass
        indexing, links, completions = time.process_time() - start, [], []
        for text in texts * 3:
            place, start = (len(procedure.steps),), time.process_time()
            step = linker.link(text, procedure, place, world).step
            links.append(1e3 * (time.process_time() - start))
            for cursor in range(0, len(text), 5):
                start = time.process_time()
                linker.complete(text, cursor, procedure, place, world)
                completions.append(1e3 * (time.process_time() - start))
            procedure = structs.replace(procedure, steps=(*procedure.steps, step))
        times = " | ".join(f"{median(each):.1f} | {max(each):.0f}" for each in (links, completions))
        print(f"| {len(ontology.instances):,} | {indexing:.2f} | {times} |")


if __name__ == "__main__":
    worded_plans(Path(sys.argv[1]))
    speed()
