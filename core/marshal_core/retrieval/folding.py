"""Graphs as the default measures compare them, so that linking a step can only make procedures more alike.

A step is described by its words alone, which linking does not change. Its action, objects and quantity are
folded into a second description, which counts only where two linked steps are more alike by it. So no node or
edge comes with a link, and no pair of nodes scores less for one.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence

from marshal_core.model.names import words
from marshal_core.model.nest import DATA_FLOW, TASK, Description, Graph, Node
from marshal_core.retrieval.measures import LINKED, OBJECTS
from marshal_core.retrieval.nesting import is_object, place_of
from marshal_core.text.tagging.tagger import Tagger
from marshal_core.text.tagging.tags import Purport, Tags


def folded(graphs: Sequence[Graph], tagger: Tagger | None) -> list[Graph]:
    """A graph that is not one of Marshal's own procedures stays as it is."""
    texts = (_text(node) for graph in graphs for node in graph.nodes if place_of(node.id))
    tags = tagger.tag(texts) if tagger and tagger.encoder else {}
    return [_folded(graph, tags) for graph in graphs]


def mapped_objects(query: Graph, case: Graph, steps: Mapping[str, str]) -> dict[str, str]:
    """The query's objects to the case's, one to one, by their places in the steps that are mapped."""
    ours, theirs = _objects(query), _objects(case)
    votes = Counter(
        (one.id, other.id)
        for step, used in ours.items()
        for one, other in zip(used, theirs.get(steps.get(step, ""), ()), strict=False)
    )
    found: dict[str, str] = {}
    for (one, other), _ in votes.most_common():
        if one not in found and other not in found.values():
            found[one] = other
    return found


def _folded(graph: Graph, tags: Mapping[str, Tags]) -> Graph:
    if not any(place_of(node.id) for node in graph.nodes):
        return graph
    objects = _objects(graph)
    nodes = (
        Node(node.id, node.type, _described(node, objects.get(node.id, []), tags))
        if place_of(node.id)
        else node
        for node in graph.nodes
        if not is_object(node.id)
    )
    edges = (edge for edge in graph.edges if not (is_object(edge.source) or is_object(edge.target)))
    return Graph(graph.id, tuple(nodes), tuple(edges))


def _described(step: Node, objects: Sequence[Node], tags: Mapping[str, Tags]) -> Description:
    text = _text(step)
    verbs = [verb for verb in tags.get(text, Tags()).verbs if verb.purport is Purport.ORDER]
    said = " ".join(dict.fromkeys(verb.lemma for verb in verbs)) or "".join(words(text)[:1])
    found: Description = {"name": said if step.type == TASK else step.semantic.get("name"), "text": text}
    if "action" in step.semantic:
        found[LINKED] = {key: value for key, value in step.semantic.items() if key != "action"}
        if objects:
            found[LINKED][OBJECTS] = [node.semantic for node in objects]
    return found


def _objects(graph: Graph) -> dict[str, list[Node]]:
    """What each step uses, in order."""
    nodes, found = {node.id: node for node in graph.nodes}, dict[str, list[Node]]()
    for edge in graph.edges:
        if edge.type == DATA_FLOW and is_object(edge.source):
            found.setdefault(edge.target, []).append(nodes[edge.source])
    return found


def _text(step: Node) -> str:
    return str(step.semantic.get("text", ""))
