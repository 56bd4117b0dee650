import random

from marshal_core.authoring.reuse.forecast import Forecaster
from tests.helpers.libraries import chain


def test_the_forecast_looks_further_back_than_the_last_task():
    rng = random.Random(0)
    jobs = {"pump": ["drain", "open", "reseal"], "fan": ["unplug", "open", "dust"]}
    cases = [chain(f"{part}{n}", [rng.choice("xyz"), *jobs[part]], part) for part in jobs for n in range(8)]
    forecaster = Forecaster({case.id: case for case in cases})
    for part, (*done, then) in jobs.items():
        best = forecaster.forecast(chain("new", done))[0]
        assert (best.name, best.case[:-1], best.node) == (then, part, "t3")
        assert best.probability > 0.6


def test_a_procedure_is_no_precedent_for_itself():
    forecaster = Forecaster(
        {"own": chain("own", ["open", "secret"]), "other": chain("other", ["open", "close"])}
    )
    assert {forecast.name for forecast in forecaster.forecast(chain("own", ["open"]))} == {"open", "close"}
    assert Forecaster({}).forecast(chain("new", ["open"])) == []
