"""Importing procedures from a file of any kind, or from a folder of such files."""

from __future__ import annotations

import mimetypes
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from pathlib import Path
from typing import NamedTuple

from msgspec import structs

from marshal_core.formats import limits
from marshal_core.formats.bpmn.reader import BPMN_SUFFIXES, Imported, read_bpmn
from marshal_core.formats.cases import read_cases
from marshal_core.formats.documents.blocks import is_reference_note
from marshal_core.formats.documents.markers import split_marker
from marshal_core.formats.documents.reader import DOCUMENT_SUFFIXES, read_document
from marshal_core.formats.files import decode, files_in, read_bytes
from marshal_core.formats.pddl.new_files import domain_beside
from marshal_core.formats.pddl.plans import is_printed, read_plan
from marshal_core.formats.procedures.pictures import within
from marshal_core.formats.procedures.text import SUFFIX, read_procedure
from marshal_core.model.assessment import Status
from marshal_core.model.errors import FileError, MarshalError
from marshal_core.model.formulas import Compound
from marshal_core.model.names import Kind, Ref, file_name_fault, legal_name, unused, words
from marshal_core.model.procedures import Procedure, Step, map_steps, numbers, outline
from marshal_core.model.substitution import Substitution
from marshal_core.retrieval.nesting import procedure_of
from marshal_core.simulation.checking import assess
from marshal_core.simulation.world import World
from marshal_core.text.wording import is_heading
from marshal_core.workspace.workspace import Workspace

PLAN_SUFFIXES = (".plan", ".pddl", ".sol", ".soln", ".ipc")
PROCEDURE_SUFFIXES = (*DOCUMENT_SUFFIXES, *PLAN_SUFFIXES, *BPMN_SUFFIXES, ".jsonl", SUFFIX)
_SNIFFED_BYTES, _SNIFFED_ROWS = 1 << 16, 50
_LONGEST_NAME = 60
_ACTION = re.compile(rb"([\d.]+\s*:\s*)?\([^()]*\)\s*(\[.*\])?")

HEADING = "heading"


def holds_a_procedure(path: Path) -> bool:
    """Whether a file is a procedure. A .txt file whose rows have as many cells is a spreadsheet."""
    if path.suffix.lower() != ".txt":
        return path.suffix.lower() in (*PROCEDURE_SUFFIXES, ".doc", ".odt", ".rtf") or holds_a_plan(path)
    rows = [row for row in read_bytes(path)[:_SNIFFED_BYTES].replace(b"\0", b"").splitlines() if row.strip()][
        :_SNIFFED_ROWS
    ]
    items = sum(bool(split_marker(row.decode("latin-1").lstrip())[0].strip("0123456789")) for row in rows)
    # A single item is a list too, where nothing but a title stands beside it.
    if holds_a_plan(path) or items >= (2 if len(rows) > 2 else 1):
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


def adopt_all(
    workspace: Workspace, path: Path, link: Callable[[Procedure], Procedure], promised: Collection[str] = ()
) -> Imported:
    """Every procedure of a file, linked and under a free name, and what was left out of them.

    `promised` are further names that are taken, in lower case.
    """
    suffix = path.suffix.lower()
    if suffix in BPMN_SUFFIXES:
        found = read_bpmn(path)
    elif suffix == ".jsonl":
        lost = "Left out: the taxonomy, the descriptions of data and edges, and which task produces what."
        found = Imported({case.id: procedure_of(case) for case in read_cases(path)}, [lost])
    else:
        found = Imported({path.stem: adopt(workspace, path)}, [])
    if not found.procedures:
        raise FileError(path, "There are no steps in this file.")
    limits.STEPS.check(path, max(sum(1 for _ in outline(p.steps)) for p in found.procedures.values()))
    names, given = dict[Ref, str](), set(promised)
    for wanted in found.procedures:
        names[Ref(Kind.PROCEDURE, wanted)] = name = free_name(workspace, wanted, given)
        given.add(name.lower())
    # Processes of one diagram can call one another.
    rewrite = Substitution(names if suffix in BPMN_SUFFIXES else {})
    procedures = list(map(rewrite, found.procedures.values()))
    if suffix != SUFFIX:
        with_names = _actor_and_tool_namer(workspace.ontology.instances)
        procedures = [link(map_steps(procedure, with_names)) for procedure in procedures]
    return Imported(dict(zip(names.values(), procedures, strict=True)), found.left_out)


def adopt(workspace: Workspace, path: Path) -> Procedure:
    """The file's procedure, with its pictures kept by the workspace. A document's steps are not linked."""
    if path.suffix.lower() == SUFFIX:
        return _with_pictures(workspace, read_procedure(path, workspace.ontology), path.resolve().parent)
    if holds_a_plan(path):
        if not (plan := read_plan(path, workspace.ontology)).steps:
            raise FileError(path, "There are no steps in this file.")
        return structs.replace(plan, goal=_exported_goal(path) or plan.goal)
    procedure = read_document(path, pictures := dict[str, bytes]())
    for relative, data in pictures.items():
        workspace.pictures.keep(Path(relative), data)
    return procedure


def _exported_goal(plan: Path) -> Compound | None:
    """A plan that was exported has its own problem beside it, whose goal is not the workspace's."""
    problem = plan.with_suffix(".pddl")
    files = (domain_beside(problem), problem)
    if problem == plan or not all(path.is_file() for path in files):
        return None
    goals = Workspace({path.absolute(): read_bytes(path) for path in files}, {}).ontology.goals
    return Compound("and", tuple(sorted(goals, key=repr)))


def free_name(workspace: Workspace, wanted: str, promised: Collection[str] = (), own: str = "") -> str:
    """A legal name like the wanted one, which no other procedure has, nor a file that could not be read."""
    stem = legal_name(wanted[:_LONGEST_NAME])
    stem = stem if file_name_fault(stem) is None else f"n_{re.sub(r'[^A-Za-z0-9-]', '_', stem)}"
    taken = {
        name.lower() for name in (*workspace.ontology.procedures, *workspace.library.faults) if name != own
    }
    return unused(stem, taken, promised)


def _actor_and_tool_namer(instances: Collection[str]) -> Callable[[Step], Step]:
    """A function that gives each actor and tool of a step the one instance that it spells, or plain words."""
    spelled: dict[tuple[str, ...], str] = {(): ""}
    for name in instances:
        spelled[words(name)] = "" if words(name) in spelled else name

    def named(text: str) -> str:
        if text in instances:
            return text
        return spelled.get(words(text)) or text.replace("_", " ").lstrip("? ").strip()

    def with_names(step: Step) -> Step:
        tools = dict.fromkeys(filter(None, map(named, step.tools)))
        return structs.replace(step, actor=named(step.actor), tools=tuple(tools))

    return with_names


def _with_pictures(workspace: Workspace, procedure: Procedure, folder: Path) -> Procedure:
    def kept(relative: str) -> str:
        try:
            return workspace.pictures.keep(within(folder, folder, relative))
        except FileError:
            return relative  # the step goes on showing that it is missing

    return map_steps(procedure, lambda step: structs.replace(step, pictures=tuple(map(kept, step.pictures))))


class Adopted(NamedTuple):
    """An imported procedure, with its name and its file."""

    name: str
    procedure: Procedure
    source: Path


class Collected(NamedTuple):
    """The result of an import.

    `left_out` is what the files that were read lost, and `refused` says why each other file was not.
    """

    procedures: list[Adopted]
    left_out: list[str]
    refused: dict[Path, str]


def collect(
    workspace: Workspace, path: Path, link: Callable[[Procedure], Procedure], any_text: bool = False
) -> Collected:
    """The procedures of a file or a folder, linked and under free names.

    A bad file does not stop a folder, but something must be read.

    A folder's .txt file that looks like a spreadsheet is refused, unless `any_text` is set.
    """
    if not path.is_dir():
        procedures, left_out = adopt_all(workspace, path, link)
        return Collected([Adopted(*named, path) for named in procedures.items()], left_out, {})
    found, given = Collected([], [], {}), set[str]()
    for file in _documents(workspace, path):
        try:
            if not (holds_a_procedure(file) or (any_text and file.suffix.lower() == ".txt")):
                raise FileError(file, _not_a_document(file))
            procedures, left_out = adopt_all(workspace, file, link, given)
        except MarshalError as error:
            found.refused[file] = str(error) if isinstance(error, FileError) else f"{file}: {error}"
        else:
            found.procedures.extend(Adopted(*named, file) for named in procedures.items())
            found.left_out.extend(f"{file.name}: {remark}" for remark in left_out)
            given.update(map(str.lower, procedures))
    if not found.procedures:
        raise FileError(path, "\n".join(["This folder has no procedure to import.", *found.refused.values()]))
    return found


def _documents(workspace: Workspace, folder: Path) -> Iterator[Path]:
    """Not the workspace's own files, Word's lock files, or pictures, which come with their documents."""
    own = [path.resolve() for path in workspace.own_paths()]
    for file in files_in(folder):
        picture = (mimetypes.guess_type(file.name)[0] or "").startswith("image/")
        if not (picture or file.name.startswith("~$") or any(map(file.resolve().is_relative_to, own))):
            yield file


def _not_a_document(file: Path) -> str:
    if file.suffix.lower() == ".txt":
        return "This looks like a spreadsheet. Import it by itself, or say that it is a procedure."
    return "Steps are not read from this kind of file. A spreadsheet or a run is imported by itself."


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
    """A procedure's passages, in reading order.

    The notes that an import adds about changed numbers are not the author's.
    """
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
        if not is_reference_note(step)
        for status in [statuses.get(place, Status.UNCHECKED)]
    ]
