"""Steps on the clipboard: whole for Marshal, and as a numbered list for other programs."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

import msgspec
from PySide6.QtCore import QBuffer, QMimeData
from PySide6.QtGui import QImage, QImageWriter

from marshal_app.ui.panels.procedures.looks import labelled
from marshal_app.ui.screens.procedures.rows import Row
from marshal_core.authoring.lines import nested
from marshal_core.authoring.typing_buffer import LINE_BREAK
from marshal_core.model.procedures import Step, numbers

_STEPS = "application/x-marshal-steps"


def packed(rows: Sequence[Row]) -> QMimeData:
    """The rows as clipboard data."""
    steps, data, listed = nested([row.line for row in rows]), QMimeData(), []
    for row, (place, number) in zip(rows, numbers(steps).items(), strict=True):
        text = labelled(row.step, row.text.replace(LINE_BREAK, " "))
        listed.append("    " * (len(place) - 1) + (f"{number}. {text}" if number else text))
    data.setText("\n".join(listed))
    data.setData(_STEPS, msgspec.json.encode(steps))
    return data


def png(image: QImage) -> bytes:
    buffer = QBuffer()
    QImageWriter(buffer, b"png").write(image)
    return bytes(buffer.data().data())


def unpacked(data: QMimeData) -> tuple[Step, ...]:
    """The steps on the clipboard, if Marshal put them there."""
    with suppress(msgspec.DecodeError):
        return msgspec.json.decode(bytes(data.data(_STEPS).data()), type=tuple[Step, ...])
    return ()
