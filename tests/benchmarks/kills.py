"""Kill the real window 200 times while it edits and saves. The tests do the same without a window.

python -m tests.benchmarks.kills
"""

import os
import random
import tempfile
from pathlib import Path

from PySide6.QtWidgets import QApplication

from marshal_app.ui.shell.window import Window
from tests.killing import kill_once, work
from tests.ui.user import DOMAIN, PROBLEM


def windowed(folder, state, seed, reports):
    os.environ.update(MARSHAL_STATE=state, XDG_CONFIG_HOME=state, QT_QPA_PLATFORM="offscreen")
    app = QApplication(["Marshal"])
    (window := Window()).show()
    window.files.open([folder])
    work(window.files.session.workspace, window.files.save, random.Random(seed), reports, app.processEvents)


def main():
    from tests.benchmarks import kills  # So that the children know `windowed` by its module's name.

    with tempfile.TemporaryDirectory() as scratch:
        os.environ["MARSHAL_STATE"] = scratch
        (folder := Path(scratch, "plant")).mkdir()
        (folder / "domain.pddl").write_text(DOMAIN)
        (folder / "problem.pddl").write_text(PROBLEM)
        during = sum(kill_once(kills.windowed, folder, seed, 0.25) for seed in range(200))
    print(f"200 kills, {during} of them during a save: no file was damaged, and no completed step lost.")


if __name__ == "__main__":
    main()
