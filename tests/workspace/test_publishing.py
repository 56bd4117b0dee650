import re
import shutil
import subprocess
from html.parser import HTMLParser

import docx
import pytest

from marshal_app import printing
from marshal_core.formats.checklists.layout import checklist
from marshal_core.formats.pddl.plans import read_plan
from marshal_core.formats.procedures.text import loads
from marshal_core.model.changes import Delete, SetProcedure
from marshal_core.model.errors import MarshalError
from marshal_core.model.names import Kind
from marshal_core.model.procedures import Procedure, Quantity, Step, StepKind, all_spans, outline
from marshal_core.model.spans import unscripted
from marshal_core.model.tables import table_of
from marshal_core.simulation.checking import assess
from marshal_core.simulation.world import World
from marshal_core.workspace.adopting import adopt
from marshal_core.workspace.procedure_exports import checklist_of
from marshal_core.workspace.publishing import publish
from marshal_core.workspace.workspace import Workspace
from marshal_resources import example_folder
from tests.helpers.cell_count import add_cell_count

DOMAIN = """(define (domain plant) (:requirements :strips :typing :negative-preconditions) (:types pump)
  (:predicates (running ?p - pump) (dry ?p - pump))
  (:action stop :parameters (?p - pump) :precondition (running ?p) :effect (not (running ?p)))
  (:action start :parameters (?p - pump) :precondition (not (running ?p)) :effect (running ?p))
  (:action drain :parameters (?p - pump) :precondition (not (running ?p)) :effect (dry ?p)))"""
PROBLEM = "(define (problem p) (:domain plant) (:objects a b&c - pump) (:init (running a)) (:goal (and)))"
JOB = """Marshal procedure 1
title: <b>Drain</b> & dry
parameter: ?pump
    options: b&c
start: running(?pump)
goal: dry(?pump)
- warning: "<script>It is hot</script>\\u0007"
- repeat:
    times: 2
    - call:
        do: cycle(?pump)
- if: If it is dry
    condition: dry(?pump)
    - Never
        do: drain(a)
- else:
    - parallel:
        - Stop it
            do: stop(?pump)
            by: fitter
            takes: 1 min
        - record: Read the gauge
            by: mate
            takes: 2 min
            value: pressure
                unit: kPa
                nominal: 180
                low: 165
                high: 195
- if: If it smells
    - Drain it
        do: drain(?pump)
        picture: pictures/lost.png
- else:
    - Drain it anyway
        do: drain(?pump)
"""
CYCLE = """Marshal procedure 1
parameter: ?p
- Stop
    do: stop(?p)
    tool: key
    takes: 30 s
- Start
    do: start(?p)
"""


@pytest.fixture
def plant(tmp_path):
    (folder := tmp_path / "plant").mkdir()
    (folder / "domain.pddl").write_text(DOMAIN, "utf-8")
    (folder / "problem.pddl").write_text(PROBLEM, "utf-8")
    workspace = Workspace.open([folder])
    workspace.history.do("", [SetProcedure("job", loads(JOB)), SetProcedure("cycle", loads(CYCLE))])
    return workspace


@pytest.fixture(scope="module")
def station():
    return Workspace.open([example_folder()])


def test_a_plan_is_one_way_through_and_unified_planning_accepts_it(plant, tmp_path):
    from unified_planning.engines import SequentialPlanValidator
    from unified_planning.io import PDDLReader

    remarks = " ".join(publish(plant, "job", plan := tmp_path / "job.plan"))
    actions = ["stop", "start", "stop", "start", "stop", "drain"]
    assert plan.read_text("utf-8").splitlines()[1:] == [f"({action} b_c)" for action in actions]
    for loss in ("‹pump› is b&c", "no branches", "no repeats", "Parallel", "record (1), warning (1)"):
        assert loss in remarks
    assert "reject" not in remarks
    problem = (reader := PDDLReader()).parse_problem(tmp_path / "job-domain.pddl", tmp_path / "job.pddl")
    assert len(problem.goals) == 1
    assert (
        SequentialPlanValidator().validate(problem, reader.parse_plan(problem, str(plan))).status.name
        == "VALID"
    )


@pytest.mark.parametrize(
    ("name", "valid"), [("restore_hab_loop", True), ("survey_truss", True), ("replace_galley_light", False)]
)
def test_an_exported_plan_is_valid_unless_it_says_that_it_is_not(station, tmp_path, name, valid):
    remarks = publish(station, name, tmp_path / "job.pddl")
    ontology = Workspace.open([tmp_path / "job.pddl"]).ontology
    assert ontology.goals
    assert assess(World(ontology), read_plan(tmp_path / "job.plan", ontology)).valid is valid
    assert any("will reject" in remark for remark in remarks) is not valid


def test_an_exported_plan_comes_back_with_its_own_goal(station, tmp_path):
    publish(station, "replace_potable_filter", plan := tmp_path / "job.plan")
    back, written = adopt(station, plan), station.ontology.procedures["replace_potable_filter"]
    assert set(back.goal.parts) == set(written.goal.parts) != set(station.ontology.goals)
    assert assess(World(station.ontology), back).valid


def test_a_plan_replaces_no_file_that_was_not_named(plant, tmp_path):
    (tmp_path / "mine.pddl").write_text("mine")
    for target, cause in (
        (tmp_path / "mine.plan", "replace this"),
        (plant.folder / "problem.plan", "sources"),
    ):
        with pytest.raises(MarshalError, match=cause):
            publish(plant, "job", target)
    assert publish(plant, "job", tmp_path / "job.plan") == publish(plant, "job", tmp_path / "job.plan")


def test_actors_work_side_by_side_and_calls_count_towards_tools_and_time(plant):
    sheet = checklist(plant.ontology, "job")
    assert sheet.columns == ["FITTER", "MATE"]
    assert [[entry.number for entry in row] for row in sheet.rows if len(row) > 1] == [["3.1.1", "3.1.2"]]
    assert dict(sheet.before)["Tools"] == ["☐\xa0key"]
    assert dict(sheet.before)["Time"][0].startswith("3 min")


def test_a_checklist_says_nothing_twice(plant):
    job = loads(
        """Marshal procedure 1
- verify: verify that a is running.
    condition: running(a)
- verify: Listen to it
    condition: running(a)
- wait: Wait 2 min.
    takes: 2 min
- wait: Let it settle
    takes: 2 min
"""
    )
    plant.history.do("", [SetProcedure("job", job)])
    assert [(entry.details, entry.time) for (entry,) in checklist(plant.ontology, "job").rows] == [
        ([], ""),
        (["Verify that a is running"], ""),
        ([], ""),
        ([], "2\xa0min"),
    ]


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.text, self.tags = "", []
        self.feed(path.read_text(encoding="utf-8"))

    def handle_data(self, data):
        self.text += data

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs)))


def printed(workspace, name, path):
    publish(workspace, name, path)
    text = (
        Page(path).text
        if path.suffix == ".html"
        else "".join(docx.Document(path).element.xpath("//w:t/text()"))
    )
    return text.replace("\xa0", " ")


@pytest.mark.parametrize("suffix", [".html", ".docx"])
def test_a_checklist_holds_the_procedure_and_its_text_stays_text(plant, station, tmp_path, suffix):
    text = printed(plant, "job", path := tmp_path / f"job{suffix}")
    for part in ("<b>Drain</b> & dry", "<script>It is hot", "WARNING", "DRAFT", "☐ b&c", "MISSING PICTURE"):
        assert part in text
    assert "Pressure: ______________ kPa    [180 ± 15 kPa]" in text
    text = printed(station, "replace_galley_light", path)
    assert "DRAFT" not in text
    assert "Approved by Power systems lead, 2026-11-03" in text
    assert text.count("WAIVED: The need for node 3 breaker 5 to be verified dead. The light takes 28 V") == 2


def test_pictures_are_inside_the_file_and_each_word_page_has_its_status_and_number(station, tmp_path):
    for suffix in (".html", ".docx"):
        assert publish(station, "replace_hab_loop_pump", tmp_path / f"job{suffix}") == []
    links = [attrs.get("src") or attrs.get("href") for _, attrs in Page(tmp_path / "job.html").tags]
    assert [link[:22] for link in links if link] == ["data:image/png;base64,"]
    document = docx.Document(tmp_path / "job.docx")
    assert len(document.inline_shapes) == 1
    assert "DRAFT" in document.sections[0].header.paragraphs[0].text
    assert document.sections[0].footer._element.xpath("//w:fldSimple/@w:instr") == ["PAGE", "NUMPAGES"]


def test_a_step_shows_that_what_it_used_was_deleted(plant):
    plant.history.do("", [Delete(Kind.ACTION, "drain")])
    sheet, remarks = checklist_of(plant, "job")
    alert = ("FAULT", "Step 4.1 uses “drain”, but there is no such action.")
    assert any(alert in entry.alerts for row in sheet.rows for entry in row if entry)
    assert alert[1] in remarks


def test_the_pdf_keeps_each_caution_with_its_step_and_loses_no_line(qapp, plant, tmp_path, monkeypatch):
    pairs = [(Step(StepKind.CAUTION, f"Mind <{n}>"), Step(text=f"Work <{n}>")) for n in range(30)]
    steps = (
        *(step for pair in pairs for step in pair),
        Step(text="".join(f"line {n}.\n" for n in range(150))),
    )
    plant.history.do("", [SetProcedure("long", Procedure("Long", steps=steps))])
    pages, paint = [], printing._paint
    monkeypatch.setattr(printing, "_paint", lambda painter, page: (pages.append(page), paint(painter, page)))
    target = tmp_path / "long.pdf"
    assert printing.write_pdf(plant, "long", target) == []
    texts = [" ".join(piece.text.toPlainText() for piece in page) for page in pages]
    for n in range(30):
        assert [f"Mind <{n}>" in text for text in texts if f"Work <{n}>" in text] == [True]
    tall = [piece for page in pages for piece in page if "line" in piece.text.toPlainText()]
    assert len(tall) == tall[0].text.pageCount() > 1
    assert target.read_bytes().count(b"/Type /Page\n") == len(pages)
    if shutil.which("pdftotext"):
        text = subprocess.run(["pdftotext", target, "-"], capture_output=True, text=True, check=True).stdout
        assert text.count("DRAFT") == len(pages) + 1
        assert all(f"line {n}." in text for n in range(150))
        assert f"Page {len(pages)} of {len(pages)}" in text


@pytest.mark.parametrize(
    ("variables", "paper", "points"),
    [
        ({"LANG": "en_US.UTF-8"}, "letter", (612, 792)),
        ({"LANG": "fr_CA"}, "letter", (612, 792)),
        ({"LANG": "en_US.UTF-8", "LC_PAPER": "de_DE.UTF-8"}, "A4", (595, 842)),
        ({"LC_ALL": "C", "LC_PAPER": "en_US.UTF-8"}, "A4", (595, 842)),
    ],
)
def test_the_paper_is_that_of_the_locale(qapp, plant, tmp_path, monkeypatch, variables, paper, points):
    for name in ("LC_ALL", "LC_PAPER", "LANG"):
        monkeypatch.setenv(name, variables.get(name, ""))
    for suffix in (".html", ".docx"):
        publish(plant, "job", tmp_path / f"job{suffix}")
    printing.write_pdf(plant, "job", tmp_path / "job.pdf")
    assert f"size: {paper} " in (tmp_path / "job.html").read_text(encoding="utf-8")
    page = docx.Document(tmp_path / "job.docx").sections[0]
    assert (round(page.page_width.pt), round(page.page_height.pt)) == points
    box = re.search(rb"/MediaBox \[0 0 (\S+) (\S+)\]", (tmp_path / "job.pdf").read_bytes())
    assert (round(float(box[1])), round(float(box[2]))) == points


def test_a_warning_that_begins_with_the_word_has_it_once(tmp_path):
    (tmp_path / "domain.pddl").write_text(DOMAIN, "utf-8")
    workspace = Workspace.open([tmp_path])
    workspace.ontology.procedures["hot"] = Procedure(steps=(Step(StepKind.WARNING, "Warning: it is hot"),))
    publish(workspace, "hot", tmp_path / "hot.html")
    page = (tmp_path / "hot.html").read_text(encoding="utf-8")
    assert ("it is hot" in page, "Warning:" in page) == (True, False)


@pytest.mark.parametrize(("text", "times"), [("Torque to 20 Nm", 1), ("Torque to 120 Nm", 2)])
def test_a_value_is_printed_unless_the_words_have_it(tmp_path, text, times):
    (tmp_path / "domain.pddl").write_text(DOMAIN, "utf-8")
    workspace, step = Workspace.open([tmp_path]), Step(StepKind.TEXT, text, quantity=Quantity("", "Nm", 20))
    workspace.ontology.procedures["bolt"] = Procedure(steps=(step,))
    publish(workspace, "bolt", tmp_path / "bolt.html")
    assert (tmp_path / "bolt.html").read_text(encoding="utf-8").partition("FAULT")[0].count("20 Nm") == times


@pytest.mark.parametrize("suffix", [".html", ".docx"])
def test_a_printout_has_all_of_a_document_and_a_box_only_for_each_step(plant, tmp_path, suffix):
    procedure = add_cell_count(plant)
    text = printed(plant, "count", tmp_path / f"count{suffix}").replace("\n", "")
    spans = [span for _, step in outline(procedure.steps) for each in all_spans(step) for span in each]
    for words in (*map(unscripted, spans), "SOP-014", "Cell culture lab", "T8154"):
        assert words.removeprefix("• ").replace("\n", "") in text
    assert text.count("☐") == 7
    assert (text.count("Marshal has checked none"), text.count("Not checked")) == (1, 0)


def test_formatting_tables_and_links_are_the_formats_own(plant, tmp_path):
    add_cell_count(plant)
    publish(plant, "count", page := tmp_path / "count.html")
    for part in ("10<sup>5</sup>", "H<sub>2</sub>O", '<a href="#a_dil">2</a>', 'id="a_dil"', 'rowspan="2"'):
        assert part in page.read_text(encoding="utf-8")
    publish(plant, "count", tmp_path / "count.docx")
    file = docx.Document(tmp_path / "count.docx")
    assert [p.text for p in file.paragraphs if p.style.name == "Heading 2"] == ["Equipment"]
    assert [run.text for p in file.paragraphs for run in p.runs if run.font.subscript] == ["2"]
    assert [cell.text for cell in file.tables[1].rows[3].cells] == ["107", "2 µL", "10 µL"]
    assert file.tables[1].cell(3, 0).paragraphs[0].runs[1].font.superscript
    assert set(file.element.xpath("//w:hyperlink/@w:anchor")) == set(file.element.xpath("//@w:name"))


def test_a_link_that_could_run_something_is_only_words(plant, tmp_path):
    plant.history.do(
        "", [SetProcedure("job", loads("Marshal procedure 2\n- <link javascript:go()>Go</link>"))]
    )
    publish(plant, "job", tmp_path / "job.html")
    assert "a" not in dict(Page(tmp_path / "job.html").tags)


def test_a_long_table_begins_on_the_page_of_its_step_and_loses_no_row(qapp, plant, tmp_path, monkeypatch):
    rows = Step(StepKind.TABLE, table=table_of([["Bolt"], *([f"bolt {n}."] for n in range(120))]))
    plant.history.do(
        "", [SetProcedure("job", Procedure(steps=(Step(text="Torque them.", children=(rows,)),)))]
    )
    pages, paint = [], printing._paint
    monkeypatch.setattr(printing, "_paint", lambda painter, page: (pages.append(page), paint(painter, page)))
    printing.write_pdf(plant, "job", target := tmp_path / "job.pdf")
    assert "bolt 0." in pages[0][-1].text.toPlainText()
    if shutil.which("pdftotext"):
        text = subprocess.run(["pdftotext", target, "-"], capture_output=True, text=True, check=True).stdout
        assert [text.count(f"bolt {n}.") for n in range(120)] == [1] * 120
