"""The conditions and effects that some typed words could mean, the likeliest first."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial
from heapq import nsmallest
from itertools import islice, permutations, product
from typing import NamedTuple

from marshal_app.ui.catalogue import Catalogue
from marshal_core.model.facts import NUMBER, Literal, Parameter
from marshal_core.model.formulas import Atom, Compound, Formula, Member, Term
from marshal_core.model.names import Kind, Ref, words
from marshal_core.model.wording import condition_text

_FILLER = frozenset(words("the a an is are be been has have does do of to and that in on at with by for"))
DENIAL = re.compile(r"\b(?:no longer|not|never)\b|n['’]t\b", re.IGNORECASE)
_NUMBER = re.compile(r"\s*(-?(?:\d+\.?\d*|\.\d+))\s*", re.ASCII)
_COMPARISONS = {
    "<=": "at most|no more than|<=|≤",
    ">=": "at least|no less than|>=|≥",
    "<": "less than|below|under|<",
    ">": "more than|greater than|above|over|>",
    "=": "equals|is|=",
}
_CHANGES = {
    "increase": "goes up by|increases by|rises by",
    "decrease": "goes down by|decreases by|falls by",
    "assign": "becomes|is|=",
}
_MOST = 30
_LONGEST = 400


class Meaning(NamedTuple):
    """It is `complete` if the words name all of its parts, and `doubt` counts the words that they omit."""

    formula: Formula
    complete: bool
    doubt: float


class _Sense(NamedTuple):
    """One way to word a predicate, and to build the formula that it then stands for."""

    words: Sequence[str]
    places: Sequence[Sequence[str]]
    build: Callable[[tuple[str, ...]], Formula]
    holds: bool = True


# Typed words from one index up to another, which name one thing.
_Run = tuple[int, int]


class Phrasebook:
    def __init__(
        self, catalogue: Catalogue, variables: Sequence[Parameter] = (), effect: bool = False
    ) -> None:
        self.catalogue, self.ontology = catalogue, catalogue.ontology
        self.variables, self.effect = {variable.name: variable for variable in variables}, effect

    def meanings(self, text: str) -> list[Meaning]:
        if len(text) > _LONGEST:
            return []
        found = _ranked([*self._numeric(text), *self._statements(text)])
        for operator in ("and",) if self.effect else ("or", "and"):
            *earlier, last = re.split(rf"\s+{operator}\s+", text, maxsplit=8, flags=re.IGNORECASE)
            if earlier and not found and all(parts := [self.meaning(part) for part in earlier]):
                found = [
                    Meaning(Compound(operator, (*filter(None, parts), formula)), complete, doubt)
                    for formula, complete, doubt in self.meanings(last)
                ]
        return found

    def meaning(self, text: str) -> Formula | None:
        """What the words mean, if they leave no doubt."""
        found = [meaning for meaning in self.meanings(text) if meaning.complete]
        # "The hatch is open" does not mean the hatch with the shortest name.
        clear = len(found) == 1 or (found and found[0].doubt < min(found[1].doubt, 1))
        return found[0].formula if clear else None

    def _numeric(self, text: str) -> list[Meaning]:
        for operator, phrases in (_CHANGES if self.effect else _COMPARISONS).items():
            left, *right = re.split(rf"(?<![^\W\d])(?:{phrases})(?![^\W\d])", text, maxsplit=1, flags=re.I)
            left, denied = DENIAL.subn(" ", left)
            if right and not (denied and self.effect) and (values := self._values(left)):
                number = _NUMBER.fullmatch(right[0])
                others: list[tuple[Term, bool, float]] = (
                    [(Literal(number[1], NUMBER), True, 0)] if number else [*self._values(right[0])]
                )
                return _ranked(
                    Meaning(_signed(Compound(operator, (a, b)), not denied), whole and also, doubt + more)
                    for (a, whole, doubt), (b, also, more) in product(values, others)
                )
        return []

    def _values(self, text: str) -> list[Meaning]:
        senses = [
            _Sense(spelling, signature.places[:-1], partial(Atom, name))
            for name, signature in self.ontology.predicates.items()
            if signature.numeric
            for spelling in self._spellings(Ref(Kind.PREDICATE, name))
        ]
        return _ranked(self._readings(words(text), senses)) if senses else []

    def _statements(self, text: str) -> list[Meaning]:
        text, denials = DENIAL.subn(" ", text)
        senses = [sense._replace(holds=sense.holds != denials % 2) for sense in self._senses(words(text))]
        return _ranked(self._readings(words(text), senses))

    def _senses(self, typed: Sequence[str]) -> Iterator[_Sense]:
        for name, signature in self.ontology.predicates.items():
            if not signature.numeric:
                build = partial(Atom if signature.result is None else _valued, name)
                blank = build(("",) * len(signature.places))
                worded = words(condition_text(self.ontology, blank))
                for spelling in (worded, *self._spellings(Ref(Kind.PREDICATE, name))):
                    yield _Sense(spelling, signature.places, build)
                # A denial may be worded without "not", as "off" is for "on".
                denied, denials = DENIAL.subn(" ", condition_text(self.ontology, blank, holds=False))
                yield _Sense(words(denied), signature.places, build, holds=bool(denials))
        if not self.effect and "is" in typed:
            yield _Sense(("is", "same", "as"), ((), ()), partial(Compound, "="))
            tail = typed[typed.index("is") + 1 :]
            if lead := next((word for word in tail[:3] if word in ("a", "an", "category")), ""):
                wanted = " ".join(word for word in tail if word not in _FILLER and word != "category")
                for name in self.catalogue.names[Kind.CATEGORY].best(wanted, 8):
                    for spelling in self._spellings(Ref(Kind.CATEGORY, name)):
                        yield _Sense(("is", lead, *spelling), ((),), partial(_member, name))

    def _readings(self, typed: Sequence[str], senses: Sequence[_Sense]) -> Iterator[Meaning]:
        mentions = self._mentions(typed)

        @cache
        def options(run: _Run | None, allowed: Sequence[str]) -> list[tuple[float, str]]:
            found = mentions[run] if run else ((3, name) for name in self._examples(allowed))
            return list(islice((pair for pair in found if self._fits(pair[1], allowed)), 4))

        for runs, fitting in islice(_cuts(typed, list(mentions), senses), 400):
            rest = [word for at, word in enumerate(typed) if not any(a <= at < b for a, b in runs)]
            for spelling, places, build, holds in fitting:
                own = [word for word in spelling if word not in _FILLER]
                unsaid = sum(not any(_spells(said, word) for said in rest) for word in own)
                stray = sum(word not in spelling for word in rest)
                named = unsaid < len(own) or (not own and not stray)
                slots = [*runs, *[None] * (len(places) - len(runs))]
                for order in dict.fromkeys(islice(permutations(slots), 24)):
                    swapped = [run for run in order if run] != list(runs)
                    for chosen in islice(product(*map(options, order, places)), 32):
                        if len(set(terms := tuple(name for _, name in chosen))) == len(terms):
                            doubt = unsaid + stray / 4 + swapped / 2 + sum(doubt for doubt, _ in chosen)
                            yield Meaning(_signed(build(terms), holds), named and None not in order, doubt)

    def _mentions(self, typed: Sequence[str]) -> dict[_Run, list[tuple[float, str]]]:
        """What each run of the words could name, with the doubt of it."""
        mentions = {}
        for start in range(len(typed)):
            for stop in range(start + 1, len(typed) + 1):
                said = typed[start:stop]
                names = self.catalogue.names[Kind.INSTANCE].best(" ".join(said), 60)
                found = [
                    # Where a variable and an instance are spelled alike, the variable is meant.
                    (doubt - (name in self.variables) / 8, name)
                    for name in (*self.variables, *names)
                    for spelling in self._spellings(Ref(Kind.INSTANCE, name))
                    if (doubt := _omitted(said, spelling, stop == len(typed))) is not None
                    and not (doubt and _FILLER.issuperset(said))
                ]
                if found:
                    mentions[start, stop] = sorted(found)
                elif not names and stop > start + 1:
                    break
        return mentions

    def _examples(self, allowed: Sequence[str]) -> Iterator[str]:
        """What could fill a place that the words have not reached yet."""
        yield from self.variables
        for sub in sorted({sub for category in allowed for sub in self.ontology.subs(category)}):
            yield from nsmallest(4, self.ontology.members(sub))
        yield from () if allowed else self.catalogue.names[Kind.INSTANCE].ordered[:4]

    def _fits(self, name: str, allowed: Sequence[str]) -> bool:
        if (variable := self.variables.get(name)) is None:
            return self.ontology.is_a(name, allowed)
        supers = self.ontology.supers
        related = (a in supers(b) or b in supers(a) for a, b in product(variable.categories, allowed))
        return not (allowed and variable.categories) or any(related)

    def _spellings(self, ref: Ref) -> list[tuple[str, ...]]:
        note = self.ontology.notes.get(ref)
        return [words(text) for text in (ref.name, *((note.label, *note.synonyms) if note else ())) if text]


def _cuts(
    typed: Sequence[str],
    mentions: Sequence[_Run],
    senses: Sequence[_Sense],
    at: int = 0,
    runs: tuple[_Run, ...] = (),
) -> Iterator[tuple[tuple[_Run, ...], Sequence[_Sense]]]:
    """Each way to cut the words into names and the rest, with the senses that account for the rest."""
    if senses and at == len(typed):
        yield runs, senses
    elif senses:
        roomy = [sense for sense in senses if len(sense.places) > len(runs)]
        for run in reversed([run for run in mentions if run[0] == at]):
            yield from _cuts(typed, mentions, roomy, run[1], (*runs, run))
        if typed[at] not in _FILLER:
            senses = [sense for sense in senses if any(_spells(typed[at], word) for word in sense.words)]
        yield from _cuts(typed, mentions, senses, at + 1, runs)


def _omitted(said: Sequence[str], spelling: Sequence[str], unfinished: bool) -> float | None:
    """How many of a name's words were left out, if all that were said are in it, in order."""
    rest = iter(spelling)
    if not all(word in rest for word in said[:-1]):
        return None
    ends = [word for word in rest if word == said[-1] or (unfinished and word.startswith(said[-1]))]
    return len(spelling) - len(said) + (said[-1] not in ends) / 2 if ends else None


def _spells(said: str, word: str) -> bool:
    """Whether what was typed is the word, its beginning, or an inflection of it."""
    inflected = len(word) > 3 and said.startswith(word) and len(said) - len(word) < 4
    return said == word or inflected or (said not in _FILLER and word.startswith(said))


def _signed(formula: Formula, holds: bool) -> Formula:
    return formula if holds else Compound("not", (formula,))


def _valued(function: str, terms: tuple[str, ...]) -> Formula:
    return Compound("=", (Atom(function, terms[:-1]), terms[-1]))


def _member(category: str, terms: tuple[str, ...]) -> Formula:
    return Member(category, terms[0])


def _ranked(meanings: Iterable[Meaning]) -> list[Meaning]:
    best: dict[Formula, Meaning] = {}
    for meaning in sorted(meanings, key=lambda meaning: (not meaning.complete, meaning.doubt)):
        best.setdefault(meaning.formula, meaning)
    return list(best.values())[:_MOST]
