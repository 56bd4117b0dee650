"""How likely a person is to agree with a rule about plain actions, rather than see a coincidence in it.

Guides share passages word for word, so thousands of pairs of deeds are always in the same order. A rule
stands out if it makes the work safe, or if the first deed has a lasting result, names the thing of the
second, comes just before it, and does so in many wordings.
"""

from __future__ import annotations

import math
import re
from collections import Counter, defaultdict
from functools import cache
from statistics import fmean, median

from marshal_core.authoring.reading.plain_actions import AT_HAND, TOOL
from marshal_core.authoring.rules.traces import Replay, Traces
from marshal_core.authoring.slips.deeds import is_making, undoing
from marshal_core.model.names import Kind, Ref
from marshal_core.text import english
from marshal_core.text.terms import noun_of, verb_key
from marshal_core.text.tokens import name_stems
from marshal_core.text.wording import display, term_text

_ISOLATING = frozenset(
    verb_key(verb)
    for verbs in (
        "unplug, turn off, switch off, power off, power down, shut off, shut down, isolate, lock out",
        "discharge, depressurise, depressurize, de-energise, de-energize",
    )
    for verb in verbs.split(", ")
)
_SOURCES = frozenset(english.stems("battery power mains supply breaker fuse gas pressure"))
_PARTS_OF_SOURCES = frozenset(english.stems("connector cable cord plug lead pack terminal line valve"))
_USED = re.compile(r"(?i)\bus(?:e|ing) ([^,.]{1,40}?)(?= to |[,.])")
# What each multiplies a score by.
_SAFETY, _LASTING, _NAMED, _PEERS, _GENERAL = 8, 4, 3, 0.25, 0.9
# The powers to which these count.
_SUPPORT, _AGREEMENT, _SAFE_DISTANCE = 0.8, 4, 0.3


class Plausibility:
    """The scores of rules in one library."""

    def __init__(self, traces: Traces) -> None:
        self._events, self._ontology = traces.events, traces.ontology
        self._procedures = len({event.procedure for event in self._events})
        self._doers: dict[tuple[str, str], set[str]] = defaultdict(set)
        self._wordings: dict[str, set[object]] = defaultdict(set)
        for at, event in enumerate(self._events):
            self._wordings[event.link.target].add(event.text or at)
            for thing in (*event.link.arguments, AT_HAND):
                self._doers[event.link.target, thing].add(event.procedure)
        self._stems, self._head = cache(name_stems), cache(self._head_of)
        tools = (name for name in self._ontology.categories if TOOL in self._ontology.supers(name))
        self._tools = {TOOL, *(self._head(thing) for name in tools for thing in self._ontology.members(name))}
        used = (noun_of(words) for text in {e.text for e in self._events} for words in _USED.findall(text))
        self._tools |= {head for head, count in Counter(n.head for n in used if n).items() if count > 2}

    def score(self, replay: Replay) -> float:
        condition, needer, thing = replay.requirement
        maker = condition.makers[0].action
        subject = next((term for term in needer.terms if isinstance(term, str)), "")
        pairs = [(self._events[cause], self._events[at], at - cause) for at, cause in replay.support]
        pairs = [(first, then, gap) for first, then, gap in pairs if first.place != then.place]
        if not pairs or not self._tools.isdisjoint(map(self._head, filter(None, (subject, thing)))):
            return 0
        distance = 1 + median(gap for _, _, gap in pairs)
        score = self._familiarity(needer.action) * (1 + self._is_lasting(needer.action))
        score *= 1 if thing else _GENERAL
        # Such steps are worded alike on purpose, and the exceptions are what a person most wants to see.
        if self._makes_safe(maker, subject):
            return float(score * _SAFETY * len(pairs) ** _SUPPORT / distance**_SAFE_DISTANCE)
        score *= (len(replay.support) / (len(replay.support) + len(replay.exceptions))) ** _AGREEMENT
        wordings = min(
            len({first.text or first for first, _, _ in pairs}),
            len({then.text or then for _, then, _ in pairs}),
        )
        score *= wordings**_SUPPORT * math.log(len(pairs)) * self._familiarity(maker)
        # A deed that most procedures have comes before many others by chance.
        rarity = math.log(1 + self._procedures / len(self._doers[maker, subject or AT_HAND]))
        named = fmean(self._names(first.text, then.link.arguments[0]) for first, then, _ in pairs)
        score *= min(rarity, 2) * _NAMED**named * _LASTING ** self._is_lasting(maker)
        # One cable before another, or the same deed in other words.
        is_peer = thing and thing != subject and self._head(thing) == self._head(subject)
        score *= _PEERS if is_peer else 1
        return float(score / distance)

    def _familiarity(self, action: str) -> float:
        """A verb that is found in one wording alone is often a misreading."""
        return min(math.log(1 + len(self._wordings[action])) / 3, 1)

    def _is_lasting(self, action: str) -> bool:
        return bool(undoing(verb := self._verb(action))) or is_making(verb)

    def _makes_safe(self, action: str, thing: str) -> bool:
        """As unplugging anything does, or taking out a battery, but not its cover."""
        words = set(self._stems(term_text(self._ontology, thing))) if thing else set()
        is_source = (
            bool(words & _SOURCES) and self._stems(self._head(thing))[-1] in _SOURCES | _PARTS_OF_SOURCES
        )
        is_cut = is_source and (bool(undoing(self._verb(action))) or self._verb(action) in _ISOLATING)
        return is_cut or (self._verb(action) in _ISOLATING and thing != AT_HAND)

    def _names(self, text: str, thing: str) -> bool:
        words = self._stems(term_text(self._ontology, thing))
        return thing != AT_HAND and set(words).issubset(self._stems(text))

    def _verb(self, action: str) -> str:
        return verb_key(display(self._ontology, Ref(Kind.ACTION, action)))

    def _head_of(self, thing: str) -> str:
        return noun.head if (noun := noun_of(term_text(self._ontology, thing))) else thing
