"""A whole library at a glance: its clusters, its near-duplicates and its words, in near-linear time."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Hashable, Iterator, Mapping
from itertools import chain
from typing import NamedTuple

from marshal_core.model.names import unaccented
from marshal_core.model.nest import DATA, DATA_FLOW, WORKFLOW, Graph
from marshal_core.model.precedents import Survey, Twin
from marshal_core.retrieval.clustering import Topic, clusters
from marshal_core.retrieval.columns import stems

TWIN_SHARE = 0.8
# So that a step which thousands of procedures have costs no more than one which a hundred have.
_MOST_HOLDERS = 100
_CANDIDATES = 8


class _Digest(NamedTuple):
    graph: Graph
    steps: frozenset[tuple[int, int]]  # each kind of step, numbered again for each time that it comes
    topic: Topic
    words: str


class Surveyor:
    """Remembers what it has read, so that a second survey reads only the graphs that are new."""

    def __init__(self) -> None:
        self._digests: dict[str, _Digest] = {}
        self._kinds: dict[Hashable, int] = {}

    def survey(self, graphs: Mapping[str, Graph]) -> Survey:
        known = self._digests
        self._digests = digests = {
            name: known[name] if name in known and known[name].graph is graph else self._digest(graph)
            for name, graph in sorted(graphs.items())
        }
        words = {name: digest.words for name, digest in digests.items()}
        lengths = {name: len(digest.steps) for name, digest in digests.items()}
        topics = {name: digest.topic for name, digest in digests.items()}
        return Survey(tuple(clusters(topics)), tuple(_twins(digests)), words, lengths)

    def _digest(self, graph: Graph) -> _Digest:
        nodes, used = {node.id: node for node in graph.nodes}, dict[str, list[str]]()
        for edge in graph.edges:
            if edge.type == DATA_FLOW:
                used.setdefault(edge.target, []).append(edge.source)
        kinds: Counter[int] = Counter()
        traits: set[str] = set()
        for node in graph.nodes:
            name = str(node.semantic.get("name", ""))
            if node.type not in (DATA, WORKFLOW):
                things = [nodes[thing].semantic for thing in used.get(node.id, ())]
                text = str(node.semantic.get("text", ""))
                said = stems(text).difference(*(stems(str(thing.get("label", ""))) for thing in things))
                kind = (name, said, tuple(sorted(str(thing.get("name")) for thing in things)))
                kinds[self._kinds.setdefault(kind, len(self._kinds))] += 1
                traits |= said
            traits.add(f"{node.type} {name}")
        purpose = " ".join(str(n.semantic.get("purpose", "")) for n in graph.nodes if n.type == WORKFLOW)
        topic = Topic(graph.title or graph.id.replace("_", " "), purpose, tuple(sorted(traits)))
        texts = (value for node in graph.nodes for value in node.semantic.values() if isinstance(value, str))
        words = dict.fromkeys(unaccented(" ".join(texts)).casefold().replace("_", " ").split())
        steps = frozenset((kind, time) for kind, count in kinds.items() for time in range(count))
        return _Digest(graph, steps, topic, " ".join(words))


def _twins(digests: Mapping[str, _Digest]) -> Iterator[Twin]:
    """Each procedure with the earlier one that it is most like, so there are fewer pairs than procedures.

    Two that share enough must share one of their rarest steps, so only those are looked up.
    """
    frequency = Counter(chain.from_iterable(digest.steps for digest in digests.values()))
    holders: dict[tuple[int, int], list[str]] = {}
    for name, digest in digests.items():
        steps = digest.steps
        least = math.ceil(len(steps) * TWIN_SHARE / (2 - TWIN_SHARE) - 1e-9)
        rarest = sorted(steps, key=lambda step: (frequency[step], step))[: len(steps) - least + 1]
        near = Counter(chain.from_iterable(holders.get(step, ())[-_MOST_HOLDERS:] for step in rarest))
        shares = {
            other: 2 * len(steps & digests[other].steps) / (len(steps) + len(digests[other].steps))
            for other, _ in near.most_common(_CANDIDATES)
        }
        original = min(shares, key=lambda other: (-shares[other], other), default="")
        if shares.get(original, 0) >= TWIN_SHARE:
            yield Twin(name, original, shares[original])
        if shares.get(original) != 1:
            for step in rarest:
                holders.setdefault(step, []).append(name)
