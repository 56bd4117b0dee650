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
# Short forms and set phrases, under the one word that each is read as.
_READ_AS = {
    "not": r"(?i:n['’]t\b)",
    "will": r"(?<=\w)['’]ll\b",
    "are": r"(?<=\w)['’]re\b",
    "with": r"\bw/(?!o)",
    "and": r"(?i:\bas well as\b)|&|(?<=\s)\+(?=\s\D)",
    "like": r"(?i:\be\.g\.|\bsuch as\b)",
    "also": r"(?i:\bas well\b)",
    "again": r"(?i:\bonce (?:more|again)\b)",
}
_TOKEN = re.compile(
    r"(?P<numbering>(?i:\b(?:no\.?|nr\.?|number)\s*(?=\d)))"
    + "".join(f"|(?P<{word}>{pattern})" for word, pattern in _READ_AS.items())
    + r"|(?i:[a-z]+(?=n['’]t\b))|(?P<owner>(?<=\w)['’][sS]\b)|(?P<ordinal>\b[1-9](?:st|nd|rd|th)\b)"
    + rf"|{_WORD}|[;:()\[\]!—–]|(?<!\d)[.,]|[.,](?!\d)|\?(?!\w)|(?<=\s)-(?=\s)"
)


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
            word = _word(found)
            start, end = found.span()
            hyphenated = bool(tokens) and text[tokens[-1].end : start] in ("-", "‐", "‑")
            tokens.append(Token(start, end, found[0], word, stem(word), hyphenated))
    return tokens


def _word(found: re.Match[str]) -> str:
    if found.lastgroup == "ordinal":
        return ORDINALS[int(found[0][0]) - 1]
    return "'s" if found.lastgroup == "owner" else found.lastgroup or unaccented(found[0]).lower()


def name_words(name: str) -> list[str]:
    return [word.lower() for word in _WORDS.findall(unaccented(name))]


@lru_cache(maxsize=1 << 15)
def name_stems(name: str) -> tuple[str, ...]:
    return tuple(map(stem, name_words(name)))
