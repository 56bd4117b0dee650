"""Characters whose meaning lies in their font, as ordinary text."""

from __future__ import annotations

import re

from marshal_core.model.spans import Style

UNKNOWN = "\ufffd"  # stands for a sign that cannot be written as text

_PRIVATE = 0xF000  # Word and PDF viewers also give a symbol font's codes this much higher.
# For each font, the codes at which runs of its signs begin. Ornaments are given as plain signs.
_SIGNS = {
    "symbol": {
        0x20: " !∀#∃%&∋()*+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_",
        0x60: "‾αβχδεφγηιϕκλµνοπθρστυϖωξψζ{|}~",
        0xA0: "€ϒ′≤/∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂·÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑",
    },
    "wingdings": {
        0x43: "👍👎☜☞☝☟✋☺😐☹💣☠",
        0x6C: "●○■☐☐☐☐♦♦◆❖♦☒",
        0x80: "⓪①②③④⑤⑥⑦⑧⑨⑩⓿❶❷❸❹❺❻❼❽❾❿",
        0x9E: "·•▪○○○◉◎○▪☐",
        0xAB: "★",
        0xD8: "➢",
        0xDF: "←→↑↓↖↗↙↘←→↑↓↖↗↙↘⇦⇨⇧⇩⬄⇳",
        0xFB: "✗✓☒☑",
    },
    "wingdings 2": {0x4F: "✗✓☒☑☒☒", 0x69: "⓪①②③④⑤⑥⑦⑧⑨⑩", 0x95: "••●●○○", 0xA2: "■☐"},
    "wingdings 3": {0x21: "←→↑↓↖↗↙↘", 0x50: "↻↺", 0x66: "←→↑↓↖↗↙↘↔↕▲▼△▽◀▶◁▷"},
    "webdings": {0x61: "✓", 0x63: "☐", 0x72: "✗"},
}
_FONTS = {
    font: {0x20: " "} | {first + at: sign for first, signs in runs.items() for at, sign in enumerate(signs)}
    for font, runs in _SIGNS.items()
}
_FIXED_WIDTH = re.compile(r"courier|consolas|menlo|monaco|mono(?!type)|lucida ?console|^(?:cm|sf)tt")
_UNDERLINED = {"<": "≤", ">": "≥", "+": "±"}
_CODE = re.compile("[\x20-\xff\uf020-\uf0ff]")
# The signs of the Symbol font that are in a quantity, and are no bullet in another font.
_STRAYS = re.compile("\uf06d(?=\\w)|[\uf0a3\uf0b0\uf0b1\uf0b3\uf0b4]")
_UNREADABLE = re.compile("[\ue000-\uf8ff\ufffd]")


def in_font(text: str, font: str) -> str:
    """The text as a font shows it: in the Symbol font, "mL" reads "µL"."""
    if (signs := _FONTS.get(font.lower())) is None:
        return text
    return _CODE.sub(lambda found: signs.get(ord(found[0]) % _PRIVATE, UNKNOWN), text)


def without_fonts(text: str) -> str:
    """Text that was copied from a PDF or from Word, with its symbols restored."""
    # Some PDFs give every dash as a soft hyphen, and to drop that would make 2550 of 25-50.
    text = re.sub("\xad(?=\\d)", "-", text)
    return _STRAYS.sub(lambda found: in_font(found[0], "symbol"), text)


def makeshift(text: str, style: Style) -> tuple[str, Style]:
    """A run with the sign that it stands for: ≤ for an underlined <, and ° for a raised o."""
    if len(sign := text.strip()) == 1:
        if sign in _UNDERLINED and style & Style.UNDERLINE:
            return text.replace(sign, _UNDERLINED[sign]), style & ~Style.UNDERLINE
        if sign in "oO°º" and style & Style.SUPER:
            return text.replace(sign, "°"), style & ~Style.SUPER
    return text, style


def is_fixed_width(font: str) -> bool:
    """Whether a font's name, in lower case, is that of one in which code is set."""
    return bool(_FIXED_WIDTH.search(font))


def has_unknown_sign(text: str) -> bool:
    """Whether a character in it means nothing without a font that is not known."""
    return bool(_UNREADABLE.search(text))
