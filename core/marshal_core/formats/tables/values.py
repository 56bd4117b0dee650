"""Numbers, dates and ticks as people write them. What can be read two ways is never guessed."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from datetime import datetime, time, timedelta
from decimal import Decimal
from enum import StrEnum
from functools import lru_cache
from typing import TypeVar

from marshal_core.formats.tables.names import FULL_WIDTH
from marshal_core.model.facts import NUMBER, Literal
from marshal_core.model.names import unaccented

DATE = "http://www.w3.org/2001/XMLSchema#date"
DATE_TIME = "http://www.w3.org/2001/XMLSchema#dateTime"


class DecimalMark(StrEnum):
    """The sign before a number's decimals."""

    POINT = "point"
    COMMA = "comma"


class DateOrder(StrEnum):
    """Which of the day and the month comes first."""

    DAY_FIRST = "day-first"
    MONTH_FIRST = "month-first"


Convention = TypeVar("Convention", DecimalMark, DateOrder)

TICKS = dict.fromkeys(["yes", "y", "true", "x", "✓", "✔", "oui", "vrai", "ja", "wahr", "si", "sí"], True)
TICKS |= dict.fromkeys(["no", "n", "false", "non", "faux", "nein", "falsch"], False)
_PLACEHOLDERS = frozenset({"", "-", "--", "–", "—", "n/a", "#n/a", "n.a.", "null", "nan", "?"})
_FORMULA_ERROR = re.compile(r"#(DIV/0!|NAME\?|NULL!|NUM!|REF!|VALUE!|SPILL!|CALC!|#+)")


def _number_pattern(mark: str, other: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}(?:[{other}\s'’]\d{{3}})+|[1-9]\d?(?:{other}\d\d)+{other}\d{{3}}"
    return re.compile(rf"(?=.?\d)(?P<whole>{grouped}|\d*)(?:{mark}(?P<part>\d*))?(?P<power>[eE][+-]?\d\d?)?")


_NUMBERS = {DecimalMark.POINT: _number_pattern(r"\.", ","), DecimalMark.COMMA: _number_pattern(",", r"\.")}
_POWER_OF_TEN = re.compile(r"(?:(.+?)\s*[x×·*]\s*|(?<![^-−]))10([⁺⁻]?[⁰¹²³⁴⁵⁶⁷⁸⁹]{1,2})$")
_UNRAISED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻", "0123456789+-")
_CLOCK = re.compile(
    r"(?:T|,?\s+)(\d\d?):(\d\d)(?::(\d\d)(\.\d+)?)?\s*([ap]m)?\s*(Z|[+-]\d\d:?\d\d)?$", re.IGNORECASE
)
_YEAR_FIRST = re.compile(r"(\d{4})([-/.])(\d\d?)\2(\d\d?)")
_YEAR_LAST = re.compile(r"(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)")
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|\.)?"
_WORDED = [
    re.compile(rf"(?:[a-z]+, )?{start},?[ /-](?P<year>\d{{4}}|\d\d)")
    for start in (rf"{_DAY}[ /-](?P<month>[a-z]{{3,}})\.?", rf"(?P<month>[a-z]{{3,}})\.?[ /-]{_DAY}")
]
_MONTHS = (
    "january janvier januar enero",
    "february fevrier februar febrero",
    "march mars marz marzo",
    "april avril abril",
    "may mai mayo",
    "june juin juni junio",
    "july juillet juli julio",
    "august aout agosto",
    "september septembre septiembre",
    "october octobre oktober octubre",
    "november novembre noviembre",
    "december decembre dezember diciembre",
)


def is_placeholder(text: str) -> bool:
    """Whether a cell only says that there is no value."""
    return text.lower() in _PLACEHOLDERS


def is_formula_error(text: str) -> bool:
    """Whether a cell shows a spreadsheet's error, such as #REF!."""
    return _FORMULA_ERROR.fullmatch(text) is not None


def is_code(text: str) -> bool:
    """Whether digits are an identifier, which reading as a number would spoil: 007, 12E4, or very many."""
    return re.fullmatch(r"0\d+|\d{16,}|\d+[eE]\d+", text) is not None


def differ_in_zeros(texts: Iterable[str]) -> bool:
    """Whether two texts would be one number, though they end differently, as 1.1 and 1.10 do."""
    decimals = {text for text in texts if re.fullmatch(r"\d+\.0*[1-9]0{0,1}", text)}
    return any(f"{text}0" in decimals for text in decimals)


def _is_date_serial(text: str) -> bool:
    """Whether a number could be Excel's count of days for a date from 1954 to 2091."""
    return re.fullmatch(r"[2-6][0-9]{4}(\.[0-9]+)?", text) is not None


def number(value: Decimal) -> Literal:
    """A number as a literal, in its shortest form."""
    text = f"{value:f}" if value else "0"
    return Literal(text.rstrip("0").rstrip(".") if "." in text else text, NUMBER)


def moment(value: datetime) -> Literal:
    """A time as a literal, which is a date if the time is midnight."""
    if value.time() == time() and value.tzinfo is None:
        return Literal(value.date().isoformat(), DATE)
    return Literal(value.isoformat(), DATE_TIME)


@lru_cache(maxsize=1 << 16)
def number_readings(text: str) -> dict[DecimalMark, Literal]:
    """What the text means under each decimal mark that it fits: "1,5" fits one, and "1.234" both."""
    text = text.translate(FULL_WIDTH)
    if not text.isascii() and len(text) < 60:
        text = _POWER_OF_TEN.sub(lambda power: f"{power[1] or 1}e{power[2].translate(_UNRAISED)}", text)
    negative = text.startswith(("-", "−", "–")) or (text.startswith("(") and text.endswith(")"))
    digits = text[1:-1] if negative and text[0] == "(" else text[1:] if negative else text.removeprefix("+")
    scale = Decimal("0.01") if digits.endswith("%") else 1
    readings = {}
    for mark, pattern in _NUMBERS.items():
        if found := pattern.fullmatch(digits.removesuffix("%").strip()):
            whole = re.sub(r"\D", "", found["whole"])
            value = Decimal(
                f"{'-' if negative else ''}{whole or 0}.{found['part'] or 0}{found['power'] or ''}"
            )
            readings[mark] = number(value * scale)
    return readings


@lru_cache(maxsize=1 << 16)
def date_readings(text: str) -> dict[DateOrder, Literal]:
    """What the text means under each order that it fits: "13/02/2024" fits one, and "01/02/2024" both."""
    if _is_date_serial(text):
        seconds = round(float(text) * 86_400)
        return dict.fromkeys(DateOrder, moment(datetime(1899, 12, 30) + timedelta(seconds=seconds)))
    clock = _CLOCK.search(text[:60])
    readings = {}
    for order, (year, month, day) in _calendar_days(text[: clock.start()] if clock else text).items():
        century = "" if len(year) == 4 else "20" if year < "69" else "19"
        try:
            readings[order] = moment(
                datetime.fromisoformat(f"{century}{year}-{month:0>2}-{day:0>2}{_time(clock)}")
            )
        except ValueError:
            continue
    return readings


def convention(
    texts: Iterable[str], readings: Callable[[str], dict[Convention, Literal]]
) -> Convention | None:
    """The convention that the texts prove, if all of those that fit only one agree."""
    proven = {next(iter(fits)) for fits in map(readings, texts) if len(fits) == 1}
    return proven.pop() if len(proven) == 1 else None


def _calendar_days(text: str) -> dict[DateOrder, tuple[str, str, str]]:
    if found := _YEAR_FIRST.fullmatch(text):
        return dict.fromkeys(DateOrder, (found[1], found[3], found[4]))
    if found := _YEAR_LAST.fullmatch(text):
        first, mark, second, year = found.groups()
        if mark != ".":
            return {DateOrder.DAY_FIRST: (year, second, first), DateOrder.MONTH_FIRST: (year, first, second)}
        # Those who write dots put the day first. But 1.2.10 is a version.
        return dict.fromkeys(DateOrder, (year, second, first)) if len(text) >= 8 else {}
    for pattern in _WORDED:
        if found := pattern.fullmatch(unaccented(text[:60]).lower()):
            months = [at for at, names in enumerate(_MONTHS, 1) if f" {found['month']}" in f" {names}"]
            if len(months) == 1:
                return dict.fromkeys(DateOrder, (found["year"], str(months[0]), found["day"]))
    return {}


def _time(clock: re.Match[str] | None) -> str:
    if clock is None:
        return ""
    hour, minute, second, fraction, half, zone = clock.groups("")
    hours = int(hour) % 12 + 12 * (half.lower() == "pm") if half else int(hour)
    return f"T{hours:02}:{minute}:{second or '00'}{fraction}{zone.upper()}"
