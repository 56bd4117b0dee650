"""The dialogs that compare a procedure with a similar one, or with an earlier version of itself."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from marshal_app.ui.panels.library.reuse_forms import BorrowForm, StartFromForm
from marshal_app.ui.panels.library.side_by_side import SideBySide
from marshal_app.ui.session.selection import Caret
from marshal_app.ui.session.session import Session
from marshal_app.ui.widgets.controls import button, choice, row
from marshal_app.ui.widgets.dialogs import Dialog, fill_window, run_with_progress
from marshal_app.ui.widgets.text import Label, Paragraph, shortened
from marshal_core.authoring.reuse import Comparison, PairVerdict, heading_changes
from marshal_core.formats.procedures import SUFFIX, DeclaredSpelling, ProcedureReader, read_procedure, text_of
from marshal_core.model.errors import MarshalError
from marshal_core.model.messages import counted
from marshal_core.model.names import Kind
from marshal_core.model.precedents import Neighbour
from marshal_core.model.procedures import Place, Procedure
from marshal_core.text.grammar import capitalised
from marshal_core.workspace import git

MOST_REVISIONS = 50


class ComparisonDialog(Dialog):
    """A procedure beside a similar one. `outcome` is where the user wants to go from there."""

    def __init__(
        self, parent: QWidget, session: Session, name: str, other: str, near: Neighbour | None
    ) -> None:
        ontology, named = session.ontology, session.titles
        super().__init__(parent, f"Compared with “{shortened(named(other), 90)}”")
        self.session, self.name, self.other = session, name, other
        ours, theirs = ontology.procedures[name], ontology.procedures[other]
        self.comparison = Comparison(ontology, ours, theirs, near.mapping if near else ())
        self.sides = SideBySide(session.checks)
        self.borrow = button("", self._borrow, "primary", "arrow-right")
        self.borrow.setAccessibleName("Borrow steps…")
        self.outcome: Caret | None = None
        others = (
            button("Open it", partial(self._leave_for, Caret(other))),
            button("Start from it…", self._start),
        )
        self.arrange((self.sides, 1), buttons=[*others, button("Close", self.reject), self.borrow])
        fill_window(self)
        self.sides.chosen.connect(self._count)
        self.sides.list.opened.connect(self._borrow_selected)
        self.sides.show_comparison(self.comparison, named(other), f"{named(name)} (this one)")
        self.sides.list.setFocus()

    def _missing(self, *, selected: bool) -> list[Place]:
        pairings = self.sides.list.selected() if selected else self.sides.pairings
        return [p.theirs for p in pairings if p.verdict is PairVerdict.MISSING and p.theirs]

    def _count(self) -> None:
        some, every = self._missing(selected=True), self._missing(selected=False)
        self.borrow.setEnabled(bool(every))
        self.borrow.setText(f"Borrow {counted(len(some), 'step')}…" if some else "Borrow the missing steps…")

    def _borrow_selected(self) -> None:
        if self._missing(selected=True):
            self._borrow()

    def _borrow(self) -> None:
        places = self._missing(selected=True) or self._missing(selected=False)
        self._leave_for(
            BorrowForm(self, self.session, self.name, self.other, self.comparison, places).run_form()
        )

    def _start(self) -> None:
        self._leave_for(StartFromForm(self, self.session, self.other, self.comparison.objects).run_form())

    def _leave_for(self, caret: Caret | None) -> None:
        self.outcome = caret
        if caret:
            self.accept()


class VersionsDialog(Dialog):
    """A procedure beside an earlier version: the saved one, one that git has, or another file."""

    def __init__(self, parent: QWidget, session: Session, name: str) -> None:
        super().__init__(parent, f"Versions of “{shortened(session.titles(name), 90)}”")
        self.session, self.procedure = session, session.ontology.procedures[name]
        self.sides, self.note = SideBySide(session.checks), Paragraph(role="muted")
        self._versions = run_with_progress(
            parent, "Looking for versions", lambda: list(_versions(session, name))
        )
        self.version = choice("Earlier version", (title for title, _ in self._versions))
        self.version.setSizeAdjustPolicy(self.version.SizeAdjustPolicy.AdjustToContents)
        self.version.setPlaceholderText("None yet")
        chooser = row(Label("Compare with"), self.version, button("Another file…", self._with_file), None)
        self.arrange(chooser, self.note, (self.sides, 1))
        fill_window(self)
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
        self.note.show_text(shortened(note, 600))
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
        return ProcedureReader(DeclaredSpelling(ontology, ontology.procedures)).read(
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
