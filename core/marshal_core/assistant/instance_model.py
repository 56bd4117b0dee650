"""The ontology's network: training it, and finding out whether it earns its place among the evidence."""

from __future__ import annotations

import math
import time
from collections.abc import Generator
from contextlib import closing
from pathlib import Path
from statistics import fmean

import numpy as np

from marshal_core.analogy.sage import sample
from marshal_core.curation.embedded import EmbeddedMeasure
from marshal_core.curation.evidence.curator import EvidenceCurator
from marshal_core.curation.evidence.instances import InstanceTraits
from marshal_core.curation.evidence.traits import EvidenceSource
from marshal_core.curation.paper.curator import PaperCurator
from marshal_core.model.advice import Method
from marshal_core.model.ontology import Ontology
from marshal_core.neural import store
from marshal_core.neural.instances.cards import NAME, InstanceCard, InstanceReport
from marshal_core.neural.instances.embedding import InstanceEmbedding
from marshal_core.neural.instances.fitting import Fitting
from marshal_core.neural.progress import Pace, TrainingProgress
from marshal_core.neural.reports import model_file
from marshal_core.retrieval.metrics import correctness, mae

MOST_JUDGED = 3000
MOST_QUERIES, MOST_CASES = 100, 400
_FITTING = 0.8  # of the whole time
_VALIDATING = "Checking whether it helps"


def train(ontology: Ontology, folder: Path, seed: int = 0) -> Generator[TrainingProgress, None, None]:
    """Leaves the model in the folder. Closing the generator stops; the same call then goes on from there."""
    store.refuse_newer(model_file(folder, NAME))
    start, pace, fitting = time.monotonic(), Pace(), Fitting(ontology, folder, seed)
    with closing(fitting.steps()) as steps:
        for activity, done in steps:
            yield pace(activity, _FITTING * done)
    yield pace(_VALIDATING, _FITTING)
    embedding = InstanceEmbedding(fitting.weights, fitting.known, ontology)
    census, names = InstanceTraits(ontology, embedding), sample(fitting.known, MOST_JUDGED)
    hits = []
    for done, curator in (
        (0.9, lambda: EvidenceCurator(census)),
        (0.95, lambda: EvidenceCurator(census, [EvidenceSource.NETWORK])),
        (0.99, lambda: PaperCurator(ontology, Method.GNN, embedding=embedding)),
    ):
        firsts = ((s.instance, s.categories[:1]) for s in curator().classify(names))
        hits.append([any(c.name in ontology.instances[name] for c in first) for name, first in firsts])
        yield pace(_VALIDATING, done)
    combined, evidence, alone = hits
    assert census.embedded
    report = InstanceReport(
        NAME,
        *_errors(census, census.embedded),
        round(time.monotonic() - start, 1),
        round(fmean(alone), 4),
        round(fmean(combined), 4),
        round(fmean(evidence), 4),
        len(names),
        *verdict(combined, evidence),
    )
    store.save(model_file(folder, NAME), fitting.weights, InstanceCard(report, fitting.known))
    fitting.checkpoint.unlink(missing_ok=True)


def verdict(combined: list[bool], evidence: list[bool]) -> tuple[bool, str]:
    """A sign test at 10%, on the instances that only one of the two gets right."""
    won, lost = (
        sum(a > b for a, b in zip(*sides, strict=True))
        for sides in ((combined, evidence), (evidence, combined))
    )
    helps = won - lost - 1 > 1.28 * math.sqrt(won + lost)
    figures = f"right at first try for {fmean(combined):.1%} with it, and for {fmean(evidence):.1%} without"
    if helps:
        return True, f"It helps: Marshal is {figures}."
    chance = ", which may be chance" if won > lost else ""
    return False, f"It does not {'clearly ' if chance else ''}help: Marshal is {figures}{chance}."


def _errors(census: InstanceTraits, measure: EmbeddedMeasure) -> tuple[float, float, float]:
    """The error, the correctness, and the error of always answering the mean."""
    known = np.random.default_rng(0).permutation(np.flatnonzero(census.categorised))[:MOST_CASES]
    labels = census.lattice.labels[known]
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
