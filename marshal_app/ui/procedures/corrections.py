"""What an author set by hand outlasts the retyping of a step, unless the new words say otherwise."""

from __future__ import annotations

from collections.abc import Sequence

from msgspec import structs
from rapidfuzz import fuzz, utils

from marshal_app.ui.procedures.captions import parameters_of
from marshal_core.model.ontology import Ontology
from marshal_core.model.procedures import REMARKS, Step, StepKind

_DETAILS = ("condition", "times", "quantity", "actor", "tools", "seconds")
CONDITIONAL = (StepKind.VERIFY, StepKind.WAIT, StepKind.IF, StepKind.REPEAT)


def retyped(step: Step, before: Step, now: Step) -> Step:
    """`before` and `now` are how its old and its new words are read.

    Where the step differs from `before`, the author has corrected it.
    """
    now = structs.replace(now, pictures=step.pictures, children=())
    if _is_rewritten(before.text, now.text) and step.kind not in REMARKS:
        return now
    if _head(step) != _head(before) and not _announces(now, before, step):
        links = {name: getattr(step, name) for name in ("kind", "target", "arguments", "waivers")}
        now = structs.replace(now, **links)
    elif _head(step) == _head(before) == _head(now) and len(step.arguments) == len(now.arguments):
        triples = zip(step.arguments, before.arguments, now.arguments, strict=False)
        arguments = tuple(own if own and old == new else new for own, old, new in triples)
        now = structs.replace(now, arguments=arguments or now.arguments, waivers=step.waivers)
    unsaid = (name for name in _DETAILS if getattr(before, name) == getattr(now, name))
    return structs.replace(now, **{name: getattr(step, name) for name in unsaid})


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


def _head(step: Step) -> tuple[StepKind, str]:
    return step.kind, step.target


def _announces(now: Step, before: Step, step: Step) -> bool:
    """Whether the new words make it another step. A verb in a caution does not make that an action."""
    idle = now.kind is StepKind.ACTION and step.kind not in (StepKind.TEXT, StepKind.ACTION)
    return _head(now) != _head(before) and now.kind is not StepKind.TEXT and not idle


def _is_rewritten(old: str, new: str) -> bool:
    return bool(old) and fuzz.token_set_ratio(old, new, processor=utils.default_process) < 50
