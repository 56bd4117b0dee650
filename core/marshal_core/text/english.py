"""The little English that reading a step takes: its closed word classes."""

from __future__ import annotations

from marshal_core.text.stemming import IRREGULAR, stem


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


DEFINITE = _words("the this that his her its their your our my same")
INDEFINITE = _words("a an any some another")
SEVERAL = _words("all both each every these those")
DETERMINERS = DEFINITE | INDEFINITE | SEVERAL
PRONOUNS = _words("it them he she they him you we")
PARTICLES = _words("on off up down out in over back away")
# Each preposition under the one that stands for its role. What is "near" a thing is not in or at it.
PREPOSITIONS = {
    word: group.split()[0]
    for group in (
        "to into onto toward towards",
        "from off out",
        "in at on inside within upon",
        "near under over beside behind above below against around round between among alongside beneath "
        "underneath atop opposite past about",
        "with using",
        "via through along across",
        "by",
        "for",
        "of containing",
    )
    for word in group.split()
}
BE = _words("is are was were be been being remains remain stays stay")
OBLIGATIONS = _words("will shall should must")
MODALS = OBLIGATIONS | _words("can may might would could do does has have had")
NEGATIONS = _words("not never no dont cannot avoid nor neither")
CONJUNCTIONS = _words("and or then but")
CONDITIONALS = _words("if unless whether")
TIMINGS = _words("before after once when whenever during")
SUBORDINATORS = (
    CONDITIONALS | TIMINGS | _words("until till while because so since as which where without except per")
)
# These change nothing of what a step says to do.
FILLERS = _words("now next first finally lastly please also again then afterwards carefully gently slowly")
ADVERBS = FILLERS | _words(
    "last too just still here there together always already later likewise meanwhile optional well "
    "overnight approx"
)
# With one of these, a thing is not quite so, or not quite done.
HEDGES = _words(
    "partly partially halfway nearly almost barely hardly slightly mostly only possibly probably perhaps "
    "optional optionally briefly momentarily temporarily"
)
FUNCTION_WORDS = frozenset.union(
    DETERMINERS, PRONOUNS, PARTICLES, BE, MODALS, NEGATIONS, CONJUNCTIONS, SUBORDINATORS, ADVERBS
).union(PREPOSITIONS)
ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth")
NUMERALS = {
    word: str(value)
    for value, word in enumerate(
        ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
    )
}

# These say little, and leave the deed to a noun: "take a photo", "give it a wipe".
LIGHT_VERBS = _words("give take have do make get put run carry perform conduct apply")
ALIKE_STATES = ("on, running, energised, powered, active, live", "closed, shut")
OPPOSITE_STATES = ("on, off", "open, closed", "open, shut", "up, down", "full, empty", "in, out")
# Prefixes that reverse a word, so that no slip of the fingers adds, drops or swaps one.
REVERSING = ("un", "de", "dis", "non")

IRREGULAR_PAST = frozenset(IRREGULAR) | _words("put shut set cut let reset run")


def stems(phrase: str) -> tuple[str, ...]:
    return tuple(map(stem, phrase.split()))


def is_adverb(word: str) -> bool:
    return word in ADVERBS or (len(word) > 4 and word.endswith("ly") and not word.endswith(("pply", "mbly")))


def is_past(word: str) -> bool:
    return word.endswith("ed") or word in IRREGULAR_PAST


def is_serial(word: str) -> bool:
    """A number or a letter, which tells one of a kind from the next and so must match exactly."""
    return len(word) == 1 or word.isdigit()
