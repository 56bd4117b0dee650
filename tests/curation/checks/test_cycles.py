from tests.helpers.checks import labels, only
from tests.helpers.worlds import world


def test_a_cycle_is_cut_at_the_link_that_leads_from_the_top():
    categories = ["tool thing wrench", "hand_tool tool", "wrench hand_tool", "drill tool"]
    assert labels(only(world(categories, ["w wrench"])))[0] == "Take tool from under wrench"
    assert only(world(["tool tool"])).message == "tool is under itself."
    assert labels(only(world(["a b", "b a"])))[-1].startswith("Merge")
    assert (
        only(world(["a b c", "b a c", "c a b"])).message == "a, b and c come under one another in a circle."
    )
