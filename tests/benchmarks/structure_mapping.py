"""Batched structure-mapping against Northwestern's SME v4, on all pairs of 150 instances of 1 to 40 facts.

python -m tests.benchmarks.structure_mapping CORPUS_PATH
"""

import random
import sys
import time
from pathlib import Path

import numpy as np

from marshal_core.analogy.mapping import StructureSimilarity
from tests.benchmarks.corpus import load

TARGET_US = 1.0
# SME v4 compiled with SBCL, on one core.
SME_US = {"iss-eva": 117, "brick-bts-b": 146, "ntnames": 68, "nell-v4": 54}
SAMPLES = 9


def time_pairs(ontology, seed):
    """Microseconds a pair, by the clock and in processor time, in one pass over fresh descriptions."""
    eligible = sorted(name for name in ontology.instances if 1 <= len(ontology.facts_about(name)) <= 40)
    names = random.Random(seed).sample(eligible, min(150, len(eligible)))
    similarity = StructureSimilarity(ontology, names)
    base, target = np.indices((len(names), len(names))).reshape(2, -1)
    similarity.pairs(base[:1], target[:1])
    wall, processor = time.perf_counter(), time.process_time()
    similarity.pairs(base, target)
    return np.array([time.perf_counter() - wall, time.process_time() - processor]) / len(base) * 1e6


def main(corpus):
    print("| ontology | µs a pair | processor µs a pair | target | SME v4 | describing, µs an instance |")
    print("| --- | --- | --- | --- | --- | --- |")
    for folder in sorted(path.parent for path in corpus.glob("*/*/ontology.json")):
        ontology = load(folder)
        wall, processor = np.median([time_pairs(ontology, seed) for seed in range(SAMPLES)], axis=0)
        start = time.process_time()
        StructureSimilarity(ontology, list(ontology.instances))
        describing = (time.process_time() - start) / len(ontology.instances) * 1e6
        sme = SME_US.get(folder.name, "")
        print(f"| {folder.name} | {wall:.3f} | {processor:.3f} | {TARGET_US} | {sme} | {describing:.0f} |")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
