from tests.helpers.plain_guides import copied_guides


def test_slips_are_found_straight_after_an_import(marshal, tmp_path):
    guides = copied_guides()
    del guides["camera"][3]
    (folder := tmp_path / "documents").mkdir()
    for name, steps in guides.items():
        numbered = "".join(f"{n}. {text}\n" for n, text in enumerate(steps, 1))
        (folder / f"{name}.txt").write_text(f"Fit a <{name}>\n\n{numbered}", encoding="utf-8")
    imported = marshal("import", folder, tmp_path / "library", "--json").json["procedures"]
    (camera,) = (each for each in imported if each["source"].endswith("camera.txt"))

    done = marshal("check", tmp_path / "library", "--json", "--report", tmp_path / "report.html")
    (finding,) = done.json["findings"]
    assert (done.status, finding["kind"], finding["slip"]) == (1, "slip", "missing")
    assert finding["procedure"] == camera["procedure"]
    assert camera["reading"][finding["item"] - 1]["text"] == "Disconnect the battery."
    report = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "<h4>Fit a &lt;speaker&gt;</h4>" in report
    assert "→ 4. Lift the back cover away." in report
    assert marshal("check", tmp_path / "library", "--fail-on", "copies").status == 0
