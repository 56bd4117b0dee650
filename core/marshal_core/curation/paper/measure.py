"""What the three tasks need of a similarity, and the portfolio that averages two of them."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Generic, Protocol, TypeVar

from marshal_core.model.facts import Fact
from marshal_core.model.similarity import Rows, Scores, Similarity

G = TypeVar("G")
H = TypeVar("H")


class Measure(Similarity, Protocol[G]):
    """A similarity that can also generalise a group of instances into a G."""

    def generalise(self, rows: Rows) -> G: ...

    def fit(self, group: G, rows: Rows) -> Scores:
        """Each row's similarity to the group without that row: for a member, its omission score."""

    def likeness(self, group: G, others: Sequence[G]) -> Scores: ...


@dataclass(frozen=True)
class Portfolio(Generic[G, H]):
    """The mean of two measures over the same names."""

    one: Measure[G]
    other: Measure[H]

    def pairs(self, base: Rows, target: Rows) -> Scores:
        return _mean(self.one.pairs(base, target), self.other.pairs(base, target))

    def probe(self, name: str, facts: Collection[Fact], target: Rows) -> Scores:
        return _mean(self.one.probe(name, facts, target), self.other.probe(name, facts, target))

    def generalise(self, rows: Rows) -> tuple[G, H]:
        return self.one.generalise(rows), self.other.generalise(rows)

    def fit(self, group: tuple[G, H], rows: Rows) -> Scores:
        return _mean(self.one.fit(group[0], rows), self.other.fit(group[1], rows))

    def likeness(self, group: tuple[G, H], others: Sequence[tuple[G, H]]) -> Scores:
        return _mean(
            self.one.likeness(group[0], [first for first, _ in others]),
            self.other.likeness(group[1], [second for _, second in others]),
        )


def _mean(one: Scores, other: Scores) -> Scores:
    return (one + other) / 2
