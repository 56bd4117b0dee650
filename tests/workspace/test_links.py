import pytest

from marshal_core.model.changes import AddCategory, Delete, SetProcedure
from marshal_core.model.names import Kind
from marshal_core.model.procedures import Procedure, Step
from marshal_core.workspace.workspace import LinkedOutside, Workspace

STIR, SHAKE = (SetProcedure("job", Procedure(steps=(Step(text=text),))) for text in ("Stir", "Shake"))


def linked(tmp_path, part, to, change):
    """A workspace with one part moved and a link left in its place, and an unsaved change."""
    workspace = Workspace.create(folder := tmp_path / "received")
    workspace.history.do("", [STIR])
    workspace.save()
    (tmp_path / to).mkdir()
    (folder / part).symlink_to((folder / part).rename(tmp_path / to / "moved"))
    (tmp_path / "shortcut").symlink_to(folder)
    workspace = Workspace.open([tmp_path / "shortcut"])
    workspace.history.do("", [change])
    return workspace


def content(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    ("part", "change"),
    [
        ("procedures/job.procedure", SHAKE),
        ("domain.pddl", AddCategory("pump")),
        ("procedures", SHAKE),
        ("procedures", Delete(Kind.PROCEDURE, "job")),
    ],
)
def test_a_save_changes_nothing_outside_the_workspace_until_that_is_allowed(tmp_path, part, change):
    workspace, before = linked(tmp_path, part, "mine", change), content(tmp_path)
    with pytest.raises(LinkedOutside, match="mine") as refusal:
        workspace.save()
    assert content(tmp_path) == before
    workspace.allowed_outside.update(refusal.value.links.values())
    workspace.save()
    assert (tmp_path / "received" / part).is_symlink()
    assert not content(tmp_path / "mine").items() & before.items()


def test_a_link_within_the_workspace_is_followed(tmp_path):
    linked(tmp_path, "procedures/job.procedure", "received/old", SHAKE).save()
    assert "Shake" in (tmp_path / "received/old/moved").read_text("utf-8")
