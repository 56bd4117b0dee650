"""Fits the weights of first categories, and tries each on the ontology that its fit left out.

python -m tests.benchmarks.first_categories CORPUS

The search is an evolution strategy on the mean AMI, in samples of 800 instances. The weights by names are
fitted to the hierarchies' leaves, whose parents are the truth.
"""

import json
import sys
from pathlib import Path

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform
from scipy.special import expit

from marshal_core.curation.evidence.instances import InstanceTraits
from marshal_core.curation.starting.categories import LEAST_CHANCE
from marshal_core.curation.starting.likeness import BY_FACTS, BY_NAMES, KindLikeness
from marshal_core.model.names import Kind, Ref
from marshal_core.model.ontology import Ontology
from marshal_core.model.records import Note
from marshal_core.text.name_vectors import NameVectors
from tests.benchmarks.corpus import load


def entropy(labels):
    shares = np.unique(labels, return_counts=True)[1] / len(labels)
    return -(shares * np.log(shares)).sum()


class Trial:
    def __init__(self, truth, weights):
        bare = Ontology(instances=dict.fromkeys(truth.instances, ()), facts=truth.facts, notes=truth.notes)
        names, rng = sorted(truth.instances), np.random.default_rng(0)
        likeness = KindLikeness(InstanceTraits(bare), names, NameVectors.installed())
        likeness.by_names, rows = weights is BY_NAMES, np.sort(rng.permutation(len(names))[:800])
        found = {name: np.broadcast_to(v, (len(rows),) * 2) for name, v in likeness.evidence(rows, rows)}
        self.evidence = np.array([squareform(found[name], checks=False) for name in weights], np.float32)
        self.truth = np.unique([str(truth.instances[names[row]]) for row in rows], return_inverse=True)[1]
        self.shuffled = [rng.permutation(self.truth) for _ in range(2)]

    def ami(self, weights):
        """What chance would give is taken from shuffles, which is much quicker than its formula."""
        tree = linkage(1 - expit(weights.astype(np.float32) @ self.evidence), "average")
        groups = fcluster(tree, 1 - LEAST_CHANCE, "distance")
        apart = entropy(self.truth) + entropy(groups)
        shared, *by_chance = (apart - entropy(t * 1000 + groups) for t in (self.truth, *self.shuffled))
        return (shared - np.mean(by_chance)) / (apart / 2 - np.mean(by_chance))


def fitted(trials, start):
    rng, weights = np.random.default_rng(0), start
    for generation in range(20):
        tried = weights + rng.normal(0, 0.8 * 0.92**generation, (14, len(start)))
        scores = [
            np.mean([t.ami(each) for t in trials]) - 0.0004 * ((each - start) ** 2).sum() for each in tried
        ]
        weights = tried[np.argsort(scores)[-4:]].mean(axis=0)
    return weights


def leaves(folder):
    terms = json.loads((folder / "terms.json").read_bytes())
    inner = {parent for term in terms.values() for parent in term["parents"]}
    own = {name: term for name, term in terms.items() if name not in inner}
    notes = {Ref(Kind.INSTANCE, name): Note(term["label"]) for name, term in own.items()}
    return Ontology(instances={name: tuple(term["parents"]) for name, term in own.items()}, notes=notes)


if __name__ == "__main__":
    for weights, read, part in ((BY_NAMES, leaves, "taxonomies"), (BY_FACTS, load, "ontologies")):
        trials = {
            each.name: Trial(read(each), weights) for each in sorted(Path(sys.argv[1], part).glob("*/"))
        }
        start = np.array([*weights.values()])
        print(dict(zip(weights, (every := fitted(trials.values(), start)).round(1).tolist(), strict=True)))
        for name, trial in trials.items():
            without = fitted([other for other in trials.values() if other is not trial], start)
            print(name, *(f"{trial.ami(each):.3f}" for each in (start, every, without)), flush=True)
