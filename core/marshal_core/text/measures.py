"""Telling a sentence's values and durations from the numbers in its names and sizes."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from msgspec import structs

from marshal_core.model.procedures import Quantity
from marshal_core.text import english
from marshal_core.text.nouns import Nouns
from marshal_core.text.quantities import QuantityForm, Value, durations, repeats, values, with_plain_signs
from marshal_core.text.senses import ValueSense, sense
from marshal_core.text.sentences import Sentence
from marshal_core.text.stemming import stem
from marshal_core.text.units import comparable, is_abbreviation, is_unit, may_be_unit

_GOES_ON = re.compile(r"[.,/]\d|\s?(?:±|\+/?-|[¼½¾]|\d/\d)")
# Neither "1:1,000", "2*5 mL" nor "5 L min-1" is its first number, and "M6 x 20 mm" and "5 V-belts" are names.
_GOES_BEYOND = re.compile(
    r"[:*]?\d|(?<=\d)[^\w\s(]\d| \d\d?\.?$|(?:\s?[x×]|(?<=\b[x×]))\s?\d"
    r"|(?: [a-zA-Zµμ]{1,3}|(?<=[a-z]))(?:[-−][1-3]|⁻[¹²³])(?!\w)"
)
_BEGINS_EARLIER = re.compile(r"(?:\d\s?[x×]\s?|\d[^\w\s(]|\w-|[#±]|\*\*|\bneg\.? |-- )$")
_NEXT_WORD = re.compile(r"(?:(?<=lb)\.|(?<=lbs)\.)?[ -]?([^\W\d_]+)")
_FRACTION = re.compile(r"(\d+)/(\d+)")
_STATES = frozenset(english.stems("is are be read show indicate equal reach")) | {"="}
_LEADS = _STATES | {"to", "at", "of", "about", ":", "("}
# After these, a time says when and not for how long.
_POINTS_IN_TIME = frozenset({"every", "after", "within", "before", "to", "at", "in", "is"})


class Amounts(NamedTuple):
    values: Sequence[Value]  # those whose sense is certain
    seconds: float | None
    times: int | None
    tokens: frozenset[int]  # those that all of them take up, the unsure ones too
    unsure: Sequence[tuple[Value, ValueSense]] = ()
    timings: Sequence[tuple[int, int]] = ()  # where the times are that `seconds` does not hold
    sizes: frozenset[int] = frozenset()  # the tokens of "10 mm" in "a 10 mm socket"

    @property
    def value(self) -> Value | None:
        return next(iter(self.values), None)


def measures(text: str, sentence: Sentence, nouns: Nouns) -> Amounts:
    rest = text = with_plain_signs(text)
    for start, end in sentence.name_spans:
        if not sentence.word(start).isdigit():
            rest = _blanked(rest, *sentence.extent(start, end - 1))
    for index, token in enumerate(sentence.tokens[1:], 1):
        if token.word.isdigit() and rest[token.start] != "_" and _is_serial(text, sentence, index, nouns):
            rest = _blanked(rest, token.start, token.end)

    def within(spans: Sequence[tuple[int, int]]) -> frozenset[int]:
        numbered = enumerate(sentence.tokens)
        return frozenset(i for i, token in numbered for start, end in spans if start <= token.start < end)

    lengths, timings = list[tuple[int, int, float]](), list[tuple[int, int]]()
    for start, end, seconds in list(durations(rest)):
        if _goes_on_as_a_code(rest, start, end):
            rest = _blanked(rest, start, end)
        elif not text[start:end].lower().startswith("a second"):
            if lengths and text[lengths[-1][1] : start].strip() in ("to", "-", "–"):
                lengths[-1] = lengths[-1][0], end, max(seconds, lengths[-1][2])
            elif _word_before(sentence, start) in _POINTS_IN_TIME:
                timings.append((start, end))
            else:
                lengths.append((start, end, seconds))
            rest = _blanked(rest, start, end)
    taken = [*timings, *(length[:2] for length in lengths)]
    if count := repeats(rest):
        taken.append(count[:2])
        rest = _blanked(rest, *count[:2])
    # "5 min on ice, then 1 min at 42 °C" and "3 x 5 min" take longer than their first time.
    whole = lengths[0][2] if len(lengths) == 1 and not (count and count[2] > 1) else None
    timings += [length[:2] for length in lengths if whole is None]

    read = [v for value in values(rest) if (v := _with_unit(text, value, sentence, nouns))]
    sizes = [value for value in read if _is_size(text, value, sentence)]
    found = _as_range(text, [value for value in read if value not in sizes])
    senses = [(v, ValueSense.UNSURE if _is_doubtful(text, v, found) else sense(text, v)) for v in found]
    certain = (ValueSense.ALLOWED, ValueSense.TEST)
    return Amounts(
        [value for value, meant in senses if meant in certain],
        whole,
        count and count[2],
        within([*taken, *(value[:2] for value in found)]),
        [(value, meant) for value, meant in senses if meant not in certain],
        sorted(timings),
        within([value[:2] for value in sizes if value.quantity.unit]),
    )


def target(text: str, measured: Amounts, label: str) -> Quantity | None:
    """The value of an action. Neither is that in "to 10 ft-lb, then to 25 ft-lb"."""
    if (value := measured.value) is None:
        return None
    later = [other for other, _ in measured.unsure if re.search(r"\bthen\b", text[value.end : other.start])]
    if any(_is_next_stage(value, other) for other in (*measured.values[1:], *later)):
        return None
    return structs.replace(value.quantity, label=label)


def unit_asked(text: str) -> tuple[int, str] | None:
    """Where "(kPa)" or "in psi" starts at the end of the text, and the unit."""
    found = re.search(r"(?:[(\[]\s*([^\s()\[\]]+)\s*[)\]]|\bin (\S+?))[.,:(\s]*$", text)
    return (found.start(), found[1] or found[2]) if found and is_unit(found[1] or found[2]) else None


def _goes_on_as_a_code(text: str, start: int, end: int) -> bool:
    """As "2 HR" does in "Node 2 HR 0344", where capitals and a bare number name a handrail."""
    code = re.match(r" ?\d{3,}\b", text[end:])
    following = next(values(text[end:]), None)
    has_unit = code and following and following.start < code.end() and following.quantity.unit
    return text[start:end].isupper() and bool(code) and not has_unit


def _word_before(sentence: Sentence, position: int) -> str:
    return next((token.word for token in reversed(sentence.tokens) if token.end <= position), "")


def _is_next_stage(first: Value, second: Value) -> bool:
    """Rather than a limit beside the target, or a value of something else."""
    alike = (first.quantity.nominal is None) == (second.quantity.nominal is None)
    return alike and comparable(first.quantity.unit or second.quantity.unit, second.quantity.unit)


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
    form = (
        QuantityForm.LIMIT
        if found[0].form is found[1].form is QuantityForm.LIMIT
        else QuantityForm.COMPARISON
    )
    return [found[0]._replace(end=found[1].end, quantity=quantity, form=form)]


def _is_serial(text: str, sentence: Sentence, index: int, nouns: Nouns) -> bool:
    before, token = sentence.tokens[index - 1], sentence.tokens[index]
    numbered = nouns.categories_headed(before.stem) or nouns.is_numbered(before.stem, token.stem)
    if not (numbered and sentence.is_content(index - 1) and index > 1) or _GOES_ON.match(text, token.end):
        return False
    value = next(values(text[token.start :]), None)
    unit = value.quantity.unit if value and value.form is QuantityForm.PLAIN else ""
    timed = next(durations(text[token.start :]), (1,))[0] == 0
    return not timed and not (unit not in ("in", "A") and _names_unit(unit, nouns))


def _names_unit(word: str, nouns: Nouns) -> bool:
    """Where there are links or rods to fit, those are not lengths."""
    return bool(word) and not (word[3:] and nouns.categories_headed(stem(word.lower()))) and is_unit(word)


def _with_unit(text: str, value: Value, sentence: Sentence, nouns: Nouns) -> Value | None:
    """The word after a number is not always its unit, and a bare number is a value only where expected."""
    unit, before = value.quantity.unit, _word_before(sentence, value.start)
    before = "=" if text[: value.start].rstrip().endswith("=") else before
    if _names_unit(unit, nouns):
        return value
    if before == "steps" or (
        value.form is QuantityForm.PLAIN and (before == "(" or stem(before) not in _LEADS)
    ):
        return None
    if not unit:
        return value
    if _is_manner(unit) and text[: value.end].endswith(unit):
        end = len(text[: value.end - len(unit)].rstrip())
        return value._replace(end=end, quantity=structs.replace(value.quantity, unit=""))
    # A unit that pint does not know is told from a thing that is counted by its looks, or by "is".
    stated = stem(before) in _STATES or (value.form is not QuantityForm.PLAIN and before in ("does", "must"))
    believed = may_be_unit(unit) if stated else is_abbreviation(unit)
    return value if believed and not nouns.categories_headed(stem(unit.lower())) else None


def _is_manner(word: str) -> bool:
    return english.is_adverb(word) or word.endswith("wise") or word.lower() in ("cw", "ccw")


def _is_size(text: str, value: Value, sentence: Sentence) -> bool:
    """Whether it says which thing is meant: "a 10 mm socket", "the 5 V rail", "10/20 µL tips", "PEC 7A"."""
    said, before = text[value.start : value.end], _word_before(sentence, value.start)
    if _GOES_BEYOND.match(text, value.end) or _BEGINS_EARLIER.search(text[: value.start]):
        return True
    if value.quantity.unit.lower() in ("am", "pm"):
        return True
    fractions = ((int(top), int(bottom)) for top, bottom in _FRACTION.findall(said))
    if any(top >= bottom or math.gcd(top, bottom) > 1 for top, bottom in fractions):
        return True
    if value.form is QuantityForm.PLAIN and _is_lettered(said) and stem(before) not in _LEADS:
        return sentence.tokens[0].word != before or " " not in said
    # "To 25 Nm dry" and "to 50 mL tube" read alike, so those are asked about.
    noun = _noun_after(text, value)
    return bool(noun) and (noun.endswith("s") or before == "of" or stem(before) not in _LEADS)


def _noun_after(text: str, value: Value) -> str:
    """The word that it may be the size of. Not "following" in "to 25 Nm following the pattern"."""
    if value.form not in (QuantityForm.PLAIN, QuantityForm.RANGE) or not (
        found := _NEXT_WORD.match(text, value.end)
    ):
        return ""
    word = found[1].lower()
    governs = re.match(r" (?:an?|the|it)\b", text[found.end() :]) and word.endswith(("ing", "s"))
    return "" if governs or word in english.FUNCTION_WORDS or _is_manner(word) else word


def _is_lettered(said: str) -> bool:
    return bool(re.fullmatch(r"\d+ ?[A-Z]", said))


def _is_doubtful(text: str, value: Value, found: Sequence[Value]) -> bool:
    """As is either part of "50% of 25 ft-lb", and "7A", which may be a place as well as a current."""
    shares = (pair for pair in pairwise(found) if text[pair[0].end : pair[1].start].strip() == "of")
    if any(value in pair and pair[0].quantity.unit in ("%", pair[1].quantity.unit) for pair in shares):
        return True
    return bool(re.fullmatch(r"\d+[A-F]", text[value.start : value.end]) or _noun_after(text, value))


def _blanked(text: str, start: int, end: int) -> str:
    return f"{text[:start]}{'_' * (end - start)}{text[end:]}"
