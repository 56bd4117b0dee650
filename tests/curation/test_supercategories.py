import pytest

from marshal_core.assistant.analysis import Analysis
from marshal_core.curation.review import verdict_changes
from marshal_core.curation.supercategories.naming import GroupNamer
from marshal_core.model.changes import Delete
from marshal_core.model.draft import perform
from marshal_core.model.findings import FindingKind
from marshal_core.model.names import Kind
from marshal_core.model.records import Decision, Verdict
from marshal_core.workspace.stamps import stamp
from tests.helpers.plant import plant
from tests.helpers.worlds import world


def test_a_deleted_supercategory_comes_back_first_with_its_name():
    ontology, _ = plant()
    perform(ontology, [Delete(Kind.CATEGORY, "valve")])
    first = Analysis(ontology).proposals()[0]
    assert (first.name, first.members) == ("valve", ("check_valve", "relief_valve"))
    assert "It seals something" in first.shared


def test_accepting_a_proposal_restores_the_hierarchy_and_ends_the_proposal():
    ontology, _ = plant()
    before = dict(ontology.categories)
    perform(ontology, [Delete(Kind.CATEGORY, "valve")])
    finding = next(f for f in Analysis(ontology).findings() if f.kind is FindingKind.SUPERCATEGORY)
    perform(ontology, finding.resolutions[0].changes)
    assert ontology.categories == before
    assert not [p for p in Analysis(ontology).proposals() if p.confidence >= 0.5]


def test_the_whole_hierarchy_is_a_forest_with_children_first():
    ontology, _ = plant()
    proposals = Analysis(ontology).hierarchy()
    assert {("check_valve", "relief_valve"), ("flow_sensor", "heat_sensor")} <= {p.members for p in proposals}
    known = set(ontology.categories)
    for proposal in proposals:
        assert proposal.name not in known
        assert known >= set(proposal.members)
        known = known - set(proposal.members) | {proposal.name}


def test_categories_of_which_nothing_is_said_are_not_grouped():
    ontology = world([], [f"x{n} c{n % 4}" for n in range(12)])
    assert Analysis(ontology).hierarchy() == Analysis(ontology).proposals() == []


@pytest.mark.parametrize(
    ("members", "name"),
    [
        (["high_pressure_n2_tank", "high_pressure_o2_tank"], "high_pressure_tank"),
        (["Supply_Air_Sensor", "Return_Air_Sensor", "Zone_Air_Sensor"], "Air_Sensor"),
        (["PressureValve", "CheckValve"], "Valve"),
        (["wrench", "spanner"], "spanner_or_wrench"),
    ],
)
def test_a_name_follows_the_members(members, name):
    assert GroupNamer(world(members)).name(members).name == name


def test_a_name_ends_in_a_noun():
    members = ["approval_required", "publication_required"]
    assert (
        GroupNamer(world([f"{name} condition" for name in members])).name(members).name
        == "required_condition"
    )


def test_a_codes_prefix_is_no_shared_word():
    ontology = world([f"IAO_{n:07} top" for n in range(3)] + [f"BFO_{n:07} top" for n in range(3)])
    assert Analysis(ontology).proposals() == []


def test_five_are_open_at_a_time_and_a_dismissal_makes_room():
    heads = ["pump", "valve", "sensor", "filter", "hose", "lamp", "panel"]
    kinds = iter(
        ["red", "big", "old", "wet", "hot", "dry", "low", "new", "raw", "fat", "shy", "odd", "icy", "tan"]
    )
    ontology = world([f"{next(kinds)}_{head} thing" for head in heads for _ in range(2)])
    first = [f for f in Analysis(ontology).findings() if f.kind is FindingKind.SUPERCATEGORY]
    perform(ontology, verdict_changes(first[:1], Decision(Verdict.DISMISSED, "Ada", "2027-01-04"), stamp()))
    assert (len(first), len(Analysis(ontology).proposals())) == (5, 6)
