"""What a user does, as real clicks and keys; and an analyser whose lines the test writes."""

from contextlib import contextmanager

from PySide6.QtCore import QDeadlineTimer, QEvent, QMimeData, QPoint, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QKeyEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QLabel, QMainWindow, QWidget

from marshal_core.assistant.messages import Findings
from marshal_core.assistant.resident import ResidentWorker
from marshal_core.assistant.tasks import NO_TASK
from marshal_core.model.changes import Recategorise
from marshal_core.model.findings import Evidence, Finding, FindingKind, Resolution
from marshal_core.model.names import Kind, Ref
from tests.helpers.workers import ScriptedWorker

DOMAIN = """; The plant. Keep this comment.
(define (domain plant)
  (:requirements :strips :typing :fluents)
  (:types pump valve - device
          gate_valve check_valve - valve
          device loop pipes&hoses_[old])
  (:predicates (feeds ?d - device ?l - loop) (leaking ?d - device))
  (:functions (flow ?p - pump))
  (:action seal
    :parameters (?d - device)
    :precondition (leaking ?d)
    :effect (not (leaking ?d))))
"""
PROBLEM = """(define (problem today) (:domain plant)
  (:objects
    pump_1 - pump
    pump_2 - pump
    pump_10 - pump
    valve_7 - pump
    gate_1 - gate_valve
    check_1 - check_valve
    loop_a - loop
    loop_b - loop)
  (:init
    (feeds pump_1 loop_a)
    (feeds pump_2 loop_b)
    (leaking valve_7)
    (= (flow pump_1) 40))
  (:goal (not (leaking valve_7))))
"""


class ScriptedAssistant(ScriptedWorker, ResidentWorker):
    def load(self, ontology):
        self.revision += 1

    apply = load

    def say(self, reply, number=NO_TASK):
        self.reply(reply, number)
        settle()

    def find(self, *findings):
        self.say(Findings(self.revision, findings, True))


def misfiled(name, old, *new, confidence=0.9):
    fixes = tuple(Resolution(f"Move to {c}", (Recategorise(name, (old,), (c,)),), 0.5) for c in new)
    evidence = (Evidence(f"{old}, where it is filed", ("leaking",), ("feeds a loop",), ("has a seat",)),)
    subjects = (Ref(Kind.INSTANCE, name),)
    return Finding(FindingKind.MISCATEGORISED, subjects, confidence, f"{name} is no {old}.", evidence, fixes)


def settle():
    for _ in range(3):
        QApplication.processEvents()


def wait_until(condition, seconds=5):
    deadline = QDeadlineTimer(seconds * 1000)
    while not condition():
        assert not deadline.hasExpired(), "It did not happen in time."
        QTest.qWait(10)


def front():
    """With no window manager, nothing is active once a dialog, such as that of a slow opening, has closed."""
    shown = (w for w in QApplication.topLevelWidgets() if isinstance(w, QMainWindow) and w.isVisible())
    return QApplication.activeModalWidget() or QApplication.activeWindow() or next(shown, None)


def press(*chords):
    for chord in chords:
        keys = QKeySequence(chord)[0]
        target = QApplication.activePopupWidget() or QApplication.focusWidget() or front()
        QTest.keyClick(target, keys.key(), keys.keyboardModifiers())
        settle()


def write(text):
    for letter in text:
        target = QApplication.activePopupWidget() or QApplication.focusWidget()
        if letter.isascii():
            QTest.keyClicks(target, letter)
        else:
            QApplication.sendEvent(target, QKeyEvent(QEvent.Type.KeyPress, 0, Qt.KeyboardModifier(0), letter))
    settle()


def control(name, kind=QWidget):
    """The one control in sight with that accessible name."""
    (found,) = (w for w in front().findChildren(kind) if w.isVisible() and w.accessibleName() == name)
    return found


def click(target, point=None, modifier=Qt.KeyboardModifier.NoModifier):
    if isinstance(target, str):
        settle()  # A button that has only just been shown has no size yet.
    widget = control(target, QAbstractButton) if isinstance(target, str) else target
    QTest.mouseClick(widget, Qt.MouseButton.LeftButton, modifier, point or widget.rect().center())
    settle()


def fill(name, text):
    click(control(name))
    press("Ctrl+A", "Backspace")
    write(text)
    if popup := QApplication.activePopupWidget():
        popup.hide()


def spot(view, row):
    index = view.model().index(view.rows.index(row), 0)
    view.scrollTo(index)
    return view.visualRect(index).center() + QPoint(20, 0)


def click_row(view, row, modifier=Qt.KeyboardModifier.NoModifier):
    click(view.viewport(), spot(view, row), modifier)


def drop(window, path):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(path)])
    how = (Qt.DropAction.CopyAction, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier)
    for event in (QDragEnterEvent, QDropEvent):
        QApplication.sendEvent(window, event(QPointF(5, 5), *how))
    settle()


def command(title, *scripts):
    """Go to a command or a name through the palette, and play the scripts in the dialogs that follow."""
    with answering(lambda: (write(title), press("Return")), *scripts):
        press("Ctrl+K")


def lines(view):
    return [view.model().index(at, 0).data() for at in range(len(view.rows))]


def words(widget):
    return "\n".join(label.text() for label in widget.findChildren(QLabel) if label.isVisible())


@contextmanager
def answering(*scripts):
    """Play one script in each dialog that opens, in turn. A string presses that button."""
    todo, failures, seen = list(scripts), [], [QApplication.activeModalWidget()]
    timer = QTimer(interval=2)

    def play(dialog, script):
        try:
            dialog.activateWindow()
            settle()
            click(script) if isinstance(script, str) else script()
        except Exception as failure:
            failures.append(failure)
            dialog.reject()

    def look():
        dialog = QApplication.activeModalWidget()
        if dialog and not any(dialog is earlier for earlier in seen) and dialog.findChildren(QAbstractButton):
            seen.append(dialog)
            script = todo.pop(0) if todo else None
            # From a timer of its own, since this one cannot fire again while a script opens a second dialog.
            QTimer.singleShot(0, lambda: play(dialog, script))

    timer.timeout.connect(look)
    timer.start()
    yield
    timer.stop()
    if failures:
        raise failures[0]
    assert not todo, "A dialog did not open."
    if not QApplication.activeModalWidget():
        next(w for w in QApplication.topLevelWidgets() if w.inherits("QMainWindow")).activateWindow()
    settle()
