"""Whether a step holds the value that its words give, and what to ask where they are unsure."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import NamedTuple

from msgspec import structs

from marshal_core.model.facts import NUMBER, Literal
from marshal_core.model.formulas import walk
from marshal_core.model.procedures import REMARKS, Quantity, Step
from marshal_core.text.measures import Amounts, target
from marshal_core.text.quantities import QuantityForm, Value, numbers, values
from marshal_core.text.senses import ValueSense
from marshal_core.text.units import converted
from marshal_core.text.wording import quantity_text


class Question(NamedTuple):
    """About `text[start:end]`. Each answer is a quantity for the step to hold; the last has no limit."""

    start: int
    end: int
    asked: str
    answers: tuple[Quantity | None, ...]


def limit_question(text: str, measured: Amounts, step: Step) -> Question | None:
    """What to ask about the first value whose sense is unsure, unless the step holds a value already."""
    unsure = (
        pair
        for pair in measured.unsure
        if pair[1] is not ValueSense.CIRCUMSTANCE and numbers(pair[0].quantity)
    )
    value, meant = next(unsure, (None, None))
    held = step.quantity or Quantity()
    if value is None or step.kind in REMARKS or (step.condition and _is_tested(value, step)):
        return None
    if numbers(held) and not (meant is ValueSense.FORBIDDEN and _agrees(value.quantity, held)):
        return None
    said = structs.replace(value.quantity, label=held.label, fluent=held.fluent)
    said = structs.replace(said, unit=said.unit or held.unit)
    if value.form is QuantityForm.PLAIN:
        asked = "the value to reach, or a limit"
        most, least = ({"nominal": None, side: said.nominal} for side in ("high", "low"))
        answers = [said, structs.replace(said, **most), structs.replace(said, **least)]
    elif said.low is None or said.high is None:
        asked = "the allowed range, or where to stop"
        answers = [structs.replace(said, low=said.high, high=said.low), said]
    else:
        asked, answers = "the allowed range", [said]
    if meant is ValueSense.FORBIDDEN:  # To hold that range would contradict the words.
        answers.remove(said)
    bare = step.quantity and Quantity(held.label, said.unit, fluent=held.fluent)
    return Question(
        value.start, value.end, f"Is “{text[value.start : value.end]}” {asked}?", (*answers, bare)
    )


def value_account(text: str, measured: Amounts, step: Step) -> tuple[tuple[str, ...], str]:
    """The values and times in the words that the step does not account for, and any contradiction.

    The contradiction is the rest of a sentence that begins "Step 3 ".
    """
    if step.kind in REMARKS:
        return (), ""
    held = step.quantity or Quantity()
    loose = [v for v in measured.values if not (_agrees(v.quantity, held) or _is_tested(v, step))]
    loose += [value for value, meant in measured.unsure if not _is_tested(value, step, meant)]
    if numbers(held) and len(loose) == len(measured.values) + len(measured.unsure):
        # It may have been taken from a name or a size.
        loose += [v for v in values(text) if v.quantity.unit == held.unit and _agrees(v.quantity, held)]
    spans = sorted({*(value[:2] for value in loose), *measured.timings})
    return tuple(text[start:end] for start, end in spans), next(_contradictions(text, measured, held), "")


def _contradictions(text: str, measured: Amounts, held: Quantity) -> Iterator[str]:
    if not numbers(held) or any(_agrees(value.quantity, held) for value in measured.values):
        return
    holds = quantity_text(structs.replace(held, label=""))
    for value, meant in measured.unsure:
        if meant is ValueSense.FORBIDDEN and _agrees(value.quantity, held, whole=True):
            yield f"allows {holds}, but its words rule out “{text[value.start : value.end]}”"
    if target(text, measured, ""):
        for value in measured.values:
            if _in_unit(value.quantity, held.unit) and (value.quantity.unit or len(measured.values) == 1):
                yield f"has the value {holds}, but its words say “{text[value.start : value.end]}”"


def _in_unit(said: Quantity, unit: str) -> tuple[float | None, ...]:
    """Its numbers, or nothing if the units cannot be compared. Bare numbers are in any unit."""
    given = numbers(said)
    if not said.unit or converted(0, said.unit, unit) is None:
        return () if said.unit else given
    return tuple(None if number is None else converted(number, said.unit, unit) for number in given)


def _agrees(said: Quantity, held: Quantity, whole: bool = False) -> bool:
    """Whether the step holds all that is said. Unless `whole`, it may hold more, such as a tolerance."""
    if not (numbers(held) and (stated := _in_unit(said, held.unit))):
        return False
    nominal, low, high = stated
    if low is None is high and nominal is not None and held.nominal is None:
        return held.low is not None and held.high is not None and held.low <= nominal <= held.high
    return all(
        (own is None or not whole) if number is None else own is not None and math.isclose(number, own)
        for number, own in zip(stated, numbers(held), strict=True)
    )


def _is_tested(value: Value, step: Step, meant: ValueSense = ValueSense.TEST) -> bool:
    """Whether the step's condition has the value's numbers, with their unit."""
    if step.condition is None or meant is ValueSense.FORBIDDEN:
        return False
    literals = (term for term in walk(step.condition) if isinstance(term, Literal) and term.type == NUMBER)
    tested = {(float(literal.text), literal.unit) for literal in literals}
    said = value.quantity
    bounds = {said.low, said.high} - {None} or {said.nominal}
    return all((number, said.unit) in tested for number in bounds)
