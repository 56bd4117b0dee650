"""Stored links against their words, as a file of any release may hold them."""

import random

import pytest

from marshal_core.model.formulas import Atom, denial
from marshal_core.model.procedures import Basis, Link, Step, StepKind
from marshal_core.text.accounting import account
from marshal_core.text.stemming import stem
from tests.helpers.step_author import Author

OFF = ("turn_off", "sally", "pump_1")


def of(text, target, *arguments, **fields):
    step = Step(StepKind.ACTION, text, (Link(target, arguments),), **fields)
    return account(Author().world.lexicon, (), step)


@pytest.mark.parametrize(
    ("text", "link", "words"),
    [
        ("Sally: carefully turn the pump off.", OFF, ()),
        ("Turn off pump 1 quickly", OFF, ("quickly",)),
        ("Turn off pump 1 - DELETED", OFF, ("DELETED",)),
        ("~~Turn off pump 1~~", OFF, ("~~", "~~")),
        ("Turn off pump 1 for 5 seconds", OFF, ("5 seconds",)),
        ("FE2: turn off pump 1", OFF, ("flight_engineer_2",)),
        ("Turn off the pumps", OFF, ("pumps",)),
        ("Bolt pump 1 with pliers", ("bolt", "sally", "pump_1", "wrench_1"), ("pliers",)),
        ("Move from the lab to the galley", ("move", "sally", "lab", "galley"), ()),
        ("Move from the lab to the galley", ("move", "sally", "galley", "lab"), ("lab", "galley")),
        ("Inspect the lab", ("inspect", "sally", "pump_1", "lab"), ("lab",)),
        (
            "Stow it behind the toolbag",
            ("stow", "sally", "wrench_1", "toolbag", "lab"),
            ("behind", "toolbag"),
        ),
    ],
)
def test_the_words_that_a_link_does_not_account_for(text, link, words):
    assert of(text, *link).unaccounted == words


def test_no_further_word_anywhere_in_a_step_goes_unnoticed():
    chance, extra = (
        random.Random(0),
        "not never only if unless half twice back on except maybe was 2 B later or zorp",
    )
    for text, link in (
        ("Turn off pump 1", OFF),
        ("Stow wrench 1 in the toolbag", ("stow", "sally", "wrench_1", "toolbag", "lab")),
    ):
        for word in extra.split():
            for at in range(len(words := text.split()) + 1):
                mark = chance.choice(("{}", "{}", "({})", "{},"))
                longer = " ".join((*words[:at], mark.format(word), *words[at:]))
                assert of(longer, *link).unaccounted, longer


@pytest.mark.parametrize(
    ("text", "basis", "contradiction"),
    [
        ("Turn on pump 1", Basis.WORDS, "says “turn on”, but is linked to “turn off”"),
        ("Turn on pump 1", Basis.CONFIRMED, "says “turn on”, but is linked to “turn off”"),
        ("Turn off pump 2", Basis.WORDS, "names “pump 2”, but is linked to pump 1"),
        ("Do not turn off pump 1", Basis.WORDS, "forbids “turn off”, but is linked to it"),
        ("Kill pump 1", Basis.WORDS, ""),
    ],
)
def test_a_link_against_its_words_is_a_contradiction(text, basis, contradiction):
    assert of(text, *OFF, basis=basis).contradiction == contradiction


def test_a_condition_is_held_to_its_words_too():
    def checked(text, condition):
        found = account(Author().world.lexicon, (), Step(StepKind.VERIFY, text, condition=condition))
        return bool(found.unaccounted), bool(found.contradiction)

    running = Atom("on", ("pump_2",))
    assert checked("Verify that the pump is on", running) == (False, False)
    assert checked("Verify that the pump hums", running) == (True, False)
    assert checked("Verify that the pump is on", denial(running)) == (True, True)


@pytest.mark.parametrize(
    ("text", "things"),
    [
        ("Flick pump 1 back on", [{"pump_1"}]),
        ("Flick it back on", [set()]),
        ("Kick the pump", [{"pump_1", "pump_2", "spare_pump"}]),
        ("Admire the view", []),
    ],
)
def test_the_things_that_free_text_names(text, things):
    assert [*account(Author().world.lexicon, (), Step(text=text)).things] == things


@pytest.mark.parametrize(
    "words",
    ["tape tap", "insulator insulation", "plane plan", "driver drive", "tube tub", "position positive"],
)
def test_different_words_have_different_stems(words):
    assert len(set(map(stem, words.split()))) == 2


@pytest.mark.parametrize(
    "words",
    [
        "tape tapes taped taping",
        "tap taps tapped",
        "battery batteries",
        "isolate isolated isolating",
        "energise energized",
        "assembly assemblies",
        "install installed",
        "take took",
    ],
)
def test_the_forms_of_one_word_share_a_stem(words):
    assert len(set(map(stem, words.split()))) == 1
