"""Opening, searching, renaming in and saving a large library: python -m tests.benchmarks.library [COUNT]

The library is the example's procedures, each copy with its own words and instances, so that few lines repeat.
The baseline reads the same procedures from JSON with the standard library, without building any values.
"""

import json
import random
import shutil
import sys
import tempfile
import time
from itertools import cycle
from pathlib import Path

import msgspec
from msgspec import structs

from marshal_core.formats.procedures.text import dumps
from marshal_core.model.changes import SetProcedure
from marshal_core.model.names import Kind, Ref
from marshal_core.model.procedures import Procedure
from marshal_core.model.renaming import Rename
from marshal_core.model.substitution import Substitution
from marshal_core.model.usage import uses
from marshal_core.workspace.workspace import Workspace
from marshal_resources import example_folder


def reworded(steps, tag):
    return tuple(
        structs.replace(s, text=f"{s.text} ({tag})", children=reworded(s.children, tag)) for s in steps
    )


def build(folder, count):
    ontology, chance = Workspace.open([shutil.copytree(example_folder(), folder)]).ontology, random.Random(0)
    models, names = sorted(ontology.procedures.items()), sorted(ontology.instances)
    (folder / "json").mkdir()
    for n in range(count - len(models)):
        shuffled = zip(names, chance.sample(names, len(names)), strict=True)
        copy = Substitution({Ref(Kind.INSTANCE, a): b for a, b in shuffled})(models[n % len(models)][1])
        copy = structs.replace(copy, steps=reworded(copy.steps, n))
        (folder / f"procedures/p{n}.procedure").write_text(dumps(copy), encoding="utf-8")
        (folder / f"json/p{n}.json").write_bytes(msgspec.json.encode(copy))


def large_library(folder):
    build(folder, 10_000)
    shutil.rmtree(folder / "json")
    runs = sorted((folder / "runs").iterdir())
    for number, run in zip(range(2000 - len(runs)), cycle(runs), strict=False):
        shutil.copyfile(run, run.with_stem(f"{run.stem}_{number}"))
    return folder


def timed(what, work, target=""):
    start, cpu = time.perf_counter(), time.process_time()
    result = work()
    print(f"| {what} | {time.perf_counter() - start:.3f} | {time.process_time() - cpu:.3f} | {target} |")
    return result


def main(count=10_000):
    with tempfile.TemporaryDirectory() as scratch:
        build(folder := Path(scratch, "library"), int(count))
        print(f"| {int(count):,} procedures | seconds | CPU seconds | target |\n| --- | --- | --- | --- |")
        timed("baseline: JSON", lambda: [json.loads(path.read_bytes()) for path in folder.glob("json/*")])
        workspace = timed("open", lambda: Workspace.open([folder]), "a few seconds")
        ontology, do = workspace.ontology, workspace.history.do
        timed("first search for uses", lambda: uses(ontology, Ref(Kind.INSTANCE, "ratchet_1")))
        timed("later search", lambda: uses(ontology, Ref(Kind.INSTANCE, "ratchet_2")))
        edits = timed("rename an instance", lambda: do("", [Rename(Kind.INSTANCE, "ratchet_2", "spanner_2")]))
        timed(f"save it ({len(edits)} edits)", workspace.save)
        do("", [SetProcedure("new", Procedure("New"))])
        timed("save one procedure", workspace.save)
        timed("look for outside changes", workspace.changed_outside)
        edits = timed("rename the commonest action", lambda: do("", [Rename(Kind.ACTION, "fetch", "get")]))
        timed(f"save it ({len(edits)} edits)", workspace.save)


if __name__ == "__main__":
    main(*sys.argv[1:])
