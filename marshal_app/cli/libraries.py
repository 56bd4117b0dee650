"""The library of procedures that some paths stand for."""

from __future__ import annotations

from argparse import ArgumentParser
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from marshal_app.cli import inputs, terminal
from marshal_core.formats.cases import measures_in, read_cases, read_measures, read_taxonomy
from marshal_core.model.errors import MarshalError
from marshal_core.model.nest import Graph, Measures
from marshal_core.model.ontology import Ontology
from marshal_core.retrieval.nesting import graph_of

if TYPE_CHECKING:
    from marshal_core.retrieval.library import Library
    from marshal_core.workspace.workspace import Workspace


class Collection(NamedTuple):
    cases: list[Graph]
    taxonomy: dict[str, Sequence[str]]
    folder: Path
    files: list[Path]
    workspace: Workspace | None = None


def loose_cases(paths: Sequence[Path]) -> tuple[Collection, list[Path]]:
    """The procedures in those of the paths that need no workspace, and the other paths."""
    found, rest = Collection([], {}, paths[0] if paths[0].is_dir() else paths[0].parent, []), []
    for path in paths:
        file = path / "cases.jsonl" if (path / "cases.jsonl").is_file() else path
        if file.suffix.lower() == ".jsonl":
            found.cases.extend(read_cases(file))
            found.taxonomy.update(read_taxonomy(file))
        elif file.suffix.lower().startswith(".bpmn"):
            from marshal_core.formats.bpmn.reader import read_bpmn  # networkx is slow to import

            procedures, left_out = read_bpmn(file)
            found.cases.extend(graph_of(Ontology(), *named) for named in procedures.items())
            terminal.warn([f"{file.name}: {remark}" for remark in left_out])
        else:
            rest.append(path)
            continue
        found.files.append(file)
    return found, rest


def open_collection(paths: Sequence[Path]) -> Collection:
    (cases, taxonomy, folder, files, workspace), rest = loose_cases(paths)
    if rest:
        workspace = inputs.open_workspace(rest)
        ontology, folder = workspace.ontology, workspace.folder
        cases += [graph_of(ontology, name, procedure) for name, procedure in ontology.procedures.items()]
        taxonomy |= ontology.categories
        files += workspace.paths
    if len({case.id for case in cases}) < len(cases):
        raise MarshalError("Two of these files hold a procedure of the same name.")
    return Collection(sorted(cases, key=lambda case: case.id), taxonomy, folder, files, workspace)


def library_of(collection: Collection, measures: Measures) -> Library:
    from marshal_core.retrieval.arrays import fits
    from marshal_core.retrieval.library import Library  # numba is slow to import

    cases = collection.cases
    terminal.warn(f"{case.id} is too large to match, and is passed over." for case in cases if not fits(case))
    return Library(filter(fits, cases), collection.taxonomy, measures)


def add_measure(parser: ArgumentParser) -> None:
    parser.add_argument("--measure", metavar="words|FILE", help="the local similarity, if not the default")


def chosen_measures(choice: str | None, collection: Collection) -> Measures:
    if choice is None:
        return measures_in(collection.folder)
    return Measures(words=True) if choice == "words" else read_measures(Path(choice))
