"""Running checks in tests, with what must hold of every finding."""

from collections import Counter

from marshal_core.curation.checks.catalogue import CHECKS
from marshal_core.formats.pddl.formulas import read_formula
from marshal_core.model.decisions import canonical
from marshal_core.model.draft import perform
from marshal_core.model.facts import Parameter, Predicate
from marshal_core.model.formulas import Action
from tests.helpers.worlds import world

# One fault could draw a finding from several of these, so the tests of each run them all. A new check need
# not join them: give it to `findings` or `only` by itself.
_MODULES = "actions cycles duplicates malformed missing_facts signatures splits undeclared wide_signatures"
OVERLAPPING = [c.find for c in CHECKS if c.find.__module__.rpartition(".")[2] in _MODULES.split()]
UNIT_CATEGORIES = ["pump unit", "fan unit", "channel"]
UNITS = [f"{kind}_{n} {kind}" for kind in ("pump", "fan", "channel") for n in range(3)]
PUMP_FACTS = [f"powered_by pump_{n} channel_{n}" for n in range(3)]


def signature(*places, result=None):
    """Each place is its categories, with spaces between them."""
    return Predicate(
        tuple(Parameter(f"?a{i}", tuple(place.split())) for i, place in enumerate(places)), result
    )


THINGS = ["pump_1 pump", "pump_2 pump", "main_channel channel", "spare_channel channel", "sally crew"]
POWERED = {"powered_by": signature("pump", "channel")}


def station(*facts, predicates=POWERED, **tables):
    return world(
        instances=THINGS, facts=["powered_by pump_1 main_channel", *facts], predicates=predicates, **tables
    )


def resolved(ontology, finding, choice=0):
    after = ontology.copy()
    perform(after, finding.resolutions[choice].changes)
    return after


def findings(ontology, least=0.5, checks=OVERLAPPING):
    """What the checks say, having made sure that each resolution applies and settles its finding."""
    before = ontology.copy()
    found = [(check, finding) for check in checks for finding in check(ontology)]
    assert ontology == before
    topics = Counter(canonical(finding.topic) for _, finding in found)
    assert not (twice := [topic for topic in topics if topics[topic] > 1]), f"Give these a `key`: {twice}"
    for check, finding in found:
        assert 0.1 <= finding.confidence <= 1
        assert finding.message.endswith((".", "?"))
        assert finding.evidence
        assert finding.resolutions
        for choice in range(len(finding.resolutions)):
            assert finding.message not in [
                still.message for still in check(resolved(ontology, finding, choice))
            ]
    return [finding for _, finding in found if finding.confidence >= least]


def only(ontology, checks=OVERLAPPING):
    """The one finding, whose first resolution leaves none."""
    found = findings(ontology, checks=checks)
    assert len(found) == 1, [finding.message for finding in found]
    assert findings(resolved(ontology, found[0]), checks=checks) == []
    return found[0]


def labels(finding):
    return [resolution.label for resolution in finding.resolutions]


def powered_station(facts=PUMP_FACTS, powered="pump", **actions):
    """Each action is its parameters' categories, its precondition and its effect."""
    predicates = {"powered_by": signature(powered, "channel"), "on": signature(""), "primed": signature("")}
    ontology = world(UNIT_CATEGORIES, UNITS, facts, predicates=predicates)
    for name, (kinds, *formulas) in actions.items():
        parameters = tuple(Parameter(f"?{'xy'[i]}", (kind,)) for i, kind in enumerate(kinds.split()))
        ontology.actions[name] = Action(parameters, *(read_formula(text, ontology) for text in formulas))
    return ontology
