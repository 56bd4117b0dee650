"""What an author set by hand outlasts a new reading of a step, unless new words say otherwise."""

from __future__ import annotations

from msgspec import structs
from rapidfuzz import fuzz, utils

from marshal_core.model.procedures import REMARKS, Step, StepKind, arguments_of, targets_of, with_arguments

_DETAILS = ("condition", "times", "quantity", "actor", "tools", "seconds")


def retyped(step: Step, before: Step, now: Step) -> Step:
    """`before` and `now` are how its old and its new words are read.

    Where the step differs from `before`, the author has corrected it.
    """
    now = structs.replace(now, pictures=step.pictures, children=step.children)
    same_words = before.text == now.text
    if not same_words and _is_rewritten(before.text, now.text) and step.kind not in REMARKS:
        return now
    if _head(step) != _head(before) and not _announces(now, before, step):
        links = {name: getattr(step, name) for name in ("kind", "links", "waivers")}
        now = structs.replace(now, **links)
    elif _head(step) == _head(before) == _head(now) and len(arguments_of(step)) == len(arguments_of(now)):
        triples = zip(arguments_of(step), arguments_of(before), arguments_of(now), strict=False)
        arguments = tuple(own if own and old == new else new for own, old, new in triples)
        now = structs.replace(with_arguments(now, arguments or arguments_of(now)), waivers=step.waivers)
    elif same_words:
        now = structs.replace(now, waivers=step.waivers)
    for name in _DETAILS:
        own, old, new = (getattr(each, name) for each in (step, before, now))
        # A prefix such as "EV1:" names the doer among the arguments too, so it has the last word.
        if old == new or (same_words and own != old and name != "actor"):
            now = structs.replace(now, **{name: own})
    return now


def _head(step: Step) -> tuple[StepKind, tuple[str, ...]]:
    return step.kind, targets_of(step)


def _announces(now: Step, before: Step, step: Step) -> bool:
    """Whether the new words make it another step. A verb in a caution does not make that an action."""
    idle = now.kind is StepKind.ACTION and step.kind not in (StepKind.TEXT, StepKind.ACTION)
    return _head(now) != _head(before) and now.kind is not StepKind.TEXT and not idle


def _is_rewritten(old: str, new: str) -> bool:
    return bool(old) and fuzz.token_set_ratio(old, new, processor=utils.default_process) < 50
