"""Small copies of the pictures in steps."""

from __future__ import annotations

from pathlib import Path

from PySide6.QtCore import QBuffer, QSize, Qt
from PySide6.QtGui import QImageIOHandler, QImageReader, QPixmap

from marshal_core.formats.files import read_bytes


def picture_size(path: Path) -> QSize:
    """A picture's size when it is upright, without decoding it. Invalid if the file is no picture."""
    file = QBuffer()
    file.setData(read_bytes(path))
    reader = QImageReader(file)
    is_turned = reader.transformation() & QImageIOHandler.Transformation.TransformationRotate90
    return reader.size().transposed() if is_turned else reader.size()


def read_thumbnail(path: Path, box: QSize, ratio: float) -> QPixmap:
    """A picture scaled to fit a box.

    Null if the file is no picture. Python reads it, since Qt cannot open a path that is not UTF-8.
    """
    file = QBuffer()
    file.setData(read_bytes(path))
    reader = QImageReader(file)
    reader.setAutoTransform(True)
    fitted = box * ratio, Qt.AspectRatioMode.KeepAspectRatio
    reader.setScaledSize(reader.size().scaled(*fitted) * 2)
    if (image := reader.read()).isNull():
        return QPixmap()
    thumbnail = QPixmap.fromImage(image.scaled(*fitted, Qt.TransformationMode.SmoothTransformation))
    thumbnail.setDevicePixelRatio(ratio)
    return thumbnail
