import pytest

from marshal_core.model.changes import SetProcedure
from marshal_core.model.procedures import Procedure, Step
from marshal_core.workspace.stamps import stamp
from marshal_core.workspace.workspace import Workspace

POWER_OFF = "Power off Node 2 breaker 1 at the Node 2 panel"


@pytest.fixture
def library(example):
    """The example's world, with one approved procedure that was never linked."""
    for file in (*example.glob("procedures/*.procedure"), *example.glob("runs/*")):
        file.unlink()
    workspace = Workspace.open([example])
    job = Procedure("Job", steps=(Step(text="Hum a tune"), Step(text=POWER_OFF)), approval=stamp())
    workspace.history.do("Add", [SetProcedure("job", job)])
    workspace.save()
    return example


def test_a_dry_run_shows_before_after_and_the_lost_approval(marshal, library):
    before = (file := library / "procedures/job.procedure").read_bytes()
    done = marshal("reread", library, "--dry-run")
    assert (done.status, file.read_bytes()) == (1, before)
    for said in ("revision 2, a draft", f"2 {POWER_OFF}", "before: free text", "after:  Power off"):
        assert said in done.out


def test_it_saves_what_it_shows_and_then_has_nothing_to_do(marshal, library):
    done = marshal("reread", library, "--json")
    (row,) = done.json["procedures"]
    (step,) = row["steps"]
    assert (done.status, row["becomes_draft"], step["number"], step["before"]["links"]) == (0, True, "2", [])
    job = Workspace.open([library]).ontology.procedures["job"]
    assert (job.revision, job.approval) == (2, None)
    assert job.steps[1].links[0].target == step["after"]["links"][0][0] == "power_off"
    done = marshal("reread", library, "--dry-run")
    assert (done.status, "No reading changes in 1 procedure." in done.out) == (0, True)
