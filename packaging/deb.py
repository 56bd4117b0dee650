"""Make a Debian package of dist/marshal."""

from __future__ import annotations

import os
import re
import shutil
import subprocess
import sys
import tempfile
from importlib.metadata import metadata
from pathlib import Path

import icons
from licences import debian_owner

HERE = Path(__file__).resolve().parent
DIST = HERE.parent / "dist"
NAME = "marshal-assistant"
PROGRAMS = ("marshal", "marshal-desktop")
ICON_SIZES = (32, 48, 128, 256)
# A font, and the packages whose triggers register the icon and the file types.
DESKTOP = ["fonts-dejavu-core", "desktop-file-utils", "hicolor-icon-theme", "shared-mime-info"]


def main() -> None:
    os.umask(0o022)
    with tempfile.TemporaryDirectory(dir=DIST) as scratch:
        root = Path(scratch, "root")
        shutil.copytree(DIST / "marshal", root / "opt/marshal", symlinks=True, copy_function=os.link)
        add_to_desktop(root / "usr")
        _new(root / "DEBIAN/control").write_text(control(root), encoding="utf-8")
        subprocess.run(["chmod", "-R", "a+rX,go-w", root], check=True)
        subprocess.run(["dpkg-deb", "--root-owner-group", "-Zzstd", "-z6", "--build", root, DIST], check=True)


def add_to_desktop(usr: Path) -> None:
    for program in PROGRAMS:
        _new(usr / "bin" / program).symlink_to(f"/opt/marshal/{program}")
    _new(usr / "share/doc" / NAME / "licences").symlink_to("/opt/marshal/_internal/licences")
    shutil.copy(
        HERE / "linux/marshal-desktop.desktop", _new(usr / "share/applications/marshal-desktop.desktop")
    )
    shutil.copy(HERE / "linux/file-types.xml", _new(usr / f"share/mime/packages/{NAME}.xml"))
    shutil.copy(icons.SOURCE, _new(usr / f"share/icons/hicolor/scalable/apps/{NAME}.svg"))
    for size in ICON_SIZES:
        icons.draw(usr / f"share/icons/hicolor/{size}x{size}/apps/{NAME}.png", size)


def control(root: Path) -> str:
    about = metadata(NAME)
    files = [path for path in root.rglob("*") if path.is_file() and not path.is_symlink()]
    fields = {
        "Package": NAME,
        "Version": about["Version"],
        "Architecture": _output("dpkg", "--print-architecture"),
        "Maintainer": builder(),
        "Installed-Size": sum(path.stat().st_size for path in files) // 1024,
        "Depends": ", ".join([*system_packages(root / "opt/marshal/_internal", files), *DESKTOP]),
        "Suggests": "git",
        "Section": "science",
        "Priority": "optional",
        "Description": f"{about['Summary']}\n It brings its own Python, and works without a network.",
    }
    return "".join(f"{field}: {value}\n" for field, value in fields.items())


def builder() -> str:
    """Debian's format needs a maintainer, who is whoever makes the package."""
    name = os.environ.get("DEBFULLNAME") or _output("git", "config", "user.name")
    address = os.environ.get("DEBEMAIL") or _output("git", "config", "user.email")
    if not (name and address):
        sys.exit("The package names who made it: set DEBFULLNAME and DEBEMAIL.")
    return f"{name} <{address}>"


def system_packages(bundle: Path, files: list[Path]) -> list[str]:
    """Those with the libraries that the bundle links to and does not hold."""
    headers = _output("objdump", "--private-headers", *(path for path in files if ".so" in path.name))
    needed = set(re.findall(r"NEEDED +(\S+)", headers)) - {path.name for path in bundle.rglob("*.so*")}
    installed = dict(re.findall(r"(\S+) \(.*\) => (\S+)", _output("/sbin/ldconfig", "--print-cache")))
    if missing := needed - installed.keys():
        sys.exit(f"Neither the bundle nor this system has {', '.join(sorted(missing))}.")
    packages = {debian_owner(Path(installed[library])) for library in needed}
    # The bundle's Python was linked against this system's C library, so no older one will do.
    glibc = os.confstr("CS_GNU_LIBC_VERSION").split()[1]
    return [f"libc6 (>= {glibc})", *sorted(packages - {"libc6"})]


def _new(path: Path) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    return path


def _output(*command: str | Path) -> str:
    return subprocess.run(command, capture_output=True, text=True, check=False).stdout.strip()


if __name__ == "__main__":
    main()
