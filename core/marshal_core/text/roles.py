"""The part that each argument plays in an action: its doer, its object, or something a reader can infer."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from enum import Enum
from functools import lru_cache
from typing import NamedTuple

from marshal_core.model.facts import Parameter
from marshal_core.model.formulas import Action, Atom, Compound, Quantified, Term, conjuncts, is_variable
from marshal_core.model.names import words
from marshal_core.model.ontology import Ontology
from marshal_core.model.procedures import Link
from marshal_core.text.grammar import PREPOSITIONS

_DOERS = frozenset({"person", "human", "crew", "staff", "worker", "operator", "technician", "actor", "who"})
_HOLDING = frozenset({"held", "holding", "have", "has", "carried", "carrying"})
_PLACING = ("at", "in", "on")
_FEWEST_ACTIONS = 5  # from which the one who does them all can be told
_MOST_ACTIONS = 0.75  # the share of the actions that must begin with them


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


def roles(ontology: Ontology, link: Link, actor: str = "") -> list[Role]:
    """The role of each of the link's arguments. `actor` is who is known to do the step."""
    action, args = ontology.actions.get(link.target), link.arguments
    if action is None or len(args) != len(action.parameters):
        return [Role(Part.NAMED, "with") if at else Role(Part.OBJECT) for at in range(len(args))]
    has_doer = bool(args) and ((actor != "" and args[0] == actor) or _is_doer(ontology, action.parameters[0]))
    found, open_ones = _by_definition(action, has_doer, words(link.target)[1:][-1:])
    found, given = dict(found), {p.name: arg for p, arg in zip(action.parameters, args, strict=True)}
    needs = [need for need in conjuncts(action.precondition) if isinstance(need, Atom)]
    undetermined = list(open_ones)
    while name := next(
        (n for n in undetermined if _is_determined(ontology, needs, given, n, undetermined)), None
    ):
        undetermined.remove(name)
        found[name] = Role(Part.INFERRED)
    return [found[parameter.name] for parameter in action.parameters]


def doer_of(ontology: Ontology, link: Link) -> str:
    """The argument that does the action, if it has one."""
    return link.arguments[0] if roles(ontology, link)[:1] == [Role(Part.DOER, "by")] else ""


def is_person(ontology: Ontology, instance: str) -> bool:
    """Whether an instance is under a category of people."""
    return _is_people(ontology, ontology.instances.get(instance, ()))


def _is_people(ontology: Ontology, categories: Sequence[str]) -> bool:
    return any(_is_a_doers_name(above) for own in categories for above in ontology.supers(own))


def _is_a_doers_name(name: str) -> bool:
    return not _DOERS.isdisjoint(words(name.removesuffix("_member"))[-1:])


def _is_doer(ontology: Ontology, first: Parameter) -> bool:
    """By its name, or because most actions begin with it and go on to other things."""
    if _is_a_doers_name(first.name) or _is_people(ontology, first.categories):
        return True
    actions = ontology.actions.values()
    alike = sum(len(a.parameters) > 1 and a.parameters[0].categories == first.categories for a in actions)
    return bool(first.categories) and alike >= max(_FEWEST_ACTIONS, _MOST_ACTIONS * len(actions))


@lru_cache(maxsize=1024)
def _by_definition(
    action: Action, has_doer: bool, noun: tuple[str, ...]
) -> tuple[dict[str, Role], tuple[str, ...]]:
    """Each parameter's role, and those that need no naming if the facts leave them one value.

    `noun` ends the action's name, as "hatch" does in open_hatch, and may tell which is the object.
    """
    kinds = {p.name: p.categories for p in action.parameters}
    names = [parameter.name for parameter in action.parameters]
    doer = names.pop(0) if has_doer else None
    needs = [need for need in conjuncts(action.precondition) if isinstance(need, Atom)]
    changes = list(_changes(action.effect))
    found = {doer: Role(Part.DOER, "by")} if doer else {}

    def standing(name: str) -> str:
        """How the doer is placed there beforehand, if at all."""
        return next((_placing(need) for need in needs if need.terms == (doer, name) and _placing(need)), "")

    def weight(name: str) -> int:
        """How much the action does to it, other than have the doer leave it."""
        return sum(name in a.terms and (adds or a.terms[0] != doer or not _placing(a)) for a, adds in changes)

    bare = [name for name in names if name[1:].lower() not in PREPOSITIONS]
    candidates = [name for name in bare if weight(name) or not standing(name)]
    # With a destination, as in "move to the galley", what is merely passed through is no object.
    subject = max(candidates, key=weight, default=None)
    if doer and subject and not weight(subject) and any(map(weight, names)):
        subject = None
    if subject and not _way(
        subject, changes
    ):  # Of two alike, as a part and its whole, the first is the object.
        subject = next(
            name for name in candidates if kinds[name] == kinds[subject] and (kinds[name] or name == subject)
        )
    called = (n for n in bare if any(words(kind)[-1:] == noun for kind in (n, *kinds[n])))
    subject, open_ones = next(called, subject), []
    for name in names:
        own = name[1:].lower() if name not in bare else ""
        way = _way(name, changes)
        if name == subject:
            moves = any(a.terms == (doer, name) and _placing(a) for a, _ in changes)
            found[name] = Role(Part.OBJECT, way if moves else "")
        elif place := standing(name):
            found[name] = Role(
                Part.INFERRED, own or ("from" if way == "from" and not weight(name) else place)
            )
        elif own or way:
            found[name] = Role(Part.NAMED, own or way)
        else:
            held = any(
                n.terms == (doer, name) or (n.terms == (name,) and _HOLDING.intersection(words(n.predicate)))
                for n in needs
            )
            around = next((_placing(n) for n in needs if n.terms == (subject, name)), "")
            receives = any(adds and a.terms == (name, subject) for a, adds in changes)
            joined = any(adds and a.terms == (subject, name) for a, adds in changes)
            replaced = kinds[name] == kinds.get(subject or "") and any(
                not adds and a.terms[:1] == (name,) for a, adds in changes
            )
            word = "to" if receives or joined else "in place of" if replaced else "with"
            word = "with" if held else around or word
            found[name] = Role(Part.NAMED, word)
            open_ones += [] if held or receives else [name]
    if names and all(role.part in (Part.DOER, Part.INFERRED) for role in found.values()):
        found[names[0]] = Role(Part.OBJECT, "at" if standing(names[0]) == "at" else "")
    return found, tuple(open_ones)


def _changes(effect: Term) -> Iterator[tuple[Atom, bool]]:
    """Each fact or value that an effect touches, and whether it is made rather than undone."""
    match effect:
        case Atom():
            yield effect, True
        case Compound("not", (Atom() as atom,)):
            yield atom, False
        case Compound("when", (_, inner)) | Quantified(_, _, inner):
            yield from _changes(inner)
        case Compound(_, parts):
            for part in parts:
                yield from _changes(part)


def _placing(atom: Atom) -> str:
    """The preposition of a fact that says where something is: "in" for stowed_in."""
    said = words(atom.predicate)
    ends = (*said[:1], *said[-1:]) if len(atom.terms) == 2 else ()
    return next((word for word in _PLACING if word in ends), "")


def _way(name: str, changes: Sequence[tuple[Atom, bool]]) -> str:
    """The preposition of a place that something leaves or comes to."""
    for atom, adds in changes:
        if (word := _placing(atom)) and atom.terms[1] == name:
            leaves = any(not more and other.predicate == atom.predicate for other, more in changes)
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
