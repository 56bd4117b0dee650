"""Learns from the open ontology how far to trust each piece of evidence, and judges every instance by it.

No instance is judged by weights that were fitted to its own category, so confidences are honest.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple, TypeVar

import numpy as np

from marshal_core.analogy.sage import lot
from marshal_core.curation.evidence.arrays import Floats, Ints, Mask, floats, ints
from marshal_core.curation.evidence.census import Census
from marshal_core.curation.evidence.choice import Choice, Examples, Training, learn, softmax
from marshal_core.curation.evidence.dossier import Batch, Dossier
from marshal_core.curation.evidence.experience import Experience
from marshal_core.curation.evidence.features import Features, Mapper, Measurements
from marshal_core.curation.evidence.sources import Source
from marshal_core.curation.evidence.traits import PARTIAL_VIEWS
from marshal_core.model.facts import Fact
from marshal_core.model.ontology import Ontology

T = TypeVar("T")
R = TypeVar("R")

ERROR_RATE = 0.04  # the share of categorised instances taken to be misfiled, before any evidence
MOST_EXAMPLES = 4000
VOUCHED_WEIGHT = 3
FOLDS = 6
JUDGES = 2  # the models that leave each fold out
BLOCK = 512
SIMILAR = 8
NEARNESS = Training(epochs=4, most_steps=150, rate=0.1, linear_prior=2.0, hidden_prior=4.0)
CATEGORY = Training(epochs=25, most_steps=400, rate=0.02, linear_prior=3.0, hidden_prior=3.0)


class Judgement(NamedTuple):
    """A row for each instance. Its candidate categories are in order of probability."""

    categories: Ints
    probabilities: Floats
    filed: Mask
    chosen: Ints  # for how many like instances people chose it
    misfiled: Floats  # the probability that the category it has is a mistake
    similar: Ints
    similarities: Floats


class _Case(NamedTuple):
    """A batch with its evidence measured."""

    measured: Measurements
    mistakes: Floats  # the chance of the categories that it has, were each candidate true and it misfiled
    favour: Floats  # from what people chose for like instances
    chosen: Ints
    familiarity: Floats  # how like its nearest neighbour it is
    similar: Ints
    similarities: Floats


class Classifier:
    """Needs a category and an instance. `checkpoint` hears the share done, and may raise to stop the work."""

    def __init__(
        self,
        census: Census,
        without: Collection[Source] = (),
        checkpoint: Callable[[float], None] = lambda _: None,
    ) -> None:
        self._checkpoint = checkpoint
        self.dossier = dossier = Dossier(census, without)
        self._features = Features(dossier)
        self._experience = Experience(census, dossier.neighbours.rarity)
        checkpoint(0.3)
        known = sorted(np.flatnonzero(census.categorised).tolist(), key=lambda row: lot(dossier.names[row]))
        if len(known) > MOST_EXAMPLES:
            known.sort(key=lambda row: not self._experience.vouched[row])
        taught = ints(sorted(known[:MOST_EXAMPLES]))
        self._folds = np.full(len(dossier.names), -1)
        self._folds[known[:MOST_EXAMPLES]] = np.arange(len(taught)) % FOLDS
        rest = ints(np.flatnonzero(self._folds < 0))
        # With nothing to learn from, any instance will do to lay out the starting weights.
        taught, rest = (taught, rest) if len(taught) else (rest[:1], rest[1:])

        batches = self._each(dossier.batch, _blocks(taught), 0.35)
        self._nearness = self._learn_nearness(batches)
        cases = self._each(self._case, batches, 0.45)
        self._familiarities = np.sort(np.concatenate([case.familiarity for case in cases]))
        self._choices = self._learn_categories(cases, self._folds[taught], self._experience.vouched[taught])
        judged = [self._judge(case, batch.selves) for case, batch in zip(cases, batches, strict=True)]
        judged += self._each(
            lambda rows: self._judge(self._case(dossier.batch(rows)), rows), _blocks(rest), 0.7
        )
        order = np.argsort(np.concatenate([taught, rest]))
        self.judgement = Judgement(*(np.concatenate(parts)[order] for parts in zip(*judged, strict=True)))

    def judge(self, ontology: Ontology, name: str, facts: Collection[Fact] | None = None) -> Judgement:
        """One instance as a later state of the ontology has it, or as the facts describe it."""
        observer = self.dossier.census.observer.later(ontology)
        if facts is not None:
            observer.suppose(name, facts)
        batch = self.dossier.observe(observer, [name])
        described = observer.surroundings(name).facts
        structure = self.dossier.structure
        case = self._case(batch, lambda _, rows: structure.probe(name, described, rows.astype(np.intp)))
        return self._judge(case, batch.selves)

    def _learn_nearness(self, batches: Sequence[Batch]) -> Choice:
        """Neighbourhood components analysis: weigh the views so that the nearest share a category."""
        labels, parts = self.dossier.lattice.labels, []
        for batch in batches:
            pairs = batch.labels[np.repeat(np.arange(len(batch.names)), batch.neighbours.shape[1])]
            alike = pairs.multiply(labels[batch.neighbours.ravel()]).sum(axis=1) > 0
            parts.append((batch.cosines, batch.neighbours >= 0, alike.reshape(batch.neighbours.shape) + 0.01))
        examples = Examples(*(floats(np.concatenate(part)) for part in zip(*parts, strict=True)))
        useful = ints(np.flatnonzero((examples.likelihood * examples.multiplicity).max(axis=1) > 1))
        return learn(examples, useful, np.full(PARTIAL_VIEWS, 2, np.float32), NEARNESS, seed=0)

    def _learn_categories(self, cases: Sequence[_Case], folds: Ints, vouched: Mask) -> list[Choice]:
        """A model for each fold, without it and the next. Each allows that some of its examples are mistakes.

        Those that people have vouched for are surer and count for more, so their choices tune the weights.
        """
        filed = np.concatenate([case.measured.shortlist.filed for case in cases])
        mistakes = np.concatenate([case.mistakes for case in cases])
        # A shortlist always has the instance's own category. Unless that is weighed as if drawn like the
        # rest (McFadden's correction), a model learns that whatever has no business there is the answer.
        inverse_chance = np.concatenate([case.measured.shortlist.inverse_chance for case in cases])
        mistakes *= (inverse_chance * filed).max(axis=1, keepdims=True)
        doubt = ERROR_RATE * np.where(vouched, 0.1, 1)[:, None]
        examples = Examples(
            np.concatenate([case.measured.features for case in cases]),
            inverse_chance,
            floats((1 - doubt) * filed + doubt * mistakes + 1e-7),
        )

        def learn_without(fold: int) -> Choice:
            rows = np.flatnonzero((folds >= 0) & ~_left_out(folds, fold))
            rows = np.repeat(rows, np.where(vouched[rows], VOUCHED_WEIGHT, 1))
            return learn(examples, ints(rows), cases[0].measured.start, CATEGORY, seed=fold)

        return self._each(learn_without, range(FOLDS), 0.6)

    def _case(self, batch: Batch, mapper: Mapper | None = None) -> _Case:
        def indexed(places: Ints, rows: Ints) -> Floats:
            return self.dossier.structure.pairs(batch.selves[places].astype(np.intp), rows.astype(np.intp))

        pull = softmax(self._nearness.scores(batch.cosines), floats(batch.neighbours >= 0))
        measured = self._features.measure(batch, pull, mapper or indexed)
        shortlist = measured.shortlist
        label = np.take_along_axis(shortlist.categories, shortlist.filed.argmax(axis=1)[:, None], axis=1)
        mistakes = self.dossier.lattice.mistakes(shortlist.categories, label) * ~shortlist.filed
        nearest = np.argsort(-pull, axis=1, kind="stable")[:, :SIMILAR]
        similar = np.take_along_axis(batch.neighbours, nearest, axis=1)
        shown = np.maximum((batch.cosines.max(axis=1) > 0).sum(axis=1), 1)
        alike = np.take_along_axis(batch.cosines.sum(axis=2), nearest, axis=1) / shown[:, None]
        familiarity = batch.cosines.mean(axis=2).max(axis=1)
        favour, chosen = self._experience.consult(batch.traits, shortlist.categories)
        return _Case(measured, mistakes, favour, chosen, familiarity, similar, floats(np.minimum(alike, 1)))

    def _judge(self, case: _Case, selves: Ints) -> Judgement:
        shortlist, features, _, hinted, grounded = case.measured
        categories, filed, multiplicity = shortlist.categories, shortlist.filed, shortlist.multiplicity
        folds = np.where(selves >= 0, self._folds[selves], -1)
        learned = np.zeros_like(multiplicity)
        for fold, choice in enumerate(self._choices):
            rows = _left_out(folds, fold) | (folds < 0)
            learned[rows] += softmax(choice.scores(features[rows]), multiplicity[rows])
        learned /= np.where(folds < 0, FOLDS, JUDGES)[:, None]
        # What people chose for like instances stands a chance, however sure the evidence is of another.
        learned = (learned + 0.02 * (case.chosen > 0)) * case.favour
        learned /= np.maximum((learned * multiplicity).sum(axis=1, keepdims=True), 1e-30)
        # The examples say little of an instance that is stranger than all of them, such as the first of
        # its kind. There, names and definitions count for more.
        as_strange = np.searchsorted(self._familiarities, 1.3 * case.familiarity, side="right")
        defined = softmax(2 * hinted + np.log(case.favour + 1e-30), multiplicity)
        novelty = (0.9 * defined.max(axis=1) / (1 + as_strange) ** 1.5)[:, None]
        probabilities = (1 - novelty) * learned + novelty * defined
        wrong = ERROR_RATE * (probabilities * multiplicity * case.mistakes * grounded).sum(axis=1)
        right = (1 - ERROR_RATE) * ((learned + novelty * defined * (defined > 0.5)) * filed).sum(axis=1)
        misfiled = filed.any(axis=1) * wrong / np.maximum(wrong + right, 1e-30)
        order = np.argsort(-probabilities, axis=1, kind="stable")

        def ranked(part: Any) -> Any:
            return np.take_along_axis(part, order, axis=1)

        return Judgement(
            ranked(categories),
            floats(ranked(probabilities)),
            ranked(filed),
            ranked(case.chosen),
            floats(misfiled),
            case.similar,
            case.similarities,
        )

    def _each(self, work: Callable[[T], R], items: Iterable[T], done: float) -> list[R]:
        def step(item: T) -> R:
            self._checkpoint(done)
            return work(item)

        with ThreadPoolExecutor(2) as pool:
            return list(pool.map(step, items))


def _left_out(folds: Ints, model: int) -> Mask:
    return (folds - model) % FOLDS < JUDGES


def _blocks(rows: Ints) -> list[Ints]:
    return [rows[start : start + BLOCK] for start in range(0, len(rows), BLOCK)]
