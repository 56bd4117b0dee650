import pytest

from marshal_core.model.errors import FileError
from marshal_core.model.tables import table_text
from tests.helpers.documents import sketched
from tests.helpers.pdf_files import PICTURE, lines, pdf_file, rule, text

FULL = "Pour the warm medium from the large flask into each of the dishes on the bench, and then fill it to"


def test_headings_lists_and_wrapped_lines_over_a_page_break(read):
    def page(number, content):
        return text(72, 30, "SOP-7 Plates") + content + text(280, 770, f"Page {number} of 2")

    first = (
        text(72, 80, "Pouring plates", size=18)
        + text(72, 110, ("Materials", "/bold 10 Tf"))
        + lines(72, 125, "- agar", "- dishes")
        + text(72, 160, ("Method", "/bold 10 Tf"))
        + lines(72, 175, f"1. {FULL}", "2.5 mL.", "2. Cover the dishes.")
        + text(72, 740, f"3. {FULL}")
    )
    document = read(pdf_file(page(1, first), page(2, lines(84, 80, "the mark.", "a. Wait."))))
    assert document.procedure.title == "Pouring plates"
    assert sketched(document) == [
        *("heading: Materials", "-material: agar", "-material: dishes", "heading: Method"),
        *(f"-{FULL} 2.5 mL.", "-Cover the dishes.", f"-{FULL} the mark.", "--Wait."),
    ]
    assert [line.partition(":")[0] for line in document.left_out] == ["“SOP-7 Plates”", "“Page 1 of 2”"]
    assert document.original[-1].page == 2


def test_steps_that_begin_each_page_alike_are_no_header(read):
    pages = (lines(72, 80, f"{2 * n + 1}. Add {n + 1} mL.", f"{2 * n + 2}. Mix.", pitch=24) for n in range(3))
    assert len(sketched(read(pdf_file(*pages)))) == 6


def test_exponents_symbols_and_strokes_are_read(read):
    runs = (
        "1. Add 10",
        ("-6", "/plain 7 Tf 4 Ts"),
        " g to 5 ",
        ("m", "/symbol 10 Tf"),
        "L of H",
        ("2", "/plain 7 Tf -2 Ts"),
        "O",
    )
    struck = text(72, 100, "2. Torque to") + text(140, 100, "4025 Nm") + rule(140, 97, 151, 97)
    document = read(pdf_file(text(72, 80, *runs) + struck))
    assert [line.replace("μ", "µ") for line in sketched(document)] == [
        "Add 10⁻⁶ g to 5 µL of H₂O",
        "Torque to 25 Nm",
    ]
    assert document.left_out == ["“40”: Text that is struck through is left out."]


@pytest.mark.parametrize("ruled", [True, False])
def test_a_table_is_found_by_its_rules_or_its_gaps(read, ruled):
    rows = [("Reagent", "Volume", "Kept"), ("Buffer 1", "5.0 mL", ""), ("Enzyme", "0.5 mL", "on ice")]
    cells = "".join(
        text(100 + 100 * x, 110 + 15 * y, cell) for y, row in enumerate(rows) for x, cell in enumerate(row)
    )
    rules = "".join(
        rule(95, 99 + 15 * n, 395, 99 + 15 * n) + rule(95 + 100 * n, 99, 95 + 100 * n, 144) for n in range(4)
    )
    procedure = read(
        pdf_file(text(72, 80, "1. Mix these:") + cells + rules * ruled + text(72, 170, "2. Spin."))
    ).procedure
    assert table_text(procedure.step((0, 0)).table) == "\n".join(map(" | ".join, rows))
    assert len(procedure.steps) == 2


def test_an_exponent_stays_with_its_number_beside_a_line_that_lies_higher(read):
    step = text(72, 80, "1. Dilute to 10", ("6", "/plain 7 Tf 4 Ts"), " cells.")
    assert "Dilute to 10⁶ cells." in sketched(read(pdf_file(step + text(300, 72, "Bench copy"))))


def test_words_in_a_box_beside_a_line_are_not_lowered(read):
    page = text(72, 80, "1. Open the cover of the cabinet.") + text(300, 83, "Live at 400 V")
    assert sketched(read(pdf_file(page))) == ["Open the cover of the cabinet. Live at 400 V"]


def test_columns_are_read_in_turn(read):
    steps = [f"Turn valve {n} to the left." for n in range(1, 13)]
    items = [f"{n}. {step}" for n, step in enumerate(steps, 1)]
    assert sketched(read(pdf_file(lines(72, 80, *items[:6]) + lines(320, 80, *items[6:])))) == steps


def test_a_last_page_with_one_column_has_its_lines_joined(read):
    def column(x, first):
        return lines(
            x, 80, *(f"{n}. Pour the warm medium into dish {n} now." for n in range(first, first + 6))
        )

    last = lines(72, 80, "The dishes keep for a month in the cold.", "Old ones crack.")
    document = read(pdf_file(column(72, 1) + column(330, 7), last))
    assert document.original[-1].text == "The dishes keep for a month in the cold. Old ones crack."


def ruled_rows(left, top, *rows):
    xs, ys = [left + 80 * n for n in range(len(rows[0]) + 1)], [top + 20 * n for n in range(len(rows) + 1)]
    cells = (
        text(x + 4, y + 14, cell)
        for y, row in zip(ys, rows, strict=False)
        for x, cell in zip(xs, row, strict=False)
        if cell
    )
    return "".join((*cells, *(rule(x, top, x, ys[-1]) for x in xs), *(rule(left, y, xs[-1], y) for y in ys)))


@pytest.mark.parametrize("rest", [("", "Pump 2.", ""), ("", "the lid.", "hot")])
def test_a_row_that_a_page_break_cuts_is_one_step(read, rest):
    first = ruled_rows(72, 700, ("Step", "Action", "Note"), ("1", "Do not open", "It is"))
    document = read(pdf_file(first, ruled_rows(72, 72, rest, ("2", "Shut the tap.", ""))))
    assert sketched(document) == [
        f"Do not open {rest[1]}",
        f"-note: It is {rest[2]}".strip(),
        "Shut the tap.",
    ]


def test_a_table_is_read_in_its_own_column(read):
    left, right = (
        lines(x, 80, *(f"{n}. Pour the warm medium into dish {n} now." for n in range(first, first + 8)))
        for x, first in ((72, 1), (330, 9))
    )
    data = ruled_rows(330, 200, ("Dish", "Volume"), ("Small", "5 mL"))
    document = read(pdf_file(left + lines(72, 260, "8a. Wait.") + right + data))
    assert [each.role for each in document.original][-2:] == ["step", "table"]


@pytest.mark.parametrize("guessed", ["", text(72, 80, ("1. Add 5 mL.", "3 Tr"))])
def test_a_scan_is_refused_and_a_scanned_page_is_listed(read, guessed):
    with pytest.raises(FileError, match="is a scan"):
        read(pdf_file(PICTURE + guessed))
    assert read(pdf_file(text(72, 80, "1. Look."), PICTURE + guessed)).left_out == [
        "Page 2 is a scan, and is left out."
    ]


def test_a_damaged_file_is_refused(read):
    with pytest.raises(FileError, match="not a PDF"):
        read(b"%PDF-1.4 and no more")


def test_the_micro_sign_that_libreoffice_draws_and_calls_m_is_no_milli(read):
    page = text(72, 80, "1. Add 5 ", ("m", "/substitute 10 Tf"), "L of buffer")
    assert [line.replace("μ", "µ") for line in sketched(read(pdf_file(page)))] == ["Add 5 µL of buffer"]
