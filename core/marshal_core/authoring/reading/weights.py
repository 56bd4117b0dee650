"""What each piece of evidence for a link is worth, in log-odds against linking nothing.

`python -m tests.benchmarks.weights` fits them to the development worlds.
"""

from __future__ import annotations

from collections.abc import Mapping

Evidence = Mapping[str, float]

WEIGHTS = {
    "link": -4.0,
    "deed": 9.0,
    "deed behind the best": -3.0,
    "topic": 2.0,
    "topic behind the best": -2.0,
    "words of the name": 1.0,
    "precedent": 3.0,
    "no verb": 0.0,
    "a check that changes things": -3.0,
    "named": 1.0,
    "hinted": 0.3,
    "pronoun": 0.5,
    "guessed": -2.0,
    "guess's likeness": 4.0,
    "object in another slot": -1.0,
    "near": -1.5,
    "wrong role": -2.0,
    "right role": 0.7,
    "patient after a preposition": -0.3,
    "out of order": -0.5,
    "no such thing": -4.0,
    "object left out": -2.0,
    "thing left out": -0.3,
    "strange words": -0.2,
    "strange tool": -0.7,
    "strange object": -2.0,
    "strange object's fit": 3.0,
    "unmet": -1.5,
    "more unmet": -1.0,
    "impossible": -3.0,
    "unrelated thing": -1.0,
    "patient unsaid": -0.3,
    "patient's distance": -1.5,
    "rivals": -0.3,
}


def score(evidence: Evidence) -> float:
    return sum(WEIGHTS[name] * amount for name, amount in evidence.items())
