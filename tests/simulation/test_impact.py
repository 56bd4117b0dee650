"""What a change to the ontology does to its procedures."""

from hypothesis import given, reject, settings, strategies as st

from marshal_core.model.changes import AddFact, AddInstance, Delete, MoveCategory, Recategorise, RemoveFact
from marshal_core.model.errors import ChangeError
from marshal_core.model.formulas import Atom
from marshal_core.model.names import Kind
from marshal_core.model.procedures import Choice, Link, Step, StepKind
from marshal_core.model.renaming import Merge
from marshal_core.simulation.checking import assess
from marshal_core.simulation.impact import ImpactCheck, ImpactKind
from marshal_core.simulation.world import World
from marshal_core.workspace.workspace import Workspace
from tests.helpers.bay import BROKEN, CALLER, FAN_JOB, SOUND, procedure, write_bay
from tests.helpers.worlds import fact

LIBRARY = {
    "job": SOUND,
    "caller": CALLER,
    "outer": procedure(Step(StepKind.CALL, links=(Link("caller"),))),
    "fan_job": FAN_JOB,
    "broken": BROKEN,
    "sweeping": procedure("sweep big_wrench"),
    "listening": procedure("listen small_wrench"),
    "checking": procedure(Step(StepKind.VERIFY, condition=Atom("quiet"))),
    "any_pump": procedure("start ?pump", parameters=(Choice("?pump", ("pump",)),)),
    "anything": procedure(
        Step(StepKind.VERIFY, condition=Atom("bolted", ("?x",))), parameters=(Choice("?x"),)
    ),
}


CHANGES = [
    *(Delete(Kind.INSTANCE, name) for name in ("main_pump", "spare_pump", "cabin_fan", "small_wrench")),
    Delete(Kind.ACTION, "take"),
    AddFact(fact("on cabin_fan")),
    RemoveFact(fact("bolted cabin_fan")),
    Delete(Kind.PROCEDURE, "job"),
    AddFact(fact("on spare_pump")),
    AddFact(fact("held big_wrench")),
    AddInstance("old_pump", ("pump",)),
    RemoveFact(fact("fits big_wrench main_pump")),
    Recategorise("main_pump", ("pump",), ("fan",)),
    MoveCategory("pump", ("unit",), ("tool",)),
    MoveCategory("wrench", ("tool",)),
    Merge(Kind.INSTANCE, "small_wrench", "big_wrench"),
    Merge(Kind.PREDICATE, "on", "bolted"),
    Merge(Kind.CATEGORY, "fan", "pump"),
]


def trial_of(changes, plant):
    ontology = Workspace.open([plant]).ontology
    ontology.procedures.update(LIBRARY)
    world = World(ontology)
    return ImpactCheck(world, changes, lambda name: assess(world, ontology.procedures[name]))


def test_no_procedure_outside_the_suspects_is_affected(tmp_path):
    write_bay(tmp_path)

    @settings(max_examples=100)
    @given(st.lists(st.sampled_from(CHANGES), min_size=1, max_size=2, unique=True))
    def holds(changes):
        try:
            trial = trial_of(changes, tmp_path)
        except ChangeError:
            reject()
        gone = {change.name for change in changes if change == Delete(Kind.PROCEDURE, "job")}
        assert [name for name in LIBRARY.keys() - {*trial.suspects, *gone} if trial.impact(name)] == []

    holds()


def test_a_change_reaches_callers_and_spares_strangers(tmp_path):
    trial = trial_of([RemoveFact(fact("fits big_wrench main_pump"))], write_bay(tmp_path))
    broken = {i.procedure for i in map(trial.impact, trial.suspects) if i and i.effect is ImpactKind.BREAKS}
    assert broken == {"job", "caller", "outer", "broken", "sweeping"}
    assert "fan_job" not in trial.suspects
