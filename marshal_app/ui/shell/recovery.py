"""The questions about unsaved work that are asked as a workspace opens."""

from __future__ import annotations

from pathlib import Path

from PySide6.QtWidgets import QWidget

from marshal_app.ui.widgets.dialogs import ask
from marshal_core.model.errors import FileError
from marshal_core.model.messages import counted, first_few
from marshal_core.workspace import Unsaved, Workspace, clashes, is_news, journals, read_journal, restore


def may_open_twice(parent: QWidget, workspace: Workspace) -> bool:
    """Whether to open it, although another window may have it open."""
    text = (
        f"“{workspace.name}” is open in another Marshal window. Neither sees the other's unsaved changes, "
        "and whichever saves second is asked what to do."
    )
    return not journals(workspace)[1] or bool(ask(parent, "Open it here too?", text, "Open anyway"))


def offer_recovery(parent: QWidget, workspace: Workspace) -> list[Path]:
    """Restore what crashes left, if wanted. Returns the journals that can go once a new one is kept."""
    served = []
    for path in journals(workspace)[0]:
        try:
            work = read_journal(path)
        except FileError as error:
            workspace.warnings.insert(0, str(error))
            continue
        answer: str | None = "Discard"
        if is_news(workspace.ontology, work):
            text = f"Marshal stopped before these were saved in “{workspace.name}”.\n\n"
            text += _summary(workspace, work)
            answer = ask(
                parent, "Restore your unsaved changes?", text, "Discard", "Restore", cancel="Not now"
            )
        if answer == "Restore":
            restore(workspace, work)
        if answer:
            served.append(path)
    return served


def carry_over(parent: QWidget, workspace: Workspace, work: Unsaved) -> bool:
    """Make unsaved steps again on the files as they now are, unless the user would rather not."""
    if clashes(workspace.ontology, work) and not ask(
        parent, "Keep your version?", _summary(workspace, work), "Keep mine"
    ):
        return False
    restore(workspace, work)
    return True


def _summary(workspace: Workspace, work: Unsaved) -> str:
    earlier = [f"… and {counted(len(work.entries) - 6, 'earlier change')}"] if len(work.entries) > 6 else []
    lines = [*(f"• {step.label}" for step in reversed(work.entries[-6:])), *earlier]
    if both := sorted(set(clashes(workspace.ontology, work))):
        lines.append(f"\nThe files have other changes to {first_few(both, 8)}. Yours would replace those.")
    return "\n".join(lines)
