"""MAC/FAC: a cheap first stage shortlists cases, and exact matching chooses among them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Protocol

import numpy as np

from marshal_core.model.nest import Graph, Retrieval
from marshal_core.retrieval.arrays import Floats
from marshal_core.retrieval.library import MAX_PMS, SECONDS, Library
from marshal_core.retrieval.measures import stems

FILTER_SIZE = 50


class FirstStage(Protocol):
    """An estimate, in [0, 1], of a query's similarity to each of the cases named by `ids`."""

    @property
    def ids(self) -> Sequence[str]: ...

    def scores(self, query: Graph) -> Floats: ...


def shortlist(stage: FirstStage, query: Graph, size: int) -> list[tuple[str, float]]:
    """The cases that the stage rates highest, with their scores, the query itself left out."""
    scores = stage.scores(query)
    best = (
        (stage.ids[place], float(scores[place])) for place in np.argsort(-scores, kind="stable")[: size + 1]
    )
    return [found for found in best if found[0] != query.id][:size]


def mac_fac(
    library: Library,
    stage: FirstStage,
    query: Graph,
    k: int = 10,
    size: int = FILTER_SIZE,
    seconds: float | None = SECONDS,
    max_pms: int = MAX_PMS,
) -> Retrieval:
    """The k cases most like the query, among the `size` that the stage shortlists."""
    shortlisted = [name for name, _ in shortlist(stage, query, max(size, k))]
    found = library.retrieve(query, k, among=shortlisted, seconds=seconds, max_pms=max_pms)
    whole = len(shortlisted) >= len(library.cases) - (query.id in library.cases)
    return Retrieval(found.matches, found.proven and whole)


class FeatureStage:
    """The share of the query's features that a case has: its types, names, words and named edges."""

    def __init__(self, cases: Iterable[Graph]) -> None:
        self.ids: list[str] = []
        holders: dict[tuple[str, ...], list[tuple[int, int]]] = {}
        for place, case in enumerate(cases):
            self.ids.append(case.id)
            for feature, count in _features(case).items():
                holders.setdefault(feature, []).append((place, count))
        self._holders = {feature: np.array(pairs, np.int32).T for feature, pairs in holders.items()}

    def scores(self, query: Graph) -> Floats:
        features, found = _features(query), np.zeros(len(self.ids), np.float32)
        totals = Counter(feature[0] for feature in features.elements())
        for feature, count in features.items():
            if feature in self._holders:
                places, counts = self._holders[feature]
                found[places] += np.minimum(counts, count) / (totals[feature[0]] * len(totals))
        return found


def _features(graph: Graph) -> Counter[tuple[str, ...]]:
    names = {node.id: str(node.semantic.get("name", "")) for node in graph.nodes}
    found: Counter[tuple[str, ...]] = Counter(("name", node.type, names[node.id]) for node in graph.nodes)
    found.update(("edge", edge.type, names[edge.source], names[edge.target]) for edge in graph.edges)
    found.update(("start", edge.type, names[edge.source]) for edge in graph.edges)
    for node in graph.nodes:
        texts = (value for value in node.semantic.values() if isinstance(value, str))
        found.update(("word", node.type, word) for word in stems(" ".join(texts)))
    return found
