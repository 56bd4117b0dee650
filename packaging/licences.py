"""The licences of what is bundled, from the metadata of the packages that its files came from."""

from __future__ import annotations

import os
import platform
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Collection
from importlib.metadata import Distribution, distribution, distributions
from pathlib import Path, PurePath
from typing import NamedTuple

from marshal_core.text import encoder

# Qt's wheels, tokenizers' and the encoder name their licence without its text.
COMMON_TEXTS = Path(os.environ.get("COMMON_LICENCES", "/usr/share/common-licenses"))
# The LGPL is a supplement to the GPL, so both go along.
_COMMON = {"LGPL-3": ("LGPL-3", "GPL-3"), "Apache": ("Apache-2.0",)}
_TEXT = re.compile(r"licen[cs]e|copying|notice|\.spdx$", re.IGNORECASE)
_GPL = re.compile(r"(?<![A-Za-z])A?GPL|(?<!Lesser )General Public")
PREFACE = f"""Marshal's bundle contains the software below. The folder of each one's name has its metadata,
and the licence texts that it comes with.

Qt and PySide6 are used under the LGPL, version 3. They are separate, unmodified libraries in the PySide6
and shiboken6 folders, which you may replace. The Qt Company publishes their source code.
PyInstaller's licence exempts the programs that it builds from the GPL.

The encoder is {encoder.NAME}, of the Sentence Transformers project. Its files are unmodified from
huggingface.co/{encoder.REPOSITORY}, which has its 8-bit ONNX form.

Marshal's own network for reading steps learnt from the Wet Lab Protocols, by Kulkarni, Xu, Ritter and
Machiraju (2018), which are under the MIT licence.

"""


class Component(NamedTuple):
    """`texts` has each file that states its terms, under the name that the copy gets."""

    name: str
    version: str
    licence: str
    texts: dict[str, Path]


def components(sources: Collection[str]) -> list[Component]:
    """Those that the files belong to, with Python, PyInstaller's loader and the encoder."""
    system = [Path(file) for file in sources if file.startswith(("/lib/", "/usr/lib/")) and ".so." in file]
    everything = [*packages_of(sources), _python(), _python_package(distribution("pyinstaller"))]
    everything.append(
        Component(encoder.NAME, encoder.REVISION[:7], "Apache-2.0", _common_texts("Apache-2.0"))
    )
    everything += map(_debian_package, {debian_owner(file) for file in system})
    return sorted(everything, key=lambda component: component.name.lower())


def packages_of(sources: Collection[str]) -> list[Component]:
    """One that is only under the GPL stops the build."""
    files = {os.path.normpath(source) for source in sources}
    packages = [
        _python_package(package)
        for package in distributions()
        if package.name.lower() not in ("marshal-assistant", "pyinstaller")
        and any(os.path.normpath(package.locate_file(file)) in files for file in package.files or ())
    ]
    if refused := [package.name for package in packages if is_only_gpl(package.licence)]:
        sys.exit(f"Under the GPL, so not to be bundled: {', '.join(refused)}")
    return packages


def is_only_gpl(licence: str) -> bool:
    return all(_GPL.search(choice) and " WITH " not in choice for choice in licence.split(" OR "))


def write(listed: list[Component], folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    for component in listed:
        for name, source in component.texts.items():
            (target := folder / component.name / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, target)
    rows = "".join(f"{name:<28}{version:<24}{licence}\n" for name, version, licence, _ in listed)
    (folder / "README.txt").write_text(PREFACE + rows, encoding="utf-8")


def debian_owner(library: Path) -> str:
    """By the last two parts of its path, since /lib and /usr/lib are one folder to all but dpkg."""
    pattern = f"*/lib/{library.parent.name}/{library.name}"
    return _output("dpkg-query", "--search", pattern).partition(":")[0]


def _python_package(package: Distribution) -> Component:
    """Its metadata goes along, since some credit their fonts or their vendored code only there."""
    about = package.metadata
    classified = [
        text.rpartition(" :: ")[2]
        for text in about.get_all("Classifier", [])
        if text.startswith("License ::")
    ]
    stated = about.get("License", "").strip().partition("\n")[0]
    licence = about.get("License-Expression") or " OR ".join(classified) or stated or "see its folder"
    texts = {
        "/".join(part for part in file.parts[1:] if part != "licenses"): Path(package.locate_file(file))
        for file in package.files or ()
        if _states_terms(file)
    }
    return Component(package.name, package.version, licence, texts | _common_texts(licence))


def _states_terms(file: PurePath) -> bool:
    """Most keep such files with their metadata, and some, like onnxruntime, at the top of their code."""
    if file.parts[0].endswith(".dist-info"):
        return bool(_TEXT.search(str(file))) or file.name == "METADATA"
    return len(file.parts) == 2 and file.suffix in ("", ".txt", ".md") and bool(_TEXT.search(file.name))


def _common_texts(licence: str) -> dict[str, Path]:
    return {name: COMMON_TEXTS / name for key, names in _COMMON.items() if key in licence for name in names}


def _python() -> Component:
    folder = sys.base_prefix if sys.platform == "win32" else sysconfig.get_path("stdlib")
    text = min(Path(folder).glob("LICENSE*.txt"))  # conda's is LICENSE_PYTHON.txt
    return Component("Python", platform.python_version(), "PSF-2.0", {"LICENSE": text})


def _debian_package(name: str) -> Component:
    version = _output("dpkg-query", "--show", "--showformat=${Version}\n", name).split()[0]
    return Component(
        name, version, "see its folder", {"copyright": Path("/usr/share/doc", name, "copyright")}
    )


def _output(*command: str) -> str:
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout
