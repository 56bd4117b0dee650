"""What the actions and rules say about each predicate: who changes it, and what it is derived from."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple, cast

from marshal_core.model.facts import Parameter
from marshal_core.model.formulas import (
    Action,
    Atom,
    Compound,
    Formula,
    Member,
    Quantified,
    Rule,
    Term,
    children,
    conjuncts,
    is_plain,
    walk,
)
from marshal_core.model.names import Kind, Ref
from marshal_core.model.ontology import Ontology

UPDATES = frozenset({"assign", "increase", "decrease", "scale-up", "scale-down"})
_CHANCES = ("oneof", "probabilistic")


class ActionEffect(NamedTuple):
    """One thing that an action does to `atom`, for each binding of `variables` that meets `conditions`."""

    operator: str  # add, delete, or one of UPDATES
    atom: Atom
    amount: Term | None = None
    variables: tuple[Parameter, ...] = ()
    conditions: tuple[Term, ...] = ()
    certain: bool = True  # not so under a construct that is not simulated, such as (oneof ...)


class Schema:
    """The actions' needs and effects and the rules, indexed by predicate."""

    def __init__(self, ontology: Ontology) -> None:
        self.ontology = ontology
        self.outcomes = {
            name: tuple(_outcomes(_unshadowed(a))) for name, a in sorted(ontology.actions.items())
        }
        self.needs = {name: tuple(conjuncts(a.precondition)) for name, a in ontology.actions.items()}
        self.changers: dict[str, list[tuple[str, ActionEffect]]] = {}
        for name, outcomes in self.outcomes.items():
            for outcome in outcomes:
                self.changers.setdefault(outcome.atom.predicate, []).append((name, outcome))
        self.changed = frozenset(self.changers)
        every = (outcome for outcomes in self.outcomes.values() for outcome in outcomes)
        declared = {name for name, signature in ontology.predicates.items() if signature.result is not None}
        self.functions = declared | {o.atom.predicate for o in every if o.operator in UPDATES}
        self.rules: dict[str, list[Rule]] = {}
        for rule in sorted(ontology.rules, key=repr):
            for head in conjuncts(rule.head):
                if isinstance(head, Atom):
                    self.rules.setdefault(head.predicate, []).append(Rule(rule.variables, head, rule.body))
        self.sources = {name: self._sources(name) for name in self.rules}
        self.deriving = frozenset(self.rules).union(*self.sources.values())

    def is_draft(self, name: str) -> bool:
        """Whether it is marked as unfinished, or nobody has yet said what it needs or does."""
        if (note := self.ontology.notes.get(Ref(Kind.ACTION, name))) and note.draft:
            return True
        return not self.needs[name] and not any(conjuncts(self.ontology.actions[name].effect))

    def awaits_rules(self, name: str) -> bool:
        """Whether it is a plain action that no rule is about. Unlike other drafts, it changes nothing."""
        note = self.ontology.notes.get(Ref(Kind.ACTION, name))
        return is_plain(self.ontology.actions[name]) and self.is_draft(name) and not (note and note.draft)

    def is_static(self, formula: Term) -> bool:
        """Whether no action can change its truth."""
        names = {part.predicate for part in walk(formula) if isinstance(part, Atom)}
        return self.changed.isdisjoint(names.union(*(self.sources.get(name, ()) for name in names)))

    @cached_property
    def cycles(self) -> dict[str, frozenset[str]]:
        """Each derived predicate, with those that must be worked out together with it."""
        return {
            name: frozenset({name, *(s for s in sources if name in self.sources.get(s, ()))})
            for name, sources in self.sources.items()
        }

    @cached_property
    def paradoxes(self) -> frozenset[str]:
        """The derived predicates that depend on their own denial."""
        return frozenset(
            member
            for name, rules in self.rules.items()
            for rule in rules
            if any(not holds and a.predicate in self.cycles[name] for a, holds in literals(rule.body))
            for member in self.cycles[name]
        )

    @cached_property
    def spoilers(self) -> dict[str, bool]:
        """For each predicate that only plain actions change, any truth that spoils all of its needs.

        Prose names things in passing, so it may spoil such a need, but is never taken to meet one.
        """
        spoiling: dict[str, set[bool]] = {}
        for atom, helps in (
            each for needs in self.needs.values() for need in needs for each in literals(need)
        ):
            spoiling.setdefault(atom.predicate, set()).add(not helps)
        return {
            predicate: min(truths)
            for predicate, truths in spoiling.items()
            if len(truths) == 1
            and all(is_plain(self.ontology.actions[name]) for name, _ in self.changers.get(predicate, ()))
        }

    @cached_property
    def far_reaching(self) -> tuple[str, ...]:
        """The actions with an effect that is not about all of their arguments."""
        return tuple(
            name
            for name, outcomes in self.outcomes.items()
            if any(
                p.name not in o.atom.terms for o in outcomes for p in self.ontology.actions[name].parameters
            )
        )

    @cached_property
    def exclusive(self) -> frozenset[str]:
        """The relations, such as a location, in which every action that gives a subject one takes another."""
        kept: dict[str, bool] = {}
        for outcomes in self.outcomes.values():
            dropped = {(o.atom.predicate, o.atom.terms[:1]) for o in outcomes if o.operator == "delete"}
            for atom in (o.atom for o in outcomes if o.operator == "add" and len(o.atom.terms) > 1):
                swaps = (atom.predicate, atom.terms[:1]) in dropped
                kept[atom.predicate] = kept.get(atom.predicate, True) and swaps
        return frozenset(name for name, swaps in kept.items() if swaps)

    def _sources(self, derived: str) -> frozenset[str]:
        found, todo = set[str](), [derived]
        while todo:
            for rule in self.rules.get(todo.pop(), ()):
                fresh = {part.predicate for part in walk(rule.body) if isinstance(part, Atom)} - found
                found |= fresh
                todo += fresh
        return frozenset(found)


def literals(formula: Term, holds: bool = True) -> Iterator[tuple[Atom, bool]]:
    """Every atom in a condition, and whether its truth helps the condition to hold."""
    match formula:
        case Atom():
            yield formula, holds
        case Compound("not", (inner,)):
            yield from literals(inner, not holds)
        case Compound("imply", (condition, outcome)):
            yield from literals(condition, not holds)
            yield from literals(outcome, holds)
        case Compound() | Quantified():
            for part in children(formula):
                yield from literals(part, holds)


def _unshadowed(action: Action) -> Term:
    """Its effect, in which a quantifier's variable has another name if one around it has the same."""

    def renamed(term: Term, names: dict[str, str]) -> Term:
        match term:
            case str():
                return names.get(term, term)
            case Atom(predicate, terms):
                return Atom(predicate, tuple(renamed(part, names) for part in terms))
            case Member(category, member):
                return Member(category, renamed(member, names))
            case Compound(operator, parts):
                return Compound(operator, tuple(renamed(part, names) for part in parts))
            case Quantified(operator, variables, body):
                # No name in a file has a space in it.
                inner = names | {
                    v.name: f"{names[v.name]} " if v.name in names else v.name for v in variables
                }
                own = tuple(Parameter(inner[v.name], v.categories) for v in variables)
                return Quantified(operator, own, cast(Formula, renamed(body, inner)))
        return term

    return renamed(action.effect, {p.name: p.name for p in (*action.parameters, *action.variables)})


def _outcomes(
    effect: Term,
    variables: tuple[Parameter, ...] = (),
    conditions: tuple[Term, ...] = (),
    certain: bool = True,
) -> Iterator[ActionEffect]:
    for part in conjuncts(effect):
        match part:
            case Atom(name, terms) if name.lower() in _CHANCES and not all(isinstance(t, str) for t in terms):
                yield from _outcomes(Compound("and", terms), variables, conditions, False)
            case Atom():
                yield ActionEffect("add", part, None, variables, conditions, certain)
            case Compound("not", (Atom() as atom,)):
                yield ActionEffect("delete", atom, None, variables, conditions, certain)
            case Compound(operator, (Atom() as atom, amount)) if operator in UPDATES:
                yield ActionEffect(operator, atom, amount, variables, conditions, certain)
            case Compound("when", (condition, outcome)):
                yield from _outcomes(outcome, variables, (*conditions, condition), certain)
            case Quantified(operator, more, body):
                yield from _outcomes(body, variables + more, conditions, certain and operator == "forall")
            case Compound(_, parts):
                yield from _outcomes(Compound("and", parts), variables, conditions, False)
