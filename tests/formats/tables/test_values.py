"""Numbers, dates and units in cells."""

from datetime import date

import pytest

from marshal_core.formats.tables.importing import Options
from marshal_core.formats.tables.values import DATE, DateOrder, DecimalMark
from marshal_core.model.facts import Fact, Literal
from tests.formats.tables.station import new_facts, values_of, workbook
from tests.helpers.worlds import fact


def test_typed_cells_are_never_ambiguous_and_sheets_name_each_others_rows(load, tmp_path):
    pumps = [["id", "mass", "fitted", "cabinet"], [1001, 1.234, date(2024, 2, 1), "Cab 1"]]
    ontology, problems = load(workbook(tmp_path / "a.xlsx", Pumps=pumps, Cabinets=[["name"], ["cab_1"]]))
    assert problems == []
    assert new_facts(ontology) == {
        fact("mass n_1001 1.234"),
        Fact("fitted", ("n_1001", Literal("2024-02-01", DATE))),
        fact("cabinet n_1001 cab_1"),
    }


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1.234", "2,5"], ["1234", "2.5"]),
        (["1.234", "2.5"], ["1.234", "2.5"]),
        (["0,125", "1,250"], ["0.125", "1.25"]),
        (
            ["1'234.50", "−3", "(4)", "12 %", "1.5E+03", "1,23,456", ".5"],
            ["1234.5", "-3", "-4", "0.12", "1500", "123456", "0.5"],
        ),
        (["007", "12"], ["007", "12"]),
        (['="007"', "12345678901234567890"], ["007", "12345678901234567890"]),
        (["01/02/2024", "13/02/2024"], ["2024-02-01", "2024-02-13"]),
        (["01/02/2024", "2/13/24"], ["2024-01-02", "2024-02-13"]),
        (
            ["01.02.2024", "1-Feb-24", "February 1st, 2024", "1 févr. 2024", "2024/2/1 00:00"],
            ["2024-02-01"] * 5,
        ),
        (
            ["2024-02-01 12:05 AM", "2024-02-01T13:05:09Z"],
            ["2024-02-01T00:05:00", "2024-02-01T13:05:09+00:00"],
        ),
    ],
)
def test_values(load, cells, expected):
    ontology, problems = load("name;reading\n" + "".join(f"p{at};{cell}\n" for at, cell in enumerate(cells)))
    assert (values_of(ontology, "reading"), problems) == (expected, [])


def test_a_date_that_lost_its_format(load):
    ontology, _ = load("name,date fitted,hours\np2,45316,45316\np3,45316.5,1\n")
    assert values_of(ontology, "date_fitted") == ["2024-01-25", "2024-01-25T12:00:00"]
    assert values_of(ontology, "hours") == ["45316", "1"]


def test_what_reads_two_ways_is_asked_and_an_option_settles_it(load):
    text = "name;mass;fitted\np2;1.234;01/02/2024\n"
    ontology, problems = load(text)
    assert not new_facts(ontology)
    assert problems[0].startswith("parts, row 2, mass: “1.234” may be 1.234 or 1234.")
    assert problems[1].startswith("parts, row 2, fitted: “01/02/2024” may be 2024-01-02 or 2024-02-01.")
    ontology, problems = load(text, Options(DecimalMark.COMMA, DateOrder.DAY_FIRST))
    assert (values_of(ontology, "mass"), values_of(ontology, "fitted"), problems) == (
        ["1234"],
        ["2024-02-01"],
        [],
    )


@pytest.mark.parametrize("unit", ["(MW)", "[MW]", "\uff08MW\uff09"])
def test_a_unit_keeps_its_letter_case(load, unit):
    ontology, _ = load(f"Name,Power {unit}\npump_1,3\n")
    assert new_facts(ontology) == {fact("power_MW pump_1 3")}
