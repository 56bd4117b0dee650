"""References from words to steps, headings, figures and tables, which follow when those move."""

from __future__ import annotations

import re
import secrets
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby

from msgspec import structs

from marshal_core.model.procedures import (
    Material,
    Place,
    Procedure,
    Step,
    StepKind,
    all_spans,
    differing,
    map_spans,
    map_steps,
    numbers,
    outline,
    replaced,
    spans_of,
    with_spans,
)
from marshal_core.model.spans import Span, Spans, Style, Target, TargetKind, joined

CAPTIONED = {StepKind.FIGURE: "Figure", StepKind.TABLE: "Table"}


def new_anchor() -> str:
    """A name for a step. It is random, so that two people's never clash in a merge."""
    return secrets.token_hex(3)


def references(procedure: Procedure) -> Iterator[tuple[Place, str, Target]]:
    """Every reference to an anchor or a procedure, with its place and its words."""
    for place, step in outline(procedure.steps):
        if step.spans or step.table:
            for spans in all_spans(step):
                for target, group in groupby(spans, lambda span: span.target):
                    if target and target.kind is not TargetKind.URL:
                        yield place, "".join(span.text for span in group), target


def anchor_labels(steps: Sequence[Step]) -> dict[str, str]:
    """What a reference to each anchor reads: a number, or nothing for a passage that has none.

    Figures and tables count among those of their kind that have an anchor.
    """
    anchored = [(place, step) for place, step in outline(steps) if step.anchor]
    numbered, counts, labels = numbers(steps) if anchored else {}, Counter[StepKind](), {}
    for place, step in anchored:
        counts[step.kind] += 1
        labels[step.anchor] = str(counts[step.kind]) if step.kind in CAPTIONED else numbered[place]
    return labels


def reference_to(procedure: Procedure, place: Place) -> tuple[Procedure, Spans]:
    """The procedure with an anchor at a place, and words that refer to it, such as "step 3.2".

    A figure or a table that had no anchor gains its number in its caption.
    """
    step = procedure.step(place)
    target, noun = Target(TargetKind.ANCHOR, step.anchor or new_anchor()), CAPTIONED.get(step.kind)
    if not step.anchor:
        step = structs.replace(step, anchor=target.name)
        if noun:
            label = Span(f"{noun} "), Span("0", target=target), Span(". " if step.text else "")
            step = with_spans(step, (*label, *spans_of(step)))
        procedure = followed(replaced(procedure, place, step))
    if number := anchor_labels(procedure.steps)[target.name]:
        return procedure, (Span(f"{noun or 'step'} "), Span(number, target=target))
    return procedure, (Span(step.text.partition("\n")[0][:80], target=target),)


def followed(procedure: Procedure, before: Procedure | None = None) -> Procedure:
    """The procedure with every reference showing its target's number, and every span fitting its text.

    Of the steps that share an anchor, as a pasted copy does, the one that was there `before` keeps it.
    """
    if not any(
        step.spans or step.table or step.anchor or step.material for _, step in outline(procedure.steps)
    ):
        return procedure
    procedure = _with_single_anchors(procedure, before or Procedure())
    labels = anchor_labels(procedure.steps)

    def follow(spans: Spans) -> Spans:
        found: list[Span] = []
        for target, group in groupby(spans, lambda span: span.target):
            own = list(group)
            label = labels.get(target.name) if target and target.kind is TargetKind.ANCHOR else None
            found += [Span(label, own[0].style & ~(Style.SUB | Style.SUPER), target)] if label else own
        return joined(found)

    return map_steps(procedure, lambda step: _without_blanks(map_spans(step, follow)))


def retitled(procedure: Procedure, name: str, old: Procedure, new: Procedure) -> Procedure:
    """The procedure with its references to another giving that one's new title and number."""
    target = Target(TargetKind.PROCEDURE, name)
    changed = {was: now for was, now in ((old.title, new.title), (old.number, new.number)) if was and now}
    pattern = "|".join(rf"(?<!\w){re.escape(was)}(?!\w)" for was in sorted(changed, key=len, reverse=True))

    def follow(span: Span) -> Span:
        if span.target != target or not pattern:
            return span
        return structs.replace(span, text=re.sub(pattern, lambda found: changed[found[0]], span.text))

    return map_steps(procedure, lambda step: map_spans(step, lambda spans: joined(map(follow, spans))))


def with_own_anchors(step: Step, prefix: str) -> Step:
    """A step and those under it with a prefix to their anchors, to stand in another procedure."""

    def prefixed(span: Span) -> Span:
        if span.target and span.target.kind is TargetKind.ANCHOR:
            return structs.replace(span, target=Target(TargetKind.ANCHOR, prefix + span.target.name))
        return span

    step = map_spans(step, lambda spans: tuple(map(prefixed, spans)))
    children = tuple(with_own_anchors(child, prefix) for child in step.children)
    return structs.replace(step, anchor=step.anchor and prefix + step.anchor, children=children)


def _without_blanks(step: Step) -> Step:
    """The step without what a file would not keep: formatting in code, an empty table or material."""
    return structs.replace(
        step,
        spans=() if step.kind is StepKind.CODE else step.spans,
        table=step.table if step.table and step.table.rows else None,
        material=None if step.material == Material() else step.material,
    )


def _with_single_anchors(procedure: Procedure, before: Procedure) -> Procedure:
    rows = list(outline(procedure.steps))
    holders: dict[str, list[int]] = defaultdict(list)
    for row, (_, step) in enumerate(rows):
        holders[step.anchor].append(row)
    if not (shared := [held for anchor, held in holders.items() if anchor and len(held) > 1]):
        return procedure
    old, new = ([(step.text, step.anchor) for _, step in each] for each in (outline(before.steps), rows))
    start, _, stop = differing(old, new)
    for held in shared:
        for row in sorted(held, key=lambda row: start <= row < stop)[1:]:
            procedure = replaced(procedure, rows[row][0], _as_copy(procedure.step(rows[row][0])))
    return procedure


def _as_copy(step: Step) -> Step:
    """The step without its anchor or, if its caption shows its number, with another."""
    own = Target(TargetKind.ANCHOR, step.anchor)
    if all(span.target != own for span in step.spans):
        return structs.replace(step, anchor="")
    new = Target(TargetKind.ANCHOR, new_anchor())
    spans = (structs.replace(span, target=new) if span.target == own else span for span in spans_of(step))
    return with_spans(structs.replace(step, anchor=new.name), spans)
