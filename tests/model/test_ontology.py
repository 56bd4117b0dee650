from marshal_core.model.changes import Delete
from marshal_core.model.draft import perform
from marshal_core.model.names import Kind
from marshal_core.model.renaming import Rename
from tests.helpers.plant import plant


def test_an_overlay_answers_as_an_edited_copy_would_and_leaves_its_base_alone():
    def answers(ontology):
        about = {name: set(ontology.facts_about(name)) for name in (*base.instances, "spare")}
        kin = {c: (set(ontology.members(c)), ontology.subs(c), ontology.supers(c)) for c in base.categories}
        return ontology.copy(), about, kin

    base, names = plant()
    before = answers(base)
    changes = [
        Rename(Kind.INSTANCE, names["pump", 0], "spare"),
        Delete(Kind.INSTANCE, names["pump", 1]),
        Delete(Kind.CATEGORY, "valve"),
    ]
    overlay, copy = base.overlay(), base.copy()
    assert perform(overlay, changes) == perform(copy, changes)
    assert answers(overlay) == answers(copy) != before
    assert answers(base) == before
