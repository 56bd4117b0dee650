"""What is typed in a field, as names and predicates."""

import pytest

from marshal_core.authoring.fields import (
    categories_as_typed,
    category_offers,
    predicate_from_text,
)
from marshal_core.model.changes import SetNote
from marshal_core.model.facts import Parameter
from marshal_core.model.formulas import Atom, Compound
from marshal_core.model.names import Kind, Ref
from marshal_core.model.records import Note
from marshal_core.model.typed_names import name_from_text
from marshal_core.text.name_index import NameIndex
from tests.helpers.worlds import world


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("spare pump feeds the pump", Atom("feeds", ("?spare_pump", "?pump"))),
        ("Pump isn't amorcée", Compound("not", (Atom("amorcee", ("?pump",)),))),
        ("pump is wet and cold", None),
        ("pump flow is 40", None),
        ("hatch is open", None),
        ("pump", None),
    ],
)
def test_only_one_plain_statement_about_the_things_is_coined(text, expected):
    new = predicate_from_text(text, [Parameter("?pump"), Parameter("?spare_pump")])
    assert (new and new.statement) == expected


def test_a_category_whose_label_has_or_in_it_is_offered_by_its_code():
    labels = {"EQ_001": "pump", "EQ_002": "fan or blower"}
    notes = {Ref(Kind.CATEGORY, name): Note(label) for name, label in labels.items()}
    name_index = NameIndex(world(labels, notes=notes))
    assert category_offers(name_index, "pump or fan") == ["pump or EQ_002"]
    assert categories_as_typed(name_index, list(labels)) == "pump or EQ_002"


def test_a_typed_name_is_made_legal_and_keeps_its_spelling_as_a_label():
    label = SetNote(Ref(Kind.INSTANCE, "spare_pump"), Note("spare pump"))
    assert name_from_text(Kind.INSTANCE, " spare  pump ") == ("spare_pump", [label])
    assert name_from_text(Kind.INSTANCE, "pump_1") == ("pump_1", [])
