"""Which category a group still lacks, going by groups like it.

A group is the instances that play one role towards one partner, such as the sensors of one air handler.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numba import njit
from scipy.sparse import csr_array

from marshal_core.analogy.sage import Role
from marshal_core.curation.evidence.arrays import Floats, Ints, Rows, floats, incidence, ints, ragged
from marshal_core.curation.evidence.lattice import Lattice
from marshal_core.curation.evidence.traits import Observer

MOST_PRECEDENTS = 256
MOST_VOTES = 12


class Group(NamedTuple):
    role: Role
    partner: int  # its category, or -1
    members: tuple[int, ...]  # their categories in order, or -1


class Groups(NamedTuple):
    members: Rows  # categories with their counts
    partners: Ints
    sizes: Floats
    unknown: Floats


class Gaps:
    def __init__(self, observer: Observer, lattice: Lattice, names: Sequence[str]) -> None:
        self._lattice = lattice
        known = self._groups(observer, names)
        by_role: dict[Role, dict[Group, int]] = {}
        for group in known.values():
            counts = by_role.setdefault(group.role, {})
            counts[group] = counts.get(group, 0) + 1
        precedents: list[Group] = []
        self._spans: dict[Role, tuple[int, int]] = {}
        for role, counts in by_role.items():
            commonest = sorted(counts, key=counts.__getitem__, reverse=True)[:MOST_PRECEDENTS]
            self._spans[role] = (len(precedents), len(precedents) + len(commonest))
            precedents += commonest
        numbers = {group: number for number, group in enumerate(precedents)}
        self._counts = floats([by_role[group.role][group] for group in precedents])
        self._precedents = self._packed(precedents)
        self._own = {key: numbers[group] for key, group in known.items() if group in numbers}

    def votes(self, observer: Observer, names: Sequence[str]) -> csr_array:
        """For each instance, the share of its groups' precedents that have each category in its place."""
        groups: dict[Group, int] = {}
        found = self._groups(observer, names)
        numbers = {key: groups.setdefault(group, len(groups)) for key, group in found.items()}
        questions: dict[tuple[int, ...], int] = {}
        owns: dict[tuple[int, ...], int] = {}
        rows = []
        for name in names:
            label, links = self._category(observer, name), observer.surroundings(name).links
            keys = [key for key in dict.fromkeys(links) if key in numbers and key[0] in self._spans]
            # A group that it is in would only tell it its own category.
            own = tuple(sorted(self._own[key] for key in keys if key in self._own))
            asked = [
                (numbers[key], label, owns.setdefault(own, len(owns)), *self._spans[key[0]]) for key in keys
            ]
            rows.append([questions.setdefault(question, len(questions)) for question in asked])
        width, table = len(self._lattice.names), ints(list(questions)).reshape(-1, 5)
        packed, own_rows = self._packed(list(groups)), ragged(incidence(list(owns), len(self._counts)))
        voted, shares = _vote(table, packed, own_rows, self._precedents, self._counts.copy(), width)
        starts = np.arange(len(table) + 1) * MOST_VOTES
        answers = csr_array((shares.ravel(), voted.ravel(), starts), shape=(len(table), width))
        means = floats([1 / max(len(row), 1) for row in rows])
        return csr_array((incidence(rows, len(table)) @ answers).multiply(means[:, None]))

    def _groups(self, observer: Observer, names: Sequence[str]) -> dict[tuple[Role, object], Group]:
        found: dict[tuple[Role, object], Group] = {}
        partners = {p: None for name in names for _, p in observer.surroundings(name).links}
        for partner in partners:
            if isinstance(partner, str):
                members: dict[Role, list[int]] = {}
                for predicate, args in observer.surroundings(partner).facts:
                    for place, arg in enumerate(args):
                        if isinstance(arg, str) and arg != partner:
                            members.setdefault((predicate, place), []).append(self._category(observer, arg))
                kind = self._category(observer, partner)
                for role in sorted(members):
                    found[role, partner] = Group(role, kind, tuple(sorted(members[role])))
        return found

    def _category(self, observer: Observer, name: str) -> int:
        categories = observer.categories(name)
        return self._lattice.numbers.get(min(categories), -1) if categories else -1

    def _packed(self, groups: Sequence[Group]) -> Groups:
        known = [[category for category in group.members if category >= 0] for group in groups]
        sizes = floats([len(group.members) for group in groups])
        members = ragged(incidence(known, len(self._lattice.names)))
        return Groups(members, ints([g.partner for g in groups]), sizes, sizes - floats([*map(len, known)]))


@njit(cache=True, nogil=True)
def _vote(
    table: Ints, groups: Groups, own: Rows, past: Groups, counts: Floats, width: int
) -> tuple[Ints, Floats]:
    """A row of the table is a group, the category left out of it, a row of `own`, and a span of `past`."""
    voted = np.zeros((len(table), MOST_VOTES), np.int32)
    shares = np.zeros((len(table), MOST_VOTES), np.float32)
    has, votes = np.zeros(width, np.float32), np.zeros(width, np.float32)
    touched = np.zeros(width, np.int32)
    for row in range(len(table)):
        group, omitted = table[row, 0], table[row, 1]
        size, known, partner = groups.sizes[group], 0.0, groups.partners[group]
        for at in range(groups.members.starts[group], groups.members.starts[group + 1]):
            category = groups.members.items[at]
            has[category] = groups.members.values[at] - (category == omitted)
            known += has[category]
        for at in range(own.starts[table[row, 2]], own.starts[table[row, 2] + 1]):
            counts[own.items[at]] -= own.values[at]
        # The pseudo-count keeps a poor precedent from deciding alone.
        total, found = 0.1, 0
        for other in range(table[row, 3], table[row, 4]):
            first, last = past.members.starts[other], past.members.starts[other + 1]
            shared = 0.0
            for at in range(first, last):
                shared += min(has[past.members.items[at]], past.members.values[at])
            surplus, unknown = known - shared, past.unknown[other]
            distance = 3 * max(surplus - unknown, 0) + 0.6 * surplus + abs(past.sizes[other] - size)
            unsure = min(past.partners[other], partner) < 0
            kinship = 1.0 if past.partners[other] == partner else 0.4 if unsure else 0.1
            weight = counts[other] * kinship * np.exp(-distance / np.sqrt(size))
            weight /= max(past.sizes[other] - shared - min(surplus, unknown), 1)
            for at in range(first, last):
                category = past.members.items[at]
                vote = weight * (past.members.values[at] - has[category])
                if vote > 1e-6:
                    if votes[category] == 0:
                        touched[found] = category
                        found += 1
                    votes[category] += vote
                    total += vote
        for place in range(found):
            category, least = touched[place], 0
            for slot in range(MOST_VOTES):
                if shares[row, slot] < shares[row, least]:
                    least = slot
            if votes[category] / total > shares[row, least]:
                voted[row, least], shares[row, least] = category, votes[category] / total
            votes[category] = 0
        for at in range(groups.members.starts[group], groups.members.starts[group + 1]):
            has[groups.members.items[at]] = 0
        for at in range(own.starts[table[row, 2]], own.starts[table[row, 2] + 1]):
            counts[own.items[at]] += own.values[at]
    return voted, shares
