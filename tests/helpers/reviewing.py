"""A worksite with one procedure that calls another, and what people do to them."""

import io

from msgspec import structs
from PIL import Image

from marshal_core.authoring.review.briefings import briefing
from marshal_core.model.approval import standing
from marshal_core.model.changes import SetProcedure
from marshal_core.model.procedures import Link, Procedure, Quantity, Step, StepKind
from marshal_core.model.records import Stamp
from marshal_core.workspace.simulating import world_of
from marshal_core.workspace.workspace import Workspace
from tests.helpers.worksite import act, worksite

WARNING = "The terminals carry 120 V."
ISOLATE = Procedure("Isolate", steps=(Step(StepKind.WARNING, WARNING), act("power_off pump_1")))
SERVICE = Procedure(
    "Service",
    steps=(
        Step(StepKind.CALL, links=(Link("isolate"),)),
        act("fetch ann wrench_1"),
        act("tether ann"),
        act("open ann pump_1 wrench_1"),
        Step(StepKind.RECORD, "Record the gap", quantity=Quantity("gap", "mm", 2, 1.5, 2.5)),
    ),
)


def by(who):
    return Stamp(who, "2027-01-03T10:00:00+00:00")


def png(colour):
    Image.new("RGB", (2, 2), colour).save(file := io.BytesIO(), "PNG")
    return file.getvalue()


def do(workspace, *changes):
    workspace.history.do("Change", changes)


def approve(workspace, name, who="Ann", reason=""):
    do(workspace, briefing(world_of(workspace), name).approval(by(who), reason))


def edit(workspace, name, **fields):
    do(workspace, SetProcedure(name, structs.replace(workspace.ontology.procedures[name], **fields)))


def state(workspace, name):
    """Its state, its working revision, and the revision in force."""
    now = standing(workspace.ontology, name)
    return now.state, now.revision, now.in_force and now.in_force.number


def reopened(workspace):
    workspace.save()
    return Workspace.open([workspace.folder])


def retyped(path, old, new):
    text = path.read_text("utf-8")
    assert old in text
    path.write_text(text.replace(old, new), "utf-8")


def drafted_site(folder):
    workspace = worksite(folder)
    figure = Step(
        StepKind.FIGURE, "The seal", pictures=(workspace.pictures.keep(folder / "seal.png", png("red")),)
    )
    service = structs.replace(SERVICE, steps=(*SERVICE.steps, figure))
    do(workspace, SetProcedure("isolate", ISOLATE), SetProcedure("service", service))
    return workspace


def approved_site(folder):
    workspace = drafted_site(folder)
    approve(workspace, "isolate")
    approve(workspace, "service", reason="First issue.")
    return reopened(workspace)
