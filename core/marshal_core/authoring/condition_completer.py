"""The conditions and effects that the words in a field could mean, with its things found by search."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cache, partial
from heapq import nsmallest
from itertools import islice, product

from marshal_core.model.facts import Parameter
from marshal_core.model.formulas import Formula
from marshal_core.model.names import Kind, Ref
from marshal_core.text.conditions import Conditions, clear
from marshal_core.text.english import FUNCTION_WORDS
from marshal_core.text.name_index import NameIndex
from marshal_core.text.nouns import spellings
from marshal_core.text.statements import Categories, Naming, PredicateMatch
from marshal_core.text.tokens import Token, name_words, tokenise

_LONGEST = 400
_MOST_SEARCHED, _MOST_FOR_A_PLACE = 60, 4
_EXAMPLE = 3.0  # the doubt of a thing that has not been typed


class ConditionCompleter:
    """A reader of conditions, or of effects, that may be only partly typed."""

    def __init__(
        self,
        name_index: NameIndex,
        variables: Sequence[Parameter] = (),
        effect: bool = False,
        units: bool = True,
    ) -> None:
        self.name_index, self.effect, self.units = name_index, effect, units
        self.variables = {variable.name: variable for variable in variables}

    def meanings(self, text: str) -> list[PredicateMatch]:
        """The likeliest first."""
        if len(text) > _LONGEST:
            return []
        words = _FieldWords(self.name_index, text, self.variables)
        return Conditions(words, self.effect, self.units).meanings(range(len(words.tokens)))

    def meaning(self, text: str) -> Formula | None:
        """What the words mean, if they leave no doubt."""
        found = clear(self.meanings(text))
        return found.formula if found else None


class _FieldWords:
    """The words in a field, as `Conditions` asks about them."""

    unfinished = True

    def __init__(self, name_index: NameIndex, text: str, variables: Mapping[str, Parameter]) -> None:
        self.ontology, self.text, self._instances = name_index.ontology, text, name_index[Kind.INSTANCE]
        self.tokens: Sequence[Token] = tokenise(text)
        self.variables: Mapping[str, Categories] = {name: each.categories for name, each in variables.items()}
        self._found = cache(self._search)

    def stems(self, token: Token) -> Collection[str]:
        return (token.stem,)

    def named(self, run: range) -> Naming | None:
        tokens = self.tokens[run.start : run.stop]
        if not (tokens[0].text[0].isalnum() and tokens[-1].is_word):
            return None
        said = tuple(token.word for token in tokens if token.text[0].isalnum())
        found = [
            # Where a variable and an instance are spelled alike, the variable is meant.
            (doubt - (name in self.variables) / 8, name)
            for name in (*self.variables, *self._found(said))
            for spelling in spellings(self.ontology, Ref(Kind.INSTANCE, name))
            if (doubt := _omitted(said, name_words(spelling), run.stop == len(self.tokens))) is not None
            and not (doubt and FUNCTION_WORDS.issuperset(said))
        ]
        return partial(self._fitting, sorted(found)) if found else None

    def unnamed(self, allowed: Categories) -> Sequence[tuple[float, str]]:
        return self._fitting(((_EXAMPLE, name) for name in self._examples(allowed)), allowed)

    def _search(self, said: tuple[str, ...]) -> list[str]:
        """Words that find nothing are not searched for again with more after them."""
        hopeless = said[1:] and not self._found(said[:-1])
        return [] if hopeless else self._instances.best(" ".join(said), _MOST_SEARCHED)

    def _examples(self, allowed: Categories) -> Iterator[str]:
        yield from self.variables
        for sub in sorted({sub for category in allowed for sub in self.ontology.subs(category)}):
            yield from nsmallest(_MOST_FOR_A_PLACE, self.ontology.members(sub))
        if not allowed:
            yield from self._instances.ordered[:_MOST_FOR_A_PLACE]

    def _fitting(self, found: Iterable[tuple[float, str]], allowed: Categories) -> list[tuple[float, str]]:
        return list(islice((pair for pair in found if self._fits(pair[1], allowed)), _MOST_FOR_A_PLACE))

    def _fits(self, name: str, allowed: Categories) -> bool:
        if (own := self.variables.get(name)) is None:
            return self.ontology.is_a(name, allowed)
        supers = self.ontology.supers
        return not (allowed and own) or any(
            a in supers(b) or b in supers(a) for a, b in product(own, allowed)
        )


def _omitted(said: Sequence[str], spelling: Sequence[str], unfinished: bool) -> float | None:
    """How many of a name's words were left out, if all that were said are in it, in order."""
    rest = iter(spelling)
    if not all(word in rest for word in said[:-1]):
        return None
    ends = [word for word in rest if word == said[-1] or (unfinished and word.startswith(said[-1]))]
    return len(spelling) - len(said) + (said[-1] not in ends) / 2 if ends else None
