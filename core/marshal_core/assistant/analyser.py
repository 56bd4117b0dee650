"""The work of the analyser's process: keeping the findings current, and answering questions."""

from __future__ import annotations

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import chain

from marshal_core.analogy.explain import portrait
from marshal_core.assistant.analysis import APPROVALS, CATEGORIES, DRIFT, STAGES, Analysis, AnalysisStage
from marshal_core.assistant.logs import log_failure
from marshal_core.assistant.messages import (
    Apply,
    AskCategory,
    AskInsights,
    AskInstance,
    AskModels,
    AskParents,
    AskTerm,
    Findings,
    Load,
    Pause,
    Placements,
    Progress,
    Reply,
    Request,
    TermAdvice,
    Trouble,
)
from marshal_core.assistant.models import cached_embedding
from marshal_core.assistant.slip_watcher import SlipWatcher
from marshal_core.authoring.drift.findings import drift_findings
from marshal_core.authoring.reading.adviser import Adviser
from marshal_core.curation.constraints import respecting
from marshal_core.curation.placing.advice import CategoryAdviser
from marshal_core.curation.review import by_worth
from marshal_core.model.advice import Method, Settings, TermText
from marshal_core.model.edits import Edit, Table, touched
from marshal_core.model.findings import Finding
from marshal_core.model.names import Kind
from marshal_core.model.ontology import Ontology
from marshal_core.model.procedures import ArgumentUse, argument_uses
from marshal_core.model.training import WorkspacePaths
from marshal_core.text.name_vectors import NameVectors

# Edits come in bursts, and the answer to the last one should not compete with a full analysis.
QUIET_SECONDS = 0.3
MOST_REFRESHED = 12
# A large ontology takes seconds to judge. If nothing has come by now, plainer results stand in.
STAND_IN_SECONDS = 1.5
# Where the progress bar stands as the longest stage, that of the categories, begins and ends.
_CATEGORIES_BEGIN, _CATEGORIES_END = 0.1, 0.7
_DRIFT_TABLES = (Table.RUNS, Table.PROCEDURES, Table.RECORDS)
# No step's words depend on these.
_UNWORDED_TABLES = (Table.DECISIONS, Table.PREFERENCES, Table.RUNS, Table.FACTS, Table.WORDS, Table.COMMENTS)


class _Superseded(Exception):
    """The end of an analysis, since the ontology has changed or the user has stopped the work."""


def _reaches_beyond_drift(edits: Sequence[Edit]) -> bool:
    """Only drift and approvals read runs, or more of the procedures than the parts that instances play."""
    if any(
        edit.table not in (*_DRIFT_TABLES, Table.DECISIONS, Table.RENAMED, Table.WORDS, Table.COMMENTS)
        for edit in edits
    ):
        return True
    revised = Table.PROCEDURES.edits_in(edits)
    versions = (
        {edit.key: edit.before for edit in reversed(revised)},
        {edit.key: edit.after for edit in revised},
    )
    before, after = (set[ArgumentUse]().union(*map(argument_uses, side.values())) for side in versions)
    return before != after


class Analyser:
    """The findings of an ontology that is being edited. A full analysis runs on a thread of its own.

    Questions are answered at once, from the latest analysis. An edit ends the `turn` of the one under way.
    """

    def __init__(self, reply: Callable[[Reply], None]) -> None:
        self._reply = reply
        # Guards everything below. The analysing thread works on its own copy of the ontology.
        self._lock = threading.Condition()
        self._ontology, self._settings, self._revision = Ontology(), Settings(), 0
        self._findings: dict[AnalysisStage, list[Finding]] = {}
        self._ready: Analysis | None = None  # the latest that can suggest categories
        self._settled: Analysis | None = None  # that of the ontology as it is now, but for drift
        self._paused, self._delay = True, 0.0
        self._turn = 0
        # How often runs or procedures have been edited, and how many of those the drift findings know of.
        self._drift_edits = self._drift_edits_seen = 0
        self._question: AskInstance | None = None
        self._adviser: Adviser | None = None  # built for the first unknown word
        self._wants_insights = False
        self._paths: WorkspacePaths | None = None
        self._closed = False
        # Fitting a placer takes seconds on a large hierarchy, which no other answer should wait for.
        self._placing = ThreadPoolExecutor(1, "placing")
        self._placer: tuple[object, CategoryAdviser] | None = None
        self._slips = SlipWatcher(self._lock, self._publish, self._report_slips)
        self._thread = threading.Thread(target=self._work, name="analysis", daemon=True)
        self._thread.start()

    def close(self) -> None:
        with self._lock:
            self._closed = True
            self._start_afresh(0)
            self._slips.close()
            self._lock.notify_all()
        self._placing.shutdown(cancel_futures=True)
        self._thread.join()
        self._slips.join()

    def handle(self, requests: Sequence[Request]) -> None:
        """Take the changes in order, then answer only the latest question about the selection."""
        questions = {type(r): r for r in requests if isinstance(r, AskInstance | AskCategory | AskParents)}
        with self._lock:
            for request in [*(r for r in requests if type(r) not in questions), *questions.values()]:
                try:
                    self._handle(request)
                except Exception as error:
                    self._reply(Trouble(log_failure("The analysis", error)))
            self._slips.pause(self._paused)
            self._lock.notify_all()

    def _handle(self, request: Request) -> None:
        match request:
            case Load():
                self._ontology, self._revision = request.ontology, request.revision
                self._findings, self._ready, self._question, self._adviser = {}, None, None, None
                self._slips.follow(self._ontology)
                self._start_afresh(0)
            case Apply():
                self._revision = request.revision
                self._apply(request.edits)
            case Settings():
                if request.method is not self._settings.method or self._settled is None:
                    self._start_afresh(0)
                self._settings, self._paused = request, False
            case Pause():
                self._turn, self._paused, self._wants_insights = self._turn + 1, True, False
                self._reply(Progress(""))
            case AskInstance():
                self._question = request
                self._answer()
            case AskCategory():
                self._reply(portrait(self._ontology, request.name))
            case AskParents():
                self._placing.submit(self._place, request.terms, self._ontology.copy())
            case AskTerm():
                self._adviser = self._adviser or Adviser(self._ontology)
                self._reply(TermAdvice(request.word, self._adviser.options(request.word, request.origin)))
            case AskModels():
                if self._settings.method.trained and (request.renewed or request.paths != self._paths):
                    self._start_afresh(0)
                self._paths = request.paths
            case AskInsights():
                self._wants_insights, self._paused = True, False

    def _apply(self, edits: list[Edit]) -> None:
        ontology = self._ontology
        ontology.apply(edits)
        if self._adviser:
            self._adviser.follow(edits)
        self._paused = False
        if any(edit.table not in _UNWORDED_TABLES for edit in edits):
            self._slips.follow(ontology)
        if any(edit.table in _DRIFT_TABLES for edit in edits):
            self._drift_edits += 1
        if _reaches_beyond_drift(edits):
            self._start_afresh(QUIET_SECONDS)
            stale = touched(edits)
            for stage, findings in self._findings.items():
                self._findings[stage] = [f for f in findings if stale.isdisjoint(f.subjects)]
            names = sorted(ref.name for ref in stale if ref.kind is Kind.INSTANCE and ontology.declares(ref))
            if self._ready and len(names) <= MOST_REFRESHED:
                self._findings.setdefault(CATEGORIES, []).extend(
                    respecting(ontology, self._ready.refresh(ontology, names))
                )
        self._publish()

    def _start_afresh(self, delay: float) -> None:
        self._turn, self._settled = self._turn + 1, None
        self._paused, self._delay = False, delay

    def _answer(self) -> None:
        question = self._question
        if (
            self._ready
            and question
            and (question.facts is not None or question.name in self._ontology.instances)
        ):
            self._reply(self._ready.suggest(self._ontology, question.name, question.facts))

    def _place(self, terms: Sequence[str], ontology: Ontology) -> None:
        reply: Reply
        try:
            basis = ontology.categories, ontology.notes, ontology.deprecated
            if self._placer is None or self._placer[0] != basis:
                self._placer = basis, CategoryAdviser(ontology, NameVectors.installed())
                self._placer[1].prepare()
            reply = Placements(tuple(self._placer[1].place([TermText(term) for term in terms])))
        except Exception as error:
            reply = Trouble(log_failure("Placing new terms", error))
        with self._lock:
            self._reply(reply)

    def _publish(self) -> None:
        findings = by_worth(self._ontology, chain(*self._findings.values(), self._slips.findings()))
        self._reply(Findings(self._revision, tuple(findings), self._is_current() and self._slips.is_current))

    def _report_slips(self, news: Progress | Trouble) -> None:
        """The status bar has room for one activity, and the rest of the analysis comes first."""
        if isinstance(news, Trouble) or self._is_current():
            self._reply(news)

    def _work(self) -> None:
        while True:
            with self._lock:
                self._lock.wait_for(
                    lambda: not self._paused and (self._wants_insights or not self._is_current())
                )
                if self._closed:
                    return
                turn, settled, current = self._turn, self._settled, self._is_current()
                delay = QUIET_SECONDS if settled else self._delay
                if self._lock.wait_for(partial(self._is_past, turn), 0 if current else delay):
                    continue
            try:
                if not settled:
                    self._analyse(turn)
                elif current:
                    self._send_insights(settled, turn)
                else:
                    self._renew_drift(settled, turn)
            except _Superseded:
                continue
            except Exception as error:
                with self._lock:
                    self._reply(Trouble(log_failure("The analysis", error)))
                    self._paused |= not self._is_past(turn)
                    self._wants_insights = False
            with self._lock:
                self._reply(Progress(""))

    def _analyse(self, turn: int) -> None:
        with self._lock:
            self._require(turn)
            snapshot, settings, paths = self._ontology.copy(), self._settings, self._paths
            self._drift_edits_seen = self._drift_edits
        embedding = None
        if paths and settings.method.trained:
            self._report(turn, "Loading the trained network", 0)
            embedding = cached_embedding(paths, snapshot)

        def checkpoint(done: float) -> None:
            self._report(
                turn, CATEGORIES.activity, _CATEGORIES_BEGIN + (_CATEGORIES_END - _CATEGORIES_BEGIN) * done
            )

        analysis = Analysis(snapshot, settings, checkpoint, embedding)
        analysis.approvals.checkpoint = partial(self._require, turn)
        stand_in = threading.Timer(STAND_IN_SECONDS, self._look_quickly, (snapshot, turn))
        if self._ready is None:
            stand_in.start()
        try:
            self._run(analysis, turn)
        finally:
            stand_in.cancel()

    def _look_quickly(self, snapshot: Ontology, turn: int) -> None:
        if self._ready:
            return
        quick = Analysis(snapshot.copy(), Settings(Method.ARGUMENT))
        for stage, findings in quick.first_look():
            with self._lock:
                if self._is_past(turn) or self._ready not in (None, quick):
                    return
                self._findings.setdefault(stage, findings)
                if self._ready is None:
                    self._ready = quick
                    self._answer()
                self._publish()

    def _run(self, analysis: Analysis, turn: int) -> None:
        # No first finding waits for the encoder or the compiler: the categories are judged again at the end.
        done, interim = 0.0, None if self._ready else analysis.interim()
        plan = [(stage, interim if interim and stage is CATEGORIES else analysis) for stage in STAGES]
        plan += [(CATEGORIES, analysis)] if interim else []
        for number, (stage, source) in enumerate(plan, 1):
            self._report(turn, stage.activity, done)
            found = []
            for finding in stage.findings(source):
                self._require(turn)
                found.append(finding)
            done = _CATEGORIES_END if stage is CATEGORIES else done + (1 - _CATEGORIES_END) / len(STAGES)
            with self._lock:
                self._require(turn)
                news = found != self._findings.get(stage, [])
                self._findings[stage] = found
                if stage is CATEGORIES:
                    self._ready = source
                    self._answer()
                if number == len(plan):
                    self._settled = analysis
                if news or self._settled:
                    self._publish()

    def _renew_drift(self, analysis: Analysis, turn: int) -> None:
        with self._lock:
            self._require(turn)
            snapshot, drift_edits = self._ontology.copy(), self._drift_edits
        analysis.approvals.checkpoint = partial(self._require, turn)
        found, approvals = list(drift_findings(snapshot)), list(analysis.approvals.findings(snapshot))
        with self._lock:
            self._require(turn)
            self._findings[APPROVALS] = approvals
            self._findings[DRIFT], self._drift_edits_seen = found, drift_edits
            self._publish()

    def _send_insights(self, analysis: Analysis, turn: int) -> None:
        self._report(turn, "Measuring the categories", 0.1)
        insights = analysis.insights()
        with self._lock:
            self._report(turn, "Mapping the instances", 0.4)
            self._reply(insights)
        places = analysis.similarity_map()
        with self._lock:
            self._require(turn)
            self._wants_insights = False
            self._reply(places)

    def _report(self, turn: int, activity: str, done: float) -> None:
        with self._lock:
            self._require(turn)
            self._reply(Progress(activity, done))

    def _is_current(self) -> bool:
        return self._settled is not None and self._drift_edits_seen == self._drift_edits

    def _is_past(self, turn: int) -> bool:
        return self._turn != turn

    def _require(self, turn: int) -> None:
        if self._is_past(turn):
            raise _Superseded
