import pytest
from msgspec import structs

from marshal_core.authoring.runs.marking import RunState
from marshal_core.authoring.runs.sealing import can_sign
from marshal_core.authoring.runs.start import begin
from marshal_core.formats.procedures.text import loads
from marshal_core.formats.runs import RunReader, dumps
from marshal_core.model.drift import SetRun
from marshal_core.model.errors import FileError, MarshalError
from marshal_core.model.formulas import Atom
from marshal_core.model.names import Kind
from marshal_core.model.procedures import Basis, Choice, Procedure, Step, arguments_of
from marshal_core.model.renaming import Rename
from marshal_core.model.runs import Ending, LogEntry, Result
from marshal_core.simulation.checking import assess
from marshal_core.simulation.parameter_choices import choices
from marshal_core.simulation.world import World
from marshal_core.workspace.workspace import ChangedOutside, Workspace
from marshal_resources import example_folder
from tests.helpers.workshop import do, plant
from tests.helpers.worksite import STAMP, carried_out, job, worksite

MAIN = """
parameter: ?unit
    category: unit
- call:
    do: prepare(?unit)
- if: It is cold
    condition: cold(?unit)
    - Warm it
- else:
    - Cool it
- caution: It is sharp.
- Open it
    do: open(ann, ?unit, wrench_1)
- repeat:
    times: 2
    - record:
        value: Flow
            unit: l/min
            low: 3
            high: 5
- parallel:
    - Ann's part
        by: ann
        - Wipe
        - Dry
    - Bob's part
        by: bob
        - Sweep
"""
PREPARE = """
parameter: ?it
- Power off
    do: power_off(?it)
- Fetch
    do: fetch(ann, wrench_1)
"""
FORMAT_1 = """Marshal run 1
procedure: main
run by: crew
began: 2026-05-04T10:00:00+00:00
ended: stopped
summary: "Out of time:\\nto go on tomorrow"
choice: ?unit, pump_1

caution 1: done
step 1: done despite a warning
    at: 2026-05-04T10:02:00+00:00
    value: 4.5
    with: ann, pump_1, driver_1
    unmet: tethered(?c)
    unmet: ?t is wrench
    remark: Marshal procedure 1

Marshal procedure 1
revision: 3

- caution: It is sharp.

- Open it
    do: open(ann, pump_1, wrench_1)
"""


def written(text):
    return loads(f"Marshal procedure 1\n{text}")


class Walk:
    def __init__(self, ontology, name="main", chosen=None, fields=None, world=None):
        self.world = world or World(ontology)
        chosen = chosen or {"?unit": "pump_1"}
        self.run = begin(self.world, name, chosen, STAMP, fields)

    @property
    def board(self):
        return RunState(self.world, self.run)

    def due(self):
        return [self.board.labels[place] for place in self.board.due]

    def mark(self, *results, lane=0, **more):
        for result in results:
            self.run = self.board.marked(LogEntry(self.board.due[lane], Result[result.upper()], **more))
        return self


@pytest.fixture
def workspace(tmp_path):
    workspace = worksite(tmp_path / "site")
    workspace.ontology.procedures.update(main=written(MAIN), prepare=written(PREPARE))
    return workspace


@pytest.fixture
def walk(workspace):
    return Walk(workspace.ontology)


def test_a_run_goes_through_calls_branches_repeats_and_lanes(walk):
    assert arguments_of(walk.run.script.step((0, 0))) == ("pump_1",)
    assert walk.mark("done", "done").due() == ["step 2"]
    assert walk.mark("no").due() == ["step 3.1"]
    assert [walk.board.progress.is_bypassed(place) for place in ((1, 0), (2, 0))] == [True, False]
    assert walk.mark("done", "done", "despite").mark("done", value=4).due() == ["step 5"]
    assert walk.mark("again").due() == ["step 5.1"]
    assert walk.mark("done", value=5).mark("done").due() == ["step 6.1.1", "step 6.2.1"]
    assert walk.mark("done", lane=1).mark("done").due() == ["step 6.1.2"]
    assert not can_sign(walk.run)
    assert can_sign(walk.mark("done").run)


def test_a_caution_cannot_be_skipped_and_stays_with_its_step(walk):
    walk.mark("done", "done", "yes", "done")
    assert walk.due() == ["caution 1"]
    with pytest.raises(MarshalError, match="cannot be marked"):
        walk.mark("skipped")
    assert walk.mark("done").board.progress.remarks_before((4,)) == [(3,)]


def test_a_warned_step_is_never_plainly_done(walk):
    walk.mark("skipped", remark="It was off").mark("done", "yes", "done", "done")
    texts = [objection.text for objection in walk.board.objections(LogEntry((4,), Result.DONE))]
    assert [text.split(",")[0] for text in texts] == [
        "This needs ann to be tethered",
        "This needs pump 1 not to be powered",
    ]
    with pytest.raises(MarshalError, match="cannot be marked"):
        walk.mark("done")
    assert walk.mark("failed").due() == ["step 4"]
    assert Atom("tethered", ("?c",)) in walk.mark("despite").run.entries[-1].unmet


@pytest.mark.parametrize(("value", "fits"), [(3, True), (5, True), (2.99, False), (5.01, False)])
def test_a_value_is_held_against_its_tolerance(walk, value, fits):
    walk.mark("done", "done", "yes", "done", "done", "despite")
    with pytest.raises(MarshalError, match="Enter the value"):
        walk.mark("done")
    assert walk.board.results(LogEntry((5, 0), Result.DONE, value=value))[0] is (
        Result.DONE if fits else Result.DESPITE
    )


def test_a_caution_in_parallel_work_holds_back_every_actor(workspace):
    text = "- parallel:\n    - warning: Hot.\n    - Wipe\n        by: ann\n    - Sweep\n        by: bob"
    workspace.ontology.procedures["both"] = written(text)
    walk = Walk(workspace.ontology, "both")
    assert walk.due() == ["warning 1"]
    assert walk.mark("done").due() == ["step 1.1", "step 1.2"]


@pytest.mark.parametrize(
    ("call", "cause"),
    [("main(?it)", "calls itself"), ("gone()", "no such procedure")],
)
def test_a_call_that_cannot_be_written_out_is_refused(workspace, call, cause):
    workspace.ontology.procedures["prepare"] = written(f"parameter: ?it\n- call:\n    do: {call}")
    with pytest.raises(MarshalError, match=cause):
        Walk(workspace.ontology)


def test_the_examples_sound_procedures_run_without_a_warning():
    station = Workspace.open([example_folder()]).ontology
    world, finished = World(station), 0
    for name, procedure in station.procedures.items():
        if assess(world, procedure).valid is not False and "clean_" not in name:
            walk = Walk(
                station,
                name,
                next(choices(world, procedure)) or {"": ""},
                dict.fromkeys(procedure.asks, "1"),
                world,
            )
            while (board := walk.board).due:
                quantity = walk.run.script.step(place := board.due[0]).quantity
                value = quantity and next((n for n in (quantity.low, quantity.high) if n is not None), 1)
                result = board.results(LogEntry(place, Result.DONE, value=value))[0]
                walk.run = board.marked(LogEntry(place, result, value=value, witness="ZZ"))
            assert Result.DESPITE not in {entry.result for entry in walk.run.entries}, name
            finished += 1
    assert finished > 20


def test_a_saved_run_resumes_after_its_procedure_has_gone(workspace, walk):
    workspace.history.do("Run", [SetRun("first", walk.mark("done", "done", "yes").run)])
    del workspace.ontology.procedures["main"]
    assert workspace.folder / "runs/first.run" in workspace.save()
    again = Workspace.open([workspace.folder]).ontology
    assert again.runs == {"first": walk.run}
    assert RunState(World(again), again.runs["first"]).due == [(1, 0)]
    workspace.history.undo()
    workspace.save()
    assert list((workspace.folder / "runs").iterdir()) == []


def test_renames_reach_runs_and_are_undone(workspace, walk, tmp_path):
    walk.mark("done", "done", "yes", "done", "done").mark("despite", arguments=("ann", "pump_1", "driver_1"))
    workspace.history.do("Run", [SetRun("first", walk.run)])
    renames = [(Kind.INSTANCE, "pump_1", "main_pump"), (Kind.PREDICATE, "tethered", "clipped")]
    workspace.history.do("Rename", [Rename(*each) for each in (*renames, (Kind.PROCEDURE, "main", "chief"))])
    workspace.save_as(tmp_path / "copy")
    text = (tmp_path / "copy/runs/first.run").read_text("utf-8")
    assert [old for old in ("pump_1", "tethered(") if old in text] == []
    assert all(new in text for new in ("procedure: chief", "?unit, main_pump", "unmet: clipped(?c)"))
    workspace.history.undo()
    assert workspace.ontology.runs == {"first": walk.run}


def test_a_run_that_was_edited_outside_or_cannot_be_read_is_not_overwritten(workspace):
    run = structs.replace(carried_out(workspace.ontology, job(0)), ending=None)
    workspace.history.do("Run", [SetRun("first", run)])
    workspace.save()
    (workspace.folder / "runs/first.run").write_text("Marshal run 3\n")
    workspace.history.do("Remark", [SetRun("first", structs.replace(run, remark="Fine."))])
    with pytest.raises(ChangedOutside):
        workspace.save()
    (warning,) = Workspace.open([workspace.folder]).warnings
    assert "A newer Marshal wrote this" in warning


def test_the_first_format_is_read_whole_and_written_back(tmp_path):
    run = RunReader().read(FORMAT_1, tmp_path)
    assert (run.ending, run.script.revision, run.choices) == (Ending.STOPPED, 3, (("?unit", "pump_1"),))
    assert (run.entries[1].place, run.entries[1].value, run.entries[1].arguments[2]) == (
        (1,),
        4.5,
        "driver_1",
    )
    assert dumps(run) == FORMAT_1.replace("run 1\n", "run 2\n").replace(
        "\nMarshal procedure 1", "\nMarshal procedure 2"
    )
    as_typed = "\ufeff\n" + FORMAT_1.replace("step 1: done", "Step  1 :  Done").replace("4.5", "4,5 ")
    assert RunReader().read(as_typed.replace("    ", "\t").replace("\n", "\r\n"), tmp_path) == run


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("step 1:", "step 2:", 10, "has no step 2"),
        ("caution 1: done", "caution 1: again", 9, "Expected one of"),
        ("4.5", "inf", 12, "Expected a number"),
        ("4.5", "4,500", 12, "could be 4500 or 4.500"),
        ("    with:", "    value: 1\n    with:", 13, "given twice"),
        ("ended: stopped", "<<<<<<< ours", 5, "merge conflict"),
        ("revision: 3", "revision: three", 19, "whole number"),
        ("\nMarshal procedure 1\n", "\n", 24, "is missing"),
    ],
)
def test_a_fault_in_a_file_names_its_line(tmp_path, old, new, line, cause):
    with pytest.raises(FileError, match=cause) as caught:
        RunReader().read(FORMAT_1.replace(old, new), tmp_path)
    assert caught.value.line == line


def test_a_repeat_until_a_value_is_reached_may_end_before_its_last_round(workspace):
    text = "- repeat:\n    times: 3\n    value: Flow\n        low: 5\n    - Pump"
    workspace.ontology.procedures["prime"] = written(text)
    assert Walk(workspace.ontology, "prime").mark("done", "done").due() == []


def test_an_empty_line_needs_no_mark(workspace):
    workspace.ontology.procedures["wipe"] = Procedure(steps=(Step(), Step(text="Wipe"), Step()))
    assert Walk(workspace.ontology, "wipe").mark("done").due() == []


def test_a_step_whose_words_its_link_does_not_account_for_is_assumed():
    stops = (
        do("stop ?pump", text="Stop the pump"),
        do("stop pump_a", text="Stop pump A"),
        do("stop pump_b", text="Stop pump B unless it rains"),
    )
    world = plant()
    world.ontology.procedures["stop"] = Procedure(parameters=(Choice("?pump", ("pump",)),), steps=stops)
    run = begin(world, "stop", {"?pump": "pump_b"}, STAMP)
    assert [step.basis is Basis.ASSUMED for step in run.script.steps] == [False, False, True]
