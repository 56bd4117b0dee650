"""Install, or else name, the system packages that Qt lacks on Linux: qt_libraries.py PLATFORM...

Qt's own message blames libxcb-cursor0 whichever library is missing, so the linker is asked instead.
"""

from __future__ import annotations

import os
import re
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

# Debian names a library's package after its file (libxcb-icccm.so.4 is in libxcb-icccm4), but for these.
IRREGULAR = {"libglib-2.0.so.0": "libglib2.0-0", "libgthread-2.0.so.0": "libglib2.0-0", "libz.so.1": "zlib1g"}
FONT = "fonts-dejavu-core"


def main(platforms: list[str]) -> None:
    if sys.platform != "linux" or not (packages := missing_packages(platforms)):
        return
    if os.geteuid() == 0 and shutil.which("apt-get"):
        print(f"Installing what Qt needs: {' '.join(packages)}", flush=True)
        quietly = os.environ | {"DEBIAN_FRONTEND": "noninteractive"}
        for arguments in (["update"], ["install", "--yes", "--no-install-recommends", *packages]):
            subprocess.run(
                ["apt-get", "-qq", *arguments], env=quietly, stdout=subprocess.DEVNULL, check=False
            )
        packages = missing_packages(platforms)
    if packages:
        advice = (
            f"Qt lacks system libraries. On Debian or Ubuntu:\n  sudo apt-get install {' '.join(packages)}"
        )
        # A Wayland desktop may do without the X11 libraries, so Qt gets its chance there.
        if not os.environ.get("WAYLAND_DISPLAY"):
            sys.exit(advice)
        print(advice, file=sys.stderr)


def missing_packages(platforms: list[str]) -> list[str]:
    qt = Path(find_spec("PySide6").origin).with_name("Qt")
    files = [*(qt / f"plugins/platforms/libq{name}.so" for name in platforms), qt / "lib/libQt6Widgets.so.6"]
    linked = subprocess.run(["ldd", *files], capture_output=True, text=True, check=True).stdout
    packages = {debian_package(library) for library in re.findall(r"(\S+) => not found", linked)}
    if not any(Path("/usr/share/fonts").rglob("*.[ot]tf")):
        packages.add(FONT)
    return sorted(packages)


def debian_package(library: str) -> str:
    name, _, version = library.lower().partition(".so.")
    return IRREGULAR.get(library, f"{name}{'-' * name[-1].isdigit()}{version}")


if __name__ == "__main__":
    main(sys.argv[1:])
