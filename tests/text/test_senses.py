"""Limits are taken from words only where their sense is certain. The phrasings are model-written."""

import pytest

from marshal_core.model.procedures import Quantity, Step, StepKind
from marshal_core.text.limits import limit_question, value_account
from marshal_core.text.measures import measures, target
from marshal_core.text.wording import quantity_text
from tests.helpers.step_author import Author

LEXICON = Author().linker.lexicon
while LEXICON.prepare():
    pass


def measured(text):
    return measures(text, LEXICON.sentence(text), LEXICON.nouns)


def taken(text):
    quantity = target(text, measured(text), "")
    return quantity and quantity_text(quantity)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("Pressurise the line to at most 5 bar", "at most 5 bar"),
        ("Verify that it is below 5 bar", "at most 5 bar"),
        ("Record the pressure (3 to 5 bar)", "3 to 5 bar"),
        ("Fill the accumulator. The pressure must not exceed 5 bar.", "at most 5 bar"),
        ("Record the pressure, limit 5 bar max", "at most 5 bar"),
        ("Inflate the tyre. Do not exceed 60 psi.", "at most 60 psi"),
        ("Cool the broth to below 30 °C", "at most 30 °C"),
        ("Keep the oil above 40 deg C", "at least 40 deg C"),
        ("Store below 25 °C", "at most 25 °C"),
        ("Megger the winding; it should read more than 100 MΩ", "at least 100 MΩ"),
        ("Ensure the core temperature reaches at least 75 °C", "at least 75 °C"),
        ("Verify supply > 11.5 V DC", "at least 11.5 V DC"),
        ("EV1 verifies that the suit is above 4.2 psid", "at least 4.2 psid"),
        ("Sally: confirm the gap is under 2 mm. If not, call the ground.", "at most 2 mm"),
        ("Measure the runout (spec: 0.05 mm max)", "at most 0.05 mm"),
        ("Record the leak rate (max 5 sccm)", "at most 5 sccm"),
        ("Record the turbidity (acceptable: below 4 NTU)", "at most 4 NTU"),
        ("Record the tension (pass above 300 N)", "at least 300 N"),
        ("Replace the bolt and torque it to 25 ± 2 ft-lb", "25 ± 2 ft-lb"),
        ("Fit the cover, then tighten the nuts to a torque of 12 Nm", "12 Nm"),
        ("Mix, then incubate at 35 to 37 °C", "35 to 37 °C"),
        ("Add 5 mL of buffer", "5 mL"),
        ("Apply 5 V", "5 V"),
        ("Open the valve 1/4 turn clockwise", "0.25 turn"),
        ("Torque the flange (4 bolts) to 40 Nm following the pattern", "40 Nm"),
        ("Set the 24 V supply to 2.5 A", "2.5 A"),
        ("Pump down to 5 mbar (abort if above 60 °C)", "5 mbar"),
        ("Verify the bore is 25 mm min", "at least 25 mm"),
        ("Set the dial to 5", "5"),
    ],
)
def test_a_value_whose_words_are_all_accounted_for_is_taken(text, value):
    assert taken(text) == value


@pytest.mark.parametrize(
    "text",
    [
        "Record the pressure (abort if above 5 bar)",
        "Measure the gap. Replace the seal if it is more than 2 mm.",
        "Measure the insulation resistance (fail below 1 MΩ)",
        "Record the speed (avoid 1200 to 1400 rpm)",
        "Record the speed (critical: 1200 to 1400 rpm)",
        "Record the speed (resonance 1200 to 1400 rpm)",
        "Record the speed (1200 to 1400 rpm: shut down)",
        "Record the speed. 1200 to 1400 rpm is harmful.",
        "Record the vibration; over 7 mm/s, call the engineer",
        "Record the temperature (above 80 °C means a blocked cooler)",
        "Record the pressure (> 5 bar)",
        "Record the pressure (limit 5 bar)",
        "Record the level and top up when under 20 %",
        "Stay out of the resonance band (1200 to 1400 rpm)",
        "Bypass 1200 to 1400 rpm",
        "Do not heat to above 50 °C",
        "Never run the pump at 40 to 45 Hz",
        "Watch for a rise to above 5 bar",
        "Condemn any chain stretched to over 3 %",
        "Quarantine deliveries above 8 °C",
        "Bin the pads that are under 3 mm",
        "Check for play over 0.5 mm",
        "Check whether the oil is above 90 °C",
        "Check the tread is below 1.6 mm. If so, change the tyre.",
        "Verify there are no readings above 5 ppm",
        "Evacuate at 10 ppm or more",
        "Stop the pump at 5 bar",
        "Run the compressor (cut-out at 8 to 9 bar)",
        "Should it be above 5 bar, vent it",
        "Parts that are over 5 mm must go back",
        "Readings of at least 10 ppm need a permit",
        "Keep away from surfaces above 50 °C",
        "Verify the speed is anything but 1200 to 1400 rpm",
        "Record the speed (1200 to 1400 rpm forbidden)",
        "Record the speed (1200 to 1400 rpm) - no go",
        "Record the gap (worn at 2 mm minimum)",
        "Stand within 2 m of the rig",
        "Fit the hose (10 mm)",
        "Patch the lead to 7A",
    ],
)
def test_any_other_is_not_stored_and_marshal_asks(text):
    assert taken(text) is None
    assert limit_question(text, measured(text), Step(text=text))
    assert value_account(text, measured(text), Step(text=text))[0]


@pytest.mark.parametrize(
    "text",
    [
        "Fit a 10/20 µL filter tip",
        "Close PEC 7A",
        "Attach the green hook on Node 2 HR 0344",
        "Open breaker 12 B",
        "Torque the flange (4 bolts)",
        "Remove the screws (4)",
        "Grease at least 4 studs",
        "Apply sealant to 6 threads",
        "Connect the probe to the 5 V rail",
        "Transfer the lysate to 50 mL tubes",
        "Fit a 3/8 in drive",
        "Fit a 10-mm socket",
        "Insert the screw M6 x 20 mm",
        "Select 12/24 V",
        "Load the 20-200 µL pipette",
        "Meet at 3 pm",
        "Go to seat 14C",
    ],
)
def test_a_name_a_size_or_a_count_is_no_value(text):
    assert taken(text) is None
    assert limit_question(text, measured(text), Step(text=text)) is None


def test_the_question_offers_each_sense_that_the_words_allow():
    def asked(text):
        question = limit_question(text, measured(text), Step(StepKind.RECORD, text, quantity=Quantity("p")))
        return question.asked, [quantity_text(answer) for answer in question.answers]

    assert asked("Record the pressure (above 5 bar)") == (
        "Is “above 5 bar” the allowed range, or where to stop?",
        ["p at most 5 bar", "p at least 5 bar", "p (bar)"],
    )
    assert asked("Record the pressure (abort if above 5 bar)")[1] == ["p at most 5 bar", "p (bar)"]


@pytest.mark.parametrize(
    ("text", "held", "unaccounted", "contradicts"),
    [
        ("Torque the pump", Quantity("", "N·m", 9, 8, 10), (), False),
        ("Torque the pump (4 bolts)", Quantity("", "N·m", 9, 8, 10), (), False),
        ("Torque it to 9 Nm", Quantity("", "N·m", 9, 8, 10), (), False),
        ("Fill it to 2 bar", Quantity("", "kPa", 200), (), False),
        ("Torque it to 12 Nm", Quantity("", "N·m", 9, 8, 10), ("12 Nm",), True),
        ("Torque it to 9 ft-lb", Quantity("", "N·m", 9), ("9 ft-lb",), True),
        ("Torque it to 9 ± 1 Nm", Quantity("", "Nm", 9, 7, 11), ("9 ± 1 Nm",), True),
        ("Torque it to 9 Nm", None, ("9 Nm",), False),
        ("Torque it at 20 °C", Quantity("", "N·m", 9), ("20 °C",), False),
        ("Torque it (4 bolts)", Quantity("", "bolts", 4), ("4 bolts",), False),
        ("Fit a 10/20 µL filter tip", Quantity("", "µL", 0.5), ("10/20 µL",), False),
        ("Close PEC 7A", Quantity("", "A", 7), ("7A",), False),
        ("Close it within 5 s", None, ("5 s",), False),
        ("Record it (abort if above 5 bar)", Quantity("", "bar", low=5), ("above 5 bar",), True),
        ("Record it (abort if above 5 bar)", Quantity("", "bar", high=5), ("above 5 bar",), False),
        ("Record it (abort unless above 5 bar)", Quantity("", "bar", low=5), ("above 5 bar",), False),
        ("Record it (abort if not above 5 bar)", Quantity("", "bar", high=5), ("not above 5 bar",), True),
        ("Record it. If it is over 2 mm, replace it.", Quantity("", "mm", low=2), ("over 2 mm",), True),
        ("Record it (avoid 12 to 14 Hz)", Quantity("", "Hz", None, 12, 14), ("12 to 14 Hz",), True),
        ("Do not heat to above 50 °C", Quantity("", "°C", low=50), ("above 50 °C",), True),
    ],
)
def test_a_stored_value_is_held_against_the_words(text, held, unaccounted, contradicts):
    words, contradiction = value_account(text, measured(text), Step(text=text, quantity=held))
    assert (words, bool(contradiction)) == (unaccounted, contradicts)


@pytest.mark.parametrize("hyphen", "\u2010\u2011\u2012\ufe63\uff0d")
@pytest.mark.parametrize(
    "text",
    ["Cool to -20 °C", "Record it (4-8 °C)", "Torque to 10 ft-lb", "Wait 5-10 min", "Wait 10 +/-1 min"],
)
def test_any_hyphen_reads_as_the_keyboards(text, hyphen):
    plain = measured(text)
    assert plain.values or plain.seconds
    assert measured(text.replace("-", hyphen)) == plain


@pytest.mark.parametrize(
    "said", ["10 ± 1 min", "10 +/- 0.5 min", "10 plus or minus 1 minutes", "10 (±1) min"]
)
def test_a_times_tolerance_is_not_the_time(said):
    assert measured(f"Wait {said}").seconds == 600


@pytest.mark.parametrize("said", ["10 Nm and then 25 Nm", "10 Nm, then 25 Nm", "10, then 25 Nm"])
def test_the_first_of_two_stages_is_not_the_steps_value(said):
    assert taken(f"Torque to {said}") is None


@pytest.mark.parametrize(
    "said",
    [
        *(
            "1h30",
            "5 min 30",
            "1·5 h",
            "two hundred and ten seconds",
            "one point five hours",
            "a third of an hour",
        ),
        *("1.000,5 kPa", "1·5 bar", "1'000 rpm", "1/128 in", "3*10**5 Pa", "neg 20 °C", "±2 °C", "5 L min-1"),
    ],
)
def test_a_part_of_a_number_is_never_taken_for_the_whole(said):
    assert (measured(f"Run it for {said}").seconds, taken(f"Set it to {said}")) == (None, None)


@pytest.mark.parametrize(
    ("said", "seconds"),
    [
        ("half a minute", 30),
        ("three quarters of an hour", 2700),
        ("2 min to 30 s", 120),
        ("30 s per kb", None),
    ],
)
def test_a_share_a_range_or_a_rate_of_time(said, seconds):
    assert measured(f"Wait {said}").seconds == seconds


def test_a_ring_is_a_degree_sign_and_a_fraction_slash_a_slash():
    assert taken("Fill it to 1 1\u20442 L") == "1.5 L"
    assert taken("Heat it to 110\u02daC") == "110 °C"
