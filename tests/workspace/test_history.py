import pytest

from marshal_core.model.changes import AddCategory
from marshal_core.model.ontology import Ontology
from marshal_core.workspace.history import History, Phase


def test_listeners_hear_phase_by_phase_whenever_they_came():
    history, heard = History(Ontology()), []
    for phase in reversed(Phase):
        history.listen(phase, lambda _, phase=phase: heard.append(phase.name))
    history.do("Add", [AddCategory("pump")])
    assert heard == ["JOURNAL", "CACHES", "BACKGROUND", "VIEWS"]


def test_another_listeners_fault_does_not_keep_an_edit_from_the_journal():
    history, written = History(Ontology()), []
    history.listen(Phase.CACHES, lambda _: 1 / 0)
    history.listen(Phase.JOURNAL, written.extend)
    with pytest.raises(ZeroDivisionError):
        history.do("Add", [AddCategory("pump")])
    assert [edit.key for edit in written] == ["pump"]
