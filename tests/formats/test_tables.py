import csv
import io
import zipfile
from datetime import date

import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

from marshal_core.formats import limits
from marshal_core.formats.tables.importing import Options, plan_import
from marshal_core.formats.tables.mapping import Column, Content, Role, data_sheets, guess_mapping
from marshal_core.formats.tables.reading import read_sheets
from marshal_core.formats.tables.values import DATE, DateOrder, DecimalMark
from marshal_core.model.draft import perform
from marshal_core.model.errors import FileError
from marshal_core.model.facts import NUMBER, Fact, Literal, Parameter, Predicate
from marshal_core.model.names import Kind, Ref
from marshal_core.model.records import Note
from tests.worlds import fact, world

CLEAN = "name,category,powered by,flow\npump_2,pump,bus_a,1.5\nvalve_é,check_valve,bus_a,1200\nthing_3,,,\n"


def station():
    return world(
        ["pump unit", "check_valve unit", "coolant_pump pump", "bus"],
        ["pump_1 pump", "bus_a bus"],
        ["powered_by pump_1 bus_a", "flow pump_1 40.0", "failed pump_1"],
        predicates={"flow": Predicate((Parameter("?p"),), (NUMBER,))},
        notes={Ref(Kind.INSTANCE, "bus_a"): Note(label="Bus principal n°1")},
    )


def planned(path, ontology, options=None, **how):
    sheets = data_sheets(read_sheets(path, **how))
    return plan_import(ontology, [(s, guess_mapping(ontology, s, sheets)) for s in sheets], options)


@pytest.fixture
def load(tmp_path):
    """Imports text, bytes or a path into the station, and checks that doing it again changes nothing."""

    def load(content, options=None, **how):
        path, ontology = content, station()
        if isinstance(content, str | bytes):
            path = tmp_path / "parts.csv"
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        plan = planned(path, ontology, options, **how)
        assert ontology == station()
        perform(ontology, plan.changes)
        assert planned(path, ontology, options, **how).changes == []
        return ontology, [str(problem) for problem in plan.problems]

    return load


def workbook(path, **sheets):
    with xlsxwriter.Workbook(path, {"default_date_format": "dd/mm/yy"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for at, row in enumerate(rows):
                sheet.write_row(at, 0, row)
    return path


def new_facts(ontology):
    return ontology.facts.keys() - station().facts.keys()


def values_of(ontology, predicate):
    return [
        f.args[-1].text for f in sorted(new_facts(ontology), key=Fact.sort_key) if f.predicate == predicate
    ]


def test_rows_become_instances_and_those_without_a_category_stay_so(load):
    ontology, problems = load(CLEAN)
    assert problems == []
    added = {"pump_2": ("pump",), "valve_e": ("check_valve",), "thing_3": ()}
    assert ontology.instances == station().instances | added
    assert new_facts(ontology) == set(
        map(
            fact,
            ["powered_by pump_2 bus_a", "powered_by valve_e bus_a", "flow pump_2 1.5", "flow valve_e 1200"],
        )
    )
    assert ontology.notes[Ref(Kind.INSTANCE, "valve_e")].label == "valve_é"


SAVED_OTHERWISE = {
    "semicolons": CLEAN.replace(",", ";").replace("1.5", "1,5").replace("1200", "1.200"),
    "tabs": CLEAN.replace(",", "\t"),
    "sep line": "sep=|\r\n" + CLEAN.replace(",", "|"),
    "title": "Parts list, January\nExported:,2024-01-02\n\n" + CLEAN,
    "padded title": "Parts,,,\n,,,\n" + CLEAN,
    "empty rows and columns": "".join(
        f",{line.replace(',', ',,', 1)},\n\n,,\n" for line in CLEAN.splitlines()
    ),
    "spaces": CLEAN.replace(",", " , ").replace("1200", "1\xa0200"),
    "quotes and spaces": "".join(
        " , ".join(f'"{c}"' for c in line.split(",")) + " \n" for line in CLEAN.split("\n")
    ),
    "case": CLEAN.replace("name,category,powered by", "NAME,Category,PoweredBy").replace("bus_a", "BUS A"),
    "labels and plurals": CLEAN.replace("bus_a", "bus principal N°1").replace("check_valve", "Check Valves"),
    "thousands": CLEAN.replace("1200", '"1,200.00"'),
    "ragged": CLEAN.replace("thing_3,,,", "thing_3"),
    "placeholders": CLEAN.replace("thing_3,,,", "thing_3,-,N/A,#N/A"),
    "repeated header": CLEAN.replace("thing_3", "Name,Category,Powered by,Flow\nthing_3"),
    "footer": CLEAN + "Total,,,1201.5\n\nSource: stores ledger\n",
    "index": "".join(f"{n - 1 if n else ''},{line}\n" for n, line in enumerate(CLEAN.splitlines())),
    "fenced and ruled": "```csv\n" + CLEAN.replace("flow\n", "flow\n---,---,---,---\n") + "```\n",
    "control codes": CLEAN.replace("pump_2", "\x1b[32mpump_2\x1b[0m\x00"),
    "full-width digits": CLEAN.replace("1.5", "１．５"),
    "full-width letters": CLEAN.replace(",pump,", ",ｐｕｍｐ,").replace("bus_a", "ＢＵＳ＿Ａ"),
    "sections": CLEAN.replace(
        "thing_3", "Subtotal,,,1201.5\n\nOthers\nname,category,powered by,flow\nthing_3"
    ),
    "unfamiliar headings": "Stores list,2024,,\n" + CLEAN.replace("name,category", "Part,Sort"),
    "old line ends": CLEAN.replace("\n", "\r"),
    "decomposed accents": CLEAN.replace("é", "e\u0301"),
    **{encoding: CLEAN.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "cp1252")},
}


@pytest.mark.parametrize("way", SAVED_OTHERWISE)
def test_a_file_as_people_save_it_gives_what_the_clean_one_does(load, way):
    assert load(SAVED_OTHERWISE[way]) == load(CLEAN)


def test_a_workbook_gives_what_the_csv_does(load, tmp_path):
    rows = [["name", "category", "powered by", "flow"], ["pump_2", "pump", "bus_a", 1.5000000000000002]]
    rows += [["valve_é", "check_valve", "bus_a", 1200], ["thing_3"]]
    path = workbook(
        tmp_path / "parts.xlsx", Cover=[["About this list"], ["Ask stores"]], Parts=[["Parts"], [], *rows]
    )
    assert load(path) == load(CLEAN)


def test_typed_cells_are_never_ambiguous_and_sheets_name_each_others_rows(load, tmp_path):
    pumps = [["id", "mass", "fitted", "cabinet"], [1001, 1.234, date(2024, 2, 1), "Cab 1"]]
    ontology, problems = load(workbook(tmp_path / "a.xlsx", Pumps=pumps, Cabinets=[["name"], ["cab_1"]]))
    assert problems == []
    assert new_facts(ontology) == {
        fact("mass n_1001 1.234"),
        Fact("fitted", ("n_1001", Literal("2024-02-01", DATE))),
        fact("cabinet n_1001 cab_1"),
    }


def test_a_cell_merged_downwards_counts_for_each_row(load, tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_column("B3", ["name", "p2", "p3"])
        sheet.write("C3", "type")
        sheet.merge_range("C4:C5", "pump")
    assert list(load(path)[0].members("pump")) == ["pump_1", "p2", "p3"]


def test_open_document(load, tmp_path):
    def row(*cells):
        return f"<table:table-row>{''.join(f'<table:table-cell {c}/>' for c in cells)}</table:table-row>"

    text = 'office:value-type="string" office:string-value="{}"'.format
    rows = row(text("name"), text("flow")) + row(text("p2"), 'office:value-type="float" office:value="1.234"')
    with zipfile.ZipFile(path := tmp_path / "a.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        table = f'<table:table table:name="Parts">{rows}</table:table>'
        archive.writestr("content.xml", f"<office:document-content>{table}</office:document-content>")
    assert new_facts(load(path)[0]) == {fact("flow p2 1.234")}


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


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("name,flow\np2,1,5\n", "row 2: “5” lies beyond the last heading"),
        ("name,flow\np2,fast\n", "row 2, flow: “fast” is not a number"),
        ("name,flow\np2,1\n\n,2\n", "row 4: The row has no name"),
        ("name,flow\np2,1\nP2,2\n", "row 3, flow: p2 can have one flow, and row 2 gives 1"),
        ("name,maker\np2,#REF!\n", "row 2, maker: The cell shows the error #REF!"),
        ("name,failed\np2,perhaps\n", "row 2, failed: “perhaps” is neither yes nor no"),
        ("type,powered by\npump,bus_a\n", "row 1: Exactly one column must hold the names"),
        ("name,type,flow\np2,pump,1\n\nFans\nname,flow,type\nf1,2,fan\n", "row 5: Another table starts"),
        ("p2,pump\np3,pump\n", "row 1: “p2” looks like data"),
        ("subject,predicate,object\np2,failed,bus_a\n", "row 2, failed: “bus_a” is neither"),
    ],
)
def test_problems_name_the_row_and_the_value(load, text, problem):
    [found] = load(text)[1]
    assert problem in found


def test_the_preview_says_what_was_left_out_and_what_was_guessed(tmp_path):
    (path := tmp_path / "a.csv").write_text("Parts\nname,flow\np2,1\nTotal,1\n")
    left_out = ("Row 1 is not part of the table: “Parts”.", "Row 4 is not part of the table: “Total 1”.")
    assert read_sheets(path)[0].remarks == left_out
    path.write_text("Name;Typ\nKühler;Wärmetauscher\n", encoding="cp1252")
    assert read_sheets(path)[0].remarks[0].startswith("Read as Windows-1252.")
    assert read_sheets(path, "cp1252")[0].remarks == ()


def test_a_plain_heading_names_the_rows_before_a_vague_one(load):
    assert new_facts(load("item,name\nbolt,p2\nnut,p2\n")[0]) == {fact("item p2 'bolt"), fact("item p2 'nut")}


def test_a_file_without_headings(load):
    ontology, problems = load("p2,pump\np3,pump\n", header_row=0)
    assert (list(ontology.members("pump")), problems) == (["pump_1", "p2", "p3"], [])


def test_the_ontology_stands_unless_the_sheet_may_replace_it(load):
    text = "name,type,flow,failed\nPump 1,check valve,41,no\n"
    ontology, problems = load(text)
    assert (ontology, len(problems)) == (station(), 3)
    ontology, problems = load(text, Options(replace=True))
    assert (ontology.instances["pump_1"], problems) == (("check_valve",), [])
    assert set(ontology.facts) == {fact("powered_by pump_1 bus_a"), fact("flow pump_1 41")}


def test_agreeing_with_the_ontology_is_no_contradiction(load):
    assert load("name,type,flow,failed\npump_1,unit,40,x\n") == (station(), [])
    assert load("name,type\npump_1,coolant pump\n")[0].instances["pump_1"] == ("coolant_pump",)


def test_names_that_differ_stay_apart(load):
    ontology, _ = load("name\nBus B+\nBus B-\nRow 1-12\nRow 11-2\n007\n7\n")
    assert list(ontology.instances)[2:] == ["Bus_B", "Bus_B_2", "Row_1-12", "Row_11-2", "n_007", "n_7"]


def test_a_name_that_fits_two_instances_is_asked(tmp_path):
    (path := tmp_path / "a.csv").write_text("name,type\nPump 1,pump\n")
    plan = planned(path, world(instances=["pump-1 pump", "pump_1 pump"]))
    assert ([p.message for p in plan.problems], plan.changes) == (
        ["“Pump 1” may be the instance pump-1 or pump_1. Write the exact name."],
        [],
    )


def test_lists_ticks_labels_and_definitions(load):
    ontology, problems = load(
        'ID,Name,Type,Description,Feeds,Spare\nP-2,Aft pump,"pump; Widget",Moves water,"bus_a, pump_1",yes\n'
        "P-3,Aft pump,pump,,P-2,no\n"
    )
    assert (ontology.instances["P-2"], problems) == (("pump", "Widget"), [])
    assert ontology.notes[Ref(Kind.INSTANCE, "P-2")] == Note("Aft pump", "Moves water")
    expected = ["feeds P-2 bus_a", "feeds P-2 pump_1", "feeds P-3 P-2", "spare P-2"]
    assert new_facts(ontology) == set(map(fact, expected))


def test_a_table_of_facts(load):
    ontology, problems = load(
        "Subject;Predicate;Object;Object 2\np2;is a;Pump\np2;Powered by;bus_a\np2;flow;2,5\np2;failed\n"
        "p2;maker;Acme\np2;joins;pump_1;bus_a\n"
    )
    assert (ontology.instances["p2"], problems) == (("pump",), [])
    expected = ["powered_by p2 bus_a", "flow p2 2.5", "failed p2", "maker p2 'Acme", "joins p2 pump_1 bus_a"]
    assert new_facts(ontology) == set(map(fact, expected))


def test_the_guess_works_around_the_users_choices(tmp_path):
    (path := tmp_path / "a.csv").write_text("Serial,Part,Sort,Feed\n17,p2,pump,bus_a\n")
    [sheet] = read_sheets(path)
    assert guess_mapping(
        station(), sheet, fixed={1: Column(Role.NAME), 3: Column(Role.FACT, "Powered By")}
    ) == (
        Column(Role.FACT, "serial", Content.NUMBER),
        Column(Role.NAME),
        Column(Role.CATEGORY),
        Column(Role.FACT, "powered_by", Content.INSTANCE),
    )


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b" \n,,\n", "empty"),
        (b'name,maker\np1,"Acme\np2,Other\n', r"a\.csv:2: A quotation mark"),
        (b"PK\x03\x04 cut short", "damaged"),
        (b"<html><table>", "HTML"),
        (bytes(range(256)) * 4, "neither a workbook nor text"),
    ],
)
def test_unusable_files(tmp_path, data, cause):
    (path := tmp_path / "a.csv").write_bytes(data)
    with pytest.raises(FileError, match=cause):
        read_sheets(path)


@pytest.mark.parametrize(
    ("name", "limit"),
    [("SPREADSHEET", limits.Size(0)), ("UNPACKED", limits.Size(0)), ("CELLS", limits.Limit(3, "cells"))],
)
def test_limits(tmp_path, monkeypatch, name, limit):
    monkeypatch.setattr(limits, name, limit)
    with pytest.raises(FileError, match="limit"):
        read_sheets(workbook(tmp_path / "a.xlsx", Parts=[["name", "type"], ["p2", "pump"]]))


CELLS = st.sampled_from(
    ["", "p2", "P 2", "pump_1", "pump", "Widget", "bus_a", "1,5", "7", "yes", "no", "?", "()", "not", "é;ü"]
)
HEADINGS = st.sampled_from(
    ["type", "label", "description", "flow", "failed", "powered by", "Mass", "mass", "()", "and"]
)


@settings(max_examples=150)
@given(
    st.lists(HEADINGS, max_size=4), st.lists(st.lists(CELLS, min_size=5, max_size=5), min_size=1, max_size=4)
)
def test_any_plan_applies_and_leaves_nothing_to_do(tmp_path_factory, headings, rows):
    text = io.StringIO()
    csv.writer(text).writerows([["name", *headings], *(row[: len(headings) + 1] for row in rows)])
    (path := tmp_path_factory.getbasetemp() / "any.csv").write_text(text.getvalue(), encoding="utf-8")
    [sheet], ontology = read_sheets(path), station()
    tables = [(sheet, guess_mapping(ontology, sheet))]
    perform(ontology, plan_import(ontology, tables).changes)
    assert plan_import(ontology, tables).changes == []


def test_zeros_that_a_number_format_shows_are_kept(load, tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "register.xlsx") as book:
        padded, money = (book.add_format({"num_format": code}) for code in ("00000", "0.00"))
        book.add_worksheet("Cover").write("C3", 7)
        sheet = book.add_worksheet("Pumps & <fans>")
        sheet.write_row("B2", ["Tag", "Post code", "Cost"])
        sheet.write_row("B3", [12, 1067], padded)
        sheet.write_row("B4", [54321, 80331], padded)
        sheet.write_column("D3", [5, 6], money)
    ontology, problems = load(path)
    assert problems == []
    assert new_facts(ontology) == {
        Fact("post_code", ("n_00012", Literal("01067"))),
        Fact("post_code", ("n_54321", Literal("80331"))),
        *map(fact, ["cost n_00012 5", "cost n_54321 6"]),
    }


def test_headings_may_stand_under_their_groups(load, tmp_path):
    lower = ["Bore", "Pressure", "Pressure", "Length"]
    with xlsxwriter.Workbook(path := tmp_path / "register.xlsx") as book:
        sheet = book.add_worksheet()
        for cells, heading in (("A1:A2", "Tag"), ("B1:C1", "Inlet"), ("D1:E1", "Outlet"), ("F1:F2", "Type")):
            sheet.merge_range(cells, heading)
        sheet.write_row("B2", lower)
        sheet.write_row("A3", ["v9", 50, 2, 3, 200, "pump"])
    facts = ["bore v9 50", "inlet_pressure v9 2", "outlet_pressure v9 3", "length v9 200"]
    for content in (path, f"Tag,Inlet,,Outlet,,Type\n,{','.join(lower)},\nv9,50,2,3,200,pump\n"):
        ontology, problems = load(content)
        assert (new_facts(ontology), problems) == (set(map(fact, facts)), [])
        assert ontology.instances["v9"] == ("pump",)


def test_a_registers_headings_are_known_and_its_names_suit_planners(load):
    ontology, problems = load(
        "Site,Asset No.,Asset type,Flow (m³/h),Maß\nA,10-P-1,jet,4,1\nB,P/2.a,jet,5,2\n"
    )
    assert problems == []
    assert set(ontology.members("jet")) == {"n_10-P-1", "P_2_a"}
    assert {f.predicate for f in new_facts(ontology)} == {"site", "flow_m3_h", "mass"}
    assert ontology.notes[Ref(Kind.INSTANCE, "n_10-P-1")].label == "10-P-1"


@pytest.mark.parametrize("unit", ["(MW)", "[MW]", "\uff08MW\uff09"])
def test_a_unit_keeps_its_letter_case(load, unit):
    ontology, _ = load(f"Name,Power {unit}\npump_1,3\n")
    assert new_facts(ontology) == {fact("power_MW pump_1 3")}
