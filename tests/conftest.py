import os

import pytest
from hypothesis import settings

from marshal_core.text.encoder import Encoder, own_folder
from tests.helpers.hub import serving

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
# A process that a test gives a home of its own still finds the encoder.
os.environ["MARSHAL_DATA"] = str(own_folder().parent)

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _own_cache(tmp_path_factory, monkeypatch):
    """No test, nor any process that it starts, touches the user's trained models, journals or log."""
    monkeypatch.setenv("MARSHAL_STATE", str(tmp_path_factory.mktemp("state")))
    monkeypatch.setenv("MARSHAL_CACHE", str(tmp_path_factory.mktemp("cache")))


@pytest.fixture(scope="session")
def encoder():
    found = Encoder.installed()
    assert found, "The tests need the encoder: run `marshal encoder download`."
    return found


@pytest.fixture
def no_encoder(tmp_path_factory, monkeypatch):
    """An empty data folder, for the test and any process that it starts. Gives the encoder's place in it."""
    monkeypatch.setenv("MARSHAL_DATA", str(tmp_path_factory.mktemp("data")))
    return own_folder()


@pytest.fixture
def hub(encoder, no_encoder, monkeypatch):
    """No encoder is installed, and a download goes to this stand-in."""
    with serving(encoder.folder, monkeypatch) as hub:
        yield hub
