from marshal_core.analogy.explain import comparison, portrait, statement
from marshal_core.analogy.sage import SAMPLE, generalise
from marshal_core.model.findings import Evidence
from tests.helpers.worlds import world

CREW = world(
    instances=["sally crew", "joe crew", "bob crew"],
    facts=[
        *("o2use-rate sally slow", "has-iss-location sally inside"),
        *("possesses sally brt_1", "possesses sally pgt_2"),
        *("o2use-rate joe fast", "has-iss-location joe inside", "has-operator ssrms joe"),
        *("o2use-rate bob slow", "has-iss-location bob airlock", "possesses bob pgt_2"),
    ],
)


def test_a_portrait_is_figure_one():
    drawn = portrait(CREW, "crew")
    assert drawn.members == drawn.entities[0] == ("bob", "joe", "sally")
    assert [round(3 * f.probability) for f in drawn.facts] == [3, 3, 2, 1, 1]
    assert drawn.facts[2].predicate == "possesses"
    assert drawn.entities[drawn.facts[2].entities[1]] == ("pgt_2", None, "pgt_2")
    assert portrait(world(categories=["empty"]), "empty").facts == ()


def test_a_portrait_of_a_huge_category_with_a_hub_is_bounded():
    facts = [f"in p{i} p0" for i in range(1, 3000)]
    drawn = portrait(world(instances=[f"p{i} point" for i in range(3000)], facts=facts), "point")
    assert (drawn.size, len(drawn.members)) == (3000, SAMPLE)
    assert len(drawn.facts) < 20


def test_a_comparison_reads_as_plain_words_and_leaves_the_instance_out():
    facts = [f"powered-by p{i} ch_{i}" for i in range(1, 12)] + [f"feeds tank p{i}" for i in range(12)]
    facts += [f"in p{i} lab" for i in range(1, 13)] + ["in p0 node", "seals p0 a", "seals p0 b"]
    pumps = world(instances=[f"p{i} pump" for i in range(13)], facts=facts)
    assert comparison(pumps, "p0", generalise(pumps, pumps.members("pump")), "pump") == Evidence(
        "pump",
        corresponds=(
            "It is in node, where all 12 members have lab.",
            "tank feeds it, like 11 of the 12 members.",
        ),
        missing=("It is not powered by anything like ch_1, unlike 11 of the 12 members.",),
        extra=("It seals a and b, unlike all 12 members.",),
    )
    assert comparison(pumps, "p0", generalise(pumps, ["p0"]), "pump").remarks


def test_members_do_the_same_only_if_their_arguments_are_the_same():
    crew = generalise(CREW, ["sally", "joe"])
    assert comparison(CREW, "bob", crew, "crew").corresponds == (
        "It has iss location airlock, where both members have inside.",
        "It has o2use-rate slow, and both members have such a fact.",
        "It possesses pgt_2, like 1 of the 2 members.",
    )


def test_what_a_rival_lacks_comes_first():
    facts = [f"{p} {name}" for name in "abc" for p in ("bolted", "seals")] + ["bolted d", "bolted e"]
    valves = world(instances="abcde", facts=facts)
    ours, theirs = generalise(valves, "bc"), generalise(valves, "de")
    assert comparison(valves, "a", ours, "").corresponds[0] == "It is bolted, like both members."
    assert comparison(valves, "a", ours, "", theirs).corresponds[0] == "It seals, like both members."


def test_a_plural_before_a_count_is_no_verb():
    said = [statement(predicate, ["horn", "3"], 0) for predicate in ("valves", "weighs")]
    assert said == ["It has valves 3", "It weighs 3"]
