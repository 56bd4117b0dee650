import numpy as np
import pytest

from marshal_core.neural import validation
from marshal_core.neural.validation import EstimateQuality, QueryResult, TimedSearch, correctness, mae


@pytest.mark.parametrize(
    ("recall", "timed", "helps", "words"),
    [
        (0.7, TimedSearch(0.9, 0.5, 1, 1), False, "no better"),
        (0.9, TimedSearch(0.9, 0.9, 1, 1), False, "better choice"),
        (0.9, TimedSearch(0.5, 0.9, 1, 5), False, "better choice"),
        (0.9, TimedSearch(0.9, 0.5, 1, 1), True, "helps"),
        (0.9, TimedSearch(0.9, 0.9, 1, 5), True, "helps"),
    ],
)
def test_a_model_helps_only_if_it_beats_both_baselines(recall, timed, helps, words):
    result = QueryResult(EstimateQuality(0.01, 0.9, recall), EstimateQuality(0.1, 0.7, 0.8), 0.1, timed)
    report = validation.report("model", [result], 1)
    assert report.helps == helps
    assert words in report.verdict


def test_ties_for_tenth_place_do_not_make_up_for_a_missed_first():
    true = np.array([0.9] + [0.5] * 59)
    assert validation.quality(true, np.arange(60.0)).recall == 0.9
    assert validation.quality(true, -np.arange(60.0)).recall == 1


def test_the_metrics():
    assert mae([0.2, 0.6], [0.3, 0.3]) == pytest.approx(0.2)
    assert [correctness([1, 2, 3], guess) for guess in ([4, 5, 6], [6, 5, 4], [1, 1, 1])] == [1, -1, 0]
    assert correctness([1, 2, 3], [2, 1, 3]) == pytest.approx(1 / 3)
