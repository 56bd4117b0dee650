import subprocess
import sys

import pytest

from marshal_core.assistant.analysis import Analysis
from marshal_core.assistant.messages import AskModels, Findings, Train, Trouble
from marshal_core.assistant.models import OntologyModels, cached_embedding, library_models
from marshal_core.assistant.resident import ResidentWorker
from marshal_core.assistant.services import ANALYSER, TRAINER
from marshal_core.assistant.tasks import TaskEnd
from marshal_core.assistant.worker import Worker
from marshal_core.model.advice import Method, Settings
from marshal_core.model.changes import Recategorise
from marshal_core.model.draft import perform
from marshal_core.model.training import ModelState, Subject, WorkspacePaths
from marshal_core.neural.cards import ONTOLOGY_MODEL, model_file
from marshal_core.neural.store import model_folder
from tests.helpers.libraries import from_the_future
from tests.helpers.plant import plant
from tests.helpers.workers import Mailbox


@pytest.fixture
def paths(tmp_path):
    return WorkspacePaths((tmp_path / "plant.pddl",), tmp_path)


def ontology_status(paths, ontology):
    return OntologyModels(paths.sources, ontology).status()


def attend(job, enough=lambda _: False):
    """All that a run says, stopping it once that is enough."""
    news, heard = Mailbox(), []
    run = Worker(TRAINER, news.post)
    run.start(job, news.put, news.put)
    process = run.process
    while not isinstance(latest := news.get(timeout=180), TaskEnd):
        heard.append(latest)
        if enough(latest):
            run.stop()
    run.close()
    assert not process.is_alive()
    return heard, latest


def test_a_model_is_trained_in_two_sittings_and_then_used(paths):
    ontology, names = plant(6)
    job = Train(Subject.ONTOLOGY, paths, ontology)
    assert ontology_status(paths, ontology).state is ModelState.UNTRAINED
    first, ended = attend(job, lambda progress: progress.done > 0.1)
    assert (ended, ontology_status(paths, ontology).begun) == (TaskEnd(False), True)
    second, ended = attend(job)
    assert (ended, second[0].done >= first[-1].done) == (TaskEnd(True), True)
    status = ontology_status(paths, ontology)
    assert (status.state, status.begun) == (ModelState.UNHELPFUL, False)
    assert ontology_status(paths, plant(12)[0]).state is ModelState.STALE

    perform(ontology, [Recategorise(names["pump", 0], ("pump",))])
    replies, settings = Mailbox(), Settings(Method.GNN)
    assistant = ResidentWorker(ANALYSER, replies.post, replies.put)
    try:
        assistant.send(settings)
        assistant.send(AskModels(paths))
        assistant.load(ontology)
        while not (
            isinstance(reply := replies.get(timeout=180), Findings) and reply.settled and reply.revision
        ):
            assert not isinstance(reply, Trouble)
    finally:
        assistant.close()
    expected = Analysis(ontology, settings, embedding=cached_embedding(paths, ontology)).findings()
    assert list(reply.findings) == expected != Analysis(ontology).findings()

    model_file(model_folder(paths.sources), ONTOLOGY_MODEL).write_bytes(b"torn")
    assert (ontology_status(paths, ontology).state, cached_embedding(paths, ontology)) == (
        ModelState.DAMAGED,
        None,
    )


def test_closing_leaves_no_process(paths):
    news = Mailbox()
    run = Worker(TRAINER, news.post)
    run.start(Train(Subject.ONTOLOGY, paths, plant()[0]), news.put, news.put)
    process = run.process
    run.close()
    assert (process.is_alive(), news.empty()) == (False, True)


def test_a_newer_marshals_models_are_not_taken_for_damaged_nor_replaced(paths):
    ontology, folder = plant()[0], model_folder(paths.sources)
    files = {
        path: from_the_future(path)
        for path in (model_file(folder, n) for n in (ONTOLOGY_MODEL, "sgmn-align"))
    }
    statuses = ontology_status(paths, ontology), library_models(paths, ontology, None).status()
    assert [(s.state, "A newer Marshal" in s.lines[0]) for s in statuses] == [
        (ModelState.UNTRAINED, True)
    ] * 2
    assert cached_embedding(paths, ontology) is None
    heard, ended = attend(Train(Subject.ONTOLOGY, paths, ontology))
    assert (heard, "A newer Marshal" in ended.trouble) == ([], True)
    assert {path: path.read_bytes() for path in folder.iterdir()} == files


def test_too_little_data_is_said(paths):
    ontology = plant(2)[0]
    statuses = ontology_status(paths, ontology), library_models(paths, ontology, []).status()
    assert [(s.state, "at least 30" in s.lines[0]) for s in statuses] == [(ModelState.TOO_LITTLE, True)] * 2


def test_nothing_loads_torch_until_a_model_is_used():
    modules = ", ".join(
        f"marshal_core.assistant.{name}" for name in ("analyser", "retrieval_service", "services")
    )
    subprocess.run(
        [sys.executable, "-c", f"import sys, {modules}; sys.exit('torch' in sys.modules)"], check=True
    )
