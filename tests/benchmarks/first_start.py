"""From the very first launch to suggested categories: python -m tests.benchmarks.first_start CORPUS

Run it on a display (xvfb-run will do). After pip there are no compiled kernels; a bundle comes with them.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path
from time import perf_counter

from marshal_resources import example_folder

LAUNCH = """
import sys
from pathlib import Path
from PySide6.QtWidgets import QApplication
from marshal_app.ui.app import run
from marshal_app.ui.session.session import Session
def watch(session, *args, start=Session.__init__):
    start(session, *args)
    session.found.connect(lambda: heard(session))
def heard(session):
    if any(f.kind in ("uncategorised", "miscategorised") for f in session.queue.findings.values()):
        print("suggested", flush=True)
    if session.settled:
        print("settled", flush=True)
        QApplication.closeAllWindows()
Session.__init__ = watch
run([Path(sys.argv[1])])
"""


def launch(folder, compiled):
    with tempfile.TemporaryDirectory() as home:
        fresh = ["XDG_CONFIG_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME"] + ["NUMBA_CACHE_DIR"] * (not compiled)
        command, start, seconds = [sys.executable, "-c", LAUNCH, folder], perf_counter(), {}
        environment = os.environ | dict.fromkeys(fresh, home)
        with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as window:
            for line in window.stdout:
                seconds.setdefault(line.strip(), perf_counter() - start)
    return seconds


def main(corpus):
    print("| workspace | kernels | first suggestions, s (target 5) | settled, s |\n|---|---|---|---|")
    for title, folder in (("example", example_folder()), ("iss-eva", corpus / "ontologies/iss-eva/source")):
        for compiled in (False, True):
            took, kernels = launch(folder, compiled), "compiled" if compiled else "to compile"
            print(f"| {title} | {kernels} | {took['suggested']:.1f} | {took['settled']:.1f} |", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
