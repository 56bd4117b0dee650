import subprocess
import sys
from queue import Queue

import pytest

from marshal_core.assistant.analysis import Analysis
from marshal_core.assistant.client import Assistant
from marshal_core.assistant.messages import AskModels, Findings, Trouble
from marshal_core.assistant.standings import LibraryModels, cache_of, cached_embedding, ontology_standing
from marshal_core.assistant.training import TrainingEnded, TrainingJob, TrainingProcess
from marshal_core.model.advice import Method, Settings
from marshal_core.model.changes import Recategorise
from marshal_core.model.draft import perform
from marshal_core.model.training import ModelState, Subject, WorkspacePaths
from marshal_core.neural.instances.cards import NAME
from marshal_core.neural.reports import model_file
from tests.helpers.plant import plant
from tests.neural.libraries import from_the_future


@pytest.fixture
def site(tmp_path):
    return WorkspacePaths((tmp_path / "plant.pddl",), tmp_path)


def attend(job, enough=lambda _: False):
    """All that a run says, stopping it once that is enough."""
    news, heard = Queue(), []
    run = TrainingProcess(job, news.put)
    while not isinstance(latest := news.get(timeout=180), TrainingEnded):
        heard.append(latest)
        if enough(latest):
            run.stop()
    assert not run.process.is_alive()
    run.close()
    return heard, latest


def test_a_model_is_trained_in_two_sittings_and_then_used(site):
    ontology, names = plant(6)
    job = TrainingJob(Subject.ONTOLOGY, site, ontology)
    assert ontology_standing(site, ontology).state is ModelState.UNTRAINED
    first, ended = attend(job, lambda progress: progress.done > 0.1)
    assert (ended, ontology_standing(site, ontology).begun) == (TrainingEnded(), True)
    second, ended = attend(job)
    assert (ended, second[0].done >= first[-1].done) == (TrainingEnded(finished=True), True)
    standing = ontology_standing(site, ontology)
    assert (standing.state, standing.begun) == (ModelState.UNHELPFUL, False)
    assert ontology_standing(site, plant(12)[0]).state is ModelState.STALE

    perform(ontology, [Recategorise(names["pump", 0], ("pump",))])
    replies, settings = Queue(), Settings(Method.GNN)
    assistant = Assistant(replies.put)
    try:
        assistant.send(settings)
        assistant.send(AskModels(site))
        assistant.load(ontology)
        while not (
            isinstance(reply := replies.get(timeout=180), Findings) and reply.settled and reply.revision
        ):
            assert not isinstance(reply, Trouble)
    finally:
        assistant.close()
    expected = Analysis(ontology, settings, embedding=cached_embedding(site, ontology)).findings()
    assert list(reply.findings) == expected != Analysis(ontology).findings()

    model_file(cache_of(site, Subject.ONTOLOGY), NAME).write_bytes(b"torn")
    assert (ontology_standing(site, ontology).state, cached_embedding(site, ontology)) == (
        ModelState.DAMAGED,
        None,
    )


def test_closing_leaves_no_process(site):
    news = Queue()
    run = TrainingProcess(TrainingJob(Subject.ONTOLOGY, site, plant()[0]), news.put)
    run.close()
    assert (run.process.is_alive(), news.get_nowait()) == (False, TrainingEnded())


def test_a_newer_marshals_models_are_not_taken_for_damaged_nor_replaced(site):
    ontology, folder = plant()[0], cache_of(site, Subject.ONTOLOGY)
    files = {path: from_the_future(path) for path in (model_file(folder, n) for n in (NAME, "sgmn-align"))}
    standings = ontology_standing(site, ontology), LibraryModels(site).standing(ontology, None)
    assert [(s.state, "A newer Marshal" in s.lines[0]) for s in standings] == [
        (ModelState.UNTRAINED, True)
    ] * 2
    assert cached_embedding(site, ontology) is None
    heard, ended = attend(TrainingJob(Subject.ONTOLOGY, site, ontology))
    assert (heard, "A newer Marshal" in ended.trouble) == ([], True)
    assert {path: path.read_bytes() for path in folder.iterdir()} == files


def test_too_little_data_is_said(site):
    ontology = plant(2)[0]
    standings = ontology_standing(site, ontology), LibraryModels(site).standing(ontology, [])
    assert [(s.state, "at least 30" in s.lines[0]) for s in standings] == [(ModelState.TOO_LITTLE, True)] * 2


def test_nothing_loads_torch_until_a_model_is_used():
    modules = ", ".join(
        f"marshal_core.assistant.{name}" for name in ("analyser", "retrieval_service", "training")
    )
    subprocess.run(
        [sys.executable, "-c", f"import sys, {modules}; sys.exit('torch' in sys.modules)"], check=True
    )
