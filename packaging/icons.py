"""The program's icon, drawn from its one SVG."""

from __future__ import annotations

from importlib.resources import files
from pathlib import Path

from PySide6.QtCore import QSize
from PySide6.QtGui import QImageReader

SOURCE = Path(str(files("marshal_resources") / "icons" / "marshal.svg"))


def draw(target: Path, size: int) -> Path:
    """In the format that the suffix names: .png, .ico or .icns."""
    reader = QImageReader(str(SOURCE))
    reader.setScaledSize(QSize(size, size))
    target.parent.mkdir(parents=True, exist_ok=True)
    if not reader.read().save(str(target)):
        raise OSError(f"Qt cannot write {target}.")
    return target
