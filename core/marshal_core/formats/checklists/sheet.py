"""A procedure as it is laid out for printing, which HTML, PDF, Word and Markdown all set."""

from __future__ import annotations

import locale
import os
import re
import subprocess
import sys
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from marshal_core.formats.procedures.pictures import Picture
from marshal_core.model.procedures import STRUCTURES, Place, Step, StepKind, spans_of
from marshal_core.model.spans import Spans, Target, TargetKind, plain, sliced
from marshal_core.model.tables import Table, extents

MARGIN = 15  # at each side, in millimetres
# In CSS pixels: the room for a tick box or a bullet, and for the label of a section.
BOX_WIDTH, LABEL_WIDTH = 20, 110
_SHORT_COLUMN = 170
MOST_UPRIGHT_COLUMNS = 3
BOX, BULLET, BLANK = "☐", "•", "_" * 14
# Each notice has a sign and a word, so that neither colour nor shading is needed to tell them apart.
SIGNS = {StepKind.WARNING: "⚠ WARNING", StepKind.CAUTION: "▲ CAUTION", StepKind.NOTE: "NOTE"}
# The frame's width, and the paper and ink of the heading.
FRAMES = {StepKind.WARNING: (3, "#b00020", "#ffffff"), StepKind.CAUTION: (2, "#ffd54f", "#000000")}
ACCENT, GREY, RULE, TINT = "#1f3a5f", "#555555", "#c4c9d0", "#f0f2f5"
HEADING_POINTS = (13.5, 11.5, 10.5)
STEP_NUMBER = re.compile(r"\d+(?:\.\d+)*[a-z]?\.?")
ITEM, AMOUNT, PART = "Item", "Quantity", "Part number"

_SAFE_ADDRESS = re.compile(r"(?i)(?:https?://|ftp://|mailto:)\S")
# Where Letter is used, as POSIX names the country and as Windows does.
_LETTER_LANDS = re.compile(
    r"_(US|CA|MX|PR|BZ|CL|CO|CR|GT|NI|PA|PH|SV|VE|United States|Canada|Mexico|Puerto Rico|Belize|Chile"
    r"|Colombia|Costa Rica|Guatemala|Nicaragua|Panama|Philippines|El Salvador|Venezuela)\b"
)

Section = tuple[str, list[str]]


class Paper(NamedTuple):
    """A size of paper, with its name in CSS. Sizes are in millimetres."""

    name: str
    width: float
    height: float


A4, LETTER = Paper("A4", 210, 297), Paper("letter", 215.9, 279.4)


def local_paper() -> Paper:
    """The size that the user's country prints on."""
    named = filter(None, map(os.environ.get, ("LC_ALL", "LC_PAPER", "LANG")))
    return LETTER if _LETTER_LANDS.search(next(named, "") or _system_locale()) else A4


def _system_locale() -> str:
    if sys.platform == "darwin":  # Finder starts a program with no locale.
        asking = ["/usr/bin/defaults", "read", "-g", "AppleLocale"]
        return subprocess.run(asking, capture_output=True, text=True, check=False).stdout
    return locale.setlocale(locale.LC_CTYPE)


class ChecklistItem(NamedTuple):
    """A step or another passage. `alerts` are its waivers and faults, each with a heading.

    A writer that leaves out `alerts`, `details`, `blank`, `cells` or `table` loses faults, limits or amounts.
    A value in them has no-break spaces.
    """

    place: Place
    kind: StepKind
    number: str
    indent: int  # in CSS pixels
    spans: Spans
    heads: bool  # it leads other steps
    time: str
    details: list[str]
    blank: str
    alerts: list[tuple[str, str]]
    pictures: dict[str, Picture]
    stays_with_next: bool  # on one page
    anchor: str = ""
    level: int = 0  # of a heading, from 1
    marker: str = ""  # of an item in a list of prose or materials
    table: Table | None = None
    cells: tuple[tuple[str, str], ...] = ()  # of a material in a table: each further column, and its words
    opens: bool = False  # that table

    @property
    def text(self) -> str:
        return plain(self.spans)

    @property
    def box(self) -> str:
        """Its tick box, if any. Words that lead other steps may be work too, as in "Weigh out 50 mg"."""
        return BOX if self.number and (self.blank or self.kind not in STRUCTURES) else ""

    @property
    def hang(self) -> int:
        """How far its words stand from its indent."""
        if self.number:
            return BOX_WIDTH + number_width(self.number)
        return max(BOX_WIDTH, 8 + 7 * len(self.marker)) if self.marker else 0

    def frame(self, room: int) -> tuple[int, int]:
        """The greatest width and height of its pictures."""
        return max(room - self.indent - self.hang - 20, 40), 340 if self.kind is StepKind.FIGURE else 300


# An entry or nothing for each column, or one entry across them all.
Row = Sequence[ChecklistItem | None]


def entries(rows: Iterable[Row]) -> Iterator[ChecklistItem]:
    """The entries of some rows, in reading order."""
    return (entry for row in rows for entry in row if entry)


class Checklist(NamedTuple):
    """A procedure laid out for printing. `columns` names the actors, if it has any and not too many."""

    title: str
    number: str
    status: str
    draft: bool
    before: list[Section]
    columns: list[str]
    rows: list[Row]
    after: list[Section]
    paper: Paper

    @property
    def landscape(self) -> bool:
        return len(self.columns) > MOST_UPRIGHT_COLUMNS

    @property
    def page(self) -> tuple[float, float]:
        """Across and down, in millimetres."""
        _, width, height = self.paper
        return (height, width) if self.landscape else (width, height)

    @property
    def width(self) -> int:
        """The width within the margins, in CSS pixels."""
        return int((self.page[0] - 2 * MARGIN) / 25.4 * 96)

    @property
    def running_title(self) -> str:
        return " · ".join(filter(None, (self.number, " ".join(self.title.split()))))

    def parts(self) -> Iterator[tuple[bool, list[Row]]]:
        """The rows in runs, each with whether it stands under the actors' columns."""
        starts = [at for at, row in enumerate(self.rows) if _begins_section(row)]
        for start, stop in pairwise((0, *starts, len(self.rows))):
            rows = self.rows[start:stop]
            steps = [at for at, row in enumerate(rows) if any(entry and entry.number for entry in row)]
            first = steps[0] if steps and self.columns else len(rows)
            while 0 < first < len(rows) and all(e is None or e.kind in SIGNS for e in rows[first - 1]):
                first -= 1
            yield from (part for part in ((False, rows[:first]), (True, rows[first:])) if part[1])


def _begins_section(row: Row) -> bool:
    """Whether it is a heading that is outside any step."""
    return bool(len(row) == 1 and row[0] and row[0].level and not row[0].indent)


def number_width(number: str) -> int:
    """Room for two digits at its own level, so that the text does not shift at step 10."""
    above, dot, own = number.rpartition(".")
    return 10 + 7 * len(f"{above}{dot}{own:>2}")


def address(target: Target | None) -> str:
    """Where a printout's link leads. An address that could run a program or open a file leads nowhere."""
    if target and target.kind is TargetKind.ANCHOR:
        return "#a_" + re.sub(r"[^A-Za-z0-9]", "_", target.name)[:36]
    return (
        target.name if target and target.kind is TargetKind.URL and _SAFE_ADDRESS.match(target.name) else ""
    )


def bookmark(entry: ChecklistItem) -> str:
    """The name that links to an entry use, in a form that Word allows."""
    return address(Target(TargetKind.ANCHOR, entry.anchor))[1:] if entry.anchor else ""


def column_widths(table: Table, room: int) -> list[int]:
    """Each column's width. A small table is narrower than the page, and long words keep their room."""
    least, most = ([40] * len(table.rows[0]) for _ in range(2))
    for _, column, _, columns, spans in extents(table):
        text = plain(spans)
        word, line = (max(map(_text_width, parts), default=0) for parts in (text.split(), text.split("\n")))
        for at in range(column, column + columns):
            least[at] = max(least[at], (18 + min(word, 280)) // columns)
            most[at] = max(most[at], least[at], (20 + min(line, 700)) // columns)
    if sum(least) >= room:
        # The longest words break first.
        limit = next(
            (cap for cap in range(max(least), 0, -1) if sum(min(cap, each) for each in least) <= room), 1
        )
        return [min(limit, each) for each in least]
    # A short column, such as one of names or times, is not wrapped to make way for long ones.
    short = [high if high <= _SHORT_COLUMN else low for low, high in zip(least, most, strict=True)]
    if sum(short) <= room:
        least = short
    share = min((room - sum(least)) / (sum(most) - sum(least) or 1), 1)
    return [low + int(share * (high - low)) for low, high in zip(least, most, strict=True)]


def _text_width(text: str) -> int:
    """About how wide it is printed. Capitals, as in a part number or a sequence, are wider."""
    return int(6.5 * len(text) + 2.5 * sum(map(str.isupper, text)))


def material_widths(entry: ChecklistItem, room: int) -> list[int]:
    """The widths of the columns of a table of materials."""
    return [room - room // 5 * len(entry.cells), *[room // 5] * len(entry.cells)]


def without_sign(step: Step) -> Spans:
    """A step's words, less the "Warning:" that they may begin with, since its sign says that already."""
    word = step.kind in SIGNS and re.match(rf"(?i)\s*{step.kind}\s*[:!]\s*(?=\S)", step.text)
    return sliced(spans_of(step), word.end()) if word else spans_of(step)
