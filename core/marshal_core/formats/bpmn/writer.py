"""A procedure as a BPMN process, with a diagram that other tools can show."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import count
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from marshal_core.formats.bpmn.elements import MODEL, NO_ACTOR, OWN_NAMESPACE
from marshal_core.model.names import Kind, Ref
from marshal_core.model.ontology import Ontology
from marshal_core.model.procedures import (
    REMARKS,
    Place,
    Procedure,
    Step,
    StepKind,
    actor_of,
    partner,
    sole_link,
)
from marshal_core.text.wording import display, number_text, step_text

_NAMESPACES = {
    "xmlns": MODEL,
    "xmlns:bpmndi": "http://www.omg.org/spec/BPMN/20100524/DI",
    "xmlns:dc": "http://www.omg.org/spec/DD/20100524/DC",
    "xmlns:di": "http://www.omg.org/spec/DD/20100524/DI",
}
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
COLUMN, ROW = 190, 260


class _Shape(NamedTuple):
    """An element's place in the diagram: the centre of a cell in its lane, and an offset from there."""

    element: Element
    actor: str
    column: int
    row: int
    size: tuple[int, int]
    offset: tuple[int, int] = (0, 0)


# A shape that the flow leaves, with the label of the arrow from it.
_Tail = tuple[_Shape, str]


def write_bpmn(ontology: Ontology, procedure: Procedure) -> bytes:
    """The procedure as a BPMN file."""
    root = Element("definitions", _NAMESPACES, id="definitions", targetNamespace=OWN_NAMESPACE)
    process = _add(root, "process", id="process", name=procedure.title, isExecutable="false")
    if procedure.purpose:
        _add(process, "documentation", procedure.purpose)
    _Canvas(ontology, procedure, root, process, count(1)).draw(())
    indent(root)
    document: bytes = tostring(root, "utf-8", xml_declaration=True)
    return document + b"\n"


class _Canvas:
    """One process or subprocess, on a plane of its own."""

    def __init__(
        self, ontology: Ontology, procedure: Procedure, root: Element, scope: Element, ids: count[int]
    ) -> None:
        self._ontology, self._procedure = ontology, procedure
        self._root, self._scope, self._ids = root, scope, ids
        diagram = SubElement(root, "bpmndi:BPMNDiagram", id=self._id())
        self._plane = SubElement(diagram, "bpmndi:BPMNPlane", id=self._id(), bpmnElement=scope.attrib["id"])
        self._lane_set = _add(scope, "laneSet", id=self._id())
        self._shapes: list[_Shape] = []
        self._arrows: list[tuple[Element, _Shape, _Shape]] = []
        self._artifacts = Element("artifacts")  # The schema wants them after the flow.
        self._column = 0

    def draw(self, parent: Place) -> None:
        """Draw the steps under a place."""
        places, inherited = self._under(parent), actor_of(self._procedure, parent)
        work = (place for place in places if self._procedure.step(place).kind not in REMARKS)
        start = self._node("startEvent", "Start", actor_of(self._procedure, next(work, parent)), 0, [])
        tails, _ = self._sequence(places, [(start, "")], 0)
        self._node("endEvent", "End", tails[-1][0].actor, 0, tails)
        self._scope.extend(self._artifacts)
        self._list_flows()
        self._lay_out(inherited)

    def _under(self, parent: Place) -> list[Place]:
        steps = self._procedure.step(parent).children if parent else self._procedure.steps
        return [(*parent, index) for index in range(len(steps))]

    def _sequence(self, places: Sequence[Place], tails: list[_Tail], row: int) -> tuple[list[_Tail], int]:
        """Returns where the flow leaves the steps, and how many rows they take."""
        rows, remarks, drawn = 1, list[Step](), -1
        steps = [self._procedure.step(place) for place in places]
        for at, (place, step) in enumerate(zip(places, steps, strict=True)):
            if at <= drawn:
                continue
            own, first = actor_of(self._procedure, place), len(self._shapes)
            if step.kind in REMARKS:
                remarks.append(step)
                tails, height = self._sequence(self._under(place), tails, row)
            elif step.kind is StepKind.IF:
                drawn = partner(steps, at) or at
                # A remark before the else is about what is done otherwise.
                other = (*places[at + 1 : drawn], *self._under(places[drawn])) if drawn > at else ()
                question = re.sub(r"(?i)^if\s+", "", step_text(self._ontology, step))
                paths = [(self._under(place), "yes"), (other, "no")]
                tails, height = self._fork("exclusiveGateway", question, paths, tails, own, row)
            elif step.kind is StepKind.PARALLEL and len(lanes := self._by_actor(place)) > 1:
                tails, height = self._fork("parallelGateway", step.text, lanes, tails, own, row)
            else:
                tails, height = [(self._activity(place, row, tails), "")], 1
            rows = max(rows, height)
            if len(self._shapes) > first:
                self._annotate(self._shapes[first], remarks)
        self._annotate(tails[-1][0], remarks)
        return tails, rows

    def _by_actor(self, parent: Place) -> list[tuple[list[Place], str]]:
        """The paths of parallel work, which have no labels."""
        paths: dict[str, list[Place]] = {}
        for place in self._under(parent):
            paths.setdefault(actor_of(self._procedure, place), []).append(place)
        return [(path, "") for path in paths.values()]

    def _fork(
        self,
        tag: str,
        label: str,
        paths: Sequence[tuple[Sequence[Place], str]],
        tails: list[_Tail],
        actor: str,
        row: int,
    ) -> tuple[list[_Tail], int]:
        lane = actor or tails[-1][0].actor
        split = self._node(tag, label, lane, row, tails)
        start, end, rows, ends = self._column, self._column, 0, list[_Tail]()
        for places, answer in paths:
            self._column = start
            last, height = self._sequence(places, [(split, answer)], row + rows)
            end, rows, ends = max(end, self._column), rows + height, ends + last
        self._column = end
        return [(self._node(tag, "", lane, row, ends), "")], rows

    def _activity(self, place: Place, row: int, tails: list[_Tail]) -> _Shape:
        step, actor = self._procedure.step(place), actor_of(self._procedure, place)
        text = step_text(self._ontology, step)
        tag = {StepKind.CALL: "callActivity", StepKind.WAIT: "intermediateCatchEvent"}.get(step.kind, "task")
        shape = self._node("subProcess" if step.children else tag, text, actor, row, tails)
        element = shape.element
        if element.tag == "callActivity":
            element.set("calledElement", re.sub(r"\W", "_", f"procedure_{sole_link(step).target}"))
        if element.tag == "intermediateCatchEvent":
            trigger = _add(element, "timerEventDefinition" if step.seconds else "conditionalEventDefinition")
            if step.seconds:
                _add(trigger, "timeDuration", f"PT{number_text(step.seconds)}S")
            else:
                _add(trigger, "condition", text)
        elif step.tools:
            self._supply(shape, step.tools)
        if step.kind is StepKind.REPEAT:
            _loop(element, step, text)
        if step.children:
            _Canvas(self._ontology, self._procedure, self._root, element, self._ids).draw(place)
        return shape

    def _supply(self, task: _Shape, tools: Sequence[str]) -> None:
        inlet = _add(task.element, "property", id=self._id())
        for number, tool in enumerate(tools):
            data = _add(self._scope, "dataObject", id=self._id())
            name = display(self._ontology, Ref(Kind.INSTANCE, tool))
            shown = _add(
                self._scope, "dataObjectReference", id=self._id(), name=name, dataObjectRef=data.attrib["id"]
            )
            link = _add(task.element, "dataInputAssociation", id=self._id())
            _add(link, "sourceRef", shown.attrib["id"])
            _add(link, "targetRef", inlet.attrib["id"])
            across = round(150 * ((number + 0.5) / len(tools) - 0.5))
            self._shapes.append(shape := task._replace(element=shown, size=(30, 40), offset=(across, 78)))
            self._arrows.append((link, shape, task))

    def _annotate(self, target: _Shape, remarks: list[Step]) -> None:
        for number, remark in enumerate(remarks):
            note = _add(self._artifacts, "textAnnotation", id=self._id())
            _add(note, "text", f"{remark.kind.value.upper()}: {step_text(self._ontology, remark)}")
            shape = target._replace(element=note, size=(170, 56), offset=(12 * number, -88 - 8 * number))
            self._shapes.append(shape)
            self._connect(self._artifacts, "association", shape, target, "")
        remarks.clear()

    def _node(self, tag: str, label: str, actor: str, row: int, tails: Sequence[_Tail]) -> _Shape:
        size = (36, 36) if tag.endswith("Event") else (50, 50) if tag.endswith("Gateway") else (140, 80)
        shape = _Shape(_add(self._scope, tag, id=self._id(), name=label), actor, self._column, row, size)
        self._shapes.append(shape)
        self._column += 1
        for tail, answer in tails:
            flow = self._connect(self._scope, "sequenceFlow", tail, shape, answer)
            if answer == "yes":
                _add(flow, "conditionExpression", tail.element.get("name", answer))
            elif answer == "no":
                tail.element.set("default", flow.attrib["id"])
        return shape

    def _connect(self, parent: Element, tag: str, source: _Shape, target: _Shape, label: str) -> Element:
        ends = {"sourceRef": source.element.attrib["id"], "targetRef": target.element.attrib["id"]}
        self._arrows.append(
            (arrow := _add(parent, tag, "", id=self._id(), name=label, **ends), source, target)
        )
        return arrow

    def _list_flows(self) -> None:
        """Each node names its arrows too, before all else that it holds."""
        flows = [arrow for arrow in reversed(self._arrows) if arrow[0].tag == "sequenceFlow"]
        for tag, end in (("outgoing", 0), ("incoming", 1)):
            for flow, *shapes in flows:
                (mention := Element(tag)).text = flow.attrib["id"]
                shapes[end].element.insert(0, mention)

    def _lay_out(self, inherited: str) -> None:
        """There are no lanes where everything is done by the `inherited` actor, or by nobody."""
        cells = sorted({(shape.actor, shape.row) for shape in self._shapes})
        levels = {cell: ROW * number + ROW // 2 for number, cell in enumerate(cells)}

        def centre(shape: _Shape) -> tuple[int, int]:
            across, down = shape.offset
            return COLUMN * shape.column + 130 + across, levels[shape.actor, shape.row] + down

        actors = list(dict.fromkeys(actor for actor, _ in cells))
        if actors == [inherited]:
            self._scope.remove(self._lane_set)
        else:
            for actor in actors:
                name = display(self._ontology, Ref(Kind.INSTANCE, actor)) if actor else NO_ACTOR
                lane = _add(self._lane_set, "lane", id=self._id(), name=name)
                for shape in self._shapes:
                    if shape.actor == actor and shape.offset == (0, 0):
                        _add(lane, "flowNodeRef", shape.element.attrib["id"])
                own = [level for (owner, _), level in levels.items() if owner == actor]
                self._bound(lane, 0, own[0] - ROW // 2, COLUMN * self._column + 80, ROW * len(own))
        for shape in self._shapes:
            (x, y), (width, height) = centre(shape), shape.size
            self._bound(shape.element, x - width // 2, y - height // 2, width, height)
        for element, source, target in self._arrows:
            edge = SubElement(self._plane, "bpmndi:BPMNEdge", id=self._id(), bpmnElement=element.attrib["id"])
            for x, y in _route(source, centre(source), target, centre(target), element.get("name", "")):
                SubElement(edge, "di:waypoint", x=str(x), y=str(y))

    def _bound(self, element: Element, x: int, y: int, width: int, height: int) -> None:
        shape = SubElement(self._plane, "bpmndi:BPMNShape", id=self._id(), bpmnElement=element.attrib["id"])
        if flag := {"lane": "isHorizontal", "exclusiveGateway": "isMarkerVisible"}.get(element.tag):
            shape.set(flag, "true")
        SubElement(shape, "dc:Bounds", x=str(x), y=str(y), width=str(width), height=str(height))

    def _id(self) -> str:
        return f"e{next(self._ids)}"


def _loop(activity: Element, step: Step, text: str) -> None:
    """A standard loop's maximum is only a cap, so a count is so many instances, one after another."""
    if step.times and step.condition is None and step.quantity is None:
        loop = _add(activity, "multiInstanceLoopCharacteristics", isSequential="true")
        _add(loop, "loopCardinality", str(step.times))
    else:
        loop = _add(activity, "standardLoopCharacteristics", loopMaximum=str(step.times or ""))
        _add(loop, "loopCondition", text)


def _route(
    source: _Shape, start: tuple[int, int], target: _Shape, end: tuple[int, int], label: str
) -> list[tuple[int, int]]:
    (x1, y1), (x2, y2) = start, end
    if source.offset != (0, 0):
        way = 1 if y2 > y1 else -1
        return [(x1, y1 + way * source.size[1] // 2), (x2, y2 - way * target.size[1] // 2)]
    if label == "no" and y1 == y2 and target.element.tag.endswith("Gateway"):
        # Nothing is done otherwise, so the arrow goes round what is done if so.
        return [(x1, y1 + 25), (x1, y1 + ROW // 2 - 4), (x2, y1 + ROW // 2 - 4), (x2, y2 + 25)]
    x1, x2 = x1 + source.size[0] // 2, x2 - target.size[0] // 2
    turn = x1 + 20 if source.element.tag.endswith("Gateway") else x2 - 20
    return [(x1, y1), (x2, y2)] if y1 == y2 else [(x1, y1), (turn, y1), (turn, y2), (x2, y2)]


def _add(parent: Element, tag: str, text: str = "", **attributes: str) -> Element:
    element = SubElement(
        parent, tag, {key: _NOT_XML.sub("", value) for key, value in attributes.items() if value}
    )
    element.text = _NOT_XML.sub("", text) or None
    return element
