"""How long it takes to open an ontology and to save a change: python -m tests.benchmarks.loading CORPUS

The baseline is a tokeniser that keeps no places (PDDL), or pyoxigraph's store (RDF): neither builds a model.
"""

import re
import shutil
import sys
import tempfile
import time
from pathlib import Path

import pyoxigraph as ox

from marshal_core.formats.rdf.triples import FORMATS
from marshal_core.model.changes import AddFact, AddInstance
from marshal_core.model.facts import Fact
from marshal_core.model.names import Kind
from marshal_core.model.renaming import Rename
from marshal_core.workspace.exporting import export
from marshal_core.workspace.workspace import Workspace

TARGETS = {"ontologies/iss-eva": 0.15, "ontologies/ntnames": None, "large/brick-mortar": 1.5}


def best(job, repeats=3):
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        result = job()
        times.append(time.perf_counter() - start)
    return min(times), result


def baseline(paths):
    store = ox.Store()
    for path in paths:
        if path.suffix in FORMATS:
            store.load(path=path, format=FORMATS[path.suffix], base_iri="file:///")
        else:
            re.findall(rb";.*|[()]|[^\s();]+", path.read_bytes())


def report(title, folder, target=None, repeats=3):
    opening, workspace = best(lambda: Workspace.open([folder]), repeats)
    floor, _ = best(lambda: baseline(workspace.paths), repeats)
    fact = next(fact for fact in workspace.ontology.facts if len(fact.names) == len(fact.args) == 2)
    changes = [
        AddInstance("added", workspace.ontology.instances[fact.args[0]]),
        AddFact(Fact(fact.predicate, ("added", fact.args[1]))),
        Rename(Kind.INSTANCE, fact.args[0], "renamed"),
    ]
    workspace.history.do("edit", changes)
    saving, _ = best(workspace.render, repeats)
    instances = len(workspace.ontology.instances) - 1
    print(
        f"| {title} | {instances:,} | {opening:.3f} | {target or ''} | {floor:.3f} | {saving:.3f} |",
        flush=True,
    )


def main(corpus):
    print("| ontology | instances | open (s) | target (s) | baseline (s) | text of a save (s) |")
    print("| --- | --- | --- | --- | --- | --- |")
    for name, target in TARGETS.items():
        report(name, corpus / name / "source", target)
    mortar = corpus / "large/brick-mortar/source"
    with tempfile.TemporaryDirectory() as pddl, tempfile.TemporaryDirectory() as tenfold:
        export(Workspace.open([mortar]), Path(pddl, "mortar.pddl"))
        report("brick-mortar as PDDL", Path(pddl))
        shutil.copyfile(mortar / "Brick.ttl", Path(tenfold, "Brick.ttl"))
        for path in mortar.glob("bldg*.ttl"):
            for copy in range(10):
                Path(tenfold, f"{copy}{path.name}").write_bytes(
                    path.read_bytes().replace(b"bldg", b"c%dbldg" % copy)
                )
        report("brick-mortar ten times", Path(tenfold), 15, repeats=1)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
