"""A sentence read as an action with its arguments, or as free text with some words to ask about."""

from __future__ import annotations

from collections.abc import Sequence

from marshal_core.authoring.reading.casting import SUBJECT, related
from marshal_core.authoring.reading.clauses import Match, best_match, clause_of, is_an_order, mentions_around
from marshal_core.authoring.reading.inferring import Setting
from marshal_core.authoring.reading.readings import Reading, Unknown
from marshal_core.authoring.reading.referring import named_spans, span_of
from marshal_core.authoring.reading.reservations import says_more
from marshal_core.authoring.reading.tagging import Tagger, grammar_odds
from marshal_core.model.names import Kind
from marshal_core.model.procedures import Link, Quantity, Step, StepKind
from marshal_core.model.wording import display
from marshal_core.text import english
from marshal_core.text.frames import Slot
from marshal_core.text.measures import Measures, target
from marshal_core.text.mentions import Mention, Sort
from marshal_core.text.sentences import Sentence
from marshal_core.text.tokens import Span

_ANYTHING = Slot("", (), frozenset())


class ActionReader:
    def __init__(self, text: str, sentence: Sentence, setting: Setting, measures: Measures) -> None:
        self.text, self.sentence, self.setting, self.measures = text, sentence, setting, measures
        self.scope = setting.scope
        self.tokens = [i for i in range(len(sentence.tokens)) if i not in measures.tokens | measures.sizes]

    def read(self, tagger: Tagger, actor: str) -> Reading:
        """`actor` is the step's own, if it has one."""
        sentence = self.sentence
        verbs = [index for index in tagger.action_words(sentence) if self._is_main(index)]
        # In "Sally receives the box", the first word is no order, though nobody has said who Sally is.
        if verbs == [0] and 0 not in sentence.verbs and _tells_who(sentence):
            verbs = [1]
        if not verbs or not is_an_order(sentence, verbs[0], self.tokens):
            return self._free(verbs)
        verb, clause = verbs[0], clause_of(sentence, verbs[0], self.tokens)
        match = best_match(self.scope, sentence, verb, clause)
        # A step holds one action, and to link half of what it does would mislead the checks.
        others = sentence.verbs.keys() - (match.words if match else {verb})
        others = {i for i in others if i in verbs or (grammar_odds(sentence, i) > 0 and self._is_main(i))}
        # One after a preposition gives the purpose or the means: "to free it", "by shaking".
        others = {i for i in others if sentence.word(i - 1) not in english.PREPOSITIONS or i == verb + 1}
        if any(is_an_order(sentence, other, self.tokens) for other in others):
            return self._free(verbs)
        if match:
            doer, again = actor or self.setting.inherited_actor, (self.measures.times or 1) > 1
            if again or says_more(self.scope, sentence, match, self.tokens, doer):
                return self._free(verbs)
            return self._linked(match, actor)
        if verb in sentence.verbs and any(sentence.word(index) in ("and", "or") for index in clause):
            return self._free(verbs)
        return self._free(verbs)._replace(unknown=(self._unknown_verb(verb, clause, actor),))

    def _is_main(self, verb: int) -> bool:
        return verb in clause_of(self.sentence, verb, self.tokens)

    def _free(self, verbs: Sequence[int]) -> Reading:
        spans = named_spans(self.setting, self.sentence, [i for i in self.tokens if i not in verbs])
        return Reading(Step(seconds=self.measures.seconds, quantity=self._quantity("")), spans)

    def _linked(self, match: Match, actor: str) -> Reading:
        frame, sentence = match.frame, self.sentence
        placed = match.cast | match.strays
        subject = next((m for m in (*placed.values(), *match.others) if m.link == SUBJECT), None)
        arguments = self._arguments(match, "" if subject and subject.sort is not Sort.PRONOUN else actor)
        spans = [Span(*sentence.extent(i, i), frame.ref) for i in match.words if not _covered(i, placed)]
        spans += [span_of(sentence, m, arguments[i]) for i, m in match.cast.items() if arguments[i]]
        loose = (*match.strays.values(), *match.others)
        spans += [span_of(sentence, m, min(m.names)) for m in loose if len(m.names) == 1]
        action = frame.ref.name
        unknown = [
            self._unknown(mention)._replace(action=action, arguments=arguments, slot=index)
            for index, mention in match.strays.items()
            if mention.sort is Sort.UNKNOWN
        ]
        tools = [
            m for m in match.others if m.link == "with" and (m.names or m.determiner or m.last > m.first)
        ]
        unknown += [self._unknown(mention) for mention in tools if mention.sort is Sort.UNKNOWN]
        if match.has_unknown_object:
            return Reading(self._free(match.words).step, tuple(spans), tuple(unknown))
        if subject and subject.sort is not Sort.PRONOUN:
            slot = next((index for index, mention in placed.items() if mention == subject), None)
            if slot is None or frame.slots[slot].agent:
                actor = (slot is not None and arguments[slot]) or self._name(subject)
        step = Step(
            StepKind.ACTION,
            links=(Link(action, arguments),),
            actor=actor,
            tools=tuple(map(self._name, tools)),
            seconds=self.measures.seconds,
            quantity=self._quantity(display(self.scope.ontology, frame.ref)),
        )
        return Reading(step, tuple(spans), tuple(unknown))

    def _arguments(self, match: Match, actor: str) -> tuple[str, ...]:
        frame, scope = match.frame, self.scope
        fixed: dict[int, str] = {}
        for index, mention in match.strays.items():
            if mention.link in ("with", SUBJECT) and len(mention.names) == 1:
                fixed[index] = min(mention.names)  # The checks will say that it is the wrong kind of thing.
            elif mention.sort is Sort.UNKNOWN or mention.link in ("with", SUBJECT, ""):
                fixed[index] = ""
        actor = actor or self.setting.inherited_actor
        if actor and 0 not in fixed and self._is_doer(match, actor):
            fixed[0] = actor if scope.is_a(actor, ()) else ""
        arguments = self.setting.arguments(frame, match.cast, fixed)
        # "Remove the pump in node 2" may be true of its rack. "Stow it in node 2" names no locker.
        for index, mention in match.strays.items():
            if index not in fixed and not related(scope, frozenset({arguments[index]}), mention.names):
                fixed[index] = ""
                arguments = self.setting.arguments(frame, match.cast, fixed)
        return arguments

    def _is_doer(self, match: Match, actor: str) -> bool:
        """Whether the first slot is free for the actor: it is an agent's, or the only one that fits."""
        slots, said = match.frame.slots, match.cast.get(0)
        if not slots or (said and (said.names or said.link != SUBJECT)):
            return False
        return slots[0].agent or [s for s in slots if self.scope.is_a(actor, s.categories)] == [slots[0]]

    def _unknown_verb(self, verb: int, clause: Sequence[int], actor: str) -> Unknown:
        sentence = self.sentence
        first, last = sentence.verb_phrase(verb)
        rest = [index for index in clause if index == verb or not first <= index <= last]
        mentions = sorted(mentions_around(self.scope, sentence, verb, rest), key=lambda m: m.link != SUBJECT)
        known = (mention for mention in mentions if mention.sort is not Sort.UNKNOWN)
        names = [self.setting.sole(m, _ANYTHING) or min(m.names, default="") for m in known]
        if not any(mention.link == SUBJECT for mention in mentions):
            names.insert(0, actor or self.setting.inherited_actor)
        start, end = sentence.extent(first, last)
        arguments = tuple(dict.fromkeys(name for name in names if self.scope.is_a(name, ())))
        word = Unknown(start, end, self.text[start:end], Kind.ACTION, arguments=arguments)
        if next((m.sort for m in mentions if not m.link), None) is not Sort.UNKNOWN:
            return word
        nameless = any(m.link == SUBJECT and m.sort is Sort.UNKNOWN for m in mentions)
        return word._replace(gap=int(not nameless and names[0] in arguments))

    def _unknown(self, mention: Mention) -> Unknown:
        start, end = self.sentence.extent(mention.first, mention.last)
        return Unknown(start, end, self.text[start:end], Kind.INSTANCE)

    def _name(self, mention: Mention) -> str:
        """The instance, or else the author's own words."""
        return (mention.names and self.setting.sole(mention, _ANYTHING)) or self._unknown(mention).text

    def _quantity(self, label: str) -> Quantity | None:
        return target(self.text, self.measures, label)


def _tells_who(sentence: Sentence) -> bool:
    verb = sentence.word(1)
    inflected = sentence.is_content(1) and verb.endswith("s") and not verb.endswith("ss")
    return inflected and sentence.word(2) in ("the", "a", "an", "it", "them")


def _covered(index: int, mentions: dict[int, Mention]) -> bool:
    return any(mention.first <= index <= mention.last for mention in mentions.values())
