"""An open workspace, its analyser and what is selected: all that the screens share."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import partial

from PySide6.QtCore import QCoreApplication, QEventLoop, QObject, Signal

from marshal_app.ui.session.reader import ReaderClient
from marshal_app.ui.session.relay import Relay
from marshal_app.ui.session.titles import ProcedureTitles
from marshal_app.ui.session.training import TrainingController
from marshal_core.assistant import ANALYSER, READER, Findings, Pause, Progress, ResidentWorker, Trouble
from marshal_core.authoring.check_cache import CheckCache
from marshal_core.authoring.proofing import SpellingChecker
from marshal_core.curation import ReviewQueue
from marshal_core.model.advice import Settings
from marshal_core.model.draft import Change
from marshal_core.model.edits import DECLARED_IN, Edit, Table, renames
from marshal_core.model.errors import ChangeError
from marshal_core.model.names import Kind, Ref
from marshal_core.text.name_index import NameIndex
from marshal_core.workspace import Journal, Namer, Phase, Workspace, world_of

_AT_ONCE = 2500  # changes, which take about a tenth of a second


def indexes(workspace: Workspace) -> tuple[NameIndex, CheckCache]:
    """What a session needs of a workspace and is slow to make, so that another thread can make it."""
    return NameIndex(workspace.ontology), CheckCache(world_of(workspace))


class Session(QObject):
    """An open workspace with its indexes, its background work and the selection.

    A selection holds Refs, or the values in `selection`.
    """

    edited = Signal()
    renamed = Signal(object)  # from old Refs to new names, just before `edited`
    found = Signal()  # the review queue changed, and not through an edit
    selected = Signal()
    revealing = Signal(object)  # some screen should come forward and show this
    answered = Signal(object)
    progressed = Signal()
    told = Signal(str)
    warned = Signal(str)
    flushing = Signal()  # editors should commit what was typed in them
    drafted = Signal(object)  # the step at the caret, as the words typed so far would make it
    encoder_installed = Signal()  # steps can now be read by meaning
    closing = Signal()  # background work should end

    def __init__(
        self,
        workspace: Workspace,
        name_index: NameIndex,
        settings: Settings,
        checks: CheckCache | None = None,
    ) -> None:
        super().__init__()
        if settings.method.trained:  # That was another workspace's network.
            settings = Settings(sensitivity=settings.sensitivity)
        self.workspace, self.names, self.settings = workspace, name_index, settings
        self.ontology, self.history = workspace.ontology, workspace.history
        self.new_name = Namer(workspace)
        self.queue = ReviewQueue(self.ontology)
        self.checks = checks or CheckCache(world_of(workspace))
        self.history.listen(Phase.CACHES, self.checks.follow)
        self.titles = ProcedureTitles(self.ontology)
        self.history.listen(Phase.CACHES, self.titles.follow)
        self.spelling = SpellingChecker(self.ontology)
        self.history.listen(Phase.CACHES, self.spelling.follow)
        self.selection: tuple[object, ...] = ()
        self.unfinished = ""  # a form that holds typing which the journal does not
        self.progress = Progress("Starting")
        self.settled = self.paused = False
        self.post = Relay(self).post
        self.journal = Journal(workspace, lambda trouble: self.post(partial(self.warned.emit, trouble)))
        self.assistant = ResidentWorker(ANALYSER, self.post, self._hear)
        self.assistant.send(settings)
        self.assistant.load(self.ontology)
        self.reader = ReaderClient(self, ResidentWorker(READER, self.post, self._hear))
        self.history.listen(Phase.VIEWS, self._follow)
        self.training = TrainingController(self)

    def close(self) -> None:
        self.closing.emit()
        self.assistant.close()
        self.journal.close()

    @property
    def subject(self) -> object:
        """What is selected, if it is one thing."""
        return self.selection[0] if len(self.selection) == 1 else None

    def selected_names(self, kind: Kind) -> list[str]:
        return [ref.name for ref in self.selection if isinstance(ref, Ref) and ref.kind is kind]

    def flush(self) -> None:
        """Commit all that has been typed. The window does so before every command that `dispatch` runs."""
        self.flushing.emit()

    def select(self, subjects: Iterable[object]) -> None:
        if (subjects := tuple(subjects)) != self.selection:
            self.flush()
            self.selection = subjects
            self.selected.emit()

    def reveal(self, subject: object) -> None:
        self.revealing.emit(subject)

    def do(self, label: str, changes: Iterable[Change]) -> None:
        """Make the changes as one undo step, or raise ChangeError."""
        if self.history.do(label := self.names.spoken(label), changes):
            self.told.emit(f"Done: {label}")

    def do_gradually(self, label: str, changes: Sequence[Change]) -> None:
        """As `do`, for very many changes. The window paints between them, and takes no input."""
        label, has_begun = self.names.spoken(label), False
        for start in range(0, len(changes), _AT_ONCE):
            some = changes[start : start + _AT_ONCE]
            if not has_begun:
                has_begun = bool(self.history.do(label, some))
                continue
            QCoreApplication.processEvents(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)
            try:
                self.history.extend(some)
            except ChangeError:
                self.history.undo()
                self.history.undone.clear()
                raise
        if has_begun:
            self.told.emit(f"Done: {label}")

    def attempt(self, label: str, changes: Iterable[Change]) -> bool:
        """As `do`, for where no form is open to show a refusal."""
        try:
            self.do(label, changes)
        except ChangeError as error:
            self.warned.emit(str(error))
            return False
        return True

    def undo(self) -> None:
        self.flush()
        if self.history.done:
            self.history.undo()
            self.told.emit(f"Undone: {self.history.undone[-1].label}")

    def redo(self) -> None:
        self.flush()
        if self.history.undone:
            self.history.redo()
            self.told.emit(f"Redone: {self.history.done[-1].label}")

    def configure(self, settings: Settings) -> None:
        if settings.method is not self.settings.method or self.paused:
            self.settled = self.paused = False
            self.assistant.send(settings)
        self.settings = settings
        self.queue.sort(settings)
        self.found.emit()
        self.progressed.emit()

    def pause(self) -> None:
        self.paused = True
        self.assistant.send(Pause())
        self.progressed.emit()

    def _follow(self, edits: Sequence[Edit]) -> None:
        # Nothing is learned from a run until it ends, so a tick leaves the analysis as it is.
        if not all(
            Table.RUNS.owns(e) and not any(run and run.ending for run in (e.before, e.after)) for e in edits
        ):
            self.assistant.apply(edits)
            self.names.update(edits)
            self.settled = self.paused = False
            self.queue.follow(edits)
            self.queue.sort(self.settings)
        moved = self._renames(edits)
        followed = (Ref(s.kind, moved[s]) if isinstance(s, Ref) and s in moved else s for s in self.selection)
        kept = (s for s in dict.fromkeys(followed) if not isinstance(s, Ref) or self.ontology.declares(s))
        before, self.selection = self.selection, tuple(kept)
        if moved:
            self.renamed.emit(moved)
        self.edited.emit()
        if self.selection != before:
            self.selected.emit()
        self.progressed.emit()

    def _renames(self, edits: Sequence[Edit]) -> dict[Ref, str]:
        """The new names. `renames` misses a name that is renamed a second time, as "untitled" is."""
        moved = {}
        for kind, table in DECLARED_IN.items():
            gone = [edit for edit in table.edits_in(edits) if edit.after is None]
            come = [edit for edit in table.edits_in(edits) if edit.before is None]
            if len(gone) == len(come) == 1 and gone[0].before == come[0].after:
                moved[Ref(kind, gone[0].key)] = come[0].key
        return {old: new for old, new in (moved | renames(edits)).items() if not self.ontology.declares(old)}

    def _hear(self, reply: object) -> None:
        match reply:
            case Findings(revision, findings, settled):
                self.settled = settled and revision == self.assistant.revision
                self.queue.replace(findings, settled=self.settled)
                self.queue.sort(self.settings)
                self.found.emit()
                self.progressed.emit()
            case Progress():
                self.progress = reply
                self.progressed.emit()
            case Trouble(message):
                self.warned.emit(message)
            case _:
                self.answered.emit(reply)
