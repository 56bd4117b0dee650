"""Parsing and writing RDF through pyoxigraph, which has no way to reach the network."""

from __future__ import annotations

import codecs
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path
from urllib.parse import quote
from xml.parsers import expat

import pyoxigraph as ox

from marshal_core.formats.text import MAX_BYTES
from marshal_core.model.errors import FileError

RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
RDFS = "http://www.w3.org/2000/01/rdf-schema#"
OWL = "http://www.w3.org/2002/07/owl#"
XSD = "http://www.w3.org/2001/XMLSchema#"
SKOS = "http://www.w3.org/2004/02/skos/core#"
SHACL = "http://www.w3.org/ns/shacl#"
PREFIXES = {"rdf": RDF, "rdfs": RDFS, "owl": OWL, "xsd": XSD, "skos": SKOS}
MAX_DEPTH = 100

# A string is an IRI, or a blank node's label after "_:".
Value = str | ox.Literal | ox.Triple
Triple = tuple[str, str, Value]

FORMATS = {
    ".ttl": ox.RdfFormat.TURTLE,
    ".nt": ox.RdfFormat.N_TRIPLES,
    ".rdf": ox.RdfFormat.RDF_XML,
    ".owl": ox.RdfFormat.RDF_XML,
    ".jsonld": ox.RdfFormat.JSON_LD,
}
_XML_START = re.compile(rb"\s*<(\?|!|[\w.:-]+\s)")
_ENTITY = re.compile(rb"""<!ENTITY\s*(?:%\s*)?(\S+)\s*(?:"([^"]*)"|'([^']*)')?""")
_REFERENCE = re.compile(rb"&([^\s;&]+);")
_JSON_NESTING = re.compile(rb'"[^"\\]*(?:\\.[^"\\]*)*"?|([\[{])|([\]}])')
_TERM_NESTING = re.compile(rb"(<<\()|(\)>>)")
_ENCODING = re.compile(rb"""(<\?xml[^>]*?)\s+encoding\s*=\s*["']([\w.-]+)["']""")
_PLACE = re.compile(r"^Parser error (at|between) [^:]*: ")


def is_blank(value: Value) -> bool:
    return isinstance(value, str) and value.startswith("_:")


def parse(path: Path, data: bytes, scope: int = 0) -> tuple[list[Triple], dict[str, str]]:
    """The triples of all graphs, and the prefixes. Blank nodes are numbered as met, within `scope`."""
    data, syntax = data.removeprefix(codecs.BOM_UTF8), FORMATS[path.suffix.lower()]
    if path.suffix.lower() == ".owl" and not _XML_START.match(data):
        syntax = ox.RdfFormat.TURTLE
    if syntax == ox.RdfFormat.RDF_XML:
        _check_xml(path, data := _as_utf8(path, data))
    elif syntax == ox.RdfFormat.JSON_LD:
        _check_depth(path, data, _JSON_NESTING)
    elif b"<<(" in data:
        _check_depth(path, data, _TERM_NESTING)
    labels: dict[str, str] = {}
    iris: dict[str, str] = {}

    def plain(node: ox.NamedNode | ox.BlankNode) -> str:
        text = node.value
        if type(node) is ox.NamedNode:
            return iris.setdefault(text, text)
        return labels.get(text) or labels.setdefault(text, f"_:f{scope}b{len(labels):06}")

    triples: list[Triple] = []
    try:
        # The base does not depend on the folder, so that names survive a move.
        parser = ox.parse(data, syntax, base_iri=f"file:///{quote(path.name, errors='surrogateescape')}")
        for quad in parser:
            subject, value = quad.subject, quad.object
            if not isinstance(subject, ox.Triple):
                literal = value if isinstance(value, _AS_PARSED) else plain(value)
                triples.append((plain(subject), plain(quad.predicate), literal))
    except SyntaxError as error:
        raise _located(path, error) from error
    except (ValueError, OSError, MemoryError) as error:
        raise FileError(path, f"This is not {syntax.name}: {error}") from error
    return triples, dict(parser.prefixes)


_AS_PARSED = (ox.Literal, ox.Triple)


def term(value: Value) -> ox.NamedNode | ox.BlankNode | ox.Literal | ox.Triple:
    return _node(value) if isinstance(value, str) else value


def in_order(triples: Iterable[Triple]) -> list[Triple]:
    """Without repeats, by subject, its types first and blank nodes last."""
    return sorted(set(triples), key=lambda t: (is_blank(t[0]), t[0], t[1] != f"{RDF}type", t[1], str(t[2])))


def serialise(triples: Iterable[Triple], syntax: ox.RdfFormat, prefixes: Mapping[str, str]) -> bytes:
    rows = (ox.Triple(_node(s), ox.NamedNode(p), term(o)) for s, p, o in in_order(triples))
    return ox.serialize(rows, format=syntax, prefixes=dict(prefixes)) or b""


def _node(value: str) -> ox.NamedNode | ox.BlankNode:
    return ox.BlankNode(value[2:]) if is_blank(value) else ox.NamedNode(value)


def _located(path: Path, error: SyntaxError) -> FileError:
    cause = _PLACE.sub("", error.msg)
    if "remote context" in cause.lower():
        cause = "Its @context is remote, and Marshal never uses the network. Copy it into the file"
    return FileError(path, f"{cause.rstrip('.')}.", error.lineno, error.offset)


def _error_at(path: Path, data: bytes, offset: int, cause: str) -> FileError:
    return FileError(path, cause, data.count(b"\n", 0, offset) + 1, offset - data.rfind(b"\n", 0, offset))


def _check_xml(path: Path, data: bytes) -> None:
    """Entities may abbreviate, but neither fetch nor multiply. Only expat tells where a fault is."""
    sizes: dict[bytes, int] = {}
    for entity in _ENTITY.finditer(data):
        if (text := entity[2] if entity[3] is None else entity[3]) is None:
            raise _error_at(path, data, entity.start(), "External XML entities are not read.")
        size = len(text) + sum(sizes.get(name, 0) for name in _REFERENCE.findall(text))
        sizes[entity[1]] = max(size, sizes.get(entity[1], 0))
        if size > 10_000:
            raise _error_at(path, data, entity.start(), "This XML entity expands to over 10,000 characters.")
    uses = Counter(_REFERENCE.findall(data) if sizes else ())
    if sum(size * uses[name] for name, size in sizes.items()) > MAX_BYTES:
        raise FileError(path, f"Its XML entities expand to more than the limit of {MAX_BYTES >> 20} MB.")
    checker = expat.ParserCreate(namespace_separator="")

    def check_root(name: str, _: object) -> None:
        checker.StartElementHandler = None
        if name == f"{OWL}Ontology" and b"<Declaration>" in data:
            raise FileError(path, "This is OWL/XML, which is not RDF. Save it as RDF/XML or Turtle.")

    checker.StartElementHandler = check_root
    try:
        checker.Parse(data, True)
    except expat.ExpatError as error:
        cause = f"This is not well-formed XML: {expat.ErrorString(error.code)}."
        raise FileError(path, cause, error.lineno, error.offset + 1) from error


def _check_depth(path: Path, data: bytes, brackets: re.Pattern[bytes]) -> None:
    """The parser recurses on these, and would overflow its stack."""
    depth = 0
    for found in brackets.finditer(data):
        depth = max(0, depth + bool(found[1]) - bool(found[2]))
        if depth > MAX_DEPTH:
            raise _error_at(path, data, found.start(), f"It nests deeper than the limit of {MAX_DEPTH}.")


def _as_utf8(path: Path, data: bytes) -> bytes:
    """XML names its own encoding, and pyoxigraph reads only one."""
    if (declared := _ENCODING.match(data)) is None:
        return data
    try:
        return declared[1] + data[declared.end() :].decode(declared[2].decode()).encode()
    except (LookupError, ValueError) as error:
        raise FileError(path, f"It is not in the encoding that it names: {error}.", 1, 1) from error
