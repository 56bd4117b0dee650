"""What the columns mean, and the changes that an import makes."""

import csv
import io

import pytest
from hypothesis import given, settings, strategies as st

from marshal_core.formats.tables.importing import Options, plan_import
from marshal_core.formats.tables.mapping import ColumnMapping, ColumnRole, Content, guess_mapping
from marshal_core.formats.tables.reading import read_sheets
from marshal_core.model.draft import perform
from marshal_core.model.names import Kind, Ref
from marshal_core.model.records import Note
from tests.formats.tables.station import new_facts, planned, station
from tests.helpers.worlds import fact, world


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("name,flow\np2,1,5\n", "row 2: “5” lies beyond the last heading"),
        ("name,flow\np2,fast\n", "row 2, flow: “fast” is not a number"),
        ("name,flow\np2,1\n\n,2\n", "row 4: The row has no name"),
        ("subject,predicate,object\np2,flow,1\nP2,flow,2\n", "p2 can have one flow, and row 2 gives 1"),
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
    assert new_facts(load("item,name\nbolt,p2\nnut,p3\n")[0]) == {fact("item p2 'bolt"), fact("item p3 'nut")}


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
        station(),
        sheet,
        fixed={1: ColumnMapping(ColumnRole.NAME), 3: ColumnMapping(ColumnRole.FACT, "Powered By")},
    ) == (
        ColumnMapping(ColumnRole.FACT, "serial", Content.NUMBER),
        ColumnMapping(ColumnRole.NAME),
        ColumnMapping(ColumnRole.CATEGORY),
        ColumnMapping(ColumnRole.FACT, "powered_by", Content.INSTANCE),
    )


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


def test_a_registers_headings_are_known_and_its_names_suit_planners(load):
    ontology, problems = load(
        "Site,Asset No.,Asset type,Flow (m³/h),Maß\nA,10-P-1,jet,4,1\nB,P/2.a,jet,5,2\n"
    )
    assert problems == []
    assert set(ontology.members("jet")) == {"n_10-P-1", "P_2_a"}
    assert {f.predicate for f in new_facts(ontology)} == {"site", "flow_m3_h", "mass"}
    assert ontology.notes[Ref(Kind.INSTANCE, "n_10-P-1")].label == "10-P-1"
