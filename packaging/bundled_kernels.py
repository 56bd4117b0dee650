"""Tells numba where the bundle's compiled kernels are.

numba's own locators need a folder that they can write to, and key a frozen program's cache by the working
directory and the executable. Here the user's cache starts as a copy of what was compiled with the bundle.
"""

from __future__ import annotations

import os
import shutil
import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from numba.core.caching import _CacheLocator
from platformdirs import user_cache_path

SHIPPED = Path(sys._MEIPASS, "kernels")
BUILD = (SHIPPED / "build").read_text(encoding="ascii")


class Shipped(_CacheLocator):
    """Filled by the build, and read in place by a user who has no cache folder."""

    def __init__(self, function: Callable[..., object], file: str) -> None:
        self._function, self._py_file = function, file

    @classmethod
    def from_function(cls, function: Callable[..., object], file: str) -> Shipped | None:
        return cls(function, file)

    def get_cache_path(self) -> str:
        return str(SHIPPED)

    def get_source_stamp(self) -> str:
        return BUILD

    def get_disambiguator(self) -> str:
        return self._function.__module__


class UsersCopy(Shipped):
    """Also takes whatever has to be compiled later."""

    folder = Path(
        os.environ.get("MARSHAL_CACHE") or user_cache_path("marshal", appauthor=False), "kernels", BUILD
    )

    @classmethod
    def from_function(cls, function: Callable[..., object], file: str) -> Shipped | None:
        if not cls.folder.is_dir():
            with suppress(OSError):  # There is nowhere to write, or another process was quicker.
                _copy_whole(SHIPPED, cls.folder)
        return cls(function, file) if cls.folder.is_dir() else None

    def get_cache_path(self) -> str:
        return str(self.folder)


def _copy_whole(source: Path, target: Path) -> None:
    """No process sees half a copy. Permissions are not copied, since the source may be read-only."""
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
        for file in source.iterdir():
            shutil.copyfile(file, Path(scratch, file.name))
        Path(scratch).rename(target)
