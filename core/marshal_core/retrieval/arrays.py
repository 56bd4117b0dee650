"""Graphs laid out in flat arrays for the matcher."""

from __future__ import annotations

import sys
from array import array
from collections import Counter
from collections.abc import Hashable, Sequence
from typing import NamedTuple

import msgspec
import numpy as np
from numpy.typing import NDArray

from marshal_core.model.errors import MarshalError
from marshal_core.model.nest import Description, Graph

Ints = NDArray[np.int32]
Floats = NDArray[np.float32]

MOST_NODES = 2000
MOST_EDGES = 8000


class GraphArrays(NamedTuple):
    """Graphs as flat arrays of nodes and arcs.

    A graph's nodes are in order of kind. Each edge is two arcs, one at each end, in order of key. An arc's
    key stands for its edge's type, its direction and the kind of node at its other end, so two arcs can
    correspond only if their keys are equal. A fan is the arcs of one node with one key.
    """

    starts: Ints  # of each graph's nodes
    edge_counts: Ints  # of each graph, repeated edges once
    kinds: Ints
    descriptions: Ints
    arc_starts: Ints  # of each node's arcs
    keys: Ints
    others: Ints  # the node at the other end, counted within its graph
    edges: Ints  # counted within its graph
    edge_descriptions: Ints
    repeats: Ints
    signs: Ints  # 1 at an edge's source, -1 at its target, 0 for a loop
    fans: Ints  # the size of the arc's fan
    far_fans: Ints  # and that of its twin's at the other end


class Numbering:
    """A number for each thing, in order of arrival. A query and its library must share one."""

    def __init__(self) -> None:
        self._numbers: dict[Hashable, int] = {}

    def __call__(self, thing: Hashable) -> int:
        return self._numbers.setdefault(thing, len(self._numbers))


class DistinctDescriptions:
    """The distinct descriptions, each with the type of its node or edge."""

    def __init__(self) -> None:
        self.typed: list[tuple[str, Description]] = []
        self._number = Numbering()
        self._encode = msgspec.json.Encoder(order="deterministic").encode

    def __call__(self, kind: str, description: Description) -> int:
        number = self._number((kind, self._encode(description) if description else b""))
        if number == len(self.typed):
            self.typed.append((kind, description))
        return number


class PackedGraphs:
    """Some graphs with their arrays, their node ids in the arrays' order, and their descriptions."""

    def __init__(self, graphs: Sequence[Graph], numbering: Numbering) -> None:
        self.nodes, self.edges = DistinctDescriptions(), DistinctDescriptions()
        self.node_ids: list[list[str]] = []
        nodes: list[tuple[int, int]] = []
        arcs = array("q")  # seven numbers each. As tuples, a large library's would take a gigabyte.
        edge_counts = []
        for graph in graphs:
            require_fit(graph)
            ordered = sorted(graph.nodes, key=lambda node: numbering(node.type))
            places, first = {node.id: place for place, node in enumerate(ordered)}, len(nodes)
            self.node_ids.append([sys.intern(node) for node in places])
            nodes += [(numbering(node.type), self.nodes(node.type, node.semantic)) for node in ordered]
            distinct = {(places[e.source], places[e.target], e.type): e for e in reversed(graph.edges)}
            repeats = Counter((places[e.source], places[e.target], e.type) for e in graph.edges)
            edge_counts.append(len(distinct))
            for number, (ends, edge) in enumerate(distinct.items()):
                a, b, kind = ends
                rest = (number, self.edges(kind, edge.semantic), repeats[ends])
                # A loop's second arc has no weight; it only keeps every arc beside its twin.
                out, back = (1, -1) if a != b else (0, 2)
                arcs.extend((first + a, numbering((kind, out, ordered[b].type)), b, *rest, out))
                arcs.extend((first + b, numbering((kind, back, ordered[a].type)), a, *rest, back))
        starts = np.cumsum([0, *map(len, self.node_ids)])
        columns = (starts, edge_counts, *np.array(nodes).reshape(-1, 2).T, *_sorted_arcs(arcs, len(nodes)))
        self.arrays = GraphArrays(*(np.ascontiguousarray(column, np.int32) for column in columns))


def fits(graph: Graph) -> bool:
    """Whether a graph is small enough to match."""
    return len(graph.nodes) <= MOST_NODES and len(graph.edges) <= MOST_EDGES


def require_fit(graph: Graph) -> None:
    """Raise MarshalError if a graph is too large to match."""
    if not fits(graph):
        raise MarshalError(
            f"{graph.id} is too large to match: over {MOST_NODES:,} nodes or {MOST_EDGES:,} edges."
        )


def _sorted_arcs(arcs: Sequence[int], nodes: int) -> list[NDArray[np.int64]]:
    table = np.asarray(arcs, np.int64).reshape(-1, 7)
    fan = table[:, 0] << 32 | table[:, 1]
    _, member, sizes = np.unique(fan, return_inverse=True, return_counts=True)
    fans = sizes[member]
    table = np.column_stack([table, fans, fans[np.arange(len(fans)) ^ 1]])[np.argsort(fan, kind="stable")]
    table = table[table[:, 6] != 2]
    return [np.searchsorted(table[:, 0], np.arange(nodes + 1)), *table[:, 1:].T]
