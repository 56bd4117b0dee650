import random
import subprocess

import pytest

from marshal_core.model.changes import AddCategory, AddInstance, SetEditing, SetNote
from marshal_core.model.errors import FileError
from marshal_core.model.names import Kind, Ref
from marshal_core.model.records import Editing, Note
from marshal_core.model.renaming import Rename
from marshal_core.workspace.workspace import Workspace
from tests.helpers.generated_rdf import rdf_xml, turtle
from tests.helpers.samples import on_disk

PDDL = {
    "domain.pddl": "(define (domain d)\n  (:types\n"
    + "".join(f"    Kind{n} - object\n" for n in range(6))
    + "))\n",
    "problem.pddl": "(define (problem p) (:domain d)\n  (:objects\n"
    + "".join(f"    thing{n} - Kind{n % 6}\n" for n in range(8))
    + "  )\n  (:init))\n",
}
SAMPLES = {
    "turtle": {"plant.ttl": turtle(random.Random(3))},
    "xml": {"plant.owl": rdf_xml(random.Random(3))},
    "pddl": PDDL,
}


def git(folder, *words):
    identity = ["-c", "user.name=Ann", "-c", "user.email=ann@example.org"]
    subprocess.run(["git", *identity, *words], cwd=folder, check=True, capture_output=True)


def merged(folder, files, base, ours, theirs):
    """The workspace once two branches' edits are merged. Raises if git finds a conflict."""
    git(on_disk(folder, files), "init", "-b", "base")
    for branch, changes in (("base", base), ("theirs", theirs), ("ours", ours)):
        if branch != "base":
            git(folder, "checkout", "-b", branch, "base")
        workspace = Workspace.open([folder])
        workspace.history.do("edit", changes)
        workspace.save()
        git(folder, "add", "-A")
        git(folder, "commit", "-m", branch)
    git(folder, "merge", "theirs")
    return Workspace.open([folder])


def defined(name, text):
    return SetNote(Ref(Kind.INSTANCE, name), Note(definition=text))


@pytest.mark.parametrize("protected", [False, True])
@pytest.mark.parametrize("sample", SAMPLES)
def test_unrelated_edits_merge(tmp_path, sample, protected):
    base = [SetEditing(name, Editing.PROTECTED) for name in SAMPLES[sample] if protected]
    ours = [AddInstance("fan", ("Kind1",)), AddCategory("Fans", ("Kind1",)), defined("thing1", "Ours")]
    theirs = [AddInstance("tap", ("Kind4",)), AddCategory("Taps", ("Kind4",)), defined("thing2", "Theirs")]
    workspace = merged(tmp_path, SAMPLES[sample], base, ours, theirs)
    ontology = workspace.ontology
    assert workspace.warnings == []
    filed = (
        ontology.instances["fan"],
        ontology.instances["tap"],
        *map(ontology.categories.get, ("Fans", "Taps")),
    )
    assert filed == (("Kind1",), ("Kind4",)) * 2
    assert {"Ours", "Theirs"} <= {note.definition for note in ontology.notes.values()}


def test_neighbouring_lines_of_a_side_file_are_edited_apart(tmp_path):
    base = [defined(f"thing{n}", "Old") for n in (1, 2, 4)]
    theirs = [defined("thing2", "Theirs"), defined("thing0", "New"), defined("thing3", "New")]
    workspace = merged(tmp_path, PDDL, base, [defined("thing1", "Ours"), defined("thing4", "Ours")], theirs)
    said = [workspace.ontology.notes[Ref(Kind.INSTANCE, f"thing{n}")].definition for n in range(5)]
    assert (said, workspace.warnings) == (["New", "Ours", "Theirs", "New", "Ours"], [])


def test_a_line_from_one_branch_follows_the_others_rename(tmp_path):
    base, ours = [SetEditing("plant.ttl", Editing.PROTECTED)], [Rename(Kind.CATEGORY, "Kind1", "Pump")]
    ontology = merged(tmp_path, SAMPLES["turtle"], base, ours, [AddInstance("p3", ("Kind1",))]).ontology
    assert (ontology.instances["p3"], "Kind1" in ontology.categories) == (("Pump",), False)


def test_a_real_conflict_is_named_and_neither_side_is_lost_until_it_is_settled(tmp_path):
    workspace = merged(tmp_path, PDDL, [], [defined("thing1", "Ours")], [defined("thing1", "Theirs")])
    assert all(word in workspace.warnings[0] for word in ("conflict", "thing1", "Ours", "Theirs"))
    workspace.history.do("edit", [defined("thing2", "Another")])
    workspace.save()
    workspace = Workspace.open([tmp_path])
    assert workspace.warnings
    workspace.history.do("edit", [defined("thing1", "Agreed")])
    workspace.save()
    assert Workspace.open([tmp_path]).warnings == []


def test_a_conflict_in_a_source_is_refused_with_its_line(tmp_path):
    edits = ([Rename(Kind.INSTANCE, "thing1", name)] for name in ("ours", "theirs"))
    with pytest.raises(subprocess.CalledProcessError):
        merged(tmp_path, PDDL, [], *edits)
    with pytest.raises(FileError, match=r"problem\.pddl:4:1: A merge conflict .* over “ours - Kind1”"):
        Workspace.open([tmp_path])
