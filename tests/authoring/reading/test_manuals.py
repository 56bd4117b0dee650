"""Steps as maintenance manuals put them are linked as they read, or not at all."""

import pytest
from msgspec import structs

from marshal_core.formats.bpmn.reader import read_bpmn
from marshal_core.formats.bpmn.writer import write_bpmn
from marshal_core.model.changes import SetProcedure
from marshal_core.model.procedures import Choice, Procedure, Quantity, Step, StepKind, arguments_of
from marshal_core.simulation.checking import assess
from tests.helpers.step_author import Author


@pytest.mark.parametrize(
    "text",
    [
        "Stow wrench 1 (also power driver 1)",
        "Stow wrench 1. Likewise power driver 1.",
        "Stow wrench 1. Repeat for power driver 1.",
        "Stow wrench 1 in the toolbag, as well as the towel",
        "Stow wrench 1 together with the towel",
        "Stow wrench 1 (then go to the galley)",
        "Stow wrench 1 before going to the galley",
        "After stowing wrench 1, go to the galley",
        "Stow wrench 1, but not in the toolbag",
        "Stow wrench 1 behind the toolbag",
        "Stow wrench 1 next to the toolbag",
        "Stow wrench 1 in the galley bag or the toolbag",
        "Go to the galley or the lab",
        "Go to the galley, then to the lab",
        "Go to the galley without wrench 1",
        "Go to the lab with flight engineer 2",
        "Take wrench 2 from flight engineer 2",
        "Turn off pump 1 (and 2)",
        "Turn off pump 1 through 4",
        "Turn off pump 1 to 2",
        "Turn off pump 1 twice",
        "Turn off pump 1 as required",
        "Turn off pump 1 (optional)",
        "Turn off pump 1 in case of smoke",
        "For each pump, open the valve",
        "Wrench 1 may be stowed",
        "Wrench 1 remains stowed",
        "Wrench 1 should already have been stowed",
    ],
)
@pytest.mark.parametrize("by_meaning", [False, True])
def test_a_step_that_says_more_than_its_links_hold_is_never_valid(text, by_meaning):
    assert Author("Sally fetches wrench 1", by_meaning=by_meaning).status(text) != "valid"


@pytest.mark.parametrize(
    "text",
    [
        "Do not open the valve",
        "Open the valve if it is stuck",
        "Open the valve?",
        "Partially open the valve",
        "Prepare to open the valve",
        "Turn off pump 3",
        "Turn off pump 1 - DELETED",
        "Turn off pump 1 (optional)",
        "Turn off pump 1 as required",
        "Turn off pump 1 twice",
        "Turn off pump 1 for 5 seconds",
        "Turn off pump 1 after the valve is open",
        "Turn off the pump next to pump 1",
        "Turn off pump 1 or pump 2",
        "Stow wrench 1, but not in the toolbag",
        "Wrench 1 should already have been stowed",
        "Verify that the valve is wide open",
        "Paint pump 1",
        "Leave the valve open",
        "Keep pump 1 off",
        "Let the contractor open the valve",
        "Decide who will open the valve",
        "Open the laptop",
        "Order another wrench",
    ],
)
def test_what_only_sounds_like_an_action_is_not_even_assumed(text):
    assert Author("Sally fetches wrench 1", by_meaning=True).status(text) == "unchecked"


@pytest.mark.parametrize(
    ("said", "quantity"),
    [
        ("with a 10 mm socket to 25 ft-lb", Quantity("bolt", "ft-lb", 25)),
        ("to 10 ft-lb, then to 25 ft-lb", None),
        ("to 50% of 25 ft-lb", None),
        ("to 15 in-lb above running torque", None),
    ],
)
def test_a_number_that_is_not_the_target_is_not_taken_for_it(said, quantity):
    assert (
        Author("Sally fetches wrench 1", by_meaning=True).read(f"Bolt pump 1 {said}").step.quantity
        == quantity
    )


@pytest.mark.parametrize(
    ("said", "bounds"),
    [
        ("minus 20 to minus 10 °C", (None, -20, -10)),
        ("-30 to - 20 °C", (None, -30, -20)),
        ("not above – 20 °C", (None, None, -20)),
        ("5 - 20 °C", (None, 5, 20)),
        ("not below 5 °C", (None, 5, None)),
        ("outside 5 to 10 °C", (None, None, None)),
        ("20 °C below zero", (None, None, None)),
    ],
)
def test_a_recorded_limit_is_never_turned_round(said, bounds):
    quantity = Author().read(f"Record the temperature, {said}").step.quantity
    assert (quantity.nominal, quantity.low, quantity.high) == bounds


@pytest.mark.parametrize(
    ("said", "arguments"),
    [
        ("with pump 1", ("pump_1",)),
        ("with pump 1 and pump 2", ()),
        ("for each pump", ()),
        ("with pump 1 if required", ()),
        ("with pump 1, then go to the galley", ()),
    ],
)
def test_a_call_is_made_once_for_all_that_it_names(said, arguments):
    author = Author()
    author.do(SetProcedure("drain", Procedure("Drain the loop", parameters=(Choice("?pump", ("pump",)),))))
    step = author.read(f"Perform Drain the loop {said}").step
    assert (step.kind is StepKind.CALL, arguments_of(step)) == (bool(arguments), arguments)


def linked(author, *steps):
    return author.linker.link_all(Procedure(steps=steps), author.world)


def over(text, work):
    return Step(text=text, children=(Step(text=work),))


@pytest.mark.parametrize(
    ("heading", "valid"),
    [
        ("Open up", None),
        ("Inspect pump 1", True),
        ("Otherwise", True),
        ("Otherwise, if it leaks", None),
        ("In case of smoke", None),
        ("Only if it leaks", None),
        ("If pump 2 is on: no", None),
        ("For each pump:", None),
        ("Repeat 1 time for each pump", None),
    ],
)
def test_a_heading_that_is_partly_understood_leaves_its_steps_in_doubt(heading, valid):
    author = Author()
    first = over("If pump 1 is off", "Sally turns pump 1 on")
    procedure = linked(author, first, over(heading, "Sally inspects pump 1"))
    assert assess(author.world, procedure).valid is valid


@pytest.mark.parametrize(
    ("heading", "kind"),
    [
        ("For each pump:", StepKind.REPEAT),
        ("If it leaks, do the following:", StepKind.IF),
        ("If it leaks, do the following", StepKind.TEXT),
        ("When the alarm sounds", StepKind.TEXT),
        ("Cleaning (optional)", StepKind.TEXT),
    ],
)
def test_words_that_steer_are_no_mere_heading_once_steps_are_nested_under_them(heading, kind):
    author = Author(heading, "Sally inspects pump 1")
    typed, work = author.procedure.steps
    procedure = Procedure(steps=(structs.replace(typed, children=(work,)),))
    assert (typed.kind, assess(author.world, procedure).valid) == (kind, None)


def test_branches_and_loops_come_back_from_bpmn_as_they_were_written(tmp_path):
    author = Author()
    written = linked(
        author,
        over("If pump 1 is off", "Turn pump 1 on"),
        over("Otherwise", "Turn pump 2 off"),
        over("Unless V7 is open", "Open V7"),
        over("Repeat until pump 2 is on", "Turn pump 2 on"),
    )
    (path := tmp_path / "job.bpmn").write_bytes(write_bpmn(author.ontology, written))
    assert linked(author, *read_bpmn(path).procedures["job"].steps) == written
