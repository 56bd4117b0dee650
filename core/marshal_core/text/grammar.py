"""English verb phrases from predicates' names, as far as the names allow."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

PREPOSITIONS = frozenset(
    {"at", "in", "on", "to", "of", "for", "from", "with", "by", "into", "onto", "over", "under", "above"}
    | {"below", "near", "inside", "outside", "behind", "between", "through", "against", "as", "than"}
)
_STATES = frozenset(
    {"open", "closed", "on", "off", "up", "down", "out", "empty", "full", "free", "clear", "ready", "dead"}
    | {"done", "held", "worn", "shut", "set", "cut", "broken", "made", "built", "sent", "known", "not"}
    | {"safe", "clean", "dirty", "available", "active", "ok"}
)
_OPPOSITES = {"on": "off", "off": "on", "open": "closed", "closed": "open"}
_DEEDS = {"on": "turned it on", "off": "turned it off", "open": "opened it", "closed": "closed it"}


class Verb(NamedTuple):
    """What is said of a subject: ("be", "stowed in"), ("have", "cover open") or ("drive", "")."""

    base: str
    rest: str = ""

    def finite(self, holds: bool = True) -> str:
        """As in "is stowed in" or "does not drive"."""
        if self.base == "be":
            return spaced("is" if holds else "is not", self.rest)
        if self.base == "can":
            return spaced("can" if holds else "cannot", self.rest)
        return spaced(_third_person(self.base) if holds else f"does not {self.base}", self.rest)

    def infinitive(self, holds: bool = True) -> str:
        return spaced(
            "to" if holds else "not to", "be able to" if self.base == "can" else self.base, self.rest
        )

    def opposite(self) -> Verb | None:
        """For a state with a name for its absence: "be off" from "be on"."""
        *noun, state = self.rest.split() or [""]
        if state in _OPPOSITES and (self.base, bool(noun)) in (("be", False), ("have", True)):
            return Verb(self.base, spaced(*noun, _OPPOSITES[state]))
        return None

    def deed(self) -> str | None:
        """How a step brought a state about: "turned it on", "bolted it"."""
        if self.base != "be" or " " in self.rest:
            return None
        return _DEEDS.get(self.rest) or (f"{self.rest} it" if self.rest.endswith("ed") else None)


def verb_of(words: Sequence[str], subject: frozenset[str], transitive: bool) -> Verb:
    """The verb phrase in a predicate's words.

    `subject` holds words for the first argument, which a name such as "crew_at" repeats.
    """
    repeats = len(words) > 1 and words[0] in subject and words[1] not in ("for", "of")
    if repeats and (is_state(words[1]) or _is_verb(words[1])):
        words = words[1:]
    first, rest = words[0], " ".join(words[1:])
    if first in ("is", "has", "have", "can"):
        return Verb({"is": "be", "has": "have"}.get(first, first), rest)
    if is_state(first):
        return Verb("be", " ".join(words))
    if rest and not transitive and is_state(words[-1]) and words[-1] not in ("up", "out", "down"):
        return Verb("have", " ".join(words))
    if _is_verb(first) and (transitive or rest or first == f"{_base_form(first)}s"):
        return Verb(_base_form(first), rest)
    return Verb("have" if transitive and words[-1] not in PREPOSITIONS else "be", " ".join(words))


def spaced(*parts: str) -> str:
    """The parts that are not empty, with spaces between them."""
    return " ".join(filter(None, parts))


def capitalised(text: str) -> str:
    """The text with its first letter a capital, and the rest as it is."""
    return text[:1].upper() + text[1:]


def is_particle(word: str) -> bool:
    """Whether it can end a verb that takes its object next, as in "power off" and "look at"."""
    return word in PREPOSITIONS or word in ("off", "up", "down", "out", "back", "away")


def is_state(word: str) -> bool:
    """Whether a word can follow "is", as "open", "bolted" and "in" can."""
    participle = word.endswith(("ed", "ing")) and not word.endswith("eed") and len(word) > 4
    return participle or word in _STATES or word in PREPOSITIONS or word == "used"


def _is_verb(word: str) -> bool:
    return len(word) > 3 and word.endswith("s") and not word.endswith(("ss", "us", "is"))


def _base_form(verb: str) -> str:
    if verb.endswith("ies") and len(verb) > 4:
        return f"{verb[:-3]}y"
    return verb[:-2] if verb.endswith(("ches", "shes", "sses", "xes", "oes")) else verb[:-1]


def _third_person(base: str) -> str:
    if base == "have":
        return "has"
    if base.endswith("y") and base[-2] not in "aeiou":
        return f"{base[:-1]}ies"
    return f"{base}es" if base.endswith(("ch", "sh", "ss", "x", "o")) else f"{base}s"
