"""The journal of unsaved work, and restoring that work after a crash or over changes from outside.

Each open window keeps one journal, and holds its lock. A journal whose lock is free was left by a crash.
"""

from __future__ import annotations

import base64
import hashlib
import json
import os
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple, cast

import msgspec
from filelock import FileLock, Timeout
from platformdirs import user_state_path

from marshal_core.formats.atomic import staging, write_atomically
from marshal_core.model.draft import Change, Draft
from marshal_core.model.edits import ROW_TYPES, TABLES, Edit, Table, combined, renames
from marshal_core.model.errors import FileError
from marshal_core.model.ontology import Ontology
from marshal_core.model.renaming import note_renames
from marshal_core.model.runs import Run, may_become
from marshal_core.workspace.archive import FileArchive
from marshal_core.workspace.history import Phase, UndoEntry
from marshal_core.workspace.workspace import Workspace

VERSION = 2
SUFFIX = ".journal"

_FILED = (Table.CATEGORIES, Table.INSTANCES)


class Unsaved(NamedTuple):
    """The work since the last save: its undo entries and its new pictures."""

    entries: list[UndoEntry]
    pictures: dict[str, bytes]


def state_folder() -> Path:
    """The folder for journals and the log. Nothing here belongs to the workspace or to version control."""
    return Path(os.environ.get("MARSHAL_STATE") or user_state_path("Marshal", appauthor=False))


def unsaved(workspace: Workspace) -> Unsaved:
    """An open workspace's unsaved work."""
    return Unsaved(list(workspace.history.unsaved), workspace.pictures.waiting())


class Journal:
    """A file that follows the workspace's history until it is closed.

    `on_trouble` hears when writing begins to fail.
    """

    def __init__(self, workspace: Workspace, on_trouble: Callable[[str], None] = lambda _: None) -> None:
        self._workspace, self._on_trouble = workspace, on_trouble
        self._path: Path | None = None
        self._written: list[UndoEntry] = []
        self._pictures: set[str] = set()
        self.failing = False
        self.follow()
        workspace.history.listen(Phase.JOURNAL, self.follow)

    def follow(self, _: Sequence[Edit] = ()) -> None:
        try:
            self._write()
        except (OSError, FileError) as error:
            if not self.failing:
                self._on_trouble(f"Unsaved work cannot be protected against a crash, so save often. {error}")
            self.failing = True
        else:
            self.failing = False

    def close(self) -> None:
        """The user has saved, or chosen not to."""
        self._workspace.history.stop_listening(Phase.JOURNAL, self.follow)
        with suppress(OSError):
            self._leave()

    def _write(self) -> None:
        entries, folder = self._workspace.history.unsaved, _folder(self._workspace)
        moved = self._path is None or self._path.parent != folder
        if moved:
            self._leave()
            folder.mkdir(parents=True, exist_ok=True, mode=0o700)
            path = folder / f"{time.time_ns()}-{os.getpid()}{SUFFIX}"
            self._lock = _lock(path)
            self._lock.acquire()
            self._path = path
        assert self._path
        # After a failure, the last line may be torn.
        afresh = moved or self.failing or not entries
        if afresh:
            self._written, self._pictures = [], set()
        kept = min(len(entries), len(self._written))
        if kept and entries[kept - 1] is not self._written[kept - 1]:  # It was amended.
            kept -= 1
        pictures = self._workspace.pictures.waiting(besides=self._pictures) if entries else {}
        records: list[Any] = (
            [{"marshal journal": VERSION, "paths": [*map(str, self._workspace.paths)]}] if afresh else []
        )
        records += [
            {"picture": name, "data": base64.b64encode(data).decode()} for name, data in pictures.items()
        ]
        undone: list[dict[str, Any]] = [{"undo": True} for _ in self._written[kept:]]
        done = [
            {"do": label, "edits": msgspec.to_builtins([(str(table), *row) for table, *row in edits])}
            for label, edits in entries[kept:]
        ]
        # An amendment is one line. A crash between two would lose the entry that it amends.
        records += [*undone[:-1], undone[-1] | done[0], *done[1:]] if undone and done else [*undone, *done]
        text = "".join(f"{json.dumps(record)}\n" for record in records).encode()
        if afresh:
            write_atomically({self._path: text})
        else:
            with self._path.open("ab") as file:
                file.write(text)
        self._written[kept:] = entries[kept:]
        self._pictures.update(pictures)

    def _leave(self) -> None:
        if path := self._path:
            self._path = None
            self._lock.release()
            discard_journal(path)


def journals(workspace: Workspace) -> tuple[list[Path], int]:
    """The journals that crashes left, the oldest first, and how many windows have the workspace open."""
    folder = _folder(workspace)
    for path in [lock.with_suffix(SUFFIX) for lock in folder.glob("*.lock")]:
        # The crash came before the journal's first line was in place.
        if not path.exists() and _is_abandoned(path):
            with suppress(OSError):
                discard_journal(path)
    paths = sorted(folder.glob(f"*{SUFFIX}"))
    left = [path for path in paths if _is_abandoned(path)]
    return left, len(paths) - len(left)


def interrupted() -> list[list[Path]]:
    """The sources of each workspace in which a crash left unsaved entries, the latest first."""
    found = []
    for path in sorted(
        (state_folder() / "unsaved").glob(f"*/*{SUFFIX}"), key=lambda path: path.name, reverse=True
    ):
        with suppress(OSError, ValueError, LookupError, TypeError), path.open("rb") as file:
            sources = [Path(source) for source in json.loads(file.readline())["paths"]]
            if file.readline() and _is_abandoned(path) and all(source.exists() for source in sources):
                found.append(sources)
    return found


def read_journal(path: Path) -> Unsaved:
    """The work that a journal records. A last line that was cut short is an entry that never completed."""
    found, version = Unsaved([], {}), VERSION
    try:
        for record in map(json.loads, path.read_bytes().split(b"\n")[:-1]):
            match record:
                case {"marshal journal": version}:
                    if version > VERSION:
                        raise FileError(
                            path, "A newer Marshal left unsaved work here. Open it with that one."
                        )
                case {"undo": _, "do": label, "edits": edits}:
                    found.entries[-1] = UndoEntry(label, list(_edits(edits, version)))
                case {"do": label, "edits": edits}:
                    found.entries.append(UndoEntry(label, list(_edits(edits, version))))
                case {"undo": _}:
                    found.entries.pop()
                case {"picture": name, "data": data}:
                    found.pictures[name] = base64.b64decode(data)
    except (
        OSError,
        ValueError,
        LookupError,
        TypeError,
        AttributeError,
        RecursionError,
        msgspec.DecodeError,
    ) as error:
        raise FileError(path, f"This record of unsaved work cannot be read: {error}.") from error
    return found


def discard_journal(path: Path) -> None:
    """Remove a journal and its lock."""
    for file in (staging(path), path, path.with_suffix(".lock")):
        file.unlink(missing_ok=True)


def _is_abandoned(journal: Path) -> bool:
    try:
        with _lock(journal):
            return True
    except (Timeout, OSError):
        return False


def _edits(rows: list[Any], version: int) -> Iterator[Edit]:
    for table, key, *values in rows:
        if version == 1 and table in (Table.PROCEDURES, Table.RUNS):
            for value in filter(None, values):
                _gather_links((value["script"] if table == Table.RUNS else value).get("steps", []))
        key_type, value_type = ROW_TYPES[TABLES[table]]
        before, after = (None if value is None else msgspec.convert(value, value_type) for value in values)
        yield Edit(TABLES[table], msgspec.convert(key, key_type), before, after)


def _gather_links(steps: list[Any]) -> None:
    """In version 1, a step held its one link's target and arguments itself."""
    for step in steps:
        if "target" in step or "arguments" in step:
            step["links"] = [{"target": step.pop("target", ""), "arguments": step.pop("arguments", [])}]
        _gather_links(step.get("children", []))


def _folder(workspace: Workspace) -> Path:
    sources = b"\0".join(sorted(os.fsencode(path.resolve()) for path in workspace.paths))
    return state_folder() / "unsaved" / hashlib.sha256(sources).hexdigest()[:20]


def _lock(journal: Path) -> FileLock:
    return FileLock(journal.with_suffix(".lock"), timeout=0, thread_local=False)


class RedoEdits(Change, frozen=True):
    """Give each row the value that it got the first time."""

    edits: tuple[Edit, ...]

    def apply(self, draft: Draft) -> None:
        ontology = draft.ontology
        for table, key, _, after in self.edits:
            # Somebody else may have sealed the run in the meantime.
            if table is Table.RUNS and not may_become(ontology.runs.get(str(key)), cast(Run | None, after)):
                continue
            if table is not Table.RENAMED:
                draft.put(table, key, after)
        # The trail of renames starts from the files as they were opened, and those are newer now.
        note_renames(
            draft, {old: new for old, new in renames(self.edits).items() if not ontology.declares(old)}
        )
        # A category may have gone, or come into use, in the meantime.
        categories, instances = Table.CATEGORIES.edits_in(self.edits), Table.INSTANCES.edits_in(self.edits)
        wanted = {name for edit in (*categories, *instances) for name in edit.after or ()}
        wanted |= {edit.key for edit in categories}
        for name in sorted(wanted - ontology.categories.keys()):
            if ontology.members(name) or ontology.children(name):
                draft.put(Table.CATEGORIES, name, ())


def is_news(ontology: Ontology, work: Unsaved) -> bool:
    """Whether the files lack any of the work. They do not if the crash came just after a save."""
    undone = (edit.key.rpartition("/") for edit in Table.RECORDS.edits_in(_net(work)) if edit.after is None)
    is_stored = any(stem in ontology.archive.records(folder) for folder, _, stem in undone)
    return is_stored or any(not _holds(ontology, edit, edit.after) for edit in _net(work))


def clashes(ontology: Ontology, work: Unsaved) -> list[str]:
    """What was changed both by the entries and, in another way, by somebody else."""
    both = (e for e in _net(work) if not (_holds(ontology, e, e.before) or _holds(ontology, e, e.after)))
    return [edit.key if isinstance(edit.key, str) else f"one of the {edit.table}" for edit in both]


def restore(workspace: Workspace, work: Unsaved) -> None:
    """Make the unsaved work again, so that each entry can be undone as before."""
    for name, data in work.pictures.items():
        workspace.pictures.keep(Path(name), data)
    if isinstance(archive := workspace.ontology.archive, FileArchive):
        for _, key, saved, _ in Table.RECORDS.edits_in(_net(work)):
            if saved:
                archive.reclaim(workspace.ontology, key, saved)
    # What the entries changed and then changed back is not theirs to overwrite, if somebody else changed it.
    others = {
        (edit.table, edit.key)
        for edit in _rows(work)
        if edit.before == edit.after and not _holds(workspace.ontology, edit, edit.before)
    }
    for label, edits in work.entries:
        workspace.history.do(label, [RedoEdits(tuple(e for e in edits if (e.table, e.key) not in others))])


def _rows(work: Unsaved) -> list[Edit]:
    """Each row that the entries touched, from its first value to its last."""
    return combined(edit for entry in work.entries for edit in entry.edits if edit.table is not Table.RENAMED)


def _net(work: Unsaved) -> list[Edit]:
    return [edit for edit in _rows(work) if edit.before != edit.after]


def _holds(ontology: Ontology, edit: Edit, value: Any) -> bool:
    held = ontology.table(edit.table).get(edit.key)
    # A file need not keep the order of an instance's categories.
    return set(held) == set(value) if edit.table in _FILED and held and value else bool(held == value)
