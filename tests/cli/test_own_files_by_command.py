import shutil

from tests.helpers.own_files import CODED


def test_people_read_labels_beside_codes_and_programs_get_names(marshal, tmp_path):
    (path := tmp_path / "eq.ttl").write_text(CODED, "utf-8")
    assert "Plant room 2 (EQ_010)" in marshal("classify", path).out
    assert "Plant room 2 (EQ_010)" in marshal("check", path, "--report", report := tmp_path / "r.csv").out
    assert "Plant room 2 (EQ_010)" in report.read_text(encoding="utf-8")
    assert "Plant room 2" not in marshal("check", path, "--json").out


def test_an_import_finds_labels_and_its_differences_are_told_in_them(marshal, tmp_path):
    (old := tmp_path / "old").mkdir()
    (old / "eq.ttl").write_text(CODED, "utf-8")
    new, sheet = shutil.copytree(old, tmp_path / "new"), tmp_path / "register.csv"
    sheet.write_text(
        "Tag,Type,Installed,Power (MW),Cost (€)\nPump P-1,lifter,2020-03-01,3,5\n", encoding="utf-8"
    )
    done = marshal("import", sheet, new)
    assert done.status == 0
    assert "New categories" not in done.out
    assert "“power (MW)” is kept apart from power (EQ_091)" in done.out
    assert done.out.count("kept apart") == 1
    assert "Pump P-1 (EQ_021) power_MW 3" in marshal("diff", old, new).out
    assert "Nothing to change." in marshal("import", sheet, new).out
