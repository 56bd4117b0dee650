"""A proposed rule: an action needs a condition, which some actions bring about and others end."""

from __future__ import annotations

from typing import NamedTuple

from msgspec import Struct

from marshal_core.model.procedures import Link, Place

# What a condition is about, such as one battery, or a parcel and a truck.
Things = tuple[str, ...]

FEW = 10  # rules that are shown at first
LEAST_SUPPORT = 4  # procedures that keep a rule
MOST_EXCEPTIONS = 0.15  # of the procedures that a rule about plain actions bears on


class Use(NamedTuple):
    """An action, and what a condition is about when it is done: its arguments by position, or instances."""

    action: str
    terms: tuple[int | str, ...]

    def things(self, link: Link) -> Things:
        return tuple(link.arguments[term] if isinstance(term, int) else term for term in self.terms)


class Condition(Struct, frozen=True, cache_hash=True):
    """What holds of some things from one of the `makers` until one of the `breakers`.

    At the start it holds of nothing or, if `holds_at_first`, of everything `but` some.
    """

    makers: tuple[Use, ...]
    breakers: tuple[Use, ...] = ()
    holds_at_first: bool = False
    but: frozenset[Things] = frozenset()


class Requirement(NamedTuple):
    """That `needer` needs the condition. With `thing`, it is a plain action, and needs it for that alone."""

    condition: Condition
    needer: Use
    thing: str = ""


class Sighting(NamedTuple):
    """A step that has the need, and the step of the same procedure that meets it or spoils it, if any."""

    procedure: str
    place: Place
    cause: Place | None = None


class ProposedRule(Struct, frozen=True):
    """A requirement, with one sighting for each procedure that keeps it and for each that does not."""

    requirement: Requirement
    support: tuple[Sighting, ...]
    exceptions: tuple[Sighting, ...]
    words: tuple[str, str]  # "the battery is disconnected", "before the board is lifted"
    predicate_words: str  # "disconnected"

    @property
    def summary(self) -> str:
        kept, total = len(self.support), len(self.support) + len(self.exceptions)
        extent = f"all {kept:,}" if kept == total else f"{kept:,} of {total:,}"
        return f"In {extent} procedures, {' '.join(self.words)}."
