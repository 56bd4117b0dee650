import ast
import re
import subprocess
import sys
import tomllib
import zipfile
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest
from hatchling.builders.wheel import WheelBuilder

from marshal_resources import manual_folder

ROOT = Path(__file__).parents[2]
PLACES = {
    "marshal_app": "marshal_app",
    "core/marshal_core": "marshal_core",
    "resources/marshal_resources": "marshal_resources",
    "docs": "marshal_resources/manual",
}


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel") / "Programmes installés"
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(folder.parent), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(folder)
    return folder


def test_the_wheel_holds_every_file_of_the_product(installed):
    wanted = [
        installed / place / path.relative_to(ROOT / source)
        for source, place in PLACES.items()
        for path in (ROOT / source).rglob("*")
        if "__pycache__" not in path.parts
    ]
    assert {".py", ".qss", ".svg", ".pddl", ".procedure", ".md", ".png"} <= {path.suffix for path in wanted}
    assert [path for path in wanted if not path.exists()] == []


def test_the_manual_is_found_in_a_checkout_and_in_the_wheel(installed):
    assert manual_folder() == ROOT / "docs"
    script = "from marshal_resources import *; print(manual_folder().relative_to(example_folder().parent))"
    assert subprocess.check_output([sys.executable, "-c", script], cwd=installed).strip() == b"manual"


def test_the_dependencies_are_exactly_what_is_imported(installed):
    nodes = [node for path in installed.rglob("*.py") for node in ast.walk(ast.parse(path.read_bytes()))]
    modules = {node.module for node in nodes if isinstance(node, ast.ImportFrom)}
    modules |= {alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names}
    foreign = {module.partition(".")[0] for module in modules} - sys.stdlib_module_names - {*PLACES.values()}
    # Only the word lists of some are read.
    calls = (
        node
        for node in nodes
        if isinstance(node, ast.Call) and ast.unparse(node.func) in ("files", "find_spec")
    )
    foreign |= {call.args[0].value for call in calls if call.args and isinstance(call.args[0], ast.Constant)}
    foreign -= {"up_fast_downward", *PLACES.values()}  # an extra, and our own
    providers = packages_distributions()
    imported = {providers[module][0].lower().replace("_", "-") for module in foreign}
    declared = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["dependencies"]
    assert imported == {re.match(r"[\w-]+", requirement)[0].lower() for requirement in declared}
