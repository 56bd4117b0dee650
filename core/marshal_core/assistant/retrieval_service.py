"""Retrieval in the analyser's process, with its own threads and its own copy of the ontology."""

from __future__ import annotations

import gc
import logging
import threading
from collections.abc import Callable, Mapping, Sequence
from queue import SimpleQueue

from marshal_core.analogy.sage import sample
from marshal_core.assistant.messages import (
    Apply,
    AskModels,
    AskPrecedents,
    AskSurvey,
    Load,
    Reply,
    Request,
    Trouble,
)
from marshal_core.assistant.models import OntologyModels, library_models, needs_graphs
from marshal_core.assistant.precedents import PrecedentFinder
from marshal_core.authoring.reuse.forecast import Forecaster
from marshal_core.model.edits import Table
from marshal_core.model.nest import Graph
from marshal_core.model.ontology import Ontology
from marshal_core.model.training import ModelState, WorkspacePaths
from marshal_core.neural.cards import DEFAULTS
from marshal_core.retrieval.survey import Surveyor

# The forecaster is fitted again once this share of the library has changed.
REFIT_SHARE = 0.05
# It learns from a sample of a larger library. The similar procedures still come from all of it.
MOST_LEARNT = 2000

Task = Callable[[], object]

log = logging.getLogger(__name__)


class _TaskThread:
    """A thread that runs tasks in order. Of those that wait under one topic, only the latest is run."""

    def __init__(self, name: str, reply: Callable[[Reply], None]) -> None:
        self._reply = reply
        self._inbox: SimpleQueue[tuple[Task, object] | None] = SimpleQueue()
        self._thread = threading.Thread(target=self._work, name=name, daemon=True)
        self._thread.start()

    def post(self, task: Task, topic: object = None) -> None:
        self._inbox.put((task, topic))

    def close(self) -> None:
        self._inbox.put(None)
        self._thread.join()

    def _work(self) -> None:
        waiting: dict[object, Task] = {}
        while True:
            if waiting and self._inbox.empty():
                self._run(waiting.pop(next(iter(waiting))))
            elif (posted := self._inbox.get()) is None:
                return
            elif posted[1] is None:
                self._run(posted[0])
            else:
                waiting[posted[1]] = posted[0]

    def _run(self, task: Task) -> None:
        try:
            task()
        except Exception as error:
            log.error("Retrieval failed", exc_info=error)
            self._reply(Trouble(f"Looking through the procedures failed: {error}"))


class RetrievalService:
    """The answerer of questions about the library. `reply` is called on threads of its own.

    It does nothing but follow edits until it is first asked.
    """

    def __init__(self, reply: Callable[[Reply], None]) -> None:
        self._reply = reply
        # Learning, surveying and loading models are slow, and must hold up no answer.
        self._foreground = _TaskThread("retrieval", reply)
        self._background = _TaskThread("retrieval background", reply)
        self._surveyor = Surveyor()
        self._start(Ontology())

    def handle(self, requests: Sequence[Request]) -> list[Request]:
        """Take what concerns the library, without waiting, and return what concerns the analyser."""
        for request in requests:
            self._take(request)
        return [request for request in requests if not isinstance(request, AskPrecedents | AskSurvey)]

    def close(self) -> None:
        self._foreground.close()
        self._background.close()

    def _take(self, request: Request) -> None:
        match request:
            case Load():
                ontology = request.ontology.copy()
                self._foreground.post(lambda: self._start(ontology))
            case Apply():
                self._foreground.post(lambda: self._follow(request))
            case AskPrecedents():
                self._foreground.post(lambda: self._answer(request), AskPrecedents)
            case AskSurvey():
                self._foreground.post(self._survey, AskSurvey)
            case AskModels(paths):
                self._foreground.post(lambda: self._report_models(paths), AskModels)

    def _start(self, ontology: Ontology) -> None:
        self._ontology, self.finder = ontology, PrecedentFinder(ontology)
        self._unlearnt = set(ontology.procedures)
        self._question: AskPrecedents | None = None
        self._staged: object = []  # the cards of the models that retrieval uses

    def _follow(self, request: Apply) -> None:
        self._ontology.apply(request.edits)
        self.finder.follow(request.edits)
        self._unlearnt.update(edit.key for edit in Table.PROCEDURES.edits_in(request.edits))

    def _answer(self, question: AskPrecedents) -> None:
        self._question = question
        self._reply(self.finder.precedents(question))
        # A procedure is never its own precedent, so typing in it is no reason to learn.
        news = len(self._unlearnt) - (question.procedure in self._unlearnt)
        if question.writing and news > REFIT_SHARE * len(self._ontology.procedures):
            self._unlearnt = set()
            finder, graphs = self.finder, dict(self.finder.index.graphs())
            self._background.post(lambda: self._learn(finder, graphs), Forecaster)

    def _learn(self, finder: PrecedentFinder, graphs: Mapping[str, Graph]) -> None:
        if len(graphs) > MOST_LEARNT:
            graphs = {name: graphs[name] for name in sample(graphs, MOST_LEARNT)}
            # Each search for cycles would walk the whole index, while every thread waits.
            gc.freeze()
        first, finder.forecaster = finder.forecaster is None, Forecaster(graphs)
        if first:
            self._foreground.post(self._answer_again, Forecaster)

    def _answer_again(self) -> None:
        if self._question:
            self._answer(self._question)

    def _report_models(self, paths: WorkspacePaths) -> None:
        ontology, index = self._ontology.copy(), self.finder.index
        graphs = list(index.graphs().values()) if needs_graphs(paths, ontology) else None

        def tell() -> None:
            models = library_models(paths, ontology, graphs)
            self._reply(OntologyModels(paths.sources, ontology).status())
            self._reply(status := models.status())
            usable = models.saved if status.state is ModelState.HELPS else {}
            helpful = {name: saved for name, saved in usable.items() if saved.card.report.helps}
            if (cards := [saved.card for saved in helpful.values()]) != self._staged:
                self._staged = cards
                stages = {name: models.stage(saved) for name, saved in helpful.items()}
                shortlister, estimator = stages.get(DEFAULTS["sgem"]), stages.get(DEFAULTS["sgmn"])
                self._foreground.post(lambda: index.use(shortlister, estimator))

        self._background.post(tell, AskModels)

    def _survey(self) -> None:
        graphs = dict(self.finder.index.graphs())
        self._background.post(lambda: self._reply(self._surveyor.survey(graphs)), AskSurvey)
