"""Characters whose meaning lies in their font or their height, as plain text."""

from __future__ import annotations

import re

_PRIVATE = 0xF000  # Word and PDF viewers also give a symbol font's codes this much higher.
_FONTS = {
    "symbol": str.maketrans(
        "abcdefghiklmnpqrstuwxyzDFGLPQSWY£¥¬®³´¸¹»×Ò",
        "αβχδεφγηικλµνπθρστυωξψζΔΦΓΛΠΘΣΩΨ≤∞←→≥×÷≠≈·®",
    ),
    "wingdings": str.maketrans("opqr¨àèüþ", "☐☐☐☐☐→→✓☑"),
}
_RAISED = str.maketrans("0123456789+-−–", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻")
# The signs of the Symbol font that are in a quantity, and are no bullet in another font.
_STRAYS = re.compile("\uf06d(?=\\w)|[\uf0a3\uf0b0\uf0b1\uf0b3\uf0b4]")


def in_font(text: str, font: str) -> str:
    """The text as a font shows it: in the Symbol font, "mL" reads "µL"."""
    if (signs := _FONTS.get(font.lower())) is None:
        return text
    return re.sub("[\uf020-\uf0ff]", lambda found: chr(ord(found[0]) - _PRIVATE), text).translate(signs)


def without_fonts(text: str) -> str:
    """Text that was copied from a PDF or from Word, with its symbols restored."""
    # Some PDFs give every dash as a soft hyphen, and to drop that would make 2550 of 25-50.
    text = re.sub("\xad(?=\\d)", "-", text)
    return _STRAYS.sub(lambda found: in_font(found[0], "symbol"), text)


def raised(text: str) -> str:
    """A superscript, so that 10⁶ does not become 106."""
    if text.strip() in ("o", "O"):  # a makeshift degree sign
        return text.replace(text.strip(), "°")
    return f"^({text})" if re.search(r"\d[.,]\d|[^\W\d]\d|\d[^\W\d]", text) else text.translate(_RAISED)
