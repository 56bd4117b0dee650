"""How predicates are used: by facts, by actions, rules and goals, and as each other's inverses."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from operator import attrgetter
from typing import NamedTuple, TypeVar

from marshal_core.model.facts import Fact, Parameter
from marshal_core.model.formulas import Action, Atom, Compound, Formula, Quantified, Term, children
from marshal_core.model.messages import say
from marshal_core.model.names import words
from marshal_core.model.ontology import Ontology

T = TypeVar("T")
K = TypeVar("K")
Scope = Mapping[str, tuple[str, ...]]  # each variable's categories

_UPDATES = frozenset(("assign", "increase", "decrease", "scale-up", "scale-down"))
_DIRECTION_WORDS = frozenset(("has", "is", "of", "by", "for"))


class AtomUse(NamedTuple):
    """An atom in an action, a rule or the goal. `user` says which, in words."""

    atom: Atom
    scope: Scope
    user: str
    holds: bool = True  # false for an effect that deletes it


def grouped(items: Iterable[T], key: Callable[[T], K]) -> dict[K, list[T]]:
    """The items by their keys, both in the order that they came in."""
    groups: dict[K, list[T]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return groups


def facts_by_predicate(ontology: Ontology) -> dict[str, list[Fact]]:
    """The facts of each predicate, in the order of the predicates' names."""
    return dict(sorted(grouped(ontology.facts, attrgetter("predicate")).items()))


def scope_of(*parameters: Parameter) -> Scope:
    """Each variable's categories."""
    return {parameter.name: parameter.categories for parameter in parameters}


def atom_uses(ontology: Ontology) -> Iterator[AtomUse]:
    """Every atom of every action, rule and goal."""
    for name, action in sorted(ontology.actions.items()):
        parts = (action.precondition, action.effect, action.duration or Compound("and"))
        yield from _atoms(
            parts, scope_of(*action.parameters, *action.variables), say("the action {:action}", name)
        )
    for rule in ontology.rules:
        yield from _atoms((rule.head, rule.body), scope_of(*rule.variables), "a rule")
    yield from _atoms(ontology.goals, {}, "the goal")


def effects(name: str, action: Action) -> Iterator[AtomUse]:
    """What an action can add, delete or assign, under whatever condition."""
    return _effects(
        action.effect,
        scope_of(*action.parameters, *action.variables),
        say("the action {:action}", name),
        True,
    )


def derivations(ontology: Ontology) -> Iterator[AtomUse]:
    """What the rules can make true."""
    for rule in ontology.rules:
        yield from _effects(rule.head, scope_of(*rule.variables), "a rule", True)


def fluents(ontology: Ontology) -> set[str]:
    """The predicates that actions change. Their facts describe a moment, not a kind of thing."""
    return {use.atom.predicate for item in ontology.actions.items() for use in effects(*item)}


def inverses(ontology: Ontology) -> dict[str, set[str]]:
    """For each binary predicate, those that say the same the other way round, by their facts or names."""
    said: dict[tuple[object, ...], list[str]] = {}
    for predicate, args in ontology.facts:
        if len(args) == 2:
            said.setdefault(args, []).append(predicate)
    sizes = Counter(predicate for predicates in said.values() for predicate in predicates)
    mirrored = Counter((p, q) for (a, b), ps in said.items() for q in said.get((b, a), ()) for p in ps)
    pairs = [(p, q) for (p, q), times in mirrored.items() if times >= max(2, min(sizes[p], sizes[q]) / 2)]
    stems: dict[tuple[str, ...], list[str]] = {}
    for predicate in sizes:
        stem = tuple(word[:4] for word in words(predicate) if word not in _DIRECTION_WORDS)
        stems.setdefault(stem, []).append(predicate)
    pairs += [(p, q) for alike in stems.values() for p in alike for q in alike if _passive(p) != _passive(q)]
    found: dict[str, set[str]] = {}
    for one, other in pairs:
        found.setdefault(one, set()).add(other)
    return found


def lowest_common(ontology: Ontology, choices: Iterable[Collection[str]]) -> str | None:
    """The most specific category that is at or above one category of each choice."""
    above = [set[str]().union(*map(ontology.supers, choice)) for choice in set(map(tuple, choices))]
    shared = set.intersection(*above) & ontology.categories.keys() if above else ()
    return min(shared, key=lambda category: (-len(ontology.supers(category)), category), default=None)


def within(ontology: Ontology, categories: Collection[str], allowed: Collection[str]) -> bool:
    """Whether a variable of any of the categories is sure to be allowed."""
    inside = (not ontology.supers(category).isdisjoint(allowed) for category in categories)
    return not allowed or (bool(categories) and all(inside))


def disjoint(ontology: Ontology, some: Collection[str], others: Collection[str]) -> bool:
    """Whether no category and no instance is under both. No categories stand for anything."""
    if not some or not others or any(within(ontology, [category], others) for category in some):
        return False
    below = {sub for category in some for sub in ontology.subs(category)}
    return not any(
        within(ontology, [sub], others) or any(ontology.is_a(name, others) for name in ontology.members(sub))
        for sub in below
    )


def _passive(predicate: str) -> bool:
    return words(predicate)[-1:] in (("of",), ("by",), ("for",))


def _atoms(terms: Iterable[Term], scope: Scope, user: str) -> Iterator[AtomUse]:
    for term in terms:
        if isinstance(term, Atom):
            yield AtomUse(term, scope, user)
        inner = {**scope, **scope_of(*term.variables)} if isinstance(term, Quantified) else scope
        yield from _atoms(children(term), inner, user)


def _effects(effect: Formula | Term, scope: Scope, user: str, holds: bool) -> Iterator[AtomUse]:
    match effect:
        case Atom():
            yield AtomUse(effect, scope, user, holds)
        case Quantified():
            yield from _effects(effect.body, {**scope, **scope_of(*effect.variables)}, user, holds)
        case Compound(operator, (Atom(function, terms), value)) if operator in _UPDATES or operator == "=":
            yield AtomUse(Atom(function, (*terms, value)), scope, user, holds)
        case Compound(operator, parts):
            for part in parts[1:] if operator == "when" else parts:
                yield from _effects(part, scope, user, holds != (operator == "not"))
