from marshal_core.model.changes import Recategorise
from marshal_core.model.draft import Draft, perform
from marshal_core.model.names import Kind, Ref
from marshal_core.model.renaming import substitute
from marshal_core.neural.cards import (
    DataDigest,
)
from marshal_core.neural.neighbourhoods import Folds
from tests.helpers.plant import plant


def test_an_instance_keeps_its_judge_when_renamed_or_taken_out_of_its_category():
    ontology, names = plant()
    known, pump, loop = DataDigest.of_ontology(ontology).instances, names["pump", 0], names["loop", 0]
    folds = Folds(ontology.copy(), known)
    new = next(name for name in ("a", "b", "c", "d") if folds.of(name) != folds.of(pump))
    substitute(Draft(ontology), {Ref(Kind.INSTANCE, pump): new})
    perform(ontology, [Recategorise(loop, ("loop",))])
    later = Folds(ontology, known)
    assert (later.judges(new), later.judges(loop)) == ([folds.of(pump)], [folds.of(loop)])
    assert later.judges("stranger") == [0, 1, 2]
