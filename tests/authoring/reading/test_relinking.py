"""Steps are read again once their words are known."""

from marshal_core.authoring.reading.linker import Linker
from marshal_core.authoring.reading.relinking import with_relinking
from marshal_core.model.changes import AddSynonym
from marshal_core.model.draft import perform
from marshal_core.model.names import Kind, Ref
from marshal_core.model.procedures import Link, Step
from marshal_core.simulation.world import World
from tests.helpers.bay import bay_ontology, procedure


def test_a_synonym_links_the_steps_that_use_it_once_the_changes_are_made(tmp_path):
    job = procedure(Step(text="Start the gizmo"))
    ontology = bay_ontology(tmp_path, job=job)
    synonym = AddSynonym(Ref(Kind.INSTANCE, "main_pump"), "gizmo")
    changes = with_relinking(World(ontology), Linker(ontology), "job", [synonym])
    assert (ontology.procedures["job"], ontology.notes) == (job, {})
    perform(ontology, changes)
    assert ontology.procedures["job"].steps[0].links == (Link("start", ("main_pump",)),)
