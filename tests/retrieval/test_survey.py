import random

import pytest

from marshal_core.retrieval.index import ProcedureIndex
from marshal_core.retrieval.survey import Surveyor
from tests.helpers.loops import TRIP, loops, outline
from tests.helpers.workshop import do


def survey(**procedures):
    return Surveyor().survey(ProcedureIndex(loops(**procedures).ontology).graphs())


def test_clusters_are_named_by_what_their_titles_share():
    jobs = {
        "Battery replacement": ("Pry up the battery", "Unplug its lead"),
        "Descaling": ("Pour in vinegar", "Rinse twice"),
        "Tyre change": ("Jack up the axle", "Loosen the nuts"),
    }
    procedures = {
        f"{job[:4]}_{model}": outline(*steps, f"Sign for {model}", title=f"{model} {job}")
        for job, steps in jobs.items()
        for model in (f"{job[0]}ax", f"{job[0]}ex", f"{job[0]}ox")
    }
    clusters = {c.name: {member[:4] for member in c.members} for c in survey(**procedures).clusters}
    assert clusters == {job: {job[:4]} for job in jobs}


@pytest.mark.parametrize("count", [0, 1, 9])
def test_a_library_of_copies_has_no_clusters_and_fewer_pairs_than_procedures(count):
    found = survey(**{f"p{n}": outline(TRIP) for n in range(count)})
    assert found.clusters == ()
    assert [(twin.original, twin.share) for twin in found.twins] == [("p0", 1)] * max(count - 1, 0)


def test_the_same_steps_on_another_pump_are_a_near_duplicate_and_can_be_searched():
    found = survey(
        a=outline(TRIP), b=outline(do("trip breaker_2 pump_b", text="Trip breaker 2")), c=outline("Café")
    )
    assert [(twin.name, twin.original) for twin in found.twins] == [("b", "a")]
    assert "breaker" in found.words["b"].split()
    assert found.words["c"] == "cafe"


@pytest.mark.parametrize("seed", range(5))
def test_near_duplicates_are_those_that_comparing_every_pair_finds(seed):
    rng, steps = random.Random(seed), {}
    for number in range(40):
        base = rng.choice([set(rng.sample(range(60), 10)), *list(steps.values())[-2:]])
        steps[f"p{number:02}"] = base ^ set(rng.sample(range(60), rng.randrange(6)))
    expected = {}
    for name, own in steps.items():
        shares = [2 * len(own & other) / (len(own) + len(other)) for n, other in steps.items() if n < name]
        if max(shares, default=0) >= 0.8:
            expected[name] = max(shares)
    found = survey(**{name: outline(*(f"Turn knob {n}" for n in own)) for name, own in steps.items()})
    assert {twin.name: twin.share for twin in found.twins} == expected
