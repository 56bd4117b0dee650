"""Similarity by meaning, what linking may do to it, and search by a described task."""

import pytest
from hypothesis import given, settings, strategies as st
from msgspec import structs

from marshal_core.model.nest import AttributeRule, Measures
from marshal_core.model.ontology import Ontology
from marshal_core.model.procedures import Procedure, Quantity, Step
from marshal_core.neural.batches import ANCESTOR, GraphEncoder
from marshal_core.retrieval.library import Library
from marshal_core.retrieval.nesting import graph_of
from marshal_core.retrieval.survey import Surveyor
from marshal_core.retrieval.tasks import TaskSearch
from marshal_core.text.tagging.tagger import Tagger
from tests.helpers.loops import CLOSE, DRAIN, FETCH, OPEN, TRIP, loops
from tests.helpers.workshop import do

ONTOLOGY = loops().ontology
LINKED = [
    *(FETCH, TRIP, CLOSE, DRAIN, OPEN),
    do("close south_valve", text="Shut off the south valve"),
    do("trip breaker_2 pump_b", text="Kill the power"),
    structs.replace(do("drain pump_b breaker_2 galley", text="Drain pump A"), quantity=Quantity("", "L", 5)),
]


def written(name, *texts):
    return graph_of(Ontology(), name, Procedure(name, steps=tuple(Step(text=text) for text in texts)))


GUIDES = [
    written("Changing a wheel", "Jack up the car", "Undo the wheel nuts", "Fit the spare tyre"),
    written("Bread", "Knead the dough", "Let it rise", "Bake for 30 minutes"),
    written("Monthly care", "Dust the shelves", "Descale the kettle with vinegar", "Water the plants"),
]


def match(ours, theirs, tagger=None, measures=Measures()):
    query, case = (graph_of(ONTOLOGY, n, Procedure(steps=tuple(s))) for n, s in (("a", ours), ("b", theirs)))
    return Library([case], ONTOLOGY.categories, measures, tagger).retrieve(query, 1, seconds=None).matches[0]


@pytest.mark.parametrize("by_meaning", [False, True])
@settings(max_examples=15)
@given(data=st.data())
def test_linking_a_step_never_makes_two_procedures_less_alike(encoder, by_meaning, data):
    linked = [data.draw(st.lists(st.sampled_from(LINKED), min_size=1, max_size=4)) for _ in range(2)]
    steps = [[Step(text=step.text) for step in side] for side in linked]
    tagger = Tagger(encoder) if by_meaning else None
    found = [match(*steps, tagger).similarity]
    for side, at in data.draw(st.permutations([(n, at) for n in (0, 1) for at in range(len(linked[n]))])):
        steps[side][at] = linked[side][at]
        found.append(match(*steps, tagger).similarity)
    assert found == pytest.approx(sorted(found), abs=1e-5)


def test_links_make_steps_alike_that_are_worded_apart_and_map_their_objects():
    ours, theirs = [TRIP], [LINKED[6]]
    found = match(ours, theirs)
    assert found.similarity > match([Step(text=TRIP.text)], theirs).similarity + 0.2
    assert found.mapping["object:pump_a"] == "object:pump_b"


def test_a_rule_for_data_still_governs_a_linked_steps_objects():
    strict = Measures({"data.label": AttributeRule("exact", weight=20)})
    assert match([TRIP], [LINKED[6]], measures=strict).similarity < match([TRIP], [LINKED[6]]).similarity


def test_a_copy_stays_a_near_duplicate_when_only_one_is_linked():
    steps = {"a": LINKED[:5], "b": [Step(text=step.text) for step in LINKED[:5]]}
    graphs = {name: graph_of(ONTOLOGY, name, Procedure(steps=tuple(own))) for name, own in steps.items()}
    assert [twin.share for twin in Surveyor().survey(graphs).twins] == [1]


def test_other_words_for_the_same_work_are_found_by_meaning(encoder):
    query = written("Flat", "Raise the vehicle", "Remove the lug bolts")
    by_words, by_meaning = (
        Library(GUIDES, tagger=t).retrieve(query, 3, seconds=None) for t in (None, Tagger(encoder))
    )
    assert len({found.similarity for found in by_words.matches}) == 1
    assert by_meaning.matches[0].case == "Changing a wheel"
    assert by_meaning.matches[0].similarity > by_meaning.matches[1].similarity


def test_the_words_measure_ignores_the_encoder(encoder):
    found = [match([TRIP], LINKED, tagger, Measures(words=True)) for tagger in (None, Tagger(encoder))]
    assert found[0] == found[1]


def test_the_networks_see_which_texts_mean_the_same(encoder):
    def tokens(text):
        table = GraphEncoder(tagger=Tagger(encoder))([written("", text)]).tokens.columns
        return set(table[0][table[2] == ANCESTOR].tolist())

    car, vehicle, bread = map(tokens, ("Jack up the car", "Raise the vehicle on a jack", "Knead the dough"))
    assert len(car & vehicle) > len(car & bread) + 3


@pytest.mark.parametrize(
    ("task", "found"),
    [
        ("my automobile has a flat tire", [("Changing a wheel", "Fit the spare tyre")]),
        ("get limescale out of a kettle", [("Monthly care", "Descale the kettle with vinegar")]),
        ("file a tax return", []),
        ("the", []),
    ],
)
def test_a_described_task_finds_its_procedure_and_step(encoder, task, found):
    assert [(m.name, m.step) for m in TaskSearch(GUIDES, Tagger(encoder)).search(task)] == found


def test_without_the_encoder_a_task_is_found_by_its_words():
    assert [found.name for found in TaskSearch(GUIDES, Tagger(None)).search("baking bread")] == ["Bread"]
    assert TaskSearch([]).search("baking bread") == []
