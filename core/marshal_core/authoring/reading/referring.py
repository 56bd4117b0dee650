"""What the words of a step name, for reading its condition and for marking them."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from functools import partial

from marshal_core.authoring.reading.inferring import Setting
from marshal_core.model.names import Kind, Ref
from marshal_core.text import english
from marshal_core.text.frames import Slot
from marshal_core.text.mentions import Mention, Sort
from marshal_core.text.sentences import Sentence
from marshal_core.text.statements import Categories, Naming
from marshal_core.text.tokens import Span, Token


class StepWords:
    """Words such as "the pump" and "it" mean what the earlier steps spoke of."""

    unfinished = False

    def __init__(self, text: str, sentence: Sentence, setting: Setting) -> None:
        self._sentence, self._setting, self._scope = sentence, setting, setting.scope
        self.ontology, self.text = setting.scope.ontology, text
        self.tokens: Sequence[Token] = sentence.tokens
        self.variables: Mapping[str, Categories] = {
            c.name: c.categories for c in self._scope.choices.values()
        }

    def stems(self, token: Token) -> Collection[str]:
        return self._scope.lexicon.verbal(token)

    def named(self, run: range) -> Naming | None:
        sentence = self._sentence
        if sentence.content.issuperset(run) or (len(run) == 1 and sentence.word(run[0]) in english.PRONOUNS):
            mention, *others = self._scope.mentions(sentence, run)
            if mention.sort in (Sort.NAMED, Sort.PRONOUN) and not others:
                return partial(self._sole, mention)
        return None

    def unnamed(self, allowed: Categories) -> Sequence[tuple[float, str]]:
        return self._sole(None, allowed)

    def _sole(self, mention: Mention | None, allowed: Categories) -> Sequence[tuple[float, str]]:
        name = self._setting.sole(mention, Slot("", allowed, frozenset()))
        return [(0, name)] if name else []


def named_spans(setting: Setting, sentence: Sentence, tokens: Sequence[int]) -> tuple[Span, ...]:
    """The instances that some words name beyond doubt, whatever is said of them."""
    mentions = setting.scope.mentions(sentence, tokens)
    return tuple(span_of(sentence, m, min(m.names)) for m in mentions if len(m.names) == 1)


def span_of(sentence: Sentence, mention: Mention, name: str) -> Span:
    return Span(*sentence.extent(mention.first, mention.last), Ref(Kind.INSTANCE, name))
