"""Steps as findings name and quote them."""

from __future__ import annotations

import textwrap
from collections.abc import Collection, Iterator

from marshal_core.authoring.slips.texts import ProcedureText
from marshal_core.model.names import words
from marshal_core.model.procedures import NOTICES, Step, full_text
from marshal_core.model.slips import Emphasis, Quotation, QuotedLine
from marshal_core.text.grammar import spaced
from marshal_core.text.quantities import numbers, values
from marshal_core.text.wording import quantity_text

_LONGEST_QUOTE = 80
_MOST_LINES = 12


def shortened(text: str) -> str:
    """The words in quotation marks, cut at a space if they are long."""
    return f"“{textwrap.shorten(text[: 4 * _LONGEST_QUOTE].rstrip('.'), _LONGEST_QUOTE, placeholder='…')}”"


def quoted(text: ProcedureText, row: int) -> str:
    return shortened(text.words[row].text)


def step_name(text: ProcedureText, row: int, briefly: bool = False) -> str:
    """As in "step 4", or "the note", which has its words too unless it is named briefly."""
    if text.number(row):
        return f"step {text.number(row)}"
    return spaced(f"the {text.steps[row].kind}", "" if briefly else quoted(text, row))


def named_and_quoted(text: ProcedureText, row: int) -> str:
    """As in "step 4, “Vent the tank”", or "the warning, “Hot surface”"."""
    return f"{step_name(text, row, briefly=True)}, {quoted(text, row)}"


def whole_text(text: ProcedureText, row: int) -> str:
    """A step's words, with its kind of notice, its table and whatever else they leave out."""
    step = text.steps[row]
    said = full_text(step) if step.text else text.words[row].text
    said = spaced(said, *(f"({detail})" for detail in _left_out(step, said)))
    return f"{step.kind.capitalize()}: {said}" if step.kind in NOTICES else said


def _left_out(step: Step, said: str) -> Iterator[str]:
    if step.quantity and all(numbers(value.quantity) != numbers(step.quantity) for value in values(said)):
        yield quantity_text(step.quantity)
    for preposition, name in (("by", step.actor), *(("with", tool) for tool in step.tools)):
        if not set(words(name)) <= set(words(said)):
            yield f"{preposition} {name}"
    if step.witnessed:
        yield "initialled by a second person"


def quotation(text: ProcedureText, points: Collection[int], gap: int | None = None) -> Quotation:
    """Some rows, or the gap before one, with a row of context on either side."""
    near = {row + step for row in points for step in (-1, 0, 1)} | (set() if gap is None else {gap - 1, gap})
    rows = sorted(row for row in near if 0 <= row < len(text))
    if rows[-1] - rows[0] < _MOST_LINES:
        rows = list(range(rows[0], rows[-1] + 1))
    lines = [
        QuotedLine(
            text.number(row), whole_text(text, row), Emphasis.POINT if row in points else Emphasis.CONTEXT
        )
        for row in rows
    ]
    if gap is not None:
        lines.insert(sum(row < gap for row in rows), QuotedLine("", "Nothing here", Emphasis.GAP))
    main = min(points) if gap is None else min(gap, len(text) - 1)
    return Quotation(text.name, text.title, text.places[main], tuple(lines))
