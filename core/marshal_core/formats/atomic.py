"""Writing several files so that all of them change, or none.

New contents are staged beside their files. A journal then lists the files, and from that moment the write
can be finished by `recover`, whatever happens to this process.
"""

from __future__ import annotations

import hashlib
import json
import os
import time
from collections.abc import Collection, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path

from marshal_core.formats.file_access import copy_permissions, is_read_only, reason, sync_folder, with_retries
from marshal_core.formats.files import read_bytes, read_if_there
from marshal_core.model.errors import FileError

JOURNAL, VERSION = ".marshal-saving", 1

_STAGED = ".marshal-new"
_SILENCE = 0.3  # seconds without a change, after which staged files are taken to have no writer


def write_atomically(
    files: Mapping[Path, bytes | None], follow_links: bool = False, tree: Path | None = None
) -> None:
    """Replace each file, or remove it for None. Permissions are kept.

    A symbolic link is itself replaced or removed, and what it points to is left alone. With `follow_links`,
    new content goes through it instead. The folders within `tree` may be thousands, and share its journal.
    """
    targets = {target: files[path] for path, target in destinations(files, follow_links).items()}
    links = {target: target.readlink() for target in targets if target.is_symlink()}
    for target in targets:
        _require_writable(target)
    parents = {tree if path.parent.parent == tree else path.parent for path in files}
    is_listed = len(files) > 1 or tree in parents
    folders = sorted({parent.resolve() for parent in parents if parent}) if is_listed else []
    before = {target: read_if_there(target) for target in targets} if folders else {}
    done: list[Path] = []
    try:
        for folder in folders:  # These are staged first, and so tell `sweep` where to look.
            rows = [(_seen_from(folder, t), _digest(before[t]), _digest(d)) for t, d in targets.items()]
            listed = json.dumps({"marshal saving": VERSION, "files": rows})
            _stage(target := folder / JOURNAL, listed.encode())
        for target, data in targets.items():
            _stage(target, data or b"")
        for folder in folders:
            _commit(target := folder / JOURNAL, keep=True)
            sync_folder(folder)
        for target, data in targets.items():
            _commit(target, keep=data is not None)
            done.append(target)
    except OSError as error:
        # If going back fails too, the journal stays, and the next open finishes the write.
        with suppress(OSError):
            for path in done:
                _stage(path, before[path] or b"")
                _commit(path, keep=before[path] is not None and path not in links)
                if path in links:
                    path.symlink_to(links[path])
            _tidy([*targets, *(folder / JOURNAL for folder in folders)], folders)
        raise FileError(target, f"The file cannot be written: {reason(error)}") from error
    for folder in {target.parent for target in targets}:
        sync_folder(folder)
    _tidy([], folders)


def recover(folder: Path) -> list[str]:
    """Finish a write that was cut short in the folder, and say what was done."""
    if not (journal := folder / JOURNAL).is_file():
        return []
    said = [f"A save in {folder} was interrupted, and has now been completed."]
    try:
        listed = json.loads(read_bytes(journal))
        if listed["marshal saving"] > VERSION:
            raise FileError(journal, "A newer Marshal was saving here. Open the folder with that one first.")
        for name, before, after in listed["files"]:
            staged = staging(target := folder / name)
            if not staged.is_file() or _digest(read_bytes(staged)) != (after or _digest(b"")):
                continue
            if _digest(read_if_there(target)) == before:
                _commit(target, keep=after is not None)
            else:
                kept = staged.replace(target.with_name(f"{target.name}.unsaved"))
                said.append(f"{target} has changed since, and was left alone. The save is in {kept.name}.")
        journal.unlink()
    except (OSError, ValueError, TypeError, KeyError, RecursionError) as error:
        raise FileError(journal, f"An interrupted save cannot be completed: {error}.") from error
    return said


def sweep(folders: Collection[Path], tree: Collection[Path] = ()) -> None:
    """Remove what writes that never began have staged, once `recover` has finished those that did.

    The folders within those of `tree` are searched only if a write to them was cut short.
    """

    def staged() -> dict[Path, int]:
        found = [
            folder / name
            for folder in folders
            if folder.is_dir()
            for name in os.listdir(folder)  # noqa: PTH208 (making 10,000 Paths is slow)
            if name.endswith(_STAGED) and name[0] == "."
        ]
        found += [
            path for top in tree if staging(top / JOURNAL) in found for path in top.glob(f"*/.*{_STAGED}")
        ]
        return {path: path.lstat().st_size for path in found}

    with suppress(OSError):
        if left := staged():
            # Another process may be saving. If its files are removed after all, it fails cleanly.
            time.sleep(_SILENCE)
            if staged() == left:
                for path in reversed(left):
                    path.unlink()


def _seen_from(folder: Path, path: Path) -> str:
    """Relative, so that the folder may be moved, except to another drive."""
    return os.path.relpath(path, folder) if path.anchor == folder.anchor else str(path)


def destinations(files: Mapping[Path, bytes | None], follow_links: bool) -> dict[Path, Path]:
    """Where each write would land. A link that leads nowhere, or to a file that goes, is never followed."""
    folders = {folder: folder.resolve() for folder in {path.parent for path in files}}
    entries = {path: folders[path.parent] / path.name for path in files}
    removed = {entries[path] for path, data in files.items() if data is None}

    def followed(entry: Path) -> Path:
        real = Path(os.path.realpath(entry)) if follow_links and entry.is_symlink() else entry
        return entry if {entry, real} & removed or not real.exists() else real

    return {path: followed(entry) for path, entry in entries.items()}


def _require_writable(target: Path) -> None:
    if target.is_dir():
        raise FileError(target, "This is a folder, not a file.")
    if not target.parent.is_dir():
        raise FileError(target, "Its folder does not exist.")
    for path, what in ((target, "The file"), (target.parent, "Its folder")):
        is_there = path.exists() and not path.is_symlink()
        if is_there and is_read_only(path):
            raise FileError(target, f"{what} is read-only. Save somewhere else, or make it writable.")


def staging(target: Path) -> Path:
    """Where a file's new content waits."""
    return target.with_name(f".{target.name}{_STAGED}")


def _stage(target: Path, data: bytes) -> None:
    (staged := staging(target)).unlink(missing_ok=True)
    with staged.open("xb") as file:
        if target.exists() and not target.is_symlink():
            copy_permissions(target, staged)
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


def _commit(target: Path, keep: bool) -> None:
    if keep:
        with_retries(partial(staging(target).replace, target))
    else:
        with_retries(partial(target.unlink, missing_ok=True))
        with_retries(staging(target).unlink)


def _tidy(unfinished: list[Path], folders: list[Path]) -> None:
    for path in [*(folder / JOURNAL for folder in folders), *map(staging, unfinished)]:
        with_retries(partial(path.unlink, missing_ok=True))


def _digest(data: bytes | None) -> str | None:
    return None if data is None else hashlib.sha256(data).hexdigest()
