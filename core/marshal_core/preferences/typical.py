"""What typifies a category, in a few words."""

from __future__ import annotations

from collections import Counter
from typing import NamedTuple

from marshal_core.model.facts import Fact
from marshal_core.model.names import Kind, Ref
from marshal_core.model.ontology import Ontology
from marshal_core.model.wording import display, fact_text

SAMPLE = 24


class Profile(NamedTuple):
    traits: tuple[str, ...]
    examples: tuple[str, ...]


def contrast(ontology: Ontology, one: str, other: str, judged: str = "") -> tuple[Profile, Profile]:
    """The usual facts of each category, those that the other lacks first. `judged` is no example."""
    members = [_members(ontology, category, judged) for category in (one, other)]
    shares = [_shares(ontology, names) for names in members]

    def profile(side: int) -> Profile:
        own, rival = shares[side], shares[1 - side]
        usual = sorted(
            (f for f in own if own[f] >= 0.5), key=lambda f: (rival.get(f, 0) - own[f], f.sort_key())
        )
        examples = (
            display(ontology, Ref(Kind.INSTANCE, name))
            for name in members[side][:: len(members[side]) // 3 + 1]
        )
        return Profile(tuple(fact_text(ontology, fact) for fact in usual[:4]), tuple(examples))

    return profile(0), profile(1)


def _members(ontology: Ontology, category: str, judged: str) -> list[str]:
    names = sorted(ontology.extension(category) - {judged})
    return names[:: max(len(names) // SAMPLE, 1)]


def _shares(ontology: Ontology, names: list[str]) -> dict[Fact, float]:
    def pattern(fact: Fact, name: str) -> Fact:
        return Fact(fact.predicate, tuple("it" if arg == name else "something" for arg in fact.args))

    counts = Counter(
        p for name in names for p in {pattern(fact, name) for fact in ontology.facts_about(name)}
    )
    return {fact: count / len(names) for fact, count in counts.items()}
