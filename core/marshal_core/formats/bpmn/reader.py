"""The processes of a BPMN file, as procedures."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from html import unescape
from pathlib import Path
from xml.etree.ElementTree import Element

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import ParseError, fromstring
from msgspec import structs

from marshal_core.formats import limits
from marshal_core.formats.bpmn.flowchart import Branching, FlowNode, TooTangled, structured
from marshal_core.formats.files import read_bytes
from marshal_core.formats.procedures.imported import Imported
from marshal_core.model.errors import FileError
from marshal_core.model.names import legal_name, words
from marshal_core.model.procedures import REMARKS, Link, Procedure, Step, StepKind

MODEL = "http://www.omg.org/spec/BPMN/20100524/MODEL"
MOST_ELEMENTS = 5000  # of one process
DEEPEST = 12

_SPLITS = {
    "exclusiveGateway": Branching.ONE,
    "eventBasedGateway": Branching.ONE,
    "inclusiveGateway": Branching.SOME,
    "complexGateway": Branching.SOME,
    "parallelGateway": Branching.ALL,
}
_NESTING = ("subProcess", "adHocSubProcess", "transaction")
_REMARK = re.compile(r"(note|caution|warning):\s*(.*)", re.IGNORECASE)
_UNITS = {"D": 86400, "H": 3600, "M": 60, "S": 1}


def read_bpmn(path: Path) -> Imported:
    """One procedure for each process that has a step."""
    data = read_bytes(path)
    limits.XML_TAGS.check(path, data.count(b"<") - data.count(b"</"))
    try:
        root: Element = fromstring(data, forbid_dtd=True)
    except ParseError as error:
        line, column = error.position
        raise FileError(
            path, f"This is not XML: {str(error).partition(':')[0]}.", line, column + 1
        ) from error
    except DefusedXmlException as error:
        raise FileError(path, "A BPMN file has no document type or entities, and this one has.") from error
    except (LookupError, ValueError) as error:
        raise FileError(path, f"Its encoding cannot be read: {error}.") from error
    if _tag(root) != "definitions":
        raise FileError(path, "This is XML, but not a BPMN 2.0 diagram.")
    try:
        return _Diagram(root, path.stem).imported()
    except TooTangled as error:
        raise FileError(path, str(error)) from error


class _Diagram:
    """A BPMN document that is being read."""

    def __init__(self, root: Element, stem: str) -> None:
        self._root, self._stem = root, stem
        self._elements = {key: element for element in root.iter() if (key := element.get("id"))}
        self._pools = {_ref(pool.get("processRef")): _label(pool) for pool in self._all("participant")}
        self._lanes = {
            _text(member): _label(lane)
            for lane in self._all("lane")  # Inner lanes come later, and win.
            for member in _children(lane, "flowNodeRef")
            if _label(lane)
        }
        self._remarks: dict[str, list[Step]] = {}
        self._losses: Counter[str] = Counter()
        self._attach_annotations()
        self._names: dict[str, str] = {}

    def imported(self) -> Imported:
        processes = [p for p in _children(self._root, "process") if any(map(_is_node, p))]
        names, taken = list[str](), set[str]()
        for process in processes:
            name = legal_name(self._stem if len(processes) == 1 else f"{self._stem} {self._title(process)}")
            names.append(name if name.lower() not in taken else f"{name}_{len(names) + 1}")
            taken.add(names[-1].lower())
            self._names[process.get("id", "")] = names[-1]
        procedures = {
            name: Procedure(self._title(process), _documentation(process), steps=steps)
            for name, process in zip(names, processes, strict=True)
            if (steps := self._steps(process, 0))
        }
        for tag, loss in (
            ("messageFlow", "message flows between pools"),
            ("group", "groups"),
            ("choreography", "choreographies"),
            ("script", "scripts"),
            ("extensionElements", "settings for other tools"),
        ):
            self._losses[loss] += len(self._all(tag))
        losses = [f"Left out: {loss} ({count})." for loss, count in sorted(self._losses.items()) if count]
        return Imported(procedures, losses)

    def _title(self, process: Element) -> str:
        return self._pools.get(process.get("id", "")) or _label(process) or self._stem.replace("_", " ")

    def _all(self, tag: str) -> list[Element]:
        return list(self._root.iter(f"{{{MODEL}}}{tag}"))

    def _attach_annotations(self) -> None:
        loose = {note.get("id"): note for note in self._all("textAnnotation")}
        attached = set()
        for link in self._all("association"):
            ends = _ref(link.get("sourceRef")), _ref(link.get("targetRef"))
            for note, node in (ends, ends[::-1]):
                if note in loose and node in self._elements and _is_node(self._elements[node]):
                    attached.add(note)
                    text = " ".join(map(_text, _children(loose[note], "text")))
                    found = _REMARK.fullmatch(text)
                    remark = (
                        Step(StepKind(found[1].lower()), found[2]) if found else Step(StepKind.NOTE, text)
                    )
                    self._remarks.setdefault(node, []).append(remark)
        self._losses["annotations that are attached to no step"] += len(loose.keys() - attached)

    def _steps(self, scope: Element, depth: int) -> tuple[Step, ...]:
        nodes = [element for element in scope if _is_node(element)]
        if len(nodes) > MOST_ELEMENTS or depth > DEEPEST:
            raise TooTangled(f"The limit is {MOST_ELEMENTS:,} elements a process, nested {DEEPEST} deep.")
        boxes: dict[str, FlowNode] = {}
        for number, node in enumerate(nodes):
            key = node.get("id", "")
            boxes[key if key and key not in boxes else f"#{number}"] = self._box(node, depth)
        for flow in _children(scope, "sequenceFlow"):
            source, target = flow.get("sourceRef", ""), flow.get("targetRef", "")
            if source in boxes and target in boxes:
                condition = " ".join(map(_text, _children(flow, "conditionExpression")))
                boxes[source].exits.append((target, _label(flow) or condition))
                if condition and _tag(self._elements[source]) not in _SPLITS:
                    boxes[source].split = Branching.SOME
            else:
                self._losses["arrows that are not connected at both ends"] += 1
        catches = {
            _link(n): n.get("id", "") for n in nodes if _tag(n) == "intermediateCatchEvent" and _link(n)
        }
        for node, key in zip(nodes, boxes, strict=True):
            if _tag(node) == "boundaryEvent" and (host := _ref(node.get("attachedToRef"))) in boxes:
                boxes[host].escapes.append(key)
            elif _tag(node) == "intermediateThrowEvent" and catches.get(_link(node)) in boxes:
                boxes[key].exits.append((catches[_link(node)], ""))
        return structured(boxes)

    def _box(self, node: Element, depth: int) -> FlowNode:
        tag, label, key = _tag(node), _label(node), node.get("id", "")
        steps = list(self._remarks.get(key, ()))
        if tag.endswith("Event"):
            label = label or _trigger(node)
            steps += _event_steps(node, label)
        elif tag not in _SPLITS:
            steps.append(self._activity(node, depth))
            label = steps[-1].text or label
        if text := _documentation(node):
            steps.append(Step(StepKind.NOTE, text))
        if outputs := self._data(node, "dataOutputAssociation", "targetRef"):
            steps.append(Step(StepKind.NOTE, f"Produces {', '.join(outputs)}"))
        if steps and (actor := self._lanes.get(key, "")):
            steps = [step if step.kind in REMARKS else structs.replace(step, actor=actor) for step in steps]
        return FlowNode(label, steps, _SPLITS.get(tag, Branching.ALL), starts=tag == "startEvent")

    def _activity(self, node: Element, depth: int) -> Step:
        tag, called = _tag(node), _ref(node.get("calledElement"))
        label = _label(node) or _label(self._elements.get(called, node))
        inputs = self._data(node, "dataInputAssociation", "sourceRef")
        step = Step(text=label or "(unnamed step)", tools=inputs)
        if tag in _NESTING:
            step = structs.replace(step, children=self._steps(node, depth + 1))
            if node.get("triggeredByEvent") == "true":
                step = structs.replace(step, kind=StepKind.IF, text=f"If at any time: {step.text}")
        elif called and called in self._names:
            step = structs.replace(step, kind=StepKind.CALL, links=(Link(self._names[called]),))
        for loop in (child for child in node if _tag(child).endswith("LoopCharacteristics")):
            count = loop.get("loopMaximum") or "".join(map(_text, _children(loop, "loopCardinality")))
            times = int(count) if count.isdecimal() and len(count) < 7 else None
            if step.children and step.kind is StepKind.TEXT:
                return structs.replace(step, kind=StepKind.REPEAT, times=times)
            each = "Repeat as needed" if _tag(loop).startswith("standard") else "Repeat for each item"
            return Step(StepKind.REPEAT, "" if times else each, times=times, children=(step,))
        return step

    def _data(self, node: Element, association: str, end: str) -> tuple[str, ...]:
        names = []
        for link in _children(node, association):
            for data in (self._elements.get(_text(ref)) for ref in _children(link, end)):
                if data is not None and _tag(data) != "property":
                    behind = self._elements.get(
                        data.get("dataObjectRef") or _ref(data.get("dataStoreRef")), data
                    )
                    names.append(_label(data) or _label(behind))
        return tuple(dict.fromkeys(filter(None, names)))


def _event_steps(event: Element, label: str) -> Iterator[Step]:
    tag = _tag(event)
    if tag == "intermediateCatchEvent" and not _link(event):
        duration = "".join(_text(each) for each in event.iter(f"{{{MODEL}}}timeDuration"))
        spans = (
            re.findall(r"(\d{1,9}(?:\.\d+)?)([DHMS])", duration) if re.match(r"P(\d+D|T)", duration) else []
        )
        seconds = sum(float(number) * _UNITS[unit] for number, unit in spans) or None
        wording = label if words(label)[:1] == ("wait",) else f"Wait for {label or 'the event'}"
        yield Step(StepKind.WAIT, wording, seconds=seconds)
    elif tag == "intermediateThrowEvent" and label and not _link(event):
        yield Step(text=label)
    elif tag in ("startEvent", "endEvent") and words(label) not in ((), ("start",), ("end",)):
        yield Step(StepKind.NOTE, f"{'Starts' if tag == 'startEvent' else 'Ends'} with: {label}")


def _trigger(event: Element) -> str:
    tags = (_tag(child) for child in event)
    return next((tag.removesuffix("EventDefinition") for tag in tags if tag.endswith("EventDefinition")), "")


def _link(event: Element) -> str:
    return next((_label(link) or _label(event) for link in _children(event, "linkEventDefinition")), "")


def _is_node(element: Element) -> bool:
    tag = _tag(element)
    return tag.endswith(("Task", "Event", "Gateway")) or tag in ("task", "callActivity", *_NESTING)


def _tag(element: Element) -> str:
    """The name of an element of BPMN's own, and nothing for another's."""
    namespace, _, name = element.tag.rpartition("}")
    return name if namespace == f"{{{MODEL}" else ""


def _children(element: Element, tag: str) -> list[Element]:
    return element.findall(f"{{{MODEL}}}{tag}")


def _ref(qualified: str | None) -> str:
    return (qualified or "").rpartition(":")[2]


def _label(element: Element) -> str:
    return " ".join(element.get("name", "").split())


def _text(element: Element) -> str:
    return " ".join("".join(element.itertext()).split())


def _documentation(element: Element) -> str:
    text = " ".join(map(_text, _children(element, "documentation")))
    # Many tools keep HTML here.
    return " ".join((unescape(re.sub("<[^<>]*>", " ", text)) if text.startswith("<") else text).split())
