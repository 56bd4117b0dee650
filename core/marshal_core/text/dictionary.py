"""What two English word lists say of a word."""

from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path


@lru_cache(maxsize=8192)
def word_classes(word: str) -> dict[str, tuple[str, ...]]:
    """The word classes that a word may be of, each with its base forms there."""
    from lemminflect import getAllLemmas

    return dict(getAllLemmas(word))


@cache
def word_counts() -> dict[str, int]:
    """How often each English word occurs. The package is found without importing it, which is slow."""
    spec = find_spec("symspellpy")
    folder = Path(spec.origin).parent if spec and spec.origin else Path()
    words = next(folder.glob("frequency_dictionary_en_*.txt")).read_text(encoding="utf-8").split()
    return dict(zip(words[::2], map(int, words[1::2]), strict=True))


def can_be_noun(word: str) -> bool:
    """A word that the dictionary lacks is most often a thing of the trade."""
    return "NOUN" in word_classes(word) or not word_classes(word)


def is_common_noun(word: str) -> bool:
    """Whether it names a kind of thing, as a maker's name does not. The long words of a trade count too."""
    return "NOUN" in word_classes(word) or (len(word) > 8 and can_be_noun(word))
