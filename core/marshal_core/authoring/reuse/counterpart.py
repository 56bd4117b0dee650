"""Replacing objects by analogy: with pump B for pump A, whatever stood so to A gives way to B's own."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

from marshal_core.model.facts import Fact
from marshal_core.model.names import words
from marshal_core.model.ontology import Ontology

# The proximity from which two categories are related: that of two children of a category with one parent.
RELATED = 0.5


class Counterpart(NamedTuple):
    """The object that replaces another.

    `because` is a fact about it that mirrors one about the object that it replaces.
    """

    name: str
    because: Fact | None = None


def category_proximity(ontology: Ontology, a: str, b: str) -> float:
    """The proximity of two instances' nearest categories."""
    ours, theirs = ontology.instances.get(a, ()), ontology.instances.get(b, ())
    return 1.0 if a == b else max((ontology.proximity(x, y) for x in ours for y in theirs), default=0.0)


def counterparts(
    ontology: Ontology, objects: Collection[str], chosen: Mapping[str, str]
) -> dict[str, Counterpart]:
    """A counterpart for each of the objects.

    An object stays unless a fact that ties it to a replaced one breaks.
    """
    chosen = {old: new for old, new in chosen.items() if old in objects}
    found = {name: Counterpart(chosen.get(name, name)) for name in objects}
    known = {old: new for old, new in chosen.items() if {old, new} <= ontology.instances.keys()}
    if any(old != new for old, new in known.items()):
        free = {name for name in objects if name in ontology.instances and name not in chosen}
        analogy = _Analogy(ontology, free, known)
        found |= {name: counterpart for name, counterpart in analogy.followed() if name in free}
    return found


class _Replacement(NamedTuple):
    """One way to make a broken fact true again."""

    way: dict[str, str]  # from a fact's undecided objects to what stands in their places in the mirror
    mirror: Fact


class _Analogy:
    """A search that restores broken facts one at a time, first those that leave the least choice."""

    def __init__(self, ontology: Ontology, free: set[str], chosen: dict[str, str]) -> None:
        self._ontology, self._decided = ontology, dict(chosen)
        names = free | chosen.keys()
        names |= self._bridges(names)
        self._facts = {
            name: sorted(
                (f for f in ontology.facts_about(name) if names.issuperset(f.names)), key=Fact.sort_key
            )
            for name in names
        }

    def followed(self) -> Iterator[tuple[str, Counterpart]]:
        decided, chosen = self._decided, dict(self._decided)
        pending = [fact for old, new in sorted(chosen.items()) if old != new for fact in self._facts[old]]
        while options := {f: found for f in dict.fromkeys(pending) if (found := self._replacements(f))}:
            fact = min(options, key=lambda broken: len(options[broken]))
            best, mirror = max(options[fact], key=lambda option: self._merit(option.way))
            changed = {old: new for old, new in best.items() if old != new}
            decided |= changed
            yield from ((old, Counterpart(new, mirror)) for old, new in changed.items())
            pending = [*options, *(fact for old in changed for fact in self._facts[old])]
        # One that was chosen to replace its like changes places with it.
        for old, new in chosen.items():
            if (
                new not in decided
                and old not in decided.values()
                and category_proximity(self._ontology, old, new) == 1
            ):
                yield new, Counterpart(old)

    def _replacements(self, fact: Fact) -> list[_Replacement]:
        """The ways to replace a broken fact's undecided objects. Another value alone does not break it."""
        ontology, decided = self._ontology, self._decided
        if self._carried(fact, {}) in ontology.facts or decided.keys() >= set(fact.names):
            return []
        alternatives = self._alike(fact, decided)
        if any(all(old == new for old, new in way.items()) for way, _ in alternatives):
            return []
        sole = len(alternatives) == 1 == len(self._alike(fact, {name: name for name in decided}))
        taken = set(decided.values())
        return [
            option
            for option in alternatives
            if all(
                old == new
                or (new not in taken and (sole or category_proximity(ontology, old, new) >= RELATED))
                for old, new in option.way.items()
            )
        ]

    def _alike(self, fact: Fact, fixed: Mapping[str, str]) -> list[_Replacement]:
        """Each fact that has the fixed objects in their places."""
        about = min((self._ontology.facts_about(fixed[n]) for n in fact.names if n in fixed), key=len)
        found = []
        for other in about:
            if other.predicate == fact.predicate and len(other.args) == len(fact.args):
                pairs = [(a, b) for a, b in zip(fact.args, other.args, strict=True) if isinstance(a, str)]
                way = {a: str(b) for a, b in pairs if a not in fixed}
                if all(way.get(a, fixed.get(a)) == b and b in self._ontology.instances for a, b in pairs):
                    found.append(_Replacement(way, other))
        return sorted(found, key=lambda option: (list(option.way.values()), option.mirror.sort_key()))

    def _merit(self, way: Mapping[str, str]) -> tuple[float, ...]:
        ontology, decided = self._ontology, self._decided.keys() | way.keys()
        kept = [f for old in way for f in self._facts[old] if self._carried(f, way) in ontology.facts]
        return (
            sum(old == new for old, new in way.items()),
            sum(len(fact.names) > 1 and decided.issuperset(fact.names) for fact in kept),
            sum(category_proximity(ontology, old, new) for old, new in way.items()),
            len(kept),
            sum(map(self._namesakes, way, way.values())),
        )

    def _namesakes(self, old: str, new: str) -> int:
        """Among equals, pump B's valve is the one called B."""
        swaps = {
            x: y for a, b in self._decided.items() for x, y in zip(words(a), words(b), strict=False) if x != y
        }
        return len({swaps.get(word, word) for word in words(old)} & set(words(new)))

    def _carried(self, fact: Fact, way: Mapping[str, str]) -> Fact:
        args = (way.get(a) or self._decided.get(a, a) if isinstance(a, str) else a for a in fact.args)
        return Fact(fact.predicate, tuple(args))

    def _bridges(self, names: set[str]) -> set[str]:
        """Unmentioned objects that tie a loose one to the rest, as a line ties its valve to the pump."""
        facts_about = self._ontology.facts_about
        near = {name: {other for fact in facts_about(name) for other in fact.names} for name in names}
        tied = {old for old, new in self._decided.items() if old != new}
        while fresh := set[str]().union(*(near[name] & names for name in tied)) - tied:
            tied |= fresh
        around = set[str]().union(*(near[name] for name in tied))
        spans = (near[name] & around & self._ontology.instances.keys() for name in names - tied)
        return {min(span, key=lambda name: (len(facts_about(name)), name)) for span in spans if span}
