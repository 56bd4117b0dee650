"""Statements about the world, such as "pump A is off and the hatch is not open"."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from marshal_core.authoring.language import english
from marshal_core.authoring.language.casting import SUBJECT, cast
from marshal_core.authoring.language.clauses import is_implied
from marshal_core.authoring.language.frames import Wording
from marshal_core.authoring.language.inferring import Setting
from marshal_core.authoring.language.mentions import Mention, Sort
from marshal_core.authoring.language.readings import Span
from marshal_core.authoring.language.sentences import Sentence
from marshal_core.authoring.language.tokens import name_words
from marshal_core.model.formulas import Atom, Compound, Formula
from marshal_core.model.names import Kind, Ref

_ALIKE = [english.stems(group.replace(",", "")) for group in (*english.ALIKE_STATES, "in at inside")]
_OPPOSITE = [english.stems(pair.replace(",", "")) for pair in english.OPPOSITE_STATES]
_IDLE = frozenset(english.stems("reads equals shows reaches value longer currently fully"))
# Leaving one of these out would change what is claimed.
_QUALIFIERS = english.SUBORDINATORS | english.PARTICLES | {"but", "behind", "above", "below", "under", "near"}


class Claim(NamedTuple):
    formula: Formula
    spans: tuple[Span, ...]


def condition(setting: Setting, sentence: Sentence, tokens: Sequence[int]) -> Claim | None:
    """All that the tokens claim, or nothing if any part is not understood."""
    for operator in ("or", "and"):
        cuts = [
            at for at, i in enumerate(tokens) if sentence.word(i) == operator and not sentence.is_content(i)
        ]
        if cuts:
            bounds = zip([-1, *cuts], [*cuts, len(tokens)], strict=True)
            parts = [condition(setting, sentence, tokens[start + 1 : end]) for start, end in bounds]
            if len(claims := [part for part in parts if part]) == len(parts):
                formula = Compound(operator, tuple(claim.formula for claim in claims))
                return Claim(formula, tuple(span for claim in claims for span in claim.spans))
            if operator == "or":
                return None
    return _simple(setting, sentence, tokens, numeric=False)


def fluent(setting: Setting, sentence: Sentence, tokens: Sequence[int]) -> Claim | None:
    """The function that "the pressure of tank 1" stands for."""
    claim = _simple(setting, sentence, tokens, numeric=True)
    return claim if claim and isinstance(claim.formula, Atom) else None


def _simple(setting: Setting, sentence: Sentence, tokens: Sequence[int], numeric: bool) -> Claim | None:
    lexicon = setting.scope.lexicon
    senses = {index: _senses(setting, sentence, index) for index in tokens}
    wordings = {w: None for each in senses.values() for s in each for w in lexicon.frames.by_state.get(s, ())}
    found: dict[Formula, tuple[float, Claim]] = {}
    for wording in wordings:
        signature = lexicon.ontology.predicates[wording.frame.ref.name]
        if signature.numeric if numeric else signature.result is None:
            for score, claim in _claims(setting, sentence, senses, wording):
                found[claim.formula] = max(score, found.get(claim.formula, (score,))[0]), claim
    best = max((score for score, _ in found.values()), default=0)
    claims = [claim for score, claim in found.values() if score == best]
    return claims[0] if len(claims) == 1 else None


def _senses(setting: Setting, sentence: Sentence, index: int) -> dict[str, tuple[float, bool]]:
    """The stems that a word may stand for, each with how surely, and whether it denies them."""
    token = sentence.tokens[index]
    senses: dict[str, tuple[float, bool]] = {}
    opposites = [word for pair in _OPPOSITE if token.stem in pair for word in pair if word != token.stem]
    opposites += [english.stem(token.word[len(p) :]) for p in english.REVERSING if token.word.startswith(p)]
    for words, denies in ((opposites, True), ([token.stem], False)):
        senses |= {
            word: (0.4, denies) for group in _ALIKE if not {*words}.isdisjoint(group) for word in group
        }
    senses |= dict.fromkeys(opposites, (0.7, True))
    guesses = setting.scope.lexicon.verbal(token)
    return senses | {word: (1.0, False) for word in guesses if word == token.stem or word not in senses}


def _claims(
    setting: Setting, sentence: Sentence, senses: dict[int, dict[str, tuple[float, bool]]], wording: Wording
) -> Iterator[tuple[float, Claim]]:
    scope, frame = setting.scope, wording.frame
    said: dict[int, tuple[float, bool]] = {}
    missing = []
    for word in wording.stems:
        found = [index for index, each in senses.items() if word in each and index not in said]
        if found:
            index = max(found, key=lambda i: (i not in sentence.instance_names, senses[i][word][0], i))
            said[index] = senses[index][word]
        else:
            missing.append(word)
    states = [i for i in said if i not in sentence.instance_names and not _is_noun(setting, sentence, i)]
    prefixes = [i for i in senses if sentence.word(i) in english.REVERSING and i + 1 in said]
    idle = [i for i in senses if sentence.tokens[i].stem in _IDLE and i not in sentence.instance_names]
    idle += [i for i in senses if sentence.word(i) in ("down", "up") and i - 1 in said and i not in said]
    rest = [index for index in senses if index not in (*states, *prefixes, *idle)]
    words = [(index, sentence.word(index)) for index in rest if not sentence.is_content(index)]
    if not states or any(
        w in _QUALIFIERS and (w not in ("in", "on") or not frame.slots[1:]) for _, w in words
    ):
        return
    mentions = [
        m
        for m in scope.mentions(sentence, rest, said)
        if not {*range(m.first, m.last + 1)} <= {*said}
        or any(scope.fitting(m.names, s.categories) for s in frame.slots)
    ]
    if any(mention.sort in (Sort.UNKNOWN, Sort.SEVERAL) or mention.is_fresh for mention in mentions):
        return
    if "by" not in name_words(frame.ref.name):
        mentions.sort(key=lambda mention: mention.link != SUBJECT)
    _, filled = cast(scope, frame.slots, [mention._replace(link="") for mention in mentions])
    implied = (w for w in missing if not (w in ("in", "on", "at") and frame.slots[1:] and len(said) > 0))
    if len(filled) < len(mentions) or not all(is_implied(scope, word, frame, filled) for word in implied):
        return
    if len(filled) < len(frame.slots) and (frame.slots[1:] or not wording.stems[1:]):
        return
    terms = tuple(setting.sole(filled.get(index), slot) for index, slot in enumerate(frame.slots))
    if all(terms):
        denials = (
            len(prefixes) + sum(d for _, d in said.values()) + sum(w in english.NEGATIONS for _, w in words)
        )
        atom = Atom(frame.ref.name, terms)
        spans = [Span(*sentence.extent(index, index), frame.ref) for index in states]
        spans += [span_of(sentence, mention, terms[index]) for index, mention in filled.items()]
        score = sum(sureness for sureness, _ in said.values()) - len(missing) / 10
        yield score, Claim(Compound("not", (atom,)) if denials % 2 else atom, tuple(spans))


def named_spans(setting: Setting, sentence: Sentence, tokens: Sequence[int]) -> tuple[Span, ...]:
    """The instances that some words name beyond doubt, whatever is said of them."""
    mentions = setting.scope.mentions(sentence, tokens)
    return tuple(span_of(sentence, m, min(m.names)) for m in mentions if len(m.names) == 1)


def span_of(sentence: Sentence, mention: Mention, name: str) -> Span:
    return Span(*sentence.extent(mention.first, mention.last), Ref(Kind.INSTANCE, name))


def _is_noun(setting: Setting, sentence: Sentence, index: int) -> bool:
    token = sentence.tokens[index]
    return bool(setting.scope.nouns.categories_headed(token.stem)) and not english.is_past(token.word)
