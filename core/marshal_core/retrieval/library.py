"""A library of cases that follows edits, and exact retrieval from it."""

from __future__ import annotations

import time
from collections.abc import Collection, Iterable, Iterator, MutableMapping, Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np

from marshal_core.model.nest import Edge, Graph, Match, Measures, Node, Retrieval, Taxonomy
from marshal_core.retrieval.arrays import Ints, Numbering, PackedGraphs, require_fit
from marshal_core.retrieval.assignment import Reals
from marshal_core.retrieval.astar import TOLERANCE, BestMappings, improve, rough_bounds
from marshal_core.retrieval.folding import folded, mapped_objects
from marshal_core.retrieval.measures import MeasureContext, amounts, description_comparers
from marshal_core.retrieval.relaxation import LocalSimilarities
from marshal_core.text.tagging.tagger import Tagger

MAX_PMS = 2000
SECONDS = 0.22
# Each round searches afresh with this much effort, so that cheap rounds rule out most cases first.
EFFORTS = (1, 12, 80, 400, 2000, 10_000, 50_000, 250_000)
# About a hundredth of a second, in pairs of edges visited. The clock is read between such slices.
SLICE = 2_000_000
_SLICES_A_SECOND = 100
_WIDEST_RANGE = 1e300  # keeps a range finite


class _Segment:
    """Cases that were indexed together. One that is replaced or removed stays, but is no longer `live`."""

    def __init__(
        self, graphs: Sequence[Graph], numbering: Numbering, context: MeasureContext, words: bool
    ) -> None:
        pack = PackedGraphs(graphs, numbering)
        self.arrays, self.node_ids, self.ids = pack.arrays, pack.node_ids, [graph.id for graph in graphs]
        self.places = {graph.id: place for place, graph in enumerate(graphs)}
        self.live = np.ones(len(graphs), bool)
        self._nodes, self._edges = description_comparers(pack.nodes.typed, pack.edges.typed, context, words)
        self.sizes = np.array([len(graph.nodes) + len(graph.edges) for graph in graphs])

    def live_ids(self) -> list[str]:
        return list(compress(self.ids, self.live))

    def local_similarities(self, query: PackedGraphs) -> LocalSimilarities:
        return LocalSimilarities(self._nodes(query.nodes.typed), self._edges(query.edges.typed))


class _SegmentSearch(NamedTuple):
    """The search for one query in one segment."""

    segment: _Segment
    local: LocalSimilarities
    best: BestMappings
    candidates: Ints


class Library:
    """Cases indexed for exact retrieval. It is not for several threads at once while it is being changed.

    With a `tagger` that has an encoder, texts are compared by their meaning too.
    """

    def __init__(
        self,
        cases: Iterable[Graph] = (),
        taxonomy: Taxonomy | None = None,
        measures: Measures = Measures(),
        tagger: Tagger | None = None,
    ) -> None:
        self.cases: MutableMapping[str, Graph] = {}
        self.taxonomy, self.measures, self.tagger = taxonomy or {}, measures, tagger
        self._ranges: dict[str, float] = {}
        self._context = MeasureContext(measures.rules, self.taxonomy, self._ranges, tagger)
        self._numbering = Numbering()
        self._segments: list[_Segment] = []
        self._amounts: dict[str, dict[str, list[float]]] = {}  # by attribute, then by case
        self.update(cases)

    def update(self, cases: Iterable[Graph] = (), removed: Iterable[str] = ()) -> None:
        """Add or replace some cases and remove others, in time that grows with them and not the library."""
        fresh = {case.id: case for case in cases}
        for case in fresh.values():
            require_fit(case)
        changed = self._forget([*fresh, *removed])
        self.cases.update(fresh)
        graphs = self._compared(list(fresh.values()))
        if not self.measures.words:
            changed.update(*map(self._note_amounts, graphs))
        for attribute in changed:
            found = [amount for own in self._amounts[attribute].values() for amount in own]
            self._ranges[attribute] = min(max(found, default=0) - min(found, default=0), _WIDEST_RANGE)
        # Segments merge as the digits of a binary counter carry, so each case is indexed only a few times.
        while self._segments and self._segments[-1].live.sum() <= len(graphs):
            segment = self._segments.pop()
            graphs += self._compared([self.cases[name] for name in segment.live_ids()])
        if graphs:
            graphs.sort(key=lambda graph: graph.id)
            self._segments.append(_Segment(graphs, self._numbering, self._context, self.measures.words))

    def indexed(self) -> list[str]:
        """The ids of the cases, as the index has them."""
        return [name for segment in self._segments for name in segment.live_ids()]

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
        search = _QuerySearch(self, query, among, max_pms, skip=query.id)
        top_scores = np.full(max(k, 1), -1.0)
        for effort in EFFORTS:
            search.advance(top_scores, effort, deadline)
        return search.result(k)

    def compare(
        self, query: Graph, cases: Sequence[str], effort: int = 400, max_pms: int = MAX_PMS
    ) -> list[Match]:
        """The query against each of the cases, with at most `effort` relaxations each and no clock."""
        search = _QuerySearch(self, query, cases, max_pms, skip=None)
        search.advance(np.zeros(0), effort, np.inf)
        found = {match.case: match for match in search.result(len(cases)).matches}
        return [found[case] for case in cases]

    def _compared(self, graphs: list[Graph]) -> list[Graph]:
        return graphs if self.measures.words else folded(graphs, self.tagger)

    def _note_amounts(self, case: Graph) -> set[str]:
        """The attributes in which the case has numbers or timestamps, which count towards their ranges."""
        parts: list[Node | Edge] = [*case.nodes, *(edge for edge in case.edges if edge.semantic)]
        found = [pair for part in parts for pair in amounts(part.semantic, part.type, self._context)]
        for attribute, amount in found:
            self._amounts.setdefault(attribute, {}).setdefault(case.id, []).append(amount)
        return {attribute for attribute, _ in found}

    def _forget(self, names: Iterable[str]) -> set[str]:
        """Remove some cases, and return the attributes whose ranges may have changed."""
        changed = set()
        for name in names:
            if name in self.cases:
                del self.cases[name]
                changed |= {a for a, by_case in self._amounts.items() if by_case.pop(name, None)}
                for segment in self._segments:
                    if name in segment.places:
                        segment.live[segment.places[name]] = False
        return changed


class _QuerySearch:
    """The search for one query in all of a library's segments, in rounds of growing effort."""

    def __init__(
        self, library: Library, query: Graph, among: Collection[str] | None, max_pms: int, skip: str | None
    ) -> None:
        require_fit(query)
        self._whole, self._cases, (query,) = query, library.cases, library._compared([query])
        self._query, self._max_pms = PackedGraphs([query], library._numbering), max_pms
        self._size = max(len(query.nodes) + len(query.edges), 1)
        self._searches = []
        for segment in library._segments:
            included = segment.live.copy()
            if among is not None:
                included &= np.isin(
                    np.arange(len(included)), [segment.places.get(name, -1) for name in among]
                )
            if skip in segment.places:
                included[segment.places[skip]] = False
            if included.any():
                local = segment.local_similarities(self._query)
                bounds = rough_bounds(self._query.arrays, segment.arrays, local)
                mappings = np.full((len(included), len(query.nodes)), -1, np.int32)
                best = BestMappings(mappings, np.full(len(included), -1.0), bounds)
                self._searches.append(
                    _SegmentSearch(segment, local, best, np.flatnonzero(included).astype(np.int32))
                )

    def advance(self, top_scores: Reals, effort: int, deadline: float) -> None:
        """One round. It goes on past the deadline only until there are enough results to return."""
        query, max_pms = self._query.arrays, self._max_pms
        for search in self._searches:
            cases = search.segment.arrays
            for batch in self._batches(search, top_scores, effort):
                left = deadline - time.perf_counter()
                if left <= 0 and not (len(top_scores) and top_scores[0] < 0):
                    return
                affordable = (
                    _SLICES_A_SECOND * left * SLICE / (self._size * search.segment.sizes[batch].sum() + 1)
                )
                allowed = int(max(min(effort, affordable), 1))
                improve(query, cases, search.local, batch, search.best, top_scores, allowed, max_pms)

    def result(self, k: int) -> Retrieval:
        ranked = sorted(
            (-round(search.best.scores[place], 5), search.segment.ids[place], number, place)
            for number, search in enumerate(self._searches)
            for place in search.candidates[
                np.argsort(-search.best.scores[search.candidates], kind="stable")[:k]
            ]
            if search.best.scores[place] >= 0
        )[:k]
        matches = tuple(self._match(self._searches[number], place) for _, _, number, place in ranked)
        floor = -ranked[-1][0] if ranked else np.inf
        undecided = any(len(self._open(search, floor + TOLERANCE)) for search in self._searches)
        return Retrieval(matches, not undecided and all(match.proven for match in matches))

    def _open(self, search: _SegmentSearch, floor: float) -> Ints:
        """The cases whose best mapping is not proven and may reach the floor, the most promising first."""
        scores, bounds = search.best.scores[search.candidates], search.best.bounds[search.candidates]
        unproven = (bounds > scores) & (bounds >= floor)
        return search.candidates[unproven][np.argsort(-(bounds + scores)[unproven], kind="stable")]

    def _batches(self, search: _SegmentSearch, top_scores: Reals, effort: int) -> Iterator[Ints]:
        order = self._open(search, top_scores[0] if len(top_scores) else -1)
        work = np.cumsum(search.segment.sizes[order]) * self._size * (effort + 4) // SLICE
        yield from (batch for batch in np.split(order, np.flatnonzero(np.diff(work)) + 1) if len(batch))

    def _match(self, search: _SegmentSearch, place: int) -> Match:
        ours, theirs = self._query.node_ids[0], search.segment.node_ids[place]
        columns = search.best.mappings[place].tolist()
        mapping = {node: theirs[column] for node, column in zip(ours, columns, strict=True) if column >= 0}
        score, bound = (min(float(v[place]) / self._size, 1) for v in search.best[1:])
        name = search.segment.ids[place]
        if len(ours) < len(self._whole.nodes):
            mapping |= mapped_objects(self._whole, self._cases[name], mapping)
        return Match(name, round(score, 6), mapping, round(bound, 6))
