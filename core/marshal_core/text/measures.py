"""Telling a sentence's values and durations from the numbers in its names."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from msgspec import structs

from marshal_core.model.stemming import stem
from marshal_core.text.english import is_adverb
from marshal_core.text.nouns import Nouns
from marshal_core.text.quantities import Value, durations, repeats, values
from marshal_core.text.sentences import Sentence

_UNIT = re.compile(
    r"(?:[kmµμucnMG]?(?:Pa|bar|V|A|W|N|g|m|[lL]|Hz|J|Ω|ohms?|M|mol)|(?i:psi[adg]?|rpm|torr|nm|deg\w*|volts?|amps?"
    r"|lbf?s?|in|inch(?:es)?|ft|foot|newton|ppm|turns?|db))(?![^\W\d_])|[%°º℃℉]|[x×]\s?g\b"
)
_GOES_ON = re.compile(r"[.,/]\d|\s?(?:±|\+/?-|[¼½¾]|\d/\d)")
_TOOL = re.compile(r"(?i)\b(?:with|using) (?:an?|the) $")
_STAGES = re.compile(r"(?i)\.? (?:increments|steps|stages)\b")
_LEADS = frozenset({"to", "at", "is", "are", "be", "of", "read", "equal", "reach", "about", "show", ":", "("})
# After these, a time says when and not for how long.
_POINTS_IN_TIME = frozenset({"every", "after", "within", "before", "to", "at", "in", "is"})


class Measures(NamedTuple):
    values: Sequence[Value]
    seconds: float | None
    times: int | None
    tokens: frozenset[int]  # those that all of them take up

    @property
    def value(self) -> Value | None:
        return next(iter(self.values), None)


def measures(text: str, sentence: Sentence, nouns: Nouns) -> Measures:
    rest = text
    for start, end in sentence.name_spans:
        if not sentence.word(start).isdigit():
            rest = _blanked(rest, *sentence.extent(start, end - 1))
    for index, token in enumerate(sentence.tokens[1:], 1):
        if token.word.isdigit() and _is_serial(text, sentence, index, nouns):
            rest = _blanked(rest, token.start, token.end)

    def word_before(position: int) -> str:
        return next((token.word for token in reversed(sentence.tokens) if token.end <= position), "")

    taken, lengths = list[tuple[int, int]](), list[float]()
    for start, end, seconds in list(durations(rest)):
        if not text[start:end].lower().startswith("a second"):
            if lengths and text[taken[-1][1] : start].strip() in ("to", "-", "–"):
                lengths[-1] = seconds
            elif word_before(start) not in _POINTS_IN_TIME:
                lengths.append(seconds)
            taken.append((start, end))
            rest = _blanked(rest, start, end)
    if count := repeats(rest):
        taken.append(count[:2])
        rest = _blanked(rest, *count[:2])
    found = [v for value in values(rest) if (v := _believed(value, word_before(value.start), nouns))]
    # Neither "1:1,000" nor "2*5 mL" is its first number.
    found = _as_range(text, [value for value in found if not re.match(r"[:*]\d", text[value.end :])])
    taken += [(value.start, value.end) for value in found]
    found = _targets(text, found)
    tokens = (
        i for i, token in enumerate(sentence.tokens) for start, end in taken if start <= token.start < end
    )
    # "5 min on ice, then 1 min at 42 °C" and "3 x 5 min" take longer than their first time.
    whole = lengths[0] if len(lengths) == 1 and not (count and count[2] > 1) else None
    return Measures(found, whole, count and count[2], frozenset(tokens))


def amounts(sentence: Sentence, measured: Measures) -> set[int]:
    """The tokens that lead up to a noun, as in "5 ml of water" and "a 10 mm socket"."""
    found: set[int] = set()
    for index in sorted(measured.tokens, reverse=True):
        if sentence.word(after := index + 1) == "of":
            found |= {index, after}
        elif after in found or (after not in measured.tokens and sentence.is_content(after)):
            found.add(index)
    return found


def unit_asked(text: str) -> tuple[int, str] | None:
    """Where "(kPa)" or "in psi" starts at the end of the text, and the unit."""
    found = re.search(r"(?:[(\[]\s*([^\s()\[\]]+)\s*[)\]]|\bin (\S+?))[.,:(\s]*$", text)
    return (found.start(), found[1] or found[2]) if found and _UNIT.match(found[1] or found[2]) else None


def _as_range(text: str, found: list[Value]) -> list[Value]:
    """ "At least 3 psi and at most 5 psi" is one value."""
    if len(found) != 2 or not re.fullmatch(r",?\s*(?:and|but)?\s*", text[found[0].end : found[1].start]):
        return found
    above, below = sorted((value.quantity for value in found), key=lambda quantity: quantity.low is None)
    units = {above.unit, below.unit} - {""}
    opposed = above.high is below.low is None and None not in (above.low, below.high)
    if not opposed or len(units) > 1 or found[0].strict != found[1].strict:
        return found
    quantity = structs.replace(above, unit="".join(units), high=below.high)
    return [found[0]._replace(end=found[1].end, quantity=quantity)]


def _targets(text: str, found: list[Value]) -> list[Value]:
    """Not the size of "a 10 mm socket" or of "5 ft-lb increments", nor either part of "50% of 25 ft-lb"."""
    for first, second in pairwise(found):
        is_part = first.quantity.unit in ("%", second.quantity.unit)
        if is_part and text[first.end : second.start].strip() == "of":
            return []
    return [v for v in found if not _TOOL.search(text, 0, v.start) and not _STAGES.match(text, v.end)]


def _is_serial(text: str, sentence: Sentence, index: int, nouns: Nouns) -> bool:
    before, token = sentence.tokens[index - 1], sentence.tokens[index]
    after = text[token.end :]
    unit = _UNIT.match(after.lstrip())
    if (
        _GOES_ON.match(after)
        or (unit and unit[0] not in ("in", "A"))
        or next(durations(text[token.start :]), (1,))[0] == 0
    ):
        return False
    numbered = nouns.categories_headed(before.stem) or nouns.is_numbered(before.stem, token.stem)
    return sentence.is_content(index - 1) and index > 1 and bool(numbered)


def _believed(value: Value, before: str, nouns: Nouns) -> Value | None:
    """A bare number is a value only where one is expected, and the word after it is not always its unit."""
    quantity = value.quantity
    if _UNIT.match(quantity.unit):
        return value
    if before == "steps":
        return None
    if (
        quantity.nominal is not None
        and quantity.low is None
        and before not in _LEADS
        and stem(before) not in _LEADS
    ):
        return None
    if nouns.categories_headed(stem(quantity.unit.lower())):
        return None
    if is_adverb(quantity.unit):
        return value._replace(end=value.end - len(quantity.unit), quantity=structs.replace(quantity, unit=""))
    return value


def _blanked(text: str, start: int, end: int) -> str:
    return f"{text[:start]}{'_' * (end - start)}{text[end:]}"
