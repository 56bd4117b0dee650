import csv
import io
import random
import re
import shutil
from contextlib import suppress
from pathlib import Path

import docx
import pytest
from msgspec import structs
from python_calamine import CalamineWorkbook

from marshal_core.authoring.drift.findings import drift_findings
from marshal_core.authoring.runs.account import deviations, is_approved, revision_text, state_text, value_text
from marshal_core.authoring.runs.marking import (
    Input,
    InputNeeded,
    RunState,
    asks_for_a_value,
    least_wait,
    with_typed,
)
from marshal_core.authoring.runs.record import as_run_record
from marshal_core.authoring.runs.sealing import as_corrected, corrected, signed
from marshal_core.authoring.runs.start import begin, named_runs
from marshal_core.authoring.runs.values import series_of
from marshal_core.formats import runs as run_files
from marshal_core.formats.checklists.html import html
from marshal_core.formats.procedures.text import dumps, loads
from marshal_core.formats.runs import RunReader
from marshal_core.model.changes import Delete, SetAction, SetNote, SetProcedure
from marshal_core.model.drift import SetRun
from marshal_core.model.errors import ChangeError, FileError, MarshalError
from marshal_core.model.names import Kind, Ref
from marshal_core.model.procedures import Quantity, Step, StepKind
from marshal_core.model.records import Note, Stamp
from marshal_core.model.renaming import Merge, Rename
from marshal_core.model.runs import Correction, LogEntry, Result
from marshal_core.simulation.world import World
from marshal_core.workspace.journal import restore, unsaved
from marshal_core.workspace.publishing import publish_record, publish_values
from marshal_core.workspace.workspace import Workspace
from tests.helpers.reviewing import approve
from tests.helpers.worksite import PUMP_TEST, carried_out, job, worksite

ANN = Stamp("Ann Baker", "2026-05-04T10:00:00+02:00")
RELEASED = Path(__file__).parents[2] / "workspace/release_0_1"


def at(minute):
    return f"2026-05-04T10:{minute:02}:00+02:00"


def marked(ontology, run, result="done", minute=0, typed="", **more):
    state = RunState(World(ontology), run)
    entry = LogEntry(place := state.due[0], Result[result.upper()], at(minute), **more)
    return state.marked(with_typed(entry, run.script.step(place), typed))


def begun(ontology, serial="SN-1"):
    return begin(World(ontology), "test", {}, ANN, {"serial number": serial})


def finished(ontology, pressure="15", serial="SN-1"):
    run = marked(ontology, begun(ontology, serial))
    run = marked(ontology, run, "skipped", 1, remark="It was off <b>already</b>")
    run = marked(ontology, run, minute=11)
    result = "done" if 10 <= float(pressure) <= 20 else "despite"
    run = marked(ontology, run, result, 12, pressure, remark="=Gauge sticks", witness="CD")
    return signed(ontology, marked(ontology, run, minute=13, typed="0012"), ANN)


@pytest.fixture
def site(tmp_path):
    site = worksite(tmp_path / "site")
    site.history.do("Write", [SetProcedure("test", loads(PUMP_TEST))])
    approve(site, "test", "Bob")
    return site


def test_a_procedure_names_its_fields_and_those_of_what_it_calls(site):
    assert dumps(loads(PUMP_TEST)) == PUMP_TEST
    outer = loads("Marshal procedure 2\nask for: Job\n- call:\n    do: test()")
    site.history.do("Write", [SetProcedure("outer", outer)])
    with pytest.raises(MarshalError, match="Fill in “Serial number”"):
        begin(World(site.ontology), "outer", {}, ANN, {"Job": "7", "Serial number": " "})
    run = begin(World(site.ontology), "outer", {}, ANN, {"job": "7", "Serial number": "A"})
    assert run.fields == (("Job", "7"), ("Serial number", "A"))


def test_each_mark_asks_for_what_it_lacks(site):
    def lacks(run, *said, **more):
        with pytest.raises(InputNeeded) as caught:
            marked(site.ontology, run, *said, **more)
        return caught.value.needed

    run = marked(site.ontology, begun(site.ontology))
    assert lacks(run, "skipped", remark=" ") is Input.REASON
    run = marked(site.ontology, run, minute=1)
    with pytest.raises(MarshalError, match="Only 9 min of the wait of 10 min"):
        marked(site.ontology, run, minute=10)
    assert lacks(run, "despite", 10) is Input.REASON
    run = marked(site.ontology, run, minute=11)
    assert lacks(run) is lacks(run, typed="1,500") is Input.VALUE
    assert lacks(run, "despite", typed="21") is lacks(run, "failed", typed="9") is Input.REASON
    for own in ("", "A.B.", "ann baker"):
        assert lacks(run, typed="15", witness=own) is Input.WITNESS
    assert marked(site.ontology, run, typed="15,5 kPa", witness="CD").entries[-1].value == 15.5


@pytest.mark.parametrize(
    ("text", "least"),
    [
        ("Wait 10 min", 600),
        ("Wait 5 to 10 minutes", 300),
        ("Wait up to 10 min", 0),
        ("Wait at least 10 min", 600),
        ("Wait 10 ± 1 min", 540),
        ("Wait 10 minutes, stirring every 1-2 minutes", 600),
        ("Wait 10 min. Do not leave it for more than 2 min at a time", 600),
        ("Wait 10 min, with the lid off for up to 30 s", 600),
    ],
)
def test_a_wait_lasts_as_long_as_its_words_require(text, least):
    assert least_wait(Step(StepKind.WAIT, text, seconds=600)) == least


def test_only_steps_that_record_ask_for_a_value():
    kinds = [kind for kind in StepKind if asks_for_a_value(Step(kind, quantity=Quantity(low=1, high=2)))]
    assert kinds == [StepKind.VERIFY, StepKind.RECORD]
    assert not asks_for_a_value(Step(StepKind.VERIFY, quantity=Quantity(nominal=0)))


def test_a_run_is_approved_only_while_it_is_what_was_approved(site):
    ontology, edited = site.ontology, structs.replace(loads(PUMP_TEST), purpose="Another")
    site.history.do("Edit", [SetProcedure("test", edited), SetProcedure("draft", edited)])
    site.history.do("Run", [SetRun("open", begun(ontology))])
    assert revision_text(ontology.runs["open"]) == "Revision 1 · Approved by Bob, 2027-01-03"
    assert "DRAFT" in revision_text(begin(World(ontology), "draft", {}, ANN, {"Serial number": "1"}))
    site.history.do("Rename", [Rename(Kind.INSTANCE, "pump_1", "main_pump")])
    assert is_approved(ontology.runs["open"])
    site.history.do("Merge", [Merge(Kind.INSTANCE, "wrench_1", "driver_1")])
    assert not is_approved(ontology.runs["open"])
    assert "Approved" not in revision_text(ontology.runs["open"])


@pytest.mark.parametrize("seed", range(6))
def test_nothing_changes_a_sealed_run(site, seed):
    chance, folder = random.Random(seed), site.folder
    site.history.do("Label", [SetNote(Ref(Kind.INSTANCE, "wrench_1"), Note("Big wrench"))])
    site.history.do("Begin", [SetRun("sealed", begun(site.ontology))])
    site.history.do("Sign", [SetRun("sealed", run := finished(site.ontology))])
    site.save()
    data, page = (folder / "runs/sealed.run").read_bytes(), html(as_run_record(site.ontology, "sealed"))
    assert "Big wrench" in page
    for turn in range(25):
        ontology, history = site.ontology, site.history
        kind, table = chance.choice(
            [
                (Kind.INSTANCE, ontology.instances),
                (Kind.ACTION, ontology.actions),
                (Kind.PROCEDURE, ontology.procedures),
            ]
        )
        used = [
            n
            for n in sorted(table)
            if n.lower().startswith(("pump_1", "wrench_1", "ann", "fetch", "power_off", "test"))
        ]
        name = chance.choice(used or ["none"])
        verb, action = chance.choice(sorted(ontology.actions.items()))
        changes = [
            Rename(kind, name, f"{name}_{turn}"),
            Rename(kind, name, name.swapcase()),
            Merge(kind, name, chance.choice(sorted(table) or ["none"])),
            Delete(kind, name),
            SetNote(Ref(kind, name), Note(f"Label {turn}")),
            SetAction(verb, structs.replace(action, parameters=action.parameters[::-1])),
            SetRun(
                "sealed",
                chance.choice([None, structs.replace(run, remark="x"), structs.replace(run, seal=None)]),
            ),
        ]
        match chance.choice(["change"] * 4 + ["undo", "undo", "redo", "reopen"]):
            case "change":
                with suppress(ChangeError):
                    history.do("Change", [chance.choice(changes)])
            case "reopen":
                site.save()
                site = Workspace.open([folder])
            case move:
                getattr(history, move)()
        assert site.ontology.runs["sealed"] == run
        assert html(as_run_record(site.ontology, "sealed")) == page
    while site.history.done:
        site.history.undo()
    site.save()
    assert (folder / "runs/sealed.run").read_bytes() == data


def test_unsaved_work_does_not_unseal_what_another_has_sealed(site):
    site.history.do("Begin", [SetRun("one", begun(site.ontology))])
    site.save()
    site.history.do("Mark", [SetRun("one", marked(site.ontology, site.ontology.runs["one"]))])
    other = Workspace.open([site.folder])
    other.history.do("Sign", [SetRun("one", run := finished(other.ontology))])
    restore(other, unsaved(site))
    assert other.ontology.runs["one"] == run
    assert other.history.modified


def test_drift_is_still_learned_from_finished_runs_after_renames(site):
    texts = [job(n, ["tether"]) for n in range(4)]
    site.history.do("Runs", [SetRun(f"run_{n}", carried_out(site.ontology, t)) for n, t in enumerate(texts)])
    runs, action = dict(site.ontology.runs), site.ontology.actions["open"]
    site.history.do(
        "Reorder", [SetAction("open", structs.replace(action, parameters=action.parameters[::-1]))]
    )
    site.history.do(
        "Rename", [Rename(Kind.ACTION, "open", "lift"), Rename(Kind.PREDICATE, "tethered", "tied")]
    )
    site.save()
    again = Workspace.open([site.folder]).ontology
    assert again.runs == runs
    (finding,) = drift_findings(again)
    assert (finding.subject.name, "tied" in finding.message) == ("lift", True)


def test_any_alteration_shows_and_line_endings_are_none(site):
    run = corrected(finished(site.ontology), Correction(ANN, "Misread", "16", mark=4))
    text, read = run.seal.text, lambda text: RunReader().read(text, Path("x.run"))
    for same in (text.replace("\n", "\r\n"), f"\ufeff{text}\n\n", text.replace("\n", " \n").rstrip()):
        assert read(same) == run
    lines = text.split("\n")
    others = [text[: text.index("\nMarshal correction")], text + "reason: and more\n"]
    for n, line in enumerate(lines[:-1]):
        others += ["\n".join([*lines[:n], *new, *lines[n + 1 :]]) for new in ([], [line + "1"], [line, line])]
    shown = []
    for other in others:
        with suppress(FileError):
            shown.append(read(other))
    assert len(shown) > len(lines)
    assert {(state_text(each), is_approved(each)) for each in shown} == {
        ("Altered since it was sealed", False)
    }
    with pytest.raises(MarshalError, match="unaltered"):
        corrected(shown[0], Correction(ANN, "To hide it"))


def test_a_file_is_not_passed_off_by_taking_its_seal_away_or_by_editing_it_before(site):
    def read(text):
        return RunReader().read(text, Path("x.run"))

    lines = finished(site.ontology).seal.text.split("\n")
    assert read("\n".join(line for line in lines if not line.startswith(("seal:", "signed")))).is_altered
    text = run_files.dumps(run := marked(site.ontology, begun(site.ontology)))
    assert read(text.replace("\n", "\r\n")) == run
    for edited in (
        text.replace("high: 20", "high: 30"),
        re.sub("script: .*", "", text),
    ):
        assert not is_approved(read(edited))
        assert "CHANGED DURING THE RUN" in revision_text(read(run_files.dumps(read(edited))))


def test_two_peoples_runs_of_one_day_have_names_of_their_own(site):
    runs = [structs.replace(begun(site.ontology), began=Stamp("Ann", at(minute))) for minute in (0, 7)]
    names = [named_runs([("test", run)], ())[0].name for run in runs]
    assert [name[-6:] for name in names] == ["100000", "100700"]


def test_corrections_are_added_and_the_record_has_deviations_first(site, tmp_path):
    site.history.do("Sign", [SetRun("one", first := finished(site.ontology))])
    with pytest.raises(MarshalError, match="reason"):
        corrected(first, Correction(ANN, " ", "25", mark=4))
    remarked = corrected(first, Correction(ANN, "Checked again", " ", mark=4))
    assert as_corrected(remarked).entries == first.entries
    for each in (
        Correction(ANN, "Misread\ntwice", "25", mark=4),
        Correction(ANN, "Typo", "SN-2", field="Serial number"),
    ):
        site.history.do("Correct", [SetRun("one", corrected(site.ontology.runs["one"], each))])
    site.history.undo()
    site.save()
    ontology = Workspace.open([site.folder]).ontology
    run = ontology.runs["one"]
    assert (run.entries, run.seal.digest, len(run.corrections)) == (first.entries, first.seal.digest, 2)
    assert [(d.label, d.what[:24]) for d in deviations(ontology, run)] == [
        ("Step 2", "Skipped."),
        ("Step 4", "As corrected, 25 is out "),
    ]
    for suffix in ("html", "docx"):
        publish_record(site, as_run_record(ontology, "one"), tmp_path / f"record.{suffix}")
    page = (tmp_path / "record.html").read_text(encoding="utf-8")
    order = [
        "SN-2 (corrected from SN-1)",
        ">Deviations<",
        "&lt;b&gt;already",
        ">Corrections<",
        ">Steps as run<",
        "0012",
    ]
    assert [page.index(words) for words in order] == sorted(page.index(words) for words in order)
    tables = docx.Document(tmp_path / "record.docx").tables
    assert [cell.text for cell in tables[0].rows[1].cells][2:] == ["Skipped.", "It was off <b>already</b>"]
    assert "Second person: CD" in tables[2].rows[4].cells[4].text


def test_values_follow_a_renamed_procedure_and_export_as_text_and_numbers(site, tmp_path):
    runs = [finished(site.ontology, pressure, f"=SN{n}") for n, pressure in enumerate(["15", "21", "12"])]
    runs[2] = corrected(runs[2], Correction(ANN, "Misread", "13", mark=4))
    forged = RunReader().read(runs[0].seal.text.replace("value: 15", "value: 16"), tmp_path)
    site.history.do("Runs", [SetRun(f"run_{n}", run) for n, run in enumerate([*runs, forged])])
    site.history.do("Rename", [Rename(Kind.PROCEDURE, "test", "trial")])
    pressure, tags = series = series_of(site.ontology, "trial")
    assert [(v.number, v.is_within) for v in pressure.values] == [(15, True), (21, False), (13, True)]
    assert tags.numbers == []
    for suffix in ("xlsx", "csv"):
        publish_values(site, series, tmp_path / f"values.{suffix}")
    with CalamineWorkbook.from_path(tmp_path / "values.xlsx") as book:
        header, *rows = book.get_sheet_by_index(0, load_merged_cells=False).to_python()
    assert rows[1][3:8] == [21, "kPa", 10, 20, "NO"]
    assert (header[-1], rows[1][-1], rows[3][3]) == ("Serial number", "=SN1", "0012")
    assert list(csv.reader(io.StringIO((tmp_path / "values.csv").read_text("utf-8-sig"))))[1][-1] == "'=SN0"


@pytest.mark.parametrize("typed", ["1.80", "15", "1234567890123", "10000000.000012"])
def test_a_reading_is_shown_with_every_digit_that_was_typed(site, typed):
    run = finished(site.ontology, typed)
    (entry,) = (entry for entry in run.entries if entry.value is not None)
    assert value_text(run.script.step(entry.place), entry).split() == [typed, "kPa"]


def test_the_runs_of_release_0_1_open_whole_and_unsealed(tmp_path):
    folder = shutil.copytree(RELEASED / "workspace", tmp_path / "old")
    shutil.copytree(RELEASED / "runs", folder / "runs", dirs_exist_ok=True)
    old = Workspace.open([folder])
    runs = old.ontology.runs
    assert {name: (state_text(run), len(run.entries)) for name, run in runs.items()} == {
        "clean": ("Finished, not sealed", 5),
        "deviating": ("Finished, not sealed", 5),
        "first": ("Under way", 2),
        "stopped": ("Stopped", 2),
    }
    assert revision_text(runs["clean"]) == "Revision 3 · Approved by Bob, 2026-05-01; content not recorded"
    assert [each.what for each in deviations(old.ontology, runs["deviating"])] == [
        "Skipped.",
        "Done despite a warning.",
        "2.75 is out of tolerance: it should be 2 ± 0.5 mm.",
    ]
    assert "FINISHED, NOT SEALED" in html(as_run_record(old.ontology, "deviating"))
    old.history.do("Rename", [Rename(Kind.INSTANCE, "pump_1", "main_pump")])
    old.save()
    assert (folder / "runs/clean.run").read_bytes() == (RELEASED / "runs/clean.run").read_bytes()
    assert state_text(signed(old.ontology, runs["stopped"], ANN)) == "Stopped and sealed"
