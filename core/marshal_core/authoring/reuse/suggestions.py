"""Steps of past procedures to suggest for this one: those that could come next, and those that it omits."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from msgspec import structs

from marshal_core.authoring.reuse.borrowing import ahead_of, borrowed_step, holds_steps, with_borrowed
from marshal_core.authoring.reuse.comparison import Comparison
from marshal_core.authoring.reuse.counterpart import category_proximity
from marshal_core.authoring.reuse.forecast import Forecast
from marshal_core.authoring.reuse.step_pairs import ComparedStep, compared_step, resemblance
from marshal_core.model.assessment import Assessment, unwaived
from marshal_core.model.formulas import TRUE
from marshal_core.model.ontology import Ontology
from marshal_core.model.precedents import BorrowedStep, Neighbour, NextStep, OmittedStep
from marshal_core.model.procedures import CONTENT, REMARKS, Place, Procedure, StepKind
from marshal_core.repair.insertion import insertion
from marshal_core.repair.problem import RepairProblem
from marshal_core.repair.variants import within
from marshal_core.retrieval.nesting import place_of, task_name
from marshal_core.simulation.checking import assess, only_restores, situation
from marshal_core.simulation.places import siblings
from marshal_core.simulation.world import World
from marshal_core.text.phrasing import is_one_action

SAME_STEP = 0.9
MOST_OFFERED, MOST_CHECKED = 3, 8
# A step further on in a similar procedure counts this much less than the one before it.
FADING = 0.4
LOOK_AHEAD = 3
SHARPNESS = 4
# Each of our steps that a similar procedure lacks makes it this much less sure that we are where it was.
UNMATCHED_FADING = 0.7
# How much a forecast adds to a step that a neighbour offers, and what it weighs as an offer of its own.
FORECAST_BOOST, FORECAST_WEIGHT = 2, 0.5
# For a step that would fail: how many are searched for, in steps simulated each, and how it then ranks.
MOST_SEARCHES, SEARCH_BUDGET = 3, 2_000
MOST_PREPARATION = 6
PREPARATION_WEIGHT = 0.3

# "Four of five do this" is a claim that they do the same, which is more than that they can be paired.
SAME_WORDS = 0.6
MOST_OMITTED = 2
LOOK_BACK = 4
MOST_LOOKED_AT = 40


class CandidateStep(NamedTuple):
    """A step of another procedure that may be the next one here."""

    source: str
    place: Place
    weight: float


class _Offer(NamedTuple):
    """A step to suggest, with the weight of each candidate that comes to it."""

    borrowed: BorrowedStep
    entry: ComparedStep
    weights: list[float]


def next_steps(
    world: World,
    procedure: Procedure,
    place: Place,
    candidates: Iterable[CandidateStep],
    forecasts: Sequence[Forecast],
    compared: Callable[[str], Comparison],
) -> list[NextStep]:
    """The steps to suggest at a place, from candidate steps and from the forecast of the next task.

    The forecast knows the whole library but only tasks' names; the candidates know which step of that name. A
    step that would fail there comes with the steps that make it work, or not at all.
    """
    ontology, offers = world.ontology, list[_Offer]()
    chances = {forecast.name: forecast.probability for forecast in forecasts}
    for source, theirs, weight in (*candidates, *_forecast(forecasts, compared)):
        borrowed = borrowed_step(compared(source), source, theirs)
        each = compared_step(ontology, theirs, borrowed.step)
        if same := next((o for o in offers if _same(world, o.entry, each)), None):
            same.weights.append(weight)
        else:
            offers.append(_Offer(borrowed, each, [weight]))

    def merit(offer: _Offer) -> float:
        return sum(offer.weights) * (1 + FORECAST_BOOST * chances.get(task_name(offer.borrowed.step), 0))

    checked: list[tuple[float, NextStep]] = []
    searches = MOST_SEARCHES
    for offer in sorted(offers, key=merit, reverse=True)[:MOST_CHECKED]:
        if sum(score >= merit(offer) for score, _ in checked) >= MOST_OFFERED:
            break
        step = _checked(world, procedure, offer.borrowed, place)
        if not step and searches:
            searches -= 1
            prepared = _prepared(world, procedure, offer.borrowed, place)
            step = _checked(world, procedure, prepared, place) if prepared else None
        if step:
            checked.append((merit(offer) * (PREPARATION_WEIGHT if step.borrowed.preparation else 1), step))
    return [step for _, step in sorted(checked, key=lambda pair: -pair[0])[:MOST_OFFERED]]


def candidate_steps(
    neighbours: Sequence[Neighbour], compared: Callable[[str], Comparison], place: Place
) -> Iterator[CandidateStep]:
    """What the neighbours did at the point that corresponds to the place. The nearest count most."""
    total = sum(neighbour.similarity**SHARPNESS for neighbour in neighbours) or 1
    for neighbour in neighbours:
        for theirs, share in _following(compared(neighbour.name), place):
            yield CandidateStep(neighbour.name, theirs, share * neighbour.similarity**SHARPNESS / total)


def _forecast(
    forecasts: Sequence[Forecast], compared: Callable[[str], Comparison]
) -> Iterator[CandidateStep]:
    for forecast in forecasts:
        comparison = compared(forecast.case)
        named = {e.place for e in _unused(comparison, 0) if task_name(e.step) == forecast.name}
        # The forecast may be older than the procedure, or name a step that this one has already.
        if named and (comparison.pairs or not comparison.our_entries):
            meant = place_of(forecast.node) or ()
            nearest = min(named, key=lambda other: (other < meant, other))
            yield CandidateStep(forecast.case, nearest, forecast.probability * FORECAST_WEIGHT)


def _following(comparison: Comparison, place: Place) -> Iterator[tuple[Place, float]]:
    """Their first steps after the counterpart of our latest, up to the counterpart of our next."""
    written = sum(each.place < place for each in comparison.our_entries)
    done = [row for row in range(written) if comparison.our_entries[row].step.kind not in REMARKS]
    latest = max(comparison.pairs.keys() & done, default=-1)
    if done and latest < 0:
        return
    start = comparison.pairs.get(latest, -1) + 1
    stop = min((o for row, o in comparison.steady.items() if row >= written and o >= start), default=None)
    share = UNMATCHED_FADING ** sum(row > latest for row in done)
    for each in _unused(comparison, start, stop)[:LOOK_AHEAD]:
        yield each.place, share
        share *= FADING


def _unused(comparison: Comparison, start: int, stop: int | None = None) -> list[ComparedStep]:
    taken = set(comparison.pairs.values())
    rows = list(enumerate(comparison.their_entries))[start:stop]
    return [each for row, each in rows if row not in taken and _is_offered(each)]


def _is_offered(each: ComparedStep) -> bool:
    heading = each.step.kind in (StepKind.TEXT, StepKind.HEADING) and holds_steps(each.step)
    return not heading and each.step.kind not in REMARKS and each.step.kind is not StepKind.ELSE


def _same(world: World, a: ComparedStep, b: ComparedStep) -> bool:
    return a.objects == b.objects and resemblance(world.ontology, a, b) >= SAME_STEP


def _checked(world: World, procedure: Procedure, offer: BorrowedStep, place: Place) -> NextStep | None:
    """Nothing if it would fail, or a step in it would."""
    longer, places = with_borrowed(procedure, offer, place)
    assessment = assess(world, longer)
    if _failing(assessment, places):
        return None
    return NextStep(offer, assessment.statuses.get(places[-1]))


def _prepared(world: World, procedure: Procedure, offer: BorrowedStep, place: Place) -> BorrowedStep | None:
    """With the steps that make it work, if a few just before it do, and not by undoing it first."""
    longer, places = with_borrowed(procedure, offer, place)
    # What follows is not written for it yet, so neither that nor the goal counts.
    case = RepairProblem(world, structs.replace(longer, steps=longer.steps[: places[-1][0] + 1], goal=TRUE))
    found = insertion(case, case.original, _failing(case.assessment, places), SEARCH_BUDGET, places[0])
    if found is None:
        return None
    first = found.where(places[0]) or ()
    steps = siblings(found.procedure, first)[places[0][-1] : first[-1]]
    if (
        len(steps) != len(found.changed)
        or len(steps) > MOST_PREPARATION
        or not all(map(is_one_action, steps))
        or only_restores(situation(world, longer, places[0]), (*steps, offer.step))
    ):
        return None
    return structs.replace(offer, preparation=tuple(map(case.phrasebook.step, steps)))


def _failing(assessment: Assessment, places: Sequence[Place]) -> list[Place]:
    faults = (fault.place for fault in unwaived(assessment) if fault.place)
    return [place for place in faults if any(within(place, new) for new in places)]


class _Omission(NamedTuple):
    """A step of a similar procedure that ours lacks."""

    source: str
    entry: ComparedStep
    row: int  # theirs
    before: int  # our row
    distance: int


def omitted_steps(
    world: World, procedure: Procedure, comparisons: Mapping[str, Comparison], caret: Place | None
) -> list[OmittedStep]:
    """The steps that ours lacks and more than half of the procedures have, two at least.

    The caret's step comes first. One that would fail comes with the steps that make it work, or not at all.
    One that would make a later step fail is left out.
    """
    groups: list[list[_Omission]] = []
    for source, comparison in comparisons.items():
        for omission in _omissions(source, comparison, caret):
            alike = (g for g in groups if _do_the_same(comparison.ontology, g[0].entry, omission.entry))
            if group := next(alike, None):
                group.append(omission)
            else:
                groups.append([omission])
    kept = []
    for group in groups:
        count, first = max(
            ((_count_doing(comparisons, group, o.before), o) for o in group), key=lambda x: x[0]
        )
        if count > max(len(comparisons) / 2, 1):
            place = comparisons[first.source].our_entries[first.before].place
            kept.append((place != caret, -count, first.distance, place, first.source, first.entry.place))
    found = [
        OmittedStep(borrowed_step(comparisons[source], source, theirs), place, -count, len(comparisons))
        for _, count, _, place, source, theirs in sorted(kept)[: 2 * MOST_OMITTED]
    ]
    attached = {remark for omission in found for remark in omission.borrowed.remarks}
    workable = (_workable(world, procedure, each) for each in found if each.borrowed.step not in attached)
    return list(islice(filter(None, workable), MOST_OMITTED))


def _workable(world: World, procedure: Procedure, omission: OmittedStep) -> OmittedStep | None:
    place = ahead_of(procedure, omission.before)
    longer, places = with_borrowed(procedure, omission.borrowed, place)
    assessment = assess(world, longer)
    if _failing(assessment, places):
        if (prepared := _prepared(world, procedure, omission.borrowed, place)) is None:
            return None
        omission = structs.replace(omission, borrowed=prepared)
        longer, places = with_borrowed(procedure, prepared, place)
        assessment = assess(world, longer)
        if _failing(assessment, places):
            return None
    failing_before = _failing(assess(world, procedure), [()])
    return omission if len(_failing(assessment, [()])) <= len(failing_before) else None


def _do_the_same(ontology: Ontology, a: ComparedStep, b: ComparedStep) -> bool:
    if a.action_key and a.action_key == b.action_key and len(a.objects) == len(b.objects):
        return all(category_proximity(ontology, x, y) == 1 for x, y in zip(a.objects, b.objects, strict=True))
    return not (a.action_key and b.action_key) and len(a.words & b.words) > SAME_WORDS * len(
        a.words | b.words
    )


def _omissions(source: str, comparison: Comparison, caret: Place | None) -> list[_Omission]:
    """In a long procedure, those nearest to the caret."""
    here = sum(each.place < caret for each in comparison.our_entries) if caret else 0
    return sorted(_gaps(source, comparison), key=lambda o: abs(o.before - here))[:MOST_LOOKED_AT]


def _gaps(source: str, comparison: Comparison) -> Iterator[_Omission]:
    taken, start = set(comparison.pairs.values()), 0
    for row, other in comparison.steady.items():
        if comparison.our_entries[row].step.kind in REMARKS:
            continue
        missing = [
            at for at in range(start, other) if at not in taken and _stands_alone(comparison, at, other)
        ]
        for distance, at in enumerate(reversed(missing[-LOOK_BACK:])):
            each = comparison.their_entries[at]
            objects = [comparison.adaptation.objects.get(name, name) for name in each.objects]
            yield _Omission(source, each._replace(objects=objects), at, row, distance)
        start = other + 1


def _stands_alone(comparison: Comparison, row: int, before: int) -> bool:
    """A heading or a table does nothing, and what is done only on a condition is not always done."""
    each, later = comparison.their_entries[row], comparison.their_entries[before].place
    attached = each.place[:-1] and not holds_steps(comparison.theirs.step(each.place[:-1]))
    holders = (each.place[:depth] for depth in range(1, len(each.place)))
    branches = (p for p in holders if comparison.theirs.step(p).kind in (StepKind.IF, StepKind.ELSE))
    return (
        not holds_steps(each.step)
        and each.step.kind not in CONTENT
        and not attached
        and all(later[: len(branch)] == branch for branch in branches)
    )


def _count_doing(comparisons: Mapping[str, Comparison], group: list[_Omission], row: int) -> int:
    return len({o.source for o in group if o.row < comparisons[o.source].pairs.get(row, -1)})
