"""Term-and-parent sheets, in and out."""

import pytest

from marshal_core.formats.tables.hierarchy import hierarchy_csv, hierarchy_workbook
from marshal_core.formats.tables.importing import Options
from marshal_core.model.draft import perform
from marshal_core.model.names import Kind, Ref
from marshal_core.model.ontology import Ontology
from marshal_core.model.records import Note
from tests.formats.tables.station import new_facts, planned, station
from tests.helpers.worlds import fact, world


@pytest.mark.parametrize(
    "text",
    [
        "Term,Parent,Definition\nMachine,,Moves\nMill,Machine,Cuts\nBall mill,Mill,Has balls\n",
        "Name;Parent;Description\nBall mill;mill;Has balls\nMill;Machines;Cuts\nMachine;owl:Thing;Moves\n",
        "Superclass,Class,Definition\n,Machine,Moves\nMachine,Mill,Cuts\nMill,Ball mill,Has balls\n",
        "ID,Name,Kind,Under,Meaning\nID,LABEL,TYPE,SC %,A IAO:0000115\nx:1,Machine,class,,Moves\n"
        "x:2,Mill,class,Machine,Cuts\nx:3,Ball mill,class,Mill,Has balls\n",
    ],
)
def test_each_term_is_a_category_under_its_parent(load, text):
    ontology, problems = load(text)
    added = {"Machine": (), "Mill": ("Machine",), "Ball_mill": ("Mill",)}
    assert (ontology.categories, problems) == (station().categories | added, [])
    assert ontology.instances == station().instances
    assert ontology.notes[Ref(Kind.CATEGORY, "Ball_mill")] == Note("Ball mill", "Has balls")


def test_parents_may_be_given_by_their_codes(load):
    ontology, _ = load("Code,Term,Parent\nM1,Machine,\nM2,Mill,M1\n")
    assert (ontology.categories["M2"], ontology.notes[Ref(Kind.CATEGORY, "M2")].label) == (("M1",), "Mill")


def test_a_cycle_is_refused_and_a_move_is_asked(load):
    ontology, problems = load("Term,Parent\nunit,coolant pump\ncheck valve,bus\n")
    assert ontology == station()
    assert "unit cannot go under coolant_pump" in problems[0]
    assert "check_valve is filed under unit, not bus" in problems[1]
    assert load("Term,Parent\ncheck valve,bus\n", Options(replace=True))[0].categories["check_valve"] == (
        "bus",
    )


def test_an_assets_parent_is_a_fact(load):
    ontology, _ = load("Name,Type,Parent\np2,pump,pump_1\n")
    assert (ontology.categories, new_facts(ontology)) == (station().categories, {fact("parent p2 pump_1")})


@pytest.mark.parametrize(("suffix", "write"), [(".csv", hierarchy_csv), (".xlsx", hierarchy_workbook)])
def test_an_export_imports_as_the_same_hierarchy(tmp_path, suffix, write):
    notes = {
        Ref(Kind.CATEGORY, "glass"): Note("=Glass", "Clear;\nand hard, too", ("-pane", "vitre")),
        Ref(Kind.CATEGORY, "glasses"): Note("Spectacles"),
    }
    categories = ["entity", "type entity", "total", "glass entity", "glasses entity", "lens glass type"]
    original, copy = world(categories, notes=notes), Ontology()
    (path := tmp_path / f"terms{suffix}").write_bytes(write(original))
    plan = planned(path, copy)
    perform(copy, plan.changes)
    assert (copy, plan.problems) == (original, [])
    assert planned(path, original).changes == []
