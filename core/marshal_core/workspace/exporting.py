"""Writing an ontology in another format, and saying what that format could not hold."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from marshal_core.formats.atomic import write_atomically
from marshal_core.formats.files import encode, read_if_there
from marshal_core.formats.pddl.new_files import (
    domain_beside,
    empty_files,
    standard_name,
    uncommon,
    written_out,
)
from marshal_core.formats.pddl.sources import PddlSources
from marshal_core.formats.rdf.graph import OWN
from marshal_core.formats.sources import RDF_SUFFIXES
from marshal_core.formats.statements import Statement, statements_between
from marshal_core.model.edits import TABLES, AnyTable, Table
from marshal_core.model.errors import FileError
from marshal_core.workspace.discovery import EXPORT_NOTICE
from marshal_core.workspace.workspace import Workspace, without_procedures

if TYPE_CHECKING:
    from marshal_core.formats.rdf.changes import TripleChanges

UPDATE_SUFFIXES = (".ru", ".sparql")
EXPORT_SUFFIXES = (*RDF_SUFFIXES, *UPDATE_SUFFIXES, ".pddl")

_NOT_IN_RDF: dict[AnyTable, str] = {
    Table.DECISIONS: "review decisions",
    Table.FACTS: "facts that are not a subject with one valid value",
    Table.PREDICATES: "predicates with no arguments or more than two",
    Table.CATEGORIES: "removals of a parent that a class expression implies",
    Table.NOTES: "notes on actions",
}
_NOT_IN_PDDL: dict[AnyTable, str] = {
    Table.DECISIONS: "review decisions",
    Table.FACTS: "facts with text, addresses or several numbers as values",
    Table.PREDICATES: "signatures",
    Table.CATEGORIES: "links between categories, in a domain without types",
    Table.INSTANCES: "direct categories, in a domain without types",
    Table.NOTES: "notes (labels, definitions and synonyms)",
}


def export(workspace: Workspace, target: Path) -> list[str]:
    """Write the format that the suffix names, and return sentences on what it could not hold.

    For "plant.pddl" the problem goes there, and the domain into "plant-domain.pddl" beside it.
    """
    suffix = target.suffix.lower()
    if suffix not in EXPORT_SUFFIXES:
        raise FileError(
            target, f"An ontology is exported to a file that ends in {', '.join(EXPORT_SUFFIXES)}."
        )
    paths = [target, domain_beside(target)] if suffix == ".pddl" else [target]
    require_free(workspace, target, paths)
    notice = export_notice(workspace)
    if suffix == ".pddl":
        files, losses = _as_pddl(workspace, paths[1], target, notice)
    else:
        files, losses = _as_rdf(workspace, target, notice)
    write_atomically(files)
    if count := len(workspace.ontology.procedures):
        losses.append(f"Left out, since they are exported one at a time: procedures ({count}).")
    return [*losses, *unmodelled(workspace, suffix)]


def export_notice(workspace: Workspace) -> str:
    return EXPORT_NOTICE.format("".join(c for c in workspace.sources.home(None).name if c.isprintable()))


def require_free(workspace: Workspace, target: Path, paths: Iterable[Path]) -> None:
    """Only the target was named, so the other files may only replace an earlier export."""
    exported = encode(f"; {EXPORT_NOTICE.partition('{')[0]}")
    for path in paths:
        if path.exists() and any(source.exists() and path.samefile(source) for source in workspace.paths):
            raise FileError(path, "This is one of the ontology's sources. Export under another name.")
        if path != target and not (read_if_there(path) or exported).startswith(exported):
            raise FileError(path, "The export would replace this file too. Export under another name.")


def empty_pddl(workspace: Workspace, domain: Path, problem: Path) -> dict[Path, bytes]:
    """Without types, if the sources are."""
    typed = not isinstance(workspace.sources, PddlSources) or workspace.sources.reading.typed
    return empty_files(domain, problem, problem.stem, typed)


def _as_pddl(
    workspace: Workspace, domain: Path, problem: Path, notice: str
) -> tuple[dict[Path, bytes], list[str]]:
    written, meant, names = written_out(
        without_procedures(workspace.ontology), empty_pddl(workspace, domain, problem)
    )
    losses = [*_left_out(statements_between(written.ontology, meant, {}), "PDDL", _NOT_IN_PDDL)]
    if names:
        old, new = min(names.items())
        losses.append(f"Names changed to suit PDDL: {len(names)}, such as “{old.name}” to “{new}”.")
    losses += uncommon(written)
    return {path: encode(f"; {notice}\n") + data for path, data in written.files.items()}, losses


def _as_rdf(workspace: Workspace, target: Path, notice: str) -> tuple[dict[Path, bytes], list[str]]:
    from marshal_core.formats.rdf.changes import TripleChanges, update_text
    from marshal_core.formats.rdf.sources import RdfSources

    sources = workspace.sources if isinstance(workspace.sources, RdfSources) else RdfSources({})
    is_update = target.suffix.lower() in UPDATE_SUFFIXES
    if is_update and not sources.files:
        raise FileError(target, "An update holds changes to RDF sources, and this ontology has none.")
    revision = TripleChanges(
        sources, without_procedures(workspace.ontology), f"{OWN}{standard_name(workspace.name)}"
    )
    losses = [*_left_out(revision.unheld, "RDF", _NOT_IN_RDF)]
    if dangling := revision.dangling():
        losses.append(f"Deleted, but still mentioned in other axioms: {', '.join(dangling)}.")
    if count := revision.unannotated:
        losses.append(f"Left out with the statements that they were about: annotations ({count}).")
    if merged := revision.contradicted():
        losses.append(f"Merged, but another axiom still says that the two differ: {', '.join(merged)}.")
    if unary := sum(len(fact.args) == 1 for fact in workspace.ontology.facts):
        losses.append(f"Facts with one argument, written with the value true: {unary}.")
    signatures = workspace.ontology.predicates.values()
    if functions := sum(each.result is not None and len(each.places) == 2 for each in signatures):
        losses.append(f"Functions, written as properties that may have several values: {functions}.")
    if signatures and not sources.files:
        losses.append("Left out, since RDF cannot hold them: the names of predicates' parameters.")
    data = (
        encode(f"# {notice}\n{update_text(revision)}") if is_update else _document(revision, target, notice)
    )
    return {target: data}, losses


def _document(revision: TripleChanges, target: Path, notice: str) -> bytes:
    from marshal_core.formats.rdf.triples import FORMATS, PREFIXES, parse, serialise

    suffix, triples = target.suffix.lower(), revision.merged()
    prefixes = PREFIXES | revision.sources.prefixes | revision.prefixes
    try:
        data = serialise(triples, FORMATS[suffix], {} if suffix == ".jsonld" else prefixes)
        if suffix in (".rdf", ".owl") and len(set(parse(target, data)[0])) != len(set(triples)):
            raise ValueError("some triples would change")
    except (OSError, ValueError, FileError) as error:
        cause = error.cause if isinstance(error, FileError) else error
        raise FileError(
            target, f"This format cannot hold the ontology, though Turtle can: {cause}"
        ) from error
    if suffix == ".jsonld":
        # A term that the context maps to null is ignored, which makes it a comment.
        document = {"@context": {"comment": None}, "comment": notice, "@graph": json.loads(data)}
        return encode(json.dumps(document, indent=1, ensure_ascii=False) + "\n")
    if suffix in (".rdf", ".owl"):
        declaration, rest = data.split(b"\n", 1)
        return declaration + encode(f"\n<!-- {notice.replace('--', '- -')} -->\n") + rest
    return encode(f"# {notice}\n") + data


def _left_out(
    statements: Iterable[Statement], language: str, wording: Mapping[AnyTable, str]
) -> Iterator[str]:
    counts = Counter(statement.table for statement in statements)
    for table in TABLES.values():
        if counts[table]:
            what = wording.get(table, table)
            yield f"Left out, since {language} cannot hold them: {what} ({counts[table]})."


def unmodelled(workspace: Workspace, suffix: str) -> Iterator[str]:
    if isinstance(workspace.sources, PddlSources):
        if constructs := workspace.sources.unmodelled():
            yield f"Left out, since Marshal only keeps them in their sources: {', '.join(constructs)}."
    elif suffix == ".pddl":
        yield "Left out, since PDDL cannot hold them: IRIs, and axioms other than subclass, domain and range."
