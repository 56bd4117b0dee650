"""Finding classes that can have no member, with the axioms that make it so.

It imagines one member, and gathers all that must hold of it and of what it must be linked to. Whatever it
finds is so in OWL. It does not find everything: docs/methods/axioms.md says what it leaves out.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from marshal_core.curation.reasoning.index import NO_GROUNDS, AxiomIndex, Grounds, Need, backwards, need_of
from marshal_core.model.axioms import ANYTHING, Axiom, Claim, Expression, Operand, Operator
from marshal_core.model.facts import Literal
from marshal_core.model.names import Kind, Ref

_MOST_LINKS = 8  # followed one after another, from the member that is imagined


class Reason(NamedTuple):
    """Why something holds: some axioms, and those of the classes first given that it rests on."""

    axioms: Grounds = NO_GROUNDS
    given: frozenset[Operand] = frozenset()

    def plus(self, *others: Reason | Grounds) -> Reason:
        axioms, given = self
        for other in others:
            if isinstance(other, Reason):
                axioms, given = axioms | other.axioms, given | other.given
            else:
                axioms |= other
        return Reason(axioms, given)


Given = Mapping[Operand, Reason]


def filing(child: Ref, parent: str) -> Axiom:
    """A link of the hierarchy, as an axiom."""
    return Axiom(Claim.UNDER, (child, Ref(Kind.CATEGORY, parent)))


class Reasoner:
    """The clashes in an ontology, as if the `ignored` links of its hierarchy were not there."""

    def __init__(self, index: AxiomIndex, ignored: Grounds = NO_GROUNDS) -> None:
        self.index, self.ignored = index, ignored
        self._members: dict[frozenset[Operand], _Member] = {}

    def clash(self, term: Ref) -> Grounds | None:
        """The axioms by which a category can have no member, or an instance cannot be. None if it can."""
        found = self.index.can_clash and self.member([term], 0).clash
        return found.axioms if found else None

    def member(self, classes: Iterable[Operand], depth: int) -> _Member:
        """One that is in all of the classes. While it is being worked out, it stands as far as it has got."""
        given = tuple(classes)
        if (key := frozenset(given)) not in self._members:
            member = _Member(self, depth, {each: Reason(given=frozenset([each])) for each in given})
            if depth <= _MOST_LINKS:
                self._members[key] = member
                member.complete()
            return member
        return self._members[key]


class _Member:
    """An imagined thing, with the classes that it must be in, and the `clash` among them if there is one."""

    def __init__(self, reasoner: Reasoner, depth: int, given: Given) -> None:
        self._reasoner, self._index, self._depth = reasoner, reasoner.index, depth
        self.known: dict[Operand, Reason] = {}
        self.clash: Reason | None = None
        self._todo = deque([*given.items(), (ANYTHING, Reason())])
        self._occupied: dict[Axiom, Operand] = {}  # of each disjointness, the class that it is in
        self._expressions: list[tuple[Expression, Reason]] = []
        self._needs: list[tuple[Need, Reason]] = []
        self._linked: list[tuple[Need, Reason, _Member, Given]] = []
        self._gather()

    def complete(self) -> None:
        while not self.clash:
            self._linked = [(need, why, *self._follow(need, why)) for need, why in self._needs]
            self.clash = min(self._clashes(), key=lambda reason: len(reason.axioms), default=None)
            if self.clash or not (fresh := [(c, why) for c, why in self._inferred() if c not in self.known]):
                return
            self._todo += fresh
            self._gather()

    def _gather(self) -> None:
        """Add what is told of each class, the nearest first so that chains are short."""
        while self._todo and not self.clash:
            operand, why = self._todo.popleft()
            if operand in self.known:
                continue
            self.known[operand] = why
            self._todo += ((wider, why.plus(grounds)) for wider, grounds in self._told(operand))
            for axiom in self._index.disjoint.get(operand, ()):
                if (other := self._occupied.setdefault(axiom, operand)) != operand:
                    pair = Axiom(Claim.DISJOINT, tuple(sorted((other, operand), key=axiom.operands.index)))
                    self.clash = why.plus(self.known[other], frozenset([pair]))
            if isinstance(operand, Expression):
                self._expressions.append((operand, why))
                if need := need_of(operand):
                    self._needs.append((need, why))

    def _told(self, operand: Operand) -> Iterator[tuple[Operand, Grounds]]:
        ontology = self._index.ontology
        if isinstance(operand, Ref):
            above = ontology.instances if operand.kind is Kind.INSTANCE else ontology.categories
            for filed in (filing(operand, parent) for parent in sorted(above.get(operand.name, ()))):
                if filed not in self._reasoner.ignored:
                    yield filed.operands[1], frozenset([filed])
        yield from ((wider, frozenset([axiom])) for wider, axiom in self._index.implied.get(operand, ()))
        match operand:
            case Expression(Operator.AND, parts):
                yield from ((part, NO_GROUNDS) for part in parts)
            case Expression(Operator.ONE_OF, (Ref() as instance,)):
                yield instance, NO_GROUNDS
            case Expression(Operator.NOT, (Expression(Operator.SOME, (link, filler)),)):
                yield Expression(Operator.ONLY, (link, Expression(Operator.NOT, (filler,)))), NO_GROUNDS
            case Expression(Operator.NOT, (Expression(Operator.OR, parts),)):
                yield from ((Expression(Operator.NOT, (part,)), NO_GROUNDS) for part in parts)
            case Expression() if need := need_of(operand):
                yield from self._index.domains(need.link)

    def _follow(self, need: Need, why: Reason) -> tuple[_Member, Given]:
        """What a need leads to, and why that is in each class that it begins with."""
        index, wider = self._index, self._index.wider(need.link)
        given = {need.filler: why}
        for each, grounds in index.domains(backwards(need.link)):
            given.setdefault(each, why.plus(grounds))
        for expression, reason in self._expressions:
            if expression.operator is Operator.ONLY and (link := expression.operands[0]) in wider:
                given.setdefault(expression.operands[1], reason.plus(wider[link]))
        for link, _, _, reason in self._limits(1):
            if link in wider:
                for other, too in self._needs:
                    if (implied := index.wider(other.link).get(link)) is not None:  # so it is the same thing
                        given.setdefault(other.filler, reason.plus(too, implied, wider[link]))
        return self._reasoner.member(given, self._depth + 1), given

    def _limits(self, only: int | None = None) -> Iterator[tuple[Operand, Operand, int, Reason]]:
        """At most how many of a class each predicate leads to. With `only`, the bare limits of that count."""
        for link in dict.fromkeys(link for need, _ in self._needs for link in self._index.wider(need.link)):
            if link in self._index.functional:
                yield link, ANYTHING, 1, Reason(frozenset([self._index.functional[link]]))
        for expression, why in self._expressions:
            match expression:
                case Expression(Operator.AT_MOST | Operator.EXACTLY, (link, filler, Literal(count))):
                    if only is None or (filler, int(count)) == (ANYTHING, only):
                        yield link, filler, int(count), why

    def _clashes(self) -> Iterator[Reason]:
        for _, why, other, given in self._linked:
            if other.clash:
                yield why.plus(_translated(other.clash, given))
        for link, filler, most, why in self._limits():
            if enough := self._has(Need(link, filler, most + 1)):
                yield why.plus(enough)
        for expression, why in self._expressions:
            if expression.operator is Operator.NOT and (holds := self.holds(expression.operands[0])):
                yield why.plus(holds)
            elif expression.operator is Operator.OR:
                left, excluded = self._choices(expression)
                if not left:
                    yield why.plus(excluded)

    def _inferred(self) -> Iterator[tuple[Operand, Reason]]:
        for expression, why in self._expressions:
            if expression.operator is Operator.OR:
                left, excluded = self._choices(expression)
                if len(left) == 1:
                    yield left[0], why.plus(excluded)
        for operand in self.known:
            for narrow, wide, axiom in self._index.sufficient.get(operand, ()):
                if wide not in self.known and (holds := self.holds(narrow)):
                    yield wide, holds.plus(frozenset([axiom]))

    def _choices(self, union: Expression) -> tuple[list[Operand], Reason]:
        """The alternatives that what is known leaves open, and why it rules out the others."""
        left, excluded = [], Reason()
        if not self.known.keys().isdisjoint(union.operands):
            return list(union.operands), excluded
        for part in union.operands:
            case = self._reasoner.member([part], self._depth + 1)
            if ruled_out := case.clash or self._contradicts(case):
                excluded = excluded.plus(Reason(ruled_out.axioms, ruled_out.given - {part}))
            else:
                left.append(part)
        return left, excluded

    def _contradicts(self, case: _Member) -> Reason | None:
        for axiom, theirs in case._occupied.items():
            if (ours := self._occupied.get(axiom, theirs)) != theirs:
                pair = Axiom(Claim.DISJOINT, tuple(sorted((ours, theirs), key=axiom.operands.index)))
                return self.known[ours].plus(case.known[theirs].axioms | {pair})
        for expression, why in self._expressions:
            if expression.operator is Operator.NOT and (holds := case.holds(expression.operands[0])):
                return why.plus(holds.axioms)
        return None

    def holds(self, operand: Operand) -> Reason | None:
        """Why it is surely in a class, if that is plain from what is known."""
        if operand in self.known:
            return self.known[operand]
        match operand:
            case Expression(Operator.AND, parts):
                reasons = [*filter(None, map(self.holds, parts))]
                return Reason().plus(*reasons) if len(reasons) == len(parts) else None
            case Expression(Operator.OR, parts):
                return next(filter(None, map(self.holds, parts)), None)
            case Expression(Operator.SOME | Operator.VALUE | Operator.AT_LEAST) if need := need_of(operand):
                return self._has(need)
        return None

    def _has(self, wanted: Need) -> Reason | None:
        for need, why, other, given in self._linked:
            grounds = self._index.wider(need.link).get(wanted.link)
            if grounds is not None and need.least >= wanted.least and (holds := other.holds(wanted.filler)):
                return why.plus(grounds, _translated(holds, given))
        return None


def _translated(reason: Reason, given: Given) -> Reason:
    """A linked thing's reason, as a reason of the thing that leads to it."""
    return Reason(reason.axioms).plus(*(given[each] for each in reason.given))
