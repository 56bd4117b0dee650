"""What a repair does, in a line. Step numbers are those of the procedure before the repair."""

from __future__ import annotations

from marshal_core.model.messages import counted, listed
from marshal_core.model.ontology import Ontology
from marshal_core.model.procedures import Place, Procedure, StepKind, arguments_of, numbers, outline
from marshal_core.repair.variants import Variant
from marshal_core.text.wording import step_text, term_text

MOST_NAMED = 3


def insertion_label(ontology: Ontology, original: Procedure, variant: Variant, completes: bool) -> str:
    steps = [step for step in map(variant.procedure.step, variant.changed) if step.kind is StepKind.ACTION]
    named = [f"“{step_text(ontology, step)}”" for step in steps]
    what = (
        listed(named)
        if len(named) <= MOST_NAMED
        else f"{counted(len(named), 'step')}, from {named[0]} to {named[-1]}"
    )
    if completes:
        return f"Complete the procedure with {what}"
    numbered = numbers(original.steps)
    old = {variant.where(place): number for place, number in numbered.items() if number}
    following = [place for place, _ in outline(variant.procedure.steps) if place in old]
    wheres = dict.fromkeys(_beside(old, following, place) for place in variant.changed)
    if len(wheres) > MOST_NAMED:
        return f"Insert {counted(len(named), 'step')} in {len(wheres)} places, beginning with {named[0]}"
    return f"Insert {what} {listed(list(wheres))}"


def move_label(procedure: Procedure, source: Place, gap: Place) -> str:
    numbered = numbers(procedure.steps)
    old: dict[Place | None, str] = {place: n for place, n in numbered.items() if n and place != source}
    places = [place for place, _ in outline(procedure.steps) if place in old]
    return f"Move step {numbered[source]} {_beside(old, places, gap, later=gap > source)}"


def removal_label(procedure: Procedure, surplus: Place, twin: Place) -> str:
    numbered = numbers(procedure.steps)
    return f"Remove step {numbered[surplus]}, which does the same as step {numbered[twin]}"


def swap_label(ontology: Ontology, original: Procedure, variant: Variant) -> str:
    numbered = numbers(original.steps)
    pairs = dict.fromkeys(
        (term_text(ontology, old), term_text(ontology, new))
        for place in variant.changed
        for old, new in zip(
            arguments_of(original.step(place)), arguments_of(variant.procedure.step(place)), strict=True
        )
        if old != new
    )
    where = f"step{'s' * (len(variant.changed) > 1)} {listed([numbered[place] for place in variant.changed])}"
    old, new = next(iter(pairs))
    return (
        f"Exchange {old} and {new} in {where}" if len(pairs) > 1 else f"Use {new} instead of {old} in {where}"
    )


def _beside(old: dict[Place | None, str], places: list[Place], gap: Place, later: bool = False) -> str:
    """By a sibling of the gap if it has one, and else by the step that it is in."""
    family = [place for place in places if place[:-1] == gap[:-1]]
    before = [place for place in family if place < gap]
    after = [place for place in family if place >= gap]
    if after and not (later and before):
        return f"before step {old[after[0]]}"
    if before:
        return f"after step {old[before[-1]]}"
    if gap[:-1] in old:
        return f"under step {old[gap[:-1]]}"
    return _beside(old, places, gap[:-1], later) if len(gap) > 1 else "as the first step"
