"""What a procedure has spoken of so far, which is what "the pump" and "it" point back to."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from heapq import nlargest

from marshal_core.model.names import Kind, Ref
from marshal_core.text import english
from marshal_core.text.mentions import Mention, Scope, Sort
from marshal_core.text.nouns import FEW, Names
from marshal_core.text.sentences import Sentence
from marshal_core.text.statements import Categories, Naming
from marshal_core.text.tokens import Span, Token

_MOST_REMEMBERED = 120
# A thing that an action only involves, as a rack is when its fan is unbolted, counts as so many steps older.
_INVOLVED = 2
_TIED, _MOST_TIES = 0.8, 8
_FADING = 5  # in steps
NEVER_NAMED = 0.7  # a distance between those of what was spoken of and of all else
_FURTHEST = 0.6  # of the distance of something that was never spoken of


@dataclass(frozen=True)
class Discourse:
    """`focus` is what the last action was done to, and `doers` who has worked so far, the latest first."""

    scope: Scope
    focus: tuple[str, ...] = ()
    doers: tuple[str, ...] = ()
    clock: int = 0
    spoken: Mapping[str, int] = field(
        default_factory=dict
    )  # when each last was, in the order that they came up

    def after(self, focus: Sequence[str], involved: Iterable[str] = (), doer: str = "") -> Discourse:
        clock, spoken = self.clock + 1, dict(self.spoken)
        for name, when in (
            *((name, clock - _INVOLVED) for name in involved),
            *((name, clock) for name in focus),
        ):
            spoken[name] = max(when, spoken.get(name, when))
        spoken.pop("", None)
        while len(spoken) > _MOST_REMEMBERED:
            del spoken[min(spoken, key=spoken.__getitem__)]
        return Discourse(
            self.scope, tuple(filter(None, focus)) or self.focus, self.by(doer).doers, clock, spoken
        )

    def by(self, doer: str) -> Discourse:
        """With somebody at work."""
        if not doer or self.doers[:1] == (doer,):
            return self
        return replace(self, doers=(doer, *(other for other in self.doers if other != doer)))

    def distance(self, name: str) -> float:
        """From 0, for what was just spoken of, to 1 for what never was."""
        return self._distances.get(name, 1.0)

    @cached_property
    def _distances(self) -> dict[str, float]:
        spoken = {
            name: _FURTHEST * (1 - math.exp((when - self.clock) / _FADING))
            for name, when in self.spoken.items()
        }
        return self._tied | dict.fromkeys(self.scope.choices, _FURTHEST / 2) | spoken

    @property
    def _tied(self) -> dict[str, float]:
        """What a fact ties to the latest things, as a filter's cover is to the filter."""
        about, found = self.scope.ontology.facts_about, dict[str, float]()
        latest = nlargest(_MOST_TIES, self.spoken, key=self.spoken.__getitem__)
        for rank, name in reversed(list(enumerate(latest))):
            facts = about(name) if len(about(name)) < FEW else ()
            found |= {other: _TIED + rank / 60 for fact in facts for other in fact.names}
        return found

    def sole(self, mention: Mention | None, categories: Categories) -> str:
        """What the words and the earlier steps alone give for a place, if that is just one thing."""
        scope = self.scope
        if mention and mention.sort is Sort.PRONOUN:
            people = mention.determiner not in ("it", "them")
            names: Names = scope.fitting(frozenset(self.doers[:1] if people else self.focus), categories)
        else:
            known = scope.fitting(frozenset({*self.spoken, *self.doers, *scope.choices}), categories)
            names = scope.fitting(mention.names, categories) if mention else known
            if len(names) > 1 and not (mention and mention.determiner in english.INDEFINITE):
                # A spare that has been fetched is not yet "the pump".
                names = frozenset(name for name in names & known if not scope.is_spare(name))
                names = names.intersection(self.focus) or names
        return min(names) if len(names) == 1 else ""


class StepWords:
    """A step's words, for reading a condition in them."""

    unfinished = False

    def __init__(self, text: str, sentence: Sentence, discourse: Discourse) -> None:
        self._sentence, self._discourse, self._scope = sentence, discourse, discourse.scope
        self.ontology, self.text = self._scope.ontology, text
        self.tokens: Sequence[Token] = sentence.tokens
        self.variables: Mapping[str, Categories] = {
            c.name: c.categories for c in self._scope.choices.values()
        }

    def stems(self, token: Token) -> Collection[str]:
        return (token.stem,)

    def named(self, run: range) -> Naming | None:
        sentence = self._sentence
        if sentence.content.issuperset(run) or (len(run) == 1 and sentence.word(run[0]) in english.PRONOUNS):
            mention, *others = self._scope.mentions(sentence, run)
            whole = len(mention.tokens) == len(run) and not others and not mention.several
            if whole and mention.sort in (Sort.NAMED, Sort.HINTED, Sort.PRONOUN):
                return partial(self._sole, mention)
        return None

    def unnamed(self, allowed: Categories) -> Sequence[tuple[float, str]]:
        return self._sole(None, allowed)

    def _sole(self, mention: Mention | None, allowed: Categories) -> Sequence[tuple[float, str]]:
        name = self._discourse.sole(mention, allowed)
        return [(0, name)] if name else []


def named_spans(scope: Scope, sentence: Sentence, tokens: Sequence[int]) -> tuple[Span, ...]:
    """The instances that some words name beyond doubt, whatever is said of them."""
    mentions = (m for m in scope.mentions(sentence, tokens) if m.sort is Sort.NAMED and len(m.names) == 1)
    return tuple(span_of(sentence, mention, min(mention.names)) for mention in mentions)


def span_of(sentence: Sentence, mention: Mention, name: str) -> Span:
    start, end = sentence.extent(min(mention.tokens), max(mention.tokens))
    return Span(start, end, Ref(Kind.INSTANCE, name))
