"""Formatted words: spans of text, each with its styles and what it refers to."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from difflib import SequenceMatcher
from enum import IntFlag, StrEnum
from itertools import groupby

from msgspec import Struct, structs
from rapidfuzz.distance import Postfix, Prefix


class Style(IntFlag):
    """How words are set. Styles combine with `|`."""

    PLAIN = 0
    BOLD = 1
    ITALIC = 2
    UNDERLINE = 4
    STRIKE = 8
    SUB = 16
    SUPER = 32
    CODE = 64


class TargetKind(StrEnum):
    """What sort of thing words refer to."""

    URL = "url"
    ANCHOR = "anchor"  # a step, heading, figure or table of the same procedure
    PROCEDURE = "procedure"


class Target(Struct, frozen=True):
    """What words refer to."""

    kind: TargetKind
    name: str


class Span(Struct, frozen=True, omit_defaults=True):
    """Words in one style. `text` reads rightly without its style: see `joined`."""

    text: str
    style: Style = Style.PLAIN
    target: Target | None = None


Spans = tuple[Span, ...]

_SIGNS = "0123456789+−=()"
_LOWER = dict(zip(_SIGNS, "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎", strict=True))
_RAISE = dict(zip(_SIGNS, "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾", strict=True))
_RAISE |= zip(
    "abcdefghijklmnoprstuvwxyzABDEGHIJKLMNOPRTUVW",
    "ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻᴬᴮᴰᴱᴳᴴᴵᴶᴷᴸᴹᴺᴼᴾᴿᵀᵁⱽᵂ",
    strict=True,
)
_SCRIPTS = {Style.SUPER: _RAISE, Style.SUB: _LOWER}
_TO_SCRIPT = {s: str.maketrans(signs | dict.fromkeys("-–", signs["−"])) for s, signs in _SCRIPTS.items()}
_FROM_SCRIPT = {s: str.maketrans({new: old for old, new in signs.items()}) for s, signs in _SCRIPTS.items()}
_ORDINAL = re.compile(r"(?:st|nd|rd|th)\s*")
_PIECES = re.compile(r"\d+(?:[.,]\d+)*|\w+|.", re.DOTALL)
_SCRIPT = Style.SUB | Style.SUPER


def plain(spans: Iterable[Span]) -> str:
    """The words without their formatting."""
    return "".join(span.text for span in spans)


def joined(spans: Iterable[Span]) -> Spans:
    """Spans in their one proper form: none is empty, and no two neighbours are alike.

    Raised and lowered characters become Unicode's own, one for one, so 10⁶ and H₂O stay so as plain text.
    """
    alike = groupby((span for span in spans if span.text), lambda span: (span.style, span.target))
    return tuple(_scripted(Span(plain(group), *key)) for key, group in alike)


def _scripted(span: Span) -> Span:
    if not (script := _script(span)) or _ORDINAL.fullmatch(text := unscripted(span)):
        return span
    return structs.replace(span, text=text.translate(_TO_SCRIPT[script]))


def _script(span: Span) -> Style:
    return Style.SUPER if span.style & Style.SUPER else span.style & Style.SUB


def unscripted(span: Span) -> str:
    """A span's text in ordinary characters, for whatever raises or lowers them itself."""
    return span.text.translate(_FROM_SCRIPT[script]) if (script := _script(span)) else span.text


def is_formatted(spans: Iterable[Span]) -> bool:
    """Whether they hold anything that their plain text does not."""
    return any(span.style or span.target for span in spans)


def sliced(spans: Iterable[Span], start: int, stop: int | None = None) -> Spans:
    """The spans of `plain(spans)[start:stop]`. Neither bound is negative."""
    found, at = [], 0
    for span in spans:
        if text := span.text[max(start - at, 0) : None if stop is None else max(stop - at, 0)]:
            found.append(structs.replace(span, text=text))
        at += len(span.text)
    return tuple(found)


def changed(spans: Spans, start: int, stop: int, change: Callable[[Span], Span]) -> Spans:
    """The spans with a change made to those between two offsets of their text."""
    return joined((*sliced(spans, 0, start), *map(change, sliced(spans, start, stop)), *sliced(spans, stop)))


def restyled(spans: Spans, start: int, stop: int, style: Style, on: bool = True) -> Spans:
    """The spans with a style put on, or taken off, between two offsets."""
    off = _SCRIPT if on and style & _SCRIPT else style

    def change(span: Span) -> Span:
        text = unscripted(span) if off & _SCRIPT else span.text
        return Span(text, span.style & ~off | (style if on else Style.PLAIN), span.target)

    return changed(spans, start, stop, change)


def retargeted(spans: Spans, start: int, stop: int, target: Target | None) -> Spans:
    """The spans with the words between two offsets referring to something, or to nothing."""
    return changed(spans, start, stop, lambda span: structs.replace(span, target=target))


def refitted(spans: Spans, text: str) -> Spans:
    """An edited text, with the formatting that its words had before. `plain` of the result is the text.

    New words are set like those that they replace or extend, but are never raised or lowered. A reference to
    an anchor whose words were edited is plain words again, or Marshal would write its number over them.
    """
    if (old := plain(spans)) == text:
        return spans
    owners = [at for at, span in enumerate(spans) for _ in span.text]
    pieces: list[tuple[int | None, Span]] = []
    edited: set[int] = set()
    for same, start, stop, new in _edits(old, text):
        if same:
            pieces += zip(dict.fromkeys(owners[start:stop]), sliced(spans, start, stop), strict=True)
            continue
        around = owners[start:stop] or owners[max(start - 1, 0) : start + 1]
        within = len(set(around)) == 1 and (start < stop or len(around) == 2)
        edited.update(around if start < stop or within else ())
        model = spans[around[0]] if around else Span("")
        pieces.append((around[0] if within else None, Span(new, model.style & ~_SCRIPT, model.target)))
    at = 0
    for owner, span in pieces:
        start, at = at, at + len(span.text)
        # "step 2" has become "step 12" or "step 2.1".
        if owner is not None and (
            text[max(start - 1, 0) : start].isdigit() or re.match(r"\.?\d", text[at : at + 2])
        ):
            edited.add(owner)

    def kept(owner: int | None, span: Span) -> Span:
        lost = owner is None or (owner in edited and span.target and span.target.kind is TargetKind.ANCHOR)
        return structs.replace(span, target=None) if lost else span

    found = joined(kept(*piece) for piece in pieces)
    # What is left of "th" would be raised, and the text is not this function's to change.
    return found if plain(found) == text else joined(_level(kept(*piece)) for piece in pieces)


def _level(span: Span) -> Span:
    return structs.replace(span, style=span.style & ~_SCRIPT)


def _edits(old: str, new: str) -> Iterable[tuple[bool, int, int, str]]:
    """Each stretch of the old text: whether it stays, its offsets, and what stands there now."""
    head = Prefix.similarity(old, new)
    tail = Postfix.similarity(old[head:], new[head:])
    before, after = (_PIECES.findall(text[head : len(text) - tail]) for text in (old, new))
    yield True, 0, head, ""
    at = head
    for tag, *bounds in SequenceMatcher(None, before, after).get_opcodes():
        start, at = at, at + _length(before[bounds[0] : bounds[1]])
        yield tag == "equal", start, at, "".join(after[bounds[2] : bounds[3]])
    yield True, at, len(old), ""


def _length(pieces: Sequence[str]) -> int:
    return sum(map(len, pieces))
