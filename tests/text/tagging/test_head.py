"""The shipped weights, on sentences that are not in their training data."""

import pytest
from hypothesis import given, settings, strategies as st

from marshal_core.text.tagging.head import tags_by_head
from marshal_core.text.tagging.lemmas import lemma_of
from marshal_core.text.tagging.tags import Purport


def read(encoder, text):
    return [
        (verb.lemma, {f"{phrase.role}: {phrase.words}" for phrase in verb.phrases})
        for verb in tags_by_head(encoder, text).verbs
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Use a blunt chisel to ease the sash out of the window frame.",
            [("ease", {"tool: blunt chisel", "thing: sash", "place: window frame"})],
        ),
        ("Spin down the lysate for 5 min.", [("spin down", {"thing: lysate", "value: 5 min"})]),
        ("Switch the dehumidifier off.", [("switch off", {"thing: dehumidifier"})]),
        (
            "Unhook the awning and fold it.",
            [("unhook", {"thing: awning"}), ("fold", {"thing: awning"})],
        ),
        ("The grating shall be rinsed with brine.", [("rinse", {"thing: grating", "tool: brine"})]),
        ("Prepare Storage Buffer:", [("prepare", {"thing: Storage Buffer"})]),
        ("Mix well.", [("mix", set())]),
        ("The drain cock is under the sump guard.", []),
    ],
)
def test_verbs_have_their_things_places_tools_and_values(encoder, text, expected):
    assert read(encoder, text) == expected


def test_what_must_not_be_done_is_no_order(encoder):
    verbs = tags_by_head(encoder, "Turn the collar to release the spindle. Do not drop the collet.").verbs
    assert [(verb.lemma, verb.purport) for verb in verbs] == [
        ("turn", Purport.ORDER),
        ("release", Purport.ASIDE),
        ("drop", Purport.PROHIBITION),
    ]


def test_a_text_too_long_for_one_pass_is_read_to_its_end(encoder):
    text = " ".join(f"Close the valve on tank {number}." for number in range(70)) + " Sign the permit."
    verbs = tags_by_head(encoder, text).verbs
    assert [verb.lemma for verb in verbs] == ["close"] * 70 + ["sign"]


@settings(max_examples=60)
@given(
    st.lists(
        st.sampled_from(["Open", "the", "İ", "valve", " ", " ", ".", "(", "5 µl", "\n", "漢", "\u200b", "\0"])
    )
)
def test_every_span_is_its_words(encoder, pieces):
    text = "".join(pieces)
    for verb in tags_by_head(encoder, text).verbs:
        assert all(text[each.start : each.end] == each.words != "" for each in (verb, *verb.phrases))


@pytest.mark.parametrize(
    ("verb", "before", "lemma"),
    [("Ground", "", "ground"), ("ground", "is", "grind"), ("rinsing", "by", "rinse"), ("Press", "", "press")],
)
def test_a_lemma_is_the_form_of_an_order(verb, before, lemma):
    assert lemma_of(verb, before) == lemma
