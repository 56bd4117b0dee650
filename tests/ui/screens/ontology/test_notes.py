from marshal_app.ui.widgets.text import comma_parts
from marshal_core.model.changes import SetNote
from marshal_core.model.names import Kind, Ref
from marshal_core.model.records import Note
from tests.helpers.user import control, press, settle, write


def test_adding_a_synonym_does_not_split_one_that_has_a_comma(session):
    pump = Ref(Kind.CATEGORY, "pump")
    session.do("Describe", [SetNote(pump, Note(synonyms=("pump, rotary", "1,2-way pump")))])
    session.reveal(pump)
    settle()
    control("Synonyms").setFocus()
    press("End")
    write(", impeller")
    press("Return")
    assert session.ontology.notes[pump].synonyms == ("pump, rotary", "1,2-way pump", "impeller")


def test_only_whole_known_entries_keep_their_commas():
    assert comma_parts(" a, b ,, a,b c, a", ["a, b", "a,b"]) == ["a, b", "a", "b c"]
    assert comma_parts("") == []
