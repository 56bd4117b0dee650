"""The small lines under a step: how it was understood, its details, and its faults."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec import structs

from marshal_app.ui.panels.looks import FINDING_SYMBOLS
from marshal_app.ui.panels.procedures.looks import KINDS, STATUSES
from marshal_app.ui.widgets.text import shortened
from marshal_app.ui.widgets.theme import Tone
from marshal_core.model.assessment import Fault, Status
from marshal_core.model.findings import FindingKind
from marshal_core.model.messages import listed
from marshal_core.model.names import Kind, Ref
from marshal_core.model.ontology import Ontology
from marshal_core.model.procedures import UNNUMBERED, Basis, Step, StepKind, arguments_of
from marshal_core.model.slips import Slip
from marshal_core.text.grammar import capitalised
from marshal_core.text.roles import doer_of
from marshal_core.text.wording import (
    action_tail,
    action_text,
    display,
    duration_text,
    quantity_text,
    reading_text,
)

GAP = "  ·  "


class Caption(NamedTuple):
    """One small line under a step."""

    symbol: str
    tone: Tone
    pieces: tuple[str, ...]

    @property
    def text(self) -> str:
        return GAP.join(self.pieces)


UNREAD = Caption("dots-three", Tone.FAINT, ())


def role_title(variable: str) -> str:
    """A variable as a field is titled: "?spare_pump" is "spare pump"."""
    return variable[1:].replace("_", " ")


def understanding_text(ontology: Ontology, step: Step) -> str:
    """A step's `understanding` as one text, or else its kind."""
    said = ". ".join(caption.text for caption in understanding(ontology, step))
    return capitalised(said or KINDS[step.kind].title)


def understanding(
    ontology: Ontology, step: Step, doubted: bool = False, doer: str = ""
) -> tuple[Caption, ...]:
    """The captions that say how a step was understood, and its details. Plain text has none.

    A `doubted` reading awaits confirmation. `doer` did the step before, and is not named again.
    """
    phrase = reading_phrase(ontology, step) if step.text else ""
    pieces = tuple(filter(None, (phrase, *_details(ontology, step, doer))))
    symbol = KINDS[step.kind].symbol if phrase else "user" if step.actor else "sliders-horizontal"
    symbol = STATUSES[Status.ASSUMED].symbol if doubted else symbol
    captions = [Caption(symbol, Tone.MUTED, pieces)] if pieces else []
    if step.unread and step.basis is Basis.CONFIRMED:
        captions.append(Caption("circle-dashed", Tone.MUTED, (f"Not checked: {quoted(step.unread)}",)))
    elif step.unread:
        # The dotted line in the step shows the whole of each passage.
        unread = quoted([shortened(passage, 40) for passage in step.unread])
        captions.append(Caption("question", Tone.WARN, (f"Not understood: {unread}",)))
    return tuple(captions)


def verdict(fault: Fault) -> Caption:
    """The caption for a fault."""
    _, symbol, tone = STATUSES[Status.WAIVED if fault.waiver else Status.INVALID]
    if waiver := fault.waiver:
        return Caption(symbol, tone, (fault.message, f"Waived by {waiver.stamp.who}: {waiver.reason}"))
    return Caption("warning-circle", tone, (fault.message,))


def slip_caption(slip: Slip) -> Caption:
    return Caption(FINDING_SYMBOLS[FindingKind.SLIP], Tone.WARN, (slip.claim,))


def quoted(passages: Sequence[str]) -> str:
    return listed([f"“{passage}”" for passage in passages])


def reading_phrase(ontology: Ontology, step: Step) -> str:
    """What a step is taken to mean, as a plain phrase. Free text and remarks have none."""
    if step.kind in (StepKind.TEXT, StepKind.HEADING) and step.basis is Basis.CONFIRMED:
        return "Confirmed: changes nothing that is checked"
    if step.kind in (StepKind.TEXT, *UNNUMBERED) or step.text == KINDS[step.kind].title:
        return ""
    if step.kind is StepKind.ACTION and step.links and all(arguments_of(step)):
        first, *rest = (action_text(ontology, link, step.actor) for link in step.links)
        return "; then ".join([first, *(text[:1].lower() + text[1:] for text in rest)])
    if step.links or step.condition or step.times is not None:
        return reading_text(ontology, structs.replace(step, quantity=None, seconds=None))
    return KINDS[step.kind].title


def filled_in(ontology: Ontology, step: Step) -> str:
    """The arguments that the phrase leaves out, as a sentence: "By Ann, from the galley, hatch 2"."""
    links = step.links if step.kind is StepKind.ACTION else ()
    tails = dict.fromkeys(action_tail(ontology, link, step.actor) for link in links)
    return f"{capitalised(said)}." if (said := "; ".join(filter(None, tails))) else ""


def named_doer(ontology: Ontology, step: Step) -> str:
    """Whom a caption names: the step's actor, or else the doer of its first action that has one."""
    links = step.links if step.kind is StepKind.ACTION else ()
    return step.actor or next(filter(None, (doer_of(ontology, link) for link in links)), "")


def _details(ontology: Ontology, step: Step, doer_before: str) -> Iterator[str]:
    def named(name: str) -> str:
        return display(ontology, Ref(Kind.INSTANCE, name))

    if (doer := named_doer(ontology, step)) and doer != doer_before:
        yield f"by {named(doer)}"
    if tools := [named(tool) for tool in step.tools if tool not in arguments_of(step)]:
        yield f"with {', '.join(tools)}"
    if step.quantity and step.text:
        yield quantity_text(step.quantity)
    if step.seconds is not None and (step.text or step.kind is not StepKind.WAIT):
        yield duration_text(step.seconds)
    if step.witnessed:
        yield "second person"
