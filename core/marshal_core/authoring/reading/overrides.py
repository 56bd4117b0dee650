"""What an author set by hand outlasts a new reading of a step, unless new words say otherwise."""

from __future__ import annotations

import re

from msgspec import structs
from rapidfuzz import fuzz, utils

from marshal_core.model.procedures import (
    CONTENT,
    REMARKS,
    Basis,
    Quantity,
    Step,
    StepKind,
    arguments_of,
    targets_of,
    with_arguments,
    with_content,
)
from marshal_core.text.quantities import numbers, values
from marshal_core.text.units import comparable

_DETAILS = ("condition", "times", "actor", "tools", "seconds")
# In these, a value is the condition, and goes with the words that gave it.
_TESTS = frozenset({StepKind.IF, StepKind.WAIT, StepKind.REPEAT})
# A word, a number with its sign and point, or a sign that means something, as "<" and "?" do.
_PIECE = re.compile(r"[^\W\d_]+|(?:(?<!\w)[-−–.])?\d+(?:[.,:]\d+)*|[^\w\s.,;:!()\[\]'’\"“”‘–—-]")


def retyped(step: Step, before: Step, now: Step) -> Step:
    """`before` and `now` are how its old and its new words are read.

    Where the step differs from `before`, the author has corrected it.
    """
    if step.basis is Basis.CONFIRMED and _gist(before.text) == _gist(now.text):
        return structs.replace(step, text=now.text)
    kept = structs.replace(_relinked(step, before, now), quantity=_quantity(step, before, now))
    if (kept.links, kept.condition) == (now.links, now.condition):
        return kept
    # The new words do not bear out what is kept.
    linked = bool(kept.links or kept.condition)
    basis = step.basis if before.text == now.text else Basis.ASSUMED if linked else Basis.WORDS
    return structs.replace(
        kept, basis=basis, unread=tuple(words for words in step.unread if words in now.text)
    )


def _gist(text: str) -> tuple[object, ...]:
    """What is left without spacing, case and punctuation. The case of a unit counts: mW is not MW."""
    return _PIECE.findall(text.casefold()), [
        (said.unit if len(said.unit) < 4 else "", numbers(said)) for _, _, said, *_ in values(text)
    ]


def _quantity(step: Step, before: Step, now: Step) -> Quantity | None:
    """Only an edit of the very value that it was read from changes a step's value or limits."""
    own, old, new = step.quantity, before.quantity, now.quantity
    if own is None:
        return None if _amount(old) == _amount(new) and step.kind is now.kind else new
    if _amount(own) == _amount(old):
        follows = not numbers(own) or step.kind in _TESTS or _is_edited(before, now)
    else:
        follows = not numbers(own) and bool(numbers(new)) and new is not None and own.unit in ("", new.unit)
    if new is None and follows and own == old:
        return None
    old, new = old or Quantity(), new or Quantity()
    label = (new.label or own.label) if own.label == old.label else own.label
    fluent = new.fluent if own.fluent == old.fluent else own.fluent
    return structs.replace(new if follows else own, label=label, fluent=fluent)


def _amount(quantity: Quantity | None) -> tuple[object, ...]:
    return (quantity.unit if quantity else "", *numbers(quantity))


def _is_edited(before: Step, now: Step) -> bool:
    """Whether the new value stands in the old one's place, rather than beside it or for something else."""
    old, new = before.quantity, now.quantity
    if not (old and new and numbers(new)):
        return False
    if _without_values(before.text) == _without_values(now.text):
        return True
    was = {*numbers(old)} - {None}
    elsewhere = any(was <= {*numbers(value.quantity)} for value in values(now.text))
    return (was <= {*numbers(new)} or not elsewhere) and (not old.unit or comparable(old.unit, new.unit))


def _without_values(text: str) -> list[str]:
    for start, end, *_ in reversed(list(values(text))):
        text = text[:start] + text[end:]
    return _PIECE.findall(text.casefold())


def _relinked(step: Step, before: Step, now: Step) -> Step:
    if step.kind in CONTENT or step.kind is StepKind.HEADING:
        return with_content(structs.replace(step, text=now.text), step)
    now = with_content(now, step)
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
