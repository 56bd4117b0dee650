"""One procedure being edited: its header, outline, flow diagram and step details, with their commands."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPoint, Qt, QTimer, Signal
from PySide6.QtGui import QResizeEvent, QTextCursor
from PySide6.QtWidgets import QTextEdit, QWidget

from marshal_app.ui.panels.procedures.flow import Flow
from marshal_app.ui.panels.procedures.looks import KINDS
from marshal_app.ui.screens.procedures import step_commands
from marshal_app.ui.screens.procedures.confirmation import (
    CONFIRM_KEY,
    NEXT_READING_KEY,
    Confirmation,
    KeyHints,
)
from marshal_app.ui.screens.procedures.details import StepDetails
from marshal_app.ui.screens.procedures.editor import Editor
from marshal_app.ui.screens.procedures.find_bar import FindBar
from marshal_app.ui.screens.procedures.formatting import REFER_KEYS, Formatting
from marshal_app.ui.screens.procedures.header import HeaderForm
from marshal_app.ui.screens.procedures.input import OutlineInput
from marshal_app.ui.screens.procedures.outline import OutlineView
from marshal_app.ui.screens.procedures.pasting import Pasting
from marshal_app.ui.screens.procedures.table_editor import TableEditor
from marshal_app.ui.screens.procedures.toolbar import Toolbar, pop_up_commands
from marshal_app.ui.session.session import Session
from marshal_app.ui.widgets.commands import Command
from marshal_app.ui.widgets.controls import column, frame, split
from marshal_core.authoring.table_edits import blank_table
from marshal_core.model.procedures import CONTENT, Place, Step, StepKind, targets_of

_KIND_KEYS = {
    StepKind.TEXT: "Alt+0",
    StepKind.ACTION: "Alt+1",
    StepKind.VERIFY: "Alt+2",
    StepKind.RECORD: "Alt+3",
    StepKind.WAIT: "Alt+4",
    StepKind.NOTE: "Alt+5",
    StepKind.CAUTION: "Alt+6",
    StepKind.WARNING: "Alt+7",
    StepKind.IF: "Alt+8",
    StepKind.REPEAT: "Alt+9",
    StepKind.HEADING: "Alt+Shift+H",
    StepKind.PROSE: "Alt+Shift+P",
    StepKind.MATERIAL: "Alt+Shift+M",
    StepKind.CODE: "Alt+Shift+C",
}
_PASSAGES = CONTENT | {StepKind.HEADING}
_TOOLS = ("Ctrl+B", "Ctrl+I", "Ctrl+=", "Ctrl++")  # the keys of the styles that have a button
_ROOM_FOR_FLOW = 900


class Document(QWidget):
    """The open procedure's widgets, put together."""

    moved = Signal()  # the caret, or the step under it

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.header = HeaderForm(session)
        self.view = view = OutlineView(session, self.header)
        self.editor = editor = Editor(view)
        self.tables = TableEditor(editor)
        self.formatting = Formatting(self.tables)
        self.pasting = Pasting(self.formatting)
        self.input = OutlineInput(self.pasting)
        self.find_bar, self.flow = FindBar(self.formatting), Flow(session.checks)
        self.details, self.confirmation = StepDetails(editor), Confirmation(editor)
        self.hints = KeyHints(self.confirmation)
        styles = [command for command in self.formatting.commands() if command.shortcut in _TOOLS]
        self._bar = bar = Toolbar(
            self._kinds(), styles, self._additions, self._movements(), self.toggle_details
        )
        self._flow_is_chosen = False
        self.sides = split((frame(column(bar, self.find_bar, view, gap=0)), 470), (self.flow, 230), growing=0)
        self.sides.setStretchFactor(0, 3)
        self.sides.setStretchFactor(1, 2)
        self.setLayout(column(split((self.sides, 360), (self.details, 240), down=True, growing=0)))
        self.details.hide()
        self._idle = QTimer(self, interval=2)
        self._idle.timeout.connect(self._prepare)
        for text in (view, self.tables.view):
            text.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
            text.customContextMenuRequested.connect(partial(self._offer_changes, text))
        self.tables.changed.connect(self._follow_caret)
        view.moved.connect(self._follow_caret)
        self.input.kinds_wanted.connect(self._offer_kinds)
        self.input.details_wanted.connect(self.open_details)
        self.pasting.pictures_pasted.connect(self.details.attach)
        self.header.finished.connect(view.setFocus)
        self.details.closed.connect(self.close_details)
        self.details.listed.connect(self._list_another, Qt.ConnectionType.QueuedConnection)
        self.flow.chosen.connect(self.go)

    @property
    def name(self) -> str:
        return self.editor.name

    def open(self, name: str) -> None:
        self.tables.close()
        self.header.show_procedure(name)
        self.flow.current, self.flow.moved = None, False
        self.editor.open(name)
        self._show_rest()

    def put_away(self) -> None:
        """Let go of a procedure that is gone, so that nothing is committed to it."""
        self.header.fields.turn_to(None)
        self.details.fields.turn_to(None)

    def refresh(self, name: str) -> None:
        """Show the same procedure again, which may have a new name."""
        self.editor.name = name
        self.header.show_procedure(name, renamed=True)
        self.editor.refresh()
        self._show_rest()

    def go(self, place: Place) -> None:
        self.view.setFocus()
        self.view.go(place)

    def show_flow(self, shown: bool) -> None:
        self._flow_is_chosen = True
        self._show_flow(shown)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Until the author chooses, the diagram shows only where it leaves the words room enough."""
        if not self._flow_is_chosen and (self.width() >= _ROOM_FOR_FLOW) == self.flow.isHidden():
            self._show_flow(self.flow.isHidden())

    def open_details(self) -> None:
        self.details.show()
        self.details.refresh()
        (self.details.amount if self.view.step.kind is StepKind.MATERIAL else self.details).setFocus()

    def close_details(self) -> None:
        self.view.setFocus()
        self.details.hide()

    def _list_another(self) -> None:
        self.view.setFocus()
        self.view.moveCursor(QTextCursor.MoveOperation.EndOfBlock)
        self.input.enter()

    def toggle_details(self) -> None:
        (self.open_details if self.details.isHidden() else self.close_details)()

    def commands(self) -> list[Command]:
        return [
            *self._alterations(),
            *self._movements(),
            self._command("Complete the word", "help", self.input.completions.request, "Ctrl+Space"),
            self._command("Next match", "help", partial(self.find_bar.advance, 1), "F3"),
            self._command("Previous match", "help", partial(self.find_bar.advance, -1), "Shift+F3"),
            self._command("Kind of step…", "kinds", self._offer_kinds, "Alt+/"),
            *self._kinds(),
            *self.formatting.commands(),
            *self._insertions(),
            *self.tables.commands(),
        ]

    def _insertions(self) -> list[Command]:
        def insertion(title: str, kind: StepKind, run: Callable[[], object]) -> Command:
            return Command(title, "Format/insert", run, "", KINDS[kind].symbol, self.isVisible)

        return [
            insertion("Insert a table", StepKind.TABLE, self._insert_table),
            insertion("Insert a figure…", StepKind.FIGURE, self.details.add_figure),
            insertion(
                "Insert code", StepKind.CODE, partial(step_commands.insert, self.editor, Step(StepKind.CODE))
            ),
        ]

    def _additions(self) -> list[Command]:
        references = [command for command in self.formatting.commands() if command.shortcut == REFER_KEYS]
        return self.tables.commands() if self.tables.is_open else [*self._insertions(), *references]

    def _insert_table(self) -> None:
        self.tables.close()
        step_commands.insert(self.editor, Step(StepKind.TABLE, table=blank_table()))
        self.tables.enter(self.view.spot.row, (0, 0))

    def _alterations(self) -> list[Command]:
        on = self._on_steps
        confirm, next_reading = self.confirmation.confirm, self.confirmation.next_reading
        return [
            self._command("Confirm the reading", "reading", confirm, CONFIRM_KEY, "check"),
            self._command(
                "Show the next reading", "reading", next_reading, NEXT_READING_KEY, "arrows-left-right"
            ),
            self._command("Step details", "change", self._enter_details, "Ctrl+Return", "sliders-horizontal"),
            self._command("Add a picture…", "change", self.details.add_pictures, symbol="image"),
            self._command(
                "Read the words again", "change", on(step_commands.reread), "Ctrl+R", "arrows-clockwise"
            ),
            self._command("Duplicate step", "change", on(step_commands.duplicate), "Ctrl+Shift+D", "copy"),
            self._command("Delete step", "change", on(step_commands.delete), "Ctrl+Shift+K", "trash"),
        ]

    def _movements(self) -> list[Command]:
        on = self._on_steps
        return [
            self._command("Unnest step", "move", on(step_commands.indent, -1), "Alt+Left", "arrow-line-left"),
            self._command("Nest step", "move", on(step_commands.indent, 1), "Alt+Right", "arrow-line-right"),
            self._command("Move step up", "move", on(step_commands.nudge, -1), "Alt+Up", "arrow-up"),
            self._command("Move step down", "move", on(step_commands.nudge, 1), "Alt+Down", "arrow-down"),
        ]

    def _kinds(self) -> list[Command]:
        return [
            self._command(
                f"Kind: {title}",
                "passages" if kind in _PASSAGES else "kinds",
                partial(self._set_kind, kind),
                _KIND_KEYS.get(kind, ""),
                symbol,
            )
            for kind, (title, symbol, _) in KINDS.items()
        ]

    def _command(
        self, title: str, group: str, run: Callable[[], object], keys: str = "", symbol: str = ""
    ) -> Command:
        # Only a reading that has been seen is confirmed, and completing and finding leave the words open.
        flushes = group != "help" and keys != CONFIRM_KEY
        return Command(
            title,
            f"Step/{group}",
            run,
            keys,
            symbol,
            self.isVisible,
            repeats=group == "move",
            flushes=flushes,
        )

    def _on_steps(self, change: Callable[..., None], *arguments: object) -> Callable[[], None]:
        def run() -> None:
            self.input.completions.dismiss()
            self.tables.close()
            change(self.editor, self.view.chosen(), *arguments)

        return run

    def _enter_details(self) -> None:
        (self.open_details if self.view.hasFocus() or self.details.isHidden() else self.close_details)()

    def _set_kind(self, kind: StepKind) -> None:
        self.view.setFocus()
        self._on_steps(step_commands.set_kind, kind)()
        if kind in (StepKind.ACTION, StepKind.CALL) and not targets_of(self.view.step):
            self.open_details()
            self.details.links.target.setFocus()
        elif kind is StepKind.FIGURE and self.view.step.kind is kind and not self.view.step.pictures:
            self.details.add_pictures()

    def _offer_kinds(self) -> None:
        pop_up_commands(
            self, self._kinds(), self.view.viewport().mapToGlobal(self.view.cursorRect().bottomLeft())
        )

    def _offer_changes(self, text: QTextEdit, point: QPoint) -> None:
        self.session.flush()
        if self.tables.is_open and not self.tables.view.textCursor().hasSelection() and text is not self.view:
            text.setTextCursor(text.cursorForPosition(point))
        clipboard = [
            self._command("Cut", "clipboard", self.pasting.cut, "Ctrl+X", "scissors"),
            self._command("Copy", "clipboard", self.pasting.copy, "Ctrl+C", "copy"),
            self._command("Paste", "clipboard", self.pasting.paste, "Ctrl+V", "clipboard"),
        ]
        rest = self.tables.commands() if self.tables.is_open else [*self._alterations(), *self._movements()]
        pop_up_commands(
            self, [*self.formatting.offers(), *clipboard, *rest], text.viewport().mapToGlobal(point)
        )

    def _prepare(self) -> None:
        self.session.reader.worker()
        linker = self.session.checks.linker
        was_behind = linker.is_far_behind
        if not (self.isVisible() and (linker.prepare() or self.session.spelling.prepare())):
            self._idle.stop()
        if not self._idle.isActive() or was_behind != linker.is_far_behind:
            self.view.viewport().update()

    def _show_flow(self, shown: bool) -> None:
        self.flow.setVisible(shown)
        if self.name in self.session.ontology.procedures:
            self._show_rest()

    def _show_rest(self) -> None:
        self._idle.start()
        if not self.flow.isHidden():
            self.flow.current = None if self.flow.current is None else self.view.place
            self.flow.show_procedure(self.view.procedure, self.view.assessment)
        self._follow_caret()

    def _follow_caret(self) -> None:
        self._bar.show_kind(KINDS[self.view.step.kind], self.tables.is_open)
        self.flow.go(self.view.place)
        self.details.refresh()
        self.moved.emit()
