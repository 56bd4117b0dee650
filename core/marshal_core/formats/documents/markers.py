"""List numbers and bullets, and how deeply each is nested."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from marshal_core.text.english import FUNCTION_WORDS
from marshal_core.text.units import is_symbol

_COUNT = r"(?:\d{1,4}|[a-zA-Z]|[ivx]{1,6}|[IVX]{1,6})"
_BOX = r"(?:\[[ xX]?\]|[☐☑☒□❑])"
_MARKER = re.compile(
    rf"""(?: (?i:step) \s* (?P<step> \d{{1,4}} (?:\.\d{{1,3}})* ) \s* (?:[.:)]|[-–—](?=\s))? (?:\s+|$)
       | (?P<dotted> (?!0\.) \d{{1,3}} (?:\.\d{{1,3}})+ (?:[.)] | (?=\s+[^\W\da-z]) | (?=\s\s) ) ) \s+
       | (?P<count> \({_COUNT}\) | \[\d{{1,3}}\] | (?:{_COUNT}|\d{{1,3}}[a-z]) (?:\.?\)|\.) ) (?:\s+|$)
       | (?P<tight> \d{{1,3}} [.)] ) (?=[^\W\d])
       | (?P<loose> \d{{1,3}} ) (?: (?: \s*: | \s+[-–—] ) \s++(?!\d) | \s*\t | \s{{2,}} )
       | (?P<bullet> [-*+–—](?=\s) | o(?=\s\s|\t) | [•◦▪▫‣·●○■➢►❖♦◆\uf0b7\uf0a7] | {_BOX} ) \s*
    ) (?:{_BOX}\s*)?""",
    re.VERBOSE,
)
_COUNTED = re.compile(
    r"(?:[a-z]+[ -]|[(\[])?((?:\d+|[a-z]\.\d+|[ivx]+\.\d+)(?:\.\w+)*[a-z]?|([a-z])\2*|[ivxlc]+)\s*[-–—.:)\]]*"
)
_SYMBOL = re.compile(r"[%°º]|[xX×]\b(?!-)|([^\W\d_]{1,4})\b(?!-| [a-z]+ (?:is|must))")
# "E. coli" is not the fifth item of a list.
_SPECIES = re.compile(r"[A-Z]\. [a-z]{2,}(?:i|ae|is|a|um|[ae]ns|eus|aster|mbe)\b")
ROW = "▸"  # the marker of a table's row that has no number
_ROMAN = {"i": 1, "v": 5, "x": 10}


class Level(NamedTuple):
    """An open list: its style, such as "(a)" or "1.1", its latest count, and its indentation."""

    style: str
    ordinal: int
    indent: int


def split_marker(text: str) -> tuple[str, str]:
    """The number or bullet that begins a text, if any, and the rest."""
    if not (found := _MARKER.match(text)) or _SPECIES.match(text) or _is_measurement(found):
        return "", text
    rest = text[found.end() :]
    if re.fullmatch(_BOX, found[0].strip()) and rest[:1].isdigit() and (numbered := split_marker(rest))[0]:
        return numbered
    if found["bullet"] and (box := re.search(_BOX, found[0])):
        return box[0], rest
    return found[0].strip() if found["step"] else found[found.lastgroup or 0], rest


def is_box(marker: str) -> bool:
    """Whether a marker is a box to tick."""
    return bool(re.fullmatch(_BOX, marker))


@lru_cache(maxsize=1024)
def count_of(marker: str) -> str:
    """The number or letter in a marker, in lower case: "3.1" of "Step 3.1:". A bullet has none."""
    found = _COUNTED.fullmatch(marker.lower())
    return found[1] if found and marker != "o" and not is_box(marker) else ""


def is_count(marker: str) -> bool:
    """Whether a marker is a number or a letter, and no bullet."""
    return bool(count_of(marker))


def list_style(marker: str) -> str:
    """How a marker's list counts, as its first marker would show: "1.", "(a)" or "1.1"."""
    return _readings(marker)[0][0]


def successors(count: str) -> set[str]:
    """The numbers that may follow one: after 2.3, they are 2.3.1, 2.4 and 3."""
    if not re.fullmatch(r"\d{1,9}(?:\.\d{1,9})*", count):
        return set()
    parts = count.split(".")
    return {f"{count}.1", *(".".join([*parts[:at], str(int(parts[at]) + 1)]) for at in range(len(parts)))}


def goes_on_from(marker: str, last: str) -> bool:
    """Whether a marker is in the style of the last one, and does not count back from it."""
    earlier = dict(_readings(last))
    return any(style in earlier and count >= earlier[style] for style, count in _readings(marker))


def numeral(count: int, style: str) -> str:
    """A count as digits, letters or a Roman numeral, by a style of "1", "a", "A", "i" or "I"."""
    if style.lower() not in ("a", "i") or not 0 < count < 4000:
        return str(count)
    text = chr(ord("a") + (count - 1) % 26) * ((count + 25) // 26)
    if style.lower() == "i":
        digits = ("", "0", "00", "000", "01", "1", "10", "100", "1000", "02")
        places = zip(f"{count:04}", ("m", "cdm", "xlc", "ivx"), strict=True)
        text = "".join(signs[int(at)] for digit, signs in places for at in digits[int(digit)])
    return text.upper() if style.isupper() else text


def _is_measurement(marker: re.Match[str]) -> bool:
    """As "2.5 V across the pins" is. After a whole number, a capital more likely begins a step."""
    number = marker["loose"] or (marker["dotted"] and marker["dotted"].rstrip(".").count(".") == 1)
    found = _SYMBOL.match(marker.string, marker.end()) if number else None
    if found is None or (word := found[1]) is None:
        return found is not None
    plain = marker["dotted"] or word[0].islower() or word in ("M", "U")
    return bool(plain) and (word == "A" or word.lower() not in FUNCTION_WORDS) and is_symbol(word)


def list_depth(marker: str, indent: int, levels: Sequence[Level]) -> tuple[int, Level]:
    """How many of the open lists an item comes under. A style that is not open yet begins a deeper list."""
    readings = [Level(style, count, indent) for style, count in _readings(marker)]
    # Numbers that are set flush right differ in indentation by a column or two.
    beside = [
        (depth, level, reading)
        for depth, level in reversed(list(enumerate(levels)))
        for reading in readings
        if reading.style == level.style
    ]
    for depth, level, reading in beside:
        if reading.ordinal == level.ordinal + 1 and abs(indent - level.indent) < 2:
            return depth, reading
    fresh = next((reading for reading in readings if reading.ordinal == 1), None)
    beside = [each for each in beside if fresh in (None, each[2])]
    for depth, level, reading in beside:
        if abs(indent - level.indent) < 2:
            return depth, reading
    for depth, level, reading in beside:
        if reading.ordinal == level.ordinal + 1:
            return depth, reading._replace(indent=level.indent)
    reading = fresh or readings[0]
    if reading.style.startswith("1.1"):
        return sum(not level.style.startswith(reading.style) for level in levels), reading
    return sum(level.indent < indent + 2 for level in levels), reading


@lru_cache(maxsize=1024)
def _readings(marker: str) -> list[tuple[str, int]]:
    """Each style and count that a marker could have: "i." may be the ninth letter or the first numeral."""
    if marker[:4].lower() == "step":
        marker = count_of(marker)
    elif is_box(marker):
        marker = "☐"
    core = marker.strip("()[].")
    if found := re.fullmatch(r"\d+(\.\d+)+", core):
        numbers = [int(number) for number in found[0].split(".")]
        if numbers[1:] != [0]:
            return [(".".join("1" * len(numbers)), numbers[-1])]
        return [("1.", numbers[0])]
    if core.isdecimal():
        return [(marker.replace(core, "1") if marker != core else "1.", int(core))]
    if re.fullmatch(r"\d+[a-z]", core):
        return [("1a", ord(core[-1]) - ord("a") + 1)]
    if core == marker or not (core.isascii() and core.isalpha()) or marker[0] == "[":
        return [(re.sub(r"\d+", "1", marker) if is_count(marker) else marker, 0)]
    letter, roman = (marker.replace(core, c.upper() if core.isupper() else c) for c in "ai")
    readings = [(letter, ord(core.lower()) - ord("a") + 1)] if len(core) == 1 else []
    if set(core.lower()) <= _ROMAN.keys():
        values = [_ROMAN[c] for c in core.lower()]
        count = sum(-v if v < after else v for v, after in zip(values, [*values[1:], 0], strict=True))
        readings.append((roman, count))
    return readings or [(letter, 0)]
