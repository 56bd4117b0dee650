"""Whether a model of procedures is worth using, measured on the user's own held-out graphs."""

from __future__ import annotations

import time
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from statistics import fmean, median
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from marshal_core.model.nest import Graph
from marshal_core.neural.cards import ModelReport
from marshal_core.neural.labels import EFFORT, PairBlock, PairLabels
from marshal_core.retrieval.arrays import Floats, Ints
from marshal_core.retrieval.library import Library
from marshal_core.retrieval.macfac import FILTER_SIZE, FeatureStage, FirstStage, mac_fac, shortlist

TOP = 10
TIMED_QUERIES = 20
# A smaller lead over exact search may be the clock's doing.
LEAD = 0.02
SPEED_UP = 2  # by which a model helps, if it finds about as much
_TIE = 1e-5


class EstimateQuality(NamedTuple):
    """The quality of one query's estimates. `recall` is the share of the true top ten in a shortlist."""

    mae: float
    correctness: float
    recall: float


class TimedSearch(NamedTuple):
    """The share of the top ten that retrieval with a model finds, and that exact search finds in as long.

    Exact search may overrun that time, since it must first look at every case.
    """

    found: float
    exact_found: float
    query_seconds: float
    exact_seconds: float


class QueryResult(NamedTuple):
    """What was measured on one held-out query."""

    model: EstimateQuality
    features: EstimateQuality
    constant_mae: float
    timed: TimedSearch | None


def quality(true: Floats, estimated: Floats) -> EstimateQuality:
    """The quality of one query's estimated similarities."""
    shortlisted = np.argsort(-estimated, kind="stable")[:FILTER_SIZE]
    return EstimateQuality(
        mae(true, estimated), correctness(true, estimated), _recall(true, true[shortlisted])
    )


def mean_quality(qualities: Iterable[EstimateQuality]) -> EstimateQuality:
    """The mean of each figure."""
    return EstimateQuality(*map(fmean, zip(*qualities, strict=True)))


def held_out_rows(test: PairBlock) -> Iterator[tuple[int, Ints, Floats]]:
    """Each query with the other cases, and its similarities to them."""
    for query, similarities in zip(test.queries.tolist(), test.similarities, strict=True):
        yield query, test.cases[test.cases != query], similarities[test.cases != query]


def query_results(
    stage: FirstStage, library: Library, graphs: Sequence[Graph], labels: PairLabels, alone: bool
) -> Iterator[QueryResult]:
    """The result of each test query.

    `stage` is over all the graphs. It answers `alone`, or else it shortlists for exact matching.
    """
    features = FeatureStage(graphs)
    mean = np.concatenate([true for _, _, true in held_out_rows(labels.test)]).mean()
    for number, (place, cases, true) in enumerate(held_out_rows(labels.test)):
        query, known = graphs[place], {graphs[c].id: float(s) for c, s in zip(cases, true, strict=True)}
        yield QueryResult(
            quality(true, stage.scores(query)[cases]),
            quality(true, features.scores(query)[cases]),
            mae(true, mean),
            _time_searches(stage, library, query, known, alone) if number < TIMED_QUERIES else None,
        )


def report(name: str, found: Sequence[QueryResult], seconds: float) -> ModelReport:
    """A model's report, from the results of its test queries."""
    model, features = mean_quality(t.model for t in found), mean_quality(t.features for t in found)
    shares, exact_shares, times, exact_times = zip(*(t.timed for t in found if t.timed), strict=True)
    timed = TimedSearch(fmean(shares), fmean(exact_shares), median(times), median(exact_times))
    constant_mae = fmean(result.constant_mae for result in found)
    errors = round(model.mae, 4), round(model.correctness, 4), round(constant_mae, 4)
    figures = {
        "queries": len(found),
        "recall": model.recall,
        "feature_correctness": features.correctness,
        "feature_recall": features.recall,
        **timed._asdict(),
    }
    rounded = {key: round(value, 4) for key, value in figures.items()}
    return ModelReport(name, *errors, round(seconds, 1), *_verdict(model, features, timed), rounded)


def _verdict(model: EstimateQuality, features: EstimateQuality, timed: TimedSearch) -> tuple[bool, str]:
    told = (
        f"It finds {timed.found:.0%} of the ten nearest in {timed.query_seconds * 1000:.0f} ms; "
        f"exact search, allowed as long, finds {timed.exact_found:.0%} "
        f"in {timed.exact_seconds * 1000:.0f} ms."
    )
    lead = timed.found - timed.exact_found
    if (model.recall, model.correctness) <= (features.recall, features.correctness):
        return False, f"It does not help: it shortlists no better than counting shared features. {told}"
    if lead >= LEAD or (lead > -LEAD and SPEED_UP * timed.query_seconds <= timed.exact_seconds):
        return True, f"It helps: it beats both counting shared features and exact search. {told}"
    return False, f"It beats counting shared features, but exact search is the better choice. {told}"


def _time_searches(
    stage: FirstStage, library: Library, query: Graph, known: Mapping[str, float], alone: bool
) -> TimedSearch:
    """Both searches of the whole library. The true ten are the best that the labels or either knows of."""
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
    return TimedSearch(found, exact_found, seconds, exact_seconds)


def _recall(everyone: Collection[float], chosen: Collection[float]) -> float:
    """The share of the top ten that was chosen. Any of several cases that tie for tenth place will do."""
    top = sorted(everyone, reverse=True)[:TOP]
    above, tied = (sum(value > top[-1] + margin for value in chosen) for margin in (_TIE, -_TIE))
    places_for_ties = sum(value <= top[-1] + _TIE for value in top)
    return float(above + min(tied - above, places_for_ties)) / len(top)


def mae(true: ArrayLike, estimated: ArrayLike) -> float:
    """The mean absolute error."""
    return float(np.abs(np.asarray(true) - np.asarray(estimated)).mean())


def correctness(true: ArrayLike, estimated: ArrayLike) -> float:
    """Concordant less discordant pairs, over the pairs that the truth orders. From -1 to 1.

    A pair that only the estimate ties counts for neither, so a constant answer scores 0.
    """
    truth, guess = (np.sign(np.subtract.outer(values, values)) for values in (true, estimated))
    return float((truth * guess).sum() / max(np.count_nonzero(truth), 1))
