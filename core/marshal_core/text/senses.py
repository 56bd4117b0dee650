"""What a value is to its step: a target or an allowed range, a test, or something to ask about.

A value is allowed only where the words around it make one of a few frames, such as "to at most 5 bar" or
"verify that it is below 5 bar". Every other wording is unsure, whether or not anybody foresaw it.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from marshal_core.model.procedures import StepKind
from marshal_core.text import english, units
from marshal_core.text.openers import opener, prefix
from marshal_core.text.quantities import QuantityForm, Value, numbers
from marshal_core.text.stemming import stem


class ValueSense(Enum):
    ALLOWED = auto()
    TEST = auto()  # what an if, a wait or a repeat goes by
    CIRCUMSTANCE = auto()  # as in "Measure the absorbance at 600 nm"
    UNSURE = auto()
    FORBIDDEN = auto()  # unsure, among words that plainly stop or reject there


def _stems(words: str) -> frozenset[str]:
    return frozenset(english.stems(words))


_WORD = re.compile(r"[^\W_]+(?:[-'’][^\W_]+)*|[()\[\]:;,=!?]|\.(?!\d)|[—–]|(?<=\s)-(?=\s)")
_PAUSES = frozenset("([:;,—–-")
_ROUGHLY = frozenset({"about", "approximately", "approx", "around", "roughly", "exactly", "within", "still"})
_STATES = _stems("is are be remain stay read show indicate equal measure reach") | {"="}
_DUTIES = frozenset({"must", "shall", "should"})
_KEEPS = _stems("keep maintain hold store stay")
# What a specification calls its own figures.
_SPECIFYING = _stems(
    "limit spec specification range tolerance target nominal allowed allowable acceptable accept permitted "
    "required expected expect normal pass ok setpoint is are be must shall should do does the a of in it"
)
# These never make a value certain. They tell a contradiction from a mere doubt, and overrule a frame.
_STOPPING = _stems(
    "abort fail failure reject replace renew discard scrap avoid stop halt trip alarm skip forbidden "
    "prohibited unacceptable danger prevent"
)
_CONDITIONS = english.SUBORDINATORS - {"per", "during", "as"} | {"whenever", "outside", "case"}
_AFFIRMS = re.compile(r"(?i)\bif (?:so|yes|it (?:is|does)(?! not))\b|\bin (?:that|this|which) case\b")
# The doer in "EV1 verifies that".
_TOLD = re.compile(r"\s*(?:[A-Z0-9]\w* ){1,3}(?=[a-z]+s\b)")
_LEADING_ON = english.FUNCTION_WORDS - english.BE - english.MODALS - english.NEGATIONS | {";", "("}
_AMOUNTS = ("g", "L", "mol", "turn")


class _Around(NamedTuple):
    """The words of a value's sentence, in lower case. Brackets that are closed before it are left out."""

    kind: StepKind | None  # that the sentence opens with
    first: bool  # whether it is the step's first sentence
    earlier: list[str]  # before its clause, with the pause
    before: list[str]
    after: list[str]
    later: list[str]  # after its clause, from the pause on


def sense(text: str, value: Value) -> ValueSense:
    around = _around(text, value)
    governing = [*around.earlier, *around.before]
    if not numbers(value.quantity):
        return ValueSense.UNSURE
    if around.first and _is_test(around):
        return ValueSense.TEST
    if around.kind in (StepKind.RECORD, StepKind.VERIFY) and _is_circumstance(around, value):
        return ValueSense.CIRCUMSTANCE
    # "Do not exceed 5 bar" has its denial within the value.
    doubted = any(map(_unsettles, governing)) or governing[:1] == ["should"]
    if (
        not doubted
        and _ends_well(around)
        and _is_framed(around, value)
        and not _AFFIRMS.search(text, value.end)
    ):
        return ValueSense.ALLOWED
    return ValueSense.FORBIDDEN if _is_forbidden(around, value) else ValueSense.UNSURE


def _around(text: str, value: Value) -> _Around:
    actor = None if opener(text) else prefix(text[: value.start])
    start = actor[2] if actor and opener(text, actor[2]) else 0
    start = max([start, *(found.end() for found in re.finditer(r"(?<!approx)[.!?]\s+", text[: value.start]))])
    lead = re.sub(r"\([^()]*\)|\[[^\[\]]*\]", " ", text[start : value.start])
    opening = opener(lead)
    if opening is None and (told := _TOLD.match(lead)):
        opening = opener(lead, told.end())
    words = [w for w in _WORD.findall(lead[opening.start if opening else 0 :].lower()) if w != "."]
    cut = max((at + 1 for at, word in enumerate(words) if word in _PAUSES), default=0)
    rest = _WORD.findall(re.split(r"[.!](?:\s|$)", text[value.end :])[0].lower())
    end = next((at for at, word in enumerate(rest) if word in _PAUSES | {")", "]"}), len(rest))
    first = not re.search(r"[.!?]\s", text[:start])
    return _Around(opening and opening.kind, first, words[:cut], words[cut:], rest[:end], rest[end:])


def _is_test(around: _Around) -> bool:
    words = [*around.earlier, *around.before]
    if around.kind is StepKind.IF or words[:1] == ["while"]:
        return not around.earlier or around.before[:1] in (["and"], ["or"])
    marked = not {"until", "till", "while", "for"}.isdisjoint(around.before)
    return around.kind in (StepKind.WAIT, StepKind.REPEAT) and marked


def _is_circumstance(around: _Around, value: Value) -> bool:
    """Not so "is at 5 bar"."""
    *_, verb, lead = "", "", *around.before
    placed = lead in ("at", "with", "using", "after", "before", "in", "on") and stem(verb) not in _STATES
    return (
        placed
        and value.form is QuantityForm.PLAIN
        and not around.earlier
        and not any(map(_stops, around.before))
    )


def _unsettles(word: str) -> bool:
    return word in english.NEGATIONS or word in _CONDITIONS or word.endswith(("n't", "n’t"))


def _stops(word: str) -> bool:
    return stem(word) in _STOPPING


def _ends_well(around: _Around) -> bool:
    """Not so "above 5 bar is a failure", "5 bar or 6 bar" or "(3 to 5 bar: abort)"."""
    own = list(_until(around.after, ("and", "then")))
    verbs = english.BE | english.MODALS | english.NEGATIONS | english.CONDITIONALS | {"or", "=", "?"}
    return verbs.isdisjoint(own) and around.later[:1] != [":"]


def _until(words: Sequence[str], marks: Sequence[str]) -> Sequence[str]:
    return words[: next((at for at, word in enumerate(words) if word in marks), len(words))]


def _since(words: Sequence[str], marks: Sequence[str]) -> list[str]:
    return [*_until(words[::-1], marks)][::-1]


def _is_framed(around: _Around, value: Value) -> bool:
    if around.before[-1:] == ["within"] and value.form is QuantityForm.PLAIN:
        return False
    clause = [word for word in around.before if word not in _ROUGHLY]
    clause = _since(clause, ("then",))
    if clause[-1:] == ["of"] and clause[-4:-2] in (["to", "a"], ["to", "an"], ["at", "a"], ["at", "an"]):
        clause = clause[:-3]  # "to a pressure of"
    if all(stem(word) in _SPECIFYING for word in clause) and _DUTIES.isdisjoint(clause):
        return _stands_alone(around, value, clause)
    if _is_claim(around, clause, value):
        return True
    order = _since(clause, ("and",))
    if not order or (around.kind is StepKind.RECORD and not around.earlier):
        return value.form is QuantityForm.LIMIT
    if order[-1] == "to":
        return value.form is not QuantityForm.COMPARISON or (
            _is_simple(order[:-1]) and not any(map(_stops, order))
        )
    if any(map(_stops, (*order, *around.after))) or {"for", "of", "than", "from"} & {order[-1]}:
        return False
    if stem(order[0]) in _KEEPS and _is_simple(order[:-1] if order[-1] == "at" else order):
        return not around.after or value.form is not QuantityForm.COMPARISON
    aside = bool(around.earlier) and (around.earlier[-1] in "([" or not {"then", "and"} & {*around.before})
    if value.form is QuantityForm.RANGE:
        amount = any(units.comparable(value.quantity.unit, unit) for unit in _AMOUNTS)
        return not aside and (amount or order[-1] in ("at", "by"))
    if value.form is QuantityForm.LIMIT:
        # An aside may name what it limits, as in "Fill it (pressure 5 ± 1 bar)", but "worn" is no such name.
        known = _SPECIFYING.union(map(stem, around.earlier))
        return not aside or value.quantity.nominal is not None or known.issuperset(map(stem, order))
    return value.form is QuantityForm.PLAIN and not aside


def _is_claim(around: _Around, clause: Sequence[str], value: Value) -> bool:
    """As in "verify that it is below 5 bar" and "it must stay below 5 bar"."""
    verified = around.kind is StepKind.VERIFY and (not around.earlier or clause[0] == "and")
    if not (verified or not _DUTIES.isdisjoint(clause)):
        return False
    last = clause[-2] if clause[-1] in ("at", "to", "in") and clause[1:] else clause[-1]
    if stem(last) in _STATES | _KEEPS or last in english.MODALS or last == "kept":
        # "Parts that are over 5 mm" tells which parts, and claims nothing.
        return "that" not in clause[3:]
    if verbs := [at for at, word in enumerate(clause) if word in english.BE]:
        return value.form is QuantityForm.PLAIN or _SPECIFYING.issuperset(map(stem, clause[verbs[-1] :]))
    # Without a verb, "Check wear over 2 mm" may as well be a search.
    terse = verified and stem(clause[0]) != "check" and _is_simple([w for w in clause if w != "that"])
    return terse and not any(map(_stops, clause))


def _is_simple(words: Sequence[str]) -> bool:
    """Whether they are a verb and one definite thing, which the value cannot be picking out among others."""
    links = english.PREPOSITIONS.keys() - {"of", "in", "up", "down"}
    if not words or any(word in links or word in english.INDEFINITE | english.SEVERAL for word in words[1:]):
        return False
    return len(words) == 1 or (not words[-1].endswith(("ed", "ing", "orn")) and _is_definite(words[1:]))


def _is_definite(words: Sequence[str]) -> bool:
    return not words[-1].endswith("s") or words[-1].endswith("ss") or words[0] in english.DEFINITE


def _stands_alone(around: _Around, value: Value, label: Sequence[str]) -> bool:
    """As in "(3 to 5 bar)" and ", limit 5 bar max": then the words before the pause govern it."""
    closed = not around.later or around.later[0] in (")", "]", ";") or any(map(str.isdigit, around.later[:4]))
    head = _since(around.earlier[:-1], (*_PAUSES, "and", "then"))
    onward = [word for word in around.later[1:] if word != ","][:1] if around.later[:1] == [")"] else []
    if not closed or not _LEADING_ON.issuperset(onward) or any(map(_stops, (*head, *around.after))):
        return False
    if not {"out", "off", "away", "clear", "through"}.isdisjoint(head[1:]) and around.kind is None:
        return False
    named = {stem(word) for word in (*label, *head)} & (_SPECIFYING - _stems("is are the a of in it do"))
    if value.form is QuantityForm.LIMIT:
        return True
    if around.earlier[-1:] == [":"] and not named and (around.kind is None or head != around.earlier[:-1]):
        return False  # under a label that Marshal does not know
    if value.form is QuantityForm.RANGE:
        return bool(around.earlier or named)
    if value.form is QuantityForm.PLAIN:  # "Limit 5 bar" does not say which way, and "(10 mm)" may be a size.
        return bool(named & _stems("target nominal setpoint expected expect"))
    return bool(named - _stems("limit range"))


def _is_forbidden(around: _Around, value: Value) -> bool:
    """Whether the words stop at this very range. "Abort unless it is below 5 bar" does not."""
    clause = [*_since(around.before, ("and", "then")), *around.after]
    if around.kind is StepKind.VERIFY and not around.earlier:
        clause = [word for word in clause if not _stops(word)]  # "Verify that the alarm sounds above 5 bar"
    if around.before[:1] == ["if"] or not around.before:
        clause += [*around.earlier[-2:], *_until(around.later[1:], (")", ";"))]
    turns = sum(word in ("not", "never", "no", "unless", "until", "outside") for word in clause)
    forbids = any(map(_stops, clause)) + turns == 1 and not {"until", "unless"} & {*clause}
    return forbids and value.form is not QuantityForm.PLAIN and (not turns or around.before[:1] != ["if"])
