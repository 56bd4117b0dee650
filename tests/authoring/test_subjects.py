import pytest

from marshal_core.authoring.reuse.comparison import Comparison
from marshal_core.authoring.subjects import SubjectSwap
from marshal_core.model.ontology import Ontology
from marshal_core.model.procedures import Procedure, Step


def job(title, thing, *steps):
    return Procedure(title.format(thing), steps=tuple(Step(text=text.format(thing)) for text in steps))


CLEANING = ("Confirm that {} is empty.", "Rinse {} for 1 min.", "Close {}.")


@pytest.mark.parametrize(
    ("theirs", "ours"),
    [
        ("tank T1", "tank T2"),
        ("fermenter FV1", "yeast tank YT1"),
        ("tank 1", "tank 2"),
        ("the kettle", "the mill"),
    ],
)
def test_their_step_is_worded_for_our_subject_and_no_value_changes(theirs, ours):
    swap = SubjectSwap(job("Clean {}", ours, *CLEANING), job("Clean {}", theirs, *CLEANING))
    assert swap.text(f"Vent {theirs} to 1 bar, not {theirs}0.") == f"Vent {ours} to 1 bar, not {theirs}0."


def test_a_part_that_is_worked_on_is_no_subject():
    battery = job("Phone {} replacement", "battery", "Disconnect the {}.", "Pry up the {}.", "Remove the {}.")
    camera = job("Phone {} replacement", "camera", "Unclip the lens.", "Remove the {}.")
    assert not SubjectSwap(camera, battery)


def test_a_thing_that_both_name_is_not_swapped():
    ours = job("Clean {}", "tank T2", *CLEANING, "Pump the rest into tank T1.")
    assert not SubjectSwap(ours, job("Clean {}", "tank T1", *CLEANING))


def test_siblings_pair_up_and_a_borrowed_step_names_our_subject():
    ours = job("Clean {}", "yeast tank YT1", *CLEANING)
    theirs = job("Clean {}", "fermenter FV2", *CLEANING, "Vent {}.")
    comparison = Comparison(Ontology(), ours, theirs)
    assert [pair.verdict for pair in comparison.pairings] == ["match", "match", "match", "missing"]
    assert comparison.adaptation.step(theirs.steps[-1]).text == "Vent yeast tank YT1."
