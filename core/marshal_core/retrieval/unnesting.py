"""A NEST graph from another library, as a procedure that people can read and edit."""

from __future__ import annotations

from marshal_core.model.nest import DATA, DATA_FLOW, PART_OF, WORKFLOW, Description, Graph, Node
from marshal_core.model.procedures import Procedure, Step, StepKind
from marshal_core.retrieval.sequences import tasks_in_order

_WORDING = ("text", "label", "verb", "name")
DEEPEST = 8


def procedure_of(graph: Graph) -> Procedure:
    """Tasks in order, nested as they are parts of one another. What a task consumes is its tools."""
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
        key = next((key for key in _WORDING if task.semantic.get(key)), "")
        text = _line(task.semantic.get(key, "(unnamed step)"))
        if key in ("verb", "name") and tools:
            text = f"{text} {', '.join(tools)}"
        details = [Step(StepKind.NOTE, rest)] if (rest := _rest(task.semantic)) else []
        return Step(text=text, tools=tools, children=(*details, *map(step, parts.get(task.id, ()))))

    about = next((node.semantic for node in graph.nodes if node.type == WORKFLOW), {})
    return Procedure(
        _line(graph.title) or graph.id, _rest(about), steps=tuple(map(step, parts.get(None, ())))
    )


def _rest(description: Description) -> str:
    return _line(
        {
            key: value
            for key, value in description.items()
            if key not in _WORDING and value not in ("", [], {})
        }
    )


def _line(value: object) -> str:
    if isinstance(value, dict):
        return "; ".join(f"{key}: {_line(part)}" for key, part in value.items())
    return ", ".join(map(_line, value)) if isinstance(value, list) else " ".join(str(value).split())
