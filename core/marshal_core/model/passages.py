"""The passages of a procedure that are no steps: what to call them, and the outline without them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from msgspec import structs

from marshal_core.model.procedures import CONTENT, UNNUMBERED, Place, Step, StepKind, numbers, outline

PASSAGE_NOUNS = {StepKind.TEXT: "step", StepKind.PROSE: "paragraph", StepKind.CODE: "piece of code"}


def passage_names(steps: Sequence[Step]) -> dict[Place, str]:
    """What a sentence calls each passage: "step 3", "the heading “Safety”" or "a table after step 3"."""
    numbered, names, where = numbers(steps), {}, "at the start"
    for place, step in outline(steps):
        if numbered[place]:
            names[place] = f"step {numbered[place]}"
            where = f"after {names[place]}"
        elif step.kind in (StepKind.HEADING, StepKind.MATERIAL):
            names[place] = f"the {step.kind} {quoted(step.text)}"
            where = f"under {quoted(step.text)}" if step.kind is StepKind.HEADING else where
        else:
            names[place] = f"a {PASSAGE_NOUNS.get(step.kind, step.kind)} {where}"
    return names


def quoted(text: str, longest: int = 50) -> str:
    """The start of a text, on one line and in quotation marks."""
    text = " ".join(text[: 4 * longest].split())
    return f"“{text if len(text) <= longest else text[: longest - 1].rstrip() + '…'}”"


def has_steps(step: Step) -> bool:
    """Whether a step has steps under it, and not just other passages."""
    return any(child.kind not in UNNUMBERED or has_steps(child) for child in step.children)


def is_outside_the_work(step: Step) -> bool:
    """Whether it is prose, a material, a table, a figure or code, or a heading over no steps."""
    return step.kind in CONTENT or (step.kind is StepKind.HEADING and not has_steps(step))


def work_only(steps: Sequence[Step]) -> Iterator[Step]:
    """The steps, their notices and their headings, as a diagram shows them."""
    for step in steps:
        children = tuple(work_only(step.children))
        yield from children if is_outside_the_work(step) else [structs.replace(step, children=children)]
