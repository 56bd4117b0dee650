import pytest

from marshal_core.analogy.sage import entities_of, generalise
from tests.helpers.worlds import fact, world

CREW = world(
    instances=["sally crew", "joe crew", "bob crew"],
    facts=[
        *("o2use-rate sally slow", "has-iss-location sally inside"),
        *("possesses sally brt_1", "possesses sally pgt_2"),
        *("o2use-rate joe fast", "has-iss-location joe inside", "has-operator ssrms joe"),
        *("o2use-rate bob slow", "has-iss-location bob airlock", "possesses bob pgt_2"),
    ],
)


def table(generalisation):
    """Each fact, with the set of fillers of each entity, and its probability."""
    return sorted(
        (f.predicate, ["|".join(sorted(set(e.fillers.values()))) for e in entities_of(f)], probability)
        for f, probability in generalisation.probabilities().items()
    )


def test_the_papers_generalisation_of_sally_and_joe():
    assert table(generalise(CREW, ["sally", "joe"])) == [
        ("has-iss-location", ["joe|sally", "inside"], 1.0),
        ("has-operator", ["ssrms", "joe|sally"], 0.5),
        ("o2use-rate", ["joe|sally", "fast|slow"], 1.0),
        ("possesses", ["joe|sally", "brt_1"], 0.5),
        ("possesses", ["joe|sally", "pgt_2"], 0.5),
    ]


def test_a_member_comes_and_goes_without_a_trace():
    general = generalise(CREW, ["sally", "joe"])
    before = table(general)
    general.add("bob", CREW.facts_about("bob"))
    assert ("possesses", ["bob|joe|sally", "pgt_2"], 2 / 3) in table(general)
    general.add("bob", [fact("flies bob")])
    assert ("possesses", ["bob|joe|sally", "pgt_2"], 1 / 3) in table(general)
    general.remove("bob")
    assert table(general) == before


def test_probabilities_weigh_on_the_score():
    general = generalise(CREW, ["sally", "joe"])
    certain, doubtful = (general.match("x", [fact(f)]).score for f in ("o2use-rate x y", "possesses x y"))
    assert certain == pytest.approx(2 * 1 / (3.5 + 1))
    assert doubtful == pytest.approx(certain / 2)


@pytest.mark.parametrize("name", ["sally", "joe", "bob"])
def test_leaving_a_member_out_is_removing_it(name):
    general = generalise(CREW, CREW.instances)
    omission = general.match(name, CREW.facts_about(name)).score
    general.remove(name)
    assert 0 < omission == pytest.approx(general.match(name, CREW.facts_about(name)).score)
