from tests.helpers.checks import findings, only, resolved
from tests.helpers.worlds import world

PUMPS = [f"pump_{n}" for n in range(12)]
POWERED = [f"powered_by {pump} {'ab'[n % 2]}" for n, pump in enumerate(PUMPS)]


def station(*facts, instances=(), **tables):
    instances = [*(f"{pump} pump" for pump in PUMPS), "a channel", "b channel", "lab", "node", *instances]
    return world(instances=instances, facts=facts, **tables)


def test_a_category_that_is_two():
    facts = [f"{p} {pump} lab" for pump in PUMPS[:7] for p in ("cools", "plumbed_to")]
    facts += [f"{p} {pump} node" for pump in PUMPS[7:] for p in ("evacuates", "vents_to")]
    finding = only(ontology := station(*facts, *POWERED))
    after = resolved(ontology, finding)
    assert set(after.members("pump_with_cools")) == set(PUMPS[:7])
    assert set(after.members("pump_with_evacuates")) == set(PUMPS[7:])
    assert after.extension("pump") == set(PUMPS)


def test_a_half_that_is_only_less_described_is_no_category():
    assert (
        findings(station(*(f"{p} {pump} lab" for pump in PUMPS[:6] for p in ("cools", "in", "near"))), 0)
        == []
    )
