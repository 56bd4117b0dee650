import pytest

from marshal_app.ui.panels.procedures.operations import name_for
from marshal_core.workspace.workspace import Workspace


@pytest.mark.parametrize(("title", "name"), [("Drain it", "drain_it"), ("Torn", "torn_2"), ("Aux", "n_aux")])
def test_a_title_gets_a_file_name_that_can_be_saved(tmp_path, title, name):
    (tmp_path / "domain.pddl").write_text("(define (domain plant))")
    (tmp_path / "procedures").mkdir()
    (tmp_path / "procedures/torn.procedure").write_text("<<<<<<< HEAD")
    assert name_for(Workspace.open([tmp_path]), title) == name
