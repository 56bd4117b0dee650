"""Real steps of past procedures that could come next, made to suit this one."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from msgspec import structs

from marshal_core.authoring.reuse.borrowing import holds_steps, loan, taking
from marshal_core.authoring.reuse.comparison import Comparison
from marshal_core.authoring.reuse.next_steps import Forecast
from marshal_core.authoring.reuse.pairing import Entry, entry, resemblance
from marshal_core.model.assessment import Assessment, unwaived
from marshal_core.model.formulas import TRUE
from marshal_core.model.precedents import Loan, Neighbour, NextStep
from marshal_core.model.procedures import REMARKS, Place, Procedure, StepKind
from marshal_core.repair.inserting import insertion
from marshal_core.repair.probing import Case
from marshal_core.repair.variants import within
from marshal_core.retrieval.nesting import place_of, task_name
from marshal_core.simulation.checking import assess
from marshal_core.simulation.places import siblings
from marshal_core.simulation.world import World
from marshal_core.text.phrasing import is_one_action

SAME = 0.9
MOST_OFFERED, MOST_CHECKED = 3, 8
# A step further on in a similar procedure counts this much less than the one before it.
FADING = 0.4
LOOK_AHEAD = 3
SHARPNESS = 4
# For a step that would fail: how many are searched for, in steps simulated each, and how it then ranks.
MOST_SEARCHES, SEARCH_BUDGET = 3, 2_000
MOST_GROUNDWORK = 6
GROUNDWORK_WEIGHT = 0.3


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
    A step that would fail there comes with the steps that make it work, or not at all.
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

    checked: list[tuple[float, NextStep]] = []
    searches = MOST_SEARCHES
    for offer in sorted(offers, key=merit, reverse=True)[:MOST_CHECKED]:
        if sum(score >= merit(offer) for score, _ in checked) >= MOST_OFFERED:
            break
        step = _checked(world, procedure, offer.loan, place)
        if not step and searches:
            searches -= 1
            prepared = _prepared(world, procedure, offer.loan, place)
            step = _checked(world, procedure, prepared, place) if prepared else None
        if step:
            checked.append((merit(offer) * (GROUNDWORK_WEIGHT if step.loan.groundwork else 1), step))
    return [step for _, step in sorted(checked, key=lambda pair: -pair[0])[:MOST_OFFERED]]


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


def _checked(world: World, procedure: Procedure, offer: Loan, place: Place) -> NextStep | None:
    """Nothing if it would fail, or a step in it would."""
    longer, places = taking(procedure, offer, place)
    assessment = assess(world, longer)
    if _failing(assessment, places):
        return None
    return NextStep(offer, assessment.statuses.get(places[-1]))


def _prepared(world: World, procedure: Procedure, offer: Loan, place: Place) -> Loan | None:
    """With the steps that make it work, if a few just before it do."""
    longer, places = taking(procedure, offer, place)
    # What follows is not written for it yet, so neither that nor the goal counts.
    case = Case(world, structs.replace(longer, steps=longer.steps[: places[-1][0] + 1], goal=TRUE))
    found = insertion(case, case.original, _failing(case.assessment, places), SEARCH_BUDGET, places[0])
    if found is None:
        return None
    first = found.where(places[0]) or ()
    steps = siblings(found.procedure, first)[places[0][-1] : first[-1]]
    if len(steps) != len(found.changed) or len(steps) > MOST_GROUNDWORK or not all(map(is_one_action, steps)):
        return None
    return structs.replace(offer, groundwork=tuple(map(case.phrasebook.step, steps)))


def _failing(assessment: Assessment, places: Sequence[Place]) -> list[Place]:
    faults = (fault.place for fault in unwaived(assessment) if fault.place)
    return [place for place in faults if any(within(place, new) for new in places)]
