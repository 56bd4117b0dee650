"""The index of names, as edits change it."""

from collections import Counter
from contextlib import suppress

from hypothesis import given, strategies as st

from marshal_core.model.changes import AddInstance, Delete, MoveCategory, Recategorise, SetNote
from marshal_core.model.errors import ChangeError
from marshal_core.model.names import Kind, Ref
from marshal_core.model.records import Note
from marshal_core.model.renaming import Merge, Rename
from marshal_core.text.name_index import NameIndex
from marshal_core.workspace.history import History, Phase
from tests.helpers.worlds import world

names = st.sampled_from(["p_1", "P_01", "p_10", "q", "r"])
categories = st.sampled_from("abc")
changes = st.one_of(
    st.builds(AddInstance, names, st.tuples(categories)),
    st.builds(Delete, st.just(Kind.INSTANCE), names),
    st.builds(Rename, st.just(Kind.INSTANCE), names, names),
    st.builds(Merge, st.just(Kind.CATEGORY), categories, categories),
    st.builds(Recategorise, names, st.just(()), st.tuples(categories)),
    st.builds(MoveCategory, categories, st.just(()), st.tuples(categories)),
    st.builds(
        SetNote,
        st.builds(Ref, st.just(Kind.INSTANCE), names),
        st.builds(Note, st.sampled_from(["Zèbre", "a"])),
    ),
)


@given(st.lists(st.none() | changes, max_size=12))
def test_an_index_that_follows_edits_equals_a_fresh_one(steps):
    ontology = world(["a", "b a", "c"], ["p_1 b", "q c", "r"], ["near p_1 q"])
    history, name_index = History(ontology), NameIndex(ontology)
    history.listen(Phase.CACHES, name_index.update)
    for step in steps:
        with suppress(ChangeError):
            history.do("", [step]) if step else history.undo()
        fresh = NameIndex(ontology)
        for query in ("", "zebre", "p 1"):
            assert name_index[Kind.INSTANCE].find(query) == fresh[Kind.INSTANCE].find(query)
        assert name_index.sizes == Counter(
            {name: len(ontology.extension(name)) for name in ontology.categories}
        )
        assert (name_index.uses, name_index.unfiled) == (fresh.uses, fresh.unfiled)
