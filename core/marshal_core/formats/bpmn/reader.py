"""The processes of a BPMN file, as procedures."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from xml.etree.ElementTree import Element

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import ParseError, fromstring
from msgspec import structs

from marshal_core.formats import limits
from marshal_core.formats.bpmn.elements import (
    MODEL,
    NESTING,
    NO_ACTOR,
    OWN_NAMESPACE,
    children,
    documentation,
    expression,
    is_node,
    label_of,
    referred,
    tag_of,
    text_of,
)
from marshal_core.formats.bpmn.flowchart import Branching, FlowNode, TooTangled, ending_with, structured
from marshal_core.formats.bpmn.wording import event_label, event_steps, link_name, looped, trigger
from marshal_core.formats.files import read_bytes
from marshal_core.formats.procedures.imported import Imported
from marshal_core.model.errors import FileError
from marshal_core.model.names import legal_name
from marshal_core.model.procedures import REMARKS, Link, Procedure, Step, StepKind

MOST_ELEMENTS = 5000  # of one process
DEEPEST = 12

_SPLITS = {
    "exclusiveGateway": Branching.ONE,
    "eventBasedGateway": Branching.ONE,
    "inclusiveGateway": Branching.SOME,
    "complexGateway": Branching.SOME,
    "parallelGateway": Branching.ALL,
}
_FAILURES = ("error", "cancel", "escalation")
_REMARK = re.compile(r"(note|caution|warning):\s*(.*)", re.IGNORECASE)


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
    if tag_of(root) != "definitions":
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
        self._pools = {referred(pool.get("processRef")): label_of(pool) for pool in self._all("participant")}
        self._lanes = {
            text_of(member): label_of(lane)
            for lane in self._all("lane")  # Inner lanes come later, and win.
            for member in children(lane, "flowNodeRef")
            if label_of(lane) not in ("", NO_ACTOR)
        }
        self._borders = defaultdict[str, list[Element]](list)
        for event in self._all("boundaryEvent"):
            self._borders[referred(event.get("attachedToRef"))].append(event)
        self._remarks: dict[str, list[Step]] = {}
        self._losses: Counter[str] = Counter()
        self._attach_annotations()
        self._names: dict[str, str] = {}

    def imported(self) -> Imported:
        processes = [p for p in children(self._root, "process") if any(map(is_node, p))]
        names, taken = list[str](), set[str]()
        for process in processes:
            name = legal_name(self._stem if len(processes) == 1 else f"{self._stem} {self._title(process)}")
            names.append(name if name.lower() not in taken else f"{name}_{len(names) + 1}")
            taken.add(names[-1].lower())
            self._names[process.get("id", "")] = names[-1]
        procedures = {
            name: Procedure(self._title(process), documentation(process), steps=steps)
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
        return self._pools.get(process.get("id", "")) or label_of(process) or self._stem.replace("_", " ")

    def _all(self, tag: str) -> list[Element]:
        return list(self._root.iter(f"{{{MODEL}}}{tag}"))

    def _attach_annotations(self) -> None:
        loose = {note.get("id"): note for note in self._all("textAnnotation")}
        attached = set()
        for link in self._all("association"):
            ends = referred(link.get("sourceRef")), referred(link.get("targetRef"))
            for note, node in (ends, ends[::-1]):
                if note in loose and node in self._elements and is_node(self._elements[node]):
                    attached.add(note)
                    text = " ".join(map(text_of, children(loose[note], "text")))
                    found = _REMARK.fullmatch(text)
                    remark = (
                        Step(StepKind(found[1].lower()), found[2]) if found else Step(StepKind.NOTE, text)
                    )
                    self._remarks.setdefault(node, []).append(remark)
        self._losses["annotations that are attached to no step"] += len(loose.keys() - attached)

    def _steps(self, scope: Element, depth: int) -> tuple[Step, ...]:
        nodes = [element for element in scope if is_node(element)]
        if len(nodes) > MOST_ELEMENTS or depth > DEEPEST:
            raise TooTangled(f"The limit is {MOST_ELEMENTS:,} elements a process, nested {DEEPEST} deep.")
        boxes: dict[str, FlowNode] = {}
        for number, node in enumerate(nodes):
            key = node.get("id", "")
            boxes[key if key and key not in boxes else f"#{number}"] = self._box(node, scope, depth)
        keys, leaving, arriving = list(boxes), defaultdict[str, list[Element]](list), Counter[str]()
        for flow in children(scope, "sequenceFlow"):
            source, target = flow.get("sourceRef", ""), flow.get("targetRef", "")
            if source in boxes and target in boxes:
                leaving[source].append(flow)
                arriving[target] += 1
            else:
                self._losses["arrows that are not connected at both ends"] += 1
        for source, flows in leaving.items():
            self._connect(boxes, source, flows, merges=arriving[source] > 1)
        catches = {
            link_name(n): n.get("id", "")
            for n in nodes
            if tag_of(n) == "intermediateCatchEvent" and link_name(n)
        }
        for node, key in zip(nodes, keys, strict=True):
            if tag_of(node) == "boundaryEvent" and (host := referred(node.get("attachedToRef"))) in boxes:
                boxes[host].escapes.append(key)
            elif tag_of(node) == "intermediateThrowEvent" and catches.get(link_name(node)) in boxes:
                boxes[key].exits.append((catches[link_name(node)], ""))
        return structured(boxes)

    def _connect(self, boxes: dict[str, FlowNode], key: str, flows: Sequence[Element], merges: bool) -> None:
        """Give a box its exits. Those of a task that have conditions leave from a choice of their own."""
        box, node = boxes[key], self._elements[key]
        default = [flow for flow in flows if flow.get("id", "") == node.get("default")]
        guarded = [f for f in flows if expression(f, "conditionExpression") and f not in default]
        is_choice = box.split is not Branching.ALL
        if not is_choice and guarded and tag_of(node) not in _SPLITS:
            plain = [flow for flow in flows if flow not in guarded and flow not in default]
            box.exits += [*((flow.get("targetRef", ""), "") for flow in plain), (f"{key} choice", "")]
            box = boxes[f"{key} choice"] = FlowNode("", [], Branching.SOME)
            flows, is_choice = [*guarded, *default], True
        if is_choice and len(flows) == 1:
            is_choice = bool(guarded or (label_of(flows[0]) and not default and not merges))
            box.split = Branching.SOME if is_choice else Branching.ALL
        elif is_choice and default and len(flows) == 2:
            box.split = Branching.ONE
        box.default = next((flow.get("targetRef", "") for flow in default if is_choice), "")
        for flow in flows:
            condition = expression(flow, "conditionExpression") if flow in guarded else ""
            box.exits.append((flow.get("targetRef", ""), label_of(flow) or condition))
            self._losses["labels of arrows that are always followed"] += (
                bool(label_of(flow)) and not is_choice
            )

    def _box(self, node: Element, scope: Element, depth: int) -> FlowNode:
        tag, label, key = tag_of(node), label_of(node), node.get("id", "")
        steps = list(self._remarks.get(key, ()))
        aborts = tag == "endEvent" and trigger(node)[0] in _FAILURES
        if aborts and tag_of(scope) in NESTING:
            steps.append(Step(text=f"Break off {_named(scope)}: {self._cause(node, scope)}"))
        elif tag.endswith("Event"):
            label = event_label(node)
            steps += event_steps(node)
        elif tag not in _SPLITS:
            steps.append(self._activity(node, depth))
            label = steps[-1].text or label
        if text := documentation(node):
            steps.append(Step(StepKind.NOTE, text))
        if outputs := self._data(node, "dataOutputAssociation", "targetRef"):
            steps.append(Step(StepKind.NOTE, f"Produces {', '.join(outputs)}"))
        if steps and (actor := self._lanes.get(key, "")):
            steps = [step if step.kind in REMARKS else structs.replace(step, actor=actor) for step in steps]
        return FlowNode(
            label,
            steps,
            _SPLITS.get(tag, Branching.ALL),
            starts=tag == "startEvent",
            interrupts=node.get("cancelActivity") not in ("false", "0"),
            aborts=aborts and tag_of(scope) in NESTING,
        )

    def _cause(self, end: Element, subprocess: Element) -> str:
        """What a subprocess fails with: the name of the event on its border that catches it, and its own."""
        kind, which = trigger(end)
        caught = {trigger(event): event_label(event) for event in self._borders[subprocess.get("id", "")]}
        names = caught.get((kind, which)) or caught.get((kind, "")), label_of(end)
        return ", ".join(dict.fromkeys(filter(None, names))) or kind

    def _activity(self, node: Element, depth: int) -> Step:
        tag, called = tag_of(node), referred(node.get("calledElement"))
        label = label_of(node) or label_of(self._elements.get(called, node))
        inputs = self._data(node, "dataInputAssociation", "sourceRef")
        step = Step(text=label or "(unnamed step)", tools=inputs)
        if tag in NESTING:
            within = ending_with(self._steps(node, depth + 1), Step(text=f"Skip the rest of {_named(node)}"))
            step = structs.replace(step, children=tuple(within))
            if node.get("triggeredByEvent") == "true":
                step = structs.replace(step, kind=StepKind.IF, text=f"If at any time: {step.text}")
        elif called and called in self._names:
            step = structs.replace(step, kind=StepKind.CALL, links=(Link(self._names[called]),))
        for loop in (child for child in node if tag_of(child).endswith("LoopCharacteristics")):
            return looped(step, loop, self._root.get("targetNamespace") == OWN_NAMESPACE)
        return step

    def _data(self, node: Element, association: str, end: str) -> tuple[str, ...]:
        names = []
        for link in children(node, association):
            for data in (self._elements.get(text_of(ref)) for ref in children(link, end)):
                if data is not None and tag_of(data) != "property":
                    behind = self._elements.get(
                        data.get("dataObjectRef") or referred(data.get("dataStoreRef")), data
                    )
                    names.append(label_of(data) or label_of(behind))
        return tuple(dict.fromkeys(filter(None, names)))


def _named(subprocess: Element) -> str:
    return f"“{label_of(subprocess)}”" if label_of(subprocess) else "this part"
