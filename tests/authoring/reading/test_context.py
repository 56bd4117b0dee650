import random

from marshal_core.authoring.reading.linker import Linker
from marshal_core.model.changes import SetProcedure
from marshal_core.model.procedures import Procedure, Step, spliced
from tests.helpers.step_author import Author, spelled

LINES = (
    "Sally fetches wrench 1",
    "Fetch power driver 1",
    "Stow it",
    "Move to the galley",
    "Move to the lab",
    "Turn off pump 2",
    "Inspect the pump",
    "Admire pump 1",
)


def test_a_context_that_was_kept_through_edits_reads_as_a_fresh_one():
    author, chance = Author(*LINES), random.Random(0)
    procedure = author.procedure
    for _ in range(60):
        place, text = (chance.randint(0, len(procedure.steps)),), chance.choice(LINES)
        reading = author.linker.link(text, procedure, place, author.world)
        assert reading == Linker(author.ontology).link(text, procedure, place, author.world)
        procedure = spliced(
            procedure, place, place[0] < len(procedure.steps) and chance.random() < 0.6, [reading.step]
        )


def test_a_called_procedure_leaves_its_mark_and_so_does_an_edit_to_it():
    author = Author("Sally opens V7")
    author.do(
        SetProcedure(
            "leave", Procedure("Clear off", steps=Author("Sally moves to the galley").procedure.steps)
        )
    )
    author.type("Perform Clear off")
    assert author.link("Inspect the pump") == "inspect sally pump_2 galley"
    author.do(SetProcedure("leave", Procedure("Clear off")))
    assert author.link("Inspect the pump") == "inspect sally pump_1 lab"


def test_an_otherwise_starts_from_the_world_before_its_if():
    author = Author()
    steps = (
        Step(text="If V7 is open", children=(Step(text="Sally moves to the galley"),)),
        Step(text="Otherwise", children=(Step(text="Sally inspects the pump"),)),
    )
    linked = author.linker.link_all(Procedure(steps=steps), author.world)
    assert spelled(linked.step((1, 0))) == "inspect sally pump_1 lab"
