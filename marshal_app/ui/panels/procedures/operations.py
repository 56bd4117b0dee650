"""Creating, duplicating, renaming and deleting procedures."""

from __future__ import annotations

import re

from msgspec import structs
from PySide6.QtWidgets import QWidget

from marshal_app.ui.panels.impact import confirm_changes
from marshal_app.ui.session.session import Session
from marshal_app.ui.widgets.controls import field, section
from marshal_app.ui.widgets.dialogs import Form
from marshal_app.ui.widgets.text import Paragraph
from marshal_core.authoring.templates import as_template
from marshal_core.model.changes import Delete, SetProcedure
from marshal_core.model.draft import Change
from marshal_core.model.errors import ChangeError
from marshal_core.model.names import Kind, words
from marshal_core.model.procedures import Procedure
from marshal_core.model.renaming import Rename
from marshal_core.workspace import Workspace, free_procedure_name

_UNTITLED = re.compile(r"untitled(_\d+)?")


def name_for(workspace: Workspace, title: str, own: str = "") -> str:
    """A free file name for a procedure with this title."""
    return free_procedure_name(workspace, "_".join(words(title))[:60].strip("_") or "untitled", own=own)


def retitle_changes(workspace: Workspace, name: str, title: str, with_file: bool = False) -> list[Change]:
    """The changes that set a title. The file takes its name from the first title, and later only if asked."""
    title = " ".join(title.split())
    titled = structs.replace(workspace.ontology.procedures[name], title=title)
    changes: list[Change] = [SetProcedure(name, titled)]
    if (with_file or _UNTITLED.fullmatch(name)) and (new := name_for(workspace, title, name)) != name:
        changes.append(Rename(Kind.PROCEDURE, name, new))
    return changes


def create(session: Session, draft: Procedure) -> str:
    """Add a procedure that has no title yet, and return its name."""
    session.do("New procedure", [SetProcedure(name := name_for(session.workspace, ""), draft)])
    return name


def keep_as_template(session: Session, name: str) -> None:
    title, copy = _title(session, name), as_template(session.ontology.procedures[name])
    new = name_for(session.workspace, f"{title} template")
    session.do(f"Keep a copy of “{title}” as a template", [SetProcedure(new, copy)])


def duplicate(session: Session, name: str) -> str:
    """Add a copy of a procedure, and return its name."""
    title = f"{_title(session, name)} (copy)"
    copy = structs.replace(
        session.ontology.procedures[name], title=title, number="", revision=1, approval=None
    )
    session.do(
        f"Duplicate “{_title(session, name)}”",
        [SetProcedure(new := name_for(session.workspace, title), copy)],
    )
    return new


def rename(parent: QWidget, session: Session, name: str) -> None:
    form, line = Form(parent, "Rename the procedure", "Rename"), field("Name", text=_title(session, name))
    line.selectAll()

    def commit() -> None:
        if not line.text().strip():
            raise ChangeError("Type a name.")
        session.do(
            f"Rename “{_title(session, name)}”", retitle_changes(session.workspace, name, line.text(), True)
        )

    text = "Its title and its file take the new name, and the steps that call it follow."
    form.ask(Paragraph(text, "muted"), section("Name", line), commit=commit)


def delete(parent: QWidget, session: Session, name: str) -> None:
    label, text = (
        f"Delete “{_title(session, name)}”",
        "Its file goes at the next save, and any approved revisions are kept. You can undo this.",
    )
    if session.ontology.procedures[name] == Procedure():
        session.attempt(label, [Delete(Kind.PROCEDURE, name)])
    else:
        confirm_changes(parent, session, label, "Delete", [Delete(Kind.PROCEDURE, name)], Paragraph(text))


def _title(session: Session, name: str) -> str:
    return session.checks.named(name, Kind.PROCEDURE)
