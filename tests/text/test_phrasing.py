"""An action worded as the library words it."""

import pytest

from marshal_core.model.edits import Edit, Table
from marshal_core.model.names import Kind, Ref
from marshal_core.model.procedures import Basis
from marshal_core.model.records import Note
from marshal_core.simulation.world import World
from marshal_core.text.phrasing import Phrasebook
from tests.helpers.workshop import do, plant, procedure

PLAIN = "Service fan 1 with the key"


def serviced(text, pump="pump_a", **fields):
    return do(f"service ann {pump} wrench bay", text=text, **fields)


def worded(*library, own=(), ontology=None):
    ontology = ontology or plant().ontology
    for number, step in enumerate(library):
        ontology.apply([Edit(Table.PROCEDURES, f"p{number}", None, procedure(step))])
    return Phrasebook(ontology, procedure(*own)).text(do("service bob fan_1 key hall").links[0])


@pytest.mark.parametrize(
    ("precedent", "text"),
    [
        ("Overhaul pump A with the wrench.", "Overhaul fan 1 with the key"),
        ("Use the big wrench to service the old pump", "Use the key to service fan 1"),
        ("Overhaul pump A in the bay, using the wrench", "Overhaul fan 1 in the hall, using the key"),
        ("Ann overhauls pump A with the wrench", "Bob overhauls fan 1 with the key"),
        ("Overhaul pump A (4 bolts) with the wrench, slowly", "Overhaul fan 1 with the key"),
        ("Overhaul pump A with the wrench and listen for rubbing", "Overhaul fan 1 with the key"),
        ("Overhaul pump A", PLAIN),
        ("Overhaul pump A with the wrench to 8 N·m", PLAIN),
        ("Undo the four bolts of pump A with the wrench", PLAIN),
        ("Overhaul pump A with the wrench from the store", PLAIN),
        ("Overhaul pump A with Sally's wrench", PLAIN),
        ("Overhaul pump A again with the wrench", PLAIN),
        ("Overhaul pump A with the wrench for return", PLAIN),
        ("Overhaul pump B with the wrench", PLAIN),
    ],
)
def test_a_precedent_lends_its_words_but_nothing_of_its_own(precedent, text):
    assert worded(serviced(precedent)) == text


def test_words_that_went_with_different_things_are_about_the_action():
    texts = {pump: f"Check the seals of {pump} with the wrench" for pump in ("pump_a", "pump_b")}
    assert worded(serviced(texts["pump_a"]), serviced(texts["pump_a"])) == PLAIN
    assert worded(*(serviced(text, pump) for pump, text in texts.items())) == (
        "Check the seals of fan 1 with the key"
    )


def test_the_procedures_own_wording_comes_first_and_then_the_commonest():
    fix, mend = serviced("Fix pump A with the wrench"), serviced("Mend pump A with the wrench")
    assert worded(fix, mend, mend).startswith("Mend")
    assert worded(mend, mend, own=[fix]).startswith("Fix")


def test_a_reading_that_is_assumed_or_partial_teaches_nothing():
    text = "Fix pump A with the wrench"
    assert worded(serviced(text, basis=Basis.ASSUMED), serviced(text, unread=("Fix",))) == PLAIN


def test_it_follows_edits():
    ontology = plant().ontology
    assert worded(ontology=ontology) == PLAIN
    assert worded(serviced("Fix pump A with the wrench"), ontology=ontology) == "Fix fan 1 with the key"
    ontology.apply([Edit(Table.PROCEDURES, "p0", ontology.procedures["p0"], None)])
    assert worded(ontology=ontology) == PLAIN


def test_a_doer_who_is_new_to_the_procedure_is_named():
    phrasebook = Phrasebook(plant().ontology, procedure("walk ann hall store"))
    assert phrasebook.step(do("take ann key store")).text == "Take the key"
    assert phrasebook.step(do("take bob key store")).text == "Take the key (by bob)"


def test_a_worlds_phrasebook_follows_a_new_synonym():
    ontology, link = plant().ontology, do("service bob fan_1 key hall").links[0]
    ontology.apply(
        [Edit(Table.PROCEDURES, "p", None, procedure(serviced("Overhaul pump A with the spanner")))]
    )
    world = World(ontology)
    assert world.phrasebook(procedure()).text(link) == PLAIN
    edits = [Edit(Table.NOTES, Ref(Kind.INSTANCE, "wrench"), None, Note(synonyms=("spanner",)))]
    ontology.apply(edits)
    world.follow(edits)
    assert world.phrasebook(procedure()).text(link) == "Overhaul fan 1 with the key"
