"""Laboratory protocols, in which a lost sign or digit is another experiment."""

import docx
import pytest
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml

from marshal_core.formats.documents.reader import read_document, steps_from_text
from tests.helpers.documents import W, sketch

CITED = ["Spin", "note: Step 2 of the original is “Spin”"]
M = 'xmlns:m="http://schemas.openxmlformats.org/officeDocument/2006/math"'


@pytest.mark.parametrize(
    "line",
    [
        "2.5 µL primer",
        "1.5 M Tris",
        "0.5 Units of Taq",
        "1.25 U Taq",
        "1.5  mL water",
        "250  µL buffer",
        "E. coli DH5α",
        "B. subtilis spores",
    ],
)
def test_an_amount_or_a_species_is_no_list_number(line):
    assert sketch(steps_from_text(f"Mix\n{line}")) == ["Mix", line]


@pytest.mark.parametrize(
    ("text", "steps"),
    [
        ("1. Store at\n– 80 °C.\n2. Go", ["Store at –80 °C.", "Go"]),
        ("1. Hold at\n- 95 °C\n- 4 °C", ["Hold at", "-95 °C", "-4 °C"]),
        ("2. Spin\n3. Spin as in step\n2. Dry\n4. Go", [*CITED, "Spin as in step 2. Dry", "Go"]),
        ("1. Adjust to pH\n8. Mix well.\n2. Go", ["Adjust to pH 8. Mix well.", "Go"]),
        ("1. Label the tube\n2. Cap the tube\n4. Go", ["Label the tube", "Cap the tube", "Go"]),
        ("1. Label the tube\n1. Go", ["Label the tube", "Go"]),
        ("1. Add TBS-\nT and shake.\nPage 1 of 2\n2. Go", ["Add TBS-T and shake.", "Go"]),
        ("1. Freeze 25\xad50 µL at \xad80 °C", ["Freeze 25-50 µL at -80 °C"]),
        ("1. Weigh:\n2.5 g yeast\n5 g agar\n2. Go", ["Weigh:", "-2.5 g yeast", "-5 g agar", "Go"]),
        ("1. Add 5 \uf06dL at 4 \uf0b0C\n⚠️ Keep it wet", ["Add 5 µL at 4 °C", "warning: Keep it wet"]),
        ("1. Seed 10<sup>5</sup> in ~~10~~ 20 &micro;L of H<sub>2</sub>O", ["Seed 10⁵ in 20 µL of H2O"]),
    ],
)
def test_pasted_lines_keep_their_numbers_and_signs(text, steps):
    assert sketch(steps_from_text(text)) == steps


def test_a_cited_step_is_quoted_if_its_number_has_changed():
    section = "1. {}\n2. Repeat step 1, as in step 2 of SOP 9\n"
    assert len(steps_from_text(section.format("Spin"))) == 2
    steps = steps_from_text(f"# A\n{section.format('Spin')}# B\n{section.format('Wash')}")
    assert [part.children[1].text for part in steps] == [
        "Step 1 of the original is “Spin”",
        "Step 1 of the original is “Wash”",
    ]


def test_a_table_keeps_its_headings_and_every_cell():
    reagents = "| REAGENT | AMOUNT | KEPT |\n|-|-|-|\n| E. coli | 2.5 µL | RT |"
    assert sketch(steps_from_text(reagents)) == ["E. coli", "-note: AMOUNT: 2.5 µL; KEPT: RT"]
    checks = "| Step | Action | Check |\n|-|-|-|\n| 1 | Mix | pH 7.4 |\n| 2 | Go | [ ] |"
    assert sketch(steps_from_text(checks)) == ["Mix", "-note: Check: pH 7.4", "Go"]


def _run(text, looks=""):
    return f'<w:r {W}><w:rPr>{looks}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


@pytest.mark.parametrize(
    ("xml", "read"),
    [
        (_run("-6", '<w:vertAlign w:val="superscript"/>'), "10⁻⁶"),
        (_run("2.5", '<w:vertAlign w:val="superscript"/>'), "10^(2.5)"),
        (_run("th", '<w:vertAlign w:val="superscript"/>'), "10th"),
        (_run("0", "<w:strike/>"), "10"),
        (_run("0", '<w:strike w:val="0"/>'), "100"),
        (_run(" m", '<w:rFonts w:ascii="Symbol"/>'), "10 µ"),
        (f'<w:r {W}><w:sym w:font="Symbol" w:char="F06D"/></w:r>', "10µ"),
        (f'<w:r {W}><w:footnoteReference w:id="2"/></w:r>', "10 [On ice.]"),
        (
            f"<m:oMath {M}><m:f><m:num><m:r><m:t>a+1</m:t></m:r></m:num>"
            "<m:den><m:r><m:t>2</m:t></m:r></m:den></m:f></m:oMath>",
            "10(a+1)/(2)",
        ),
    ],
)
def test_word_is_read_as_it_looks(tmp_path, xml, read):
    document = docx.Document()
    notes = f'<w:footnotes {W}><w:footnote w:id="2"><w:p>{_run("On ice.")}</w:p></w:footnote></w:footnotes>'
    kind = "application/vnd.openxmlformats-officedocument.wordprocessingml.footnotes+xml"
    part = Part(PackURI("/word/footnotes.xml"), kind, notes.encode(), document.part.package)
    document.part.relate_to(part, docx.opc.constants.RELATIONSHIP_TYPE.FOOTNOTES)
    document.add_paragraph("Add 10", "List Number")._p.append(parse_xml(xml))
    document.save(path := tmp_path / "job.docx")
    assert sketch(read_document(path).steps) == [f"Add {read}"]


def test_words_own_numbers_are_followed_and_a_merged_cell_holds_for_each_row(tmp_path):
    document = docx.Document()
    rows = [["Step", "Cycles"], ["Melt", "30"], ["Anneal", ""]]
    for row, texts in zip((table := document.add_table(3, 2)).rows, rows, strict=True):
        for cell, text in zip(row.cells, texts, strict=True):
            cell.text = text
    table.cell(1, 1).merge(table.cell(2, 1))
    document.add_heading("Clean up")
    for text in ("Bind", "Wash", "Repeat step 2"):
        document.add_paragraph(text, "List Number")
    document.save(path := tmp_path / "job.docx")
    assert sketch(read_document(path).steps) == [
        *("Melt", "-note: Cycles: 30", "Anneal", "-note: Cycles: 30", "Clean up", "-Bind", "-Wash"),
        *("-note: Step 2 of the original is “Wash”", "-Repeat step 2"),
    ]
