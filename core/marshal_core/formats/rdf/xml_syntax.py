"""Where each triple stands in the text of an RDF/XML file, which the library has already read."""

from __future__ import annotations

import html
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count

from marshal_core.formats.rdf.file_change import TripleQueue
from marshal_core.formats.rdf.graph import TYPE
from marshal_core.formats.rdf.triples import RDF, Triple

_QUOTED = r""""[^"]*+"|'[^']*+'"""
_COMMENT = r"<!--.*?-->"
_DOCTYPE = rf"<!DOCTYPE(?:[^\[>\"']++|{_QUOTED}|\[(?:{_COMMENT}|[^\]\"'<]++|{_QUOTED}|<)*+\])*+>"
_OTHER = rf"({_COMMENT})|<!\[CDATA\[.*?\]\]>|<\?.*?\?>|({_DOCTYPE})"
_MARKUP = re.compile(rf"<(/?)([^\s/>!?]++)((?:[^>\"']++|{_QUOTED})*+)>|{_OTHER}", re.DOTALL)
_ATTRIBUTE = re.compile(rf"\s++([^\s=]++)\s*+=\s*+({_QUOTED})")
_ENTITY = re.compile(rf"{_COMMENT}|<!ENTITY\s++(\S++)\s++({_QUOTED})", re.DOTALL)
_REFERENCE = re.compile(r"&([^;]+);")
ABOUT, ID, NODE_ID, RESOURCE = (f"{RDF}{name}" for name in ("about", "ID", "nodeID", "resource"))
DATATYPE, PARSE_TYPE, DESCRIPTION = (f"{RDF}{name}" for name in ("datatype", "parseType", "Description"))
_SYNTAX = (ABOUT, ID, NODE_ID, RESOURCE, DATATYPE, PARSE_TYPE)


@dataclass(slots=True, eq=False)
class Attribute:
    """An attribute, from the space before it at `start`. Its value, as `written`, ends before `end`."""

    start: int
    end: int
    name: str
    written: str
    triple: Triple | None = None

    @property
    def value_span(self) -> tuple[int, int]:
        return self.end - 1 - len(self.written), self.end - 1


@dataclass(slots=True, eq=False)
class Element:
    """An element, whose content lies from `opened` to `closed`. These are both `end` if it is one tag.

    A node describes its `subject`, and its `triple` is the type that its name gives. A property's `triple` is
    its own, and it has a `subject` if its attributes or its children describe its value.
    """

    name: str
    start: int
    opened: int
    parent: Element | None
    namespaces: dict[str, str]
    language: str
    attributes: dict[str, Attribute] = field(default_factory=dict)  # by IRI, or else by name
    children: list[Element] = field(default_factory=list)
    closed: int = 0
    end: int = 0
    is_node: bool = False
    subject: str | None = None
    triple: Triple | None = None

    def iri(self, name: str) -> str:
        prefix, _, local = name.rpartition(":")
        return self.namespaces.get(prefix, "") + local

    def ancestors(self) -> Iterator[Element]:
        element = self
        while element.parent:
            yield (element := element.parent)


class XmlText:
    """A file's `root` and all its `elements`, its `entities`, and its `comments` by where they end."""

    def __init__(self, text: str, triples: Sequence[Triple]) -> None:
        self.text = text
        self.elements: list[Element] = []
        self.entities: dict[str, str] = {}
        self.comments: dict[int, re.Match[str]] = {}
        self._queue = TripleQueue(triples)
        self._read()
        self.root = self.elements[0]
        self.nodes = self.root.children if self.root.iri(self.root.name) == f"{RDF}RDF" else [self.root]
        # A walk that yields its inner walks needs no recursion, however deep the nesting.
        walks = [self._node(node) for node in reversed(self.nodes)]
        while walks:
            if inner := next(walks[-1], None):
                walks.append(self._node(inner) if inner.is_node else self._property(inner))
            else:
                walks.pop()

    def _read(self) -> None:
        current: Element | None = None
        for found in _MARKUP.finditer(self.text):
            closing, name, rest, comment, doctype = found.groups()
            if comment:
                self.comments[found.end()] = found
            elif doctype:
                for entity, value in _ENTITY.findall(doctype):
                    self.entities.setdefault(entity, self._expanded(value[1:-1]))
            elif closing and current:
                current.closed, current.end = found.span()
                current = current.parent
            elif name:
                element = self._element(found, current)
                if rest.endswith("/"):
                    element.closed = element.end = found.end()
                else:
                    current = element

    def _element(self, tag: re.Match[str], parent: Element | None) -> Element:
        scope = (parent.namespaces, parent.language) if parent else ({}, "")
        element = Element(tag[2], *tag.span(), parent, *scope)
        found = _ATTRIBUTE.finditer(self.text, *tag.span(3))
        attributes = [Attribute(*each.span(), each[1], each[2][1:-1]) for each in found]
        for each in attributes:
            if each.name == "xml:lang":
                element.language = each.written
            elif each.name.partition(":")[0] == "xmlns":
                element.namespaces = element.namespaces | {each.name[6:]: self._expanded(each.written)}
        element.attributes = {
            a.name if a.name.startswith("xml") else element.iri(a.name): a for a in attributes
        }
        self.elements.append(element)
        if parent:
            parent.children.append(element)
        return element

    def _expanded(self, written: str) -> str:
        return _REFERENCE.sub(lambda found: self.entities.get(found[1], html.unescape(found[0])), written)

    def _node(self, node: Element) -> Iterator[Element]:
        node.is_node = True
        if node.iri(node.name) != DESCRIPTION:
            node.triple = self._queue.take(TYPE)
            node.subject = node.triple[0]
        self._take_attributes(node)
        yield from self._properties(node)

    def _properties(self, node: Element) -> Iterator[Element]:
        numbers = count(1)
        for child in node.children:
            predicate = child.iri(child.name)
            child.triple = ("", f"{RDF}_{next(numbers)}" if predicate == f"{RDF}li" else predicate, "")
            yield child
            node.subject = child.triple[0]

    def _property(self, element: Element) -> Iterator[Element]:
        """The library gives its triple after those that it nests, unless it is a resource in itself."""
        assert element.triple is not None
        take, predicate = self._queue.take, element.triple[1]
        form = element.attributes[PARSE_TYPE].written if PARSE_TYPE in element.attributes else None
        if form == "Resource":
            self._state(element, predicate)
            yield from self._properties(element)
            return
        if form in (None, "Collection"):
            self._take_attributes(element)
            for child in element.children:
                child.is_node = True
                yield child
        triple = self._state(element, predicate)
        if form in (None, "Collection"):
            for child in element.children:
                child.subject = str((take(f"{RDF}first") if form else triple)[2])
                if form:
                    take(f"{RDF}rest")

    def _state(self, element: Element, predicate: str) -> Triple:
        element.triple = self._queue.take(predicate)
        if ID in element.attributes:
            for part in ("type", "subject", "predicate", "object"):
                self._queue.take(f"{RDF}{part}")
        return element.triple

    def _take_attributes(self, element: Element) -> None:
        for iri, attribute in element.attributes.items():
            if iri not in _SYNTAX and not iri.startswith("xml"):
                attribute.triple = self._queue.take(iri)
                element.subject = attribute.triple[0]
