"""The three experiments of Friedman, Benton and Bryce on iss-eva, beside the figures that they publish.

python -m tests.benchmarks.paper_experiments CORPUS_PATH

The paper's ontology is a larger version of this one: 1,774 instances in 420 categories.
"""

import random
import sys
import time
from itertools import combinations
from pathlib import Path
from statistics import fmean

import numpy as np
from sklearn.metrics import adjusted_rand_score, rand_score

from marshal_core.curation.paper.curator import PaperCurator, outliers, spread_activation
from marshal_core.model.advice import Method
from marshal_core.model.ontology import Ontology
from tests.benchmarks.corpus import load

PAPER_INDUCTION = {
    "predicate": (0.913, 0.311, 0.743),
    "argument": (0.899, 0.278, 0.760),
    "structure": (0.940, 0.251, 0.785),
}
PAPER_ANOMALIES = {"argument": (0.90, 0.82, 0.87), "structure": (0.93, 0.83, 0.75)}
TRIALS = 3000
NEIGHBOURS = (1, 5, 10, 20)


def induction(curator):
    """Rand and adjusted Rand over sibling groups, and OntoRand over all pairs of leaf categories."""
    leaves, parents = list(curator.members), {}
    for proposal in curator.hierarchy():
        parents |= dict.fromkeys(proposal.members, (proposal.name,))
    both = curator.ontology, Ontology(parents)
    siblings = [[min(o.categories.get(leaf, ()), default=leaf) for leaf in leaves] for o in both]
    gaps = (abs(both[0].proximity(a, b) - both[1].proximity(a, b)) for a, b in combinations(leaves, 2))
    return rand_score(*siblings), adjusted_rand_score(*siblings), 1 - fmean(gaps)


def anomalies(curator):
    """One stranger at a time in a category of three or more, in a sample of the paper's exhaustive trials."""

    def oddest(rows):
        return rows[outliers(curator.measure.fit(curator.measure.generalise(rows), rows))[:1]].tolist()

    rng = random.Random(0)
    targets = {category: rows for category, rows in curator.members.items() if len(rows) >= 3}
    flags = hits = 0
    for category in rng.choices(list(targets), k=TRIALS):
        while (stranger := rng.randrange(len(curator.names))) in targets[category]:
            pass
        flagged = oddest(np.append(targets[category], stranger))
        flags, hits = flags + len(flagged), hits + (stranger in flagged)
    alarmed = fmean(bool(oddest(rows)) for rows in targets.values())
    remedied = len({category for _, category, _ in curator.anomalies()}) / len(targets)
    return hits / flags, hits / TRIALS, alarmed, remedied


def classification(curator):
    """Leave-one-out: the proximity of the first category to the truth, and the top-3 accuracy, for each k."""
    ontology, figures = curator.ontology, []
    nearest = {name: curator.neighbours(name, k=max(NEIGHBOURS)) for name in curator.names}
    for k in NEIGHBOURS:
        trials = [
            (ontology.instances[name][0], [c.name for c in spread_activation(ontology, found[:k])[:3]])
            for name, found in nearest.items()
        ]
        figures.append(fmean(ontology.proximity(true, top[0]) if top else 0 for true, top in trials))
        figures.append(fmean(true in top for true, top in trials))
    return figures


def table(title, experiment, headings, curators, paper):
    print(f"\n{title}\n\n| similarity | {' | '.join(headings)} | seconds |")
    print("| --- " * (len(headings) + 2) + "|")
    for name, curator in curators.items():
        start = time.perf_counter()
        cells = [f"{figure:.3f}" for figure in experiment(curator)]
        for place, published in enumerate(paper.get(name, ())):
            cells[place] += f" ({published})"
        print(f"| {name} | {' | '.join(cells)} | {time.perf_counter() - start:.1f} |", flush=True)


def main(corpus):
    ontology = load(corpus / "ontologies" / "iss-eva")
    curators = {m.value: PaperCurator(ontology, m) for m in Method if not (m.weighs_evidence or m.trained)}
    print("The paper's figures are in brackets.")
    table("1. Induction", induction, ("RI", "ARI", "ORI"), curators, PAPER_INDUCTION)
    headings = ("precision", "recall", "clean categories alarmed", "alarmed if it must fit elsewhere")
    table("2. Anomalies", anomalies, headings, curators, PAPER_ANOMALIES)
    curators["MAC/FAC, 50 shortlisted"] = PaperCurator(ontology, Method.STRUCTURE, shortlist=50)
    headings = [f"{figure}, k={k}" for k in NEIGHBOURS for figure in ("proximity", "top 3")]
    table(
        "3. Classification (the paper gives plots, with structure ahead)",
        classification,
        headings,
        curators,
        {},
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
