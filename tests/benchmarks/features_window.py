"""The newer features through the window: python -m tests.benchmarks.features_window CORPUS [INPUT...]

Run it on a display (xvfb-run will do). The inputs are those of `commands`, each with an empty cache at first.
A time runs from the key or the click until the result shows, and a stall is the longest wait for a frame.
"""

import os
import tempfile
from argparse import ArgumentParser
from contextlib import contextmanager
from pathlib import Path
from time import perf_counter

from PySide6.QtWidgets import QApplication, QFileDialog

from marshal_app.ui.session.selection import Caret, LearningStage, NewDocuments
from marshal_app.ui.shell.files import open_documents
from marshal_core.model.changes import SetProcedure
from marshal_core.model.names import Kind, Ref
from marshal_core.model.procedures import Procedure, Step
from marshal_core.workspace.workspace import Workspace
from tests.benchmarks import commands
from tests.benchmarks.scale import Stalls, new_window
from tests.benchmarks.similar_window import until
from tests.benchmarks.window import application, idle
from tests.helpers.user import answering, click, control, front


class Tour:
    def __init__(self, name, window, folder):
        self.name, self.window, self.folder = name, window, folder

    @contextmanager
    def timed(self, title):
        idle(500)
        start = perf_counter()
        with Stalls() as stalls:
            yield
            QApplication.processEvents()
        print(f"| {self.name} | {title} | {perf_counter() - start:.2f} | {stalls.longest} |", flush=True)

    def run(self, title, *scripts):
        """Run a command, and play a script in each of its dialogs."""
        with answering(*scripts):
            next(command for command in self.window.bench.commands() if command.title == title).run()

    def open(self):
        with self.timed("open"):
            self.window.files.open([self.folder])
        return self.window.files.session

    def learning(self):
        Workspace.create(self.folder)
        session, documents = self.open(), self.folder.with_name("documents")
        with self.timed("import the documents"):
            session.reveal(NewDocuments((documents,)))
            until(lambda: session.ontology.procedures)
        learn = self.window.bench.current
        with self.timed("mine"):
            session.reveal(LearningStage("Vocabulary"))
            idle(50)
            until(lambda: not learn.stage.miner.is_mining and learn.stage._accept.isEnabled())
        with self.timed("accept the terms, and learn rules"):
            click(learn.stage._accept)
            until(lambda: session.ontology.actions)
            session.reveal(LearningStage("Rules"))
            until(lambda: not learn.stage._progress.isVisible())
        with self.timed("mistakes"):
            session.reveal(LearningStage("Mistakes"))
            until(lambda: session.settled)
        self._author(session)

    def reviewing(self):
        self._author(self.open())

    def _author(self, session):
        with self.timed("show a procedure"):
            session.reveal(Caret(max(session.ontology.procedures)))
        for suffix in ("docx", "pdf"):
            target = self.folder.with_name(f"out.{suffix}")
            QFileDialog.getSaveFileName = staticmethod(lambda *_, chosen=str(target): (chosen, ""))
            with self.timed(f"export .{suffix}"):
                self.run("Export the procedure…")
        (document := self.folder.with_name("tidy.txt")).write_text(
            "1. Open the cover.\n2. Wipe it.\n", "utf-8"
        )
        with self.timed("import one document"), answering(_confirm):
            open_documents(self.window.files, [document])

        def find():
            control("Find").setText("cover")
            until(lambda: front()._found and not front()._worker.isActive())
            front().reject()

        with self.timed("find in all procedures"):
            self.run("Find in all procedures…", find)
        session.do("Write", [SetProcedure("mop", Procedure("Mop", steps=(Step(text="Mop the floor"),)))])
        session.reveal(Caret("mop", (0,)))
        with self.timed("comment"):
            self.run("Comment…", lambda: (control("Comment").setPlainText("Still so?"), click("Add")))
        with self.timed("submit"):
            self.run("Submit for review…", "Submit")
        with self.timed("approve"):
            self.run("Review the changes…", "Approve")
        with self.timed("history"):
            self.run("History…", "Close")
        with self.timed("start a run"):
            self.run("Run this procedure…", "Start the run")
        with self.timed("mark a step"):
            self.run("Done (Space)")
        with self.timed("sign"):
            self.run("Sign and seal the run…", "Sign and seal")
        with self.timed("save"):
            self.window.files.save()

    def curating(self):
        session = self.open()
        with self.timed("analyse"):
            until(lambda: session.settled)

        def place():
            control("Terms").setPlainText("heat pump\nspicy topping\nquantum dot")
            until(lambda: front().list.rows)
            _confirm()

        with self.timed("place three terms"):
            self.run("New categories from a list…", place)
        ontology = session.ontology
        own = {name for names in ontology.instances.values() for name in names} or ontology.categories
        with self.timed("show a category"):
            session.reveal(Ref(Kind.CATEGORY, min(own)))
        with self.timed("rename it"):
            self.run("Rename…", lambda: (control("Name").setText("Renamed"), _confirm()))
        with self.timed("what changed"):
            self.run("What changed…", "Close")
        with self.timed("save"):
            self.window.files.save()


def _confirm():
    until(lambda: front().confirm.isEnabled())
    click(front().confirm)


def main():
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("inputs", nargs="*")
    args, _ = parser.parse_args(), application()
    print("| input | work | seconds | stall |\n| --- | --- | --- | --- |")
    for name, (lay_out, kind) in commands.inputs(args.corpus).items():
        if name in (args.inputs or [name]):
            with tempfile.TemporaryDirectory() as scratch:
                os.environ["MARSHAL_CACHE"] = str(Path(scratch, "cache"))
                lay_out(folder := Path(scratch, "workspace"))
                getattr(Tour(name, window := new_window(Path(scratch)), folder), kind.__name__)()
                window.files.switch(None)
                window.close()


if __name__ == "__main__":
    main()
