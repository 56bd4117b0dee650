import pytest

from tests.helpers.bay import ScriptedRepairer, write_bay


@pytest.fixture
def plant(tmp_path):
    return write_bay(tmp_path / "bay")


@pytest.fixture(autouse=True)
def repairer(request, monkeypatch):
    """Scripted, except for a test that asks for the real one by the name `planner`."""
    if "planner" not in request.fixturenames:
        monkeypatch.setattr("marshal_app.ui.panels.assistant.procedure.search.Worker", ScriptedRepairer)
        monkeypatch.setattr(ScriptedRepairer, "latest", None)
    return ScriptedRepairer


@pytest.fixture
def planner():
    pass
