"""Reading formulas and parameter lists, and finding the names in constructs that the model does not hold."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from marshal_core.formats.pddl.syntax import Group, Node, Source, Token, as_group, as_token, fault, parse
from marshal_core.formats.pddl.vocabulary import Use, Vocabulary, allows_anything, runs
from marshal_core.model.facts import NUMBER, NUMERAL, Literal, Parameter
from marshal_core.model.formulas import TRUE, Atom, Compound, Formula, Member, Quantified, Term, is_variable
from marshal_core.model.names import Kind
from marshal_core.model.ontology import Ontology

# How many parts each operator takes, where that is fixed.
_CONNECTIVES = {"and": None, "or": None, "not": 1, "imply": 2, "when": 2}
_ARITHMETIC = frozenset(("=", "<", ">", "<=", ">=", "+", "-", "*", "/"))
_UPDATES = frozenset(("assign", "increase", "decrease", "scale-up", "scale-down"))
_MOMENTS = frozenset(("at start", "at end", "over all"))
_TASK_FIELDS = frozenset((":task", ":tasks", ":subtasks", ":ordered-tasks", ":ordered-subtasks"))
ELAPSED = Compound("#t")


def read_formula(text: str, ontology: Ontology, path: Path = Path("formula")) -> Formula:
    """One formula, its names spelled as the ontology spells them."""
    source = Source(path, text)
    if len(nodes := parse(source)) != 1:
        raise source.error(nodes[1].start if nodes else 0, "Expected one formula.")
    return FormulaReader(Vocabulary.of(ontology)).formula(nodes[0])


class FormulaReader:
    """Reads the formulas of one definition, within which a variable keeps its first spelling.

    A preference never makes a plan invalid, so it reads as true. The names in it, and in whatever is
    only scanned, are added to `unheld`.
    """

    def __init__(self, vocabulary: Vocabulary, unheld: list[Use] | None = None) -> None:
        self.vocabulary = vocabulary
        self.unheld = [] if unheld is None else unheld
        self._variables: dict[str, str] = {}

    def parameters(self, nodes: Sequence[Node]) -> tuple[Parameter, ...]:
        parameters = []
        for run in runs(nodes):
            categories = self.vocabulary.categories(run.type)
            for item in run.items:
                if not is_variable((token := as_token(item, "a variable")).text):
                    raise fault(token, f"Expected a variable such as “?x”, not “{token.text}”.")
                name = self._variables.setdefault(token.key, token.text)
                parameters.append(Parameter(name, () if allows_anything(run.type) else categories))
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
        if (moment := f"{head.key} {group.key(1)}") in _MOMENTS and isinstance(rest[-1], Group):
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
        if isinstance(node, Token) and knows(Kind.PREDICATE, node) and not knows(Kind.INSTANCE, node):
            return Atom(self.vocabulary.use(Kind.PREDICATE, node))
        return self.term(node)

    def term(self, node: Node) -> Term:
        if isinstance(node, Group):
            return self.formula(node)
        if is_variable(node.text):
            return self._variables.setdefault(node.key, node.text)
        return ELAPSED if node.key == ELAPSED.operator else self.value(node)

    def value(self, token: Token) -> str | Literal:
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
            if isinstance(node, Token):
                kinds = (Kind.CATEGORY,) if before == "-" else (Kind.INSTANCE, Kind.PREDICATE)
                if kind := next((kind for kind in kinds if vocabulary.knows(kind, node)), None):
                    vocabulary.use(kind, node)
            elif before == "-" and node.head in ("either", "or", "and"):
                vocabulary.categories(node)
            elif before not in (":ordering", ":order"):
                self._scan_group(node, Kind.ACTION if before in _TASK_FIELDS else heads)
            before = node.key if isinstance(node, Token) else ""

    def _scan_group(self, group: Group, heads: Kind) -> None:
        if not group.items or not isinstance(head := group.items[0], Token):
            self._scan(group.items, heads)
            return
        rest = group.items[1:]
        # A list around a list is a label or an operator: (task0 (drive ?t)), (at end (...)), (at 5 (...)).
        wraps = bool(rest) and isinstance(rest[-1], Group)
        if head.key in ("preference", "is-violated"):
            rest = [item for item in rest if isinstance(item, Group)]
        elif wraps and head.key in ("at", "over"):
            rest = rest[-1:]
        elif heads is Kind.PREDICATE and head.key in self.vocabulary.tests:
            self.vocabulary.use(Kind.CATEGORY, head)
        elif self.vocabulary.knows(heads, head) and not (wraps and heads is Kind.ACTION):
            self.vocabulary.use(heads, head)
        self._scan(rest, heads)


def is_preference(node: Node) -> bool:
    """Whether a formula holds nothing but preferences."""
    if isinstance(node, Token) or len(node.items) < 2 or isinstance(node.items[-1], Token):
        return False
    if node.head == "and":
        return all(map(is_preference, node.items[1:]))
    return node.head == "preference" or (node.head == "forall" and is_preference(node.items[-1]))


def conjunct_nodes(node: Node) -> Iterator[Node]:
    if isinstance(node, Group) and node.head == "and":
        for item in node.items[1:]:
            yield from conjunct_nodes(item)
    else:
        yield node


def fields(nodes: Sequence[Node]) -> dict[str, list[Node]]:
    """Each keyword of a definition, such as ":effect", with itself and what follows it."""
    found: dict[str, list[Node]] = {}
    field: list[Node] | None = None
    for node in nodes:
        if isinstance(node, Token) and node.text[0] == ":":
            if node.key in found:
                raise fault(node, f"“{node.text}” is given twice.")
            field = found[node.key] = []
        elif field is None:
            raise fault(node, "Expected a keyword such as “:parameters”.")
        field.append(node)
    return found


def field_value(field: list[Node]) -> Group:
    if len(field) != 2:
        raise fault(field[min(2, len(field) - 1)], "Expected one list in parentheses after the keyword.")
    return as_group(field[1], "a list")
