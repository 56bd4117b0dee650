"""The term that a noun phrase or a verb stands for, however it is spelled."""

from __future__ import annotations

import re
from functools import lru_cache
from itertools import dropwhile, takewhile
from typing import NamedTuple

from marshal_core.model.names import unaccented
from marshal_core.text import english
from marshal_core.text.stemming import stem

_NUMBER = r"\d*[.,]?\d+(?:\s?[-–/]\s?\d*\.?\d+)?"
_BULK = r"[µμumn]?[lL]|[µμumnk]?g|(?:micro|milli)?(?:lit(?:re|er)|gram)s?"
# A volume or a mass, which is an amount in "5 ml buffer" and a size in "a 5 ml tube".
AMOUNT = re.compile(rf"(?i:{_NUMBER}[\s-]?(?:{_BULK}))(?![\w/])")
# Any measure that can stand before a noun: also "3 mm", "70%", "10X" and "5 mg/ml".
MEASURE = re.compile(
    rf"(?P<number>{_NUMBER})[\s-]?(?P<unit>(?i:(?:{_BULK}|U)(?:/(?:{_BULK}))?|[µμumnc]?m|[xn]|inch)(?!\w)|[%×\"”])"
)
_PIECE = re.compile(
    rf"{MEASURE.pattern}|#\s?\d+|(?<!\S)[-−+]\d+(?:\.\d+)?|[^\W\d_]{{2,}}(?:-[^\W\d_]{{2,}})+\b|[^\W_]+(?:(?<=\d)[.,]\d+[^\W_]*)*(?:\++|[-−](?!\S))?|[,;:]"
)
# Brackets with a number or a single word may tell one thing from another: "cover (left)".
_ASIDE = re.compile(r"\s*[(\[][^)\]\d ]* [^)\]\d]*[)\]]|[™®]|(?<=\w)['’]s\b")
_PLURAL = re.compile(r"(?i)(?:(?<=sh)|(?<=ch)|(?<=ss)|(?<=x)|(?<=rus)|(?<=lens))es$|(?<![siu])(?<!len)s$")
_PORTIONS = frozenset(english.stems("volume aliquot piece drop"))
# Before a noun, these say how many, or which in this step, and never which kind.
_COUNTING = _PORTIONS.union(
    map(stem, english.DETERMINERS | english.NUMERALS.keys() - {"zero"}),
    english.stems(
        "remaining following additional extra entire whole appropriate desired resulting other single few "
        "several more further last next previous required above indicated highlighted approximately about "
        "eleven twelve rest remainder amount pair of"
    ),
)
_WITHIN_NAMES = english.PARTICLES | {"a", "first", "overnight", "through", "of", "the", "well", "can"}
_ENDING_NAMES = (english.FUNCTION_WORDS - _WITHIN_NAMES) | {",", ";", ":"}
_NO_NOUNS = english.FUNCTION_WORDS - {"well", "can"}
# To lift the edge of a board is to lift the board.
_SIDES = {
    "edge",
    "side",
    "corner",
    "top",
    "bottom",
    "end",
    "front",
    "back",
    "middle",
    "center",
    "centre",
    "portion",
}
_PARTS = _SIDES | {"tip", "part", "surface", "face", "perimeter"}  # which, alone, are things too
# These head phrases that look like things, and are times, manners or parts of the document.
_NO_THINGS = frozenset(
    english.stems(
        "time minute min second sec hour hr day night temperature temp rt speed rpm degree step picture "
        "photo image figure fig guide instruction protocol procedure process order way place total use care "
        "caution note direction position motion manner force pressure concentration volume amount number "
        "thing something anything everything yourself itself ml ul µl dark point area "
        "red black white blue green yellow"
    )
)
# A number before one of these is a size, as in "6 pin connectors".
_SIZED_BY = {
    "pin",
    "well",
    "way",
    "port",
    "channel",
    "digit",
    "pole",
    "lane",
    "volt",
    "v",
    "amp",
    "watt",
    "c",
}
_MOST_COUNTED = 20
_MOST_WORDS = 7


class Noun(NamedTuple):
    """A thing's name. All of its spellings have the same `key`, and `head` says what kind of thing it is."""

    key: str
    words: str
    head: str


@lru_cache(maxsize=1 << 16)
def noun_of(phrase: str) -> Noun | None:
    """The name in a noun phrase: "the two 3.4mm Phillips screws" has "3.4 mm Phillips screws".

    Case, spacing, hyphens and number make no difference to the key. Every size, serial and adjective does.
    """
    pieces = [_spaced(found) for found in _PIECE.finditer(_ASIDE.sub("", phrase))]
    said = pieces = list(takewhile(_is_in_a_name, _without_counts(pieces)))
    if "of" in said:
        part, whole = said[: said.index("of")], said[said.index("of") + 1 :]
        if part and singular(part[-1].lower()) in _PARTS:
            return noun_of(" ".join(whole))
        whole = _without_counts(whole)
        said, pieces = [*part, "of", *whole], [*whole, *part]  # "the lid of the box" is the box lid
    words = [p for p in pieces if p[1:] and not _is_serial(p) and p.lower() not in _NO_NOUNS]
    named = words or [piece for piece in pieces if piece[0].isalpha() and _is_serial(piece)]
    if not named or len(pieces) > _MOST_WORDS or {"of", "the"}.intersection(pieces):
        return None
    head = singular(named[-1]).lower().replace("-", "")
    if head in _SIDES or (stem(head) in _NO_THINGS and head[-2:] not in ("ng", "ed")):
        return None
    # "P1 buffer" is "buffer P1", but "pump 2 valve" is not "pump valve 2".
    codes = [_code(piece) for piece in pieces if _is_serial(piece) and not piece.isdigit()]
    rest = (head if piece is named[-1] else piece.lower() for piece in pieces if _code(piece) not in codes)
    spelled = "".join(f" {word} " if word.isdigit() else re.sub(r"-\b", "", word) for word in rest)
    return Noun("|".join([*codes, unaccented(spelled)]), " ".join(said), head)


def is_whole_name(phrase: str) -> bool:
    """Whether the phrase has nothing but a thing's name, after any "the"."""
    noun, bare = noun_of(phrase), re.sub(r"(?i)^the\s", "", phrase)
    return noun is not None and re.sub(r"[\s-]", "", bare) == noun.words.replace(" ", "").replace("-", "")


@lru_cache(maxsize=1 << 12)
def verb_key(verb: str) -> str:
    """What a verb's inflections and spellings share. A particle is part of the verb."""
    return " ".join(
        map(stem, re.sub(r"\b(re|pre|un|de)[-\s]", r"\1", verb.lower()).replace("-", " ").split())
    )


def singular(word: str) -> str:
    """A noun without its plural ending. An abbreviation such as PBS has none."""
    if len(word) < 4 or (word.isupper() and len(word) < 6):
        return word
    if word.lower().endswith("ies"):
        return re.sub(r"(?i)(?<=..)ies$", "y", word)
    return _PLURAL.sub("", word)


def _spaced(found: re.Match[str]) -> str:
    """A piece of a name, with any measure spaced as "5 ml", "70%" and "10X" are."""
    if not (unit := found["unit"]):
        return found[0]
    space = " " if "/" in unit or (unit.isalpha() and unit not in "xX") else ""
    return f"{found['number']}{space}{unit}"


def _without_counts(pieces: list[str]) -> list[str]:
    def counts(piece: str) -> bool:
        few = piece.isdecimal() and int(piece[:9]) <= _MOST_COUNTED and piece[0] != "0"
        few = few and _SIZED_BY.isdisjoint(map(str.lower, pieces[pieces.index(piece) + 1 :][:1]))
        return stem(piece.lower()) in _COUNTING or (
            few and (piece == "1" or any(singular(p) != p for p in pieces))
        )

    return list(dropwhile(counts, pieces)) or [piece for piece in pieces[-1:] if stem(piece) in _PORTIONS]


def _is_in_a_name(piece: str) -> bool:
    return piece not in _ENDING_NAMES


def _is_serial(piece: str) -> bool:
    return any(map(str.isdigit, piece))


def _code(piece: str) -> str:
    """The case of a unit counts only where it tells molar from metres."""
    plain = re.sub("[µμ]", "u", piece.replace(" ", "").replace("×", "x"))
    return plain if re.fullmatch(r"[\d.,]+[umn]?M", plain) else plain.lower()
