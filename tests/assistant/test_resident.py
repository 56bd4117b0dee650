import subprocess
import sys
from contextlib import closing

import pytest

from marshal_core.assistant.analysis import Analysis
from marshal_core.assistant.messages import (
    AskCategory,
    AskInsights,
    AskInstance,
    Findings,
    Progress,
    Trouble,
)
from marshal_core.assistant.resident import ResidentWorker
from marshal_core.assistant.services import ANALYSER
from marshal_core.model.advice import Insights, Method, Portrait, Settings, SimilarityMap, Suggestion
from marshal_core.model.changes import Recategorise
from marshal_core.model.draft import perform
from marshal_core.model.findings import FindingKind
from tests.helpers.plant import plant
from tests.helpers.workers import TOY, Mailbox


class Curator:
    def __init__(self):
        self.replies = Mailbox()
        self.assistant = ResidentWorker(ANALYSER, self.replies.post, self.replies.put)
        self.ontology, self.names = plant()
        self.assistant.load(self.ontology)

    def next(self, kind, test=lambda _: True):
        while True:
            reply = self.replies.get(timeout=180)
            assert not isinstance(reply, Trouble)
            if isinstance(reply, kind) and test(reply):
                return reply

    def findings(self, settled=True):
        wanted = (self.assistant.revision, settled)
        return self.next(Findings, lambda reply: (reply.revision, reply.settled) == wanted).findings

    def misfile(self, kind, home):
        name = self.names[kind, 0]
        self.assistant.apply(perform(self.ontology, [Recategorise(name, (kind,), (home,))]))
        return name


@pytest.fixture
def curator():
    curator = Curator()
    yield curator
    process = curator.assistant.process
    curator.assistant.close()
    assert not process.is_alive()


def flagged(findings):
    return [f.subject.name for f in findings if f.kind is FindingKind.MISCATEGORISED and f.confidence >= 0.5]


def test_an_edit_is_judged_at_once_and_then_settles_to_a_fresh_analysis(curator):
    assert flagged(curator.findings()) == []
    name = curator.misfile("pump", "channel")
    assert flagged(curator.findings(settled=False)) == [name]
    assert list(curator.findings()) == Analysis(curator.ontology).findings()

    curator.assistant.send(AskInstance(name))
    assert curator.next(Suggestion).categories[0].name == "pump"
    curator.assistant.send(AskCategory("valve"))
    assert curator.next(Portrait).size == 24
    curator.assistant.send(AskInsights())
    assert curator.next(Insights).judged == 84
    assert len(curator.next(SimilarityMap).places) == 84

    curator.assistant.send(settings := Settings(Method.STRUCTURE))
    assert list(curator.findings()) == Analysis(curator.ontology, settings).findings()


def test_a_killed_analyser_is_replaced_and_misses_no_edit(curator):
    first = curator.misfile("pump", "channel")
    curator.findings()
    curator.assistant.process.kill()
    second = curator.misfile("loop", "pump")
    assert sorted(flagged(curator.findings())) == sorted([first, second])


def test_a_question_that_died_with_the_analyser_is_answered_by_the_next(curator):
    first = curator.assistant.process
    curator.assistant.send(AskInsights())
    curator.next(Progress)
    first.kill()
    assert curator.next(Insights).judged == 84
    assert curator.assistant.process is not first


def test_a_workers_owner_loads_none_of_the_reasoning():
    modules = "marshal_core.assistant.resident, marshal_core.assistant.services"
    code = f"import sys, {modules}; print({{'numpy', 'numba', 'scipy'}} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_a_task_that_kills_two_processes_is_given_up_and_so_is_a_process_that_keeps_dying():
    heard = Mailbox()
    with closing(ResidentWorker(TOY, heard.post, heard.put)) as worker:
        for _ in range(2):
            worker.start("die", on_end=heard.put)
            assert heard.get().trouble == "The toy stopped unexpectedly."
        assert heard.get() == Trouble("The toy keeps stopping. You can still edit and save.")
        assert worker.process is None
