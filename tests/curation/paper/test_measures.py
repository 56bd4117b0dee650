import numpy as np
import pytest

from marshal_core.curation.paper.curator import PaperCurator
from marshal_core.curation.paper.measures import VectorMeasure, argument_vector, predicate_vector
from marshal_core.model.advice import Method
from tests.helpers.paper import every_method, random_world, workshop
from tests.helpers.worlds import fact, world


def test_the_papers_vectors_of_sally():
    facts = [*map(fact, ["rate sally slow", "possesses sally brt", "possesses sally pgt", "likes joe sally"])]
    assert predicate_vector("sally", facts) == {("rate", 0): 1, ("possesses", 0): 1, ("likes", 0): 1}
    assert argument_vector("sally", facts) == {("rate", 0): 1, ("possesses", 0): 2, ("likes", 1): 1}
    measure = VectorMeasure(world(facts=["p a x", "p a y", "q a x", "p b x"]), ["a", "b"], argument_vector)
    assert measure.pairs(np.array([0]), np.array([1])) == pytest.approx([2 / 5**0.5])


@every_method
def test_a_probe_scores_as_the_indexed_instance_does(method):
    curator = PaperCurator(ontology := random_world(), method)
    rows = np.arange(60)
    for row, name in enumerate(curator.names):
        scores = curator.measure.pairs(np.full(60, row), rows)
        assert curator.measure.probe(name, ontology.facts_about(name), rows) == pytest.approx(
            scores, abs=1e-5
        )
        assert ((scores >= 0) & (scores <= 1)).all()


def test_a_vector_omission_score_is_the_fit_with_the_rest():
    measure = PaperCurator(random_world(), Method.ARGUMENT).measure
    for rows in np.arange(60).reshape(-1, 3):
        rests = [measure.fit(measure.generalise(np.delete(rows, i)), rows)[i] for i in range(3)]
        assert measure.fit(measure.generalise(rows), rows) == pytest.approx(rests, abs=1e-5)


@every_method
def test_groups_of_one_are_as_alike_as_their_instances(method):
    measure, rows = PaperCurator(random_world(), method).measure, np.arange(60)
    groups = [measure.generalise(rows[i : i + 1]) for i in rows]
    for row in range(0, 60, 7):
        assert measure.likeness(groups[row], groups) == pytest.approx(measure.pairs(np.full(60, row), rows))


def test_mac_fac_finds_what_the_whole_search_finds():
    ontology = random_world()
    whole, short = (PaperCurator(ontology, Method.STRUCTURE, shortlist) for shortlist in (60, 15))
    described = [name for name in ontology.instances if ontology.facts_about(name)]
    same = [whole.neighbours(name)[0].score == short.neighbours(name)[0].score for name in described]
    assert np.mean(same) > 0.9
    assert len(PaperCurator(workshop(), Method.STRUCTURE, 3).neighbours("air_pump1")) == 3
