"""From PDDL documents to an ontology, remembering where each row of it is written."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from marshal_core.formats.pddl.formulas import (
    ROOT,
    FormulaReader,
    NameUse,
    PddlNames,
    TypeGroup,
    conjunct_nodes,
    field_value,
    fields,
    type_groups,
)
from marshal_core.formats.pddl.syntax import (
    LINKS,
    ListNode,
    Node,
    PddlDocument,
    WordNode,
    as_group,
    as_token,
    fault,
    in_order,
)
from marshal_core.model.facts import NUMBER, NUMERAL, Fact, Predicate
from marshal_core.model.formulas import TRUE, Action, Atom, Formula, Rule, is_variable
from marshal_core.model.names import Kind
from marshal_core.model.ontology import Ontology

ACTIONS = (":action", ":durative-action")
_LISTS = {":types": Kind.CATEGORY, ":constants": Kind.INSTANCE, ":objects": Kind.INSTANCE}
_SIGNATURES = (":predicates", ":functions")
_NAMELESS = (*LINKS, ":requirements", ":comment", ":length")
# Sections whose second item is their own name, or "minimize".
_TITLED = (":task", ":method", ":process", ":event", ":metric")


class TimedLiteral(NamedTuple):
    """A fact that starts or ceases to hold at a time, or a function that takes a value then."""

    time: float
    fact: Fact
    holds: bool


@dataclass(eq=False)
class TypedList:
    """A section that is a typed list."""

    document: PddlDocument
    section: ListNode
    runs: list[TypeGroup]


class Declaration(NamedTuple):
    """One declaration: a name, or a predicate with its parameters."""

    listing: TypedList
    run: TypeGroup
    node: Node


class ParsedPddl:
    """The ontology that documents hold. Raises FileError at the first thing that cannot be understood."""

    def __init__(self, documents: Iterable[PddlDocument]) -> None:
        self.documents = in_order(documents)
        self.ontology = Ontology()
        self.vocabulary = PddlNames()
        self.timed_literals: list[TimedLiteral] = []
        self.unheld: list[NameUse] = []
        self.scanned: set[str] = set()  # the keywords of sections that the model does not hold
        self.listings: list[TypedList] = []
        self.entries: dict[Kind, dict[str, list[Declaration]]] = {kind: {} for kind in Kind}
        self.facts: dict[Fact, list[ListNode]] = {}
        self.denials: dict[Fact, list[ListNode]] = {}
        # Where a domain without types files an instance under a category, as Fact(category, (instance,)).
        self.memberships: dict[Fact, list[ListNode]] = {}
        self.actions: dict[str, list[ListNode]] = defaultdict(list)
        self.rules: dict[Rule, list[ListNode]] = defaultdict(list)
        self.goals: dict[Formula, list[Node]] = defaultdict(list)

        for document in self.documents:
            for section in document.find(*_LISTS, *_SIGNATURES):
                self.listings.append(TypedList(document, section, list(type_groups(section.items[1:]))))
        self.typed = self._has_types()
        if not self.typed:
            self.vocabulary.tests = self._static_unary_predicates()
        self._declare()
        for document in self.documents:
            for section in document.sections:
                self._read(section)

    def reader(self) -> FormulaReader:
        return FormulaReader(self.vocabulary, self.unheld)

    def sections(self, *keywords: str) -> list[ListNode]:
        return [section for document in self.documents for section in document.find(*keywords)]

    def _has_types(self) -> bool:
        if self.sections(":types") or not any(document.is_domain for document in self.documents):
            return True
        named = (run for li in self.listings if li.section.head in _LISTS for run in li.runs)
        return any(isinstance(r.type, ListNode) or (r.type and r.type.key != ROOT) for r in named)

    def _static_unary_predicates(self) -> set[str]:
        unary, other = set[str](), set[str]()
        for section in self.sections(*_SIGNATURES):
            for item in section.items:
                if isinstance(item, ListNode):
                    arity = sum(len(run.items) for run in type_groups(item.items[1:]))
                    (unary if arity == 1 and section.head == ":predicates" else other).add(item.head)
        for section in self.sections(*ACTIONS, ":axiom", ":process", ":event"):
            for index, item in enumerate(section.items[1:]):
                if section.key(index) in (":effect", ":implies"):
                    other.update(_changed_by(item))
        for section in self.sections(":derived"):
            other.update(key for head in section.items[1:2] for key in _changed_by(head))
        for section in self.sections(":init"):
            other.update(key for item in section.items if _is_timed(item) for key in _changed_by(item))
        return unary - other

    def _declare(self) -> None:
        """All names first, so that each is spelled as declared; then what is said of them."""
        for listing in self.listings:
            for run in listing.runs:
                for node in run.items:
                    self._enter(Declaration(listing, run, node))
        for section in self.sections(*ACTIONS):
            self.actions[self.vocabulary.use(Kind.ACTION, section.token(1, "a name"))].append(section)
        for listing in self.listings:
            for run in listing.runs:
                if listing.section.head == ":functions" and _is_numeric(run):
                    run.categories = (NUMBER,)
                else:
                    run.categories = self.vocabulary.categories(run.type)
        ontology = self.ontology
        for kind, table in ((Kind.CATEGORY, ontology.categories), (Kind.INSTANCE, ontology.instances)):
            for name, entries in self.entries[kind].items():
                table[name] = tuple(dict.fromkeys(c for entry in entries for c in entry.run.categories))
        for above in [*ontology.categories.values(), *ontology.instances.values()]:
            for name in above:
                ontology.categories.setdefault(name, ())
        for name, entries in self.entries[Kind.PREDICATE].items():
            for listing, run, node in entries:
                parameters = self.reader().parameters(as_group(node, "a predicate").items[1:])
                result = run.categories if listing.section.head == ":functions" else None
                ontology.predicates.setdefault(name, Predicate(parameters, result))

    def _enter(self, entry: Declaration) -> None:
        if kind := _LISTS.get(entry.listing.section.head):
            token = as_token(entry.node, "a name")
            if is_variable(token.text) or token.text[0] in ':"':
                raise fault(token, f"Expected a name, not “{token.text}”.")
            if kind is Kind.CATEGORY and token.key == ROOT:
                return
        else:
            token = as_group(entry.node, "a predicate").token(0, "a name")
            kind = Kind.CATEGORY if token.key in self.vocabulary.tests else Kind.PREDICATE
            if kind is Kind.CATEGORY:
                self.reader().parameters(as_group(entry.node, "a predicate").items[1:])
        self.entries[kind].setdefault(self.vocabulary.use(kind, token), []).append(entry)

    def _read(self, section: ListNode) -> None:
        keyword, rest = section.head, section.items[1:]
        if keyword in ACTIONS:
            name = self.vocabulary.spellings[Kind.ACTION][section.key(1)]
            self.ontology.actions.setdefault(name, self._action(section))
        elif keyword in (":derived", ":axiom"):
            rule = self._derivation(section) if keyword == ":derived" else self._axiom(section)
            self.ontology.rules[rule] = True
            self.rules[rule].append(section)
        elif keyword == ":init":
            reader = self.reader()
            for node in (node for item in rest for node in conjunct_nodes(item)):
                self._initial(as_group(node, "a fact"), reader)
        elif keyword == ":goal":
            for node in (node for item in rest for node in conjunct_nodes(item)):
                if (goal := self.reader().formula(node)) != TRUE:
                    self.ontology.goals[goal] = True
                    self.goals[goal].append(node)
        elif keyword not in (*_LISTS, *_SIGNATURES, *_NAMELESS):
            self.scanned.add(keyword)
            self.reader().scan(rest[1:] if keyword in _TITLED else rest)

    def _action(self, section: ListNode) -> Action:
        reader, given = self.reader(), fields(section.items[2:])
        parameters, variables = (
            reader.parameters(field_value(given.pop(key)).items) if key in given else ()
            for key in (":parameters", ":vars")
        )
        condition = ":condition" if ":condition" in given else ":precondition"
        duration = None
        if section.head == ":durative-action":
            duration = _formula(reader, given, ":duration") if _is_formula(given, ":duration") else TRUE
        precondition, effect = _formula(reader, given, condition), _formula(reader, given, ":effect")
        for field in given.values():
            reader.scan(field)
        return Action(parameters, precondition, effect, duration, variables)

    def _derivation(self, section: ListNode) -> Rule:
        if len(section.items) != 3:
            raise fault(section, "“:derived” takes a predicate and one formula.")
        reader, head = self.reader(), as_group(section.items[1], "a predicate")
        name = self.vocabulary.use(Kind.PREDICATE, head.token(0, "a name"))
        variables = reader.parameters(head.items[1:])
        return Rule(variables, Atom(name, tuple(v.name for v in variables)), reader.formula(section.items[2]))

    def _axiom(self, section: ListNode) -> Rule:
        reader, given = self.reader(), fields(section.items[1:])
        if ":implies" not in given:
            raise fault(section, "This axiom has no “:implies”.")
        variables = reader.parameters(field_value(given.pop(":vars")).items) if ":vars" in given else ()
        rule = Rule(variables, _formula(reader, given, ":implies"), _formula(reader, given, ":context"))
        for field in given.values():
            reader.scan(field)
        return rule

    def _initial(self, group: ListNode, reader: FormulaReader) -> None:
        first = len(self.vocabulary.uses)
        literal = as_group(group.items[2], "a fact") if _is_timed(group) else group
        denied = literal.head == "not" and len(literal.items) == 2
        atom = as_group(literal.items[1], "a fact") if denied else literal
        if (read := self._fact(atom, reader)) is None:
            reader.scan([group])
            return
        kind, fact = read
        if literal is not group:
            self.timed_literals.append(TimedLiteral(float(group.key(1)), fact, not denied))
            self.unheld += self.vocabulary.uses[first:]
        elif denied:
            self.denials.setdefault(fact, []).append(group)
        elif kind is Kind.CATEGORY:
            if fact not in self.memberships:
                self.ontology.instances[fact.names[0]] += (fact.predicate,)
            self.memberships.setdefault(fact, []).append(group)
        else:
            self.ontology.facts[fact] = True
            self.facts.setdefault(fact, []).append(group)

    def _fact(self, atom: ListNode, reader: FormulaReader) -> tuple[Kind, Fact] | None:
        """None for what is no plain fact, such as (oneof ...)."""
        items = atom.items
        if atom.head == "=" and len(items) == 3:
            if isinstance(items[1], WordNode) and self.vocabulary.knows(Kind.INSTANCE, items[1]):
                return None
            items = [*(items[1].items if isinstance(items[1], ListNode) else items[1:2]), items[2]]
        tokens = [item for item in items if isinstance(item, WordNode)]
        if not tokens or len(tokens) < len(items):
            return None
        args = tuple(map(reader.value, tokens[1:]))
        member = tokens[0].key in self.vocabulary.tests and len(args) == 1
        kind = Kind.CATEGORY if member and args[0] in self.ontology.instances else Kind.PREDICATE
        return kind, Fact(self.vocabulary.use(kind, tokens[0]), args)


def _formula(reader: FormulaReader, given: dict[str, list[Node]], keyword: str) -> Formula:
    return reader.formula(field_value(given.pop(keyword))) if keyword in given else TRUE


def _is_formula(given: dict[str, list[Node]], keyword: str) -> bool:
    """The AP planner also takes a bare number as a duration."""
    return keyword in given and isinstance(given[keyword][-1], ListNode)


def _is_numeric(run: TypeGroup) -> bool:
    return run.type is None or (isinstance(run.type, WordNode) and run.type.key == NUMBER)


def _is_timed(node: Node) -> bool:
    if isinstance(node, WordNode) or len(node.items) != 3 or isinstance(node.items[2], WordNode):
        return False
    return node.head == "at" and NUMERAL.fullmatch(node.key(1)) is not None


def _changed_by(effect: Node) -> Iterator[str]:
    if isinstance(effect, ListNode):
        inner = [
            item for item in effect.items[2 if effect.head == "when" else 0 :] if isinstance(item, ListNode)
        ]
        if not inner:
            yield effect.head
        for item in inner:
            yield from _changed_by(item)
