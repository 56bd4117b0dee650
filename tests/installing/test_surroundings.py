"""Marshal in real processes: no network, no writing to its own folder, any path and any locale."""

import json
import os
import shutil
from pathlib import Path

import pytest

from marshal_resources import example_folder

MARSHAL = ("-m", "marshal_app")
DEVICES = ("/dev/", "\\\\.\\")
FOLDERS = {
    "utf-8": "Données d’été 泵",
    "latin-1": "Données à bord".encode("latin-1").decode("ascii", "surrogateescape"),
}


def strays(python, tmp_path):
    """Python and numba write to __pycache__ only where they may."""
    written = [Path(path) for path in python.noted("written") if not path.startswith(DEVICES)]
    return [p for p in written if not p.is_relative_to(tmp_path.parent) and "__pycache__" not in p.parts]


def station(python, name):
    folder = shutil.copytree(example_folder(), python.home / name, ignore=shutil.ignore_patterns("runs"))
    (folder / "procedures/replace_cold_loop_pump.procedure").rename(
        folder / "procedures/pompe_à_eau.procedure"
    )
    return folder


def test_the_watch_sees_a_connection_being_prepared_and_a_stray_file(python, tmp_path):
    python("-c", "import socket; socket.socket(); open('/no/such/folder/file', 'w')")
    assert python.noted("network") == ["socket.__new__"]
    assert strays(python, tmp_path) == [Path(tmp_path.anchor, "no/such/folder/file")]


@pytest.mark.parametrize("name", FOLDERS.values(), ids=FOLDERS)
def test_a_sitting_at_the_window_in_a_legacy_locale(python, latin1, tmp_path, name):
    folder = station(python, name)
    done = python("-m", "tests.installing.sitting", folder / "procedures/pompe_à_eau.procedure", **latin1)
    assert (python.home / "outcome.txt").read_text("utf-8") == "Done."
    assert b"locale" not in done.stderr
    assert b"/Subtype /Image" in (folder / "pompe_à_eau.pdf").read_bytes()
    assert any("spawn_main" in command for command in python.noted("python"))
    assert (python.noted("network"), strays(python, tmp_path)) == ([], [])


def test_the_encoder_leaves_no_record_for_its_makers(python, encoder):
    """With its telemetry on, onnxruntime keeps an identifier and a queue of events in the home folder."""
    script = "from marshal_core.text.encoder import Encoder; Encoder.installed().vector('Open the valve')"
    assert python("-c", script, ORT_DISABLE_TELEMETRY="").returncode == 0
    assert (list(python.home.iterdir()), python.noted("network")) == ([], [])


def test_the_planner_runs_without_a_network(python, smoke_test, tmp_path):
    done = python(
        *MARSHAL, "validate", smoke_test, "--procedure", smoke_test / "empty.plan", "--repair", "--json"
    )
    assert json.loads(done.stdout)["repairs"]
    assert any("up-aries" in program for program in python.noted("program"))
    assert (python.noted("network"), strays(python, tmp_path)) == ([], [])


@pytest.mark.parametrize("name", FOLDERS.values(), ids=FOLDERS)
def test_names_are_typed_and_shown_in_the_terminals_encoding(python, latin1, name):
    folder = station(python, name)
    old, new = "pompe_à_eau".encode("latin-1"), "pompe_glacée".encode("latin-1")
    done = python(*MARSHAL, "rename", "procedure", old, new, folder, **latin1)
    assert (done.returncode, new in done.stdout) == (0, True)
    assert "pompe_glacée.procedure".encode() in os.listdir(bytes(folder / "procedures"))  # noqa: PTH208


@pytest.mark.skipif(not __file__.isascii(), reason="Python itself could not read the editable install.")
def test_an_ascii_locale_reads_accented_file_names(python):
    folder = station(python, FOLDERS["utf-8"])
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    done = python(*MARSHAL, "validate", folder, "--procedure", "pompe_à_eau", "--json", **ascii_only)
    assert json.loads(done.stdout)["name"] == "pompe_à_eau"
