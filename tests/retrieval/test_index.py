import random

import numpy as np
import pytest

from marshal_core.model.changes import Delete, Recategorise, SetProcedure
from marshal_core.model.draft import perform
from marshal_core.model.names import Kind
from marshal_core.model.nest import Retrieval
from marshal_core.model.renaming import Rename
from marshal_core.retrieval.index import ProcedureIndex
from marshal_core.retrieval.library import Library
from marshal_core.retrieval.macfac import FeatureStage
from marshal_core.retrieval.nesting import graph_of
from tests.helpers.libraries import station
from tests.helpers.loops import DRAIN, DRAIN_A, TRIP, library, loops, outline
from tests.helpers.workshop import do

TRIP_B, CLOSE_B, DRAIN_B = map(
    do, ("trip breaker_2 pump_b", "close south_valve", "drain pump_b breaker_2 galley")
)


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


@pytest.mark.parametrize("seed", range(4))
def test_the_library_follows_edits_to_where_a_fresh_one_would_be(seed):
    rng, ontology = random.Random(seed), loops(**library()).ontology
    index = ProcedureIndex(ontology)
    changes = [
        SetProcedure("new", outline(CLOSE_B, DRAIN_B)),
        SetProcedure("daily", outline(DRAIN, TRIP)),
        Delete(Kind.PROCEDURE, "weekly"),
        Rename(Kind.PROCEDURE, "yearly", "annual"),
        Rename(Kind.CATEGORY, "breaker", "switch"),
        Recategorise("north_valve", ("valve",), ("pump",)),
    ]
    for change in rng.sample(changes, len(changes)):
        index.follow(perform(ontology, [change]))
        query = graph_of(ontology, "", outline(TRIP_B, CLOSE_B, DRAIN_B))
        found, fresh = (h.retrieve(query, 9, seconds=None).matches for h in (index, ProcedureIndex(ontology)))
        assert [(m.case, m.similarity) for m in found] == [(m.case, m.similarity) for m in fresh]


def test_a_first_stage_narrows_the_search_but_hides_nothing_newer():
    ontology = loops(**library()).ontology
    index = ProcedureIndex(ontology)
    stage = FeatureStage(index.graphs().values())
    index.follow(perform(ontology, [SetProcedure(f"copy_{n}", DRAIN_A) for n in range(60)]))
    index.use(FeatureStage(index.graphs().values()))
    query = graph_of(ontology, "", exact := outline(TRIP_B, CLOSE_B))
    assert not index.retrieve(query, 1, seconds=None).proven
    index.use(stage)
    index.follow(perform(ontology, [SetProcedure("new", exact)]))
    assert index.retrieve(query, 1, seconds=None).matches[0].case == "new"
