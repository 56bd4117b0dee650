"""Laboratory protocols, in which a lost sign or digit is another experiment."""

import pytest

from marshal_core.formats.documents.reader import steps_from_text
from tests.helpers.documents import sketch


@pytest.mark.parametrize(
    "line",
    [
        "2.5 µL primer",
        "1.5 M Tris",
        "0.5 Units of Taq",
        "1.25 U Taq",
        "1.5  mL water",
        "250  µL buffer",
        "E. coli DH5α",
        "B. subtilis spores",
    ],
)
def test_an_amount_or_a_species_is_no_list_number(line):
    assert sketch(steps_from_text(f"Mix\n{line}")) == ["Mix", " ".join(line.split())]


@pytest.mark.parametrize(
    ("text", "steps"),
    [
        ("1. Store at\n– 80 °C.\n2. Go", ["Store at –80 °C.", "Go"]),
        ("1. Hold at\n- 95 °C\n- 4 °C", ["Hold at", "-95 °C", "-4 °C"]),
        ("2. Spin\n3. Spin as in step\n2. Dry\n4. Go", ["Spin", "Spin as in step 1. Dry", "Go"]),
        ("1. Adjust to pH\n8. Mix well.\n2. Go", ["Adjust to pH 8. Mix well.", "Go"]),
        ("1. Label the tube\n2. Cap the tube\n4. Go", ["Label the tube", "Cap the tube", "Go"]),
        ("1. Label the tube\n1. Go", ["Label the tube", "Go"]),
        ("1. Add TBS-\nT and shake.\nPage 1 of 2\n2. Go", ["Add TBS-T and shake.", "Go"]),
        ("1. Freeze 25\xad50 µL at \xad80 °C", ["Freeze 25-50 µL at -80 °C"]),
        ("1. Weigh:\n2.5 g yeast\n5 g agar\n2. Go", ["Weigh:", "-2.5 g yeast", "-5 g agar", "Go"]),
        ("1. Add 5 \uf06dL at 4 \uf0b0C\n⚠️ Keep it wet", ["Add 5 µL at 4 °C", "warning: Keep it wet"]),
        ("1. Seed 10<sup>5</sup> in ~~10~~ 20 &micro;L of H<sub>2</sub>O", ["Seed 10⁵ in 20 µL of H₂O"]),
    ],
)
def test_pasted_lines_keep_their_numbers_and_signs(text, steps):
    assert sketch(steps_from_text(text)) == steps


def test_a_table_of_steps_keeps_every_cell():
    checks = "| Step | Action | Check |\n|-|-|-|\n| 1 | Mix | pH 7.4 |\n| 2 | Go | [ ] |"
    assert sketch(steps_from_text(checks)) == ["Mix", "-note: Check: pH 7.4", "Go"]
