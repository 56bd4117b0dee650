"""Queries of every size on each library, against a long search, and on 10,000 procedures.

python -m tests.benchmarks.retrieval CORPUS

Times and time budgets are CPU time, so that other work on the machine does not change what is found.
"""

import random
import sys
import time
from pathlib import Path
from statistics import fmean, median
from unittest import mock

from marshal_core.formats.cases import read_cases, read_taxonomy
from marshal_core.model.nest import Graph, Node
from marshal_core.retrieval.library import Library

LONG_SECONDS = 3
TIE = 1e-4


def timed(work, *args, **options):
    start = time.perf_counter()
    return work(*args, **options), 1000 * (time.perf_counter() - start)


def report(title, library, queries):
    library.retrieve(queries[0])
    found, times = zip(*(timed(library.retrieve, query) for query in queries), strict=True)
    long = [
        quick if quick.proven else library.retrieve(query, seconds=LONG_SECONDS)
        for query, quick in zip(queries, found, strict=True)
    ]
    gap = fmean(
        best.similarity - match.similarity
        for quick, slow in zip(found, long, strict=True)
        for match, best in zip(quick.matches, slow.matches, strict=True)
    )
    recall = fmean(
        match.similarity >= slow.matches[-1].similarity - TIE
        for quick, slow in zip(found, long, strict=True)
        for match in quick.matches
    )
    proven = fmean(quick.proven for quick in found), fmean(m.proven for quick in found for m in quick.matches)
    _, update = timed(library.update, queries[:1])
    cells = f"{median(times):.0f} | {max(times):.0f} | {recall:.0%} | {proven[0]:.0%} | {proven[1]:.0%}"
    print(f"| {title} | {cells} | {gap:.4f} | {update:.1f} |", flush=True)


def varied(cases, count, rng):
    """Copies in which each node has an even chance of taking after another of its type, with one new word."""
    alike = {}
    for node in (node for case in cases for node in case.nodes):
        alike.setdefault(node.type, []).append(node.semantic)
    for number in range(count):
        case = rng.choice(cases)
        semantics = (rng.choice([node.semantic, rng.choice(alike[node.type])]) for node in case.nodes)
        nodes = (
            Node(node.id, node.type, semantic | {"note": f"note {rng.randrange(1000)}"})
            for node, semantic in zip(case.nodes, semantics, strict=True)
        )
        yield Graph(f"copy {number}", tuple(nodes), case.edges)


def by_size(cases, count):
    ordered = sorted(cases, key=lambda case: -len(case.nodes))
    return [ordered[place * (len(ordered) - 1) // (count - 1)] for place in range(count)]


def main(corpus):
    print(
        "| library | median ms | worst ms | found | top ten proven | mappings proven | gap | one edit, ms |"
    )
    print("|---|---|---|---|---|---|---|---|")
    paths = {name: corpus / "procedures" / name / "cases.jsonl" for name in ("myfixit", "rapidminer", "xwlp")}
    for name, path in paths.items():
        cases = read_cases(path)
        title = f"{name}, up to {max(len(case.nodes) for case in cases)} nodes (target 250 ms)"
        report(title, Library(cases, read_taxonomy(path)), by_size(cases, 25))
    for name, path in paths.items():
        many = list(varied(read_cases(path), 10_000, random.Random(0)))
        title = f"10,000 variants of {name} (target 500 ms)"
        report(title, Library(many, read_taxonomy(path)), by_size(many, 8))


if __name__ == "__main__":
    with mock.patch("time.perf_counter", time.process_time):
        main(Path(sys.argv[1]))
