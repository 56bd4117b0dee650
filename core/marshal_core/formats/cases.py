"""Files of NEST graphs (cases.jsonl with its taxonomy.json), and the file of similarity measures."""

from __future__ import annotations

import math
import re
import tomllib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from msgspec import structs

from marshal_core.formats import limits
from marshal_core.formats.files import read_bytes
from marshal_core.model.errors import FileError
from marshal_core.model.names import words
from marshal_core.model.nest import (
    CONSTRAINT,
    CONTROL,
    CONTROL_FLOW,
    DATA,
    DATA_FLOW,
    MEASURES,
    PART_OF,
    TASK,
    WORKFLOW,
    AttributeRule,
    Edge,
    Graph,
    Measures,
    Node,
)

MEASURES_FILE = "similarity.toml"
MEASURES_VERSION = 1
DEEPEST = 40

_BOM = b"\xef\xbb\xbf"
_NOT_A_NUMBER = re.compile(rb"[:,\[] ?-?(NaN|Infinity)[,}\]]")
_TYPES = frozenset({WORKFLOW, TASK, DATA, CONTROL, PART_OF, CONTROL_FLOW, DATA_FLOW, CONSTRAINT})

Part = TypeVar("Part", Node, Edge)


def read_cases(path: Path) -> list[Graph]:
    """The graphs of a file that holds one on each line."""
    decoder, cases = msgspec.json.Decoder(Graph), dict[str, Graph]()
    for number, line in enumerate(_json_of(path).splitlines(), 1):
        if line.strip():
            try:
                case = decoder.decode(line)
            except (ValueError, msgspec.DecodeError, RecursionError) as error:
                hint = " JSON has no NaN or Infinity: write null." if _NOT_A_NUMBER.search(line) else ""
                raise FileError(path, f"This line is not a graph: {error}.{hint}", number) from error
            if fault := "Two graphs have this id." if case.id in cases else _fault(case):
                raise FileError(path, f"{case.id}: {fault}", number)
            cases[case.id] = structs.replace(case, nodes=_typed(case.nodes), edges=_typed(case.edges))
    return list(cases.values())


def read_taxonomy(cases: Path) -> dict[str, list[str]]:
    """The taxonomy beside a file of cases, if it has one. A term that is only ever a parent is a root."""
    if not (path := cases.with_name("taxonomy.json")).exists():
        return {}
    try:
        parents = msgspec.json.decode(_json_of(path), type=dict[str, list[str]])
    except (ValueError, msgspec.DecodeError) as error:
        raise FileError(path, f"It should give each term a list of parents: {error}.") from error
    return {parent: [] for above in parents.values() for parent in above} | parents


def measures_in(folder: Path) -> Measures:
    """The folder's own measures, or else the defaults."""
    return read_measures(folder / MEASURES_FILE) if (folder / MEASURES_FILE).exists() else Measures()


def read_measures(path: Path) -> Measures:
    """The measures that a file of settings gives."""
    limits.SETTINGS.check(path, len(data := read_bytes(path)))
    try:
        table = tomllib.loads(data.decode("utf-8-sig"))
    except (ValueError, RecursionError) as error:
        raise FileError(path, f"{error}.") from error
    if (version := table.pop("version", None)) != MEASURES_VERSION:
        newer = isinstance(version, int) and version > MEASURES_VERSION
        raise FileError(
            path, "A newer Marshal wrote this file." if newer else "It must begin with “version = 1”."
        )
    return Measures(dict(_rules(path, table, "")))


def _typed(parts: tuple[Part, ...]) -> tuple[Part, ...]:
    """With "Task" as a task and "control_flow" as control flow. A library's own types stay as they are."""
    respelled = {
        given: known
        for given in {part.type for part in parts} - _TYPES
        if (known := "-".join(words(given))) in _TYPES
    }
    return tuple(structs.replace(p, type=respelled[p.type]) if p.type in respelled else p for p in parts)


def _json_of(path: Path) -> bytes:
    limits.check_json(path, data := read_bytes(path))
    limits.LINES.check(path, data.count(b"\n"))
    return data.removeprefix(_BOM)


def _rules(path: Path, table: Mapping[str, Any], attribute: str) -> Iterator[tuple[str, AttributeRule]]:
    if attribute.count(".") > DEEPEST:
        raise FileError(path, f"An attribute is nested deeper than the limit of {DEEPEST}.")
    if own := {key: value for key, value in table.items() if not isinstance(value, dict)}:
        try:
            rule = msgspec.convert(own, AttributeRule)
        except msgspec.ValidationError as error:
            raise FileError(path, f"In [{attribute}]: {error}.") from error
        if rule.measure not in MEASURES:
            raise FileError(path, f"In [{attribute}]: the measure must be one of {', '.join(MEASURES)}.")
        if not 0 <= rule.weight < math.inf or "." not in attribute:
            raise FileError(
                path, f"In [{attribute}]: an attribute, such as [task.name], takes a weight from 0 up."
            )
        yield attribute, rule
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _rules(path, value, f"{attribute}.{key}" if attribute else key)


def _fault(case: Graph) -> str | None:
    ids = {node.id for node in case.nodes}
    if len(ids) < len(case.nodes):
        return "Two nodes have the same id."
    for edge in case.edges:
        if edge.source not in ids or edge.target not in ids:
            return f"The edge from “{edge.source}” to “{edge.target}” names a node that is not there."
    level: list[Any] = [node.semantic for node in case.nodes] + [e.semantic for e in case.edges if e.semantic]
    for _ in range(DEEPEST):
        inner = (part for value in level for part in (value.values() if isinstance(value, dict) else value))
        if not (level := [part for part in inner if isinstance(part, dict | list)]):
            return None
    return f"A description is nested more than {DEEPEST} deep."
