"""The second example, read by the real tagger."""

from marshal_core.authoring.slips.finder import library_findings
from marshal_core.authoring.vocabulary.accepting import LABEL, acceptance
from marshal_core.authoring.vocabulary.mining import mine
from marshal_core.model.records import Verdict
from marshal_core.text.tagging.tagger import Tagger
from marshal_core.workspace.adopting import collect
from marshal_core.workspace.stamps import decision
from marshal_core.workspace.workspace import Workspace
from marshal_resources import example_documents

PLANTED = {
    "replace-the-charging-socket": "The battery is not disconnected.",
    "replace-the-speed-sensor": "A cable is unplugged before the battery is disconnected.",
    "replace-the-cassette": "The axle nuts get 4 Nm, and not 40.",
    "replace-the-brake-hose": "There is no warning about the fluid.",
    "replace-the-dock-lock": "The controller cover is left off.",
}


def test_it_is_linked_and_its_slips_are_the_planted_ones(tmp_path, encoder):
    workspace, tagger = Workspace.unwritten(tmp_path), Tagger(encoder)
    ontology = workspace.ontology
    workspace.history.do("Import", collect(workspace, [example_documents()], lambda each: each).changes)
    changes, coverage, _ = acceptance(ontology, mine(ontology, tagger), tagger, decision(Verdict.DISMISSED))
    workspace.history.do(LABEL, changes)
    assert coverage.linked >= 0.95 * coverage.instructions
    found = {f.subject.name for f in library_findings(ontology) if f.slip and f.confidence >= 0.5}
    assert found == PLANTED.keys()
