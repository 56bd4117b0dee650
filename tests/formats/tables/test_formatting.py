"""What a number's spelling, and a workbook's formatting, say beyond the value."""

import pytest
import xlsxwriter

from marshal_core.formats.tables.reading import read_sheets
from marshal_core.model.facts import NUMBER, TEXT
from tests.formats.tables.station import new_facts, values_of


def formatted_column(path, heading, *cells, inline=False):
    """A cell is a value with its format, or the runs of rich text, with a font before each that has one."""
    with xlsxwriter.Workbook(path, {"constant_memory": inline}) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["Name", heading])
        for row, cell in enumerate(cells, 1):
            sheet.write(row, 0, f"t{row}")
            if isinstance(cell, list):
                sheet.write_rich_string(
                    row, 1, *(book.add_format(r) if isinstance(r, dict) else r for r in cell)
                )
            else:
                value, style = cell
                sheet.write(
                    row, 1, value, book.add_format({"num_format": style} if isinstance(style, str) else style)
                )
    return path


@pytest.mark.parametrize(
    ("heading", "cells", "predicate", "texts", "kind"),
    [
        ("Head", [(5, '0 "bar"'), (5.25, "0\\ \\b\\a\\r")], "head_bar", ["5", "5.25"], NUMBER),
        ("Head (bar)", [(5, '0.00 "bar"')], "head_bar", ["5"], NUMBER),
        ("Head (psi)", [(5, '0 "bar"')], "head_psi", ["5 bar"], TEXT),
        ("Head", [(5, '0 "bar"'), (70, '0 "psi"'), (1, "0")], "head", ["5 bar", "70 psi", "1"], TEXT),
        ("Power", [(1500, '0.0, "kW"')], "power_kW", ["1.5"], NUMBER),
        ("Cost", [(1200.5, "#,##0.00 [$EUR];[Red]-#,##0.00 [$EUR]")], "cost_EUR", ["1200.5"], NUMBER),
        ("Share", [(0.125, "0.0%")], "share", ["0.125"], NUMBER),
        ("Order", [(7, '"PO-"000')], "order", ["PO-007"], TEXT),
        ("Firmware", [(1.1, "0.00"), (1.1, "0.0")], "firmware", ["1.10", "1.1"], TEXT),
        ("Interval", [(1.5, "[h]:mm"), (0.25, "[h]:mm")], "interval", ["36:00:00", "6:00:00"], TEXT),
    ],
)
def test_number_formats(load, tmp_path, heading, cells, predicate, texts, kind):
    ontology, problems = load(formatted_column(tmp_path / "a.xlsx", heading, *cells))
    assert (values_of(ontology, predicate), problems) == (texts, [])
    assert {f.args[-1].type for f in new_facts(ontology)} == {kind}


@pytest.mark.parametrize("inline", [False, True])
def test_raised_digits_are_a_power_and_struck_ones_are_gone(load, tmp_path, inline):
    raised, struck = {"font_script": 1}, {"font_strikeout": True}
    cells = ["10", raised, "6"], ["2.5 × 10", raised, "-3"], [struck, "40", "25"], (9, struck)
    path = formatted_column(tmp_path / "a.xlsx", "Gap", *cells, inline=inline)
    assert values_of(load(path)[0], "gap") == ["1000000", "0.0025", "25", "9"]
    assert read_sheets(path)[0].remarks[0].startswith("Cells in row 5 are struck through")


@pytest.mark.parametrize(
    ("heading", "cells"),
    [("Firmware", ["1.10", "2.0"]), ("Section", ["1.10", "1.1"]), ("SW version", ["3.20"])],
)
def test_versions_keep_their_zeros(load, heading, cells):
    ontology, _ = load("\n".join([f"Name,{heading}", *(f"t{at},{cell}" for at, cell in enumerate(cells))]))
    assert values_of(ontology, heading.lower().replace(" ", "_")) == cells
