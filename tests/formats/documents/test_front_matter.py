import pytest

from tests.helpers.documents import sketched

STEPS = "\n1. Drain the tank.\n2. Rinse it.\n"


@pytest.mark.parametrize(
    "title", ["Clean the tank", "Cleaning in place of the bright beer tank in the cellar"]
)
@pytest.mark.parametrize("gap", ["   ", " | ", "\t", "\n"])
def test_a_line_of_document_control_is_neither_a_step_nor_the_title(read, title, gap):
    document = read(f"{title}\nRev 2{gap}Owner: Cellar lead\n{STEPS}", ".txt")
    assert (document.procedure.title, document.procedure.owner) == (title, "Cellar lead")
    assert sketched(document) == ["prose: Rev 2", "Drain the tank.", "Rinse it."]


def test_a_title_block_may_have_two_fields_in_a_row(read):
    table = "| Document no. | SOP-7 | Revision | 3 |\n|-|-|-|-|\n| Owner | Cellar lead | Effective | May |\n"
    document = read(f"# Clean the tank\n\n{table}{STEPS}")
    assert (document.procedure.number, document.procedure.owner) == ("SOP-7", "Cellar lead")
    assert sketched(document)[:2] == ["prose: Revision: 3", "prose: Effective: May"]


def test_a_table_of_documents_stays_a_table(read):
    table = "| Document no. | Title | Owner | Due |\n|-|-|-|-|\n| SOP-7 | Rinsing | Cellar lead | May |\n"
    assert read(f"# Clean the tank\n\n{table}{STEPS}").procedure.steps[0].table


def test_a_limit_in_its_own_column_joins_a_step_that_has_no_other_value(read):
    rows = "| 1 | Measure the oxygen. | ≤ 50 ppb |\n| 2 | Run the pump for 5 min at 2 bar. | < 3 bar |\n"
    assert sketched(read(f"# Fill\n\n| Step | Action | Limit |\n|-|-|-|\n{rows}")) == [
        "Measure the oxygen. Limit: ≤ 50 ppb",
        "Run the pump for 5 min at 2 bar.",
        "-note: Limit: < 3 bar",
    ]
