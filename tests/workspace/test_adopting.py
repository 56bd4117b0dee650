from marshal_core.workspace.adopting import adopt_all
from marshal_core.workspace.workspace import Workspace
from tests.fuzzing import PLANT
from tests.samples import on_disk


def test_a_tables_actors_and_tools_become_instances_or_plain_words(tmp_path):
    workspace = Workspace.open([on_disk(tmp_path / "plant", PLANT)])
    (path := tmp_path / "job.md").write_text("Action|Who|Tools\n-|-|-\nCool down|BOB|Fan 1, spare_rag\n")
    (step,) = adopt_all(workspace, path, lambda read: read).procedures["job"].steps
    assert (step.actor, step.tools) == ("bob", ("fan_1", "spare rag"))
