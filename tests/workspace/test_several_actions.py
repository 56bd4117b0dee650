"""Whatever follows a step's links follows all of them."""

import pytest
from msgspec import structs

from marshal_core.authoring.drift.attempts import observe, run_records, surprises
from marshal_core.authoring.runs.marking import RunState
from marshal_core.authoring.runs.start import begin
from marshal_core.model.changes import SetProcedure
from marshal_core.model.formulas import Atom
from marshal_core.model.names import Kind, Ref
from marshal_core.model.procedures import Basis, Link, Procedure, Step, StepKind
from marshal_core.model.renaming import Rename
from marshal_core.model.runs import LogEntry, Result
from marshal_core.model.usage import uses
from marshal_core.simulation.world import World
from marshal_core.workspace.procedure_exports import checklist_of
from marshal_core.workspace.publishing import publish
from marshal_core.workspace.workspace import Workspace
from tests.helpers.worksite import STAMP, act, worksite

LINKS = (
    Link("fetch", ("ann", "wrench_1")),
    Link("power_off", ("pump_1",)),
    Link("open", ("ann", "pump_1", "wrench_1")),
)
ALL = Step(StepKind.ACTION, "Get the wrench, cut the power and open pump 1", LINKS, basis=Basis.CONFIRMED)


@pytest.fixture
def workspace(tmp_path):
    workspace = worksite(tmp_path / "site")
    workspace.history.do("Write", [SetProcedure("job", Procedure(steps=(ALL,)))])
    return workspace


def test_a_rename_reaches_every_link_and_the_confirmation_stands(workspace):
    assert uses(workspace.ontology, Ref(Kind.ACTION, "open")) == [("job", (0,))]
    renames = [Rename(Kind.INSTANCE, "pump_1", "main_pump"), Rename(Kind.ACTION, "power_off", "isolate")]
    workspace.history.do("Rename", renames)
    workspace.save()
    (step,) = Workspace.open([workspace.folder]).ontology.procedures["job"].steps
    assert step.links[1:] == (Link("isolate", ("main_pump",)), Link("open", ("ann", "main_pump", "wrench_1")))
    assert (step.text.endswith("open main pump"), step.basis) == (True, Basis.CONFIRMED)


def test_a_plan_has_a_line_for_each_action(workspace, tmp_path):
    publish(workspace, "job", tmp_path / "job.plan")
    lines = (tmp_path / "job.plan").read_text("utf-8").splitlines()[1:]
    assert lines == ["(fetch ann wrench_1)", "(power_off pump_1)", "(open ann pump_1 wrench_1)"]


def test_a_run_holds_each_action_against_what_the_one_before_leaves(workspace):
    world = World(workspace.ontology)
    board = RunState(world, begin(World(workspace.ontology), "job", {}, STAMP))
    untethered = Atom("tethered", ("?c",))
    for _ in range(2):  # asking changes nothing
        assert [objection.need for objection in board.objections(LogEntry((0,), Result.DONE))] == [untethered]
    other = LogEntry((0,), Result.DONE, arguments=("ann", "wrench_1", "pump_2", "ann", "pump_1", "wrench_1"))
    assert "pump 1 not to be powered" in board.objections(other)[-1].text
    run = board.marked(LogEntry((0,), Result.DESPITE))
    attempts = observe(world, run_records(world, {"run": run}))
    found = [(attempt.action, [each.need for each in surprises(attempt)]) for attempt in attempts]
    assert found == [("fetch", []), ("power_off", []), ("open", [untethered])]
    assert observe(world, run_records(world, {"run": board.marked(LogEntry((0,), Result.FAILED))})) == []


def test_a_printout_says_how_much_was_checked_and_marks_the_rest(workspace):
    steps = act("tether ann"), structs.replace(ALL, basis=Basis.ASSUMED), Step(text="Hum a tune")
    workspace.history.do("Write", [SetProcedure("job", Procedure(steps=steps))])
    sheet, _ = checklist_of(workspace, "job")
    assert dict(sheet.before)["Checking"] == [
        "1 of 3 steps checked, 1 assumed, 1 not checked; no faults in those."
    ]
    assert [entry.details for (entry,) in sheet.rows] == [
        [],
        ["Assumed by Marshal, and not confirmed"],
        ["Not checked by Marshal"],
    ]
