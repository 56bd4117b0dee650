"""Have numba compile and cache every kernel, by using each on the example: compile_kernels.py MARSHAL."""

from __future__ import annotations

import subprocess
import sys
from pathlib import Path

from marshal_resources import example_folder

PROCEDURE = "replace_cold_loop_pump"
ERRANDS = (
    ["check"],
    ["classify", "--similarity", "structure"],
    ["similar", "--to", PROCEDURE],
)


def compile_kernels(marshal: Path) -> None:
    for errand in ERRANDS:
        run(marshal, *errand, example_folder())


def run(marshal: Path, *arguments: str | Path) -> str:
    """Status 1 only says that there was something to report."""
    done = subprocess.run([marshal, *arguments], stdout=subprocess.PIPE, errors="replace", check=False)
    if done.returncode not in (0, 1) or not done.stdout:
        sys.exit(f"marshal {arguments[0]} failed with status {done.returncode}.")
    return done.stdout


if __name__ == "__main__":
    compile_kernels(Path(sys.argv[1]))
