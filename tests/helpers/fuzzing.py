"""A sample of each kind of file that Marshal reads, ways to damage it, and what a user goes on to do.

python -m tests.helpers.fuzzing SECONDS [FILE_NAME...] searches for longer than the tests do.
"""

import io
import json
import random
import sys
import tempfile
import time
import traceback
from contextlib import suppress
from functools import cache
from pathlib import Path

import docx
import xlsxwriter

from marshal_core.authoring.drift.findings import drift_findings
from marshal_core.authoring.reading.linker import Linker
from marshal_core.authoring.review.waiting import waiting_for
from marshal_core.authoring.review.watch import ApprovalWatch
from marshal_core.curation.checks.catalogue import CHECKS
from marshal_core.formats import runs as runs
from marshal_core.formats.bpmn.writer import write_bpmn
from marshal_core.formats.cases import read_measures
from marshal_core.formats.files import encode
from marshal_core.formats.procedures.text import dumps
from marshal_core.formats.rdf.triples import parse, write_document
from marshal_core.formats.tables.importing import plan_import
from marshal_core.formats.tables.mapping import guess_mapping
from marshal_core.formats.tables.reading import read_sheets
from marshal_core.model.approval import State, standing
from marshal_core.model.changes import AddInstance, SetNote, SetProcedure
from marshal_core.model.errors import FileError, MarshalError
from marshal_core.model.names import Kind, Ref
from marshal_core.model.procedures import Link, Procedure, Step, StepKind
from marshal_core.model.records import Note, Stamp
from marshal_core.model.runs import LogEntry, Result, Run
from marshal_core.model.threads import StartThread, on_term
from marshal_core.simulation.checking import assess, moment
from marshal_core.simulation.world import World
from marshal_core.workspace.adopting import collect
from marshal_core.workspace.exporting import export
from marshal_core.workspace.journal import clashes, read_journal, restore
from marshal_core.workspace.publishing import publish
from marshal_core.workspace.workspace import Workspace
from tests.helpers import pdf_files, reviewing, samples, workshop
from tests.helpers.damage import damaged
from tests.helpers.editing import content
from tests.helpers.pictures import png
from tests.helpers.samples import JOURNAL_1, SIDE_FILE_1
from tests.helpers.workshop import procedure, step

PLANT = {"domain.pddl": workshop.DOMAIN.replace("MORE", ""), "problem.pddl": workshop.PROBLEM}
JOB = procedure(
    *workshop.SERVICE[:4],
    step("caution", "Hot"),
    step("if", "(on pump_a)", "stop pump_a"),
    step("else", "Otherwise", step("verify", "(forall (?m - pump) (not (open ?m)))")),
    step("repeat", "(< (oil) 2)", "grease pump_a", times=3),
    step("parallel", "", workshop.do("start fan_1", actor="bob"), workshop.do("refill", actor="ann")),
    goal="(or (on fan_1) (= (oil) 4))",
)
MAESTRO = """title: Job
duration: 00:25
steps:
  - simo:
      EV1: &work
        - {step: "{{CHECK}} **Stop** it", title: Safing, checkboxes: [a, b], warning: Hot, images: a.png}
      EV2: *work
  - IV: Wait # for them
"""
MARKDOWN = """# Service the pump
Purpose: keep it *running*.

1. Ann walks to the store
   a. Take the wrench, 5 min
   b) If the pump A is on, stop it
> [!WARNING]
> Hot ![bolts](bolts.png) [see](http://example.org)
2.1 Verify the oil is 2.5 ± 0.5 l

| Step | Action | Who | Time |
| --- | --- | --- | --- |
| 3 | Repeat 3 times: grease pump B | Bob | 1 h 30 min |
"""
ROWS = [
    ["Name", "Type", "Stands in", "Rated (kW)", "Since", "Synonyms"],
    ["pump_c", "pump", "bay", 1.5, "2021-02-03", "spare; third"],
    ["Fan 2", "machine > fan", "hall", "1,250.5", "13/02/2021", ""],
]
CASE = {
    "id": "job",
    "nodes": [
        {"id": "w", "type": "workflow", "semantic": {"name": "Job", "tags": ["a", {"b": 1.5}]}},
        *({"id": name, "type": "task", "semantic": {"name": name}} for name in ("stop", "cover", "start")),
        {"id": "d", "type": "data", "semantic": {"name": "wrench"}},
    ],
    "edges": [
        {"source": "stop", "target": "start", "type": "control-flow"},
        {"source": "cover", "target": "stop", "type": "part-of"},
        {"source": "d", "target": "cover", "type": "data-flow"},
    ],
}
WORDS = """Ann and Bob take the wrench from the store, then stop pump A (5 min).
If the oil is below 2.5 ± 0.1 l or the fan isn't on: refill. Repeat 3 times until pump B is oiled.
Wait 1 h 30 min. Record the oil, 3-4 l. CAUTION: verify that every pump is off; call job with fan 1."""


def word_document():
    document = docx.Document()
    document.add_heading("Service", 1)
    document.add_paragraph("Stop pump A", "List Number")
    document.add_paragraph("Wait", "List Number 2").paragraph_format.left_indent = 500_000
    document.add_picture(io.BytesIO(png()))
    for cell, text in zip(document.add_table(2, 2)._cells, ("Action", "Who", "Refill", "Bob"), strict=True):
        cell.text = text
    document.save(file := io.BytesIO())
    return file.getvalue()


def workbook(rows=ROWS):
    with xlsxwriter.Workbook(file := io.BytesIO(), {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        for at, row in enumerate(rows):
            sheet.write_row(at, 0, row)
        sheet.merge_range("G2:G3", 44000.5, book.add_format({"num_format": "dd/mm/yy hh:mm"}))
    return file.getvalue()


def reopens(workspace):
    """After an edit, so that the save has to write."""
    with suppress(MarshalError):
        workspace.history.do(
            "Add", [AddInstance("newcomer", tuple(sorted(workspace.ontology.categories)[:1]))]
        )
    workspace.save()
    again = Workspace.open([workspace.folder])
    saved, read = content(workspace.ontology), content(again.ontology)
    assert read == saved, [(saved[table], read[table]) for table in saved if saved[table] != read[table]]


def curate(path):
    workspace = Workspace.open([path.parent])
    ontology = workspace.ontology
    for check, *_ in CHECKS:
        list(check(ontology))
    things = sorted(ontology.instances) * 9
    steps = [
        Step(StepKind.ACTION, links=(Link(name, tuple(things[: len(action.parameters)])),))
        for name, action in ontology.actions.items()
    ]
    assess(World(ontology), Procedure(steps=tuple(steps)))
    for suffix in (".pddl", ".ttl"):
        (out := path.parent / suffix[1:]).mkdir()
        export(workspace, out / f"copy{suffix}")
        _must(Workspace.open, [out])
    _must(reopens, workspace)


def author(path):
    workspace = Workspace.open([path.parent.parent])
    world = World(workspace.ontology)
    found = collect(workspace, [path], lambda read: Linker(workspace.ontology).link_all(read, world))
    for name, read, _ in found.procedures:
        workspace.history.do("Import", [SetProcedure(name, read)])
        assess(world, read)
        moment(world, read, None)
        for suffix in (".html", ".bpmn"):
            _must(publish, workspace, name, path.with_name(f"out{suffix}"))
    _must(reopens, workspace)


def review_run(path):
    workspace = Workspace.open([path.parent.parent])
    for fault in workspace.run_files.faults.values():
        raise fault
    list(drift_findings(workspace.ontology))
    for run in workspace.ontology.runs.values():
        assert _must(runs.RunReader().read, runs.dumps(run), path) == run


def read_reviews(path):
    """A damaged record never leaves more approved than the whole one did."""
    workspace = Workspace.open([next(folder for folder in path.parents if (folder / "domain.pddl").exists())])
    ontology = workspace.ontology
    waiting_for(ontology, "Bob"), list(ApprovalWatch().findings(ontology))
    assert standing(ontology, "service").state is not State.APPROVED
    if (now := standing(ontology, "isolate")).state is State.APPROVED:
        assert now.in_force.content.procedure.steps == reviewing.ISOLATE.steps


def later_formats():
    """The records, comments, side files and OWL syntaxes that Marshal itself writes."""
    with tempfile.TemporaryDirectory() as scratch:
        (folder := Path(scratch, "site")).mkdir()
        reviewing.approve(workspace := reviewing.drafted_site(folder), "isolate")
        about, note = on_term(Ref(Kind.PROCEDURE, "service")), Note("Pump one", "The first.")
        thread = StartThread(about, reviewing.by("Ann"), "Why?\nAnd how?", (1,), "Bob")
        reviewing.do(workspace, thread, SetNote(Ref(Kind.INSTANCE, "pump_1"), note))
        workspace.save()
        kept = (path for path in folder.rglob("*") if path.is_file() and path.suffix != ".png")
        files = {path.relative_to(folder).as_posix(): path.read_text("utf-8") for path in kept}
        found = {
            name: (text, files, read_reviews)
            for name, text in sorted(files.items())
            if name.endswith((".record", ".comment", ".marshal"))
        }
        for suffix in (".ofn", ".omn", ".owx"):
            export(workspace, target := Path(scratch, f"site{suffix}"))
            found[target.name] = target.read_text("utf-8"), {}, curate
    return found


def import_table(path):
    workspace = Workspace.open([path.parent.parent])
    tables = [(sheet, guess_mapping(workspace.ontology, sheet)) for sheet in read_sheets(path)]
    _must(workspace.history.do, "Import", plan_import(workspace.ontology, tables).changes)
    _must(reopens, workspace)


def recover(path):
    workspace, work = Workspace.open([path.parent.parent]), read_journal(path)
    clashes(workspace.ontology, work)
    _must(restore, workspace, work)
    _must(reopens, workspace)


def type_words(path):
    """Whatever is typed is a step, and its words are kept."""
    world, text = workshop.plant(), path.read_bytes().decode(errors="replace")
    world.ontology.procedures["job"] = JOB
    linker, steps = Linker(world.ontology), []
    for line in text.split("\n"):
        linker.complete(line, len(line) // 2, JOB, (4,), world)
        steps.append(linker.link(line, JOB, (4,), world).step)
        assert steps[-1].text == line
    path.with_suffix(".procedure").write_bytes(encode(dumps(Procedure(steps=tuple(steps)))))
    _must(author, path.with_suffix(".procedure"))


def _must(do, *args):
    """A refusal here is a fault, since the input has already been accepted."""
    try:
        return do(*args)
    except MarshalError as error:
        raise AssertionError(f"{do.__name__}: {error}") from error


@cache
def targets():
    """For each file that is damaged: its content, the files around it, and its use."""
    turtle = samples.PLANT["schema.ttl"] + samples.PLANT["north.ttl"]
    triples = parse(Path("plant.ttl"), encode(turtle))[0]
    run = Run(JOB, Stamp("Ann", "2031-02-03T04:05:06"), "job", (), RUN_ENTRIES)
    found = {
        f"{group}/{name}": (text, {f"{group}/{n}": t for n, t in files.items()}, curate)
        for group, files in (
            ("typed", samples.TYPED),
            ("untyped", samples.UNTYPED),
            ("dialect", samples.DIALECT),
            ("tasks", samples.HIERARCHICAL),
        )
        for name, text in files.items()
    }
    found["plant.ttl"] = turtle, {}, curate
    found |= {
        f"plant{s}": (write_document(Path(f"plant{s}"), triples, {}, ""), {}, curate)
        for s in (".rdf", ".jsonld")
    }
    found |= later_formats()
    found["south.ttl.marshal"] = SIDE_FILE_1, samples.PLANT, curate
    beside_plant = {
        "in/job.plan": ("".join(f"{n}.0: ({s}) [1]\n" for n, s in enumerate(workshop.SERVICE)), author),
        "in/job.procedure": (dumps(JOB), author),
        "in/all.procedure": (FORMAT_1.read_text("utf-8"), author),
        "in/job.md": (MARKDOWN, author),
        "in/job.txt": (MARKDOWN, author),
        "in/job.docx": (word_document(), author),
        "in/job.pdf": (
            pdf_files.pdf_file(pdf_files.lines(72, 80, "1. Fetch the wrench.", "2. Wait.")),
            author,
        ),
        "in/terms.csv": ("Term,Parent\nGear pump,Pump\nPump,Machine\nMachine,\n", import_table),
        "in/job.bpmn": (write_bpmn(workshop.plant().ontology, JOB), author),
        "in/job.yml": (MAESTRO, author),
        "in/cases.jsonl": (json.dumps(CASE), author),
        "in/parts.csv": ("".join(";".join(map(str, row)) + "\n" for row in ROWS), import_table),
        "in/parts.xlsx": (workbook(), import_table),
        "in/similarity.toml": ('version = 1\n[task.name]\nmeasure = "text"\nweight = 2\n', read_measures),
        "in/unsaved.journal": (JOURNAL_1, recover),
        "in/typed.words": (WORDS, type_words),
        "runs/first.run": (runs.dumps(run), review_run),
    }
    found |= {name: (data, PLANT, use) for name, (data, use) in beside_plant.items()}
    return {name: (encode(d) if isinstance(d, str) else d, *rest) for name, (d, *rest) in found.items()}


FORMAT_1 = Path(__file__).parents[1] / "formats/procedures/format_1.procedure"
RUN_ENTRIES = (
    LogEntry((0,), Result.DONE, when="2031-02-03T04:06:00"),
    LogEntry(
        (2,), Result.DESPITE, arguments=("bob", "store", "hall"), unmet=(workshop.formula("(on fan_1)"),)
    ),
    LogEntry((5,), Result.YES, value=2.5, remark="Loud."),
)


def opens(name, data):
    """True if it opens and stands up to use, and False if it is refused with its name. Else it raises."""
    _, around, use = targets()[name]
    with tempfile.TemporaryDirectory() as scratch:
        for file, text in ({n: encode(t) for n, t in around.items()} | {name: data}).items():
            (path := Path(scratch, file)).parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(text)
        try:
            use(Path(scratch, name))
        except FileError as error:
            if not error.path.is_relative_to(scratch):
                raise
            return False
    return True


def mutant(name, seed):
    return damaged(targets()[name][0], random.Random(f"{name} {seed}"))


if __name__ == "__main__":
    names, faults, seed = sys.argv[2:] or list(targets()), set(), (first := random.randrange(10**6))
    while time.process_time() < float(sys.argv[1]):
        seed += 1
        for name in names:
            try:
                opens(name, mutant(name, seed))
            except Exception as error:
                where = traceback.extract_tb((error.__cause__ or error).__traceback__)[-1]
                if (fault := (name, type(error), where.filename, where.lineno)) not in faults:
                    faults.add(fault)
                    print(
                        name,
                        seed,
                        ascii(error)[:200],
                        f"{Path(where.filename).name}:{where.lineno}",
                        flush=True,
                    )
    print(f"{(seed - first) * len(names):,} files, {len(faults)} kinds of fault")
