"""The predicate that a statement calls for, where the ontology has no words for it yet."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from marshal_core.model.facts import Parameter, Predicate
from marshal_core.model.formulas import Atom, Compound, Formula
from marshal_core.model.names import legal_name, words

_DENIAL = re.compile(r"\b(?:no longer|not|never)\b|n['’]t\b", re.IGNORECASE)
_GRAMMAR = frozenset(("the", "a", "an", "is", "are", "does", "do"))
_JOINERS = frozenset(("and", "or"))


class Coinage(NamedTuple):
    wording: str
    signature: Predicate
    statement: Formula


def coined(text: str, things: Sequence[Parameter]) -> Coinage | None:
    """ "valve is not open" calls for "open", said of a valve. It must be one statement about the things."""
    text, denials = _DENIAL.subn(" ", text)
    typed = re.findall(r"[^\W_]+", text)
    longest_first = sorted(things, key=lambda thing: -len(words(thing.name)))
    named: list[Parameter] = []
    rest: list[str] = []
    while typed:
        for thing in longest_first:
            if taken := _spelled_by(typed, thing):
                named.append(thing)
                del typed[:taken]
                break
        else:
            if (word := typed.pop(0).lower()) not in _GRAMMAR:
                if not named or word in _JOINERS or word.isdigit():
                    return None
                rest.append(word)
    if not rest or len(set(named)) < len(named):
        return None
    wording = " ".join(rest)
    atom = Atom(legal_name(wording), tuple(thing.name for thing in named))
    return Coinage(wording, Predicate(tuple(named)), Compound("not", (atom,)) if denials % 2 else atom)


def _spelled_by(typed: Sequence[str], thing: Parameter) -> int:
    """How many of the first words are the thing's name."""
    name = words(thing.name)
    return next((n for n in range(1, len(name) + 1) if words(" ".join(typed[:n])) == name), 0)
