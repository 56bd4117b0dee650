import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="session")
def latin1(tmp_path_factory):
    """The environment of a locale in ISO 8859-1. It is made here, since few machines have one."""
    if not shutil.which("localedef"):
        pytest.skip("Only the GNU C library can make a locale.")
    folder = tmp_path_factory.mktemp("locales")
    codes = "".join(f"<U{code:04X}> /x{code:02x}\n" for code in range(256))
    (folder / "map").write_text(
        f"<code_set_name> ISO-8859-1\n<escape_char> /\nCHARMAP\n{codes}END CHARMAP\n", "utf-8"
    )
    (folder / "source").write_text("LC_CTYPE\nEND LC_CTYPE\n")
    command = ["localedef", "--force", "-f", folder / "map", "-i", folder / "source", folder / "legacy"]
    subprocess.run(command, capture_output=True, check=False)
    environment = {"LOCPATH": str(folder), "LC_ALL": "legacy"}
    probe = [sys.executable, "-c", "import sys; print(sys.getfilesystemencoding())"]
    assert subprocess.check_output(probe, env=environment) == b"iso8859-1\n"
    return environment


class Watched:
    """Runs Python in a home of its own, and keeps what all its processes did."""

    def __init__(self, folder):
        self.home, self._log = folder / "chez Zoë", folder / "watch.log"
        self.home.mkdir()

    def __call__(self, *arguments, **environment):
        inherited = {name: value for name, value in os.environ.items() if not name.startswith("XDG_")}
        # Python reads an editable install's paths in the locale's encoding, which garbles a clone's accents.
        folders = [Path(__file__).with_name("watch"), ROOT, ROOT / "core", ROOT / "resources"]
        path = os.pathsep.join(map(str, folders))
        own = {
            "HOME": self.home,
            "USERPROFILE": self.home,
            "TMPDIR": self.home,
            "PYTHONPATH": path,
            "WATCH_LOG": self._log,
        }
        return subprocess.run(
            [sys.executable, *arguments],
            env={name: str(value) for name, value in (inherited | own | environment).items()},
            cwd=self.home,
            capture_output=True,
            timeout=240,
            check=False,
        )

    def noted(self, kind):
        return [
            what
            for noted, what in map(json.loads, self._log.read_text("utf-8").splitlines())
            if noted == kind
        ]


@pytest.fixture
def python(tmp_path):
    return Watched(tmp_path)


@pytest.fixture
def smoke_test():
    return ROOT / "packaging/smoke_test"
