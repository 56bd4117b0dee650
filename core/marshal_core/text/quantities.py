"""Values with their units and tolerances, durations and counts, as people write them."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator
from decimal import Decimal
from enum import Enum, auto
from typing import NamedTuple

from marshal_core.model.procedures import Quantity
from marshal_core.text.english import FUNCTION_WORDS, NUMERALS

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
_THOUSANDS = r"[1-9]\d{0,2}(?:[, \xa0\u202f]\d{3})+(?!\d)(?:\.\d+)?"
_FRACTION = r"(?:\d+[ -])?\d\d?/[1-9]\d?(?![\d/])|(?:\d+ ?)?[¼½¾⅛⅜⅝⅞⅓⅔]"
_POWER = r"(?:(\d+(?:[.,]\d+)?)\s?[x×*·]\s?)?10(\^[-−]?\d\d?|⁻?[⁰¹²³⁴-⁹]{1,2})"
# Elsewhere, a dash with a space after it is punctuation or a range.
_LOOSE_SIGN = r"(?:(?<=\b(?:to|at|of|is) )|(?<=\b(?:below|above|under) )|(?<=\bthan ))[-−–] "
_NUMBER = (
    rf"(?:(?<![\w.,])(?:{_LOOSE_SIGN}|[-−–+]|(?<!or )(?:minus|negative) ))?(?:{_POWER}"
    rf"|(?:{_THOUSANDS}|{_FRACTION}|\d+(?:[.,]\d+)?|\.\d+)(?:e[-+]?\d{{1,2}}\b)?)"
)
_SYMBOL = (
    r"(?:[x×]\s?g\b|(?:[°º]\s?|deg(?:rees?)?\.?\s)(?:[CF]|celsius|fahrenheit)\b|N[\s.]m\b|[%°℃℉]"
    r"|(?:[mk]?V|volts?) (?:[AD]C|rms)\b|(?:psi|bar|[kM]Pa) ?\([gad]\)|[a-z]{2}H[2₂]O|[cm]?m[23]\b"
    r"|(?:in|ft|inch|foot)(?:\.? |\.-?)(?:lbf?s?|oz|pounds?|ounces?)\b"
    r"|lbf?s?(?:\.? |\.-?)(?:ft|feet|in(?!\s*\w))\b"
    r"|newton met(?:re|er)s?\b"
    r"|[^\W\d_]+[²³]?)"
)
_NOT_UNITS = "|".join(
    sorted((FUNCTION_WORDS | {"times", "plus", "thru", "max", "maximum", "minimum"}) - {"a", "in"})
)
_UNIT = rf"\s?(?!(?:{_NOT_UNITS})\b|(?-i:a)\b|in\s(?!lb|oz)[^\W\d_]){_SYMBOL}(?:(?:[·⋅/*-]| per ){_SYMBOL})*"
_LESS, _MORE = "less|lower|fewer|smaller|colder|cooler", "more|greater|higher|larger|warmer|hotter"
BOUNDS = {
    "<=": rf"at most|not? (?:{_MORE}) than|not (?:to )?exceed(?:ing)?|up to|max(?:imum)?\.?|<=|≤",
    ">=": rf"at least|not? (?:{_LESS}) than|min(?:imum)?\.?|>=|≥",
    "<": rf"(?:{_LESS}) than|below|under|<",
    ">": rf"(?:{_MORE}) than|above|over|exceeds?|>",
}
_NEVER = r"(?:not?|never|cannot) (?:to )?(?:(?:be|go|fall|drop|rise|read) )?"
_PLUS, _MINUS, _SIZE = r"(?:\+|plus )", r"(?:[-−]|minus )", rf"(?:{_FRACTION}|\d+(?:[.,]\d+)?|\.\d+)"
_APART = r"(?<![\w.,/])(?<!\d:)"
_VALUE = re.compile(
    rf"{_APART}(?:(?:(?P<most>{BOUNDS['<=']}|{_NEVER}(?:{BOUNDS['>']}))"
    rf"|(?P<least>{BOUNDS['>=']}|{_NEVER}(?:{BOUNDS['<']}))"
    rf"|(?P<below>{BOUNDS['<']})|(?P<above>{BOUNDS['>']})"
    rf"|(?P<between>between)|from(?= \S+(?: \S+)? (?:to|thr)))[\s:]*)?(?P<first>{_NUMBER})(?P<unit>{_UNIT})?"
    rf"(?:\.?,?\s*\(?(?:±|\+/?[-−]|plus or minus)\s*(?P<margin>{_NUMBER})(?P<margin_unit>{_UNIT})?\)?"
    rf"(?(unit)|(?:(?<=\))(?P<late_unit>{_UNIT}))?)"
    rf"|\.?\s*\(?(?P<uneven>{_PLUS}{_SIZE}[\s/,]*{_MINUS}{_SIZE}|{_MINUS}{_SIZE}\s*/\s*{_PLUS}{_SIZE})"
    rf"(?P<uneven_unit>{_UNIT})?\)?"
    rf"|\s*(?(between)(?:and|to|[-–])|(?:to|through|thru|[-–]|\.\.))\s*(?P<second>{_NUMBER})(?P<second_unit>{_UNIT})?"
    r"|(?:(?<=lb)\.|(?<=lbs)\.)?\s+(?:(?P<or_less>or (?:less|lower|below|under)|max(?:imum)?|at most)"
    r"|(?P<or_more>or (?:more|higher|greater|above|over)|min(?:imum)?|at least))"
    r"\b(?!\s*[\d.]*\d))?",
    re.IGNORECASE,
)
_UNIT_GROUPS = ("unit", "margin_unit", "uneven_unit", "second_unit", "late_unit")
# "20 °C below zero" and "15 in-lb above running torque" are not 20 and 15.
_OFFSET = re.compile(r"(?i)\.?\s+(?:above|below|over|under|(?:more|less|higher|lower) than)\s+[^\W\d]")
_COUNTS = {word: float(digits) for word, digits in NUMERALS.items()} | {"a": 1, "an": 1, "fifteen": 15}
_TENS = {"twenty": 20, "thirty": 30, "forty": 40, "fifty": 50, "sixty": 60, "ninety": 90}
_SHARES = {"half an": 0.5, "half a": 0.5, "three quarters of an": 0.75, "quarter of an": 0.25}
_HALF = " and a half"
_SPELLED = rf"(?:{'|'.join(_TENS)})(?:[- ](?:{'|'.join(NUMERALS)}))?|{'|'.join((*_SHARES, *_COUNTS))}"
_COUNT = rf"{_THOUSANDS}|{_FRACTION}|\d+(?:[.,]\d+)?|(?:{_SPELLED})\b"
_TIME_UNIT = rf"({'|'.join(sorted(_SECONDS, key=len, reverse=True))})(?![^\W\d_]|/)"
_MARGIN = rf"(?:\s*\(?(?:±|\+/?[-−]|plus or minus)\s*{_SIZE}\)?)?"
_TIME = rf"({_COUNT})({_HALF})?{_MARGIN}\s*{_TIME_UNIT}({_HALF})?"
_TIMES = re.compile(_TIME, re.IGNORECASE)
_DURATION = re.compile(
    rf"{_APART}(?<!ty[- ])(?:a (?=quarter)|\d+\s*(?:[-–]|to)\s*)??{_TIME}(?:\s*(?:and\s+)?{_TIME})*",
    re.IGNORECASE,
)
# As in "500 x g" and "2 x 10⁶", which count no rounds.
_NO_FACTOR = r"(?!\s?(?:g\b|10[\^⁻⁰¹²³⁴-⁹]))"
_REPEATS = re.compile(
    rf"\b(?<!\d[.,])(?:(\d{{1,6}}|(?!an?\b){_SPELLED})\s*(?:more\s+)?(?:times?\b|(?:x\b|×){_NO_FACTOR})"
    rf"|(twice)\b|(once)\b(?!\s\w))|(?:\bx|×){_NO_FACTOR}\s?(\d{{1,6}})\b",
    re.IGNORECASE,
)


# What stands before or after a time that is only a part of one: "a third of an hour", "1h30", "5 min per kg".
_NUMBER_WORDS = "|".join((*NUMERALS, *_TENS, r"\w+teen|hundred|thousand|point"))
_BEGUN = re.compile(
    rf"(?i)(?:\b(?:{_NUMBER_WORDS}|(?:hundred|thousand) and|(?:quarter|third|tenth)s? of) |\d·)$"
)
_UNFINISHED = re.compile(r"\d| \d\d?\s*(?:$|[.,;)](?!\d))| per ")
# Word processors and fonts put these for a hyphen, which may be a minus, a degree sign and a fraction's bar.
_LOOKALIKES = str.maketrans("\u2010\u2011\u2012\ufe63\uff0d\u02da\u2044", "-----°/")


class QuantityForm(Enum):
    PLAIN = auto()  # 5 bar
    LIMIT = auto()  # 5 ± 1 bar, at most 5 bar: the words themselves say that this is what is allowed
    RANGE = auto()  # 3 to 5 bar
    COMPARISON = auto()  # above 5 bar, 5 bar or more: as likely what is feared as what is wanted


class Value(NamedTuple):
    """`strict` is set for "below" and "above", which leave out the bound itself."""

    start: int
    end: int
    quantity: Quantity
    strict: bool = False
    form: QuantityForm = QuantityForm.PLAIN


class Duration(NamedTuple):
    start: int
    end: int
    seconds: float


def with_plain_signs(text: str) -> str:
    """The text with the usual signs for their lookalikes, and everything in its place."""
    return text if text.isascii() else text.translate(_LOOKALIKES)


def values(text: str) -> Iterator[Value]:
    """Every number with what qualifies it. The caller tells a value from the number in a name."""
    for found in _VALUE.finditer(with_plain_signs(text)):
        first = _decimal(found["first"])
        units = [(found[g] or "").strip() for g in _UNIT_GROUPS]
        unit = units[-1] or next(filter(None, units), "")
        scale = abs(first) / 100 if "%" in units[1:3] and unit != "%" else 1
        bounds: tuple[Decimal | None, ...]
        if found["margin"]:
            margin = abs(_decimal(found["margin"]) * scale)
            bounds = first, first - margin, first + margin
        elif found["uneven"]:
            sizes = re.findall(rf"({_MINUS})?({_SIZE})", found["uneven"], re.IGNORECASE)
            bounds = first, *sorted(first + scale * _decimal(sign + size) for sign, size in sizes)
        elif found["second"]:
            bounds = None, *sorted((first, _decimal(found["second"])))
        elif found["most"] or found["below"] or found["or_less"]:
            bounds = None, None, first
        elif found["least"] or found["above"] or found["or_more"]:
            bounds = None, first, None
        else:
            bounds = first, None, None
        nominal, low, high = (None if bound is None else float(bound) for bound in bounds)
        # Bounds in two units, as in "500 mV to 2 V", are no range of plain numbers.
        if len({*units} - {"", "%"}) > 1 or _OFFSET.match(text, found.end()):
            nominal = low = high = None
        quantity = Quantity("", unit, nominal, low, high)
        yield Value(
            found.start(), found.end(), quantity, bool(found["below"] or found["above"]), _form(found)
        )


def _form(found: re.Match[str]) -> QuantityForm:
    if found["second"]:
        return QuantityForm.RANGE
    bound = found["most"] or found["least"] or found["or_less"] or found["or_more"] or ""
    if found["below"] or found["above"] or bound.lower().startswith("or "):
        return QuantityForm.COMPARISON
    return QuantityForm.LIMIT if bound or found["margin"] or found["uneven"] else QuantityForm.PLAIN


def numbers(quantity: Quantity | None) -> tuple[float | None, ...]:
    """Its nominal value and its bounds, or nothing if it has none."""
    found = (quantity.nominal, quantity.low, quantity.high) if quantity else ()
    return found if any(number is not None for number in found) else ()


def durations(text: str) -> Iterator[Duration]:
    """As in "1 h 30 min" or "half an hour". Of a range, the longer end, and of "10 ± 1 min" the middle."""
    for found in _DURATION.finditer(with_plain_signs(text)):
        if _BEGUN.search(text[max(found.start() - 20, 0) : found.start()]) or _UNFINISHED.match(
            text, found.end()
        ):
            continue
        parts = _TIMES.findall(found[0].lower())
        if all(not count[0].isalpha() or len(unit) > 2 for count, _, unit, _ in parts):
            seconds = ((_count(n) + bool(half or more) / 2) * _SECONDS[unit] for n, half, unit, more in parts)
            yield Duration(found.start(), found.end(), sum(seconds))


def seconds_in(unit: str) -> float | None:
    """How long a unit of time is, by its lower-case spelling."""
    return _SECONDS.get(unit)


def number(text: str) -> tuple[float, str] | None:
    """The number and its unit, if that is all that the text is."""
    found = re.fullmatch(rf"\s*({_NUMBER})((?:{_UNIT})?)[\s.]*", with_plain_signs(text), re.IGNORECASE)
    return (float(_decimal(found[1])), found[found.re.groups].strip()) if found else None


def repeats(text: str) -> tuple[int, int, int] | None:
    """The start, end and number of "three times", "twice" or "x3"."""
    if (found := _REPEATS.search(text)) is None:
        return None
    count = 2 if found[2] else 1 if found[3] else int(_count((found[1] or found[4]).lower()))
    return found.start(), found.end(), count


def _count(text: str) -> float:
    if not text[0].isalpha():
        return float(_decimal(text))
    return _SHARES.get(text) or sum((_COUNTS | _TENS)[word] for word in re.split("[- ]", text))


def _decimal(text: str) -> Decimal:
    text = re.sub("(?i)^- |[−–] ?|minus |negative ", "-", text)
    if found := re.fullmatch(rf"([-+]?){_POWER}", text, re.IGNORECASE):
        exponent = int(unicodedata.normalize("NFKC", found[3]).lstrip("^").replace("−", "-"))
        return _decimal(found[1] + (found[2] or "1")).scaleb(exponent)
    if found := re.fullmatch(r"([-+]?)(\d+)??[ -]?(?:(\d+)/(\d+)|(\D))", text):
        share = Decimal(found[3]) / Decimal(found[4]) if found[3] else Decimal(unicodedata.numeric(found[5]))
        return (Decimal(found[2] or 0) + share) * (-1 if found[1] == "-" else 1)
    grouped = re.fullmatch(rf"[-+]?{_THOUSANDS}", text)
    return Decimal(re.sub(r"[,\s]", "", text) if grouped else text.replace(",", "."))
