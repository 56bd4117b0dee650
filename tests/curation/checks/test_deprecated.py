from marshal_core.curation.checks.deprecated import deprecated_uses
from marshal_core.model.facts import Parameter, Predicate
from marshal_core.model.formulas import Action
from marshal_core.model.names import Kind, Ref
from marshal_core.model.ontology import Ontology


def test_each_deprecated_term_is_reported_with_the_definitions_that_use_it():
    ontology = Ontology(
        categories={"pump": (), "fan": (), "valve": ()},
        predicates={"primed": Predicate((Parameter("?x", ("pump",)),))},
        actions={"spin": Action((Parameter("?x", ("pump", "fan")),))},
        deprecated={Ref(Kind.CATEGORY, name): () for name in ("pump", "fan", "valve")},
    )
    assert {each.subject.name: each.evidence[0].remarks for each in deprecated_uses(ontology)} == {
        "fan": ("the action spin",),
        "pump": ("the action spin", "the predicate primed"),
    }
