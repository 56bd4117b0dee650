"""A step's tokens, with what the ontology's vocabulary says of each."""

from __future__ import annotations

from dataclasses import dataclass, field

from marshal_core.text import english
from marshal_core.text.tokens import Token


@dataclass
class Sentence:
    """A step's tokens, and which of them are verbs and names."""

    tokens: list[Token]
    # The tokens that may be an action's verb, each with its stem.
    verbs: dict[int, str] = field(default_factory=dict)
    # The runs of tokens that are exactly an instance's name, as (first, one past the last).
    name_spans: set[tuple[int, int]] = field(default_factory=set)
    # The tokens within names of several words.
    instance_names: set[int] = field(default_factory=set)
    category_names: set[int] = field(default_factory=set)
    # The tokens that could be part of a name, as opposed to punctuation and words of grammar.
    content: set[int] = field(default_factory=set)
    # Whether a slip or a short form was taken for a known word.
    respelled: bool = False

    def word(self, index: int) -> str:
        return self.tokens[index].word if 0 <= index < len(self.tokens) else ""

    def is_content(self, index: int) -> bool:
        return index in self.content

    def is_adverb(self, index: int) -> bool:
        return index not in self.content and english.is_adverb(self.word(index))

    def is_numbered(self, index: int) -> bool:
        """As "driver" is in "driver1"."""
        return self.word(index + 1).isdigit() and self.tokens[index].end == self.tokens[index + 1].start

    def extent(self, first: int, last: int) -> tuple[int, int]:
        """Where in the text the tokens from one to another, inclusive, lie."""
        return self.tokens[first].start, self.tokens[last].end
