"""Saving RDF in place, on real files: python -m tests.benchmarks.rdf_saving CORPUS

Each file gets single random edits. A save counts as in place if no side file holds a category, an instance or
a fact, and as right if it opens again as the model. The baseline is pyoxigraph, writing the whole graph anew.
"""

import random
import shutil
import statistics
import sys
import tempfile
from collections import Counter
from pathlib import Path
from time import perf_counter

from marshal_core.formats.rdf.triples import write_document
from marshal_core.formats.side_files import read_lines
from marshal_core.model.edits import Table
from marshal_core.workspace.workspace import Workspace
from tests.helpers.editing import edit_at_random, substance

SOURCES = (
    "owl/pizza",
    "owl/wine-w3c",
    "owl/duo",
    "owl/physh",
    "owl/iof/maintenance",
    "large/brick-mortar/source",
)
_FILED = (Table.CATEGORIES, Table.INSTANCES, Table.FACTS)


def lines_changed(old, new):
    before, after = Counter(old.splitlines()), Counter(new.splitlines())
    return max((before - after).total(), (after - before).total())


def trial(folder, edits):
    workspace, chance = Workspace.open([folder]), random.Random(0)
    original, tally, seconds, lines = workspace.render(), Counter(), [], []
    while len(seconds) < edits:
        edit_at_random(workspace, chance, 1, annotate=True)
        if not workspace.history.done:
            continue
        start = perf_counter()
        written = workspace.save()
        seconds.append(perf_counter() - start)
        lines.append(sum(lines_changed(original[p], p.read_bytes()) for p in written if p in original))
        sides = (read_lines(p, p.read_bytes())[0] for p in written if p.suffix == ".marshal" and p.exists())
        tally["in place"] += not any(each.table in _FILED for said in sides for each in said)
        tally["right"] += substance(Workspace.open([folder]).ontology) == substance(workspace.ontology)
        workspace.history.undo()
        workspace.save()
        tally["restored"] += all(path.read_bytes() == data for path, data in original.items())
    sources, start = workspace.sources, perf_counter()
    main = sources.home(None)
    anew = write_document(main, sources.parsed[main], sources.prefixes, "")
    baseline = f"{perf_counter() - start:.2f} s, {lines_changed(original[main], anew):,} lines"
    counts = " | ".join(f"{tally[what]}/{edits}" for what in ("right", "in place", "restored"))
    times = f"{statistics.median(seconds):.2f}, {max(seconds):.2f}"
    return f"{counts} | {statistics.median(lines):.0f} | {times} | {baseline}"


if __name__ == "__main__":
    print("| file | right | in place | restored | lines, median | seconds, median and most | written anew |")
    with tempfile.TemporaryDirectory() as scratch:
        for part in ("owl", "large/brick-mortar/source"):
            shutil.copytree(Path(sys.argv[1], part), Path(scratch, part), copy_function=shutil.copyfile)
        for folder in Path(scratch).rglob("*/"):
            folder.chmod(0o755)
        for source in sys.argv[2:] or SOURCES:
            print(f"| {source} | {trial(Path(scratch, source), 20)} |", flush=True)
