"""Phrases and resolutions that several checks share."""

from __future__ import annotations

from collections.abc import Collection, Iterable

from marshal_core.analogy.explain import few
from marshal_core.model.changes import RemoveFact
from marshal_core.model.facts import Fact
from marshal_core.model.findings import Resolution
from marshal_core.model.messages import Message, joined, say
from marshal_core.model.names import Kind, Ref

_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth")


def argument(place: int) -> str:
    """A place in words, as in "second argument"."""
    return f"{_ORDINALS[place]} argument" if place < len(_ORDINALS) else f"argument {place + 1}"


def either(categories: Collection[str]) -> Message:
    """Categories as alternatives, as in "fan or pump"."""
    return joined(" or ", [Ref(Kind.CATEGORY, name) for name in sorted(categories)] or ["anything"])


def quoted(facts: Iterable[Fact]) -> tuple[str, ...]:
    """The first few facts, as lines of evidence."""
    return few([say("{}", fact) for fact in sorted(facts, key=str)])


def removal(facts: Iterable[Fact]) -> Resolution:
    """The resolution that removes the facts."""
    ordered = sorted(set(facts), key=Fact.sort_key)
    what = say("“{}”", ordered[0]) if len(ordered) == 1 else f"these {len(ordered):,} facts"
    return Resolution(say("Remove {}", what), tuple(map(RemoveFact, ordered)))
