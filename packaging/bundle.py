"""Build dist/marshal from the Marshal that is installed, compile its kernels, and put it to work."""

from __future__ import annotations

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from compile_kernels import PROCEDURE, compile_kernels, run

from marshal_core.text.encoder import installed_folder
from marshal_resources import example_folder

HERE = Path(__file__).resolve().parent
DIST = HERE.parent / "dist"
APP = DIST / "Marshal.app"
SUFFIX = ".exe" if sys.platform == "win32" else ""
MARSHAL = APP / "Contents/MacOS/marshal" if sys.platform == "darwin" else DIST / f"marshal/marshal{SUFFIX}"
PATIENCE_SECONDS = 120


def main() -> None:
    refuse_cuda()
    if installed_folder() is None:
        sys.exit("The bundle holds the encoder, so install it first: marshal encoder download")
    places = ["--distpath", DIST, "--workpath", HERE.parent / "build"]
    command = ["-m", "PyInstaller", "--noconfirm", "--log-level=WARN", *places, HERE / "marshal.spec"]
    subprocess.run([sys.executable, *command], check=True)
    with tempfile.TemporaryDirectory() as scratch:
        os.environ |= dict.fromkeys(("MARSHAL_CACHE", "MARSHAL_DATA", "MARSHAL_STATE"), scratch)
        os.environ["NUMBA_CACHE_LOCATOR_CLASSES"] = "bundled_kernels.Shipped"
        compile_kernels(MARSHAL)
        del os.environ["NUMBA_CACHE_LOCATOR_CLASSES"]
        try_window(Path(scratch))
        try_commands(Path(scratch))
        try_reading(Path(scratch))
    if sys.platform == "darwin":  # The kernels have broken the seal.
        subprocess.run(["codesign", "--force", "--deep", "--sign", "-", APP], check=True)
    print(f"Built {MARSHAL}")


def refuse_cuda() -> None:
    import torch

    if torch.version.cuda:
        sys.exit("This is a CUDA build of torch, of several GB. docs/guide/installing.md has the CPU's.")


def try_window(scratch: Path) -> None:
    """The user's copy of the kernels appears once a workspace is open and its analyser has started."""
    command = [MARSHAL.with_name(f"marshal-desktop{SUFFIX}"), example_folder()]
    environment = os.environ | {"QT_QPA_PLATFORM": "offscreen", "HOME": str(scratch)}
    with subprocess.Popen(command, env=environment) as window:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while (
            window.poll() is None and time.monotonic() < deadline and not any(scratch.glob("kernels/*/build"))
        ):
            time.sleep(0.5)
        working = window.poll() is None and any(scratch.glob("kernels/*/build"))
        window.kill()
    log = "".join(path.read_text(encoding="utf-8") for path in scratch.glob("*.log"))
    if log or not working:
        sys.exit(f"The bundle's window or its analyser did not start cleanly.\n{log}")


def try_commands(scratch: Path) -> None:
    """Each of these loads a library, a file or a program that nothing else does."""
    example = example_folder()
    for suffix in (".pdf", ".docx", ".bpmn"):
        run(MARSHAL, "export", example, "--procedure", PROCEDURE, "--to", scratch / f"checklist{suffix}")
    run(MARSHAL, "export", example, "--to", scratch / "station.ttl")
    run(MARSHAL, "check", scratch / "station.ttl", "--report", scratch / "findings.xlsx")
    run(MARSHAL, "import", scratch / "checklist.docx", scratch / "station.ttl")
    run(MARSHAL, "train", example, "--model", "sgem-overlap")
    smoke_test = [HERE / "smoke_test", "--procedure", HERE / "smoke_test/empty.plan"]
    result = json.loads(run(MARSHAL, "validate", *smoke_test, "--repair", "--json"))
    if not result["repairs"]:
        sys.exit("The bundled planner found no plan.")


def try_reading(scratch: Path) -> None:
    """A step in other words needs the bundle's own encoder, and one with a value needs the units."""
    steps = "1. Flight engineer 1 heads over to node 3\n2. Verify that the pressure is below 5 bar\n"
    (document := scratch / "own words.txt").write_text(steps, encoding="utf-8")
    result = json.loads(run(MARSHAL, "import", document, example_folder(), "--dry-run", "--json"))
    if not result["procedures"][0]["reading"][0]["links"]:
        sys.exit("The bundle does not read steps by their meaning.")


if __name__ == "__main__":
    main()
