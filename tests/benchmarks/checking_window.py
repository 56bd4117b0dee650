"""The speed of the Assistant's page, previews and uses: python -m tests.benchmarks.checking_window

It runs on the example, and on the example with its procedures a hundred times over.
"""

import shutil
import tempfile
from functools import partial
from itertools import pairwise
from pathlib import Path
from statistics import median
from time import perf_counter

from PySide6.QtCore import QEventLoop, QTimer

from marshal_app.ui.panels.assistant.procedure.page import ProcedurePage
from marshal_app.ui.panels.assistant.procedure.world import WorldSection
from marshal_app.ui.panels.impact import ImpactPreview
from marshal_app.ui.panels.usage import UsageDialog
from marshal_app.ui.session.selection import Caret
from marshal_app.ui.shell.settings import WindowSettings
from marshal_app.ui.shell.window import Window
from marshal_core.model.changes import Delete, Recategorise
from marshal_core.model.names import Kind, Ref
from marshal_core.model.procedures import outline
from marshal_core.simulation.checking import assess
from marshal_resources import example_folder
from tests.benchmarks.window import application, idle, report, timed

CHANGES = {
    "deleting a tool": Delete(Kind.INSTANCE, "ratchet_4"),
    "refiling a crew member": Recategorise("flight_engineer_1", add=("spacewalker",)),
}


def library(folder, copies):
    shutil.copytree(example_folder(), folder)
    for file in list(folder.glob("procedures/*.procedure")):
        for copy in range(1, copies):
            shutil.copy(file, file.with_stem(f"{file.stem}_{copy}"))
    return folder


def preview(session, change):
    """The seconds until the verdict, and the longest that the window was kept waiting."""
    loop, timer, times = QEventLoop(), QTimer(interval=1), [perf_counter()]
    impact = ImpactPreview(session, lambda: [change])
    impact.show()

    def tick():
        times.append(perf_counter())
        if not impact.summary.text().endswith("…"):
            loop.quit()

    timer.timeout.connect(tick)
    timer.start()
    loop.exec()
    impact.close()
    return times[-1] - times[0], 1000 * max(later - earlier for earlier, later in pairwise(times))


def measure(window):
    session = window.files.session
    procedures, size = session.ontology.procedures, f"{len(session.ontology.procedures):,} procedures"
    while not session.settled:
        idle(200)
    name = "replace_galley_light"
    session.reveal(Caret(name))
    idle(300)
    page = window.findChild(ProcedurePage)
    world = next(section for section in page.sections if isinstance(section, WorldSection))
    carets = [Caret(name, place) for place, _ in outline(procedures[name].steps)]
    times = [timed(partial(world.follow, caret, procedures[name])) for caret in carets]
    report(f"{size}: the world at a step", f"{median(times):.0f} ms (slowest {max(times):.0f} ms)", "100 ms")
    everything = timed(lambda: [assess(session.checks.world, each) for each in procedures.values()]) / 500
    for what, change in CHANGES.items():
        seconds, stall = preview(session, change)
        figure = f"{seconds:.2f} s (longest stall {stall:.0f} ms)"
        report(
            f"{size}: preview of {what}",
            figure,
            "stall 100 ms",
            f"{everything:.2f} s (twice one check of all)",
        )
    for ref in (Ref(Kind.INSTANCE, "flight_engineer_1"), Ref(Kind.CATEGORY, "item")):
        report(
            f"{size}: uses of {ref.name}",
            f"{timed(partial(UsageDialog, window, session, ref)):.0f} ms",
            "1 s",
        )


def main():
    application()
    print("| what | figure | target | baseline |\n| --- | --- | --- | --- |")
    with tempfile.TemporaryDirectory() as scratch:
        WindowSettings.file = staticmethod(lambda: Path(scratch, "preferences.json"))
        window = Window()
        window.show()
        for copies in (1, 100):
            window.files.open([library(Path(scratch, str(copies)), copies)])
            measure(window)
            window.leave()


if __name__ == "__main__":
    main()
