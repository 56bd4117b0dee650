"""A library of cases that follows edits, and exact retrieval from it."""

from __future__ import annotations

import time
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from marshal_core.model.nest import Edge, Graph, Match, Measures, Node, Retrieval, Taxonomy
from marshal_core.retrieval.assignment import Reals
from marshal_core.retrieval.astar import TOLERANCE, Standings, improve, rough_bounds
from marshal_core.retrieval.columns import Knowledge, amounts
from marshal_core.retrieval.measures import tables
from marshal_core.retrieval.packing import Ints, Numbering, Pack, check
from marshal_core.retrieval.relaxation import Locals

MAX_PMS = 2000
SECONDS = 0.22
# Each round searches afresh with this much effort, so that cheap rounds rule out most cases first.
EFFORTS = (1, 12, 80, 400, 2000, 10_000, 50_000, 250_000)
# About a hundredth of a second, in pairs of edges visited. The clock is read between such slices.
SLICE = 2_000_000


class Shelf:
    """Cases that were indexed together. One that is replaced or removed stays, but is no longer `live`."""

    def __init__(
        self, graphs: Sequence[Graph], numbering: Numbering, knowledge: Knowledge, words: bool
    ) -> None:
        self.pack = pack = Pack(graphs, numbering)
        self.places = {graph.id: place for place, graph in enumerate(graphs)}
        self.live = np.ones(len(graphs), bool)
        self._nodes, self._edges = tables(pack.nodes.typed, pack.edges.typed, knowledge, words)
        self.sizes = np.array([len(graph.nodes) + len(graph.edges) for graph in graphs])

    def locals(self, query: Pack) -> Locals:
        return Locals(self._nodes(query.nodes.typed), self._edges(query.edges.typed))


class _Race(NamedTuple):
    """One query against one shelf."""

    shelf: Shelf
    local: Locals
    standings: Standings
    entrants: Ints


class Library:
    """Not for several threads at once while it is being changed."""

    def __init__(
        self, cases: Iterable[Graph] = (), taxonomy: Taxonomy | None = None, measures: Measures = Measures()
    ) -> None:
        self.cases: dict[str, Graph] = {}
        self.taxonomy, self.measures = taxonomy or {}, measures
        self._ranges: dict[str, float] = {}
        self._knowledge = Knowledge(measures.rules, self.taxonomy, self._ranges)
        self._numbering = Numbering()
        self._shelves: list[Shelf] = []
        self._amounts: dict[str, dict[str, list[float]]] = {}  # by attribute, then by case
        self.update(cases)

    def update(self, cases: Iterable[Graph] = (), removed: Iterable[str] = ()) -> None:
        """Add or replace some cases and remove others, in time that grows with them and not the library."""
        fresh = {case.id: case for case in cases}
        for case in fresh.values():
            check(case)
        changed = self._forget([*fresh, *removed])
        self.cases |= fresh
        for case in fresh.values() if not self.measures.words else ():
            parts: list[Node | Edge] = [*case.nodes, *(edge for edge in case.edges if edge.semantic)]
            for part in parts:
                for attribute, amount in amounts(part.semantic, part.type, self._knowledge):
                    self._amounts.setdefault(attribute, {}).setdefault(case.id, []).append(amount)
                    changed.add(attribute)
        for attribute in changed:
            found = [amount for own in self._amounts[attribute].values() for amount in own]
            self._ranges[attribute] = min(max(found, default=0) - min(found, default=0), 1e300)
        # Shelves merge as the digits of a binary counter carry, so each case is indexed only a few times.
        graphs = list(fresh.values())
        while self._shelves and self._shelves[-1].live.sum() <= len(graphs):
            shelf = self._shelves.pop()
            graphs += [shelf.pack.graphs[place] for place in np.flatnonzero(shelf.live)]
        if graphs:
            graphs.sort(key=lambda graph: graph.id)
            self._shelves.append(Shelf(graphs, self._numbering, self._knowledge, self.measures.words))

    def retrieve(
        self,
        query: Graph,
        k: int = 10,
        *,
        among: Collection[str] | None = None,
        seconds: float | None = SECONDS,
        max_pms: int = MAX_PMS,
    ) -> Retrieval:
        """The k cases most like the query, itself left out. When time is up, the best mappings so far."""
        deadline = np.inf if seconds is None else time.perf_counter() + seconds
        contest = _Contest(self, query, among, max_pms, skip=query.id)
        leaders = np.full(max(k, 1), -1.0)
        for effort in EFFORTS:
            contest.advance(leaders, effort, deadline)
        return contest.result(k)

    def compare(
        self, query: Graph, cases: Sequence[str], effort: int = 400, max_pms: int = MAX_PMS
    ) -> list[Match]:
        """The query against each of the cases, with at most `effort` relaxations each and no clock."""
        contest = _Contest(self, query, cases, max_pms, skip=None)
        contest.advance(np.zeros(0), effort, np.inf)
        found = {match.case: match for match in contest.result(len(cases)).matches}
        return [found[case] for case in cases]

    def _forget(self, names: Iterable[str]) -> set[str]:
        """Returns the attributes whose ranges may have changed."""
        changed = set()
        for name in names:
            if self.cases.pop(name, None):
                changed |= {a for a, by_case in self._amounts.items() if by_case.pop(name, None)}
                for shelf in self._shelves:
                    if name in shelf.places:
                        shelf.live[shelf.places[name]] = False
        return changed


class _Contest:
    def __init__(
        self, library: Library, query: Graph, among: Collection[str] | None, max_pms: int, skip: str | None
    ) -> None:
        self._query, self._max_pms = Pack([query], library._numbering), max_pms
        self._size = max(len(query.nodes) + len(query.edges), 1)
        self._races = []
        for shelf in library._shelves:
            entered = shelf.live.copy()
            if among is not None:
                entered &= np.isin(np.arange(len(entered)), [shelf.places.get(name, -1) for name in among])
            if skip in shelf.places:
                entered[shelf.places[skip]] = False
            if entered.any():
                local = shelf.locals(self._query)
                bounds = rough_bounds(self._query.arrays, shelf.pack.arrays, local)
                mappings = np.full((len(entered), len(query.nodes)), -1, np.int32)
                standings = Standings(mappings, np.full(len(entered), -1.0), bounds)
                self._races.append(_Race(shelf, local, standings, np.flatnonzero(entered).astype(np.int32)))

    def advance(self, leaders: Reals, effort: int, deadline: float) -> None:
        """One round. It goes on past the deadline only until there are enough results to return."""
        for race in self._races:
            for batch in self._batches(race, leaders, effort):
                left = deadline - time.perf_counter()
                if left <= 0 and not (len(leaders) and leaders[0] < 0):
                    return
                affordable = 100 * left * SLICE / (self._size * race.shelf.sizes[batch].sum() + 1)
                allowed = int(max(min(effort, affordable), 1))
                arrays = race.shelf.pack.arrays
                improve(
                    self._query.arrays,
                    arrays,
                    race.local,
                    batch,
                    race.standings,
                    leaders,
                    allowed,
                    self._max_pms,
                )

    def result(self, k: int) -> Retrieval:
        ranked = sorted(
            (-round(race.standings.scores[place], 5), race.shelf.pack.graphs[place].id, number, place)
            for number, race in enumerate(self._races)
            for place in race.entrants[np.argsort(-race.standings.scores[race.entrants], kind="stable")[:k]]
            if race.standings.scores[place] >= 0
        )[:k]
        matches = tuple(self._match(self._races[number], place) for _, _, number, place in ranked)
        floor = -ranked[-1][0] if ranked else np.inf
        rivals = any(len(self._open(race, floor + TOLERANCE)) for race in self._races)
        return Retrieval(matches, not rivals and all(match.proven for match in matches))

    def _open(self, race: _Race, floor: float) -> Ints:
        """The cases whose best mapping is not settled and may reach the floor, the most promising first."""
        scores, bounds = race.standings.scores[race.entrants], race.standings.bounds[race.entrants]
        unsettled = (bounds > scores) & (bounds >= floor)
        return race.entrants[unsettled][np.argsort(-(bounds + scores)[unsettled], kind="stable")]

    def _batches(self, race: _Race, leaders: Reals, effort: int) -> Iterator[Ints]:
        order = self._open(race, leaders[0] if len(leaders) else -1)
        work = np.cumsum(race.shelf.sizes[order]) * self._size * (effort + 4) // SLICE
        yield from (batch for batch in np.split(order, np.flatnonzero(np.diff(work)) + 1) if len(batch))

    def _match(self, race: _Race, place: int) -> Match:
        ours, theirs = self._query.node_ids[0], race.shelf.pack.node_ids[place]
        columns = race.standings.mappings[place].tolist()
        mapping = {node: theirs[column] for node, column in zip(ours, columns, strict=True) if column >= 0}
        score, bound = (min(float(v[place]) / self._size, 1) for v in race.standings[1:])
        return Match(race.shelf.pack.graphs[place].id, round(score, 6), mapping, round(bound, 6))
