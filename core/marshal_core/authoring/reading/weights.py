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
    "link": Worth(-3.0, -3.0, 0.1),
    "deed": Worth(8.0, 5.7, 2.4),
    "faint deed": Worth(-4.0, -2.2, -1.1),
    "deed behind the best": Worth(-2.0, 0.0, 0.0),
    "deed behind a known one": Worth(-2.0, 0.0, 0.0),
    "deed in a reason": Worth(-3.0, -3.0, -2.5),
    "deed in strange words": Worth(1.5, 0.7, 0.6),
    "faint verb": Worth(-3.0, -3.9, -2.6),
    "topic": Worth(2.0, 2.5, 0.0),
    "topic behind the best": Worth(-1.0, -1.5, -0.2),
    "result's topic": Worth(1.0, 2.5, 0.0),
    "words of the name": Worth(0.5, 0.9, 0.0),
    "precedent": Worth(3.0, 3.0, 3.0),
    "listed": Worth(3.0, 5.1, 3.9),
    "no verb": Worth(-0.1, -0.1, 0.0),
    "a check that changes things": Worth(-3.0, -3.0, -3.1),
    # The mentions that fill slots.
    "named": Worth(1.0, 1.8, 0.2),
    "hinted": Worth(0.5, 1.1, 0.9),
    "qualifier": Worth(0.1, 0.8, 2.0),
    "pronoun": Worth(0.5, 0.8, 0.3),
    "guessed": Worth(-3.0, -3.3, -3.1),
    "guess's likeness": Worth(5.0, 5.3, 5.1),
    "guessed though named": Worth(-1.5, -0.9, -1.0),
    "right role": Worth(0.7, 1.8, 0.4),
    "wrong role": Worth(-1.5, -0.8, -0.8),
    "near": Worth(-1.5, -1.3, -2.0),
    "object in another slot": Worth(-1.0, -0.5, -0.9),
    "patient after a preposition": Worth(-0.3, -0.6, -0.4),
    "out of order": Worth(-0.5, -1.1, -0.6),
    # The mentions that fill none.
    "no such thing": Worth(-4.0, -4.5, -2.1),
    "object left out": Worth(-2.5, -2.4, -2.1),
    "thing left out": Worth(-0.3, -1.4, -1.5),
    "strange words": Worth(-1.5, -1.0, -1.8),
    "strange words' fit": Worth(2.0, 1.4, 2.6),
    "strange adjective": Worth(-0.3, -1.0, -0.2),
    "strange tool": Worth(-1.0, -2.1, -2.6),
    "strange object": Worth(-2.0, -1.3, -1.4),
    "strange object's fit": Worth(3.5, 3.5, 2.4),
    # The arguments. These only ever count against a link, which lets the ranking stop early.
    "unrelated thing": Worth(-1.5, 0.0, 0.0),
    "patient unsaid": Worth(-0.3, -0.8, -0.1),
    "patient's distance": Worth(-1.5, -1.4, 0.0),
    "thing's distance": Worth(-0.3, -0.2, 0.0),
    "rivals": Worth(-0.5, -2.2, -1.8),
    "rival patients": Worth(-0.5, 0.0, -0.2),
    "impossible": Worth(-3.0, -3.2, -3.1),
    "already so": Worth(-1.5, -3.0, -2.8),
    "unmet and doubtful": Worth(-2.5, -1.2, -2.7),
    "unmet": Worth(-1.5, -2.2, 0.0),
    "more unmet": Worth(-1.0, -2.8, 0.0),
}
SKIPPED_STEPS = ("unmet", "more unmet")  # what a skipped step explains
STRANGE = ("strange object", "strange words", "strange tool")
_WHICH = {name: worth.which for name, worth in WORTH.items()}


def which(evidence: Evidence) -> float:
    """For comparing a clause's links with one another."""
    return sum([_WHICH[name] * amount for name, amount in evidence.items()])


def whether(evidence: Evidence) -> float:
    """For its best link, against linking nothing."""
    return sum(WORTH[name].whether * amount for name, amount in evidence.items())
