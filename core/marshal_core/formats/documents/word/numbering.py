"""The numbers and bullets that Word shows beside paragraphs (ECMA-376, 17.9)."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from marshal_core.formats.documents.glyphs import in_font
from marshal_core.formats.documents.markers import numeral
from marshal_core.formats.documents.word.package import Element, attribute, children, find, value, whole
from marshal_core.formats.documents.word.styles import inherited

_LEVELS = 9
_NUMERALS = {"lowerLetter": "a", "upperLetter": "A", "lowerRoman": "i", "upperRoman": "I", "decimal": "1"}


class Label(NamedTuple):
    """What stands beside a list's item, with the item's level and that level's definition."""

    text: str
    level: int = 0
    definition: Element | None = None
    notice: str = ""


class _List(NamedTuple):
    """Lists that share a definition count on from one another, except at a level that one starts again."""

    definition: str
    levels: dict[int, Element]
    restarts: dict[int, int]


class Numbering:
    """A document's lists, and how far each has counted."""

    def __init__(self, root: Element | None) -> None:
        definitions = {attribute(each, "w:abstractNumId"): each for each in children(root, "w:abstractNum")}
        by_style = {value(each, "w:styleLink"): name for name, each in definitions.items()}
        self._lists: dict[str, _List] = {}
        self._counts: dict[str, dict[int, int]] = defaultdict(dict)
        for instance in children(root, "w:num"):
            name = value(instance, "w:abstractNumId") or ""
            if style := value(definitions.get(name), "w:numStyleLink"):
                name = by_style.get(style, name)
            levels = {_level(each): each for each in children(definitions.get(name), "w:lvl")}
            restarts = {}
            for override in children(instance, "w:lvlOverride"):
                if (level := find(override, "w:lvl")) is not None:
                    levels[_level(override)] = level
                if (start := value(override, "w:startOverride")) is not None:
                    restarts[_level(override)] = whole(start)
            self._lists[attribute(instance, "w:numId")] = _List(name, levels, restarts)

    def label(self, lineage: Sequence[Element]) -> Label:
        """Count a paragraph, which is given with its styles."""
        listed = self._lists.get(inherited(lineage, "w:pPr/w:numPr/w:numId") or "")
        if listed is None:
            return Label("")
        styles = {attribute(style, "w:styleId") for style in lineage[1:]}
        linked = (at for at, level in listed.levels.items() if value(level, "w:pStyle") in styles)
        at = min(max(whole(inherited(lineage, "w:pPr/w:numPr/w:ilvl"), next(linked, 0)), 0), _LEVELS - 1)
        if (level := listed.levels.get(at)) is None:
            return Label("•", at)
        counts, pattern = self._count(listed, at), value(level, "w:lvlText") or ""
        if value(level, "w:numFmt") == "bullet":
            shown = in_font(pattern, attribute(find(level, "w:rPr/w:rFonts"), "w:ascii")).strip()
            return Label(shown if len(shown) > 1 else "•", at, level)
        legal, unknown = find(level, "w:isLgl") is not None, []

        def number(found: re.Match[str]) -> str:
            count = counts.get(depth := int(found[1]) - 1, 1)
            form = "decimal" if legal else value(listed.levels.get(depth), "w:numFmt") or "decimal"
            if form not in (*_NUMERALS, "decimalZero", "none", "bullet"):
                unknown.append(f"Its number is in a form that is not read ({form}), and is given in digits.")
            if form == "decimalZero":
                return f"{count:02}"
            return "" if form in ("none", "bullet") else numeral(count, _NUMERALS.get(form, "1"))

        return Label(re.sub(r"%([1-9])", number, pattern).strip(), at, level, "".join(unknown[:1]))

    def _count(self, listed: _List, at: int) -> dict[int, int]:
        counts = self._counts[listed.definition]
        for depth in range(at + 1):
            if depth in listed.restarts:
                counts[depth] = listed.restarts.pop(depth)
            elif depth not in counts:
                counts[depth] = whole(value(listed.levels.get(depth), "w:start"))
            elif depth == at:
                counts[depth] += 1
        for depth in [depth for depth in counts if depth > at]:
            if at < whole(value(listed.levels.get(depth), "w:lvlRestart"), depth):
                del counts[depth]
        return counts


def _level(element: Element) -> int:
    return whole(attribute(element, "w:ilvl"))
