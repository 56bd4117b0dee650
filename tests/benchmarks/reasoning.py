"""Marshal's checks beside HermiT and ROBOT's rules: python -m tests.benchmarks.reasoning CORPUS HERMIT

HERMIT is the folder of HermiT.jar. Each ontology is judged as it is, and after categories get further
parents at random. The wine ontology is left out, since HermiT needs minutes for it. ROBOT itself is not run:
three rules of its report are stated here as queries.
"""

import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from time import perf_counter

import pyoxigraph as ox

from marshal_core.curation.checks.disjointness import broken_disjointness, unsatisfiable
from marshal_core.curation.checks.labels import label_faults
from marshal_core.curation.reasoning.index import AxiomIndex
from marshal_core.curation.reasoning.reasoner import Reasoner
from marshal_core.formats.rdf.graph import IMPORTS, split
from marshal_core.formats.rdf.triples import OWL, RDFS, write_document
from marshal_core.model.changes import MoveCategory
from marshal_core.model.names import Kind, Ref
from marshal_core.workspace.workspace import Workspace

SOURCES = ("pizza/pizza.owl", "duo/duo.owl", "iof/maintenance/Maintenance.rdf")
MOVES = (0, 1, 1, 2, 2, 3, 3, 5)
RULES = {
    "missing": "?term a ?kind FILTER (?kind IN (owl:Class, owl:ObjectProperty, owl:DatatypeProperty))"
    "FILTER NOT EXISTS { ?term rdfs:label ?label }",
    "rivals": "?term rdfs:label ?label, ?other FILTER (?label != ?other)",
    "shared": "?term rdfs:label ?label . ?other rdfs:label ?label FILTER (?term != ?other)",
}


def empty_for_hermit(jars, sources, path):
    """The local names of the unsatisfiable classes, or None if the ontology is inconsistent."""
    path.write_bytes(write_document(path, [t for t in sources.triples if t[1] != IMPORTS], {}, ""))
    command = [
        "java",
        "-cp",
        os.pathsep.join([jars, f"{jars}/HermiT.jar"]),
        "org.semanticweb.HermiT.cli.CommandLine",
    ]
    done = subprocess.run(
        [*command, "-U", "--ignoreUnsupportedDatatypes", path.as_uri()], capture_output=True, text=True
    )
    if "Inconsistent" in done.stderr:
        return None
    done.check_returncode()
    return set(re.findall(r"([\w-]+)>?$", done.stdout, re.MULTILINE)) - {"Nothing"}


def reasoned(jars, path, chance, moves, scratch):
    workspace, tally = Workspace.open([path]), Counter()
    own = sorted(
        name
        for name in workspace.ontology.categories
        if workspace.sources.home(Ref(Kind.CATEGORY, name)) == path
    )
    while len(workspace.history.done) < moves:
        name, parent = chance.sample(own, 2)
        if name not in workspace.ontology.supers(parent):
            workspace.history.do("Move", [MoveCategory(name, (), (parent,))])
    workspace.save()
    saved, start = Workspace.open([path]).sources, perf_counter()
    empty = unsatisfiable(Reasoner(AxiomIndex(workspace.ontology)))
    tally["Marshal ms"], start = 1000 * (perf_counter() - start), perf_counter()
    theirs = empty_for_hermit(jars, saved, scratch / "whole.rdf")
    tally["HermiT ms"] = 1000 * (perf_counter() - start)
    if theirs is None:
        tally.update({"inconsistent": 1, "of which told": any(broken_disjointness(workspace.ontology))})
    else:
        named = {name for iri, name in saved.names[Kind.CATEGORY].items() if split(iri)[1] in theirs}
        tally.update({"HermiT": len(named), "both": len(named & empty.keys()), "Marshal": len(empty)})
    while workspace.history.done:
        workspace.history.undo()
    workspace.save()
    return tally


def labels(path):
    """How many terms Marshal reports under each rule, and in brackets how many the query finds."""
    store = ox.Store()
    store.load(path=path, format=ox.RdfFormat.RDF_XML)
    findings = label_faults(Workspace.open([path]).ontology)
    ours = Counter(finding.key.partition("-")[0] for finding in findings for _ in finding.subjects)
    query = (
        "SELECT DISTINCT ?term {{ {} FILTER isIRI(?term) FILTER NOT EXISTS {{ ?term owl:deprecated true }} }}"
    )
    theirs = {
        key: len([*store.query(query.format(rule), prefixes={"owl": OWL, "rdfs": RDFS})])
        for key, rule in RULES.items()
    }
    return ", ".join(f"{key} {ours[key]} ({theirs[key]})" for key in RULES)


if __name__ == "__main__":
    chance = random.Random(0)
    with tempfile.TemporaryDirectory() as scratch:
        folder = shutil.copytree(
            Path(sys.argv[1], "owl"), Path(scratch, "owl"), copy_function=shutil.copyfile
        )
        for inner in (folder, *folder.rglob("*/")):
            inner.chmod(0o755)
        for source in SOURCES:
            trials = (reasoned(sys.argv[2], folder / source, chance, moves, Path(scratch)) for moves in MOVES)
            totals = {name: round(count) for name, count in sum(trials, Counter()).items()}
            print(source, totals, labels(folder / source), flush=True)
