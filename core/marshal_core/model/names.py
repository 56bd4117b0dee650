"""Names: what kind of thing they denote, which are legal, and the words in them."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Container, Iterable
from enum import StrEnum
from functools import lru_cache
from itertools import count
from typing import NamedTuple


class Kind(StrEnum):
    """What sort of thing a name stands for.

    Each kind has its own names: a category and an instance may both be called "tool".
    """

    CATEGORY = "category"
    INSTANCE = "instance"
    PREDICATE = "predicate"
    ACTION = "action"
    PROCEDURE = "procedure"


class Ref(NamedTuple):
    """A name with its kind."""

    kind: Kind
    name: str


_RESERVED = frozenset({"and", "or", "not", "imply", "when", "forall", "exists", "either", "object", "number"})
_FORBIDDEN = re.compile(r"""[\s\x00-\x1f();"'<>{}|\\^`#=,%]|^[?:.+*/-]|\?(?=\w)""")
_NUMBER = re.compile(r"\d+(\.\d*)?(e-?\d+)?", re.IGNORECASE)
_SPELLED_OUT = str.maketrans(
    {"µ": "u", "ß": "ss", "ø": "o", "Ø": "O", "æ": "ae", "œ": "oe", "ł": "l", "Ł": "L"}
)
_WORD = re.compile(r"[A-Z]+(?![^\W\dA-Z_])|[^\W\d_][^\W\dA-Z_]*|\d+")


def name_fault(name: str) -> str | None:
    """Why a new name could not be written to PDDL and RDF alike, if it could not."""
    if not name:
        return "A name cannot be empty."
    if name.lower() in _RESERVED:
        return f"“{name}” is a reserved word."
    if _NUMBER.fullmatch(name):
        return "A name cannot be a number."
    if found := _FORBIDDEN.search(name):
        return f"A name cannot have {'a space' if found[0].isspace() else f'“{found[0]}”'} there: “{name}”."
    return None


def file_name_fault(name: str) -> str | None:
    """Why a procedure's name could not be its file's name on every system, if it could not."""
    if found := re.search(r'[\x00-\x1f/\\:*?"<>|]|^\.', name):
        return f"A procedure's name cannot have “{found[0]}” there: “{name}”."
    if re.match(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", name, re.IGNORECASE):
        return f"Windows does not let a file be called “{name}”."
    return "That name is too long for a file." if len(name.encode(errors="replace")) > 200 else None


def legal_name(text: str) -> str:
    """The nearest legal name to what somebody typed: "Pompe à eau (2)" gives "Pompe_a_eau_2"."""
    if name_fault(text) is None and text.isascii():
        return text
    plain = unaccented(unicodedata.normalize("NFKC", text.translate(_SPELLED_OUT)))
    name = re.sub(r"[^\w-]+", "_", plain).strip("_-")
    return name if name_fault(name) is None else f"n_{name}"


def plain_name(text: str) -> str:
    """A legal name without the punctuation or the leading digit that planners refuse."""
    name = re.sub(r"[^\w-]+", "_", legal_name(text)).lstrip("_-")
    return legal_name(name if name[:1].isalpha() else f"n_{name}")


def free_name(stem: str, *taken: Container[str]) -> str:
    """The stem, or else the first of stem_2, stem_3 and so on that is free. `taken` are in lower case."""
    names = (f"{stem}_{number}" if number > 1 else stem for number in count(1))
    return next(name for name in names if not any(name.lower() in known for known in taken))


@lru_cache(maxsize=1 << 16)
def words(name: str) -> tuple[str, ...]:
    """The lower-case words and numbers in a name: "GPSAntenna_2b" has gps, antenna, 2 and b."""
    return tuple(word.lower() for word in _WORD.findall(unaccented(name)))


def unaccented(text: str) -> str:
    """The text without its accents."""
    if text.isascii():
        return text
    return unicodedata.normalize("NFC", re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", text)))


def run_together(words: Iterable[str]) -> str:
    """A key that is the same for every way of spacing a name, as long as its numbers stay apart."""
    return "".join([f" {word.lstrip('0')} " if word.isdigit() else word for word in words])
