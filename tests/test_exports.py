"""The names that the core's packages export, which are loaded only when they are first used."""

from importlib import import_module
from pathlib import Path

import pytest

import marshal_core

CORE = Path(marshal_core.__file__).parent
STUBS = {".".join(stub.relative_to(CORE.parent).parent.parts): stub for stub in CORE.rglob("__init__.pyi")}


@pytest.mark.parametrize("name", sorted(STUBS))
def test_each_export_loads_and_no_module_can_take_its_place(name):
    package, stub = import_module(name), STUBS[name]
    modules = {file.stem for file in stub.parent.glob("*.py")}
    assert package.__all__
    for export in package.__all__:
        is_module = getattr(getattr(package, export), "__file__", None) is not None
        assert is_module == (export in modules), export
