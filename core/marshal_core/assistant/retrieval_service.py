"""Retrieval in the analyser's process, with its own threads and its own copy of the ontology."""

from __future__ import annotations

import gc
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor

from marshal_core.analogy.sage import sample
from marshal_core.assistant.logs import log_failure
from marshal_core.assistant.messages import (
    Apply,
    AskModels,
    AskPrecedents,
    AskSurvey,
    AskTask,
    Load,
    Reply,
    Trouble,
)
from marshal_core.assistant.models import OntologyModels, library_models, needs_graphs
from marshal_core.assistant.precedents import PrecedentFinder
from marshal_core.assistant.tasks import TaskState
from marshal_core.authoring.reuse.forecast import Forecaster
from marshal_core.model.edits import Table
from marshal_core.model.nest import Graph
from marshal_core.model.ontology import Ontology
from marshal_core.model.precedents import TaskMatches
from marshal_core.model.training import ModelState
from marshal_core.neural.cards import DEFAULTS
from marshal_core.retrieval.survey import Surveyor
from marshal_core.text.encoder import Encoder
from marshal_core.text.tagging.tagger import Tagger

# The forecaster is fitted again once this share of the library has changed.
REFIT_SHARE = 0.05
# It learns from a sample of a larger library. The similar procedures still come from all of it.
MOST_LEARNT = 2000
# An answer waits for this many texts to be read by meaning, which takes under a second.
MOST_AWAITED = 300


class RetrievalService:
    """The answerer of questions about the library. `reply` is called on threads of its own.

    It does nothing but follow edits until it is first asked.
    """

    def __init__(self, reply: Callable[[Reply], None]) -> None:
        self._reply = reply
        # Learning, surveying and loading models are slow, and must hold up no answer.
        self._foreground = ThreadPoolExecutor(1, "retrieval")
        self._background = ThreadPoolExecutor(1, "retrieval background")
        self._reader = ThreadPoolExecutor(1, "retrieval reader")
        self._learning: Future[None] = Future()
        self._tagger, self._readings, self._closed = Tagger(None), 0, False
        self._surveyor = Surveyor()
        self._start(Ontology())

    def handle(self, tasks: Sequence[TaskState]) -> None:
        """Take those that concern the library, without waiting."""
        for task in tasks:
            match task.request:
                case Load(_, ontology):
                    self._submit(self._foreground, self._start, ontology.copy())
                case Apply():
                    self._submit(self._foreground, self._follow, task.request)
                case AskPrecedents():
                    self._submit(self._foreground, self._answer, task)
                case AskSurvey():
                    self._submit(self._foreground, self._survey, task)
                case AskTask():
                    self._submit(self._foreground, self._search, task)
                case AskModels():
                    self._submit(self._foreground, self._report_models, task)

    def close(self) -> None:
        self._closed = True
        self._foreground.submit(self._reader.shutdown).result()
        self._foreground.shutdown()
        self._background.shutdown()

    def _submit(
        self, thread: ThreadPoolExecutor, work: Callable[..., None], *arguments: object
    ) -> Future[None]:
        def run() -> None:
            try:
                work(*arguments)
            except Exception as error:
                self._reply(Trouble(log_failure("Looking through the procedures", error)))

        return thread.submit(run)

    def _start(self, ontology: Ontology) -> None:
        self._ontology, self.finder = ontology, PrecedentFinder(ontology)
        self._unlearnt, self._unread = set(ontology.procedures), set(ontology.procedures)
        self._question: TaskState | None = None
        self._searched: TaskState | None = None
        self._staged: object = []  # the cards of the models that retrieval uses

    def _follow(self, request: Apply) -> None:
        self._ontology.apply(request.edits)
        self.finder.follow(request.edits)
        changed = {edit.key for edit in Table.PROCEDURES.edits_in(request.edits)}
        self._unlearnt |= changed
        self._unread |= changed

    def _answer(self, task: TaskState) -> None:
        if task.cancelled:
            return
        self._choose_measure()
        self._question, question = task, task.request
        task.send(self.finder.precedents(question))
        # A procedure is never its own precedent, so typing in it is no reason to learn.
        news = len(self._unlearnt - {question.procedure})
        if question.writing and news > REFIT_SHARE * len(self._ontology.procedures):
            self._unlearnt = set()
            finder, graphs = self.finder, dict(self.finder.index.graphs())
            self._learning.cancel()
            self._learning = self._submit(self._background, self._learn, finder, graphs)

    def _search(self, task: TaskState) -> None:
        if not task.cancelled:
            self._choose_measure()
            self._searched, words = task, task.request.task
            self._reply(TaskMatches(words, tuple(self.finder.index.search(words))))

    def _choose_measure(self) -> None:
        """Go by meaning, but by words while many new texts are being read."""
        if (encoder := Encoder.installed()) is not self._tagger.encoder:
            self._tagger, self._unread = Tagger(encoder), set(self._ontology.procedures)
        if encoder and self._unread:
            texts, self._unread = self._tagger.unread(self.finder.index.sentences(self._unread)), set()
            if len(texts) > MOST_AWAITED:
                self._readings += 1
                self._submit(self._reader, self._read, self.finder, texts)
        self.finder.compare_by(None if self._readings else self._tagger)

    def _read(self, finder: PrecedentFinder, texts: Sequence[str]) -> None:
        for _ in self._tagger.stream(texts):
            if self._closed or finder is not self.finder:
                break
        self._submit(self._foreground, self._finish_reading)

    def _finish_reading(self) -> None:
        self._readings -= 1
        if not self._closed:
            self._answer_again()
            if self._searched:
                self._search(self._searched)

    def _learn(self, finder: PrecedentFinder, graphs: Mapping[str, Graph]) -> None:
        if len(graphs) > MOST_LEARNT:
            graphs = {name: graphs[name] for name in sample(graphs, MOST_LEARNT)}
            # Each search for cycles would walk the whole index, while every thread waits.
            gc.freeze()
        first, finder.forecaster = finder.forecaster is None, Forecaster(graphs)
        if first:
            self._submit(self._foreground, self._answer_again)

    def _answer_again(self) -> None:
        if self._question:
            self._answer(self._question)

    def _report_models(self, task: TaskState) -> None:
        if task.cancelled:
            return
        paths, ontology, index = task.request.paths, self._ontology.copy(), self.finder.index
        graphs = list(index.graphs().values()) if needs_graphs(paths, ontology) else None

        def tell() -> None:
            if task.cancelled:
                return
            models = library_models(paths, ontology, graphs)
            self._reply(OntologyModels(paths.sources, ontology).status())
            self._reply(status := models.status())
            usable = models.saved if status.state is ModelState.HELPS else {}
            helpful = {name: saved for name, saved in usable.items() if saved.card.report.helps}
            if (cards := [saved.card for saved in helpful.values()]) != self._staged:
                self._staged = cards
                stages = {name: models.stage(saved) for name, saved in helpful.items()}
                shortlister, estimator = stages.get(DEFAULTS["sgem"]), stages.get(DEFAULTS["sgmn"])
                self._submit(self._foreground, index.use, shortlister, estimator)

        self._submit(self._background, tell)

    def _survey(self, task: TaskState) -> None:
        graphs = dict(self.finder.index.graphs())

        def tell() -> None:
            if not task.cancelled:
                self._reply(self._surveyor.survey(graphs))

        self._submit(self._background, tell)
