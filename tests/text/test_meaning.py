import numpy as np
import pytest
import torch
from hypothesis import given, settings, strategies as st
from safetensors.torch import load_file

from marshal_core.text.meaning import WEIGHTS, Meanings
from training.sentences import read_senses
from training.train import Head


@pytest.fixture(scope="module")
def meanings(encoder):
    return Meanings(encoder)


def likeness(meanings, one, other):
    return float(meanings.of(one).deed @ meanings.of(other).deed)


@pytest.mark.parametrize(
    ("clause", "own", "opposite"),
    [
        ("back out the light's mounting bolts", "unbolt the unit", "bolt the unit"),
        ("run the bolts in", "bolt the unit", "unbolt the unit"),
        ("de-energise the breaker", "power off the breaker", "power on the breaker"),
        ("open the breaker", "power off the unit", "power on the unit"),
        ("slide it out of the rack", "remove the unit", "install spare"),
        ("the filter shall be withdrawn", "remove the item", "install the item"),
        ("put the cover back on", "close the panel", "open the panel"),
        ("put the wrench back in the drawer", "stow the item", "fetch the item"),
        ("let the water out of the tank", "drain tank", "fill tank"),
        ("discnnect the hose", "demate fluid line", "mate fluid line"),
    ],
)
def test_a_clause_is_near_its_action_and_far_from_the_opposite(meanings, clause, own, opposite):
    assert likeness(meanings, clause, own) > 0.6
    assert likeness(meanings, clause, opposite) < 0.4


@pytest.mark.parametrize(
    "clause",
    [
        "label the pump",
        "order a new pump",
        "ask the supervisor about the pump",
        "paint the pump",
        "look up the manual for the pump",
        "do not remove the pump",
        "the pump is heavy",
    ],
)
def test_another_deed_on_the_same_thing_is_no_action(meanings, clause):
    glosses = [
        "remove the pump",
        "install the pump",
        "start the pump",
        "power off the pump",
        "drain the pump",
    ]
    assert max(likeness(meanings, clause, gloss) for gloss in glosses) < 0.45


@pytest.mark.parametrize(
    ("clause", "own", "other"),
    [
        ("open the valve", "open the item", "power off the item"),
        ("unplug the power cable", "disconnect power", "disconnect fluid line"),
        ("uncouple the coolant hose", "disconnect fluid line", "disconnect power"),
    ],
)
def test_the_noun_decides_where_the_verb_does_not(meanings, clause, own, other):
    assert likeness(meanings, clause, own) > likeness(meanings, clause, other) + 0.15


def test_verbs_outside_the_senses_are_told_apart(meanings):
    verbs = ["laminate", "embroider", "magnetize", "notarize"]
    taught = {
        word for sense in read_senses() for text in sense.names + sense.wordings for word in text.split()
    }
    assert taught.isdisjoint(verbs)
    for verb in verbs:
        clause = f"now {verb} the second sheet carefully"
        assert max(verbs, key=lambda other: likeness(meanings, clause, f"{other} the item")) == verb


def test_a_sense_knows_its_opposite(meanings):
    off, on, paint = (
        meanings.sense(meanings.of(text).deed).row for text in ("kill the power", "energise it", "paint it")
    )
    assert (meanings.opposites[off], meanings.opposites[on], meanings.opposites[paint]) == (on, off, -1)


@settings(max_examples=25)
@given(st.text(max_size=400))
def test_any_text_has_unit_vectors(meanings, text):
    assert np.linalg.norm(meanings.of(text), axis=1) == pytest.approx([1, 1], abs=1e-4)


def test_the_head_that_runs_is_the_head_that_was_trained(meanings, encoder):
    weights, head = load_file(WEIGHTS), Head().eval()
    assert len(weights.pop("senses")) == len(weights.pop("opposites")) == len(read_senses())
    head.load_state_dict(weights)
    texts = ["", "fit it", "using the meter, confirm zero volts at the breaker " * 3]
    with torch.no_grad():
        trained = head([encoder.tokens(text) for text in texts]).numpy()
    np.testing.assert_allclose([meanings.of(text).deed for text in texts], trained, atol=1e-4)
