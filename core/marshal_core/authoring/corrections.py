"""A step with its kind, or its action, corrected by hand."""

from __future__ import annotations

from collections.abc import Sequence

from msgspec import structs

from marshal_core.model.facts import Parameter
from marshal_core.model.ontology import Ontology
from marshal_core.model.procedures import Basis, Link, Step, StepKind, arguments_of, with_link

CONDITIONAL = (StepKind.VERIFY, StepKind.WAIT, StepKind.IF, StepKind.REPEAT)


def parameters_of(ontology: Ontology, kind: StepKind, target: str) -> Sequence[Parameter]:
    """What an action, or a procedure that is called, takes."""
    if kind is StepKind.ACTION and (action := ontology.actions.get(target)):
        return action.parameters
    if kind is StepKind.CALL and (called := ontology.procedures.get(target)):
        return [Parameter(choice.name, choice.categories) for choice in called.parameters]
    return ()


def as_kind(step: Step, kind: StepKind) -> Step:
    """The step as another kind, without the links that this has no use for."""
    if kind is step.kind:
        return step
    condition = step.condition if kind in CONDITIONAL else None
    return structs.replace(
        step, kind=kind, links=(), condition=condition, times=None, waivers=(), basis=Basis.WORDS, unread=()
    )


def with_target(ontology: Ontology, step: Step, index: int, target: str, mentioned: Sequence[str]) -> Step:
    """The step with another target in one link, and the names so far that fit its arguments."""
    names, arguments = list(dict.fromkeys(filter(None, (step.actor, *mentioned, *arguments_of(step))))), []
    for parameter in parameters_of(ontology, step.kind, target):
        fitting = (name for name in names if name in ontology.instances and name not in arguments)
        arguments.append(next((name for name in fitting if ontology.is_a(name, parameter.categories)), ""))
    return with_link(structs.replace(step, waivers=()), index, Link(target, tuple(arguments)))
