import contextlib

import msgspec
import pytest
from hypothesis import given, strategies as st

from marshal_core.model.changes import (
    AddCategory,
    AddFact,
    AddInstance,
    AddSupercategory,
    Delete,
    MoveCategory,
    Recategorise,
    RemoveFact,
)
from marshal_core.model.decisions import Decide, standing_decision
from marshal_core.model.draft import perform
from marshal_core.model.edits import ROW_TYPES, inverse
from marshal_core.model.errors import ChangeError
from marshal_core.model.facts import NUMBER, Fact, Parameter, Predicate
from marshal_core.model.formulas import Action, Atom, Compound
from marshal_core.model.names import Kind, Ref, legal_name, name_fault, words
from marshal_core.model.records import Decision, Topic, Verdict
from marshal_core.model.renaming import Merge, Rename
from tests.helpers.worlds import fact, world


def shop():
    use = Action((Parameter("?t", ("tool",)),), Compound("and", (Atom("in", ("?t", "bag")),)))
    return world(
        ["saw tool", "drill tool", "drill_bit drill", "box"],
        ["a saw", "b drill", "bag box", "tool box"],
        ["in a bag", "in b bag", "mass a 2"],
        predicates={"mass": Predicate((Parameter("?x"),), (NUMBER,))},
        actions={"use": use},
    )


def test_a_rename_reaches_definitions_and_spares_namesakes_of_another_kind():
    perform(ontology := shop(), [Rename(Kind.CATEGORY, "tool", "kit"), Rename(Kind.INSTANCE, "bag", "sack")])
    assert ontology.actions["use"] == Action(
        (Parameter("?t", ("kit",)),), Compound("and", (Atom("in", ("?t", "sack")),))
    )
    assert set(ontology.instances) == {"a", "b", "sack", "tool"}
    assert ontology.extension("kit") == {"a", "b"}


def test_a_merge_keeps_the_categories_and_facts_of_both():
    perform(ontology := shop(), [Merge(Kind.INSTANCE, "a", "b")])
    assert ontology.instances["b"] == ("drill", "saw")
    assert set(ontology.facts) == {fact("in b bag"), fact("mass b 2")}


def test_deleting_a_category_moves_what_was_under_it_up():
    perform(ontology := shop(), [Delete(Kind.CATEGORY, "drill")])
    assert ontology.instances["b"] == ontology.categories["drill_bit"] == ("tool",)


def test_a_function_has_one_value():
    perform(ontology := shop(), [AddFact(fact("mass a 3"))])
    assert set(ontology.facts_about("a")) == {fact("in a bag"), fact("mass a 3")}


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (AddInstance("BAG"), "already exists"),
        (AddCategory("hand tool"), "a space"),
        (MoveCategory("tool", add=("drill_bit",)), "under itself"),
        (Merge(Kind.CATEGORY, "drill_bit", "tool"), "between them"),
        (Merge(Kind.PREDICATE, "mass", "in"), "same arguments"),
        (Merge(Kind.INSTANCE, "nothing", "a"), "no instance"),
        (Delete(Kind.INSTANCE, "bag"), "the action use"),
        (Recategorise("a", ("drill",)), "no longer under"),
        (AddFact(fact("in a")), "takes 2"),
    ],
)
def test_a_change_that_does_not_fit_takes_its_whole_group_back(change, cause):
    ontology = shop()
    with pytest.raises(ChangeError, match=cause):
        perform(ontology, [AddInstance("c", ("saw",)), change])
    assert ontology == shop()


def test_a_dismissal_survives_renames_but_not_a_change_of_facts():
    def topic(name):
        return Topic("miscategorised", (Ref(Kind.INSTANCE, name),))

    perform(ontology := shop(), [Decide(topic("a"), Decision(Verdict.DISMISSED, "curator", "2027-01-02"))])
    perform(ontology, [Rename(Kind.INSTANCE, "a", "z"), Rename(Kind.INSTANCE, "bag", "sack")])
    perform(ontology, [Rename(Kind.PREDICATE, "in", "within"), Rename(Kind.CATEGORY, "saw", "blade")])
    perform(ontology, [RemoveFact(fact("within b sack"))])
    assert standing_decision(ontology, topic("z")).verdict is Verdict.DISMISSED
    perform(ontology, [RemoveFact(fact("within z sack"))])
    assert standing_decision(ontology, topic("z")) is None


names = st.sampled_from(["a", "b", "c", "bag", "tool", "saw", "drill", "box", "in", "mass"])
some, kinds = st.lists(names, max_size=2, unique=True).map(tuple), st.sampled_from(Kind)
changes = st.one_of(
    *(st.builds(change, names, some) for change in (AddCategory, AddInstance, AddSupercategory)),
    *(st.builds(change, names, some, some) for change in (MoveCategory, Recategorise)),
    *(st.builds(change, kinds, names, names) for change in (Rename, Merge)),
    *(st.builds(change, st.builds(Fact, names, some)) for change in (AddFact, RemoveFact)),
    st.builds(Delete, kinds, names),
)


@given(st.lists(changes, min_size=10, max_size=40))
def test_any_changes_keep_the_ontology_whole_and_can_be_undone(wanted):
    ontology, edits = shop(), []
    for change in wanted:
        with contextlib.suppress(ChangeError):
            edits += perform(ontology, [change])
        fresh = ontology.copy()
        for category, parents in ontology.categories.items():
            assert set(ontology.members(category)) == set(fresh.members(category))
            assert all(p in ontology.categories and category not in ontology.supers(p) for p in parents)
        for name, own in ontology.instances.items():
            assert set(ontology.facts_about(name)) == set(fresh.facts_about(name))
            assert set(own) <= set(ontology.categories)
    for table, key, _, after in edits:
        key_type, value_type = ROW_TYPES[table]
        assert msgspec.json.decode(
            msgspec.json.encode((key, after)), type=tuple[key_type, value_type | None]
        ) == (key, after)
    ontology.apply(inverse(edits))
    assert ontology == shop()


@given(st.text())
def test_any_text_becomes_a_legal_name(text):
    assert name_fault(legal_name(text)) is None


def test_words_are_found_in_any_style_of_name():
    assert words("GPSAntenna_2b") == ("gps", "antenna", "2", "b")
    assert words("pompeÀEau") == words("pompe-a-eau")
