import os
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import settings

from marshal_core.text.encoder import Encoder, own_folder
from tests.helpers.hub import serving

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
if sys.platform == "win32":
    os.environ.setdefault("QT_QPA_FONTDIR", r"C:\Windows\Fonts")
# A process that a test gives a home of its own still finds the encoder.
os.environ["MARSHAL_DATA"] = str(own_folder().parent)

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _own_cache(tmp_path_factory, monkeypatch):
    """No test, nor any process that it starts, touches the user's trained models, journals or log."""
    monkeypatch.setenv("MARSHAL_STATE", str(tmp_path_factory.mktemp("state")))
    monkeypatch.setenv("MARSHAL_CACHE", str(tmp_path_factory.mktemp("cache")))


@pytest.fixture(autouse=sys.platform == "win32")
def _links_or_skip(monkeypatch):
    """Windows makes symbolic links only for some users, and Wine only pretends to."""
    make = Path.symlink_to

    def link(path, *arguments, **options):
        with suppress(OSError):
            make(path, *arguments, **options)
        if not (path.is_symlink() or path.name.endswith("current")):  # The second is pytest's own.
            pytest.skip("No symbolic links here.")

    monkeypatch.setattr(Path, "symlink_to", link)


@pytest.fixture(autouse=not shutil.which("git"))
def _git_or_skip(monkeypatch):
    """There is no git under Wine. Marshal must do without it, and a test that runs it is skipped."""
    run = subprocess.run

    def running(command, *arguments, **options):
        if command[0] == "git" and "test" in sys._getframe(1).f_globals["__name__"]:
            pytest.skip("No git here.")
        return run(command, *arguments, **options)

    monkeypatch.setattr(subprocess, "run", running)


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
