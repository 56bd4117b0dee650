from tests.helpers.bay import buttons, procedure, write_and_open
from tests.helpers.user import click, wait_until, words


def test_a_step_that_is_written_twice_is_previewed_and_removed(planner, window, session):
    write_and_open(session, procedure("start main_pump", "start main_pump"))
    apply = "Apply: Remove step 2, which does the same as step 1"
    wait_until(lambda: apply in buttons(), 60)
    assert "2. Start" in words(window.bench.panel)
    click(apply)
    assert session.ontology.procedures["job"].steps == procedure("start main_pump").steps
