"""The little English that reading a step takes: closed word classes and everyday verbs."""

from __future__ import annotations

from marshal_core.model.stemming import IRREGULAR, stem


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


DEFINITE = _words("the this that his her its their your our my same")
INDEFINITE = _words("a an any some another")
SEVERAL = _words("all both each every these those")
DETERMINERS = DEFINITE | INDEFINITE | SEVERAL
PRONOUNS = _words("it them he she they him you we")
PARTICLES = _words("on off up down out in over back away")
# Each preposition under the one that stands for its kind.
PREPOSITIONS = {
    word: group.split()[0]
    for group in (
        "to into onto toward towards",
        "from off out",
        "in at on inside within under over near beside behind above below upon against around "
        "between among alongside beneath underneath atop",
        "with using",
        "via through along across",
        "by",
        "for",
        "of containing",
    )
    for word in group.split()
}
BE = _words("is are was were be been being remains remain stays stay")
MODALS = _words("will shall should must can may would could do does has have had")
NEGATIONS = _words("not never no dont cannot avoid nor neither")
CONJUNCTIONS = _words("and or then but")
CONDITIONALS = _words("if unless whether")
SUBORDINATORS = CONDITIONALS | _words(
    "before after until till while when once because so since as which where without except per during"
)
ADVERBS = _words(
    "now next first last please also again just still here there together always already later "
    "afterwards likewise meanwhile optional well overnight"
)
# With one of these, a thing is not quite so, or not quite done.
HEDGES = _words("partly partially nearly barely hardly slightly mostly only possibly probably")
FUNCTION_WORDS = frozenset.union(
    DETERMINERS, PRONOUNS, PARTICLES, BE, MODALS, NEGATIONS, CONJUNCTIONS, SUBORDINATORS, ADVERBS
).union(PREPOSITIONS)
NUMERALS = {
    word: str(value)
    for value, word in enumerate(
        ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
    )
}

# Verbs that say the same in any workshop. One stands in for another only where the arguments fit.
ALIKE_VERBS = (
    "turn off, switch off, power off, power down, shut down, deenergise, de energise",
    "turn on, switch on, power on, power up, energise",
    "fetch, get, retrieve, collect, grab, pick up, take from",
    "stow, store, put away, put back, put in, place in, return",
    "don, put on",
    "doff, take off",
    "move, go, walk, proceed, travel, return",
    "hand over, hand, give, pass",
    "inspect, examine",
    "close, shut",
    "mate, connect, reconnect, plug in",
    "demate, disconnect, unplug",
    "remove, take out",
    "photograph, take photo, take picture, take photograph",
)
ALIKE_STATES = ("on, running, energised, powered, active, live", "closed, shut")
OPPOSITE_STATES = ("on, off", "open, closed", "open, shut", "up, down", "full, empty", "in, out")
# Prefixes that reverse a word, so that no slip of the fingers adds, drops or swaps one.
REVERSING = ("un", "de", "dis", "non")

IRREGULAR_PAST = frozenset(IRREGULAR) | _words("put shut set cut")


def stems(phrase: str) -> tuple[str, ...]:
    return tuple(map(stem, phrase.split()))


def is_adverb(word: str) -> bool:
    return word in ADVERBS or (len(word) > 4 and word.endswith("ly") and not word.endswith(("pply", "mbly")))


def is_past(word: str) -> bool:
    return word.endswith("ed") or word in IRREGULAR_PAST


def is_serial(word: str) -> bool:
    """A number or a letter, which tells one of a kind from the next and so must match exactly."""
    return len(word) == 1 or word.isdigit()
