"""Files as people save them give the same rows."""

import zipfile

import pytest
import xlsxwriter

from marshal_core.formats import limits
from marshal_core.formats.tables.reading import read_sheets
from marshal_core.model.errors import FileError
from marshal_core.model.facts import Fact, Literal
from marshal_core.model.names import Kind, Ref
from tests.formats.tables.station import new_facts, station, workbook
from tests.helpers.worlds import fact

CLEAN = "name,category,powered by,flow\npump_2,pump,bus_a,1.5\nvalve_é,check_valve,bus_a,1200\nthing_3,,,\n"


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


def test_a_file_without_headings(load):
    ontology, problems = load("p2,pump\np3,pump\n", header_row=0)
    assert (list(ontology.members("pump")), problems) == (["pump_1", "p2", "p3"], [])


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
