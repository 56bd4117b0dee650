"""What release 0.1.0 stored opens whole. That release wrote the samples, so they are never edited."""

import shutil
from pathlib import Path

import pytest
from msgspec import structs

from marshal_app.ui.shell.settings import WindowSettings
from marshal_core.formats.atomic import recover
from marshal_core.formats.cases import measures_in
from marshal_core.model.changes import SetProcedure
from marshal_core.model.decisions import standing_decision
from marshal_core.model.facts import Fact, Literal
from marshal_core.model.formulas import Atom
from marshal_core.model.names import Kind, Ref
from marshal_core.model.procedures import Choice, Link, Procedure, Quantity, Step, StepKind, Waiver
from marshal_core.model.records import Matter, Note, Preference, Stamp
from marshal_core.model.runs import LogEntry, Result
from marshal_core.workspace.journal import clashes, read_journal, restore
from marshal_core.workspace.workspace import Workspace
from tests.helpers.worksite import STAMP, act

SAMPLES = Path(__file__).with_name("release_0_1")
OPEN_PUMP = Procedure(
    "Open a pump",
    "For the yearly service.",
    (Choice("?pump", ("pump",), ("pump_1", "pump_2")),),
    Atom("inside", ("ann",)),
    Atom("opened", ("?pump",)),
    (
        Step(StepKind.CAUTION, "The housing is hot."),
        Step(
            text="Prepare",
            actor="ann",
            children=(
                Step(StepKind.ACTION, "Fetch wrench 1", (Link("fetch", ("ann", "wrench_1")),)),
                Step(StepKind.CALL, links=(Link("cut_power", ("?pump",)),)),
            ),
        ),
        Step(
            StepKind.ACTION,
            "Open the pump",
            (Link("open", ("ann", "?pump", "wrench_1")),),
            tools=("wrench_1",),
            seconds=300,
            waivers=(Waiver(Atom("tethered", ("?c",)), "The work is indoors.", STAMP),),
        ),
        Step(StepKind.RECORD, "Record the gap", quantity=Quantity("gap", "mm", 2, 1.5, 2.5)),
    ),
    3,
    Stamp("Bob", "2026-05-01"),
)


@pytest.fixture
def stored(tmp_path):
    return shutil.copytree(SAMPLES, tmp_path / "stored")


@pytest.fixture
def workspace(stored):
    return Workspace.open([stored / "workspace"])


def test_procedures_and_runs(workspace):
    assert workspace.warnings == []
    assert workspace.ontology.procedures["open_pump"] == OPEN_PUMP
    run = workspace.ontology.runs["first"]
    assert (run.procedure, run.began, run.choices) == ("open_pump", STAMP, (("?pump", "pump_2"),))
    assert run.script.step((1, 1, 0)) == act("power_off pump_2")
    used, remark = ("ann", "wrench_2"), "The big one was in use."
    assert run.entries == (
        LogEntry((0,), Result.DONE),
        LogEntry((1, 0), Result.DONE, "2026-05-04T10:01:00+00:00", arguments=used, remark=remark),
    )


def test_side_files_with_their_decisions_still_standing(workspace):
    ontology = workspace.ontology
    assert ontology.notes[Ref(Kind.INSTANCE, "wrench_1")] == Note("Big wrench", "For housings.", ("spanner",))
    assert Fact("holding", ("cy", Literal("a note", language="en"))) in ontology.facts
    assert [standing_decision(ontology, topic).reason for topic in ontology.decisions] == ["It is meant."] * 2
    preference = Preference(Matter.CATEGORY, Ref(Kind.INSTANCE, "camera_1"), "tool", "unit")
    assert ontology.preferences == {preference: STAMP}


def test_a_save_rewrites_only_the_procedure_that_was_edited(workspace):
    edited = structs.replace(workspace.ontology.procedures["cut_power"], purpose="Before any work.")
    workspace.history.do("Edit", [SetProcedure("cut_power", edited)])
    written, kept = workspace.save()
    assert kept.parent.name == "open_pump"  # It calls the other, and its approval must not outlast the edit.
    assert written.read_text("utf-8").startswith("Marshal procedure 2\n")
    for sample in (SAMPLES / "workspace").rglob("*.*"):
        now = workspace.folder / sample.relative_to(SAMPLES / "workspace")
        assert (now.read_bytes() == sample.read_bytes()) == (now != written)
    assert Workspace.open([workspace.folder]).ontology.procedures == workspace.ontology.procedures


def test_the_journal_keeps_every_link(stored, workspace):
    work, before = read_journal(stored / "unsaved.journal"), workspace.ontology.copy()
    assert clashes(workspace.ontology, work) == []
    restore(workspace, work)
    procedures, run = workspace.ontology.procedures, workspace.ontology.runs["first"]
    added = Step(text="Then", children=(act("tether bob"), Step(StepKind.ACTION, "Not chosen")))
    assert procedures["cut_power"].steps == (act("power_off ?unit"), added)
    assert procedures["open_pump"].step((1, 0)).links == (Link("fetch", ("ann", "wrench_9")),)
    assert run.script.step((1, 1)).links == (Link("cut_power", ("pump_2",)),)
    assert run.entries[-1] == LogEntry((1, 1, 0), Result.DONE, arguments=("pump_3",))
    for _ in work.entries:
        workspace.history.undo()
    assert workspace.ontology == before


def test_similarity_measures(stored):
    rules = measures_in(stored / "workspace").rules
    assert (rules["task.text"].weight, rules["data.name"].measure) == (4, "exact")


def test_an_interrupted_save_is_completed(stored):
    recover(folder := stored / "interrupted")
    assert {file.name: file.read_text("utf-8") for file in folder.iterdir()} == {
        "a.txt": "new a\n",
        "b.txt": "new b\n",
    }


def test_the_settings_of_the_window(stored, monkeypatch):
    monkeypatch.setattr(WindowSettings, "file", staticmethod(lambda: stored / "window.json"))
    assert WindowSettings.load() == WindowSettings(
        recent=[["plant"]],
        theme="dark",
        sensitivity=0.7,
        name="Ann",
        reopen=True,
        toured=True,
        geometry=b"\x01\x02",
        panes={"procedures": [200, 600]},
        assistant_hidden=True,
    )
