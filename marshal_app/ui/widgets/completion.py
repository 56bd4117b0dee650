"""Fields that find things as one types."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Generic, cast

from PySide6.QtCore import QEvent, QObject, QStringListModel, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QAbstractItemView, QApplication, QCompleter, QLineEdit, QWidget

from marshal_app.ui.widgets.cells import Cell
from marshal_app.ui.widgets.controls import boxed, column, search_field
from marshal_app.ui.widgets.rows import Column, Row, Rows

_ENTER = (Qt.Key.Key_Return, Qt.Key.Key_Enter)
_UNDOING = (QKeySequence.StandardKey.Undo, QKeySequence.StandardKey.Redo)


class CompletingField(QLineEdit):
    """A field that offers completions.

    Down shows the offers, Tab takes the first, and Enter takes the marked one or else what was typed.
    """

    entered = Signal()

    def __init__(self, name: str, offers: Callable[[str], Sequence[str]], hint: str = "") -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setPlaceholderText(hint)
        self._offers = offers
        self._offered = QStringListModel(self)
        self._completer = QCompleter(self._offered, self)
        self._completer.setCompletionMode(QCompleter.CompletionMode.UnfilteredPopupCompletion)
        self._completer.setWidget(self)
        self._completer.activated.connect(self.setText)
        self.popup = cast(QAbstractItemView, self._completer.popup())
        self.textEdited.connect(self.offer)

    def offer(self) -> None:
        self._offered.setStringList(list(self._offers(self.text())[:50]))
        if self._offered.rowCount():
            area = self.rect()
            area.setWidth(min(max(area.width(), self.popup.sizeHintForColumn(0) + 24), 480))
            self._completer.complete(area)
            self.popup.setCurrentIndex(self._offered.index(-1))
        else:
            self.popup.hide()

    def event(self, event: QEvent) -> bool:
        # In an empty field, undo means the entry that was just made, not the typing of it.
        claiming = event.type() is QEvent.Type.ShortcutOverride and not self.text()
        if claiming and isinstance(event, QKeyEvent) and any(map(event.matches, _UNDOING)):
            return False
        if isinstance(event, QKeyEvent) and event.type() is QEvent.Type.KeyPress:
            if event.key() == Qt.Key.Key_Tab and self.popup.isVisible():
                self._take(max(self.popup.currentIndex().row(), 0))
            elif event.key() in _ENTER:
                self._take(self.popup.currentIndex().row() if self.popup.isVisible() else -1)
                self.entered.emit()
                event.accept()
                return True
            elif event.key() == Qt.Key.Key_Down and not self.popup.isVisible():
                self.offer()
                return True
        return super().event(event)

    def _take(self, place: int) -> None:
        self.popup.hide()
        if place >= 0:
            self.setText(self._offered.stringList()[place])


class SearchList(QWidget, Generic[Row]):
    """A search field over a list, whose selection moves with the arrow keys while one types."""

    def __init__(
        self,
        name: str,
        find: Callable[[str], Sequence[Row]],
        cell: Callable[[Row], Cell | str],
        lines: int = 1,
    ) -> None:
        super().__init__()
        self._find = find
        self.search = search_field(name)
        self.list: Rows[Row] = Rows("Matches", Column("", cell), lines=lines)
        self.list.empty_text = "Nothing matches."
        self.list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setLayout(column(self.search, boxed(self.list)))
        self.setFocusProxy(self.search)
        self.search.installEventFilter(self)
        self.search.textChanged.connect(self.refresh)
        self.refresh()

    def refresh(self) -> None:
        self.list.show_rows(self._find(self.search.text()))
        self.list.select(self.list.rows[:1])
        self.list.scrollToTop()
        self.list.chosen.emit()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        moves = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown, *_ENTER)
        if isinstance(event, QKeyEvent) and event.type() is QEvent.Type.KeyPress and event.key() in moves:
            QApplication.sendEvent(self.list, event)
            return True
        return False
