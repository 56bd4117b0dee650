"""Word documents read as Word shows them."""

import pytest

from marshal_core.formats.documents.original import Role
from marshal_core.model.procedures import spans_of
from marshal_core.model.spans import Span, Style, Target, TargetKind
from tests.helpers.damage import unzipped, zipped
from tests.helpers.documents import sketched
from tests.helpers.word_files import (
    field,
    item,
    level,
    lists,
    paragraph,
    run,
    style,
    styled,
    text_box,
    word_file,
)

RAISED, DELETED_END = '<vertAlign val="superscript"/>', '<rPr><del id="1" author="a"/></rPr>'
STYLES = (
    style("Power", RAISED)
    + style("Exponent", more='<basedOn val="Power"/>')
    + style("Greek", '<rFonts ascii="Symbol"/>')
    + style("Gone", "<strike/>")
    + style("Guidance", "<vanish/>", "paragraph")
    + style("Shown", "<vanish/>")
)
CHOICES = '<ffData><ddList><result val="1"/><listEntry val="RUN"/><listEntry val="OFF"/></ddList></ffData>'


def symbol(font, code):
    return f'<r><sym font="{font}" char="{code}"/></r>'


@pytest.mark.parametrize(
    ("xml", "shown"),
    [
        (run("-6", RAISED), "10⁻⁶"),
        (run("1", RAISED) + run(".5", RAISED), "10¹.⁵"),
        (run("th", RAISED), "10th"),
        (run("o", RAISED) + run("C"), "10°C"),
        (run("6", '<rStyle val="Exponent"/>'), "10⁶"),
        (run("6", '<rStyle val="Power"/><vertAlign val="baseline"/>'), "106"),
        (run("5", '<position val="6"/><sz val="14"/>'), "10⁵"),
        (run("2", '<vertAlign val="subscript"/>'), "10₂"),
        (run("0", '<strike val="0"/>'), "100"),
        (run(" m", '<rStyle val="Greek"/>') + run("g"), "10 µg"),
        (run(" ") + run("+", '<u val="single"/>') + run(" 2"), "10 ± 2"),
        (symbol("Symbol", "F0A3") + symbol("Symbol", "F0DA") + symbol("Arial", "03BC"), "10≤∨μ"),
        (symbol("Wingdings", "F0FB") + symbol("Wingdings 3", "F050"), "10✗↻"),
        (run(" ") + field('SYMBOL 109 \\f "Symbol" \\s 12') + run("L"), "10 µL"),
        (field("SYMBOL 176 \\f Arial"), "10°"),
        (field("EQ \\f(1,4)"), "10 1/4"),
        (run(" ") + field("FORMDROPDOWN", form=CHOICES), "10 OFF"),
        (field("FORMCHECKBOX", form="<ffData><checkBox><checked/></checkBox></ffData>"), "10☒"),
        (field("DOCPROPERTY Unit", " bar") + field('XE "pressure"'), "10 bar"),
        (f'<fldSimple instr="DOCPROPERTY Unit">{run(" bar")}</fldSimple>', "10 bar"),
        (f"<smartTag><sdt><sdtPr/><sdtContent>{run(' bar')}</sdtContent></sdt></smartTag>", "10 bar"),
        ("<r><noBreakHyphen/><t>12</t></r>", "10-12"),
    ],
)
def test_a_run_reads_as_it_looks(read, xml, shown):
    document = read(word_file(item("Add 10", xml), styles=STYLES))
    assert (sketched(document), document.left_out, document.doubts) == ([f"Add {shown}"], [], [])


@pytest.mark.parametrize(
    ("xml", "told"),
    [
        (run("40", "<strike/>"), "“40”: Text that is struck"),
        (run("40", '<rStyle val="Gone"/>'), "“40”: Text that is struck"),
        (run("40", "<vanish/>"), "“40”: Hidden"),
        (
            f"<sdt><sdtPr><showingPlcHdr/></sdtPr><sdtContent>{run('Choose')}</sdtContent></sdt>",
            "“Choose”: The",
        ),
        (f"<novelty>{run('40')}</novelty>", "“40”: Word's “novelty” is not read"),
        ("<r><drawing/></r>", "A chart, a diagram or a drawn shape"),
    ],
)
def test_what_is_not_kept_is_listed(read, xml, told):
    document = read(word_file(item("Torque to ", xml, "25 Nm"), styles=STYLES))
    assert sketched(document) == ["Torque to 25 Nm"]
    assert [line[: len(told)] for line in document.left_out] == [told]


@pytest.mark.parametrize(
    ("xml", "shown", "doubt"),
    [
        (symbol("Wingdings", "F05E"), "25\ufffd50", "font that is not known"),
        (field("EQ \\r(3,27)"), "25{EQ \\r(3,27)}50", "field that is not read"),
        ("<r><softHyphen/></r>", "2550", "optional hyphen"),
        (f"<del><r><delText>-</delText></r></del><ins>{run('/')}</ins>", "25/50", "tracked changes"),
    ],
)
def test_what_may_read_otherwise_is_in_doubt(read, xml, shown, doubt):
    document = read(word_file(item("Hold 25", xml, "50")))
    assert (sketched(document), doubt in "".join(document.doubts)) == ([f"Hold {shown}"], True)


def test_a_character_style_switches_over_what_its_paragraph_has_on(read):
    guidance = styled("Guidance", "Delete this. ", run("Stop the fan.", '<rStyle val="Shown"/>'))
    assert sketched(read(word_file(guidance, styles=STYLES))) == ["Stop the fan."]


def math(tag, *content):
    inner = "".join(part if part[0] == "<" else f"<m:r><m:t>{part}</m:t></m:r>" for part in content)
    return f"<m:{tag}>{inner}</m:{tag}>"


def fraction(above, below):
    return math("f", math("num", above), math("den", below))


BARS = '<m:dPr><m:begChr m:val="|"/><m:endChr m:val="|"/></m:dPr>'
SUM = '<m:naryPr><m:chr m:val="∑"/></m:naryPr>'


@pytest.mark.parametrize(
    ("parts", "line"),
    [
        ([fraction("a+1", "2")], "(a+1)/2"),
        (["1", fraction("1", "2")], "1 1/2"),
        ([fraction("a", "b"), "c"], "(a/b)c"),
        ([math("sSup", math("e", fraction("a", "b")), math("sup", "2"))], "(a/b)^2"),
        ([math("sSup", math("e", "10"), math("sup", "2")), "5"], "10^2 5"),
        ([math("rad", math("deg", "3"), math("e", "27"))], "∛27"),
        ([math("rad", math("deg", "5"), math("e", "x+1"))], "(x+1)^(1/5)"),
        ([math("d", BARS, math("e", "a-b")), "=5"], "|a-b|=5"),
        ([math("nary", SUM, math("sub", "i=1"), math("sup", "n"), math("e", "x"))], "∑_(i=1)^n x"),
        ([math("sSubSup", math("e", "25"), math("sub", "0"), math("sup", "+0.2"))], "25_0^(+0.2)"),
    ],
)
def test_an_equation_is_the_same_mathematics(read, parts, line):
    assert sketched(read(word_file(item("Use ", math("oMath", *parts))))) == [f"Use {line}"]


def test_paragraphs_are_joined_and_counted_with_changes_accepted(read):
    gone = item("<del><r><delText>Old</delText></r></del>", looks=DELETED_END)
    steps = (
        item("Do not ", looks=DELETED_END),
        item("open the lid."),
        gone,
        item("Cool it."),
        item("Redo step 2."),
    )
    document = read(word_file(*steps))
    assert sketched(document) == ["Do not open the lid.", "Cool it.", "Redo step 2."]
    assert [excerpt.marker for excerpt in document.original] == ["1.", "2.", "3."]


def test_a_dropped_capital_is_part_of_its_word(read):
    capital = paragraph("S", looks='<framePr dropCap="drop"/>')
    assert sketched(read(word_file(capital, paragraph("top the fan.")))) == ["Stop the fan."]


OUTLINE = level(0, "upperRoman") + level(1, text="%1.%2") + level(2, "lowerLetter", "(%3)")
OVERRIDE = '<lvlOverride ilvl="0"><startOverride val="3"/></lvlOverride>'
RESTART = f'<num numId="9"><abstractNumId val="1"/>{OVERRIDE}</num>'
SHARED = '<num numId="9"><abstractNumId val="1"/></num>'


@pytest.mark.parametrize(
    ("numbering", "items", "shown"),
    [
        (lists(OUTLINE), "10 11 12 12 11 12 10 11", "I. I.1 (a) (b) I.2 (a) II. II.1"),
        (lists(level(0, "upperRoman") + level(1, text="%1.%2", more="<isLgl/>")), "10 10 11", "I. II. 2.1"),
        (lists(level(0) + level(1, more='<lvlRestart val="0"/>')), "10 11 10 11", "1. 1. 2. 2."),
        (lists(level(0), more=RESTART), "10 90 90 10", "1. 3. 4. 5."),
        (lists(level(0), more=SHARED), "10 90 10", "1. 2. 3."),
        (lists(level(0), level(0, "decimalZero", "Step %1:")), "10 20 10", "1. Step 01: 2."),
    ],
)
def test_lists_count_as_in_word(read, numbering, items, shown):
    body = (item("Stop the fan", number=each[0], at=each[1]) for each in items.split())
    assert " ".join(each.marker for each in read(word_file(*body, numbering=numbering)).original) == shown


def test_a_lists_label_may_be_a_signal_word(read):
    numbering = lists(level(0), level(0, "none", "WARNING:"))
    document = read(word_file(item("It is hot.", number=2), item("Undo it."), numbering=numbering))
    assert sketched(document) == ["warning: It is hot.", "Undo it."]


def test_a_warning_in_a_text_box_or_a_header_is_read_before_its_steps(read):
    box = text_box(paragraph("WARNING: 400 V."))
    margins = {
        "header": paragraph("CAUTION: Wear gloves."),
        "footer": paragraph("SOP-12, page ", field("PAGE", "1")),
    }
    document = read(word_file(item("Look"), item(box, "Cut the cable"), **margins))
    assert sketched(document) == ["caution: Wear gloves.", "Look", "warning: 400 V.", "Cut the cable"]
    assert document.left_out == ["“SOP-12, page 1”: The pages' headers and footers are left out."]


def test_a_footnote_is_a_note_whose_mark_is_no_exponent(read):
    mark = f'<r><rPr>{RAISED}</rPr><footnoteReference id="2"/></r>'
    notes = f'<footnote id="2">{paragraph("<r><footnoteRef/></r>", " On ice.")}</footnote>'
    assert sketched(read(word_file(item("Add 10", mark), footnotes=notes))) == [
        "Add 10 [1]",
        "-note: [1] On ice.",
    ]


def test_embedded_html_is_read_and_anything_else_is_told(read):
    body = item("Put on gloves."), '<altChunk r:id="aFChunk"/>', item("Undo the flange.")
    html = "<html><body><p>WARNING: Hot.</p><ol><li>Vent the line.</li></ol></body></html>"
    read_html = sketched(read(word_file(*body, chunk=("a.html", html))))
    assert read_html == ["Put on gloves.", "warning: Hot.", "Vent the line.", "Undo the flange."]
    assert "An embedded document is not read" in read(word_file(*body, chunk=("a.rtf", "{}"))).left_out[0]


def test_strict_open_xml_is_read(read):
    usual, strict = b"schemas.openxmlformats.org/%s/2006", b"purl.oclc.org/ooxml/%s"
    parts = unzipped(word_file(item("Stop the fan.")))
    for kind in (b"wordprocessingml", b"officeDocument"):
        parts = {name: part.replace(usual % kind, strict % kind) for name, part in parts.items()}
    assert sketched(read(zipped(parts))) == ["Stop the fan."]


def test_formatting_links_and_contents_are_kept_and_page_numbers_and_comments_are_listed(read):
    contents = paragraph(field("TOC \\o", "Drain tank 2 14"))
    step = item(run("Never", "<b/>"), " skip ", field('HYPERLINK "https://example.org/a"', "this"))
    document = read(word_file(contents, step, comments=f'<comment id="1">{paragraph("Why?")}</comment>'))
    link = Span("this", target=Target(TargetKind.URL, "https://example.org/a"))
    assert sketched(document)[0] == "prose: Drain tank 2"
    assert spans_of(document.procedure.steps[1]) == (Span("Never", Style.BOLD), Span(" skip "), link)
    assert [each.text for each in document.original if each.role is Role.LEFT_OUT] == ["14", "Why?"]


def test_warnings_in_the_margins_that_differ_only_in_a_number_are_both_kept(read):
    margins = {"header": paragraph("WARNING: At most 5 bar."), "footer": paragraph("WARNING: At most 9 bar.")}
    document = read(word_file(item("Look"), **margins))
    assert sketched(document) == ["warning: At most 5 bar.", "warning: At most 9 bar.", "Look"]


def test_a_picture_in_a_line_of_code_is_not_dropped_unseen(read):
    picture = '<r><pict><v:imagedata r:id="gone"/></pict></r>'
    code = styled("Code", "ls", picture)
    document = read(word_file(item("Run it"), code, styles=style("Code", "", "paragraph")))
    assert "The picture is left out" in document.left_out[0]
