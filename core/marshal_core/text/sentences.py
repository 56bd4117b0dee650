"""A step's tokens, with what the ontology's vocabulary says of each."""

from __future__ import annotations

from dataclasses import dataclass, field

from marshal_core.text import english
from marshal_core.text.tokens import Token

# The others are as often prepositions.
_PARTICLES = english.PARTICLES - {"in", "on", "over", "back"}
_PHRASAL = {english.stems(phrase) for group in english.ALIKE_VERBS for phrase in group.split(",")}
_PHRASAL -= {english.stems(phrase) for phrase in ("put in", "place in", "put on", "take from")}


@dataclass
class Sentence:
    tokens: list[Token]
    # The tokens that may be an action's verb, each with the stems that it may have.
    verbs: dict[int, frozenset[str]] = field(default_factory=dict)
    # The runs of tokens that are exactly an instance's name, as (first, one past the last).
    name_spans: set[tuple[int, int]] = field(default_factory=set)
    # The tokens within names of several words.
    instance_names: set[int] = field(default_factory=set)
    category_names: set[int] = field(default_factory=set)
    # The tokens that could be part of a name, as opposed to punctuation and words of grammar.
    content: set[int] = field(default_factory=set)
    # The tokens that say how much there is of the noun after them: "5 ml of".
    amounts: set[int] = field(default_factory=set)

    def word(self, index: int) -> str:
        return self.tokens[index].word if 0 <= index < len(self.tokens) else ""

    def is_content(self, index: int) -> bool:
        return index in self.content

    def is_adverb(self, index: int) -> bool:
        return index not in self.content and english.is_adverb(self.word(index))

    def is_numbered(self, index: int) -> bool:
        """As "driver" is in "driver1"."""
        return self.word(index + 1).isdigit() and self.tokens[index].end == self.tokens[index + 1].start

    def verb_phrase(self, verb: int) -> tuple[int, int]:
        """The first and the last token of a verb such as "air-dry", "heat shock" or "wipe down"."""
        first = last = verb
        while self._is_hyphenated(first - 1):
            first -= 1
        while self._is_hyphenated(last):
            last += 1
        if self._goes_with_verb(last + 1):
            last += 1
        particle = self.word(last + 1)
        phrasal = particle in _PARTICLES or (self.tokens[last].stem, particle) in _PHRASAL
        if phrasal and self.word(last + 2) not in ("to", "and"):
            last += 1
        return first, last

    def _is_hyphenated(self, index: int) -> bool:
        """To the next word."""
        if not (self.word(index).isalpha() and self.word(index + 1).isalpha()):
            return False
        return self.tokens[index + 1].hyphenated

    def _goes_with_verb(self, index: int) -> bool:
        word, after = self.word(index), self.word(index + 1)
        plain = word.isalpha() and self.is_content(index) and not word.endswith(("s", "ed", "ing"))
        governs = after in english.DETERMINERS - {"that"}
        is_verb = index in self.verbs and not any(start <= index < end for start, end in self.name_spans)
        return plain and (governs or is_verb) and not self.is_content(index + 1)

    def extent(self, first: int, last: int) -> tuple[int, int]:
        """Where in the text the tokens from one to another, inclusive, lie."""
        return self.tokens[first].start, self.tokens[last].end
