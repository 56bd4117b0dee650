"""The library of procedures that some paths stand for."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from marshal_app.cli import inputs, terminal
from marshal_core.formats.cases import measures_in, read_cases, read_measures, read_taxonomy
from marshal_core.model.errors import MarshalError
from marshal_core.model.nest import Graph, Measures
from marshal_core.model.ontology import Ontology
from marshal_core.retrieval import graph_of

if TYPE_CHECKING:
    from marshal_core.retrieval import Library
    from marshal_core.text.tagging import Tagger
    from marshal_core.workspace import Workspace


@dataclass
class LoadedLibrary:
    """Some procedures, and the files that they came from, by which their models are found."""

    loose: list[Graph] = field(default_factory=list)  # those of no workspace
    taxonomy: dict[str, Sequence[str]] = field(default_factory=dict)
    files: list[Path] = field(default_factory=list)
    workspace: Workspace | None = None

    @cached_property
    def titles(self) -> dict[str, str]:
        headers = self.workspace.ontology.procedures.headers() if self.workspace else {}
        return {case.id: case.title for case in self.loose} | {n: each.title for n, each in headers.items()}

    @cached_property
    def cases(self) -> list[Graph]:
        """The graphs of all of them, by id."""
        ontology = self.workspace.ontology if self.workspace else Ontology()
        own = (graph_of(ontology, name, procedure) for name, procedure in ontology.procedures.items())
        return sorted([*self.loose, *own], key=lambda case: case.id)

    def indexed(self, measures: Measures, tagger: Tagger | None) -> Library:
        """Those that are small enough to match, indexed for retrieval."""
        # numpy and numba are slow to import.
        from marshal_core.retrieval import Library, fits
        from marshal_core.workspace import indexed_library

        if self.workspace and not self.loose:
            return indexed_library(self.workspace, measures, tagger)
        return Library(filter(fits, self.cases), self.taxonomy, measures, tagger)


def loose_cases(paths: Sequence[Path]) -> tuple[LoadedLibrary, list[Path]]:
    """The procedures in those of the paths that need no workspace, and the other paths."""
    found, rest = LoadedLibrary(), []
    for path in paths:
        file = path / "cases.jsonl" if (path / "cases.jsonl").is_file() else path
        if file.suffix.lower() == ".jsonl":
            found.loose.extend(read_cases(file))
            found.taxonomy.update(read_taxonomy(file))
        elif file.suffix.lower().startswith(".bpmn"):
            from marshal_core.formats.bpmn import read_bpmn  # networkx is slow to import

            procedures, left_out, _ = read_bpmn(file)
            found.loose.extend(graph_of(Ontology(), *named) for named in procedures.items())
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
    loaded, rest = loose_cases(args.paths)
    folder, count = args.paths[0] if args.paths[0].is_dir() else args.paths[0].parent, len(loaded.loose)
    if rest:
        workspace = loaded.workspace = inputs.open_workspace(rest)
        folder, count = workspace.folder, count + len(workspace.ontology.procedures)
        loaded.taxonomy |= workspace.ontology.categories
        loaded.files += workspace.paths
    if len(loaded.titles) < count:
        raise MarshalError("Two of these files hold a procedure of the same name.")
    if args.measure is None:
        measures = measures_in(folder)
    else:
        measures = Measures(words=True) if args.measure == "words" else read_measures(Path(args.measure))
    return loaded, measures


def warn_too_large(names: Iterable[str]) -> None:
    terminal.warn(f"{name} is too large to match, and is passed over." for name in sorted(names))
