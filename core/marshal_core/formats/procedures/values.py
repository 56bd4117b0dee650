"""Free text, numbers and durations on a line of a procedure file."""

from __future__ import annotations

import json
import math
import re
from contextlib import suppress

from marshal_core.formats.procedures.notation import NotationError, quoted

_SECONDS = {"s": 1, "sec": 1, "second": 1, "min": 60, "minute": 60, "h": 3600, "hr": 3600, "hour": 3600}
# Python calls these unprintable, but French, Persian and emoji are written with them.
_HARMLESS = dict.fromkeys(map(ord, "\xa0\u202f\u2009\u3000\u200c\u200d"))
_SPAN = re.compile(r"\s*([-+]?[\d.,]+(?:e[-+]?\d+)?)\s*([a-z]+)")
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")


def write_line(text: str) -> str:
    """As it is, unless an editor or the reader could take it for something else."""
    return (
        text if text.translate(_HARMLESS).isprintable() and read_line(text.strip()) == text else quoted(text)
    )


def read_line(text: str) -> str:
    if text[:1] == '"' == text[-1]:
        with suppress(ValueError):
            return str(json.loads(text))
    return text


def write_number(number: float) -> str:
    return repr(number).removesuffix(".0")


def read_number(text: str) -> float:
    if _THOUSANDS.fullmatch(text):
        either = f"{text.replace(',', '')} or {text.replace(',', '.')}"
        raise NotationError(f"“{text}” could be {either}. Write one of those.", 0)
    with suppress(ValueError):
        if not math.isnan(number := float(text.replace(",", ".").replace("−", "-"))):
            return number
    raise NotationError(f"Expected a number, not “{text[:40]}”.", 0)


def write_duration(seconds: float) -> str:
    for unit in ("h", "min"):
        if 0 < seconds < 1e9 and seconds % _SECONDS[unit] == 0:
            return f"{write_number(seconds / _SECONDS[unit])} {unit}"
    return f"{write_number(seconds)} s"


def read_duration(text: str) -> float:
    spans = [
        (number, unit if unit == "s" else unit.removesuffix("s"))
        for number, unit in _SPAN.findall(text.lower())
    ]
    if not spans or _SPAN.sub("", text.lower()).strip() or any(unit not in _SECONDS for _, unit in spans):
        raise NotationError(f"Expected a duration such as “90 s” or “1 h 30 min”, not “{text[:40]}”.", 0)
    return sum(read_number(number) * _SECONDS[unit] for number, unit in spans)
