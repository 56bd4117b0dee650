"""Colours, spacing and icons, in light and dark."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from enum import Enum
from functools import cache, lru_cache
from importlib.resources import files
from pathlib import Path
from string import Template
from typing import cast

import qtawesome
from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor, QFont, QIcon, QPalette, QPixmap
from PySide6.QtWidgets import QApplication

# The one spacing scale, in pixels.
XS, S, M, L, XL = 4, 8, 12, 16, 24

ICONS = Path(str(files("marshal_resources"))) / "icons"


class Tone(Enum):
    """A colour by its job, as (light, dark)."""

    CHROME = ("#f4f5f8", "#17191f")
    SURFACE = ("#ffffff", "#1f222a")
    FILL = ("#eceef3", "#2b2f3a")
    BORDER = ("#dcdfe7", "#353a47")
    TEXT = ("#1c2030", "#e6e8ee")
    MUTED = ("#626a7d", "#9aa2b4")
    FAINT = ("#a3a9b8", "#626a7d")
    ACCENT = ("#3d5bd9", "#8ba2ff")
    BUTTON = ("#3d5bd9", "#4a66e0")
    ON_BUTTON = ("#ffffff", "#ffffff")
    TINT = ("#e4eafd", "#2c3659")
    GOOD = ("#1b7a4b", "#5fcf94")
    WARN = ("#96590a", "#f0b35a")
    WARN_TINT = ("#fdf0d9", "#40331d")
    BAD = ("#c2352f", "#ff8a80")
    BAD_TINT = ("#fde7e5", "#452524")


# Changed in place, so that the icons that hold them follow the theme.
_colours = {tone: QColor(tone.value[0]) for tone in Tone}

_ROLES = {
    QPalette.ColorRole.Window: Tone.SURFACE,
    QPalette.ColorRole.WindowText: Tone.TEXT,
    QPalette.ColorRole.Base: Tone.SURFACE,
    QPalette.ColorRole.AlternateBase: Tone.CHROME,
    QPalette.ColorRole.Text: Tone.TEXT,
    QPalette.ColorRole.PlaceholderText: Tone.MUTED,
    QPalette.ColorRole.Button: Tone.CHROME,
    QPalette.ColorRole.ButtonText: Tone.TEXT,
    QPalette.ColorRole.Highlight: Tone.BUTTON,
    QPalette.ColorRole.HighlightedText: Tone.ON_BUTTON,
    QPalette.ColorRole.Link: Tone.ACCENT,
    QPalette.ColorRole.Accent: Tone.BUTTON,
}


def colour(tone: Tone) -> QColor:
    return _colours[tone]


def apply_theme(choice: str = "system") -> None:
    """Dress the application in "light", "dark", or whichever of them the system has."""
    app = cast(QApplication, QApplication.instance())
    system_is_dark = app.styleHints().colorScheme() is Qt.ColorScheme.Dark
    dark = choice == "dark" or (choice == "system" and system_is_dark)
    values = {tone.name: tone.value[dark] for tone in Tone}
    if app.property("dark") is dark:
        return
    if app.property("dark") is None:
        app.setStyle("Fusion")
        _choose_font(app)
    app.setProperty("dark", dark)
    for tone, shade in _colours.items():
        shade.setRgba(QColor(values[tone.name]).rgba())
    palette = QPalette(colour(Tone.CHROME), colour(Tone.SURFACE))
    for role, tone in _ROLES.items():
        palette.setColor(role, colour(tone))
    app.setPalette(palette)
    size = app.font().pointSizeF()
    sizes = {"SMALL": size * 0.9, "LARGE": size * 1.15, "TITLE": size * 1.4, "HERO": size * 2.4}
    sheet = Template(Path(__file__).with_name("style.qss").read_text(encoding="utf-8"))
    app.setStyleSheet(sheet.substitute(values | sizes, ICONS=ICONS.as_posix()))


@contextmanager
def styled_afterwards() -> Iterator[None]:
    """A block in which to build many widgets. Under a style sheet, Qt restyles each at every new ancestor."""
    app = cast(QApplication, QApplication.instance())
    sheet = app.styleSheet()
    app.setStyleSheet("")
    try:
        yield
    finally:
        app.setStyleSheet(sheet)


def _choose_font(app: QApplication) -> None:
    # A desktop that names no font of its own gets Qt's stand-in, which is small and wide.
    if app.font().family() == "Sans Serif":
        app.setFont(QFont(["Inter", "Noto Sans", "Cantarell", "Sans Serif"], 10))


@cache
def icon(name: str, tone: Tone = Tone.MUTED) -> QIcon:
    """A Phosphor icon."""
    return cast(QIcon, qtawesome.icon(f"ph.{name}", color=colour(tone), color_disabled=colour(Tone.FAINT)))


def glyph(name: str, tone: Tone, size: int, ratio: float) -> QPixmap:
    """An icon ready to paint, for the views that paint many."""
    return _glyph(name, colour(tone).name(), size, ratio)


@lru_cache(maxsize=256)
def _glyph(name: str, shade: str, size: int, ratio: float) -> QPixmap:
    return cast(QIcon, qtawesome.icon(f"ph.{name}", color=shade)).pixmap(QSize(size, size), ratio)


def scaled(font: QFont, factor: float = 1.0, *, bold: bool = False) -> QFont:
    """A copy of a font, at another size or in bold."""
    font = QFont(font)
    font.setPointSizeF(font.pointSizeF() * factor)
    if bold:
        font.setWeight(QFont.Weight.DemiBold)
    return font
