import numpy as np
import pytest

from marshal_core.assistant import instance_model
from marshal_core.assistant.analysis import Analysis
from marshal_core.assistant.standings import embedding
from marshal_core.curation.embedded import EmbeddedMeasure
from marshal_core.model.advice import Method, Settings
from marshal_core.model.changes import Recategorise
from marshal_core.model.draft import Draft, perform
from marshal_core.model.findings import FindingKind
from marshal_core.model.names import Kind, Ref
from marshal_core.model.renaming import substitute
from marshal_core.neural.instances import fitting
from marshal_core.neural.instances.cards import require_enough_instances, saved_instances
from marshal_core.neural.instances.embedding import InstanceEmbedding
from marshal_core.neural.instances.fitting import Fitting
from marshal_core.neural.instances.folds import Folds, known_instances
from marshal_core.neural.reports import TooLittleData
from tests.helpers.plant import plant
from tests.helpers.worlds import fact, world

TRAINED = pytest.mark.parametrize("method", [Method.GNN, Method.COMBINED])


@pytest.fixture(scope="module", autouse=True)
def _brief():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(fitting, "PRETRAINING_STEPS", 4)
        patch.setattr(fitting, "FEWEST_STEPS", 12)
        yield


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    folder = tmp_path_factory.mktemp("model")
    done = [progress.done for progress in instance_model.train(plant()[0], folder)]
    assert done == sorted(done)
    return saved_instances(folder)


def fitted(ontology, folder):
    run = Fitting(ontology, folder)
    list(run.steps())
    return run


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
        monkeypatch.setattr(fitting, "FEWEST_STEPS", steps)
        monkeypatch.setattr(fitting, "MOST_STEPS", steps)
        run = fitted(ontology, tmp_path / str(steps))
        measure = EmbeddedMeasure(
            ontology, list(ontology.instances), InstanceEmbedding(run.weights, run.known, ontology)
        )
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
    after = InstanceEmbedding(run.weights, run.known, ontology)
    unchanged = (before.vectors(everyone) == after.vectors(everyone)).all(axis=(0, 2))
    assert np.flatnonzero(unchanged).tolist() == list(after.judges(loop)) == list(before.judges(loop))


def test_an_instance_keeps_its_judge_when_renamed_or_taken_out_of_its_category():
    ontology, names = plant()
    known, pump, loop = known_instances(ontology), names["pump", 0], names["loop", 0]
    folds = Folds(ontology.copy(), known)
    new = next(name for name in ("a", "b", "c", "d") if folds.of(name) != folds.of(pump))
    substitute(Draft(ontology), {Ref(Kind.INSTANCE, pump): new})
    perform(ontology, [Recategorise(loop, ("loop",))])
    later = Folds(ontology, known)
    assert (later.judges(new), later.judges(loop)) == ([folds.of(pump)], [folds.of(loop)])
    assert later.judges("stranger") == [0, 1, 2]


def test_a_resumed_run_equals_an_unbroken_one(saved, tmp_path):
    steps = Fitting(plant()[0], tmp_path).steps()
    reached = next(done for _, done in steps if done > 0.5)
    steps.close()
    resumed = Fitting(plant()[0], tmp_path)
    assert min(done for _, done in resumed.steps()) >= reached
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
    assert (report.mae < report.constant_mae, report.correctness > 0.7, report.judged) == (True, True, 84)
    # The two kinds of sensor have the same facts, so only a leak could tell them apart.
    assert 0.6 < report.alone < 0.95


@pytest.mark.parametrize(
    ("won", "lost", "helps", "words"),
    [(12, 3, True, "It helps"), (2, 0, False, "may be chance"), (3, 12, False, "It does not help")],
)
def test_only_a_clear_gain_counts_as_help(won, lost, helps, words):
    combined, evidence = [True] * won + [False] * lost, [False] * won + [True] * lost
    found, text = instance_model.verdict(combined + [True] * 80, evidence + [True] * 80)
    assert (found, words in text) == (helps, True)


def test_it_goes_stale_as_the_ontology_drifts(saved):
    ontology, stale = plant()[0], []
    for count in (0, 10, 30):
        ontology.instances.update({f"new{n}": ("pump",) for n in range(count)})
        stale.append(saved.stale(ontology))
    assert stale == [False, False, True]


def test_too_little_data_is_said():
    with pytest.raises(TooLittleData, match="this ontology has 14"):
        require_enough_instances(plant(2)[0])
    with pytest.raises(TooLittleData, match="two categories"):
        require_enough_instances(world(instances=[f"x{n} thing" for n in range(40)]))
