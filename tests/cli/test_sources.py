import shutil

from marshal_core.workspace.workspace import Workspace
from tests.cli.conftest import PROBLEM
from tests.helpers.samples import PLANT, on_disk
from tests.workspace.test_two_curators import git


def with_second_problem(plant):
    (plant / "more").mkdir()
    (plant / "more/second.pddl").write_text(PROBLEM.replace("(feeds pump_1 v1)", "(feeds v1 v1)"), "utf-8")
    return plant


def test_check_takes_every_problem_of_a_folder_and_validate_asks_for_one(marshal, plant):
    findings = marshal("check", with_second_problem(plant), "--json").json["findings"]
    assert {tuple(row["problems"]) for row in findings if row["instance"] == "v1"} == {("more/second.pddl",)}
    assert marshal("info", plant, "--json").json["problems"] == 2
    assert "Name one of those files" in marshal("validate", plant).err


def test_diff_tells_the_domains_changes_once_and_each_problems_own(marshal, plant, tmp_path):
    before = shutil.copytree(with_second_problem(plant), tmp_path / "before")
    for words in (["init"], ["add", "-A"], ["commit", "-m", "first"]):
        git(plant, *words)
    marshal("rename", "category", "bus", "feeder", plant)
    marshal("rename", "instance", "bus_a", "bus_b", plant / "more/second.pddl")
    shutil.copy(plant / "problem.pddl", plant / "third.pddl")
    for words in ([before, plant], [plant]):
        rows = marshal("diff", *words, "--json").json["differences"]
        assert {(row["area"], row["verb"], *row["problems"]) for row in rows} == {
            ("categories", "renamed", "problem.pddl", "more/second.pddl"),
            ("instances", "renamed", "more/second.pddl"),
            ("problems", "added"),
        }


def test_fold_moves_a_side_file_of_release_0_1_into_its_source(marshal, tmp_path):
    side = "marshal 1\nset name instance lobby foyer\nadd instance porch\nadd instance porch under Room\n"
    folder = on_disk(tmp_path / "plant", {"south.ttl": PLANT["south.ttl"], "south.ttl.marshal": side})
    before = Workspace.open([folder]).ontology
    assert marshal("fold", folder, "--json").json["side_files"] == []
    after = Workspace.open([folder]).ontology
    assert (after.instances, after.facts) == (before.instances, before.facts)
    assert [path.name for path in folder.iterdir()] == ["south.ttl"]
    assert marshal("fold", folder, "--edit", "north.ttl").status == 2
