"""The form that a verb has in an order."""

from __future__ import annotations

from functools import lru_cache

from marshal_core.text.english import BE, is_past


def lemma_of(verb: str, word_before: str) -> str:
    """In lower case. "Ground" is itself in "ground the chassis", and "grind" in "it is ground"."""
    return " ".join(_lemma(word, word_before in BE) for word in verb.lower().split())


@lru_cache(maxsize=1 << 14)
def _lemma(word: str, passive: bool) -> str:
    if not (passive or is_past(word) or word.endswith(("ing", "s"))):
        return word
    from lemminflect import getLemma

    lemmas: tuple[str, ...] = getLemma(word, "VERB")
    return word if not lemmas or (word in lemmas and not passive) else lemmas[0]
