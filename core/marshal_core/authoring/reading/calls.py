"""A step that calls another procedure: "Perform Make the rack safe with pump A"."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from marshal_core.authoring.reading.casting import cast
from marshal_core.authoring.reading.inferring import Setting
from marshal_core.authoring.reading.readings import Reading
from marshal_core.authoring.reading.referring import span_of
from marshal_core.model.names import Ref
from marshal_core.model.procedures import Link, Step, StepKind
from marshal_core.model.wording import display
from marshal_core.text import english
from marshal_core.text.frames import Slot
from marshal_core.text.mentions import Sort
from marshal_core.text.sentences import Sentence
from marshal_core.text.titles import IDLE, Titles
from marshal_core.text.tokens import Span

_LONGEST_TITLE = 60
_AFTER_TITLE = ("", "with", "for", "on", "using")
_RESERVED = english.CONDITIONALS | english.NEGATIONS | {"except", "without", "or", "twice", "times"}


def call(setting: Setting, sentence: Sentence, start: int) -> Reading | None:
    """The procedure whose title or name begins there in the text, with what is given for its parameters."""
    scope = setting.scope
    tokens = [
        i for i, t in enumerate(sentence.tokens) if t.start >= start and t.is_word and t.stem not in IDLE
    ]
    titles = set(_titles(scope.lexicon.titles, sentence, tokens))
    # A step often repeats the title of its own procedure.
    titles -= {t for t in titles if not start and display(scope.ontology, t[1]) == setting.procedure.title}
    longest = max((length for length, _ in titles), default=0)
    if len(refs := [ref for length, ref in titles if length == longest]) != 1:
        return None
    ref, last = refs[0], tokens[longest - 1]
    choices = scope.ontology.procedures[ref.name].parameters
    slots = [Slot(choice.name, choice.categories, frozenset()) for choice in choices]
    mentions = scope.mentions(sentence, range(last + 1, len(sentence.tokens)))
    _, filled = cast(scope, slots, [m._replace(link="") for m in mentions if m.sort is not Sort.SEVERAL])
    # One call is not "for each pump", "with pump A and pump B" or "if required".
    rest = {
        sentence.word(i) for i in range(last + 1, len(sentence.tokens)) if i not in sentence.instance_names
    }
    if len(filled) < len(mentions) or not rest.isdisjoint(_RESERVED):
        return None
    # A parameter that both procedures have alike is handed on, unless the step says otherwise.
    arguments = [choice.name if scope.choices.get(choice.name) == choice else "" for choice in choices]
    spans = [Span(*sentence.extent(tokens[0], last), ref)]
    for index, mention in filled.items():
        listed = mention._replace(names=mention.names.intersection(choices[index].options) or mention.names)
        arguments[index] = setting.sole(listed, slots[index])
        spans += [span_of(sentence, mention, arguments[index])] if arguments[index] else []
    return Reading(Step(StepKind.CALL, links=(Link(ref.name, tuple(arguments)),)), tuple(spans))


def _titles(titles: Titles, sentence: Sentence, tokens: Sequence[int]) -> Iterator[tuple[int, Ref]]:
    """The procedures that the first tokens name, each with how many do."""
    said = tuple(sentence.tokens[index].stem for index in tokens[:_LONGEST_TITLE])
    for length in range(1, len(said) + 1):
        if (sentence.word(tokens[length]) if length < len(tokens) else "") in _AFTER_TITLE:
            yield from ((length, ref) for ref in titles.called(said[:length]))
