"""Parents for new categories, and doubts about old ones, from a model fitted to the open hierarchy."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.special import logsumexp

from marshal_core.curation.evidence.arrays import Floats, Ints, Mask, floats, ints
from marshal_core.curation.evidence.choice import Examples, FitSettings, learn
from marshal_core.curation.placing.features import NEW, NumberedHierarchy, Options
from marshal_core.model.advice import Scored, TermText
from marshal_core.text.noun_phrases import nouns

MOST_EXAMPLES = 2000
MOST_PARENTS = 5
# Before the hierarchy has been seen: the share of its categories that are misplaced, and of new terms that
# belong nowhere in a large one.
_MISPLACED, _FOREIGN = 0.03, 0.1
_FOR_NEW_TERMS = FitSettings(epochs=15, most_steps=600, rate=0.02, linear_prior=15, hidden_prior=12)
_FOR_DOUBTS = _FOR_NEW_TERMS._replace(linear_prior=30, hidden_prior=1e3)
_STANDS_OUT = 8  # the odds of a category that counts towards the rate of mistakes
_FAINTEST, _SUREST = 0.1, 0.97
_ONLY_CHILD, _BRANCH = 0.1, 0.03  # what their odds of being misplaced are multiplied by

_Scorer = Callable[[Floats], Floats]


class Doubt(NamedTuple):
    """A category that does not seem to belong under its parent, with the better ones."""

    category: str
    confidence: float
    parents: tuple[Scored, ...]


class _Model(NamedTuple):
    """The scores of a term's options, on a scale with that of belonging under none of them."""

    scorer: _Scorer
    none: float

    def shares(self, options: Options) -> Floats:
        scores = np.where(options.possible, self.scorer(options.features), -np.inf)
        return floats(np.exp(scores - np.logaddexp(logsumexp(scores, axis=1, keepdims=True), self.none)))


class Placer:
    """A model of where terms go. Each category that has a parent is taken out, to predict its place."""

    def __init__(self, hierarchy: NumberedHierarchy) -> None:
        self.hierarchy = hierarchy
        placed = np.flatnonzero(np.diff(hierarchy.up.indptr))
        self._examples = ints(np.sort(np.random.default_rng(0).permutation(placed)[:MOST_EXAMPLES]))
        self._defined = any(text.definition for text in hierarchy.texts)
        self._models: dict[bool, _Model] = {}

    def parents(self, texts: Sequence[TermText]) -> list[tuple[Scored, ...]]:
        """The likeliest parents of terms that are not in the hierarchy."""
        found: dict[int, tuple[Scored, ...]] = {}
        for defined in (False, True):
            rows = [
                row for row, text in enumerate(texts) if defined == (self._defined and bool(text.definition))
            ]
            if rows and len(self._examples):
                asked = [texts[row] if defined else TermText(texts[row].label) for row in rows]
                options = self.hierarchy.options(asked, ints(np.full(len(rows), NEW)))
                shares = self._model(defined).shares(options)
                found |= zip(rows, map(self._ranked, options.parents, shares), strict=True)
        return [found.get(row, ()) for row in range(len(texts))]

    def prepare(self) -> None:
        """Fit now what a name that is being typed will need."""
        if len(self._examples):
            self._model(False)

    def doubts(self, among: Collection[str]) -> list[Doubt]:
        """Those of some categories that may have come under their one parent by mistake."""
        hierarchy = self.hierarchy
        judged = ints(
            np.flatnonzero((np.diff(hierarchy.up.indptr) == 1) & [name in among for name in hierarchy.names])
        )
        if not len(judged):
            return []
        # A linear model cannot learn the very mistakes that it is to find.
        examples = self._options(self._defined)
        scorer = self._fitted(examples, [(np.ones(len(self._examples), bool), _FOR_DOUBTS)])
        found = [each for part in self._judged(judged, examples) for each in self._odds(scorer, *part)]
        # Where few categories stand out, those that do are more often quirks than mistakes.
        rate = (sum(odds > _STANDS_OUT for _, odds, _ in found) + 1) / (len(found) + 1 / _MISPLACED)
        even = float(np.clip(0.15 / rate, 5, 30))
        doubts = (
            Doubt(hierarchy.names[n], min(odds / (odds + even), _SUREST), best) for n, odds, best in found
        )
        return [doubt for doubt in doubts if doubt.confidence >= _FAINTEST and doubt.category in among]

    def _judged(self, judged: Ints, examples: Options) -> Iterator[tuple[Ints, Options]]:
        yield self._examples, examples
        rest = np.setdiff1d(judged, self._examples)
        for start in range(0, len(rest), MOST_EXAMPLES):
            own = rest[start : start + MOST_EXAMPLES]
            yield own, self.hierarchy.options([self.hierarchy.texts[n] for n in own], own)

    def _odds(
        self, scorer: _Scorer, own: Ints, options: Options
    ) -> Iterator[tuple[int, float, tuple[Scored, ...]]]:
        """How much likelier each category's parent is as a mistake than as the right one.

        A mistake is taken to land anywhere, or as often in a branch beside the right parent. A parent that is
        only too wide or too narrow is no mistake.
        """
        hierarchy, shares = self.hierarchy, _Model(scorer, -1e9).shares(options)
        inner = floats(~hierarchy.is_leaf)
        beside = np.maximum(hierarchy.up @ (hierarchy.below @ inner) - hierarchy.below @ inner - inner, 1)
        rows = np.flatnonzero(
            (options.present & options.possible).sum(axis=1) * np.diff(hierarchy.up.indptr)[own] == 1
        )
        homes, others = options.parents[rows, options.present[rows].argmax(axis=1)], options.parents[rows]
        apart = ~self._kin(homes, others)
        near = _cells(hierarchy.above[homes] @ hierarchy.down, others)
        chances = apart * (0.5 / inner.sum() + 0.5 * near / beside[others])
        odds = (shares[rows] * chances).sum(axis=1) / np.maximum(
            (shares * options.present)[rows].sum(axis=1), 1e-12
        )
        # A parent is made for its only child, and a branch has been seen by all who filed under it.
        odds *= np.where(np.diff(hierarchy.down.indptr)[homes] > 1, 1, _ONLY_CHILD)
        odds *= np.where(hierarchy.is_leaf[own[rows]], 1, _BRANCH)
        worded = np.array([bool(nouns(text.label)) for text in hierarchy.texts])
        odds *= worded[own[rows]] & worded[homes]
        for row, ratio, parents, elsewhere in zip(rows, odds.tolist(), others, apart, strict=True):
            better = shares[row] * elsewhere
            yield int(own[row]), ratio, self._ranked(parents, better) if ratio > 0.5 else ()

    def _kin(self, categories: Ints, others: Ints) -> Mask:
        """Whether each of a row's others is its category, or above or below it."""
        line = self.hierarchy.above[categories] + self.hierarchy.below[categories]
        return np.asarray(_cells(line, others) | (others == categories[:, None]))

    def _options(self, defined: bool) -> Options:
        texts = (self.hierarchy.texts[number] for number in self._examples)
        return self.hierarchy.options([t if defined else TermText(t.label) for t in texts], self._examples)

    def _model(self, defined: bool) -> _Model:
        if defined not in self._models:
            examples, leaves = self._options(defined), self.hierarchy.is_leaf[self._examples]
            # A new term is most like the leaves, and the others have more to teach.
            fits = (leaves, _FOR_NEW_TERMS), (np.ones_like(leaves), _FOR_NEW_TERMS._replace(hidden_prior=6))
            scorer = self._fitted(examples, fits)
            self._models[defined] = _Model(scorer, self._score_of_none(scorer, examples))
        return self._models[defined]

    def _fitted(self, options: Options, fits: Sequence[tuple[Mask, FitSettings]]) -> _Scorer:
        """The mean of some models, each fitted to some of the examples."""
        mistaken = _MISPLACED / max(int((~self.hierarchy.is_leaf).sum()), 1)
        examples = Examples(options.features, floats(options.possible), floats(options.present + mistaken))
        start = options.prior * _trust(options, examples)
        models = [learn(examples, ints(np.flatnonzero(rows)), start, settings, 0) for rows, settings in fits]
        return lambda features: floats(np.mean([model.scores(features) for model in models], axis=0))

    def _score_of_none(self, scorer: _Scorer, options: Options) -> float:
        """The score that best tells the examples from themselves without their own line of descent."""
        scores = np.where(options.possible, scorer(options.features), -1e4)
        homes = options.parents[np.arange(len(scores)), options.present.argmax(axis=1)]
        whole = logsumexp(scores, axis=1)
        foreign = logsumexp(
            np.where(self._kin(homes, options.parents) | options.present, -1e4, scores), axis=1
        )
        levels = np.linspace(whole.min() - 6, whole.max(), 80)[:, None]
        share = _FOREIGN + 10 / (10 + len(scores))  # A small hierarchy lacks a place for more.
        losses = np.logaddexp(0, levels - whole) + share * np.logaddexp(0, foreign - levels)
        return float(levels[losses.sum(axis=1).argmin(), 0])

    def _ranked(self, parents: Ints, shares: Floats) -> tuple[Scored, ...]:
        best = np.argsort(-shares, kind="stable")[:MOST_PARENTS]
        return tuple(
            Scored(self.hierarchy.names[parents[at]], float(shares[at])) for at in best if shares[at] > 0
        )


def _trust(options: Options, examples: Examples) -> float:
    """How far the prior holds for these names, from little for mere codes to fully."""
    scores = np.where(options.possible, options.features @ options.prior, -1e4)

    def fit(trust: float) -> float:
        return float((logsumexp(trust * scores, 1, examples.likelihood) - logsumexp(trust * scores, 1)).sum())

    return max((0.1, 0.25, 0.5, 0.75, 1.0), key=fit)


def _cells(matrix: csr_array, columns: Ints) -> Mask:
    """Whether each row has an entry at each of its own columns."""
    rows = np.repeat(np.arange(len(columns)), columns.shape[1])
    return np.asarray(matrix[rows, columns.ravel()] > 0).reshape(columns.shape) if len(rows) else columns > 0
