"""Word's styles, and the formatting that a paragraph or a run has through them (ECMA-376, 17.7)."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple

from marshal_core.formats.documents.glyphs import is_fixed_width
from marshal_core.formats.documents.word.package import (
    Element,
    attribute,
    children,
    find,
    is_on,
    name_of,
    value,
    whole,
)
from marshal_core.model.spans import Style

# A character style switches these over, where its paragraph's style has them on.
_TOGGLES = ("b", "i", "strike", "vanish")
# In half points. Text that was pasted from a PDF is often off its line by less.
_LEAST_RISE = 3


class Looks(NamedTuple):
    """How a run is shown."""

    style: Style
    font: str
    size: float
    hidden: bool


class Styles:
    """A document's styles."""

    def __init__(self, root: Element | None) -> None:
        self._styles = {attribute(each, "w:styleId"): each for each in children(root, "w:style")}
        self._defaults = _settings(find(root, "w:docDefaults/w:rPrDefault/w:rPr"))
        usual = (
            name
            for name, each in self._styles.items()
            if is_on(attribute(each, "w:default")) and attribute(each, "w:type") == "paragraph"
        )
        self._usual = next(usual, "")
        self.ancestry, self._looks = cache(self._ancestry), cache(self._resolved)

    def of(self, paragraph: Element) -> str:
        """The id of a paragraph's style."""
        return name if (name := value(paragraph, "w:pPr/w:pStyle") or "") in self._styles else self._usual

    def names(self, style: str) -> list[str]:
        """The names of a style and of those that it is based on, in lower case."""
        return [(value(each, "w:name") or "").lower() for each in self.ancestry(style)]

    def looks(self, paragraph_style: str, run: Element) -> Looks:
        return self._looks(paragraph_style, tuple(_settings(find(run, "w:rPr")).items()))

    def _ancestry(self, name: str) -> list[Element]:
        styles: list[Element] = []
        while (style := self._styles.get(name)) is not None and style not in styles:
            styles.append(style)
            name = value(style, "w:basedOn") or ""
        return styles

    def _inherited(self, style: str) -> dict[str, str]:
        settings = (_settings(find(each, "w:rPr")) for each in reversed(self.ancestry(style)))
        return {name: setting for each in settings for name, setting in each.items()}

    def _resolved(self, paragraph_style: str, own: Sequence[tuple[str, str]]) -> Looks:
        outer, inner = self._inherited(paragraph_style), self._inherited(dict(own).get("rStyle", ""))
        toggled = {
            name: "1" if is_on(outer[name]) != is_on(inner[name]) else "0"
            for name in _TOGGLES
            if name in outer and name in inner
        }
        return _looks(self._defaults | outer | inner | toggled | dict(own))


def inherited(lineage: Sequence[Element], path: str) -> str | None:
    """The first value that any of a paragraph and its styles has at a path."""
    return next((found for element in lineage if (found := value(element, path)) is not None), None)


def first_indent(lineage: Sequence[Element | None]) -> int:
    """Where a paragraph's first line begins, or its number, in twentieths of a point."""
    margins = [found for element in lineage if (found := find(element, "w:pPr/w:ind")) is not None]
    lefts = (attribute(each, "w:left") or attribute(each, "w:start") for each in margins)
    hanging = next(filter(None, (attribute(each, "w:hanging") for each in margins)), "")
    return max(whole(next(filter(None, lefts), "")) - whole(hanging), 0)


def _settings(properties: Element | None) -> dict[str, str]:
    found = {}
    for each in children(properties):
        if (name := name_of(each)) != "rFonts":
            found[name] = attribute(each, "w:val") or "1"
        elif font := attribute(each, "w:asciiTheme") or attribute(each, "w:ascii"):
            found[name] = font
    return found


def _looks(settings: Mapping[str, str]) -> Looks:
    font, rise = settings.get("rFonts", "").lower(), whole(settings.get("position"))
    height = settings.get("vertAlign")
    styles = {
        Style.BOLD: is_on(settings.get("b")),
        Style.ITALIC: is_on(settings.get("i")),
        Style.UNDERLINE: settings.get("u", "none") != "none",
        Style.STRIKE: is_on(settings.get("strike")) or is_on(settings.get("dstrike")),
        Style.SUPER: height == "superscript" or (height != "subscript" and rise >= _LEAST_RISE),
        Style.SUB: height == "subscript" or (height != "superscript" and rise <= -_LEAST_RISE),
        Style.CODE: is_fixed_width(font),
    }
    style = Style(sum(style for style, on in styles.items() if on))
    return Looks(style, font, whole(settings.get("sz"), 20) / 2, is_on(settings.get("vanish")))
