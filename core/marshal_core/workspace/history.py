"""Unlimited undo and redo over an ontology."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from marshal_core.model.draft import Change, perform
from marshal_core.model.edits import Edit, combined, inverse
from marshal_core.model.ontology import Ontology


class UndoEntry(NamedTuple):
    label: str
    edits: list[Edit]


class History:
    """The one way to alter an open ontology. Listeners hear every group of edits, undone ones too."""

    def __init__(self, ontology: Ontology) -> None:
        self.ontology = ontology
        self.done: list[UndoEntry] = []
        self.undone: list[UndoEntry] = []
        self.listeners: list[Callable[[Sequence[Edit]], None]] = []
        self.savers: list[Callable[[], None]] = []  # called after each save
        # What leads from the saved files to here. A saved step that was undone is one more step.
        self.unsaved: list[UndoEntry] = []
        self._saved: UndoEntry | None = None

    def do(self, label: str, changes: Iterable[Change]) -> list[Edit]:
        """Make the changes as one undo step, or raise ChangeError and make none."""
        if edits := perform(self.ontology, changes):
            self.done.append(UndoEntry(label, edits))
            self.undone.clear()
            self._announce(self.done[-1])
        return edits

    def amend(self, changes: Iterable[Change]) -> None:
        """Make the changes as part of the latest undo step, or raise ChangeError and make none."""
        latest = self.done[-1]
        if edits := perform(self.ontology, changes):
            self.done[-1] = UndoEntry(latest.label, combined([*latest.edits, *edits]))
            self.undone.clear()
            if self.unsaved and self.unsaved[-1] is latest:
                self.unsaved[-1] = self.done[-1]
            else:
                self.unsaved.append(UndoEntry(latest.label, edits))
            self._tell(edits)

    def undo(self) -> None:
        if self.done:
            self.undone.append(step := self.done.pop())
            self._replay(UndoEntry(f"Undo {step.label}", inverse(step.edits)))

    def redo(self) -> None:
        if self.undone:
            self.done.append(step := self.undone.pop())
            self._replay(step)

    @property
    def modified(self) -> bool:
        return self._latest() is not self._saved

    def mark_saved(self) -> None:
        self._saved, self.unsaved = self._latest(), []
        for saver in self.savers:
            saver()

    def _latest(self) -> UndoEntry | None:
        return self.done[-1] if self.done else None

    def _replay(self, step: UndoEntry) -> None:
        self.ontology.apply(step.edits)
        self._announce(step, cancels=bool(self.unsaved) and self.unsaved[-1].edits == inverse(step.edits))

    def _announce(self, step: UndoEntry, cancels: bool = False) -> None:
        if cancels:
            self.unsaved.pop()
        else:
            self.unsaved.append(step)
        self._tell(step.edits)

    def _tell(self, edits: Sequence[Edit]) -> None:
        for listener in self.listeners:
            listener(edits)
