from marshal_core.authoring.language.recalling import Recall
from marshal_core.model.changes import AddFact, SetProcedure
from marshal_core.model.facts import Fact
from marshal_core.model.procedures import Procedure, Step, StepKind
from marshal_core.simulation.world import World
from marshal_core.workspace.workspace import Workspace

DOMAIN = """(define (domain d) (:constants a b c) (:predicates (on ?x))
  (:action start :parameters (?x) :effect (on ?x)))"""


def start(name):
    return Step(StepKind.ACTION, target="start", arguments=(name,))


def test_the_world_before_a_step_is_kept_until_something_before_it_changes(tmp_path):
    (tmp_path / "domain.pddl").write_text(DOMAIN, "utf-8")
    workspace = Workspace.open([tmp_path])
    ontology, do = workspace.ontology, workspace.history.do
    world, recall = World(ontology), Recall(ontology)
    workspace.history.listeners += [world.follow, recall.follow]

    def write(**procedures):
        do("Write", [SetProcedure(name, Procedure(steps=steps)) for name, steps in procedures.items()])

    def state():
        return recall.situations(world, ontology.procedures["job"], (1,))[0].state

    def running():
        return [name for name in "abc" if state().get("on", (name,))]

    write(job=(start("a"), Step()))
    kept = state()
    write(job=(start("a"), start("b")))
    assert state() is kept
    write(job=(Step(StepKind.CALL, target="part"), Step()), part=(start("b"),))
    assert running() == ["b"]
    write(part=(start("c"),))
    assert running() == ["c"]
    do("State", [AddFact(Fact("on", ("a",)))])
    assert running() == ["a", "c"]
