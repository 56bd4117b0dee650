"""Make a Windows installer of dist/marshal, with NSIS. It runs on Windows, or on Linux after wine.py."""

import os
import shutil
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

HERE = Path(__file__).resolve().parent
DIST = HERE.parent / "dist"


def main() -> None:
    if not (DIST / "marshal/marshal-desktop.exe").exists():
        sys.exit("dist/marshal is not a bundle for Windows.")
    if not (
        makensis := shutil.which("makensis") or shutil.which("makensis", path=r"C:\Program Files (x86)\NSIS")
    ):
        sys.exit("This needs NSIS, which is nsis on Debian.")
    number = version("marshal-assistant")
    values = {
        "VERSION": number,
        "FILES": f"{DIST / 'marshal'}{os.sep}*",
        "ICON": HERE.parent / "build/marshal/marshal.ico",
        "TARGET": (target := DIST / f"marshal-{number}-setup.exe"),
    }
    defines = (f"-D{name}={value}" for name, value in values.items())
    subprocess.run([makensis, "-V2", *defines, HERE / "windows/marshal.nsi"], check=True)
    print(f"Built {target}")


if __name__ == "__main__":
    main()
