"""Tables of steps, of data, and those that only lay a page out."""

import pytest

from marshal_core.model.procedures import StepKind, outline
from marshal_core.model.tables import Join, table_text
from tests.helpers.documents import sketched
from tests.helpers.word_files import item, paragraph, table, word_file

MERGED = f"<tcPr><vMerge/></tcPr>{paragraph()}"


def spanning(text, columns):
    return f'<tcPr><gridSpan val="{columns}"/></tcPr>' + "".join(map(paragraph, text.split("\n")))


@pytest.mark.parametrize(
    "rows",
    [
        ["Bolt|Dry|Oiled", "M6|10 Nm|8 Nm"],
        ["SWITCH|POSITION", "PUMP A|OFF", "PUMP B|ON"],
        ["Valve|Normal|Emergency", "V1|Open|Closed"],
        ["Step|Temperature|Time", "Denature|98 °C|10 s", "Anneal|60 °C|20 s"],
        ["Item|Description|Quantity", "1|Filter housing|2"],
        ["Symptom|Action", "It leaks|Replace the seal"],
        ["Rev|Description|Date", "A|Added the second filter|2020"],
        ["Version|Summary", "2|Add the second filter"],
        ["Fault|Remedy", "Cloudy extract|Spin it down again"],
    ],
)
def test_a_table_of_data_stays_a_table_within_its_step(read, rows):
    (step,) = read(word_file(item("Set them"), table(*(row.split("|") for row in rows)))).procedure.steps
    (inner,) = step.children
    assert (inner.kind, inner.table.header) == (StepKind.TABLE, 1)
    assert table_text(inner.table) == "\n".join(rows).replace("|", " | ")


@pytest.mark.parametrize("heading", ["Operator action", "Major step", "What you do", "Check"])
@pytest.mark.parametrize("numbered", [True, False])
def test_a_column_of_orders_is_steps_whatever_its_heading(read, heading, numbered):
    rows = [("No.", heading, "Why"), ("1", "Isolate the drive", "It may start"), ("2", "Drain the oil", "")]
    document = read(word_file(table(*(row[not numbered :] for row in rows))))
    assert sketched(document) == ["Isolate the drive", "-note: Why: It may start", "Drain the oil"]


def test_merged_cells_of_data_stay_merged(read):
    rows = [spanning("Cycle", 2)], ["Melt", "30"], ["Anneal", MERGED]
    grid = read(word_file(item("Run it"), table(*rows))).procedure.step((0, 0)).table.rows
    assert [row[1].joins for row in grid] == [Join.LEFT, Join.NONE, Join.UP]


def test_cells_keep_their_columns_after_a_gap(read):
    late = ['<trPr><gridBefore val="1"/></trPr>', "Rinse the cloth", "Bo", "1 min"]
    rows = ["Step", "Action", "Who", "Time"], ["1", "Drain the tank", "Ana", "5 min"], late
    steps = read(word_file(table(*rows))).procedure.steps
    assert [(s.text, s.actor, s.seconds) for s in steps] == [
        ("Drain the tank", "Ana", 300),
        ("Rinse the cloth", "Bo", 60),
    ]


def test_a_fallback_column_and_if_and_then_are_branches(read):
    fallback = ["Step", "Action/Expected response", "Response not obtained"], ["1", "Verify flow", "Trip it"]
    decision = ["IF", "THEN"], ["it is above 5 bar", "Open the vent"], ["it is cold", "Heat it"]
    assert sketched(read(word_file(table(*fallback), table(*decision)))) == [
        *("Verify flow", "-If the expected response is not obtained:", "--Trip it"),
        *("If it is above 5 bar:", "-Open the vent", "If it is cold:", "-Heat it"),
    ]


def test_a_warning_in_any_cell_stands_before_each_step_that_it_is_about(read):
    rows = (
        ["Step", "Action", "Result", "Notes", "Warning"],
        ["1", "Remove the cover", "It is off", "", "Wear gloves for this work"],
        ["2", "Cut the cable", "", "CAUTION: Sharp.", MERGED],
        ["3", "Drain the tank\nWARNING: The oil is hot.", "", "slowly", ""],
    )
    assert sketched(read(word_file(table(*rows)))) == [
        *("warning: Wear gloves for this work", "Remove the cover", "-note: Result: It is off"),
        *("caution: Sharp.", "warning: Wear gloves for this work", "Cut the cable"),
        *("warning: The oil is hot.", "Drain the tank", "-note: slowly"),
    ]


def test_each_actor_may_have_a_column(read):
    rows = (
        ["IV", "EV1"],
        ["Start the clock", "1. Leave the airlock\n2. Look\na. Left"],
        [spanning("WARNING\nSharp edges.", 2)],
        ["", "Return"],
    )
    document = read(word_file(table(["Purpose", "A walk."]), table(*rows)))
    assert document.procedure.purpose == "A walk."
    assert sketched(document) == [
        "Start the clock",
        "Leave the airlock",
        "Look",
        "-Left",
        "warning: Sharp edges.",
        "Return",
    ]
    assert [step.actor for _, step in outline(document.procedure.steps)] == [
        "IV",
        "EV1",
        "EV1",
        "",
        "",
        "EV1",
    ]


@pytest.mark.parametrize(
    "box", [[["WARNING", "Hot.\nDo not touch."]], [["WARNING"], ["Hot.\nDo not touch."]]]
)
def test_a_box_is_one_warning(read, box):
    assert sketched(read(word_file(table(*box), item("Look")))) == ["warning: Hot.\nDo not touch.", "Look"]


def test_a_form_that_lays_out_the_whole_procedure_is_read_as_its_sections(read):
    steps = "1. Stop the fan.\n2. Lift the grille.\n3. Wipe the blades."
    rows = ["Title", "Fan care"], ["Tools", "• Rag"], ["Procedure", steps]
    document = read(word_file(table(*rows)))
    assert (document.procedure.title, sketched(document)[:4]) == (
        "Fan care",
        ["heading: Tools", "-material: Rag", "heading: Procedure", "-Stop the fan."],
    )


@pytest.mark.parametrize(
    ("heading", "values"), [("Torque (Nm)", ("40", "25")), ("Qty", ("4", "12")), ("mL", ("2.5", "7.5"))]
)
@pytest.mark.parametrize("action", ["Instruction", "What you do"])
def test_a_first_column_of_values_is_not_taken_for_the_steps_numbers(read, heading, values, action):
    orders = ("Tighten the first bolt", "Tighten the second bolt")
    document = read(word_file(table((heading, action), *zip(values, orders, strict=True))))
    notes = [f"-note: {heading}: {value}" for value in values]
    assert sketched(document) == [orders[0], notes[0], orders[1], notes[1]]


def test_values_before_orders_are_kept_without_headings_too_and_numbers_in_turn_are_not(read):
    values = table(("40", "Tighten the first bolt"), ("25", "Tighten the second bolt"))
    counted = table(("Op", "Action"), ("7", "Drain the oil"), ("8", "Wipe the sump"))
    assert sketched(read(word_file(values, counted))) == [
        *("Tighten the first bolt", "-note: 40", "Tighten the second bolt", "-note: 25"),
        *("Drain the oil", "Wipe the sump"),
    ]


def test_a_second_column_for_one_field_does_not_replace_the_first(read):
    rows = (
        ["No", "Action", "Item", "Tools", "Equipment", "Who", "Role", "Time", "Duration"],
        ["1", "Open the valve", "17", "wrench", "ladder", "Ann", "Fitter", "5 min", "10 min"],
    )
    (step,) = read(word_file(table(*rows))).procedure.steps
    assert (step.tools, step.actor, step.seconds) == (("wrench", "ladder"), "Ann", 300)
    assert [note.text for note in step.children] == ["Item: 17", "Role: Fitter", "Duration: 10 min"]


def test_a_second_condition_is_kept(read):
    rows = ["No", "If", "When", "Action"], ["1", "the lamp is red", "over 5 bar", "Open the valve"]
    assert sketched(read(word_file(table(*rows)))) == [
        "If the lamp is red:",
        "-Open the valve",
        "-note: When: over 5 bar",
    ]


def test_a_range_of_times_stays_words(read):
    (step,) = read(word_file(table(["No", "Action", "Time"], ["1", "Stir it", "30 s-1 min"]))).procedure.steps
    assert (step.seconds, step.children[0].text) == (None, "Time: 30 s-1 min")
