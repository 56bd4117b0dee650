"""Unlimited undo and redo over an ontology."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from enum import Enum, auto
from typing import NamedTuple

from marshal_core.model.draft import Change, Draft, perform
from marshal_core.model.edits import Edit, Table, combined, inverse
from marshal_core.model.ontology import Ontology

Listener = Callable[[Sequence[Edit]], None]


class Phase(Enum):
    """When a listener hears of edits. The phases run in this order, and none may rely on its own peers."""

    JOURNAL = auto()  # first, so that no other listener's fault keeps an edit from being written down
    CACHES = auto()  # whatever is computed from the ontology, and read in the later phases
    BACKGROUND = auto()  # requests to other processes, which can then work while the views refresh
    VIEWS = auto()


class UndoEntry(NamedTuple):
    """The edits that one Undo takes back, with the label that the menu shows."""

    label: str
    edits: list[Edit]


class History:
    """The one way to alter an open ontology, with undo and redo."""

    def __init__(self, ontology: Ontology) -> None:
        self.ontology = ontology
        # Sees each group of changes once it is made, and raises ChangeError to have it taken back.
        self.guard: Callable[[Draft], None] = lambda _: None
        self.done: list[UndoEntry] = []
        self.undone: list[UndoEntry] = []
        # What leads from the saved files to here. A saved entry that was undone is one more entry.
        self.unsaved: list[UndoEntry] = []
        self._saved: UndoEntry | None = None
        self._listeners: dict[Phase, list[Listener]] = {phase: [] for phase in Phase}

    def listen(self, phase: Phase, listener: Listener) -> None:
        """Call the listener with every group of edits. The journal also hears of a save, with no edits."""
        self._listeners[phase].append(listener)

    def stop_listening(self, phase: Phase, listener: Listener) -> None:
        self._listeners[phase].remove(listener)

    def do(self, label: str, changes: Iterable[Change]) -> list[Edit]:
        """Make the changes as one undo entry, or raise ChangeError and make none.

        Sealing a run cannot be undone, and neither can what led up to it or a correction after it.
        """
        if edits := perform(self.ontology, changes, self.guard):
            self.done.append(entry := UndoEntry(label, edits))
            self.undone.clear()
            if sealed := {key for _, key, _, run in Table.RUNS.edits_in(edits) if run and run.seal}:
                self._forget_runs(sealed)
            self._announce(entry)
        return edits

    def amend(self, changes: Iterable[Change]) -> None:
        """Make the changes as part of the latest undo entry, or raise ChangeError and make none."""
        latest = self.done[-1]
        if edits := perform(self.ontology, changes):
            self.done[-1] = UndoEntry(latest.label, combined([*latest.edits, *edits]))
            self.undone.clear()
            if self.unsaved and self.unsaved[-1] is latest:
                self.unsaved[-1] = self.done[-1]
            else:
                self.unsaved.append(UndoEntry(latest.label, edits))
            self._tell(edits)

    def extend(self, changes: Iterable[Change]) -> None:
        """As `amend`, for one part of a large job. The journal gets that part as an entry of its own."""
        label, earlier = self.done[-1]
        if edits := perform(self.ontology, changes, self.guard):
            self.done[-1] = UndoEntry(label, [*earlier, *edits])
            self._announce(UndoEntry(label, edits))

    def undo(self) -> None:
        if self.done:
            self.undone.append(entry := self.done.pop())
            self._replay(UndoEntry(f"Undo {entry.label}", inverse(entry.edits)))

    def redo(self) -> None:
        if self.undone:
            self.done.append(entry := self.undone.pop())
            self._replay(entry)

    @property
    def modified(self) -> bool:
        return self._latest() is not self._saved

    def mark_saved(self) -> None:
        self._saved, self.unsaved = self._latest(), []
        for listener in self._listeners[Phase.JOURNAL]:
            listener(())

    def _forget_runs(self, names: set[str]) -> None:
        entries = (
            UndoEntry(label, [edit for edit in edits if not (Table.RUNS.owns(edit) and edit.key in names)])
            for label, edits in self.done
        )
        self.done[:] = [entry for entry in entries if entry.edits]
        self._saved = UndoEntry("", [])  # No undo leads back to the files.

    def _latest(self) -> UndoEntry | None:
        return self.done[-1] if self.done else None

    def _replay(self, entry: UndoEntry) -> None:
        self.ontology.apply(entry.edits)
        self._announce(entry, cancels=bool(self.unsaved) and self.unsaved[-1].edits == inverse(entry.edits))

    def _announce(self, entry: UndoEntry, cancels: bool = False) -> None:
        if cancels:
            self.unsaved.pop()
        else:
            self.unsaved.append(entry)
        self._tell(entry.edits)

    def _tell(self, edits: Sequence[Edit]) -> None:
        for phase in Phase:
            for listener in self._listeners[phase]:
                listener(edits)
