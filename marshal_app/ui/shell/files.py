"""Opening, saving, recovering and closing workspaces. Nothing here loses unsaved work without asking."""

from __future__ import annotations

import gc
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from platformdirs import user_documents_path
from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QFileDialog, QWidget

from marshal_app.ui.panels.importing.commands import import_dropped
from marshal_app.ui.session.selection import Caret, NewDocuments
from marshal_app.ui.session.session import Session, indexes
from marshal_app.ui.shell.notices import Banner
from marshal_app.ui.shell.recovery import carry_over, may_open_twice, offer_recovery
from marshal_app.ui.shell.settings import WindowSettings
from marshal_app.ui.shell.sources import choose_language, edit_sources
from marshal_app.ui.widgets.commands import Command
from marshal_app.ui.widgets.controls import Part, button, choice, field, frame, row, section
from marshal_app.ui.widgets.dialogs import Form, ask, run_with_progress, tell
from marshal_app.ui.widgets.text import Paragraph
from marshal_core.formats.procedures import SUFFIX
from marshal_core.formats.tables import SHEET_SUFFIXES
from marshal_core.model.advice import Settings
from marshal_core.model.errors import MarshalError
from marshal_core.model.messages import first_few
from marshal_core.model.names import free_name
from marshal_core.workspace import (
    ONTOLOGY_SUFFIXES,
    ChangedOutside,
    LinkedOutside,
    Unsaved,
    Workspace,
    discard_journal,
    find_sources,
    is_rdf,
    opens_as_workspace,
    unsaved,
    workspace_of_procedure,
)
from marshal_resources import example_documents, example_folder

_PATTERNS = " ".join(sorted(f"*{suffix}" for suffix in (*ONTOLOGY_SUFFIXES, *SHEET_SUFFIXES)))
ONTOLOGY_FILES = f"Ontologies and spreadsheets ({_PATTERNS});;All files (*)"


class WorkspaceFiles(QObject):
    """The File menu's commands, and the session that they have opened."""

    switched = Signal(object)
    saved = Signal()

    def __init__(self, window: QWidget, settings: WindowSettings, banner: Banner) -> None:
        super().__init__(window)
        self.window, self.settings, self.banner = window, settings, banner
        self.session: Session | None = None
        self._noticed: list[Path] = []
        self._opened: Sequence[Path] = []  # as they were given, so perhaps a folder
        self._new = Command("New workspace…", "File/open", self.new, "Ctrl+N", "plus")
        self._folder = Command("Open a folder…", "File/open", self._choose_folder, "Ctrl+O", "folder-open")
        self._files = Command("Open files…", "File/open", self._choose_files, "Ctrl+Shift+O", "files")
        self._example = Command("Open the example", "File/open", self._open_example, symbol="rocket-launch")
        self._documents = Command(
            "Start from my documents…", "File/open", self._choose_documents, symbol="graduation-cap"
        )
        guides = partial(self.start_from, [example_documents()], "bicycle-workshop")
        self._guides = Command("Try it on example documents…", "File/open", guides)

    def learning_starts(self) -> tuple[Command, Command]:
        """From the user's documents, and from the example's."""
        return self._documents, self._guides

    def starts(self) -> list[tuple[Command, str]]:
        return [
            (self._example, "A space station, with a few faults for you to find."),
            (self._folder, "A workspace, or any folder of PDDL or RDF files."),
            (self._files, "PDDL, RDF or OWL files, or a spreadsheet."),
            (self._new, "Start empty, then type or import a spreadsheet."),
        ]

    def commands(self) -> list[Command]:
        def is_open() -> bool:
            return self.session is not None

        def has_rdf() -> bool:
            return self.session is not None and is_rdf(self.session.workspace.paths[0])

        return [
            self._documents,
            self._guides,
            self._new,
            self._folder,
            self._files,
            self._example,
            Command("Save", "File/save", self.save, "Ctrl+S", "floppy-disk", is_open),
            Command("Save as…", "File/save", self.save_as, "Ctrl+Shift+S", enabled=is_open),
            Command("Reload from disk", "File/save", self.reload, enabled=is_open),
            Command(
                "Which files are edited…", "File/sources", self._edit_sources, symbol="files", enabled=has_rdf
            ),
            Command(
                "Language of labels…", "File/sources", self._translate, symbol="translate", enabled=has_rdf
            ),
        ]

    def new(self) -> None:
        text = "A workspace is a folder of plain text files, which suits version control."
        if self._may_leave():
            syntax = choice(
                "Kind of files", ("PDDL, for procedures and planners", "RDF, for an OWL ontology")
            )
            namespace = field("Namespace", text="https://example.org/my-ontology#")
            address = frame(section("Its terms' addresses begin with", namespace))
            address.hide()
            syntax.currentIndexChanged.connect(address.setVisible)

            def create(folder: Path) -> None:
                self._create(folder, namespace.text().strip() if syntax.currentIndex() else None)

            parts = section("Kind of files", syntax), address
            self._in_new_folder("New workspace", text, "Create", "my-ontology", create, *parts)

    def start_from(self, documents: Sequence[Path], name: str = "") -> None:
        """Make a workspace, and have the Learn screen read the files and folders into it."""

        def create(folder: Path) -> None:
            if any(folder.resolve() in (path.resolve(), *path.resolve().parents[:1]) for path in documents):
                raise MarshalError("That folder holds your documents. Give the workspace one of its own.")
            self._create(folder)

        text = "Marshal keeps what it learns in a new folder, the workspace. Your documents are only read."
        name = name or f"{documents[0].absolute().stem}-workspace"
        made = self._may_leave() and self._in_new_folder("Where should it go?", text, "Start", name, create)
        if made and self.session:
            self.session.reveal(NewDocuments(tuple(documents)))

    def _import_sheets(self, sheets: Sequence[Path]) -> None:
        """Offer spreadsheets to the open workspace, or else to a new one."""
        if self.session is None:
            text = (
                f"Marshal imports {sheets[0].name} into a new folder, the workspace. The file is only read."
            )
            self._in_new_folder("Import this spreadsheet?", text, "Continue", sheets[0].stem, self._create)
        if self.session:
            import_dropped(self.window, self.session, sheets)

    def open(self, paths: Sequence[Path]) -> None:
        paths = [path.absolute() for path in paths]
        if all(path.suffix.lower() in SHEET_SUFFIXES and path.is_file() for path in paths):
            self._import_sheets(paths)
        elif self._may_leave():
            self._open(paths)

    def _open(self, paths: Sequence[Path]) -> None:
        try:
            self._load(paths, partial(self._read, paths))
        except MarshalError as error:
            tell(self.window, "That cannot be opened", str(error))

    def _read(self, paths: Sequence[Path]) -> Workspace:
        return Workspace.open(paths, self.settings.language, on_all_cores=True)

    def _edit_sources(self) -> None:
        if self.session:
            edit_sources(self.window, self.session, self.save)

    def _translate(self) -> None:
        session = self.session
        if session and (language := choose_language(self.window, session.workspace)) and self._may_leave():
            self.settings.language = language
            self._reopen(session, keeping=False)

    def reload(self) -> None:
        if session := self.session:
            session.flush()
            answer: str | None = "Discard mine"
            if session.history.modified:
                text = "Your unsaved changes can be made again on the files as they now are."
                answer = ask(self.window, "Reload from disk?", text, "Discard mine", "Keep mine too")
            if answer:
                self._reopen(session, keeping=answer == "Keep mine too")

    def _reopen(self, session: Session, keeping: bool) -> bool:
        work = unsaved(session.workspace) if keeping else None
        try:
            return self._load([], lambda: self._read(self._sources(session.workspace)), work)
        except MarshalError as error:
            tell(self.window, "The files cannot be read", str(error))
            return False

    def _sources(self, workspace: Workspace) -> list[Path]:
        """A folder of RDF is all of its files, and some may have come or gone."""
        if is_rdf(workspace.paths[0]) and any(path.is_dir() for path in self._opened):
            return list(filter(is_rdf, find_sources(self._opened)[0])) or workspace.paths
        return workspace.paths

    def close(self) -> bool:
        if leaving := self._may_leave():
            self.switch(None)
        return leaving

    def switch(self, session: Session | None) -> None:
        if self.session:
            self.settings.sensitivity = self.session.settings.sensitivity
            self.session.close()
        self.session, self._noticed = session, []
        self.switched.emit(session)
        # A full collection would walk the whole ontology, and stall the window each time.
        # Frequent ones would walk each fresh list of findings many times over as it arrives.
        gc.set_threshold(50_000)
        gc.unfreeze()
        if session:
            gc.freeze()

    def save(self, overwrite: bool = False) -> bool:
        if (session := self.session) is None or _is_example(session.workspace):
            return self.save_as()
        session.flush()
        known = len(session.workspace.warnings)
        try:
            written = run_with_progress(self.window, "Saving", lambda: session.workspace.save(overwrite))
        except ChangedOutside as error:
            text = (
                f"{error}\n\nMarshal can read those changes, make yours again on top of them, and save both."
            )
            match ask(self.window, "The files have changed", text, "Overwrite", "Save as…", "Keep both"):
                case "Keep both":
                    return self._reopen(session, keeping=True) and self.save()
                case "Overwrite":
                    return self.save(overwrite=True)
                case answer:
                    return bool(answer) and self.save_as()
        except LinkedOutside as error:
            answer = ask(self.window, "Change files elsewhere?", str(error), "Change them", "Save as…")
            if answer != "Change them":
                return bool(answer) and self.save_as()
            session.workspace.allowed_outside.update(error.links.values())
            return self.save(overwrite)
        except MarshalError as error:
            answer = ask(self.window, "Nothing was saved", str(error), "Try again", "Save as…")
            return self.save(overwrite) if answer == "Try again" else bool(answer) and self.save_as()
        session.told.emit(
            f"Saved {first_few([path.name for path in written], 5)}" if written else "Nothing to save"
        )
        self.banner.hide()
        self._warn(session.workspace.warnings[known:])
        self.saved.emit()
        return True

    def save_as(self) -> bool:
        if (session := self.session) is None:
            return False
        session.flush()
        workspace = session.workspace

        def write(folder: Path) -> None:
            run_with_progress(self.window, "Saving", lambda: workspace.save_as(folder))
            self._opened = [folder]
            self.settings.note_opened([str(folder)])
            session.told.emit(f"Saved in {folder}")
            self.saved.emit()

        text = "The files go into a new folder, and you go on working there."
        if _is_example(workspace):
            return self._in_new_folder("Save your copy of the example", text, "Save", "space-station", write)
        return self._in_new_folder("Save as", text, "Save", f"{workspace.name}-copy", write)

    def notice_outside_changes(self) -> None:
        with suppress(MarshalError):  # A file that cannot be read is reported when it matters, on saving.
            if self.session and (changed := self.session.workspace.changed_outside()) != self._noticed:
                self._noticed = changed
                if changed:
                    self.banner.warn(str(ChangedOutside(changed)), "Reload", self.reload)

    def _may_leave(self) -> bool:
        if (session := self.session) is None:
            return True
        session.flush()
        text = f"{session.unfinished} has been typed, but not created."
        if session.unfinished and not ask(self.window, "Leave it unfinished?", text, "Discard it"):
            return False
        if not session.history.modified:
            return True
        text = f"“{session.workspace.name}” has changes that are not saved."
        answer = ask(self.window, "Save your changes?", text, "Discard", "Save")
        return self.save() if answer == "Save" else answer == "Discard"

    def _load(
        self, paths: Sequence[Path], read: Callable[[], Workspace], work: Unsaved | None = None
    ) -> bool:
        workspace = run_with_progress(self.window, "Opening", read)
        again = self.session is not None and (not paths or self.session.workspace.paths == workspace.paths)
        if not (again or may_open_twice(self.window, workspace)) or (
            work and not carry_over(self.window, workspace, work)
        ):
            return False
        served = [] if again else offer_recovery(self.window, workspace)
        name_index, checks = run_with_progress(self.window, "Opening", partial(indexes, workspace))
        self._opened = paths or self._opened
        if paths and not _is_example(workspace):
            self.settings.note_opened([str(path) for path in paths])
        analysis = self.session.settings if self.session else Settings(sensitivity=self.settings.sensitivity)
        self.switch(session := Session(workspace, name_index, analysis, checks))
        if not session.journal.failing:
            for journal in served:
                discard_journal(journal)
        self._warn(workspace.warnings)
        return True

    def _create(self, folder: Path, namespace: str | None = None) -> None:
        self._load([folder], lambda: Workspace.create(folder, namespace))

    def _warn(self, warnings: Sequence[str]) -> None:
        if warnings:
            more = f" (and {len(warnings) - 1} more)\n" + "\n\n".join(warnings) if warnings[1:] else ""
            self.banner.warn(warnings[0] + more)

    def _in_new_folder(
        self, title: str, text: str, verb: str, name: str, use: Callable[[Path], None], *parts: Part
    ) -> bool:
        form = Form(self.window, title, verb, 560)
        name = free_name(name, {path.name.lower() for path in user_documents_path().glob("*")})
        place = field("Folder", text=str(user_documents_path() / name))
        place.setSelection(len(place.text()) - len(name), len(name))

        def browse() -> None:
            if chosen := QFileDialog.getExistingDirectory(form, "Choose where the folder goes"):
                empty = not any(Path(chosen).iterdir())
                place.setText(chosen if empty else str(Path(chosen) / Path(place.text()).name))

        def commit() -> None:
            if not (folder := Path(place.text().strip()).expanduser()).is_absolute():
                raise MarshalError("Give the folder's whole path, or use Browse.")
            use(folder)

        return form.ask(
            Paragraph(text, "muted"),
            section("Folder", row(place, button("Browse…", browse))),
            *parts,
            commit=commit,
        )

    def _choose_folder(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self.window, "Open a folder"):
            self.open([Path(folder)])

    def _choose_documents(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self.window, "Choose the folder of your documents"):
            self.start_from([Path(folder)])

    def _choose_files(self) -> None:
        if names := QFileDialog.getOpenFileNames(self.window, "Open files", "", ONTOLOGY_FILES)[0]:
            self.open([Path(name) for name in names])

    def _open_example(self) -> None:
        self.open([example_folder()])


def _is_example(workspace: Workspace) -> bool:
    return workspace.folder.resolve().is_relative_to(example_folder().resolve())


def open_documents(files: WorkspaceFiles, paths: Sequence[Path]) -> None:
    """Open what the command line, the desktop or a drop hands over.

    A procedure is shown in its workspace, which is looked for unless it is given too.
    Documents are imported. A folder of them begins a new workspace, if none is open.
    """
    procedures = [path for path in paths if path.suffix == SUFFIX]
    try:
        if files.session and import_dropped(files.window, files.session, paths):
            return
        if all(path.is_dir() and not opens_as_workspace(path) for path in paths):
            files.start_from(paths)
            return
        files.open(
            [path for path in paths if path not in procedures] or [workspace_of_procedure(procedures[0])]
        )
    except MarshalError as error:
        tell(files.window, "That cannot be opened", str(error))
    if procedures and files.session and procedures[0].stem in files.session.ontology.procedures:
        files.session.reveal(Caret(procedures[0].stem))
