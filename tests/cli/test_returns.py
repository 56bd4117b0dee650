"""A reviewer's changes and the checks of a document, on the command line."""

NAME = "clean_cargo_dust_filter"


def test_changes_are_listed_and_then_made_by_their_numbers(marshal, example, tmp_path):
    stored = example / "procedures" / f"{NAME}.procedure"
    marshal("export", example, "--procedure", NAME, "--to", path := tmp_path / "filter.md")
    before = stored.read_text("utf-8")
    assert marshal("import", path, example).status == 0
    path.write_text(path.read_text("utf-8").replace("TL-1043", "TL-1044").replace("tears", "splits"), "utf-8")
    listed = marshal("import", path, example)
    assert (listed.status, stored.read_text("utf-8")) == (1, before)
    assert "2. Changed a caution after step 11.2" in listed.out
    assert marshal("import", path, example, "--accept", "3").status == 2
    data = marshal("import", path, example, "--accept", "2", "--json").json
    assert ([change["accepted"] for change in data["returned"][0]["changes"]], data["procedures"]) == (
        [False, True],
        [],
    )
    assert stored.read_text("utf-8") == before.replace("tears", "splits")


def test_validate_reports_a_lost_reference_and_an_unlisted_tool(marshal, example):
    stored = example / "procedures" / f"{NAME}.procedure"
    text = (
        stored.read_text("utf-8").replace("anchor: clogged", "").replace("item: ratchet_3", "item: ratchet_2")
    )
    stored.write_text(text, "utf-8")
    result = marshal("validate", example, "--procedure", NAME, "--json")
    data = result.json
    assert (result.status, data["step"], [fault["kind"] for fault in data["faults"]]) == (
        1,
        None,
        ["reference"],
    )
    assert [(each["kind"], each["number"]) for each in data["materials"]] == [
        ("unlisted", "1"),
        ("unused", None),
    ]
