import pickle

from marshal_core.model.facts import Fact, Literal
from marshal_core.model.labels import TermLabels
from marshal_core.model.messages import names_of, say
from marshal_core.model.names import Kind, Ref
from marshal_core.model.records import Note

LABELS = TermLabels({Ref(Kind.INSTANCE, "EQ_1"): Note("Pump"), Ref(Kind.CATEGORY, "EQ_1"): Note("Machine")})


def test_a_message_reads_as_its_names_and_keeps_its_references_between_processes():
    message = say("{:instance} has {:,} parts", "EQ_1", 1200) + "."
    assert message == "EQ_1 has 1,200 parts."
    assert LABELS.spoken(pickle.loads(pickle.dumps(message))) == "Pump has 1,200 parts."


def test_terms_of_one_name_get_the_labels_of_their_own_kinds():
    message = say("{:instance} is under {}", "EQ_1", names_of(Kind.CATEGORY, ["EQ_1"]))
    assert LABELS.glossed(message) == "Pump (EQ_1) is under Machine (EQ_1)"


def test_a_value_that_spells_a_name_stays_as_it_was_typed():
    fact = Fact("tagged", ("EQ_1", Literal("EQ_1 {}")))
    assert say("{}", fact) == str(fact)
    assert LABELS.spoken(say("{}", fact)) == "Pump tagged “EQ_1 {}”"
