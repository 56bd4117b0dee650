"""From the paths that a user gives to the workspace and the source files that they mean."""

from __future__ import annotations

import os
import re
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import platformdirs

from marshal_core.formats.files import read_start, reported
from marshal_core.formats.pddl import siblings
from marshal_core.formats.procedures.text import FOLDER, SUFFIX as PROCEDURE_SUFFIX
from marshal_core.formats.side_files import SUFFIX, source_of
from marshal_core.formats.sources import PDDL_SUFFIXES, RDF_SUFFIXES
from marshal_core.formats.tables.suffixes import SHEET_SUFFIXES
from marshal_core.model.errors import FileError, MarshalError
from marshal_core.model.messages import first_few
from marshal_core.workspace.stores import SUBFOLDERS

ONTOLOGY_SUFFIXES = (*PDDL_SUFFIXES, *RDF_SUFFIXES)
# An export says so near its top, so that its folder does not open as the ontology twice over.
EXPORT_NOTICE = "Exported by Marshal from “{}”."
_NOTICE_BYTES = 512
_LEVELS = 2  # of folders, between a domain and its problems
_EXPORTED = re.compile(EXPORT_NOTICE.format("(.+?)"))


def is_rdf(path: Path) -> bool:
    """Whether a path has the suffix of an RDF file."""
    return path.suffix.lower() in RDF_SUFFIXES


def is_vacant(path: Path) -> bool:
    """Whether it is an empty folder or none yet. A missing "plant.ttl" is a mistyped file instead."""
    if path.is_dir():
        return all(entry.name.startswith(".") for entry in path.iterdir())
    return not path.exists() and path.suffix.lower() not in (*ONTOLOGY_SUFFIXES, SUFFIX)


def opens_as_workspace(path: Path) -> bool:
    """Whether it is an ontology's file or folder, or one of a workspace's procedures."""
    if path.is_dir():
        return bool(_listed(path))
    is_procedure = path.suffix == PROCEDURE_SUFFIX and path.absolute().parent.name == FOLDER
    return is_procedure or path.suffix.lower() in (*ONTOLOGY_SUFFIXES, SUFFIX)


def find_sources(given: Sequence[Path]) -> tuple[list[Path], list[str]]:
    """The files to read, sorted, and warnings about those that were added or left out."""
    if not given:
        raise MarshalError("No files were given.")
    found: dict[Path, Path] = {}
    warnings: list[str] = []
    for path in (Path(os.path.normpath(Path(each).absolute())) for each in given):
        if not path.exists():
            raise FileError(path, "There is no such file or folder.")
        for source in _in_folder(path, warnings) if path.is_dir() else [_as_source(path)]:
            found.setdefault(source.resolve(), source)
    paths = sorted(found.values())
    if len({is_rdf(path) for path in paths}) > 1:
        raise MarshalError(
            "PDDL and RDF files cannot be opened together. Export one kind as the other first."
        )
    if not is_rdf(paths[0]):
        folders = sorted({path.parent for path in paths})
        higher = {
            above for folder in folders for above in folder.parents[:_LEVELS] if not _is_catch_all(above)
        }
        beside = [p for f in folders for p in _pddl_in(f) if p.resolve() not in found]
        above = (path for folder in sorted(higher - {*folders}) for path in _pddl_in(folder))
        paths = siblings.with_domains(paths, beside, above)
    return sorted(paths), warnings


def problems_of(sources: Sequence[Path]) -> list[Path]:
    """The problems that are among some PDDL sources, and those in and below their folders that use them."""
    folders = {path.parent for path in sources}
    around = (path for folder in folders for path in (*_pddl_in(folder), *_pddl_below(folder)))
    return siblings.problems_using(sources, around)


def problems_in(folder: Path) -> list[Path]:
    """The PDDL problems that a folder can be opened as. It opens as the first."""
    return siblings.in_folder(pddl, _pddl_below(folder))[1] if (pddl := _pddl_in(folder)) else []


def _pddl_in(folder: Path) -> list[Path]:
    """A folder's PDDL files, less the exports. One that cannot be read has none."""
    with suppress(FileError):
        listed = _listed(folder)
        return [path for path in listed if not is_rdf(path) and _exported_from(path) not in listed]
    return []


def _pddl_below(folder: Path, levels: int = _LEVELS) -> list[Path]:
    if not levels or _is_catch_all(folder):
        return []
    with suppress(OSError):
        inner = sorted(p for p in folder.glob("[!.]*/") if p.name not in SUBFOLDERS and not p.is_symlink())
        found = (path for each in inner for path in (*_pddl_in(each), *_pddl_below(each, levels - 1)))
        return [path for path in found if _exported_from(path) is None]
    return []


def _as_source(path: Path) -> Path:
    source = source_of(path) if path.suffix == SUFFIX else path
    if source.suffix.lower() in SHEET_SUFFIXES:
        raise FileError(
            path, f"A spreadsheet is imported into a workspace: marshal import {path.name} FOLDER"
        )
    if source.suffix.lower() not in ONTOLOGY_SUFFIXES:
        raise FileError(
            path, f"Marshal opens ontologies in files that end in {', '.join(ONTOLOGY_SUFFIXES)}."
        )
    return source


def _in_folder(folder: Path, warnings: list[str]) -> list[Path]:
    if not (listed := _listed(folder)):
        why = f"no file in it ends in {', '.join(ONTOLOGY_SUFFIXES)}"
        raise FileError(folder, f"This folder holds no ontology: {why}. File > New workspace starts one.")
    paths = [path for path in listed if _exported_from(path) not in listed] or listed
    if pddl := [path for path in paths if not is_rdf(path)]:
        paths, problems = siblings.in_folder(pddl, _pddl_below(folder))
    if left := [path for path in listed if path not in paths and not (pddl and path in problems)]:
        warnings.append(f"Not opened, as exports or parts of another ontology: {_named(left)}.")
    sides = sorted(folder.glob(f"[!.]*{SUFFIX}"))
    if orphans := [path for path in sides if not source_of(path).exists()]:
        warnings.append(f"Not used, since no source has the same name any more: {_named(orphans)}.")
    return paths


def _listed(folder: Path) -> list[Path]:
    with reported(folder, "The folder cannot be read"):
        paths = sorted(folder.iterdir())
    return [
        p
        for p in paths
        if p.suffix.lower() in ONTOLOGY_SUFFIXES and not p.name.startswith(".") and p.is_file()
    ]


def _exported_from(path: Path) -> Path | None:
    found = _EXPORTED.search(read_start(path, _NOTICE_BYTES))
    return path.parent / found[1] if found and found[1] != path.name else None


def _named(paths: Sequence[Path]) -> str:
    return first_few([path.name for path in paths])


def workspace_of(source: Path) -> Path:
    """A source's folder if that opens as an ontology which includes it, and otherwise the source."""
    source = source.absolute()
    if not _is_catch_all(source.parent):
        with suppress(MarshalError):
            if source in find_sources([source.parent])[0]:
                return source.parent
    return source


def workspace_of_procedure(path: Path) -> Path:
    """The workspace folder that a procedure's file lies in."""
    if not path.is_file():
        raise FileError(path, "There is no such file.")
    if (folder := path.absolute().parent).name != FOLDER:
        advice = f"Move it into a workspace's “{FOLDER}” folder, or open a workspace and import it."
        raise FileError(path, f"A procedure opens together with its ontology. {advice}")
    return folder.parent


def _is_catch_all(folder: Path) -> bool:
    """Files lie side by side in such a folder without belonging together."""
    return folder in (
        Path(folder.anchor),
        Path.home(),
        Path(tempfile.gettempdir()),
        platformdirs.user_desktop_path(),
        platformdirs.user_documents_path(),
        platformdirs.user_downloads_path(),
    )
