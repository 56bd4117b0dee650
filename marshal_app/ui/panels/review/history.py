"""A procedure's history: who did what, when and why, and the redline between any two revisions."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QCheckBox, QWidget

from marshal_app.ui.panels.exchange.commands import guarded
from marshal_app.ui.panels.procedures.output import export_procedure, print_procedure
from marshal_app.ui.panels.review.looks import RedlineView
from marshal_app.ui.session.session import Session
from marshal_app.ui.widgets.controls import Part, boxed, button, choice, column, retitle, row, scrolling
from marshal_app.ui.widgets.dialogs import Dialog, fill_window
from marshal_app.ui.widgets.sentences import icon_line
from marshal_app.ui.widgets.text import Label, Paragraph
from marshal_app.ui.widgets.theme import XS, L, M, Tone
from marshal_core.authoring.review import events, redline
from marshal_core.model.approval import NAMES_ARE_STATED, State, full_ledger, standing
from marshal_core.model.editions import Which
from marshal_core.model.messages import counted
from marshal_core.model.revisions import Act

_SYMBOLS = {
    Act.SUBMITTED: ("paper-plane-tilt", Tone.ACCENT),
    Act.CHANGES_REQUESTED: ("arrow-u-up-left", Tone.WARN),
    Act.APPROVED: ("circle-wavy-check", Tone.GOOD),
    Act.KEPT: ("circle-wavy-question", Tone.WARN),
    Act.WITHDRAWN: ("prohibit", Tone.BAD),
    Act.DAMAGED: ("warning", Tone.BAD),
}


class HistoryDialog(Dialog):
    """The records from the newest, beside a redline."""

    def __init__(self, parent: QWidget, session: Session, name: str) -> None:
        super().__init__(parent, f"History of “{session.titles(name)}”")
        self.session, self.name, now = session, name, standing(session.ontology, name)
        kept = sorted({each.number for each in full_ledger(session.ontology, name).revisions})
        self._versions: list[Which] = [*kept]
        titles = [
            f"Revision {n}, in force" if now.in_force and now.in_force.number == n else f"Revision {n}"
            for n in kept
        ]
        self.old, self.new = choice("From", titles), choice("To", titles)
        if now.state not in (State.APPROVED, State.UNRECORDED):
            self._versions.append("draft")
            self.new.addItem("The working copy")
        self.new.setCurrentIndex(self.new.count() - 1)
        self.old.setCurrentIndex(max(self.new.count() - 2, 0))
        self.old.setEnabled(bool(kept))
        self.redline, self._count, self._whole = (
            RedlineView(),
            Label(role="muted"),
            QCheckBox("Show all steps"),
        )
        self._whole.setAccessibleName(self._whole.text())
        lines: list[Part] = [
            icon_line(
                *_SYMBOLS.get(record.act, ("textbox", Tone.MUTED)),
                what,
                "strong",
                "\n".join(filter(None, (when, why, record.checking))),
            )
            for record, what, when, why in reversed(events(session.ontology, name))
        ]
        past = scrolling(
            *lines or [Paragraph("Nothing has been submitted or approved yet.", "muted")],
            gap=M,
            margin=(0, XS),
        )
        pickers = row(Label("From"), self.old, Label("to"), self.new, (self._count, 1), self._whole)
        self._outputs = [
            button("Export the redline…", guarded(self, session, partial(self._output, export_procedure))),
            button("Print the redline", guarded(self, session, partial(self._output, print_procedure))),
        ]
        self._print = button("Print", guarded(self, session, self._print_revision))
        self.arrange(
            Paragraph(" ".join((f"{now.summary}.", *now.reasons))),
            (row((past, 2), (column(pickers, (boxed(self.redline), 1)), 5), gap=L), 1),
            Label(NAMES_ARE_STATED, "muted"),
            buttons=[self._print, *self._outputs, button("Close", self.reject, "primary")],
        )
        for signal in (self.old.currentIndexChanged, self.new.currentIndexChanged, self._whole.toggled):
            signal.connect(self._show)
        fill_window(self)
        self._show()

    @property
    def _chosen(self) -> tuple[Which, Which]:
        return self._versions[max(self.old.currentIndex(), 0)], self._versions[self.new.currentIndex()]

    def _show(self) -> None:
        old, new = self._chosen
        found = redline(self.session.ontology, self.name, old, new)
        self.redline.show_rows(found.rows, self._whole.isChecked() or not found.changes)
        self._count.setText(counted(len(found.changes), "change") if old != new else "")
        retitle(self._print, "Print the working copy" if new == "draft" else f"Print revision {new}")
        for output in self._outputs:
            output.setEnabled(old != new)

    def _output(self, write: Callable[..., None], parent: QWidget, session: Session) -> None:
        write(parent, session, self.name, None, redline(session.ontology, self.name, *self._chosen))

    def _print_revision(self, parent: QWidget, session: Session) -> None:
        print_procedure(parent, session, self.name, self._chosen[1])
