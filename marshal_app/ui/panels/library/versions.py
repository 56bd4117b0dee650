"""The open procedure beside an earlier version: the saved one, one that git has, or another file."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from marshal_app.ui.panels.library.reusing import roomy
from marshal_app.ui.panels.library.sides import Sides
from marshal_app.ui.session.session import Session
from marshal_app.ui.widgets.controls import button, choice, row
from marshal_app.ui.widgets.dialogs import Dialog, run_with_progress
from marshal_app.ui.widgets.text import Label, Paragraph, shortened
from marshal_core.authoring.reuse.comparison import Comparison
from marshal_core.authoring.reuse.versions import heading_changes
from marshal_core.formats.procedures.reader import ProcedureReader
from marshal_core.formats.procedures.text import SUFFIX, declared_spelling, read_procedure, text_of
from marshal_core.model.errors import MarshalError
from marshal_core.model.names import Kind
from marshal_core.model.procedures import Procedure
from marshal_core.text.grammar import capitalised
from marshal_core.workspace.revisions import git

MOST_REVISIONS = 50


class Versions(Dialog):
    def __init__(self, parent: QWidget, session: Session, name: str) -> None:
        super().__init__(parent, f"Versions of “{shortened(session.desk.named(name, Kind.PROCEDURE), 90)}”")
        self.session, self.procedure = session, session.ontology.procedures[name]
        self.sides, self.note = Sides(session.desk), Paragraph(role="muted")
        self._versions = run_with_progress(
            parent, "Looking for versions", lambda: list(_versions(session, name))
        )
        self.version = choice("Earlier version", (title for title, _ in self._versions))
        self.version.setSizeAdjustPolicy(self.version.SizeAdjustPolicy.AdjustToContents)
        self.version.setPlaceholderText("None yet")
        chooser = row(Label("Compare with"), self.version, button("Another file…", self._with_file), None)
        self.arrange(chooser, self.note, (self.sides, 1), buttons=[button("Close", self.reject, "primary")])
        roomy(self)
        self.version.currentIndexChanged.connect(self._show)
        self._show()

    def _show(self) -> None:
        ontology, now = self.session.ontology, self.procedure
        title, earlier = "No earlier version", Procedure()
        note = "This procedure has not been saved yet."
        if self._versions:
            title, read = self._versions[self.version.currentIndex()]
            try:
                earlier = read()
                note = " ".join(
                    f"{capitalised(change.what)}." for change in heading_changes(ontology, earlier, now)
                )
            except MarshalError as error:
                now, note = Procedure(), str(error)
        self.note.setText(shortened(note, 600))
        self.note.setVisible(bool(note))
        self.sides.show_comparison(Comparison(ontology, now, earlier, versions=True), title, "As it is now")

    def _with_file(self) -> None:
        if chosen := QFileDialog.getOpenFileName(self, "Another version", "", f"Procedures (*{SUFFIX})")[0]:
            self._versions.append(
                (Path(chosen).name, partial(read_procedure, Path(chosen), self.session.ontology))
            )
            self.version.addItem(Path(chosen).name)
            self.version.setCurrentIndex(len(self._versions) - 1)


def _versions(session: Session, name: str) -> Iterator[tuple[str, Callable[[], Procedure]]]:
    """The latest first. A procedure that was renamed since the last save still has its old file."""
    ontology, library = session.ontology, session.workspace.library
    former = [ref.name for ref, now in ontology.renamed.items() if ref.kind is Kind.PROCEDURE and now == name]
    paths = [library.path(each) for each in (name, *former)]
    if saved := next((path for path in paths if path.exists()), None):
        yield "The saved version", partial(read_procedure, saved, ontology)

    def committed(commit: str, file: str) -> Procedure:
        where, data = Path(f"{commit}:{file}"), git(library.folder, "show", f"{commit}:{file}")
        return ProcedureReader(declared_spelling(ontology, ontology.procedures)).read(
            text_of(where, data), where
        )

    with suppress(MarshalError):  # Not every workspace is kept in git.
        options = (
            "--follow",
            "--name-only",
            "-z",
            "--diff-filter=d",
            f"-{MOST_REVISIONS}",
            "--format=%x01%h %as %s",
        )
        log = git(library.folder, "log", *options, "--", f":(literal){(saved or paths[0]).name}")
        for record in log.decode(errors="replace").split("\x01")[1:]:
            heading, file, *_ = record.split("\0")
            commit, day, subject = heading.split(" ", 2)
            yield f"{day}  {shortened(subject, 60)} ({commit})", partial(committed, commit, file.lstrip("\n"))
