"""What each piece of evidence for a link is worth, in log-odds against linking nothing.

`python -m tests.benchmarks.weights` fits them to the development worlds.
"""

from __future__ import annotations

from collections.abc import Mapping

Evidence = Mapping[str, float]

# As judgement had it, and as it was fitted from there.
_WORTH = {
    "link": (-4.0, -1.9),
    "deed": (9.0, 7.5),
    "deed behind the best": (-3.0, -0.7),
    "topic": (2.0, 0.9),
    "topic behind the best": (-2.0, -0.8),
    "words of the name": (1.0, 0.0),
    "verb of the name": (0.5, 0.0),
    "result's topic": (1.0, 1.7),
    "precedent": (3.0, 3.0),
    "no verb": (0.0, 0.0),
    "a check that changes things": (-3.0, -3.2),
    "named": (1.0, 1.6),
    "hinted": (0.3, 1.4),
    "pronoun": (0.5, 0.5),
    "guessed": (-2.0, -3.4),
    "guess's likeness": (4.0, 4.9),
    "guessed though named": (-1.5, -1.0),
    "object in another slot": (-1.0, -0.6),
    "near": (-1.5, -1.9),
    "wrong role": (-2.0, -0.6),
    "right role": (0.7, 1.2),
    "patient after a preposition": (-0.3, -0.3),
    "out of order": (-0.5, -0.5),
    "no such thing": (-4.0, -3.0),
    "object left out": (-2.0, -2.0),
    "thing left out": (-0.3, -1.8),
    "strange words": (-0.2, -0.8),
    "strange tool": (-0.7, -1.7),
    "strange object": (-2.0, -2.0),
    "strange object's fit": (3.0, 3.8),
    "already so": (-0.5, -3.4),
    "thing's distance": (-0.3, -0.4),
    "unmet": (-1.5, -1.9),
    "more unmet": (-1.0, -2.3),
    "impossible": (-3.0, -3.2),
    "unrelated thing": (-1.0, 0.0),
    "patient unsaid": (-0.3, -0.4),
    "patient's distance": (-1.5, -1.3),
    "rivals": (-0.3, -1.9),
}
JUDGED = {name: judged for name, (judged, _) in _WORTH.items()}
WEIGHTS = {name: fitted for name, (_, fitted) in _WORTH.items()}


OF_THE_WORLD = frozenset({"unmet", "more unmet", "already so"})


def score_of(evidence: Evidence) -> float:
    return sum(WEIGHTS[name] * amount for name, amount in evidence.items())
