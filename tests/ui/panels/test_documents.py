"""A document in the window: its materials, and its tables in a run."""

from marshal_app.ui.session.selection import RunSelection
from marshal_core.authoring.runs.start import begin
from marshal_core.formats.procedures.text import loads
from marshal_core.model.drift import SetRun
from marshal_core.model.records import Stamp
from marshal_core.simulation.world import World
from tests.helpers.bay import sees, write_and_open
from tests.helpers.cell_count import add_cell_count
from tests.helpers.user import click, front, settle, words


def test_an_unlisted_tool_is_named_and_listed_with_a_click(session):
    step = "- Take the big wrench\n    do: take(big_wrench)\n    tool: big_wrench"
    write_and_open(session, loads(f"Marshal procedure 2\n- material: Towel\n{step}"))
    sees("Step 1 uses “big wrench”, which is not listed.")
    sees("“Towel” is listed, but no step mentions it.")
    click("Add it to the list")
    assert session.ontology.procedures["job"].steps[1].material.term.name == "big_wrench"


def test_a_run_shows_a_steps_table_and_asks_for_no_mark_on_prose(session):
    add_cell_count(session.workspace)
    session.do("Run", [SetRun("run", begin(World(session.ontology), "count", {}, Stamp("Me", "2026-01-01")))])
    session.reveal(RunSelection("run"))
    settle()
    click("I have read it (C)")
    click("Done (Space)")
    assert [entry.place for entry in session.ontology.runs["run"].entries] == [(1, 0), (3, 0)]
    assert all(cell in words(front()) for cell in ("Expected density", "10⁷", "2 µL"))
