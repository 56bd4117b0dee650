"""The procedure editor's speed: python -m tests.benchmarks.editor

Run it on a display (xvfb-run will do). Every time includes painting the result. The procedures are the
example's steps, end to end, so that many of them have faults to word. The baseline is a bare QTextEdit.

The steps that are read by meaning are the example's too, with another first word. A reading is timed from the
end of the pause in typing, and its baseline is the commit at that moment, with its painting.
"""

import shutil
import tempfile
from functools import partial
from itertools import cycle, pairwise, product
from pathlib import Path
from statistics import median
from time import perf_counter

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QTextEdit

from marshal_app.ui.session.selection import Caret
from marshal_app.ui.shell.settings import WindowSettings
from marshal_app.ui.shell.window import Window
from marshal_core.authoring.lines import flattened, nested
from marshal_core.model.changes import SetProcedure
from marshal_core.model.procedures import Basis, Procedure, StepKind, outline
from marshal_resources import example_folder
from tests.benchmarks.window import application, idle, report, timed

PAUSE_MS = 450  # just short of the editor's own, so that the commit can be timed
SENTENCE = "Flight engineer 1 fetches ratchet 2 from the lab toolbox"
VERBS = {
    "Fetch": ("Grab", "Collect", "Pick up"),
    "Go": ("Head over", "Float", "Proceed"),
    "Open": ("Swing open", "Undo"),
    "Close": ("Shut", "Seal"),
    "Remove": ("Take out", "Pull"),
    "Install": ("Fit", "Mount"),
    "Stow": ("Put away", "Return"),
    "Verify": ("Make sure", "Double-check"),
}


def spread(times):
    return f"{median(times):.1f} ms (slowest {max(times):.0f} ms)"


def of_length(ontology, length):
    plain = [p for _, p in sorted(ontology.procedures.items()) if not p.parameters]
    lines = (line for p in cycle(plain) for line in flattened(p.steps) if line.step.kind is not StepKind.CALL)
    return Procedure(f"{length} steps", steps=nested([next(lines) for _ in range(length)]))


def keystrokes(editor):
    return [timed(partial(QTest.keyClicks, editor, letter)) for letter in SENTENCE]


def bare(text):
    editor = QTextEdit()
    editor.setPlainText(text)
    editor.resize(460, 570)
    editor.show()
    idle(100)
    times = keystrokes(editor)
    editor.close()
    return spread(times)


def edit(window, length):
    session, editor = window.files.session, window.bench.screens[0].document.editor
    session.do("Write", [SetProcedure(name := f"steps_{length}", of_length(session.ontology, length))])
    report(f"Open {length} steps", f"{timed(partial(session.reveal, Caret(name))):.0f} ms", "250 ms")
    idle(500)
    times = {"Keystroke": [], "Link and complete": [], "Commit": [], "Enter": [], "Down": [], "Undo": []}

    def key(what, *keys):
        times[what].append(timed(partial(QTest.keyClick, editor.view, *keys)))
        idle(150)

    for tenth in (1, 5, 9):
        editor.view.go(editor.view.rows[length * tenth // 10].place)
        key("Enter", Qt.Key.Key_Return)
        for letter in SENTENCE:
            times["Keystroke"].append(timed(partial(QTest.keyClicks, editor.view, letter)))
            times["Link and complete"].append(timed(editor.preview))
        times["Commit"].append(timed(editor.flush))
        window.bench.screens[0].document.input.completions.dismiss()
        key("Down", Qt.Key.Key_Down)
        key("Undo", Qt.Key.Key_Z, Qt.KeyboardModifier.ControlModifier)
    for what, measured in times.items():
        baseline = bare(editor.view.toPlainText()) if what == "Keystroke" else ""
        report(f"{what}, {length} steps", spread(measured), "16 ms" if baseline else "100 ms", baseline)


def own_words(ontology):
    """All different, so that none is read from the cache."""
    texts = (step.text for _, p in sorted(ontology.procedures.items()) for _, step in outline(p.steps))
    parts = [text.partition(" ") for text in dict.fromkeys(texts)]
    return [
        f"{VERBS[verb][choice]} {rest}{ending}"
        for ending, choice, (verb, _, rest) in product(("", " now", " next"), range(3), parts)
        if choice < len(VERBS.get(verb, ()))
    ]


def until_read(editor):
    """The gaps between the window's frames, until no step is being read."""
    loop, timer, times = QEventLoop(), QTimer(interval=1), [perf_counter()]

    def frame():
        times.append(perf_counter())
        if not editor.session.reader.awaited(editor.name):
            loop.quit()

    timer.timeout.connect(frame)
    timer.start()
    loop.exec()
    timer.stop()
    return [1000 * (later - earlier) for earlier, later in pairwise(times)]


def assumed(editor):
    return sum(row.step.basis is Basis.ASSUMED for row in editor.view.rows)


def read(window, length, texts):
    session, editor = window.files.session, window.bench.screens[0].document.editor
    session.reveal(Caret(f"steps_{length}"))
    commits, readings = [], []
    for tenth, text in enumerate(texts):
        editor.view.go(editor.view.rows[length * tenth // len(texts)].place)
        QTest.keyClick(editor.view, Qt.Key.Key_Return)
        idle(300)
        QTest.keyClicks(editor.view, text)
        idle(PAUSE_MS)
        commits.append(timed(editor.flush))
        readings.append(commits[-1] + timed(partial(until_read, editor)))
        window.bench.screens[0].document.input.completions.dismiss()
    what = f"Reading after the pause, {length} steps ({assumed(editor)} of {len(texts)} assumed)"
    report(what, spread(readings), "100 ms", spread(commits))
    editor.view.go(editor.view.rows[0].place)
    confirmations = [timed(partial(QTest.keyClick, editor.view, Qt.Key.Key_F9)) for _ in texts]
    report(f"Confirm, {length} steps", spread(confirmations), "100 ms")


def paste(window, texts):
    session, editor = window.files.session, window.bench.screens[0].document.editor
    session.do("Write", [SetProcedure("pasted", Procedure("Pasted"))])
    session.reveal(Caret("pasted"))
    QApplication.clipboard().setText("\n".join(f"{n}. {text}" for n, text in enumerate(texts, 1)))
    idle(500)
    gaps = [timed(editor.view.paste), *until_read(editor)]
    report(
        f"Paste and read {len(texts)} steps ({assumed(editor)} assumed)", f"{sum(gaps) / 1000:.1f} s", "4 s"
    )
    report("Longest frame meanwhile", f"{max(gaps):.0f} ms", "100 ms")


def search(window, count):
    session, sidebar = window.files.session, window.bench.screens[0].sidebar
    steps = of_length(session.ontology, 30).steps
    session.do("Write", [SetProcedure(f"job_{n}", Procedure(f"Job {n}", steps=steps)) for n in range(count)])
    idle(500)
    times = [timed(partial(sidebar.search.setText, "job 4321"[:typed])) for typed in range(1, 9)]
    report(f"Search {count:,} procedures", spread(times), "100 ms")


def main():
    app = application()
    with tempfile.TemporaryDirectory() as scratch:
        WindowSettings.file = staticmethod(lambda: Path(scratch) / "preferences.json")
        window = Window()
        window.resize(1280, 720)
        window.show()
        window.activateWindow()
        window.files.open([shutil.copytree(example_folder(), Path(scratch) / "station")])
        while not window.files.session.settled:
            idle(100)
        print("| what | measured | target | baseline |\n| --- | --- | --- | --- |")
        texts = own_words(window.files.session.ontology)
        edit(window, 30)
        window.activateWindow()
        read(window, 30, texts[500:510])
        edit(window, 500)
        window.activateWindow()
        read(window, 500, texts[510:520])
        paste(window, texts[:500])
        search(window, 10_000)
        window.leave()
    app.quit()


if __name__ == "__main__":
    main()
