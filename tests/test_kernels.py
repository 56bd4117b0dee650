import importlib
import shutil
import subprocess
import sys
from inspect import getfile, isclass, isfunction
from pathlib import Path
from typing import get_type_hints

from numba.extending import is_jitted

from marshal_core import kernels

ROOT = Path(kernels.__file__).parent
CALLEE = """
from typing import NamedTuple
from numba.extending import register_jitable
class {name}(NamedTuple):
    size: int
@register_jitable
def scaled(box):
    return {factor} * box.size
box = {name}(7)
"""
CALLER = """
from kernels import kernel
from retrieval.relaxation import box, scaled
@kernel
def measure(box):
    return scaled(box)
print(measure(box), len(measure.stats.cache_hits))
"""


def test_a_kernel_is_cached_until_its_callee_or_a_class_in_its_signature_changes(tmp_path):
    def run(name, factor):
        (tmp_path / "retrieval/relaxation.py").write_text(CALLEE.format(name=name, factor=factor), "utf-8")
        command = [sys.executable, "-B", "-c", "import retrieval.astar"]
        return subprocess.check_output(command, cwd=tmp_path, text=True).split()

    for name in kernels.SOURCES:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, tmp_path / name)
    (tmp_path / "retrieval/astar.py").write_text(CALLER, "utf-8")
    assert [run("Box", 2), run("Box", 2), run("Crate", 3)] == [["14", "0"], ["14", "1"], ["21", "0"]]


def test_all_that_is_compiled_is_among_the_sources():
    sources = {ROOT / name for name in kernels.SOURCES}
    texts = {path: path.read_text(encoding="utf-8") for path in ROOT.rglob("*.py")}
    assert {p for p, text in texts.items() if "from numba" in text or "import kernel" in text} <= sources
    assert [path.name for path, text in texts.items() if "cache=True" in text] == ["kernels.py"]

    modules = [importlib.import_module(f"marshal_core.{n[:-3].replace('/', '.')}") for n in kernels.SOURCES]
    todo = [value.py_func for module in modules for value in vars(module).values() if is_jitted(value)]
    assert todo
    for compiled in todo:
        assert Path(getfile(compiled)) in sources, compiled
        used = list(get_type_hints(compiled).values())
        if isfunction(compiled):
            used += map(compiled.__globals__.get, compiled.__code__.co_names)
        ours = (u for u in used if (isclass(u) or isfunction(u)) and u.__module__.startswith("marshal_core"))
        todo += [each for each in ours if each not in todo]
