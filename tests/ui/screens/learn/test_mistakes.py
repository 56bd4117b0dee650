from marshal_app.ui.session.selection import LearningStage
from marshal_core.model.changes import SetProcedure
from marshal_core.model.findings import Finding, FindingKind
from marshal_core.model.names import Kind, Ref
from marshal_core.model.procedures import Procedure
from tests.helpers.user import press


def test_the_keys_still_decide_after_the_list_was_empty_for_a_moment(session):
    session.do("Add", [SetProcedure("drain", Procedure(title="Drain"))])
    slip = Finding(FindingKind.SLIP, (Ref(Kind.PROCEDURE, "drain"),), 0.9, "A step may be missing.")
    session.assistant.find(slip)
    session.reveal(LearningStage("Mistakes"))
    session.assistant.find()
    session.assistant.find(slip)
    press("D")
    assert list(session.ontology.decisions) == [slip.topic]
