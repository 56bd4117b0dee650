"""Similar procedures through the window: python -m tests.benchmarks.similar_window CORPUS [LIBRARY...]

Run it on a display (xvfb-run will do). A time runs from the key or the click to the painted result.
The 10,000 procedures are the corpus's three libraries again and again, with steps dropped and swapped at random.
"""

import random
import sys
import tempfile
from collections import Counter, defaultdict
from itertools import cycle, islice, pairwise
from pathlib import Path
from statistics import fmean, median
from time import perf_counter

from msgspec import structs
from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from marshal_app.ui.library.comparing import Comparing
from marshal_app.ui.library.enquiry import Enquiry
from marshal_app.ui.procedures.caret import Caret
from marshal_app.ui.shell.preferences import Preferences
from marshal_app.ui.shell.window import Window
from marshal_core.assistant.consulting import Consultant
from marshal_core.assistant.messages import AskCategory, AskPrecedents
from marshal_core.authoring.next_steps import Forecaster
from marshal_core.formats.cases import read_cases
from marshal_core.model.advice import Portrait
from marshal_core.model.changes import SetProcedure
from marshal_core.model.procedures import REMARKS, Procedure, outline
from marshal_core.retrieval.unnesting import procedure_of
from marshal_core.workspace.workspace import Workspace
from marshal_resources import example_folder
from tests.benchmarks.window import report, timed

LIBRARIES = ("myfixit", "xwlp", "rapidminer")
TRIALS = 12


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
    return [step for _, step in outline(procedure.steps) if step.kind not in REMARKS and step.text]


def through_the_window(library, folder):
    window = Window()
    window.resize(1280, 720)
    window.show()
    window.activateWindow()
    window.files.open([folder])
    session, screens = window.files.session, {screen.title: screen for screen in window.bench.screens}
    enquiry, procedures = Enquiry.of(session), session.ontology.procedures
    names = random.Random(1).sample(sorted(n for n, p in procedures.items() if len(deeds(p)) > 2), TRIALS)
    answers = []
    session.answered.connect(answers.append)

    def answered(act):
        return timed(lambda: (act(), until(lambda: enquiry.current)))

    def curation():
        answers.clear()
        session.assistant.send(AskCategory("pump"))
        return timed(lambda: until(lambda: any(isinstance(answer, Portrait) for answer in answers)))

    start, waits = perf_counter(), []
    curation()
    while not enquiry.current:
        waits.append(curation())
        QTimer.singleShot(100, (pause := QEventLoop()).quit)
        pause.exec()
    report(f"{library}: first answer after opening", f"{perf_counter() - start:.1f} s")
    editor, fragments, wholes, proven = screens["Procedures"].document.editor, [], [], 0
    for name in names:
        session.do(
            "Fragment",
            [
                SetProcedure(
                    "mine",
                    Procedure(
                        steps=tuple(structs.replace(s, children=()) for s in deeds(procedures[name])[1:3])
                    ),
                )
            ],
        )
        answered(lambda: session.reveal(Caret("mine", (1,))))
        fragments.append(
            timed(
                lambda: (
                    QTest.keyClick(editor, Qt.Key.Key_S),
                    editor.glance(),
                    until(lambda: enquiry.current),
                )
            )
        )
        session.settling.emit()
        wholes.append(answered(lambda name=name: session.reveal(Caret(name, (0,)))))
        proven += enquiry.answer.proven
    target = "500 ms" if library.isdecimal() else "250 ms for the search"
    report(f"{library}: a key in a fragment of two steps, to the panel", spread(fragments), target)
    report(
        f"{library}: a whole procedure, to the panel",
        f"{spread(wholes)}, {proven} of {TRIALS} proven",
        target,
    )

    def compare(name):
        dialog = Comparing(window, session, name, names[0], None)
        dialog.show()
        QApplication.processEvents()
        dialog.deleteLater()

    report(f"{library}: a comparison", spread([timed(lambda name=name: compare(name)) for name in names]))
    shelf = screens["Library"]
    report(f"{library}: the Library screen", f"{timed(lambda: window.bench.go(shelf)):.0f} ms")
    seconds = timed(lambda: until(lambda: shelf.survey)) / 1000
    found = f"{len(shelf.survey.clusters)} clusters, {len(shelf.survey.twins)} near-duplicates"
    report(f"{library}: its survey, in the background", f"{seconds:.1f} s ({found})")
    keys = [timed(lambda key=key: QTest.keyClicks(shelf.query, key)) for key in "remove cover"]
    report(f"{library}: a key in its search", spread(keys), "100 ms")
    idle = spread([curation() for _ in range(5)])
    report(
        f"{library}: a curator's question while the library is indexed",
        spread(waits or [0]),
        "",
        f"{idle} when idle",
    )
    window.leave()
    window.deleteLater()


def suggestions(library, ontology):
    """How often the very next step, word for word, is among three, in procedures left out of the library."""
    rng, names = random.Random(2), sorted(ontology.procedures)
    unseen = [ontology.procedures.pop(name) for name in rng.sample(names, min(len(names) // 5, 50))]
    consultant, after = Consultant(ontology), defaultdict(Counter)
    consultant.forecaster = Forecaster(consultant.holdings.graphs())
    for first, then in (pair for p in ontology.procedures.values() for pair in pairwise(deeds(p))):
        after[first.text][then.text] += 1
    hits = []
    for procedure in unseen:
        steps = [structs.replace(step, children=()) for step in deeds(procedure)]
        for count in rng.sample(
            range(2, max(len(steps), 2)), min(max(len(steps) - 2, 0), 200 // len(unseen))
        ):
            draft = Procedure(procedure.title, steps=tuple(steps[:count]))
            answer, right = (
                consultant.precedents(AskPrecedents("", writing=True, draft=draft)),
                steps[count].text,
            )
            bigram = [text for text, _ in after[steps[count - 1].text].most_common(3)]
            hits.append((right in [step.loan.step.text for step in answer.next_steps], right in bigram))
    ours, baseline = (fmean(column) for column in zip(*hits, strict=True))
    report(
        f"{library}: the next step's very words, top 3, of {len(hits)}",
        f"{ours:.2f}",
        "",
        f"{baseline:.2f} (bigram)",
    )


def main(corpus, libraries):
    QApplication([])
    print("| what | figure | target | baseline |\n|---|---|---|---|")
    for library in libraries or ("example", "myfixit", "xwlp", "10000"):
        with tempfile.TemporaryDirectory() as scratch:
            Preferences.file = staticmethod(lambda: Path(scratch, "window.json"))
            workspace = workspace_for(corpus, library)
            workspace.save_as(Path(scratch, library))
            through_the_window(library, Path(scratch, library))
            if not library.isdecimal():
                suggestions(library, workspace.ontology)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
