import pytest

from marshal_core.model.errors import FileError
from marshal_core.model.procedures import Link, Step
from marshal_core.workspace import importing
from marshal_core.workspace.adopting import adopt, collect
from marshal_core.workspace.workspace import Workspace
from tests.helpers.fuzzing import PLANT
from tests.helpers.samples import on_disk
from tests.helpers.workshop import do


def test_a_tables_actors_and_tools_become_instances_or_plain_words(tmp_path):
    workspace = Workspace.open([on_disk(tmp_path / "plant", PLANT)])
    (path := tmp_path / "job.md").write_text("Action|Who|Tools\n-|-|-\nCool down|BOB|Fan 1, spare_rag\n")
    (step,) = adopt(workspace, path).steps
    assert (step.actor, step.tools) == ("bob", ("fan_1", "spare rag"))


@pytest.mark.parametrize("name", ["work.plan.md", "job.plan.2", "sas_plan.1"])
def test_a_document_is_no_plan_for_having_the_word_in_its_name(tmp_path, name):
    workspace, document = Workspace.open([on_disk(tmp_path / "plant", PLANT)]), name.endswith(".md")
    (path := tmp_path / name).write_text("1. Refill\n" if document else "(refill)\n", "utf-8")
    read = adopt(workspace, path)
    assert read.steps == (Step(text="Refill") if document else do("refill"),)


def test_an_empty_plan_is_no_procedure(tmp_path):
    (path := tmp_path / "job.plan").write_text("; no solution\n")
    with pytest.raises(FileError, match="no steps"):
        adopt(Workspace.open([on_disk(tmp_path / "plant", PLANT)]), path)


def test_files_import_as_one_undo_step_in_spite_of_a_fault_in_a_reader(tmp_path, monkeypatch):
    workspace, read = Workspace.unwritten(tmp_path / "new"), importing.import_document
    paths = [tmp_path / f"{name}.md" for name in ("a", "odd", "b")]
    for path in paths:
        path.write_text("1. Stir\n")
    monkeypatch.setattr(
        importing, "import_document", lambda path: 1 / 0 if path.stem == "odd" else read(path)
    )
    found = collect(workspace, [*paths, paths[0], tmp_path / "gone.md"])
    assert [path.stem for path in found.refused] == ["odd", "gone"]
    workspace.history.do(found.label, found.changes)
    assert ([entry.label for entry in workspace.history.done], [*workspace.ontology.procedures]) == (
        ["Import 2 files"],
        ["a", "b"],
    )


def test_procedures_from_another_workspace_go_on_calling_one_another_under_new_names(tmp_path):
    workspace = Workspace.unwritten(tmp_path / "new")
    files = {"all.procedure": "- call: Do it\n    do: part()\n", "part.procedure": "- Stir\n"}
    folder = on_disk(tmp_path / "theirs", {n: f"Marshal procedure 1\n{text}" for n, text in files.items()})
    for _ in range(2):
        workspace.history.do("Import", collect(workspace, [folder]).changes)
    assert [workspace.ontology.procedures[name].steps[0].links for name in ("all", "all_2")] == [
        (Link("part"),),
        (Link("part_2"),),
    ]


def test_subfolders_become_tags(tmp_path):
    for name in ("top.txt", "Lab/PCR/mix.txt"):
        (path := tmp_path / "all" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text("1. Stir\n")
    found = collect(Workspace.unwritten(tmp_path / "new"), [tmp_path / "all"])
    assert {new.name: new.procedure.tags for new in found.procedures} == {"top": (), "mix": ("Lab/PCR",)}
