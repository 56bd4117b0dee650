"""The window's side of reading by meaning: the questions to the reader's process, and their answers."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from marshal_app.ui.session.selection import Caret
from marshal_core.assistant.client import Assistant
from marshal_core.assistant.messages import AskAlternatives, AskReadings, Readings, Request
from marshal_core.authoring.reading.readings import Reading
from marshal_core.authoring.reading.updating import affected, places_to_read, with_readings
from marshal_core.model.changes import SetProcedure
from marshal_core.model.edits import Edit, Table
from marshal_core.model.names import Kind, Ref
from marshal_core.model.procedures import Step
from marshal_core.workspace.history import Phase

if TYPE_CHECKING:
    from marshal_app.ui.session.session import Session


class StepReader(QObject):
    """Has the steps that an edit affects read in the background, and adds the readings to its undo step.

    Any edit of a procedure ends the question about it, so an answer with the latest ticket fits its words.
    Undoing and redoing ask nothing new, and an approved revision is left as it is.
    """

    changed = Signal()  # what is being read, or the alternatives that are known

    def __init__(self, session: Session, start: Callable[[], Assistant]) -> None:
        super().__init__(session)
        self.session, self._start = session, start
        self.applying = False  # the edit that is being announced holds readings, and no new words
        self.chosen: set[Step] = set()  # readings that the author picked, which no new reading replaces
        self._process: Assistant | None = None
        self._tickets = count(1)
        self._unread: dict[str, set[str]] = {}  # the words in each procedure that await their reading
        self._asked: dict[str, int] = {}  # the ticket of each procedure's open question
        self._shown: tuple[Caret, int] | None = None  # the step whose alternatives were asked for
        self._alternatives: Reading | None = None
        self._redoable: Sequence[Edit] = ()
        session.history.listen(Phase.BACKGROUND, self._follow)
        session.answered.connect(self._hear)
        session.renamed.connect(self._follow_rename)
        session.encoder_installed.connect(self._reload)
        session.closing.connect(self._close)

    def start(self) -> Assistant:
        """The process, which starts when it is first needed."""
        if self._process is None:
            self._process = self._start()
            self._process.load(self.session.ontology)
        return self._process

    def send(self, request: Request) -> None:
        self.start().send(request)

    def read(self, name: str, texts: Iterable[str]) -> None:
        """Have those steps of a procedure read that have these words, and are not settled already."""
        unread = self._unread.pop(name, set()).union(texts)
        self._end(name)
        procedure = self.session.ontology.procedures.get(name)
        if (
            procedure
            and not procedure.approval
            and (places := places_to_read(procedure, unread, self.chosen))
        ):
            self._unread[name] = {procedure.step(place).text for place in places}
            self._asked[name] = next(self._tickets)
            self.send(AskReadings(name, self._asked[name], places))
            self.session.checks.await_readings(name, self._unread[name])

    def awaited(self, name: str) -> set[str]:
        """The words of a procedure's steps that are being read."""
        return self._unread[name] if name in self._asked else set()

    def alternatives(self, caret: Caret) -> Reading | None:
        """The step's best reading with the next best, or None until `changed` tells that it has come."""
        if caret.place and (self._shown is None or self._shown[0] != caret):
            self._shown, self._alternatives = (caret, next(self._tickets)), None
            self.send(AskAlternatives(caret.procedure, self._shown[1], (caret.place,)))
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
        if self._process:
            self._process.apply(edits)
        if self.applying:
            return
        self._shown = self._alternatives = None
        if history.undone:
            # Their steps are read after the next edit, so that redoing stays possible.
            for name in list(self._asked):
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
        self._asked.pop(name, None)
        self.session.checks.await_readings(name, ())

    def _follow_rename(self, renames: dict[Ref, str]) -> None:
        for (kind, old), new in renames.items():
            if kind is Kind.PROCEDURE and old in self._unread:
                self._unread[new] = self._unread.pop(old)
                if not self.session.history.undone:
                    self.read(new, ())

    def _hear(self, reply: object) -> None:
        if not isinstance(reply, Readings):
            return
        if self._shown and reply.ticket == self._shown[1] and (place := self._shown[0].place):
            self._alternatives = reply.readings.get(place) or self._alternatives or Reading(Step())
        for name, ticket in list(self._asked.items()):
            if ticket == reply.ticket:
                self._store(name, reply)
        self.changed.emit()

    def _store(self, name: str, reply: Readings) -> None:
        history, procedure = self.session.history, self.session.ontology.procedures[name]
        was_partial = name in self.session.checks.awaited
        self._unread[name] -= {procedure.step(place).text for place in reply.readings}
        if reply.settled:
            del self._asked[name], self._unread[name]
        self.session.checks.await_readings(name, self.awaited(name))
        changes = [SetProcedure(name, read := with_readings(procedure, reply.readings))]
        latest = history.done[-1].edits if history.done and not history.undone else []
        with self.storing():
            if any((edit.table, edit.key) == (Table.PROCEDURES, name) for edit in latest):
                history.amend(changes)
            else:
                history.do("Read the steps", changes)
            if was_partial and read == procedure:  # No edit tells that more of it can be checked.
                self.session.edited.emit()

    def _reload(self) -> None:
        self._shown = self._alternatives = None
        if self._process:
            self._process.load(self.session.ontology)
        self.changed.emit()

    def _close(self) -> None:
        if self._process:
            self._process.close()
