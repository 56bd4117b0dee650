"""Which noun phrase fills which slot: by category, by preposition and by order."""

from __future__ import annotations

from collections.abc import Sequence
from heapq import nlargest
from operator import itemgetter

from marshal_core.text.frames import Slot
from marshal_core.text.mentions import Mention, Scope, Sort
from marshal_core.text.nouns import FEW, Names

# The link of a mention that does the action.
SUBJECT = "by"
FILLED = 3.0
_GUESSED = 1.5
_BEAM = 24
_OUT_OF_ORDER = 0.4

Cast = dict[int, Mention]


def cast(scope: Scope, slots: Sequence[Slot], mentions: Sequence[Mention]) -> tuple[float, Cast]:
    """The best way to give slots to the mentions, and its score. Unknown words go by their order alone."""
    beam: list[tuple[float, Cast]] = [(0.0, {})]
    for mention in mentions:
        gains = [
            (i, _gain(slot, mention) - i / 100) for i, slot in enumerate(slots) if _fits(scope, slot, mention)
        ]
        grown = [
            (score + gain - _OUT_OF_ORDER * sum(i > index for i in taken), {**taken, index: mention})
            for score, taken in beam
            for index, gain in gains
            if index not in taken
        ]
        beam = nlargest(_BEAM, grown + beam, key=itemgetter(0))
    return beam[0]


def vacancy(slots: Sequence[Slot], taken: Cast, mention: Mention, words: set[str]) -> int | None:
    """The free slot that a mention stands for, although its words are unknown or its category is wrong."""
    free = [index for index in range(len(slots)) if index not in taken]
    if mention.link == SUBJECT:
        return 0 if 0 in free and slots[0].agent else None
    free = [index for index in free if not slots[index].agent]
    if mention.link == "with":
        free = [index for index in free if slots[index].tool]
    elif mention.link in ("for", "of"):
        return None
    elif mention.link:
        opposed = {"from": "to", "to": "from"}.get(mention.link)
        free = [index for index in free if _suits(slots[index], mention)]
        free = [index for index in free if slots[index].link != opposed or not _has_twin(slots, index)]

    def suitability(index: int) -> tuple[bool, ...]:
        slot = slots[index]
        linked = bool(mention.link) and slot.link == mention.link
        return not words.isdisjoint(slot.words), linked, not (mention.link and slot.tool)

    return max(free, key=suitability, default=None)


def related(scope: Scope, names: Names, others: Names) -> Names:
    """Those of the names that a fact ties to one of the others, as in "pump A in the cold loop"."""
    about = scope.ontology.facts_about
    if len(others) > FEW:
        return frozenset()
    if len(names) <= FEW and sum(map(len, map(about, names))) < sum(map(len, map(about, others))):
        return frozenset(n for n in names if any(not others.isdisjoint(fact.names) for fact in about(n)))
    return names.intersection(name for other in others for fact in about(other) for name in fact.names)


def _fits(scope: Scope, slot: Slot, mention: Mention) -> bool:
    if mention.sort is Sort.PRONOUN:
        return (mention.determiner in ("it", "them")) != slot.agent or mention.link == "to"
    if not _suits(slot, mention):
        return False
    return mention.sort is Sort.UNKNOWN or bool(scope.fitting(mention.names, slot.categories))


def _suits(slot: Slot, mention: Mention) -> bool:
    """Where any thing would do, only the preposition tells. A slot that is named for one needs one."""
    if slot.categories:
        return True
    if slot.link in slot.words and (mention.joined or not mention.link):
        return False
    return mention.link in ("with", "via") if slot.link == "with" else mention.link not in ("of", "for")


def _gain(slot: Slot, mention: Mention) -> float:
    link = mention.link
    if mention.sort is Sort.UNKNOWN:
        return _GUESSED - slot.agent / 2
    if link == SUBJECT:
        return FILLED + 2 * slot.agent
    if slot.agent:
        return FILLED - 1 + (link == "from")
    if link == "with" or (link, slot.link) == ("via", "with"):
        return FILLED + slot.tool
    if {link, slot.link} == {"from", "to"}:
        return FILLED - 1.5
    if link and link == slot.link:
        return FILLED + 1.5
    # The direct object goes before a place or a means of the same category.
    return FILLED + 0.5 * (not link or (link, slot.link) == ("in", "to"))


def _has_twin(slots: Sequence[Slot], index: int) -> bool:
    return sum(slot.categories == slots[index].categories for slot in slots) > 1
