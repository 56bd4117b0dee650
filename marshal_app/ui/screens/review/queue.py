"""The list of findings, its filters, and the controls for how much is flagged."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QSlider, QWidget

from marshal_app.ui.panels.looks import CERTAIN, FINDING_SYMBOLS
from marshal_app.ui.session.session import Session
from marshal_app.ui.widgets.cells import Cell
from marshal_app.ui.widgets.controls import button, choice, column, retitle, row, search_field
from marshal_app.ui.widgets.dialogs import Form
from marshal_app.ui.widgets.rows import Column, Rows
from marshal_app.ui.widgets.text import Label, Paragraph, percent
from marshal_app.ui.widgets.theme import S, Tone
from marshal_core.authoring.review import Awaited, waiting_for
from marshal_core.curation import FILING, ReviewStatus, group_of, moves, name_given
from marshal_core.model.advice import Method, Settings
from marshal_core.model.decisions import canonical
from marshal_core.model.edits import Edit, Table
from marshal_core.model.findings import Finding, FindingKind
from marshal_core.model.names import Kind
from marshal_core.model.records import Topic
from marshal_core.text.name_index import matches
from marshal_core.workspace import Phase, stamp

_KINDS: list[FindingKind | None] = [None, *FindingKind]
_STEPS = 20
_MOST_COUNTED = 1_000  # In a larger library, what waits is looked up only when it is asked for.
METHODS = {
    Method.EVIDENCE: "All evidence",
    Method.PREDICATE: "Predicates only",
    Method.ARGUMENT: "Predicates and arguments",
    Method.STRUCTURE: "Structure-mapping",
    Method.PORTFOLIO: "Those three together",
    Method.GNN: "Trained network",
    Method.COMBINED: "All evidence and network",
}


class FindingList(QWidget):
    """The review queue as a list, filtered by status, kind and words."""

    filtered = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self._findings: dict[Topic, Finding] = {}
        self.awaited: dict[Topic, Awaited] = {}
        self._awaited_by: str | None = None  # whose those are, until an edit may have changed them
        self.search = search_field("Search findings")
        self.status, self.kind = choice("Status", ReviewStatus), choice("Kind of finding", [""] * len(_KINDS))
        self.search.setPlaceholderText("Search")
        for box in (self.status, self.kind):
            box.setSizeAdjustPolicy(box.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.list: Rows[Topic] = Rows("Findings", Column("", self._cell), many=True, lines=2)
        filters = column(row((self.search, 1), (self.status, 1)), self.kind, margin=S)
        self.setLayout(column(filters, self.list, gap=0))
        self.list.follow_search(self.search)
        for signal in (
            self.search.textChanged,
            self.status.currentIndexChanged,
            self.kind.currentIndexChanged,
        ):
            signal.connect(lambda: self.filtered.emit())
        session.history.listen(Phase.CACHES, self._follow)

    @property
    def listed_status(self) -> ReviewStatus:
        return list(ReviewStatus)[self.status.currentIndex()]

    def selected(self) -> list[Finding]:
        return [self._findings[topic] for topic in self.list.selected() if topic in self._findings]

    def filter(self, status: ReviewStatus, kind: FindingKind | None = None) -> None:
        with QSignalBlocker(self):
            self.search.clear()
            self.status.setCurrentIndex(list(ReviewStatus).index(status))
            self.kind.setCurrentIndex(_KINDS.index(kind))
        self.filtered.emit()

    def refresh(self) -> None:
        """If the selected findings have gone, the next one takes their place."""
        queue, rows, chosen = self.session.queue, self.list.rows, self.list.selected()
        is_mine = self.listed_status is ReviewStatus.MINE
        self.find_awaited()
        topics = [*self.awaited] if is_mine else queue.topics[self.listed_status]
        self._count(topics)
        self._findings = (
            queue.findings | queue.past if self.listed_status is ReviewStatus.DECIDED else queue.findings
        )
        self.kind.setEnabled(not is_mine)
        if (kind := _KINDS[self.kind.currentIndex()]) and not is_mine:
            topics = [topic for topic in topics if topic.kind == kind]
        if query := self.search.text().strip():
            topics = [t for t in topics if matches(query, f"{self._title(t)} {self._sentence(t)}")]
        self.list.empty_text = "Nothing matches the filters." if queue.topics[self.listed_status] else ""
        watched = self.list.current_in_sight()
        self.list.show_rows(topics)
        if watched:  # The keys decide on it, so new findings must not push it away.
            self.list.bring_into_sight()
        if topics and not self.list.selectionModel().hasSelection():
            here = set(topics)
            later = (
                (topic for topic in rows[rows.index(chosen[0]) :] if topic in here) if chosen else iter(())
            )
            self.list.select([next(later, topics[-1] if chosen and not here.isdisjoint(rows) else topics[0])])

    def find_awaited(self) -> None:
        """Look up what waits for the user, unless that is known. It reads every procedure's records."""
        ontology, who = self.session.ontology, stamp().who
        if who != self._awaited_by:
            wanted = self.listed_status is ReviewStatus.MINE or len(ontology.procedures) <= _MOST_COUNTED
            self._awaited_by, found = (who, waiting_for(ontology, who)) if wanted else (None, [])
            self.awaited = {
                Topic("", (each.subject,), each.thread.name if each.thread else ""): each for each in found
            }

    def _follow(self, edits: Sequence[Edit]) -> None:
        self._awaited_by = None
        if any(edit.table in (Table.RECORDS, Table.COMMENTS) for edit in edits):
            self.find_awaited()

    def _sentence(self, topic: Topic) -> str:
        return self.awaited[topic].sentence if topic in self.awaited else self._findings[topic].message

    def _count(self, topics: list[Topic]) -> None:
        for at, (status, members) in enumerate(self.session.queue.topics.items()):
            count = len(self.awaited if status is ReviewStatus.MINE else members)
            self.status.setItemText(
                at, f"{status} ({count:,})" if count or status is not ReviewStatus.MINE else status
            )
        counts = Counter(topic.kind for topic in topics)
        for at, kind in enumerate(_KINDS):
            self.kind.setItemText(at, f"{kind.heading} ({counts[kind]:,})" if kind else "All kinds")

    def _title(self, topic: Topic) -> str:
        if topic in self.awaited or topic.kind == FindingKind.APPROVAL:
            return self.session.checks.named(topic.subjects[0].name, topic.subjects[0].kind)
        finding = self._findings[topic]
        if topic.kind in (FindingKind.SUPERCATEGORY, FindingKind.NEW_CATEGORY) and (
            name := next(map(name_given, finding.resolutions), "")
        ):
            return name
        if others := group_of(finding)[1:]:
            return f"{self.session.names.title(finding.subject)} and {len(others):,} more"
        subjects = topic.subjects if topic.kind == FindingKind.DUPLICATE else topic.subjects[:1]
        if quotations := self._findings[topic].quotations:
            return quotations[0].title
        return ", ".join(map(self.session.names.title, subjects))

    def _cell(self, topic: Topic) -> Cell:
        """Where an instance would go is shown too, so that many can be judged at a glance."""
        if not topic.kind:
            symbol = "chat-circle" if topic.key else "hourglass"
            return Cell(self._title(topic), symbol, symbol_tone=Tone.ACCENT, detail=self._sentence(topic))
        finding = self._findings[topic]
        detail, first = finding.heading, finding.resolutions[:1] if finding.kind in FILING else ()
        if homes := [home for move in moves(*first) for home in move.add]:
            detail += f" → {self.session.names[Kind.CATEGORY].title(homes[0])}"
        elif finding.kind is FindingKind.NEW_CATEGORY:
            detail += f" for {len(finding.subjects):,}"
        share = (
            next((fix.confidence for fix in first), None) if finding.kind in CERTAIN else finding.confidence
        )
        symbol, sureness = FINDING_SYMBOLS[finding.kind], percent(share) if share else ""
        made = self.session.ontology.decisions.get(canonical(topic))
        if made and self.listed_status is ReviewStatus.DECIDED:
            sureness = made.verdict.capitalize()
        return Cell(self._title(topic), symbol, symbol_tone=Tone.ACCENT, detail=detail, aside=sureness)


class AnalysisControls(QWidget):
    """The control for how much Marshal flags. The method shows only while it is not the usual one."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.sensitivity = QSlider(Qt.Orientation.Horizontal)
        self.sensitivity.setRange(1, _STEPS - 1)
        self.sensitivity.setPageStep(2)
        self.sensitivity.setValue(round(session.settings.sensitivity * _STEPS))
        self.sensitivity.setFixedWidth(110)
        self.sensitivity.setAccessibleName("Sensitivity")
        self.sensitivity.setToolTip("To the right, Marshal misses less and raises more false alarms.")
        self.threshold = Label(role="muted")
        self.threshold.setFixedWidth(self.fontMetrics().horizontalAdvance("88% sure or more") + 4)
        self.method = button("", self.choose_method, "link")
        self.setLayout(row(self.method, Label("Sensitivity"), self.sensitivity, self.threshold))
        self.sensitivity.valueChanged.connect(lambda: self._configure(session.settings.method))
        self._show_method()
        session.found.connect(self._show_method)
        self._describe()

    def choose_method(self) -> None:
        form, methods = (
            Form(self, "How instances are compared", "Use this method"),
            choice("Method", METHODS.values()),
        )
        methods.setCurrentText(METHODS[self.session.settings.method])
        advice = Paragraph(
            "All evidence is right most often. Marshal adds a trained network to it where that helps. "
            "The others are the published methods, for comparison.",
            role="muted",
        )
        if form.ask(advice, methods, commit=lambda: self._configure(list(METHODS)[methods.currentIndex()])):
            self.session.training.method_chosen()

    def _show_method(self) -> None:
        """Marshal changes it too, as a trained network starts or ceases to help."""
        method = self.session.settings.method
        retitle(self.method, METHODS[method])
        self.method.setHidden(method is Method.EVIDENCE)

    def _configure(self, method: Method) -> None:
        self.session.configure(Settings(method, self.sensitivity.value() / _STEPS))
        self._show_method()
        self._describe()

    def _describe(self) -> None:
        self.threshold.setText(f"{1 - self.session.settings.sensitivity:.0%} sure or more")
