"""Templates, and the drafts that begin from them."""

import pytest

from marshal_core.authoring.templates import BUILT_IN, started_from
from marshal_core.model.changes import SetProcedure
from marshal_core.model.formulas import TRUE
from marshal_core.model.procedures import Procedure, Step, Waiver
from marshal_core.model.records import Stamp
from marshal_core.workspace.workspace import Workspace


@pytest.mark.parametrize("template", BUILT_IN, ids=lambda template: template.title)
def test_a_draft_that_is_not_filled_in_yet_is_saved_whole(template, tmp_path):
    workspace = Workspace.create(tmp_path / "lab")
    workspace.history.do("New", [SetProcedure("new", started_from(template))])
    workspace.save()
    assert Workspace.open([workspace.folder]).ontology.procedures["new"] == Procedure(steps=template.steps)


def test_a_draft_takes_no_approval_number_or_waiver_from_its_template():
    stamp = Stamp("Ann", "2026-01-01")
    steps = (Step(text="Go", waivers=(Waiver(TRUE, "Just today", stamp),)),)
    template = Procedure(
        "T", steps=steps, revision=4, approval=stamp, number="7", tags=("templates/Lab", "A")
    )
    assert started_from(template) == Procedure(steps=(Step(text="Go"),), tags=("A",))
