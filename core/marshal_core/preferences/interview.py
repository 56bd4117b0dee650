"""Help me choose: a few either/or questions that search the hierarchy for an instance's category."""

from __future__ import annotations

from collections.abc import Sequence
from enum import Enum, auto

import numpy as np

from marshal_core.model.advice import Scored
from marshal_core.model.ontology import Ontology
from marshal_core.preferences.inference import BETAS, LAPSE, Belief, Comparison, Reals, choice_probability

MOST_CANDIDATES = 400
CONTENDERS = 16
SURE = 0.9
# People ask for help where the suggestions did not convince them, so those count for less here.
TEMPER = 0.6


class Answer(Enum):
    FIRST = auto()
    SECOND = auto()
    NEITHER = auto()
    UNSURE = auto()


class Interview:
    """Each question is the one whose answer is expected to tell most. Either side may be a supercategory."""

    def __init__(self, ontology: Ontology, suggested: Sequence[Scored]) -> None:
        self._ontology = ontology
        prior = _prior(ontology, suggested)
        names = sorted(prior, key=lambda name: (-prior[name], name))[:MOST_CANDIDATES]
        self._belief = Belief(names, lambda a, b: 1 - ontology.proximity(a, b))
        self._belief.logs += np.log([[prior[name]] for name in names])
        self._asked: set[frozenset[str]] = set()
        self._unknown: set[str] = set()
        self.comparisons: list[Comparison[str]] = []

    def ranking(self) -> list[Scored]:
        chances, names = self._belief.posterior().sum(axis=1), self._belief.candidates
        return [Scored(names[place], float(chances[place])) for place in np.argsort(-chances, kind="stable")]

    @property
    def settled(self) -> bool:
        return self.ranking()[0].score >= SURE

    def question(self) -> tuple[str, str] | None:
        """Two categories, neither above the other, or None if there is nothing left to ask."""
        supers = self._ontology.supers
        contenders = [option.name for option in self.ranking()[:CONTENDERS]]
        above = sorted({name for contender in contenders for name in supers(contender)} - set(contenders))
        options = [name for name in (*contenders, *above[: 2 * CONTENDERS]) if name not in self._unknown]
        pairs = [
            (a, b)
            for place, a in enumerate(options)
            for b in options[place + 1 :]
            if a not in supers(b) and b not in supers(a) and frozenset((a, b)) not in self._asked
        ]
        return pairs[int(self._information(pairs).argmax())] if pairs else None

    def answer(self, question: tuple[str, str], answer: Answer) -> None:
        self._asked.add(frozenset(question))
        if answer is Answer.NEITHER:
            under = [not self._ontology.supers(name).isdisjoint(question) for name in self._belief.candidates]
            self._belief.logs[under] += np.log(LAPSE)
        elif answer is Answer.UNSURE:
            self._unknown.add(question[1])
        else:
            self.comparisons.append(Comparison(*(question if answer is Answer.FIRST else question[::-1])))
            self._belief.observe(self.comparisons[-1])

    def _information(self, pairs: Sequence[tuple[str, str]]) -> Reals:
        """The mutual information between each question's answer and the ideal category."""
        posterior = self._belief.posterior()
        likely = np.argsort(-posterior.sum(axis=1), kind="stable")[:120]
        beta, weights = posterior.sum(axis=0) @ BETAS, posterior[likely].sum(axis=1)
        weights /= weights.sum()
        first, second = (
            np.array([self._belief.distances(pair[side])[likely] for pair in pairs]) for side in (0, 1)
        )
        chances = LAPSE + (1 - 2 * LAPSE) * choice_probability(beta, first, second)
        return np.asarray(_entropy(chances @ weights) - _entropy(chances) @ weights).round(9)


def _prior(ontology: Ontology, suggested: Sequence[Scored]) -> dict[str, float]:
    """The suggestions, flattened, with some chance for every other category and more for their kin."""
    known = [option for option in suggested if option.name in ontology.categories]
    floor = 0.1 / max(len(ontology.categories), 1)
    prior = {}
    for name in ontology.categories:
        used = 1 if ontology.members(name) else 0.05 if ontology.children(name) else 0.4
        kinship = sum(option.score * ontology.proximity(name, option.name) ** 2 for option in known[:3])
        prior[name] = floor * used * (1 + 6 * kinship)
    for option in known:
        prior[option.name] += option.score**TEMPER
    return prior


def _entropy(chance: Reals) -> Reals:
    return np.asarray(-chance * np.log(chance) - (1 - chance) * np.log(1 - chance))
