"""The steps that BPMN's events and looping activities stand for."""

from __future__ import annotations

import re
from collections.abc import Iterator
from datetime import timedelta
from xml.etree.ElementTree import Element

import msgspec

from marshal_core.formats.bpmn.elements import children, expression, label_of, tag_of, text_of
from marshal_core.model.names import words
from marshal_core.model.procedures import Step, StepKind
from marshal_core.text.wording import duration_text

_DEFINITION = "EventDefinition"


def event_steps(event: Element) -> Iterator[Step]:
    """What an event asks of the reader, or tells them."""
    tag, label = tag_of(event), event_label(event)
    if tag == "intermediateCatchEvent" and not link_name(event):
        wording = label if words(label)[:1] == ("wait",) else f"Wait for {label or 'the event'}"
        yield Step(StepKind.WAIT, wording, seconds=_seconds(event))
    elif tag == "intermediateThrowEvent" and label and not link_name(event):
        yield Step(text=label)
    elif tag in ("startEvent", "endEvent") and words(label) not in ((), ("start",), ("end",)):
        yield Step(StepKind.NOTE, f"{'Starts' if tag == 'startEvent' else 'Ends'} with: {label}")


def event_label(event: Element) -> str:
    """An event's name, with the time or the condition that sets it off. Failing those, its kind."""
    label, seconds = label_of(event), _seconds(event)
    if seconds and label and tag_of(event) == "intermediateCatchEvent":
        return label  # The step holds the time.
    detail = duration_text(seconds) if seconds else " ".join(map(text_of, _definitions(event))).strip()
    if label and detail and detail not in label:
        return f"{label} ({detail})"
    return label or detail or trigger(event)[0]


def trigger(event: Element) -> tuple[str, str]:
    """An event's kind, such as "error", and which of that kind it is, if it says."""
    for definition in _definitions(event):
        kind = tag_of(definition).removesuffix(_DEFINITION)
        return kind, definition.get(f"{kind}Ref", "")
    return "", ""


def link_name(event: Element) -> str:
    """The name by which a link event pairs with another."""
    return next((label_of(link) or label_of(event) for link in children(event, "linkEventDefinition")), "")


def _definitions(event: Element) -> list[Element]:
    return [child for child in event if tag_of(child).endswith(_DEFINITION)]


def _seconds(event: Element) -> float | None:
    """A timer's duration. Months and years have no one length, and stay words."""
    written = "".join(expression(timer, "timeDuration") for timer in _definitions(event)).strip("\"'")
    in_days = re.sub(r"^P(\d{1,6})W$", lambda weeks: f"P{7 * int(weeks[1])}D", written.replace(",", "."))
    try:
        return max(msgspec.convert(in_days, timedelta).total_seconds(), 0) or None
    except msgspec.ValidationError:
        return None


def looped(step: Step, loop: Element, is_own: bool) -> Step:
    """An activity that repeats. In Marshal's own export, its name is the repeat's words.

    A repeat's condition is tested after each round, so one that is tested before stands under an if. A cap
    stays in the words: without a linked condition, `times` would be a count.
    """
    going, done = expression(loop, "loopCondition"), expression(loop, "completionCondition")
    count = expression(loop, "loopCardinality") or loop.get("loopMaximum", "")
    is_cap = bool(going or done) or (tag_of(loop) == "standardLoopCharacteristics" and not is_own)
    times = int(count) if count.isdecimal() and len(count) < 7 and not is_cap else None
    if is_own:
        text, body = step.text, step.children
    elif going or done:
        text, body = f"Repeat while {going}" if going else f"Repeat until {done}", (step,)
    elif tag_of(loop) == "standardLoopCharacteristics":
        text, body = "Repeat as needed", (step,)
    else:
        text, body = f"Repeat {count} times" if count else "Repeat for each item", (step,)
    if (
        is_cap
        and count
        and not (is_own and re.search(rf"(?i)\b(?:{re.escape(count)}|times|once|twice)\b", text))
    ):
        text += f", at most {count} times"
    repeat = Step(StepKind.REPEAT, text, times=times, children=body)
    if going and loop.get("testBefore") in ("true", "1"):
        return Step(StepKind.IF, f"If {going}", children=(repeat,))
    return repeat
