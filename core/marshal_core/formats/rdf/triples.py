"""Parsing and writing RDF through pyoxigraph, which has no way to reach the network.

Files are checked first, since pyoxigraph would overflow its stack or expand entities without end.
"""

from __future__ import annotations

import json
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any
from urllib.parse import quote
from xml.parsers import expat

import pyoxigraph as ox

from marshal_core.formats import limits
from marshal_core.formats.files import decode, encode, refuse_conflict
from marshal_core.formats.rdf.owl_syntaxes import as_triples, owl_syntax
from marshal_core.model.errors import FileError, MarshalError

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
_XML_START = re.compile(r"\ufeff?\s*<(\?|!|[\w.:-]+\s)")
_ENCODING = re.compile(rb"""\A(<\?xml[^>]*?)\s+encoding\s*=\s*["']([\w.-]+)["']""")
_PLACE = re.compile(r"^Parser error (at|between) [^:]*: ")

MAX_DEPTH = 100
MAX_ENTITY = 10_000

_TOO_DEEP = f"It nests deeper than the limit of {MAX_DEPTH}."
_ENTITY = re.compile(rb"""<!ENTITY\s*(?:%\s*)?(\S+)\s*(?:"([^"]*)"|'([^']*)')?""")
_QUOTED_ENTITY = re.compile(rb"(<!ENTITY\s+\S+\s+)'([^']*)'")
_UTF_16 = {b"\xff\xfe": "utf-16-le", b"<\0": "utf-16-le", b"\xfe\xff": "utf-16-be", b"\0<": "utf-16-be"}
_REFERENCE = re.compile(rb"&([^\s;&]+);")
_JSON_NESTING = re.compile(rb'"[^"\\]*(?:\\.[^"\\]*)*"?|([\[{])|([\]}])')
_TERM_NESTING = re.compile(rb"(<<\()|(\)>>)")


def is_blank(value: Value) -> bool:
    """Whether a value is a blank node."""
    return isinstance(value, str) and value.startswith("_:")


def parse(path: Path, data: bytes, scope: int = 0) -> tuple[list[Triple], dict[str, str]]:
    """The triples of all graphs, and the prefixes. Blank nodes are numbered as met, within `scope`."""
    text = decoded(path, data)[0].removeprefix("\ufeff")
    refuse_conflict(path, text)  # within a long string, it would pass for text
    prefixes: dict[str, str] = {}
    if other := owl_syntax(path, text):
        if other.code == "owx":
            text = _checked_owl_xml(path, text)
        (data, prefixes), syntax = as_triples(path, text, other), ox.RdfFormat.N_TRIPLES
    else:
        data, syntax = encode(text), syntax_of(path, text)
    if syntax == ox.RdfFormat.RDF_XML:
        # pyoxigraph reads only UTF-8, and only entities in double quotes.
        data = _ENCODING.sub(rb"\1", data, count=1)
        _check_xml(path, data)
        data = _QUOTED_ENTITY.sub(
            lambda found: b'%s"%s"' % (found[1], found[2].replace(b'"', b"&#34;")), data
        )
    elif syntax == ox.RdfFormat.JSON_LD:
        _check_json_ld(path, data)
    else:
        _check_turtle(path, data)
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

    def plain_value(node: str) -> str:
        return plain(_node(node))

    triples: list[Triple] = []
    try:
        parser = ox.parse(data, syntax, base_iri=base_of(path))
        for quad in islice(parser, limits.TRIPLES.most + 1):
            subject, value = quad.subject, quad.object
            if not isinstance(subject, ox.Triple):
                literal: Value
                if isinstance(value, ox.Literal):
                    literal = value
                else:
                    literal = within(value, plain_value) if isinstance(value, ox.Triple) else plain(value)
                triples.append((plain(subject), plain(quad.predicate), literal))
    except SyntaxError as error:
        raise _located(path, error) from error
    except (ValueError, OSError, MemoryError) as error:
        raise FileError(path, f"This is not {syntax.name}: {error}") from error
    limits.TRIPLES.check(path, len(triples))
    return triples, prefixes | dict(parser.prefixes)


def decoded(path: Path, data: bytes) -> tuple[str, str]:
    """A file's text, with any byte order mark, and its encoding. XML may name its own."""
    declared = _ENCODING.match(data)
    # A declaration that could be read as ASCII is not in UTF-16, whatever it says.
    named = declared[2].decode() if declared and not declared[2].lower().startswith(b"utf") else None
    if (encoding := _UTF_16.get(data[:2], named)) is None:
        return decode(data), "utf-8"
    try:
        return data.decode(encoding), encoding
    except (LookupError, ValueError) as error:
        raise FileError(path, f"It is not in the encoding that it names: {error}.", 1, 1) from error


def syntax_of(path: Path, text: str) -> ox.RdfFormat:
    """The syntax that a file is in. An .owl file may be Turtle."""
    is_turtle = path.suffix.lower() == ".owl" and not _XML_START.match(text)
    return ox.RdfFormat.TURTLE if is_turtle else FORMATS[path.suffix.lower()]


def base_of(path: Path) -> str:
    """What relative IRIs resolve against. It does not depend on the folder, so that names survive a move."""
    return f"file:///{quote(path.name, errors='surrogateescape')}"


def quoted(value: ox.Triple) -> Triple:
    """The triple that a triple term stands for."""
    return str(_value(value.subject)), value.predicate.value, _value(value.object)


def within(value: ox.Triple, change: Callable[[str], str]) -> ox.Triple:
    """A triple term with a change made to each of its IRIs and blank nodes."""
    s, p, o = quoted(value)
    o = change(o) if isinstance(o, str) else within(o, change) if isinstance(o, ox.Triple) else o
    return ox.Triple(_node(change(s)), ox.NamedNode(change(p)), term(o))


def term(value: Value) -> ox.NamedNode | ox.BlankNode | ox.Literal | ox.Triple:
    """A value as pyoxigraph's term."""
    return _node(value) if isinstance(value, str) else value


def in_order(triples: Iterable[Triple]) -> list[Triple]:
    """The triples without repeats, by subject, its types first and blank nodes last."""
    return sorted(set(triples), key=lambda t: (is_blank(t[0]), t[0], t[1] != f"{RDF}type", t[1], str(t[2])))


def write_document(
    path: Path, triples: Collection[Triple], prefixes: Mapping[str, str], comment: str
) -> bytes:
    """Return a file in the syntax that the path's suffix names, with a comment at its top."""
    syntax = FORMATS[path.suffix.lower()]
    rows = (ox.Triple(_node(s), ox.NamedNode(p), term(o)) for s, p, o in in_order(triples))
    # Each syntax has its own rule for a prefix's name, and all of them allow these.
    usable = {
        name: iri for name, iri in prefixes.items() if re.fullmatch(r"([^\W\d_]([\w.-]*[\w-])?)?", name)
    }
    try:
        data = (
            ox.serialize(rows, format=syntax, prefixes={} if syntax == ox.RdfFormat.JSON_LD else usable)
            or b""
        )
        if syntax == ox.RdfFormat.RDF_XML and len(set(parse(path, data)[0])) != len(set(triples)):
            raise ValueError("some triples would change")
    except (OSError, ValueError, FileError) as error:
        cause = error.cause if isinstance(error, FileError) else error
        raise FileError(path, f"This format cannot hold the ontology, though Turtle can: {cause}") from error
    if syntax == ox.RdfFormat.JSON_LD:
        # A term that the context maps to null is ignored, which makes it a comment.
        document = {"@context": {"comment": None}, "comment": comment, "@graph": json.loads(data)}
        return encode(json.dumps(document, indent=1, ensure_ascii=False) + "\n")
    if syntax == ox.RdfFormat.RDF_XML:
        declaration, rest = data.split(b"\n", 1)
        return declaration + encode(f"\n<!-- {comment.replace('--', '- -')} -->\n") + rest
    return encode(f"# {comment}\n") + data


def empty_turtle(namespace: str) -> bytes:
    """An ontology with nothing in it. Raises MarshalError if the namespace is no absolute IRI."""
    namespace += "" if namespace.endswith(("#", "/")) else "#"
    try:
        header = ox.NamedNode(namespace.removesuffix("#"))
    except ValueError as error:
        raise MarshalError(f"“{namespace}” is no address such as https://example.org/plant#.") from error
    prefixes = {"": namespace, "owl": OWL, "rdfs": RDFS, "skos": SKOS, "xsd": XSD}
    lines = [f"@prefix {prefix}: <{iri}> .\n" for prefix, iri in prefixes.items()]
    return encode(f"{''.join(lines)}\n{header} a owl:Ontology .\n")


def _node(value: str) -> ox.NamedNode | ox.BlankNode:
    return ox.BlankNode(value[2:]) if is_blank(value) else ox.NamedNode(value)


def _value(node: ox.NamedNode | ox.BlankNode | ox.Literal | ox.Triple) -> Value:
    if isinstance(node, ox.BlankNode):
        return f"_:{node.value}"
    return node.value if isinstance(node, ox.NamedNode) else node


def _located(path: Path, error: SyntaxError) -> FileError:
    cause = _PLACE.sub("", error.msg)
    if "remote context" in cause.lower():
        cause = "Its @context is remote, and Marshal never uses the network. Copy it into the file"
    return FileError(path, f"{cause.rstrip('.')}.", error.lineno, error.offset)


def _checked_owl_xml(path: Path, text: str) -> str:
    """The document with its entities written out, since the library knows none."""
    from lxml import etree

    _check_xml(path, data := _ENCODING.sub(rb"\1", encode(text), count=1), MAX_DEPTH)
    parser = etree.XMLParser(resolve_entities="internal", huge_tree=True)
    return (
        etree.tostring(etree.fromstring(data, parser), encoding="unicode")
        if b"<!ENTITY" in data
        else decode(data)
    )


def _check_xml(path: Path, data: bytes, most: int = 10 * MAX_DEPTH) -> None:
    """Only expat tells where a fault is."""
    _check_entities(path, data)
    checker, depth = expat.ParserCreate(namespace_separator=""), 0

    def enter(name: str, _: object) -> None:
        nonlocal depth
        # Some writers nest each item of a list in the one before, so XML gets more room.
        if (depth := depth + 1) > most:
            cause = f"It nests deeper than the limit of {most:,}."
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


def _check_json_ld(path: Path, data: bytes) -> None:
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


def _check_turtle(path: Path, data: bytes) -> None:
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
