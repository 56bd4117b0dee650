"""Finding words in procedures and replacing them, with all that each replacement would change."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import groupby, pairwise
from typing import NamedTuple

from msgspec import structs

from marshal_core.authoring.check_cache import CheckCache
from marshal_core.authoring.parts import Part, parts_of, set_alike, substituted, with_words, words_in
from marshal_core.authoring.reading.updates import meaning
from marshal_core.authoring.typing_buffer import reworded
from marshal_core.model.changes import SetProcedure
from marshal_core.model.draft import Change, Draft
from marshal_core.model.errors import ChangeError
from marshal_core.model.procedures import (
    NOTICES,
    Basis,
    Place,
    Procedure,
    Step,
    StepKind,
    all_spans,
    full_text,
    outline,
    replaced,
)
from marshal_core.model.spans import Span, Spans, Style, TargetKind, plain, sliced
from marshal_core.text.english import NEGATIONS, NUMERALS
from marshal_core.text.quantities import numbers, repeats, values

# A procedure's own words, besides its steps.
FIELDS = ("title", "purpose", "number", "owner")
_NUMBER = re.compile(r"[-−<>≤≥±~]?\s*[\d⁰¹²³⁴⁵⁶⁷⁸⁹¼½¾]+(?:[.,:/]\d+)*")
_ALIKE = {" ": "[ \u00a0\u202f]", "'": "['’]", "’": "['’]", "µ": "[µμ]", "μ": "[µμ]"}


class Search(NamedTuple):
    """The words to find. They are never a pattern, and any kind of space or apostrophe finds the others."""

    text: str
    match_case: bool = False
    whole_words: bool = False

    def within(self, text: str) -> list[tuple[int, int]]:
        return [found.span() for found in _pattern(self).finditer(text)]


@lru_cache(8)
def _pattern(search: Search) -> re.Pattern[str]:
    body = "".join(_ALIKE.get(character) or re.escape(character) for character in search.text) or "(?!)"
    # "5" is no whole word of "2.5".
    whole = rf"(?<!\w)(?<!\d[.,](?=\d)){body}(?!\w|(?<=\d)[.,]\d)"
    return re.compile(whole if search.whole_words else body, 0 if search.match_case else re.IGNORECASE)


class Replacement(NamedTuple):
    """What replacing does to one step, or to one of a procedure's `FIELDS`, whose text is then a step's."""

    procedure: str
    place: Place | str
    before: Step  # without its children
    after: Step
    hazards: tuple[str, ...]  # what changes besides the wording: "a number", "a warning"...


class Replace(Change, frozen=True):
    """Make some replacements in one procedure, unless what they replace has changed since."""

    name: str
    replacements: tuple[Replacement, ...]

    def apply(self, draft: Draft) -> None:
        procedure = draft.ontology.procedures.get(self.name, Procedure())
        passages = dict(_passages(procedure))
        for _, place, before, after, _ in self.replacements:
            if place not in passages or structs.replace(passages[place], children=()) != before:
                raise ChangeError(f"“{procedure.title or self.name}” has changed since it was searched.")
            procedure = _with(procedure, place, after)
        SetProcedure(self.name, procedure).apply(draft)


def changes_of(chosen: Iterable[Replacement]) -> list[Replace]:
    """The changes for replacements in the order that they were found. Pass them to one `History.do`."""
    return [Replace(name, tuple(own)) for name, own in groupby(chosen, lambda each: each.procedure)]


def replacements(
    checks: CheckCache, names: Iterable[str], search: Search, new: str | None
) -> Iterator[Replacement | None]:
    """What replacing would do in some procedures. Each changed step is read again, after those before it.

    With None as the new words, each step that has the words is given as it is. A None comes after each
    procedure, so that the caller can pause however rare the words are.
    """
    pattern = _pattern(search)
    for name in names:
        old = now = checks.ontology.procedures[name]
        for place, step in _passages(old):
            if not pattern.search(full_text(step)):
                continue
            after = before = structs.replace(step, children=())
            found = {part: stretches for part in parts_of(step) if (stretches := _found(step, part, search))}
            if new is not None:
                for part, stretches in found.items():
                    words = _replaced(words_in(step, part), stretches, search, new)
                    if part == "text" and isinstance(place, tuple):
                        after = reworded(checks, set(), (old, now), place, step.text, words)
                    else:
                        after = with_words(after, part, words)
            if found and (new is None or after != before):
                now = _with(now, place, after)
                yield Replacement(name, place, before, after, tuple(_hazards(before, after)))
        yield None


def _passages(procedure: Procedure) -> Iterator[tuple[Place | str, Step]]:
    yield from ((name, Step(text=getattr(procedure, name))) for name in FIELDS)
    yield from outline(procedure.steps)


def _with(procedure: Procedure, place: Place | str, step: Step) -> Procedure:
    if isinstance(place, str):
        return structs.replace(procedure, **{place: step.text})
    return replaced(procedure, place, structs.replace(step, children=procedure.step(place).children))


def _found(step: Step, part: Part, search: Search) -> list[tuple[int, int]]:
    """The number in a reference is Marshal's to write, and so is never found."""
    spans = words_in(step, part)
    return [each for each in search.within(plain(spans)) if not any(map(_is_number, sliced(spans, *each)))]


def _is_number(span: Span) -> bool:
    return span.target is not None and span.target.kind is TargetKind.ANCHOR and span.text[0].isdigit()


def _replaced(spans: Spans, stretches: Sequence[tuple[int, int]], search: Search, new: str) -> Spans:
    text = plain(spans)
    for start, stop in reversed(stretches):
        # The capital that opens a sentence stays, but "ml" never becomes "Ml".
        opens = search.text[0].islower() and text[start].isupper() and not text[:start].strip()[-1:].isalnum()
        cased = new[0].upper() + new[1:] if opens and re.match("[a-z]{3}", new) else new
        spans = substituted(spans, start, stop, set_alike(spans, start, stop, cased))
    return spans


def _hazards(before: Step, after: Step) -> Iterator[str]:
    if before == after:
        return
    if _stated(before) != _stated(after):
        yield "a number, a unit or a limit"
    if _linked(before) != _linked(after):
        yield "what it is linked to"
    elif before.basis is Basis.CONFIRMED and after.basis is not Basis.CONFIRMED:
        yield "a confirmed step"
    if _denials(before) != _denials(after):
        yield "a “not”"
    if before.kind in NOTICES or after.kind in NOTICES:
        yield f"a {before.kind if before.kind in NOTICES else after.kind}"
    if _code(before) != _code(after):
        yield "code"


def _stated(step: Step) -> tuple[object, ...]:
    text = full_text(step)
    said = [(value.quantity.unit, numbers(value.quantity)) for value in values(text)]
    spelt = [pair for pair in pairwise([*_words(step), ""]) if pair[0] in NUMERALS]
    times = found[2] if (found := repeats(text)) else None
    own = step.quantity and (step.quantity.unit, numbers(step.quantity))
    listed = step.material and (step.material.amount, step.material.part)
    return _NUMBER.findall(text), said, spelt, times, own, step.seconds, step.times, listed or None


def _linked(step: Step) -> tuple[object, ...]:
    targets = [t for spans in all_spans(step) for t, _ in groupby(spans, lambda span: span.target) if t]
    return meaning(step), step.actor, step.tools, step.material and step.material.term, targets


def _code(step: Step) -> list[str]:
    inline = [span.text for spans in all_spans(step) for span in spans if Style.CODE in span.style]
    return [step.text] if step.kind is StepKind.CODE else inline


def _denials(step: Step) -> int:
    return sum(word in NEGATIONS or word.endswith("n't") for word in _words(step))


def _words(step: Step) -> list[str]:
    return re.findall(r"[a-z']+", full_text(step).lower().replace("’", "'"))
