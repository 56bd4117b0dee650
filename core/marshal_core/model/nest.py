"""NEST graphs: workflows whose nodes and edges carry semantic descriptions (Hoffmann and Bergmann, 2.1)."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from typing import Any

from msgspec import Struct

WORKFLOW, TASK, DATA, CONTROL = "workflow", "task", "data", "control"
PART_OF, CONTROL_FLOW, DATA_FLOW, CONSTRAINT = "part-of", "control-flow", "data-flow", "constraint"

# An attribute's value is a string (text, a member of an enumeration, or a term of the taxonomy), a number,
# a boolean, a datetime or None; or a list, a frozenset or another attribute map of such values.
Description = dict[str, Any]

# Each term with its parents.
Taxonomy = Mapping[str, Collection[str]]


class Node(Struct, frozen=True, gc=False):
    """A workflow, task, piece of data or control point, with its description."""

    id: str
    type: str
    semantic: Description = {}


class Edge(Struct, frozen=True, gc=False):
    """A typed link between two nodes."""

    source: str
    target: str
    type: str
    semantic: Description = {}


class Graph(Struct, frozen=True):
    """A case: one workflow's nodes and edges."""

    id: str
    nodes: tuple[Node, ...]
    edges: tuple[Edge, ...] = ()

    @property
    def title(self) -> str:
        return next((str(node.semantic.get("name", "")) for node in self.nodes if node.type == WORKFLOW), "")


class Match(Struct, frozen=True):
    """The best mapping found from a query's nodes to a case's. No mapping scores above `bound`."""

    case: str
    similarity: float
    mapping: dict[str, str]
    bound: float

    @property
    def proven(self) -> bool:
        return self.bound <= self.similarity


class Retrieval(Struct, frozen=True):
    """The most similar cases first. `proven` if every mapping is optimal and no other case is nearer."""

    matches: tuple[Match, ...]
    proven: bool


class AttributeRule(Struct, frozen=True, forbid_unknown_fields=True):
    """How one attribute is compared, and its weight among its siblings."""

    measure: str = "auto"
    weight: float = 1.0


class Measures(Struct, frozen=True):
    """Rules by attribute path, such as "task.parameters.depth". `words` replaces them all."""

    rules: dict[str, AttributeRule] = {}
    words: bool = False


MEASURES = ("auto", "exact", "meaning", "text", "taxonomy", "number", "timestamp", "list", "set")
