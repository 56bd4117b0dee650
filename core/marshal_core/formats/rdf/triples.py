"""Parsing and writing RDF through pyoxigraph, which has no way to reach the network."""

from __future__ import annotations

import codecs
import re
from collections.abc import Iterable, Mapping
from itertools import islice
from pathlib import Path
from urllib.parse import quote

import pyoxigraph as ox

from marshal_core.formats import limits
from marshal_core.formats.rdf.guarding import check_json_ld, check_turtle, check_xml
from marshal_core.formats.text import decode, refuse_conflict
from marshal_core.model.errors import FileError

RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
RDFS = "http://www.w3.org/2000/01/rdf-schema#"
OWL = "http://www.w3.org/2002/07/owl#"
XSD = "http://www.w3.org/2001/XMLSchema#"
SKOS = "http://www.w3.org/2004/02/skos/core#"
SHACL = "http://www.w3.org/ns/shacl#"
PREFIXES = {"rdf": RDF, "rdfs": RDFS, "owl": OWL, "xsd": XSD, "skos": SKOS}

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
_ENCODING = re.compile(rb"""(<\?xml[^>]*?)\s+encoding\s*=\s*["']([\w.-]+)["']""")
_PLACE = re.compile(r"^Parser error (at|between) [^:]*: ")


def is_blank(value: Value) -> bool:
    return isinstance(value, str) and value.startswith("_:")


def parse(path: Path, data: bytes, scope: int = 0) -> tuple[list[Triple], dict[str, str]]:
    """The triples of all graphs, and the prefixes. Blank nodes are numbered as met, within `scope`."""
    data, syntax = data.removeprefix(codecs.BOM_UTF8), FORMATS[path.suffix.lower()]
    refuse_conflict(path, decode(data))  # within a long string, it would pass for text
    if path.suffix.lower() == ".owl" and not _XML_START.match(data):
        syntax = ox.RdfFormat.TURTLE
    if syntax == ox.RdfFormat.RDF_XML:
        check_xml(path, data := _as_utf8(path, data))
    elif syntax == ox.RdfFormat.JSON_LD:
        check_json_ld(path, data)
    else:
        check_turtle(path, data)
    labels: dict[str, str] = {}
    iris: dict[str, str] = {}
    written_out = 0

    def plain(node: ox.NamedNode | ox.BlankNode) -> str:
        nonlocal written_out
        if known := iris.get(text := node.value):
            return known
        if type(node) is ox.NamedNode:
            limits.EXPANDED.check(path, written_out := written_out + len(text))
            return iris.setdefault(text, text)
        return labels.get(text) or labels.setdefault(text, f"_:f{scope}b{len(labels):06}")

    triples: list[Triple] = []
    try:
        # The base does not depend on the folder, so that names survive a move.
        parser = ox.parse(data, syntax, base_iri=f"file:///{quote(path.name, errors='surrogateescape')}")
        for quad in islice(parser, limits.TRIPLES.most + 1):
            subject, value = quad.subject, quad.object
            if not isinstance(subject, ox.Triple):
                literal = value if isinstance(value, _AS_PARSED) else plain(value)
                triples.append((plain(subject), plain(quad.predicate), literal))
    except SyntaxError as error:
        raise _located(path, error) from error
    except (ValueError, OSError, MemoryError) as error:
        raise FileError(path, f"This is not {syntax.name}: {error}") from error
    limits.TRIPLES.check(path, len(triples))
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


def _as_utf8(path: Path, data: bytes) -> bytes:
    """XML names its own encoding, and pyoxigraph reads only one."""
    if (declared := _ENCODING.match(data)) is None:
        return data
    try:
        return declared[1] + data[declared.end() :].decode(declared[2].decode()).encode()
    except (LookupError, ValueError) as error:
        raise FileError(path, f"It is not in the encoding that it names: {error}.", 1, 1) from error
