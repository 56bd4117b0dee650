"""Whether a step's links account for every one of its words. It needs no model, so every machine agrees."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from marshal_core.model.formulas import Formula, denial, walk
from marshal_core.model.names import Kind, Ref
from marshal_core.model.passages import has_steps
from marshal_core.model.procedures import (
    REMARKS,
    Basis,
    Choice,
    Link,
    Step,
    StepKind,
    arguments_of,
    outline,
    targets_of,
)
from marshal_core.model.spans import Style
from marshal_core.text import english
from marshal_core.text.calls import called
from marshal_core.text.clauses import Clause, Mood
from marshal_core.text.controls import ControlReader
from marshal_core.text.discourse import Discourse
from marshal_core.text.frames import Frame
from marshal_core.text.lexicon import Lexicon
from marshal_core.text.limits import value_account
from marshal_core.text.matching import left_over, said_name
from marshal_core.text.mentions import Mention, Scope, Sort
from marshal_core.text.parsing import LONGEST_STEP, Parse, parse
from marshal_core.text.tokens import name_stems
from marshal_core.text.wording import condition_text, display

# No word holds these, and they may mean anything: ~~struck out~~, ❌, →.
# The titles that forms give to the section with the steps.
_ONLY_A_TITLE = re.compile(
    r"(?i)(?:\d+(?:\.\d+)*\.?\s+)?(?:procedure|method|protocol|step|instruction)s?:?\s*"
)
_SYMBOLS = re.compile(r"[^\w\s.,;:!?()\[\]'’‘\"“”«»‹›#&+*`/°%±×·⋅<>=≤≥^✓✔√\u0300-\u036f‐‑–—−-]+")
_STEERING = frozenset.union(
    english.NEGATIONS,
    english.SUBORDINATORS,
    english.MODALS,
    english.HEDGES,
    english.SEVERAL,
    {"or", "either", "any", "else", "otherwise", "repeat", "following", "below", "instead", "alternatively"},
)


class Account(NamedTuple):
    """What a step's words say beyond its links, or against them."""

    unaccounted: tuple[str, ...] = ()
    contradiction: str = ""  # the rest of a sentence that begins "Step 3 "
    # What each mention in free text or an unread passage may mean. An empty set points back, as "it" does.
    things: tuple[frozenset[str], ...] = ()
    steers: bool = False  # whether, as a heading, it may say whether or how often the steps under it are done


def account(lexicon: Lexicon, parameters: Sequence[Choice], step: Step) -> Account:
    if step.kind in REMARKS or not step.text.strip():
        return Account()
    scope = Scope(lexicon, parameters)
    if len(step.text) > LONGEST_STEP:
        return Account((step.text,), things=things_named(scope, step.text), steers=True)
    found = account_of(scope, parse(scope, step.text), step)
    is_struck = any(span.style & Style.STRIKE and span.text.strip() for span in step.spans)
    if is_struck and (step.links or step.condition or step.quantity):
        return found._replace(contradiction="has words that are struck through, but still count. Delete them")
    return found


def account_of(scope: Scope, said: Parse, step: Step) -> Account:
    """As `account`, for words that have been parsed."""
    if said.listed and step.kind is StepKind.ACTION and step.links == (said.listed,) and not said.actor.name:
        return Account()
    loose, contradiction = value_account(said.text, said.measures, step)
    if said.actor.name and not scope.is_a(said.actor.name, ()):  # "Obsolete:" looks just like "Tom:".
        loose = (said.actor.name, *loose)
    if step.kind is StepKind.ACTION and targets_of(step):
        words, opposed = _of_actions(scope, said, step)
        things = tuple(each for passage in step.unread for each in _things_in(scope, said, passage))
        return Account((*words, *loose, *symbols(said.text)), opposed or contradiction, things)
    if step.kind is StepKind.CALL and step.links:
        return Account(() if _is_that_call(scope, said, step) else (step.text,))
    if step.kind in (StepKind.TEXT, StepKind.HEADING, StepKind.ACTION):
        free = _of_heading(scope, said, step)
        return Account(free, contradiction, _things(said), bool(free) and _steers(said))
    words, opposed = _of_control(scope, said, step)
    is_linked = step.condition or (step.quantity and step.quantity.fluent)
    return Account((*words, *loose), opposed or contradiction, () if is_linked else _things(said))


def things_named(scope: Scope, text: str) -> tuple[frozenset[str], ...]:
    pieces = (text[at : at + LONGEST_STEP] for at in range(0, len(text), LONGEST_STEP - 100))
    return tuple(dict.fromkeys(each for piece in pieces for each in _things(parse(scope, piece))))


def _things_in(scope: Scope, said: Parse, passage: str) -> tuple[frozenset[str], ...]:
    """Only a clause of its own can do something to the thing at hand. A stray noun cannot."""
    is_a_clause = any(said.passage(clause.own) == passage for clause in said.clauses)
    return tuple(each for each in things_named(scope, passage) if each or is_a_clause)


def symbols(text: str) -> list[str]:
    return _SYMBOLS.findall(text)


def is_temporary(scope: Scope, said: Parse, frame: Frame) -> bool:
    """As "Power it off for 5 seconds" is: the step ends with the opposite of what its action does."""
    return said.measures.seconds is not None and _lasts(said) and scope.lexicon.frames.is_reversible(frame)


def _lasts(said: Parse) -> bool:
    return any(said.sentence.word(index - 1) == "for" for index in said.measures.tokens)


def _things(said: Parse) -> tuple[frozenset[str], ...]:
    found: list[frozenset[str]] = []
    for clause in said.clauses:
        named = [m.names for m in clause.mentions if m.names and (m.sort is Sort.NAMED or m.role != "of")]
        objects = [m for m in clause.mentions if m.role != "by"]
        # What an order without a noun acts on is the thing at hand: "Turn it back on", "Reset".
        points_back = any(m.determiner in ("it", "them", "its", "their", "that") for m in objects) or (
            not objects and clause.mood is not Mood.ASIDE
        )
        found += [*named, *([frozenset[str]()] if points_back else [])]
    return tuple(dict.fromkeys(found))


def _of_actions(scope: Scope, said: Parse, step: Step) -> tuple[list[str], str]:
    frames, targets = scope.lexicon.frames.actions, {*targets_of(step)}
    if step.basis is Basis.ASSUMED and targets.isdisjoint(scope.lexicon.frames.modelled):
        return [step.text], ""  # Plain actions come from the tagger's clauses, which need not be these.
    orders = [c for c in said.clauses if c.mood is Mood.ORDER and said.passage(c.own) not in step.unread]
    if len(orders) != len(step.links) or not all(link.target in frames for link in step.links):
        return [step.text], _denied(scope, said, step)
    words = [said.passage(clause.own) for clause in said.clauses if clause not in orders]
    words += said.passages(said.measures.sizes)  # Nothing says that wrench 1 is "the 10 mm wrench".
    contradictions: list[str] = []
    for clause, link in zip(orders, step.links, strict=True):
        frame = frames[link.target]
        if len(link.arguments) != len(frame.slots):
            return [step.text], ""
        words += said.passages(
            left_over(scope, said, clause, frame, link.arguments, (*step.tools, step.actor))
        )
        valued = said.measures.values and scope.lexicon.frames.is_reversible(frame)
        if valued or is_temporary(scope, said, frame) or (said.measures.times or 1) > 1:
            words += said.passages(said.measures.tokens)
        if (
            said.actor.name
            and frame.agent is not None
            and link.arguments[frame.agent] not in ("", said.actor.name)
        ):
            words.append(said.actor.name)
        contradictions += _contradictions(scope, said, clause, frame, link, step.basis)
    return words, next(iter(contradictions), "")


def _contradictions(
    scope: Scope, said: Parse, clause: Clause, frame: Frame, link: Link, basis: Basis
) -> Iterator[str]:
    frames, ontology = scope.lexicon.frames, scope.ontology
    if clause.verb and not said_name(scope, said, clause, frame, link.arguments):
        for other in frames.by_verb.get(said.sentence.tokens[clause.verb[0]].stem, ()):
            alike = [slot.categories for slot in other.slots] == [slot.categories for slot in frame.slots]
            if alike and other.undoes(frame) and not left_over(scope, said, clause, other, link.arguments):
                words, linked = display(ontology, other.ref), display(ontology, frame.ref)
                yield f"says “{words}”, but is linked to “{linked}”"
        # The ontology need not have the opposite action.
        opposite = _with_opposite_names(frame)
        if (found := said_name(scope, said, clause, opposite, link.arguments)) and not left_over(
            scope, said, clause, opposite, link.arguments
        ):
            words = " ".join(said.sentence.word(index) for index in found)
            yield f"says “{words}”, but is linked to “{display(ontology, frame.ref)}”"
    if frame.patient is None or basis is Basis.CONFIRMED or not (own := link.arguments[frame.patient]):
        return
    if not any(own in mention.names or scope.options(own) <= mention.names for mention in clause.mentions):
        for mention in clause.mentions:
            if _names_another(scope, mention, frame.slots[frame.patient].categories, link.arguments):
                linked = display(ontology, Ref(Kind.INSTANCE, own))
                yield f"names “{said.passage(mention.tokens)}”, but is linked to {linked}"


def _with_opposite_names(frame: Frame) -> Frame:
    """The frame of "power off" spelled "power on". One whose name ends otherwise gets no spelling."""
    pairs = [name_stems(pair) for pair in english.OPPOSITE_STATES]
    ends = ((said, pair) for said in frame.spellings for pair in pairs if said[1:] and said[-1] in pair)
    opposites = ((*said[:-1], other) for said, pair in ends for other in pair if other != said[-1])
    return frame._replace(spellings=tuple(opposites))


def _names_another(
    scope: Scope, mention: Mention, categories: tuple[str, ...], arguments: Sequence[str]
) -> bool:
    sole = mention.sort is Sort.NAMED and len(mention.names) == 1 and len(mention.tokens) > 1
    return sole and not mention.role and bool(scope.fitting(mention.names.difference(arguments), categories))


def _denied(scope: Scope, said: Parse, step: Step) -> str:
    """As when "Do not open the valve" is linked to opening it."""
    sentence, frames = said.sentence, scope.lexicon.frames
    if len(said.clauses) == 1 and sentence.word(sentence.word(0) == "do") in ("not", "never"):
        verb = min(sentence.content, default=-1)
        for frame in frames.by_verb.get(sentence.verbs.get(verb, ""), ()):
            if frame.ref.name in targets_of(step):
                return f"forbids “{display(scope.ontology, frame.ref)}”, but is linked to it"
    return ""


def _is_that_call(scope: Scope, said: Parse, step: Step) -> bool:
    link, opening = step.links[0], said.opener
    discourse = Discourse(scope).after(link.arguments)
    starts = {0, opening.end if opening and opening.kind is StepKind.CALL else 0}
    found = filter(None, (called(discourse, said.sentence, start) for start in starts))
    return any(
        read.target == link.target
        and all(a in ("", b) for a, b in zip(read.arguments, link.arguments, strict=False))
        for read, _ in found
    )


def _of_control(scope: Scope, said: Parse, step: Step) -> tuple[list[str], str]:
    """The words are read again, with the stored condition's things as all that was spoken of."""
    claim, opening = _claim(step), said.opener
    if claim == (None, None, None) and step.kind not in (StepKind.ELSE, StepKind.PARALLEL):
        # Nothing is linked, and checking says so. But a wait needs only its time to be valid.
        rest = [i for i, t in enumerate(said.sentence.tokens) if opening and t.start >= opening.end]
        words = [i for i in rest if said.sentence.is_content(i) and i not in said.measures.tokens]
        return (said.passages(words) if opening else [step.text]) if step.kind is StepKind.WAIT else [], ""
    if opening is None or opening.kind is not step.kind:
        return [*_of_heading(scope, said, step)] if step.kind is StepKind.PARALLEL else [step.text], ""
    terms = [t for part in claim[:2] for t in walk(part or "") if isinstance(t, str) and scope.is_a(t, ())]
    reader = ControlReader(said.text, said.sentence, Discourse(scope).after(terms), said.measures)
    read = reader.read(opening, has_children=False).step
    if read.kind is step.kind and _claim(read) == claim:
        return [], ""
    if read.condition and step.condition == denial(read.condition):
        words_say = condition_text(scope.ontology, read.condition)
        return [step.text], f"says that {words_say}, but is linked to the opposite"
    return [step.text], ""


def _claim(step: Step) -> tuple[Formula | None, Formula | None, int | None]:
    return step.condition, step.quantity.fluent if step.quantity else None, step.times


def _of_heading(scope: Scope, said: Parse, step: Step) -> tuple[str, ...]:
    """A heading is accounted for if it has only the words of the actions and things under it."""
    if not has_steps(step):
        return (step.text,)
    under = [each for _, each in outline(step.children)]
    known = {*english.DEFINITE, "and", "of", *_words_of(scope, [step, *under])}
    tokens = said.sentence.tokens
    words = [i for i, t in enumerate(tokens) if t.is_word and t.stem not in known and t.word not in known]
    if step.kind is StepKind.HEADING and _ONLY_A_TITLE.fullmatch(step.text):
        return ()
    return (*said.passages(words), *symbols(said.text))


def _words_of(scope: Scope, steps: Iterable[Step]) -> Iterator[str]:
    frames = scope.lexicon.frames.actions
    for step in steps:
        yield from name_stems(step.actor)
        for name in targets_of(step):
            yield from (word for said in frames[name].spellings for word in said) if name in frames else ()
        for argument in arguments_of(step):
            yield from scope.words_of(argument)


def _steers(said: Parse) -> bool:
    sentence = said.sentence
    words = [t.word for i, t in enumerate(sentence.tokens) if i not in sentence.instance_names]
    leads = sentence.word(0) in english.PREPOSITIONS and not sentence.name_spans
    counted = said.measures.times is not None
    return leads or counted or "?" in words or not _STEERING.isdisjoint(words)
