from pathlib import Path

import msgspec
import pytest

from marshal_core.neural import instances, store
from marshal_core.neural.procedures import VARIANTS
from tests.helpers.libraries import from_the_future, workflows


@pytest.fixture
def cases(tmp_path, monkeypatch):
    for name, variant in VARIANTS.items():
        monkeypatch.setitem(
            VARIANTS, name, variant._replace(hyperparameters=variant.hyperparameters._replace(steps=32))
        )
    return written(tmp_path / "cases.jsonl", workflows(40))


def written(path, graphs):
    path.write_bytes(msgspec.json.Encoder().encode_lines(graphs))
    return path


def test_trained_models_shortlist_and_estimate(marshal, cases):
    trained = marshal("train", cases.parent, "--json")
    assert [model["name"] for model in trained.json["models"]] == ["sgem-overlap", "sgmn-align"]
    for model in trained.json["models"]:
        assert model["mae"] < model["constant_mae"] / 2
        assert model["correctness"] > 0.7
        assert model["seconds"] >= 0
    assert "s left" in trained.err

    asked = {
        m: marshal("similar", cases, "--to", "w0-001", "--method", m, "--json")
        for m in ("exact", "sgem", "sgmn")
    }
    assert [done.err for done in asked.values()] == ["", "", ""]
    exact, shortlisted, estimated = (done.json["results"][0]["cases"] for done in asked.values())
    assert [case["id"] for case in shortlisted] == [case["id"] for case in exact]
    assert {(case["estimated"], bool(case["mapping"])) for case in shortlisted} == {(False, True)}
    assert {(case["estimated"], case["proven"], bool(case["mapping"])) for case in estimated} == {
        (True, False, False)
    }
    assert estimated[0]["similarity"] == pytest.approx(exact[0]["similarity"], abs=0.1)


def test_a_damaged_cache_is_rebuilt_and_a_stale_one_is_told(marshal, cases):
    folder = Path(marshal("train", cases, "--model", "sgmn-align", "--json").json["folder"])
    ask = ("similar", cases, "--to", "w0-001", "--method", "sgmn")
    before = marshal(*ask)
    assert "(estimates)" in before.out
    (folder / "sgmn-align.safetensors").write_bytes(b"torn")
    after = marshal(*ask)
    assert (after.out, "trained now" in after.err, "Comparing" in after.err) == (before.out, True, False)
    written(cases, workflows(80))
    assert "has changed much" in marshal(*ask).err


@pytest.mark.parametrize("name", ["sgem-overlap", "labels", "procedures.checkpoint"])
def test_a_newer_marshals_file_is_refused_untouched(marshal, cases, name):
    folder = store.model_folder([cases])
    newer = from_the_future(folder / f"{name}.safetensors")
    for words in (["train", cases], ["similar", cases, "--to", "w0-001", "--method", "sgem"]):
        done = marshal(*words)
        assert (done.status, f"{name}.safetensors: A newer Marshal" in done.err) == (2, True)
    assert [file.read_bytes() for file in folder.iterdir()] == [newer]


def test_too_little_data_is_said(marshal, cases):
    written(cases, workflows(5))
    trained = marshal("train", cases, "--json")
    assert (trained.status, trained.json["models"]) == (0, [])
    assert "this library has 5" in trained.json["message"]
    asked = marshal("similar", cases, "--to", "w0-001", "--method", "sgem")
    assert (asked.status, "at least 30" in asked.err) == (2, True)


def test_the_ontologys_network_is_trained_and_used_when_asked_for(marshal, plant, monkeypatch):
    monkeypatch.setattr(instances, "PRETRAINING_STEPS", 2)
    monkeypatch.setattr(instances, "FEWEST_STEPS", 8)
    refused = marshal("classify", plant, "--similarity", "gnn")
    assert (refused.status, "at least 30 instances" in refused.err) == (2, True)
    objects = " ".join(f"p{n} - Pump v{n} - valve b{n} - bus" for n in range(12))
    facts = " ".join(f"(powered_by p{n} b{n}) (feeds p{n} v{n})" for n in range(12))
    problem = f"(:objects {objects} stray) (:init {facts} (feeds p0 stray)) (:goal (and))"
    (plant / "problem.pddl").write_text(f"(define (problem site) (:domain plant) {problem})", "utf-8")
    trained = marshal("train", plant, "--json").json
    (model,) = trained["models"]
    assert (model["name"], model["mae"] < model["constant_mae"]) == ("sgem-ontology", True)
    assert "30 different procedures" in trained["message"]
    asked = marshal("classify", plant / "problem.pddl", "--similarity", "gnn", "--json")
    assert (asked.json["suggestions"][0]["categories"][0]["name"], "trained now" in asked.err) == (
        "valve",
        False,
    )
    (Path(trained["folder"]) / "sgem-ontology.safetensors").write_bytes(b"torn")
    assert "trained now" in marshal("check", plant, "--similarity", "evidence+gnn").err
