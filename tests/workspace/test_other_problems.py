import pytest

from marshal_core.model.changes import AddCategory, Delete
from marshal_core.model.errors import ChangeError
from marshal_core.model.names import Kind
from marshal_core.model.renaming import Merge, Rename
from marshal_core.workspace.workspace import ChangedOutside, Workspace
from tests.helpers.editing import content
from tests.helpers.samples import on_disk, opened

DOMAIN = """(define (domain plant)
  (:types pump fan - machine machine spare)
  (:constants main - machine)
  (:predicates (worn ?m - machine) (on ?m - machine) (loud ?m - machine))
  (:action start :parameters (?p - pump) :precondition (not (worn ?p)) :effect (on ?p)))
"""
PROBLEM = """(define (problem {0}) (:domain plant) ; {0}'s own
  (:objects {0}_pump - pump {0}_fan - fan)
  (:init (worn {0}_pump) (loud {0}_fan) (on main))
  (:goal (on {0}_pump)))
"""
PLACES = {"two": "sites/site-2.pddl", "ten": "sites/site-10.pddl", "far": "sites/north/site-1.pddl"}


@pytest.fixture
def folder(tmp_path):
    for part in ("sites/north", "backup"):
        (tmp_path / part).mkdir(parents=True)
    backup = {"backup/domain.pddl": DOMAIN, "backup/old.pddl": PROBLEM.format("old")}
    return on_disk(
        tmp_path, {"domain.pddl": DOMAIN, **backup} | {p: PROBLEM.format(n) for n, p in PLACES.items()}
    )


def texts(folder):
    return {path.relative_to(folder).as_posix(): path.read_text("utf-8") for path in folder.rglob("*.pddl*")}


def test_a_folder_opens_as_its_first_problem_and_a_problem_finds_the_domain_above(folder):
    for given, problem in ((folder, "two"), (folder / PLACES["far"], "far")):
        workspace = Workspace.open([given])
        assert workspace.problems == [folder / place for place in PLACES.values()]
        assert set(workspace.ontology.instances) == {"main", f"{problem}_pump", f"{problem}_fan"}
        assert (workspace.folder, workspace.warnings) == (folder, [])


@pytest.mark.parametrize(
    ("change", "old", "new"),
    [
        (Rename(Kind.PREDICATE, "worn", "tired"), "worn", "tired"),
        (Rename(Kind.CATEGORY, "fan", "blower"), "- fan", "- blower"),
        (Rename(Kind.INSTANCE, "main", "chief"), "main", "chief"),
        (Merge(Kind.CATEGORY, "fan", "pump"), "- fan", "- pump"),
        (Delete(Kind.CATEGORY, "fan"), "- fan", "- machine"),
        (Delete(Kind.INSTANCE, "main"), " (on main)", ""),
        (Delete(Kind.PREDICATE, "loud"), " (loud {0}_fan)", ""),
    ],
)
def test_a_change_in_the_domain_reaches_its_problems_and_is_undone_there(folder, change, old, new):
    before, workspace = texts(folder), Workspace.open([folder])
    workspace.history.do("edit", [change])
    workspace.save()
    for name, place in PLACES.items():
        expected = opened(
            {"d.pddl": texts(folder)["domain.pddl"], "p.pddl": PROBLEM.replace(old, new).format(name)}
        )
        assert content(Workspace.open([folder / place]).ontology) == content(expected.ontology)
        assert f"; {name}'s own" in texts(folder)[place]
    assert (texts(folder).keys(), texts(folder)["backup/old.pddl"]) == (
        before.keys(),
        before["backup/old.pddl"],
    )
    workspace.history.undo()
    workspace.save()
    assert texts(folder) == before


def test_a_problems_own_names_are_its_own(folder):
    workspace = Workspace.open([folder])
    workspace.history.do("edit", [Rename(Kind.INSTANCE, "two_fan", "ten_fan"), AddCategory("valve")])
    assert {path.name for path in workspace.save()} == {"domain.pddl", "site-2.pddl"}


def test_what_another_problem_cannot_follow_is_refused(folder):
    (folder / PLACES["ten"]).write_text(
        PROBLEM.replace("(on {0}_pump)", "(loud main)").format("ten"), "utf-8"
    )
    workspace = Workspace.open([folder])
    for change in (Delete(Kind.PREDICATE, "loud"), Rename(Kind.INSTANCE, "main", "Ten_Fan")):
        with pytest.raises(ChangeError, match=r"site-10\.pddl uses this domain too"):
            workspace.history.do("edit", [change])
    assert content(workspace.ontology) == content(Workspace.open([folder]).ontology)


def test_a_problem_that_changed_outside_or_is_broken_is_not_overwritten(folder):
    (folder / PLACES["far"]).write_text(broken := PROBLEM.format("far")[:-5], "utf-8")
    workspace = Workspace.open([folder])
    workspace.history.do("edit", [Rename(Kind.PREDICATE, "worn", "tired")])
    (folder / PLACES["ten"]).write_text(PROBLEM.format("new"), "utf-8")
    with pytest.raises(ChangedOutside, match="site-10"):
        workspace.save()
    workspace.save(overwrite=True)
    assert (texts(folder)[PLACES["far"]], "old names" in workspace.warnings[-1]) == (broken, True)
