"""Typing steps, and reading back what the workspace holds."""

from PySide6.QtCore import QPoint

from marshal_core.model.procedures import outline
from tests.helpers import user
from tests.helpers.user import press, write


def type_steps(*texts):
    for index, text in enumerate(texts):
        if index:
            press("Return")
        write(text)


def fill(name, text):
    """Without a screen, a popup that closes does not hand the keyboard back to the window."""
    window = user.front()
    user.fill(name, text)
    window.activateWindow()
    user.settle()


def stored(editor):
    editor.session.flush()
    return editor.session.ontology.procedures[editor.name]


def sketch(editor):
    """The stored steps' texts, with a dash for each level. The screen must show the same."""
    steps = list(outline(stored(editor).steps))
    assert editor.view.toPlainText().split("\n") == (
        [editor.session.checks.worded(s) for _, s in steps] or [""]
    )
    return ["-" * (len(place) - 1) + step.text for place, step in steps]


def number_of(editor, row):
    return QPoint(44, int(editor.view.text_area(row).top()) + 8)
