"""BPMN's XML elements: their names, their words and their kinds."""

from __future__ import annotations

import re
from html import unescape
from xml.etree.ElementTree import Element

MODEL = "http://www.omg.org/spec/BPMN/20100524/MODEL"
OWN_NAMESPACE = "urn:marshal:procedures"
NO_ACTOR = "(unassigned)"  # the lane of the steps that have none
NESTING = ("subProcess", "adHocSubProcess", "transaction")


def is_node(element: Element) -> bool:
    tag = tag_of(element)
    return tag.endswith(("Task", "Event", "Gateway")) or tag in ("task", "callActivity", *NESTING)


def tag_of(element: Element) -> str:
    """The name of an element of BPMN's own, and nothing for another's."""
    namespace, _, name = element.tag.rpartition("}")
    return name if namespace == f"{{{MODEL}" else ""


def children(element: Element, tag: str) -> list[Element]:
    return element.findall(f"{{{MODEL}}}{tag}")


def referred(qualified: str | None) -> str:
    return (qualified or "").rpartition(":")[2]


def label_of(element: Element) -> str:
    return " ".join(element.get("name", "").split())


def text_of(element: Element) -> str:
    return " ".join("".join(element.itertext()).split())


def documentation(element: Element) -> str:
    text = " ".join(map(text_of, children(element, "documentation")))
    # Many tools keep HTML here.
    return " ".join((unescape(re.sub("<[^<>]*>", " ", text)) if text.startswith("<") else text).split())


def expression(element: Element, tag: str) -> str:
    """The words of a condition or a count, without an engine's marks. One that always holds has none."""
    written = " ".join(map(text_of, children(element, tag)))
    bare = re.sub(r"^[$#]\{(.*)\}$|^=(.*)", r"\1\2", written).strip()
    return "" if bare.lower() == "true" else bare
