"""The training of the ontology's network, and the test of whether it adds to the evidence."""

from __future__ import annotations

import math
from collections.abc import Iterator
from statistics import fmean

import numpy as np

from marshal_core.analogy.sage import sample
from marshal_core.curation.embedded import EmbeddedMeasure
from marshal_core.curation.evidence.curator import EvidenceCurator
from marshal_core.curation.evidence.instances import InstanceTraits
from marshal_core.curation.evidence.traits import EvidenceSource
from marshal_core.curation.paper.curator import PaperCurator
from marshal_core.model.advice import Method
from marshal_core.neural.cards import ONTOLOGY_MODEL, ModelCard, ModelReport
from marshal_core.neural.instances import FoldTraining
from marshal_core.neural.validation import correctness, mae

MOST_JUDGED = 3000
MOST_QUERIES, MOST_CASES = 100, 400
_TRAINING_SHARE = 0.8  # of the whole time; the rest goes on validation
_Z = 1.28  # one-sided, at 10%
_VALIDATING = "Checking whether it helps"


class OntologyTraining(FoldTraining):
    """The run that trains the ontology's network, measures what it adds to the evidence, and saves it.

    Each instance is judged by a network that never saw its category. The figures `alone`, `combined` and
    `evidence` are the shares right at first try: by the network, by all evidence with it, and without it.
    """

    def _work(self) -> Iterator[tuple[str, float]]:
        for activity, done in super()._work():
            yield activity, _TRAINING_SHARE * done
        yield _VALIDATING, _TRAINING_SHARE
        ontology, embedding = self._ontology, self.embedding()
        traits, names = InstanceTraits(ontology, embedding), sample(self.data.instances, MOST_JUDGED)
        hits = {}
        for done, figure, curator in (
            (0.9, "combined", lambda: EvidenceCurator(traits)),
            (0.95, "evidence", lambda: EvidenceCurator(traits, [EvidenceSource.NETWORK])),
            (0.99, "alone", lambda: PaperCurator(ontology, Method.GNN, embedding=embedding)),
        ):
            firsts = ((s.instance, s.categories[:1]) for s in curator().classify(names))
            hits[figure] = [any(c.name in ontology.instances[name] for c in first) for name, first in firsts]
            yield _VALIDATING, done
        assert traits.embedded
        errors, seconds = _errors(traits, traits.embedded), round(self._take_seconds(), 1)
        figures = {figure: round(fmean(found), 4) for figure, found in hits.items()} | {"judged": len(names)}
        helps, words = verdict(hits["combined"], hits["evidence"])
        report = ModelReport(ONTOLOGY_MODEL, *errors, seconds, helps, words, figures)
        self._finish(self.weights, ModelCard(report, self.data))


def verdict(combined: list[bool], evidence: list[bool]) -> tuple[bool, str]:
    """Whether the network helps, and why: a sign test on the instances that only one side gets right."""
    pairs = list(zip(combined, evidence, strict=True))
    won, lost = pairs.count((True, False)), pairs.count((False, True))
    helps = won - lost - 1 > _Z * math.sqrt(won + lost)
    figures = f"right at first try for {fmean(combined):.1%} with it, and for {fmean(evidence):.1%} without"
    if helps:
        return True, f"It helps: Marshal is {figures}."
    chance = ", which may be chance" if won > lost else ""
    return False, f"It does not {'clearly ' if chance else ''}help: Marshal is {figures}{chance}."


def _errors(traits: InstanceTraits, measure: EmbeddedMeasure) -> tuple[float, float, float]:
    """The error, the correctness, and the error of always answering the mean.

    The true similarity of two instances is 1 if they share a category, and else 0.
    """
    known = np.random.default_rng(0).permutation(np.flatnonzero(traits.categorised))[:MOST_CASES]
    labels = traits.lattice.labels[known]
    truths = (labels[:MOST_QUERIES] @ labels.T).toarray() > 0
    trials = [
        (np.delete(truth, n).astype(float), np.delete(measure.pairs(np.full_like(known, known[n]), known), n))
        for n, truth in enumerate(truths)
    ]
    mean = fmean(true.mean() for true, _ in trials)
    ordered = [correctness(true, estimated) for true, estimated in trials if true.any()]
    return (
        round(fmean(mae(*trial) for trial in trials), 4),
        round(fmean(ordered or [0]), 4),
        round(fmean(mae(true, mean) for true, _ in trials), 4),
    )
