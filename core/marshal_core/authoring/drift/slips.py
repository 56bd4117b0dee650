"""Whether surprises could be mere slips."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Collection, Iterable

from marshal_core.authoring.drift.attempts import Attempt

# One step in twenty is taken to be a slip, until the other actions' runs show otherwise.
PRIOR_SLIPS, PRIOR_STEPS = 2, 40
LEAST_RATE, MOST_RATE = 0.015, 0.08
# The chance that an author waives a need, with a reason, by mistake.
WAIVER_SLIP = 0.01


def slip_rate(slips: int, steps: int) -> float:
    """On the high side of the estimate, by one standard deviation."""
    expected = slips + PRIOR_SLIPS
    return min(max((expected + math.sqrt(expected)) / (steps + PRIOR_STEPS), LEAST_RATE), MOST_RATE)


def chance(surprising: Collection[Attempt], occasions: Iterable[Attempt], rate: float) -> float:
    """That slips alone would bring surprises to so many witnesses. One witness is never enough."""
    witnesses = {attempt.witness for attempt in surprising}
    runs = sum(witness.is_run for witness in witnesses)
    waivers = len(witnesses) - runs
    logged = [(a.witness, a.arguments) for a in occasions if a.witness.is_run]
    sizes = Counter(witness for witness, _ in logged)
    # Equal chances give a heavier upper tail than unequal ones with the same mean (Hoeffding, 1956).
    each = math.fsum(1 - (1 - rate) ** size for size in sizes.values()) / max(len(sizes), 1)
    by_runs = at_least(runs, len(sizes), each) if runs > 1 else 1.0
    # Where every run has many occasions, the steps say more. They count half, since slips come in clusters.
    broken = len({(a.witness, a.arguments) for a in surprising if a.witness.is_run})
    by_steps = at_least(broken // 2, (len(set(logged)) + 1) // 2, rate) if runs > 2 else 1.0
    return min(by_runs, by_steps, WAIVER_SLIP**waivers if waivers > 1 else 1.0)


def surprisal(count: int, occasions: int, rate: float) -> float:
    """In nats: how unlikely it is that so many are slips."""
    return -math.log(max(at_least(count, max(occasions, count), rate), 1e-300))


def at_least(count: int, trials: int, rate: float) -> float:
    """The binomial distribution's upper tail."""
    if count <= 0 or rate >= 1:
        return 1.0
    terms = (
        _log_choose(trials, k) + k * math.log(rate) + (trials - k) * math.log1p(-rate)
        for k in range(count, trials + 1)
    )
    return min(math.fsum(map(math.exp, terms)), 1.0)


def code_length(some: float, others: float) -> float:
    """In nats: of which attempts are of one sort and which of the other, at a rate that is not known."""
    return math.lgamma(some + others + 2) - math.lgamma(some + 1) - math.lgamma(others + 1)


def _log_choose(n: int, k: int) -> float:
    return math.lgamma(n + 1) - math.lgamma(k + 1) - math.lgamma(n - k + 1)
