"""The lines of the category tree."""

from marshal_app.ui.screens.ontology.tree import outline
from tests.helpers.worlds import world


def test_the_outline_repeats_a_category_under_each_parent_and_ends_in_a_cycle():
    ontology = world(["both left right", "hen egg", "egg hen"])
    assert list(outline(ontology, ontology.categories, ontology.categories, str)) == [
        ("egg",),
        ("egg", "hen"),
        ("left",),
        ("left", "both"),
        ("right",),
        ("right", "both"),
    ]
