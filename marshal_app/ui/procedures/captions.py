"""The small lines under a step: how it was understood, its details, and its faults."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple

from marshal_app.ui.procedures.looks import KINDS, STATUSES
from marshal_app.ui.widgets.theme import Tone
from marshal_core.model.assessment import Fault, Status
from marshal_core.model.facts import Parameter
from marshal_core.model.grammar import capitalised
from marshal_core.model.names import Kind, Ref
from marshal_core.model.ontology import Ontology
from marshal_core.model.procedures import REMARKS, Link, Step, StepKind, arguments_of
from marshal_core.model.wording import condition_text, display, duration_text, quantity_text

GAP = "  ·  "


class Piece(NamedTuple):
    text: str
    argument: str = ""  # the instance, where the piece is one of the step's arguments


class Caption(NamedTuple):
    symbol: str
    tone: Tone
    pieces: tuple[Piece, ...]

    @property
    def text(self) -> str:
        return GAP.join(piece.text for piece in self.pieces)


def parameters_of(ontology: Ontology, kind: StepKind, target: str) -> Sequence[Parameter]:
    """What an action, or a procedure that is called, takes."""
    if kind is StepKind.ACTION and (action := ontology.actions.get(target)):
        return action.parameters
    if kind is StepKind.CALL and (called := ontology.procedures.get(target)):
        return [Parameter(choice.name, choice.categories) for choice in called.parameters]
    return ()


def role_title(variable: str) -> str:
    return variable[1:].replace("_", " ")


def understanding(ontology: Ontology, step: Step) -> tuple[Caption, ...]:
    """Nothing for plain text. A step that is worded from its links has only its details."""
    links = list(_links(ontology, step)) if step.text else []
    pieces = (*links, *map(Piece, _details(ontology, step, linked=bool(links))))
    symbol = KINDS[step.kind].symbol if links else "user" if step.actor else "sliders-horizontal"
    return (Caption(symbol, Tone.MUTED, pieces),) if pieces else ()


def verdict(fault: Fault) -> Caption:
    _, symbol, tone = STATUSES[Status.WAIVED if fault.waiver else Status.INVALID]
    if waiver := fault.waiver:
        pieces = Piece(fault.message), Piece(f"Waived by {waiver.stamp.who}: {waiver.reason}")
        return Caption(symbol, tone, pieces)
    return Caption("warning-circle", tone, (Piece(fault.message),))


def _links(ontology: Ontology, step: Step) -> Iterator[Piece]:
    if step.kind in (StepKind.ACTION, StepKind.CALL):
        kind = Kind.ACTION if step.kind is StepKind.ACTION else Kind.PROCEDURE
        for link in step.links or (Link(""),):
            yield Piece(
                capitalised(display(ontology, Ref(kind, link.target))) if link.target else f"Which {kind}?"
            )
            for parameter, argument in zip_longest(
                parameters_of(ontology, step.kind, link.target), link.arguments
            ):
                if argument:
                    yield Piece(display(ontology, Ref(Kind.INSTANCE, argument)), argument)
                elif parameter:
                    yield Piece(f"{role_title(parameter.name)}?")
    elif step.kind not in (StepKind.TEXT, *REMARKS) and step.text != KINDS[step.kind].title:
        yield Piece(KINDS[step.kind].title)
        if step.times is not None:
            yield Piece(f"{'at most ' if step.condition else ''}{step.times} ×")
        if step.condition:
            until = "until " if step.kind in (StepKind.WAIT, StepKind.REPEAT) else ""
            yield Piece(until + condition_text(ontology, step.condition))


def _details(ontology: Ontology, step: Step, linked: bool) -> Iterator[str]:
    def named(name: str) -> str:
        return display(ontology, Ref(Kind.INSTANCE, name))

    if step.actor and not (linked and step.actor in arguments_of(step)):
        yield f"by {named(step.actor)}"
    if tools := [named(tool) for tool in step.tools if tool not in arguments_of(step)]:
        yield f"with {', '.join(tools)}"
    if step.quantity and step.text:
        yield quantity_text(step.quantity)
    if step.seconds is not None and (step.text or step.kind is not StepKind.WAIT):
        yield duration_text(step.seconds)
