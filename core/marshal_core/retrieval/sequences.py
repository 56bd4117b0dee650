"""A graph's tasks in the order in which they are done."""

from __future__ import annotations

import heapq
from collections.abc import Collection

from marshal_core.model.nest import CONTROL_FLOW, DATA, PART_OF, TASK, WORKFLOW, Graph, Node


def tasks_in_order(graph: Graph) -> list[Node]:
    """Along the control flow, a whole before its parts. Ties and loops follow the order of the nodes."""
    places = {node.id: place for place, node in enumerate(graph.nodes) if node.type not in (DATA, WORKFLOW)}
    later: dict[int, list[int]] = {place: [] for place in places.values()}
    waits = dict.fromkeys(later, 0)
    for edge in graph.edges:
        if edge.source in places and edge.target in places and edge.type in (CONTROL_FLOW, PART_OF):
            first, then = (
                (edge.source, edge.target) if edge.type == CONTROL_FLOW else (edge.target, edge.source)
            )
            later[places[first]].append(places[then])
            waits[places[then]] += 1
    ready, order = [place for place, count in waits.items() if not count], []
    while waits:
        place = heapq.heappop(ready) if ready else min(waits)
        del waits[place]
        order.append(graph.nodes[place])
        for follower in later[place]:
            if follower in waits:
                waits[follower] -= 1
                if not waits[follower]:
                    heapq.heappush(ready, follower)
    return [node for node in order if node.type == TASK]


def beginning(graph: Graph, tasks: Collection[str]) -> Graph:
    """The graph as it was when only these tasks had been written, with the data that they touch."""
    types = {node.id: node.type for node in graph.nodes}
    kept = {*tasks, *(node for node, kind in types.items() if kind == WORKFLOW)}
    flows = ((edge.source, edge.target) for edge in graph.edges if edge.type != PART_OF)
    kept |= {b for ends in flows for a, b in (ends, ends[::-1]) if a in tasks and types[b] == DATA}
    edges = (edge for edge in graph.edges if edge.source in kept and edge.target in kept)
    return Graph(graph.id, tuple(node for node in graph.nodes if node.id in kept), tuple(edges))
