import shutil
import subprocess

import pytest


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


def sentences(done):
    return [difference["sentence"] for difference in done.json["differences"]]


def test_info_takes_files_in_any_order_with_options_between(marshal, plant):
    done = marshal("info", plant / "problem.pddl", "--json", plant / "domain.pddl")
    assert done.status == 0
    assert done.json.items() >= {"categories": 3, "instances": 3, "facts": 2, "actions": 0}.items()
    assert "3  instances\n" in marshal("info", plant).out


def test_rename_changes_every_use_and_no_other_byte(marshal, plant):
    before = contents(plant)
    done = marshal("rename", "instance", "PUMP_1", "main", plant, "--json")
    assert (done.status, done.json["old"], done.json["saved"]) == (0, "Pump_1", [str(plant / "problem.pddl")])
    renamed = before["problem.pddl"].replace(b"Pump_1", b"main").replace(b"pump_1", b"main")
    assert contents(plant) == before | {"problem.pddl": renamed}


@pytest.mark.parametrize(
    ("old", "new", "cause"), [("v9", "x", "no instance"), ("v1", "BUS_A", "already exists")]
)
def test_a_refused_rename_changes_nothing(marshal, plant, old, new, cause):
    before = contents(plant)
    done = marshal("rename", "instance", old, new, plant)
    assert (done.status, contents(plant)) == (2, before)
    assert cause in done.err


def test_check_reports_and_fails_only_on_what_it_is_told_to(marshal, example, tmp_path):
    done = marshal("check", example, "--json", "--report", report := tmp_path / "findings.html")
    assert done.status == 1
    [blower] = [row for row in done.json["findings"] if row["instance"] == "glovebox_blower"]
    assert (blower["kind"], 0.5 <= blower["confidence"] <= 1) == ("miscategorised", True)
    assert report.read_text(encoding="utf-8").count("<article>") == len(done.json["findings"])

    lenient = marshal("check", example, "--fail-on", "inconsistent,split")
    assert lenient.status == 0
    assert blower["message"] in lenient.out
    keen = marshal("check", example, "--json", "--sensitivity", "0.9", "--fail-on", "duplicate")
    assert keen.status == 1
    assert len(keen.json["findings"]) > len(done.json["findings"])


def test_nothing_to_report_is_status_0(marshal, plant):
    assert marshal("check", plant)[:2] == (0, "Nothing to report.\n")
    assert marshal("classify", plant, "--json")[:2] == (0, '{"suggestions": [], "placements": []}\n')


def test_classify_ranks_categories_for_what_has_none(marshal, example):
    done = marshal("classify", example, "--json")
    ranked = {row["instance"]: row["categories"] for row in done.json["suggestions"]}
    assert (done.status, len(ranked), ranked["cargo_item_114"][0]["name"]) == (1, 4, "torque_wrench")
    plain = marshal("classify", example, "--similarity", "predicate")
    assert "torque_wrench" in plain.out.split("cargo_item_114\n")[1].splitlines()[0]


def test_propose(marshal, example):
    some, whole = marshal("propose", example), marshal("propose", example, "--all", "--json")
    assert (some.status, whole.status) == (1, 0)
    assert "over flow_sensor, gas_sensor" in some.out
    names = {row["name"] for row in whole.json["proposals"]}
    assert any(names.intersection(row["members"]) for row in whole.json["proposals"])


def test_export_can_be_opened_again(marshal, plant, tmp_path):
    assert marshal("export", plant, "--to", target := tmp_path / "plant.ttl").status == 0
    assert marshal("info", target, "--json").json["instances"] == 3


def test_diff_of_two_folders(marshal, plant, tmp_path):
    copy = shutil.copytree(plant, tmp_path / "copy")
    assert marshal("diff", plant, copy)[:2] == (0, "No differences.\n")
    marshal("rename", "category", "pump", "mover", copy)
    done = marshal("diff", plant, copy, "--json")
    assert (done.status, sentences(done)) == (1, ["The category Pump seems to have been renamed mover."])
    assert done.json["differences"][0]["subject"] == {"kind": "category", "name": "mover"}


def test_diff_does_not_take_a_domain_and_its_problem_for_two_versions(marshal, plant):
    done = marshal("diff", plant / "domain.pddl", plant / "problem.pddl")
    assert (done.status, "--git HEAD" in done.err) == (2, True)


def test_diff_against_git(marshal, plant, tmp_path):
    def git(*words):
        identity = [
            "-c",
            "user.name=curator",
            "-c",
            "user.email=curator@example.org",
            "-c",
            "commit.gpgsign=false",
        ]
        subprocess.run(["git", "-C", tmp_path, *identity, *words], check=True, capture_output=True)

    git("init")
    git("commit", "--allow-empty", "-m", "Start")
    (sheet := tmp_path / "notes.csv").write_text("name,definition\nv1,Inlet\n")
    marshal("import", sheet, plant)
    git("add", ".")
    git("commit", "-m", "Add the plant")
    problem = plant / "problem.pddl"
    problem.write_text(problem.read_text("utf-8").replace("40", "45"), "utf-8")
    for paths in ([plant], [problem], [plant / "domain.pddl", problem, "--git", "HEAD"]):
        assert sentences(marshal("diff", *paths, "--json")) == ["Changed: Pump_1 flow 45 (was 40)."]
    assert "The category bus was added." in marshal("diff", plant, "--git", "HEAD~1").out
    assert marshal("diff", plant, "--git", "nowhere").status == 2


def test_import_previews_saves_and_then_has_nothing_to_do(marshal, plant, tmp_path):
    rows = "Teil;Bus;Flow;Maker;Fitted\nKühler 2;Bus A;2,5;Müller & Co;13.02.2024\n"
    (sheet := tmp_path / "parts.csv").write_text(f"Parts list\n\n{rows}", encoding="cp1252")
    before, words = contents(plant), ("import", sheet, plant, "--column", "bus=fact:powered_by")
    preview = marshal(*words, "--dry-run")
    assert (preview.status, contents(plant)) == (0, before)
    assert "New instances (1): Kuhler_2" in preview.out

    assert marshal(*words).status == 0
    after = contents(plant)
    assert b"(powered_by Kuhler_2 bus_a)" in after["problem.pddl"]
    assert b"(= (flow Kuhler_2) 2.5)" in after["problem.pddl"]
    assert "Nothing to change." in marshal(*words).out
    assert contents(plant) == after
    [suggestion] = marshal("classify", plant, "--json").json["suggestions"]
    assert (suggestion["instance"], suggestion["categories"][0]["name"]) == ("Kuhler_2", "Pump")


def test_import_stops_at_a_problem_and_names_the_option(marshal, plant, tmp_path):
    (sheet := tmp_path / "parts.csv").write_text("name,type,flow\np2,pump,1.234\n")
    before = contents(plant)
    done = marshal("import", sheet, plant)
    assert (done.status, contents(plant)) == (2, before)
    assert "row 2, flow: “1.234”" in done.err
    assert "--decimal point" in done.err

    partial = marshal("import", sheet, plant, "--skip-problems", "--json")
    assert (partial.status, partial.json["created"]["instance"], partial.json["problems"][0]["row"]) == (
        1,
        ["p2"],
        2,
    )
    assert marshal("import", sheet, plant, "--decimal", "comma").status == 0
    assert b"(= (flow p2) 1234)" in contents(plant)["problem.pddl"]


@pytest.mark.parametrize(
    "option", ["--sheet=Other", "--column=Other=name", "--column=name=other", "--encoding=other"]
)
def test_import_options_that_fit_nothing(marshal, plant, tmp_path, option):
    (sheet := tmp_path / "parts.csv").write_text("name\np2\n")
    done = marshal("import", sheet, plant, option)
    assert (done.status, "other" in done.err.lower(), "fault of its own" in done.err) == (2, True, False)
