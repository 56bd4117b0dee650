"""An open ontology and the files that it came from."""

from __future__ import annotations

import os
from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, cast

from marshal_core.formats.atomic import destinations, recover, sweep, write_atomically
from marshal_core.formats.files import make_folder, read_if_there, reported
from marshal_core.formats.pddl.new_files import empty_files, standard_name
from marshal_core.formats.pddl.reader import TimedLiteral
from marshal_core.formats.pddl.sources import PddlSources
from marshal_core.formats.revisions import FOLDER as REVISIONS
from marshal_core.formats.side_files import merge_rules, side_paths
from marshal_core.formats.sources import Sources
from marshal_core.model.errors import FileError, MarshalError
from marshal_core.model.ontology import Ontology
from marshal_core.model.records import ENGLISH
from marshal_core.model.substitution import Substitution
from marshal_core.workspace import discovery
from marshal_core.workspace.archive import FileArchive
from marshal_core.workspace.file_types import COMMENTS, PROCEDURES, RELINKS, RUNS
from marshal_core.workspace.history import History
from marshal_core.workspace.source_stores import OtherProblems, SourceStore, contents
from marshal_core.workspace.stores import SUBFOLDERS, FolderStore, PictureStore, Store

if TYPE_CHECKING:
    from marshal_core.formats.rdf.ownership import Protection


class ChangedOutside(MarshalError):
    """Saving would overwrite what another program has written."""

    def __init__(self, paths: Sequence[Path]) -> None:
        super().__init__(paths)
        self.paths = list(paths)

    def __str__(self) -> str:
        return f"Changed outside Marshal since it was read: {', '.join(path.name for path in self.paths)}."


class LinkedOutside(MarshalError):
    """Saving would go through symbolic links to files outside the workspace. `links` says to which."""

    def __init__(self, links: Mapping[Path, Path]) -> None:
        super().__init__(links)
        self.links = dict(links)

    def __str__(self) -> str:
        lines = (f"{path.name} is really {target}" for path, target in self.links.items())
        return "\n".join(["Saving would follow a link, and change what is outside the workspace:", *lines])


class Workspace:
    """An open ontology, with its history and the stores that keep it on disk."""

    def __init__(
        self,
        sources: Mapping[Path, bytes],
        sides: Mapping[Path, bytes],
        imported: Collection[Path] = (),
        language: str = ENGLISH,
        problems: Sequence[Path] = (),
        on_all_cores: bool = False,
    ) -> None:
        """Read sources and side files that are given as bytes. Only `open` reads procedures and runs."""
        self._source_store = SourceStore(sources, sides, imported, language)
        self._other_problems = OtherProblems(self._source_store, [p for p in problems if p not in sources])
        self.language, self.problems = language, list(problems)  # all of the domain's, open or not
        self.folder = _root(self.sources)
        self.library = FolderStore(self.folder, PROCEDURES, on_all_cores)
        self.run_files = FolderStore(self.folder, RUNS, on_all_cores)
        self.pictures = PictureStore(self.folder)
        self._archive = FileArchive(self.folder, self.pictures)
        self._comments = FolderStore(self.folder, COMMENTS)
        # Each is read in the light of those before it.
        self._stores: list[Store] = [
            *(self._source_store, self.library, self.pictures, self.run_files),
            *(FolderStore(self.folder, RELINKS), self._archive, self._comments, self._other_problems),
        ]
        self.allowed_outside: set[Path] = set()  # what a save may change through a link
        self.ontology = Ontology(archive=self._archive)
        self.history = History(self.ontology)
        self.history.guard = self._other_problems.require_able_to_follow
        self.warnings = self._source_store.load(self.ontology)

    @classmethod
    def open(cls, paths: Sequence[Path], language: str = "", on_all_cores: bool = False) -> Workspace:
        """Open ontology files in any order, or a folder. A problem's domain is found beside it or above.

        A folder with several problems opens as the first, and `problems` lists them all.

        RDF's labels are read in `language`, or else in the one that MARSHAL_LANGUAGE names, or in English.
        With `on_all_cores`, a large library is read by other processes, which import the main module again.
        """
        language = language or os.environ.get("MARSHAL_LANGUAGE") or ENGLISH
        recovered = _recover({path if path.is_dir() else path.parent for path in map(Path, paths)})
        found, warnings = discovery.find_sources(paths)
        recovered = recovered or _recover({path.parent for path in found})
        problems = [] if discovery.is_rdf(found[0]) else discovery.problems_of(found)
        workspace = cls(*contents(found), language=language, problems=problems, on_all_cores=on_all_cores)
        if discovery.is_rdf(found[0]):
            from marshal_core.formats.rdf.imports import imported_files
            from marshal_core.formats.rdf.sources import RdfSources

            imported, remarks = imported_files(cast(RdfSources, workspace.sources))
            warnings += remarks
            if imported:
                workspace = cls(*contents([*found, *imported]), imported, language, on_all_cores=on_all_cores)
        for store in workspace._stores[1:]:
            workspace.warnings += store.load(workspace.ontology)
        workspace.warnings[:0] = [*recovered, *warnings]
        return workspace

    @classmethod
    def create(cls, folder: Path, namespace: str | None = None) -> Workspace:
        """An empty workspace, in a folder that holds no ontology yet.

        It is PDDL, or else Turtle if a `namespace` is given for its terms.
        """
        cls.unwritten(folder, namespace).save()
        return cls.open([folder])

    @classmethod
    def unwritten(cls, folder: Path, namespace: str | None = None) -> Workspace:
        """As `create`, but nothing is written, not even the folder, until the first save."""
        folder = Path(os.path.normpath(folder.absolute()))
        if namespace is None:
            files = empty_files(folder / "domain.pddl", folder / "problem.pddl", folder.name)
        else:
            from marshal_core.formats.rdf.triples import empty_turtle

            files = {folder / f"{standard_name(folder.name)}.ttl": empty_turtle(namespace)}
        workspace = cls(files, {})
        workspace._source_store.on_disk = {}
        return workspace

    @property
    def sources(self) -> Sources:
        """The PDDL or RDF files, as they were opened."""
        return self._source_store.sources

    @property
    def paths(self) -> list[Path]:
        """The sources, without Marshal's own files and those that the sources import."""
        return sorted(self.sources.files.keys() - self._source_store.imported)

    def own_paths(self) -> list[Path]:
        """Its sources, Marshal's files beside them, and the folders of its procedures, runs and reviews."""
        stores = self.library, self.run_files, self._archive, self._comments
        return [*self._source_store.paths(), *(store.folder for store in stores)]

    def protections(self) -> dict[Path, Protection]:
        """Return the RDF sources that a save leaves as they are, each with the reason."""
        return self._source_store.protections(self.ontology)

    def fold(self) -> None:
        """Have saves from now on move into the RDF sources all that they can of what the side files say."""
        self._source_store.folding = True

    @property
    def name(self) -> str:
        """A lone file's name, or else the folder's."""
        return self.paths[0].stem if len(self.paths) == 1 else self.folder.name

    @property
    def timed_literals(self) -> list[TimedLiteral]:
        """PDDL's timed literals, under the names as they now are. They cannot be edited."""
        if not isinstance(self.sources, PddlSources):
            return []
        rewrite = Substitution(self.ontology.renamed)
        return [timed._replace(fact=rewrite(timed.fact)) for timed in self.sources.reading.timed_literals]

    def counts(self) -> dict[str, int]:
        """Return how many it has of each kind of thing."""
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

    def render(self) -> dict[Path, bytes]:
        """Return the sources and the side files as a save would leave them."""
        return self._source_store.render(self.ontology)[0]

    def changed_outside(self) -> list[Path]:
        """Return the files that another program has changed since they were read or saved."""
        return [path for store in self._stores for path in store.changed_outside()]

    def save(self, overwrite: bool = False) -> list[Path]:
        """Write the files that differ, all or none, and return them.

        Raises LinkedOutside for files outside the workspace, until they are added to `allowed_outside`.
        """
        if not self._source_store.on_disk:
            return self.save_as(self.folder)
        pending = {store: store.pending(self.ontology, overwrite) for store in self._stores}
        changed = [path for store, files in pending.items() for path in files if store.differs(path)]
        if changed and not overwrite:
            raise ChangedOutside(changed)
        writes = {path: data for files in pending.values() for path, data in files.items()}
        writes |= merge_rules(writes)
        if outside := self._outside(writes):
            raise LinkedOutside(outside)
        for folder in {path.parent for path in writes} - {path.parent for path in self.paths}:
            make_folder(folder)
        write_atomically(writes, follow_links=True, tree=self._archive.folder)
        self._finish_save([store.mark_saved(self.ontology, files) for store, files in pending.items()])
        return list(writes)

    def save_as(self, folder: Path) -> list[Path]:
        """Save a copy in a folder that holds no ontology yet, and go on there. Undo still reaches back."""
        folder = folder.absolute()
        copies = {store: store.copied(self.ontology, folder) for store in self._stores}
        # A step's picture may have any path, and must not take the place of another store's file.
        writes = copies[self.pictures] | {
            path: data
            for store in self._stores
            if store is not self.pictures
            for path, data in copies[store].items()
        }
        _write_new(folder, writes)
        self.folder, self.problems = folder, []
        self._finish_save([store.mark_moved(self.ontology, folder, files) for store, files in copies.items()])
        return [path for files in copies.values() for path in files]

    def _outside(self, writes: Mapping[Path, bytes | None]) -> dict[Path, Path]:
        """The writes that links lead outside. A workspace that somebody sent may link to any file."""
        roots = {path.parent.resolve() for path in self.sources.files}
        return {
            path: target
            for path, target in destinations(writes, follow_links=True).items()
            if roots.isdisjoint(target.parents) and target not in self.allowed_outside
        }

    def _finish_save(self, warnings: Iterable[list[str]]) -> None:
        self.warnings += [said for each in warnings for said in each if said not in self.warnings]
        self.history.mark_saved()


def _recover(folders: Collection[Path]) -> list[str]:
    # A save leaves the same list of files in each folder that it reaches, and one report is enough.
    places = [folder / part for folder in sorted(folders) for part in ("", *SUBFOLDERS)]
    reports = [recover(place) for place in places]
    sweep(places, [folder / REVISIONS for folder in folders])
    return next(filter(None, reports), [])


def _root(sources: Sources) -> Path:
    """The folder of the procedures: the problem's if it has one, or else its domain's above it."""
    own = sources.home(None).parent
    if not isinstance(sources, PddlSources) or any((own / part).is_dir() for part in SUBFOLDERS):
        return own
    return max((p.parent for p in sources.domain_paths if p.parent in own.parents), default=own)


def _write_new(folder: Path, files: Mapping[Path, bytes]) -> None:
    with reported(folder, "The folder cannot be used"):
        folder.mkdir(parents=True, exist_ok=True)
        sides = {side for path in files for side in side_paths(path)}
        taken = sorted(
            p for p in folder.iterdir() if p.suffix.lower() in discovery.ONTOLOGY_SUFFIXES or p in sides
        )
    if taken:
        raise FileError(
            folder, f"This folder already holds an ontology ({taken[0].name}). Choose an empty one."
        )
    for path, data in files.items():
        if read_if_there(path) not in (None, data):
            raise FileError(path, "Another file of this name is already there. Choose an empty folder.")
    for inner in {path.parent for path in files}:
        make_folder(inner)
    write_atomically(files, tree=folder / REVISIONS)
