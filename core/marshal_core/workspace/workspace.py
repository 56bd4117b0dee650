"""An open ontology and the files that it came from."""

from __future__ import annotations

import gc
import os
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from marshal_core.formats.atomic import recover, write_atomically
from marshal_core.formats.files import read_bytes, read_if_there
from marshal_core.formats.pddl.new_files import empty_files
from marshal_core.formats.pddl.reader import TimedLiteral
from marshal_core.formats.pddl.sources import PddlSources
from marshal_core.formats.procedures.library import FOLDER, PROCEDURES, FolderStore
from marshal_core.formats.procedures.pictures import FOLDER as PICTURES
from marshal_core.formats.runs import FOLDER as RUN_FOLDER
from marshal_core.formats.runs import RUNS
from marshal_core.formats.side_files import SideFiles, merge_rules, side_paths
from marshal_core.formats.sources import Sources
from marshal_core.model.errors import FileError, MarshalError
from marshal_core.model.names import Kind
from marshal_core.model.ontology import Ontology
from marshal_core.model.substitution import Substitution
from marshal_core.workspace import discovery
from marshal_core.workspace.album import PictureStore
from marshal_core.workspace.history import History

SUFFIXES = discovery.SUFFIXES


class ChangedOutside(MarshalError):
    """Saving would overwrite what another program has written."""

    def __init__(self, paths: Sequence[Path]) -> None:
        super().__init__(paths)
        self.paths = list(paths)

    def __str__(self) -> str:
        return f"Changed outside Marshal since it was read: {', '.join(path.name for path in self.paths)}."


class Workspace:
    """Every save starts from the bytes that were opened, so undoing all and saving restores them exactly."""

    def __init__(self, sources: Mapping[Path, bytes], sides: Mapping[Path, bytes]) -> None:
        self.sources, self._sides = _read(sources, sides)
        self._on_disk = {**sources, **sides}
        self.ontology = self._sides.ontology.copy()
        self.history = History(self.ontology)
        self.warnings = [*self.sources.warnings, *self._sides.warnings]
        self.library, self._album = (
            FolderStore(self.folder / FOLDER, PROCEDURES),
            PictureStore(self.folder / FOLDER),
        )
        self.run_files = FolderStore(self.folder / RUN_FOLDER, RUNS)

    @classmethod
    def open(cls, paths: Sequence[Path]) -> Workspace:
        """Ontology files in any order, or a folder. A problem's domain is looked for beside it."""
        folders = sorted({path if path.is_dir() else path.parent for path in map(Path, paths)})
        # A save leaves a journal in each folder that it reaches.
        parts = ("", FOLDER, f"{FOLDER}/{PICTURES}", RUN_FOLDER)
        recovered = [said for f in folders for said in max([recover(f / part) for part in parts], key=bool)]
        found, warnings = discovery.find_sources(paths)
        sides = {side: read_bytes(side) for path in found for side in side_paths(path) if side.exists()}
        workspace = cls({path: read_bytes(path) for path in found}, sides)
        with _collector_paused():
            workspace.ontology.procedures.update(workspace.library.open(workspace.ontology))
            workspace.ontology.runs.update(workspace.run_files.open(workspace.ontology))
        workspace.warnings = [*recovered, *warnings, *workspace.warnings, *workspace.library.warnings]
        workspace.warnings += workspace.run_files.warnings
        return workspace

    @classmethod
    def create(cls, folder: Path) -> Workspace:
        """An empty PDDL workspace, in a folder that holds no ontology yet."""
        cls.unwritten(folder).save()
        return cls.open([folder])

    @classmethod
    def unwritten(cls, folder: Path) -> Workspace:
        """As `create`, but nothing is written, not even the folder, until the first save."""
        folder = Path(os.path.normpath(folder.absolute()))
        workspace = cls(empty_files(folder / "domain.pddl", folder / "problem.pddl", folder.name), {})
        workspace._on_disk = {}
        return workspace

    @property
    def paths(self) -> list[Path]:
        """The sources, without Marshal's own files."""
        return sorted(self.sources.files)

    def own_paths(self) -> list[Path]:
        """Its sources, Marshal's files beside them, and the folders of its procedures and runs."""
        return [*self._all_paths(), self.library.folder, self.run_files.folder]

    @property
    def folder(self) -> Path:
        return self.sources.home(None).parent

    @property
    def name(self) -> str:
        """A lone file's name, or else the folder's."""
        return self.paths[0].stem if len(self.paths) == 1 else self.folder.name

    @property
    def timed_literals(self) -> list[TimedLiteral]:
        """Under the names as they now are. They cannot be edited."""
        if not isinstance(self.sources, PddlSources):
            return []
        rewrite = Substitution(self.ontology.renamed)
        return [timed._replace(fact=rewrite(timed.fact)) for timed in self.sources.reading.timed_literals]

    def counts(self) -> dict[str, int]:
        ontology, facts = self.ontology, self.sources.counts(self.ontology)
        return {
            "categories": len(ontology.categories),
            "instances": len(ontology.instances),
            "facts": facts.pop("facts"),
            "actions": len(ontology.actions),
            "procedures": len(ontology.procedures),
            "predicates": len(ontology.predicates),
            "rules": len(ontology.rules),
            "goals": len(ontology.goals),
        } | facts

    def keep_picture(self, path: Path, data: bytes | None = None) -> str:
        """What a step calls a picture, given as a file or as its content. The next save stores a copy."""
        return self._album.keep(path, read_bytes(path) if data is None else data)

    def picture(self, relative: str) -> Path:
        """The file of a step's picture, which may be missing. FileError if it lies outside the workspace."""
        return self._album.path(relative)

    def unsaved_pictures(self, besides: Collection[str] = ()) -> dict[str, bytes]:
        return self._album.waiting(besides)

    def render(self) -> dict[Path, bytes]:
        """The ontology as a save would leave it: the sources, then those of Marshal's own that are needed."""
        return self._render()[0]

    def changed_outside(self) -> list[Path]:
        changed = [path for path in self._all_paths() if read_if_there(path) != self._on_disk.get(path)]
        return changed + self.library.changed_outside() + self.run_files.changed_outside()

    def save(self, overwrite: bool = False) -> list[Path]:
        """Write the files that differ, all or none, and return them. RDF sources are never written."""
        if not self._on_disk:
            return self.save_as(self.folder)
        files, warnings = self._render()
        ours = [path for path in self._all_paths() if not discovery.is_rdf(path)]
        procedures = self.library.pending(self.ontology.procedures)
        changed = [path for path in procedures if self.library.differs(path)]
        runs = self.run_files.pending(self.ontology.runs)
        changed += filter(self.run_files.differs, runs)
        writes: dict[Path, bytes | None] = {}
        if overwrite or any(files.get(path) != self._on_disk.get(path) for path in ours):
            now = {path: read_if_there(path) for path in ours}
            writes = {path: files.get(path) for path in ours if files.get(path) != now[path]}
            changed[:0] = [path for path in writes if now[path] != self._on_disk.get(path)]
        if changed and not overwrite:
            raise ChangedOutside(changed)
        pictures = self._album.pending(self.ontology.procedures.values())
        _make_folders([*procedures, *pictures, *runs])
        write_atomically(writes := {**writes, **merge_rules(writes), **procedures, **pictures, **runs})
        self.library.mark_saved(self.ontology.procedures, procedures)
        self.run_files.mark_saved(self.ontology.runs, runs)
        self._saved(files, warnings)
        return list(writes)

    def save_as(self, folder: Path) -> list[Path]:
        """Save a copy in a folder that holds no ontology yet, and go on there. Undo still reaches back."""
        folder = folder.absolute()
        if len({path.name for path in self.paths}) < len(self.paths):
            raise MarshalError("Two of the files have the same name, so they cannot go into one folder.")

        def moved(files: Mapping[Path, bytes]) -> dict[Path, bytes]:
            return {folder / path.name: data for path, data in files.items()}

        files, warnings = self._render()
        procedures = self.library.copied(self.ontology.procedures, folder / FOLDER)
        pictures = self._album.copied(self.ontology.procedures.values(), folder / FOLDER)
        runs = self.run_files.copied(self.ontology.runs, folder / RUN_FOLDER)
        _write_new(folder, pictures | moved(files) | procedures | runs)
        self.run_files.move(folder / RUN_FOLDER, self.ontology.runs, runs)
        self.library.move(folder / FOLDER, self.ontology.procedures, procedures)
        self._album.folder = folder / FOLDER
        self.sources, self._sides = _read(moved(self.sources.files), moved(self._sides.files))
        self._saved(moved(files), warnings)
        return [*self._on_disk, *procedures, *pictures, *runs]

    def _render(self) -> tuple[dict[Path, bytes], list[str]]:
        if (ontology := without_procedures(self.ontology)) == self._sides.ontology:
            return self.sources.files | self._sides.files, []
        with _collector_paused():
            sources = self.sources.holding(ontology)
            files = sources.files | self._sides.completing(sources, ontology)
        return files, [] if sources is self.sources else sources.warnings

    def _saved(self, files: dict[Path, bytes], warnings: list[str]) -> None:
        self._on_disk = files
        self.warnings += [warning for warning in warnings if warning not in self.warnings]
        self.history.mark_saved()

    def _all_paths(self) -> list[Path]:
        return [path for source in self.paths for path in (source, *side_paths(source))]


def without_procedures(ontology: Ontology) -> Ontology:
    """What the sources and their side files hold. It shares the other tables."""
    renamed = {ref: name for ref, name in ontology.renamed.items() if ref.kind is not Kind.PROCEDURE}
    return replace(ontology, procedures={}, runs={}, renamed=renamed)


def _read(files: Mapping[Path, bytes], sides: Mapping[Path, bytes]) -> tuple[Sources, SideFiles]:
    sources: Sources
    with _collector_paused():
        if any(map(discovery.is_rdf, files)):
            from marshal_core.formats.rdf.sources import RdfSources

            sources = RdfSources(files)
        else:
            sources = PddlSources(files)
        return sources, SideFiles(sources, sides)


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Reading makes many objects and no cycles, so looking for cycles meanwhile only costs time."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()


def _write_new(folder: Path, files: Mapping[Path, bytes]) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        sides = {side for path in files for side in side_paths(path)}
        taken = sorted(p for p in folder.iterdir() if p.suffix.lower() in SUFFIXES or p in sides)
    except OSError as error:
        raise FileError(folder, f"The folder cannot be used: {error.strerror}.") from error
    if taken:
        raise FileError(
            folder, f"This folder already holds an ontology ({taken[0].name}). Choose an empty one."
        )
    for path, data in files.items():
        if read_if_there(path) not in (None, data):
            raise FileError(path, "Another file of this name is already there. Choose an empty folder.")
    _make_folders(files)
    write_atomically(files)


def _make_folders(files: Iterable[Path]) -> None:
    for folder in {path.parent for path in files}:
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise FileError(folder, f"The folder cannot be made: {error.strerror}.") from error
