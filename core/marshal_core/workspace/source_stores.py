"""The stores of an ontology's PDDL or RDF sources, with their side files."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, cast

from marshal_core.formats.files import read_bytes, read_if_there
from marshal_core.formats.pddl.sources import PddlSources
from marshal_core.formats.side_files import SideFiles, side_paths
from marshal_core.formats.sources import Sources
from marshal_core.model.draft import Draft
from marshal_core.model.edits import DECLARED_IN, TABLES
from marshal_core.model.errors import ChangeError, FileError, MarshalError
from marshal_core.model.messages import counted
from marshal_core.model.names import Ref
from marshal_core.model.ontology import Ontology
from marshal_core.model.problems import following
from marshal_core.model.records import ENGLISH, Editing
from marshal_core.workspace.discovery import is_rdf
from marshal_core.workspace.stores import Store, Writes, collector_paused, moved_to

if TYPE_CHECKING:
    from marshal_core.formats.rdf.ownership import Protection
    from marshal_core.formats.rdf.sources import RdfSources


class SourceStore(Store):
    """The store of the ontology's sources and their side files.

    Every save starts from the bytes that were opened, so undoing all and saving restores them exactly.
    What the side files said of RDF when they were opened stays in them, unless the store is `folding`.
    """

    def __init__(
        self,
        sources: Mapping[Path, bytes],
        sides: Mapping[Path, bytes],
        imported: Collection[Path] = (),
        language: str = ENGLISH,
    ) -> None:
        self.imported, self.language = set(imported), language
        self.folding = False
        self._protections: tuple[dict[Path, Editing], dict[Path, Protection]] | None = None
        self._read(sources, sides)
        self.on_disk = {**sources, **sides}

    @property
    def opened(self) -> Ontology:
        """What the sources and their side files held when they were read."""
        return self._sides.ontology

    def paths(self) -> list[Path]:
        """Return the sources and the places of their side files."""
        return [path for source in sorted(self.sources.files) for path in (source, *side_paths(source))]

    def protections(self, ontology: Ontology) -> dict[Path, Protection]:
        """Return the sources that a save leaves as they are, each with the reason."""
        if isinstance(self.sources, PddlSources):
            return {}
        from marshal_core.formats.rdf.ownership import protections

        chosen = {p: ontology.files[p.name] for p in self.sources.files if p.name in ontology.files}
        if self._protections is None or self._protections[0] != chosen:
            self._protections = chosen, protections(cast("RdfSources", self.sources), chosen)
        return self._protections[1]

    def render(self, ontology: Ontology) -> tuple[dict[Path, bytes], list[str]]:
        """Return the files as a save would leave them, and warnings about what the sources cannot hold."""
        own = ontology.without_procedures()
        if own == self.opened and not self.folding:
            return self.sources.files | self._sides.files, []
        with collector_paused():
            if isinstance(self.sources, PddlSources):
                held: Sources = self.sources.holding(own)
                warnings = held.warnings
            else:
                held, own, warnings = self._holding_as_rdf(ontology)
            return held.files | self._sides.completing(held, own), warnings

    def _holding_as_rdf(self, ontology: Ontology) -> tuple[Sources, Ontology, list[str]]:
        """The edited sources, what they and the side files are to hold together, and warnings."""
        from marshal_core.formats.rdf.saving import NotEditable, saved

        sources, own = cast("RdfSources", self.sources), ontology.without_procedures()
        protected, warnings = set(self.protections(own)), list[str]()
        kept = set() if self.folding else self._sides.slots
        keeps_names = bool(ontology.procedures or ontology.runs or ontology.comments)
        while True:
            try:
                held, left, said = saved(sources, own, protected, lambda s: s.slot in kept, keeps_names)
            except NotEditable as error:
                protected.add(error.path)
                warnings.append(
                    f"{error.path.name} is left as it is, and your changes to it are in its side file. "
                    f"{error.cause}"
                )
            else:
                return held, left, [*warnings, *said]

    def load(self, ontology: Ontology) -> list[str]:
        for table in TABLES.values():
            ontology.table(table).update(self.opened.table(table))
        return [*self.sources.warnings, *self._sides.warnings]

    def changed_outside(self) -> list[Path]:
        return [path for path in self.paths() if self.differs(path)]

    def differs(self, path: Path) -> bool:
        return read_if_there(path) != self.on_disk.get(path)

    def pending(self, ontology: Ontology, overwrite: bool) -> Writes:
        files, _ = self._rendered = self.render(ontology)
        edited = [path for path in self.paths() if files.get(path) != self.on_disk.get(path)]
        if not (edited or overwrite):
            return {}
        # Others' changes to a file that is only read are never in the way, and never overwritten.
        read_only = self.protections(ontology).keys() - edited
        ours = (path for path in self.paths() if path not in read_only)
        return {path: files.get(path) for path in ours if files.get(path) != read_if_there(path)}

    def mark_saved(self, ontology: Ontology, written: Writes) -> list[str]:
        self.on_disk, warnings = self._rendered
        return warnings

    def copied(self, ontology: Ontology, root: Path) -> dict[Path, bytes]:
        if len({path.name for path in self.sources.files}) < len(self.sources.files):
            raise MarshalError("Two of the files have the same name, so they cannot go into one folder.")
        files, _ = self._rendered = self.render(ontology)
        return moved_to(files, root)

    def mark_moved(self, ontology: Ontology, root: Path, written: Mapping[Path, bytes]) -> list[str]:
        self.imported = {root / path.name for path in self.imported}
        self._read(moved_to(self.sources.files, root), moved_to(self._sides.files, root))
        self.on_disk = dict(written)
        return self._rendered[1]

    def _read(self, files: Mapping[Path, bytes], sides: Mapping[Path, bytes]) -> None:
        with collector_paused():
            if any(map(is_rdf, files)):
                from marshal_core.formats.rdf.sources import RdfSources

                self.sources: Sources = RdfSources(files, imported=self.imported, language=self.language)
            else:
                self.sources = PddlSources(files)
            self._sides = SideFiles(self.sources, sides)
        self._protections = None


def contents(sources: Sequence[Path]) -> tuple[dict[Path, bytes], dict[Path, bytes]]:
    """The bytes of some sources, and those of their side files."""
    sides = {side: read_bytes(side) for path in sources for side in side_paths(path) if side.exists()}
    return {path: read_bytes(path) for path in sources}, sides


class OtherProblems(Store):
    """The store of the problems that use the open domain, and are not open.

    They follow what is renamed, merged or deleted in the domain, and are read only once something is.
    """

    def __init__(self, main: SourceStore, paths: Sequence[Path]) -> None:
        self._main, self.paths = main, list(paths)
        self._read: dict[Path, SourceStore | FileError] = {}
        self._on_disk: dict[Path, bytes] = {}

    def require_able_to_follow(self, draft: Draft) -> None:
        """Raise ChangeError if one of the problems cannot do without what the draft's edits take away."""
        if self.paths and any(e.after is None and e.table in DECLARED_IN.values() for e in draft.edits):
            self._wanted(draft.ontology)

    def differs(self, path: Path) -> bool:
        return read_if_there(path) != self._on_disk.get(path)

    def pending(self, ontology: Ontology, overwrite: bool) -> Writes:
        wanted, writes = self._wanted(ontology), dict[Path, bytes | None]()
        for problem, store in self._read.items():
            if isinstance(store, SourceStore):
                files = store.render(wanted.get(problem, store.opened))[0]
                own = (problem, *side_paths(problem))
                writes |= {
                    path: files.get(path) for path in own if files.get(path) != self._on_disk.get(path)
                }
        return writes

    def mark_saved(self, ontology: Ontology, written: Writes) -> list[str]:
        self._on_disk = {
            path: data for path, data in {**self._on_disk, **written}.items() if data is not None
        }
        faults = (fault for fault in self._read.values() if isinstance(fault, FileError))
        return [f"{fault} That problem is left as it is, with the domain's old names." for fault in faults]

    def copied(self, ontology: Ontology, root: Path) -> dict[Path, bytes]:
        return {}

    def mark_moved(self, ontology: Ontology, root: Path, written: Mapping[Path, bytes]) -> list[str]:
        left, self.paths, self._read = len(self.paths), [], {}
        return [f"The copy lacks the domain's {counted(left, 'other problem')}."] if left else []

    def _wanted(self, ontology: Ontology) -> dict[Path, Ontology]:
        """What each problem is to hold, or nothing while the domain has all of its names."""
        if not (self.paths and isinstance(sources := self._main.sources, PddlSources)):
            return {}
        opened, domains = self._main.opened, sources.domain_paths
        refs = (Ref(kind, name) for kind, table in DECLARED_IN.items() for name in opened.table(table))
        shared = [ref for ref in refs if ref.name in sources.reading.entries[ref.kind]]
        now = {
            ref: Ref(ref.kind, ontology.renamed.get(ref, ref.name))
            for ref in shared
            if sources.home(ref) in domains
        }
        renames = {old: new.name for old, new in now.items() if new != old}
        gone = sorted({new for new in now.values() if not ontology.declares(new)})
        wanted = {}
        if renames or gone:
            for path in self.paths:
                if isinstance(store := self._store(path, domains), SourceStore):
                    try:
                        wanted[path] = following(store.opened, ontology, renames, gone, now)
                    except ChangeError as error:
                        raise ChangeError(f"{path.name} uses this domain too, and there: {error}") from error
        return wanted

    def _store(self, problem: Path, domains: Collection[Path]) -> SourceStore | FileError:
        if problem not in self._read:
            try:
                own, sides = contents([problem])
                store = SourceStore({path: self._main.sources.files[path] for path in domains} | own, sides)
            except FileError as error:
                self._read[problem] = error
            else:
                self._read[problem], self._on_disk = store, self._on_disk | own | sides
        return self._read[problem]
