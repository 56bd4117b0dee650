"""A procedure as a NEST graph, with the ontology as its taxonomy."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from marshal_core.model import nest
from marshal_core.model.formulas import Atom, is_variable, walk
from marshal_core.model.names import Kind, Ref, words
from marshal_core.model.nest import Description, Edge, Graph, Node
from marshal_core.model.ontology import Ontology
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
from marshal_core.model.wording import display, step_text

ROOT = "workflow"

_CONTROLS = STRUCTURES | REMARKS


def step_id(place: Place) -> str:
    return "step:" + ".".join(map(str, place))


def place_of(node: str) -> Place | None:
    """The step that a node stands for, if it stands for one."""
    kind, _, rest = node.partition(":")
    return tuple(map(int, rest.split("."))) if kind == "step" else None


def graph_of(ontology: Ontology, name: str, procedure: Procedure) -> Graph:
    """Steps are tasks, or control nodes; what they use is data; a caution constrains the step after it."""
    nesting = _Nesting(ontology, procedure)
    nesting.add(procedure.steps, (), ROOT, parallel=False)
    return Graph(name, tuple(nesting.nodes.values()), tuple(nesting.edges))


class _Nesting:
    def __init__(self, ontology: Ontology, procedure: Procedure) -> None:
        self._ontology = ontology
        self._choices = {choice.name: choice for choice in procedure.parameters}
        about = _known(name=procedure.title, purpose=procedure.purpose)
        self.nodes = {ROOT: Node(ROOT, nest.WORKFLOW, about)}
        self.edges: list[Edge] = []

    def add(self, steps: Sequence[Step], above: Place, parent: str, parallel: bool) -> None:
        latest: dict[str, str] = {}
        remarks: list[str] = []
        for place, step, lane, heading in _in_turn(steps, above, parallel):
            text = step_text(self._ontology, step)
            if not (text or step.children):
                continue
            node = step_id(place)
            self.nodes[node] = Node(
                node, nest.CONTROL if step.kind in _CONTROLS else nest.TASK, _described(step, text)
            )
            self.edges += [Edge(node, whole, nest.PART_OF) for whole in (parent, heading) if whole]
            if step.kind in REMARKS:
                remarks.append(node)
            else:
                self.edges += [Edge(latest[lane], node, nest.CONTROL_FLOW)] if lane in latest else []
                self.edges += [Edge(remark, node, nest.CONSTRAINT) for remark in remarks]
                latest[lane], remarks = node, []
            self._add_data(step, node)
            if step.kind in _CONTROLS:
                self.add(step.children, place, node, step.kind is StepKind.PARALLEL)

    def _add_data(self, step: Step, node: str) -> None:
        tested = [
            t
            for a in walk(step.condition or "")
            if isinstance(a, Atom)
            for t in a.terms
            if isinstance(t, str)
        ]
        roles = {name: _known(role="tool") for name in step.tools}
        roles |= {name: {} for name in (*arguments_of(step), *tested)}
        for name, role in roles.items():
            # Who acts is part of the task: as data, the actor would tie every step to every other.
            if name and name != step.actor and (name in self._choices or not is_variable(name)):
                self.edges.append(Edge(self._object(name), node, nest.DATA_FLOW, role))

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
            self.nodes[node] = Node(node, nest.DATA, about)
            self.edges.append(Edge(node, ROOT, nest.PART_OF))
        return node


def _in_turn(steps: Sequence[Step], above: Place, parallel: bool) -> Iterator[tuple[Place, Step, str, str]]:
    """Each step with its lane and its heading's node. A heading's steps go on in the flow that it is in.

    So a procedure is found as readily whether or not it has been divided into sections.
    """
    for index, step in enumerate(steps):
        place, lane = (*above, index), step.actor if parallel else ""
        yield place, step, lane, ""
        if step.kind not in _CONTROLS:
            for inner, child, _, heading in _in_turn(step.children, place, False):
                yield inner, child, lane, heading or step_id(place)


def task_name(step: Step) -> str:
    """The actions or procedure that a step performs, or else its kind, or else its first word."""
    return " ".join(targets_of(step)) or (
        step.kind.value if step.kind is not StepKind.TEXT else "".join(words(step.text)[:1])
    )


def _described(step: Step, text: str) -> Description:
    quantity = step.quantity and _known(unit=step.quantity.unit, nominal=step.quantity.nominal)
    return _known(name=task_name(step), text=text, quantity=quantity)


def _known(**attributes: object) -> Description:
    return {key: value for key, value in attributes.items() if value not in (None, "", {})}
