"""What each piece of evidence for a link is worth, in log-odds.

There are two questions. Which link is the best turns much on the world. Whether even the best is meant must
not, since an author who skips a step still means the next one.

`python -m tests.benchmarks.weights` fits both to the development worlds, starting from the judged values.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

Evidence = Mapping[str, float]


class Worth(NamedTuple):
    judged: float
    which: float
    whether: float


WORTH = {
    # What the clause means, as cosines with the action's glosses.
    "link": Worth(-3.0, -3.0, -0.3),
    "deed": Worth(8.0, 5.5, 2.5),
    "faint deed": Worth(-4.0, -1.5, -0.6),
    "deed in a reason": Worth(-3.0, -3.0, -2.6),
    "deed in strange words": Worth(1.5, 1.3, 0.3),
    "faint verb": Worth(-3.0, -2.1, -2.5),
    "topic": Worth(2.0, 2.4, 0.0),
    "topic behind the best": Worth(-1.0, -1.4, 0.0),
    "result's topic": Worth(1.0, 1.8, 0.0),
    "words of the name": Worth(0.5, 0.9, 0.0),
    "precedent": Worth(3.0, 3.0, 3.0),
    "listed": Worth(3.0, 4.0, 3.8),
    "a check that changes things": Worth(-3.0, -3.0, -3.1),
    # The mentions that fill slots.
    "named": Worth(1.0, 0.4, 0.0),
    "rare thing": Worth(0.3, 1.4, 0.2),
    "hinted": Worth(0.5, 1.3, 0.8),
    "qualifier": Worth(0.1, 1.0, 0.9),
    "pronoun": Worth(0.5, 1.1, 0.4),
    "guessed": Worth(-3.0, -3.5, -3.0),
    "guess's likeness": Worth(5.0, 5.7, 5.0),
    "guessed though named": Worth(-1.5, -0.8, -1.8),
    "right role": Worth(0.7, 1.4, 0.4),
    "wrong role": Worth(-1.5, -1.5, -0.7),
    "near": Worth(-1.5, -1.4, -2.1),
    "object in another slot": Worth(-1.0, -1.6, -0.5),
    "patient after a preposition": Worth(-0.3, -0.9, -0.2),
    "out of order": Worth(-0.5, -0.5, -1.6),
    # The mentions that fill none.
    "no such thing": Worth(-4.0, -4.0, -2.6),
    "object left out": Worth(-2.5, -2.0, -1.9),
    "thing left out": Worth(-0.3, -1.4, -2.3),
    "strange words": Worth(-1.5, -1.4, -2.1),
    "strange words' fit": Worth(2.0, 1.6, 2.9),
    "strange adjective": Worth(-0.3, -1.2, 0.0),
    "strange tool": Worth(-1.0, -1.3, -2.4),
    "strange object": Worth(-2.0, -1.4, -0.9),
    "strange object's fit": Worth(3.5, 4.1, 1.4),
    # The arguments. These only ever count against a link, which lets the ranking stop early.
    "unrelated thing": Worth(-1.5, 0.0, 0.0),
    "patient unsaid": Worth(-0.3, -0.4, 0.0),
    "patient's distance": Worth(-1.5, -1.1, 0.0),
    "thing's distance": Worth(-0.3, 0.0, 0.0),
    "blank": Worth(-2.0, -3.8, -2.4),
    "rivals": Worth(-0.5, -2.3, -1.2),
    "rival patients": Worth(-0.5, 0.0, -1.0),
    "impossible": Worth(-3.0, -3.1, -3.1),
    "already so": Worth(-1.5, -1.5, 0.0),
    "unmet and doubtful": Worth(-2.5, -2.6, -3.3),
    "unmet": Worth(-1.5, -1.5, 0.0),
    "more unmet": Worth(-1.0, -1.0, 0.0),
    # The clause's other links. It is known only of the best, and so has no part in the ranking.
    "other actions": Worth(-2.0, 0.0, -0.9),
}
SKIPPED_STEPS = ("unmet", "more unmet", "already so")  # what a skipped step explains
STRANGE = ("strange object", "strange words", "strange tool")
_WHICH = {name: worth.which for name, worth in WORTH.items()}


def which(evidence: Evidence) -> float:
    """For comparing a clause's links with one another."""
    return sum([_WHICH[name] * amount for name, amount in evidence.items()])


def whether(evidence: Evidence) -> float:
    """For its best link, against linking nothing."""
    return sum(WORTH[name].whether * amount for name, amount in evidence.items())
