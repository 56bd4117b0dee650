from msgspec import structs

from marshal_core.authoring.reading.retyping import retyped
from marshal_core.model.names import Kind, Ref
from marshal_core.model.procedures import Step, sole_link
from marshal_core.model.terms import AddSynonym
from tests.authoring.reading.workshop import Author


def test_a_step_that_is_read_again_keeps_its_substeps_and_what_was_set_by_hand():
    author, text = Author(), "Sally polishes pump 1 with wrench 2"
    before = author.read(text).step
    step = structs.replace(before, tools=("a rag",), children=(Step(text="Look"),))
    author.do(AddSynonym(Ref(Kind.ACTION, "inspect"), "polish"))
    again = retyped(step, before, author.read(text).step)
    assert (sole_link(again).target, again.children, again.tools) == ("inspect", step.children, ("a rag",))


def test_new_words_overrule_what_was_set_by_hand_only_where_they_differ():
    before, now = (Author().read(f"Inspect pump 1 for {n} min").step for n in (1, 2))
    again = retyped(structs.replace(before, seconds=5, tools=("a rag",)), before, now)
    assert (again.seconds, again.tools) == (120, ("a rag",))
