from tests.helpers.checks import findings, labels, only, powered_station


def test_a_signature_wider_than_its_facts_and_actions():
    start = ("pump channel", "(powered_by ?x ?y)", "(on ?x)")
    assert labels(only(powered_station(powered="unit", start=start))) == ["Narrow it to pump"]
    assert findings(powered_station(powered="unit", start=("unit channel", *start[1:]))) == []
    assert findings(powered_station(powered="unit")) == []
