"""Similar procedures through the window: python -m tests.benchmarks.similar_window CORPUS [LIBRARY...]

Run it on a display (xvfb-run will do). A time runs from the key or the click to the painted result.
The 10,000 procedures are the corpus's three libraries repeated, with steps dropped and swapped at random.
"""

import random
import sys
import tempfile
from collections import Counter, defaultdict
from functools import partial
from itertools import cycle, islice, pairwise
from pathlib import Path
from statistics import fmean, median
from time import perf_counter

from msgspec import structs
from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from marshal_app.ui.panels.library.comparisons import ComparisonDialog
from marshal_app.ui.panels.library.precedents import PrecedentSearch
from marshal_app.ui.session.selection import Caret
from marshal_app.ui.shell.settings import WindowSettings
from marshal_app.ui.shell.window import Window
from marshal_core.assistant.messages import AskCategory, AskPrecedents
from marshal_core.assistant.precedents import PrecedentFinder
from marshal_core.authoring.reuse.forecast import Forecaster
from marshal_core.formats.cases import read_cases
from marshal_core.model.advice import Portrait
from marshal_core.model.changes import SetNote, SetProcedure
from marshal_core.model.names import Kind, Ref
from marshal_core.model.procedures import REMARKS, Procedure, outline
from marshal_core.model.records import Note
from marshal_core.retrieval.nesting import procedure_of
from marshal_core.workspace.workspace import Workspace
from marshal_resources import example_folder
from tests.benchmarks.window import application, idle, report, timed

LIBRARIES = ("myfixit", "xwlp", "rapidminer")
TRIALS = 12
LONGEST_REST_SECONDS = 3


def imported(corpus, library):
    cases = read_cases(corpus / "procedures" / library / "cases.jsonl")
    return {f"{library}_{number}": procedure_of(case) for number, case in enumerate(cases)}


def varied(procedures, count):
    rng = random.Random(0)
    for number, procedure in enumerate(islice(cycle(procedures), count)):
        steps = [step for step in procedure.steps if rng.random() > 0.15] or list(procedure.steps)
        a, b = (rng.randrange(len(steps)) for _ in "ab")
        steps[a], steps[b] = steps[b], steps[a]
        yield (
            f"p{number}",
            structs.replace(procedure, title=f"{procedure.title} {number}", steps=tuple(steps)),
        )


def workspace_for(corpus, library):
    workspace = Workspace.open([example_folder()])
    if library != "example":
        workspace.ontology.procedures.clear()
        every = [p for name in LIBRARIES for p in imported(corpus, name).values() if p.steps]
        workspace.ontology.procedures.update(
            varied(every, int(library)) if library.isdecimal() else imported(corpus, library)
        )
    return workspace


def until(done):
    loop, timer = QEventLoop(), QTimer(interval=2)
    timer.timeout.connect(lambda: loop.quit() if done() else None)
    timer.start()
    loop.exec()


def spread(times):
    return f"{median(times):.0f} ms (worst {max(times):.0f})"


def deeds(procedure):
    steps = (step for _, step in outline(procedure.steps) if step.kind not in REMARKS and step.text)
    return [structs.replace(step, children=()) for step in steps]


class Trial:
    def __init__(self, library, folder):
        self.library, self.window, self.answers = library, Window(), []
        self.window.resize(1280, 720)
        self.window.show()
        self.window.files.open([folder])
        self.window.activateWindow()
        QTest.qWaitForWindowActive(self.window)
        self.session = session = self.window.files.session
        self.screens = {screen.title: screen for screen in self.window.bench.screens}
        self.precedents, self.procedures = PrecedentSearch.of(session), session.ontology.procedures
        usable = sorted(name for name, procedure in self.procedures.items() if len(deeds(procedure)) > 2)
        self.names = random.Random(1).sample(usable, TRIALS)
        session.answered.connect(self.answers.append)

    def run(self):
        for part in (self.opening, self.writing, self.comparing, self.browsing):
            part()
        self.window.leave()
        self.window.deleteLater()

    def report(self, what, *figures):
        report(f"{self.library}: {what}", *figures)

    def answered(self, act, *arguments):
        precedents, before = self.precedents, self.precedents.answer
        return timed(
            lambda: (act(*arguments), until(lambda: precedents.answer is not before and precedents.current))
        )

    def rest(self):
        """In a large library the search for slips outlasts any pause in writing."""
        deadline = perf_counter() + LONGEST_REST_SECONDS
        until(lambda: self.session.settled or perf_counter() > deadline)

    def curation(self):
        self.answers.clear()
        self.session.assistant.send(AskCategory("pump"))
        return timed(lambda: until(lambda: any(isinstance(answer, Portrait) for answer in self.answers)))

    def opening(self):
        start, busy = perf_counter(), []
        self.session.reveal(Caret(self.names[0], (0,)))
        self.curation()
        while not (busy and self.precedents.current):
            busy.append(self.curation())
            idle(100)
        self.report("first answer after opening", f"{perf_counter() - start:.1f} s")
        self.rest()
        later = spread([self.curation() for _ in range(5)])
        self.report("a curator's question while the library is indexed", spread(busy), "", f"{later} later")

    def key(self):
        editor = self.screens["Procedures"].document.editor
        QTest.keyClick(editor.view, Qt.Key.Key_S)
        assert editor.view.hasFocus(), "The window needs the keyboard."
        editor.preview()

    def writing(self):
        session, calm, busy, wholes, proven = self.session, [], [], [], 0
        for name in self.names:
            fragment = Procedure(steps=tuple(deeds(self.procedures[name])[1:3]))
            session.do("Fragment", [SetProcedure("mine", fragment)])
            self.answered(session.reveal, Caret("mine", (1,)))
            calm.append(self.answered(self.key))
            session.do("Define", [SetNote(Ref(Kind.INSTANCE, "valve_7"), Note(definition=name))])
            until(lambda: session.progress.activity or session.settled)
            busy.append(self.answered(self.key))
            self.rest()
            session.flush()
            wholes.append(self.answered(session.reveal, Caret(name, (0,))))
            proven += self.precedents.answer.proven
        target = "500 ms" if self.library.isdecimal() else "250 ms for the search"
        self.report("a key in a fragment of two steps, to the panel", spread(calm), target)
        self.report("the same while the ontology is analysed", spread(busy), target)
        self.report(
            "a whole procedure, to the panel", f"{spread(wholes)}, {proven} of {TRIALS} proven", target
        )

    def comparing(self):
        def compare(name):
            dialog = ComparisonDialog(self.window, self.session, name, self.names[0], None)
            dialog.show()
            QApplication.processEvents()
            dialog.deleteLater()

        self.report("a comparison", spread([timed(partial(compare, name)) for name in self.names]))

    def browsing(self):
        screen = self.screens["Library"]
        self.report("the Library screen", f"{timed(lambda: self.window.bench.go(screen)):.0f} ms")
        seconds = timed(lambda: until(lambda: screen.survey)) / 1000
        found = f"{len(screen.survey.clusters)} clusters, {len(screen.survey.twins)} near-duplicates"
        self.report("its survey, in the background", f"{seconds:.1f} s ({found})")
        keys = [timed(partial(QTest.keyClicks, screen.query, key)) for key in "remove cover"]
        self.report("a key in its search", spread(keys), "100 ms")


def suggestions(library, ontology):
    """How often the very next step, word for word, is among three, in procedures left out of the library."""
    rng, names = random.Random(2), sorted(ontology.procedures)
    unseen = [ontology.procedures.pop(name) for name in rng.sample(names, min(len(names) // 5, 50))]
    finder, after = PrecedentFinder(ontology), defaultdict(Counter)
    finder.forecaster = Forecaster(finder.index.graphs())
    for first, then in (pair for p in ontology.procedures.values() for pair in pairwise(deeds(p))):
        after[first.text][then.text] += 1
    hits, known = [], {step.text for p in ontology.procedures.values() for step in deeds(p)}
    for procedure in unseen:
        steps = deeds(procedure)
        for count in rng.sample(
            range(2, max(len(steps), 2)), min(max(len(steps) - 2, 0), 200 // len(unseen))
        ):
            draft = Procedure(procedure.title, steps=tuple(steps[:count]))
            answer, right = (
                finder.precedents(AskPrecedents("", writing=True, draft=draft)),
                steps[count].text,
            )
            bigram = [text for text, _ in after[steps[count - 1].text].most_common(3)]
            hits.append(
                (
                    right in [step.borrowed.step.text for step in answer.next_steps],
                    right in bigram,
                    right in known,
                )
            )
    ours, baseline, ceiling = (fmean(column) for column in zip(*hits, strict=True))
    report(
        f"{library}: the next step's very words, top 3, of {len(hits)}",
        f"{ours:.3f} ({ceiling:.2f} are in the library at all)",
        "",
        f"{baseline:.3f} (bigram)",
    )


def main(corpus, libraries):
    application()
    print("| what | figure | target | baseline |\n|---|---|---|---|")
    for library in libraries or ("example", "myfixit", "xwlp", "10000"):
        with tempfile.TemporaryDirectory() as scratch:
            WindowSettings.file = staticmethod(lambda: Path(scratch, "window.json"))
            workspace = workspace_for(corpus, library)
            workspace.save_as(Path(scratch, library))
            Trial(library, Path(scratch, library)).run()
            if not library.isdecimal():
                suggestions(library, workspace.ontology)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
