"""The analyser's librarian. It has its own thread and its own copy of the ontology, and shares no lock."""

from __future__ import annotations

import gc
import logging
import threading
from collections.abc import Callable, Mapping, Sequence
from queue import SimpleQueue

from marshal_core.analogy.sage import sample
from marshal_core.assistant.consulting import Consultant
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
from marshal_core.assistant.standings import LibraryModels, ontology_standing
from marshal_core.authoring.reuse.next_steps import Forecaster
from marshal_core.model.edits import Table
from marshal_core.model.nest import Graph
from marshal_core.model.ontology import Ontology
from marshal_core.model.training import Site
from marshal_core.retrieval.surveying import Surveyor

# The forecaster is fitted again once this share of the library has changed.
REFIT_SHARE = 0.05
# It learns from a sample of a larger library. The similar procedures still come from all of it.
MOST_LEARNT = 2000

Errand = Callable[[], object]

log = logging.getLogger(__name__)


class _Worker:
    """A thread that runs errands in order. Of those that wait under one topic, only the latest is run."""

    def __init__(self, name: str, reply: Callable[[Reply], None]) -> None:
        self._reply = reply
        self._inbox: SimpleQueue[tuple[Errand, object] | None] = SimpleQueue()
        self._thread = threading.Thread(target=self._work, name=name, daemon=True)
        self._thread.start()

    def post(self, errand: Errand, topic: object = None) -> None:
        self._inbox.put((errand, topic))

    def close(self) -> None:
        self._inbox.put(None)
        self._thread.join()

    def _work(self) -> None:
        waiting: dict[object, Errand] = {}
        while True:
            if waiting and self._inbox.empty():
                self._run(waiting.pop(next(iter(waiting))))
            elif (posted := self._inbox.get()) is None:
                return
            elif posted[1] is None:
                self._run(posted[0])
            else:
                waiting[posted[1]] = posted[0]

    def _run(self, errand: Errand) -> None:
        try:
            errand()
        except Exception as error:
            log.error("The librarian failed", exc_info=error)
            self._reply(Trouble(f"Looking through the procedures failed: {error}"))


class Librarian:
    """Does nothing but follow edits until it is first asked. `reply` is called on threads of its own."""

    def __init__(self, reply: Callable[[Reply], None]) -> None:
        self._reply = reply
        self._desk, self._stacks = _Worker("librarian", reply), _Worker("library work", reply)
        self._surveyor = Surveyor()
        self._start(Ontology())

    def handle(self, requests: Sequence[Request]) -> list[Request]:
        """Take what concerns the library, without waiting, and return what concerns the analyser."""
        for request in requests:
            self._take(request)
        return [request for request in requests if not isinstance(request, AskPrecedents | AskSurvey)]

    def close(self) -> None:
        self._desk.close()
        self._stacks.close()

    def _take(self, request: Request) -> None:
        match request:
            case Load():
                ontology = request.ontology.copy()
                self._desk.post(lambda: self._start(ontology))
            case Apply():
                self._desk.post(lambda: self._follow(request))
            case AskPrecedents():
                self._desk.post(lambda: self._answer(request), AskPrecedents)
            case AskSurvey():
                self._desk.post(self._survey, AskSurvey)
            case AskModels(site):
                self._desk.post(lambda: self._take_stock(site), AskModels)

    def _start(self, ontology: Ontology) -> None:
        self._ontology, self.consultant = ontology, Consultant(ontology)
        self._unlearnt = set(ontology.procedures)
        self._question: AskPrecedents | None = None
        self._staged: object = {}  # the cards of the models that retrieval uses

    def _follow(self, request: Apply) -> None:
        self._ontology.apply(request.edits)
        self.consultant.follow(request.edits)
        self._unlearnt.update(edit.key for edit in request.edits if edit.table is Table.PROCEDURES)

    def _answer(self, question: AskPrecedents) -> None:
        self._question = question
        self._reply(self.consultant.precedents(question))
        # A procedure is never its own precedent, so typing in it is no reason to learn.
        news = len(self._unlearnt) - (question.procedure in self._unlearnt)
        if question.writing and news > REFIT_SHARE * len(self._ontology.procedures):
            self._unlearnt = set()
            consultant, graphs = self.consultant, dict(self.consultant.holdings.graphs())
            self._stacks.post(lambda: self._learn(consultant, graphs), Forecaster)

    def _learn(self, consultant: Consultant, graphs: Mapping[str, Graph]) -> None:
        if len(graphs) > MOST_LEARNT:
            graphs = {name: graphs[name] for name in sample(graphs, MOST_LEARNT)}
            # Each search for cycles would walk the whole index, while every thread waits.
            gc.freeze()
        first, consultant.forecaster = consultant.forecaster is None, Forecaster(graphs)
        if first:
            self._desk.post(self._answer_again, Forecaster)

    def _answer_again(self) -> None:
        if self._question:
            self._answer(self._question)

    def _take_stock(self, site: Site) -> None:
        ontology, holdings, models = self._ontology.copy(), self.consultant.holdings, LibraryModels(site)
        graphs = list(holdings.graphs().values()) if models.needs_graphs(ontology) else None

        def tell() -> None:
            self._reply(ontology_standing(site, ontology))
            self._reply(standing := models.standing(ontology, graphs))
            helpful = models.helpful(standing)
            if (cards := {method: saved.card for method, saved in helpful.items()}) != self._staged:
                self._staged = cards
                stages = {m: models.stage(saved, ontology, graphs or ()) for m, saved in helpful.items()}
                self._desk.post(lambda: holdings.use(stages.get("sgem"), stages.get("sgmn")))

        self._stacks.post(tell, AskModels)

    def _survey(self) -> None:
        graphs = dict(self.consultant.holdings.graphs())
        self._stacks.post(lambda: self._reply(self._surveyor.survey(graphs)), AskSurvey)
