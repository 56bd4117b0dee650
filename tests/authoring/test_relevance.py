"""The facts that matter to a step, and those that match a search."""

from marshal_core.authoring.reading.linker import Linker
from marshal_core.authoring.relevance import matching_facts, relevant_facts
from marshal_core.simulation.world import World
from marshal_core.text.name_index import NameIndex
from tests.helpers.bay import SOUND, bay_ontology
from tests.helpers.worlds import fact


def test_a_steps_needs_come_first_and_other_things_are_left_out(tmp_path):
    ontology = bay_ontology(tmp_path)
    facts = frozenset({*ontology.facts, fact("held big_wrench")})
    found = relevant_facts(World(ontology), Linker(ontology), SOUND, (1,), facts)
    assert found == [fact("held big_wrench"), fact("fits big_wrench main_pump"), fact("bolted main_pump")]


def test_a_search_needs_every_word(tmp_path):
    ontology = bay_ontology(tmp_path)
    assert matching_facts(NameIndex(ontology), "FAN bolt", ontology.facts) == [fact("bolted cabin_fan")]
