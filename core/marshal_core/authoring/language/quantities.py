"""Values with their units and tolerances, durations and counts, as people write them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from marshal_core.authoring.language.english import FUNCTION_WORDS, NUMERALS
from marshal_core.model.procedures import Quantity

_SECONDS = {
    unit: seconds
    for units, seconds in (
        ("ms millisecond milliseconds", 0.001),
        ("s sec secs second seconds", 1),
        ("min mins minute minutes", 60),
        ("h hr hrs hour hours", 3600),
        ("day days", 86400),
    )
    for unit in units.split()
}
# A comma before exactly three digits groups thousands; any other is a decimal comma.
_THOUSANDS = r"[1-9]\d{0,2}(?:[,\u202f]\d{3})+(?!\d)(?:\.\d+)?"
_NUMBER = rf"(?:(?<![\w.,])[-−+])?(?:{_THOUSANDS}|\d+(?:[.,]\d+)?|\.\d+)(?:e[-+]?\d{{1,2}}\b)?"
_SYMBOL = r"(?:[°º]\s?[CF]\b|deg(?:rees?)?\.?\s[CF]\b|N[\s.]m\b|(?:in|ft)[\s.]lbf?s?\b|[%°]|[^\W\d_]+[²³]?)"
_NOT_UNITS = "|".join(sorted((FUNCTION_WORDS | {"times", "plus"}) - {"a", "in"}))
_UNIT = rf"\s?(?!(?:{_NOT_UNITS})\b|(?-i:a)\b|in\s(?!lb)[^\W\d_]){_SYMBOL}(?:[·⋅/*-]{_SYMBOL})*"
_AT_MOST = (
    r"at most|(?:no|not) (?:more|greater|higher) than|not (?:to )?exceed(?:ing)?|up to|max(?:imum)?\.?|<=|≤"
)
_AT_LEAST = r"at least|(?:no|not) (?:less|lower) than|min(?:imum)?\.?|>=|≥"
_BELOW = r"(?:less|lower) than|below|under|<"
_ABOVE = r"(?:more|greater|higher) than|above|over|exceeds?|>"
_VALUE = re.compile(
    rf"(?<![\w.,])(?:(?:(?P<most>{_AT_MOST})|(?P<least>{_AT_LEAST})|(?P<below>{_BELOW})|(?P<above>{_ABOVE})"
    rf"|(?P<between>between)|from)\s*)?(?P<first>{_NUMBER})(?P<unit>{_UNIT})?"
    rf"(?:\s*\(?(?:±|\+/?[-−]|plus or minus)\s*(?P<margin>{_NUMBER})(?P<margin_unit>{_UNIT})?\)?"
    rf"|\s*\+(?P<plus>{_NUMBER})\s*/\s*[-−](?P<minus>{_NUMBER})(?P<uneven_unit>{_UNIT})?"
    rf"|\s*(?(between)(?:and|to|[-–])|(?:to|[-–]|\.\.))\s*(?P<second>{_NUMBER})(?P<second_unit>{_UNIT})?)?",
    re.IGNORECASE,
)
_COUNT = rf"\d+(?:[.,]\d+)?|(?:{'|'.join(NUMERALS)}|half an|an|a)\b"
_TIME = rf"({_COUNT})\s*({'|'.join(sorted(_SECONDS, key=len, reverse=True))})(?![^\W\d_]|/)"
_TIMES = re.compile(_TIME, re.IGNORECASE)
_DURATION = re.compile(
    rf"(?<![\w.,/])(?:\d+\s*(?:[-–]|to)\s*)?{_TIME}(?:\s*(?:and\s+)?{_TIME})*", re.IGNORECASE
)
_REPEATS = re.compile(
    rf"\b(?:(\d{{1,6}}|{'|'.join(NUMERALS)})\s*(?:more\s+)?(?:times?\b|x\b|×)|(twice)\b|(once)\b(?!\s\w))"
    r"|(?:\bx|×)\s?(\d{1,6})\b",
    re.IGNORECASE,
)


class Value(NamedTuple):
    """`strict` is set for "below" and "above", which leave out the bound itself."""

    start: int
    end: int
    quantity: Quantity
    strict: bool = False


class Duration(NamedTuple):
    start: int
    end: int
    seconds: float


def values(text: str) -> Iterator[Value]:
    """Every number with what qualifies it. The caller tells a value from the number in a name."""
    for found in _VALUE.finditer(text):
        first = _decimal(found["first"])
        units = [(found[g] or "").strip() for g in ("unit", "margin_unit", "uneven_unit", "second_unit")]
        unit = next(filter(None, units), "")
        bounds: tuple[Decimal | None, ...]
        if found["margin"]:
            relative = units[1] == "%" and units[0] not in ("", "%")
            margin = abs(_decimal(found["margin"]) * (first / 100 if relative else 1))
            bounds = first, first - margin, first + margin
        elif found["plus"]:
            bounds = first, first - _decimal(found["minus"]), first + _decimal(found["plus"])
        elif found["second"]:
            bounds = None, *sorted((first, _decimal(found["second"])))
        elif found["most"] or found["below"]:
            bounds = None, None, first
        elif found["least"] or found["above"]:
            bounds = None, first, None
        else:
            bounds = first, None, None
        nominal, low, high = (None if bound is None else float(bound) for bound in bounds)
        # Bounds in two units, as in "500 mV to 2 V", are no range of plain numbers.
        if len({*units} - {"", "%"}) > 1:
            nominal = low = high = None
        quantity = Quantity("", unit, nominal, low, high)
        yield Value(found.start(), found.end(), quantity, bool(found["below"] or found["above"]))


def durations(text: str) -> Iterator[Duration]:
    """As in "1 h 30 min" or "half an hour". Of a range, the longer end."""
    for found in _DURATION.finditer(text):
        parts = [(count.lower(), unit.lower()) for count, unit in _TIMES.findall(found[0])]
        if all(count[0].isdigit() or len(unit) > 2 for count, unit in parts):
            yield Duration(found.start(), found.end(), sum(_count(n) * _SECONDS[unit] for n, unit in parts))


def repeats(text: str) -> tuple[int, int, int] | None:
    """The start, end and number of "three times", "twice" or "x3"."""
    if (found := _REPEATS.search(text)) is None:
        return None
    count = 2 if found[2] else 1 if found[3] else int(_count((found[1] or found[4]).lower()))
    return found.start(), found.end(), count


def _count(text: str) -> float:
    return {"a": 1, "an": 1, "half an": 0.5}.get(text) or float(_decimal(NUMERALS.get(text, text)))


def _decimal(text: str) -> Decimal:
    text = text.replace("−", "-")
    grouped = re.fullmatch(rf"[-+]?{_THOUSANDS}", text)
    return Decimal(re.sub("[,\u202f]", "", text) if grouped else text.replace(",", "."))
