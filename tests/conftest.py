import os

import pytest
from hypothesis import settings

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _own_cache(tmp_path_factory, monkeypatch):
    """No test, nor any process that it starts, touches the user's trained models, journals or log."""
    monkeypatch.setenv("MARSHAL_STATE", str(tmp_path_factory.mktemp("state")))
    monkeypatch.setenv("MARSHAL_CACHE", str(tmp_path_factory.mktemp("cache")))
