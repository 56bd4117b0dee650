"""Buttons, fields and layouts, in the theme's looks and spacing."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping

from PySide6.QtCore import QObject, QPoint, QSize, Qt, QTimer
from PySide6.QtGui import QCursor
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLayout,
    QLineEdit,
    QMenu,
    QProgressBar,
    QPushButton,
    QScrollArea,
    QSplitter,
    QStackedWidget,
    QTabBar,
    QVBoxLayout,
    QWidget,
)

from marshal_app.ui.widgets.commands import dispatch
from marshal_app.ui.widgets.text import Label, no_mnemonic, shortened, tooltip
from marshal_app.ui.widgets.theme import XS, L, S, Tone, icon

# None stands for empty space that stretches; a number beside a part is its stretch.
Part = QWidget | QLayout | tuple[QWidget | QLayout, int] | None
Margin = int | tuple[int, int]


def row(*parts: Part, gap: int = S, margin: Margin = 0) -> QBoxLayout:
    """A layout of the parts from left to right."""
    return _filled(QHBoxLayout(), parts, gap, margin)


def column(*parts: Part, gap: int = S, margin: Margin = 0) -> QBoxLayout:
    """A layout of the parts from the top down."""
    return _filled(QVBoxLayout(), parts, gap, margin)


def _filled(layout: QBoxLayout, parts: Iterable[Part], gap: int, margin: Margin) -> QBoxLayout:
    across, down = (margin, margin) if isinstance(margin, int) else margin
    layout.setContentsMargins(across, down, across, down)
    layout.setSpacing(gap)
    for part in parts:
        item, stretch = part if isinstance(part, tuple) else (part, 0)
        if item is None:
            layout.addStretch(1)
        elif isinstance(item, QLayout):
            layout.addLayout(item, stretch)
        else:
            layout.addWidget(item, stretch)
    return layout


def frame(layout: QLayout, role: str = "") -> QFrame:
    """A widget that holds a layout. Every `role` here is a look that style.qss defines."""
    holder = QFrame()
    holder.setProperty("role", role)
    holder.setLayout(layout)
    return holder


def boxed(rows: QWidget) -> QFrame:
    """A list with a border around it."""
    return frame(column(rows, margin=(0, XS)), "card")


def header(title: str, *parts: Part) -> QFrame:
    """The bar at the top of a screen."""
    bar = frame(row(Label(title, "title"), *parts, gap=L, margin=(L, 0)), "header")
    bar.setFixedHeight(52)
    return bar


def button(text: str, run: Callable[[], object], role: str = "", symbol: str = "") -> QPushButton:
    """A button that does not take the keyboard when it is clicked."""
    pressable = QPushButton(no_mnemonic(shortened(text)))
    pressable.setProperty("role", role)
    pressable.setAccessibleName(text)
    pressable.setAutoDefault(False)
    pressable.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    if shortened(text) != text:
        pressable.setToolTip(tooltip(text))
    if symbol:
        pressable.setIcon(icon(symbol, Tone.ON_BUTTON if role == "primary" else Tone.MUTED))
    pressable.clicked.connect(lambda: dispatch(pressable, run))
    return pressable


def retitle(pressable: QPushButton, text: str) -> None:
    """Change what a button says, for a screen reader too."""
    pressable.setText(no_mnemonic(text))
    pressable.setAccessibleName(text)


def icon_button(symbol: str, name: str, run: Callable[[], object], size: int = 18) -> QPushButton:
    """A button without text. `name` is its tooltip, and what a screen reader says."""
    pressable = button("", run, "quiet", symbol)
    pressable.setIconSize(QSize(size, size))
    pressable.setAccessibleName(name)
    pressable.setToolTip(tooltip(name))
    return pressable


def pop_up(parent: QWidget, offers: Mapping[str, Callable[[], object]], at: QPoint | None = None) -> None:
    """A menu at a point of the screen, or at the pointer."""
    menu = QMenu(parent)
    runs = {menu.addAction(no_mnemonic(shortened(title))): run for title, run in offers.items()}
    chosen = runs.get(menu.exec(at or QCursor.pos()))
    menu.deleteLater()
    if chosen:
        dispatch(parent, chosen)


def field(name: str, hint: str = "", text: str = "") -> QLineEdit:
    """A line to type in. `name` is what a screen reader says."""
    line = QLineEdit(text)
    line.setAccessibleName(name)
    line.setPlaceholderText(hint)
    return line


def search_field(name: str) -> QLineEdit:
    line = field(name, name)
    line.addAction(icon("magnifying-glass"), QLineEdit.ActionPosition.LeadingPosition)
    line.setClearButtonEnabled(True)
    return line


def choice(name: str, options: Iterable[str] = ()) -> QComboBox:
    """A drop-down list."""
    box = QComboBox()
    box.setAccessibleName(name)
    box.addItems(list(options))
    box.setMaxVisibleItems(16)
    return box


def tabs(name: str, pages: dict[str, QWidget]) -> tuple[QTabBar, QStackedWidget]:
    """A tab bar and the pages that it turns, apart so that the bar can share a row."""
    bar, stack = QTabBar(), QStackedWidget()
    bar.setAccessibleName(name)
    bar.setDrawBase(False)
    bar.setExpanding(False)
    bar.setUsesScrollButtons(False)
    for title, page in pages.items():
        bar.addTab(title)
        stack.addWidget(page)
    bar.currentChanged.connect(stack.setCurrentIndex)
    return bar, stack


def split(*panes: tuple[QWidget, int], down: bool = False, growing: int = -1) -> QSplitter:
    """A splitter of panes with their first sizes. Only the `growing` one takes up more room."""
    splitter = QSplitter(Qt.Orientation.Vertical if down else Qt.Orientation.Horizontal)
    splitter.setHandleWidth(1)
    splitter.setChildrenCollapsible(False)
    for pane, _ in panes:
        splitter.addWidget(pane)
    splitter.setStretchFactor(growing % len(panes), 1)
    splitter.setSizes([size for _, size in panes])
    return splitter


class Slot(QWidget):
    """A place whose contents are rebuilt as a whole."""

    def __init__(self) -> None:
        super().__init__()
        self._layout = column()
        self._contents: QWidget | None = None
        self.setLayout(self._layout)

    def fill(self, layout: QLayout) -> None:
        if self._contents is not None:
            self._layout.removeWidget(self._contents)
            self._contents.hide()
            self._contents.deleteLater()
        self._contents = frame(layout)
        self._layout.addWidget(self._contents)
        self._contents.show()


def scrolling(*parts: Part, gap: int = L, margin: Margin = L) -> QScrollArea:
    """A column of the parts that scrolls up and down."""
    area = QScrollArea()
    area.setWidgetResizable(True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setWidget(frame(column(*parts, None, gap=gap, margin=margin), "clear"))
    return area


def section(caption: str, *parts: Part) -> QBoxLayout:
    """A column of the parts under a caption."""
    return column(Label(caption, "caption"), *parts, gap=XS)


def progress_bar(name: str, width: int = 0, maximum: int = 100) -> QProgressBar:
    """A bar without text. With no `width` it stretches, and with a `maximum` of 0 it only shows activity."""
    bar = QProgressBar(maximum=maximum, textVisible=False)
    bar.setAccessibleName(name)
    if width:
        bar.setFixedWidth(width)
    return bar


def delayed(parent: QObject, milliseconds: int, run: Callable[[], object]) -> QTimer:
    """A timer that calls `run` once, that long after it was last started."""
    timer = QTimer(parent, singleShot=True, interval=milliseconds)
    timer.timeout.connect(run)
    return timer
