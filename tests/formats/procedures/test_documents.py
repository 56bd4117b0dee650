"""Sections, materials, tables, formatting and references in procedure files."""

from marshal_core.formats.procedures.text import dumps, loads
from marshal_core.model.names import Kind, Ref
from marshal_core.model.procedures import Material, Step, full_text, numbers
from tests.helpers.generated_documents import document

TEXT = """Marshal procedure 2
title: Count cells
number: SOP-014
owner: Cell lab
tag: Lab/Culture
revision: 1

- heading: Materials
    - material: Trypan blue
        any: stain
        amount: 10 µL
        part: T8154

- heading: Method
    - Dilute to 10<sup>6</sup> cells in H<sub>2</sub>O, <b>gently</b>.
        anchor: dilute
        - table:
            head: Tube | Volume
            row: A | 5 µL
            row: <up> | 6 µL
    - If it clumps, go back to step <see dilute>1</see>.
    - code: for tube in tubes:
        |     count(tube)  # <b>
"""


def test_a_document_is_read_and_written_as_it_stands():
    procedure = loads(TEXT)
    dilute, _, code = procedure.steps[1].children
    assert (procedure.number, procedure.owner, procedure.tags) == ("SOP-014", "Cell lab", ("Lab/Culture",))
    assert procedure.step((0, 0)).material == Material(Ref(Kind.CATEGORY, "stain"), "10 µL", "T8154")
    assert dilute.text == "Dilute to 10⁶ cells in H₂O, gently."
    assert full_text(dilute.children[0]) == "Tube | Volume\nA | 5 µL\n6 µL"
    assert code.text == "for tube in tubes:\n    count(tube)  # <b>"
    assert [number for number in numbers(procedure.steps).values() if number] == ["1", "2"]
    assert dumps(procedure) == TEXT


def test_a_reference_follows_a_step_that_a_text_editor_or_a_merge_has_moved():
    procedure = loads(TEXT.replace("- heading: Method\n", "- heading: Method\n    - Thaw the cells.\n"))
    assert procedure.step((1, 2)).text == "If it clumps, go back to step 2."


def test_version_1_has_neither_tags_nor_the_new_kinds():
    procedure = loads("Marshal procedure 1\n- Table: wipe it\n- Type <b> and press Enter\n")
    assert procedure.steps == (Step(text="Table: wipe it"), Step(text="Type <b> and press Enter"))
    assert loads(dumps(procedure)) == procedure


def test_any_document_comes_back_whole():
    for seed in range(300):
        procedure = document(seed)
        assert loads(dumps(procedure)) == procedure, seed
