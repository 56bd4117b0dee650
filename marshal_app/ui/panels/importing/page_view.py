"""A PDF's own pages, with its passages marked on them."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QImage, QMouseEvent, QPainter, QPaintEvent, QPen, QResizeEvent
from PySide6.QtWidgets import QScrollArea, QWidget

from marshal_app.ui.widgets.controls import delayed
from marshal_app.ui.widgets.theme import XL, Tone, colour
from marshal_core.formats.documents import Excerpt, Role
from marshal_core.model.errors import MarshalError
from marshal_core.model.procedures import full_text

if TYPE_CHECKING:
    from marshal_core.formats.page_images import PageImage


class PageView(QScrollArea):
    """One page at a time, as wide as the view. It is drawn on a thread, which `close_thread` ends."""

    picked = Signal(int)  # the passage that was clicked
    turned = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.number, self.count = 0, 0
        self._path = Path()
        self._sheet = _Sheet(self)
        self._thread = ThreadPoolExecutor(1, "pages")
        self._coming: Future[PageImage] | None = None
        self._poll, self._resized = QTimer(self, interval=15), delayed(self, 100, self._draw)
        self._poll.timeout.connect(self._receive)
        self.setAccessibleName("The original's pages")
        self.setWidget(self._sheet)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)

    @property
    def boxes(self) -> dict[int, QRectF]:
        """Where the passages are on the page that is shown."""
        return self._sheet.boxes

    def show_passages(self, path: Path, excerpts: Sequence[Excerpt], selected: Collection[int]) -> None:
        """Go to the first selected passage."""
        self._sheet.excerpts, self._sheet.selected = excerpts, selected
        is_new, self._path = path != self._path, path
        number = next(
            (excerpts[at].page for at in selected if excerpts[at].page), 1 if is_new else self.number
        )
        if is_new or number != self.number:
            self.turn_to(number)
        self._reveal()

    def turn_to(self, number: int) -> None:
        self.number, self._sheet.boxes = number, {}
        self.verticalScrollBar().setValue(0)
        self._draw()

    def close_thread(self) -> None:
        self._poll.stop()
        self._resized.stop()
        self._thread.shutdown(cancel_futures=True)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._resized.start()

    def _draw(self) -> None:
        if self._coming:
            self._coming.cancel()
        if self.number:
            on_it = {
                at: full_text(e.content) for at, e in enumerate(self._sheet.excerpts) if e.page == self.number
            }
            width = round(self.viewport().width() * self.devicePixelRatioF())
            self._coming = self._thread.submit(_drawn, self._path, self.number, width, on_it)
            self._poll.start()

    def _receive(self) -> None:
        if not (self._coming and self._coming.done()):
            return
        self._poll.stop()
        try:
            self.count = (page := self._coming.result()).pages
            self._sheet.show_page(page)
        except MarshalError as error:
            self._sheet.show_trouble(str(error))
        self._reveal()
        self.turned.emit()

    def _reveal(self) -> None:
        if box := next((self.boxes[at] for at in self._sheet.selected if at in self.boxes), None):
            self.ensureVisible(0, round(box.center().y()), 0, round(box.height() / 2) + 2 * XL)
        self._sheet.update()


def _drawn(path: Path, number: int, width: int, passages: dict[int, str]) -> PageImage:
    from marshal_core.formats.page_images import page_image

    return page_image(path, number, width, passages)


class _Sheet(QWidget):
    """A page with its marks. Paper is white in any theme, so they have the light theme's colours."""

    def __init__(self, view: PageView) -> None:
        super().__init__()
        self._view, self._image, self._trouble = view, QImage(), ""
        self.excerpts: Sequence[Excerpt] = ()
        self.selected: Collection[int] = ()
        self.boxes: dict[int, QRectF] = {}

    def show_page(self, page: PageImage) -> None:
        ratio = self.devicePixelRatioF()
        image = QImage(page.pixels, page.width, page.height, 3 * page.width, QImage.Format.Format_RGB888)
        self._image, self._trouble = image.copy(), ""
        self._image.setDevicePixelRatio(ratio)
        self.boxes = {
            at: QRectF(left / ratio, top / ratio, (right - left) / ratio, (low - top) / ratio).adjusted(
                -3, -2, 3, 2
            )
            for at, (left, top, right, low) in page.boxes.items()
        }
        self.resize(self._image.deviceIndependentSize().toSize())

    def show_trouble(self, trouble: str) -> None:
        self._image, self._trouble = QImage(), trouble
        self.resize(self._view.viewport().size())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        hit = [at for at, box in self.boxes.items() if box.contains(event.position())]
        if hit:
            self._view.picked.emit(min(hit, key=lambda at: self.boxes[at].height()))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setPen(colour(Tone.MUTED))
            painter.drawText(
                self.rect(), Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, self._trouble
            )
            painter.drawImage(0, 0, self._image)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for at, box in self.boxes.items():
                excerpt, is_selected = self.excerpts[at], at in self.selected
                is_lost = excerpt.role is Role.LEFT_OUT
                if not (is_lost or excerpt.notice or is_selected):
                    continue
                shade = QColor(
                    (Tone.BAD if is_lost else Tone.WARN if excerpt.notice else Tone.ACCENT).value[0]
                )
                edge = (
                    QPen(QColor(Tone.ACCENT.value[0]), 2)
                    if is_selected
                    else QPen(shade, 1, Qt.PenStyle.DashLine)
                )
                if is_lost:
                    painter.setPen(shade)
                    painter.drawLine(box.bottomLeft(), box.topRight())
                shade.setAlphaF(0.14)
                painter.setPen(edge)
                painter.setBrush(shade)
                painter.drawRoundedRect(box, 3, 3)
