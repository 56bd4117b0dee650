"""The trained head over the encoder's word vectors, which marks verbs and gives each its phrases.

training/README.md says how its weights are made.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from marshal_core.text.encoder import Encoder, Words, session
from marshal_core.text.english import DETERMINERS, PARTICLES, PREPOSITIONS
from marshal_core.text.tagging.lemmas import lemma_of
from marshal_core.text.tagging.tags import NOUNS, Phrase, Purport, Role, Tags, Verb

if TYPE_CHECKING:
    from onnxruntime import InferenceSession

WEIGHTS = Path(__file__).with_name("head.onnx")
# The network's classes. A word may begin a verb with a purport, and may be a part of any verb.
PURPORTS = (None, *Purport)
PARTICLE = "particle"
PARTS = (None, *Role, PARTICLE)
SHAPES = 5
# Up to the text's end, or else a sentence's, or else a word's.
_PASSAGE = re.compile(r".{1,360}\Z|.{1,360}[.!?;]\s|.{1,360}\s|.{1,360}", re.DOTALL)
_NO_LINKS = PARTICLES | {"of"}
# Under a half, since the training data leaves some verbs and phrases unmarked.
VERB_CHANCE, PHRASE_CHANCE = 0.35, 0.45
# It never marks what is made or measured, so a verb with no thing takes the phrase after it at this chance.
OBJECT_CHANCE = 0.1

Array = NDArray[np.float32]
_Part = tuple[str | None, int, int]  # one of PARTS, its first word and one past its last


class Chances(NamedTuple):
    """What the network says of n words, of which v are likelier than VERB_CHANCE to begin a verb."""

    purports: Array  # [n, PURPORTS]
    joined: Array  # [n]: that a word is in one verb or phrase with the word before
    verbs: NDArray[np.int64]  # [v]
    parts: Array  # [v, n, PARTS]


def tags_by_head(encoder: Encoder, text: str) -> Tags:
    """A text's tags. A long one is read a few sentences at a time, as the head was trained."""
    whole, verbs = encoder.words(text), list[Verb]()
    for passage in _PASSAGE.finditer(text):
        words = whole if passage[0] == text else encoder.words(passage[0])
        if words.spans:
            chances = Chances(*_network().run(None, {"words": features(passage[0], words)}))
            spans = [(passage.start() + start, passage.start() + end) for start, end in words.spans]
            verbs += verbs_in(text, spans, chances)
    return Tags(tuple(verbs), whole.sentence.tobytes())


def features(text: str, words: Words) -> Array:
    """Each word's vectors, and the SHAPES that the encoder, which knows no case and no spaces, cannot see."""
    shapes = [_shape(text[start:end], text[start - 1 : start]) for start, end in words.spans]
    return np.hstack([words.vectors, np.array(shapes, np.float32)])


def _shape(word: str, before: str) -> tuple[bool, ...]:
    return word[0].isupper(), word.isupper(), word[0].isdigit(), not word[0].isalnum(), before.isspace()


def verbs_in(text: str, spans: Sequence[tuple[int, int]], chances: Chances) -> Iterator[Verb]:
    words, joined = [text[start:end].lower() for start, end in spans], (chances.joined > 0.5).tolist()
    rows = {first: row for row, first in enumerate(chances.verbs.tolist()) if words[first].isalpha()}
    edges = [at for at in range(len(words)) if not (at and joined[at])]
    runs = list(pairwise([*edges, len(words)]))
    means = np.add.reduceat(chances.parts, edges, axis=1) / np.diff([*edges, len(words)])[:, None]
    for first, end in runs:
        row, certainty = rows.get(first), 1 - chances.purports[first, 0]
        if row is None or certainty < VERB_CHANCE:
            continue
        found = _whole(words, _parts(words, runs, (first, end), means[row] * certainty))
        particle = next((words[at] for part, at, _ in found if part == PARTICLE), "")
        phrases = (_phrase(text, spans, words, part, *run) for part, *run in found if isinstance(part, Role))
        start, stop = spans[first][0], spans[end - 1][1]
        lemma = lemma_of(text[start:stop], words[first - 1] if first else "")
        purport = PURPORTS[1 + int(chances.purports[first, 1:].argmax())] or Purport.ORDER
        yield Verb(
            start,
            stop,
            text[start:stop],
            f"{lemma} {particle}".strip(),
            particle,
            purport,
            tuple(filter(None, phrases)),
        )


def _parts(
    words: Sequence[str], runs: Sequence[tuple[int, int]], verb: tuple[int, int], chances: Array
) -> list[_Part]:
    """The runs of words that belong to a verb, given their chances, [runs, PARTS]."""
    kinds, totals = chances[:, 1:].argmax(1).tolist(), chances[:, 1:].sum(1).tolist()
    parts = {(PARTS[1 + kind], *run): total for kind, run, total in zip(kinds, runs, totals, strict=True)}
    found = [part for part, total in parts.items() if total > PHRASE_CHANCE and part[1:] != verb]
    if not any(part[0] is Role.THING for part in found):
        later = (p for p in parts if p[1] >= verb[1] and not DETERMINERS.issuperset(words[p[1] : p[2]]))
        part = next(later, None)
        if (
            part
            and part[0] is Role.THING
            and parts[part] > OBJECT_CHANCE
            and words[part[1]] not in PREPOSITIONS
        ):
            found.append(part)
    return sorted(found, key=lambda part: part[1])


def _whole(words: Sequence[str], parts: Iterable[_Part]) -> list[_Part]:
    """Nouns with nothing between them, or only "of", are one phrase."""
    found: list[_Part] = []
    for part, first, end in parts:
        between = words[found[-1][2] : first] if found and {part, found[-1][0]} <= {*NOUNS} else None
        if between == []:
            found[-1] = part, found[-1][1], end
        elif between in (["of"], ["of", "the"]):
            found[-1] = *found[-1][:2], end
        else:
            found.append((part, first, end))
    return found


def _phrase(
    text: str, spans: Sequence[tuple[int, int]], words: Sequence[str], role: Role, first: int, end: int
) -> Phrase | None:
    if not any(word[0].isalnum() for word in words[first:end]):
        return None
    while first < end - 1 and words[first] in DETERMINERS:
        first += 1
    while words[end - 1] in ".,;:(-":
        end -= 1
    before = next((word for word in words[:first][::-1] if word not in DETERMINERS), "")
    preposition = (
        before if before in PREPOSITIONS and not (role is Role.THING and before in _NO_LINKS) else ""
    )
    start, stop = spans[first][0], spans[end - 1][1]
    return Phrase(role, start, stop, text[start:stop], preposition)


@cache
def _network() -> InferenceSession:
    return session(WEIGHTS.read_bytes())
