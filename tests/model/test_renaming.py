import random

import pytest
from msgspec import structs

from marshal_core.model.changes import Delete, SetProcedure
from marshal_core.model.draft import perform
from marshal_core.model.edits import inverse
from marshal_core.model.errors import ChangeError
from marshal_core.model.facts import Parameter
from marshal_core.model.formulas import Action, Atom, Member
from marshal_core.model.names import Kind, Ref
from marshal_core.model.procedures import Choice, Link, Procedure, Quantity, Step, StepKind, Waiver
from marshal_core.model.records import Note, Stamp
from marshal_core.model.renaming import Merge, Rename
from marshal_core.model.substitution import names_in
from marshal_core.model.usage import uses
from marshal_core.workspace.workspace import Workspace
from marshal_resources import example_folder
from tests.helpers.worlds import world

STAMP = Stamp("Flight director", "2027-01-02")


def job(pump="pump_a", category="pump", running="running", stop="stop", safe="make_safe", variable="?p"):
    waiver = Waiver(Atom(running, (variable,)), "It is running", STAMP)
    inner = Step(
        StepKind.ACTION, "", (Link(stop, (pump, "")),), actor=pump, tools=(pump, "a rag"), waivers=(waiver,)
    )
    return Procedure(
        parameters=(Choice("?unit", (category,), (pump,)),),
        start=Atom(running, (pump,)),
        goal=Member(category, pump),
        steps=(
            Step(StepKind.IF, condition=Atom(running, (pump,)), children=(inner,)),
            Step(StepKind.RECORD, quantity=Quantity("speed", "rpm", fluent=Atom(running, (pump,)))),
            Step(StepKind.CALL, links=(Link(safe, ("?unit",)),)),
        ),
        revision=3,
        approval=STAMP,
    )


def plant(**procedures):
    two = (Parameter("?p"), Parameter("?by"))
    return world(
        instances=["pump_a pump", "pump_b pump", "cold_loop line", "cold_loop_pump pump", "sally crew"],
        facts=["running pump_a"],
        actions={"stop": Action(two), "halt": Action((Parameter("?x"), Parameter("?y"))), "nap": Action()},
        procedures={"job": job(), "make_safe": Procedure()} | procedures,
    )


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        (Rename(Kind.INSTANCE, "pump_a", "main"), job(pump="main")),
        (Merge(Kind.INSTANCE, "pump_a", "pump_b"), job(pump="pump_b")),
        (Rename(Kind.CATEGORY, "pump", "mover"), job(category="mover")),
        (Rename(Kind.PREDICATE, "running", "on"), job(running="on")),
        (Rename(Kind.ACTION, "stop", "cut"), job(stop="cut")),
        (Merge(Kind.ACTION, "stop", "halt"), job(stop="halt", variable="?x")),
        (Rename(Kind.PROCEDURE, "make_safe", "safing"), job(safe="safing")),
    ],
)
def test_every_link_follows_and_only_a_merge_makes_a_draft(change, expected):
    if isinstance(change, Merge):
        expected = structs.replace(expected, approval=None, revision=expected.revision + 1)
    edits = perform(ontology := plant(), [change])
    assert ontology.procedures["job"] == expected
    ontology.apply(inverse(edits))
    assert ontology == plant()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Drain the cold loop.", "Drain the chilled line B."),
        ("Cold-loop drain: COLD LOOP, cold_loop", "Chilled line B drain: CHILLED LINE B, chilled_line_b"),
        ("Stop the cold loop pump on the cold loop", "Stop the cold loop pump on the chilled line B"),
        ("Mind cold_loop_pump, and the cold loops", "Mind cold_loop_pump, and the cold loops"),
    ],
)
def test_the_words_follow_where_they_spell_the_whole_name(text, expected):
    steps = (
        Step(StepKind.ACTION, text, (Link("stop", ("cold_loop", "sally")),)),
        Step(StepKind.CAUTION, text),
    )
    ontology = plant(drain=Procedure(text, steps=steps))
    perform(ontology, [Rename(Kind.INSTANCE, "cold_loop", "chilled_line_b")])
    drain = ontology.procedures["drain"]
    assert [drain.title, *(step.text for step in drain.steps)] == [expected] * 3


def test_an_everyday_word_follows_only_in_the_step_that_links_it():
    steps = (
        Step(StepKind.ACTION, "Stop the pump", (Link("stop", ("pump_a", "")),)),
        Step(text="Stop for lunch"),
    )
    ontology = plant(day=Procedure(steps=steps), aside=Procedure(steps=(Step(text="See pump_a, pump A"),)))
    perform(ontology, [Rename(Kind.ACTION, "stop", "shut_down"), Rename(Kind.INSTANCE, "pump_a", "p_1")])
    assert [step.text for step in ontology.procedures["day"].steps] == [
        "Shut down the pump",
        "Stop for lunch",
    ]
    assert ontology.procedures["aside"].steps[0].text == "See p_1, pump A"


def test_a_label_stays_in_the_text():
    ontology = plant(day=Procedure(steps=(Step(text="Stop Pump A", tools=("pump_a",)),)))
    ontology.notes[Ref(Kind.INSTANCE, "pump_a")] = Note("Pump A")
    perform(ontology, [Rename(Kind.INSTANCE, "pump_a", "p_0017")])
    assert ontology.procedures["day"].steps == (Step(text="Stop Pump A", tools=("p_0017",)),)


def test_uses_keeps_up_with_edits_and_tells_kinds_apart():
    ontology, pump = plant(), Ref(Kind.INSTANCE, "pump_a")
    assert uses(ontology, pump) == [("job", None), ("job", (0,)), ("job", (0, 0)), ("job", (1,))]
    assert uses(ontology, Ref(Kind.PROCEDURE, "make_safe")) == [("job", (2,))]
    assert uses(ontology, Ref(Kind.ACTION, "make_safe")) == []
    assert Ref(Kind.INSTANCE, "") not in names_in(job())
    perform(ontology, [SetProcedure("job", structs.replace(job("pump_b"), steps=job().steps[1:]))])
    assert uses(ontology, pump) == [("job", (0,))]


@pytest.mark.parametrize("ref", sorted(names_in(job()) - {Ref(Kind.INSTANCE, "a rag")}))
def test_deleting_leaves_procedures_as_they_were(ref):
    perform(ontology := plant(), [Delete(*ref)])
    assert ontology.procedures["job"] == job()
    assert uses(ontology, ref)


def test_steps_are_not_handed_to_an_action_with_other_arguments():
    with pytest.raises(ChangeError, match="“job” could not follow"):
        perform(plant(), [Merge(Kind.ACTION, "stop", "nap")])


@pytest.mark.parametrize("name", ["a/../../b", "a:b", "NUL", "x" * 300])
def test_a_procedure_is_named_as_a_file_can_be(name):
    for change in (SetProcedure(name, Procedure()), Rename(Kind.PROCEDURE, "job", name)):
        with pytest.raises(ChangeError):
            perform(plant(), [change])


def test_numbers_that_run_together_name_something_else():
    step = Step(text="Link panel 1-2 to panel 12", tools=("panel_1_2",))
    ontology = world(instances=["panel_1_2", "panel_12"], procedures={"job": Procedure(steps=(step,))})
    perform(ontology, [Rename(Kind.INSTANCE, "panel_1_2", "aft_panel")])
    assert ontology.procedures["job"].steps[0].text == "Link aft panel to panel 12"


@pytest.mark.parametrize("seed", range(8))
def test_instances_that_merge_at_once_end_as_if_they_had_merged_in_turn(seed):
    at_once, chance = Workspace.open([example_folder()]).ontology, random.Random(seed)
    in_turn, names = at_once.copy(), chance.sample(sorted(at_once.instances), 9)
    merges = [Merge(Kind.INSTANCE, name, chance.choice(names[:2])) for name in names[2:]]
    perform(at_once, merges)
    for merge in merges:
        perform(in_turn, [merge])
    for table in ("instances", "facts", "actions", "goals", "renamed", "notes", "procedures"):
        assert getattr(at_once, table) == getattr(in_turn, table), table
