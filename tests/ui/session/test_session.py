import pytest

from marshal_core.model.changes import AddInstance
from marshal_core.model.errors import ChangeError


def test_very_many_changes_are_one_undo_step_or_none(session, monkeypatch):
    monkeypatch.setattr("marshal_app.ui.session.session._AT_ONCE", 2)
    before, changes = dict(session.ontology.instances), [AddInstance(f"spare_{n}", ()) for n in range(5)]
    with pytest.raises(ChangeError):
        session.do_gradually("Import", [*changes, changes[0]])
    assert (session.ontology.instances, session.history.done, session.history.undone) == (before, [], [])
    session.do_gradually("Import", changes)
    assert (len(session.ontology.instances), len(session.history.done)) == (len(before) + 5, 1)
    session.undo()
    assert session.ontology.instances == before
