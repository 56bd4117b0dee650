"""How large a file may be. docs/reference/ontology-files.md lists these, with the limits on nesting."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

from marshal_core.model.errors import FileError
from marshal_core.model.ontology import Ontology


class Limit(NamedTuple):
    """The most of something that a file may have."""

    most: int
    unit: str
    advice: str = "Split it."

    def check(self, path: Path, count: int) -> None:
        if count > self.most:
            raise FileError(path, f"The file is over the limit of {self.most:,} {self.unit}. {self.advice}")


class Size(NamedTuple):
    """The most megabytes that a file may have."""

    megabytes: int
    when: str = ""

    def check(self, path: Path, size: int) -> None:
        if size > self.megabytes << 20:
            limit = f"{self.megabytes} MB {self.when}".strip()
            raise FileError(path, f"The file is over the limit of {limit}. Split it.")


ANY_FILE = Size(128)
PDDL = Limit(3_000_000, "words and lists")
PLAN = Size(4)
TRIPLES = Limit(1_000_000, "triples")
EXPANDED = Size(128, "with its abbreviations written out")
JSON_VALUES = Limit(4_000_000, "JSON values")
STATEMENTS = Limit(2_000_000, "lines")
PROCEDURE = Size(16)
LINES = Limit(500_000, "lines")
STEPS = Limit(20_000, "steps")
DOCUMENT = Size(4)
PARAGRAPHS = Limit(20_000, "paragraphs")
PAGES = Limit(1_000, "pages")
PDF_WORDS = Limit(600_000, "words")
TABLE_BORDERS = Limit(100_000, "table cells")
XML_TAGS = Limit(1_000_000, "XML tags")
UNPACKED = Size(256, "when unpacked")
SPREADSHEET = Size(50)
CELLS = Limit(2_000_000, "cells", "Split it, or delete stray cells far from the table.")
HIERARCHY = Limit(100, "levels of categories", "Check which category is under which.")
SETTINGS = Limit(20_000, "characters", "Shorten it.")


def check_hierarchy(path: Path, ontology: Ontology) -> None:
    """Raise FileError if the categories go too deep.

    Each category keeps a set of its ancestors, so a long chain would take the square of its length.
    """
    level = {name for name, parents in ontology.categories.items() if not parents}
    seen, depth = set(level), 0
    while level:
        HIERARCHY.check(path, depth := depth + 1)
        level = {child for name in level for child in ontology.children(name)} - seen
        seen |= level


def check_json(path: Path, data: bytes) -> None:
    """Raise FileError if JSON has too many values, before it is decoded.

    The commas within its strings count too, which leaves room enough.
    """
    JSON_VALUES.check(path, data.count(b",") + data.count(b"[") + data.count(b"{"))
