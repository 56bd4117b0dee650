"""One statement, such as "pump A is not on" or "every tool is tethered": a predicate, and things for it."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property, partial
from itertools import islice, permutations, product
from typing import NamedTuple, Protocol

from marshal_core.model.facts import Predicate
from marshal_core.model.formulas import Atom, Compound, Formula, Member
from marshal_core.model.names import Kind, Ref
from marshal_core.model.ontology import Ontology
from marshal_core.text import english
from marshal_core.text.frames import SILENT
from marshal_core.text.nouns import spellings
from marshal_core.text.quantifiers import Quantifier, categories_called, quantifier, scoped
from marshal_core.text.stemming import stem
from marshal_core.text.tokens import Span, Token, name_stems

_LONGEST = 120  # in tokens
_MOST_CUTS, _MOST_ORDERS, _MOST_FILLINGS, _MOST_MEANINGS = 400, 24, 32, 30
# Doubts. From 1 on, the words only hint at a meaning.
_PASSED_OVER, _IMPLIED, _OPPOSITE, _SWAPPED, _ALIKE, _BUILT_IN, _UNSAID = 0.01, 0.1, 0.3, 0.5, 0.6, 0.7, 1.0

_ALIKE_STATES = [english.stems(group.replace(",", "")) for group in (*english.ALIKE_STATES, "in at inside")]
_OPPOSITES = [english.stems(pair.replace(",", "")) for pair in english.OPPOSITE_STATES]
_IDLE = frozenset(
    english.stems("do does has have had must should shall longer value reads equals shows reaches becomes")
).union(map(stem, english.DEFINITE | english.BE))
_LINKS = frozenset({"of", "to", "from", "with", "by", "for", "at", "'s"})
_FORMS = {"cannot": "can", "ca": "can", "have": "has", "are": "is"}
_PLACES = frozenset({"in", "on", "into", "onto", "inside"})

Categories = tuple[str, ...]
# The instances or variables that some words may mean where these categories are wanted, each with its doubt.
Naming = Callable[[Categories], Sequence[tuple[float, str]]]


class Words(Protocol):
    """Some text, and what its words name. While it is `unfinished`, endings are offered for it."""

    ontology: Ontology
    text: str
    tokens: Sequence[Token]
    variables: Mapping[str, Categories]
    unfinished: bool

    def stems(self, token: Token) -> Collection[str]:
        """Those that the word may have within the name of a predicate."""

    def named(self, run: range) -> Naming | None: ...

    def unnamed(self, allowed: Categories) -> Sequence[tuple[float, str]]:
        """What could fill a place that no words do."""


class PredicateMatch(NamedTuple):
    """It is `complete` if the words say all of it."""

    formula: Formula
    complete: bool
    doubt: float
    spans: tuple[Span, ...] = ()


class _Sense(NamedTuple):
    """One way to word a predicate, or with no `ref` a test of category or of sameness."""

    stems: tuple[str, ...]
    places: tuple[Categories, ...]
    build: Callable[[tuple[str, ...]], Formula | None]
    ref: Ref | None = None
    signature: Predicate = Predicate()


class _Thing(NamedTuple):
    run: range
    naming: Naming
    quantifier: Quantifier | None = None


class _Rest(NamedTuple):
    """What the words beside the things say of a sense."""

    said: list[int]
    unsaid: list[str]
    doubts: list[float]
    others: list[int]
    denials: list[int]
    reversed: bool  # as by "off" or "un-", which deny the predicate itself, inside any quantifier


def ranked(meanings: Iterable[PredicateMatch]) -> list[PredicateMatch]:
    best: dict[Formula, PredicateMatch] = {}
    for meaning in sorted(meanings, key=lambda meaning: (not meaning.complete, meaning.doubt)):
        best.setdefault(meaning.formula, meaning)
    return list(best.values())[:_MOST_MEANINGS]


class Statements:
    def __init__(self, words: Words, effect: bool) -> None:
        self._words, self._ontology, self._tokens, self._effect = words, words.ontology, words.tokens, effect
        self._thing, self._senses_of = cache(self._find_thing), cache(self._find_senses)
        self._unnamed = cache(words.unnamed)

    def claims(self, tokens: Sequence[int]) -> list[PredicateMatch]:
        built_in = () if self._effect else self._built_in(tokens)
        return self._meanings(tokens, [*self._predicates[False], *built_in])

    def values(self, tokens: Sequence[int]) -> list[PredicateMatch]:
        """The functions that words such as "the pressure of tank 1" may stand for."""
        return [m for m in self._meanings(tokens, self._predicates[True]) if isinstance(m.formula, Atom)]

    @cached_property
    def _predicates(self) -> dict[bool, list[_Sense]]:
        """By whether they are numeric."""
        found: dict[bool, list[_Sense]] = {False: [], True: []}
        for name, signature in self._ontology.predicates.items():
            ref, places = Ref(Kind.PREDICATE, name), signature.places[: -1 if signature.numeric else None]
            build = partial(_applied, name, signature, "assign" if self._effect else "=")
            found[signature.numeric] += [
                _Sense(name_stems(spelling), places, build, ref, signature)
                for spelling in spellings(self._ontology, ref)
            ]
        return found

    def _built_in(self, tokens: Sequence[int]) -> Iterator[_Sense]:
        """As in "the tool is a wrench" and "the pump is pump A"."""
        words = [self._tokens[index].word for index in tokens]
        if "is" not in words:
            return
        if self._words.variables:
            yield _Sense(("is", *(w for w in ("same", "as") if w in words)), ((), ()), self._sameness)
        start = words.index("is") + 1
        for lead in (at for at in range(start, len(words)) if words[at] in ("a", "an", "category")):
            noun = [self._tokens[index] for index in tokens[lead + 1 :] if self._tokens[index].is_word]
            said = ("is", *(w for w in words[start : lead + 1] if w in ("a", "an", "in", "category")))
            for category in categories_called(self._ontology, noun):
                yield _Sense((*map(stem, said), *(t.stem for t in noun)), ((),), _member(category))

    def _sameness(self, terms: tuple[str, ...]) -> Formula | None:
        """Two instances are never the same, so "the light is red" must mean something else."""
        variables = self._words.variables
        for one, other in permutations(terms):
            if one in variables and (other in variables or self._ontology.is_a(other, variables[one])):
                return Compound("=", terms)
        return None

    def _meanings(self, tokens: Sequence[int], senses: Sequence[_Sense]) -> list[PredicateMatch]:
        cuts = islice(self._cuts(tokens, senses), _MOST_CUTS if len(tokens) <= _LONGEST else 0)
        return ranked(
            meaning
            for things, fitting in cuts
            for sense in fitting
            if (rest := self._rest(sense, [i for i in tokens if all(i not in t.run for t in things)]))
            for meaning in self._filled(sense, things, rest)
        )

    def _cuts(
        self, tokens: Sequence[int], senses: Sequence[_Sense], things: tuple[_Thing, ...] = ()
    ) -> Iterator[tuple[tuple[_Thing, ...], Sequence[_Sense]]]:
        """Each way to cut the words into things and the rest, with the senses that may account for it."""
        if not (senses and tokens):
            yield from [(things, senses)] if senses else ()
            return
        first = tokens[0]
        if not things or things[-1].run.stop != first:
            roomy = [sense for sense in senses if len(sense.places) > len(things)]
            for count in range(len(tokens) if roomy else 0, 0, -1):
                if tokens[count - 1] == first + count - 1 and (thing := self._thing(first, count)):
                    yield from self._cuts(tokens[count:], roomy, (*things, thing))
        if not self._may_be_grammar(first):
            senses = [sense for sense in senses if not self._senses_of(first).keys().isdisjoint(sense.stems)]
        yield from self._cuts(tokens[1:], senses, things)

    def _find_thing(self, first: int, count: int) -> _Thing | None:
        run = range(first, first + count)
        if found := quantifier(self._ontology, self._tokens[first : run.stop], self._words.variables):
            return _Thing(run, partial(found.naming, self._ontology), found)
        naming = self._words.named(run)
        return _Thing(run, cache(naming)) if naming else None

    def _find_senses(self, index: int) -> dict[str, tuple[float, bool]]:
        """The stems that a word may stand for, each with its doubt and whether the word denies it."""
        token = self._tokens[index]
        word, senses = token.word, dict[str, tuple[float, bool]]()
        if self._words.unfinished and not self._may_be_grammar(index):
            known = (stem for each in self._predicates.values() for sense in each for stem in sense.stems)
            senses |= {stem: (_UNSAID, False) for stem in known if _begins(word, stem)}
        opposites = [each for pair in _OPPOSITES if token.stem in pair for each in pair if each != token.stem]
        opposites += [stem(word[len(p) :]) for p in english.REVERSING if word.startswith(p)]
        for stems, denies in ((opposites, True), ([token.stem], False)):
            alike = (each for group in _ALIKE_STATES if not {*stems}.isdisjoint(group) for each in group)
            senses |= dict.fromkeys(alike, (_ALIKE, denies))
        senses |= dict.fromkeys(opposites, (_OPPOSITE, True))
        senses |= {_FORMS[word]: (0.0, word == "cannot")} if word in _FORMS else {}
        guesses = {s: (0.0, False) for s in self._words.stems(token) if senses.get(s, (1,))[0] >= _UNSAID}
        return senses | guesses | {token.stem: (0.0, False)}

    def _may_be_grammar(self, index: int) -> bool:
        token = self._tokens[index]
        return (
            token.word in english.FUNCTION_WORDS
            or token.word in english.REVERSING
            or token.stem in (*_IDLE, "hold")
            or english.is_adverb(token.word)
            or not token.is_word
        )

    def _rest(self, sense: _Sense, tokens: Sequence[int]) -> _Rest | None:
        """None if a word is left over."""
        said, unsaid, doubts, denials, reversed_ = list[int](), list(sense.stems), [], [], False
        for index in tokens:
            word, senses = self._tokens[index].word, self._senses_of(index)
            if fitting := [(*senses[stem], stem) for stem in unsaid if stem in senses]:
                doubt, denies, stem = min(fitting)
                unsaid.remove(stem)
                said.append(index)
                doubts.append(doubt)
                reversed_ ^= denies
            elif word == "not" or (word == "no" and self._word(index + 1) == "longer"):
                denials.append(index)
            elif word in english.REVERSING:
                reversed_ ^= True
            elif not (self._is_idle(index, sense) or (word in ("down", "up") and index - 1 in said)):
                return None
        return _Rest(said, unsaid, doubts, [i for i in tokens if i not in said], denials, reversed_)

    def _is_idle(self, index: int, sense: _Sense) -> bool:
        token, arity = self._tokens[index], len(sense.places)
        if token.word in _LINKS or token.word in _PLACES:
            return sense.ref is not None and (arity > 1 or token.word in _LINKS)
        if english.is_adverb(token.word):
            return token.word not in english.HEDGES
        if not token.is_word:
            return token.word not in "[]?"
        if token.word == "and":
            return arity > 2 or sense.signature.result is not None
        return token.stem in _IDLE or (token.stem == "hold" and not arity)

    def _filled(self, sense: _Sense, things: Sequence[_Thing], rest: _Rest) -> Iterator[PredicateMatch]:
        # A word of the name goes without saying if it is a thing's, as "crew" is in crew_at.
        own = {
            stem
            for p in sense.signature.parameters
            for name in (p.name, *p.categories)
            for stem in name_stems(name)
        }
        own.update(self._tokens[index].stem for thing in things for index in thing.run)
        own.update(("in", "on", "at") if sense.places[1:] else ())
        telling = [stem for stem in sense.stems if stem not in SILENT] or sense.stems
        unsaid = [stem for stem in rest.unsaid if stem in telling or sense.ref is None]
        missing = [stem for stem in unsaid if stem not in own or sense.ref is None]
        # "The cover is open" is said of the one rack that is at hand.
        implied = not self._words.unfinished and len(sense.places) == 1 and len(telling) > 1 and not unsaid
        complete = (
            not missing
            and len(unsaid) < len(telling)
            and max(rest.doubts) < _UNSAID
            and (len(things) == len(sense.places) or implied)
        )
        if not (complete or self._words.unfinished):
            return
        base = sum(rest.doubts) + _PASSED_OVER * len(rest.others) + _BUILT_IN * (sense.ref is None)
        base += _IMPLIED * len(rest.unsaid) + _UNSAID * len(missing) - len(rest.said) / 1000
        scopes = {thing.run.start: thing.quantifier for thing in things if thing.quantifier}
        spoken = self._subject_first(sense, things, rest)
        blanks = [None] * (len(sense.places) - len(things))
        for order in dict.fromkeys(islice(permutations([*spoken, *blanks]), _MOST_ORDERS)):
            namings = (thing.naming if thing else self._unnamed for thing in order)
            options = (naming(place) for naming, place in zip(namings, sense.places, strict=True))
            for chosen in islice(product(*options), _MOST_FILLINGS):
                terms = tuple(name for _, name in chosen)
                # One thing fills two places only if it is plainly named for both.
                plain = not scopes and all(doubt <= 0 for doubt, _ in chosen)
                if (plain or len(set(terms)) == len(terms)) and (formula := sense.build(terms)):
                    doubt = base + sum(d for d, _ in chosen) + _SWAPPED * ([*filter(None, order)] != spoken)
                    formula = scoped(formula, rest.reversed, scopes | dict.fromkeys(rest.denials))
                    yield PredicateMatch(
                        formula, complete, doubt, tuple(self._spans(sense, rest, order, terms))
                    )

    def _spans(
        self, sense: _Sense, rest: _Rest, order: Sequence[_Thing | None], terms: Sequence[str]
    ) -> Iterator[Span]:
        for token in (self._tokens[index] for index in rest.said):
            if sense.ref and token.stem not in SILENT:
                yield Span(token.start, token.end, sense.ref)
        for thing, name in zip(order, terms, strict=True):
            if thing:
                ref = thing.quantifier.category if thing.quantifier else Ref(Kind.INSTANCE, name)
                yield Span(self._tokens[thing.run[0]].start, self._tokens[thing.run[-1]].end, ref)

    def _subject_first(self, sense: _Sense, things: Sequence[_Thing], rest: _Rest) -> list[_Thing]:
        """ "B is held by A" is holds(A, B), and "B is part of A" is has_part(A, B). Likewise in reverse."""
        others = {self._word(index) for index in rest.others}
        if "of" in rest.unsaid and "been" not in others and others & {"has", "have"}:
            return [*reversed(things)]
        marks = {index for index in rest.others if self._word(index) in ("by", "of")}
        marks |= {index + 1 for index in marks if self._word(index + 1) in english.DEFINITE}
        return sorted(things, key=lambda thing: thing.run.start - 1 not in marks)

    def _word(self, index: int) -> str:
        return self._tokens[index].word if 0 <= index < len(self._tokens) else ""


def _begins(word: str, stem: str) -> bool:
    return stem.startswith(word) or (len(stem) > 3 and word.startswith(stem) and len(word) - len(stem) < 4)


def _applied(name: str, signature: Predicate, equals: str, terms: tuple[str, ...]) -> Formula:
    if signature.result is None or signature.numeric:
        return Atom(name, terms)
    return Compound(equals, (Atom(name, terms[:-1]), terms[-1]))


def _member(category: str) -> Callable[[tuple[str, ...]], Formula]:
    return lambda terms: Member(category, terms[0])
