"""One procedure being edited: its header, outline, flow diagram and step details, with their commands."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPoint, Qt, QTimer, Signal
from PySide6.QtWidgets import QMenu, QWidget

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
from marshal_app.ui.screens.procedures.header import ProcedureHeader
from marshal_app.ui.screens.procedures.input import OutlineInput
from marshal_app.ui.screens.procedures.outline import OutlineView
from marshal_app.ui.session.session import Session
from marshal_app.ui.widgets.commands import Command
from marshal_app.ui.widgets.controls import button, column, frame, icon_button, row, split
from marshal_app.ui.widgets.theme import S, icon
from marshal_core.model.procedures import Place, StepKind, targets_of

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
}


class Document(QWidget):
    """The open procedure's widgets, put together."""

    moved = Signal()  # the caret, or the step under it

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.header = ProcedureHeader(session)
        self.view = view = OutlineView(session, self.header)
        self.editor = editor = Editor(view)
        self.input = OutlineInput(editor)
        self.find_bar, self.flow, self.details = FindBar(view), Flow(session.checks), StepDetails(editor)
        self.confirmation = Confirmation(editor)
        self.hints = KeyHints(self.confirmation)
        self._kind = button("", self._offer_kinds, "quiet")
        self._kind.setAccessibleName("Change the kind of step")
        self._kind.setToolTip("Change the kind of step (Alt+/)")
        tools = [icon_button(c.symbol, f"{c.title} ({c.shortcut})", c.run, 16) for c in self._movements()]
        opener = button("Details", self.toggle_details, "quiet", "sliders-horizontal")
        opener.setToolTip("Correct the step, or add an actor, tools, a value or pictures (Ctrl+Enter)")
        bar = frame(row(self._kind, None, *tools, None, opener, gap=0, margin=(S, 0)), "header")
        bar.setFixedHeight(38)
        self.sides = split((frame(column(bar, self.find_bar, view, gap=0)), 470), (self.flow, 230), growing=0)
        self.sides.setStretchFactor(0, 3)
        self.sides.setStretchFactor(1, 2)
        self.setLayout(column(split((self.sides, 360), (self.details, 240), down=True, growing=0)))
        self.details.hide()
        self._idle = QTimer(self, interval=10)
        self._idle.timeout.connect(self._prepare)
        view.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        view.customContextMenuRequested.connect(self._offer_changes)
        view.moved.connect(self._follow_caret)
        self.input.kinds_wanted.connect(partial(self._offer_kinds, at_caret=True))
        self.input.details_wanted.connect(self.open_details)
        self.input.pictures_pasted.connect(self.details.attach)
        self.header.finished.connect(view.setFocus)
        self.details.closed.connect(self.close_details)
        self.flow.chosen.connect(self.go)

    @property
    def name(self) -> str:
        return self.editor.name

    def open(self, name: str) -> None:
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
        self.flow.setVisible(shown)
        if self.name:
            self._show_rest()

    def open_details(self) -> None:
        self.details.show()
        self.details.refresh()
        self.details.setFocus()

    def close_details(self) -> None:
        self.view.setFocus()
        self.details.hide()

    def toggle_details(self) -> None:
        (self.open_details if self.details.isHidden() else self.close_details)()

    def commands(self) -> list[Command]:
        return [
            *self._alterations(),
            *self._movements(),
            self._command("Complete the word", "help", self.input.completions.request, "Ctrl+Space"),
            self._command("Next match", "help", partial(self.find_bar.advance, 1), "F3"),
            self._command("Previous match", "help", partial(self.find_bar.advance, -1), "Shift+F3"),
            self._command("Kind of step…", "kinds", partial(self._offer_kinds, at_caret=True), "Alt+/"),
            *self._kinds(),
        ]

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
                f"Kind: {title}", "kinds", partial(self._set_kind, kind), _KIND_KEYS.get(kind, ""), symbol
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

    def _offer_kinds(self, at_caret: bool = False) -> None:
        caret = self.view.viewport().mapToGlobal(self.view.cursorRect().bottomLeft())
        self._pop_up(
            self._kinds(), caret if at_caret else self._kind.mapToGlobal(self._kind.rect().bottomLeft())
        )

    def _offer_changes(self, point: QPoint) -> None:
        clipboard = [
            self._command("Cut", "clipboard", self.input.cut, "Ctrl+X", "scissors"),
            self._command("Copy", "clipboard", self.input.copy, "Ctrl+C", "copy"),
            self._command("Paste", "clipboard", self.view.paste, "Ctrl+V", "clipboard"),
        ]
        self._pop_up(
            [*clipboard, *self._alterations(), *self._movements()], self.view.viewport().mapToGlobal(point)
        )

    def _pop_up(self, commands: list[Command], at: QPoint) -> None:
        menu, group = QMenu(self), commands[0].menu
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for command in commands:
            if command.menu != group:
                group = command.menu
                menu.addSeparator()
            title = f"{command.title.removeprefix('Kind: ')}\t{command.shortcut}"
            menu.addAction(icon(command.symbol), title, command.run)
        menu.setActiveAction(menu.actions()[0])
        menu.popup(at)

    def _prepare(self) -> None:
        self.session.reader.worker()
        if not (self.isVisible() and self.session.checks.linker.prepare()):
            self._idle.stop()

    def _show_rest(self) -> None:
        self._idle.start()
        if not self.flow.isHidden():
            self.flow.current = None if self.flow.current is None else self.view.place
            self.flow.show_procedure(self.view.procedure, self.view.assessment)
        self._follow_caret()

    def _follow_caret(self) -> None:
        look = KINDS[self.view.step.kind]
        self._kind.setText(f"{look.title}  ▾")
        self._kind.setIcon(icon(look.symbol, look.tone))
        self.flow.go(self.view.place)
        self.details.refresh()
        self.moved.emit()
