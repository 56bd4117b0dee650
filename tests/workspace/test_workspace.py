import random

import pytest

from marshal_core.formats import limits
from marshal_core.model.changes import AddCategory, AddInstance, Delete, SetEditing
from marshal_core.model.errors import FileError, MarshalError
from marshal_core.model.names import Kind
from marshal_core.model.records import Editing
from marshal_core.workspace.workspace import ChangedOutside, Workspace
from tests.helpers.editing import content, edit_at_random, substance
from tests.helpers.samples import DIALECT, HIERARCHICAL, PLANT, TYPED, on_disk


def names(paths):
    return [path.name for path in paths]


def test_a_save_writes_only_what_differs_and_undo_restores_the_bytes(tmp_path):
    workspace = Workspace.open([on_disk(tmp_path, TYPED)])
    assert workspace.save() == []
    workspace.history.do("add", [AddInstance("s3", ("saw",))])
    assert names(workspace.save()) == ["problem.pddl"]
    assert (workspace.history.modified, workspace.changed_outside(), workspace.save()) == (False, [], [])
    workspace.history.undo()
    workspace.save()
    assert {path.name: path.read_text("utf-8") for path in tmp_path.iterdir()} == TYPED


def test_a_file_changed_outside_is_overwritten_only_on_request(tmp_path):
    workspace = Workspace.open([on_disk(tmp_path, TYPED)])
    workspace.history.do("add", [AddInstance("s3"), AddCategory("file")])
    (problem := tmp_path / "problem.pddl").write_text("; theirs")
    with pytest.raises(ChangedOutside) as caught:
        workspace.save()
    assert caught.value.paths == workspace.changed_outside() == [problem]
    assert (problem.read_text("utf-8"), (tmp_path / "domain.pddl").read_text("utf-8")) == (
        "; theirs",
        TYPED["domain.pddl"],
    )
    workspace.save(overwrite=True)
    assert "s3" in Workspace.open([tmp_path]).ontology.instances


def test_overwriting_never_touches_a_protected_source(tmp_path):
    workspace = Workspace.open([on_disk(tmp_path, PLANT)])
    workspace.history.do("add", [SetEditing("south.ttl", Editing.PROTECTED), AddInstance("p9")])
    (tmp_path / "south.ttl").write_text("# theirs")
    assert names(workspace.save(overwrite=True)) == ["north.ttl", "north.ttl.decisions.marshal"]


def test_a_save_warns_of_a_deletion_that_the_source_cannot_follow(tmp_path):
    workspace = Workspace.open([on_disk(tmp_path, HIERARCHICAL)])
    workspace.history.do("delete", [Delete(Kind.INSTANCE, "v1")])
    workspace.save()
    assert "line 3 of problem.hddl" in workspace.warnings[0]


@pytest.mark.parametrize("sample", [DIALECT, PLANT])
def test_save_as_goes_on_in_the_copy(tmp_path, sample):
    workspace = Workspace.open([source := on_disk(tmp_path / "source", sample)])
    edit_at_random(workspace, random.Random(0), 20, annotate=True)
    workspace.save_as(copy := tmp_path / "copy")
    assert (workspace.folder, workspace.name, workspace.history.modified) == (copy, "copy", False)
    assert substance(Workspace.open([copy]).ontology) == substance(workspace.ontology)
    while workspace.history.done:
        workspace.history.undo()
    workspace.save()
    assert {p.name: p.read_bytes() for p in copy.iterdir()} == {
        p.name: p.read_bytes() for p in source.iterdir()
    }
    with pytest.raises(FileError, match="already holds"):
        workspace.save_as(source)


def test_a_new_workspace_holds_all_that_pddl_can_and_replaces_nothing(tmp_path):
    workspace = Workspace.create(folder := tmp_path / "3 pumps")
    assert set(workspace.counts().values()) == {0}
    edit_at_random(workspace, random.Random(0), 200)
    assert names(workspace.save()) == ["domain.pddl", "problem.pddl"]
    assert content(Workspace.open([folder]).ontology) == content(workspace.ontology)
    with pytest.raises(FileError, match="already holds"):
        Workspace.create(folder)


def test_domains_are_found_through_extends_and_by_the_likeness_of_file_names(tmp_path):
    assert len(Workspace.open([on_disk(tmp_path / "ap", DIALECT) / "now.pddl"]).paths) == 3
    copies = {f"p{n}-{name}": text for n in (1, 2) for name, text in TYPED.items()}
    workspace = Workspace.open([on_disk(tmp_path / "copies", copies) / "p2-problem.pddl"])
    assert names(workspace.paths) == ["p2-domain.pddl", "p2-problem.pddl"]


@pytest.mark.parametrize(
    ("files", "given", "cause"),
    [
        ({}, ["."], "holds no ontology"),
        ({}, ["gone.pddl"], "no such file"),
        ({"a.txt": ""}, ["a.txt"], "end in .pddl"),
        (TYPED | PLANT, ["domain.pddl", "north.ttl"], "cannot be opened together"),
        ({"a.pddl": TYPED["domain.pddl"], "b.pddl": DIALECT["top.pddl"]}, ["."], "2 unrelated domains"),
        (TYPED | {"notes.pddl": "to do"}, ["."], "notes.pddl:1:1"),
    ],
)
def test_what_cannot_be_opened_says_why(tmp_path, files, given, cause):
    on_disk(tmp_path, files)
    with pytest.raises(MarshalError, match=cause):
        Workspace.open([tmp_path / name for name in given])


def test_a_file_past_the_limit_is_refused(tmp_path):
    with (tmp_path / "big.ttl").open("wb") as file:
        file.truncate((limits.ANY_FILE.megabytes << 20) + 1)
    with pytest.raises(FileError, match="limit of 128 MB"):
        Workspace.open([tmp_path])
