"""Checks before parsing, since pyoxigraph would overflow its stack or expand entities without end."""

from __future__ import annotations

import json
import re
from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import Any
from xml.parsers import expat

from marshal_core.formats import limits
from marshal_core.model.errors import FileError

MAX_DEPTH = 100
MAX_ENTITY = 10_000

_TOO_DEEP = f"It nests deeper than the limit of {MAX_DEPTH}."
_OWL_XML_ROOT = "http://www.w3.org/2002/07/owl#Ontology"
_ENTITY = re.compile(rb"""<!ENTITY\s*(?:%\s*)?(\S+)\s*(?:"([^"]*)"|'([^']*)')?""")
_REFERENCE = re.compile(rb"&([^\s;&]+);")
_JSON_NESTING = re.compile(rb'"[^"\\]*(?:\\.[^"\\]*)*"?|([\[{])|([\]}])')
_TERM_NESTING = re.compile(rb"(<<\()|(\)>>)")


def check_xml(path: Path, data: bytes) -> None:
    """Only expat tells where a fault is."""
    _check_entities(path, data)
    checker, depth = expat.ParserCreate(namespace_separator=""), 0

    def enter(name: str, _: object) -> None:
        nonlocal depth
        if not depth and name == _OWL_XML_ROOT and b"<Declaration>" in data:
            raise FileError(path, "This is OWL/XML, which is not RDF. Save it as RDF/XML or Turtle.")
        # Some writers nest each item of a list in the one before, so XML gets more room.
        if (depth := depth + 1) > 10 * MAX_DEPTH:
            cause = f"It nests deeper than the limit of {10 * MAX_DEPTH:,}."
            raise FileError(path, cause, checker.CurrentLineNumber, checker.CurrentColumnNumber + 1)

    def leave(_: str) -> None:
        nonlocal depth
        depth -= 1

    checker.StartElementHandler, checker.EndElementHandler = enter, leave
    try:
        checker.Parse(data, True)
    except expat.ExpatError as error:
        cause = f"This is not well-formed XML: {expat.ErrorString(error.code)}."
        raise FileError(path, cause, error.lineno, error.offset + 1) from error
    except (LookupError, ValueError) as error:
        raise FileError(path, f"Its encoding cannot be read: {error}.", 1, 1) from error


def check_json_ld(path: Path, data: bytes) -> None:
    limits.check_json(path, data)
    _check_depth(path, data, _JSON_NESTING)

    def check_contexts(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        for given in (value for key, value in pairs if key == "@context"):
            for context in given if isinstance(given, list) else [given]:
                if isinstance(context, dict) and _is_too_chained(context):
                    cause = f"The terms of its @context rest on one another, past the limit of {MAX_DEPTH}."
                    raise FileError(path, cause)
        return dict(pairs)

    with suppress(json.JSONDecodeError):  # pyoxigraph says it better
        json.loads(data.decode(errors="replace"), object_pairs_hook=check_contexts, parse_int=str)


def check_turtle(path: Path, data: bytes) -> None:
    if b"<<(" in data:
        _check_depth(path, data, _TERM_NESTING)


def _is_too_chained(context: dict[str, Any]) -> bool:
    if len(context) <= MAX_DEPTH:
        return False
    rests_on = {}
    for term, meaning in context.items():
        said = (term, *meaning.values()) if isinstance(meaning, dict) else (term, meaning)
        used = {part for text in said if isinstance(text, str) for part in (text, text.partition(":")[0])}
        rests_on[term] = {other for other in used if other in context and other != term}
    level = set(context)
    for _ in range(MAX_DEPTH):
        level = {other for term in level for other in rests_on[term]}
    return bool(level)


def _check_entities(path: Path, data: bytes) -> None:
    """They may abbreviate, but neither fetch nor multiply."""
    sizes: dict[bytes, int] = {}
    for entity in _ENTITY.finditer(data):
        if (text := entity[2] if entity[3] is None else entity[3]) is None:
            raise _error_at(path, data, entity.start(), "External XML entities are not read.")
        size = len(text) + sum(sizes.get(name, 0) for name in _REFERENCE.findall(text))
        sizes[entity[1]] = max(size, sizes.get(entity[1], 0))
        if size > MAX_ENTITY:
            cause = f"This XML entity expands to over {MAX_ENTITY:,} characters."
            raise _error_at(path, data, entity.start(), cause)
    uses = Counter(_REFERENCE.findall(data) if sizes else ())
    limits.EXPANDED.check(path, sum(size * uses[name] for name, size in sizes.items()))


def _check_depth(path: Path, data: bytes, brackets: re.Pattern[bytes]) -> None:
    depth = 0
    for found in brackets.finditer(data):
        depth = max(0, depth + bool(found[1]) - bool(found[2]))
        if depth > MAX_DEPTH:
            raise _error_at(path, data, found.start(), _TOO_DEEP)


def _error_at(path: Path, data: bytes, offset: int, cause: str) -> FileError:
    return FileError(path, cause, data.count(b"\n", 0, offset) + 1, offset - data.rfind(b"\n", 0, offset))
