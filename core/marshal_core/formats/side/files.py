"""Which statements go beside which source.

Each source has its own side files, named after it, and a statement goes beside the source of its subject.
So they are found however the sources are opened, and reach no ontology that lacks that source.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from marshal_core.formats import limits
from marshal_core.formats.side.lines import read_lines, write_lines
from marshal_core.formats.side.statements import Statement, applied, mentions, statements_between
from marshal_core.formats.sources import Sources
from marshal_core.model.edits import Table
from marshal_core.model.names import Ref
from marshal_core.model.ontology import Ontology
from marshal_core.model.substitution import Substitution

SUFFIX = ".marshal"
_ENDINGS = (SUFFIX, f".decisions{SUFFIX}")


def side_paths(source: Path) -> list[Path]:
    """Where a source's changes go, and where its review decisions do."""
    return [source.with_name(source.name + ending) for ending in _ENDINGS]


def source_of(side: Path) -> Path:
    return side.with_name(side.name.removesuffix(_ENDINGS[1]).removesuffix(SUFFIX))


def merge_rules(written: Mapping[Path, bytes | None]) -> dict[Path, bytes]:
    """Beside decisions in a git repository, the rule by which two people's merge. A user's own rules stay."""
    folders = {path.parent for path, data in written.items() if data and path.name.endswith(_ENDINGS[1])}
    tracked = (f for f in folders if any((above / ".git").exists() for above in (f, *f.parents)))
    rules = (folder / ".gitattributes" for folder in tracked)
    return {path: f"*{_ENDINGS[1]} merge=union\n".encode() for path in rules if not path.exists()}


class SideFiles:
    """The side files as they were opened, and the ontology that they and the sources hold together."""

    def __init__(self, sources: Sources, files: Mapping[Path, bytes]) -> None:
        self.files = dict(files)
        self.warnings: list[str] = []
        self._statements: list[tuple[Path, Statement]] = []
        # Of names whose own source is not open, or has lost them.
        self._foreign_iris: dict[Ref, str] = {}
        for path in sorted(files):
            statements, iris = read_lines(path, files[path])
            now = {ref: name for ref, iri in iris.items() if (name := sources.name_of(ref.kind, iri))}
            self._foreign_iris |= {ref: iri for ref, iri in iris.items() if ref not in now}
            self._statements += [(source_of(path), s) for s in _respelled(statements, now)]
        self.ontology = applied(sources.ontology, (statement for _, statement in self._statements))
        limits.check_hierarchy(min(sources.files), self.ontology)
        self._dormant = [(path, s) for path, s in self._statements if _is_dormant(s, self.ontology)]
        for path, statement in self._dormant[:1]:
            self.warnings.append(
                f"{side_paths(path)[0].name} files “{statement.key}”, which the sources no longer have. "
                f"Such lines ({len(self._dormant)}) are kept, and ignored."
            )

    def completing(self, sources: Sources, wanted: Ontology) -> dict[Path, bytes]:
        """The side files that make the sources hold the whole of an ontology. None is empty."""
        limits.check_hierarchy(min(sources.files), wanted)
        iris = sources.iris
        stored = self.ontology.renamed
        renames = {
            r: new for r, new in wanted.renamed.items() if (r in iris or r in stored) and new != r.name
        }
        statements = statements_between(sources.ontology, wanted, renames)
        statements += [s for _, s in self._dormant if _is_dormant(s, wanted)]
        kept = {statement.slot: path for path, statement in self._statements}
        homes = {s.subject: path for path, s in self._statements if s.value is True and _declares(s)}
        homes |= {
            Ref(ref.kind, name): sources.home(ref)
            for ref, name in sorted(renames.items())
            if Ref(ref.kind, name) not in iris
        }
        groups: dict[Path, dict[Any, Statement]] = defaultdict(dict)
        for statement in statements:
            # A constant's facts belong to the problem, not to every problem of its domain.
            subject = None if statement.table is Table.FACTS and not iris else statement.subject
            source = kept.get(statement.slot) or homes.get(subject) or sources.home(subject)
            groups[side_paths(source)[statement.table in (Table.DECISIONS, Table.PREFERENCES)]][
                statement.slot
            ] = statement
        files = {}
        for path, group in groups.items():
            # A name that has been renamed away now means something else, but in its own renaming.
            stale = renames.keys() - {s.key for s in group.values() if s.table is Table.RENAMED}
            bound = {r: iris.get(r) or self._foreign_iris.get(r) for r in mentions(group.values()) - stale}
            files[path] = write_lines(group.values(), {ref: iri for ref, iri in bound.items() if iri})
            # What could not be opened again is not saved.
            limits.ANY_FILE.check(path, len(files[path]))
            limits.STATEMENTS.check(path, files[path].count(b"\n"))
        return files


def _respelled(statements: list[Statement], now: Mapping[Ref, str]) -> Iterable[Statement]:
    """From the names of the session that wrote them to those of this one, which may have other files open."""
    gone = {s.key for s in statements if s.table is Table.RENAMED}
    rewrite = Substitution({ref: name for ref, name in now.items() if ref not in gone})
    for statement in statements:
        respelled = statement.respelled(rewrite)
        if statement.table is Table.RENAMED:
            respelled = respelled._replace(key=Substitution(now)(statement.key))
        yield respelled


def _declares(statement: Statement) -> bool:
    return statement.table in (Table.CATEGORIES, Table.INSTANCES) and statement.under is None


def _is_dormant(statement: Statement, ontology: Ontology) -> bool:
    return statement.under is not None and statement.key not in ontology.table(statement.table)
