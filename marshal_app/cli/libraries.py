"""The library of procedures that some paths stand for."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from marshal_app.cli import inputs, terminal
from marshal_core.formats.bpmn.reading import BPMN_SUFFIXES, read_bpmn
from marshal_core.formats.cases import measures_in, read_cases, read_measures, read_taxonomy
from marshal_core.model.errors import MarshalError
from marshal_core.model.nest import Graph, Measures, Taxonomy
from marshal_core.model.ontology import Ontology
from marshal_core.retrieval.nesting import graph_of


class Collection(NamedTuple):
    cases: list[Graph]
    taxonomy: Taxonomy
    folder: Path


def case_files(paths: Sequence[Path]) -> dict[Path, Path]:
    """Those of the paths that are libraries of graphs, or folders of one, each with its file."""
    files = {path: path / "cases.jsonl" if path.is_dir() else path for path in paths}
    return {path: file for path, file in files.items() if file.suffix.lower() == ".jsonl" and file.exists()}


def open_collection(paths: Sequence[Path]) -> Collection:
    files = case_files(paths)
    cases = [case for file in files.values() for case in read_cases(file)]
    taxonomy: dict[str, Sequence[str]] = {}
    for file in files.values():
        taxonomy |= read_taxonomy(file)
    diagrams = [path for path in paths if path.suffix.lower() in BPMN_SUFFIXES]
    for procedures, left_out in map(read_bpmn, diagrams):
        cases += [graph_of(Ontology(), name, procedure) for name, procedure in procedures.items()]
        terminal.warn(left_out)
    if rest := [path for path in paths if path not in files and path not in diagrams]:
        workspace = inputs.open_workspace(rest)
        ontology, folder = workspace.ontology, workspace.folder
        cases += [graph_of(ontology, name, procedure) for name, procedure in ontology.procedures.items()]
        taxonomy |= ontology.categories
    else:
        folder = files.get(paths[0], paths[0]).parent
    if len({case.id for case in cases}) < len(cases):
        raise MarshalError("Two of these files hold a procedure of the same name.")
    return Collection(sorted(cases, key=lambda case: case.id), taxonomy, folder)


def chosen_measures(choice: str | None, collection: Collection) -> Measures:
    if choice is None:
        return measures_in(collection.folder)
    return Measures(words=True) if choice == "words" else read_measures(Path(choice))
