"""Names by role: how each is spelled, and every token that uses it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from marshal_core.formats.pddl.syntax import Group, Node, Token, as_token, fault
from marshal_core.model.edits import DECLARED_IN
from marshal_core.model.names import Kind
from marshal_core.model.ontology import Ontology

ROOT = "object"
# What word processors make of a hyphen. Read as a name, one would silently lose a list its type.
_TYPESET_DASHES = frozenset("‐‑‒–—−")


class Use(NamedTuple):
    kind: Kind
    name: str
    token: Token


@dataclass(eq=False)
class Run:
    """Items of a typed list that share a type: "a b - tool". The last run may have no dash and type."""

    items: list[Node]
    dash: Token | None = None
    type: Node | None = None
    categories: tuple[str, ...] = ()


def runs(nodes: Sequence[Node]) -> Iterator[Run]:
    items: list[Node] = []
    rest = iter(nodes)
    for node in rest:
        if isinstance(node, Token) and node.text == "-":
            if (category := next(rest, None)) is None:
                raise fault(node, "Expected a type after this “-”.")
            yield Run(items, node, category)
            items = []
        elif isinstance(node, Token) and node.text in _TYPESET_DASHES:
            raise fault(node, f"Expected a plain “-” before a type, not “{node.text}”.")
        else:
            items.append(node)
    if items:
        yield Run(items)


class Vocabulary:
    """A name takes the spelling that it is first met with, so declarations are to be read first."""

    def __init__(self) -> None:
        self.spellings: dict[Kind, dict[str, str]] = {kind: {} for kind in Kind}
        self.uses: list[Use] = []
        # Unary predicates that stand for categories, in lower case.
        self.tests: set[str] = set()

    @classmethod
    def of(cls, ontology: Ontology) -> Vocabulary:
        vocabulary = cls()
        for kind, table in DECLARED_IN.items():
            vocabulary.spellings[kind] = {name.lower(): name for name in ontology.table(table)}
        vocabulary.tests = set(vocabulary.spellings[Kind.CATEGORY]) - set(
            vocabulary.spellings[Kind.PREDICATE]
        )
        return vocabulary

    def knows(self, kind: Kind, token: Token) -> bool:
        return token.key in self.spellings[kind]

    def use(self, kind: Kind, token: Token) -> str:
        name = self.spellings[kind].setdefault(token.key, token.text)
        self.uses.append(Use(kind, name, token))
        return name

    def categories(self, node: Node | None) -> tuple[str, ...]:
        """The categories in a type such as "tool" or "(either tool part)". The root is not one."""
        if node is None:
            return ()
        if isinstance(node, Token):
            if node.text == "-" or (node.text[0] in "?:" and len(node.text) > 1):
                raise fault(node, f"Expected a type, not “{node.text}”.")
            return () if node.key == ROOT else (self.use(Kind.CATEGORY, node),)
        if node.head not in ("either", "or", "and"):
            raise fault(node, "Expected a type, or types after “either” or “and”.")
        each = [self.categories(as_token(item, "a type")) for item in node.items[1:]]
        return tuple(dict.fromkeys(name for names in each for name in names))


def allows_anything(node: Node | None) -> bool:
    """Whether a parameter's type is a choice that includes the root."""
    if not isinstance(node, Group) or node.head == "and":
        return False
    return any(node.key(index) == ROOT for index in range(len(node.items)))
