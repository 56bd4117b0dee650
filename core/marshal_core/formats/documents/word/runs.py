"""The words of a Word paragraph: its runs, fields, symbols, equations and drawings."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache

from marshal_core.formats.documents.blocks import STRUCK
from marshal_core.formats.documents.glyphs import UNKNOWN, in_font, makeshift, without_fonts
from marshal_core.formats.documents.word.equations import Equation
from marshal_core.formats.documents.word.fields import Field
from marshal_core.formats.documents.word.package import Element, Relation, attribute, find, name_of
from marshal_core.formats.documents.word.styles import Looks, Styles
from marshal_core.formats.files import visible
from marshal_core.model.spans import Span, Style, Target, TargetKind

CHANGED = "Its tracked changes were accepted."
CONTENTS = "The page numbers of a table of contents are left out."
PROMPT = "The prompt of an unfilled field is left out."
# These hold nothing to see.
_MARKS = re.compile(
    r"\w*(?:Pr|PrEx|Start|End|Ref|[sS]eparator)|tblGrid|proofErr|fldData|lastRenderedPageBreak"
    r"|commentReference|pgNum|delText|delInstrText"
)
WRAPPERS = frozenset({"sdtContent", "smartTag", "customXml", "dir", "bdo", "Choice", "Fallback", "rubyBase"})
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-", "softHyphen": "\0"}


@dataclass
class Words:
    """What a paragraph holds."""

    spans: list[Span] = field(default_factory=list)
    sizes: Counter[float] = field(default_factory=Counter)
    omitted: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))  # by the reason
    doubts: list[str] = field(default_factory=list)
    pictures: list[str] = field(default_factory=list)
    boxes: list[Element] = field(default_factory=list)
    notes: list[tuple[str, str, str]] = field(default_factory=list)  # the kind, the id and the mark of each


@cache
def is_mark(name: str) -> bool:
    return bool(_MARKS.fullmatch(name))


def is_prompt(control: Element) -> bool:
    return find(control, "w:sdtPr/w:showingPlcHdr") is not None


def all_text(element: Element) -> str:
    """Every word in an element, with no regard for how it is shown."""
    paragraphs = list(element.iter("{*}p")) or [element]
    return " ".join("".join(each.itertext("{*}t", with_tail=False)) for each in paragraphs).strip()


def shown_choice(alternatives: Element) -> list[Element]:
    """The first of the forms in which something is stored, which is the one that Word shows."""
    return list(alternatives)[:1]


class RunReader:
    """Reads the paragraphs of one part in turn, since a field may run over several."""

    def __init__(self, styles: Styles, relations: Mapping[str, Relation]) -> None:
        self._styles, self._relations = styles, relations
        self._fields: list[Field] = []
        self._words, self._style, self._notes = Words(), "", 0

    def read(self, paragraph: Element, words: Words) -> None:
        """Add a paragraph's content to the words."""
        self._words, self._style = words, self._styles.of(paragraph)
        self._within(paragraph, self._styles.looks(self._style, None), "")

    def _within(self, parent: Element, looks: Looks, address: str) -> None:
        for element in parent:
            self._element(element, looks, address)

    def _element(self, element: Element, looks: Looks, address: str) -> None:
        words = self._words
        match name := name_of(element):
            case "r":
                self._within(element, self._styles.looks(self._style, element), address)
            case "t":
                self._add(in_font(element.text or "", looks.font), looks, address)
            case _ if name in _CHARACTERS:
                self._add(_CHARACTERS[name], looks, address, clean=False)
            case _ if is_mark(name) or not isinstance(element.tag, str):
                pass
            case "sym":
                code = attribute(element, "w:char")
                sign = (
                    chr(int(code, 16)) if re.fullmatch(r"(?i)(?!d[89a-f]..)[\da-f]{2,4}", code) else UNKNOWN
                )
                self._add(in_font(sign, attribute(element, "w:font")), looks, address)
            case "ins" | "moveTo":
                words.doubts.append(CHANGED)
                self._within(element, looks, address)
            case "del" | "moveFrom":
                words.doubts.append(CHANGED)
            case "hyperlink":
                link = self._relations.get(attribute(element, "r:id"))
                # Word and LibreOffice keep an address's fragment apart.
                fragment = f"#{anchor}" if (anchor := attribute(element, "w:anchor")) else ""
                self._within(element, looks, link.target + fragment if link else address)
            case "fldChar" | "instrText" | "fldSimple":
                self._field(element, looks, address)
            case "sdt" if is_prompt(element):
                words.omitted[PROMPT].append(all_text(element))
            case _ if name in WRAPPERS or name == "sdt":
                self._within(element, looks, address)
            case "AlternateContent":
                self._within(shown_choice(element), looks, address)
            case "oMath" | "oMathPara":
                equation = Equation(element)
                apart = " " if words.spans and words.spans[-1].text[-1:].isalnum() else ""
                self._add(apart + equation.text, looks, address)
                if equation.unknown:
                    words.doubts.append("A part of its equation is written without its layout.")
            case "footnoteReference" | "endnoteReference" if not looks.hidden:
                # Raised, its number would read as an exponent.
                self._notes += 1
                words.notes.append(
                    (name.removesuffix("Reference"), attribute(element, "w:id"), f"[{self._notes}]")
                )
                self._add(f" [{self._notes}]", looks._replace(style=Style.PLAIN), "")
            case "drawing" | "pict" | "object":
                self._drawing(element)
            case _:
                words.omitted[f"Word's “{name}” is not read."].append(all_text(element))
                words.doubts.append("Something that is not read stood in it.")

    def _add(self, text: str, looks: Looks, address: str, clean: bool = True) -> None:
        words = self._words
        for open_field in reversed(self._fields):
            if not open_field.separated:
                open_field.instruction += text
                return
            open_field.shown |= bool(text)
            address = address or open_field.address
        if any(open_field.name == "TOC" for open_field in self._fields):
            words.omitted[CONTENTS].append(text)
        elif looks.hidden:
            words.omitted["Hidden text is left out."].append(text)
        elif looks.style & Style.STRIKE and text.strip():
            words.omitted[STRUCK].append(text)
        else:
            text = visible(without_fonts(text)).replace("\n", " ") if clean else text
            words.sizes[looks.size] += len(text)
            target = Target(TargetKind.URL, address) if address else None
            words.spans.append(Span(*makeshift(text, looks.style & ~Style.STRIKE), target))

    def _field(self, element: Element, looks: Looks, address: str) -> None:
        stage = attribute(element, "w:fldCharType") or name_of(element)
        if stage == "begin":
            self._fields.append(Field(find(element, "w:ffData")))
        elif stage == "fldSimple":
            self._fields.append(Field(None, attribute(element, "w:instr"), separated=True))
            self._within(element, looks, address)
        elif stage == "instrText" and self._fields:
            self._add(element.text or "", looks, address)
        elif stage == "separate" and self._fields:
            self._fields[-1].separated = True
        if stage in ("end", "fldSimple") and self._fields and not (ended := self._fields.pop()).shown:
            if (drawn := ended.drawn(looks.font)) is None:
                self._words.doubts.append("A field that is not read is given as its instruction.")
            self._add(f"{{{ended.instruction.strip()}}}" if drawn is None else drawn, looks, address)

    def _drawing(self, drawing: Element) -> None:
        words, waiting, found = self._words, [drawing], False
        while waiting:
            name = name_of(element := waiting.pop())
            link = self._relations.get(attribute(element, "r:embed") or attribute(element, "r:id"))
            if name == "txbxContent":
                words.boxes.append(element)
            elif name in ("blip", "imagedata"):
                words.pictures.append(link.target if link else "that is linked, not embedded,")
            elif name == "OLEObject":
                words.omitted["An embedded object is not read."].append(element.get("ProgID", ""))
                words.doubts.append("Something that is not read stood in it.")
            elif not attribute(element, "o:hr"):
                waiting += reversed(shown_choice(element) if name == "AlternateContent" else element)
                continue
            found = True
        if not found:
            named = (each.get("descr") or each.get("name") or "" for each in drawing.iter("{*}docPr"))
            art = (each.get("string", "") for each in drawing.iter("{*}textpath"))
            words.omitted["A chart, a diagram or a drawn shape is left out."] += [" ", *named, *art]
