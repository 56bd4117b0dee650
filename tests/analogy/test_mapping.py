import random
from itertools import permutations

import numpy as np
import pytest

from marshal_core.analogy.descriptions import TRICKLE_DOWN, AnalogyCase, Description, Expression, Function
from marshal_core.analogy.mapping import StructureSimilarity, match
from tests.helpers.worlds import fact, world

SALLY = ["crew sally", "o2use-rate sally slow", "has-iss-location sally intra-vehicle"]
SALLY += ["possesses sally brt_1", "possesses sally pgt_2"]
JOE = ["crew joe", "o2use-rate joe fast", "has-iss-location joe intra-vehicle", "has-operator ssrms joe"]
UNARY, BINARY = 1 + TRICKLE_DOWN, 1 + 2 * TRICKLE_DOWN


def described(facts, focus=None):
    return Description(AnalogyCase([fact(text) for text in facts], focus))


def relation(predicate, *args):
    return Expression(predicate, args)


def function(name, *args):
    return Function(name, args)


def entities(mapping):
    return {base: target for base, target in mapping.correspondences.items() if isinstance(base, str)}


def test_sally_maps_to_joe_as_in_the_paper():
    mapping = match(described(SALLY, "sally"), described(JOE, "joe"))
    assert entities(mapping) == {"sally": "joe", "slow": "fast", "intra-vehicle": "intra-vehicle"}
    shared = UNARY + 2 * BINARY
    assert mapping.score == pytest.approx(2 * shared / (shared + 2 * BINARY + shared + BINARY))


@pytest.mark.parametrize("seed", range(6))
def test_water_flow_explains_heat_flow(seed):
    pressure = relation("greater", function("pressure", "beaker"), function("pressure", "vial"))
    water = [
        relation("cause", pressure, relation("flow", "beaker", "vial", "water", "pipe")),
        relation("greater", function("diameter", "beaker"), function("diameter", "vial")),
        *(relation(attribute, "water") for attribute in ("liquid", "flat-top")),
        relation("clear", "beaker"),
    ]
    hotter = relation("greater", function("temperature", "coffee"), function("temperature", "ice"))
    flow = relation("flow", "coffee", "ice", "heat", "bar")
    heat = [hotter, flow, *(relation(attribute, "coffee") for attribute in ("liquid", "flat-top"))]
    random.Random(seed).shuffle(water)
    mapping = match(Description(AnalogyCase(water)), Description(AnalogyCase(heat)))
    assert entities(mapping) == {"beaker": "coffee", "vial": "ice", "water": "heat", "pipe": "bar"}
    assert mapping.correspondences[pressure] == hotter


def test_relations_must_be_identical_and_functions_need_matching_parents():
    def score(base, target):
        return match(Description(AnalogyCase([base])), Description(AnalogyCase([target]))).score

    assert score(function("mass", "a"), function("charge", "b")) == 0
    assert score(relation("not", relation("hot", "a")), relation("not", relation("wet", "b"))) == 0
    assert 0 < score(relation("big", function("mass", "a")), relation("big", function("charge", "b"))) < 1


def test_a_system_of_relations_outweighs_more_isolated_ones():
    def system(x, y):
        return relation("cause", relation("pulls", x, y), relation("orbits", y, x))

    base = [system("sun", "planet"), *(relation(p, "sun", "planet") for p in "pqr")]
    target = [system("nucleus", "electron"), *(relation(p, "lamp", "moth") for p in "pqr")]
    assert (
        entities(match(Description(AnalogyCase(base)), Description(AnalogyCase(target))))["sun"] == "nucleus"
    )


def test_ties_prefer_identical_entities():
    for shared in "abcdef":
        many = described([f"holds x {tool}" for tool in "abcdef"], "x")
        assert entities(match(many, described([f"holds y {shared}"], "y")))[shared] == shared


def test_the_focus_corresponds_only_to_the_focus():
    assert match(described(["feeds a b"], "a"), described(["feeds c d"], "d")).score == 0
    assert match(described(["feeds a a"], "a"), described(["feeds c d"], "c")).score == 0


def random_facts(rng, names, focus):
    def statement(predicate, arity):
        args = rng.choices(names, k=arity)
        if focus:
            args[rng.randrange(arity)] = focus
        return " ".join([predicate, *args])

    kinds = [("p", 1), ("q", 2), ("r", 2), ("s", 3)]
    return sorted({statement(*rng.choice(kinds)) for _ in range(rng.randint(1, 7))})


def worth(facts):
    return sum(1 + TRICKLE_DOWN * len(f.args) for f in facts)


def carried(base, target, images):
    return [f for f in base if (f.predicate, tuple(map(images.get, f.args))) in target]


@pytest.mark.parametrize(("focus", "share"), [("f", 0.95), (None, 0.85)])
def test_against_brute_force(focus, share):
    rng, optimal, trials = random.Random(0), 0, 300
    for _ in range(trials):
        texts = random_facts(rng, "abcd", focus), random_facts(rng, "wxyz", focus)
        base, target = ({*map(fact, side)} for side in texts)
        mapping = match(described(texts[0], focus), described(texts[1], focus))
        images = entities(mapping)
        assert len(set(images.values())) == len(images)
        kept, total = carried(base, target, images), worth(base) + worth(target)
        assert set(kept) == base & mapping.correspondences.keys()
        assert mapping.score == pytest.approx(2 * worth(kept) / total)
        every = (dict(zip("fabcd", ("f", *order), strict=True)) for order in permutations("wxyz"))
        best = max(worth(carried(base, target, images)) for images in every)
        assert best / 2 <= worth(kept) <= best
        optimal += worth(kept) == best
    assert optimal >= share * trials


def random_world(seed):
    rng, names = random.Random(seed), [f"n{i}" for i in range(30)]
    facts = [f"{rng.choice('pqr')} {rng.choice(names)} {rng.choice(names)}" for _ in range(120)]
    return names, facts


def test_the_batch_is_the_explained_mapping_on_any_number_of_threads():
    names, facts = random_world(1)
    ontology = world(instances=names, facts=facts)
    similarity = StructureSimilarity(ontology, names)
    base, target = np.indices((30, 30)).reshape(2, -1)
    cases = [Description(AnalogyCase(ontology.facts_about(name), name)) for name in names]
    expected = np.array([match(cases[b], cases[t]).score for b, t in zip(base, target, strict=True)])
    assert similarity.pairs(base, target) == pytest.approx(expected)
    assert np.allclose(similarity.pairs(np.tile(base, 31), np.tile(target, 31)), np.tile(expected, 31))
    assert similarity.probe("n3", ontology.facts_about("n3"), np.arange(30)) == pytest.approx(
        expected[90:120]
    )
    assert expected[base == target] == pytest.approx(1)


def test_the_order_of_facts_changes_nothing():
    names, facts = random_world(2)
    rows = np.indices((30, 30)).reshape(2, -1)
    one, other = (StructureSimilarity(world(instances=names, facts=f), names) for f in (facts, facts[::-1]))
    assert (one.pairs(*rows) == other.pairs(*rows)).all()


def test_hubs_and_instances_without_facts():
    facts = [f"has big p{i}" for i in range(10_000)] + [f"has half q{i}" for i in range(5_000)]
    similarity = StructureSimilarity(world(facts=[*facts, "has small r"]), ["big", "half", "small", "bare"])
    scores = similarity.pairs(np.array([0, 0, 1, 2, 3, 3]), np.array([0, 1, 0, 0, 0, 3]))
    assert scores == pytest.approx([1, 2 / 3, 2 / 3, 2 / 10_001, 0, 0])


def test_rows_out_of_range_are_refused():
    similarity = StructureSimilarity(world(facts=["p a"]), ["a"])
    with pytest.raises(IndexError):
        similarity.pairs(np.array([0]), np.array([1]))
    with pytest.raises(ValueError, match="cannot pair"):
        similarity.pairs(np.array([0]), np.array([0, 0]))
