import random

import numpy as np
import pytest

from marshal_core.curation.evidence.curator import EvidenceCurator
from marshal_core.curation.evidence.instances import InstanceTraits
from marshal_core.curation.evidence.traits import EvidenceSource
from marshal_core.model.changes import (
    AddCategory,
    AddFact,
    AddInstance,
    Recategorise,
    SetAction,
    SetPredicate,
)
from marshal_core.model.draft import perform
from marshal_core.model.facts import Parameter, Predicate
from marshal_core.model.formulas import Action, Atom
from marshal_core.model.ontology import Ontology
from tests.helpers.plant import plant, tangle
from tests.helpers.worlds import fact, world


def refile(ontology, name, *categories):
    perform(ontology, [Recategorise(name, ontology.instances[name], categories)])


def suggestion(ontology, name, without=()):
    return EvidenceCurator(InstanceTraits(ontology), without).classify([name])[0]


def flags(ontology):
    return {
        name: anomaly.home
        for anomaly in EvidenceCurator(InstanceTraits(ontology)).anomalies()
        if anomaly.confidence >= 0.5
        for name in anomaly.instances
    }


def test_a_clean_ontology_raises_no_flag():
    assert flags(plant()[0]) == {}


def test_only_the_misfiled_are_flagged():
    ontology, names = plant()
    refile(ontology, names["pump", 3], "channel")
    refile(ontology, names["relief_valve", 5], "check_valve")
    assert flags(ontology) == {names["pump", 3]: "channel", names["relief_valve", 5]: "check_valve"}


def noise(categories, size, seed):
    """Names and facts that say nothing of where anything is filed."""
    rng = random.Random(seed)
    words = ["".join(rng.choices("abdeiklmnorstu", k=6)) for _ in range(3 * categories)]
    kinds, names = (["_".join(rng.sample(words, 2)) for _ in range(count)] for count in (categories, size))
    facts = [f"p{rng.randrange(20)} {rng.choice(names)} {rng.choice(names)}" for _ in range(2 * size)]
    return world(kinds, [f"{name} {rng.choice(kinds)}" for name in names], facts)


@pytest.mark.parametrize("seed", [0, 5])
def test_among_many_categories_and_no_evidence_an_instance_does_not_give_its_own_away(seed):
    ontology = noise(400, 800, seed)
    curator = EvidenceCurator(InstanceTraits(ontology))
    suggestions = curator.classify(ontology.instances)
    assert np.mean([s.categories[0].name in ontology.instances[s.instance] for s in suggestions]) < 0.02
    assert sum(len(each.instances) for each in curator.anomalies() if each.confidence >= 0.5) < 8


def test_having_no_facts_is_no_evidence_of_a_mistake():
    ontology, _ = plant()
    perform(ontology, [AddCategory("verb"), *(AddInstance(f"v{n}", ("verb",)) for n in range(40))])
    perform(ontology, [AddInstance("q7", ("pump",)), AddInstance("nobody", ("machine",))])
    assert flags(ontology) == {}


def test_a_name_is_evidence_against_a_category_even_without_facts():
    ontology, _ = plant(named=True)
    perform(ontology, [AddInstance("pump_99", ("channel",))])
    assert flags(ontology) == {"pump_99": "channel"}


def test_a_group_gets_the_category_that_it_lacks():
    ontology, names = plant()
    refile(ontology, name := names["heat_sensor", 2])
    best = suggestion(ontology, name).categories[0]
    assert best.name == "heat_sensor"
    assert best.score > 0.8


def test_siblings_that_cannot_be_told_apart_get_their_supercategory():
    ontology, names = plant()
    for kind in ("heat_sensor", "flow_sensor"):
        refile(ontology, names[kind, 2])
    found = suggestion(ontology, names["heat_sensor", 2])
    assert {option.name for option in found.categories[:2]} == {"heat_sensor", "flow_sensor"}
    assert found.safer.name == "sensor"
    assert "cannot tell" in found.reason


@pytest.mark.parametrize("name", ["spare_heat_exchanger", "HeatExchanger2", "cdra_1"])
def test_a_name_points_to_an_empty_category(name):
    ontology, _ = plant(named=True)
    empty = ["heat_exchanger", "carbon_dioxide_removal_assembly", "window"]
    perform(ontology, [*map(AddCategory, empty), AddInstance(name)])
    assert suggestion(ontology, name).categories[0].name == empty[name == "cdra_1"]


@pytest.mark.parametrize("source", [EvidenceSource.SIGNATURES, EvidenceSource.ACTIONS])
def test_definitions_point_to_an_empty_category(source):
    ontology, _ = plant()
    typed = (Parameter("?x", ("c2",)),)
    signature = Predicate(typed if source is EvidenceSource.SIGNATURES else (Parameter("?x"),))
    perform(ontology, [*(AddCategory(f"c{n}") for n in range(4)), SetPredicate("latched", signature)])
    if source is EvidenceSource.ACTIONS:
        perform(ontology, [SetAction("unlatch", Action(typed, Atom("latched", ("?x",))))])
    perform(ontology, [AddInstance("q1"), AddFact(fact("latched q1"))])

    def chance(without):
        return {c.name: c.score for c in suggestion(ontology, "q1", without).categories}.get("c2", 0)

    assert chance(()) > 1.5 * chance([source])


def test_a_new_instance_is_judged_while_its_facts_are_typed():
    ontology, names = plant()
    curator = EvidenceCurator(InstanceTraits(ontology))
    loop = names["loop", 0]
    typed = [fact(f"seals new {loop}"), fact(f"vents new {loop}")]
    found, anomaly = curator.reconsider(ontology, "new", typed)
    assert found.categories[0].name == "relief_valve"
    assert ontology.instances[found.similar[0].name] == ("relief_valve",)
    assert anomaly is None


@pytest.mark.parametrize("seed", range(3))
def test_asking_about_one_instance_agrees_with_the_whole_analysis(seed):
    ontology = tangle(seed)
    curator = EvidenceCurator(InstanceTraits(ontology))
    filed = [name for name, own in ontology.instances.items() if own]
    for whole in curator.classify(filed[:10]):
        alone = curator.reconsider(ontology, whole.instance)[0]
        assert alone.categories[0].score == pytest.approx(whole.categories[0].score, abs=0.002)


def test_the_order_of_rows_changes_nothing():
    ontology = tangle(5)
    tables = (ontology.categories, ontology.instances, ontology.predicates, ontology.facts)
    backwards = Ontology(*(dict(reversed(table.items())) for table in tables))
    first, second = (
        EvidenceCurator(InstanceTraits(o)).classify(sorted(o.instances)) for o in (ontology, backwards)
    )
    assert first == second


@pytest.mark.parametrize(
    "ontology",
    [
        world(),
        world(["a"]),
        world([], ["x"]),
        world(["a"], ["x"]),
        world([], ["x a"]),
        world(["a b", "b a"], ["x a", "y"], ["p x x", "p y z"]),
    ],
)
def test_tiny_ontologies_get_an_answer_for_every_instance(ontology):
    curator = EvidenceCurator(InstanceTraits(ontology))
    answers = curator.classify(ontology.instances)
    assert [bool(s.categories) for s in answers] == [bool(ontology.categories)] * len(ontology.instances)
    assert all(0 <= option.score <= 1 for s in answers for option in s.categories)
    assert curator.reconsider(ontology, "new", [])[0].instance == "new"
