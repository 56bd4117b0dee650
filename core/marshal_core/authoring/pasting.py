"""Pasted text with the formatting that it had in the program that it came from."""

from __future__ import annotations

from collections.abc import Iterable

from marshal_core.formats.documents.reader import steps_from_text
from marshal_core.model.procedures import Procedure, Step, StepKind, outline, replaced, with_spans
from marshal_core.model.spans import Span, Spans, joined, plain, sliced


def set_like(text: str, paragraphs: Iterable[Spans]) -> Spans:
    """A text, formatted wherever it has the words of these paragraphs, however it spaces or numbers them."""
    characters = [Span(character) for character in text]
    places = [at for at, character in enumerate(text) if not character.isspace()]
    solid, start = "".join(text.split()), 0
    for paragraph in paragraphs:
        owners = [span for span in paragraph for character in span.text if not character.isspace()]
        if owners and (found := solid.find("".join(plain(paragraph).split()), start)) >= 0:
            start = found + len(owners)
            for index, (at, owner) in enumerate(zip(places[found:start], owners, strict=True)):
                first = places[found + index - 1] + 1 if index and owners[index - 1] is owner else at
                characters[first : at + 1] = [
                    Span(c, owner.style, owner.target) for c in text[first : at + 1]
                ]
    return joined(characters)


def formatted_steps(spans: Spans) -> tuple[Step, ...]:
    """The steps in some formatted text, each with its own words' formatting. May raise MarshalError."""
    text, start = plain(spans), 0
    procedure = Procedure(steps=steps_from_text(text) if text.strip() else ())
    for place, step in outline(procedure.steps):
        if step.kind is not StepKind.CODE and not step.spans and (found := text.find(step.text, start)) >= 0:
            start = found + len(step.text)
            if (formatted := with_spans(step, sliced(spans, found, start))) != step:
                procedure = replaced(procedure, place, formatted)
    return procedure.steps
