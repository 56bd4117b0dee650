"""The window's speed: python -m tests.benchmarks.window CORPUS_PATH

Run it on a display (xvfb-run will do). Every time includes painting the result.
"""

import subprocess
import sys
import tempfile
from functools import partial
from importlib.util import find_spec
from itertools import pairwise
from pathlib import Path
from statistics import median
from time import perf_counter

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QApplication

from marshal_app.ui.app import Application
from marshal_app.ui.session.session import Session
from marshal_app.ui.shell.settings import WindowSettings
from marshal_app.ui.shell.window import Window
from marshal_core.model.advice import Settings, Suggestion
from marshal_core.model.changes import Recategorise, RemoveFact
from marshal_core.model.facts import Fact
from marshal_core.model.names import Kind, Ref
from marshal_core.model.ontology import Ontology, difference
from marshal_core.text import units
from marshal_core.text.name_index import NameIndex
from marshal_core.workspace.workspace import Workspace

SOURCES = {"iss-eva": ("ontologies/iss-eva", 100), "brick-mortar": ("large/brick-mortar", 500)}

# Runs some code, and ends as soon as a window has been painted.
FIRST_PAINT = """
import os, sys
from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtWidgets import QApplication, QMainWindow
class Watch(QObject):
    def eventFilter(self, watched, event):
        if event.type() is QEvent.Type.Paint:
            QTimer.singleShot(0, lambda: os._exit(0))
        return False
show = QMainWindow.show
QMainWindow.show = lambda window: (window.installEventFilter(Watch(window)), show(window))
"""
MARSHAL = "from marshal_app.__main__ import main; sys.argv = ['marshal']; main()"
BARE = "app = QApplication([]); window = QMainWindow(); window.show(); app.exec()"


def application():
    """Qt's, with the workers and the units library started as the program starts them."""
    # A new process imports the main module again, unless that is a package's. A benchmark's would load Qt.
    sys.modules["__main__"].__spec__ = find_spec("marshal_app.__main__")
    units.warm()
    return Application()


def report(what, figure, target="", baseline=""):
    print(f"| {what} | {figure} | {target} | {baseline} |", flush=True)


def timed(work):
    start = perf_counter()
    work()
    QApplication.processEvents()
    return 1000 * (perf_counter() - start)


def idle(milliseconds):
    loop = QEventLoop()
    QTimer.singleShot(milliseconds, loop.quit)
    loop.exec()


def time_to_show(code):
    command = [sys.executable, "-c", FIRST_PAINT + code]
    return median(timed(lambda: subprocess.run(command, check=True, timeout=60)) for _ in range(5)) / 1000


def frames(window, done):
    """The gaps between frames while the instance table scrolls, until `done`."""
    loop, timer, times = QEventLoop(), QTimer(interval=16, timerType=Qt.TimerType.PreciseTimer), []
    window.bench.go(window.bench.screens[1])
    bar = window.bench.current.table.list.verticalScrollBar()

    def frame():
        bar.setValue((bar.value() + 40) % (bar.maximum() + 1))
        times.append(perf_counter())
        if done(len(times)):
            loop.quit()

    timer.timeout.connect(frame)
    timer.start()
    loop.exec()
    timer.stop()
    return [1000 * (later - earlier) for earlier, later in pairwise(times)]


def smoothness(gaps):
    share = sum(gap <= 50 for gap in gaps) / len(gaps)
    return f"{share:.1%} of {len(gaps)} (longest {max(gaps):.0f} ms)"


def freshness(window):
    """From an edit of the selected instance to its new suggestions."""
    session, loop, times = window.files.session, QEventLoop(), []
    session.answered.connect(lambda answer: isinstance(answer, Suggestion) and loop.quit())
    names = sorted(name for name in session.ontology.instances if session.ontology.facts_about(name))
    for name in names[:: len(names) // 20]:
        session.reveal(Ref(Kind.INSTANCE, name))
        loop.exec()
        fact = min(session.ontology.facts_about(name), key=Fact.sort_key)
        times.append(timed(lambda fact=fact: (session.do("Edit", [RemoveFact(fact)]), loop.exec())))
        # As a curator would, so that some edits come while the analysis settles.
        idle(400)
    return f"{median(times):.0f} ms (slowest {max(times):.0f} ms)"


def enlarged(ontology, size):
    """Copies of the instances and their facts, under the same schema."""
    big = Ontology(dict(ontology.categories), predicates=dict(ontology.predicates))
    while len(big.instances) < size:
        mark = f"_copy{len(big.instances)}"
        big.instances |= {name + mark: categories for name, categories in ontology.instances.items()}
        for predicate, args in ontology.facts:
            big.facts[Fact(predicate, tuple(a + mark if isinstance(a, str) else a for a in args))] = True
    return big


def at_scale(window, folder):
    small, workspace = window.files.session.ontology, Workspace.create(folder)
    workspace.ontology.apply(difference(workspace.ontology, enlarged(small, 200_000)))
    figures = [browsing(window)]
    window.files.switch(session := Session(workspace, NameIndex(workspace.ontology), Settings()))
    figures.append(browsing(window))
    for what, figure in figures[1].items():
        baseline = f"{figures[0][what]:.0f} ms at {len(small.instances):,} instances"
        report(
            f"{what}, {len(session.ontology.instances):,} instances", f"{figure:.0f} ms", "100 ms", baseline
        )


def browsing(window):
    session, screen = window.files.session, window.bench.screens[1]
    table, bar = screen.table, screen.table.list.verticalScrollBar()
    session.pause()
    window.bench.go(screen)
    screen.tree.go(None)
    idle(5000)  # for the analyser to take delivery of the ontology
    name, category = max(session.ontology.instances), min(session.names.sizes)
    queries = [name[:length] for length in range(9)]
    return {
        "Slowest key of a search": max(timed(partial(table.search.setText, q)) for q in [*queries, ""]),
        "Slowest jump of the scroll bar": max(
            timed(partial(bar.setValue, bar.maximum() * n // 20)) for n in range(21)
        ),
        "Going to an instance": timed(partial(session.reveal, Ref(Kind.INSTANCE, name))),
        "Moving an instance": timed(partial(session.do, "Move", [Recategorise(name, (), (category,))])),
    }


def main(corpus, scratch):
    WindowSettings.file = staticmethod(lambda: scratch / "preferences.json")
    app = application()
    print("| what | measured | target | baseline |\n| --- | --- | --- | --- |")
    report(
        "Time to show",
        f"{time_to_show(MARSHAL):.2f} s",
        "1.5 s",
        f"{time_to_show(BARE):.2f} s, a bare Qt window",
    )
    window = Window()
    window.resize(1280, 720)
    window.show()
    for name, (folder, target) in SOURCES.items():
        window.leave()
        opening = timed(partial(window.files.open, [corpus / folder / "source"]))
        start, session = perf_counter(), window.files.session
        busy = frames(window, lambda _, session=session: session.settled)
        report(f"Open {name}, then analyse it", f"{opening / 1000:.1f} s, {perf_counter() - start:.1f} s")
        calm = frames(window, lambda count: count > 120)
        report(
            f"Frames within 50 ms while {name} is analysed",
            smoothness(busy),
            "99%",
            f"{smoothness(calm)} when idle",
        )
        report(f"Fresh suggestions after an edit of {name}", freshness(window), f"{target} ms")
    at_scale(window, scratch / "large")
    window.leave()
    app.quit()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]), Path(scratch))
