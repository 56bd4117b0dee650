import os
import shutil
import sys
from pathlib import Path

import pytest

from marshal_core.authoring.reuse.versions import compare
from marshal_core.formats import atomic
from marshal_core.model.changes import Delete, SetNote, SetProcedure
from marshal_core.model.errors import FileError
from marshal_core.model.names import Kind, Ref, file_name_fault
from marshal_core.model.procedures import Procedure, Step, arguments_of, sole_link
from marshal_core.model.records import Note
from marshal_core.model.renaming import Rename
from marshal_core.workspace.workspace import ChangedOutside, Workspace
from tests.helpers.pictures import png

FILES = {
    "domain.pddl": "(define (domain d) (:types pump) (:action stop :parameters (?p - pump) :effect (and)))",
    "problem.pddl": "(define (problem p) (:domain d) (:objects pump_a pump_b - pump) (:init) (:goal (and)))",
    "procedures/shutdown.procedure": "marshal procedure 1\r\n* Stop pump A\r\n\tDO: Stop(Pump_A)\r\n",
    "procedures/Daily round.PROCEDURE": "Marshal procedure 1\n\n\n-  call: Then\n  do: Shutdown\n",
    "procedures/lunch.procedure": "Marshal procedure 1\n-   Eat  \n",
    "procedures/broken.procedure": "Marshal procedure 1\n- Stop\n  do: stop(pump_a\n",
    "procedures/later.procedure": "Marshal procedure 3\n",
}
RENAME = Rename(Kind.INSTANCE, "pump_a", "main")


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "plant/procedures").mkdir(parents=True)
    for name, text in FILES.items():
        (tmp_path / "plant" / name).write_bytes(text.encode())
    return tmp_path / "plant"


def on_disk(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes().decode("latin-1") for path in files}


def saved(workspace, *changes):
    workspace.history.do("", changes)
    return {path.name for path in workspace.save()}


def test_procedures_open_in_the_ontologys_spelling_and_broken_ones_are_named(folder):
    workspace = Workspace.open([folder / "problem.pddl"])
    procedures = workspace.ontology.procedures
    assert workspace.counts()["procedures"] == 3
    assert (
        sole_link(procedures["shutdown"].steps[0]).target,
        arguments_of(procedures["shutdown"].steps[0]),
    ) == (
        "stop",
        ("pump_a",),
    )
    assert sole_link(procedures["Daily round"].steps[0]).target == "shutdown"
    assert "broken.procedure:3:18: Expected a comma" in workspace.warnings[0]
    assert "later.procedure:1:1: A newer Marshal" in workspace.warnings[1]


def test_a_save_writes_only_what_changed_and_undo_restores_every_byte(folder):
    workspace = Workspace.open([folder])
    assert saved(workspace, RENAME) == {"problem.pddl", "shutdown.procedure"}
    assert on_disk(folder)["procedures/shutdown.procedure"].endswith("- Stop main\r\n    do: stop(main)\r\n")
    assert Workspace.open([folder]).ontology.procedures == workspace.ontology.procedures
    assert workspace.changed_outside() == workspace.save() == []
    workspace.history.undo()
    workspace.save()
    assert on_disk(folder) == FILES


@pytest.mark.skipif(
    sys.platform == "win32" and "WINEPREFIX" in os.environ, reason="Wine keeps a name's case."
)
def test_files_are_renamed_and_deleted_as_procedures_are(folder):
    workspace = Workspace.open([folder])
    saved(workspace, Rename(Kind.PROCEDURE, "shutdown", "halt"), Delete(Kind.PROCEDURE, "lunch"))
    files = on_disk(folder)
    assert files.keys() ^ FILES.keys() == {f"procedures/{n}.procedure" for n in ("shutdown", "halt", "lunch")}
    assert files["procedures/halt.procedure"] == FILES["procedures/shutdown.procedure"]
    assert "do: halt()" in files["procedures/Daily round.PROCEDURE"]
    saved(workspace, Rename(Kind.PROCEDURE, "halt", "Halt"))
    assert sorted(Workspace.open([folder]).ontology.procedures) == ["Daily round", "Halt"]
    assert workspace.changed_outside() == []
    workspace.history.undo()
    workspace.history.undo()
    workspace.save()
    assert on_disk(folder) == FILES


def test_the_first_procedure_makes_the_folder_and_keeps_its_note(tmp_path):
    workspace, note = Workspace.create(tmp_path), SetNote(Ref(Kind.PROCEDURE, "job"), Note("A job"))
    saved(workspace, SetProcedure("job", Procedure("Job")), note)
    saved(workspace, Rename(Kind.PROCEDURE, "job", "task"))
    reopened = Workspace.open([tmp_path]).ontology
    assert (reopened.procedures, reopened.notes) == (workspace.ontology.procedures, workspace.ontology.notes)


def test_an_unread_file_is_never_replaced(folder):
    workspace = Workspace.open([folder])
    workspace.history.do("", [RENAME, SetProcedure("Later", Procedure())])
    with pytest.raises(FileError, match="not replaced"):
        workspace.save(overwrite=True)
    assert on_disk(folder) == FILES


def test_outside_changes_are_noticed_and_overwritten_only_on_request(folder):
    workspace = Workspace.open([folder])
    theirs = [folder / f"procedures/{name}.procedure" for name in ("lunch", "new", "shutdown")]
    for path in theirs:
        path.write_text("Marshal procedure 1\n- Theirs\n")
    assert workspace.changed_outside() == theirs
    with pytest.raises(ChangedOutside) as caught:
        saved(workspace, RENAME, SetProcedure("new", Procedure()))
    assert sorted(caught.value.paths) == theirs[1:]
    assert on_disk(folder)["problem.pddl"] == FILES["problem.pddl"]
    workspace.save(overwrite=True)
    assert ["Theirs" in path.read_text("utf-8") for path in theirs] == [True, False, False]


def test_an_interrupted_save_leaves_ontology_and_procedures_in_step(folder, monkeypatch):
    def commit(target, keep, real=atomic._commit):
        if target.suffix == ".procedure":
            raise KeyboardInterrupt
        real(target, keep)

    workspace = Workspace.open([folder])
    kept = workspace.pictures.keep(Path("soup.png"), png())
    with monkeypatch.context() as patch:
        patch.setattr(atomic, "_commit", commit)
        with pytest.raises(KeyboardInterrupt):
            saved(workspace, RENAME, SetProcedure("lunch", Procedure(steps=(Step(pictures=(kept,)),))))
    ontology = Workspace.open([folder]).ontology
    assert "main" in ontology.instances
    assert arguments_of(ontology.procedures["shutdown"].steps[0]) == ("main",)
    assert on_disk(folder).keys() == {*FILES, f"procedures/{kept}"}


def test_pictures_are_stored_by_the_save_and_go_along_with_save_as(folder, tmp_path):
    workspace = Workspace.open([folder])
    (photo := tmp_path / "My photo.PNG").write_bytes(png())
    kept = workspace.pictures.keep(photo)
    workspace.pictures.keep(Path("unused.png"), png(grey=0))
    photo.unlink()
    assert (workspace.pictures.path(kept).read_bytes(), on_disk(folder)) == (png(), FILES)
    assert len(saved(workspace, SetProcedure("look", Procedure(steps=(Step(pictures=(kept,)),))))) == 2
    before, workspace = on_disk(folder), Workspace.open([folder])
    workspace.save_as(copy := tmp_path / "copy")
    assert on_disk(copy) == before
    shutil.rmtree(folder)
    assert workspace.pictures.path(kept).read_bytes() == png()
    assert saved(workspace, RENAME) == {"problem.pddl", "shutdown.procedure"}
    assert workspace.changed_outside() == []


def test_a_picture_is_a_picture_within_the_workspace(folder, tmp_path):
    (tmp_path / "private.png").write_bytes(png())
    (folder / "procedures/link.png").symlink_to(tmp_path / "private.png")
    workspace = Workspace.open([folder])
    assert workspace.pictures.path("..\\figures\\a.png") == folder / "figures/a.png"
    outside = ("../../private.png", str(tmp_path / "private.png"), "link.png", "C:\\private.png")
    for relative in outside:
        with pytest.raises(FileError, match="must lie within"):
            workspace.pictures.path(relative)
    with pytest.raises(FileError, match="not a PNG"):
        workspace.pictures.keep(folder / "domain.pddl")
    workspace.history.do("", [SetProcedure("look", Procedure(steps=(Step(pictures=outside),)))])
    assert not [path for path in workspace.save_as(tmp_path / "deep/copy") if path.suffix == ".png"]


def test_versions_tell_what_happened_to_procedures(folder):
    workspace = Workspace.open([folder])
    steps = [Step(text=text) for text in ("Wash up", "Eat the soup", "Dry the bowl", "Rest", "Go")]
    saved(workspace, SetProcedure("lunch", Procedure(steps=tuple(steps))))
    old = Workspace.open([folder]).ontology
    steps = (Step(text="Eat the soup", actor="cook"), steps[2], Step(text="Pay"), steps[4], steps[0])
    saved(
        workspace,
        SetProcedure("lunch", Procedure("Lunch", steps=steps)),
        Rename(Kind.PROCEDURE, "shutdown", "halt"),
    )
    assert [d.sentence for d in compare(old, Workspace.open([folder]).ontology)] == [
        "The procedure shutdown seems to have been renamed halt.",
        "In lunch, the title changed to “Lunch” from none.",
        "In lunch, the actor of step 1 changed to “cook” from none.",
        "In lunch, step 3 was added: “Pay”.",
        "In lunch, what was step 4 was removed: “Rest”.",
        "In lunch, step 5 moved (it was step 1): “Wash up”.",
    ]


@pytest.mark.parametrize("name", ["2031-02-03T04:05:06.png", "a*b.png", "я" * 59 + " 2.png", "().png"])
def test_any_picture_gets_a_name_that_every_system_allows_and_that_recovery_keeps(folder, name):
    workspace = Workspace.open([folder])
    kept = workspace.pictures.keep(Path(name), png())
    assert file_name_fault(Path(kept).name) is None
    assert Workspace.open([folder]).pictures.keep(Path(kept), png()) == kept


@pytest.mark.parametrize("change", [Rename(Kind.PROCEDURE, "lunch", "meal"), Delete(Kind.PROCEDURE, "lunch")])
def test_renaming_or_deleting_a_linked_file_leaves_what_it_points_to(folder, tmp_path, change):
    outside = (link := folder / "procedures/lunch.procedure").rename(tmp_path / "shared.procedure")
    link.symlink_to(outside)
    saved(Workspace.open([folder]), change)
    assert outside.read_text("utf-8") == FILES["procedures/lunch.procedure"]
    assert not link.is_symlink()
    assert ("meal" in Workspace.open([folder]).ontology.procedures) == isinstance(change, Rename)
