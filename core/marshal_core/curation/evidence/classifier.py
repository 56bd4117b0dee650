"""A classifier that learns from the open ontology what evidence to trust.

No instance is judged by weights that were fitted to its own category, so confidences are honest.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple, TypeVar

import numpy as np
from scipy.sparse import csr_array, diags_array

from marshal_core.analogy.sage import lot
from marshal_core.curation.evidence.arrays import Floats, Ints, Mask, floats, ints
from marshal_core.curation.evidence.choice import ChoiceModel, Examples, FitSettings, learn, softmax
from marshal_core.curation.evidence.features import Features, Mapper, Measurements
from marshal_core.curation.evidence.index import Batch, EvidenceIndex
from marshal_core.curation.evidence.instances import InstanceTraits
from marshal_core.curation.evidence.meanings import Meanings
from marshal_core.curation.evidence.novelty import NoveltyModel, learn_novelty
from marshal_core.curation.evidence.traits import PARTIAL_VIEWS, EvidenceSource
from marshal_core.curation.unit_rows import sparse_unit_rows
from marshal_core.model.facts import Fact
from marshal_core.model.ontology import Ontology
from marshal_core.model.records import Matter
from marshal_core.preferences.inference import log_likelihood, relevance

NEAREST_CHOICES = 8
ALIKE = 0.5  # the least similarity at which a choice carries over


class _PastChoices:
    """What people chose for the instances most like a given one, by case-based inference."""

    def __init__(self, instances: InstanceTraits, rarity: Floats) -> None:
        self._lattice = lattice = instances.lattice
        known = sorted(
            (instances.rows[problem.name], lattice.numbers[better], lattice.numbers[worse])
            for matter, problem, better, worse in instances.ontology.preferences
            if matter is Matter.CATEGORY
            and problem.name in instances.rows
            and {better, worse} <= lattice.numbers.keys()
        )
        self._problems, self._better, self._worse = ints(known).reshape(-1, 3).T
        # Somebody has looked at these, and put them where they are.
        self.vouched = np.zeros(len(instances.names), bool)
        self.vouched[[row for row, better, _ in known if lattice.labels[row, better]]] = True
        self._views = [
            diags_array(np.sqrt(rarity) * (instances.views == view)) for view in range(PARTIAL_VIEWS) if known
        ]
        self._known = self._described(instances.traits[self._problems])

    def consult(self, traits: csr_array, candidates: Ints) -> tuple[Floats, Ints]:
        """For each candidate, a likelihood ratio, and for how many like instances it was chosen."""
        if not len(self._problems):
            return np.ones(candidates.shape, np.float32), np.zeros(candidates.shape, np.int32)
        views = list(zip(self._described(traits), self._known, strict=True))
        shown = sum(
            np.maximum.outer(np.diff(ours.indptr) > 0, np.diff(theirs.indptr) > 0) * 1.0
            for ours, theirs in views
        )
        similarity = sum((ours @ theirs.T).toarray() for ours, theirs in views) / np.maximum(shown, 1)
        nearest = np.argsort(-similarity, axis=1, kind="stable")[:, :NEAREST_CHOICES]
        similarity = np.take_along_axis(similarity, nearest, axis=1)[:, None, :]
        better, worse = (side[nearest][:, None, :] for side in (self._better, self._worse))
        far_better, far_worse = (
            1 - self._lattice.proximity(candidates[:, :, None], s) for s in (better, worse)
        )
        weights = relevance(similarity) * (similarity >= ALIKE)
        likelihood = np.exp(log_likelihood(far_better, far_worse, weights)).mean(axis=-1)
        agreeing = (candidates[:, :, None] == better) & (similarity >= ALIKE)
        # One instance can have several preferences, which lie side by side.
        problems = self._problems[nearest][:, None, :]
        repeated = np.zeros_like(agreeing)
        repeated[..., 1:] = agreeing[..., :-1] & (problems[..., 1:] == problems[..., :-1])
        return floats(likelihood / likelihood.max(axis=1, keepdims=True)), ints(
            (agreeing & ~repeated).sum(axis=2)
        )

    def _described(self, traits: csr_array) -> list[csr_array]:
        vectors = [csr_array(traits @ view) for view in self._views]
        for vector in vectors:
            vector.eliminate_zeros()
        return [sparse_unit_rows(vector) for vector in vectors]


T = TypeVar("T")
R = TypeVar("R")

ERROR_RATE = 0.04  # the share of categorised instances taken to be misfiled, before any evidence
MOST_EXAMPLES = 4000
VOUCHED_WEIGHT = 3
VOUCHED_DOUBT = 0.1  # the share of the error rate that remains once a person has filed an instance
CHOSEN_FLOOR = 0.02  # the least chance of a category that people chose for like instances
# Names and definitions decide for an instance that few examples are as unfamiliar as, within a margin.
NOVELTY_MARGIN, MOST_NOVELTY, NOVELTY_DECAY = 1.3, 0.9, 1.5
HINT_SHARPNESS = 2
FOLDS = 6
JUDGES = 2  # the models that leave each fold out
BLOCK = 512  # instances that are measured together
SIMILAR = 8  # neighbours that are shown
NEARNESS = FitSettings(epochs=4, most_steps=150, rate=0.1, linear_prior=2.0, hidden_prior=4.0)
CATEGORY = FitSettings(epochs=25, most_steps=400, rate=0.02, linear_prior=3.0, hidden_prior=3.0)


class Judgement(NamedTuple):
    """The classifier's results, a row for each instance, with its candidates in order of probability."""

    categories: Ints
    probabilities: Floats
    filed: Mask
    chosen: Ints  # for how many like instances people chose it
    misfiled: Floats  # the probability that the category it has is a mistake
    similar: Ints
    similarities: Floats
    fit: Floats  # of each candidate, for the NoveltyModel


class _MeasuredBatch(NamedTuple):
    """A batch with its evidence measured."""

    measured: Measurements
    mistakes: Floats  # the chance of the categories that it has, were each candidate true and it misfiled
    favour: Floats  # from what people chose for like instances
    chosen: Ints
    familiarity: Floats  # how like its nearest neighbour it is
    similar: Ints
    similarities: Floats


class Classifier:
    """A judge of every instance's category, fitted when it is made.

    Needs a category and an instance. `checkpoint` hears the share done, and may raise to stop the work.
    """

    def __init__(
        self,
        instances: InstanceTraits,
        without: Collection[EvidenceSource] = (),
        checkpoint: Callable[[float], None] = lambda _: None,
        meanings: Meanings | None = None,
    ) -> None:
        self._checkpoint = checkpoint
        self.index = index = EvidenceIndex(instances, without, meanings)
        self._features = Features(index)
        self._past_choices = _PastChoices(instances, index.neighbours.rarity)
        checkpoint(0.3)
        known = sorted(np.flatnonzero(instances.categorised).tolist(), key=lambda row: lot(index.names[row]))
        if len(known) > MOST_EXAMPLES:
            known.sort(key=lambda row: not self._past_choices.vouched[row])
        taught = ints(sorted(known[:MOST_EXAMPLES]))
        self._folds = np.full(len(index.names), -1)
        self._folds[known[:MOST_EXAMPLES]] = np.arange(len(taught)) % FOLDS
        rest = ints(np.flatnonzero(self._folds < 0))
        # With nothing to learn from, any instance will do to lay out the starting weights.
        taught, rest = (taught, rest) if len(taught) else (rest[:1], rest[1:])

        batches = self._each(index.batch, _blocks(taught), 0.35)
        self._nearness = self._learn_nearness(batches)
        cases = self._each(self._case, batches, 0.45)
        self._familiarities = np.sort(np.concatenate([case.familiarity for case in cases]))
        self._choices = self._learn_categories(cases, self._folds[taught], self._past_choices.vouched[taught])
        judged = [self._judge(case, batch.selves) for case, batch in zip(cases, batches, strict=True)]
        judged += self._each(
            lambda rows: self._judge(self._case(index.batch(rows)), rows), _blocks(rest), 0.7
        )
        order = np.argsort(np.concatenate([taught, rest]))
        self.judgement = Judgement(*(np.concatenate(parts)[order] for parts in zip(*judged, strict=True)))
        self.novelty = self._learn_novelty(taught)

    def judge(
        self,
        ontology: Ontology,
        name: str,
        facts: Collection[Fact] | None = None,
        edited: Collection[str] = (),
    ) -> Judgement:
        """The judgement of one instance as a later state of the ontology, or the facts, describe it."""
        describer = self.index.instances.describer.later(ontology)
        if facts is not None:
            describer.suppose(name, facts)
        batch = self.index.observe(describer, [name], edited)
        described = describer.surroundings(name).facts
        structure = self.index.structure
        case = self._case(batch, lambda _, rows: structure.probe(name, described, rows.astype(np.intp)))
        return self._judge(case, batch.selves)

    def judge_without(self, rows: Ints, absent: Sequence[Collection[int]]) -> Judgement:
        """The judgement of some indexed instances, each as if its `absent` rows had no category."""

        def judged(places: Ints) -> Judgement:
            batch = self.index.batch(rows[places], [absent[place] for place in places])
            return self._judge(self._case(batch), batch.selves)

        blocks = self._each(judged, _blocks(ints(range(len(rows)))), 0.9)
        return Judgement(*map(np.concatenate, zip(*blocks, strict=True)))

    def _learn_novelty(self, rows: Ints) -> NoveltyModel:
        filed, fit = self.judgement.filed[rows], self.judgement.fit[rows]
        homes = self.judgement.categories[rows, filed.argmax(axis=1)]
        # One that is the only member of its category is judged as the first of its kind already.
        useful = np.flatnonzero(
            filed.any(axis=1) & ~filed.all(axis=1) & (self.index.lattice.sizes[homes] > 1)
        )
        return learn_novelty(
            fit[useful, filed.argmax(axis=1)[useful]], fit[useful, filed.argmin(axis=1)[useful]]
        )

    def _learn_nearness(self, batches: Sequence[Batch]) -> ChoiceModel:
        """Neighbourhood components analysis: weigh the views so that the nearest share a category."""
        labels, parts = self.index.lattice.labels, []
        for batch in batches:
            pairs = batch.labels[np.repeat(np.arange(len(batch.names)), batch.neighbours.shape[1])]
            alike = pairs.multiply(labels[batch.neighbours.ravel()]).sum(axis=1) > 0
            parts.append((batch.cosines, batch.neighbours >= 0, alike.reshape(batch.neighbours.shape) + 0.01))
        examples = Examples(*(floats(np.concatenate(part)) for part in zip(*parts, strict=True)))
        useful = ints(np.flatnonzero((examples.likelihood * examples.multiplicity).max(axis=1) > 1))
        return learn(examples, useful, np.full(PARTIAL_VIEWS, 2, np.float32), NEARNESS, seed=0)

    def _learn_categories(
        self, cases: Sequence[_MeasuredBatch], folds: Ints, vouched: Mask
    ) -> list[ChoiceModel]:
        """A model for each fold, without it and the next. Each allows that some of its examples are mistakes.

        Those that people have vouched for are surer and count for more, so their choices tune the weights.
        """
        filed = np.concatenate([case.measured.shortlist.filed for case in cases])
        mistakes = np.concatenate([case.mistakes for case in cases])
        # A shortlist always has the instance's own category. Unless that is weighed as if drawn like the
        # rest (McFadden's correction), a model learns that whatever has no business there is the answer.
        inverse_chance = np.concatenate([case.measured.shortlist.inverse_chance for case in cases])
        mistakes *= (inverse_chance * filed).max(axis=1, keepdims=True)
        doubt = ERROR_RATE * np.where(vouched, VOUCHED_DOUBT, 1)[:, None]
        examples = Examples(
            np.concatenate([case.measured.features for case in cases]),
            inverse_chance,
            floats((1 - doubt) * filed + doubt * mistakes + 1e-7),
        )

        def learn_without(fold: int) -> ChoiceModel:
            rows = np.flatnonzero((folds >= 0) & ~_left_out(folds, fold))
            rows = np.repeat(rows, np.where(vouched[rows], VOUCHED_WEIGHT, 1))
            return learn(examples, ints(rows), cases[0].measured.start, CATEGORY, seed=fold)

        return self._each(learn_without, range(FOLDS), 0.6)

    def _case(self, batch: Batch, mapper: Mapper | None = None) -> _MeasuredBatch:
        def indexed(places: Ints, rows: Ints) -> Floats:
            return self.index.structure.pairs(batch.selves[places].astype(np.intp), rows.astype(np.intp))

        pull = softmax(self._nearness.scores(batch.cosines), floats(batch.neighbours >= 0))
        measured = self._features.measure(batch, pull, mapper or indexed)
        shortlist = measured.shortlist
        label = np.take_along_axis(shortlist.categories, shortlist.filed.argmax(axis=1)[:, None], axis=1)
        mistakes = self.index.lattice.mistakes(shortlist.categories, label) * ~shortlist.filed
        nearest = np.argsort(-pull, axis=1, kind="stable")[:, :SIMILAR]
        similar = np.take_along_axis(batch.neighbours, nearest, axis=1)
        shown = np.maximum((batch.cosines.max(axis=1) > 0).sum(axis=1), 1)
        alike = np.take_along_axis(batch.cosines.sum(axis=2), nearest, axis=1) / shown[:, None]
        familiarity = batch.cosines.mean(axis=2).max(axis=1)
        favour, chosen = self._past_choices.consult(batch.traits, shortlist.categories)
        return _MeasuredBatch(
            measured, mistakes, favour, chosen, familiarity, similar, floats(np.minimum(alike, 1))
        )

    def _judge(self, case: _MeasuredBatch, selves: Ints) -> Judgement:
        shortlist, features, _, hinted, grounded, fit = case.measured
        categories, filed, multiplicity = shortlist.categories, shortlist.filed, shortlist.multiplicity
        folds = np.where(selves >= 0, self._folds[selves], -1)
        learned = np.zeros_like(multiplicity)
        for fold, choice in enumerate(self._choices):
            rows = _left_out(folds, fold) | (folds < 0)
            learned[rows] += softmax(choice.scores(features[rows]), multiplicity[rows])
        learned /= np.where(folds < 0, FOLDS, JUDGES)[:, None]
        # What people chose for like instances stands a chance, however sure the evidence is of another.
        learned = (learned + CHOSEN_FLOOR * (case.chosen > 0)) * case.favour
        learned /= np.maximum((learned * multiplicity).sum(axis=1, keepdims=True), 1e-30)
        # The examples say little of an instance that is stranger than all of them, such as the first of
        # its kind. There, names and definitions count for more.
        as_strange = np.searchsorted(self._familiarities, NOVELTY_MARGIN * case.familiarity, side="right")
        defined = softmax(HINT_SHARPNESS * hinted + np.log(case.favour + 1e-30), multiplicity)
        novelty = (MOST_NOVELTY * defined.max(axis=1) / (1 + as_strange) ** NOVELTY_DECAY)[:, None]
        probabilities = (1 - novelty) * learned + novelty * defined
        wrong = ERROR_RATE * (probabilities * multiplicity * case.mistakes * grounded).sum(axis=1)
        right = (1 - ERROR_RATE) * ((learned + novelty * defined * (defined > 0.5)) * filed).sum(axis=1)
        misfiled = filed.any(axis=1) * wrong / np.maximum(wrong + right, 1e-30)
        # A category that is listed only because the instance is filed there must not lead its suggestions.
        probabilities *= shortlist.drawn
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
            np.take_along_axis(fit, order[:, :, None], axis=1),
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
