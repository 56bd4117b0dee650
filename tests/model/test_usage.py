"""Where a name is used."""

from marshal_core.model.names import Kind, Ref
from marshal_core.model.usage import UseSite, usage_summary, uses_of
from tests.helpers.bay import FAN_JOB, SOUND, bay_ontology


def test_an_instance_is_used_by_its_steps_its_facts_and_the_goal(tmp_path):
    ontology, pump = bay_ontology(tmp_path, job=SOUND, fan_job=FAN_JOB), Ref(Kind.INSTANCE, "main_pump")
    found = uses_of(ontology, pump)
    assert found == [UseSite(Ref(Kind.PROCEDURE, "job"), (1,))]
    assert (
        usage_summary(ontology, pump, found) == "It is used by 1 procedure, 2 facts and the problem's goal."
    )


def test_a_category_is_used_by_actions_and_through_its_members(tmp_path):
    ontology = bay_ontology(tmp_path, job=SOUND, fan_job=FAN_JOB)
    assert uses_of(ontology, Ref(Kind.CATEGORY, "fan")) == [
        UseSite(Ref(Kind.ACTION, "sweep")),
        UseSite(Ref(Kind.PROCEDURE, "fan_job"), through=(Ref(Kind.INSTANCE, "cabin_fan"),)),
    ]
