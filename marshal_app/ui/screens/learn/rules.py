"""The third stage: the rules that the library keeps, each to require or decline."""

from __future__ import annotations

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLayout

from marshal_app.ui.screens.learn.rule_details import rule_details
from marshal_app.ui.screens.learn.stage import Stage, footer
from marshal_app.ui.session.session import Session
from marshal_app.ui.widgets.cells import Cell
from marshal_app.ui.widgets.controls import Slot, button, column, frame, progress_bar, scrolling, split
from marshal_app.ui.widgets.rows import Column, Rows
from marshal_app.ui.widgets.text import Label
from marshal_app.ui.widgets.theme import XS, Tone
from marshal_core.assistant import LEARNER, TaskEnd, Worker
from marshal_core.authoring.rules import (
    FEW,
    LEAST_SUPPORT,
    ProposedRule,
    accepting,
    declining,
    learnable,
    reopening,
    verdict_on,
)
from marshal_core.model.draft import Change
from marshal_core.model.formulas import TRUE
from marshal_core.model.names import Kind
from marshal_core.model.records import Verdict
from marshal_core.text.grammar import capitalised
from marshal_core.workspace import decision

_UNLINKED = "Accept the vocabulary first, since rules are learned from linked steps."
_NONE = (
    f"Marshal sees no rule yet. It needs an order that at least {LEAST_SUPPORT} procedures keep "
    "and hardly any break, and copies of one text count for little. Mistakes are found without rules. "
    "Look here again once you have fixed them, or added documents."
)
_LOOKS: dict[Verdict | None, tuple[str, Tone]] = {
    None: ("circle-dashed", Tone.MUTED),
    Verdict.ACCEPTED: ("check-circle-fill", Tone.GOOD),
}


class RulesStage(Stage):
    """The proposed rules, beside the selected one's exceptions and support. A row is a rule's index."""

    title = "Rules"
    advice = (
        "Your procedures nearly always do these things in this order. Only you know whether they must.\n\n"
        "Require a rule (Return), and Marshal checks it as you type and offers repairs. Decline one that is "
        "only a habit (Delete).\n\nNo step is changed, and Undo takes each decision back."
    )

    def __init__(self, session: Session) -> None:
        super().__init__(session, session.edited)
        self.rules: list[ProposedRule] = []
        self._worker, self._trouble, self._most = Worker(LEARNER, session.post), "", FEW
        self._basis: object = None  # what the rules were learned from
        self._verdicts: list[Verdict | None] = []
        self.list: Rows[int] = Rows("Proposed rules", Column("", self._cell), lines=2)
        self.list.keys = {
            Qt.Key.Key_Return: self._require,
            Qt.Key.Key_Enter: self._require,
            Qt.Key.Key_Delete: self._decline,
        }
        self._details = Slot()
        self._status, self._progress = Label(role="muted"), progress_bar("Progress of the learning", 120, 0)
        self._more = button("Show more", self._show_more, "link")
        self._skip = button("Continue", self.finished.emit)
        self._continue = button("Continue", self.finished.emit, "primary")
        self._evidence = scrolling(self._details)
        sides = split((frame(column(self.list, margin=(0, XS))), 440), (self._evidence, 440))
        bar = footer(self._progress, self._status, self._more, None, self._skip, self._continue)
        self.setLayout(column((sides, 1), bar, gap=0))
        self.list.chosen.connect(self._show_selection)
        session.closing.connect(self._worker.close)
        session.edited.connect(self._outdate)

    def refresh(self) -> None:
        self._outdate()
        if self._basis is None:
            self._basis, self._trouble = self._current_basis(), ""
            if learnable(self.session.ontology):
                self._worker.start(self.session.ontology.copy(), on_end=self._hear, topic=LEARNER)
        self._show()

    def is_done(self) -> bool:
        actions = self.session.ontology.actions
        return any(actions[name].precondition != TRUE for name in learnable(self.session.ontology))

    def enter(self) -> None:
        self.list.setFocus()

    def _current_basis(self) -> object:
        """Deciding on a rule changes none of it, so the list stays as it is."""
        ontology = self.session.ontology
        notes = {ref: note for ref, note in ontology.notes.items() if ref.kind is not Kind.PREDICATE}
        actions = {name: ontology.actions[name].parameters for name in learnable(ontology)}
        return dict(ontology.procedures), dict(ontology.instances), actions, notes

    def _outdate(self) -> None:
        if self._basis is not None and self._basis != self._current_basis():
            self._worker.cancel(LEARNER)
            self._basis = None
            self.list.show_rows([])
            self.rules = []

    def _hear(self, end: TaskEnd) -> None:
        self.rules, self._trouble = end.result or [], end.trouble
        self._show()

    def _show(self) -> None:
        ontology, is_learning = self.session.ontology, self._worker.is_running(LEARNER)
        self._verdicts = [verdict_on(ontology, rule) for rule in self.rules]
        shown = [at for at, verdict in enumerate(self._verdicts) if at < self._most or verdict]
        undecided = [at for at in shown if self._verdicts[at] is None]
        self.list.empty_text = "Looking for what your procedures have in common…"
        if not is_learning:
            self.list.empty_text = self._trouble or (_NONE if learnable(ontology) else _UNLINKED)
        self.list.show_rows(shown)
        self.list.select(self.list.selected() or undecided[:1] or shown[:1])
        required = self._verdicts.count(Verdict.ACCEPTED)
        self._status.setText(f"{required:,} required, {len(undecided):,} to decide" if shown else "")
        self._progress.setVisible(is_learning)
        self._evidence.setVisible(bool(shown))
        self._more.setVisible(len(shown) < len(self.rules))
        self._skip.setVisible(bool(undecided) or is_learning)
        self._continue.setVisible(not undecided and not is_learning)
        self._show_selection()

    def _show_more(self) -> None:
        self._most += FEW
        self._show()

    def _show_selection(self) -> None:
        details: QLayout = column()
        for at in self.list.selected():
            buttons = (
                [button("Take back", self._reopen)]
                if self._verdicts[at]
                else [button("Require", self._require, "primary"), button("Decline", self._decline)]
            )
            details = rule_details(self.session, self.rules[at], self._verdicts[at], buttons)
        self._details.fill(details)

    def _cell(self, at: int) -> Cell:
        rule, verdict = self.rules[at], self._verdicts[at]
        symbol, tone = _LOOKS.get(verdict, ("prohibit", Tone.MUTED))
        kept, total = len(rule.support), len(rule.support) + len(rule.exceptions)
        return Cell(
            capitalised(rule.words[0]),
            symbol,
            Tone.TEXT if verdict in _LOOKS else Tone.MUTED,
            tone,
            detail=rule.words[1],
            aside=f"{kept:,} of {total:,}",
        )

    def _undecided(self) -> list[ProposedRule]:
        return [self.rules[at] for at in self.list.selected() if self._verdicts[at] is None]

    def _require(self) -> None:
        if rules := self._undecided():
            self._decide(
                "Require a rule", accepting(self.session.ontology, rules, decision(Verdict.ACCEPTED))
            )

    def _decline(self) -> None:
        if rules := self._undecided():
            self._decide("Decline a rule", declining(rules, decision(Verdict.DISMISSED)))

    def _reopen(self) -> None:
        for at in self.list.selected():
            self.session.attempt("Reopen a rule", reopening(self.session.ontology, self.rules[at]))

    def _decide(self, label: str, changes: list[Change]) -> None:
        """Then go on to the next rule that is open."""
        (decided,) = self.list.selected()
        if self.session.attempt(label, changes):
            undecided = [at for at in self.list.rows if self._verdicts[at] is None]
            self.list.select(sorted(undecided, key=lambda at: at < decided)[:1] or [decided])
            self._show_selection()
