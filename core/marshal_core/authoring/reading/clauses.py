"""The clause around an action word, matched to the action that fits it best."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from rapidfuzz.distance import OSA

from marshal_core.authoring.reading.casting import FILLED, SUBJECT, Cast, cast, related, vacancy
from marshal_core.text import english
from marshal_core.text.frames import Frame, Wording
from marshal_core.text.mentions import Mention, Scope, Sort
from marshal_core.text.sentences import Sentence
from marshal_core.text.tokens import Token

_STOPS = frozenset({".", ";", "!", "?", "—", "–", "-", "then", "but", "not"})
# Two actions that score closer than this are not told apart.
_MARGIN = 0.2
_UNKNOWN_OBJECT = 2.0
_MOST_SAMPLED = 200
_FITTINGS = frozenset(english.stems("connector connection coupling cable lead plug fitting fastener"))
_CLOSE = {("in", "into"), ("in", "inside"), ("on", "onto"), ("from", "out")}


class Match(NamedTuple):
    score: float
    frame: Frame
    words: tuple[int, ...]  # the tokens that name the action
    cast: Cast
    strays: Cast  # mentions that stand for a slot, but are unknown or of the wrong category
    others: tuple[Mention, ...]

    @property
    def has_unknown_object(self) -> bool:
        return any(
            not mention.link
            for mention in (*self.strays.values(), *self.others[:1])
            if mention.sort is Sort.UNKNOWN
        )


def clause_of(sentence: Sentence, verb: int, tokens: Sequence[int]) -> list[int]:
    """Those of the tokens that belong with the verb: no aside, other sentence or subordinate clause."""
    kept: list[int] = []
    depth, subordinate = 0, False
    for index in tokens:
        word = "" if sentence.is_content(index) else sentence.word(index)
        depth += word in ("(", "[")
        purpose = word == "to" and index + 1 != verb and _is_infinitive(sentence, index + 1)
        if depth:
            depth -= word in (")", "]")
        elif index > verb and (word in _STOPS or word in english.SUBORDINATORS or purpose):
            break
        elif word in _STOPS or (word == "," and subordinate):
            kept, subordinate = [], False
        else:
            subordinate = subordinate or word in english.SUBORDINATORS or purpose
            kept.append(index)
    return [] if subordinate else kept


def is_an_order(sentence: Sentence, verb: int, tokens: Sequence[int]) -> bool:
    """Not so if the action is denied, asked about, or done only in part or on some condition."""
    words = {index: sentence.word(index) for index in tokens if not sentence.is_content(index)}
    last = verb + 1 + (sentence.word(verb + 1) in english.PARTICLES)
    near = [word for index, word in words.items() if index <= last]
    if sentence.word(verb - 1) in english.HEDGES - {"only"}:
        return False
    return english.NEGATIONS.isdisjoint(near) and (english.CONDITIONALS | {"?"}).isdisjoint(words.values())


def mentions_around(
    scope: Scope, sentence: Sentence, verb: int, clause: Sequence[int], spare: Collection[int] = ()
) -> list[Mention]:
    """With whoever does the action marked as the subject, in the active and the passive alike."""
    passive = english.is_past(sentence.word(verb)) and any(
        sentence.word(index) in english.BE for index in clause if index < verb
    )
    found = scope.mentions(sentence, [index for index in clause if index != verb], spare)
    if passive:
        return found
    subjects = (m._replace(link=SUBJECT) if m.last < verb and not m.link else m for m in found)
    return [m._replace(link="via") if m.first > verb and m.link == SUBJECT else m for m in subjects]


def best_match(scope: Scope, sentence: Sentence, verb: int, clause: Sequence[int]) -> Match | None:
    wordings = (
        w for stem in sorted(sentence.verbs.get(verb, ())) for w in scope.lexicon.frames.by_verb[stem]
    )
    found = [match for wording in wordings if (match := _match(scope, sentence, verb, clause, wording))]
    best = max(found, key=lambda match: match.score, default=None)
    rivals = (m for m in found if best and m.frame != best.frame and m.score > best.score - _MARGIN)
    return None if any(rivals) else best


def _is_implied(scope: Scope, word: str, frame: Frame, filled: Cast) -> bool:
    """Whether a word of a name goes without saying, as "truck" does in "Load the box into T1"."""
    for index, mention in filled.items():
        slot = frame.slots[index]
        names = islice(scope.fitting(mention.names, slot.categories), _MOST_SAMPLED)
        if word in slot.words and all(any(w.endswith(word) for w in scope.words_of(name)) for name in names):
            return True
    return False


def _match(
    scope: Scope, sentence: Sentence, verb: int, clause: Sequence[int], wording: Wording
) -> Match | None:
    frame, rest = wording.frame, list(wording.stems)
    rest.remove(next(word for word in rest if word in sentence.verbs[verb]))
    said, missing = _find(scope, sentence, verb, clause, rest)
    particles = [index for index in said if _is_particle(sentence, verb, index)]
    # "Turn it off" is not turn, and "power it down on the panel" is not power_on.
    loose = {sentence.word(i) for i in clause if i not in said and _is_particle(sentence, verb, i)}
    doubtful = wording.borrowed or any(sentence.word(i) in english.PARTICLES for i in {*said} - {*particles})
    if "off" in loose or (loose and doubtful):
        return None
    found = mentions_around(scope, sentence, verb, [i for i in clause if i not in particles], said)
    mentions = [mention for mention in found if not _is_part_of_action(sentence, mention, frame, said)]
    score, placed = cast(scope, frame.slots, _castable(frame, mentions))
    filled = {index: mention for index, mention in placed.items() if mention.sort is not Sort.UNKNOWN}
    left = [m for m in mentions if m not in placed.values() and not {*range(m.first, m.last + 1)} <= {*said}]
    if not all(_is_implied(scope, word, frame, filled) for word in missing):
        return None
    if _leaves_an_object(scope, frame, placed, left) or (wording.borrowed and not filled):
        return None
    strays = _unknown_objects(frame, placed, filled)
    others = _place(scope, sentence, frame, filled, strays, mentions, left)
    score += FILLED * (len(said) + len(particles) / 2) + len(missing) / 2 - wording.borrowed
    match = Match(score, frame, (verb, *said), filled, strays, tuple(others))
    return match._replace(score=score - _UNKNOWN_OBJECT * match.has_unknown_object)


def _is_part_of_action(sentence: Sentence, mention: Mention, frame: Frame, said: Collection[int]) -> bool:
    """As are "the bolts" in "Torque the bolts on the pump", and "the power connector" for mate_power."""
    own = {word for slot in frame.slots for word in slot.words}
    own |= _FITTINGS if mention.first - 1 in said and sentence.is_content(mention.first - 1) else set()
    return (
        not mention.names and mention.sort is not Sort.PRONOUN and own.issuperset(_stems(sentence, mention))
    )


def _leaves_an_object(scope: Scope, frame: Frame, placed: Cast, left: Sequence[Mention]) -> bool:
    """Whether the sentence acts on something that the action has no room for."""
    first = min((m.first for m in (*placed.values(), *left) if not m.link), default=-1)
    kinds = [frame.slots[index].categories for index in placed]
    return any(
        mention.joined
        or (mention.first == first and mention.sort is not Sort.UNKNOWN)
        or (not mention.link and any(scope.fitting(mention.names, kind) for kind in kinds))
        for mention in left
    )


def _castable(frame: Frame, mentions: Sequence[Mention]) -> list[Mention]:
    """The known ones and an unknown object. Where every argument is listed, any of them may be unknown."""
    bare = [mention for mention in mentions if not mention.link]
    listed = len(mentions) >= sum(not slot.agent for slot in frame.slots) and not any(
        m.joined or m.determiner for m in bare
    )
    guessed = [mention for mention in (bare if listed else bare[:1]) if mention.sort is Sort.UNKNOWN]
    return [m for m in mentions if m.sort in (Sort.NAMED, Sort.PRONOUN) or m in guessed]


def _unknown_objects(frame: Frame, placed: Cast, filled: Cast) -> Cast:
    """In "Remove the tape from the pump", it is the tape that stands where a pump would."""
    strays = {index: mention for index, mention in placed.items() if index not in filled}
    if len(strays) == 1 and frame.slots[0].agent and 1 in filled and filled[1].link in ("from", "in", "of"):
        del filled[1]
        return {1: strays.popitem()[1]}
    return strays


def _find(
    scope: Scope, sentence: Sentence, verb: int, clause: Sequence[int], words: Sequence[str]
) -> tuple[list[int], list[str]]:
    """The tokens that say the words, and the words that none says."""
    said: list[int] = []
    missing = []
    for word in words:
        found = [i for i in clause if i != verb and i not in said and _says(scope, sentence.tokens[i], word)]
        if found:
            said.append(
                min(found, key=lambda i: (not _is_particle(sentence, verb, i), i in sentence.instance_names))
            )
        else:
            missing.append(word)
    return said, missing


def _says(scope: Scope, token: Token, word: str) -> bool:
    """Once the verb has raised the expectation of a word, any one slip in it will do."""
    if word in scope.lexicon.verbal(token) or (word, token.word) in _CLOSE:
        return True
    strange = len(word) > 3 and token.word[:2] == word[:2] and not scope.lexicon.knows(token.stem)
    return strange and OSA.distance(token.stem, word) == 1


def _is_particle(sentence: Sentence, verb: int, index: int) -> bool:
    """As "off" is in "turn off the pump" and "turn the pump off", but not in "lift it off the rack"."""
    word, after = sentence.word(index), sentence.word(index + 1)
    if (
        word not in english.PARTICLES
        or sentence.is_content(index)
        or after == "of"
        or (word, after) == ("on", "to")
    ):
        return False
    governs = sentence.is_content(index + 1) or after in english.DETERMINERS or after in english.PRONOUNS
    return index == verb + 1 or not governs


def _is_infinitive(sentence: Sentence, index: int) -> bool:
    if index in sentence.instance_names or index in sentence.category_names or not sentence.is_content(index):
        return False
    return sentence.word(index + 1) in english.DETERMINERS or sentence.word(index + 1) == "it"


def _place(
    scope: Scope,
    sentence: Sentence,
    frame: Frame,
    filled: Cast,
    strays: Cast,
    mentions: Sequence[Mention],
    left: Sequence[Mention],
) -> list[Mention]:
    """What is left over narrows a vague neighbour in `filled`, joins the `strays`, or is returned."""
    others = []
    for mention in sorted(left, key=lambda mention: bool(mention.link)):
        index = next(_qualified(sentence, mention, mentions, filled), None)
        if index is not None and (names := related(scope, filled[index].names, mention.names)):
            filled[index] = filled[index]._replace(names=names)
            continue
        words = set(_stems(sentence, mention))
        slot = (
            vacancy(frame.slots, filled | strays, mention, words) if _is_a_thing(sentence, mention) else None
        )
        if slot is not None and (mention.link or not any(not m.link for m in (filled | strays).values())):
            strays[slot] = mention
        elif index is not None and len(filled[index].names) > 1 and mention.link != "with":
            strays[index] = filled.pop(index)  # Which one it is turns on words that were not understood.
        elif mention.link or not any(not m.link for m in filled.values()):
            others.append(mention)
    return others


def _qualified(
    sentence: Sentence, mention: Mention, mentions: Sequence[Mention], filled: Cast
) -> Iterator[int]:
    """The slot of the mention that this one says more about."""
    at = mentions.index(mention) + (1 if sentence.word(mention.last + 1) == "'s" else -1)
    if mention.link not in ("", SUBJECT) and 0 <= at < len(mentions):
        yield from (index for index, other in filled.items() if other.first == mentions[at].first)


def _is_a_thing(sentence: Sentence, mention: Mention) -> bool:
    """Not so for "with care", "in place" or an afterthought: ", in the order shown"."""
    if mention.sort is not Sort.UNKNOWN:
        return mention.sort is Sort.NAMED
    if (
        mention.link not in ("", "with")
        and sentence.word(mention.first - 2 - bool(mention.determiner)) == ","
    ):
        return False
    plain = mention.first == mention.last and sentence.tokens[mention.first].text.islower()
    return mention.link in ("", SUBJECT, "to", "from") or bool(mention.determiner) or not plain


def _stems(sentence: Sentence, mention: Mention) -> list[str]:
    return [token.stem for token in sentence.tokens[mention.first : mention.last + 1]]
