"""A step's text, or a name, as words and punctuation."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import NamedTuple

from marshal_core.model.names import Ref, unaccented
from marshal_core.text.english import ORDINALS
from marshal_core.text.stemming import stem

_LOWER = r"(?:[^\W\dA-Z_]|[\u0300-\u036f])"
_WORD = rf"[A-Z]{{2,}}s\b|[A-Z]+(?!{_LOWER})|[^\W\d_]{_LOWER}*|\d+"
_WORDS = re.compile(_WORD)
_TOKEN = re.compile(
    r"(?P<numbering>(?i:\b(?:no\.?|nr\.?|number)\s*(?=\d)))"
    r"|(?P<not>(?i:n['’]t\b))|(?i:[a-z]+(?=n['’]t\b))|(?P<owner>(?<=\w)['’][sS]\b)|(?P<with>\bw/(?!o))"
    r"|(?P<will>(?<=\w)['’]ll\b)|(?P<are>(?<=\w)['’]re\b)"
    r"|(?P<ordinal>\b[1-9](?:st|nd|rd|th)\b)|(?P<also>(?i:\bas well\b(?! as)))|(?P<again>(?i:\bonce (?:more|again)\b))"
    r"|(?P<and>(?i:\bas well as\b))"
    rf"|{_WORD}|(?P<mark>[;:()\[\]!&—–]|(?<=\s)\+(?=\s\D)|(?<!\d)[.,]|[.,](?!\d)|\?(?!\w)|(?<=\s)-(?=\s))"
)
_READ_AS = {
    "not": "not",
    "owner": "'s",
    "with": "with",
    "will": "will",
    "are": "are",
    "also": "also",
    "again": "again",
    "and": "and",
}
_SIGNS = {"&": "and", "+": "and"}


class Token(NamedTuple):
    start: int
    end: int
    text: str
    word: str  # in lower case, without accents
    stem: str
    hyphenated: bool = False  # to the word before

    @property
    def is_word(self) -> bool:
        return self.word[:1].isalnum()


class Span(NamedTuple):
    """`text[start:end]` names `ref`. A procedure's parameter is an instance whose name begins with "?"."""

    start: int
    end: int
    ref: Ref


def tokenise(text: str) -> list[Token]:
    tokens: list[Token] = []
    for found in _TOKEN.finditer(text):
        if found.lastgroup != "numbering":
            word = _READ_AS.get(found.lastgroup or "") or _SIGNS.get(found[0]) or unaccented(found[0]).lower()
            word = ORDINALS[int(word[0]) - 1] if found.lastgroup == "ordinal" else word
            start, end = found.span()
            hyphenated = bool(tokens) and text[tokens[-1].end : start] in ("-", "‐", "‑")
            tokens.append(Token(start, end, found[0], word, stem(word), hyphenated))
    return tokens


def name_words(name: str) -> list[str]:
    return [word.lower() for word in _WORDS.findall(unaccented(name))]


@lru_cache(maxsize=1 << 15)
def name_stems(name: str) -> tuple[str, ...]:
    return tuple(map(stem, name_words(name)))
