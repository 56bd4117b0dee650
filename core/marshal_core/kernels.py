"""The decorator that compiles a kernel with numba, and caches it for as long as no kernel's source changes.

numba watches only a kernel's own file, and unpickles its cache before it looks whether that is stale. So
each kernel's name, which names its cache files, ends in a digest of all the sources.
"""

from __future__ import annotations

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

from numba import njit

# Every file with a function, a class or a constant that is compiled. The Makefile and the bundle read this.
SOURCES = (
    "kernels.py",
    "analogy/descriptions.py",
    "analogy/mapping.py",
    "curation/evidence/arrays.py",
    "curation/evidence/neighbours.py",
    "curation/evidence/traits.py",
    "retrieval/arrays.py",
    "retrieval/assignment.py",
    "retrieval/astar.py",
    "retrieval/relaxation.py",
)
_DIGEST = hashlib.sha256(
    b"".join((Path(__file__).parent / name).read_bytes() for name in SOURCES)
).hexdigest()

F = TypeVar("F", bound=Callable[..., object])


def kernel(function: F, **options: Any) -> F:
    """Return the function, compiled to run without the GIL. `options` are numba's."""
    function.__qualname__ += f"_{_DIGEST[:10]}"
    return cast(F, njit(function, cache=True, nogil=True, **options))


def is_cached(compiled: Any) -> bool:
    """Whether a kernel can run without the seconds that compiling it takes."""
    return any(Path(compiled.stats.cache_path).glob(f"*{compiled.py_func.__qualname__}*"))
