import pytest

from marshal_core.model.changes import SetProcedure
from marshal_core.model.formulas import Atom
from marshal_core.model.procedures import (
    Choice,
    Link,
    Procedure,
    Quantity,
    Step,
    StepKind,
    arguments_of,
    sole_link,
)
from marshal_core.simulation.checking import assess
from marshal_core.text.wording import condition_text
from tests.helpers.step_author import Author


@pytest.mark.parametrize(
    ("text", "kind", "condition"),
    [
        ("Verify that pump 1 is off", "verify", "pump 1 is off"),
        ("Check pump 1 is not running.", "verify", "pump 1 is off"),
        ("Sally confirms that the valve isn't closed", "verify", "V7 is open"),
        (
            "Make sure pump 2 is unbolted and Sally is in the lab",
            "verify",
            "pump 2 is not bolted and sally is at lab",
        ),
        ("✓ wrench 1 is held by Sally", "verify", "sally is holding wrench 1"),
        ("Verify that pump 3 is off", "verify", None),
        ("Verify that the pump is off", "verify", None),
        ("Verify that pump 1 is off and quiet", "verify", None),
        ("Verify that pump 1 is on the floor", "verify", None),
        ("If pump 1 is on or pump 2 is on, then", "if", "pump 1 is on or pump 2 is on"),
        ("If pump 1 is on, or the valve is open:", "if", "pump 1 is on or V7 is open"),
        ("If pump 1 and pump 2 are off:", "if", "pump 1 is off and pump 2 is off"),
        ("Verify that the valve can be opened", "verify", None),
        ("Verify that the valve is partly open", "verify", None),
        ("Verify that pump 1 is off within 5 min", "verify", None),
        ("Verify that V7 is fully open", "verify", "V7 is open"),
        ("Verify V7 is still open", "verify", "V7 is open"),
        ("Verify that V7 is usually open", "verify", None),
        ("Verify that V7 was open", "verify", None),
        ("Verify that V7 is open for 5 min", "verify", None),
        ("Verify that V7 is open twice", "verify", None),
        ("Verify that V7 is open at 5 bar", "verify", None),
        ("Verify that V7 ≠ open", "verify", None),
        ("Verify that the pressure of pump 1 is above 4 today", "verify", None),
        ("If V7 is still open after 5 min:", "if", None),
        ("If V7 is open, shut it and:", "if", None),
        ("Wait outside until V7 is open", "wait", None),
        ("Wait 5 min or until V7 is open", "wait", None),
        ("Repeat slowly until V7 is open", "repeat", None),
        ("Unless pump 1 is on:", "if", "pump 1 is off"),
        ("If the pressure of pump 1 is below 3 psi", "if", "pressure of pump 1 is less than 3 psi"),
        ("If pump 1 is on, call the ground", "text", None),
        ("Otherwise:", "else", None),
        ("Otherwise open the valve", "text", None),
        ("Repeat until the valve is open", "repeat", "V7 is open"),
        ("While pump 1 is on:", "repeat", "pump 1 is off"),
        ("Repeat steps 3 to 5", "text", None),
        ("Wait until pump 2 is off", "wait", "pump 2 is off"),
        ("In parallel:", "parallel", None),
        ("NOTE Open the valve slowly", "note", None),
        ("Caution: open the valve slowly", "caution", None),
        ("WARNING - hot", "warning", None),
        ("Warning light 2 comes on", "text", None),
    ],
)
def test_an_opener_gives_the_kind_and_the_rest_its_condition(text, kind, condition):
    author = Author()
    step = author.read(text).step
    assert (step.kind, step.condition and condition_text(author.ontology, step.condition)) == (
        kind,
        condition,
    )


@pytest.mark.parametrize(
    ("said", "value"),
    [
        ("to 12 ± 1 N·m", ("N·m", 12, 11, 13)),
        ("to 12 Nm +/- 10%", ("Nm", 12, 10.8, 13.2)),
        ("to 12,5 ± 0,1 Nm", ("Nm", 12.5, 12.4, 12.6)),
        ("to 25 +2/-1 ft-lb", ("ft-lb", 25, 24, 27)),
        ("to 1,200 psi slowly", ("psi", 1200, None, None)),
        ("to 0,125 bar", ("bar", 0.125, None, None)),
        ("to between 3 and 5 psi", ("psi", None, 3, 5)),
        ("at 3–5 l/min", ("l/min", None, 3, 5)),
        ("at -20 °C", ("°C", -20, None, None)),
        ("to no more than 40 kPa", ("kPa", None, None, 40)),
        ("to at least 3 Nm and at most 5 Nm", ("Nm", None, 3, 5)),
        ("to 5 Nm or less", ("Nm", None, None, 5)),
        ("to 5 Nm minimum", ("Nm", None, 5, None)),
        ("to 1 200 Nm", ("Nm", 1200, None, None)),
        ("1/4 turn", ("turn", 0.25, None, None)),
        ("1 1/2 turns", ("turns", 1.5, None, None)),
        ("by 2½ turns", ("turns", 2.5, None, None)),
        ("to at least .5 V", ("V", None, 0.5, None)),
        ("to 20-25 in. lb", ("in. lb", None, 20, 25)),
        ("to 25 ft. lbs", ("ft. lbs", 25, None, None)),
        ("to 12 1/2 in. lb. +/- 10%", ("in. lb", 12.5, 11.25, 13.75)),
        ("to 25 ft. lbs. max", ("ft. lbs", None, None, 25)),
        ("to 25 inch pounds", ("inch pounds", 25, None, None)),
        ("to 25 thru 30 in-lb", ("in-lb", None, 25, 30)),
        ("to 25 (±2) ft-lb", ("ft-lb", 25, 23, 27)),
        ("to 25 (±10%) ft-lb", ("ft-lb", 25, 22.5, 27.5)),
        ("to 25 -1/+2 ft-lb", ("ft-lb", 25, 24, 27)),
        ("to 25 ft-lb (+2/-1)", ("ft-lb", 25, 24, 27)),
        ("to 20 Nm +10/-5%", ("Nm", 20, 19, 22)),
        ("to not over 25 ft-lb", ("ft-lb", None, None, 25)),
        ("in 5 ft-lb increments to 25 ft-lb", ("ft-lb", 25, None, None)),
        ("at minus 20 °C plus or minus 2", ("°C", -20, -22, -18)),
    ],
)
def test_a_value_keeps_its_unit_and_tolerance_apart_from_the_numbers_in_names(said, value):
    step = Author("FE2 fetches wrench 2", by_meaning=True).read(f"Bolt pump 1 {said} with wrench 2").step
    assert (arguments_of(step)[1:], step.quantity) == (("pump_1", "wrench_2"), Quantity("bolt", *value))


@pytest.mark.parametrize(
    ("text", "seconds", "times"),
    [
        ("Wait 1 h 30 min", 5400, None),
        ("Wait for half an hour", 1800, None),
        ("Wait 2,5 minutes", 150, None),
        ("Wait 1,200 s", 1200, None),
        ("Wait 1/2 hour", 1800, None),
        ("Wait twenty-five minutes", 1500, None),
        ("Wait an hour and a half", 5400, None),
        ("Wait two and a half minutes", 150, None),
        ("Wait a quarter of an hour", 900, None),
        ("Wait 1:30 min", None, None),
        ("Wait eighty-five minutes", None, None),
        ("Repeat twenty-five times", None, 25),
        ("Repeat until it is quiet, at most 3 times", None, None),
        ("Wait 10-15 s", 15, None),
        ("Inspect pump 2 for two minutes", 120, None),
        ("Inspect pump 2 within 5 min", None, None),
        ("Repeat three times", None, 3),
        ("Repeat until pump 1 is off, at most 4 times", None, 4),
    ],
)
def test_durations_and_counts(text, seconds, times):
    step = Author().read(text).step
    assert (step.kind is StepKind.TEXT, step.seconds, step.times, step.quantity) == (
        False,
        seconds,
        times,
        None,
    )


@pytest.mark.parametrize(
    ("claim", "valid"),
    [
        ("between 3 and 5 psi", True),
        ("5 ± 0.5 psi", False),
        ("below 4 psi", False),
        ("not above 3 psi", False),
        ("not below 4 psi", True),
        ("not between 3 and 5 psi", None),
        ("2 psi above ambient", None),
        ("above 1 psi and below 3 psi", False),
        ("below 3 psi or above 3.5 psi", None),
        ("3 or 4 psi", None),
        ("within 2 psi", None),
    ],
)
def test_a_verified_value_is_checked_against_the_world(claim, valid):
    author = Author(f"Verify that pump 1's pressure is {claim}")
    assert assess(author.world, author.procedure).valid is valid


@pytest.mark.parametrize(
    ("claim", "valid"),
    [
        ("all pumps are on", False),
        ("not all of the pumps are on", True),
        ("no pump is on", False),
        ("some pump is off", True),
        ("every valve is closed", True),
        ("none of the units is bolted", True),
        ("no unit is unbolted", False),
        ("all units are not bolted", True),
        ("Sally is not holding any tool", False),
        ("Sally is not holding all the wrenches", True),
        ("every exchanger is located in some room", True),
        ("all gadgets are on", None),
        ("all tools are on", None),
        ("most pumps are on", None),
        ("all other pumps are on", None),
    ],
)
def test_a_claim_about_a_whole_category_is_checked_against_all_its_instances(claim, valid):
    author = Author("Sally fetches wrench 1", "Sally turns pump 2 off", f"Verify that {claim}")
    assert assess(author.world, author.procedure).valid is valid


def test_a_heading_takes_its_whole_condition_or_none():
    author = Author()

    def condition(text):
        step = author.linker.link(text, Procedure(steps=(Step(children=(Step(),)),)), (0,)).step
        return step.condition and condition_text(author.ontology, step.condition)

    assert condition("If pump 1 is on, do this:") == "pump 1 is on"
    assert condition("If pump 1 is on, and it is noisy:") is None
    assert condition("If pump 1 is on, pump 2 is off and V7 is open:").count(" is ") == 3


def test_a_record_step_names_what_to_write_down():
    author = Author()
    pressure = Quantity("pressure of pump 2", "kPa", fluent=Atom("pressure", ("pump_2",)))
    assert author.read("Record the pressure of pump 2 (kPa)").step.quantity == pressure
    assert author.read("Log the noise level in dB").step.quantity == Quantity("noise level", "dB")
    for text in ("in psi, between 4.2 and 4.4", "(psi): 4.2 to 4.4", "in psi (4.2 to 4.4)"):
        limited = Quantity("suit reading", "psi", low=4.2, high=4.4)
        assert author.read(f"Record the suit reading {text}").step.quantity == limited


def test_a_call_names_its_procedure_and_what_to_give_it():
    author = Author()
    author.do(
        SetProcedure("safing", Procedure("Make the pump safe", parameters=(Choice("?pump", ("pump",)),)))
    )
    for text in ("Perform “Make the pump safe” with pump 2", "Call procedure safing for pump 2"):
        assert author.read(text).step == Step(StepKind.CALL, text, (Link("safing", ("pump_2",)),))
    assert author.read("Call the ground").step.kind is StepKind.TEXT
    author.do(SetProcedure("safing", Procedure("Secure the loop")))
    assert sole_link(author.read("Perform Secure the loop").step).target == "safing"
    assert author.read("Perform Make the pump safe").step.kind is not StepKind.CALL
