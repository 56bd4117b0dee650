from marshal_core.model.changes import AddInstance
from tests.helpers.user import answering, press


def test_saving_asks_once_before_it_changes_a_file_outside_the_workspace(window, session, plant, tmp_path):
    outside = (link := plant / "problem.pddl").rename(tmp_path / "shared.pddl")
    link.symlink_to(outside)
    session.do("Add", [AddInstance("pump_98", ("pump",))])
    with answering("Cancel"):
        press("Ctrl+S")
    assert "pump_98" not in outside.read_text("utf-8")
    with answering("Change them"):
        press("Ctrl+S")
    session.do("Add", [AddInstance("pump_99", ("pump",))])
    press("Ctrl+S")
    assert "pump_99" in outside.read_text("utf-8")
