"""A step that calls another procedure: "Perform Make the rack safe with pump A"."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from marshal_core.model.names import Ref
from marshal_core.model.procedures import Link
from marshal_core.text import english
from marshal_core.text.discourse import Discourse, span_of
from marshal_core.text.mentions import Sort
from marshal_core.text.sentences import Sentence
from marshal_core.text.titles import IDLE, Titles
from marshal_core.text.tokens import Span
from marshal_core.text.wording import display

_LONGEST_TITLE = 60
_AFTER_TITLE = ("", "with", "for", "on", "using")
_IDLE = frozenset({*_AFTER_TITLE, *english.DEFINITE, "and"})


def called(
    discourse: Discourse, sentence: Sentence, start: int, own_title: str = ""
) -> tuple[Link, tuple[Span, ...]] | None:
    """The procedure whose title or name begins there in the text, if its parameters hold all the rest.

    A step often repeats the title of its own procedure, so that is no call without a verb before it.
    """
    scope = discourse.scope
    tokens = [
        i for i, t in enumerate(sentence.tokens) if t.start >= start and t.is_word and t.stem not in IDLE
    ]
    titles = set(_titles(scope.lexicon.titles, sentence, tokens))
    titles -= {t for t in titles if not start and display(scope.ontology, t[1]) == own_title}
    longest = max((length for length, _ in titles), default=0)
    if len(refs := [ref for length, ref in titles if length == longest]) != 1:
        return None
    ref, last = refs[0], tokens[longest - 1]
    choices, rest = scope.ontology.procedures[ref.name].parameters, range(last + 1, len(sentence.tokens))
    # A parameter that both procedures have alike is handed on, unless the step says otherwise.
    arguments = [choice.name if scope.choices.get(choice.name) == choice else "" for choice in choices]
    spans, free, taken = [Span(*sentence.extent(tokens[0], last), ref)], list(range(len(choices))), set[int]()
    for mention in scope.mentions(sentence, rest):
        fits = (
            i
            for i in free
            if mention.sort is Sort.PRONOUN or scope.fitting(mention.names, choices[i].categories)
        )
        if mention.several or (index := next(fits, None)) is None:
            return None
        free.remove(index)
        taken.update(mention.tokens)
        listed = mention._replace(names=mention.names.intersection(choices[index].options) or mention.names)
        arguments[index] = discourse.sole(listed, choices[index].categories)
        spans += [span_of(sentence, mention, arguments[index])] if arguments[index] else []
    left = (sentence.tokens[index] for index in rest if index not in taken)
    if any(token.word == "?" or (token.is_word and token.word not in _IDLE) for token in left):
        return None
    return Link(ref.name, tuple(arguments)), tuple(spans)


def _titles(titles: Titles, sentence: Sentence, tokens: Sequence[int]) -> Iterator[tuple[int, Ref]]:
    """The procedures that the first tokens name, each with how many do."""
    said = tuple(sentence.tokens[index].stem for index in tokens[:_LONGEST_TITLE])
    for length in range(1, len(said) + 1):
        if (sentence.word(tokens[length]) if length < len(tokens) else "") in _AFTER_TITLE:
            yield from ((length, ref) for ref in titles.called(said[:length]))
