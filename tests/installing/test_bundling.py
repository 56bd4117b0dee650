"""The bundle's rules. The bundle itself is tried out as it is built."""

import runpy
from importlib.metadata import distribution
from pathlib import Path

import numpy
import pytest

PACKAGING = Path(__file__).parents[2] / "packaging"
contents = runpy.run_path(str(PACKAGING / "contents.py"))
licences = runpy.run_path(str(PACKAGING / "licences.py"))


@pytest.mark.parametrize(
    ("path", "wanted"),
    [
        ("PySide6/Qt/lib/libQt6Widgets.so.6", True),
        ("PySide6/QtSvg.abi3.so", True),
        ("PySide6/Qt6Core.dll", True),
        ("PySide6/plugins/platforms/qwindows.dll", True),
        ("PySide6/Qt/lib/QtGui.framework/Versions/A/QtGui", True),
        ("PySide6/Qt/lib/libicuuc.so.73", True),
        ("torch/bin/torch_shm_manager", True),
        ("PySide6/Qt/lib/libQt6WaylandCompositor.so.6", False),
        ("libQt6Lottie.so.6", False),
        ("PySide6/Qt6VirtualKeyboard.dll", False),
        ("PySide6/Qt/lib/QtCharts.framework/Versions/A/QtCharts", False),
        ("PySide6/Qt/plugins/platforminputcontexts/libqtvirtualkeyboardplugin.so", False),
        ("torch/bin/test_api", False),
        ("marshal_core/workspace/__init__.pyi", True),
        ("numpy/__init__.pyi", False),
    ],
)
def test_only_named_parts_of_qt_are_bundled(path, wanted):
    assert contents["is_wanted"](path) is wanted


@pytest.mark.parametrize(
    ("licence", "refused"),
    [
        ("GPL-3.0-only", True),
        ("MIT AND AGPL-3.0-or-later", True),
        ("GNU General Public License v2 (GPLv2)", True),
        ("LGPL-3.0-only OR GPL-2.0-only OR GPL-3.0-only", False),
        ("GNU Lesser General Public License v3 (LGPLv3)", False),
        ("GPL-3.0-or-later WITH GCC-exception-3.1", False),
        ("MIT", False),
    ],
)
def test_what_is_only_under_the_gpl_is_refused(licence, refused):
    assert licences["is_only_gpl"](licence) is refused


def test_the_list_has_the_packages_that_the_files_came_from(tmp_path):
    listed = licences["packages_of"]([numpy.__file__])
    licences["write"](listed, tmp_path)
    (row,) = (
        line for line in (tmp_path / "README.txt").read_text("utf-8").splitlines() if line.startswith("numpy")
    )
    assert (len(listed), row.split()[1], "BSD" in row) == (1, distribution("numpy").version, True)
    assert "NumPy Developers" in (tmp_path / "numpy/LICENSE.txt").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("package", "texts"),
    [("onnxruntime", {"LICENSE", "ThirdPartyNotices.txt"}), ("tokenizers", {"Apache-2.0"})],
)
def test_a_licence_that_is_not_with_the_metadata_goes_along_too(package, texts):
    (listed,) = licences["packages_of"]([distribution(package).locate_file(f"{package}/__init__.py")])
    assert texts <= listed.texts.keys()
