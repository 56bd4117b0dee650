"""Reading OWL's class expressions and axioms from triples."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

import pyoxigraph as ox

from marshal_core.formats.rdf.graph import DOMAIN, EQUIVALENT, RANGE, SUBCLASS, TYPE, TripleIndex, from_rdf
from marshal_core.formats.rdf.triples import OWL, RDFS, XSD, Value, is_blank
from marshal_core.model.axioms import ANYTHING, NOTHING, Axiom, Claim, Expression, Operand, Operator
from marshal_core.model.facts import NUMBER, Literal, Predicate
from marshal_core.model.names import Kind, Ref

_BUILT_IN = {f"{OWL}Thing": ANYTHING, f"{RDFS}Resource": ANYTHING, f"{OWL}Nothing": NOTHING}
_DEFINING = (f"{OWL}intersectionOf", f"{OWL}unionOf", f"{OWL}oneOf", f"{OWL}complementOf")
_LISTS = {f"{OWL}intersectionOf": Operator.AND, f"{OWL}unionOf": Operator.OR}
_FILLED = {f"{OWL}someValuesFrom": Operator.SOME, f"{OWL}allValuesFrom": Operator.ONLY}
_COUNTS = {
    f"{OWL}{name}": operator
    for operator, names in (
        (Operator.AT_LEAST, ("minCardinality", "minQualifiedCardinality")),
        (Operator.AT_MOST, ("maxCardinality", "maxQualifiedCardinality")),
        (Operator.EXACTLY, ("cardinality", "qualifiedCardinality")),
    )
    for name in names
}
_FACETS = {
    f"{XSD}minInclusive": "at least",
    f"{XSD}maxInclusive": "at most",
    f"{XSD}minExclusive": "over",
    f"{XSD}maxExclusive": "under",
}
_BETWEEN_PREDICATES = {
    f"{RDFS}subPropertyOf": Claim.IMPLIES,
    f"{OWL}equivalentProperty": Claim.IMPLIES,
    f"{OWL}inverseOf": Claim.INVERSE,
}
_DISJOINT, _PARTITION = f"{OWL}disjointWith", f"{OWL}disjointUnionOf"
_OF_CLASSES = frozenset((SUBCLASS, EQUIVALENT, _DISJOINT, _PARTITION, f"{OWL}members", *_DEFINING))
# Blank nodes may be shared or lead in a circle, so that a few triples would spell an endless expression.
_MOST_PARTS, _MOST_DEPTH = 5000, 20


class _Unreadable(Exception):
    """An expression that is not OWL, or is too large."""


class AxiomReader:
    """The axioms of a graph, in terms of the `names` of its IRIs. `unread` counts those that are not OWL."""

    def __init__(self, graph: TripleIndex, names: Mapping[Kind, Mapping[str, str]]) -> None:
        self._graph, self._names = graph, names
        self._parts = 0
        self.unread = 0

    def read(self, signatures: Mapping[str, Predicate]) -> dict[Axiom, bool]:
        found: list[Axiom] = []
        for subject, said in self._graph.about.items():
            try:
                if subject in self._names[Kind.PREDICATE]:
                    found += self._of_predicate(subject, signatures)
                elif not _OF_CLASSES.isdisjoint(said):
                    found += self._of_class(subject)
                elif subject in self._names[Kind.INSTANCE]:
                    found += self._of_instance(subject)
            except _Unreadable:
                self.unread += 1
        return dict.fromkeys(filter(None, (axiom.tidied() for axiom in found)), True)

    def _of_class(self, subject: str) -> Iterator[Axiom]:
        values = self._graph.values
        if f"{OWL}AllDisjointClasses" in values(subject, TYPE):
            members = [m for head in values(subject, f"{OWL}members") for m in self._classes(head)]
            yield Axiom(Claim.DISJOINT, tuple(m for m in members if not isinstance(m, Literal)))
        if subject in self._names[Kind.CATEGORY]:
            own = self._class(subject)
            if any(values(subject, link) for link in _DEFINING):
                yield from self._axiom(Claim.SAME, own, subject, defining=True)
            for head in values(subject, _PARTITION):
                yield Axiom(Claim.DISJOINT, parts := self._classes(head))
                yield Axiom(Claim.SAME, (own, Expression(Operator.OR, parts)))
        elif not is_blank(subject):
            return
        for link, claim in ((SUBCLASS, Claim.UNDER), (EQUIVALENT, Claim.SAME), (_DISJOINT, Claim.DISJOINT)):
            for value in values(subject, link):
                # Between two names, the first two are the hierarchy itself.
                unnamed = is_blank(subject) or is_blank(value) or value == f"{OWL}Nothing"
                if unnamed or claim is Claim.DISJOINT:
                    self._parts = 0
                    yield from self._axiom(claim, self._class(subject), value)

    def _of_instance(self, subject: str) -> Iterator[Axiom]:
        for value in filter(is_blank, self._graph.values(subject, TYPE)):
            yield from self._axiom(Claim.UNDER, self._named(Kind.INSTANCE, subject), value)

    def _of_predicate(self, subject: str, signatures: Mapping[str, Predicate]) -> Iterator[Axiom]:
        graph, own = self._graph, Ref(Kind.PREDICATE, self._names[Kind.PREDICATE][subject])
        sides = zip((Claim.DOMAIN, Claim.RANGE), (DOMAIN, RANGE), signatures[own.name].places, strict=True)
        for claim, link, allowed in sides:
            self._parts = 0
            stated = [*dict.fromkeys(map(self._class, graph.values(subject, link)))]
            read_as = tuple(Ref(Kind.CATEGORY, name) for name in allowed)
            whole = stated[0] if len(stated) == 1 else Expression(Operator.AND, tuple(stated))
            is_union = isinstance(whole, Expression) and whole.operator is Operator.OR
            if (
                isinstance(whole, Expression)
                and whole != ANYTHING
                and not (is_union and set(whole.operands) == set(read_as))
            ):
                yield Axiom(claim, (own, whole, *read_as))
        for link, claim in _BETWEEN_PREDICATES.items():
            for iri in graph.named(subject, link):
                if isinstance(other := self._named(Kind.PREDICATE, iri), Ref) and other != own:
                    yield Axiom(claim, (own, other))
                    if link == f"{OWL}equivalentProperty":
                        yield Axiom(claim, (other, own))
        if f"{OWL}FunctionalProperty" in graph.values(subject, TYPE):
            yield Axiom(Claim.FUNCTIONAL, (own,))

    def _axiom(self, claim: Claim, first: Operand, node: Value, defining: bool = False) -> Iterator[Axiom]:
        try:
            self._parts = 0
            second = self._expression(node, 0) if defining else self._class(node)
        except _Unreadable:
            self.unread += 1
        else:
            swapped = claim is Claim.SAME and isinstance(second, Ref)
            yield Axiom(claim, (second, first) if swapped else (first, second))

    def _classes(self, head: Value) -> tuple[Operand, ...]:
        self._parts = 0
        return tuple(map(self._class, self._graph.cells(head)))

    def _class(self, node: Value, depth: int = 0) -> Operand:
        if is_blank(node):
            return self._expression(node, depth)
        return _BUILT_IN.get(str(node)) or self._named(Kind.CATEGORY, node)

    def _named(self, kind: Kind, node: Value) -> Ref | Literal:
        if isinstance(node, ox.Triple) or is_blank(node):
            raise _Unreadable
        name = self._names[kind].get(node) if isinstance(node, str) else None
        return Ref(kind, name) if name else from_rdf(node)

    def _expression(self, node: Value, depth: int) -> Expression:
        self._parts += 1
        if self._parts > _MOST_PARTS or depth > _MOST_DEPTH or not isinstance(node, str):
            raise _Unreadable
        graph = self._graph
        for link, (value, *_) in graph.about.get(node, {}).items():
            if link in _LISTS:
                return Expression(_LISTS[link], tuple(self._class(n, depth + 1) for n in graph.cells(value)))
            if link == f"{OWL}oneOf":
                members = (self._named(Kind.INSTANCE, each) for each in graph.cells(value))
                return Expression(Operator.ONE_OF, tuple(members))
            if link in (f"{OWL}complementOf", f"{OWL}datatypeComplementOf"):
                return Expression(Operator.NOT, (self._class(value, depth + 1),))
            if link == f"{OWL}onDatatype":
                return Expression(Operator.WITHIN, (self._named(Kind.CATEGORY, value), *self._limits(node)))
            if link == f"{OWL}onProperty":
                return self._restriction(node, self._predicate(value), depth + 1)
        raise _Unreadable

    def _predicate(self, node: Value) -> Operand:
        if is_blank(node) and (inverted := self._graph.values(node, f"{OWL}inverseOf")):
            return Expression(Operator.BACKWARDS, (self._named(Kind.PREDICATE, inverted[0]),))
        return self._named(Kind.PREDICATE, node)

    def _restriction(self, node: str, predicate: Operand, depth: int) -> Expression:
        said, parts = self._graph.about[node], []
        for link, (value, *_) in said.items():
            if link in _FILLED:
                parts.append(Expression(_FILLED[link], (predicate, self._class(value, depth))))
            elif link == f"{OWL}hasValue":
                parts.append(Expression(Operator.VALUE, (predicate, self._named(Kind.INSTANCE, value))))
            elif link == f"{OWL}hasSelf":
                parts.append(Expression(Operator.SELF, (predicate,)))
            elif link in _COUNTS and isinstance(value, ox.Literal) and _is_count(text := value.value.strip()):
                counted = said.get(f"{OWL}onClass") or said.get(f"{OWL}onDataRange")
                filler = self._class(counted[0], depth) if counted else ANYTHING
                parts.append(Expression(_COUNTS[link], (predicate, filler, Literal(str(int(text)), NUMBER))))
        if not parts:
            raise _Unreadable
        return parts[0] if len(parts) == 1 else Expression(Operator.AND, tuple(parts))

    def _limits(self, node: str) -> Iterator[Literal]:
        graph = self._graph
        for head in graph.values(node, f"{OWL}withRestrictions"):
            for _, facet, limit in (t for cell in graph.cells(head) for t in graph.triples(str(cell))):
                if isinstance(limit, ox.Literal):
                    yield Literal(f"{_FACETS.get(facet) or 'of ' + facet.removeprefix(XSD)} {limit.value}")


def _is_count(text: str) -> bool:
    return text.isdecimal() and len(text) < 20
