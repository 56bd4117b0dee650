"""Run Windows Python under Wine, with Marshal installed: wine.py ARGUMENTS... as for python.exe.

The first run sets it all up in build/wine. docs/architecture.md lists the programs that it needs.
"""

import os
import re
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
SYSTEM = PREFIX / "drive_c/windows/system32"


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
    # Wine 8 lacks two of Windows' libraries. Wheels in Rust import the first, and Qt the second.
    forward("bcryptprimitives.dll", {"ProcessPrng": "advapi32.SystemFunction036"})
    with tempfile.TemporaryDirectory() as scratch:
        from_conda(Path(scratch, "icu"), "icu")
        copies = [
            Path(shutil.copy(path, SYSTEM)) for path in Path(scratch).glob("icu/Library/bin/icu??[0-9]*.dll")
        ]
    (icu,) = (path for path in copies if path.name.startswith("icuuc"))
    # In conda's build each function's name ends in the version.
    numbered = re.findall(rf"\b(\w+)_{icu.stem[5:]}\0", icu.read_bytes().decode("latin-1"), re.ASCII)
    forward("icuuc.dll", {name: f"{icu.stem}.{name}_{icu.stem[5:]}" for name in numbered})
    # Qt asks for the screen's colour profile, which Wine 8 cannot give. Each of these now answers "none".
    colours = ("GetColorProfileFromHandle", "CloseColorProfile", "WcsCreateIccProfile", "OpenColorProfileW")
    forward("mscms.dll", dict.fromkeys(colours, "kernel32.IsDebuggerPresent"))
    for font in Path("/usr/share/fonts").rglob("LiberationSans-*.ttf"):  # as wide as Windows' own
        shutil.copy(font, PREFIX / "drive_c/windows/Fonts")
    from_conda(PYTHON, "python=3.11")
    shutil.copy(PYTHON / "ucrtbase.dll", SYSTEM)  # for the bundle, which expects Windows to have it


def forward(library: str, functions: dict[str, str]) -> None:
    """Make a system library whose functions are those of others."""
    exports = "".join(f"{name} = {target}\n" for name, target in functions.items())
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "exports.def").write_text(f"LIBRARY {library}\nEXPORTS\n{exports}", encoding="ascii")
        subprocess.run(["x86_64-w64-mingw32-as", "-o", "empty.o"], input=b"", cwd=scratch, check=True)
        link = ["x86_64-w64-mingw32-ld", "--shared", "-e", "0", "-o", SYSTEM / library]
        subprocess.run([*link, "empty.o", "exports.def"], cwd=scratch, check=True)


def from_conda(folder: Path, package: str) -> None:
    where = ["--prefix", folder, "--platform", "win-64", "--channel", "conda-forge"]
    environment = os.environ | {"CONDA_OVERRIDE_WIN": "10"}
    subprocess.run(["micromamba", "create", "--yes", "--quiet", *where, package], env=environment, check=True)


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
        # Wine's own would ask questions, and numpy and torch need conda's C and C++ libraries.
        "WINEDLLOVERRIDES": "mscoree=;mshtml=;winedbg.exe=;winemenubuilder.exe=;"
        "mscms,ucrtbase,vcruntime140,vcruntime140_1,msvcp140=n,b",
        "KMP_AFFINITY": "disabled",  # torch would ask Wine about NUMA nodes.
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
