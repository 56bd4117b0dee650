import pickle
import shutil

import pytest
from msgspec import structs

from marshal_core.authoring.check_cache import called_by
from marshal_core.formats.procedures.text import dumps
from marshal_core.model.procedures import Procedure
from marshal_core.text.cache_folder import cache_folder
from marshal_core.workspace.workspace import Workspace
from marshal_resources import example_folder


@pytest.fixture
def station(tmp_path):
    return shutil.copytree(example_folder(), tmp_path / "station")


def as_large(monkeypatch, large):
    for module in ("marshal_core.workspace.parse_cache", "marshal_app.cli.library_checks"):
        monkeypatch.setattr(f"{module}.FEWEST", 20 if large else 10**6)


def edit(path, old, new):
    path.write_text(path.read_text("utf-8").replace(old, new), "utf-8")


@pytest.mark.parametrize("options", [(), ("--json",)])
def test_the_cache_never_changes_what_validate_says(marshal, station, monkeypatch, options):
    def said():
        as_large(monkeypatch, False)
        plain = marshal("validate", station, *options)[:2]
        as_large(monkeypatch, True)
        assert [marshal("validate", station, *options)[:2] for _ in range(2)] == [plain] * 2
        return plain

    first, ontology = said(), Workspace.open([station]).ontology
    callee = min(name for each in ontology.procedures.values() for name in called_by(ontology, each))
    emptied = structs.replace(ontology.procedures[callee], steps=())
    (station / f"procedures/{callee}.procedure").write_text(dumps(emptied), "utf-8")
    assert said() != first


def test_a_kept_reading_follows_the_ontologys_spelling_and_a_damaged_cache_is_passed_over(
    station, monkeypatch
):
    def opened(large):
        as_large(monkeypatch, large)
        return Workspace.open([station]).ontology

    first = opened(True)
    assert opened(True) == first == opened(False)
    edit(station / "problem.pddl", "ratchet_1", "Ratchet_1")
    assert opened(True).procedures == opened(False).procedures != first.procedures
    (cache_folder() / "procedures.sqlite").write_bytes(b"torn")
    assert opened(True) == opened(False)


def test_a_library_reaches_another_process_whole(station):
    ontology = Workspace.open([station]).ontology
    assert pickle.loads(pickle.dumps(ontology)) == ontology
    ontology.procedures["pasted"] = Procedure("Half a pair: \ud83d")
    assert pickle.loads(pickle.dumps(ontology)) == ontology
