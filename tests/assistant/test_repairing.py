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

from marshal_core.assistant.messages import AskRepairs
from marshal_core.assistant.services import REPAIRER
from marshal_core.assistant.worker import Worker
from marshal_core.model.formulas import Compound
from marshal_core.model.procedures import Procedure
from marshal_core.repair.engines import Engine
from tests.helpers.workers import Mailbox
from tests.helpers.workshop import plant, procedure, step, world_from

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
    ontology = plant().ontology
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
