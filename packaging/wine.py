"""Run Windows Python under Wine, with Marshal installed: wine.py ARGUMENTS... as for python.exe.

The first run sets it all up in build/wine. docs/architecture.md lists the programs that it needs.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path, PureWindowsPath

from marshal_core.text.encoder import own_folder

ROOT = Path(__file__).resolve().parent.parent
HOME = ROOT / "build/wine"
PYTHON, PREFIX = HOME / "python", HOME / "prefix"
PACKAGES = PYTHON / "Lib/site-packages"
PROGRAMS = ("wine", "micromamba", "x86_64-w64-mingw32-ld")
# Wine 8 lacks this library, which every wheel that is written in Rust imports.
RANDOM_NUMBERS = "LIBRARY bcryptprimitives.dll\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n"


def main(arguments: list[str]) -> int:
    if missing := [program for program in PROGRAMS if not shutil.which(program)]:
        sys.exit(f"This needs {', '.join(missing)}: see docs/architecture.md.")
    if not (PYTHON / "python.exe").exists():
        create()
    stamp = HOME / "installed"
    if not stamp.exists() or stamp.stat().st_mtime < (ROOT / "pyproject.toml").stat().st_mtime:
        install()
        stamp.touch()
    return run(PYTHON / "python.exe", *arguments)


def create() -> None:
    HOME.mkdir(parents=True, exist_ok=True)
    run("winecfg", "-v", "win10")
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "random.def").write_text(RANDOM_NUMBERS, encoding="ascii")
        library = PREFIX / "drive_c/windows/system32/bcryptprimitives.dll"
        link = ["x86_64-w64-mingw32-ld", "--shared", "-e", "0", "-o", library, "empty.o", "random.def"]
        subprocess.run(["x86_64-w64-mingw32-as", "-o", "empty.o"], input=b"", cwd=scratch, check=True)
        subprocess.run(link, cwd=scratch, check=True)
    where = ["--prefix", PYTHON, "--platform", "win-64", "--channel", "conda-forge"]
    subprocess.run(
        ["micromamba", "create", "--yes", "--quiet", *where, "python=3.11"],
        env=os.environ | {"CONDA_OVERRIDE_WIN": "10"},
        check=True,
    )


def install() -> None:
    """With uv, since pip would choose dependencies for this system and not for Windows."""
    system = ["--python-platform", "windows", "--python-version", "3.11", "--system-certs"]
    wanted = ["--editable", f"{ROOT}[dev,bundle]", "torch==2.13.0"]
    subprocess.run([sys.executable, "-m", "pip", "install", "--quiet", "uv"], check=True)
    subprocess.run(
        [sys.executable, "-m", "uv", "pip", "install", "--quiet", "--target", PACKAGES, *system, *wanted],
        check=True,
    )
    for listing in PACKAGES.glob("*marshal_assistant.pth"):
        folders = listing.read_text(encoding="utf-8").splitlines()
        listing.write_text("\n".join(windows_path(Path(folder)) for folder in folders), encoding="utf-8")


def run(program: str | Path, *arguments: str) -> int:
    environment = os.environ | {
        "WINEPREFIX": str(PREFIX),
        "WINEDEBUG": "-all",
        # numpy needs conda's own C library. The rest would ask questions.
        "WINEDLLOVERRIDES": "mscoree=;mshtml=;ucrtbase=n,b;winedbg.exe=;winemenubuilder.exe=",
        "WINEPATH": ";".join(map(windows_path, (PYTHON, PYTHON / "Library/bin"))),
        "MARSHAL_DATA": windows_path(own_folder().parent),
        "COMMON_LICENCES": windows_path(Path("/usr/share/common-licenses")),
    }
    # Under Wine, Python cannot start if its output is a file.
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(["wine", program, *arguments], env=environment, **pipes) as process:
        while text := process.stdout.read1():
            sys.stdout.buffer.write(text)
            sys.stdout.flush()
    return process.returncode


def windows_path(path: Path) -> str:
    return str(PureWindowsPath("Z:", path))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
