from contextlib import closing

import pytest

from marshal_core.assistant.tasks import TaskEnd
from marshal_core.assistant.worker import Worker
from tests.helpers.workers import TOY, Mailbox


@pytest.fixture
def heard():
    return Mailbox()


@pytest.fixture
def worker(heard):
    with closing(Worker(TOY, heard.post)) as worker:
        yield worker


def test_a_new_task_cancels_and_disconnects_the_one_on_its_topic(worker, heard):
    worker.start("wait", heard.put, heard.put)
    assert heard.get() == "wait"
    worker.start("beside", heard.put, heard.put, topic="another")
    worker.start("instead", heard.put, heard.put)
    assert [heard.get(), heard.get()] == [TaskEnd("beside"), TaskEnd("instead")]
    assert not worker.is_running()


@pytest.mark.parametrize(("request_", "end"), [("wait", TaskEnd("wait")), ("hang", TaskEnd())])
def test_a_stopped_task_ends_by_itself_or_is_killed(worker, heard, request_, end):
    worker.start(request_, heard.put, heard.put)
    assert heard.get() == request_
    worker.stop()
    assert heard.get() == end


def test_progress_is_throttled(worker, heard):
    worker.start("count", heard.put, heard.put)
    reports = list(iter(heard.get, TaskEnd("count")))
    assert (reports[0], len(reports) < 1000) == (0, True)


def test_an_error_and_a_death_end_the_task_and_not_the_worker(worker, heard):
    troubles = []
    for request in ("fail", "die", "work"):
        worker.start(request, heard.put, heard.put)
        troubles.append(heard.get().trouble.partition(" The details")[0])
    assert troubles == ["The toy failed (no luck).", "The toy stopped unexpectedly.", ""]
