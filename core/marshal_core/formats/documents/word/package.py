"""The parts of a Word document, and the paths into their XML."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from lxml import etree

from marshal_core.formats import limits
from marshal_core.formats.files import parts

# An lxml element. python-docx's own objects skip content controls, tracked insertions and text boxes.
Element = Any

_OPEN_XML = "http://schemas.openxmlformats.org"
_NAMESPACES = {
    "w": f"{_OPEN_XML}/wordprocessingml/2006/main",
    "m": f"{_OPEN_XML}/officeDocument/2006/math",
    "r": f"{_OPEN_XML}/officeDocument/2006/relationships",
    "a": f"{_OPEN_XML}/drawingml/2006/main",
    "o": "urn:schemas-microsoft-com:office:office",
}
# Strict Open XML differs from the usual kind in its namespaces, and in little else.
_STRICT = re.compile(rb"http://purl\.oclc\.org/ooxml/(\w+)/")


@cache
def qualified(path: str) -> str:
    """A name such as "w:p", or a path of them, as lxml spells it."""
    return re.sub(r"(\w+):", lambda found: f"{{{_NAMESPACES[found[1]]}}}", path)


def name_of(element: Element) -> str:
    """An element's name without its namespace."""
    return str(element.tag).rpartition("}")[2]


def find(element: Element | None, path: str) -> Element | None:
    """The first element at a path such as "w:pPr/w:ind"."""
    for name in path.split("/"):
        if element is None:
            break
        element = next(element.iterchildren(qualified(name)), None)
    return element


def value(element: Element | None, path: str, bare: str | None = None) -> str | None:
    """The value at a path: None if nothing is there, and `bare` if the element has no value."""
    found = find(element, path)
    return None if found is None else found.get(qualified(f"{path[0]}:val"), bare)


def attribute(element: Element | None, name: str) -> str:
    return "" if element is None else str(element.get(qualified(name), ""))


def is_on(setting: str | None) -> bool:
    return setting in ("1", "true", "on")


def whole(text: str | None, otherwise: int = 0) -> int:
    """The whole number that a text begins with."""
    found = re.match(r"-?\d{1,9}", text or "")
    return int(found[0]) if found else otherwise


def children(element: Element | None, name: str = "*") -> Iterator[Element]:
    """An element's children of some name, or all of them."""
    return iter(()) if element is None else element.iterchildren(qualified(name))


class Relation(NamedTuple):
    """What a part refers to: another part by its name, or an address outside the document."""

    kind: str
    target: str


class Package:
    """A Word file's parts. Raises BadZipFile, LookupError or SyntaxError if it is not one."""

    def __init__(self, path: Path, data: bytes) -> None:
        self.parts = {name.lower(): part for name, part in parts(path, data)}
        xml = (part for part in self.parts.values() if part[:99].lstrip(b"\xef\xbb\xbf \r\n\t")[:1] == b"<")
        limits.XML_TAGS.check(path, sum(part.count(b"<") - part.count(b"</") for part in xml))
        self.main = dict(self.relations("").values())["officeDocument"]

    def xml(self, name: str) -> Element:
        parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
        return etree.fromstring(_STRICT.sub(rf"{_OPEN_XML}/\1/2006/".encode(), self.parts[name]), parser)

    def relations(self, name: str) -> dict[str, Relation]:
        folder, file = posixpath.split(name)
        listing, found = posixpath.join(folder, "_rels", f"{file}.rels"), {}
        if listing in self.parts:
            for each in self.xml(listing):
                target = each.get("Target", "")
                if each.get("TargetMode") != "External":
                    target = posixpath.normpath(posixpath.join("/", folder, target)).lstrip("/").lower()
                found[each.get("Id")] = Relation(each.get("Type", "").rpartition("/")[2], target)
        return found

    def named(self, *kinds: str) -> list[str]:
        """The parts of some kinds, such as "header", that belong to the main one."""
        related = self.relations(self.main).values()
        return [target for kind, target in related if kind in kinds and target in self.parts]

    def sole(self, kind: str) -> Element | None:
        return next(map(self.xml, self.named(kind)), None)
