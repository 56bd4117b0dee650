"""A sentence cut into clauses, each of which may say one action. It needs no model and no world."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from itertools import count, pairwise
from typing import NamedTuple

from marshal_core.text import english
from marshal_core.text.mentions import SUBJECT, Mention, Scope, Sort
from marshal_core.text.sentences import Sentence

_AUXILIARIES = english.BE | english.MODALS
_ORDERING = english.OBLIGATIONS | {"be", "is", "are", "to", "can", "have", "has"}
_OBJECTS = (english.DETERMINERS | {"it", "them", "yourself"}) - {"that"}
_SENTENCE_ENDS = frozenset(".;!?")
_NO_DOERS = frozenset({"who", "whom", "what", "how", "why", "nobody", "nothing", "none", "else"})
_FRAMING = frozenset(english.stems("start begin finish end"))
_USE = english.stems("use")[0]
# After these, "to open the valve" is still the order. After "prepare" or "try", it is not.
_LEADS_TO_AN_ORDER = frozenset(english.stems("need want have going remember forget sure proceed time"))


class Mood(Enum):
    ORDER = auto()
    REMINDER = auto()  # "after stowing it": an action, unless another step does it
    ASIDE = auto()  # a reason, a manner or a caution, which changes nothing
    UNCLEAR = auto()  # it may change what the step does, and says no action
    DOUBTFUL = auto()  # a condition, a choice or a question: nothing in its sentence is certain to be done


class Clause(NamedTuple):
    """`tokens` has those that it shares with its neighbours too, and `own` only its own.

    `order` has what is left of them as an order: the verb, its object, and then the rest.

    Its subject, if it names one, is among the `mentions`: as the object, if the verb is passive.
    """

    mood: Mood
    verb: tuple[int, ...]  # empty in a clause such as "Goggles on"
    tokens: tuple[int, ...]
    own: tuple[int, ...]
    mentions: tuple[Mention, ...]
    order: tuple[int, ...] = ()
    with_a_verb: Clause | None = None  # the same, if its first word names no thing: "Switch off pump 1"


@dataclass
class _Part:
    """The words between two marks or conjunctions. `joint` has those before it."""

    joint: set[str]
    tokens: list[int]
    mood: Mood = Mood.ORDER
    verb: list[int] = field(default_factory=list)
    subject: list[int] = field(default_factory=list)
    passive: bool = False
    rest: list[int] = field(default_factory=list)  # what follows the verb
    adjuncts: list[int] = field(default_factory=list)  # from other parts, such as "using the meter"


def clauses(scope: Scope, sentence: Sentence, values: Collection[int], start: int = 0) -> list[Clause]:
    """Of the tokens from `start` on. `values` are the tokens of the sentence's values and durations."""
    return _Cutter(scope, sentence, values).clauses(start)


class _Cutter:
    def __init__(self, scope: Scope, sentence: Sentence, values: Collection[int]) -> None:
        self.scope, self.sentence, self.values, self.word = scope, sentence, values, sentence.word
        self.found: list[_Part] = []
        self.waiting: list[int] = []  # adjuncts that stand before their clause

    def clauses(self, start: int) -> list[Clause]:
        for part in self._parts(start):
            self._add(part)
        orders = [part for part in self.found if part.mood is Mood.ORDER]
        if self.waiting and orders:
            orders[-1].adjuncts += self.waiting
        elif self.waiting:  # "Back to the store"
            self._add_verbless()
        self._share()
        ends = [index for index, token in enumerate(self.sentence.tokens) if self._ends_a_sentence(index)]
        doubts = [part.tokens[0] for part in self.found if part.mood is Mood.DOUBTFUL]
        doubts += [index for index in ends if self.word(index) == "?"]
        doubted = {bisect_left(ends, index) for index in doubts}
        for part in self.found:
            part.mood = Mood.DOUBTFUL if bisect_left(ends, part.tokens[0]) in doubted else part.mood
        return [self._clause(part) for part in self.found]

    def _add_verbless(self) -> None:
        words = [index for index in self.waiting if self.sentence.tokens[index].is_word]
        mood = Mood.ORDER if any(map(self._is_a_thing, words)) else Mood.ASIDE
        self.found.append(_Part(set(), words, mood, rest=words))
        self.waiting = []

    def _ends_a_sentence(self, index: int) -> bool:
        """Not so for the stop after a short form, which a small letter follows."""
        following = self.sentence.tokens[index + 1 : index + 2]
        return self.word(index) in "!?" or (
            self.word(index) == "." and all(t.text[0].isupper() for t in following)
        )

    def _parts(self, start: int) -> Iterator[_Part]:
        part = _Part(set(), [])
        for index, token in enumerate(self.sentence.tokens[start:], start):
            free = index not in self.values and not self.sentence.is_content(index)
            joins = token.word in english.CONJUNCTIONS or not (token.is_word or token.word == "'s")
            leads = token.word in english.SUBORDINATORS or (token.word, self.word(index + 1)) == (
                "in",
                "case",
            )
            if token.word == "so" and self._is_verb(index + 1) and not self._is_a_thing(index - 1):
                joins, leads = True, False  # "It is done, so close the cover"
            if token.word == "then" and (self.word(index - 1) in _AUXILIARIES or self._is_a_subject(part)):
                joins = False  # "It shall then be stowed"
            if self._brackets_a_value(index):
                joins = False  # "Water (9 mL) is added"
            if free and (joins or leads) and part.tokens:
                yield part
                part = _Part(set(), [])
            if free and joins:
                part.joint.add(token.word)
            else:
                part.tokens.append(index)
        if part.tokens or "or" in part.joint:
            yield part if part.tokens else _Part(part.joint, [len(self.sentence.tokens) - 1], Mood.DOUBTFUL)

    def _is_a_subject(self, part: _Part) -> bool:
        """Whether the words so far end in a pronoun that a verb is yet to follow."""
        word = self.word(part.tokens[-1]) if part.tokens else ""
        return word in english.PRONOUNS and (word not in ("it", "them") or len(part.tokens) == 1)

    def _brackets_a_value(self, index: int) -> bool:
        way = {"(": 1, ")": -1}.get(self.word(index), 0)
        beyond = next(at for at in count(index + way, way) if at not in self.values) if way else index
        return abs(beyond - index) > 1 and self.word(beyond) in ("(", ")")

    def _add(self, part: _Part) -> None:
        """As a clause of its own, or to a neighbour."""
        words = [i for i in part.tokens if i not in self.values and not self.sentence.is_adverb(i)]
        last = next((each for each in reversed(self.found) if each.mood is Mood.ORDER), None)
        apart = last is None or not part.joint.isdisjoint(_SENTENCE_ENDS)
        if (
            self.waiting
            and (";" in part.joint or part.joint & {"and", "then"} or part.joint & {"."})
            and not last
        ):
            self._add_verbless()  # "Back to the store; stow the wrench"
            last, apart = self.found[-1], False
        is_hedged = any(self.word(i) in english.HEDGES and not self._is_named(i) for i in part.tokens)
        if is_hedged or part.mood is Mood.DOUBTFUL:
            part.mood = Mood.DOUBTFUL
        elif words and (self.word(words[0]) in english.SUBORDINATORS or self.word(words[0] + 1) == "case"):
            self._subordinate(part, words, leads=apart)
        elif not words or not (self._find_verb(part, words) or self._names_a_thing(words[0])):
            if "or" in part.joint:
                part.mood = Mood.DOUBTFUL
            elif last and words and self._repeats_the_verb(part, last, words[0]):
                part.verb, part.rest = last.verb, part.tokens
            elif part.mood is Mood.ORDER:
                (last.adjuncts if last and not apart else self.waiting).extend(self._marked(part))
                return
        elif "or" in part.joint and (words[1:] or self._names_a_thing(words[0])):
            part.mood = Mood.DOUBTFUL
        elif (last and not apart and self._continues(part, last, words)) or (
            part.verb and self.sentence.tokens[part.verb[0]].stem == _USE and self._used(part)
        ):
            return
        if part.mood is Mood.ORDER:
            part.adjuncts, self.waiting = part.adjuncts + self.waiting, []
        self.found.append(part)

    def _subordinate(self, part: _Part, words: Sequence[int], leads: bool) -> None:
        lead = self.word(words[0])
        if lead in ("after", "before") and self.word(words[0] + 1).endswith("ing"):
            part.verb, part.rest = [words[0] + 1], part.tokens[part.tokens.index(words[0]) + 2 :]
            part.mood = Mood.REMINDER if (lead == "after") == leads else Mood.ASIDE
        elif lead in (*english.CONDITIONALS, "in", "where", "whenever") or (lead == "as" and len(words) == 2):
            part.mood = Mood.ASIDE if self.word(words[-1]) in ("before", "shown") else Mood.DOUBTFUL
        elif lead in ("when", "except", "during") or (lead in ("after", "once") and not leads):
            part.mood = Mood.UNCLEAR
        else:
            part.mood = Mood.ASIDE

    def _find_verb(self, part: _Part, words: Sequence[int]) -> bool:
        """With its subject, and the mood that its auxiliaries give."""
        first, lead = words[0], self.word(words[0])
        if reminder := next(
            (i for i in words[1:3] if self.word(i) == "forget" and self.word(i + 1) == "to"), 0
        ):
            return self._take_verb(part, reminder)  # "Do not forget to..."
        if self.word(part.tokens[-1] + 1) == ":" and not any(self.word(i) in _OBJECTS for i in words[1:]):
            part.rest = part.tokens  # a label: "Starboard pump: start"
            return False
        if (
            lead == "its"
            and self.found
            and len(words) == 2
            and not self.scope.nouns.knows(self.word(words[1]))
        ):
            part.mood = Mood.ASIDE  # for "it's heavy"
            return True
        if lead in english.NEGATIONS or (lead == "do" and self.word(first + 1) in english.NEGATIONS):
            cautions = words[1:] and (lead != "not" or self.sentence.is_content(first + 1))
            part.mood = Mood.ASIDE if cautions and "but" not in part.joint and lead != "no" else Mood.UNCLEAR
            return True
        if self._is_verb(first) and not self._names_a_thing(first, words):
            if lead in ("keeping", "leaving") and self.found:
                part.mood = Mood.ASIDE
                return True
            if lead.endswith("ing") and self.sentence.tokens[first].stem != lead:
                return False  # "taking care not to...", which says how
            return self._take_verb(part, first)
        auxiliary = next((i for i in words if self._is_auxiliary(i)), None)
        if auxiliary is not None:
            return self._after_auxiliary(part, auxiliary)
        participles = (i for i in words[1:] if english.is_past(self.word(i)) and self._ends_a_phrase(i))
        if self.found and self.found[-1].passive and (verb := next(participles, None)):
            # As in "The clip shall be taken off and the breaker closed".
            part.subject, part.passive = part.tokens[: part.tokens.index(verb)], True
            return self._take_verb(part, verb)
        verb = next((index for index in words[1:] if self._follows_a_phrase(index, words)), None)
        if verb is None:
            part.rest = part.tokens
            return False
        before = part.tokens[: part.tokens.index(verb)]
        if lead in english.PREPOSITIONS:
            part.adjuncts += before
        else:
            part.subject = before
        return self._take_verb(part, verb)

    def _after_auxiliary(self, part: _Part, auxiliary: int) -> bool:
        at, said = auxiliary, set[str]()
        while at in part.tokens and not self.sentence.is_content(at) and self.word(at) not in _OBJECTS:
            said.add(self.word(at))
            at += 1
        said = {word for word in said if not english.is_adverb(word)}
        part.subject = part.tokens[: part.tokens.index(auxiliary)]
        part.passive = not said.isdisjoint(english.BE) and self.word(at - 1) != "to"  # not "is to open"
        if said == {"have"} and not part.subject:  # "Have a look at it"
            return self._take_verb(part, auxiliary)
        # In "Decide who will open it" and "Nobody is to open it", what stands before the verb is no doer.
        denied = not (english.NEGATIONS | _NO_DOERS).isdisjoint(map(self.word, part.subject))
        is_deed = at in part.tokens and (not part.passive or english.is_past(self.word(at)))
        is_order = said <= _ORDERING and (said.isdisjoint({"have", "has"}) or "to" in said)
        if denied or not (is_deed and is_order):
            part.mood = Mood.ASIDE if self.found and said.isdisjoint(english.NEGATIONS) else Mood.UNCLEAR
            return True
        return self._take_verb(part, at)

    def _take_verb(self, part: _Part, verb: int) -> bool:
        tokens = self.sentence.tokens
        if self.word(verb + 1) == "to" and self._is_infinitive(verb + 2) and verb + 2 in part.tokens:
            if tokens[verb].stem in _LEADS_TO_AN_ORDER:
                verb += 2
            else:
                part.mood = Mood.UNCLEAR
        is_framed = tokens[verb].stem in _FRAMING and self.word(verb + 1) == "by" and verb + 2 in part.tokens
        is_led_in = self.word(verb) == "do" and verb + 1 in self.sentence.verbs  # "Do polish it"
        part.verb = [verb + 2 if is_framed else verb + is_led_in]  # "Start by opening it"
        while self.word(part.verb[-1] + 1).isalpha() and tokens[part.verb[-1] + 1].hyphenated:
            part.verb.append(part.verb[-1] + 1)
        part.rest = [index for index in part.tokens if index > part.verb[-1]]
        # In "Let the contractor open the valve", the order is not to open it.
        later = (i for i in part.rest[1:] if i in self.sentence.verbs and self._is_a_thing(i - 1))
        if any(self.word(i + 1) in _OBJECTS and not self._is_named(i) for i in later):
            part.mood = Mood.UNCLEAR
        elif self._changes_nothing(part):
            part.mood = Mood.ASIDE
        return True

    def _changes_nothing(self, part: _Part) -> bool:
        """As "Keep it shut" and "Leave the cover open" do, unlike "Leave it in the store"."""
        states = (
            w
            for w in map(self.word, part.rest[1:])
            if english.is_past(w) or w in ("open", "alone", "running")
        )
        is_left = any(states) or (bool(part.rest) and self.word(part.rest[-1]) in ("on", "off", "in"))
        return self.word(part.verb[0]) == "keep" or (self.word(part.verb[0]) == "leave" and is_left)

    def _continues(self, part: _Part, last: _Part, words: Sequence[int]) -> bool:
        """Whether it is more of the last clause. Otherwise, a further object takes that clause's verb."""
        listed = not part.joint.isdisjoint({"and", ",", "then"}) and "(" not in part.joint
        if part.verb or part.mood is not Mood.ORDER:
            if not last.verb and part.verb and part.joint & {":", "-", "–", "—"}:  # "Inlet valve: close"
                if not any(m.names for m in self.scope.mentions(self.sentence, last.tokens, self.values)):
                    last.mood = Mood.UNCLEAR  # a label, such as "Deleted:"
                    return False
                self.found.remove(last)
                if any(map(self._is_a_thing, part.rest)):
                    part.adjuncts += last.tokens
                else:
                    part.subject, part.passive = last.tokens, True
                return False
            if "or" in part.joint:  # "for leaks or drips"
                last.adjuncts += self._marked(part)
                return True
            if (
                len(words) == 1
                and last.verb
                and "then" not in part.joint
                and self._is_another_noun(words[0], last)
            ):
                part.verb, part.rest = [], part.tokens  # "the gauge and torch"
                return self._continues(part, last, words)
            if len(words) == 1 and not part.joint & {"and", "then"} and words[0] not in self.sentence.verbs:
                part.mood = Mood.UNCLEAR  # a label, such as "(deleted)"
            return False
        objects = self.scope.mentions(self.sentence, last.rest, self.values)
        if not listed or not objects or objects[-1].role in ("with", "for", "near"):
            if listed and last.subject and not objects:
                part.verb, part.passive, part.subject, part.rest = last.verb, True, part.tokens, []
                return False
            last.adjuncts += self._marked(part)
            return True
        further = self.scope.mentions(self.sentence, part.tokens, self.values)
        if (
            last.verb
            and not objects[-1].names
            and not any(m.names for m in further[:1])
            and self.word(words[0]) not in english.DETERMINERS
            and objects[-1].sort is Sort.UNKNOWN
        ):
            last.rest, last.tokens = last.rest + self._marked(part), last.tokens + part.tokens
            return True  # "Scrub the weed and shells off it" does one thing.
        if english.is_serial(self.word(words[0])) and not self.sentence.is_content(
            words[0] + 1
        ):  # "pumps 1 and 2"
            part.rest = [*objects[-1].tokens[:-1], *part.rest]
        if "and" in part.joint or not self._ends_in_a_particle(part):  # but not "Close it, gloves off"
            # In "Take the caps off tube 1 and tube 2", it takes the place of the last thing, not the first.
            is_alike = len(further) == 1 and self.scope.are_alike(objects[-1].names, further[0].names)
            start = objects[-1 if is_alike and objects[-1].role != "of" else 0].tokens[0]
            lead = last.rest[: last.rest.index(start)] if start in last.rest else []
            part.verb, part.subject, part.passive = last.verb, last.subject, last.passive
            part.rest = [i for i in lead if self.word(i) not in english.DETERMINERS] + part.rest
        return False

    def _is_another_noun(self, index: int, last: _Part) -> bool:
        """Whether a lone word goes on with a list that has no articles, or with what is looked for."""
        objects = self.scope.mentions(self.sentence, last.rest, self.values)
        is_bare = bool(objects) and objects[-1].tokens[-1] == index - 2 and not objects[-1].determiner
        is_listed = is_bare and (objects[-1].role == "for" or self.word(index - 1) == ",")
        return is_listed and index not in self.sentence.verbs and not english.is_past(self.word(index))

    def _used(self, part: _Part) -> bool:
        """ "Use X to do Y" is to do Y with X. True if it is only "use X", and what is done comes later."""
        ways = (i for i in part.rest if self.word(i) == "to" and self.sentence.is_content(i + 1))
        if (way := next(ways, None)) is None:
            last = self.found[-1] if self.found and "and" not in part.joint else None
            (last.adjuncts if last else self.waiting).extend(part.verb + part.rest)
            return True
        part.adjuncts += part.verb + [index for index in part.rest if index < way]
        self._take_verb(part, way + 1)
        return False

    def _share(self) -> None:
        """What is said once of several verbs or objects: "drain and remove it", "put A and B back"."""
        parts = self.found
        for part, following in reversed(list(pairwise(parts))):
            if part.mood is not Mood.ORDER or following.mood is not Mood.ORDER:
                continue
            if (
                not (part.verb or part.rest == [])
                and following.subject
                and "and" in following.joint | {*part.joint}
            ):
                # As in "The cover and the seal shall be removed".
                part.verb, part.passive, part.subject = following.verb, following.passive, part.rest
                part.rest = following.rest
            elif part.verb == following.verb and part.verb and self._tail(part.rest) == []:
                part.rest = part.rest + self._tail(following.rest)
            elif (
                not part.subject
                and not any(map(self._is_a_thing, part.rest))
                and following.joint & {"and", ","}
            ):
                shared = [
                    i
                    for i in following.rest
                    if self.word(i) not in english.PARTICLES or i - 1 not in following.verb
                ]
                part.rest = part.rest + (shared if following.verb and not following.subject else [])

    def _clause(self, part: _Part) -> Clause:
        def mentions(tokens: Sequence[int]) -> list[Mention]:
            return self.scope.mentions(self.sentence, tokens, self.values, is_object=not part.passive)

        if part.mood not in (Mood.ORDER, Mood.REMINDER):
            return Clause(part.mood, (), tuple(part.tokens), tuple(part.tokens), tuple(mentions(part.tokens)))
        subject = mentions(part.subject)
        if not part.passive:
            subject = [m if m.role else m._replace(role=SUBJECT) for m in subject]
        # An adjunct has no object: a bare noun there is the tool that is used, or qualifies something.
        used = [index for index in part.adjuncts if self.sentence.tokens[index].stem == _USE]
        adjuncts = [
            m._replace(role=m.role or ("with" if used and used[0] < m.tokens[0] else "of"))
            for m in mentions([index for index in part.adjuncts if index not in used])
        ]
        tokens = dict.fromkeys((*part.subject, *part.verb, *part.rest, *part.adjuncts, *part.tokens))
        own = sorted({*part.tokens, *part.adjuncts, *part.subject})
        acted_on = [i for i in part.subject if part.passive and not self.sentence.is_adverb(i)]
        order = (*part.verb, *acted_on, *part.rest, *part.adjuncts)
        found = (*subject, *mentions(part.rest), *adjuncts)
        other = None
        if (
            not part.verb
            and part.rest[2:]
            and self._is_verb(part.rest[0])
            and not self._is_a_thing(part.rest[1])
        ):
            other = self._clause(replace(part, verb=part.rest[:1], rest=part.rest[1:]))
        return Clause(part.mood, tuple(part.verb), tuple(tokens), tuple(own), found, order, other)

    def _marked(self, part: _Part) -> list[int]:
        """With the mark before it, which ends the phrase that it is put after."""
        return [index for index in (part.tokens[0] - 1, *part.tokens) if index >= 0]

    def _tail(self, tokens: Sequence[int]) -> list[int]:
        """What follows the first noun phrase."""
        seen = False
        for at, index in enumerate(tokens):
            thing = self._is_a_thing(index) or self.word(index) == "'s"
            if seen and not thing:
                return list(tokens[at:])
            seen |= thing
        return []

    def _repeats_the_verb(self, part: _Part, last: _Part, first: int) -> bool:
        """As in "go to the galley, then to the lab" and "turn it off and back on"."""
        lead = self.word(first)
        return bool(part.joint & {"and", "then"}) and (
            lead in english.PARTICLES or lead in map(self.word, last.rest)
        )

    def _names_a_thing(self, first: int, words: Sequence[int] = ()) -> bool:
        """Whether a noun phrase begins here. Among `words`, also whether it is one rather than a verb."""
        word, sentence = self.word(first), self.sentence
        if word in english.DETERMINERS or word in english.PRONOUNS or english.is_serial(word):
            return True
        if not sentence.is_content(first):
            return False
        if not words:
            return True
        end = next(
            index for index in range(first, len(sentence.tokens) + 1) if not sentence.is_content(index)
        )
        after, spans = self.word(end), sentence.name_spans
        if any(start == first and (stop > first + 1 or first not in sentence.verbs) for start, stop in spans):
            return end > first + 1 or after not in _OBJECTS
        if end == first + 1 and after in _OBJECTS:
            return False
        if self.word(first + 1) == "'s" or (after in _AUXILIARIES and end == first + 1):
            return True
        known = self.scope.mentions(sentence, range(first, end), self.values)
        whole = len(known) == 1 and known[0].sort is Sort.NAMED
        if first in sentence.verbs:
            return whole and bool(self.found) and end > first + 1
        inflected = self.word(first + 1).endswith("s") and self.word(first + 2) in _OBJECTS
        return whole or after in english.OBLIGATIONS or (inflected and sentence.tokens[first].text.istitle())

    def _follows_a_phrase(self, index: int, words: Sequence[int]) -> bool:
        """Whether it is the verb after a subject or an opening phrase."""
        sentence, before = self.sentence, words[words.index(index) - 1]
        if not self._is_verb(index) or self._is_named(index) or not self._is_a_thing(before):
            return False
        if self.word(index + 1) in _OBJECTS or self.word(before) in english.PRONOUNS - {"it", "them"}:
            return True
        if english.is_serial(self.word(index)) or (words[0], before + 1) not in sentence.name_spans:
            inflected = self.word(index).endswith("s") and not self.scope.nouns.knows(
                sentence.tokens[index].stem
            )
            return inflected and self.word(words[0]) == "the" and index + 1 in words and not self.found
        names = self.scope.named(sentence, range(words[0], before + 1))
        acts = len(names) == 1 and self.scope.may_act(min(names))
        return acts or (self.word(index).endswith("s") and index in sentence.verbs)

    def _ends_a_phrase(self, index: int) -> bool:
        return (
            self._is_a_thing(index - 1)
            and not self.sentence.is_content(index + 1)
            and not self._is_named(index)
        )

    def _is_verb(self, index: int) -> bool:
        """Whether it could be one. "Back" is in "back out the bolts"."""
        word = self.word(index)
        if word == "back":
            return self.word(index + 1) in ("out", "off", "up") and self._is_a_thing(index + 2, True)
        return word.isalpha() and len(word) > 1 and (self.sentence.is_content(index) or (word == "do"))

    def _is_infinitive(self, index: int) -> bool:
        governs = self.word(index + 1) in _OBJECTS or index in self.sentence.verbs
        return (
            governs
            and self._is_verb(index)
            and not any(start == index for start, _ in self.sentence.name_spans)
        )

    def _is_auxiliary(self, index: int) -> bool:
        is_contracted = self.word(index) == "'s" and self.word(index - 1) in ("it", "that", "there", "let")
        return is_contracted or (self.word(index) in _AUXILIARIES and not self.sentence.is_content(index))

    def _is_a_thing(self, index: int, or_its_article: bool = False) -> bool:
        word = self.word(index)
        named = self.sentence.is_content(index) and index not in self.values
        return named or word in english.PRONOUNS or (or_its_article and word in english.DETERMINERS)

    def _is_named(self, index: int) -> bool:
        return index in self.sentence.instance_names or index in self.sentence.category_names

    def _ends_in_a_particle(self, part: _Part) -> bool:
        return self.word(part.tokens[-1]) in english.PARTICLES
