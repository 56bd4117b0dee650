"""The noun phrases of a clause, each with the instances that it could mean."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence
from enum import Enum, auto
from itertools import chain, islice, product
from typing import NamedTuple

from marshal_core.model.procedures import Choice
from marshal_core.text import english
from marshal_core.text.lexicon import LONGEST_NAME, Lexicon
from marshal_core.text.nouns import FEW, NOTHING, Names
from marshal_core.text.sentences import Sentence
from marshal_core.text.tokens import name_stems, name_words

# These say which one is meant only to somebody who knows the story, so the steps and the world decide.
_NEW = frozenset(english.stems("new replacement"))
_VAGUE = _NEW.union(english.stems("old failed faulty broken removed correct appropriate"))
_SPARE = _NEW.union(english.stems("spare"))
_PARTICIPLE = re.compile(r"\w\w+[^e]ed")
_MOST_SENSES = 32


class Sort(Enum):
    NAMED = auto()
    PRONOUN = auto()
    UNKNOWN = auto()
    SEVERAL = auto()


class Mention(NamedTuple):
    """The tokens from `first` to `last`. `link` is the kind of preposition before them, if there is one."""

    first: int
    last: int
    sort: Sort
    names: Names = NOTHING  # instances, or one of the procedure's parameters
    link: str = ""
    determiner: str = ""
    joined: bool = False  # to the one before, by "and" or "or"

    @property
    def is_fresh(self) -> bool:
        """Whether it brings in something that earlier steps have not spoken of."""
        return self.determiner in english.INDEFINITE or self.determiner == "new"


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
        if len(names) == 1:
            return names if self.is_a(min(names), categories) else NOTHING
        return self.nouns.within(names, categories)

    def words_of(self, name: str) -> set[str]:
        if (choice := self.choices.get(name)) is None:
            return self.nouns.words_of(name)
        above = {c for own in choice.categories for c in self.ontology.supers(own)}
        examples = map(self.nouns.words_of, choice.options[:1])
        return set(name_stems(name)).union(*map(self.nouns.category_words, above), *examples)

    def mentions(
        self, sentence: Sentence, clause: Sequence[int], spare: Collection[int] = ()
    ) -> list[Mention]:
        """Of the tokens in the clause. `spare` ones are left out of a phrase that means nothing with them."""
        found: list[Mention] = []
        link, determiner, joined, previous = "", "", False, -1
        for run in _runs(sentence, clause):
            if not sentence.amounts.issuperset(range(previous + 1, run[0])):
                link, determiner = "", ""
            previous, word = run[-1], sentence.word(run[0])
            if sentence.is_content(run[0]) or word in english.PRONOUNS:
                owner = sentence.word(run[-1] + 1) == "'s"
                for mention in self._read(sentence, run, spare, determiner):
                    found.append(mention._replace(link="of" if owner else link, joined=joined))
                if not owner:
                    link, determiner, joined = "", "", False
            elif word in english.PREPOSITIONS and run[0] not in sentence.amounts:
                link = link if word == "of" and link else english.PREPOSITIONS[word]
            elif word in english.DETERMINERS:
                determiner = determiner if determiner in english.SEVERAL else word
            elif word in ("and", "or"):
                joined = bool(found)
            elif not sentence.tokens[run[0]].is_word and word != "'s":
                link = ""
        return found

    def named(self, sentence: Sentence, run: Sequence[int]) -> Names:
        """The instances, or the parameter, that a run of words may mean."""
        words, said = [sentence.word(i) for i in run], tuple(sentence.tokens[i].stem for i in run)
        if parameter := [name for name in self.choices if name_stems(name) == said]:
            return frozenset(parameter[:1])
        if words and (exact := self.nouns.called(words)):
            return frozenset([name for name in exact if name_words(name) == words] or exact)
        return self._described(sentence, run)

    def is_spare(self, name: str) -> bool:
        return not _SPARE.isdisjoint(name_stems(name))

    def _described(self, sentence: Sentence, run: Sequence[int]) -> Names:
        if not 0 < len(run) <= LONGEST_NAME:
            return NOTHING
        senses = product(*(self.lexicon.senses(sentence.tokens[index], len(run) == 1) for index in run))
        phrases = (tuple(chain(*sense)) for sense in islice(senses, _MOST_SENSES))
        sets = [names for phrase in phrases if (names := self.nouns.described(phrase))]
        return sets[0] if len(sets) == 1 else NOTHING.union(*sets)

    def _new(self, sentence: Sentence, run: Sequence[int]) -> Names:
        """ "The new pump" is a spare one, and in any case not the only pump that there is."""
        names = self._described(sentence, run)
        spares = frozenset(filter(self.is_spare, names)) if len(names) <= FEW else NOTHING
        numbered = any(english.is_serial(sentence.word(index)) for index in run)
        return spares or (names if len(names) > 1 or numbered else NOTHING)

    def _read(
        self, sentence: Sentence, run: Sequence[int], spare: Collection[int], determiner: str
    ) -> Iterator[Mention]:
        if not sentence.is_content(run[0]):
            yield Mention(run[0], run[0], Sort.PRONOUN, determiner=sentence.word(run[0]))
            return
        lean = [index for index in run if index not in spare]
        plain = [i for i in lean if i == run[-1] or sentence.tokens[i].stem not in _VAGUE]
        for words in (run, lean, plain):
            if words is plain and any(sentence.tokens[i].stem in _NEW for i in lean if i not in plain):
                names, determiner = self._new(sentence, words), "new"
            else:
                names = self.named(sentence, words)
            if names:
                several = determiner in english.SEVERAL or self._is_plural(sentence, words)
                several = several and (len(names) > 1 or not self.nouns.called(map(sentence.word, words)))
                sort = Sort.SEVERAL if several else Sort.NAMED
                yield Mention(words[0], words[-1], sort, names, determiner=determiner)
                return
        # A participle only describes a thing that is named in full: "the dried pellet".
        described = lean[1:] and _PARTICIPLE.fullmatch(sentence.word(lean[0]))
        names = frozenset(self.nouns.called(map(sentence.word, lean[1:]))) if described else NOTHING
        if len(names) == 1 and determiner not in english.SEVERAL:
            yield Mention(lean[1], lean[-1], Sort.NAMED, names, determiner=determiner)
            return
        # As in "drive truck1 depot0 depot1", but not "cold loop fan".
        tiles = sorted(span for span in sentence.name_spans if span[0] in lean)
        if lean and not determiner and [index for span in tiles for index in range(*span)] == lean:
            for start, end in tiles:
                yield Mention(start, end - 1, Sort.NAMED, self.named(sentence, range(start, end)))
        elif lean:
            several = determiner in english.SEVERAL or sentence.word(lean[0]).isdigit()
            yield Mention(lean[0], lean[-1], Sort.SEVERAL if several else Sort.UNKNOWN, determiner=determiner)

    def _is_plural(self, sentence: Sentence, run: Sequence[int]) -> bool:
        """Not so for goggles, where that is how the ontology has it."""
        word, known = sentence.word(run[-1]), self.nouns.speller
        singulars = (word[:-1], word[:-2], f"{word[:-3]}y")
        return word.endswith("s") and word not in known and any(singular in known for singular in singulars)


def _runs(sentence: Sentence, clause: Sequence[int]) -> list[list[int]]:
    """Neighbouring words of content together, and every other token alone."""
    runs: list[list[int]] = []
    for index in clause:
        if runs and runs[-1][-1] == index - 1 and sentence.content.issuperset((index - 1, index)):
            runs[-1].append(index)
        else:
            runs.append([index])
    return runs
