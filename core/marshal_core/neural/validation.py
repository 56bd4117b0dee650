"""Whether a trained model earns its place, on the user's own held-out graphs."""

from __future__ import annotations

import time
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from statistics import fmean, median
from typing import NamedTuple

import numpy as np

from marshal_core.model.nest import Graph
from marshal_core.neural.labels import EFFORT, Block, Labels
from marshal_core.neural.reports import Report
from marshal_core.retrieval.arrays import Floats, Ints
from marshal_core.retrieval.library import Library
from marshal_core.retrieval.macfac import FILTER_SIZE, FeatureStage, FirstStage, mac_fac, shortlist
from marshal_core.retrieval.metrics import correctness, mae

TOP = 10
RACES = 20
# A smaller lead over exact search may be the clock's doing.
LEAD = 0.02
_TIE = 1e-5


class Quality(NamedTuple):
    """Of one query's estimates. `recall` is the share of the true top ten that the shortlist keeps."""

    mae: float
    correctness: float
    recall: float


class Race(NamedTuple):
    """Exact search is allowed the model's time, but may overrun it: it must first look at every case."""

    found: float
    exact_found: float
    query_seconds: float
    exact_seconds: float


class Trial(NamedTuple):
    """One held-out query."""

    model: Quality
    features: Quality
    constant_mae: float
    race: Race | None


def quality(true: Floats, estimated: Floats) -> Quality:
    called = np.argsort(-estimated, kind="stable")[:FILTER_SIZE]
    return Quality(mae(true, estimated), correctness(true, estimated), _recall(true, true[called]))


def mean_quality(qualities: Iterable[Quality]) -> Quality:
    return Quality(*map(fmean, zip(*qualities, strict=True)))


def rows(test: Block) -> Iterator[tuple[int, Ints, Floats]]:
    """Each query with the other cases, and its similarities to them."""
    for query, similarities in zip(test.queries.tolist(), test.similarities, strict=True):
        yield query, test.cases[test.cases != query], similarities[test.cases != query]


def trials(
    stage: FirstStage, library: Library, graphs: Sequence[Graph], labels: Labels, alone: bool
) -> Iterator[Trial]:
    """`stage` is over all the graphs. It answers `alone`, or else it shortlists for exact matching."""
    features = FeatureStage(graphs)
    mean = np.concatenate([true for _, _, true in rows(labels.test)]).mean()
    for number, (place, cases, true) in enumerate(rows(labels.test)):
        query, known = graphs[place], {graphs[c].id: float(s) for c, s in zip(cases, true, strict=True)}
        yield Trial(
            quality(true, stage.scores(query)[cases]),
            quality(true, features.scores(query)[cases]),
            mae(true, mean),
            _race(stage, library, query, known, alone) if number < RACES else None,
        )


def report(name: str, found: Sequence[Trial], seconds: float) -> Report:
    model, features = mean_quality(t.model for t in found), mean_quality(t.features for t in found)
    shares, exact_shares, times, exact_times = zip(*(t.race for t in found if t.race), strict=True)
    race = Race(fmean(shares), fmean(exact_shares), median(times), median(exact_times))
    helps, verdict = _verdict(model, features, race)
    figures = {
        **model._asdict(),
        "constant_mae": fmean(trial.constant_mae for trial in found),
        "feature_correctness": features.correctness,
        "feature_recall": features.recall,
        **race._asdict(),
    }
    rounded = {key: round(value, 4) for key, value in figures.items()}
    return Report(
        name, **rounded, seconds=round(seconds, 1), queries=len(found), helps=helps, verdict=verdict
    )


def _verdict(model: Quality, features: Quality, race: Race) -> tuple[bool, str]:
    told = (
        f"It finds {race.found:.0%} of the ten nearest in {race.query_seconds * 1000:.0f} ms; exact search, "
        f"allowed as long, finds {race.exact_found:.0%} in {race.exact_seconds * 1000:.0f} ms."
    )
    lead = race.found - race.exact_found
    if (model.recall, model.correctness) <= (features.recall, features.correctness):
        return False, f"It does not help: it shortlists no better than counting shared features. {told}"
    if lead >= LEAD or (lead > -LEAD and 2 * race.query_seconds <= race.exact_seconds):
        return True, f"It helps: it beats both counting shared features and exact search. {told}"
    return False, f"It beats counting shared features, but exact search is the better choice. {told}"


def _race(stage: FirstStage, library: Library, query: Graph, known: Mapping[str, float], alone: bool) -> Race:
    """Over the whole library. The true ten are the best that the labels or either side knows of."""
    start = time.perf_counter()
    if alone:
        ours = [case for case, _ in shortlist(stage, query, TOP)]
    else:
        ours = [match.case for match in mac_fac(library, stage, query, TOP).matches]
    seconds = time.perf_counter() - start
    theirs = [match.case for match in library.retrieve(query, TOP, seconds=seconds).matches]
    exact_seconds = time.perf_counter() - start - seconds
    unknown = library.compare(query, sorted({*ours, *theirs} - set(known)), EFFORT)
    true = {**known, **{match.case: match.similarity for match in unknown}}
    found, exact_found = (_recall(true.values(), [true[case] for case in side]) for side in (ours, theirs))
    return Race(found, exact_found, seconds, exact_seconds)


def _recall(everyone: Collection[float], chosen: Collection[float]) -> float:
    """By similarities, since any of several cases that tie for tenth place will do."""
    top = sorted(everyone, reverse=True)[:TOP]
    above, tied = (sum(value > top[-1] + margin for value in chosen) for margin in (_TIE, -_TIE))
    places_for_ties = sum(value <= top[-1] + _TIE for value in top)
    return float(above + min(tied - above, places_for_ties)) / len(top)
