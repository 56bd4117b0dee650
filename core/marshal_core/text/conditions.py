"""Conditions and effects in words, in a step or in a form: statements and comparisons, joined."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, product

from marshal_core.model.facts import NUMBER, Literal
from marshal_core.model.formulas import Compound, Formula, Quantified, Term, denial, walk
from marshal_core.text import english, quantities
from marshal_core.text.statements import PredicateMatch, Statements, Words, ranked
from marshal_core.text.units import may_be_unit
from marshal_core.text.wording import number_text


def _signs(phrases: dict[str, str]) -> dict[str, re.Pattern[str]]:
    return {sign: re.compile(rf"(?i)(?<![^\W\d])(?:{each})(?![^\W\d])") for sign, each in phrases.items()}


_COMPARISONS = _signs(quantities.BOUNDS | {"=": "equals|is(?: not)?|="})
_CHANGES = _signs(
    {
        "increase": "goes up by|increases by|rises by",
        "decrease": "goes down by|decreases by|falls by",
        "assign": "becomes|is|=",
    }
)


class Conditions:
    """Each method takes the indexes of the tokens to read.

    Without `units`, a number with a unit is not read: an action's needs and results cannot hold one.
    """

    def __init__(self, words: Words, effect: bool = False, units: bool = True) -> None:
        self._units = units and not effect
        self._text, self._tokens, self._effect = words.text, words.tokens, effect
        self._statements = Statements(words, effect)

    def meanings(self, tokens: Sequence[int]) -> list[PredicateMatch]:
        """The likeliest first."""
        found = [*self._comparisons(tokens), *self._statements.claims(tokens)]
        found = [meaning for meaning in found if not self._effect or _can_be_made_so(meaning.formula)]
        return ranked(found if any(m.complete for m in found) else [*self._joined(tokens), *found])

    def meaning(self, tokens: Sequence[int]) -> PredicateMatch | None:
        """All that the words claim, or nothing if any part of it is in doubt."""
        return clear(self.meanings(tokens))

    def fluent(self, tokens: Sequence[int]) -> PredicateMatch | None:
        """The function that "the pressure of tank 1" stands for."""
        return clear(self._statements.values(tokens))

    def _comparisons(self, tokens: Sequence[int]) -> Iterator[PredicateMatch]:
        if not tokens:
            return
        start, end = self._tokens[tokens[0]].start, self._tokens[tokens[-1]].end
        for sign, pattern in (_CHANGES if self._effect else _COMPARISONS).items():
            for found in pattern.finditer(self._text, start, end):
                left = [index for index in tokens if self._tokens[index].end <= found.start()]
                right = [index for index in tokens if self._tokens[index].start >= found.end()]
                plain = [index for index in left if self._word(index) != "not"]
                denied = (plain != left) != found[0].lower().endswith(" not")
                if values := self._statements.values(plain):
                    for value, (term, other) in product(values, self._operands(found.end(), end, right)):
                        formula = Compound(sign, (value.formula, term))
                        yield _both(denial(formula) if denied else formula, value, other)

    def _operands(self, start: int, end: int, tokens: Sequence[int]) -> list[tuple[Term, PredicateMatch]]:
        if (said := quantities.number(self._text[start:end])) is not None:
            literal = Literal(number_text(said[0]), NUMBER, unit=said[1])
            if literal.unit and not (self._units and may_be_unit(literal.unit)):
                return []
            return [(literal, PredicateMatch(Compound("and"), True, 0))]
        return [(value.formula, value) for value in self._statements.values(tokens)]

    def _joined(self, tokens: Sequence[int]) -> Iterator[PredicateMatch]:
        """ "And" binds more tightly than "or". With commas as well as both, it is anybody's guess."""
        said = {self._word(index) for index in tokens} & {"or", "and", ","}
        operator = "or" if "or" in said else "and"
        if not said or len(said) == 3 or (self._effect and operator == "or"):
            return
        groups = groupby(tokens, lambda index: self._word(index) in (operator, ","))
        *earlier, last = [list(part) for is_cut, part in groups if not is_cut] or [[]]
        # "Pump 1 and pump 2 are off" says the same of each.
        shared = next((last[at:] for at, index in enumerate(last) if self._word(index) in english.BE), [])
        parts = [self.meaning(part) or (self.meaning(part + shared) if shared else None) for part in earlier]
        if len(known := [part for part in parts if part]) == len(parts):
            for ending in self.meanings(last):
                formula = Compound(operator, tuple(part.formula for part in (*known, ending)))
                spans = tuple(span for part in (*known, ending) for span in part.spans)
                yield ending._replace(formula=formula, spans=spans) if known else ending

    def _word(self, index: int) -> str:
        return self._tokens[index].word


def _both(formula: Formula, one: PredicateMatch, other: PredicateMatch) -> PredicateMatch:
    return PredicateMatch(
        formula, one.complete and other.complete, one.doubt + other.doubt, one.spans + other.spans
    )


def clear(meanings: Sequence[PredicateMatch]) -> PredicateMatch | None:
    """The best of some ranked meanings, if it is beyond doubt."""
    found = [meaning for meaning in meanings if meaning.complete]
    # "The hatch is open" does not mean the hatch with the shortest name.
    sure = len(found) == 1 or (found and found[0].doubt < min(found[1].doubt, 1))
    return found[0] if sure else None


def _can_be_made_so(effect: Formula) -> bool:
    """Not so if it leaves a choice, as "some pump is off" and "the flow is not 5" do."""
    for part in walk(effect):
        match part:
            case Quantified("exists") | Compound("not", (Compound(),)):
                return False
    return True
