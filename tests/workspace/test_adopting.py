import pytest

from marshal_core.model.errors import FileError
from marshal_core.model.procedures import Step
from marshal_core.workspace.adopting import adopt_all
from marshal_core.workspace.workspace import Workspace
from tests.helpers.fuzzing import PLANT
from tests.helpers.samples import on_disk
from tests.helpers.workshop import do


def test_a_tables_actors_and_tools_become_instances_or_plain_words(tmp_path):
    workspace = Workspace.open([on_disk(tmp_path / "plant", PLANT)])
    (path := tmp_path / "job.md").write_text("Action|Who|Tools\n-|-|-\nCool down|BOB|Fan 1, spare_rag\n")
    (step,) = adopt_all(workspace, path, lambda read: read).procedures["job"].steps
    assert (step.actor, step.tools) == ("bob", ("fan_1", "spare rag"))


@pytest.mark.parametrize("name", ["work.plan.md", "job.plan.2", "sas_plan.1"])
def test_a_document_is_no_plan_for_having_the_word_in_its_name(tmp_path, name):
    workspace, document = Workspace.open([on_disk(tmp_path / "plant", PLANT)]), name.endswith(".md")
    (path := tmp_path / name).write_text("1. Refill\n" if document else "(refill)\n")
    (read,) = adopt_all(workspace, path, lambda read: read).procedures.values()
    assert read.steps == (Step(text="Refill") if document else do("refill"),)


def test_an_empty_plan_is_no_procedure(tmp_path):
    (path := tmp_path / "job.plan").write_text("; no solution\n")
    with pytest.raises(FileError, match="no steps"):
        adopt_all(Workspace.open([on_disk(tmp_path / "plant", PLANT)]), path, lambda read: read)
