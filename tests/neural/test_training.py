import subprocess
import sys
from contextlib import closing
from itertools import dropwhile, islice

import numpy as np
import pytest
import torch
from msgspec.structs import replace

from marshal_core.model.errors import MarshalError
from marshal_core.model.nest import Graph, Node
from marshal_core.neural import store, validation
from marshal_core.neural.augmentation import FAMILY, family
from marshal_core.neural.encoding import Encoder
from marshal_core.neural.labels import label, plan_labels, unlabelled
from marshal_core.neural.lessons import pretraining
from marshal_core.neural.reports import DEFAULTS, MOST_NODES, Snapshot, TooLittleData, saved_model, trainable
from marshal_core.neural.stage import NeuralStage, saved_stage
from marshal_core.neural.trainer import Lesson, Trainer, best_device, one_thread, seeded
from marshal_core.neural.training import CHECKPOINT, Training
from marshal_core.neural.validation import Quality, Race, Trial
from marshal_core.neural.variants import VARIANTS, trainer_for
from marshal_core.retrieval.library import Library
from marshal_core.retrieval.macfac import mac_fac
from tests.neural.libraries import TAXONOMY, workflows

GRAPHS = workflows(60)
encode = Encoder(TAXONOMY)
HEADER_1 = b"""{"w": {"dtype": "U8", "shape": [2], "data_offsets": [0, 2]}, "__metadata__": {"version": "1",
"record": "[7]", "checksum": "d592a89abb524abf7e953e7b5f6318a9958d7b7514dfcd4056d18133f31a7b13"}}"""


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
        for query, cases, true in validation.rows(test)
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


@pytest.mark.parametrize("name", ["sgem", "sgmn"])
def test_pretraining_tells_a_graphs_variants_from_other_graphs(name):
    random, network = np.random.default_rng(0), seeded(VARIANTS[name].build, 0)
    lesson = pretraining(
        network, encode([one for graph in GRAPHS for one in family(graph, random)]), FAMILY, 30
    )
    with torch.no_grad():
        before = lesson.error()
    list(Trainer(network, [lesson]).steps())
    with torch.no_grad():
        assert lesson.error() < before / 4


def test_the_split_is_by_graph_and_copies_stay_together():
    graphs = GRAPHS + [replace(graph, id=f"copy of {graph.id}") for graph in GRAPHS]
    labels = plan_labels(graphs, seed=3)
    taught = {place % 60 for block in labels.training for place in (*block.queries, *block.cases)}
    validating, tested = (
        {place % 60 for place in block.queries} for block in (labels.validation, labels.test)
    )
    assert (len(taught), len(validating), len(tested), len(taught | validating | tested)) == (45, 6, 9, 60)


def test_training_stops_early_and_keeps_its_best_weights():
    network, seen = seeded(lambda: torch.nn.Linear(1, 1), 0), []

    def error():
        seen.append(network.bias.item())
        return abs(len(seen) - 2)

    list(Trainer(network, [Lesson(80, lambda _: network.bias.sum(), error)]).steps())
    assert len(set(seen)) == 5
    assert network.bias.item() == seen[1]


def test_a_run_that_is_stopped_again_and_again_ends_as_an_unbroken_one(library, tmp_path):
    def training(folder, seed=0):
        return Training(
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
    assert not (tmp_path / "broken" / CHECKPOINT).exists()
    for name in ("sgem-overlap", "sgem"):
        whole, broken, other = (saved_model(tmp_path / f, name).weights for f in ("whole", "broken", "other"))
        assert all(np.array_equal(whole[key], broken[key]) for key in whole)
        assert not all(np.array_equal(whole[key], other[key]) for key in whole)


def test_a_saved_model_shortlists_new_cases_and_goes_stale(library, tmp_path):
    list(Training(library, tmp_path, ["sgem-overlap"], scale=0.03).steps())
    saved, grown = saved_model(tmp_path, "sgem-overlap"), Library(GRAPHS + workflows(40, seed=1), TAXONOMY)
    query = grown.cases["w1-007"]
    shortlisted = mac_fac(grown, saved_stage(saved, grown), query, k=3, size=15, seconds=None)
    assert shortlisted.matches == grown.retrieve(query, 3, seconds=None).matches
    assert not saved.stale(Snapshot.of(GRAPHS[5:] + workflows(5, seed=1), TAXONOMY))
    assert saved.stale(Snapshot.of(grown.cases.values(), TAXONOMY))
    assert saved.stale(Snapshot.of(GRAPHS, {str(number): [] for number in range(20)}))


def test_a_damaged_or_older_file_is_no_model(tmp_path, monkeypatch):
    store.save(path := tmp_path / "file", {"weights": np.arange(4.0)}, [7])
    whole = path.read_bytes()
    assert store.load(path, list[int])[1] == [7]
    for damaged in (b"", whole[:-3], whole[:-1] + b"x", whole.replace(b"[7]", b"[8]"), b"\x80\x04pickle"):
        path.write_bytes(damaged)
        assert store.load(path, list[int]) is None
    path.write_bytes(whole)
    monkeypatch.setattr(store, "VERSION", store.VERSION + 1)
    assert store.load(path, list[int]) is None


def test_a_file_of_version_1_is_read(tmp_path):
    (path := tmp_path / "file").write_bytes(len(HEADER_1).to_bytes(8, "little") + HEADER_1 + b"\x05\x06")
    arrays, record = store.load(path, list[int])
    assert (arrays["w"].tolist(), record) == ([5, 6], [7])


def test_a_file_name_that_is_no_utf_8_does_not_stop_training(tmp_path):
    library = Library([*GRAPHS[1:], replace(GRAPHS[0], id="caf\udce9")])
    with closing(Training(library, tmp_path).steps()) as steps:
        assert next(steps).activity == "Comparing procedures"


def test_a_gpu_that_torch_cannot_run_on_is_passed_over(monkeypatch):
    def refuse(*_, **__):
        raise RuntimeError("CUDA error: no kernel image is available for execution on the device")

    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch, "ones", refuse)
    assert best_device().type == "cpu"


def test_copies_are_not_data(tmp_path):
    with pytest.raises(TooLittleData, match=r"this library has 1\."):
        Training(Library(replace(GRAPHS[0], id=str(number)) for number in range(50)), tmp_path)


@pytest.mark.parametrize(
    ("recall", "race", "helps", "words"),
    [
        (0.7, Race(0.9, 0.5, 1, 1), False, "no better"),
        (0.9, Race(0.9, 0.9, 1, 1), False, "better choice"),
        (0.9, Race(0.5, 0.9, 1, 5), False, "better choice"),
        (0.9, Race(0.9, 0.5, 1, 1), True, "helps"),
        (0.9, Race(0.9, 0.9, 1, 5), True, "helps"),
    ],
)
def test_a_model_helps_only_if_it_beats_both_rivals(recall, race, helps, words):
    trial = Trial(Quality(0.01, 0.9, recall), Quality(0.1, 0.7, 0.8), 0.1, race)
    report = validation.report("model", [trial], 1)
    assert report.helps == helps
    assert words in report.verdict


def test_ties_for_tenth_place_do_not_make_up_for_a_missed_first():
    true = np.array([0.9] + [0.5] * 59)
    assert validation.quality(true, np.arange(60.0)).recall == 0.9
    assert validation.quality(true, -np.arange(60.0)).recall == 1


def test_reports_load_without_torch():
    check = "import sys, marshal_core.neural.reports; sys.exit(bool({'torch', 'numba'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", check], check=False).returncode == 0


def test_a_huge_procedure_is_left_out_of_training_and_refused_as_an_sgmns_query(tmp_path):
    huge = Graph("huge", tuple(Node(str(number), "task") for number in range(MOST_NODES + 1)))
    library = Library([*GRAPHS[:30], huge], TAXONOMY)
    assert trainable(library.cases.values()) == GRAPHS[:30]
    list(Training(library, tmp_path, scale=0.01).steps())
    gem, gmn = (saved_stage(saved_model(tmp_path, name), library) for name in DEFAULTS.values())
    assert gem.ids[gem.scores(huge).argmax()] == "huge"
    with pytest.raises(MarshalError, match="too large"):
        gmn.scores(huge)
