"""Which instances are misfiled, alone or together.

Instances that were misfiled together vouch for each other. So those of one category that lean towards the
same other are judged again, as if none of them had been filed.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from marshal_core.curation.evidence.arrays import Floats, Ints, floats, ints
from marshal_core.curation.evidence.classifier import Classifier, Judgement
from marshal_core.curation.evidence.instances import LONE_MEMBER

FAINTEST_FLAG = 0.1
LIKELY = 0.5
# An instance leans towards a rival that has this chance, and this share of its own category's.
LEAST_CHANCE, LEAST_SHARE = 0.05, 0.35
# The log odds for the rival that a member must have once the group is left out: at least, and always enough.
LEAST_ODDS, ENOUGH_ODDS = 1, 3
MOST_JUDGED = 48  # of one group
MOST_GROUPS = 200


class Doubt(NamedTuple):
    """Some rows of the index that may not belong in `home`. Several share a `rival`, with its chance."""

    rows: tuple[int, ...]
    home: int
    confidence: float
    rival: int
    chance: float


Move = tuple[int, int]  # from a category to its rival


def doubts(classifier: Classifier) -> list[Doubt]:
    """Every doubt, each instance in one at most."""
    judgement, sizes = classifier.judgement, classifier.index.lattice.sizes
    rows = np.flatnonzero(judgement.misfiled >= FAINTEST_FLAG).tolist()
    singles = [single_doubt(judgement, row, sizes) for row in rows]
    found: dict[Move, Doubt] = {}
    taken: set[int] = set()
    for group in sorted(_groups(classifier), key=lambda group: -group.confidence):
        # Those that were left behind look misfiled in turn, and a faint group must not hide a sure flag.
        alone = judgement.misfiled[list(group.rows)].max()
        telling = group.confidence >= LIKELY or (
            group.confidence >= FAINTEST_FLAG and alone < group.confidence
        )
        if telling and (group.rival, group.home) not in found and taken.isdisjoint(group.rows):
            found[group.home, group.rival] = group
            taken.update(group.rows)
    leaving = Counter[int]()
    for group in found.values():
        leaving[group.home] += len(group.rows) * (group.confidence >= LIKELY)
    mirrors = {(group.rival, group.home) for group in found.values() if group.confidence >= LIKELY}
    rest = []
    for single in sorted(singles, key=lambda single: -single.confidence):
        move = single.home, single.rival
        if single.rows[0] in taken or move in mirrors:
            continue
        if leaving[single.home] == sizes[single.home] - 1 > 0:
            # It is unlike its fellows because they are the strangers.
            single = single._replace(confidence=_alone(single.confidence, single.chance, LONE_MEMBER))
        leaving[single.home] += single.confidence >= LIKELY
        fellows = found.get(move)
        sure = min(single.confidence, single.chance) >= LIKELY
        if sure and (fellows is None or fellows.confidence >= LIKELY):
            found[move] = _joined(fellows, single) if fellows else single
        elif single.confidence >= FAINTEST_FLAG:
            rest.append(single)
    return [*found.values(), *rest]


def single_doubt(judgement: Judgement, row: int, sizes: Floats) -> Doubt:
    """The doubt about one filed instance, in the least likely of its categories."""
    categories, filed = judgement.categories[row], judgement.filed[row]
    home, place = int(categories[filed][-1]), int(filed.argmin())
    confidence, chance = float(judgement.misfiled[row]), float(judgement.probabilities[row, place])
    # What fits nowhere may only be unusual, while what plainly fits elsewhere is rarely so.
    confidence = _scaled(confidence, 0.15 + 2 * chance**2)
    if sizes[home] == 1:
        confidence = _alone(confidence, chance)
    return Doubt((row,), home, confidence, int(categories[place]), chance)


def _alone(confidence: float, chance: float, odds: float = 1) -> float:
    """An only member has no fellows to be unlike, so the doubt about it is never a likely one."""
    return 0.9 * LIKELY * chance * _scaled(confidence, odds)


def _scaled(confidence: float, odds: float) -> float:
    return odds * confidence / (odds * confidence + 1 - confidence)


def _joined(group: Doubt, single: Doubt) -> Doubt:
    size = len(group.rows)
    return group._replace(
        rows=group.rows + single.rows,
        confidence=(size * group.confidence + single.confidence) / (size + 1),
        chance=(size * group.chance + single.chance) / (size + 1),
    )


def _groups(classifier: Classifier) -> Iterator[Doubt]:
    before, lattice = classifier.judgement, classifier.index.lattice
    suspects = _suspects(classifier)
    # A member may lean another way while its fellows hold it back, so their neighbours are heard too.
    heard = {move: _with_fellows(before, move, rows) for move, rows in suspects.items()}
    groups = {}
    for move, rows, after in _judged_without(classifier, heard, suspects):
        odds = np.log((_chance(after, move[1]) + 1e-6) / (_chance(after, move[0]) + 1e-6))
        passed = odds > np.clip(np.sort(odds)[-2] / 2, LEAST_ODDS, ENOUGH_ODDS)
        sampled = len(rows) < len(heard[move])
        members = heard[move] if sampled and passed.mean() >= 0.9 else rows[passed].tolist()
        if len(members) > 1:
            groups[move] = members
    for (home, rival), rows, after in _judged_without(classifier, groups, groups):
        members, chance = groups[home, rival], float(_chance(after, rival).mean())
        lean = (_chance(before, rival, rows).mean() + 0.01) / (_chance(before, home, rows).mean() + 0.1)
        misfiled = np.clip(after.misfiled, 1e-7, 1 - 1e-5)
        odds = (
            0.35 * min(np.log(misfiled / (1 - misfiled)).mean(), 4)
            + 0.4 * math.log((chance + 0.01) / (1.02 - chance))
            + 0.6 * math.log(lean)
            + 0.4 * math.log(lattice.mistakes(ints([rival]), ints([home]))[0] + 1e-4)
            # Fewer are misfiled than not, and a category was hardly made for strangers alone.
            - 2.4 * np.clip(math.log(len(members) / (lattice.sizes[rival] + 0.01)), 0, 1.2)
            - 2.4 * (len(members) == lattice.sizes[home])
            - 1.2 * (len(members) == 2)
            - 0.4
        )
        yield Doubt(tuple(members), home, float(expit(odds)), rival, chance)


def _suspects(classifier: Classifier) -> dict[Move, list[int]]:
    """The members of each category that lean towards the same other, the clearest groups first."""
    judgement = classifier.judgement
    own = (judgement.probabilities * judgement.filed).sum(axis=1)
    bar = np.maximum(LEAST_CHANCE, LEAST_SHARE * own)
    others = judgement.probabilities * ~judgement.filed
    rows = np.flatnonzero((judgement.filed.sum(axis=1) == 1) & (others.max(axis=1) >= bar))
    categories = judgement.categories[rows]
    homes = categories[judgement.filed[rows]]
    places = (others[rows] * np.sqrt(classifier.index.lattice.mistakes(categories, homes[:, None]))).argmax(
        axis=1
    )
    found: dict[Move, list[int]] = {}
    for row, home, place in zip(rows.tolist(), homes.tolist(), places.tolist(), strict=True):
        if others[row, place] >= bar[row] and judgement.misfiled[row] > 0:
            found.setdefault((home, int(judgement.categories[row, place])), []).append(row)
    moves = [move for move, members in found.items() if len(members) > 1]
    moves.sort(key=lambda move: -_chance(judgement, move[1], ints(found[move])).mean())
    return {move: found[move] for move in moves[:MOST_GROUPS]}


def _with_fellows(judgement: Judgement, move: Move, rows: list[int]) -> list[int]:
    near = np.setdiff1d(judgement.similar[rows], [-1])
    fellows = (judgement.filed[near] == (judgement.categories[near] == move[0])).all(axis=1)
    fellows &= (judgement.misfiled[near] > 0) & (_chance(judgement, move[1], near) > LEAST_CHANCE)
    return sorted({*rows, *near[fellows].tolist()})


def _judged_without(
    classifier: Classifier, judged: Mapping[Move, list[int]], absent: Mapping[Move, list[int]]
) -> Iterator[tuple[Move, Ints, Judgement]]:
    """For each move, some or all of its `judged` rows, and their judgement without its `absent` ones."""
    samples = {move: rows[:: math.ceil(len(rows) / MOST_JUDGED)] for move, rows in judged.items()}
    if samples:
        pairs = [(row, {row, *absent[move]}) for move, rows in samples.items() for row in rows]
        whole = classifier.judge_without(ints([row for row, _ in pairs]), [gone for _, gone in pairs])
        start = 0
        for move, rows in samples.items():
            yield move, ints(rows), Judgement._make(part[start : start + len(rows)] for part in whole)
            start += len(rows)


def _chance(judgement: Judgement, category: int, rows: Ints | slice = slice(None)) -> Floats:
    return floats((judgement.probabilities[rows] * (judgement.categories[rows] == category)).sum(axis=1))
