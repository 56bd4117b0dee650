"""Categories that are really two: members fall into halves that each have traits that the other lacks."""

from __future__ import annotations

from collections.abc import Iterator
from enum import Enum
from typing import NamedTuple

from marshal_core.analogy.explain import few, phrase
from marshal_core.analogy.sage import sample
from marshal_core.curation.usage import fluents, inverses
from marshal_core.model.changes import AddCategory, Recategorise
from marshal_core.model.draft import Change
from marshal_core.model.findings import Evidence, Finding, FindingKind, Resolution
from marshal_core.model.messages import names_of, say
from marshal_core.model.names import Kind, Ref, free_name, legal_name, words
from marshal_core.model.ontology import Ontology

_SMALLEST_HALF = 3
_LEAST_SHARE = 0.15
_SAMPLE = 200
_TRAITS = 60


class _TraitKind(Enum):
    """What a trait is about."""

    ROLE = "role"
    NEIGHBOUR = "neighbour"
    WORD = "word"


class _Trait(NamedTuple):
    """A role, a role towards a category of neighbour, or a word of the name."""

    source: _TraitKind
    word: str  # the predicate, or the word
    place: int = 0
    arity: int = 0
    neighbour: str = ""  # its category

    def __str__(self) -> str:
        if self.source is _TraitKind.WORD:
            return f"“{self.word}” in the name"
        other = say("some {:category}", self.neighbour) if self.neighbour else "something"
        return phrase(self.word, [other] * self.arity, self.place)


class _Division(NamedTuple):
    """Two halves of a category, by the traits that mark each."""

    confidence: float
    marks: tuple[list[_Trait], list[_Trait]]


def split_categories(ontology: Ontology) -> Iterator[Finding]:
    """Findings for categories whose members fall into two halves."""
    splitter = _Splitter(ontology)
    for category in sorted(ontology.categories):
        if len(ontology.members(category)) >= 2 * _SMALLEST_HALF and (split := splitter.best(category)):
            yield _finding(splitter, category, split)


class _Splitter:
    """The search for a category's best division."""

    def __init__(self, ontology: Ontology) -> None:
        self.ontology, self.fluents, self.inverses = ontology, fluents(ontology), inverses(ontology)

    def traits(self, name: str) -> set[_Trait]:
        found = {_Trait(_TraitKind.WORD, word) for word in words(name) if len(word) > 2 and word.isalpha()}
        played = {
            (predicate, args.index(name), len(args), self._homes(args, name))
            for predicate, args in self.ontology.facts_about(name)
            if predicate not in self.fluents
        }
        for predicate, place, arity, homes in played:
            # A fact and its inverse are one trait.
            if arity == 2 and predicate in self.inverses:
                predicate, place = min((predicate, place), (min(self.inverses[predicate]), 1 - place))
            found.add(_Trait(_TraitKind.ROLE, predicate, place, arity))
            found.update(_Trait(_TraitKind.NEIGHBOUR, predicate, place, arity, home) for home in homes)
        return found

    def _homes(self, args: tuple[object, ...], name: str) -> tuple[str, ...]:
        other = (args[1] if args[0] == name else args[0]) if len(args) == 2 else None
        return self.ontology.instances.get(other, ()) if isinstance(other, str) else ()

    def best(self, category: str) -> _Division | None:
        """Try each trait as the dividing line, and keep the line that most other traits follow."""
        members = sample(self.ontology.members(category), _SAMPLE)
        holders: dict[_Trait, int] = {}  # as bits
        for bit, name in enumerate(members):
            for trait in self.traits(name):
                holders[trait] = holders.get(trait, 0) | 1 << bit
        least, everyone = max(_SMALLEST_HALF, _LEAST_SHARE * len(members)), (1 << len(members)) - 1
        usable = [t for t, bits in holders.items() if least <= bits.bit_count() <= len(members) - least]
        usable = sorted(usable, key=lambda trait: (-holders[trait].bit_count(), str(trait)))[:_TRAITS]
        splits = []
        for line in sorted({holders[trait] for trait in usable}):
            one, other = (
                [t for t in usable if _marks(holders[t], half, everyone)] for half in (line, everyone ^ line)
            )
            smaller = min(line.bit_count(), len(members) - line.bit_count())
            splits.append(_Division(_confidence(one, other, smaller), (one, other)))
        best = max(splits, key=lambda split: split.confidence, default=None)
        return best if best and best.confidence >= 0.1 else None


def _marks(holders: int, half: int, everyone: int) -> bool:
    """Whether nine in ten of a half have a trait, and next to none of the rest."""
    inside, outside = (holders & half).bit_count(), (holders & ~half).bit_count()
    return inside >= 0.9 * half.bit_count() and outside <= 0.05 * (everyone ^ half).bit_count()


def _confidence(one: list[_Trait], other: list[_Trait], smaller: int) -> float:
    """Each half needs something of its own: a half that only lacks things is merely less described."""
    strengths = []
    for marks in (one, other):
        roles = {(trait.word, trait.place) for trait in marks if trait.source is _TraitKind.ROLE}
        neighbours = {
            (trait.word, trait.place) for trait in marks if trait.source is _TraitKind.NEIGHBOUR
        } - roles
        named = any(trait.source is _TraitKind.WORD for trait in marks)
        strengths.append(min(len(roles), 3) + 0.4 * min(len(neighbours), 2) + 0.5 * named)
    if min(strengths) == 0 or max(strengths) <= 0.5:
        return 0.0
    strength = min(strengths) + sum(strengths) / 2
    return min(0.9, 0.22 * strength) * smaller / (smaller + 0.7)


def _finding(splitter: _Splitter, category: str, split: _Division) -> Finding:
    ontology = splitter.ontology
    halves: tuple[list[str], list[str]] = ([], [])
    for name in sorted(ontology.members(category)):
        traits = splitter.traits(name)
        first, second = (len(traits.intersection(marks)) / len(marks) for marks in split.marks)
        if first != second:
            halves[0 if first > second else 1].append(name)
    taken = {name.lower() for name in ontology.categories}
    changes: list[Change] = []
    evidence, names, summaries = [], [], list[str]()
    for members, marks in sorted(
        zip(halves, split.marks, strict=True), key=lambda half: (-len(half[0]), half[0])
    ):
        marks = sorted(marks, key=lambda trait: ([*_TraitKind].index(trait.source), str(trait)))
        named = [t.word for t in marks if t.source is _TraitKind.WORD and t.word not in words(category)]
        stem = "_".join((named[0], category) if named else (category, "with", marks[0].word))
        names.append(name := free_name(legal_name(stem), taken))
        taken.add(name.lower())
        changes += [AddCategory(name, (category,)), *(Recategorise(m, (category,), (name,)) for m in members)]
        evidence.append(
            Evidence(
                f"{len(members):,} of them",
                few([*map(str, marks)]),
                remarks=(names_of(Kind.INSTANCE, members),),
            )
        )
        what = str(marks[0]) if marks[0].source is _TraitKind.WORD else say("“{}”", marks[0])
        summaries.append(
            say("{:,} {} have {}", len(members), "others" if summaries else "of its instances", what)
        )
    return Finding(
        FindingKind.SPLIT,
        (Ref(Kind.CATEGORY, category),),
        split.confidence,
        say("{:category} may be two categories: {}, and {} instead.", category, summaries[0], summaries[1]),
        tuple(evidence),
        (Resolution(say("Split it into {} and {}", *names), tuple(changes)),),
    )
