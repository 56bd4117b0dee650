"""An export as lines, each a paragraph, a table or a picture, and where in the procedure each came from."""

from __future__ import annotations

import hashlib
import re
from enum import StrEnum
from typing import NamedTuple

from msgspec import Struct, structs

from marshal_core.formats.checklists.sheet import SIGNS
from marshal_core.model.procedures import Place, StepKind
from marshal_core.model.spans import Spans, plain, sliced
from marshal_core.model.tables import Table

_SIGN = re.compile(
    rf"[⚠▲\ufe0f\s]*(?:({'|'.join(kind.upper() for kind in SIGNS)})\b:?|(?i:({'|'.join(SIGNS)}):))\s*"
)


class Part(StrEnum):
    """What a line of an export shows."""

    GENERATED = "generated"  # Marshal's own words, such as the status or a fault
    TITLE = "title"
    NUMBER = "number"
    OWNER = "owner"
    PURPOSE = "purpose"
    WORDS = "words"
    TABLE = "table"
    MATERIALS = "materials"
    PICTURE = "picture"


FIELDS = (Part.TITLE, Part.NUMBER, Part.OWNER, Part.PURPOSE)


class Origin(Struct, frozen=True, omit_defaults=True, array_like=True):
    """Where a line came from. Materials have a place for each row, after `skipped` rows of names."""

    part: Part = Part.GENERATED
    places: tuple[Place, ...] = ()
    picture: str = ""
    skipped: int = 0


class SeenLine(Struct, frozen=True, omit_defaults=True):
    """A line as it is read from a file, without its tick box, its number or its sign.

    `kind` is what it looks like: any step is free text. `indent` is in CSS pixels, and `column` counts the
    actors' columns from 1. `picture` is a digest.
    """

    kind: StepKind = StepKind.PROSE
    spans: Spans = ()
    indent: int = 0
    level: int = 0  # of a heading
    column: int = 0
    table: Table | None = None
    picture: str = ""

    @property
    def is_blank(self) -> bool:
        return not (self.table or self.picture or plain(self.spans).strip())


class SeenFile(NamedTuple):
    """A file's lines, its pictures by their digests, and sentences on all else that it holds."""

    lines: list[SeenLine]
    pictures: dict[str, bytes]
    remarks: list[str]


class Written(NamedTuple):
    """An export, with an origin for each line that its reader will see."""

    data: bytes
    origins: list[Origin]


def section_origin(heading: str) -> Origin:
    """The origin of a section above or below the steps."""
    return Origin(next((part for part in FIELDS if part == heading.lower()), Part.GENERATED))


def digest(picture: bytes) -> str:
    """What a picture is known by."""
    return hashlib.sha256(picture).hexdigest()[:16]


def with_sign(line: SeenLine) -> SeenLine:
    """The line as a warning, a caution or a note, if it begins with the word."""
    if not (found := _SIGN.match(plain(line.spans))):
        return line
    kind = StepKind((found[1] or found[2]).lower())
    return structs.replace(line, kind=kind, spans=sliced(line.spans, found.end()))
