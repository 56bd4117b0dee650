from marshal_core.curation.checks.new_terms import new_terms
from marshal_core.model.facts import Parameter
from marshal_core.model.formulas import Action
from marshal_core.model.names import Kind, Ref
from marshal_core.model.ontology import Ontology
from marshal_core.model.procedures import Link, Procedure, Step, StepKind
from marshal_core.model.records import Note, Origin, Stamp


def test_a_new_term_is_shown_with_its_own_uses_and_what_is_used_alike():
    links = Link("turn", ("key", "nut")), Link("turn", ("spanner", "bolt")), Link("wipe", ("lens",))
    added = Note(origin=Origin(Stamp("Ann", "2026-01-05T10:00:00+00:00"), ""))
    ontology = Ontology(
        instances=dict.fromkeys(("key", "nut", "spanner", "bolt", "lens"), ()),
        actions={
            "turn": Action((Parameter("?tool"), Parameter("?part"))),
            "wipe": Action((Parameter("?x"),)),
        },
        procedures={"job": Procedure(steps=(Step(StepKind.ACTION, links=links),))},
        notes={Ref(Kind.INSTANCE, "key"): added, Ref(Kind.ACTION, "wipe"): added},
    )
    assert {each.subject.name: each.evidence[0].remarks[1:] for each in new_terms(ontology)} == {
        "key": ("Steps use it to turn.", "They use spanner in the same way."),
        "wipe": ("Steps use it with lens.",),
    }
