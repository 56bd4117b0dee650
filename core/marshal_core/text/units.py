"""Units as technicians spell them. pint says what each is, and is loaded only once a unit is asked about.

Only single names are ever given to pint, so nothing that an author types is evaluated.
"""

from __future__ import annotations

import math
import re
import unicodedata
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple, cast

if TYPE_CHECKING:
    from pint import UnitRegistry

_LONGEST = 40
# What pint lacks, or takes for something else: to it, "Nm" is a yarn count and "C" a coulomb.
_SPELLINGS = {
    spelling: meant
    for meant, spellings in {
        "N·m": "Nm NM",
        "N·cm": "Ncm",
        "kN·m": "kNm",
        "mN·m": "mNm",
        "ft·lb": "ftlb ftlbs",
        "in·lb": "inlb inlbs",
        "degC": "C c",
        "degF": "F f",
        "deg": "°",
        "percent": "%",
        "thou": "mil mils",
        "turn": "rev revs",
        "lb": "lbs",
        "ug": "mcg",
        "kg": "kgs",
        "mL": "ML mls",
        "mm": "MM",
        "gal/min": "gpm",
        "L/min": "lpm",
        "ft3/min": "cfm",
        "gravity": "rcf",
        "V": "vdc",
        "megaohm": "megohm megohms",
    }.items()
    for spelling in spellings.split()
}
_REWRITTEN = (
    (re.compile(r"(?i)^[x×]\s?g$"), "rcf"),
    (re.compile(r"(?i)(?:°|deg(?:rees?)?\.?)\s?([CF])(?:elsius|ahrenheit)?\b"), lambda m: m[1].upper()),
    (re.compile(r"(?i)\s?DC$"), ""),
    (re.compile(r"\sper\s"), "/"),
)
# A gauge pressure has another zero than an absolute one, and alternating volts are another measure.
_DATUM = re.compile(r"(?i)(psi|bar|pa)\s?\(?([gad])\)?$|(v|volts?)\s?(ac|rms)$")
_FACTOR = re.compile(r"(/?)\s*([^\s·⋅*./^\d-]+)(?:\^?([23]))?[\s·⋅*.-]*")
_PREFIXES = frozenset({"pico", "nano", "micro", "milli", "centi", "deci", "hecto", "kilo", "mega", "giga"})
# Times a length, a weight is a force.
_FORCES = {"pound": "force_pound", "ounce": "force_ounce", "kilogram": "force_kilogram"}


class _Scale(NamedTuple):
    """A reading of x is `x * size + zero` of the `kind`. Only units of one kind can be compared."""

    kind: object
    size: float
    zero: float = 0


def warm() -> None:
    """Load the units library, which takes a few tenths of a second. Any thread may call it."""
    _scale("KPA")


def is_unit(spelling: str) -> bool:
    return _scale(spelling) is not None


def may_be_unit(word: str) -> bool:
    """Whether it is one, or looks like one that pint does not know: "NTU", "sccm", "cells/mL", "clicks"."""
    return is_abbreviation(word) or word.endswith("s") or is_unit(word)


def is_abbreviation(word: str) -> bool:
    return word.isupper() or "/" in word or not re.search("[aeiouy]", word)


def is_symbol(spelling: str) -> bool:
    """Whether it is a unit's short form in its proper case, as "kPa" is and "Turn" is not."""
    if spelling.lower() in _SPELLINGS or spelling in _SPELLINGS or _DATUM.fullmatch(spelling):
        return is_unit(spelling)
    name = _name(spelling, any_case=spelling.isupper() and len(spelling) > 2)
    return len(spelling) < len(name) - 1 and not spelling.lower().startswith(name)


def comparable(one: str, other: str) -> bool:
    return converted(1, one, other) is not None


def converted(number: float, unit: str, wanted: str) -> float | None:
    """The number in another unit, or None if the two cannot be compared. An unknown unit is only itself."""
    if unit == wanted:
        return number
    source, goal = _scale(unit), _scale(wanted)
    if source is None or goal is None or source.kind != goal.kind:
        same_word = source is goal is None and unit.lower().rstrip("s") == wanted.lower().rstrip("s")
        return number if same_word else None
    shift = (source.zero - goal.zero) / goal.size
    result = number * source.size / goal.size + shift
    # Rounded, so that 32 °F is 0 °C exactly.
    return round(result, 9) if shift else float(f"{result:.12g}")


@cache
def _registry() -> UnitRegistry[Any]:
    import pint

    return pint.UnitRegistry()


@lru_cache(maxsize=4096)
def _scale(spelling: str) -> _Scale | None:
    if not 0 < len(spelling) <= _LONGEST:
        return None
    text, datum = unicodedata.normalize("NFKC", spelling.replace("º", "°")).strip(" ."), ""
    for pattern, replacement in _REWRITTEN:
        text = pattern.sub(replacement, text)
    if found := _DATUM.search(text):
        text, datum = text[: found.end(1 if found[1] else 3)], (found[2] or "ac").lower()
    if not (factors := _factors(text)):
        return None
    registry = _registry()
    if len(factors) == 2 and all(power == 1 for _, power in factors):
        factors = [(_FORCES.get(name, name), 1) for name, _ in factors]
    size, zero, kind = 1.0, 0.0, registry.Unit("")
    for name, power in factors:
        if name.startswith("decibel"):
            return _Scale(tuple(factors), 1)
        factor, root = registry.get_root_units(name, check_nonmult=False)
        size, kind = size * float(cast(float, factor or 1)) ** power, kind * root**power
        # In a rate such as °C/min, a temperature is a difference.
        zero = registry.convert(0.0, name, root) if factors == [(name, 1)] else 0.0
    return _Scale((kind, datum), size, zero)


def _factors(text: str) -> list[tuple[str, int]]:
    """pint's name for each part of a unit such as "mg/mL", with its power. Empty if any is unknown."""
    if whole := text.isalnum() and text.lower().endswith("h2o") and _name(text):
        return [(whole, 1)]
    if _FACTOR.sub("", text):
        return []
    factors, sign = list[tuple[str, int]](), 1
    for over, word, power in _FACTOR.findall(text):
        sign = -1 if over else sign
        meant = _SPELLINGS.get(word, _SPELLINGS.get(word.lower(), word) if len(word) > 2 else word)
        parts = [(_name(meant), 1)] if meant.isalpha() else _factors(meant) if meant != word else []
        if not (parts and all(name for name, _ in parts)):
            return []
        factors += [(name, each * sign * int(power or 1)) for name, each in parts]
    return factors


def _name(word: str, any_case: bool = True) -> str:
    """pint's name for one word: as it is typed, or else in the only case that makes it a unit."""
    if not (word.isalnum() and len(word) <= _LONGEST):
        return ""
    registry = _registry()
    for exact in (True, False) if any_case else (True,):
        # pint matches a prefix by its case even where it is told not to.
        spellings = {word} if exact else {word.lower(), word.capitalize()}
        names = [
            prefix + unit
            for spelling in spellings
            for prefix, unit, _ in registry.parse_unit_name(spelling, case_sensitive=exact)
            if _is_in_use(prefix, unit) and not (prefix and _is_false_plural(spelling, unit))
        ]
        if names:
            return names[0] if exact or len(set(names)) == 1 else ""
    return ""


def _is_in_use(prefix: str, unit: str) -> bool:
    """Only metric units take a prefix: a "pin" is no pico-inch. The constants of physics are no units."""
    if unit.endswith(("_constant", "_light", "_charge", "_number")) or unit in _things():
        return False
    if not prefix:
        return True
    factor = float(cast(float, _registry().get_root_units(unit, check_nonmult=False)[0] or 0))
    metric = factor > 0 and math.isclose(math.log10(factor), round(math.log10(factor)), abs_tol=1e-9)
    return prefix in _PREFIXES and (metric or unit.endswith(("_hour", "_volt", "_Hg", "_H2O", "torr")))


@cache
def _things() -> frozenset[str]:
    """Old measures whose names now count things: "4 links", "2 hands", "3 points"."""
    groups = (_registry().get_group(name, False).members for name in ("USCSLengthSurvey", "Printer"))
    others = ("hand", "bag", "count", "nit", "quarter", "fifth", "bit", "milliarcsecond")
    return frozenset(others).union(*groups)


def _is_false_plural(word: str, unit: str) -> bool:
    """As "goes" would be, of a giga-oersted. "kohms" and "ms" are units."""
    return word.endswith("s") and unit[:3] not in word.lower() and unit != "second"
