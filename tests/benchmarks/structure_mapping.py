"""Structure-mapping's processor time a pair, beside the figure quoted for Northwestern's SME v4.

python -m tests.benchmarks.structure_mapping CORPUS_PATH

SME was timed on all pairs of 150 instances of 1 to 40 facts, described beforehand. It builds mappings.
So the like-for-like column is the whole mapping. Pairs with nothing in common are scored at once.
"""

import random
import sys
import time
from pathlib import Path

import numpy as np

from marshal_core.analogy.descriptions import AnalogyCase, Description
from marshal_core.analogy.mapping import StructureSimilarity, match
from tests.benchmarks.corpus import load

# SME v4 compiled with SBCL, on one core: quoted, not run here.
SME_US = {"iss-eva": 117, "brick-bts-b": 146, "ntnames": 68, "nell-v4": 54}
SAMPLES = 5
NEAREST = 10
MAPPED = 3000


def microseconds(work, pairs):
    """Of processor time for each pair, summed over any threads, once the kernel is loaded."""
    work()
    start = time.process_time()
    work()
    return (time.process_time() - start) / pairs * 1e6


def figures(ontology, seed):
    rng = random.Random(seed)
    eligible = sorted(name for name in ontology.instances if 1 <= len(ontology.facts_about(name)) <= 40)
    names = rng.sample(eligible, min(150, len(eligible)))
    similarity = StructureSimilarity(ontology, names)
    base, target = np.indices((len(names), len(names))).reshape(2, -1)
    scores = similarity.pairs(base, target).reshape(len(names), -1)
    near = np.argsort(np.eye(len(names)) * 2 - scores, axis=1)[:, :NEAREST].ravel()
    own = np.repeat(np.arange(len(names)), NEAREST)
    described = [Description(AnalogyCase(ontology.facts_about(name), name)) for name in names]
    pairs = [rng.choices(described, k=2) for _ in range(MAPPED)]
    return (
        microseconds(lambda: [match(*pair) for pair in pairs], MAPPED),
        microseconds(lambda: similarity.pairs(own, near), len(own)),
        microseconds(lambda: similarity.pairs(base, target), len(base)),
        (scores == 0).mean(),
    )


def main(corpus):
    print(
        "| ontology | SME v4, µs | mapping | score of a near pair | score of any pair | pairs that score 0 |"
    )
    print("| --- | --- | --- | --- | --- | --- |")
    for name, sme in SME_US.items():
        ontology = load(corpus / "ontologies" / name)
        mapping, near, every, zeros = np.median([figures(ontology, seed) for seed in range(SAMPLES)], axis=0)
        print(f"| {name} | {sme} | {mapping:.1f} | {near:.2f} | {every:.2f} | {zeros:.0%} |")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
