from marshal_core.model.facts import Parameter
from marshal_core.model.formulas import Action, Atom, Rule
from tests.helpers.checks import findings, labels, only
from tests.helpers.worlds import world

PUMPS = [f"pump_{n}" for n in range(12)]
POWERED = [f"powered_by {pump} {'ab'[n % 2]}" for n, pump in enumerate(PUMPS)]
PLACED = [f"in {pump} {('lab', 'node')[n % 2]}" for n, pump in enumerate(PUMPS)]


def station(*facts, instances=(), **tables):
    instances = [*(f"{pump} pump" for pump in PUMPS), "a channel", "b channel", "lab", "node", *instances]
    return world(instances=instances, facts=facts, **tables)


def test_a_missing_fact_is_guessed_from_the_most_alike():
    for lacking, channel in ((4, "a"), (5, "b")):
        finding = only(station(*PLACED, *POWERED[:lacking], *POWERED[lacking + 1 :]))
        assert (
            finding.message
            == f"11 of the 12 instances of pump have a fact “powered_by …”; pump_{lacking} has none."
        )
        assert labels(finding)[0] == f"Add “pump_{lacking} powered_by {channel}”"
        assert finding.evidence[0].missing[0].endswith(", unlike all 11 members.")


def test_several_gaps_in_one_instance_are_one_finding():
    assert only(station(*PLACED[1:], *POWERED[1:])).message.endswith("It also lacks “powered_by …”.")


def test_one_gap_in_several_instances_is_one_weaker_finding():
    (finding,) = findings(station(*PLACED, *POWERED[3:]), 0.1)
    assert finding.confidence < 0.5
    assert finding.message.endswith("pump_0, pump_1 and pump_2 have none.")


def test_what_is_each_members_own_is_never_copied():
    assert labels(only(station(*(f"serial {p} 'SN{p}" for p in PUMPS[1:])))) == [
        "Add “pump_0 serial “unknown”” (a placeholder)"
    ]
    gauges = [f"gauge_{n} gauge" for n in range(12)]
    finding = only(station(*(f"has pump_{n} gauge_{n}" for n in range(1, 12)), instances=gauges))
    assert labels(finding) == ["Add “pump_0 has gauge_0”", "Add “pump_0 has pump_0_gauge” (a new instance)"]


def test_a_missing_number_is_guessed_by_size_and_not_by_spelling():
    flows = [f"flow pump_{n} {n}e{12 - n}" for n in range(1, 12)]
    assert labels(only(station(*flows))) == ["Add “pump_0 flow 6e6” (the middle value)"]


def test_what_an_inverse_states_is_not_missing():
    mirrored = [f"powers {'ab'[n % 2]} {pump}" for n, pump in enumerate(PUMPS)]
    assert findings(station(*POWERED[1:], *mirrored), 0) == []
    assert findings(station(*POWERED[1:], mirrored[0]), 0) == []


def test_what_a_rule_derives_is_not_missing():
    rule = Rule((Parameter("?p"), Parameter("?r")), Atom("powered_by", ("?p", "a")), Atom("in", ("?p", "?r")))
    assert findings(station(*POWERED[1:], *PLACED, rules={rule: True}), 0) == []
    assert only(station(*POWERED[1:], PLACED[1], rules={rule: True})).subject.name == "pump_0"


def test_the_ends_of_a_chain_lack_nothing():
    assert findings(station(*(f"before pump_{n} pump_{n + 1}" for n in range(11))), 0) == []


def test_states_and_spares_are_weak_findings():
    wire = Action((Parameter("?p"), Parameter("?c")), effect=Atom("powered_by", ("?p", "?c")))
    for ontology in (station(*POWERED[1:], actions={"wire": wire}), station(*POWERED[1:], "stowed pump_0")):
        (finding,) = findings(ontology, 0)
        assert finding.confidence < 0.5
