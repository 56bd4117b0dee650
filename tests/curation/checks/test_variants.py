from marshal_core.curation.checks.variants import variant_siblings
from marshal_core.model.draft import perform
from tests.helpers.worlds import world


def test_a_variant_goes_under_the_sibling_that_it_is_named_after():
    ontology = world(["saw machine", "highspeed_saw machine", "saw_blade machine", "drill machine"])
    (finding,) = variant_siblings(ontology)
    perform(ontology, finding.resolutions[0].changes)
    assert (ontology.categories["highspeed_saw"], ontology.categories["saw_blade"]) == (
        ("saw",),
        ("machine",),
    )
    assert list(variant_siblings(ontology)) == []


def test_part_numbers_are_one_finding_whose_second_fix_merges():
    heads = ["cold_plate", "gyro", "pump_module"]
    ontology = world([f"{head}{code} unit" for head in heads for code in ("", "_5120_1")])
    (finding,) = variant_siblings(ontology)
    perform(ontology, finding.resolutions[1].changes)
    assert sorted(ontology.children("unit")) == heads
