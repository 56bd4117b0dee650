"""The either/or questions of Help me choose, which search the hierarchy for an instance's category."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from enum import Enum, auto
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from marshal_core.model.advice import Scored
from marshal_core.model.facts import Fact
from marshal_core.model.names import Kind, Ref
from marshal_core.model.ontology import Ontology
from marshal_core.preferences.inference import BETAS, LAPSE, Belief, PairChoice, Reals, choice_probability
from marshal_core.text.wording import display, fact_text

MOST_CANDIDATES = 400
CONTENDERS = 16
SURE = 0.9
# People ask for help where the suggestions did not convince them, so those count for less here.
TEMPER = 0.6
# How readily someone answers "neither" when it is under neither: some never do, and pick the nearer.
CANDOUR = np.array([0.03, 0.5, 0.9])


class Answer(Enum):
    """What a person says to an either/or question."""

    FIRST = auto()
    SECOND = auto()
    NEITHER = auto()
    UNSURE = auto()


class Interview:
    """A search for an instance's category by asking.

    Each question is the one whose answer is expected to tell most. Either side may be a supercategory.
    """

    def __init__(self, ontology: Ontology, suggested: Sequence[Scored]) -> None:
        self._ontology = ontology
        prior = _prior(ontology, suggested)
        names = sorted(prior, key=lambda name: (-prior[name], name))[:MOST_CANDIDATES]
        self._belief = Belief(names, lambda a, b: 1 - ontology.proximity(a, b))
        self._belief.logs += np.log([[prior[name]] for name in names])
        self._candour = np.zeros((len(names), len(CANDOUR)))
        self._under = cache(lambda side: np.array([side in ontology.supers(name) for name in names]))
        self._asked: set[frozenset[str]] = set()
        self._unknown: set[str] = set()
        self.comparisons: list[PairChoice[str]] = []

    def ranking(self) -> list[Scored]:
        """The candidate categories, the likeliest first."""
        chances, names = self._posterior()[0], self._belief.candidates
        return [Scored(names[place], float(chances[place])) for place in np.argsort(-chances, kind="stable")]

    @property
    def is_sure(self) -> bool:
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
        """Take in the answer to a question."""
        self._asked.add(frozenset(question))
        if answer is Answer.UNSURE:
            self._unknown.add(question[1])
            return
        neither = np.where(self._within(question)[:, None], LAPSE, CANDOUR)
        self._candour += np.log(neither if answer is Answer.NEITHER else 1 - neither)
        if answer is not Answer.NEITHER:
            self.comparisons.append(PairChoice(*(question if answer is Answer.FIRST else question[::-1])))
            self._belief.observe(self.comparisons[-1])

    def _within(self, question: tuple[str, str]) -> NDArray[np.bool_]:
        return np.asarray(self._under(question[0]) | self._under(question[1]))

    def _posterior(self) -> tuple[Reals, float, float]:
        """The chance of each candidate, and the expected precision and candour."""
        precise, candid = self._belief.posterior(), np.exp(self._candour - self._candour.max())
        chances = precise.sum(axis=1) * candid.sum(axis=1)
        beta, candour = candid.sum(axis=1) @ precise @ BETAS, precise.sum(axis=1) @ candid @ CANDOUR
        return chances / chances.sum(), beta / chances.sum(), candour / chances.sum()

    def _information(self, pairs: Sequence[tuple[str, str]]) -> Reals:
        """The mutual information between each question's answer and the ideal category."""
        chances, beta, candour = self._posterior()
        likely = np.argsort(-chances, kind="stable")[:150]
        weights = chances[likely] / chances[likely].sum()
        a, b = (np.array([self._belief.distances(pair[side])[likely] for pair in pairs]) for side in (0, 1))
        first = LAPSE + (1 - 2 * LAPSE) * choice_probability(beta, a, b)
        neither = np.where([self._within(pair)[likely] for pair in pairs], LAPSE, candour)
        answers = np.stack([(1 - neither) * first, (1 - neither) * (1 - first), neither])
        return np.asarray(_entropy(answers @ weights) - _entropy(answers) @ weights).round(9)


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


def _entropy(chances: Reals) -> Reals:
    return np.asarray(-(chances * np.log(chances)).sum(axis=0))


PROFILED = 24


class CategoryProfile(NamedTuple):
    """A category's usual facts and a few of its members, in words."""

    traits: tuple[str, ...]
    examples: tuple[str, ...]


def contrast(
    ontology: Ontology, one: str, other: str, judged: str = ""
) -> tuple[CategoryProfile, CategoryProfile]:
    """The usual facts of each category, those that the other lacks first. `judged` is no example."""
    members = [_members(ontology, category, judged) for category in (one, other)]
    shares = [_shares(ontology, names) for names in members]

    def profile(side: int) -> CategoryProfile:
        own, rival = shares[side], shares[1 - side]
        usual = sorted(
            (f for f in own if own[f] >= 0.5), key=lambda f: (rival.get(f, 0) - own[f], f.sort_key())
        )
        examples = (
            display(ontology, Ref(Kind.INSTANCE, name))
            for name in members[side][:: len(members[side]) // 3 + 1]
        )
        return CategoryProfile(tuple(fact_text(ontology, fact) for fact in usual[:4]), tuple(examples))

    return profile(0), profile(1)


def _members(ontology: Ontology, category: str, judged: str) -> list[str]:
    names = sorted(ontology.extension(category) - {judged})
    return names[:: max(len(names) // PROFILED, 1)]


def _shares(ontology: Ontology, names: list[str]) -> dict[Fact, float]:
    def pattern(fact: Fact, name: str) -> Fact:
        return Fact(fact.predicate, tuple("it" if arg == name else "something" for arg in fact.args))

    counts = Counter(
        p for name in names for p in {pattern(fact, name) for fact in ontology.facts_about(name)}
    )
    return {fact: count / len(names) for fact, count in counts.items()}
