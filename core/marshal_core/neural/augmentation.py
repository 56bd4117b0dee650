"""Graphs that are nearly the same as a given one, to be its positives in a triplet."""

from __future__ import annotations

from msgspec.structs import replace
from numpy.random import Generator

from marshal_core.model.nest import CONTROL_FLOW, PART_OF, TASK, Graph

FAMILY = 4


def swap_tasks(graph: Graph, random: Generator, swaps: int = 1) -> Graph:
    """Two tasks that follow each other trade places in the control flow. Each keeps its data."""
    tasks, edges = {node.id for node in graph.nodes if node.type == TASK}, graph.edges
    for _ in range(swaps):
        steps = [e for e in edges if e.type == CONTROL_FLOW and len({e.source, e.target} & tasks) == 2]
        if steps:
            step = steps[random.integers(len(steps))]
            other = {step.source: step.target, step.target: step.source}
            edges = tuple(
                replace(
                    edge,
                    source=other.get(edge.source, edge.source),
                    target=other.get(edge.target, edge.target),
                )
                if edge.type == CONTROL_FLOW
                else edge
                for edge in edges
            )
    return replace(graph, edges=edges)


def delete_edges(graph: Graph, random: Generator, kind: str = PART_OF, deletions: int = 1) -> Graph:
    places = [place for place, edge in enumerate(graph.edges) if edge.type == kind]
    gone = set(random.permutation(places)[:deletions])
    return replace(graph, edges=tuple(edge for place, edge in enumerate(graph.edges) if place not in gone))


def family(graph: Graph, random: Generator) -> list[Graph]:
    """The graph, the graph less an edge, and both with two tasks swapped."""
    pair = [graph, delete_edges(graph, random)]
    return pair + [swap_tasks(member, random) for member in pair]
