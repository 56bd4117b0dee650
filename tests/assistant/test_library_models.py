from itertools import islice, product
from queue import Queue

import numpy as np
from msgspec.structs import replace

from marshal_core.assistant.messages import AskModels, Load
from marshal_core.assistant.retrieval_service import RetrievalService
from marshal_core.assistant.standings import LibraryModels, cache_of
from marshal_core.model.nest import Measures, Retrieval
from marshal_core.model.training import ModelState, Subject, WorkspacePaths
from marshal_core.neural import store
from marshal_core.neural.reports import DEFAULTS, model_file, saved_model
from marshal_core.neural.training import Training
from marshal_core.retrieval.index import ProcedureIndex, library_of
from marshal_core.retrieval.library import Library
from marshal_core.retrieval.nesting import graph_of
from tests.helpers.loops import CLOSE, DRAIN, TRIP, VERIFY, loops, outline


def station(count):
    orders = islice(product([CLOSE, DRAIN, TRIP, VERIFY], repeat=3), count)
    return loops(**{f"p{n}": outline(*steps) for n, steps in enumerate(orders)}).ontology


def test_retrieval_uses_the_models_that_help_until_they_are_stale(tmp_path, monkeypatch):
    ontology, site, used = station(36), WorkspacePaths((tmp_path / "loops.pddl",), tmp_path), Queue()
    folder, graphs = cache_of(site, Subject.PROCEDURES), list(ProcedureIndex(ontology).graphs().values())
    assert LibraryModels(site).standing(ontology, graphs).state is ModelState.UNTRAINED
    list(Training(library_of(ontology, graphs, Measures()), folder, scale=0.01).steps())
    for method, name in DEFAULTS.items():
        weights, card = saved_model(folder, name)
        report = replace(card.report, helps=method == "sgem")
        store.save(model_file(folder, name), weights, replace(card, report=report))

    monkeypatch.setattr(ProcedureIndex, "use", lambda _, *stages: used.put(stages))
    retrieval_service = RetrievalService(lambda _: None)
    try:
        retrieval_service.handle([Load(1, ontology), AskModels(site)])
        stage, estimator = used.get(timeout=60)
    finally:
        retrieval_service.close()
    assert (sorted(stage.ids), estimator) == (sorted(ontology.procedures), None)

    models, grown = LibraryModels(site), station(60)
    standing = models.standing(grown, ProcedureIndex(grown).graphs().values())
    assert (standing.state, models.helpful(standing)) == (ModelState.STALE, {})
    model_file(folder, DEFAULTS["sgmn"]).write_bytes(b"torn")
    assert LibraryModels(site).standing(ontology, graphs).state is ModelState.DAMAGED


def test_an_estimator_names_what_a_search_had_no_time_to_find(monkeypatch):
    class Estimator:
        ids = ("p0", "p6")

        def scores(self, query):
            return np.array([0, 1])

    def hurried(library, query, k, among=None, seconds=None):
        return Retrieval(whole(library, query, k, among=among or ["p0"], seconds=None).matches, False)

    whole, index = Library.retrieve, ProcedureIndex(ontology := station(9))
    monkeypatch.setattr(Library, "retrieve", hurried)
    query = graph_of(ontology, "", ontology.procedures["p6"])
    assert [match.case for match in index.retrieve(query, 1).matches] == ["p0"]
    index.use(None, Estimator())
    assert [match.case for match in index.retrieve(query, 1).matches] == ["p6"]
