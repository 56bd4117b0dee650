"""Which words of a sentence are its actions: grammar at first, then what the linked steps teach.

It is a logistic regression over each word's context, whose starting point is the grammar's verdict.
"""

from __future__ import annotations

from array import array
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from marshal_core.text import english
from marshal_core.text.sentences import Sentence

# The log-odds that each cue from grammar is worth before anything has been learned.
_GRAMMAR = {
    "word": -3.0,
    "opens": 4.5,
    "joins": 2.0,
    "known joins": 2.5,
    "after subject": 4.5,
    "after auxiliary": 4.5,
    "before verb": -4.5,
    "in instance": -6.0,
    "in category": -1.0,
}
_PENALTY = 1.5  # on the squares of the learned weights
_ROUNDS = 80
_RATE = 0.5


class Lesson(NamedTuple):
    """A linked sentence, with whether each token is an action word. A token left out teaches nothing."""

    sentence: Sentence
    labels: Mapping[int, bool]


class Tagger:
    def __init__(self) -> None:
        self._weights: dict[str, float] = {}

    def action_words(self, sentence: Sentence) -> list[int]:
        found, weight = [], self._weights.get
        for index in _candidates(sentence):
            cues = list(_cues(sentence, index))
            learned = sum([weight(f, 0.0) for f in _features(sentence, index, cues)]) if self._weights else 0
            if sum(map(_GRAMMAR.__getitem__, cues)) + learned > 0:
                found.append(index)
        return found

    def learn(self, lessons: Iterable[Lesson]) -> Iterator[None]:
        """Fit afresh, pausing every few milliseconds. The old weights serve until the end."""
        numbers: dict[str, int] = {}
        columns, priors, truths = array("q"), [], []
        for count, (sentence, labels) in enumerate(lessons):
            for index in _candidates(sentence):
                if index in labels:
                    cues = list(_cues(sentence, index))
                    features = _features(sentence, index, cues)
                    columns.extend([numbers.setdefault(feature, len(numbers)) for feature in features])
                    priors.append(sum(map(_GRAMMAR.__getitem__, cues)))
                    truths.append(labels[index])
            if count % 10 == 9:
                yield
        weights = np.zeros(len(numbers))
        if truths:
            rows = np.frombuffer(columns, np.int64).reshape(len(truths), -1)
            prior, truth, effort = np.array(priors), np.array(truths), np.ones(len(numbers))
            for _ in range(_ROUNDS):  # AdaGrad
                errors = (1 + np.tanh((prior + weights[rows].sum(axis=1)) / 2)) / 2 - truth
                gradient = np.bincount(rows.ravel(), errors.repeat(rows.shape[1])) + _PENALTY * weights
                effort += gradient**2
                weights -= _RATE * gradient / np.sqrt(effort)
                yield
        self._weights = dict(zip(numbers, weights.tolist(), strict=True))


def grammar_odds(sentence: Sentence, index: int) -> float:
    return sum(map(_GRAMMAR.__getitem__, _cues(sentence, index)))


def _candidates(sentence: Sentence) -> list[int]:
    return [
        index
        for index, token in enumerate(sentence.tokens)
        if token.word.isalpha() and (token.word not in english.FUNCTION_WORDS or index in sentence.verbs)
    ]


def _cues(sentence: Sentence, index: int) -> Iterator[str]:
    yield "word"
    word, known = sentence.word(index), index in sentence.verbs
    back = index - 1
    while sentence.is_adverb(back) or sentence.word(back) in english.NEGATIONS:
        back -= 1
    before = sentence.word(back)
    if sentence.is_adverb(index) or sentence.is_numbered(index):
        return
    if before in ("", ".", ":", ";", "!", "then") or (before == "," and _follows_adjunct(sentence, back)):
        if not word.endswith("ing") or word == sentence.tokens[index].stem:
            yield "opens"
        if _has_verb_after(sentence, index):
            yield "before verb"
    elif before in (",", "and", "or", "but"):
        yield "joins"
        if known and not word.endswith("ing"):
            yield "known joins"
    elif before in english.MODALS or (before in english.BE and (english.is_past(word) or known)):
        yield "after auxiliary"
    elif _follows_subject(sentence, index, back):
        yield "after subject"
    if index in sentence.instance_names:
        yield "in instance"
    elif index in sentence.category_names:
        yield "in category"


def _follows_adjunct(sentence: Sentence, comma: int) -> bool:
    """As in "Using the ratchet, unbolt..." or "Next, unbolt..."."""
    first = sentence.word(0)
    opening = first in english.PREPOSITIONS or first in english.SUBORDINATORS or english.is_adverb(first)
    return opening and all(token.word != "," for token in sentence.tokens[:comma])


def _follows_subject(sentence: Sentence, index: int, back: int) -> bool:
    word, known = sentence.word(index), index in sentence.verbs
    back -= known and sentence.word(back) == "to"
    start = back
    while sentence.is_content(start) or sentence.word(start) in ("he", "she", "they", "you", "we"):
        start -= 1
    first = start + 1
    start -= sentence.word(start) in english.DETERMINERS
    if first > back or not (sentence.word(start) in ("", ",", ":", ".", "then") or sentence.is_adverb(start)):
        return False
    named = (first, back + 1) in sentence.name_spans or sentence.word(back) in english.PRONOUNS
    inflected = english.is_past(word) or (word.endswith("s") and word != sentence.tokens[index].stem)
    named = named or sentence.is_numbered(first)
    if first in sentence.verbs and not named:
        return False
    return (known and (named or inflected)) or (named and inflected)


def _has_verb_after(sentence: Sentence, index: int) -> bool:
    """Whether the word opens the subject, rather than an order."""
    after = index + 1
    while sentence.is_content(after) or sentence.is_adverb(after):
        if after in sentence.verbs and after not in sentence.instance_names and index not in sentence.verbs:
            return sentence.word(after).endswith(("s", "ed")) or (index, after) in sentence.name_spans
        after += 1
    auxiliary = sentence.word(after) in (*english.BE, *english.MODALS, ":")
    named = any(start == index for start, _ in sentence.name_spans)
    return index not in sentence.verbs and (auxiliary or named)


def _features(sentence: Sentence, index: int, cues: Sequence[str]) -> list[str]:
    token, cue = sentence.tokens[index], " ".join(cues)
    word, base = token.word, token.stem
    far_back, before, after, far_on = (_class(sentence.word(index + offset)) for offset in (-2, -1, 1, 2))
    form = (
        word[-3:] if word.endswith("ing") else word[-2:] if word.endswith(("ed", "ly")) else word[-1] == "s"
    )
    case = "A" if token.text.isupper() else "Aa" if token.text[0].isupper() else "a"
    last = sentence.tokens[-1].word == "."
    return [
        f"c {cue}",
        f"w {word}",
        f"s {base}",
        f"e2 {word[-2:]}",
        f"e3 {word[-3:]}",
        f"b2 {word[:2]} {cue}",
        f"f {form} {cue}",
        f"k {case} {cue} {last}",
        f"sc {base} {cue}",
        f"-1 {before}",
        f"-2 {far_back}",
        f"+1 {after}",
        f"+2 {far_on}",
        f"-1f {before} {form}",
        f"+1f {after} {form}",
        f"-1w {before} {word}",
        f"+1w {after} {word}",
        f"-2-1 {far_back} {before}",
        f"+1+2 {after} {far_on}",
        f"-1+1 {before} {after}",
    ]


def _class(word: str) -> str:
    return "0" if word.isdigit() else word
