import pytest

from marshal_core.model.changes import SetNote
from marshal_core.model.names import Kind, Ref
from marshal_core.model.records import Note
from marshal_core.workspace.terms import Namer
from tests.helpers.samples import opened

HEAD = """@prefix : <http://example.org/x#> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
"""


def classes(names, labelled=True):
    label = ' ; rdfs:label "some thing"' if labelled else ""
    return "".join(f":{name} a owl:Class{label} .\n" for name in names.split())


@pytest.mark.parametrize(
    ("known", "typed", "name"),
    [
        (classes("FeedPump CheckValve AirFan Tank"), "gear oil pump", "GearOilPump"),
        (classes("FeedPump CheckValve AirFan Tank"), "cornet", "Cornet"),
        (classes("feedPump checkValve airFan"), "Gear pump", "gearPump"),
        (classes("feed_pump check_valve AirFan"), "gear pump", "gear_pump"),
        (classes("pump valve fan"), "cornet", "cornet"),
        (
            classes("EQ_001 EQ_002 EQ_003") + classes("UP_001 UP_002 UP_003 UP_004", False),
            "gear pump",
            "EQ_004",
        ),
    ],
)
def test_a_new_term_is_named_and_labelled_as_the_others_are(known, typed, name):
    named = Namer(opened({"x.ttl": HEAD + known}))(Kind.CATEGORY, typed)
    assert named == (name, [SetNote(Ref(Kind.CATEGORY, name), Note(typed))])
