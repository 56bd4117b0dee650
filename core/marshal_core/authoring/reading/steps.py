"""One step's text, read in its setting: who does it, and which kind of step it is."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from msgspec import structs

from marshal_core.authoring.reading.actions import ActionReader
from marshal_core.authoring.reading.calls import call
from marshal_core.authoring.reading.controls import ControlReader
from marshal_core.authoring.reading.inferring import Setting
from marshal_core.authoring.reading.readings import Reading
from marshal_core.authoring.reading.tagging import Tagger
from marshal_core.model.names import Kind, Ref
from marshal_core.model.procedures import REMARKS, Step, StepKind, outline
from marshal_core.model.wording import has_steps
from marshal_core.text.english import FUNCTION_WORDS, stems
from marshal_core.text.measures import amounts, measures
from marshal_core.text.mentions import Scope
from marshal_core.text.openers import Opener, opener, prefix
from marshal_core.text.sentences import Sentence
from marshal_core.text.tokens import Span

# An ontology may have an action that begins with the same word.
_ALSO_VERBS = frozenset({StepKind.VERIFY, StepKind.RECORD, StepKind.WAIT, StepKind.CALL})
_HEADINGS = frozenset(stems("purpose tools materials goal example tip hint optional"))
_LEAD_INS = frozenset(stems("step important"))
# Before a colon, these name a stage or a topic, and nobody who does it.
_TOPIC = re.compile(
    r".*(?:[ts]ion|sis|\w{3}ing)|(?:day|week|part|phase|stage) \w+"
    r"|safety|hazards?|critical|ppe|equipment|reagents?|storage|time|temperature|results?|waste",
    re.IGNORECASE,
)
_MOST_SEARCHED = 200  # steps, for who works in a procedure
_SUBJECT = re.compile(r"\s*([A-Z]\w*(?: [A-Z0-9]\w*)?) [a-z]+[^\Ws]s\b( (?:the|an?|it|them|each|all)\b)?")


class _Actor(NamedTuple):
    name: str = ""
    rest: int = 0  # where the text goes on
    spans: tuple[Span, ...] = ()


def read_step(text: str, setting: Setting, tagger: Tagger, frame: Step) -> Reading:
    """`frame` has the step's children, and its actor if that was set by hand."""
    actor = _prefixed(text, setting.scope)
    if actor is None:
        return Reading(Step(text=text, actor=frame.actor))
    # The prefix is blanked, so that the rest reads as a sentence and keeps its place in the text.
    body = " " * actor.rest + text[actor.rest :]
    sentence = setting.scope.lexicon.sentence(body)
    opening = opener(body)
    if opening is None and (found := _after_subject(body, sentence, setting.scope)):
        actor, opening = found
    frame = structs.replace(frame, actor=actor.name or frame.actor)
    step, spans, unknown = _read(body, sentence, opening, setting, tagger, frame)
    ordered = sorted({*actor.spans, *spans})
    apart = [span for at, span in enumerate(ordered) if all(s.end <= span.start for s in ordered[:at])]
    step = structs.replace(step, text=text, actor=step.actor or frame.actor)
    if step.kind is StepKind.TEXT and not step.actor:
        step = structs.replace(step, actor=_doer(text, setting))
    return Reading(step, tuple(apart), tuple(sorted(unknown, key=lambda word: word.start)))


def _read(
    text: str, sentence: Sentence, opening: Opener | None, setting: Setting, tagger: Tagger, frame: Step
) -> Reading:
    if opening and opening.kind in REMARKS:
        return Reading(Step(opening.kind))
    if opening and opening.kind is StepKind.CALL:
        if called := call(setting, sentence, opening.end):
            return called
        opening = None
    measured = measures(text, sentence, setting.scope.nouns)
    sentence.amounts = amounts(sentence, measured)
    action = ActionReader(text, sentence, setting, measured)
    if opening is None:
        reading = action.read(tagger, frame.actor)
        return reading if reading.step.links else call(setting, sentence, 0) or reading
    heads_others = has_steps(frame) or text.rstrip().endswith(":")
    control = ControlReader(text, sentence, setting, measured).read(opening, heads_others)
    claims = control.step.condition and text[opening.end :].lower().split()[:1] == ["that"]
    if (
        opening.kind in _ALSO_VERBS
        and not claims
        and (reading := action.read(tagger, frame.actor)).step.links
    ):
        return reading
    return control


def _prefixed(text: str, scope: Scope) -> _Actor | None:
    """Whom the text begins with, as in "EV1: ...". None after a heading such as "Tools:"."""
    if (found := prefix(text)) is None or opener(text):
        return _Actor()
    start, end, rest = found
    sentence = scope.lexicon.sentence(text[start:end])
    tokens = sentence.tokens
    if not tokens or (0 in sentence.verbs and (0, len(tokens)) not in sentence.name_spans):
        return _Actor()
    if tokens[0].stem in _HEADINGS | _LEAD_INS and not sentence.name_spans:
        return _Actor(rest=rest) if tokens[0].stem in _LEAD_INS else None
    if len(names := scope.named(sentence, range(len(tokens)))) == 1:
        return _Actor(min(names), rest, (Span(start, end, Ref(Kind.INSTANCE, min(names))),))
    plain = len(tokens) == len(sentence.content) < 4 and text[end:rest].strip()[0] in ":]"
    # "Buffer A: 5 mL" gives nobody an order.
    if plain and text[rest : rest + 1].isalpha() and not _TOPIC.fullmatch(name := text[start:end].strip()):
        return _Actor(name, rest)
    return _Actor()


def _doer(text: str, setting: Setting) -> str:
    """As in "Sally receives the box". "Ethanol removes the salt" reads alike, so grammar is not enough."""
    if not (found := _SUBJECT.match(text)) or found[1].split()[0].lower() in FUNCTION_WORDS:
        return ""
    sentence = setting.scope.lexicon.sentence(found[1])
    names = setting.scope.named(sentence, range(len(sentence.tokens)))
    name, above = min(names) if len(names) == 1 else found[1], setting.place[:-1]
    if found[2] and above and setting.procedure.step(above).kind is StepKind.PARALLEL:
        return name
    others = [
        s for place, s in islice(outline(setting.procedure.steps), _MOST_SEARCHED) if place != setting.place
    ]
    return name if any(step.actor == name for step in others) or found[1] in _side_by_side(others) else ""


def _side_by_side(steps: Iterable[Step]) -> Iterator[str]:
    """Who works in parallel, also where those steps are yet to be read, as in an import."""
    for step in steps:
        opening = opener(step.text) if step.children else None
        if StepKind.PARALLEL in (step.kind, opening and opening.kind):
            subjects = filter(None, (_SUBJECT.match(child.text) for child in step.children))
            yield from (found[1] for found in subjects if found[2])


def _after_subject(text: str, sentence: Sentence, scope: Scope) -> tuple[_Actor, Opener] | None:
    """As in "EV1 verifies that..."."""
    first = 1 if sentence.word(0) == "the" else 0
    last = next((end - 1 for start, end in sentence.name_spans if start == first), None)
    if last is None or len(names := scope.named(sentence, range(first, last + 1))) != 1:
        return None
    opening = opener(text, sentence.tokens[last].end)
    # In "Oxygen check valve is...", the word is part of a name.
    if opening is None or opening.kind not in _ALSO_VERBS or last + 1 in sentence.category_names:
        return None
    return _Actor(
        min(names), 0, (Span(*sentence.extent(first, last), Ref(Kind.INSTANCE, min(names))),)
    ), opening
