from itertools import combinations

import pytest
from hypothesis import given, strategies as st

from marshal_core.text.orders import orders_in
from marshal_core.text.terms import noun_of, verb_key
from tests.helpers.marked import MarkedTagger


@pytest.mark.parametrize(
    "spellings",
    [
        ["logic board", "the Logic-Board", "logicboards", "remaining logic board"],
        ["two 3.4mm Phillips screws", "the 5 3.4 mm phillips screws", "Phillips 3.4 mm screw"],
        ["Buffer P1", "P1 buffer", "buffer p1™"],
        ["the lid of the case", "case lids", "the left edge of the case lid"],
        ["1.5 mL tube", "1.5ml tubes"],
        ["battery", "batteries", "battery (see above)"],
    ],
)
def test_the_spellings_of_a_thing_share_a_key(spellings):
    assert len({noun_of(words).key for words in spellings}) == 1


def test_sizes_part_numbers_and_opposites_have_keys_of_their_own():
    names = """
        tube, 1.5 ml tube, 15 ml tube, 1.5 µl tube, 5 mM wire, 5 mm wire, 5 M wire, 70% ethanol,
        80% ethanol, screw, 3 mm screw, 3.4 mm screw, 34 mm screw, screw (3.5 mm), left cover, right cover,
        new battery, old battery, buffer A, buffer B, buffer P1, buffer P2, buffer PB, buffer PBS,
        pump 2 valve, pump valve 2, pump 12, pump 1, pump 1 2, #00 screwdriver, #0 screwdriver,
        96 well plate, 6 well plate, 24 well plates, 12 well plates, 6 pin connectors, 8 pin connectors,
        CD4+ cells, CD4- cells, +5 V line, -5 V line, case, casing, 10X PBS, 1X PBS, tube (A), tube (B),
        cover (left), cover (right), -20 C freezer, -80 C freezer, 4 C freezer, 1/2 inch bolt,
        1-2 inch bolt, M3 screws, M4 screws, first tube, second tube
    """
    keys = {name.strip(): noun_of(name.strip()).key for name in names.split(",")}
    assert [(a, b) for a, b in combinations(keys, 2) if keys[a] == keys[b]] == []


@pytest.mark.parametrize(
    "phrase", ["it", "10", "5 minutes", "room temperature", "the picture", "", "this step"]
)
def test_what_is_no_thing_has_no_name(phrase):
    assert noun_of(phrase) is None


@given(st.text("ab sS1.5-/(²µmlM%#+of", max_size=30))
def test_a_name_is_its_own_name(phrase):
    if (noun := noun_of(phrase)) and (again := noun_of(noun.words)):
        assert again.key == noun.key


def test_a_verb_keeps_its_particle_and_loses_its_ending():
    assert verb_key("Re-suspends") == verb_key("resuspend") != verb_key("suspend")
    assert verb_key("spun down") == verb_key("spin down") != verb_key("spin up")


def orders(marked):
    tagger = MarkedTagger()
    text = tagger.text(marked)
    return orders_in(text, tagger.tags[text])


@pytest.mark.parametrize(
    ("marked", "outright"),
    [
        ("[Lift] the {lid} and [remove] the {fan}.", [True, True]),
        ("If it is hot, [lift] the {lid}. [Remove] the {fan}.", [False, True]),
        ("[Lift] the {lid}, if necessary.", [False]),
        ("OPTIONAL: [lift] the {lid}", [False]),
        ("You may need to [lift] the {lid}.", [False]),
        ("[Lift] the {lid}, which may be hot.", [True]),
        ("Do not [shake], [stir] or [heat] the {flask}.", [False] * 3),
        ("Don't [pull] the {wire}; [lift] the {plug}.", [False, True]),
        ("Taking care not to [bend] it, [lift] the {lid}.", [False, True]),
        ("[Lift] the {lid} without [touching] the {fan}.", [True, False]),
        ("[Discard] or [store] the {sample}.", [False, False]),
        ("[Remove] the {fan} or the {pump}.", [False]),
        ("[Lift] the {lid} with a |pick| or a |spudger|.", [True]),
    ],
)
def test_a_ban_a_condition_or_a_choice_is_no_outright_order(marked, outright):
    assert [order.outright for order in orders(marked)] == outright


@pytest.mark.parametrize(
    ("marked", "names"),
    [
        ("[Add] 5 ml {buffer} to a 15 ml <tube>.", ["buffer", "15 ml tube"]),
        ("[Add] {5 ml of 70% ethanol}.", ["70% ethanol"]),
        ("[Add] 200 µl 5 M {NaCl}.", ["5 M NaCl"]),
        ("[Label] two {1.5 ml tubes}.", ["1.5 ml tubes"]),
        ("[Remove] four 3.4 mm {screws}.", ["3.4 mm screws"]),
    ],
)
def test_a_size_is_part_of_a_name_and_an_amount_is_not(marked, names):
    assert [named.noun.words for named in orders(marked)[0].named] == names
