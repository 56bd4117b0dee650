"""What the Rules stage shows of the selected rule."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from textwrap import shorten

from PySide6.QtWidgets import QLayout, QWidget

from marshal_app.ui.session.selection import Caret
from marshal_app.ui.session.session import Session
from marshal_app.ui.widgets.controls import Part, column, row, section
from marshal_app.ui.widgets.sentences import WideButton
from marshal_app.ui.widgets.text import Label, Paragraph
from marshal_app.ui.widgets.theme import XS, L
from marshal_core.authoring.rules import ProposedRule, Sighting
from marshal_core.model.messages import counted
from marshal_core.model.procedures import Place, numbers
from marshal_core.model.records import Verdict
from marshal_core.text.wording import step_text

_MOST_EXCEPTIONS, _MOST_EXAMPLES, _MOST_COMPARED = 20, 4, 100
_LONGEST = 400  # characters of a step
_DECIDED = {
    Verdict.ACCEPTED: "You require this, so Marshal checks it in every procedure.",
    Verdict.DISMISSED: "You declined this, so Marshal does not check it.",
}


def rule_details(
    session: Session, rule: ProposedRule, verdict: Verdict | None, buttons: Sequence[Part]
) -> QLayout:
    """The question with its answers, then the procedures that break the rule, and some that keep it."""
    parts: list[Part] = [Paragraph(rule.summary + ("" if verdict else " Require it?"), "heading")]
    if verdict in _DECIDED:
        parts.append(Paragraph(_DECIDED[verdict], "muted"))
    elif rule.exceptions:
        parts.append(Paragraph("If you do, the exceptions show as faults, to repair or to waive.", "muted"))
    parts = [column(*parts, row(*buttons, None))]
    # Copies of one passage would all show the same.
    examples = list({_steps(session, each): each for each in rule.support[:_MOST_COMPARED]}.values())
    for caption, total, shown in (
        (
            counted(len(rule.exceptions), "exception"),
            len(rule.exceptions),
            rule.exceptions[:_MOST_EXCEPTIONS],
        ),
        (f"Kept in {counted(len(rule.support), 'procedure')}", len(rule.support), examples[:_MOST_EXAMPLES]),
    ):
        if shown:
            more = [Label(f"and {total - len(shown):,} more", "aside")] if total > len(shown) else []
            parts.append(section(caption, *(_quotation(session, each) for each in shown), *more))
    return column(*parts, gap=L)


def _quotation(session: Session, sighting: Sighting) -> QWidget:
    name = sighting.procedure
    title, numbered = (
        session.titles(name),
        numbers(session.ontology.procedures[name].steps),
    )
    lines = (
        Paragraph(shorten(f"{numbered[place]}. {text}", _LONGEST, placeholder="…"))
        for place, text in zip(_places(sighting), _steps(session, sighting), strict=True)
    )
    contents = column(Paragraph(title, "aside"), *lines, gap=XS // 2)
    return WideButton(title, contents, partial(session.reveal, Caret(name, sighting.place)))


def _places(sighting: Sighting) -> list[Place]:
    return sorted({sighting.cause or sighting.place, sighting.place})


def _steps(session: Session, sighting: Sighting) -> tuple[str, ...]:
    procedure = session.ontology.procedures[sighting.procedure]
    return tuple(step_text(session.ontology, procedure.step(place)) for place in _places(sighting))
