"""Where a user's caches are, and what tells one build's from another's."""

import hashlib
import os
import sys
from functools import cache
from pathlib import Path

from platformdirs import user_cache_path


def cache_folder() -> Path:
    """All that is in it can be worked out again."""
    return Path(os.environ.get("MARSHAL_CACHE") or user_cache_path("marshal", appauthor=False))


@cache
def build_stamp() -> str:
    """A digest that changes whenever the core's code does. A bundle's code is within its program."""
    stamps = [Path(sys.executable).stat().st_mtime_ns] if getattr(sys, "frozen", False) else []
    folders = [str(Path(__file__).parent.parent)]
    while folders:
        for entry in sorted(os.scandir(folders.pop()), key=lambda entry: entry.name):
            if entry.name.endswith(".py"):
                stamps += entry.stat().st_mtime_ns, entry.stat().st_size
            elif entry.name != "__pycache__" and entry.is_dir():
                folders.append(entry.path)
    return hashlib.sha256(repr(stamps).encode()).hexdigest()
