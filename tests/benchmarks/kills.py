"""Kill the real window 200 times while it edits and saves. The tests do the same without a window.

python -m tests.benchmarks.kills
"""

import os
import tempfile
from pathlib import Path

from tests.helpers.killing import kill_once
from tests.helpers.user import DOMAIN, PROBLEM
from tests.helpers.victim import windowed


def main():
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["MARSHAL_STATE"] = scratch
        (folder := Path(scratch, "plant")).mkdir()
        (folder / "domain.pddl").write_text(DOMAIN, "utf-8")
        (folder / "problem.pddl").write_text(PROBLEM, "utf-8")
        during = sum(kill_once(windowed, folder, seed, 0.25) for seed in range(200))
    print(f"200 kills, {during} of them during a save: no file was damaged, and no completed step lost.")


if __name__ == "__main__":
    main()
