import numpy as np
import pytest

from marshal_core.assistant.analysis import Analysis
from marshal_core.assistant.ontology_model import OntologyTraining, verdict
from marshal_core.curation.embedded import EmbeddedMeasure
from marshal_core.model.advice import Method, Settings
from marshal_core.model.changes import Recategorise
from marshal_core.model.draft import perform
from marshal_core.model.findings import FindingKind
from marshal_core.neural import instances
from marshal_core.neural.cards import (
    ONTOLOGY_MODEL,
    DataDigest,
    saved_model,
)
from marshal_core.neural.instances import FoldTraining, InstanceEmbedding
from tests.helpers.plant import plant
from tests.helpers.worlds import fact, world

TRAINED = pytest.mark.parametrize("method", [Method.GNN, Method.COMBINED])


@pytest.fixture(scope="module", autouse=True)
def _brief():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(instances, "PRETRAINING_STEPS", 4)
        patch.setattr(instances, "FEWEST_STEPS", 12)
        yield


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    folder = tmp_path_factory.mktemp("model")
    done = [progress.done for progress in OntologyTraining(plant()[0], folder).steps()]
    assert done == sorted(done)
    return saved_model(folder, ONTOLOGY_MODEL)


def fitted(ontology, folder):
    run = FoldTraining(ontology, folder)
    list(run.steps())
    return run


def embedding(saved, ontology):
    return InstanceEmbedding(saved.weights, saved.card.data.instances, ontology)


def analysis(saved, ontology, method):
    return Analysis(ontology, Settings(method), embedding=embedding(saved, ontology))


def test_it_learns_what_only_the_categories_can_teach(tmp_path, monkeypatch):
    """Of nine marks that each instance has, one tells its category. Likeness alone cannot know which."""
    random = np.random.default_rng(0)
    marks = random.integers(2, size=(90, 9))
    ontology = world(
        instances=[f"x{n} kind{row[0]}" for n, row in enumerate(marks)],
        facts=[f"mark{m}_{value} x{n}" for n, row in enumerate(marks) for m, value in enumerate(row)],
    )

    def separation(steps):
        monkeypatch.setattr(instances, "FEWEST_STEPS", steps)
        monkeypatch.setattr(instances, "MOST_STEPS", steps)
        run = fitted(ontology, tmp_path / str(steps))
        measure = EmbeddedMeasure(ontology, list(ontology.instances), run.embedding())
        cosines = measure.cosines(measure.queries(rows := np.arange(90)), rows)
        alike = marks[:, 0] == marks[:, [0]]
        return cosines[alike].mean() - cosines[~alike].mean()

    assert separation(30) > 0.2 > 2 * separation(1)


def test_no_judge_of_an_instance_depends_on_its_category(saved, tmp_path):
    ontology, names = plant()
    before = embedding(saved, ontology.copy())
    # A loop is in the graphs of five other instances.
    perform(ontology, [Recategorise(loop := names["loop", 0], ("loop",), ("pump",))])
    run, everyone = fitted(ontology, tmp_path), list(ontology.instances)
    after = run.embedding()
    unchanged = (before.vectors(everyone) == after.vectors(everyone)).all(axis=(0, 2))
    assert np.flatnonzero(unchanged).tolist() == list(after.judges(loop)) == list(before.judges(loop))


def test_a_resumed_run_equals_an_unbroken_one(saved, tmp_path):
    steps = FoldTraining(plant()[0], tmp_path).steps()
    reached = next(progress.done for progress in steps if progress.done > 0.5)
    steps.close()
    resumed = FoldTraining(plant()[0], tmp_path)
    assert min(progress.done for progress in resumed.steps()) >= reached
    assert all(np.array_equal(resumed.weights[key], array) for key, array in saved.weights.items())


@TRAINED
def test_it_suggests_and_flags(saved, method):
    ontology, names = plant()
    lost, misfiled = names["relief_valve", 1], names["pump", 2]
    perform(
        ontology, [Recategorise(lost, ("relief_valve",)), Recategorise(misfiled, ("pump",), ("channel",))]
    )
    found = analysis(saved, ontology, method)
    assert [(s.instance, s.categories[0].name) for s in found.classify()] == [(lost, "relief_valve")]
    flags = [f for f in found.findings() if f.kind is FindingKind.MISCATEGORISED and f.confidence >= 0.5]
    assert (flags[0].subject.name, flags[0].resolutions[0].label) == (misfiled, "Move to pump")
    typed = [fact(f"drives new {names['loop', 3]}"), fact(f"powered-by new {names['channel', 3]}")]
    assert found.suggest(ontology, "new", typed).categories[0].name == "pump"


@TRAINED
def test_it_proposes_supercategories(saved, method):
    proposals = analysis(saved, plant()[0], method).hierarchy()
    assert any({"flow_sensor", "heat_sensor"} <= set(proposal.members) for proposal in proposals)


def test_the_report_is_on_instances_kept_out_of_training(saved):
    report = saved.card.report
    assert (report.mae < report.constant_mae, report.correctness > 0.7, report.figures["judged"]) == (
        True,
        True,
        84,
    )
    # The two kinds of sensor have the same facts, so only a leak could tell them apart.
    assert 0.6 < report.figures["alone"] < 0.95


@pytest.mark.parametrize(
    ("won", "lost", "helps", "words"),
    [(12, 3, True, "It helps"), (2, 0, False, "may be chance"), (3, 12, False, "It does not help")],
)
def test_only_a_clear_gain_counts_as_help(won, lost, helps, words):
    combined, evidence = [True] * won + [False] * lost, [False] * won + [True] * lost
    found, text = verdict(combined + [True] * 80, evidence + [True] * 80)
    assert (found, words in text) == (helps, True)


def test_it_goes_stale_as_the_ontology_changes(saved):
    ontology, stale = plant()[0], []
    for count in (0, 10, 30):
        ontology.instances.update({f"new{n}": ("pump",) for n in range(count)})
        stale.append(saved.card.stale(DataDigest.of_ontology(ontology)))
    assert stale == [False, False, True]
