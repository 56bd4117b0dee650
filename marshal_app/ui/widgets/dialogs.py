"""Forms, questions and the wait for slow work."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from concurrent.futures import Future, wait
from functools import partial
from threading import Thread
from typing import TypeVar

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtWidgets import QDialog, QProgressBar, QWidget

from marshal_app.ui.widgets.controls import Part, button, column, row, scrolling
from marshal_app.ui.widgets.text import Label, Paragraph
from marshal_app.ui.widgets.theme import XL, M, S
from marshal_core.model.errors import MarshalError

T = TypeVar("T")


class Dialog(QDialog):
    """A modal dialog that is shown once."""

    def __init__(self, parent: QWidget, title: str, width: int = 480) -> None:
        super().__init__(parent.window())
        self.setWindowTitle(title)
        self.setMinimumWidth(width)

    def arrange(self, *parts: Part, buttons: Sequence[QWidget] = ()) -> None:
        """Put the parts under the title and above the buttons, which by default are Close alone."""
        buttons = buttons or [button("Close", self.reject, "primary")]
        title = Paragraph(self.windowTitle(), "heading")
        self.setLayout(column(title, *parts, row(None, *buttons), gap=M, margin=(XL, XL - S)))

    def run(self) -> int:
        """Show the dialog until it is answered, and then dispose of it."""
        if not self.testAttribute(Qt.WidgetAttribute.WA_Resized):
            self.resize(self.minimumWidth(), max(self.heightForWidth(self.minimumWidth()), 0))
        try:
            return self.exec()
        finally:
            self.deleteLater()


class Form(Dialog):
    """A dialog that stays open, with the reason, for as long as `commit` raises a MarshalError."""

    def __init__(self, parent: QWidget, title: str, verb: str, width: int = 480) -> None:
        super().__init__(parent, title, width)
        self.problem = Paragraph(role="error")
        self.problem.setParent(self)
        self.confirm = button(verb, self.accept, "primary")
        self.confirm.setDefault(True)
        self._commit: Callable[[], object] = lambda: None

    def ask(self, *parts: Part, commit: Callable[[], object]) -> bool:
        self._commit = commit
        self.arrange(*parts, self.problem, buttons=[button("Cancel", self.reject), self.confirm])
        self.show_error(self.problem.text())
        return bool(self.run())

    def show_error(self, text: str) -> None:
        self.problem.show_text(text)
        if self.isVisible():
            self.resize(self.width(), max(self.height(), self.heightForWidth(self.width())))

    def accept(self) -> None:
        try:
            self._commit()
        except MarshalError as error:
            self.show_error(str(error))
        else:
            super().accept()


def ask(parent: QWidget, title: str, text: str, *answers: str, cancel: str = "Cancel") -> str | None:
    """The answer that the user pressed, of which the last is the default, or None."""
    dialog = Dialog(parent, title, 520)
    buttons = [button(cancel, dialog.reject, "" if answers else "primary")]
    for number, answer in enumerate(answers, 1):
        role = "primary" if number == len(answers) else ""
        buttons.append(button(answer, partial(dialog.done, number), role))
    body: QWidget = Paragraph(text)
    if len(text) > 800:
        body = scrolling(body, margin=0)
        dialog.resize(680, 480)
    dialog.arrange(body, buttons=buttons)
    buttons[-1].setDefault(True)
    buttons[-1].setFocus()
    number = dialog.run()
    return answers[number - 1] if number else None


def tell(parent: QWidget, title: str, text: str) -> None:
    """Show a message until the user closes it."""
    ask(parent, title, text, cancel="Close")


class ProgressDialog(Dialog):
    """A dialog that says what is being waited for, and closes once that is done."""

    def __init__(self, parent: QWidget, activity: str, done: Callable[[], bool]) -> None:
        super().__init__(parent, "Marshal", 360)
        bar = QProgressBar()
        bar.setRange(0, 0)
        bar.setAccessibleName(activity)
        self.setLayout(column(Label(f"{activity}…", "strong"), bar, gap=M, margin=XL))
        poll = QTimer(self, interval=20)
        poll.timeout.connect(lambda: self.accept() if done() else None)
        poll.start()

    def reject(self) -> None:
        """Stay: the work reads the ontology or writes files, and must end before anything else starts."""


def run_with_progress(parent: QWidget, activity: str, work: Callable[[], T]) -> T:
    """Do slow work on a thread, while the window keeps painting and says what it waits for."""
    outcome: Future[T] = Future()

    def perform() -> None:
        try:
            outcome.set_result(work())
        except BaseException as error:
            outcome.set_exception(error)

    thread = Thread(target=perform, name=activity)
    thread.start()
    if not wait([outcome], timeout=0.2).done:
        ProgressDialog(parent, activity, outcome.done).run()
    thread.join()
    return outcome.result()


def fill_window(dialog: QWidget) -> None:
    """Make a dialog nearly as large as the window under it."""
    below = dialog.parentWidget() or dialog
    dialog.resize((below.size() - QSize(60, 50)).boundedTo(QSize(1500, 950)).expandedTo(QSize(760, 480)))
