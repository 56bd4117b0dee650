"""Words around an action that its link could not hold, so that checking it would check something else."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import pairwise

from marshal_core.authoring.reading.clauses import Match
from marshal_core.text import english
from marshal_core.text.mentions import Mention, Scope
from marshal_core.text.sentences import Sentence
from marshal_core.text.tokens import name_stems

_UNSURE = re.compile(
    r"\b(?:(?:as|when|where)(?:ever)? (?:required|needed|necessary|applicable|appropriate|possible)"
    r"|optional(?:ly)?|for (?:each|every)"
    r"|in case|in the event|(?:provided|providing) that|(?:as|so) long as)\b"
)
_ALSO = re.compile(r"\b(?:as well as|(?:along|together) with|followed by|in addition to)\b")
_AND_BACK = re.compile(
    r"\b(?:on|off|up|down|in|out)(?: ,)? (?:and|then|and then) (?:back|on|off|up|down|out)\b"
)
_PERMITS = frozenset({"may", "might", "can", "could"})
_ALREADY_SO = frozenset({"been", "remain", "remains", "stay", "stays"})
_MEANWHILE = frozenset({"before", "after", "while"})
_LINKING = frozenset(
    {"not", "never", "except", "without", "then", "also", "likewise", "repeat", "same", "and"}
)
_PEOPLE = frozenset(english.stems("crew person people operator worker technician astronaut staff"))
_NEARBY = frozenset(
    {"near", "beside", "behind", "alongside", "beneath", "underneath", "under", "above", "below"}
)
_NEARBY_PAIRS = frozenset({"next to", "adjacent to", "close to", "top of", "front of", "away from"})
_GOES_ON = frozenset({",", "(", "and", "or", "to", "through", "thru", "-", "–"})


def says_more(scope: Scope, sentence: Sentence, match: Match, tokens: Sequence[int], actor: str) -> bool:
    """`actor` is who would do the step, but for its words."""
    said = " ".join("_" if i in sentence.instance_names else sentence.word(i) for i in tokens)
    if _UNSURE.search(said) or _ALSO.search(said) or _AND_BACK.search(said):
        return True
    return (
        _is_no_order(sentence, match.words[0])
        or any(_is_done_too(sentence, index) for index in tokens)
        or any(_brings_in(scope, sentence, match, index) for index in tokens)
        or any(_is_nearby(sentence, mention, match) for mention in match.cast.values())
        or any(_begins_a_list(scope, sentence, mention) for mention in match.cast.values())
        or _offers_a_choice(sentence, match)
        or _has_company(scope, match, actor)
    )


def _is_no_order(sentence: Sentence, verb: int) -> bool:
    """As in "It may be stowed" and "It has been stowed"."""
    index = verb - 1
    while (word := sentence.word(index)) in english.BE or sentence.is_adverb(index):
        if word in _ALREADY_SO:
            return True
        index -= 1
    return word in _PERMITS and not sentence.is_content(index)


def _is_done_too(sentence: Sentence, index: int) -> bool:
    """As in "After stowing the wrench, ..."."""
    doing = index in sentence.verbs and sentence.word(index).endswith("ing")
    return doing and sentence.word(index - 1) in _MEANWHILE


def _brings_in(scope: Scope, sentence: Sentence, match: Match, index: int) -> bool:
    """As in "..., then wrench 2", or "but not in the bag", which may be just what would be inferred."""
    if sentence.word(index) not in _LINKING or index < match.words[0] or index in sentence.instance_names:
        return False
    if sentence.word(index) == "then" and index + 1 in sentence.verbs:
        return True
    placed = {mention.last for mention in (*match.cast.values(), *match.strays.values(), *match.others)}
    return any(
        mention.names and mention.last not in placed
        for mention in scope.mentions(sentence, range(index + 1, len(sentence.tokens)))[:1]
    )


def _offers_a_choice(sentence: Sentence, match: Match) -> bool:
    """As in "to the lab or the galley", where the second could pass for another argument."""
    mentions = sorted((*match.cast.values(), *match.others), key=lambda mention: mention.first)
    for first, second in pairwise(mentions):
        either = "or" in map(sentence.word, range(first.last, second.first))
        shares_link = not second.link and first.link in ("to", "from", "in")
        if second.joined and second.names and (either or shares_link):
            return True
    return False


def _is_nearby(sentence: Sentence, mention: Mention, match: Match) -> bool:
    """What is "behind the bag" or "next to it" is not in it, unless the action is named for that."""
    at = mention.first - 1 - (sentence.word(mention.first - 1) in english.DETERMINERS)
    paired = f"{sentence.word(at - 1)} {sentence.word(at)}" in _NEARBY_PAIRS
    if not paired and sentence.word(at) not in _NEARBY:
        return False
    own = set(name_stems(match.frame.ref.name)).union(*(slot.words for slot in match.frame.slots))
    return sentence.tokens[at - paired].stem not in own and at - paired not in match.words


def _begins_a_list(scope: Scope, sentence: Sentence, mention: Mention) -> bool:
    """As in "breaker 1 through 4", where there is a breaker 4."""
    at = mention.last + 1
    while sentence.word(at) in _GOES_ON:
        at += 1
    own, other = sentence.word(mention.last), sentence.word(at)
    if (
        at == mention.last + 1
        or mention.first == mention.last
        or not (english.is_serial(own) and english.is_serial(other))
    ):
        return False
    if own.isdigit() != other.isdigit() or not sentence.tokens[at].is_word or sentence.is_content(at + 1):
        return False
    is_range = sentence.word(at - 1) in ("through", "thru")
    return is_range or bool(scope.named(sentence, [*range(mention.first, mention.last), at]))


def _has_company(scope: Scope, match: Match, actor: str) -> bool:
    """Tom is not the doer in "Go to the lab with Tom" or "Take the wrench from Tom"."""
    slots, other = match.frame.slots, match.cast.get(0)
    if other is None or not slots[0].agent or other.link not in ("with", "from") or actor in other.names:
        return False
    if other.link == "from" and any(slot.categories == slots[0].categories for slot in slots[1:]):
        return False
    return not _PEOPLE.isdisjoint(slots[0].words) or scope.is_a(actor, slots[0].categories)
