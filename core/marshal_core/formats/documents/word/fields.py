"""What Word shows for a field, which may differ from the result that is stored with it."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from itertools import pairwise

from marshal_core.formats.documents.glyphs import in_font
from marshal_core.formats.documents.word.package import (
    Element,
    attribute,
    children,
    find,
    is_on,
    value,
    whole,
)

# These show nothing where they stand, or only the page's number.
_SILENT = {"XE", "TC", "TA", "RD", "SET", "ASK", "PRIVATE", "ADVANCE", "ADDIN", "PAGE", "NUMPAGES", "PRINT"}
_FORMS = {"FORMTEXT", "HYPERLINK", "TOC", "SHAPE", "EMBED", "INCLUDEPICTURE"}
_ARGUMENT = re.compile(r'"([^"]*)"|(\S+)')
_FRACTION = re.compile(r"\\f\s*\(([\w.]+)[,;]([\w.]+)\)", re.IGNORECASE)


@dataclass
class Field:
    """A field that is being read: first its instruction, and then its result."""

    form: Element | None = None
    instruction: str = ""
    separated: bool = False
    shown: bool = False
    _words: list[str] = field(default_factory=list)

    @property
    def words(self) -> list[str]:
        """Those of its whole instruction."""
        self._words = self._words or [a or b for a, b in _ARGUMENT.findall(self.instruction)] or [""]
        return self._words

    @property
    def name(self) -> str:
        return self.words[0].upper()

    @property
    def address(self) -> str:
        """Where its result leads, outside the document."""
        leads = self.name == "HYPERLINK" and self.words[1:] and not self.words[1].startswith("\\")
        fragment = next((f"#{name}" for switch, name in pairwise(self.words) if switch == "\\l"), "")
        return self.words[1] + fragment if leads else ""

    def drawn(self, font: str) -> str | None:
        """What Word draws where no result is stored, or None if that is not known."""
        if self.name == "SYMBOL":
            return self._symbol(font)
        if self.name == "FORMDROPDOWN":
            choices = find(self.form, "w:ddList")
            entries = [attribute(entry, "w:val") for entry in children(choices, "w:listEntry")]
            chosen = whole(value(choices, "w:result") or value(choices, "w:default"))
            return entries[chosen] if 0 <= chosen < len(entries) else None
        if self.name == "FORMCHECKBOX":
            box = find(self.form, "w:checkBox")
            return "☒" if is_on(value(box, "w:checked", "1") or value(box, "w:default", "1")) else "☐"
        if self.name == "EQ" and (parts := _FRACTION.fullmatch(self.instruction.strip()[2:].strip())):
            return f" {parts[1]}/{parts[2]}"
        if self.name in ("MACROBUTTON", "GOTOBUTTON"):
            return " ".join(self.words[2:])
        is_hidden = self.name == "SEQ" and "\\h" in self.words
        return "" if self.name in _SILENT | _FORMS or is_hidden else None

    def _symbol(self, font: str) -> str | None:
        words = [word.lower() for word in self.words]
        if not (found := re.fullmatch(r"0x([\da-f]{2,4})|(\d{2,4})", "".join(words[1:2]))):
            return None
        code = int(found[1], 16) if found[1] else int(found[2])
        font = words[words.index("\\f") + 1] if "\\f" in words[:-1] else font
        if "\\u" in words or code > 255 or in_font(chr(code), font) != chr(code):
            return in_font(chr(code), font)
        return bytes([code]).decode("cp1252", "replace")
