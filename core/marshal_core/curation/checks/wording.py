"""Words and small parts that the checks' findings share."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from itertools import count

from marshal_core.analogy.explain import abridged, few
from marshal_core.model.changes import RemoveFact
from marshal_core.model.facts import Fact
from marshal_core.model.findings import Resolution
from marshal_core.model.names import legal_name

_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth")


def argument(place: int) -> str:
    return f"{_ORDINALS[place]} argument" if place < len(_ORDINALS) else f"argument {place + 1}"


def either(categories: Collection[str]) -> str:
    return " or ".join(sorted(categories)) or "anything"


def names_of(names: Iterable[str]) -> str:
    return abridged(sorted(names))


def quoted(facts: Iterable[Fact]) -> tuple[str, ...]:
    return few(sorted(map(str, facts)))


def removal(facts: Iterable[Fact]) -> Resolution:
    ordered = sorted(set(facts), key=Fact.sort_key)
    what = f"“{ordered[0]}”" if len(ordered) == 1 else f"these {len(ordered):,} facts"
    return Resolution(f"Remove {what}", tuple(map(RemoveFact, ordered)))


def unused(stem: str, taken: Collection[str]) -> str:
    """A legal name like the stem that is not among the lower-case names that are taken."""
    names = (legal_name(stem if number == 1 else f"{stem}_{number}") for number in count(1))
    return next(name for name in names if name.lower() not in taken)
