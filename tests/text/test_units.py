import subprocess
import sys

import pytest

from marshal_core.text.units import converted, is_unit


@pytest.mark.parametrize(
    ("number", "unit", "wanted", "result"),
    [
        (6, "mbar", "bar", 0.006),
        (1, "ft-lb", "Nm", 1.35581794833),
        (12, "in. lbs", "foot pounds", 1),
        (1, "kgf·m", "N.m", 9.80665),
        (32, "deg F", "℃", 0),
        (20, "°C", "K", 293.15),
        (9, "°F/min", "K/min", 5),
        (1, "barg", "kPa(g)", 100),
        (1, "MΩ", "kohm", 1000),
        (500, "uL", "ML", 0.5),
        (1, "turn", "degrees", 360),
        (60, "RPM", "rev/s", 1),
        (1, "x g", "m/s²", 9.80665),
        (2, "KPA", "mbar", 20),
        (760, "mmHg", "Torr", 760.000108275),
        (12, "V DC", "mV", 12000),
        (3, "NTU", "NTU", 3),
        (1, "bar", "°C", None),
        (1, "psig", "psia", None),
        (1, "psig", "psi", None),
        (1, "VAC", "VDC", None),
        (1, "turn", "%", None),
        (1, "dB", "%", None),
        (1, "NTU", "FNU", None),
        (1, "nm", "Nm", None),
        (1, "mpa", "Pa", None),
    ],
)
def test_conversions(number, unit, wanted, result):
    assert converted(number, unit, wanted) == (result and pytest.approx(result, rel=1e-9))


@pytest.mark.parametrize(
    "word",
    [
        "bolts",
        "pins",
        "units",
        "gas",
        "goes",
        "mass",
        "links",
        "hands",
        "mat",
        "9**9**9",
        "m**9e9",
        "__import__",
        "",
    ],
)
def test_other_words_and_expressions_are_no_units(word):
    assert not is_unit(word)


def test_steps_without_units_do_not_load_the_library():
    script = """
import sys
from marshal_core.simulation.checking import assess
from tests.helpers.step_author import Author
author = Author("Sally turns pump 1 off", "Wait 5 min", "Verify the pressure of pump 1 is below 5")
assess(author.world, author.procedure)
sys.exit("pint" in sys.modules)"""
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
