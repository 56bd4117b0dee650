import io

import docx
import pytest
from docx.oxml import parse_xml

from marshal_core.formats.documents.reader import import_document, steps_from_text
from marshal_core.model.errors import FileError
from tests.helpers.documents import W, sketch
from tests.helpers.pictures import png

NESTED = ["Stop", "-Drain", "--Open", "--Wait", "-Dry", "Start"]


@pytest.mark.parametrize(
    "markers",
    [
        "1.|1.1|1.1.1|1.1.2|1.2|2.",
        "1.0|1.1.|1.1.1.|1.1.2.|1.2.|2.0",
        "1)|a.|(i)|(ii)|b.|2)",
        "I.|A.|1.|2.|B.|II.",
        "(1)|(a)|i.|ii.|(b)|(2)",
        "Step 1:|a)|•|•|b)|STEP 2 -",
        "1.|   1.|      1.|      1.|   1.|1.",
        "-|  -|    -|    -|  -|-",
        "* [ ]|\t+|\t\t*|\t\t*|\t+|* [x]",
        " 9.|9a.|-|-|9b.|10.",
        "1\t|1.1\t|☐|☐|1.2\t|2\t",
        "☐ 1.|☐ 1.1|☐ 1.1.1|☐ 1.1.2|☐ 1.2|☐\xa02.",
        "|  |    |    |  |",
    ],
)
@pytest.mark.parametrize("between", ["\n", "\r\n\r\n"])
def test_any_numbering_gives_the_same_outline(markers, between):
    lines = (f"{m} {text.lstrip('-')}" for m, text in zip(markers.split("|"), NESTED, strict=True))
    assert sketch(steps_from_text(between.join(lines))) == NESTED


def test_a_ninth_letter_is_not_a_first_numeral():
    text = "\n".join(f"{letter}. Do" for letter in "abcdefghij")
    assert sketch(steps_from_text(text)) == ["Do"] * 10


def test_wrapped_lines_join_their_step_even_if_they_begin_with_a_number():
    text = """1. Set the supply to
2.5 V and the flow to
1.5 litres a minute.
2. Note the reading, using
   caution near the fan.
"""
    assert sketch(steps_from_text(text)) == [
        "Set the supply to 2.5 V and the flow to 1.5 litres a minute.",
        "Note the reading, using caution near the fan.",
    ]


def test_lines_without_markers_are_steps():
    assert sketch(steps_from_text("open the valve\nclose it\n")) == ["open the valve", "close it"]


@pytest.mark.parametrize(
    "remark",
    [
        "CAUTION: It is hot.",
        "**Caution:** It is\nhot.",
        "        CAUTION\n\nIt is hot.",
        "> [!CAUTION]\n> It is hot.",
        "⚠ Caution – It is hot.",
        "CAUTION\n• It is hot.",
        "### Caution\nIt is hot.",
    ],
)
def test_a_remark_stands_before_the_step_that_follows_it(remark):
    steps = steps_from_text(f"1. Stop\n  a. Drain\n\n{remark}\n\n2. Start")
    assert sketch(steps) == ["Stop", "-Drain", "caution: It is hot.", "Start"]


def test_markdown_gives_a_title_a_purpose_sections_tables_and_pictures(tmp_path):
    (folder := tmp_path / "docs").mkdir()
    for path in (folder / "the pump.png", tmp_path / "private.png"):
        path.write_bytes(png())
    (path := folder / "job.md").write_text("""# Pump swap

Changes a *failed* pump.

## Prepare
1. Stop `pump_a_1` and _pump_b_, see [the manual](#m)
   ![pump](the%20pump.png)
2. Look ![](../private.png)

WARNING: Live.
## Swap
| No. | Action | Who | Tools | Time (min) | Expected result |
|---|---|---|---|---|---|
| 1 | Unbolt it | Fitter | ratchet, rag | 5 | It is loose | |
| 1.1 | Lift it | | | | |
""")
    procedure, pictures = (document := import_document(path)).procedure, document.pictures
    assert (procedure.title, procedure.purpose) == ("Pump swap", "Changes a failed pump.")
    assert sketch(procedure.steps) == [
        "heading: Prepare",
        "-Stop pump_a_1 and pump_b, see the manual",
        "-Look",
        "-warning: Live.",
        "heading: Swap",
        "-Unbolt it",
        "--note: Expected result: It is loose",
        "--Lift it",
    ]
    assert [pictures[name] for name in procedure.step((0, 0)).pictures] == [*pictures.values()] == [png()]
    assert "../private.png”: The picture is left out." in document.left_out[0]
    unbolt = procedure.step((1, 0))
    assert (unbolt.actor, unbolt.tools, unbolt.seconds) == ("Fitter", ("ratchet", "rag"), 300)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_text_is_read_as_it_was_saved(tmp_path, encoding):
    text = "Pump swap\r\nPurpose: a change.\r\n\r\nSteps:\r\n1. Warm the café’s pump to 40 °C\r\n2. Go\r\n"
    (path := tmp_path / "job.TXT").write_bytes(text.encode(encoding))
    procedure = import_document(path).procedure
    assert (procedure.title, procedure.purpose) == ("Pump swap", "a change.")
    assert sketch(procedure.steps) == ["heading: Steps:", "-Warm the café’s pump to 40 °C", "-Go"]


def test_word_numbering_styles_pictures_and_tracked_changes(tmp_path):
    document = docx.Document()
    levels = "".join(
        f'<w:lvl w:ilvl="{at}"><w:numFmt w:val="{form}"/><w:lvlText w:val="%{at + 1}."/></w:lvl>'
        for at, form in enumerate(("decimal", "lowerLetter", "decimal"))
    )
    numbering = document.part.numbering_part.element
    numbering.insert(0, parse_xml(f'<w:abstractNum {W} w:abstractNumId="90">{levels}</w:abstractNum>'))
    number = numbering.add_num(90).numId
    document.add_heading("Pump swap", 0)
    document.add_heading("Purpose")
    document.add_paragraph("A change.")
    document.add_heading("Drain")
    for text in NESTED:
        numbered = document.add_paragraph(text.lstrip("-"))._p.get_or_add_pPr().get_or_add_numPr()
        numbered.get_or_add_ilvl().val, numbered.get_or_add_numId().val = text.count("-"), number
    document.add_picture(io.BytesIO(png()))
    document.add_heading("Refill")
    document.add_paragraph("It is hot.", document.styles.add_style("Caution Box", 1))
    tracked = document.add_paragraph("Open ", "List Number")
    tracked._p.append(parse_xml(f"<w:del {W}><w:r><w:delText>A</w:delText></w:r></w:del>"))
    tracked._p.append(parse_xml(f"<w:ins {W}><w:r><w:t>B</w:t></w:r></w:ins>"))
    document.add_paragraph("Slowly", "List Bullet 2")
    document.add_paragraph("2.\tClose it")
    document.save(path := tmp_path / "job.docx")
    procedure, pictures = (read := import_document(path)).procedure, read.pictures
    assert (procedure.title, procedure.purpose) == ("Pump swap", "A change.")
    refill = ["heading: Refill", "-caution: It is hot.", "-Open B", "--prose: • Slowly", "-Close it"]
    assert sketch(procedure.steps) == [
        "heading: Drain",
        *(f"-{line}" for line in NESTED),
        "--figure: ",
        *refill,
    ]
    assert [pictures[name] for name in procedure.step((0, 1, 0)).pictures] == [png()]


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [("a.docx", b"text", "not a Word"), ("a.doc", b"", "Save it as .docx"), ("a.md", b"\n", "no steps")],
)
def test_what_cannot_be_read_is_refused_with_the_cause(tmp_path, name, data, cause):
    (path := tmp_path / name).write_bytes(data)
    with pytest.raises(FileError, match=cause):
        import_document(path)
