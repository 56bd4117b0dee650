"""The Review screen: the queue beside the selected finding, and the keys that decide."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QWidget

from marshal_app.ui.panels.findings import decisions
from marshal_app.ui.panels.findings.card import FindingCard
from marshal_app.ui.panels.findings.decisions import LikeCasesOffer
from marshal_app.ui.panels.findings.quotations import location_of
from marshal_app.ui.panels.ontology.forms import picked, picker
from marshal_app.ui.screens.review.awaited import go_to, show_awaited
from marshal_app.ui.screens.review.queue import AnalysisControls, FindingList
from marshal_app.ui.session.session import Session
from marshal_app.ui.session.views import Screen
from marshal_app.ui.widgets.commands import Command
from marshal_app.ui.widgets.controls import boxed, button, column, delayed, field, frame, header, row, split
from marshal_app.ui.widgets.dialogs import Dialog, Form
from marshal_app.ui.widgets.rows import Column, Rows
from marshal_app.ui.widgets.text import Paragraph
from marshal_app.ui.widgets.theme import L, S
from marshal_core.curation import FILING, REWRITING, ReviewStatus, moves, without
from marshal_core.model.changes import Recategorise
from marshal_core.model.errors import ChangeError
from marshal_core.model.findings import Finding, FindingKind, Resolution
from marshal_core.model.messages import counted, say
from marshal_core.model.names import Kind
from marshal_core.model.records import Preference, Topic, Verdict
from marshal_core.preferences import Forget

_AFTER_OPENING_MS = 300


class ReviewScreen(Screen):
    """The screen on which findings are accepted, dismissed or deferred."""

    title, symbol, lists_findings = "Review", "check-square-offset", True
    introduction = (
        "What looks wrong or missing waits here, with its evidence. A accepts and D dismisses. Marshal "
        "changes nothing by itself, and Ctrl+Z takes anything back."
    )

    def __init__(self, session: Session) -> None:
        super().__init__(session, session.found)
        self.queue = FindingList(session)
        self.card = FindingCard(session)
        self.controls = AnalysisControls(session)
        self.like_cases = LikeCasesOffer(session)
        self.reason = field("Reason", "Reason, kept with your decision (optional)")
        dismiss, defer = partial(self._record, Verdict.DISMISSED), partial(self._record, Verdict.DEFERRED)
        self._verdicts = [
            Command(
                "Accept",
                "Review/decide",
                self._accept,
                "A",
                "check",
                self._can_accept,
            ),
            Command("Pick another", "Review/decide", self._pick, "P", "list-bullets", self._can_pick),
            Command(
                "Dismiss",
                "Review/decide",
                dismiss,
                "D",
                "x",
                self._when(ReviewStatus.OPEN, ReviewStatus.DEFERRED),
            ),
            Command("Defer", "Review/decide", defer, "L", "clock", self._when(ReviewStatus.OPEN)),
            Command(
                "Reopen",
                "Review/decide",
                partial(self._record, None),
                "O",
                "arrow-u-up-left",
                self._when(ReviewStatus.DEFERRED, ReviewStatus.DECIDED),
            ),
        ]
        self._buttons = [
            button(f"{c.title} ({c.shortcut})", c.run, "" if at else "primary")
            for at, c in enumerate(self._verdicts)
        ]
        why = button("Reason (R)", self._ask_reason, "link")
        self._footer = frame(column(self.reason, row(*self._buttons, None, why), margin=(L, S)), "footer")
        self.reason.hide()
        detail = frame(column((self.card, 1), self.like_cases, self._footer, gap=0))
        self.setLayout(
            column(
                header(self.title, None, self.controls), (split((self.queue, 290), (detail, 500)), 1), gap=0
            )
        )
        session.edited.connect(self._edited)
        self.queue.filtered.connect(self.invalidate)
        self.queue.list.chosen.connect(self._show_selected)
        self.queue.list.opened.connect(self._open)
        self.card.confirmed.connect(self._accept)
        self.reason.returnPressed.connect(self.queue.list.setFocus)
        self._opening = delayed(self, _AFTER_OPENING_MS, self._announce_awaited)
        self._opening.start()

    def badge(self) -> int:
        return len(self.session.queue.topics[ReviewStatus.OPEN]) + len(self.queue.awaited)

    def _announce_awaited(self) -> None:
        """That somebody is waiting comes before any finding."""
        self._opening.stop()
        self.queue.find_awaited()
        if self.queue.awaited:
            self.queue.filter(ReviewStatus.MINE)
            self.session.found.emit()

    def commands(self) -> list[Command]:
        anything = self._when(*ReviewStatus)
        return [
            *self._verdicts,
            Command(
                "Do the same for the like cases",
                "Review/more",
                self.like_cases.apply,
                "S",
                enabled=self.like_cases.isVisible,
            ),
            Command(
                "What Marshal has learned…", "Review/learning", partial(show_preferences, self, self.session)
            ),
            Command("Method of comparing…", "Review/learning", self.controls.choose_method),
            Command("Give a reason", "Review/more", self._ask_reason, "R", "chat-text", anything),
            Command(
                "Next finding", "Review/more", partial(self._step, 1), "J", enabled=anything, repeats=True
            ),
            Command(
                "Previous finding",
                "Review/more",
                partial(self._step, -1),
                "K",
                enabled=anything,
                repeats=True,
            ),
        ]

    def shows(self, subject: object) -> bool:
        return isinstance(subject, Topic | ReviewStatus | FindingKind)

    def reveal(self, subject: object) -> None:
        if subject not in self.queue.list.rows:
            self.queue.filter(ReviewStatus.OPEN, subject if isinstance(subject, FindingKind) else None)
        if isinstance(subject, Topic):
            self.queue.list.select([subject])
            self._show_selected()

    def enter(self) -> None:
        if self._opening.isActive():
            self._announce_awaited()
        self.queue.list.setFocus()
        self._show_selected()

    def search(self) -> None:
        self.queue.search.setFocus()
        self.queue.search.selectAll()

    def refresh(self) -> None:
        self.queue.refresh()
        self._show_selected()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if (
            Qt.Key.Key_1 <= event.key() <= Qt.Key.Key_9
            and (at := event.key() - Qt.Key.Key_1) in self.card.fixes.rows
        ):
            self.card.fixes.select([at])
        elif event.key() in (Qt.Key.Key_Y, Qt.Key.Key_N):
            self.card.question.answer(event.key() == Qt.Key.Key_Y)
        else:
            super().keyPressEvent(event)

    def _open(self, topic: Topic) -> None:
        if awaited := self.queue.awaited.get(topic):
            go_to(self, self.session, awaited)
        else:
            self.session.reveal(location_of((self.session.queue.past | self.session.queue.findings)[topic]))

    def _edited(self) -> None:
        """Undo goes back to the findings that it brings back."""
        listed = set(self.queue.list.rows)
        self.invalidate()
        if self.session.history.undone and (back := [t for t in self.queue.list.rows if t not in listed]):
            self.queue.list.select(back)
            self._show_selected()

    def _when(self, *statuses: ReviewStatus) -> Callable[[], bool]:
        return lambda: (
            self.isVisible()
            and self.queue.listed_status in statuses
            and self.queue.list.selectionModel().hasSelection()
        )

    def _can_pick(self) -> bool:
        several = self.card.finding is not None and len(self.card.finding.resolutions) > 1
        return self._when(ReviewStatus.OPEN, ReviewStatus.DEFERRED)() and (
            several or self._all_about_filing()
        )

    def _all_about_filing(self) -> bool:
        return all(
            topic.kind in (*FILING, FindingKind.NEW_CATEGORY) and topic.subjects[0].kind is Kind.INSTANCE
            for topic in self.queue.list.selected()
        )

    def _can_accept(self) -> bool:
        is_undecided = self._when(ReviewStatus.OPEN, ReviewStatus.DEFERRED)()
        return bool(is_undecided and any(finding.resolutions for finding in self.queue.selected()))

    def _show_selected(self) -> None:
        session, findings = self.session, self.queue.selected()
        if self.queue.listed_status is ReviewStatus.MINE:
            chosen = [self.queue.awaited[topic] for topic in self.queue.list.selected()]
            show_awaited(self.card, session, next(iter(chosen), None))
        elif len(findings) == 1:
            self.card.show_finding(findings[0])
        elif findings:
            kinds = Counter(finding.kind.heading for finding in findings).most_common()
            tally = "\n".join(f"{heading}: {count:,}" for heading, count in kinds)
            advice = "Accept applies the first suggested fix of each. One undo takes them all back."
            advice += " A fix that is only a guess is left out."
            if any(finding.kind in REWRITING for finding in findings):
                advice += " A fix that changes what a procedure says is left out: accept each on its own."
            self.card.show_message(f"{counted(len(findings), 'finding')} selected", f"{tally}\n\n{advice}")
        elif (others := len(session.queue.topics[self.queue.listed_status])) and not self.queue.list.rows:
            widen = partial(self.queue.filter, self.queue.listed_status)
            coming = "" if session.settled else " More may come as the analysis goes on."
            self.card.show_message(
                "No finding matches",
                f"The filters leave out {counted(others, 'finding')}.{coming}",
                row(button("Show all", widen), None),
            )
        else:
            self.card.show_message(*self._nothing())
        self._footer.setVisible(bool(findings))
        for command, pressable in zip(self._verdicts, self._buttons, strict=True):
            pressable.setVisible(bool(command.enabled()))
        session.select(
            f.subject for f in findings if len(findings) == 1 and session.ontology.declares(f.subject)
        )
        self.changed.emit()

    def _nothing(self) -> tuple[str, str]:
        status = self.queue.listed_status
        if self.session.queue.topics[status]:
            return "No finding is selected", "Select one in the list."
        if status is not ReviewStatus.OPEN:
            return f"Nothing is {status.lower()}", "Choose Open to see what waits for a decision."
        if self.session.settled:
            return "Nothing to review", "Raise the sensitivity to see findings that Marshal is less sure of."
        return "No findings yet", "They will appear here as the analysis goes on."

    def _step(self, by: int) -> None:
        rows = self.queue.list
        rows.select([rows.rows[min(max(rows.currentIndex().row() + by, 0), len(rows.rows) - 1)]])
        self._show_selected()

    def _accept(self) -> None:
        findings = self.queue.selected()
        try:
            fixes = (
                [self.card.resolution()]
                if self.card.finding
                else [next(iter(f.resolutions), None) for f in findings]
            )
        except ChangeError as error:
            self.session.warned.emit(str(error))
        else:
            self._accept_choices(list(zip(findings, fixes, strict=True)))

    def _pick(self) -> None:
        """Any category at all for findings about filing; for the others, the next way that is offered."""
        if not self._all_about_filing():
            self.card.fixes.select([((self.card.fixes.current() or 0) + 1) % len(self.card.fixes.rows)])
            return
        findings = self.queue.selected()
        title = self.session.names.title(findings[0].subject)
        count = sum(len(finding.subjects) for finding in findings)
        what = counted(count, "instance") if count > 1 else f"“{title}”"
        form = Form(self, f"File {what} under…", "Accept")
        known = self.session.ontology.categories
        offered = [
            *{name: None for move in moves(*findings[0].resolutions) for name in move.add if name in known}
        ]
        finder = picker(form, self.session, Kind.CATEGORY, first=[*offered[1:], *offered[:1]])
        form.resize(520, 480)
        if form.ask((finder, 1), commit=partial(picked, finder)):
            self._accept_choices([(finding, self._refiling(finding, picked(finder))) for finding in findings])

    def _accept_choices(self, choices: Sequence[tuple[Finding, Resolution | None]]) -> None:
        if decisions.accept(self, self.session, choices, self.reason.text()):
            reason = self._take_reason()
            if len(choices) == 1:
                self.like_cases.offer(*choices[0], reason)
                self.changed.emit()

    def _refiling(self, finding: Finding, category: str) -> Resolution:
        doubted = (move.remove for move in moves(*finding.resolutions))
        leaving = next(doubted, self.session.ontology.instances.get(finding.subject.name, ()))
        changes = tuple(Recategorise(ref.name, leaving, (category,)) for ref in finding.subjects)
        return without(Resolution(say("Move to {:category}", category), changes), self.card.left_out)

    def _record(self, verdict: Verdict | None) -> None:
        findings, reason = self.queue.selected(), self._take_reason()
        decisions.record(self.session, findings, verdict, reason)
        if len(findings) == 1 and verdict is Verdict.DISMISSED:
            self.like_cases.offer(findings[0], None, reason)
            self.changed.emit()

    def _ask_reason(self) -> None:
        self.reason.show()
        self.reason.setFocus()

    def _take_reason(self) -> str:
        reason = self.reason.text()
        self.queue.list.setFocus()
        self.reason.clear()
        self.reason.hide()
        return reason


def show_preferences(parent: QWidget, session: Session) -> None:
    """Show the preferences that Marshal has learned, to see and to forget."""
    dialog, known = Dialog(parent, "What Marshal has learned", 860), session.ontology.preferences
    rows: Rows[Preference] = Rows(
        "Learned preferences",
        Column("For", lambda preference: session.names.title(preference.problem)),
        Column("Chosen", lambda preference: preference.better),
        Column("Over", lambda preference: preference.worse),
        Column("By", lambda preference: f"{known[preference].who}, {known[preference].when[:10]}"),
        many=True,
    )
    rows.empty_text = "Nothing yet. Marshal learns when you dismiss a flag, or choose other than it suggests."

    def show() -> None:
        rows.show_rows(
            sorted(known, key=lambda preference: (known[preference].order, preference), reverse=True)
        )
        some.setEnabled(bool(rows.selected()))
        everything.setEnabled(bool(known))

    def forget(preferences: list[Preference]) -> None:
        rows.show_rows([])
        session.do(f"Forget {counted(len(preferences), 'preference')}", [Forget(tuple(preferences))])
        show()

    some = button("Forget selected", lambda: forget(rows.selected()))
    everything = button("Forget all", lambda: forget(list(known)))
    rows.chosen.connect(show)
    about = Paragraph("These choices reorder what Marshal suggests for similar items.", "muted")
    dialog.arrange(
        about, (boxed(rows), 1), buttons=[some, everything, button("Close", dialog.reject, "primary")]
    )
    dialog.resize(860, 480)
    show()
    dialog.run()
