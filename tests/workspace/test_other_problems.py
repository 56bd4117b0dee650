from marshal_core.model.names import Kind
from marshal_core.model.renaming import Rename
from marshal_core.workspace.workspace import Workspace
from tests.helpers.fuzzing import PLANT
from tests.helpers.samples import on_disk

SECOND = "(define (problem two) (:domain plant) (:objects p9 - pump) (:init (worn p9)) (:goal (on p9)))"


def renamed(folder, *names):
    on_disk(folder, PLANT | {"second.pddl": SECOND})
    workspace = Workspace.open([folder / name for name in names])
    workspace.history.do("Rename", [Rename(Kind.PREDICATE, "worn", "tired")])
    workspace.save()
    return workspace


def test_a_problem_that_is_not_open_is_never_written(tmp_path):
    (warning,) = renamed(tmp_path, "problem.pddl").warnings
    assert "second.pddl" in warning
    assert (tmp_path / "second.pddl").read_text() == SECOND


def test_a_rename_reaches_each_problem_that_is_open_and_mixes_none(tmp_path):
    renamed(tmp_path, "problem.pddl", "second.pddl")
    assert (tmp_path / "second.pddl").read_text() == SECOND.replace("worn", "tired")
    assert (tmp_path / "problem.pddl").read_text() == PLANT["problem.pddl"].replace("worn", "tired")
