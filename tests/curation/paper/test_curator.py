import numpy as np
import pytest

from marshal_core.curation.paper.curator import PaperCurator, outliers, spread_activation, suggestion
from marshal_core.model.advice import Scored
from marshal_core.model.changes import AddSupercategory, Delete
from marshal_core.model.draft import perform
from marshal_core.model.names import Kind
from tests.helpers.paper import ROLES, every_method, random_world, workshop
from tests.helpers.worlds import fact, world


def test_activation_spreads_upward_and_decays():
    ontology = world(
        [*(f"c{n} tool" for n in range(5)), "tool thing", "thing tool"], [f"i{n} c{n}" for n in range(5)]
    )
    voters = [Scored(f"i{n}", 1.0) for n in range(5)]
    assert spread_activation(ontology, voters[:1]) == [
        Scored("c0", 1),
        Scored("tool", 0.25),
        Scored("thing", 1 / 16),
    ]
    assert suggestion(ontology, "x", voters[:3]).safer is None
    assert suggestion(ontology, "x", voters).safer == Scored("tool", 0.25)


@every_method
def test_classifies_saved_and_typed_instances(method):
    ontology = workshop(["new", "bare"], ["moves new y", "wet new y"])
    curator = PaperCurator(ontology, method)
    new, bare = curator.classify(["new", "bare"])
    assert [c.name for c in new.categories] == ["water_pump", "air_pump"]
    assert bare.categories == ()
    typed = [fact("turns t y"), fact("heavy t y"), fact("unheard-of t")]
    assert curator.suggest("t", typed).categories[0].name == "torque_wrench"
    assert "air_pump0" not in [n.name for n in curator.neighbours("air_pump0")]
    perform(ontology, [Delete(Kind.INSTANCE, "water_pump0")])
    assert curator.suggest("new").categories[0].name == "water_pump"


@every_method
def test_an_anomaly_must_fit_another_category_better(method):
    stray = [f"{p} stray y" for p in ROLES["hand_wrench"].split()]
    curator = PaperCurator(workshop(["stray air_pump", "odd water_pump"], [*stray, "glows odd"]), method)
    assert curator.anomalies() == [("stray", "air_pump", pytest.approx(1))]
    assert [found[0] for found in curator.anomalies(must_fit_elsewhere=False)] == ["stray", "odd"]


def test_an_outlier_is_one_and_a_half_deviations_low():
    assert outliers(np.array([1, 1, 0, 1], np.float32)).tolist() == [2]
    assert outliers(np.array([1, 1, 0], np.float32)).tolist() == []


@every_method
def test_induces_the_hidden_supercategories(method):
    ontology = workshop(["other Pump_Group"])
    proposals = PaperCurator(ontology, method).hierarchy()
    assert {p.name: p.members for p in proposals} == {
        "pump_group_2": ("air_pump", "water_pump"),
        "wrench_group": ("hand_wrench", "torque_wrench"),
    }
    assert {p.shared for p in proposals} == {
        ("It moves something", "It is powered something"),
        ("It is stowed something", "It turns something"),
    }
    assert PaperCurator(workshop(["other Pump_Group"], seed=1), method).hierarchy() == proposals


@every_method
def test_an_induced_hierarchy_is_one_tree_that_applies_in_order(method):
    ontology = random_world()
    proposals = PaperCurator(ontology, method).hierarchy()
    members = [member for proposal in proposals for member in proposal.members]
    assert sorted(members) == sorted([*ontology.categories, *(p.name for p in proposals[:-1])])
    perform(ontology, [AddSupercategory(p.name, p.members) for p in proposals])


@every_method
@pytest.mark.parametrize("instances", [[], ["a"], ["a c", "b c"]])
def test_an_ontology_without_facts_has_nothing_to_say(method, instances):
    curator = PaperCurator(world(instances=instances), method)
    assert (curator.suggest("a").categories, curator.anomalies(), curator.hierarchy()) == ((), [], [])
