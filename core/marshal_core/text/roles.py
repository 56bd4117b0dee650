"""The part that each argument plays in an action: its doer, its object, or something a reader can infer.

Wording a step and reading one both go by it, so that Marshal reads back what it writes.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from enum import Enum
from functools import lru_cache
from typing import NamedTuple

from marshal_core.model.facts import Parameter
from marshal_core.model.formulas import (
    Action,
    Atom,
    Compound,
    Quantified,
    Term,
    conjuncts,
    is_plain,
    is_variable,
)
from marshal_core.model.names import words
from marshal_core.model.ontology import Ontology
from marshal_core.model.procedures import Link
from marshal_core.text.grammar import PREPOSITIONS

_PEOPLE = frozenset(
    {"person", "people", "human", "crew", "staff", "worker", "operator", "technician", "astronaut"}
    | {"actor", "agent", "robot", "who", "by"}
)
_HOLDING = frozenset({"held", "holding", "have", "has", "carried", "carrying"})
_PLACING = ("at", "in", "on")
_FEWEST_ACTIONS = 5  # from which the one who does them all can be told
_MOST_ACTIONS = 0.75  # the share of the actions that must take them

# A fact or value that an effect touches, and whether it is made rather than undone.
Changes = Sequence[tuple[Atom, bool]]


class Part(Enum):
    """The part that an argument plays."""

    DOER = "doer"
    OBJECT = "object"  # the thing acted on
    NAMED = "named"  # another that a reader must be told
    INFERRED = "inferred"  # where the doer is, or what the facts determine


class Role(NamedTuple):
    """An argument's part, with the preposition that leads to it."""

    part: Part
    preposition: str = ""


def action_roles(ontology: Ontology, name: str) -> list[Role]:
    """The role of each of an action's parameters, whatever its arguments are."""
    action = ontology.actions[name]
    return list(_by_definition(action, _doer(ontology, action), words(name))[0].values())


def roles(ontology: Ontology, link: Link, actor: str = "") -> list[Role]:
    """The role of each of the link's arguments. `actor` is who is known to do the step."""
    action, args = ontology.actions.get(link.target), link.arguments
    if action is None or len(args) != len(action.parameters):
        return [Role(Part.NAMED, "with") if at else Role(Part.OBJECT) for at in range(len(args))]
    given = {p.name: arg for p, arg in zip(action.parameters, args, strict=True)}
    doer = action.parameters[0].name if actor and args[:1] == (actor,) else _doer(ontology, action)
    found, open_ones = _by_definition(action, doer, words(link.target))
    found, undetermined = dict(found), list(open_ones)
    needs = _needs(action)
    while name := next(
        (n for n in undetermined if _is_determined(ontology, needs, given, n, undetermined)), None
    ):
        undetermined.remove(name)
        found[name] = Role(Part.INFERRED)
    return list(found.values())


def doer_of(ontology: Ontology, link: Link, actor: str = "") -> str:
    """The argument that does the action, if it has one."""
    cast = zip(roles(ontology, link, actor), link.arguments, strict=True)
    return next((argument for role, argument in cast if role.part is Part.DOER), "")


def is_person(ontology: Ontology, instance: str) -> bool:
    """Whether an instance is under a category of people."""
    return _is_people(ontology, ontology.instances.get(instance, ()))


def takes_a_person(ontology: Ontology, parameter: Parameter) -> bool:
    """Whether a parameter's name or its categories say that it stands for a person."""
    return _is_a_persons_name(parameter.name) or _is_people(ontology, parameter.categories)


def _is_people(ontology: Ontology, categories: Sequence[str]) -> bool:
    return any(_is_a_persons_name(above) for own in categories for above in ontology.supers(own))


def _is_a_persons_name(name: str) -> bool:
    return not _PEOPLE.isdisjoint([word for word in words(name) if word != "member"][-1:])


def _doer(ontology: Ontology, action: Action) -> str:
    """The parameter that does an action: a person, or else a kind of thing that does most actions."""
    people = (p.name for p in action.parameters if takes_a_person(ontology, p))
    others = (
        p.name for p in action.parameters if action.parameters[1:] and _does_most(ontology, p.categories)
    )
    return next(people, "") or next(others, "")


def _does_most(ontology: Ontology, categories: tuple[str, ...]) -> bool:
    """Whether most actions take just one of the kind, as their first or as what has things and moves.

    A place is in most actions too, but it comes second in the facts that change.
    """
    kinds, taken = set(categories).union(*map(ontology.subs, categories)), []
    if categories:
        for action in ontology.actions.values():
            alike = [p.name for p in action.parameters if not kinds.isdisjoint(p.categories)]
            taken += [(action, alike[0])] if len(alike) == 1 and action.parameters[1:] else []
    least = max(
        _FEWEST_ACTIONS, _MOST_ACTIONS * sum(not is_plain(each) for each in ontology.actions.values())
    )
    if len(taken) < least or sum(action.parameters[0].name == name for action, name in taken) >= least:
        return len(taken) >= least
    facts = ((atom.terms, name) for action, name in taken for atom, _ in changes(action.effect))
    is_first = Counter(terms[0] == name for terms, name in facts if terms[1:] and name in terms)
    return is_first[True] > 4 * is_first[False]


@lru_cache(maxsize=1024)
def _by_definition(
    action: Action, doer: str, title: tuple[str, ...]
) -> tuple[dict[str, Role], tuple[str, ...]]:
    """Each parameter's role, in order, and those that need no naming if the facts leave them one value.

    `title` has the words of the action's name.
    """
    kinds = {p.name: p.categories for p in action.parameters}
    needs, changed = _needs(action), list(changes(action.effect))
    subject, found, open_ones = _object(action, doer, title, changed), {}, []
    for name in kinds:
        own, way = name[1:].lower() if name[1:].lower() in PREPOSITIONS else "", _way(name, changed)
        place = next((_placing(n) for n in needs if _locates(n, doer) and n.terms[-1] == name), "")
        is_visited = any(_locates(atom, doer) and atom.terms[-1] == name for atom, _ in changed)
        if name == doer:
            found[name] = Role(Part.DOER, "by")
        elif name == subject:
            is_acted_on = name in _named(action, title) or any(a.terms[:1] == (name,) for a, _ in changed)
            is_just_there = place == "at" and not is_acted_on
            is_reached = is_visited and way != "from"
            found[name] = Role(Part.OBJECT, own or (way if is_reached else "at" if is_just_there else ""))
        elif place:
            found[name] = Role(Part.INFERRED, own or (way if is_visited else place))
        elif own or way:
            is_taken = Role(Part.NAMED, way) in found.values()  # "from the pallet at the depot"
            found[name] = Role(Part.NAMED, own or ("at" if is_taken else way))
        else:
            held = any(
                n.terms == (doer, name) or (n.terms == (name,) and _HOLDING.intersection(words(n.predicate)))
                for n in needs
            )
            around = next((_placing(n) for n in needs if n.terms == (subject, name)), "")
            receives = any(adds and a.terms == (name, subject) for a, adds in changed)
            joined = any(adds and a.terms == (subject, name) for a, adds in changed)
            replaced = kinds[name] == kinds.get(subject) and any(
                not adds and a.terms[:1] == (name,) for a, adds in changed
            )
            word = "to" if receives or joined else "in place of" if replaced else "with"
            found[name] = Role(Part.NAMED, "with" if held else around or word)
            open_ones += [] if held or receives or name in _altered(changed, doer) else [name]
    return found, tuple(open_ones)


def _object(action: Action, doer: str, title: tuple[str, ...], changed: Changes) -> str:
    """The parameter that a verb's object fills. Modellers list it first, but for people and places.

    The name may say otherwise, as open_hatch does. If the doer only goes somewhere, it is the place that the
    name has, as leave_airlock does, or else the destination.
    """
    others = [p for p in action.parameters if p.name != doer]
    named = _named(action, title)
    if all(_locates(atom, doer) for atom, _ in changed):
        visited = [str(atom.terms[-1]) for atom, _ in sorted(changed, key=lambda each: not each[1])]
        return min(visited, key=lambda name: name not in named, default=others[0].name if others else "")
    facts = [*_needs(action), *(atom for atom, _ in changed)]
    places = {atom.terms[-1] for atom in facts if _locates(atom, doer) or _placing(atom) == "at"}
    altered = _altered(changed, doer) - places
    if not altered:  # Then it acts on the place itself: "Depressurise the airlock".
        places -= _altered(changed, doer)
    partners = [p.categories for p in action.parameters if p.name == doer and p.categories]

    def unlikeness(parameter: Parameter) -> tuple[bool, ...]:
        name = parameter.name
        return name not in altered & named, name in places, parameter.categories in partners

    return min(others, key=unlikeness).name if others else ""


def _named(action: Action, title: tuple[str, ...]) -> set[str]:
    """The parameters that the noun of the action's name stands for."""
    noun = title[1:][-1:]
    return {
        p.name for p in action.parameters if noun in (words(kind)[-1:] for kind in (p.name, *p.categories))
    }


def _needs(action: Action) -> list[Atom]:
    return [need for need in conjuncts(action.precondition) if isinstance(need, Atom)]


def _altered(changed: Changes, doer: str) -> set[Term]:
    """What the changed facts are said of, and what the doer comes to have or loses."""
    return {term for atom, _ in changed for term in atom.terms[: 2 if atom.terms[:1] == (doer,) else 1]}


def _locates(atom: Atom, doer: str) -> bool:
    """Whether a fact says where the doer is. If there is none, a fact such as robot_at does."""
    return bool(_placing(atom)) and atom.terms[:-1] in ((doer,), ())


def changes(effect: Term) -> Iterator[tuple[Atom, bool]]:
    """Each fact or value that an effect touches, and whether it is made rather than undone."""
    match effect:
        case Atom():
            yield effect, True
        case Compound("not", (Atom() as atom,)):
            yield atom, False
        case Compound("when", (_, inner)) | Quantified(_, _, inner):
            yield from changes(inner)
        case Compound(_, parts):
            for part in parts:
                yield from changes(part)


def _placing(atom: Atom) -> str:
    """The preposition of a fact that says where something is: "in" for stowed_in, and "at" for robot_at."""
    said = words(atom.predicate)
    ends = (*said[:1], *said[-1:]) if 0 < len(atom.terms) <= 2 else ()
    return next((word for word in (_PLACING if atom.terms[1:] else ("at",)) if word in ends), "")


def _way(name: str, changed: Changes) -> str:
    """The preposition of a place that something leaves or comes to."""
    for atom, adds in changed:
        if (word := _placing(atom)) and atom.terms[-1] == name:
            leaves = any(not more and other.predicate == atom.predicate for other, more in changed)
            return ("to" if leaves else word) if adds else "from"
    return ""


def _is_determined(
    ontology: Ontology, needs: Sequence[Atom], given: dict[str, str], name: str, undetermined: Sequence[str]
) -> bool:
    """Whether the facts allow only the given argument, once the others of some need are known.

    Where they allow none, an earlier step or a parameter has to, which determines it just as well.
    """
    for need in needs:
        known = [at for at, term in enumerate(need.terms) if term not in undetermined]
        if name not in need.terms or not known:
            continue
        wanted = tuple(given.get(term, term) if isinstance(term, str) else term for term in need.terms)
        if any(map(is_variable, wanted)):
            return True
        fitting = [
            fact.args
            for fact in ontology.facts_about(str(wanted[known[0]]))
            if fact.predicate == need.predicate
            and len(fact.args) == len(wanted)
            and all(fact.args[at] == wanted[at] for at in known)
        ]
        if fitting in ([wanted], []):
            return True
    return False
