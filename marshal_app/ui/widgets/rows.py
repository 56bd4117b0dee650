"""The one list of the window. It asks only for the rows in sight, and keeps its place when they change."""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from dataclasses import dataclass
from itertools import compress, count, groupby
from typing import Generic, TypeVar

from PySide6.QtCore import (
    QAbstractTableModel,
    QEvent,
    QItemSelection,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    Qt,
    Signal,
)
from PySide6.QtGui import QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QHeaderView,
    QLineEdit,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
)

from marshal_app.ui.widgets.cells import PADDING, Cell, CellLayout, paint_pill
from marshal_app.ui.widgets.controls import delayed
from marshal_app.ui.widgets.text import tooltip
from marshal_app.ui.widgets.theme import XL, XS, Tone, colour

Row = TypeVar("Row", bound=Hashable)
Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()


@dataclass(frozen=True)
class Column(Generic[Row]):
    """A column of a list.

    A column without a `width` stretches. One with an `order` sorts when its title is clicked.
    """

    title: str
    cell: Callable[[Row], Cell | str]
    width: int = 0
    order: Callable[[Row], str] | Callable[[Row], float] | None = None


class _Model(QAbstractTableModel, Generic[Row]):
    """The rows and columns, as Qt asks for them."""

    def __init__(self, view: QTableView) -> None:
        super().__init__(view)
        self.columns: Sequence[Column[Row]] = ()
        self.rows: Sequence[Row] = []

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(self.columns)

    def cell(self, index: Index) -> Cell:
        cell = self.columns[index.column()].cell(self.rows[index.row()])
        return Cell(cell) if isinstance(cell, str) else cell

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        if role == Qt.ItemDataRole.DisplayRole:
            return self.cell(index).text
        if role == Qt.ItemDataRole.AccessibleTextRole:
            return self.cell(index).accessible_text()
        return tooltip(self.cell(index).accessible_text()) if role == Qt.ItemDataRole.ToolTipRole else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> str | None:
        titled = role == Qt.ItemDataRole.DisplayRole and orientation is Qt.Orientation.Horizontal
        return self.columns[section].title if titled else None


class _Painter(QStyledItemDelegate, Generic[Row]):
    """The delegate that paints a cell over its row's selection."""

    def __init__(self, view: Rows[Row]) -> None:
        super().__init__(view)
        self.view = view

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        view = self.view
        painter.save()
        painter.setClipRect(option.rect)
        band = option.rect.adjusted(0, 1, 0, -1)
        band.setLeft(XS)
        band.setRight(view.viewport().width() - XS - 1)
        if option.state & QStyle.StateFlag.State_Selected:
            paint_pill(painter, band, Tone.TINT)
        if index.row() == view.target or (view.hasFocus() and index.row() == view.currentIndex().row()):
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(colour(Tone.ACCENT))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(band.toRectF().adjusted(0.5, 0.5, -0.5, -0.5), 6, 6)
        view.cell_layout(index.row(), index.column()).paint(painter, option.rect)
        painter.restore()


class Rows(QTableView, Generic[Row]):
    """A list of any values, which are worded and measured only while they are in sight.

    A row is as tall as its words need, and at least `lines` lines. It is its own identity.
    `chosen` tells of the user's selecting, never of the program's.
    """

    chosen = Signal()
    opened = Signal(object)

    def __init__(self, name: str, *columns: Column[Row], many: bool = False, lines: int = 1) -> None:
        super().__init__()
        self.table: _Model[Row] = _Model(self)
        self.empty_text = ""
        self.keys: dict[Qt.Key, Callable[[], object]] = {}  # which win over the window's shortcuts
        self.target = -1  # the row that a drop would land on
        self._given: Sequence[Row] = []
        self._quiet = False
        self._layouts: dict[tuple[int, int], CellLayout] | None = None  # of the painting that is under way
        self._sought: tuple[int, QTableView.ScrollHint] | None = None  # scrolled to since the last painting
        self._fitted: int | None = None  # the most rows that it grows to show
        self._refit = delayed(self, 0, self._fit_height)
        self.setAccessibleName(name)
        self.setModel(self.table)
        self.setItemDelegate(_Painter(self))
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.setSelectionBehavior(self.SelectionBehavior.SelectRows)
        self.setSelectionMode(
            self.SelectionMode.ExtendedSelection if many else self.SelectionMode.SingleSelection
        )
        self.setVerticalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(
            self.fontMetrics().height() * lines + PADDING + 2 * (lines - 1)
        )
        titles = self.horizontalHeader()
        titles.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        # Sharing the rows' selection, a header visits every selected row whenever it is painted.
        titles.setSelectionModel(QItemSelectionModel(self.table, self))
        titles.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        titles.setSortIndicatorClearable(True)
        titles.sortIndicatorChanged.connect(lambda: self.show_rows(self._given))
        self.set_columns(columns)
        self.selectionModel().selectionChanged.connect(self._tell)
        self.selectionModel().currentChanged.connect(self.viewport().update)
        self.verticalScrollBar().valueChanged.connect(self._stop_seeking)
        self.clicked.connect(self._tell)
        self.doubleClicked.connect(self._open)

    @property
    def rows(self) -> Sequence[Row]:
        return self.table.rows

    def set_columns(self, columns: Sequence[Column[Row]]) -> None:
        self.table.beginResetModel()
        self.table.columns, self.table.rows = columns, []
        self.table.endResetModel()
        titles, modes = self.horizontalHeader(), QHeaderView.ResizeMode
        titles.setVisible(any(column.title for column in columns))
        titles.setSectionsClickable(any(column.order for column in columns))
        titles.setSortIndicatorShown(titles.sectionsClickable())
        for place, column in enumerate(columns):
            titles.setSectionResizeMode(place, modes.Interactive if column.width else modes.Stretch)
            if column.width:
                titles.resizeSection(place, column.width)

    def show_rows(self, rows: Sequence[Row]) -> None:
        """Replace the rows, keeping the selection and the row at the top. The caller must not alter them."""
        self._given = rows
        rows = self._sorted(rows)
        if rows != self.rows:
            selected, current = self.selected(), self.current()
            top = self.rowAt(0) if self.verticalScrollBar().value() else -1
            heights = {self.rows[at]: self.rowHeight(at) for at in self._in_sight()} if top >= 0 else {}
            anchor, offset = next(iter(heights), None), self.rowViewportPosition(top)
            self._quiet = True
            self.table.beginResetModel()
            self.table.rows = rows
            self.table.endResetModel()
            top = min(top, len(rows) - 1)
            for at in self._places(heights):
                self.setRowHeight(at, heights[rows[at]])
                top = at if rows[at] == anchor else top
            self.updateGeometries()
            self._select(selected, current)
            position = self.verticalHeader().sectionPosition(top) - offset if top >= 0 else 0
            self.verticalScrollBar().setValue(position)
            self._stop_seeking()
        self.viewport().update()

    def follow_search(self, search: QLineEdit) -> None:
        """Let Enter in a search field carry on in the list."""

        def carry_on() -> None:
            self.setFocus()
            if self.rows and not self.selectionModel().hasSelection():
                self.selectRow(0)

        search.returnPressed.connect(carry_on)

    def fit_rows(self, most: int | None = None) -> None:
        """Be exactly as tall as the rows or the first few, for a short list on a page that scrolls."""
        if most is None:
            self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._fitted = len(self.rows) if most is None else most
        if self.isVisible():
            self.measure(range(self._fitted))
        self._fit_height()

    def cell_layout(self, place: int, column: int) -> CellLayout:
        layouts = {} if self._layouts is None else self._layouts
        if (place, column) not in layouts:
            cell = self.table.cell(self.table.index(place, column))
            layouts[place, column] = CellLayout(cell, self.font(), self.columnWidth(column))
        return layouts[place, column]

    def height_of(self, place: int) -> int:
        """The height that a row needs."""
        cells = (self.cell_layout(place, column).height for column in range(len(self.table.columns)))
        return max((self.verticalHeader().defaultSectionSize(), *cells))

    def measure(self, places: range) -> bool:
        """Give those of the rows that exist the heights that they need. Returns whether any changed."""
        heights = {at: self.height_of(at) for at in places if 0 <= at < len(self.rows)}
        changed = [at for at, height in heights.items() if height != self.rowHeight(at)]
        for at in changed:
            self.setRowHeight(at, heights[at])
        return bool(changed)

    def scrollTo(
        self, index: Index, hint: QTableView.ScrollHint = QTableView.ScrollHint.EnsureVisible
    ) -> None:
        super().scrollTo(index, hint)
        self._sought = index.row(), hint

    def _stop_seeking(self) -> None:
        self._sought = None

    def _in_sight(self) -> range:
        last = self.rowAt(self.viewport().height())
        return range(max(self.rowAt(0), 0), last + 1 if last >= 0 else len(self.rows))

    def _measure_in_sight(self) -> None:
        """New heights move the rows, so one that was just scrolled to is scrolled to again."""
        sought = self._sought
        while self.measure(self._in_sight()):
            self._refit.start()
            if sought:
                self.updateGeometries()
                self.scrollTo(self.table.index(sought[0], 0), sought[1])
        self._stop_seeking()

    def _fit_height(self) -> None:
        if self._fitted is not None:
            self.setFixedHeight(sum(map(self.rowHeight, range(min(self._fitted, len(self.rows))))))

    def selected(self) -> list[Row]:
        selection = self.selectionModel().selection()
        spans = sorted((span.top(), span.bottom()) for span in map(selection.at, range(selection.count())))
        return list(dict.fromkeys(row for top, bottom in spans for row in self.rows[top : bottom + 1]))

    def current(self) -> Row | None:
        index = self.currentIndex()
        return self.rows[index.row()] if index.isValid() else None

    def select(self, rows: Collection[Row]) -> None:
        """Select those of the rows that are here, and bring the first into sight."""
        if set(rows) != set(self.selected()):
            self._select(rows, next(iter(rows), None))
            self.bring_into_sight()

    def current_in_sight(self) -> bool:
        return self.viewport().rect().intersects(self.visualRect(self.currentIndex()))

    def bring_into_sight(self) -> None:
        area, room = self.visualRect(self.currentIndex()), self.viewport().rect()
        far = not room.adjusted(0, -area.height(), 0, area.height()).intersects(area)
        self.scrollTo(
            self.currentIndex(), self.ScrollHint.PositionAtCenter if far else self.ScrollHint.EnsureVisible
        )

    def _select(self, rows: Iterable[Row], current: Row | None) -> None:
        self._quiet = True
        selection, last = QItemSelection(), len(self.table.columns) - 1
        for _, run in groupby(enumerate(self._places(set(rows))), lambda pair: pair[1] - pair[0]):
            places = [place for _, place in run]
            selection.select(self.table.index(places[0], 0), self.table.index(places[-1], last))
        commands = QItemSelectionModel.SelectionFlag
        self.setAutoScroll(False)
        for place in self._places({current} - {None}):
            self.selectionModel().setCurrentIndex(self.table.index(place, 0), commands.NoUpdate)
        self.setAutoScroll(True)
        self.selectionModel().select(selection, commands.ClearAndSelect)
        self._quiet = False

    def _places(self, wanted: Collection[Row | None]) -> list[int]:
        return list(compress(count(), map(wanted.__contains__, self.rows))) if wanted else []

    def _sorted(self, rows: Sequence[Row]) -> Sequence[Row]:
        titles, columns = self.horizontalHeader(), self.table.columns
        place = titles.sortIndicatorSection()
        if not 0 <= place < len(columns) or (order := columns[place].order) is None:
            return rows
        return sorted(rows, key=order, reverse=titles.sortIndicatorOrder() is Qt.SortOrder.DescendingOrder)

    def _tell(self) -> None:
        if not self._quiet:
            self.chosen.emit()

    def _open(self) -> None:
        if (current := self.current()) is not None:
            self.opened.emit(current)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() is QEvent.Type.ShortcutOverride:
            event.setAccepted(Qt.Key(event.key()) in self.keys)
            return event.isAccepted()
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key(event.key())
        if key in self.keys:
            self.keys[key]()
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._open()
        elif key in (Qt.Key.Key_Home, Qt.Key.Key_End) and self.rows:
            self.setCurrentIndex(self.table.index(0 if key is Qt.Key.Key_Home else len(self.rows) - 1, 0))
        elif event.text().isalnum() and not event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            event.ignore()
        else:
            super().keyPressEvent(event)

    def keyboardSearch(self, search: str) -> None:
        """Qt's own would ask for the text of every row. The search fields do this job."""

    def paintEvent(self, event: QPaintEvent) -> None:
        self._layouts = {}
        try:
            self._measure_in_sight()
            super().paintEvent(event)
        finally:
            self._layouts = None
        if not self.rows:
            with QPainter(self.viewport()) as painter:
                painter.setPen(colour(Tone.MUTED))
                area = self.viewport().rect().adjusted(XL, 0, -XL, 0)
                painter.drawText(
                    area, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, self.empty_text
                )


def listing(name: str, lines: Sequence[Cell | str]) -> Rows[int]:
    """A list that is only read."""
    view: Rows[int] = Rows(name)
    relist(view, lines)
    return view


def relist(view: Rows[int], lines: Sequence[Cell | str]) -> None:
    """Replace the lines of a `listing`."""
    view.set_columns([Column("", lines.__getitem__)])
    view.show_rows(range(len(lines)))
