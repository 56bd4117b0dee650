import json

from marshal_core.workspace.workspace import Workspace


def case(name, *tasks):
    nodes = [{"id": f"t{n}", "type": "task", "semantic": {"name": task}} for n, task in enumerate(tasks)]
    edges = [
        {"source": f"t{n}", "target": f"t{n + 1}", "type": "control-flow"} for n in range(len(tasks) - 1)
    ]
    return json.dumps({"id": name, "nodes": nodes, "edges": edges})


def test_a_library_is_counted_searched_and_imported(marshal, plant, tmp_path):
    cases = [case("q", "open", "drain"), case("near", "stop", "open", "drain"), case("far", "drain", "paint")]
    (library := tmp_path / "cases.jsonl").write_text("\n".join(cases), "utf-8")
    assert marshal("info", library, "--json").json["procedures"] == 3
    (result,) = marshal("similar", library, "--to", "q", "--measure", "words", "--json").json["results"]
    assert [(c["id"], c["similarity"]) for c in result["cases"]] == [("near", 1), ("far", 0.333333)]
    assert result["cases"][0]["mapping"] == {"t0": "t1", "t1": "t2"}
    assert "Did you mean “near”?" in marshal("similar", library, "--to", "nearr").err

    assert marshal("import", library, plant).status == 0
    assert [step.text for step in Workspace.open([plant]).ontology.procedures["q"].steps] == ["open", "drain"]


def test_a_case_too_large_to_match_spoils_no_other(marshal, tmp_path):
    cases = [case("q", "open"), case("near", "open"), case("huge", *["open"] * 2001)]
    (library := tmp_path / "cases.jsonl").write_text("\n".join(cases), "utf-8")
    done = marshal("similar", library, "--to", "q", "--json")
    assert [found["id"] for found in done.json["results"][0]["cases"]] == ["near"]
    assert "huge is too large" in done.err
    assert "too large" in marshal("similar", library, "--to", "huge", "--json").json["error"]


def test_a_query_is_named_in_any_case_or_by_its_title_and_its_time_is_a_number(marshal, example):
    for name in ("SAFE_cold_loop", "make the cold loop safe"):
        assert (
            marshal("similar", example, "--to", name, "--json").json["results"][0]["query"]
            == "safe_cold_loop"
        )
    assert marshal("similar", example, "--to", "safe_cold_loop", "--seconds", "nan").status == 2


def test_a_procedure_that_went_through_bpmn_is_most_like_itself(marshal, example, tmp_path):
    name = next(n for n in sorted(Workspace.open([example]).ontology.procedures) if "pump" in n)
    assert (
        marshal("export", example, "--procedure", name, "--to", diagram := tmp_path / "back.bpmn").status == 0
    )
    assert marshal("info", diagram, "--json").json["procedures"] == 1
    assert marshal("import", diagram, example).status == 0
    assert marshal("similar", example, "--to", "back", "--json").json["results"][0]["cases"][0]["id"] == name


def test_a_task_is_found_by_its_meaning_or_else_by_its_words(marshal, tmp_path, request):
    cases = [case("flat", "jack up the car", "fit the spare tyre"), case("loaf", "knead the dough")]
    (library := tmp_path / "cases.jsonl").write_text("\n".join(cases), "utf-8")

    def found(task):
        done = marshal("similar", library, "--task", task, "--json")
        return [(each["id"], each["step"]) for each in done.json["results"][0]["cases"]], done.err

    assert found("put on another tire") == ([("flat", "fit the spare tyre")], "")
    assert marshal("similar", library, "--task", "bake", "--to", "loaf").status == 2
    request.getfixturevalue("no_encoder")
    cases, warning = found("kneading dough")
    assert cases == [("loaf", "knead the dough")]
    assert "only words are compared" in warning
