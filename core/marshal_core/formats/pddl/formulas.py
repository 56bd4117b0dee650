"""Reading names, typed lists and formulas, and noting every word that uses a name."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from marshal_core.formats.pddl.syntax import (
    ListNode,
    Node,
    SourceText,
    WordNode,
    as_group,
    as_token,
    fault,
    parse,
)
from marshal_core.model.edits import DECLARED_IN
from marshal_core.model.facts import NUMBER, NUMERAL, Literal, Parameter
from marshal_core.model.formulas import TRUE, Atom, Compound, Formula, Member, Quantified, Term, is_variable
from marshal_core.model.names import Kind
from marshal_core.model.ontology import Ontology

ROOT = "object"
# What word processors make of a hyphen. Read as a name, one would silently lose a list its type.
_TYPESET_DASHES = frozenset("‐‑‒–—−")

# How many parts each operator takes, where that is fixed.
_CONNECTIVES = {"and": None, "or": None, "not": 1, "imply": 2, "when": 2}
_ARITHMETIC = frozenset(("=", "<", ">", "<=", ">=", "+", "-", "*", "/"))
_UPDATES = frozenset(("assign", "increase", "decrease", "scale-up", "scale-down"))
_MOMENTS = frozenset(("at start", "at end", "over all"))
_TASK_FIELDS = frozenset((":task", ":tasks", ":subtasks", ":ordered-tasks", ":ordered-subtasks"))
ELAPSED = Compound("#t")


class NameUse(NamedTuple):
    """A word that stands for a name."""

    kind: Kind
    name: str
    token: WordNode


@dataclass(eq=False)
class TypeGroup:
    """Items of a typed list that share a type: "a b - tool". The last run may have no dash and type."""

    items: list[Node]
    dash: WordNode | None = None
    type: Node | None = None
    categories: tuple[str, ...] = ()


def type_groups(nodes: Sequence[Node]) -> Iterator[TypeGroup]:
    """The groups of a typed list, in order."""
    items: list[Node] = []
    rest = iter(nodes)
    for node in rest:
        if isinstance(node, WordNode) and node.text == "-":
            if (category := next(rest, None)) is None:
                raise fault(node, "Expected a type after this “-”.")
            yield TypeGroup(items, node, category)
            items = []
        elif isinstance(node, WordNode) and node.text in _TYPESET_DASHES:
            raise fault(node, f"Expected a plain “-” before a type, not “{node.text}”.")
        else:
            items.append(node)
    if items:
        yield TypeGroup(items)


class PddlNames:
    """The spelling of each name, and every word that uses it.

    A name takes the spelling that it is first met with, so declarations are to be read first.
    """

    def __init__(self) -> None:
        self.spellings: dict[Kind, dict[str, str]] = {kind: {} for kind in Kind}
        self.uses: list[NameUse] = []
        # Unary predicates that stand for categories, in lower case.
        self.tests: set[str] = set()

    @classmethod
    def of(cls, ontology: Ontology) -> PddlNames:
        vocabulary = cls()
        for kind, table in DECLARED_IN.items():
            vocabulary.spellings[kind] = {name.lower(): name for name in ontology.table(table)}
        vocabulary.tests = set(vocabulary.spellings[Kind.CATEGORY]) - set(
            vocabulary.spellings[Kind.PREDICATE]
        )
        return vocabulary

    def knows(self, kind: Kind, token: WordNode) -> bool:
        return token.key in self.spellings[kind]

    def use(self, kind: Kind, token: WordNode) -> str:
        name = self.spellings[kind].setdefault(token.key, token.text)
        self.uses.append(NameUse(kind, name, token))
        return name

    def categories(self, node: Node | None) -> tuple[str, ...]:
        """The categories in a type such as "tool" or "(either tool part)". The root is not one."""
        if node is None:
            return ()
        if isinstance(node, WordNode):
            if node.text == "-" or (node.text[0] in "?:" and len(node.text) > 1):
                raise fault(node, f"Expected a type, not “{node.text}”.")
            return () if node.key == ROOT else (self.use(Kind.CATEGORY, node),)
        if node.head not in ("either", "or", "and"):
            raise fault(node, "Expected a type, or types after “either” or “and”.")
        each = [self.categories(as_token(item, "a type")) for item in node.items[1:]]
        return tuple(dict.fromkeys(name for names in each for name in names))


def _allows_anything(node: Node | None) -> bool:
    """Whether a parameter's type is a choice that includes the root."""
    if not isinstance(node, ListNode) or node.head == "and":
        return False
    return any(node.key(index) == ROOT for index in range(len(node.items)))


def read_formula(text: str, ontology: Ontology, path: Path = Path("formula")) -> Formula:
    """One formula, its names spelled as the ontology spells them."""
    source = SourceText(path, text)
    if len(nodes := parse(source)) != 1:
        raise source.error(nodes[1].start if nodes else 0, "Expected one formula.")
    return FormulaReader(PddlNames.of(ontology)).formula(nodes[0])


class FormulaReader:
    """A reader of the formulas of one definition, within which a variable keeps its first spelling.

    A preference never makes a plan invalid, so it reads as true. The names in it, and in whatever is only
    scanned, are added to `unheld`.
    """

    def __init__(self, vocabulary: PddlNames, unheld: list[NameUse] | None = None) -> None:
        self.vocabulary = vocabulary
        self.unheld = [] if unheld is None else unheld
        self._variables: dict[str, str] = {}

    def parameters(self, nodes: Sequence[Node]) -> tuple[Parameter, ...]:
        parameters = []
        for run in type_groups(nodes):
            categories = self.vocabulary.categories(run.type)
            for item in run.items:
                if not is_variable((token := as_token(item, "a variable")).text):
                    raise fault(token, f"Expected a variable such as “?x”, not “{token.text}”.")
                name = self._variables.setdefault(token.key, token.text)
                parameters.append(Parameter(name, () if _allows_anything(run.type) else categories))
        return tuple(parameters)

    def formula(self, node: Node) -> Formula:
        group = as_group(node, "a formula")
        if not group.items:
            return TRUE
        if is_preference(group):
            self.scan([group])
            return TRUE
        head, rest = group.token(0, "a predicate or an operator"), group.items[1:]
        if head.key in _CONNECTIVES:
            if _CONNECTIVES[head.key] not in (None, len(rest)):
                raise fault(group, f"“{head.text}” takes {_CONNECTIVES[head.key]}, not {len(rest)} parts.")
            parts = [(item, self.formula(item)) for item in rest]
            return Compound(head.key, tuple(f for n, f in parts if head.key != "and" or not is_preference(n)))
        if head.key in ("forall", "exists"):
            if len(rest) != 2:
                raise fault(group, f"“{head.text}” takes a list of variables and one formula.")
            variables = self.parameters(as_group(rest[0], "variables").items)
            return Quantified(head.key, variables, self.formula(rest[1]))
        if (moment := f"{head.key} {group.key(1)}") in _MOMENTS and isinstance(rest[-1], ListNode):
            return Compound(moment, tuple(map(self.formula, rest[1:])))
        declared = self.vocabulary.knows(Kind.PREDICATE, head)
        if head.key in _ARITHMETIC or (head.key in _UPDATES and not declared):
            return Compound(head.key, tuple(map(self.operand, rest)))
        if head.key in self.vocabulary.tests and len(rest) == 1:
            return Member(self.vocabulary.use(Kind.CATEGORY, head), self.term(rest[0]))
        return Atom(self.vocabulary.use(Kind.PREDICATE, head), tuple(map(self.term, rest)))

    def operand(self, node: Node) -> Term:
        """A term, where a function without parameters may go without parentheses."""
        knows = self.vocabulary.knows
        if isinstance(node, WordNode) and knows(Kind.PREDICATE, node) and not knows(Kind.INSTANCE, node):
            return Atom(self.vocabulary.use(Kind.PREDICATE, node))
        return self.term(node)

    def term(self, node: Node) -> Term:
        if isinstance(node, ListNode):
            return self.formula(node)
        if is_variable(node.text):
            return self._variables.setdefault(node.key, node.text)
        return ELAPSED if node.key == ELAPSED.operator else self.value(node)

    def value(self, token: WordNode) -> str | Literal:
        if not self.vocabulary.knows(Kind.INSTANCE, token):
            if NUMERAL.fullmatch(token.text):
                return Literal(token.text, NUMBER)
            if token.text[0] == '"':
                return Literal(re.sub(r"(?s)\\(.)", r"\1", token.text[1:-1]))
        return self.vocabulary.use(Kind.INSTANCE, token)

    def scan(self, nodes: Sequence[Node]) -> None:
        """Note the known names in HDDL, metrics, constraints and the like, each by its place."""
        first = len(self.vocabulary.uses)
        self._scan(nodes, Kind.PREDICATE)
        self.unheld += self.vocabulary.uses[first:]

    def _scan(self, nodes: Sequence[Node], heads: Kind) -> None:
        vocabulary, before = self.vocabulary, ""
        for node in nodes:
            if isinstance(node, WordNode):
                kinds = (Kind.CATEGORY,) if before == "-" else (Kind.INSTANCE, Kind.PREDICATE)
                if kind := next((kind for kind in kinds if vocabulary.knows(kind, node)), None):
                    vocabulary.use(kind, node)
            elif before == "-" and node.head in ("either", "or", "and"):
                vocabulary.categories(node)
            elif before not in (":ordering", ":order"):
                self._scan_group(node, Kind.ACTION if before in _TASK_FIELDS else heads)
            before = node.key if isinstance(node, WordNode) else ""

    def _scan_group(self, group: ListNode, heads: Kind) -> None:
        if not group.items or not isinstance(head := group.items[0], WordNode):
            self._scan(group.items, heads)
            return
        rest = group.items[1:]
        # A list around a list is a label or an operator: (task0 (drive ?t)), (at end (...)), (at 5 (...)).
        wraps = bool(rest) and isinstance(rest[-1], ListNode)
        if head.key in ("preference", "is-violated"):
            rest = [item for item in rest if isinstance(item, ListNode)]
        elif wraps and head.key in ("at", "over"):
            rest = rest[-1:]
        elif heads is Kind.PREDICATE and head.key in self.vocabulary.tests:
            self.vocabulary.use(Kind.CATEGORY, head)
        elif self.vocabulary.knows(heads, head) and not (wraps and heads is Kind.ACTION):
            self.vocabulary.use(heads, head)
        self._scan(rest, heads)


def is_preference(node: Node) -> bool:
    """Whether a formula holds nothing but preferences."""
    if isinstance(node, WordNode) or len(node.items) < 2 or isinstance(node.items[-1], WordNode):
        return False
    if node.head == "and":
        return all(map(is_preference, node.items[1:]))
    return node.head == "preference" or (node.head == "forall" and is_preference(node.items[-1]))


def conjunct_nodes(node: Node) -> Iterator[Node]:
    """The parts of a conjunction, however it is nested."""
    if isinstance(node, ListNode) and node.head == "and":
        for item in node.items[1:]:
            yield from conjunct_nodes(item)
    else:
        yield node


def fields(nodes: Sequence[Node]) -> dict[str, list[Node]]:
    """Each keyword of a definition, such as ":effect", with itself and what follows it."""
    found: dict[str, list[Node]] = {}
    field: list[Node] | None = None
    for node in nodes:
        if isinstance(node, WordNode) and node.text[0] == ":":
            if node.key in found:
                raise fault(node, f"“{node.text}” is given twice.")
            field = found[node.key] = []
        elif field is None:
            raise fault(node, "Expected a keyword such as “:parameters”.")
        field.append(node)
    return found


def field_value(field: list[Node]) -> ListNode:
    """The one list that follows a keyword."""
    if len(field) != 2:
        raise fault(field[min(2, len(field) - 1)], "Expected one list in parentheses after the keyword.")
    return as_group(field[1], "a list")
