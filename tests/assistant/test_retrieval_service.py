import pickle
import threading
from queue import Queue

from msgspec import structs
from msgspec.structs import replace

from marshal_core.assistant import retrieval_service as library_module
from marshal_core.assistant.messages import (
    Apply,
    AskCategory,
    AskModels,
    AskPrecedents,
    AskSurvey,
    AskTask,
    Load,
)
from marshal_core.assistant.models import library_models
from marshal_core.assistant.retrieval_service import RetrievalService
from marshal_core.assistant.tasks import TaskState
from marshal_core.authoring.reuse.forecast import Forecaster
from marshal_core.model.changes import Delete, SetProcedure
from marshal_core.model.draft import perform
from marshal_core.model.names import Kind
from marshal_core.model.precedents import LibraryAdvice, LibrarySummary
from marshal_core.model.procedures import Step
from marshal_core.model.training import ModelState, Subject, WorkspacePaths
from marshal_core.neural import store
from marshal_core.neural.cards import DEFAULTS, model_file, saved_model
from marshal_core.neural.procedures import ProcedureTraining
from marshal_core.retrieval.index import ProcedureIndex
from marshal_core.retrieval.library import Library
from marshal_core.text.tagging.tagger import Tagger
from tests.helpers.libraries import station
from tests.helpers.loops import library, loops


def tasks(replies, *requests):
    return [TaskState(pickle.dumps(request), replies.put) for request in requests]


def test_retrieval_uses_the_models_that_help_until_they_are_stale(tmp_path, monkeypatch):
    ontology, paths, used = station(36), WorkspacePaths((tmp_path / "loops.pddl",), tmp_path), Queue()
    folder, graphs = store.model_folder(paths.sources), list(ProcedureIndex(ontology).graphs().values())
    assert library_models(paths, ontology, graphs).status().state is ModelState.UNTRAINED
    library = Library(graphs, ontology.categories, tagger=Tagger.installed())
    list(ProcedureTraining(library, folder, scale=0.01).steps())
    for method, name in DEFAULTS.items():
        weights, card = saved_model(folder, name)
        report = replace(card.report, helps=method == "sgem")
        store.save(model_file(folder, name), weights, replace(card, report=report))

    monkeypatch.setattr(ProcedureIndex, "use", lambda _, *stages: used.put(stages))
    replies, grown = Queue(), station(60)
    service = RetrievalService(replies.put)
    try:
        service.handle(tasks(replies, Load(1, ontology), AskModels(paths)))
        stage, estimator = used.get(timeout=60)
        assert (sorted(stage.ids), estimator) == (sorted(ontology.procedures), None)
        service.handle(tasks(replies, Load(2, grown), AskModels(paths)))
        statuses = [replies.get(timeout=60) for _ in range(4)]
    finally:
        service.close()
    states = [status.state for status in statuses if status.subject is Subject.PROCEDURES]
    assert (states, used.empty()) == ([ModelState.HELPS, ModelState.STALE], True)

    model_file(folder, DEFAULTS["sgmn"]).write_bytes(b"torn")
    assert library_models(paths, ontology, graphs).status().state is ModelState.DAMAGED


def test_learning_holds_up_no_answer_and_typing_causes_none(monkeypatch):
    replies, fits, go_on = Queue(), [], threading.Event()

    def slow_forecaster(graphs):
        fits.append(set(graphs))
        go_on.wait(60)
        return Forecaster(graphs)

    def answer(*changes):
        question = AskPrecedents("hasty", writing=True)
        edits = Apply(0, perform(ontology, changes))
        retrieval_service.handle(tasks(replies, edits, question, AskCategory("pump")))
        return replies.get(timeout=180)

    monkeypatch.setattr(library_module, "Forecaster", slow_forecaster)
    ontology, retrieval_service = loops(**library()).ontology, RetrievalService(replies.put)
    try:
        retrieval_service.handle(tasks(replies, Load(0, ontology)))
        assert answer().neighbours
        hasty = structs.replace(ontology.procedures["hasty"], steps=(Step(text="Boil the water"),))
        assert [n.name for n in answer(SetProcedure("hasty", hasty)).neighbours] == ["lunch"]
        go_on.set()
        assert isinstance(replies.get(timeout=180), LibraryAdvice)  # again, now with forecasts
        answer(Delete(Kind.PROCEDURE, "daily"))
        retrieval_service.handle(tasks(replies, AskSurvey()))
        assert isinstance(replies.get(timeout=180), LibrarySummary)
        assert fits == [library().keys(), library().keys() - {"daily"}]
    finally:
        go_on.set()
        retrieval_service.close()


def test_a_library_that_is_long_to_read_is_searched_by_words_and_then_by_meaning(encoder, monkeypatch):
    monkeypatch.setattr(library_module, "MOST_AWAITED", 3)
    replies = Queue()
    service = RetrievalService(replies.put)
    try:
        service.handle(tasks(replies, Load(0, loops(**library()).ontology), AskTask("make a meal")))
        found = [[match.name for match in replies.get(timeout=60).matches] for _ in range(2)]
    finally:
        service.close()
    assert found == [[], ["lunch"]]
