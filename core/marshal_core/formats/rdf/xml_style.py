"""Writing names, values and elements as an RDF/XML file writes its own."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from itertools import count
from xml.sax.saxutils import escape

import pyoxigraph as ox

from marshal_core.formats.rdf.file_change import (
    Description,
    FileChange,
    Splice,
    Unplaceable,
    line_end,
    space_before,
)
from marshal_core.formats.rdf.graph import TYPE, split
from marshal_core.formats.rdf.triples import OWL, RDF, XSD, Value, is_blank
from marshal_core.formats.rdf.xml_syntax import ABOUT, DATATYPE, DESCRIPTION, ID, RESOURCE, Element, XmlText

_NAME = r"[A-Za-z_\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u02ff\u0370-\u037d\u037f-\u1fff\u3001-\ud7ff]"
LOCAL_NAME = re.compile(rf"{_NAME}(?:{_NAME}|[0-9.-])*\Z")
_IN_TEXT = {"\r": "&#13;"}
_IN_ATTRIBUTE = _IN_TEXT | {'"': "&quot;", "'": "&apos;", "\n": "&#10;", "\t": "&#9;"}


def in_text(text: str) -> str:
    """Text as an element's content."""
    return escape(text, _IN_TEXT)


def in_attribute(text: str) -> str:
    """Text as an attribute's value, in either kind of quotes."""
    return escape(text, _IN_ATTRIBUTE)


class XmlStyle:
    """A file's prefixes, abbreviations and indents. Each method writes for the inside of some element."""

    def __init__(self, xml: XmlText, change: FileChange) -> None:
        self._xml, self._change = xml, change
        self.newline = line_end(xml.text)
        self._declared: dict[str, str] = {}
        spellings: dict[str, Counter[str]] = defaultdict(Counter)
        for element in xml.elements:
            for written, iri in _addresses(element):
                namespace, local = split(iri)
                if written.endswith(local) and iri == namespace + local:
                    spellings[namespace][written.removesuffix(local)] += 1
        self._spellings = {
            namespace: max(uses, key=uses.__getitem__) for namespace, uses in spellings.items()
        }
        parent = next((node for node in xml.nodes if node.children), None)
        inner, outer = (self.indent(parent.children[0]), self.indent(parent)) if parent else ("  ", "")
        self.step = inner.removeprefix(outer)
        self._end = " />" if 2 * xml.text.count(" />") > xml.text.count("/>") else "/>"

    def indent(self, element: Element) -> str:
        return space_before(self._xml.text, element.start).replace("\r", "\n").rpartition("\n")[2]

    def name(self, iri: str, within: Element) -> str | None:
        """An IRI as the name of an element or an attribute, if it can be one."""
        namespaces = within.namespaces | self._declared
        for prefix, namespace in sorted(namespaces.items(), key=lambda each: (-len(each[1]), len(each[0]))):
            if iri.startswith(namespace) and LOCAL_NAME.match(iri, len(namespace)):
                return f"{prefix}:{iri[len(namespace) :]}".removeprefix(":")
        if (local := LOCAL_NAME.search(iri)) is None:
            return None
        namespace, taken = iri[: local.start()], {p for each in self._xml.elements for p in each.namespaces}
        usual = (prefix for prefix, known in self._change.prefixes.items() if known == namespace and prefix)
        free = (p for names in (usual, (f"ns{n}" for n in count(1))) for p in names if p not in taken)
        self._declared[prefix := next(p for p in free if p not in self._declared)] = namespace
        return f"{prefix}:{local[0]}"

    def tag(self, iri: str, within: Element) -> str:
        if (name := self.name(iri, within)) is None:
            raise Unplaceable(f"RDF/XML cannot name the property {iri}.")
        return name

    def attribute_name(self, iri: str, within: Element) -> str:
        """An attribute has no default namespace."""
        prefixed = {prefix: namespace for prefix, namespace in within.namespaces.items() if prefix}
        return self.tag(iri, Element("", 0, 0, None, prefixed, ""))

    def address(self, iri: str, within: Element) -> str:
        """An IRI as an attribute's value: with an entity, or from the base, if the file writes it so."""
        namespace, local = split(iri)
        if iri != namespace + local or _has_own_base(within):
            return in_attribute(iri)
        entities = (f"&{name};" for name, meaning in self._xml.entities.items() if meaning == namespace)
        return (self._spellings.get(namespace) or next(entities, in_attribute(namespace))) + in_attribute(
            local
        )

    def node(
        self, subject: str, said: Description, within: Element, indent: str, like: Element | None = None
    ) -> str:
        """A node element, which its first type names unless the one that it is `like` is a Description."""
        types = sorted(map(str, said.get(TYPE, ())), key=lambda iri: iri != f"{OWL}NamedIndividual")
        name = self.name(types[0], within) if types and not (like and like.triple is None) else None
        if name:
            said = {**said, TYPE: [*types[1:]]}
        name = name or self.tag(DESCRIPTION, within)
        about = "" if is_blank(subject) else self._attribute(ABOUT, self.address(subject, within), within)
        inner = indent + self.step
        lines = [
            self.property(p, o, within, inner) for p in sorted(said, key=lambda p: p != TYPE) for o in said[p]
        ]
        return self._enclosed(name, about, lines, indent)

    def property(self, predicate: str, value: Value, within: Element, indent: str) -> str:
        name, change, inner = self.tag(predicate, within), self._change, indent + self.step
        if isinstance(value, ox.Triple):
            raise Unplaceable("RDF/XML has no triple terms.")
        if isinstance(value, ox.Literal):
            return f"<{name}{self._marks(value, within)}>{in_text(value.value)}</{name}>"
        if not is_blank(value):
            return f"<{name}{self._attribute(RESOURCE, self.address(value, within), within)}{self._end}"
        if members := change.items(value):
            form = self._attribute(f"{RDF}parseType", "Collection", within)
            return self._enclosed(name, form, [self.node(str(m), {}, within, inner) for m in members], indent)
        return self._enclosed(name, "", [self.node(value, change.added[value], within, inner)], indent)

    def new_namespaces(self) -> list[Splice]:
        """The prefixes that new names have needed, each among the root's others."""
        text, root, splices = self._xml.text, self._xml.root, []
        known = [each for each in root.attributes.values() if each.name.startswith("xmlns")]
        for prefix, namespace in sorted(self._declared.items()):
            after = max(
                (a for a in known[:-1] if a.name < f"xmlns:{prefix}"), key=lambda a: a.name, default=known[0]
            )
            gap = text[known[-1].start : text.index("xmlns", known[-1].start)]
            splices.append(Splice(after.end, after.end, f'{gap}xmlns:{prefix}="{in_attribute(namespace)}"'))
        return splices

    def _marks(self, literal: ox.Literal, within: Element) -> str:
        if literal.language:
            return "" if literal.language == within.language.lower() else f' xml:lang="{literal.language}"'
        # A datatype also keeps off the language of the elements around.
        if literal.datatype.value != f"{XSD}string" or within.language:
            return self._attribute(DATATYPE, self.address(literal.datatype.value, within), within)
        return ""

    def _attribute(self, iri: str, value: str, within: Element) -> str:
        return f' {self.attribute_name(iri, within)}="{value}"'

    def _enclosed(self, name: str, attributes: str, lines: list[str], indent: str) -> str:
        if not lines:
            return f"<{name}{attributes}{self._end}"
        content = "".join(f"{self.newline}{indent}{self.step}{line}" for line in lines)
        return f"<{name}{attributes}>{content}{self.newline}{indent}</{name}>"


def _addresses(element: Element) -> list[tuple[str, str]]:
    """The IRIs in an element's attributes, each after the way in which it is written."""
    attributes, value = element.attributes, element.triple[2] if element.triple else None
    if element.is_node and element.subject and ABOUT in attributes:
        found = attributes[ABOUT].written, element.subject
    elif element.is_node and element.subject and ID in attributes:
        found = f"#{attributes[ID].written}", element.subject
    elif isinstance(value, str) and RESOURCE in attributes:
        found = attributes[RESOURCE].written, value
    elif isinstance(value, ox.Literal) and DATATYPE in attributes:
        found = attributes[DATATYPE].written, value.datatype.value
    else:
        return []
    return [] if found[0].startswith("#") and _has_own_base(element) else [found]


def _has_own_base(element: Element) -> bool:
    return any("xml:base" in each.attributes and each.parent for each in (element, *element.ancestors()))
