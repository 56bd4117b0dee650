"""The window's side of reading by meaning: the questions to the reader's process, and their answers."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from marshal_app.ui.session.selection import Caret
from marshal_core.assistant import AskReadings, Readings, ResidentWorker, TaskEnd
from marshal_core.authoring.reading import Reading, affected, places_to_read, with_readings
from marshal_core.model.approval import begins_draft
from marshal_core.model.changes import SetProcedure
from marshal_core.model.edits import Edit, Table
from marshal_core.model.names import Kind, Ref
from marshal_core.model.procedures import Place, Procedure, Step
from marshal_core.workspace import Phase

if TYPE_CHECKING:
    from marshal_app.ui.session.session import Session


class ReaderClient(QObject):
    """Has the steps that an edit affects read in the background, and adds the readings to its undo step.

    Any edit of a procedure cancels the task about it, so an answer always fits its words.
    Undoing and redoing ask nothing new, and an approved revision is left as it is.
    """

    changed = Signal()  # what is being read, or the alternatives that are known

    def __init__(self, session: Session, worker: ResidentWorker) -> None:
        super().__init__(session)
        self.session, self._worker = session, worker
        self.applying = False  # the edit that is being announced holds readings, and no new words
        self.chosen: set[Step] = set()  # readings that the author picked, which no new reading replaces
        self._started = False
        self._unread: dict[str, set[str]] = {}  # the words in each procedure that await their reading
        self._shown: Caret | None = None  # the step whose alternatives were asked for
        self._alternatives: Reading | None = None
        self._ahead: tuple[Procedure, Readings] | None = None  # a draft, and what was read in it
        self._redoable: Sequence[Edit] = ()
        session.history.listen(Phase.BACKGROUND, self._follow)
        session.renamed.connect(self._follow_rename)
        session.encoder_installed.connect(self._reload)
        session.closing.connect(worker.close)

    def worker(self) -> ResidentWorker:
        """Return the worker, whose process starts when it is first needed."""
        if not self._started:
            self._started = True
            self._worker.load(self.session.ontology)
        return self._worker

    def read(self, name: str, texts: Iterable[str]) -> None:
        """Have those steps of a procedure read that have these words, and are not settled already."""
        unread = self._unread.pop(name, set()).union(texts)
        self._end(name)
        procedure = self.session.ontology.procedures.get(name)
        if (
            procedure
            and not begins_draft(self.session.ontology, name)
            and (places := places_to_read(procedure, unread, self.chosen))
        ):
            self._unread[name] = {procedure.step(place).text for place in places}
            self._ask(AskReadings(name, places), partial(self._store, name), topic=name)
            self.session.checks.await_readings(name, self._unread[name])

    def read_ahead(self, name: str, draft: Procedure, place: Place) -> None:
        """Have a step read while it is being typed, so that its words and its reading can be one edit."""

        def keep(end: TaskEnd) -> None:
            self._ahead = draft, end.result or {}

        if place in places_to_read(draft, [draft.step(place).text], self.chosen):
            self.worker().start(AskReadings(name, (place,), draft), on_end=keep, topic=Procedure)

    def with_reading_ahead(self, draft: Procedure) -> Procedure:
        """The draft with its typed step's reading, if that has come."""
        return with_readings(draft, self._ahead[1]) if self._ahead and self._ahead[0] == draft else draft

    def awaited(self, name: str) -> set[str]:
        """The words of a procedure's steps that are being read."""
        return self._unread[name] if self._worker.is_running(name) else set()

    def alternatives(self, caret: Caret) -> Reading | None:
        """The step's best reading with the next best, or None until `changed` tells that it has come."""
        if caret.place and self._shown != caret:
            self._shown, self._alternatives = caret, None
            self._ask(AskReadings(caret.procedure, (caret.place,)), self._show_alternatives, topic=Caret)
        return self._alternatives if caret.place else None

    @contextmanager
    def storing(self) -> Iterator[None]:
        """For an edit that only stores readings, and so leaves nothing to be read."""
        self.applying = True
        try:
            yield
        finally:
            self.applying = False

    def _follow(self, edits: Sequence[Edit]) -> None:
        history = self.session.history
        is_new = edits is not self._redoable
        self._redoable = history.undone[-1].edits if history.undone else ()
        if self._started:
            self._worker.apply(edits)
        self._worker.cancel(Procedure)
        self._ahead = None
        if self.applying:
            return
        self._forget_alternatives()
        if history.undone:
            # Their steps are read after the next edit, so that redoing stays possible.
            for name in self._unread:
                self._end(name)
            return
        rewritten = Table.PROCEDURES.edits_in(edits)
        for _, name, before, after in rewritten:
            if is_new and len(rewritten) == 1 and before and after:
                self.read(name, affected(before, after))
            elif name in self._unread and after:
                self.read(name, ())
            else:
                self._end(name)

    def _end(self, name: str) -> None:
        self._worker.cancel(name)
        self.session.checks.await_readings(name, ())

    def _follow_rename(self, renames: dict[Ref, str]) -> None:
        for (kind, old), new in renames.items():
            if kind is Kind.PROCEDURE and old in self._unread:
                self._unread[new] = self._unread.pop(old)
                if not self.session.history.undone:
                    self.read(new, ())

    def _ask(self, question: AskReadings, hear: Callable[[Readings], None], topic: object) -> None:
        def hear_batch(readings: Readings) -> None:
            hear(readings)
            self.changed.emit()

        def hear_end(end: TaskEnd) -> None:
            if end.trouble:
                self.session.warned.emit(end.trouble)
            hear_batch(end.result or {})

        self.worker().start(question, hear_batch, hear_end, topic)

    def _show_alternatives(self, readings: Readings) -> None:
        self._alternatives = next(iter(readings.values()), self._alternatives or Reading(Step()))

    def _forget_alternatives(self) -> None:
        self._worker.cancel(Caret)
        self._shown = self._alternatives = None

    def _store(self, name: str, readings: Readings) -> None:
        history, procedure = self.session.history, self.session.ontology.procedures[name]
        if begins_draft(self.session.ontology, name):  # It was approved while the reading was awaited.
            readings = {}
            self._unread[name] = set()
        was_partial = name in self.session.checks.awaited
        self._unread[name] -= {procedure.step(place).text for place in readings}
        if not self._worker.is_running(name):
            del self._unread[name]
        self.session.checks.await_readings(name, self.awaited(name))
        changes = [SetProcedure(name, read := with_readings(procedure, readings))]
        latest = history.done[-1].edits if history.done and not history.undone else []
        with self.storing():
            if any((edit.table, edit.key) == (Table.PROCEDURES, name) for edit in latest):
                history.amend(changes)
            else:
                history.do("Read the steps", changes)
            if was_partial and read == procedure:  # No edit tells that more of it can be checked.
                self.session.edited.emit()

    def _reload(self) -> None:
        self._forget_alternatives()
        if self._started:
            self._worker.load(self.session.ontology)
        self.changed.emit()
