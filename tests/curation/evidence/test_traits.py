import random

from marshal_core.curation.evidence.traits import NamedRoles
from marshal_core.model.procedures import Link, Procedure, Step, StepKind, arguments_of, sole_link
from tests.helpers.worlds import world


def test_the_roles_in_procedures_follow_edits_without_touching_the_earlier_state():
    rng, ontology = random.Random(0), world(instances=["a", "b", "c"])
    first = mentions = NamedRoles(ontology)
    for _ in range(60):
        steps = (Step(StepKind.ACTION, links=(Link(rng.choice("xy"), (rng.choice("abc"),)),)) for _ in "12")
        ontology.procedures[rng.choice("pq")] = Procedure(steps=tuple(steps))
        ontology.procedures.pop(rng.choice("pqrs"), None)
        mentions = NamedRoles(ontology, mentions)
        for name in "abc":
            played = {
                sole_link(s).target
                for p in ontology.procedures.values()
                for s in p.steps
                if name in arguments_of(s)
            }
            assert {use[0] for use in mentions.of(name)} - {"step"} == {f"do {action}" for action in played}
            assert first.of(name) == []
