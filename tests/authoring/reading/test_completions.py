import pytest

from tests.helpers.step_author import Author


def offers(author, text):
    found = author.linker.complete(text, len(text), author.procedure, author.end, author.world)
    return [(text[: offer.start] + offer.text, offer.possible) for offer in found]


def test_the_actions_that_can_be_done_come_first():
    assert offers(Author(), "Sally: ")[-2:] == [("Sally: bolt", False), ("Sally: stow", False)]
    assert offers(Author("Sally fetches wrench 1"), "St") == [("Stow", True)]
    assert offers(Author(), "Turn o") == [("Turn off", True), ("Turn on", True)]


@pytest.mark.parametrize(
    ("text", "doable", "others"),
    [
        ("Sally: fetch ", ["power driver 1", "wrench 1"], ["wrench 2", "wrench 3"]),
        ("Sally: fetch wrench 1 from the ", ["toolbag"], ["galley bag"]),
        ("Turn on ", ["spare pump"], ["pump 1", "pump 2"]),
    ],
)
def test_arguments_are_of_the_right_category_and_those_that_work_come_first(text, doable, others):
    assert offers(Author(), text) == [(text + name, name in doable) for name in doable + others]


def test_any_word_of_a_name_begins_its_completion():
    assert offers(Author(), "Inspect the heat ex") == [("Inspect the starboard heat exchanger", True)]
    assert offers(Author(), "Verify that spare p") == [("Verify that spare pump", True)]
    assert offers(Author(), "Note: the spare p") == []
