from marshal_core.curation.review import acceptable, acceptance_changes, shown, verdict_changes
from marshal_core.model.advice import Settings
from marshal_core.model.changes import Recategorise
from marshal_core.model.decisions import standing_decision
from marshal_core.model.draft import perform
from marshal_core.model.findings import Finding, FindingKind, Resolution
from marshal_core.model.names import Kind, Ref
from marshal_core.model.records import Decision, Stamp, Verdict
from tests.helpers.worlds import world

NOW = Stamp("ann", "2026-01-01T00:00:00Z")


def choice(name, kind=FindingKind.MISCATEGORISED, confidence=0.9):
    move = Resolution("Move", (Recategorise(name, ("pump",), ("valve",)),), confidence)
    return Finding(kind, (Ref(Kind.INSTANCE, name),), 0.9, "Odd.", resolutions=(move,)), move


def pumps():
    return world(["pump", "valve"], ["a pump", "b pump", "c pump"])


def test_drift_and_placeholders_are_accepted_only_one_at_a_time():
    plain, drift, placeholder = choice("a"), choice("b", FindingKind.DRIFT), choice("c", confidence=0)
    fitting, skipped = acceptable(pumps(), [plain, drift, placeholder])
    assert fitting == [plain]
    assert [line[:2] for line in skipped] == ["b:", "c:"]
    for alone in (drift, placeholder):
        assert acceptable(pumps(), [alone]) == ([alone], [])


def test_what_cannot_be_applied_is_skipped_and_the_rest_is_applied_and_recorded():
    ontology, (finding, _) = pumps(), choice("a")
    fitting, skipped = acceptable(ontology, [choice("a"), choice("nobody"), (choice("b")[0], None)])
    assert len(skipped) == 2
    assert ontology == pumps()
    perform(ontology, acceptance_changes(fitting, Decision(Verdict.ACCEPTED, NOW.who, NOW.when), NOW))
    assert ontology.instances["a"] == ("valve",)
    assert standing_decision(ontology, finding.topic).verdict is Verdict.ACCEPTED


def test_reopening_takes_back_a_dismissal_and_its_preference():
    ontology, (finding, _) = pumps(), choice("a")
    perform(ontology, verdict_changes([finding], Decision(Verdict.DISMISSED, NOW.who, NOW.when), NOW))
    assert ontology.preferences
    assert shown(ontology, [finding], Settings()) == []
    perform(ontology, verdict_changes([finding], None, NOW))
    assert not ontology.preferences
    assert shown(ontology, [finding], Settings()) == [finding]
