"""Slips in the bicycle workshop's guides, which are the second example."""

import pytest
from msgspec.structs import replace

from marshal_core.authoring.slips.finder import SlipFinder, library_findings
from marshal_core.model.ontology import Ontology
from marshal_core.workspace.importing import documents_in, read_file
from marshal_resources import example_documents


@pytest.fixture
def workshop(_own_cache, tmp_path_factory, monkeypatch, encoder):
    monkeypatch.setenv("MARSHAL_CACHE", str(tmp_path_factory.getbasetemp() / "slips"))
    files = (read_file(path, Ontology()) for path in documents_in([example_documents()]))
    return Ontology(procedures={name: each for file in files for name, each in file.procedures.items()})


def test_the_five_planted_slips_are_all_that_is_found(workshop):
    shown = [finding for finding in library_findings(workshop) if finding.confidence >= 0.5]
    assert [(f.quotations[0].title, f.resolutions[0].label) for f in shown] == [
        ("Replace the brake hose", "Insert the warning before step 4"),
        ("Replace the cassette", "Change 4 to 40 in step 14"),
        ("Replace the charging socket", "Insert it before step 3"),
        ("Replace the dock lock", "Insert “Refit the controller cover.” before step 10"),
        ("Replace the speed sensor", "Move step 3 before step 5"),
    ]


def test_the_battery_step_is_missed_in_every_guide_that_has_it(workshop):
    finder, missed = SlipFinder(), []
    for name, guide in list(workshop.procedures.items()):
        steps = tuple(step for step in guide.steps if step.text != "Disconnect the battery.")
        if steps != guide.steps:
            workshop.procedures[name] = replace(guide, steps=steps)
            finder.read(finder.index.update(workshop))
            claims = (each.slip.claim for each in finder.slips(name) if each.confidence >= 0.5)
            missed.append(sum("“Disconnect the battery” may be missing" in claim for claim in claims))
            workshop.procedures[name] = guide
    assert missed == [1] * 21


def test_a_step_between_two_swapped_ones_is_no_slip_of_its_own(workshop):
    guide = workshop.procedures[name := "dry-out-a-flooded-controller"]
    steps = list(guide.steps)
    steps[1], steps[4] = steps[4], steps[1]
    workshop.procedures[name] = replace(guide, steps=tuple(steps))
    shown = [f for f in library_findings(workshop) if f.subject.name == name and f.confidence >= 0.5]
    assert [each.resolutions[0].label for each in shown] == ["Swap step 2 and step 5"]
