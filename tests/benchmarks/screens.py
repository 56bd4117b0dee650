"""Every screen, cold and warm, on small and large workspaces: python -m tests.benchmarks.screens CORPUS

Run it on a display (xvfb-run will do). Each workspace has a process of its own, and times include painting.
The large library is the example with 10,000 procedures and 2,000 runs.
"""

import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path
from time import perf_counter

from marshal_app.ui.shell.settings import WindowSettings
from marshal_app.ui.shell.window import Window
from marshal_core.model.changes import AddInstance
from marshal_resources import example_folder
from tests.benchmarks.library import large_library
from tests.benchmarks.similar_window import until
from tests.benchmarks.window import application, idle, timed

# The screens that are painted at once, and filled in by the analyser: Insights' figures, and then its map.
AWAITED = {
    "Insights": (lambda screen: screen.insights, lambda screen: screen.map_view.names),
    "Library": (lambda screen: screen.survey,),
}


def visit(bench, screen):
    bench.go(next(other for other in bench.screens if other is not screen and other.title not in AWAITED))
    idle(300)
    return timed(lambda: bench.go(screen))


def tour(title, folder):
    window = Window()
    window.resize(1280, 720)
    window.show()
    start = perf_counter()
    opening = timed(lambda: window.files.open([folder])) / 1000
    session, bench = window.files.session, window.bench
    until(lambda: session.settled)
    print(f"| {title} | open, and analysed | | {opening:.2f}, {perf_counter() - start:.1f} | | |", flush=True)
    cold, filled = {}, {}
    for screen in bench.screens:
        start, cold[screen], filled[screen] = perf_counter(), timed(partial(bench.go, screen)), []
        for arrived in AWAITED.get(screen.title, ()):
            until(partial(arrived, screen))
            filled[screen].append(f"{perf_counter() - start:.1f}")
        idle(300)
    warm = {screen: visit(bench, screen) for screen in bench.screens}
    session.do("Add", [AddInstance("one_more_thing", ())])
    until(lambda: session.settled)
    for screen in bench.screens:
        first = f"{cold[screen]:.0f} | {', '.join(filled[screen])}"
        print(f"| {title} | {screen.title} | {first} | {warm[screen]:.0f} | {visit(bench, screen):.0f} |")
    session.undo()
    window.leave()


def main(corpus):
    print("| workspace | screen | cold, ms (target 100) | complete, s | warm, ms | after an edit, ms |")
    print("|---|---|---|---|---|---|", flush=True)
    with tempfile.TemporaryDirectory() as scratch:
        for title, folder in (
            ("example", example_folder()),
            ("iss-eva", corpus / "ontologies/iss-eva/source"),
            ("brick-mortar", corpus / "large/brick-mortar/source"),
            ("large library", large_library(Path(scratch, "library"))),
        ):
            subprocess.run([sys.executable, "-m", __spec__.name, title, folder], check=True)


if __name__ == "__main__":
    if len(sys.argv) == 2:
        main(Path(sys.argv[1]))
    else:
        with tempfile.TemporaryDirectory() as home:
            WindowSettings.file = staticmethod(lambda: Path(home, "window.json"))
            app = application()
            tour(sys.argv[1], Path(sys.argv[2]))
