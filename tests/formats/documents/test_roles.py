"""Instructions told from the rest, warnings kept whole, and citations followed."""

import pickle

import pytest

from marshal_core.formats.documents.assembly import recast
from marshal_core.formats.documents.original import Role
from marshal_core.model.references import references
from marshal_core.text.wording import is_heading
from tests.helpers.documents import sketched
from tests.helpers.word_files import item, level, lists, paragraph, run, word_file

SOP = """# Filter change

SOP No: M-14

Owner: Plant team

## Purpose
The filter clogs in a month.

## Authors
1. Ana Lima
2. Bo Chen

## Tools and parts
- Wash bottle
- 2 filter seals

## Procedure
The housing is behind the pump. Lock out the pump first.

1. Drain the housing.
2. Mix the rinse:
   - 5 mL soap
   - Shake it well.
3. The housing is then clean.

## References
1. Filter care in small plants, 2010.
"""


def test_each_part_of_a_procedure_has_its_role(read):
    procedure = (document := read(SOP)).procedure
    details = procedure.title, procedure.number, procedure.owner, procedure.purpose
    assert details == ("Filter change", "M-14", "Plant team", "The filter clogs in a month.")
    assert sketched(document) == [
        *("heading: Authors", "-prose: 1. Ana Lima", "-prose: 2. Bo Chen"),
        *("heading: Tools and parts", "-material: Wash bottle", "-material: 2 filter seals"),
        *("heading: Procedure", "-prose: The housing is behind the pump. Lock out the pump first."),
        *("-Drain the housing.", "-Mix the rinse:", "--prose: • 5 mL soap", "--Shake it well."),
        *(
            "-The housing is then clean.",
            "heading: References",
            "-prose: 1. Filter care in small plants, 2010.",
        ),
    ]
    assert [doubt[:12] for doubt in document.doubts] == ["“The housing", "“Filter care"]


def test_a_passage_is_recast_and_the_rest_stays(read):
    document = pickle.loads(pickle.dumps(read(SOP)))
    at = next(at for at, each in enumerate(document.original) if each.notice)
    changed = recast(document, [at], Role.WARNING)
    assert changed.procedure.step(changed.original[at].place).kind == "warning"
    assert (changed.original[at].notice, recast(changed, [at], Role.PROSE).procedure) == (
        "",
        document.procedure,
    )


def test_bold_lines_and_numbered_names_are_headings(read):
    body = (
        *(item("Scope"), item("This covers both fans.", at=1), item("Procedure")),
        *(
            item("Stop the fan.", at=1),
            paragraph(run("Afterwards", "<b/>")),
            paragraph("It is quiet. Sign the log."),
        ),
    )
    assert sketched(read(word_file(*body, numbering=lists(level(0) + level(1, text="%1.%2"))))) == [
        *(
            "heading: 1. Scope",
            "-prose: 1.1 This covers both fans.",
            "heading: 2. Procedure",
            "-Stop the fan.",
        ),
        *("-heading: Afterwards", "--prose: It is quiet.", "--Sign the log."),
    ]


@pytest.mark.parametrize(("lead", "kind"), [("If it leaks:", ""), ("With the power on:", "heading: ")])
def test_what_governs_steps_is_never_prose(read, lead, kind):
    document = read(f"# Job\n\nLook at it.\n\n{lead}\n\n- Close the valve.\n- Stop the pump.")
    assert sketched(document) == ["Look at it.", kind + lead, "-Close the valve.", "-Stop the pump."]


@pytest.mark.parametrize(
    ("text", "title", "steps"),
    [
        (
            "Heat shock\nThaw the cells.\nThe tube goes on ice.",
            "Heat shock",
            ["Thaw the cells.", "The tube goes on ice."],
        ),
        (
            "Job\n\nReagents:\n2.5 Litres of water\n1.5 Tablets of chlorine\n\n1. Stir",
            "Job",
            [
                "heading: Reagents:",
                "-material: 2.5 Litres of water",
                "-material: 1.5 Tablets of chlorine",
                "-Stir",
            ],
        ),
        (
            "1. See that it is\n   > 5 bar\n2. Set it to\n   - 3 mm\n3. Make it read\n   3.5 Bar",
            "job",
            ["See that it is > 5 bar", "Set it to -3 mm", "Make it read 3.5 Bar"],
        ),
        ("Pumpe\n\n- Ventil schließen\n- Pumpe anhalten", "Pumpe", ["Ventil schließen", "Pumpe anhalten"]),
    ],
)
def test_plain_text_keeps_its_title_and_amounts(read, text, title, steps):
    document = read(text, ".txt")
    assert (document.procedure.title, sketched(document)) == (title, steps)


@pytest.mark.parametrize(
    ("between", "warning"),
    [
        (
            [paragraph("WARNING"), paragraph("It is charged."), paragraph("Keep away.")],
            "It is charged.\nKeep away.",
        ),
        ([paragraph("WARNING"), item("Hot.", number=2), item("Sharp.", number=2)], "• Hot.\n• Sharp."),
        ([paragraph("WARNING: Do not:"), item("open the lid", number=2)], "Do not:\n• open the lid"),
        ([paragraph("WARNING: Steam.", looks='<ind left="1440"/>')], "Steam."),
        ([paragraph("DANGER: 400 V.")], "DANGER: 400 V."),
    ],
)
def test_a_warning_is_whole_and_stands_before_the_next_step(read, between, warning):
    assert sketched(read(word_file(item("Look"), *between, item("Go")))) == [
        "Look",
        f"warning: {warning}",
        "Go",
    ]


def test_a_warning_within_a_step_is_moved_before_it_unless_it_points_ahead(read):
    document = read(
        "1. Cut it.\n\n   WARNING: It is live.\n2. Go.\n\n   WARNING: The next step is hot.\n3. End."
    )
    assert sketched(document) == [
        "warning: It is live.",
        "Cut it.",
        "Go.",
        "-warning: The next step is hot.",
        "End.",
    ]
    assert "now stands before" in document.doubts[0]


@pytest.mark.parametrize(
    ("heading", "items", "kind"),
    [
        ("Responsibilities", ["Users shall report faults.", "The manager must train them."], "prose"),
        ("Appendix A: Applicable documents", ["Test policy", "Drawing 4471"], "prose"),
        ("Test equipment", ["Drill template", "Multimeter"], "material"),
        ("Safety", ["Put on the gloves.", "Open the window."], "step"),
        ("Shutdown", ["Fan ... ON", "Dampers ... CLOSED"], "step"),
        ("Copies go to", ["The gatehouse", "The library"], "prose"),
    ],
)
def test_a_numbered_list_is_read_by_its_heading(read, heading, items, kind):
    document = read("# Job\n## Work\n1. Shut the valve.\n## {}\n1. {}\n2. {}".format(heading, *items))
    assert [each.role for each in document.original[-3:]] == ["heading", kind, kind]


def test_a_numbered_item_that_is_kept_as_prose_is_in_doubt(read):
    document = read("# Job\n## Work\n1. Shut the valve.\n## Later\n1. The second rinse")
    assert document.doubts == [
        "“The second rinse”: It is numbered, and was kept as prose because it gives no order."
    ]


def test_headings_that_count_in_numerals_are_of_one_level(read):
    names = ["I. Principle", "II. Measurement", "V. Calculations", "VI. Waste"]
    body = (paragraph(run(name, "<b/>")) + paragraph("Weigh the water.") for name in names)
    document = read(word_file(paragraph("Pipettes"), *body))
    assert [step.text for step in document.procedure.steps] == names


def test_a_journals_signal_words_make_notes(read):
    document = read("1. Spin it.\n\nPAUSE POINT It keeps for a week.\n\n2. Critical parts go first.")
    assert [each.role for each in document.original] == ["step", "note", "step"]


def cited(procedure):
    """The words of each reference, with the text of its target."""
    texts = {step.anchor: step.text for part in procedure.steps for step in (part, *part.children)}
    return [(words, texts.get(target.name)) for _, words, target in references(procedure)]


@pytest.mark.parametrize(
    ("citation", "targets"),
    [
        ("Repeat step 2.", [("4", "Wash it.")]),
        ("Repeat steps 1-2 until it is clear.", [("3", "Bind it."), ("4", "Wash it.")]),
        ("Repeat step 1, 2 times.", [("3", "Bind it.")]),
        ("Do step 2 of SOP 9.", []),
        ("In this step a gel is run.", []),
    ],
)
def test_a_cited_number_is_that_of_the_nearest_list(read, citation, targets):
    text = f"## Lysis\n1. Spin it.\n2. Heat it.\n## Capture\n1. Bind it.\n2. Wash it.\n3. {citation}"
    assert cited(read(text).procedure) == targets


def test_a_changed_number_is_told_and_an_ambiguous_one_has_no_target(read):
    document = read("3. Spin it.\n4. Repeat step 3.")
    assert (sketched(document)[1], document.doubts[0][-36:]) == (
        "Repeat step 1.",
        "The original's step 3 is now step 1.",
    )
    text = "## Lysis\n1. Spin it.\n## Capture\n1. Bind it.\n## Rest\nRepeat step 1."
    assert cited(read(text).procedure) == [("1", None)]


@pytest.mark.parametrize(
    ("text", "kind"),
    [("Make the images", "heading"), ("Make two new images from the selected region", "work")],
)
def test_a_long_order_over_steps_is_work_of_its_own(read, text, kind):
    (step,) = read(f"1. {text}\n   a. Copy the region.").procedure.steps
    assert ("heading" if is_heading(step) else "work") == kind


@pytest.mark.parametrize("gap", ["\t", "  ", " - "])
@pytest.mark.parametrize("amounts", [(2, 4), (1, 2)])
def test_a_bare_number_before_a_material_is_kept(read, gap, amounts):
    text = "Swap\n\nMaterials\n{1}{0}Hex bolts\n{2}{0}Washers\n\nProcedure\n1. Open the valve.\n"
    assert sketched(read(text.format(gap, *amounts), ".txt"))[1:3] == [
        f"-material: {amounts[0]} Hex bolts",
        f"-material: {amounts[1]} Washers",
    ]


def test_a_bare_number_numbers_a_step_only_if_it_is_in_turn(read):
    text = "Swap\n\n1  Fit these parts:\n    4  Hex bolts\n    8  Washers\n2  Close the door.\n"
    assert sketched(read(text, ".txt")) == [
        *("Fit these parts:", "-prose: • 4 Hex bolts", "-prose: • 8 Washers"),
        "Close the door.",
    ]


def test_a_warning_keeps_its_list_past_the_ninth_item(read):
    hazards = "\n".join(f"{n}. Pipe {n} is hot." for n in range(1, 13))
    document = read(f"Swap\n\nWARNING:\n{hazards}\n\n1. Open the valve.\n", ".txt")
    assert sketched(document) == [f"warning: {hazards}", "Open the valve."]


def test_citing_an_item_that_became_no_step_is_marked(read):
    document = read("1. Open it.\n2. WARNING: It is hot.\n3. Close it.\n4. Read step 2 again.\n")
    assert "step 2 has no number here" in document.doubts[0]


def test_a_decimal_or_a_ratio_that_begins_a_line_is_no_lists_number(read):
    lines = (
        "Swap",
        "Materials",
        "1.5 Litres of water",
        "1: 10 Bleach",
        "Procedure",
        "2.1 Open it.",
        "22.2 Shut it.",
    )
    assert sketched(read("\n\n".join(lines), ".txt")) == [
        *("heading: Materials", "-material: 1.5 Litres of water", "-material: 1: 10 Bleach"),
        *("heading: Procedure", "-Open it.", "-Shut it."),
    ]
