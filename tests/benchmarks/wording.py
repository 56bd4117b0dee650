"""How well steps in varied wording are linked, with the encoder and without it.

python -m tests.benchmarks.wording [--held-out] [--mistakes] [NAME...]
"""

import argparse
import time
from collections import Counter

from marshal_core.authoring.reading.linker import Linker
from marshal_core.model.procedures import Procedure, Step
from marshal_core.simulation.checking import assess
from marshal_core.simulation.world import World
from marshal_core.text.encoder import Encoder
from marshal_core.text.meaning import Meanings
from marshal_core.workspace.workspace import Workspace
from tests.benchmarks.worlds import DEVELOPMENT, HELD_OUT, documents

SHARES = {"steps": ("right", "wrong", "alarmed"), "gaps": ("caught", "missed"), "traps": ("fooled", "lured")}


def written(document):
    return Procedure(document["title"], steps=tuple(Step(text=step["text"]) for step in document["steps"]))


def count(folder, meanings, tell=lambda *_: None):
    """Each document is read by itself, in a library that has no other procedure."""
    ontology, counts = Workspace.open([folder]).ontology, Counter()
    linker, world = Linker(ontology, meanings), World(ontology)
    for document in documents(folder):
        procedure = linker.link_all(written(document), world)
        statuses = assess(world, procedure).statuses
        *earlier, last = found = [statuses.get((at,), "unchecked") for at in range(len(procedure.steps))]
        is_believed, final = last in ("valid", "assumed"), procedure.steps[-1]
        if document["steps"][-1]["links"] is None:
            counts.update(traps=1, fooled=last == "valid", lured=last == "assumed")
            tell(is_believed, "trap", last, final, None)
        elif "left_out" in document:
            counts.update(gaps=1, caught=last == "invalid" and "invalid" not in earlier, missed=is_believed)
            tell(is_believed, f"gap of “{document['left_out']}”", last, final, document["steps"][-1]["links"])
        else:
            for step, meant, status in zip(procedure.steps, document["steps"], found, strict=True):
                right = [[link.target, *link.arguments] for link in step.links] == meant["links"]
                wrong = not right and status != "unchecked"
                counts.update(steps=1, right=right, wrong=wrong, alarmed=status == "invalid")
                tell(not right or step.unread, "step", status, step, None if right else meant["links"])
    return counts


def show(is_mistake, kind, status, step, meant):
    if is_mistake:
        read = "; ".join(" ".join((link.target, *link.arguments)) for link in step.links) or step.kind
        print(f"{kind} {status}: {step.text}\n     read {read} {[*step.unread] or ''}")
        print(*(["    meant", "; ".join(map(" ".join, meant)), "\n"] if meant else []), end="")


def row(name, counts):
    shares = (counts[key] / counts[whole] for whole, keys in SHARES.items() for key in keys)
    print(name, *(f"{share:.2f}" for share in shares), sep="\t", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*")
    parser.add_argument("--held-out", action="store_true")
    parser.add_argument("--mistakes", action="store_true")
    args = parser.parse_args()
    folders = [f for f in (HELD_OUT if args.held_out else DEVELOPMENT) if f.name in (args.names or [f.name])]
    meanings, total, start = Meanings(Encoder.installed()), Counter(), time.perf_counter()
    print("world", *(key for keys in SHARES.values() for key in keys), sep="\t")
    for folder in folders:
        total.update(counts := count(folder, meanings, *[show] * args.mistakes))
        row(folder.name, counts)
    row("all", total)
    print(f"in {time.perf_counter() - start:.0f} s")
    row("no encoder", sum((count(folder, None) for folder in folders), Counter()))


if __name__ == "__main__":
    main()
