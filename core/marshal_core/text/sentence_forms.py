"""Whether a sentence gives an order, states something, or only names a thing.

It needs neither an ontology nor the encoder, so a document is divided up alike on every machine. How likely
a word is to be a verb is judged from how often its forms in -ed and -ing occur in English.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from enum import IntEnum
from functools import lru_cache
from itertools import pairwise, takewhile

from marshal_core.model.procedures import STRUCTURES, StepKind
from marshal_core.text import english
from marshal_core.text.dictionary import word_classes, word_counts
from marshal_core.text.openers import opener
from marshal_core.text.stemming import IRREGULAR


class Form(IntEnum):
    """What a sentence does. A passage has the greatest form of its sentences."""

    NAME = 0
    STATEMENT = 1
    ORDER = 2


_LONGEST = 2000  # characters of a passage that are read
_WORD = re.compile(r"[^\W\d_]+(?:[-'’][^\W\d_]+)*(?![\w@/])|[~≈<>≤≥#-]?\d[\w.%/]*|[,:;–—]|(?<=\s)-(?=\s)|\w+")
_ASIDE = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_SENTENCE_END = re.compile(
    r"(?<!\b[A-Za-z])(?<!\b(?:al|Dr|Mr|Ms|St|vs|no|No|ca))(?<!Fig)[.!?][)”\"]?\s+(?=[A-Z(“\"])"
)
_WRITTEN_OUT = {"n't": " not", "'ll": " will", "'re": " are", "'ve": " have", "'s": " is"}
_CONTRACTION = re.compile(r"(?:n't|'ll|'re|'ve|(?:(?<=\bit)|(?<=that)|(?<=here))'s)\b")
_PAUSES = frozenset(",:;–—-")
_FINITE = (english.BE | english.MODALS) - {"be", "been", "being", "do"} | {"cannot", "did"}
_DUTIES = frozenset({"should", "must", "shall"})
_OBJECTS = english.DETERMINERS | {"it", "them", "yourself", "sure", "everything", "whether"}
_OPENING = english.SUBORDINATORS | {*english.PREPOSITIONS, "prior", "following", "otherwise", "within"}
_IDLE = english.ADVERBS | english.CONJUNCTIONS | {"otherwise", "never", "not", "so", "only", "very"}
_NO_VERBS = english.FUNCTION_WORDS - {"back"}
_PLACING = (english.PREPOSITIONS.keys() | english.PARTICLES) - {"of"}
_SUBJECT_ENDS = _PAUSES | english.SUBORDINATORS | _OBJECTS | {"and", "to", "you", "what", "how"}
_TAKE_A_CLAUSE = frozenset({"check", "verify", "ensure", "confirm", "make", "remember", "assume"})
_IRREGULAR = english.IRREGULAR_PAST - IRREGULAR.keys() | {*IRREGULAR.values(), "go", "read", "split", "begin"}
_RECOMMENDED = re.compile(
    r"\b(?:is|are|be) (?:\w+ )?(?:best|easiest|necessary|recommended|important|essential|advisable"
    r"|advised|required|mandatory) to\b|\b(?:we|i) (?:\w+ )?(?:recommend|suggest)\b"
)
# Of a word's uses, the share that are in -ed or -ing, above which it may be, and is likely to be, a verb.
_POSSIBLE, _LIKELY = 0.002, 0.13


def sentence_starts(text: str) -> list[int]:
    """Where each sentence of a passage begins."""
    return [0, *(found.end() for found in _SENTENCE_END.finditer(text[:_LONGEST]))]


def sentence_forms(text: str) -> list[Form]:
    """The form of each sentence of a passage."""
    return list(map(_form, _sentences(text)))


def form_of(text: str) -> Form:
    """A passage is an order if any of its sentences is.

    >>> [form_of(text).name for text in ("Filter the oil", "Oil filter", "The filter is old")]
    ['ORDER', 'NAME', 'STATEMENT']
    """
    return max(sentence_forms(text))


def is_command(text: str) -> bool:
    """Whether a passage has an imperative, and not only a duty such as "The lid must be shut"."""
    return any(map(_commands, _sentences(text)))


def is_sure_order(text: str) -> bool:
    """Whether it is an order that cannot be two nouns, as "Test equipment" can."""
    first, *rest = text.lower().split() or [""]
    return form_of(text) is Form.ORDER and (len(rest) > 1 or "NOUN" not in word_classes(first))


def is_condition(text: str) -> bool:
    """Whether a line only says when or how often the lines below it are done, as "If it leaks:" does."""
    found = opener(text)
    return bool(
        found
        and found.kind in STRUCTURES
        and (text.endswith((":", ",")) or (found.kind is not StepKind.REPEAT and not text.endswith(".")))
    )


def is_word(word: str) -> bool:
    """Whether it is a word of English."""
    return word.lower() in word_counts()


def _sentences(text: str) -> list[str]:
    return [text[start:stop] for start, stop in pairwise((*sentence_starts(text), _LONGEST))]


def _words(sentence: str) -> list[str]:
    """In lower case, without what is in brackets, and with contractions written out."""
    text = _ASIDE.sub(" ", sentence).lower().replace("’", "'")
    return _WORD.findall(_CONTRACTION.sub(lambda found: _WRITTEN_OUT[found[0]], text))


def _commands(sentence: str) -> bool:
    words, closed = _words(sentence), sentence.rstrip().endswith((".", "!", ":"))
    return bool(words) and any(_is_order(words[at:], closed, at == 0) for at in _clause_starts(words))


@lru_cache(maxsize=4096)
def _form(sentence: str) -> Form:
    words = _words(sentence)
    if _commands(sentence) or _obliges(words):
        return Form.ORDER
    says = any(map(_FINITE.__contains__, words)) or _has_finite_verb(words)
    return Form.STATEMENT if says or (len(words) > 7 and sentence.rstrip().endswith(".")) else Form.NAME


def _clause_starts(words: Sequence[str]) -> list[int]:
    """Where a main clause may begin: also after a label, a condition or a phrase such as "For each tube,"."""
    first = next((word for word in words if word not in _IDLE), "")
    leads = first in _OPENING or first.endswith(("ing", "ed")) or english.is_adverb(words[0])
    starts = [0]
    for at, word in enumerate(words[:-1]):
        after = words[at + 1]
        paused = word in _PAUSES and (word != "," or leads or after in ("then", "so", "please", "but"))
        # Writers often leave the comma out: "In the hood add 5 mL".
        unmarked = leads and at > 0 and word not in english.FUNCTION_WORDS and _verbs_object(words[at + 1 :])
        if paused or unmarked or "please" in (word, after) or (leads and word == "then"):
            starts.append(at + 1)
    return starts


def _verbs_object(words: Sequence[str]) -> bool:
    following = next((word for word in words[1:] if word not in ("down", "up", "off", "out")), ":")
    return _verb_share(words[0]) >= _LIKELY and (following in _OBJECTS | {":"} or following[0].isdigit())


def _is_order(words: Sequence[str], closed: bool, opens: bool) -> bool:
    """Whether a clause begins with a bare verb. `opens` says that it begins its sentence."""
    idle = next((at for at, w in enumerate(words) if not (w in _IDLE or english.is_adverb(w))), len(words))
    if not words[idle:]:
        return False
    verb, *rest = words[idle:]
    following = rest[0] if rest else ""
    if verb in ("do", "be", "avoid"):
        return following not in ("you", "we", "i", "they")
    if verb in _NO_VERBS or not verb[0].isalpha() or _is_inflected(verb):
        return False
    if verb == "see" or (verb == "note" and following in ("that", ",", ":")):
        return False  # These only point something out.
    share = _verb_share(verb)
    unknown = len(verb) > 3 and verb.isascii() and verb.isalpha() and not is_word(verb)
    if following in _OBJECTS - {"that"} and (following != "a" or rest[1:]):
        return share >= _POSSIBLE or unknown or (opens and not verb.endswith(("al", "ous", "ble")))
    if following in (":", "of", "–", "—", "-"):
        return share >= _LIKELY and rest == [":"]
    # "Drain valves are fitted" is a statement, and "Check it is shut" is not.
    subject = list(takewhile(lambda word: word not in _SUBJECT_ENDS, rest))
    if verb not in _TAKE_A_CLAUSE and (not _FINITE.isdisjoint(subject) or _has_finite_verb([verb, *subject])):
        return False
    clause = list(takewhile(lambda word: word not in _PAUSES, rest))
    placed = not _PLACING.isdisjoint(clause)
    if share >= _LIKELY:
        sure = "NOUN" not in word_classes(verb) and bool(rest)
        return opens or closed or placed or sure or any(word[0].isdigit() for word in clause)
    # A word that is seldom a verb is one only in a verb's company: "Vortex briefly", "Autoclave and cool".
    second = rest[1] if rest[1:] else " "
    timed = following in ("for", "at") and second[0].isdigit() and len(rest) > 2
    paired = following == "and" and _verb_share(second) >= _LIKELY and len(rest) > 2
    # In "Promotion usually takes an hour", the adverb is the next word's.
    manner = english.is_adverb(following) and not (
        second.endswith("s") and _verb_share(second[:-1]) >= _LIKELY
    )
    if opens and (timed or paired or manner):
        return True
    if share >= _POSSIBLE:
        marked = following in english.PARTICLES or following == "that" or bool(idle and rest)
        return marked or (opens and (placed or (closed and len(clause) > 1 and clause == rest)))
    return unknown and opens and placed and not verb.endswith(("ion", "er", "ol", "in", "um"))


def _obliges(words: Sequence[str]) -> bool:
    """As "The lid must be shut" and "You need to shut it" do. "A band should appear" is only a forecast."""
    for at, word in enumerate(words):
        rest = [each for each in words[at + 1 : at + 6] if not (each in _IDLE or english.is_adverb(each))]
        you = "you" in words[max(at - 3, 0) : at]
        if word in ("need", "needs", "want", "have", "has", "are", "is") and rest[:1] == ["to"]:
            # "If you want to" gives a reason, and "you will want to" advises.
            you = you and (word != "want" or words[at - 1] == "will")
            rest, binds = rest[1:], you or word.startswith("need") or rest[1:2] == ["be"]
        else:
            binds = word in _DUTIES or (you and word == "can" and at < 3)
        if binds and rest[:1] == ["be"]:
            if rest[1:] and english.is_past(rest[1]):
                return True
        elif binds and rest and (you or word != "should") and rest[0] not in ("see", "have", "get"):
            return True
    return bool(_RECOMMENDED.search(" ".join(words)))


def _has_finite_verb(words: Sequence[str]) -> bool:
    """Whether a word in -s, or a past, stands between a subject and an object, or follows a pronoun."""
    for before, word, after in zip(words, words[1:], [*words[2:], ""], strict=False):
        if before in ("i", "we", "they", "he", "she") and word[0].isalpha():
            return True
        verb = word.endswith("s") and max(_verb_share(word[:-1]), _verb_share(word[:-2])) >= _LIKELY
        subject = before in ("this", "it") or before not in english.FUNCTION_WORDS | _PAUSES
        sure = after in _OBJECTS or before in ("this", "it") or word_classes(word).keys() == {"VERB"}
        if verb and subject and _is_inflected(word) and sure:
            return True
    return False


def _is_inflected(word: str) -> bool:
    if classes := word_classes(word):
        return all(word not in bases for bases in classes.values()) or (
            word.endswith(("ed", "ing")) and word not in classes.get("VERB", ())
        )
    return word.endswith(("ed", "ing", "es", "ts", "rs", "ls", "ns"))


@lru_cache(maxsize=8192)
def _verb_share(word: str) -> float:
    """Of a word's uses, the share that are in -ed or -ing. "Air-dry" and "unbolt" go by "dry" and "bolt"."""
    counts = word_counts()
    if word.count("-") == 1:
        prefix_word, _, stem = word.partition("-")
        return 0 if prefix_word in ("on", "in", "off", "non") else _verb_share(stem)
    classes = word_classes(word)
    if word in _IRREGULAR or classes == {"VERB": (word,)}:
        return 1
    if len(word) < 3 or (classes and "VERB" not in classes and counts.get(f"{word}ing", 0) == 0):
        return 0
    # After a short vowel the consonant doubles, so "taped" is no form of "tap".
    doubles = re.fullmatch(r"[^aeiou]*[aeiou][^aeiouwxy]", word)
    stems = [word + word[-1]] if doubles else [re.sub(r"(?<!e)e$", "", word), word + word[-1]]
    ing = max(counts.get(f"{stem}ing", 0) for stem in stems)
    ed = max(counts.get(f"{stem}ed", 0) for stem in (*stems, re.sub("y$", "i", stems[0])))
    if not (ed or ing or word in counts) and (prefix := re.match(r"(?:re|un|de|pre|dis)(?=\w{3})", word)):
        return _verb_share(word[prefix.end() :])
    # One form alone proves less: "skilled" and "morning" have no verb.
    inflected = 2 * min(ed, 4 * ing + ed // 20) + min(ing, 4 * ed + ing // 20)
    share = inflected / (inflected + counts.get(word, 0) + 2 * counts.get(f"{word}s", 0) + 1)
    return max(share, _POSSIBLE * (word in classes.get("VERB", ())))
