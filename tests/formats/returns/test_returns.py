"""Word and Markdown exports that come back, unedited or from a reviewer."""

import copy
import io
import random

import docx
import pytest
from docx.oxml import OxmlElement
from docx.oxml.ns import qn

from marshal_core.authoring.check_cache import CheckCache
from marshal_core.authoring.lines import Line, flattened, nested
from marshal_core.authoring.reading.rewording import as_if_typed
from marshal_core.formats.files import parts
from marshal_core.formats.procedures.text import dumps, loads
from marshal_core.formats.returns.changes import ReviewerChanges
from marshal_core.formats.returns.lines import Part, SeenFile
from marshal_core.formats.returns.sent import origin_of, read_returned
from marshal_core.model.approval import standing
from marshal_core.model.changes import SetProcedure
from marshal_core.model.errors import FileError
from marshal_core.model.procedures import Basis, Procedure, Step, StepKind, outline, spliced
from marshal_core.model.spans import plain
from marshal_core.simulation.world import World
from marshal_core.workspace.adopting import adopt
from marshal_core.workspace.publishing import publish
from marshal_core.workspace.workspace import Workspace
from marshal_resources import example_folder
from tests.helpers.bare_workspace import bare_workspace
from tests.helpers.cell_count import add_cell_count
from tests.helpers.damage import zipped
from tests.helpers.generated_documents import document
from tests.helpers.pictures import png
from tests.helpers.tracked_changes import mark_end, paragraph_with, replace_word, run_of, strike_out, tracked

SUFFIXES = pytest.mark.parametrize("suffix", [".docx", ".md"])


@pytest.fixture
def lab(tmp_path):
    add_cell_count(workspace := bare_workspace(tmp_path / "lab"))
    return workspace


def exported(workspace, path, name="count"):
    publish(workspace, name, path)
    return path


def review(workspace, path, name="count"):
    return ReviewerChanges(read_returned(path), workspace.ontology.procedures[name])


def said(found):
    return [(change.title, plain(change.after or change.before)) for change in found.changes]


def differences(old, new):
    """The lines that the procedure's file loses, and those that it gains."""
    before, after = (dumps(each).splitlines() for each in (old, new))
    return [[line for line in one if line not in other] for one, other in ((before, after), (after, before))]


@SUFFIXES
def test_an_unedited_export_comes_back_identical_in_another_workspace(lab, tmp_path, suffix):
    other = bare_workspace(tmp_path / "other")
    back = adopt(other, exported(lab, tmp_path / f"count{suffix}"))
    assert back == lab.ontology.procedures["count"]
    (path,) = (path for _, step in outline(back.steps) for path in step.pictures)
    assert other.pictures.path(path).read_bytes() == png()


@pytest.mark.parametrize(("suffix", "count"), [(".docx", 4), (".md", 40)])
def test_any_export_comes_back_unchanged(lab, tmp_path, suffix, count):
    for seed in range(count):
        lab.history.do("", [SetProcedure("any", procedure := document(seed))])
        found = review(lab, exported(lab, tmp_path / f"any{suffix}", "any"), "any")
        assert (found.changes, found.applied([])) == ([], procedure), seed


EDITS = [
    (
        "Clean the chamber",
        "Rinse the chamber",
        "- Clean",
        "- Rinse the chamber with H<sub>2</sub>O, then <b>dry it fully</b>.",
    ),
    (
        "at 10<sup>5</sup> cells",
        "at 10<sup>6</sup> cells",
        "- prose: For",
        "- prose: For <i>adherent</i> lines at 10<sup>6</sup> cells/mL. See step <see dil>2</see>.",
    ),
    ("Do not overfill", "Do **not** overfill", "- caution", "- caution: Do <b>not</b> overfill."),
    ("▲ CAUTION", "WARNING", "- caution", "- warning: Do not overfill."),
    (
        "example.org/x",
        "example.org/y",
        "- prose: Read",
        "- prose: Read <link https://example.org/y>the maker's guide</link>.",
    ),
    ("| 2 µL |", "| 3 µL |", "row: 10<sup>7", "row: 10<sup>7</sup> | 3 µL | <up>"),
    ("| T8154 |", "| T8155 |", "part: T8154", "part: T8155"),
    ("- Pipette", "- Pipette\n- Counter", None, "- material: Counter"),
    ("- Microscope\n", "", "- material: Microscope", None),
    (
        "Not for primary cells.",
        "Not for stem cells.",
        "- prose: • Not for p",
        "- prose: • Not for stem cells.",
    ),
    ("count(square)", "count(square) * 2", "|     total", "|     total += count(square) * 2"),
    ("Cell culture lab", "Imaging core", "owner", "owner: Imaging core"),
    ("# Count cells with trypan blue", "# Viability", "title", "title: Viability"),
]


@pytest.mark.parametrize(("old", "new", "lost", "gained"), EDITS)
def test_one_edit_is_one_change_and_touches_nothing_else(lab, tmp_path, old, new, lost, gained):
    path = exported(lab, tmp_path / "count.md")
    path.write_text(path.read_text("utf-8").replace(old, new), "utf-8", newline="\r\n")
    found = review(lab, path)
    gone, come = differences(found.current, found.applied(found.changes))
    assert (len(found.changes), found.remarks) == (1, [])
    assert [line.strip().startswith(lost) for line in gone] == [True] * bool(lost)
    assert [line.strip() for line in come] == [gained] * bool(gained)


def outline_of(rng, names):
    lines = [Line(0, Step(text=names.pop()))]
    for _ in range(rng.randint(3, 9)):
        lines.append(Line(rng.randint(0, min(lines[-1].depth + 1, 2)), Step(text=names.pop())))
    return lines


def edited_outline(rng, lines, names):
    """Only steps with nothing under them come, go and move, so that the result is beyond doubt."""
    for _ in range(rng.randint(1, 3)):
        at = rng.choice(
            [
                at
                for at, line in enumerate(lines)
                if all(x.depth <= line.depth for x in lines[at + 1 : at + 2])
            ]
        )
        depth, step = lines[at]
        match rng.choice(["reword", "add", "remove", "move"]):
            case "reword":
                lines[at] = Line(depth, Step(text=f"{step.text} now"))
            case "add":
                lines.insert(at + 1, Line(depth + rng.randint(0, 1), Step(text=names.pop())))
            case "remove" if len(lines) > 1:
                del lines[at]
            case "move":
                lines.append(lines.pop(at)._replace(depth=0))
    return lines


@pytest.mark.parametrize(("suffix", "count"), [(".docx", 2), (".md", 40)])
def test_accepting_everything_gives_the_reviewers_outline(lab, tmp_path, suffix, count):
    for seed in range(count):
        rng = random.Random(seed)
        names = ["".join(rng.choices("abcdefghijklmnopqrstuvwxyz", k=14)) for _ in range(20)]
        lines = outline_of(rng, names)
        versions = [
            Procedure("T", steps=nested(each)) for each in (lines, edited_outline(rng, list(lines), names))
        ]
        files = []
        for version in versions:
            lab.history.do("", [SetProcedure("any", version)])
            files.append(read_returned(exported(lab, tmp_path / f"any{suffix}", "any")))
        authors = [line for origin, line in files[1].sent if origin.part is not Part.GENERATED]
        found = ReviewerChanges(files[0]._replace(now=SeenFile(authors, {}, [])), versions[0])
        assert flattened(found.applied(found.changes).steps) == flattened(versions[1].steps), seed
        assert found.applied([]) == versions[0]


def reviewed_in_word(path):
    """Tracked: a number, a new step and a deletion. Not tracked: a cell and a picture. And a comment."""
    file = docx.Document(path)
    strike_out(paragraph_with(file, "Count within").r_lst[-1]).addnext(
        tracked("ins", run_of("Count within 5 minutes."))
    )
    first = paragraph_with(file, "Clean the")
    first.addnext(new := OxmlElement("w:p"))
    new.extend([copy.deepcopy(first.pPr), tracked("ins", run_of("Mix the sample."))])
    mark_end(new, "ins")
    gone = paragraph_with(file, "Not for primary")
    for run in gone.r_lst:
        strike_out(run)
    mark_end(gone, "del")
    file.tables[1].cell(3, 1).paragraphs[0].runs[0].text = "4 µL"
    last = next(p for p in file.paragraphs if "Run the script" in p.text)
    last.insert_paragraph_before().add_run().add_picture(io.BytesIO(png(grey=9)))
    file.add_comment(last.runs[-1], "Which version?", "Reviewer")
    file.save(path)
    return path


IN_WORD = [
    ("Removed a paragraph under “Scope”", "• Not for primary cells."),
    ("Added a step after step 1", "Mix the sample."),
    ("Changed a row of a table after step 2", "10⁷ | 4 µL | "),
    ("Changed a note after step 2", "Count within 5 minutes."),
    ("Added a figure after step 4", "A picture"),
]


def test_changes_in_word_are_accepted_one_by_one(lab, tmp_path):
    found = review(lab, reviewed_in_word(exported(lab, tmp_path / "count.docx")))
    assert said(found) == IN_WORD
    assert found.remarks == ["Reviewer comments on “Run the script count.py.”: “Which version?”"]
    gone, come = differences(found.current, found.applied(found.changes[1:2]))
    assert (len(gone), come[1:]) == (1, ["    - Mix the sample."])
    assert come[0].endswith("See step <see dil>3</see>.")
    (new,) = found.applied(found.changes[4:]).steps[-1].children[-2].pictures
    assert found.pictures[new] == png(grey=9)


def test_the_authors_later_edits_are_kept_and_a_clash_is_shown(lab, tmp_path):
    path = exported(lab, tmp_path / "count.md")
    path.write_text(
        path.read_text("utf-8").replace("3 minutes", "5 minutes").replace("Wear gloves", "Wear goggles"),
        "utf-8",
    )
    later = spliced(
        loads(dumps(lab.ontology.procedures["count"]).replace("3 minutes", "2 minutes")),
        (0,),
        0,
        [Step(text="Book it")],
    )
    lab.history.do("", [SetProcedure("count", later)])
    found = review(lab, path)
    assert [bool(change.conflict) for change in found.changes] == [False, True]
    assert "2 minutes" in plain(found.changes[1].before)
    assert differences(found.current, found.applied(found.changes[:1]))[1] == [
        "    - warning: Trypan blue may cause cancer. Wear goggles."
    ]


@pytest.mark.parametrize(
    ("old", "new", "remark"),
    [
        (
            "200\xa0per",
            "300 per",
            "was changed to “Cells: ______________ per square [20 to 300 per square]”",
        ),
        ("<small>Takes 10\xa0s</small>", "", "“Takes 10 s” was deleted"),
        ("Do not overfill.", "Do not overfill. <!-- Why? -->", "A comment: “Why?”"),
    ],
)
def test_what_cannot_be_a_change_is_a_remark(lab, tmp_path, old, new, remark):
    path = exported(lab, tmp_path / "count.md")
    path.write_text(path.read_text("utf-8").replace(old, new), "utf-8")
    found = review(lab, path)
    assert found.changes == []
    assert [remark in each for each in found.remarks] == [True]


def test_a_reworded_step_never_keeps_its_links_or_its_approval_unseen(tmp_path):
    station, name = Workspace.open([example_folder()]), "replace_potable_filter"
    path = exported(station, tmp_path / "filter.md", name)
    path.write_text(path.read_text("utf-8").replace("Open the rack cover", "Close the rack cover"), "utf-8")
    found = review(station, path, name)
    read = found.applied(found.changes, as_if_typed(CheckCache(World(station.ontology)).read))
    assert differences(found.current, read)[0] == [
        "- Open the rack cover",
        "    do: open_cover(flight_engineer_3, potable_rack)",
    ]
    assert read.steps[9].links[0].target == "close_cover"
    alone = adopt(station, path)
    assert (alone.steps[9].basis, alone.approval) == (Basis.ASSUMED, None)
    assert standing(station.ontology, name).is_approved
    assert alone.revision == station.ontology.procedures[name].revision + 1


def test_a_step_that_is_added_in_an_actors_column_is_theirs(lab, tmp_path):
    steps = Step(text="Hold it", actor="fitter"), Step(text="Read the gauge", actor="mate")
    lab.history.do("", [SetProcedure("count", Procedure("Pair", steps=steps))])
    file = docx.Document(path := exported(lab, tmp_path / "count.docx"))
    file.tables[0].cell(1, 1).paragraphs[0].add_run("Stand clear")
    file.save(path)
    found = review(lab, path)
    assert found.applied(found.changes).steps == (
        steps[0],
        Step(StepKind.TEXT, "Stand clear", actor="mate"),
        steps[1],
    )


def test_a_damaged_copy_is_refused_and_a_file_without_one_is_a_document(lab, tmp_path):
    text = (path := exported(lab, tmp_path / "count.md")).read_text("utf-8")
    path.write_text(text[:-40] + text[-20:], "utf-8")
    with pytest.raises(FileError, match="damaged"):
        read_returned(path)
    path.write_text(text.partition("<!--")[0], "utf-8")
    assert read_returned(path) is None


def test_an_export_finds_its_procedure_under_a_new_name_and_not_a_namesake(lab, tmp_path):
    returned, own = read_returned(exported(lab, tmp_path / "count.md")), lab.ontology.procedures["count"]
    lab.history.do("", [SetProcedure("count", Procedure("Count coins", steps=(Step(text="Stack them"),)))])
    assert origin_of(returned, lab.ontology) is None
    lab.history.do("", [SetProcedure("cells", own)])
    assert origin_of(returned, lab.ontology) == "cells"


def test_a_heading_stays_bold_and_a_link_whole_as_word_saves_them(lab, tmp_path):
    step = "- See <link https://example.org/a#b>this</link>."
    text = f"Marshal procedure 2\n- heading: A <b>wet stage</b>\n    {step}"
    lab.history.do("", [SetProcedure("count", loads(text))])
    file = docx.Document(path := exported(lab, tmp_path / "count.docx"))
    replace_word(paragraph_with(file, "wet stage").r_lst[-1], "wet", "dry", is_tracked=True)
    (link,) = file.element.body.iter(qn("w:hyperlink"))
    link.set(qn("w:anchor"), "b")
    file.part.rels[link.rId]._target = "https://example.org/a"
    file.save(path)
    found = review(lab, path)
    assert found.applied(found.changes) == loads(text.replace("wet", "dry"))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_markdown_comes_back_in_whatever_encoding_an_editor_saved_it(lab, tmp_path, encoding):
    path = exported(lab, tmp_path / "count.md")
    path.write_text(path.read_text("utf-8").replace("| 2 µL |", "| 3 µL |"), encoding)
    found = review(lab, path)
    assert (said(found), found.remarks) == ([("Changed a row of a table after step 2", "10⁷ | 3 µL | ")], [])


def test_a_reviewers_micro_sign_in_a_windows_encoding_is_read(lab, tmp_path):
    lab.history.do("", [SetProcedure("count", Procedure("T", steps=(Step(text="Add 5 mL at 37 °C"),)))])
    path = exported(lab, tmp_path / "count.md")
    path.write_text(path.read_text("utf-8").replace("5 mL", "5 µL"), "cp1252")
    assert said(review(lab, path)) == [("Changed step 1", "Add 5 µL at 37 °C")]


def test_the_copy_is_found_beside_another_programs_part_in_utf_16(lab, tmp_path):
    path = exported(lab, tmp_path / "count.docx")
    own = dict(parts(path, path.read_bytes()))
    path.write_bytes(zipped({"customXml/item0.xml": "<label/>".encode("utf-16"), **own}))
    assert read_returned(path).name == "count"


@pytest.mark.parametrize("kind", [StepKind.MATERIAL, StepKind.PROSE])
def test_an_edit_of_a_bold_number_that_begins_an_item_is_a_change(lab, tmp_path, kind):
    bullet = "• " * (kind is StepKind.PROSE)
    text = f"Marshal procedure 2\n- {kind}: {bullet}<b>4</b> bolts\n- Fit them"
    lab.history.do("", [SetProcedure("count", loads(text))])
    path = exported(lab, tmp_path / "count.md")
    shown, mark, copy = path.read_text("utf-8").partition("<!--")
    path.write_text(shown.replace("4", "6") + mark + copy, "utf-8")
    found = review(lab, path)
    assert found.applied(found.changes) == loads(text.replace("4", "6"))


def test_a_signal_word_that_is_changed_in_a_cell_is_a_change(lab, tmp_path):
    text = "Marshal procedure 2\n- table:\n    head: Part | Care\n    row: Pipe | NOTE: It is hot\n- Fit it"
    lab.history.do("", [SetProcedure("count", loads(text))])
    file = docx.Document(path := exported(lab, tmp_path / "count.docx"))
    file.tables[0].cell(1, 1).paragraphs[0].runs[0].text = "WARNING: It is hot"
    file.save(path)
    found = review(lab, path)
    assert found.applied(found.changes) == loads(text.replace("NOTE", "WARNING"))
