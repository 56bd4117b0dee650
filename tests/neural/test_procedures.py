from contextlib import closing
from itertools import dropwhile, islice

import numpy as np
import pytest
from msgspec.structs import replace

from marshal_core.model.errors import MarshalError
from marshal_core.model.nest import Graph, Node
from marshal_core.model.training import Subject
from marshal_core.neural import validation
from marshal_core.neural.cards import (
    DEFAULTS,
    MOST_NODES,
    DataDigest,
    TooLittleData,
    checkpoint_file,
    saved_model,
    trainable_graphs,
)
from marshal_core.neural.labels import label, plan_labels, unlabelled
from marshal_core.neural.procedures import VARIANTS, NeuralStage, ProcedureTraining, saved_stage, trainer_for
from marshal_core.neural.trainer import one_thread
from marshal_core.retrieval.library import Library
from marshal_core.retrieval.macfac import mac_fac
from tests.helpers.libraries import TAXONOMY, workflows
from tests.helpers.networks import encode

GRAPHS = workflows(60)


@pytest.fixture(autouse=True)
def alone_on_a_core():
    with one_thread():
        yield


@pytest.fixture(scope="module")
def library():
    return Library(GRAPHS, TAXONOMY)


@pytest.fixture(scope="module")
def labels(library):
    labels = plan_labels(GRAPHS, seed=0)
    for block, row in unlabelled(labels):
        label(library, GRAPHS, block, row)
    return labels


def held_out(network, test):
    stage = NeuralStage(network, GRAPHS, encode)
    return validation.mean_quality(
        validation.quality(true, stage.scores(GRAPHS[query])[cases])
        for query, cases, true in validation.held_out_rows(test)
    )


@pytest.mark.parametrize(
    ("name", "scale", "mae", "correctness"),
    [
        ("sgem-overlap", 0.1, 0.02, 0.85),
        ("sgmn-align", 0.1, 0.02, 0.9),
        ("sgem-tree", 0.12, 0.15, 0.2),
        ("sgem-projected", 0.19, 0.085, 0.3),
        ("sgmn-const", 0.16, 0.085, 0.3),
    ],
)
def test_networks_learn_what_holds_for_unseen_graphs(labels, name, scale, mae, correctness):
    trainer = trainer_for(VARIANTS[name], GRAPHS, encode, labels, scale=scale)
    before = held_out(trainer.network, labels.test)
    list(trainer.steps())
    after = held_out(trainer.network, labels.test)
    assert after.mae < min(mae, 0.8 * before.mae)
    assert after.correctness > max(correctness, before.correctness)


def test_a_run_that_is_stopped_again_and_again_ends_as_an_unbroken_one(library, tmp_path):
    def training(folder, seed=0):
        return ProcedureTraining(
            library, tmp_path / folder, ["sgem-overlap", "sgem"], seed, pretrain=True, scale=0.025
        )

    list(training("whole").steps())
    list(training("other", seed=1).steps())
    done, stops = [], [("Comparing procedures", 5), *[("Training sgem-overlap", 7)] * 2]
    stops += [("Validating sgem-overlap", 2), ("Training sgem", 2), ("Training sgem", 6)]
    for activity, more in stops:
        with closing(training("broken").steps()) as steps:
            seen = list(islice(dropwhile(lambda p, wanted=activity: p.activity != wanted, steps), more))
        done += [progress.done for progress in seen]
    assert (len(done), done) == (29, sorted(done))
    list((last := training("broken")).steps())
    assert [report.name for report in last.reports] == ["sgem-overlap", "sgem"]
    assert not checkpoint_file(tmp_path / "broken", Subject.PROCEDURES).exists()
    for name in ("sgem-overlap", "sgem"):
        whole, broken, other = (saved_model(tmp_path / f, name).weights for f in ("whole", "broken", "other"))
        assert all(np.array_equal(whole[key], broken[key]) for key in whole)
        assert not all(np.array_equal(whole[key], other[key]) for key in whole)


def test_a_saved_model_shortlists_new_cases_and_goes_stale(library, tmp_path):
    list(ProcedureTraining(library, tmp_path, ["sgem-overlap"], scale=0.03).steps())
    saved, grown = saved_model(tmp_path, "sgem-overlap"), Library(GRAPHS + workflows(40, seed=1), TAXONOMY)
    query = grown.cases["w1-007"]
    shortlisted = mac_fac(
        grown, saved_stage(saved, grown.cases.values(), TAXONOMY), query, k=3, size=15, seconds=None
    )
    assert shortlisted.matches == grown.retrieve(query, 3, seconds=None).matches
    assert not saved.card.stale(DataDigest.of_library(GRAPHS[5:] + workflows(5, seed=1), TAXONOMY))
    assert saved.card.stale(DataDigest.of_library(grown.cases.values(), TAXONOMY))
    assert saved.card.stale(DataDigest.of_library(GRAPHS, {str(number): [] for number in range(20)}))


def test_a_file_name_that_is_no_utf_8_does_not_stop_training(tmp_path):
    library = Library([*GRAPHS[1:], replace(GRAPHS[0], id="caf\udce9")])
    with closing(ProcedureTraining(library, tmp_path).steps()) as steps:
        assert next(steps).activity == "Comparing procedures"


def test_copies_are_not_data(tmp_path):
    with pytest.raises(TooLittleData, match=r"this library has 1\."):
        ProcedureTraining(Library(replace(GRAPHS[0], id=str(number)) for number in range(50)), tmp_path)


def test_a_huge_procedure_is_left_out_of_training_and_refused_as_an_sgmns_query(tmp_path):
    huge = Graph("huge", tuple(Node(str(number), "task") for number in range(MOST_NODES + 1)))
    library = Library([*GRAPHS[:30], huge], TAXONOMY)
    assert trainable_graphs(library.cases.values()) == GRAPHS[:30]
    list(ProcedureTraining(library, tmp_path, scale=0.01).steps())
    gem, gmn = (
        saved_stage(saved_model(tmp_path, name), library.cases.values(), TAXONOMY)
        for name in DEFAULTS.values()
    )
    assert gem.ids[gem.scores(huge).argmax()] == "huge"
    with pytest.raises(MarshalError, match="too large"):
        gmn.scores(huge)
