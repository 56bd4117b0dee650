"""A large shop's sizes: python -m tests.benchmarks.scale [window] [commands] [growth] [sheet]

The window and the sheet need a display. A stall is the longest gap between ticks of a 10 ms timer.
"""

import os
import shutil
import tempfile
from argparse import ArgumentParser
from itertools import pairwise
from pathlib import Path
from time import perf_counter

from msgspec import structs
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from marshal_app.ui.shell.settings import WindowSettings
from marshal_app.ui.shell.window import Window
from marshal_core.formats.procedures.text import dumps
from marshal_core.model.changes import AddFact, AddInstance
from marshal_core.model.facts import Fact
from marshal_core.model.names import Kind
from marshal_core.model.procedures import Procedure, Step, StepKind, outline
from marshal_core.model.renaming import Merge
from marshal_core.simulation.checking import assess
from marshal_core.workspace.simulating import world_of
from marshal_core.workspace.workspace import Workspace
from marshal_resources import example_folder
from tests.benchmarks.commands import seconds
from tests.benchmarks.library import large_library
from tests.benchmarks.window import application, idle, report, timed
from tests.helpers.user import answering, click, wait_until


class Stalls:
    def __enter__(self):
        self.ticks = [perf_counter()]
        self._timer = QTimer(interval=10, timeout=lambda: self.ticks.append(perf_counter()))
        self._timer.start()
        return self

    def __exit__(self, *_):
        self._timer.stop()
        self.longest = f"{1000 * max(b - a for a, b in pairwise([*self.ticks, perf_counter()])):.0f} ms"


def new_window(scratch):
    WindowSettings.file = staticmethod(lambda: scratch / "preferences.json")
    WindowSettings(toured=True).store()
    (window := Window()).resize(1280, 720)
    window.show()
    window.activateWindow()
    idle(1000)
    return window


def window(library, scratch):
    shown = new_window(scratch)
    for when in ("first", "again"):
        with Stalls() as stalls:
            opening = timed(lambda: shown.files.open([library]))
            idle(8000)
        report(f"Open the library, {when}", f"{opening / 1000:.1f} s, stall {stalls.longest}", "1 s")
        shown.leave()


def sheet(_, scratch):
    shown, rows = new_window(scratch), (f"part {n},kind {n % 40},room {n % 300},{n}\n" for n in range(20_000))
    (path := scratch / "parts.csv").write_text("name,category,location,mass\n" + "".join(rows), "utf-8")
    shown.files.open([Workspace.create(scratch / "parts").folder])
    idle(1000)

    def confirm():
        wait_until(lambda: QApplication.activeModalWidget().confirm.isEnabled(), 60)
        idle(3000)
        click(QApplication.activeModalWidget().confirm)

    with Stalls() as stalls, answering(confirm):
        shown.files.open([path])
        idle(8000)
    report(
        f"Import 20,000 rows ({len(shown.files.session.ontology.instances):,} instances)",
        f"stall {stalls.longest}",
    )
    shown.files.switch(None)


def commands(library, scratch):
    def both(title, *words):
        report(title, f"{seconds(words):.1f} s first, then {seconds(words):.1f} s", "1 s")

    both("info", "info", library)
    both("export", "export", library, "--procedure", "p7", "--to", scratch / "p7.html")
    asked = (seconds(["similar", library, "--to", name, "--measure", "words"]) for name in ("p7", "p8"))
    report("similar by words, to one and then to another", "{:.1f} s, {:.1f} s".format(*asked), "1 s")
    first = seconds(["validate", library])
    changed = library / "procedures/p7.procedure"
    changed.write_text(f"{changed.read_text('utf-8')}- Tidy up\n", "utf-8")
    report(
        "validate; and after one file changes",
        f"{first:.1f} s; {seconds(['validate', library]):.1f} s",
        "6 s; 1 s",
    )


def growth(_, scratch):
    for size in (500, 2000, 8000):
        old, new = (shutil.copytree(example_folder(), scratch / f"{side}{size}") for side in ("old", "new"))
        for folder, wording in (
            (old, "Wipe shelf {0} of rack {1} with a cloth"),
            (new, "Now clean rack {1}, shelf {0}"),
        ):
            steps = tuple(Step(text=wording.format(n, n % 37)) for n in range(size))
            (folder / "procedures/long.procedure").write_text(dumps(Procedure("Long", steps=steps)), "utf-8")
        report(f"diff of {size:,} reworded steps", f"{seconds(['diff', old, new]):.2f} s, as a process")

        workspace = Workspace.open([old])
        ontology, world = workspace.ontology, world_of(workspace)
        linked = [
            s for p in ontology.procedures.values() for _, s in outline(p.steps) if s.kind is StepKind.ACTION
        ]
        paths = tuple(
            structs.replace(linked[n % len(linked)], text="", actor=f"hand {n}", children=())
            for n in range(size)
        )
        block = Procedure(steps=(Step(StepKind.PARALLEL, children=paths),))
        report(f"a parallel block of {size:,}", f"{timed(lambda w=world, b=block: assess(w, b)):.0f} ms")

        names = [f"spare_{n}" for n in range(size)]
        facts = [AddFact(Fact("stowed_in", (name, "fluid_spares_bag"))) for name in names]
        workspace.history.do("", [*(AddInstance(name, ("ratchet",)) for name in names), *facts])
        merges = [Merge(Kind.INSTANCE, name, names[0]) for name in names[1:]]
        report(
            f"merging {size:,} instances",
            f"{timed(lambda h=workspace.history, m=merges: h.do('', m)):.0f} ms",
        )


if __name__ == "__main__":
    parts = {part.__name__: part for part in (window, commands, growth, sheet)}
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="+", choices=parts)
    parser.add_argument("--library", type=Path, help="one that is made already")
    args, app = parser.parse_args(), application()
    with tempfile.TemporaryDirectory() as made:
        needs_library = not args.library and {"window", "commands"} & set(args.parts)
        library = large_library(Path(made, "library")) if needs_library else args.library
        for name in args.parts:
            (scratch := Path(made, name)).mkdir()
            os.environ["MARSHAL_CACHE"] = str(scratch / "cache")
            parts[name](library, scratch)
