import pytest

from marshal_core.assistant.analysis import Analysis
from marshal_core.curation.placing.advice import CategoryAdviser
from marshal_core.curation.review import shown
from marshal_core.model.advice import Settings, TermText
from marshal_core.model.draft import perform
from marshal_core.model.findings import FindingKind
from marshal_core.text.name_vectors import NameVectors
from tests.helpers.worlds import world

KINDS = {
    "pump": "gear_pump vane_pump screw_pump piston_pump",
    "valve": "gate_valve ball_valve plug_valve check_valve",
    "hand_tool": "hammer wrench screwdriver pliers",
    "fruit": "apple pear banana cherry",
    "vehicle": "car truck bicycle bus",
}


def hierarchy(**moved):
    parents = {child: parent for parent, children in KINDS.items() for child in children.split()} | moved
    return world([f"{child} {parent}" for child, parent in parents.items()])


def found(ontology, kind):
    return [f for f in shown(ontology, Analysis(ontology).findings(), Settings()) if f.kind is kind]


@pytest.mark.parametrize(
    ("term", "parent"), [("Needle valve", "valve"), ("mango", "fruit"), ("chisel", "hand_tool")]
)
def test_a_new_term_is_placed_by_its_words_or_their_meaning(encoder, term, parent):
    (placement,) = CategoryAdviser(hierarchy(), NameVectors(encoder)).place([TermText(term)])
    assert (placement.parents[0].name, placement.same) == (parent, None)
    assert placement.reasons[0]


def test_without_the_encoder_words_still_place_a_term():
    (placement,) = CategoryAdviser(hierarchy(), NameVectors(None)).place([TermText("diaphragm pump")])
    assert placement.parents[0].name == "pump"


def test_a_misplaced_category_is_flagged_and_its_fix_ends_the_flag(encoder):
    (finding,) = found(ontology := hierarchy(piston_pump="valve"), FindingKind.MISPLACED)
    perform(ontology, finding.resolutions[0].changes)
    assert ontology.categories == hierarchy().categories
    assert found(ontology, FindingKind.MISPLACED) == []


@pytest.mark.parametrize(
    ("labels", "are_one"),
    [
        (("car", "automobile"), True),
        (("PSU", "power_supply_unit"), True),
        (("fridge_door", "refrigerator_door"), True),
        (("inlet_valve", "outlet_valve"), False),
        (("magnet", "magnetism"), False),
        (("rpc_state", "rpcm_state"), False),
    ],
)
def test_synonyms_are_duplicates_and_opposites_are_not(encoder, labels, are_one):
    ontology = world([f"{label} thing" for label in labels])
    pairs = [{ref.name for ref in f.subjects} for f in found(ontology, FindingKind.DUPLICATE)]
    assert pairs == [set(labels)] * are_one


def test_a_term_that_is_there_already_is_recognised(encoder):
    placed = CategoryAdviser(hierarchy(), NameVectors(encoder)).place(
        [TermText("Gate Valves"), TermText("automobile")]
    )
    assert [each.same for each in placed] == ["gate_valve", "car"]
