"""Real steps of past procedures that could come next, made to suit this one."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from marshal_core.authoring.reuse.borrowing import holds_steps, loan, taking
from marshal_core.authoring.reuse.comparison import Comparison
from marshal_core.authoring.reuse.next_steps import Forecast
from marshal_core.authoring.reuse.pairing import Entry, entry, resemblance
from marshal_core.model.assessment import Status
from marshal_core.model.precedents import Loan, Neighbour, NextStep
from marshal_core.model.procedures import REMARKS, Place, Procedure, StepKind
from marshal_core.retrieval.nesting import place_of, task_name
from marshal_core.simulation.checking import assess
from marshal_core.simulation.world import World

SAME = 0.9
MOST_OFFERED, MOST_CHECKED = 3, 8
# A step further on in a similar procedure counts this much less than the one before it.
FADING = 0.4
LOOK_AHEAD = 3
SHARPNESS = 4
INVALID_WEIGHT = 0.2


class Lead(NamedTuple):
    """A step of another procedure that may be the next one here."""

    source: str
    place: Place
    weight: float


class _Offer(NamedTuple):
    loan: Loan
    entry: Entry
    weights: list[float]


def next_steps(
    world: World,
    procedure: Procedure,
    place: Place,
    leads: Iterable[Lead],
    forecasts: Sequence[Forecast],
    compared: Callable[[str], Comparison],
) -> list[NextStep]:
    """For a place in the procedure, from leads and from the forecast of the next task.

    The forecast knows the whole library but only tasks' names; the leads know which step of that name.
    """
    ontology, offers = world.ontology, list[_Offer]()
    chances = {forecast.name: forecast.probability for forecast in forecasts}
    for source, theirs, weight in (*leads, *_forecast(forecasts, compared)):
        lent = loan(compared(source), source, theirs)
        each = entry(ontology, theirs, lent.step)
        if same := next((o for o in offers if _same(world, o.entry, each)), None):
            same.weights.append(weight)
        else:
            offers.append(_Offer(lent, each, [weight]))

    def merit(offer: _Offer) -> float:
        return sum(offer.weights) * (1 + 2 * chances.get(task_name(offer.loan.step), 0))

    offers = sorted(offers, key=merit, reverse=True)[:MOST_CHECKED]
    checked: list[tuple[float, NextStep]] = []
    for offer in offers:
        if sum(score >= merit(offer) for score, _ in checked) < MOST_OFFERED:
            step = _checked(world, procedure, offer.loan, place)
            checked.append((merit(offer) * (INVALID_WEIGHT if step.status is Status.INVALID else 1), step))
    ranked = [step for _, step in sorted(checked, key=lambda pair: -pair[0])[:MOST_OFFERED]]
    # A step that cannot be done here is worth seeing only as the likeliest, or for want of any other.
    sound = [step for step in ranked if step.status is not Status.INVALID or step is checked[0][1]]
    return sound if any(step.status is not Status.INVALID for step in ranked) else ranked


def leads(
    neighbours: Sequence[Neighbour], compared: Callable[[str], Comparison], place: Place
) -> Iterator[Lead]:
    """What the neighbours did at the point that corresponds to the place. The nearest count most."""
    total = sum(neighbour.similarity**SHARPNESS for neighbour in neighbours) or 1
    for neighbour in neighbours:
        for theirs, share in _following(compared(neighbour.name), place):
            yield Lead(neighbour.name, theirs, share * neighbour.similarity**SHARPNESS / total)


def _forecast(forecasts: Sequence[Forecast], compared: Callable[[str], Comparison]) -> Iterator[Lead]:
    for forecast in forecasts:
        comparison = compared(forecast.case)
        named = {e.place for e in _unused(comparison, 0) if task_name(e.step) == forecast.name}
        # The forecast may be older than the procedure, or name a step that this one has already.
        if named and (comparison.pairs or not comparison.our_entries):
            meant = place_of(forecast.node) or ()
            nearest = min(named, key=lambda other: (other < meant, other))
            yield Lead(forecast.case, nearest, forecast.probability / 2)


def _following(comparison: Comparison, place: Place) -> Iterator[tuple[Place, float]]:
    """Their first steps after the counterpart of our latest, up to the counterpart of our next."""
    written = sum(each.place < place for each in comparison.our_entries)
    done = [row for row in range(written) if comparison.our_entries[row].step.kind not in REMARKS]
    latest = max(comparison.pairs.keys() & done, default=-1)
    if done and latest < 0:
        return
    start = comparison.pairs.get(latest, -1) + 1
    stop = min((o for row, o in comparison.steady.items() if row >= written and o >= start), default=None)
    # Each of our steps since then that they lack makes it less sure that we are where they were.
    share = 0.7 ** sum(row > latest for row in done)
    for each in _unused(comparison, start, stop)[:LOOK_AHEAD]:
        yield each.place, share
        share *= FADING


def _unused(comparison: Comparison, start: int, stop: int | None = None) -> list[Entry]:
    taken = set(comparison.pairs.values())
    rows = list(enumerate(comparison.their_entries))[start:stop]
    return [each for row, each in rows if row not in taken and _is_offered(each)]


def _is_offered(each: Entry) -> bool:
    heading = each.step.kind is StepKind.TEXT and holds_steps(each.step)
    return not heading and each.step.kind not in REMARKS and each.step.kind is not StepKind.ELSE


def _same(world: World, a: Entry, b: Entry) -> bool:
    return a.objects == b.objects and resemblance(world.ontology, a, b) >= SAME


def _checked(world: World, procedure: Procedure, offer: Loan, place: Place) -> NextStep:
    longer, places = taking(procedure, offer, place)
    assessment = assess(world, longer)
    faults = (fault.message for fault in assessment.faults if fault.place == places[-1])
    return NextStep(offer, assessment.statuses.get(places[-1]), next(faults, ""))
