"""OWL/XML, functional syntax, Manchester and OBO, which py-horned-owl turns into RDF and back."""

from __future__ import annotations

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Literal, NamedTuple

from marshal_core.model.errors import FileError


class OwlSyntax(NamedTuple):
    """A syntax of OWL that is not RDF, with the library's `code` for it, and how its files begin."""

    title: str
    code: Literal["owx", "ofn", "omn", "obo"]
    start: re.Pattern[str]
    comment: str


_REMARKS = r"\ufeff?(?:\s|[#!][^\n]*+)*+"
_PROLOGUE = r"\ufeff?(?:\s|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^\[>]*(?:\[.*?\]\s*)?>)*+"
OWL_SYNTAXES = {
    ".owx": OwlSyntax(
        "OWL/XML",
        "owx",
        re.compile(_PROLOGUE + r"<(\w+:)?Ontology\b(?![^>]*:(about|ID)\s*=)", re.DOTALL),
        "<!-- {} -->",
    ),
    ".ofn": OwlSyntax(
        "OWL's functional syntax", "ofn", re.compile(_REMARKS + r"(Prefix|Ontology)\s*\("), "# {}"
    ),
    ".omn": OwlSyntax("Manchester syntax", "omn", re.compile(_REMARKS + r"(Prefix|Ontology):"), "# {}"),
    ".obo": OwlSyntax("OBO", "obo", re.compile(_REMARKS + r"(format-version:|\[Term\])"), "! {}"),
}
_MOST_DEPTH = 100
_TOKENS = re.compile(
    r'"(?:[^"\\]|\\.)*+"|<[^\s<>]*+>|#[^\n]*+|(\()|(\))|(\b(?:not|some|only|min|max|exactly)\b)|([,:]\s|\b(?:and|or)\b)'
)
_LINE_AND_COLUMN = re.compile(r"line_col: \w+\(\((\d+), (\d+)\)")
_POSITION = re.compile(r"Byte(?:Position|Span)\((\d+)")
_CAUSE = re.compile(r'(?:ValidityError|CommandError)\("((?:[^"\\]|\\.)*)"')


def owl_syntax(path: Path, text: str) -> OwlSyntax | None:
    """The syntax that a file is in, or None for RDF. Editors save all of them as .owl."""
    if (suffix := path.suffix.lower()) == ".owl":
        return next((syntax for syntax in OWL_SYNTAXES.values() if syntax.start.match(text)), None)
    return OWL_SYNTAXES.get(suffix)


def as_triples(path: Path, text: str, syntax: OwlSyntax) -> tuple[bytes, dict[str, str]]:
    """A document as N-Triples, with its prefixes."""
    import pyhornedowl

    if syntax.code in ("ofn", "omn"):
        _check_depth(path, text)
    try:
        ontology = pyhornedowl.open_ontology_from_string(text, syntax.code)
        return ontology.save_to_string("nt").encode(), dict(ontology.prefix_mapping)  # type: ignore[arg-type]
    except (KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # a panic in the library is no Exception
        raise _located(path, text, syntax, str(error)) from error


def from_rdf_xml(path: Path, rdf: bytes, syntax: OwlSyntax, prefixes: Mapping[str, str], comment: str) -> str:
    """A document with the axioms of some RDF/XML, and a comment at its top."""
    import pyhornedowl

    try:
        ontology = pyhornedowl.open_ontology_from_string(rdf.decode(), "rdf")
        for prefix, namespace in sorted(prefixes.items()):
            ontology.prefix_mapping.add_prefix(prefix, namespace)
        text = ontology.save_to_string(syntax.code)
    except (KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:
        raise FileError(path, f"{syntax.title} cannot hold this ontology, though Turtle can.") from error
    declaration = re.match(r"(<\?xml.*?\?>\s*)?", text)
    at = declaration.end() if declaration else 0
    return f"{text[:at]}{syntax.comment.format(comment.replace('--', '- -'))}\n{text[at:]}"


def _check_depth(path: Path, text: str) -> None:
    """The library would overflow its stack. Manchester nests by its words too, with no brackets."""
    depths = [0]
    for found in _TOKENS.finditer(text):
        if found[1]:
            depths.append(depths[-1] + 1)
        elif found[2] and depths[1:]:
            depths.pop()
        elif found[3]:
            depths[-1] += 1
        elif found[4]:
            depths[-1] = depths[-2] + 1 if depths[1:] else 0
        if depths[-1] > _MOST_DEPTH:
            line = text.count("\n", 0, found.start()) + 1
            raise FileError(path, f"It nests deeper than the limit of {_MOST_DEPTH}.", line)


def _located(path: Path, text: str, syntax: OwlSyntax, report: str) -> FileError:
    """The library reports the debugging form of its error, from which the place and the cause are taken."""
    said = _CAUSE.search(report)
    detail = f": {said[1][:200].rstrip('.')}" if said else ""
    cause = f"This cannot be read as {syntax.title}{detail}."
    if place := _LINE_AND_COLUMN.search(report):
        return FileError(path, cause, int(place[1]), int(place[2]))
    position = _POSITION.search(report)
    return FileError(path, cause, text.encode().count(b"\n", 0, int(position[1])) + 1 if position else None)
