"""What could be typed next: the actions that can be done there, and then their arguments."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from heapq import nsmallest
from itertools import islice

from marshal_core.authoring.reading.context import Context
from marshal_core.authoring.reading.readings import Completion, Reading
from marshal_core.authoring.reading.unknowns import vacancy
from marshal_core.model.formulas import is_variable
from marshal_core.model.names import Kind, Ref
from marshal_core.model.procedures import REMARKS, Place, Procedure, StepKind, actor_of
from marshal_core.simulation.conditions import Binding
from marshal_core.simulation.state import TooMuch
from marshal_core.simulation.step_options import solutions
from marshal_core.text import english
from marshal_core.text.frames import Frame
from marshal_core.text.mentions import Mention, Sort
from marshal_core.text.nouns import spellings
from marshal_core.text.openers import opener
from marshal_core.text.tokens import Token, name_words, tokenise
from marshal_core.text.wording import display

MOST_OFFERED = 30
_MOST_WAYS = 500
_MOST_SCANNED = 2_000


def completions(
    text: str, context: Context, procedure: Procedure, place: Place, read: Callable[[str], Reading]
) -> list[Completion]:
    """For the text before the cursor. The longest run of its last words that begins a name is completed."""
    context = context._replace(discourse=context.discourse.by(actor_of(procedure, place[:-1])))
    tokens = tokenise(text)
    words = [token for token in tokens if token.is_word]
    tail = next((at for at in range(len(tokens), 0, -1) if not tokens[at - 1].is_word), 0)
    starts = [
        token.start for token in tokens[tail:][-5:] if not text[token.start - 1 : token.start].isalnum()
    ]
    if not words or words[-1].end < len(text):
        starts.append(len(text))
    found: list[Completion] = []
    for start in starts:
        start -= text[start - 1 : start] in ("?", "‹") and start > 0
        offered = (c for c in _offered(text, start, context, read) if c.text != text[start:].strip())
        found += [c for c in offered if all(c.ref != earlier.ref for earlier in found)]
        if found and (start == starts[-1] or not text[-1].isspace() or found[0].ref.kind is not Kind.ACTION):
            break
    return found[:MOST_OFFERED]


def _offered(text: str, start: int, context: Context, read: Callable[[str], Reading]) -> Iterator[Completion]:
    before, typed = text[:start], _Typed(context, text[start:])
    # The words that lead up to the next name are not yet part of what the step says.
    words = [
        t
        for t in tokenise(before)
        if t.word not in (*english.DETERMINERS, *english.PREPOSITIONS) or t.word in ("on", "off")
    ]
    reading, ontology = read(before[: words[-1].end] if words else before), context.discourse.scope.ontology
    step, tokens = reading.step, tokenise(before)
    actor_ends = max((s.end for s in reading.spans if s.start < 5 and s.ref.kind is Kind.INSTANCE), default=0)
    opening = opener(before) or opener(before, actor_ends + before[actor_ends:].startswith(":"))
    rest = [t for t in tokens if t.start >= actor_ends and t.is_word and not english.is_adverb(t.word)]
    if step.kind is StepKind.ACTION:
        choices = _arguments(
            context,
            context.discourse.scope.lexicon.frames.actions[step.links[-1].target],
            reading,
            tokens,
            typed,
        )
    elif opening and opening.kind is StepKind.CALL and not before[opening.end :].strip():
        choices = [(Ref(Kind.PROCEDURE, name), True) for name in sorted(ontology.procedures)]
        choices = [choice for choice in choices if typed.begins(choice[0])]
    elif step.kind in REMARKS:
        return
    elif not rest or before.rstrip().endswith(":"):
        subject = [s.ref.name for s in reading.spans if s.end == actor_ends]
        choices = _actions(
            context, step.actor or "".join(subject) or "".join(context.discourse.doers[:1]), typed
        )
    else:
        choices = [(ref, True) for ref in typed.instances(())] if len(typed.text.strip()) > 1 else []
    for ref, possible in choices:
        said = ref.name if is_variable(ref.name) else display(ontology, ref)
        capital = ref.kind is Kind.ACTION and (typed.text[:1].isupper() or not (tokens or typed.text))
        yield Completion(start, said[:1].upper() + said[1:] if capital else said, ref, possible)


class _Typed:
    """The words typed so far of a name. The last may be unfinished."""

    def __init__(self, context: Context, text: str) -> None:
        self.scope, self.text, self.words = context.discourse.scope, text, name_words(text)
        self.finished = bool(re.search(r"[\s_-]$", text))

    def begins(self, ref: Ref) -> bool:
        """Whether the words are a run of those in one of its names. An action's must be the first ones."""
        count, ontology = len(self.words), self.scope.ontology
        for own in map(name_words, (*spellings(ontology, ref), display(ontology, ref))):
            for at in range(1 if ref.kind is Kind.ACTION else max(1, len(own))):
                run = own[at : at + count]
                if self.finished and run == self.words and own[at + count :]:
                    return True
                if not self.finished and " ".join(run).startswith(" ".join(self.words)):
                    return True
        return False

    def instances(self, categories: tuple[str, ...]) -> list[Ref]:
        scope = self.scope
        own = [name for name in scope.choices if scope.is_a(name, categories)]
        pool = scope.nouns.starting(self.words, self.finished) if self.words else None
        names = scope.nouns.within(pool, categories)
        refs = (Ref(Kind.INSTANCE, name) for name in (*own, *nsmallest(_MOST_SCANNED, names)))
        return list(islice(filter(self.begins, refs), MOST_OFFERED))


def _actions(context: Context, actor: str, typed: _Typed) -> list[tuple[Ref, bool]]:
    def can_be_done(frame: Frame) -> bool:
        scope = context.discourse.scope
        given = {frame.agent: actor} if frame.agent is not None and scope.is_a(actor, ()) else {}
        fits = all(scope.is_a(actor, frame.slots[index].categories) for index in given)
        return fits and _ways(context, frame, given, 1) != []

    frames = context.discourse.scope.lexicon.frames.actions.values()
    return sorted(((f.ref, can_be_done(f)) for f in frames if typed.begins(f.ref)), key=lambda c: not c[1])


def _arguments(
    context: Context, frame: Frame, reading: Reading, tokens: Sequence[Token], typed: _Typed
) -> list[tuple[Ref, bool]]:
    step = reading.step
    named = {span.ref.name for span in reading.spans if span.ref.kind is Kind.INSTANCE}
    given = {
        i: name
        for i, name in enumerate(step.links[-1].arguments)
        if name in named or (frame.slots[i].agent and name in (step.actor, *context.discourse.doers))
    }
    last = next((token.word for token in reversed(tokens) if token.word not in english.DETERMINERS), "")
    ends_action = any(s.ref == frame.ref and s.end == tokens[-1].end for s in reading.spans)
    link = "" if ends_action else english.PREPOSITIONS.get(last, "")
    if not link and any(not frame.slots[index].agent for index in given) and not typed.words:
        return []
    likeliest = vacancy(frame, set(given), Mention((), Sort.UNKNOWN, role=link))
    free = [i for i, slot in enumerate(frame.slots) if i not in given and not slot.agent and i != likeliest]
    found: dict[Ref, bool] = {}
    for index in [likeliest, *free] if likeliest is not None else free:
        doable = _doable(context, frame, given, index)
        first = [Ref(Kind.INSTANCE, name) for name in doable or ()]
        first = [
            ref for ref in first if context.discourse.scope.is_a(ref.name, frame.slots[index].categories)
        ]
        for ref in (*filter(typed.begins, first), *typed.instances(frame.slots[index].categories)):
            found.setdefault(ref, doable is None or ref in first)
        if found:
            break
    return list(found.items())


def _doable(context: Context, frame: Frame, given: dict[int, str], index: int) -> list[str] | None:
    """What a slot can be for the action to be doable there, or None if that cannot be told."""
    ways = _ways(context, frame, given, _MOST_WAYS)
    if ways is None or len(ways) == _MOST_WAYS:
        return None
    values = {str(way[frame.slots[index].name]) for way in ways}
    return [
        *(name for name, value in context.situations[0].binding.items() if value in values),
        *sorted(values),
    ]


def _ways(context: Context, frame: Frame, given: dict[int, str], most: int) -> list[Binding] | None:
    action = context.discourse.scope.ontology.actions[frame.ref.name]
    if action.duration is None:
        for state, binding in context.situations[:1]:
            bound = {frame.slots[index].name: binding.get(name, name) for index, name in given.items()}
            free = [p for p in action.parameters + action.variables if p.name not in bound]
            with suppress(TooMuch):
                return list(islice(solutions(state, free, action.precondition, bound), most))
    return None
