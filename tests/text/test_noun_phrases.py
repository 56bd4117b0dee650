import pytest

from marshal_core.text.noun_phrases import content_words, nouns


@pytest.mark.parametrize(
    ("label", "expected"),
    [
        ("Bags of tools (large)", ("tool", "bag")),
        ("fault_status", ("fault", "status")),
        ("SpareBatteries_2", ("spare", "battery")),
        ("protection against noise", ("noise", "protection")),
        ("IAO_0000030", ()),
    ],
)
def test_the_head_noun_comes_last(label, expected):
    assert nouns(label) == expected


def test_content_words_keep_their_order_and_numbers():
    assert content_words("The valves of Type 2") == ("valve", "type", "2")
