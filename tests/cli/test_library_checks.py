import pickle
import shutil

import pytest
from msgspec import structs

from marshal_core.authoring.check_cache import called_by
from marshal_core.formats.procedures.text import dumps
from marshal_core.model.changes import SetProcedure
from marshal_core.model.procedures import Link, Procedure, Step, StepKind
from marshal_core.text.cache_folder import cache_folder
from marshal_core.workspace.workspace import Workspace
from marshal_resources import example_folder


@pytest.fixture
def station(tmp_path):
    return shutil.copytree(example_folder(), tmp_path / "station")


def as_large(monkeypatch, large):
    cached = ("marshal_core.workspace.parse_cache", "marshal_core.workspace.library_index")
    monkeypatch.setattr("marshal_core.workspace.library_index._MOST_STALE", 10)
    for module in (*cached, "marshal_core.workspace.library_checks"):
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

    procedures = station / "procedures"
    call = Step(StepKind.CALL, f"Perform {emptied.title}", (Link(callee),))
    (procedures / "caller.procedure").write_text(dumps(Procedure("Caller", steps=(call,))), "utf-8")
    doubts = said()[1].count("does not account for")
    shutil.copyfile(procedures / f"{callee}.procedure", procedures / "namesake.procedure")
    assert said()[1].count("does not account for") > doubts


@pytest.mark.parametrize("options", [(), ("--measure", "words")])
def test_the_kept_index_never_changes_what_is_similar(marshal, station, monkeypatch, options):
    def said():
        asked = (
            "similar",
            station,
            "--to",
            "clean_cargo_dust_filter",
            "-k",
            "3",
            "--seconds",
            "60",
            *options,
        )
        as_large(monkeypatch, False)
        plain = marshal(*asked)[:2]
        as_large(monkeypatch, True)
        assert [marshal(*asked)[:2] for _ in range(2)] == [plain] * 2
        return plain

    first, twin = said(), station / "procedures/twin.procedure"
    (kept,) = (cache_folder() / "libraries").iterdir()
    shutil.copyfile(station / "procedures/clean_cargo_dust_filter.procedure", twin)
    assert "100%  twin" in said()[1]
    twin.unlink()
    kept.write_bytes(kept.read_bytes().replace(b"filter", b"falter"))
    assert said() == first


def test_other_processes_read_a_library_as_this_one_does(station, monkeypatch):
    (station / "procedures/torn.procedure").write_text("Marshal procedure 2\nnonsense", "utf-8")
    plain = Workspace.open([station])
    as_large(monkeypatch, True)
    monkeypatch.setattr("marshal_core.workspace.parse_cache.FEWEST_SHARED", 20)
    shared = Workspace.open([station], on_all_cores=True)
    assert (shared.ontology, shared.warnings) == (plain.ontology, plain.warnings)


def test_saving_a_large_library_writes_only_what_was_edited(station, monkeypatch):
    as_large(monkeypatch, True)
    workspace, path = Workspace.open([station]), station / "procedures/clean_cargo_dust_filter.procedure"
    before, procedure = path.read_bytes(), workspace.ontology.procedures[path.stem]
    workspace.history.do("", [SetProcedure(path.stem, structs.replace(procedure, owner="Cargo"))])
    assert workspace.save() == [path]
    workspace.history.undo()
    assert (workspace.save(), path.read_bytes()) == ([path], before)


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
