"""Anomalies by omission score (the paper's experiment 2), with the remedy that its conclusion proposes."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

import numpy as np

from marshal_core.curation.paper.measure import G, Measure
from marshal_core.model.similarity import Rows, Scores

DEVIATIONS = 1.5
_NOISE = 1e-4


class Oddity(NamedTuple):
    row: int
    category: str
    omission: float
    rival: float  # its best fit with any other category

    @property
    def fits_elsewhere(self) -> bool:
        return self.rival > self.omission + _NOISE

    @property
    def confidence(self) -> float:
        return (1 + self.rival - self.omission) / 2 if self.fits_elsewhere else 0.25


def outliers(omissions: Scores) -> Rows:
    """The places of the omission scores that lie far below their mean, the lowest first."""
    places = np.flatnonzero(omissions < omissions.mean() - DEVIATIONS * omissions.std() - _NOISE)
    return places[np.argsort(omissions[places], kind="stable")]


def oddities(
    measure: Measure[G], members: Mapping[str, Rows], is_rival: Callable[[int, str], bool]
) -> Iterator[Oddity]:
    """Every category's outliers. `is_rival` says whether a row could be moved to a category."""
    groups = {category: measure.generalise(rows) for category, rows in members.items() if len(rows) > 1}
    odd: list[tuple[int, str, float]] = []
    for category, group in groups.items():
        omissions = measure.fit(group, members[category])
        odd += [(int(members[category][p]), category, float(omissions[p])) for p in outliers(omissions)]
    rows = np.array([row for row, _, _ in odd], np.intp)
    rivals = np.zeros(len(odd))
    for category, group in groups.items():
        fits = measure.fit(group, rows)
        for place in np.flatnonzero(fits > rivals):
            if is_rival(rows[place], category):
                rivals[place] = fits[place]
    return (Oddity(*found, rival) for found, rival in zip(odd, rivals.tolist(), strict=True))
