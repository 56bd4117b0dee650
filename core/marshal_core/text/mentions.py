"""The noun phrases of a clause, each with the instances that it could mean."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from enum import Enum, auto
from typing import NamedTuple

from marshal_core.model.procedures import Choice
from marshal_core.text import english
from marshal_core.text.lexicon import LONGEST_NAME, Lexicon
from marshal_core.text.nouns import FEW, NOTHING, Names
from marshal_core.text.sentences import Sentence
from marshal_core.text.tokens import name_stems, name_words

# The role of whoever does the action, and of words that only say why or how.
SUBJECT, ASIDE = "by", "aside"
NEW = frozenset(english.stems("new spare replacement fresh"))
OLD = frozenset(english.stems("old"))
_STAND_INS = frozenset({"one", "ones", "that", "this", "these", "those", "both", "everything"})


class Sort(Enum):
    NAMED = auto()  # by a noun that says what kind of thing it is
    HINTED = auto()  # only by other words of names, as in "the inlet" or "the new one"
    PRONOUN = auto()
    UNKNOWN = auto()
    MISSING = auto()  # of a known kind, with a number that none has


class Mention(NamedTuple):
    """Some tokens that stand for a thing. `role` is that of its preposition; an object has none.

    A noun that qualifies another, as "pump" does in "the pump's breaker", has the role "of".
    """

    tokens: tuple[int, ...]
    sort: Sort
    names: Names = NOTHING  # instances, and the procedure's parameters
    role: str = ""
    determiner: str = ""
    several: bool = False


class Scope:
    """What a step can name: the ontology's instances, and its procedure's parameters."""

    def __init__(self, lexicon: Lexicon, parameters: Sequence[Choice]) -> None:
        self.lexicon, self.nouns, self.ontology = lexicon, lexicon.nouns, lexicon.ontology
        self.choices = {choice.name: choice for choice in parameters}

    def is_a(self, name: str, categories: tuple[str, ...]) -> bool:
        if (choice := self.choices.get(name)) is None:
            return name in self.ontology.instances and self.ontology.is_a(name, categories)
        if choice.options:
            return all(self.ontology.is_a(option, categories) for option in choice.options)
        above = [self.ontology.supers(category) for category in choice.categories]
        return not categories or all(not supers.isdisjoint(categories) for supers in above)

    def fitting(self, names: Names, categories: tuple[str, ...]) -> Names:
        """Those of the names that are under any of the categories."""
        found = self.nouns.within(names, categories)
        own = [name for name in self.choices if name in names and self.is_a(name, categories)]
        return found.union(own) if own else found

    def are_alike(self, some: Names, others: Names) -> bool:
        """Whether the first of each has a category in common."""
        kinds = [self.ontology.instances.get(min(names, default=""), ()) for names in (some, others)]
        return not set(kinds[0]).isdisjoint(kinds[1])

    def options(self, name: str) -> Names:
        """The instances that a parameter may stand for. An instance stands for itself."""
        if (choice := self.choices.get(name)) is None:
            return frozenset({name})
        return frozenset(choice.options) or self.nouns.within(None, choice.categories)

    def words_of(self, name: str) -> set[str]:
        if (choice := self.choices.get(name)) is None:
            return self.nouns.words_of(name)
        above = {c for own in choice.categories for c in self.ontology.supers(own)}
        examples = map(self.nouns.words_of, choice.options[:1])
        return set(name_stems(name)).union(*map(self.nouns.category_words, above), *examples)

    def may_act(self, name: str) -> bool:
        """Whether it can be a doer: some action takes it for one, or none acts on it."""
        frames = self.lexicon.frames.actions.values()
        kinds = {(slot.categories, slot.agent) for frame in frames for slot in frame.slots if slot.categories}
        roles = {agent for categories, agent in kinds if self.is_a(name, categories)}
        return roles != {False}

    def is_spare(self, name: str) -> bool:
        return not NEW.isdisjoint(name_stems(name))

    def named(self, sentence: Sentence, run: Sequence[int]) -> Names:
        """The instances and parameters that every word of a run fits."""
        if not 0 < len(run) <= LONGEST_NAME:
            return NOTHING
        words, stems = [sentence.word(i) for i in run], [sentence.tokens[i].stem for i in run]
        if parameter := [name for name in self.choices if [*name_stems(name)] == stems]:
            return frozenset(parameter[:1])
        exact = self.nouns.called(words)
        if exact and not (len(run) == 1 and self.nouns.categories_headed(stems[0])):
            return frozenset([name for name in exact if name_words(name) == words] or exact)
        stems = [english.NUMERALS.get(word, stem) for word, stem in zip(words, stems, strict=True)]
        if words[0] in english.ORDINALS and not self.nouns.knows(stems[0]):  # "The first tube" is tube 1.
            stems = [*stems[1:], str(english.ORDINALS.index(words[0]) + 1)]
        found = self.nouns.described(stems).union(exact) if exact else self.nouns.described(stems)
        own = [name for name in self.choices if len(found) > 1 and found >= self.options(name) > NOTHING]
        return found.union(own) if own else found

    def mentions(
        self, sentence: Sentence, clause: Sequence[int], values: Collection[int] = (), is_object: bool = True
    ) -> list[Mention]:
        """Of the tokens of a clause, less its verb. `values` are the tokens of its values.

        If they begin with the verb's object, a word such as "off" before it is a particle.
        """
        found: list[Mention] = []
        role, determiner, aside, at = "", "", False, 0
        while at < len(clause):
            index, end = clause[at], at + 1
            word, after = sentence.word(index), sentence.word(clause[end]) if end < len(clause) else ""
            if index in values:
                leads = end < len(clause) and (clause[end] in values or sentence.is_content(clause[end]))
                role = role if leads or after == "of" else ""  # as in "with 5 ml of water"
            elif sentence.is_content(index):
                while end < len(clause) and sentence.is_content(clause[end]) and clause[end] not in values:
                    end += 1
                after = sentence.word(clause[end]) if end < len(clause) else ""
                aside = aside or (not determiner and _begins_an_aside(sentence, clause[at:end], role, after))
                own = ASIDE if aside else "of" if after == "'s" else role
                found += self._phrase(sentence, clause[at:end], own, determiner)
                role, determiner = (role, "the") if after == "'s" else ("", "")
            elif word in english.PRONOUNS or (
                word in _STAND_INS and self._stands_alone(sentence, clause[end:])
            ):
                several = word in ("them", "they", "these", "those", "both")
                end += several and after in ("both", "all")
                tokens, own = tuple(clause[at:end]), ASIDE if aside else role
                found.append(Mention(tokens, Sort.PRONOUN, NOTHING, own, word, several))
                role, determiner = "", ""
            elif word in english.DETERMINERS or word in english.NEGATIONS:
                determiner = determiner if determiner in english.SEVERAL else word
            elif word in english.PREPOSITIONS:
                role = _role(word, role, leads=at == 0 and is_object, before=sentence.word(index - 1))
            elif word in english.SUBORDINATORS:
                aside = True
            elif not sentence.tokens[index].is_word and word != "'s":
                role, aside = "of" if found else "", False
            at = end
        return found

    def _stands_alone(self, sentence: Sentence, rest: Sequence[int]) -> bool:
        """As "that" does in "grab that", but not in "grab that wrench" or "verify that the..."."""
        return not rest or not (sentence.is_content(rest[0]) or sentence.word(rest[0]) in ("the", "it", "of"))

    def _phrase(self, sentence: Sentence, run: Sequence[int], role: str, determiner: str) -> list[Mention]:
        """The mentions in a run of nouns and adjectives. The last has the role, and the others qualify it."""
        stems = [sentence.tokens[index].stem for index in run]
        several = determiner in english.SEVERAL or self._is_plural(sentence, run)
        if several and run[1:] and (stems[0].isdigit() or stems[0] in english.NUMERALS):
            run = run[1:]  # a count
        elif stems[-1] == "one" and not self.named(sentence, run):
            run = run[:-1] or run
        *qualifiers, head = self._parts(sentence, run)
        last = sentence.word(run[-1])
        is_a_state = head.tokens == (run[-1],) and (english.is_past(last) or last == "open") and last != "set"
        if is_a_state and head.sort is Sort.UNKNOWN and qualifiers and qualifiers[-1].names:
            return self._phrase(sentence, run[:-1], role, determiner)  # "Swing the valve shut"
        if any(part.sort is Sort.UNKNOWN for part in qualifiers) and head.sort is Sort.UNKNOWN:
            head = head._replace(tokens=tuple(run))
        several = several and (len(head.names) != 1 or determiner in english.SEVERAL)
        qualifiers = [part._replace(role=ASIDE if role == ASIDE else "of") for part in qualifiers]
        return [*qualifiers, head._replace(role=role, determiner=determiner, several=several)]

    def _parts(self, sentence: Sentence, run: Sequence[int]) -> list[Mention]:
        """From the right, each time the longest stretch that describes something."""
        parts: list[Mention] = []
        end = len(run)
        while end:
            # The number in "truck5 city2" belongs to the word before it.
            starts = [
                at
                for at in range(max(end - LONGEST_NAME, 0), end)
                if not (at and sentence.is_numbered(run[at] - 1))
            ]
            described = ((start, self._described(sentence, run[start:end])) for start in starts)
            start, names = next(((start, names) for start, names in described if names), (end - 1, NOTHING))
            tokens, last = tuple(run[start:end]), sentence.tokens[run[end - 1]].stem
            if names:
                nouns = [sentence.tokens[i].stem for i in tokens if not english.is_serial(sentence.word(i))]
                kind = not nouns or self.nouns.is_head(nouns[-1]) or not names.isdisjoint(self.choices)
                parts.append(Mention(tokens, Sort.NAMED if kind else Sort.HINTED, names))
            elif english.is_serial(last) and start:
                kinds = [at for at in starts if at < end - 1 and self._described(sentence, run[at : end - 1])]
                start = kinds[0] if kinds else start - 1
                parts.append(Mention(tuple(run[start:end]), Sort.MISSING if kinds else Sort.UNKNOWN))
            elif parts and parts[-1].sort is Sort.UNKNOWN:
                parts[-1] = parts[-1]._replace(tokens=tokens + parts[-1].tokens)
            else:
                parts.append(Mention(tokens, Sort.UNKNOWN))
            end = start
        return parts[::-1]

    def _described(self, sentence: Sentence, run: Sequence[int]) -> Names:
        """ "The new pump" is a spare one, if there are any, and "the old pump" is not."""
        if not (self.choices or self.ontology.instances):
            return NOTHING
        first, last = sentence.tokens[run[0]].stem, sentence.tokens[run[-1]].stem
        word = sentence.word(run[0])
        if len(run) == 1 and word.endswith(("ing", "ed")) and word not in self.nouns.speller:
            return NOTHING  # "Mounting" is no mount.
        if names := self.named(sentence, run):
            return names
        if first not in NEW | OLD and not (run[1:] and last in NEW):
            return NOTHING
        rest = run[1:] if first in NEW | OLD else run[:-1]
        names = self.named(sentence, rest) if rest else NOTHING.union(*self._spares(first))
        wanted = first not in OLD
        if wanted and len(names) == 1 and names <= self.choices.keys():  # The new pump is not the parameter.
            names = self.nouns.described([sentence.tokens[index].stem for index in rest])
        return frozenset(n for n in names if self.is_spare(n) == wanted) if len(names) <= FEW else NOTHING

    def _spares(self, word: str) -> Iterator[Names]:
        return (self.nouns.described([each]) for each in NEW if word in NEW)

    def _is_plural(self, sentence: Sentence, run: Sequence[int]) -> bool:
        """Not so for goggles, where that is how the ontology has it."""
        word, known = sentence.word(run[-1]), self.nouns.speller
        return word.endswith("s") and word not in known and sentence.tokens[run[-1]].stem != word


def _role(preposition: str, pending: str, leads: bool, before: str) -> str:
    """Straight after the verb, a word such as "off" or "in" is as often a particle, and gives no role."""
    if preposition == "of" and pending:
        return pending
    if (before, preposition) in (("next", "to"), ("adjacent", "to"), ("close", "to")):
        return "near"
    if leads and preposition in english.PARTICLES:
        return ""
    return english.PREPOSITIONS[preposition]


def _begins_an_aside(sentence: Sentence, run: Sequence[int], role: str, after: str) -> bool:
    """As "free" does in "to free your hands", and "turning" in "by turning the key"."""
    if run[0] in sentence.instance_names or run[0] in sentence.category_names:
        return False
    if role == SUBJECT:
        return sentence.word(run[0]).endswith("ing")
    governs = after in english.DETERMINERS or after in english.PRONOUNS or run[0] in sentence.verbs
    return role == "to" and governs and (run[0], run[-1] + 1) not in sentence.name_spans
