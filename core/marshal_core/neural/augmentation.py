"""Graphs that are nearly the same as a given one, to be its positives in a triplet."""

from __future__ import annotations

from msgspec.structs import replace
from numpy.random import Generator

from marshal_core.model.nest import CONTROL_FLOW, PART_OF, TASK, Graph

FAMILY = 4


def swap_tasks(graph: Graph, random: Generator) -> Graph:
    """Two tasks that follow each other trade places in the control flow. Each keeps its data."""
    tasks = {node.id for node in graph.nodes if node.type == TASK}
    steps = [e for e in graph.edges if e.type == CONTROL_FLOW and len({e.source, e.target} & tasks) == 2]
    if not steps:
        return graph
    step = steps[random.integers(len(steps))]
    other = {step.source: step.target, step.target: step.source}
    edges = (
        replace(e, source=other.get(e.source, e.source), target=other.get(e.target, e.target))
        if e.type == CONTROL_FLOW
        else e
        for e in graph.edges
    )
    return replace(graph, edges=tuple(edges))


def delete_edge(graph: Graph, random: Generator, kind: str = PART_OF) -> Graph:
    places = [place for place, edge in enumerate(graph.edges) if edge.type == kind]
    gone = set(random.permutation(places)[:1])
    return replace(graph, edges=tuple(edge for place, edge in enumerate(graph.edges) if place not in gone))


def family(graph: Graph, random: Generator) -> list[Graph]:
    """The graph, the graph less an edge, and both with two tasks swapped."""
    pair = [graph, delete_edge(graph, random)]
    return pair + [swap_tasks(member, random) for member in pair]
