"""Templates: the built-in outlines for new procedures, and a workspace's own."""

from __future__ import annotations

from collections.abc import Iterable

from msgspec import structs

from marshal_core.authoring.filing import folders_of
from marshal_core.model.ontology import Ontology
from marshal_core.model.procedures import Procedure, Step, StepKind, map_steps
from marshal_core.model.tables import table_of

FOLDER = "Templates"  # a workspace's own are the procedures filed here

_PROSE, _MATERIAL, _STEP = Step(StepKind.PROSE), Step(StepKind.MATERIAL), Step()


def _section(heading: str, *passages: Step) -> Step:
    return Step(StepKind.HEADING, heading, children=passages or (_PROSE,))


def _table(*columns: str) -> Step:
    return Step(StepKind.TABLE, table=table_of([columns, (), ()]))


# They hold no sample words, which could be left in a procedure and followed.
BUILT_IN = (
    Procedure(
        "Standard operating procedure",
        "Routine work, with its scope, who does it and what is recorded.",
        steps=(
            _section("Scope"),
            _section("Responsibilities", _table("Role", "Responsible for")),
            _section("Safety"),
            _section("Materials and tools", _MATERIAL),
            _section("Procedure", _STEP),
            _section("Records"),
            _section("References"),
        ),
    ),
    Procedure(
        "Maintenance task",
        "Making equipment safe, working on it and returning it to service.",
        steps=(
            _section("Scope"),
            _section("Safety", _table("Hazard", "Precaution")),
            _section("Tools", _MATERIAL),
            _section("Parts", _MATERIAL),
            _section("Preparation", _STEP),
            _section("Procedure", _STEP),
            _section("Return to service", _STEP),
            _section("References"),
        ),
    ),
    Procedure(
        "Laboratory protocol",
        "Reagents, equipment, the method and what to do when it fails.",
        steps=(
            _section("Background"),
            _section("Safety"),
            _section("Reagents", _MATERIAL),
            _section("Equipment", _MATERIAL),
            _section("Preparation", _STEP),
            _section("Method", _STEP),
            _section("Expected results"),
            _section("Troubleshooting", _table("Problem", "Likely cause", "Remedy")),
            _section("References"),
        ),
    ),
    Procedure(
        "Test or inspection",
        "Measurements against limits, with the criteria for passing.",
        steps=(
            _section("Scope"),
            _section("Safety"),
            _section("Equipment", _MATERIAL),
            _section("Acceptance criteria", _table("Quantity", "Lowest", "Highest", "Unit")),
            _section("Preparation", _STEP),
            _section("Procedure", _STEP),
            _section("Records"),
        ),
    ),
)


def own_templates(ontology: Ontology) -> list[Procedure]:
    """The workspace's templates, by title."""
    procedures = ontology.procedures
    filed = (procedures[name] for name, each in procedures.headers().items() if is_template(each.tags))
    return sorted(filed, key=lambda each: each.title.casefold())


def as_template(procedure: Procedure) -> Procedure:
    """A copy of a procedure, to file among the templates."""
    return structs.replace(started_from(procedure), title=procedure.title, tags=(FOLDER,))


def started_from(template: Procedure) -> Procedure:
    """A first draft with no title or number. An approval or a waiver was given for other work."""
    tags = tuple(tag for tag in template.tags if not is_template([tag]))
    purpose = "" if template in BUILT_IN else template.purpose
    draft = structs.replace(
        template, title="", purpose=purpose, number="", tags=tags, revision=1, approval=None
    )
    return map_steps(draft, lambda step: structs.replace(step, waivers=()))


def is_template(tags: Iterable[str]) -> bool:
    """Whether a procedure with these tags is filed among the templates."""
    return FOLDER.casefold() in map(str.casefold, folders_of(tags))
