"""The library of procedures that some paths stand for."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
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
    from marshal_core.workspace.workspace import Workspace


class LoadedLibrary(NamedTuple):
    """The graphs of some procedures, and the files that they came from, by which their models are found."""

    cases: list[Graph]
    taxonomy: dict[str, Sequence[str]]
    files: list[Path]
    workspace: Workspace | None = None


def loose_cases(paths: Sequence[Path]) -> tuple[LoadedLibrary, list[Path]]:
    """The procedures in those of the paths that need no workspace, and the other paths."""
    found, rest = LoadedLibrary([], {}, []), []
    for path in paths:
        file = path / "cases.jsonl" if (path / "cases.jsonl").is_file() else path
        if file.suffix.lower() == ".jsonl":
            found.cases.extend(read_cases(file))
            found.taxonomy.update(read_taxonomy(file))
        elif file.suffix.lower().startswith(".bpmn"):
            from marshal_core.formats.bpmn.reader import read_bpmn  # networkx is slow to import

            procedures, left_out, _ = read_bpmn(file)
            found.cases.extend(graph_of(Ontology(), *named) for named in procedures.items())
            terminal.warn([f"{file.name}: {remark}" for remark in left_out])
        else:
            rest.append(path)
            continue
        found.files.append(file)
    return found, rest


def add_library(parser: ArgumentParser) -> None:
    """Add the paths of a library, and --measure."""
    inputs.add_paths(parser)
    parser.add_argument("--measure", metavar="words|FILE", help="the local similarity, if not the default")


def open_library(args: Namespace) -> tuple[LoadedLibrary, Measures]:
    """The library and the measures that `add_library`'s arguments stand for."""
    from marshal_core.retrieval.arrays import fits  # numpy is slow to import

    (cases, taxonomy, files, workspace), rest = loose_cases(args.paths)
    folder = args.paths[0] if args.paths[0].is_dir() else args.paths[0].parent
    if rest:
        workspace = inputs.open_workspace(rest)
        ontology, folder = workspace.ontology, workspace.folder
        cases += [graph_of(ontology, name, procedure) for name, procedure in ontology.procedures.items()]
        taxonomy |= ontology.categories
        files += workspace.paths
    if len({case.id for case in cases}) < len(cases):
        raise MarshalError("Two of these files hold a procedure of the same name.")
    cases.sort(key=lambda case: case.id)
    terminal.warn(f"{case.id} is too large to match, and is passed over." for case in cases if not fits(case))
    if args.measure is None:
        measures = measures_in(folder)
    else:
        measures = Measures(words=True) if args.measure == "words" else read_measures(Path(args.measure))
    return LoadedLibrary(cases, taxonomy, files, workspace), measures
