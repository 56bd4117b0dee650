"""Which instance each row is."""

import random

import pytest

from marshal_core.formats.tables.importing import Options
from marshal_core.formats.tables.rows import Repeats
from marshal_core.model.draft import perform
from marshal_core.model.names import Kind, Ref
from marshal_core.model.ontology import Ontology
from marshal_core.model.records import Note
from tests.formats.tables.station import new_facts, planned, station, values_of, workbook
from tests.helpers.worlds import fact, world

TAGS = ["Pump 1.1", "Pump 11", "V-12", "V-1-2", "V 1.2", "Bus +24V", "Bus -24V", "Bus 24V", "K1", "K1'", "k1"]
TAGS += ["Heater 5 mW", "Heater 5 MW", "Pipe 6'", "Pipe 6''", "Résumé", "Resume", "K1_2"]
DRILLS = ["Bench drill,North,Workshop", "Band saw,North,Workshop", "Bench drill,North,Garage"]


def labels(ontology):
    return [ontology.notes.get(Ref(Kind.INSTANCE, name), Note(name)).label for name in ontology.instances]


def imported(tmp_path, ontology, *lines, options=None):
    (path := tmp_path / "sheet.csv").write_text("\n".join(lines), encoding="utf-8")
    plan = planned(path, ontology, options)
    perform(ontology, plan.changes)
    return plan


def test_every_row_is_an_instance_of_its_own(load):
    ontology, problems = load("\n".join(["Name,Category", *(f"{tag},breaker" for tag in TAGS)]))
    assert (sorted(labels(ontology)[2:]), problems) == (sorted(TAGS), [])


def test_signs_and_marks_tell_a_row_from_an_earlier_imports(tmp_path):
    ontology, tags = Ontology(), TAGS[:10]
    for tag in tags:
        imported(tmp_path, ontology, "Name", tag)
    assert labels(ontology) == tags


def test_a_mention_finds_the_row_that_is_spelled_so(load):
    ontology, _ = load("Name,Feeds\nV-1-2,V 1.2\nV 1.2,Bus -24V\nBus +24V,V-1-2\nBus -24V,pump_1\n")
    label = dict(zip(ontology.instances, labels(ontology), strict=True))
    fed = {label[f.args[0]]: label[f.args[1]] for f in new_facts(ontology)}
    assert fed == {"V-1-2": "V 1.2", "V 1.2": "Bus -24V", "Bus +24V": "V-1-2", "Bus -24V": "pump_1"}


def test_two_rows_that_both_fit_one_instance_are_asked(tmp_path):
    plan = imported(tmp_path, world(instances=["v_1_2"]), "Name,Size", "V-1-2,4", "V 1.2,5")
    assert plan.changes == []
    assert ["and so may another row" in problem.message for problem in plan.problems] == [True, True]


@pytest.mark.parametrize("order", [(0, 1, 2), (1, 0, 2), (2, 1, 0)])
def test_without_names_the_description_names_the_rows(load, order):
    rows = [line.split(",") for line in ("Description,Site,Owner", *DRILLS)]
    ontology, problems = load("\n".join(",".join(row[at] for at in order) for row in rows))
    assert (sorted(labels(ontology)[2:]), problems) == (["Band saw", "Bench drill", "Bench drill"], [])
    assert values_of(ontology, "owner") == ["Workshop", "Workshop", "Garage"]


def test_namesakes_are_found_again_however_the_sheet_is_sorted(tmp_path):
    rng, ontology = random.Random(1), Ontology()
    rows = [
        f"{rng.choice('AB')} saw,{rng.choice(['North', 'South'])},{rng.randrange(6)}.50" for _ in range(40)
    ]
    assert "40 rows share a name" in imported(tmp_path, ontology, "Description,Site,Cost", *rows).remarks[0]
    assert len(ontology.instances) == 40
    for _ in range(5):
        rng.shuffle(rows)
        plan = imported(tmp_path, ontology, "Description,Site,Cost", *rows)
        assert (plan.changes, plan.problems) == ([], [])


def test_a_register_may_gain_and_lose_namesakes(tmp_path):
    ontology, header = Ontology(), "Description,Site,Owner"
    imported(tmp_path, ontology, header, *DRILLS)
    plan = imported(tmp_path, ontology, header, "Bench drill,South,Lab", *DRILLS)
    assert plan.created[Kind.INSTANCE] == ["Bench_drill_3"]
    assert fact("owner Bench_drill_3 'Lab") in ontology.facts
    plan = imported(tmp_path, ontology, header, DRILLS[2])
    assert (plan.changes, plan.problems) == ([], [])


@pytest.mark.parametrize(("heading", "name"), [("Tag", "p2"), ("Name", "pump_1")])
def test_an_identifier_that_repeats_is_one_thing_only_if_the_user_says_so(load, heading, name):
    text = f"{heading},Site\n{name},North\n{name},South\n"
    [problem] = load(text)[1]
    assert f"row 3, {heading}: “{name}” names row 2 too" in problem
    for repeats, second in ((Repeats.MERGE, name), (Repeats.APART, f"{name}_2")):
        ontology, problems = load(text, Options(repeats=repeats))
        assert (new_facts(ontology), problems) == (
            {fact(f"site {name} 'North"), fact(f"site {second} 'South")},
            [],
        )


def test_sheets_with_the_same_headings_are_one_table_and_another_adds_to_it(load, tmp_path):
    north, south = ([["Name", "Room"], ["Drill", room], [f"Saw {room}", room]] for room in "NS")
    path = workbook(tmp_path / "a.xlsx", N=north, S=south, Costs=[["Name", "Cost"], ["Saw N", 9]])
    ontology, problems = load(path)
    assert ontology.instances.keys() - station().instances.keys() == {"Drill", "Drill_2", "Saw_N", "Saw_S"}
    assert (fact("cost Saw_N 9") in ontology.facts, problems) == (True, [])


def test_a_robot_templates_directives_are_no_row(load):
    ontology, problems = load(
        "Identifier,Label,Class,Feeds\nID,LABEL,TYPE,I feeds\n"
        "ex:v7,inlet valve,valve,pump_1\nex:v8,outlet valve,valve,pump_1\n"
    )
    assert (list(ontology.members("valve")), problems) == (["inlet_valve", "outlet_valve"], [])
    assert fact("feeds inlet_valve pump_1") in ontology.facts


@pytest.mark.parametrize("mark", "\t,;")
def test_a_stray_quotation_mark_swallows_no_rows(load, mark):
    text = 'Name|Category|Note\nv7|valve|"Big one\nv8|valve|small\nv9|valve|bore 6"\nv10|valve|ok\n'
    ontology, problems = load(text.replace("|", mark))
    assert (list(ontology.members("valve")), problems) == (["v7", "v8", "v9", "v10"], [])
    assert values_of(ontology, "note") == ["ok", '"Big one', "small", 'bore 6"']


def test_a_cell_of_several_lines_stays_whole(load):
    assert values_of(load('Name,Note\nv7,"Big\nred, old"\n')[0], "note") == ["Big\nred, old"]
