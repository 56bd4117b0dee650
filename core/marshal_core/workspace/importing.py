"""Finding the files that hold procedures, and reading each, whatever its kind. No workspace is changed."""

from __future__ import annotations

import logging
import mimetypes
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from msgspec import structs

from marshal_core.formats import limits
from marshal_core.formats.documents.assembly import recast
from marshal_core.formats.documents.markers import split_marker
from marshal_core.formats.documents.original import ImportedDocument, Role
from marshal_core.formats.documents.reader import DOCUMENT_SUFFIXES, UNREAD_SUFFIXES, import_document
from marshal_core.formats.files import decode, files_in, read_bytes
from marshal_core.formats.pddl.new_files import domain_beside
from marshal_core.formats.pddl.plans import is_printed, read_plan
from marshal_core.formats.procedures.imported import Imported
from marshal_core.formats.procedures.pictures import kept_name, within
from marshal_core.formats.procedures.text import SUFFIX, read_procedure
from marshal_core.formats.returns.changes import ReviewerChanges
from marshal_core.formats.returns.sent import Returned, as_sent, read_returned
from marshal_core.model.errors import FileError, MarshalError
from marshal_core.model.formulas import Compound
from marshal_core.model.names import words
from marshal_core.model.ontology import Ontology
from marshal_core.model.procedures import Procedure, Step, map_steps, outline
from marshal_core.workspace.workspace import Workspace

BPMN_SUFFIXES = (".bpmn", ".bpmn2")
MAESTRO_SUFFIXES = (".yml", ".yaml")
PLAN_SUFFIXES = (".plan", ".pddl", ".sol", ".soln", ".ipc")
PROCEDURE_SUFFIXES = (*DOCUMENT_SUFFIXES, *PLAN_SUFFIXES, *BPMN_SUFFIXES, *MAESTRO_SUFFIXES, ".jsonl", SUFFIX)
_SNIFFED_BYTES, _SNIFFED_ROWS = 1 << 16, 50
_ACTION = re.compile(rb"([\d.]+\s*:\s*)?\([^()]*\)\s*(\[.*\])?")

Link = Callable[[Procedure], Procedure]


class ImportedFile(NamedTuple):
    """What one file holds, or else the `error` that says why it was not read.

    The procedures have the names that they would like, which a workspace may have taken.
    """

    source: Path
    procedures: Mapping[str, Procedure] = {}
    pictures: Mapping[str, bytes] = {}
    left_out: Sequence[str] = ()
    document: ImportedDocument | None = None  # where the file is one, for its passages
    error: str = ""
    returned: Returned | None = None  # where the file is one of Marshal's own exports

    @property
    def doubts(self) -> list[str]:
        """A sentence on each passage that is kept, and that a person should look at."""
        return self.document.doubts if self.document else []


def documents_in(paths: Iterable[Path], own: Iterable[Path] = ()) -> list[Path]:
    """Each of these files, and those in and below each of these folders.

    Of a folder, not the workspace's `own` paths, Word's lock files, or pictures, which come with their
    documents. A Maestro task comes with the procedure that includes it.
    """
    owned = {path.resolve() for path in own}

    def is_wanted(file: Path) -> bool:
        picture = (mimetypes.guess_type(file.name)[0] or "").startswith("image/")
        real = file.resolve()
        return not (picture or file.name.startswith("~$")) and owned.isdisjoint((real, *real.parents))

    found = (filter(is_wanted, files_in(path)) if path.is_dir() else [path] for path in paths)
    files = list(dict.fromkeys(file for files in found for file in files))
    if not (in_yaml := [file for file in files if file.suffix.lower() in MAESTRO_SUFFIXES])[1:]:
        return files
    from marshal_core.formats.maestro.reader import included_tasks

    tasks = {task for file in in_yaml for task in included_tasks(file) if task != file.resolve()}
    return [file for file in files if file.resolve() not in tasks]


def read_files(
    files: Iterable[Path], ontology: Ontology, link: Link | None = None, any_text: bool = False
) -> Iterator[ImportedFile]:
    """Each file, read when it is asked for. One that cannot be read does not stop the others.

    A .txt file that looks like a spreadsheet is refused, unless `any_text` is set.
    """
    for file in files:
        try:
            if file.suffix.lower() == ".txt" and not (any_text or holds_a_procedure(file)):
                advice = "Import it by itself, or say that it is a procedure."
                raise FileError(file, f"This looks like a spreadsheet. {advice}")
            found = read_file(file, ontology, link)
        except MarshalError as error:
            cause = error if isinstance(error, FileError) else FileError(file, str(error))
            found = ImportedFile(file, error=str(cause))
        except Exception:
            logging.getLogger(__name__).exception("Reading %s failed", file)
            found = ImportedFile(file, error=f"{file}: A fault in Marshal kept this file from being read.")
        yield found


def read_file(path: Path, ontology: Ontology, link: Link | None = None) -> ImportedFile:
    """Every procedure of a file, with its steps linked if a way is given. Raises FileError."""
    suffix = path.suffix.lower()
    if suffix == SUFFIX:
        found = _with_pictures(path, read_procedure(path, ontology))
    elif holds_a_plan(path):
        plan = read_plan(path, ontology)
        plan = structs.replace(plan, goal=_exported_goal(path) or plan.goal)
        found = ImportedFile(path, {path.stem: plan} if plan.steps else {})
    elif returned := read_returned(path):
        return _from_export(returned, link)
    elif suffix in (*DOCUMENT_SUFFIXES, *UNREAD_SUFFIXES):
        found = from_document(path, import_document(path))
    else:
        procedures, left_out, pictures = _read_structured(path)
        found = ImportedFile(path, procedures, pictures, left_out)
    if not found.procedures:
        raise FileError(path, "There are no steps in this file.")
    limits.STEPS.check(path, max(sum(1 for _ in outline(p.steps)) for p in found.procedures.values()))
    return found if suffix == SUFFIX else linked(found, ontology, link)


def _from_export(returned: Returned, link: Link | None) -> ImportedFile:
    """The procedure that was exported or, if the file was edited, its next revision with every change."""
    procedure = as_sent(returned)
    found = ReviewerChanges(returned, procedure)
    if found.changes:
        revision = procedure.revision + returned.issued
        procedure = structs.replace(found.applied(found.changes), approval=None, revision=revision)
        procedure = link(procedure) if link else procedure
    return ImportedFile(
        returned.source, {returned.name: procedure}, found.pictures, found.remarks, returned=returned
    )


def from_document(path: Path, document: ImportedDocument) -> ImportedFile:
    """A document that has been read, with nothing linked yet."""
    return ImportedFile(path, {path.stem: document.procedure}, document.pictures, document.left_out, document)


def with_roles(file: ImportedFile, ontology: Ontology, passages: Iterable[int], role: Role) -> ImportedFile:
    """A document with another role for some of its passages. Its steps have to be linked anew."""
    if file.document is None:
        raise FileError(file.source, "Only a document has passages.")
    return linked(from_document(file.source, recast(file.document, passages, role)), ontology)


def linked(found: ImportedFile, ontology: Ontology, link: Link | None = None) -> ImportedFile:
    """The file with each actor and tool as the one instance that it spells, and its steps linked."""
    procedures, named = {}, _Namer(ontology.instances)
    for name, procedure in found.procedures.items():
        if any(step.actor or step.tools for _, step in outline(procedure.steps)):
            procedure = map_steps(procedure, named.step)
        procedures[name] = link(procedure) if link else procedure
    return found._replace(procedures=procedures)


def _read_structured(path: Path) -> Imported:
    """Each reader is imported when it is needed, since their libraries are slow to load."""
    if (suffix := path.suffix.lower()) in BPMN_SUFFIXES:
        from marshal_core.formats.bpmn.reader import read_bpmn

        return read_bpmn(path)
    if suffix in MAESTRO_SUFFIXES:
        from marshal_core.formats.maestro.reader import read_maestro

        return read_maestro(path)
    if suffix == ".jsonl":
        from marshal_core.formats.cases import read_cases
        from marshal_core.retrieval.nesting import procedure_of

        lost = "Left out: the taxonomy, the descriptions of data and edges, and which task produces what."
        return Imported({case.id: procedure_of(case) for case in read_cases(path)}, [lost])
    kind = f"{suffix} files" if suffix else "files without a suffix"
    raise FileError(path, f"Steps are not read from {kind}. A spreadsheet or a run is imported by itself.")


def holds_a_procedure(path: Path) -> bool:
    """Whether a file is a procedure. A .txt file whose rows have as many cells is a spreadsheet."""
    if path.suffix.lower() != ".txt":
        return path.suffix.lower() in (*PROCEDURE_SUFFIXES, *UNREAD_SUFFIXES) or holds_a_plan(path)
    start = read_bytes(path)[:_SNIFFED_BYTES].replace(b"\0", b"")
    rows = [row for row in start.splitlines() if row.strip()][:_SNIFFED_ROWS]
    items = sum(bool(split_marker(row.decode("latin-1").lstrip())[0].strip("0123456789")) for row in rows)
    # A single item is a list too, where nothing but a title stands beside it.
    if items >= (2 if len(rows) > 2 else 1) or holds_a_plan(path):
        return True
    if rows and all(len(row.split()) == 1 for row in rows):
        return False
    counts = [Counter(row.count(separator) for row in rows) for separator in (b"\t", b";", b",", b"|")]
    return not any(cells and 2 * often > len(rows) for count in counts for cells, often in count.items())


def holds_a_plan(path: Path) -> bool:
    """Whether a file is a PDDL plan.

    Planners write "sas_plan" and "job.plan.2", and people save plans as text.
    """
    if path.suffix.lower() != ".txt":
        return path.suffix.lower() in PLAN_SUFFIXES or bool(re.search(r"^sas_plan|\.plan\.\d+$", path.name))
    data = read_bytes(path)
    rows = (row.partition(b";")[0].strip(b"\xef\xbb\xbf \t") for row in data.splitlines())
    return {bool(_ACTION.fullmatch(row)) for row in rows if row} == {True} or is_printed(decode(data))


def _exported_goal(plan: Path) -> Compound | None:
    """A plan that was exported has its own problem beside it, whose goal is not the workspace's."""
    problem = plan.with_suffix(".pddl")
    files = (domain_beside(problem), problem)
    if problem == plan or not all(path.is_file() for path in files):
        return None
    goals = Workspace({path.absolute(): read_bytes(path) for path in files}, {}).ontology.goals
    return Compound("and", tuple(sorted(goals, key=repr)))


def _with_pictures(path: Path, procedure: Procedure) -> ImportedFile:
    folder, pictures = path.resolve().parent, dict[str, bytes]()

    def kept(relative: str) -> str:
        with suppress(FileError):  # Otherwise the step goes on showing that it is missing.
            data = read_bytes(file := within(folder, folder, relative))
            pictures[relative := kept_name(file, data)] = data
        return relative

    def with_kept(step: Step) -> Step:
        return structs.replace(step, pictures=tuple(map(kept, step.pictures)))

    return ImportedFile(path, {path.stem: map_steps(procedure, with_kept)}, pictures)


class _Namer:
    """What turns the words for an actor or a tool into the one instance that they spell, or plain words."""

    def __init__(self, instances: Collection[str]) -> None:
        self._instances = instances
        self._spelled: dict[tuple[str, ...], str] = {}

    def step(self, step: Step) -> Step:
        tools = dict.fromkeys(filter(None, map(self._name, step.tools)))
        return structs.replace(step, actor=self._name(step.actor), tools=tuple(tools))

    def _name(self, text: str) -> str:
        if not text or text in self._instances:
            return text
        if not self._spelled:
            self._spelled[()] = ""
            for name in self._instances:
                self._spelled[words(name)] = "" if words(name) in self._spelled else name
        return self._spelled.get(words(text)) or text.replace("_", " ").lstrip("? ").strip()
