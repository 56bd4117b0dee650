"""What retrieval has to say about the selected procedure, kept up with the selection and the typing."""

from __future__ import annotations

from functools import partial

from msgspec import structs
from PySide6.QtCore import QObject, Signal

from marshal_app.ui.session.selection import Caret, LibrarySelection, step_at
from marshal_app.ui.session.session import Session
from marshal_app.ui.widgets.controls import delayed
from marshal_core.assistant import AskPrecedents
from marshal_core.model.names import Kind, Ref
from marshal_core.model.precedents import LibraryAdvice, Neighbour
from marshal_core.model.procedures import Procedure, Step, spliced
from marshal_core.model.records import Matter
from marshal_core.preferences import Prefer, chosen, reordered
from marshal_core.workspace import stamp

_GATHER_MS = 30


class PrecedentSearch(QObject):
    """The search for procedures like the selected one.

    An answer stays until the next comes, so nothing flickers. `about` is the procedure that it is for.
    """

    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.session = session
        self.answer: LibraryAdvice | None = None
        self.about = Procedure()
        self.spent = False  # whether a step has been taken from the answer
        self._answered = False  # whether the answer is to the latest question
        self._name = ""
        self._typed: Step | None = None
        self._gather = delayed(self, _GATHER_MS, self._ask)
        session.selected.connect(self._follow)
        session.edited.connect(self._follow)
        session.drafted.connect(self._follow)
        session.closing.connect(self._gather.stop)

    @staticmethod
    def of(session: Session) -> PrecedentSearch:
        """The one that the panel and the commands share."""
        return session.findChild(PrecedentSearch) or PrecedentSearch(session)

    @property
    def current(self) -> bool:
        return self.answer is not None and self._answered and not self._gather.isActive()

    def spend(self) -> None:
        """Note that a step is being taken from the answer. One that is on its way does not know of that."""
        self.spent = True
        self.session.assistant.cancel(AskPrecedents)

    def neighbours(self) -> dict[Neighbour, int]:
        """In order, by similarity and by what was chosen for like procedures, each with how often it was."""
        ontology = self.session.ontology
        found = (
            {n.name: n for n in self.answer.neighbours if n.name in ontology.procedures}
            if self.answer
            else {}
        )
        offers = reordered(ontology, Matter.PRECEDENT, Ref(Kind.PROCEDURE, self._name), found)
        return {found[name]: times for name, times in offers}

    def implied_preferences(self, source: str) -> list[Prefer]:
        """What taking steps from one of the similar procedures says of those that were listed above it."""
        listed, problem = [neighbour.name for neighbour in self.neighbours()], Ref(Kind.PROCEDURE, self._name)
        return [chosen(Matter.PRECEDENT, problem, source, listed, stamp())] if source in listed else []

    def _follow(self, typed: Step | None = None) -> None:
        subject, self._typed = self.session.subject, typed
        name = subject.procedure if isinstance(subject, Caret | LibrarySelection) else ""
        if name != self._name:
            self._name, self.answer = name, None
            self.session.assistant.cancel(AskPrecedents)
            self.changed.emit()
        if name and not self._gather.isActive():
            self._gather.start()

    def _ask(self) -> None:
        session, subject = self.session, self.session.subject
        if (procedure := session.ontology.procedures.get(self._name)) is None:
            return
        caret, draft = subject.place if isinstance(subject, Caret) else None, None
        if self._typed is not None:
            old = step_at(procedure, caret)
            typed = structs.replace(self._typed, children=old.children if old else ())
            caret = caret if caret and old else (len(procedure.steps),)
            draft = spliced(procedure, caret, 1, [typed])
        self._answered = False
        folder, writing = session.workspace.folder, isinstance(subject, Caret)
        question = AskPrecedents(self._name, folder, writing, caret, draft)
        session.assistant.start(question, partial(self._hear, draft or procedure), topic=AskPrecedents)

    def _hear(self, about: Procedure, answer: LibraryAdvice) -> None:
        self.answer, self.about = answer, about
        self._answered, self.spent = True, False
        self.changed.emit()
