"""A step's text in the form in which it is compared with the texts of other steps."""

from __future__ import annotations

import math
import re
import unicodedata
import zlib
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Indel
from rapidfuzz.process import cdist

from marshal_core.model.procedures import Quantity
from marshal_core.text import units
from marshal_core.text.english import FUNCTION_WORDS, NEGATIONS, NUMERALS, PARTICLES
from marshal_core.text.quantities import number, numbers, seconds_in, values, with_plain_signs
from marshal_core.text.stemming import stem

_NUMBER = r"\d*\.\d+|\d+(?:,\d+)*(?:\.\d+)?"
_TOKEN = re.compile(rf"[^\W\d_]+|{_NUMBER}")
_SIGNED = re.compile(rf"(?i)(?P<minus>- ?|minus |negative )?(?P<digits>{_NUMBER})")
_AS_HYPHENS = str.maketrans("–−", "--")
_IDLE = FUNCTION_WORDS - NEGATIONS - PARTICLES | {"in"}
_PREFIXES = {"nano": "n", "micro": "u", "milli": "m", "centi": "c", "kilo": "k", "": ""}
_METRIC = re.compile(f"({'|'.join(_PREFIXES)})(lit(?:re|er)|gram|met(?:re|er))s?")
_ANY_NUMBER = "#"
_NEAR = 30  # characters, in which the word beside an amount is looked for
_FIRST_SYMBOL, _SYMBOLS = 0x10000, 0x100000


class Amount(NamedTuple):
    """A number with its unit. The number with its sign is `text[start:end]`, and the unit ends at `stop`."""

    start: int
    end: int
    stop: int
    size: float
    unit: str  # the same for the common spellings of one unit
    spelling: str  # of the unit
    before: str  # the symbols of the words on either side
    after: str
    room: tuple[float, float]  # within which it can change, and leave a range in order


class StepWords(NamedTuple):
    """A text with one character for each word that matters, so that rapidfuzz compares it by words."""

    text: str
    symbols: str
    pattern: str  # the symbols, with all numbers alike
    amounts: tuple[Amount, ...]


def words_of(text: str) -> StepWords:
    symbols = symbols_of(text)
    pattern = re.sub(f"{_ANY_NUMBER}.", _ANY_NUMBER, symbols)
    amounts = tuple(_amounts(with_plain_signs(text).translate(_AS_HYPHENS))) if symbols != pattern else ()
    return StepWords(text, symbols, pattern, amounts)


def likeness(ours: Sequence[StepWords], theirs: Sequence[StepWords]) -> NDArray[np.float32]:
    """The share of their words that two texts have in common and in order, [ours, theirs]."""
    one, other = ([words.symbols for words in side] for side in (ours, theirs))
    return cdist(one, other, scorer=Indel.normalized_similarity, dtype=np.float32)


def have_other_units(one: Amount, other: Amount) -> bool:
    """Whether two amounts' units are of one kind and differ, as ml and µl do, or °C and °F."""
    return one.unit != other.unit and units.converted(1, one.spelling, other.spelling) not in (None, 1)


def symbols_of(text: str) -> str:
    return "".join(map(_symbol, _TOKEN.findall(text)))


@lru_cache(maxsize=1 << 17)
def _symbol(token: str) -> str:
    """A number has two: one that all numbers share, and its own."""
    word = _plain(token)
    word = NUMERALS.get(word, word)
    if word in _IDLE:
        return ""
    is_number = not word[0].isalpha()
    root = word.replace(",", "") if is_number else _unit(word)
    return _ANY_NUMBER * is_number + chr(_FIRST_SYMBOL + zlib.crc32(root.encode()) % _SYMBOLS)


def _plain(word: str) -> str:
    return unicodedata.normalize("NFKC", word.replace("º", "°")).lower().replace("μ", "u")


@lru_cache(maxsize=1 << 14)
def _unit(spelling: str) -> str:
    word = re.sub(r"°|^deg(?:rees?)?\b|[\s.]|^[x×](?=\s?g$)", "", _plain(spelling))
    if metric := _METRIC.fullmatch(word):
        return _PREFIXES[metric[1]] + metric[2][0]
    return f"{seconds}s" if (seconds := seconds_in(word)) else stem(word)


def _amounts(text: str) -> Iterator[Amount]:
    """Digits that are only a part of a number, as those of "10 000" and "1/2" are, make no amount."""
    for start, stop, quantity, *_ in values(text):
        if not quantity.unit:
            continue
        unit, stated = _unit(quantity.unit), _stated_sizes(quantity)
        before, after = symbols_of(text[:start][-_NEAR:])[-1:], symbols_of(text[stop : stop + _NEAR])[:1]
        for found in _SIGNED.finditer(text, start, stop):
            size, span = _size(found["digits"]), found.span("digits")
            if found["minus"] and -size in stated:
                size, span = -size, found.span()
            if size and size in stated:
                yield Amount(*span, stop, size, unit, quantity.unit, before, after, _room(size, quantity))


def _room(size: float, quantity: Quantity) -> tuple[float, float]:
    """The numbers between which one end of a range can be changed."""
    if quantity.nominal is not None or quantity.low is None or quantity.high is None:
        return -math.inf, math.inf
    return (quantity.low, math.inf) if size == quantity.high else (-math.inf, quantity.high)


def _stated_sizes(quantity: Quantity) -> set[float]:
    """Its nominal value, its bounds, and the margins between them."""
    sizes = {size for size in numbers(quantity) if size is not None}
    if quantity.nominal is None:
        return sizes
    return sizes | {round(abs(size - quantity.nominal), 9) for size in sizes if size != quantity.nominal}


@lru_cache(maxsize=1 << 14)
def _size(digits: str) -> float:
    return read[0] if len(digits) < 20 and (read := number(digits)) else 0
