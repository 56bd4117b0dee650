import contextlib
import multiprocessing
import os
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pytest

from marshal_core.assistant.analysis import Analysis
from marshal_core.assistant.messages import AskModels, AskRepairs, Findings, Train, Trouble
from marshal_core.assistant.models import OntologyModels, cached_embedding, library_models
from marshal_core.assistant.resident import ResidentWorker
from marshal_core.assistant.services import ANALYSER, REPAIRER, TRAINER
from marshal_core.assistant.tasks import TaskEnd
from marshal_core.assistant.worker import Worker
from marshal_core.model.advice import Method, Settings
from marshal_core.model.changes import Recategorise
from marshal_core.model.draft import perform
from marshal_core.model.formulas import Compound
from marshal_core.model.procedures import Procedure
from marshal_core.model.training import ModelState, Subject, WorkspacePaths
from marshal_core.neural.cards import ONTOLOGY_MODEL, model_file
from marshal_core.neural.store import model_folder
from marshal_core.repair.engines import Engine
from tests.helpers import workshop
from tests.helpers.libraries import from_the_future
from tests.helpers.plant import plant
from tests.helpers.workers import Mailbox
from tests.helpers.workshop import procedure, step, world_from

needs_proc = pytest.mark.skipif(sys.platform != "linux", reason="It finds processes through /proc.")


class Repairer(Worker):
    def __init__(self, replies):
        super().__init__(REPAIRER, replies.post)
        self.put = replies.put

    def start(self, ontology, procedure):
        question = AskRepairs(ontology, procedure, engine=Engine.ARIES)
        super().start(question, self.put, lambda end: self.put(end.trouble or end.result))


def pigeons():
    """One pigeon too many: no relaxation shows that, so a planner tries until it is stopped."""
    birds, holes = (
        " ".join(f"{letter}{i}" for i in range(count)) for letter, count in (("b", 13), ("h", 12))
    )
    ontology = world_from(
        """(define (domain d) (:types bird hole) (:predicates (home ?b - bird) (used ?h - hole))
          (:action nest :parameters (?b - bird ?h - hole) :precondition (not (used ?h))
            :effect (and (home ?b) (used ?h))))""",
        f"""(define (problem p) (:domain d) (:objects {birds} - bird {holes} - hole)
          (:goal (forall (?b - bird) (home ?b))))""",
    ).ontology
    return ontology, Procedure(goal=Compound("and", tuple(ontology.goals)))


def planners_under(folder):
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            found += [int(process.name)] if str((process / "cwd").readlink()).startswith(str(folder)) else []
    return found


def eventually(condition):
    deadline = time.monotonic() + 60
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return result


@pytest.fixture
def replies():
    return Mailbox()


@pytest.fixture
def repairer(replies, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    repairer = Repairer(replies)
    yield repairer
    repairer.close()
    assert list(tmp_path.iterdir()) == []


def test_one_process_serves_search_after_search_and_is_replaced_if_it_dies(repairer, replies, tmp_path):
    ontology = workshop.plant().ontology
    repairer.start(ontology, procedure("cover fan_1"))
    assert replies.get(timeout=60).label == "Insert “Uncover fan 1” before step 1"
    assert (replies.get(timeout=60), list(tmp_path.iterdir())) == ("", [])
    (process,) = (child for child in multiprocessing.active_children() if child.name == "repairer")
    repairer.start(ontology, procedure(step("verify", "(fits key pump_a)")))
    assert replies.get(timeout=60).startswith("No repair was found")
    repairer.start(*pigeons())
    assert process.is_alive()
    process.kill()
    assert replies.get(timeout=60) == "The search for repairs stopped unexpectedly."
    repairer.start(ontology, procedure())
    assert replies.get(timeout=60) == "There is nothing to repair."


@needs_proc
def test_cancelling_leaves_no_planner_no_file_and_no_word(repairer, replies, tmp_path):
    repairer.start(*pigeons())
    eventually(lambda: planners_under(tmp_path))
    repairer.cancel()
    eventually(lambda: not planners_under(tmp_path))
    assert (list(tmp_path.iterdir()), replies.empty()) == ([], True)


@needs_proc
def test_the_death_of_the_parent_leaves_no_planner_and_no_file(tmp_path):
    code = f"""
import runpy, time
test = runpy.run_path({__file__!r})
test["Repairer"](test["Mailbox"]()).start(*test["pigeons"]())
time.sleep(100)
"""
    environment = os.environ | {"TMPDIR": str(tmp_path)}
    with subprocess.Popen(
        [sys.executable, "-c", code], env=environment, cwd=Path(__file__).parents[2]
    ) as parent:
        try:
            eventually(lambda: planners_under(tmp_path))
        finally:
            parent.send_signal(signal.SIGKILL)
    eventually(lambda: not planners_under(tmp_path) and not list(tmp_path.iterdir()))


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
