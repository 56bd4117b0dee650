"""A step with its kind, or its action, corrected by hand."""

from __future__ import annotations

from collections.abc import Sequence

from msgspec import structs

from marshal_app.ui.procedures.captions import parameters_of
from marshal_core.model.ontology import Ontology
from marshal_core.model.procedures import Step, StepKind

CONDITIONAL = (StepKind.VERIFY, StepKind.WAIT, StepKind.IF, StepKind.REPEAT)


def as_kind(step: Step, kind: StepKind) -> Step:
    """Without the links that the new kind has no use for."""
    if kind is step.kind:
        return step
    condition = step.condition if kind in CONDITIONAL else None
    return structs.replace(
        step, kind=kind, target="", arguments=(), waivers=(), times=None, condition=condition
    )


def with_target(ontology: Ontology, step: Step, target: str, mentioned: Sequence[str]) -> Step:
    """With another action or called procedure, and those of the names so far that fit its arguments."""
    step = structs.replace(step, target=target, waivers=())
    names, arguments = list(dict.fromkeys(filter(None, (step.actor, *mentioned, *step.arguments)))), []
    for parameter in parameters_of(ontology, step):
        fitting = (name for name in names if name in ontology.instances and name not in arguments)
        arguments.append(next((name for name in fitting if ontology.is_a(name, parameter.categories)), ""))
    return structs.replace(step, arguments=tuple(arguments))
