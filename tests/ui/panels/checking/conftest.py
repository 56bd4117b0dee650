import pytest

from tests.helpers.bay import DOMAIN, PROBLEM, ScriptedRepairer


@pytest.fixture
def plant(tmp_path):
    folder = tmp_path / "bay"
    folder.mkdir()
    (folder / "domain.pddl").write_bytes(DOMAIN.encode())
    (folder / "problem.pddl").write_bytes(PROBLEM.encode())
    return folder


@pytest.fixture(autouse=True)
def repairer(request, monkeypatch):
    """Scripted, except for a test that asks for the real one by the name `planner`."""
    if "planner" not in request.fixturenames:
        monkeypatch.setattr("marshal_core.assistant.repairing.Repairer", ScriptedRepairer)
        monkeypatch.setattr(ScriptedRepairer, "latest", None)
    return ScriptedRepairer


@pytest.fixture
def planner():
    pass
