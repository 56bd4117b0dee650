"""Taking the procedures that files hold into a workspace, under free names and with their pictures."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from msgspec import structs

from marshal_core.formats.procedures.text import SUFFIX
from marshal_core.model.assessment import Status
from marshal_core.model.changes import SetProcedure
from marshal_core.model.errors import FileError, MarshalError
from marshal_core.model.messages import counted
from marshal_core.model.names import Kind, Ref, file_name_fault, free_name, legal_name
from marshal_core.model.procedures import Procedure, Step, numbers, outline
from marshal_core.model.substitution import Substitution
from marshal_core.simulation.checking import assess
from marshal_core.simulation.world import World
from marshal_core.text.wording import is_heading
from marshal_core.workspace.importing import ImportedFile, Link, documents_in, read_file, read_files
from marshal_core.workspace.workspace import Workspace

_LONGEST_NAME = 60

HEADING = "heading"


class Adopted(NamedTuple):
    """An imported procedure, with its name and its file."""

    name: str
    procedure: Procedure
    source: Path


class Collected(NamedTuple):
    """The result of an import: the new procedures, and every file that was tried."""

    procedures: list[Adopted]
    files: list[ImportedFile]

    @property
    def label(self) -> str:
        """What Undo calls it."""
        sources = {new.source for new in self.procedures}
        return f"Import {sources.pop().name if len(sources) == 1 else counted(len(sources), 'file')}"

    @property
    def changes(self) -> list[SetProcedure]:
        return [SetProcedure(new.name, new.procedure) for new in self.procedures]

    @property
    def refused(self) -> dict[Path, str]:
        """Why each file was not read."""
        return {file.source: file.error for file in self.files if file.error}

    @property
    def left_out(self) -> list[str]:
        """What the files that were read lost."""
        return [self._of(file, remark) for file in self.files for remark in file.left_out]

    @property
    def doubts(self) -> list[str]:
        """The passages that are kept, and that a person should look at."""
        return [self._of(file, remark) for file in self.files for remark in file.doubts]

    def _of(self, file: ImportedFile, remark: str) -> str:
        return f"{file.source.name}: {remark}" if len(self.files) > 1 else remark


def collect(
    workspace: Workspace, paths: Sequence[Path], link: Link | None = None, any_text: bool = False
) -> Collected:
    """The procedures of files and folders. A bad file does not stop the others, but something must be read.

    A .txt file that looks like a spreadsheet is refused, unless it stands alone or `any_text` is set.
    """
    if len(paths) == 1 and not paths[0].is_dir():
        return adopted(workspace, [read_file(paths[0], workspace.ontology, link)])
    files = documents_in(paths, workspace.own_paths())
    found = adopted(workspace, read_files(files, workspace.ontology, link, any_text))
    if not found.procedures:
        where = f"{paths[0]}: This folder has" if len(paths) == 1 else "These files have"
        raise MarshalError("\n".join([f"{where} no procedure to import.", *found.refused.values()]))
    return found


def adopt(workspace: Workspace, path: Path) -> Procedure:
    """The file's procedure, with its pictures kept by the workspace. A document's steps are not linked."""
    first, *others = collect(workspace, [path]).procedures
    if others:
        raise FileError(path, f"This holds {len(others) + 1:,} procedures, which only `collect` can take.")
    return first.procedure


def adopted(workspace: Workspace, files: Iterable[ImportedFile]) -> Collected:
    """The procedures of files that have been read, under free names. The workspace keeps their pictures.

    Those of one file, and Marshal's own from one folder, go on calling one another under their new names. A
    subfolder becomes a tag, so that the library has the folders that the documents had.
    """
    files, taken, new = list(files), _taken(workspace), list[tuple[Adopted, Path]]()
    subfolders = _subfolders([file.source for file in files if file.procedures])
    renamed: dict[Path, dict[Ref, str]] = defaultdict(dict)
    for file in files:
        for relative, data in file.pictures.items():
            workspace.pictures.keep(Path(relative), data)
        family = file.source.parent if file.source.suffix.lower() == SUFFIX else file.source
        for wanted, procedure in file.procedures.items():
            if (tag := subfolders.get(file.source)) and not procedure.tags:
                procedure = structs.replace(procedure, tags=(tag,))
            taken.add((name := free_name(_stem(wanted), taken)).lower())
            if name != wanted and (len(file.procedures) > 1 or family != file.source):
                renamed[family][Ref(Kind.PROCEDURE, wanted)] = name
            new.append((Adopted(name, procedure, file.source), family))
    rewrite = {family: Substitution(names) for family, names in renamed.items()}
    return Collected(
        [each._replace(procedure=rewrite[f](each.procedure)) if f in rewrite else each for each, f in new],
        files,
    )


def _subfolders(paths: Sequence[Path]) -> dict[Path, str]:
    """Where each file lies below the folder that holds them all."""
    folders = {path: path.absolute().parent.parts for path in paths}
    shared = len(list(takewhile(lambda names: len(set(names)) == 1, zip(*folders.values(), strict=False))))
    return {path: "/".join(parts[shared:]) for path, parts in folders.items() if shared}


def free_procedure_name(
    workspace: Workspace, wanted: str, promised: Collection[str] = (), own: str = ""
) -> str:
    """A legal name like the wanted one, which no other procedure has, nor a file that could not be read."""
    return free_name(_stem(wanted), _taken(workspace, own), promised)


def _stem(wanted: str) -> str:
    stem = legal_name(wanted[:_LONGEST_NAME])
    return stem if file_name_fault(stem) is None else f"n_{re.sub(r'[^A-Za-z0-9-]', '_', stem)}"


def _taken(workspace: Workspace, own: str = "") -> set[str]:
    return {
        name.lower() for name in (*workspace.ontology.procedures, *workspace.library.faults) if name != own
    }


class Passage(NamedTuple):
    """A step as a line of an import's outline.

    `kind` is the step's, or HEADING. A fault is INVALID even if it is waived, and a remark UNCHECKED.
    """

    step: Step
    depth: int
    number: str
    kind: str
    status: Status


def passages(world: World, procedure: Procedure) -> list[Passage]:
    """A procedure's passages, in reading order."""
    statuses, numbered = assess(world, procedure).statuses, numbers(procedure.steps)
    return [
        Passage(
            step,
            len(place) - 1,
            numbered[place],
            HEADING if is_heading(step) else step.kind,
            Status.INVALID if status is Status.WAIVED else status,
        )
        for place, step in outline(procedure.steps)
        for status in [statuses.get(place, Status.UNCHECKED)]
    ]
