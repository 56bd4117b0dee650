"""Procedures as NEST graphs, graphs as procedures, and the order of a graph's tasks."""

from __future__ import annotations

import heapq
from collections.abc import Collection, Iterator, Sequence

from marshal_core.model.formulas import Atom, is_variable, walk
from marshal_core.model.names import Kind, Ref, words
from marshal_core.model.nest import (
    CONSTRAINT,
    CONTROL,
    CONTROL_FLOW,
    DATA,
    DATA_FLOW,
    PART_OF,
    TASK,
    WORKFLOW,
    Description,
    Edge,
    Graph,
    Node,
)
from marshal_core.model.ontology import Ontology
from marshal_core.model.passages import is_outside_the_work
from marshal_core.model.procedures import (
    REMARKS,
    STRUCTURES,
    Place,
    Procedure,
    Step,
    StepKind,
    arguments_of,
    targets_of,
)
from marshal_core.text.wording import display, step_text

ROOT = "workflow"

_CONTROLS = STRUCTURES | REMARKS
_WORDING_KEYS = ("text", "label", "verb", "name")
DEEPEST = 8  # levels of steps in an imported procedure


def step_id(place: Place) -> str:
    """The id of the node for the step at a place."""
    return "step:" + ".".join(map(str, place))


def place_of(node: str) -> Place | None:
    """The step that a node stands for, if it stands for one."""
    kind, _, rest = node.partition(":")
    parts = rest.split(".")
    return tuple(map(int, parts)) if kind == "step" and all(map(str.isdecimal, parts)) else None


def is_object(node: str) -> bool:
    """Whether a node stands for an object, a parameter or a tool of one of Marshal's procedures."""
    return node.startswith("object:")


def wording(node: Node) -> str:
    """The words that say most of what a task does, in any library's graph."""
    return next((_line(node.semantic[key]) for key in _WORDING_KEYS if node.semantic.get(key)), "")


def graph_of(ontology: Ontology, name: str, procedure: Procedure) -> Graph:
    """A procedure as a NEST graph.

    Steps are tasks, or control nodes; what they use is data; a caution constrains the step after it.
    """
    builder = _GraphBuilder(ontology, procedure)
    builder.add(procedure.steps, (), ROOT, parallel=False)
    return Graph(name, tuple(builder.nodes.values()), tuple(builder.edges))


class _GraphBuilder:
    """The nodes and edges of a procedure's graph, as its steps are added."""

    def __init__(self, ontology: Ontology, procedure: Procedure) -> None:
        self._ontology = ontology
        self._choices = {choice.name: choice for choice in procedure.parameters}
        about = _known(name=procedure.title, purpose=procedure.purpose)
        self.nodes = {ROOT: Node(ROOT, WORKFLOW, about)}
        self.edges: list[Edge] = []

    def add(self, steps: Sequence[Step], above: Place, parent: str, parallel: bool) -> None:
        latest: dict[str, str] = {}
        remarks: list[str] = []
        for place, step, lane, heading in _in_turn(steps, above, parallel):
            text = step_text(self._ontology, step)
            if not (text or step.children):
                continue
            node = step_id(place)
            self.nodes[node] = Node(node, CONTROL if step.kind in _CONTROLS else TASK, _described(step, text))
            self.edges += [Edge(node, whole, PART_OF) for whole in (parent, heading) if whole]
            if step.kind in REMARKS:
                remarks.append(node)
            else:
                if lane in latest:
                    self.edges.append(Edge(latest[lane], node, CONTROL_FLOW))
                self.edges += [Edge(remark, node, CONSTRAINT) for remark in remarks]
                latest[lane], remarks = node, []
            self._add_data(step, node)
            if step.kind in _CONTROLS:
                self.add(step.children, place, node, step.kind is StepKind.PARALLEL)

    def _add_data(self, step: Step, node: str) -> None:
        atoms = (part for part in walk(step.condition or "") if isinstance(part, Atom))
        tested = [term for atom in atoms for term in atom.terms if isinstance(term, str)]
        roles = {name: _known(role="tool") for name in step.tools}
        roles |= {name: {} for name in (*arguments_of(step), *tested)}
        for name, role in roles.items():
            # Who acts is part of the task: as data, the actor would tie every step to every other.
            if name and name != step.actor and (name in self._choices or not is_variable(name)):
                self.edges.append(Edge(self._object(name), node, DATA_FLOW, role))

    def _object(self, name: str) -> str:
        ontology, node = self._ontology, f"object:{name}"
        if node not in self.nodes:
            choice = self._choices.get(name)
            examples = choice.options[:1] if choice else (name,)
            categories = [
                *(choice.categories if choice else ()),
                *(c for e in examples for c in ontology.instances.get(e, ())),
            ]
            label = name.removeprefix("?") if choice else display(ontology, Ref(Kind.INSTANCE, name))
            # Two pumps are much alike whatever they are called, so the category is what names an object.
            about = _known(name=min(categories, default=label), label=label)
            self.nodes[node] = Node(node, DATA, about)
            self.edges.append(Edge(node, ROOT, PART_OF))
        return node


def _in_turn(steps: Sequence[Step], above: Place, parallel: bool) -> Iterator[tuple[Place, Step, str, str]]:
    """Each step with its lane and its heading's node. A heading's steps go on in the flow that it is in.

    So a procedure is found as readily whether or not it has been divided into sections.
    """
    for index, step in enumerate(steps):
        place, lane = (*above, index), step.actor if parallel else ""
        if is_outside_the_work(step):
            yield from _in_turn(step.children, place, False)
            continue
        yield place, step, lane, ""
        if step.kind not in _CONTROLS:
            for inner, child, _, heading in _in_turn(step.children, place, False):
                yield inner, child, lane, heading or step_id(place)


def task_name(step: Step) -> str:
    """The actions or procedure that a step performs, or else its kind, or else its first word."""
    return " ".join(targets_of(step)) or (
        "".join(words(step.text)[:1]) if step.kind in (StepKind.TEXT, StepKind.HEADING) else step.kind.value
    )


def _described(step: Step, text: str) -> Description:
    quantity = step.quantity and _known(unit=step.quantity.unit, nominal=step.quantity.nominal)
    return _known(name=task_name(step), action=" ".join(targets_of(step)), text=text, quantity=quantity)


def _known(**attributes: object) -> Description:
    return {key: value for key, value in attributes.items() if value not in (None, "", {})}


def procedure_of(graph: Graph) -> Procedure:
    """A graph from another library, as a procedure that people can read and edit.

    Tasks in order, nested as they are parts of one another. What a task consumes is its tools.
    """
    nodes, tasks = {node.id: node for node in graph.nodes}, tasks_in_order(graph)
    ranks = {task.id: rank for rank, task in enumerate(tasks)}
    wholes, inputs = dict[str, str](), dict[str, list[str]]()
    for edge in graph.edges:
        if edge.type == PART_OF and ranks.get(edge.target, len(tasks)) < ranks.get(edge.source, -1):
            wholes[edge.source] = edge.target
        elif edge.type == DATA_FLOW and nodes[edge.source].type == DATA:
            inputs.setdefault(edge.target, []).append(_line(nodes[edge.source].semantic.get("name", "")))
    parts: dict[str | None, list[Node]] = {}
    depths: dict[str | None, int] = {None: 0}
    for task in tasks:
        whole = wholes.get(task.id)
        whole = whole if depths[whole] < DEEPEST else wholes.get(whole or "")
        wholes[task.id], depths[task.id] = whole or "", depths[whole] + 1
        parts.setdefault(whole, []).append(task)

    def step(task: Node) -> Step:
        tools = tuple(dict.fromkeys(filter(None, inputs.get(task.id, ()))))
        key = next((key for key in _WORDING_KEYS if task.semantic.get(key)), "")
        text = wording(task) or "(unnamed step)"
        if key in ("verb", "name") and tools:
            text = f"{text} {', '.join(tools)}"
        details = [Step(StepKind.NOTE, rest)] if (rest := _rest(task.semantic)) else []
        return Step(text=text, tools=tools, children=(*details, *map(step, parts.get(task.id, ()))))

    about = next((node.semantic for node in graph.nodes if node.type == WORKFLOW), {})
    return Procedure(
        _line(graph.title) or graph.id, _rest(about), steps=tuple(map(step, parts.get(None, ())))
    )


def _rest(description: Description) -> str:
    filled = {key: value for key, value in description.items() if value not in ("", [], {})}
    return _line({key: value for key, value in filled.items() if key not in _WORDING_KEYS})


def _line(value: object) -> str:
    if isinstance(value, dict):
        return "; ".join(f"{key}: {_line(part)}" for key, part in value.items())
    return ", ".join(map(_line, value)) if isinstance(value, list) else " ".join(str(value).split())


def tasks_in_order(graph: Graph) -> list[Node]:
    """A graph's tasks along the control flow, a whole before its parts.

    Ties and loops follow the order of the nodes.
    """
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
