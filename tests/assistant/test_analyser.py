from functools import partial
from queue import Queue
from threading import Event

import pytest
from msgspec.structs import replace

from marshal_core.analogy import mapping
from marshal_core.assistant import analyser as analyser_module
from marshal_core.assistant.analyser import Analyser
from marshal_core.assistant.analysis import Analysis
from marshal_core.assistant.messages import (
    Apply,
    AskInstance,
    Findings,
    Load,
    Pause,
    Trouble,
)
from marshal_core.curation.evidence import neighbours
from marshal_core.curation.evidence.curator import EvidenceCurator
from marshal_core.model.advice import Suggestion
from marshal_core.model.changes import Recategorise, SetProcedure
from marshal_core.model.draft import perform
from marshal_core.model.drift import SetRun
from marshal_core.model.findings import FindingKind
from marshal_core.model.names import Kind
from marshal_core.model.renaming import Rename
from tests.helpers.plant import plant
from tests.helpers.worksite import carried_out, job, procedure, worksite

HASTY = procedure(job(0, ["tether"]), title="Open in haste")


class Bench:
    """Each analysis waits at its gate."""

    def __init__(self, ontology, monkeypatch):
        self.ontology, self.replies, self.revision = ontology, Queue(), 0
        self.analyses, self.begun, self.gate = 0, Event(), Event()
        monkeypatch.setattr(analyser_module, "Analysis", self._analysis)
        monkeypatch.setattr(analyser_module, "QUIET_SECONDS", 0.01)
        monkeypatch.setattr(analyser_module, "STAND_IN_SECONDS", 600)
        self.analyser = Analyser(self.replies.put)
        self.analyser.handle([Load(0, ontology.copy())])
        self.begun.wait(60)

    def _analysis(self, *arguments):
        self.analyses += 1
        self.begun.set()
        self.gate.wait(60)
        return Analysis(*arguments)

    def do(self, *changes):
        self.revision += 1
        self.analyser.handle([Apply(self.revision, perform(self.ontology, changes))])

    def untethered(self, numbers):
        self.do(*(SetRun(f"r{n}", carried_out(self.ontology, job(n, ["tether"]))) for n in numbers))

    def drifts(self):
        """Once settled."""
        self.gate.set()
        while not (
            isinstance(reply := self.replies.get(timeout=120), Findings)
            and (reply.revision, reply.settled) == (self.revision, True)
        ):
            assert not isinstance(reply, Trouble)
        assert list(reply.findings) == Analysis(self.ontology).findings()
        return [finding for finding in reply.findings if finding.kind is FindingKind.DRIFT]


@pytest.fixture
def bench(tmp_path, monkeypatch):
    ontology = worksite(tmp_path).ontology
    perform(ontology, [SetProcedure("hasty", HASTY)])
    bench = Bench(ontology, monkeypatch)
    yield bench
    bench.gate.set()
    bench.analyser.close()


def test_runs_titles_and_file_names_renew_the_drift_and_nothing_else(bench):
    assert bench.drifts() == []
    bench.untethered(range(6))
    assert "“Open in haste”" in bench.drifts()[0].resolutions[0].consequence
    bench.do(SetProcedure("hasty", replace(HASTY, title="")), Rename(Kind.PROCEDURE, "hasty", "quick"))
    assert "“quick”" in bench.drifts()[0].resolutions[0].consequence
    assert bench.analyses == 1
    bench.do(SetProcedure("quick", procedure(job(1))))
    assert (bench.drifts()[0].resolutions[0].consequence, bench.analyses) == ("No procedure changes.", 2)


def test_a_run_neither_interrupts_an_analysis_nor_is_missed_by_it(bench):
    bench.untethered(range(6))
    assert (len(bench.drifts()), bench.analyses) == (1, 1)


def test_any_edit_ends_a_pause(bench):
    bench.analyser.handle([Pause()])
    bench.do(SetProcedure("hasty", replace(HASTY, purpose="To save time")))
    assert (bench.drifts(), bench.analyses) == ([], 2)


def test_plain_results_stand_in_while_the_classifier_is_slow(monkeypatch):
    released, replies, (ontology, names) = Event(), Queue(), plant()
    build = EvidenceCurator.__init__
    monkeypatch.setattr(EvidenceCurator, "__init__", lambda *a, **k: released.wait() and build(*a, **k))
    monkeypatch.setattr("marshal_core.assistant.analyser.STAND_IN_SECONDS", 0.01)
    perform(ontology, [Recategorise(name := names["pump", 0], ("pump",))])
    analyser = Analyser(replies.put)
    analyser.handle([Load(1, ontology), AskInstance(name)])
    heard = iter(partial(replies.get, timeout=60), None)
    assert next(r for r in heard if isinstance(r, Suggestion)).categories[0].name == "pump"
    early = next(r for r in heard if isinstance(r, Findings) and r.findings)
    assert (early.findings[0].resolutions[0].label, early.settled) == ("File under pump", False)
    released.set()
    settled = next(r for r in heard if isinstance(r, Findings) and r.settled)
    analyser.close()
    assert list(settled.findings) == Analysis(ontology).findings()


def test_the_first_flags_do_not_wait_for_the_compiler(monkeypatch):
    compiled, replies, (ontology, names) = Event(), Queue(), plant()
    for module, name in ((neighbours, "_search"), (mapping, "score_pairs"), (mapping, "map_pair")):
        run = getattr(module, name)
        monkeypatch.setattr(module, name, lambda *given, run=run: compiled.wait(60) and run(*given))
    monkeypatch.setattr(neighbours, "is_cached", lambda _: compiled.is_set())
    perform(ontology, [Recategorise(name := names["pump", 0], ("pump",), ("valve",))])
    analyser = Analyser(replies.put)
    analyser.handle([Load(1, ontology)])
    heard = (r for r in iter(partial(replies.get, timeout=30), None) if isinstance(r, Findings))
    early = next(f for r in heard for f in r.findings if f.kind is FindingKind.MISCATEGORISED)
    assert (early.subject.name, early.resolutions[0].label) == (name, "Move to pump")
    compiled.set()
    settled = next(r for r in heard if r.settled)
    analyser.close()
    assert list(settled.findings) == Analysis(ontology).findings()
