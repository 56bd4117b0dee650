"""One file's original beside its result, with the keys that correct a passage."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QRect, QSize, Qt, Signal
from PySide6.QtGui import QIcon, QKeySequence, QPainter, QPixmap, QShortcut
from PySide6.QtWidgets import QPushButton, QWidget

from marshal_app.ui.panels.importing.page_view import PageView
from marshal_app.ui.panels.importing.passage_lines import original_lines, result_lines, role_name
from marshal_app.ui.panels.importing.passage_view import PassageView
from marshal_app.ui.widgets.cells import paint_pill
from marshal_app.ui.widgets.controls import button, column, frame, icon_button, row, split, tabs
from marshal_app.ui.widgets.text import Label, tooltip
from marshal_app.ui.widgets.theme import XS, L, M, S, Tone, colour, scaled
from marshal_core.formats.documents import Excerpt, Role
from marshal_core.model.ontology import Ontology
from marshal_core.workspace import ImportedFile

ROLE_KEYS = {
    Role.STEP: "S",
    Role.PROSE: "P",
    Role.MATERIAL: "M",
    Role.WARNING: "W",
    Role.CAUTION: "C",
    Role.NOTE: "N",
    Role.HEADING: "H",
    Role.TITLE: "T",
    Role.LEFT_OUT: "X",
}
_HEADER_HEIGHT = 36


class Comparison(QWidget):
    """Two panes whose selections follow one another."""

    recast = Signal(object, object)  # the places of some passages in the original, and their new role

    def __init__(self, ontology: Ontology) -> None:
        super().__init__()
        self._ontology = ontology
        self._file: ImportedFile | None = None
        self._results: dict[int, int] = {}  # the result's line for each passage of the original
        self.original, self.result = PassageView("The original", True), PassageView("The result", True)
        self.pages = PageView()
        self._tabs, self._stack = tabs("Show the original", {"Passages": self.original, "Pages": self.pages})
        self._page, self._notice = Label(role="aside"), Label(role="warn")
        self._turners = [
            icon_button(f"caret-{side}", name, partial(self._turn, by), 14)
            for side, name, by in (("left", "Previous page", -1), ("right", "Next page", 1))
        ]
        self._roles = {role: self._role_button(role, key) for role, key in ROLE_KEYS.items()}
        self._name, self.summary = Label(role="strong"), Label(role="aside")
        self._tools = frame(
            row(Label("Make it", "caption"), *self._roles.values(), None, gap=XS, margin=(M, S)), "footer"
        )
        left = _pane(
            self._stack, self._name, None, self._turners[0], self._page, self._turners[1], self._tabs
        )
        right = _pane(self.result, Label("In Marshal", "strong"), None, self.summary)
        self._notice.setContentsMargins(M, XS, M, XS)
        panes = split((left, 500), (right, 500))
        panes.setStretchFactor(0, 1)
        self.setLayout(column(frame(column((panes, 1), self._notice, self._tools, gap=0, margin=1), "card")))
        self.original.chosen.connect(self._follow_original)
        self.result.chosen.connect(self._follow_result)
        self.pages.picked.connect(self.go_to)
        self.pages.turned.connect(self._show_controls)
        self._tabs.currentChanged.connect(self._change_tab)

    @property
    def excerpts(self) -> Sequence[Excerpt]:
        return self._file.document.original if self._file and self._file.document else ()

    def show_file(self, file: ImportedFile) -> None:
        """Show a file. If it is the same one after a correction, the selection stays where it is."""
        is_same = bool(self._file and self._file.source == file.source)
        self._file = file
        if not is_same:
            self.original.show_lines((), {})
            self.result.show_lines((), {})
        lines, rows = result_lines(self._ontology, file)
        self._results = {at: rows[each.place] for at, each in enumerate(self.excerpts) if each.place in rows}
        self.original.empty_text = "Nothing was left out."
        self.original.show_lines(original_lines(file), file.pictures)
        self.result.show_lines(lines, file.pictures)
        self._name.setText(file.source.name)
        has_pages = any(excerpt.page for excerpt in self.excerpts)
        self._tabs.setVisible(has_pages)
        if not is_same:
            self._tabs.setCurrentIndex(int(has_pages))
            # Running headers come first but lie on no page, so their notice would seem to be another's.
            self.original.select(
                [at for at, each in enumerate(self.excerpts) if each.page or not has_pages][:1]
            )
        self._follow_original()

    def go_to(self, passage: int) -> None:
        self.original.select([passage])
        self.original.move_to(passage, self.original.viewport().height() // 3)
        self._follow_original()
        self.take_focus()

    def take_focus(self) -> None:
        (self.result if self._shows_pages else self.original).setFocus()

    @property
    def _shows_pages(self) -> bool:
        return self._stack.currentWidget() is self.pages

    def _role_button(self, role: Role, key: str) -> QPushButton:
        pressable = button(role_name(role), partial(self._make, role), "toggle")
        pressable.setIcon(_key_cap(key, self))
        pressable.setToolTip(tooltip(f"Press {key} to make the selected passages this."))
        QShortcut(QKeySequence(key), self, autoRepeat=False).activated.connect(partial(self._make, role))
        pressable.setCheckable(True)
        return pressable

    def _make(self, role: Role) -> None:
        if self.excerpts and (selected := self.original.selected()):
            self.recast.emit(selected, role)
        self._show_controls()

    def _follow_original(self) -> None:
        current = self.original.current()
        self.result.select([self._results[at] for at in self.original.selected() if at in self._results])
        if current is not None and current in self._results:
            top = (
                self.result.top_of(self._results[current])
                if self._shows_pages
                else self.original.top_of(current)
            )
            self.result.move_to(self._results[current], top)
        self._show_selection()

    def _follow_result(self) -> None:
        if not self.excerpts:
            return
        selected, current = set(self.result.selected()), self.result.current()
        self.original.select([at for at, line in self._results.items() if line in selected])
        for at in (at for at, line in self._results.items() if line == current):
            self.original.move_to(at, self.result.top_of(self._results[at]))
        self._show_selection()

    def _change_tab(self) -> None:
        self._show_selection()
        self.original.bring_into_sight()

    def _show_selection(self) -> None:
        if self._file and self._shows_pages:
            self.pages.show_passages(self._file.source, self.excerpts, self.original.selected())
        self._show_controls()

    def _turn(self, by: int) -> None:
        self.pages.turn_to(self.pages.number + by)
        self._show_controls()

    def _show_controls(self) -> None:
        selected = [self.excerpts[at] for at in self.original.selected()] if self.excerpts else []
        self._tools.setVisible(bool(self.excerpts))
        for role, pressable in self._roles.items():
            pressable.setEnabled(bool(selected))
            pressable.setChecked({excerpt.role for excerpt in selected} == {role})
        # A page has no room for the reason, which the list of passages gives in place.
        self._notice.setText(selected[0].notice if selected else "")
        self._page.setText(f"{self.pages.number} of {self.pages.count}")
        for widget in (self._notice, self._page, *self._turners):
            widget.setVisible(self._shows_pages)
        self._turners[0].setEnabled(self.pages.number > 1)
        self._turners[1].setEnabled(self.pages.number < self.pages.count)


def _key_cap(key: str, widget: QWidget) -> QIcon:
    """A letter as it is on the keyboard."""
    picture, area = QPixmap(QSize(L, L) * (ratio := widget.devicePixelRatioF())), QRect(0, 0, L, L)
    picture.setDevicePixelRatio(ratio)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        paint_pill(painter, area, Tone.BORDER, XS)
        painter.setPen(colour(Tone.TEXT))
        painter.setFont(scaled(widget.font(), 0.8, bold=True))
        painter.drawText(area, Qt.AlignmentFlag.AlignCenter, key)
    return QIcon(picture)


def _pane(body: QWidget, *heading: QWidget | None) -> QWidget:
    bar = frame(row(*heading, margin=(M, 0)), "header")
    bar.setFixedHeight(_HEADER_HEIGHT)
    return frame(column(bar, (body, 1), gap=XS))
