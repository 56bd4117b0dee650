"""The writers of an ontology's exports, which say what their formats cannot hold."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from marshal_core.formats.files import decode, encode
from marshal_core.formats.pddl.new_files import (
    domain_beside,
    empty_files,
    standard_name,
    uncommon,
    written_out,
)
from marshal_core.formats.pddl.sources import PddlSources
from marshal_core.formats.statements import Statement, statements_between
from marshal_core.formats.tables.hierarchy import hierarchy_csv, hierarchy_workbook
from marshal_core.model.edits import TABLES, AnyTable, Table
from marshal_core.model.errors import FileError
from marshal_core.model.messages import counted
from marshal_core.workspace.discovery import EXPORT_NOTICE
from marshal_core.workspace.export_requests import Export, ExportRequest
from marshal_core.workspace.workspace import Workspace

if TYPE_CHECKING:
    from marshal_core.formats.rdf.changes import TripleChanges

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


def export_pddl(request: ExportRequest) -> Export:
    ontology = request.workspace.ontology.without_procedures()
    written, meant, names = written_out(ontology, empty_pddl(request.workspace, request.target))
    losses = [*_left_out(statements_between(written.ontology, meant, {}), "PDDL", _NOT_IN_PDDL)]
    if names:
        old, new = min(names.items())
        losses.append(f"Names changed to suit PDDL: {len(names)}, such as “{old.name}” to “{new}”.")
    losses += uncommon(written)
    return Export(with_notice(request.workspace, written.files), losses)


def export_rdf(request: ExportRequest) -> Export:
    from marshal_core.formats.rdf.owl_syntaxes import OWL_SYNTAXES, from_rdf_xml, owl_syntax
    from marshal_core.formats.rdf.triples import PREFIXES, parse, write_document

    workspace, target = request.workspace, request.target
    changes, losses = _triple_changes(workspace)
    prefixes, triples = PREFIXES | changes.sources.prefixes | changes.naming.prefixes(), changes.merged()
    syntax, main = OWL_SYNTAXES.get(target.suffix.lower()), workspace.sources.home(None)
    if target.suffix.lower() == main.suffix.lower() == ".owl":
        syntax = owl_syntax(main, decode(workspace.sources.files[main]))
    if syntax is None:
        return Export({target: write_document(target, triples, prefixes, _notice(workspace))}, losses)
    rdf = write_document(target.with_suffix(".rdf"), triples, prefixes, "")
    data = encode(from_rdf_xml(target, rdf, syntax, prefixes, _notice(workspace)))
    if (lost := len(set(triples)) - len(set(parse(target, data)[0]))) > 0:
        losses.append(f"Left out, since {syntax.title} cannot hold them: at least {counted(lost, 'triple')}.")
    return Export({target: data}, losses)


def export_update(request: ExportRequest) -> Export:
    from marshal_core.formats.rdf.update import update_text

    if isinstance(request.workspace.sources, PddlSources):
        raise FileError(request.target, "An update holds changes to RDF sources, and this ontology has none.")
    changes, losses = _triple_changes(request.workspace)
    return Export(
        {request.target: encode(f"# {_notice(request.workspace)}\n{update_text(changes.revision)}")}, losses
    )


def export_hierarchy(request: ExportRequest) -> Export:
    write = hierarchy_csv if request.target.suffix.lower() == ".csv" else hierarchy_workbook
    remark = (
        "A sheet holds the categories, with their parents, labels, definitions and synonyms, and no more."
    )
    return Export({request.target: write(request.workspace.ontology)}, [remark])


def _notice(workspace: Workspace) -> str:
    return EXPORT_NOTICE.format("".join(c for c in workspace.sources.home(None).name if c.isprintable()))


def with_notice(workspace: Workspace, files: Mapping[Path, bytes]) -> dict[Path, bytes]:
    """Return PDDL files, each under a comment that says that it is an export."""
    return {path: encode(f"; {_notice(workspace)}\n") + data for path, data in files.items()}


def empty_pddl(workspace: Workspace, problem: Path) -> dict[Path, bytes]:
    """Return a problem and its domain, without types if the sources are."""
    typed = not isinstance(workspace.sources, PddlSources) or workspace.sources.reading.typed
    return empty_files(domain_beside(problem), problem, problem.stem, typed)


def _triple_changes(workspace: Workspace) -> tuple[TripleChanges, list[str]]:
    from marshal_core.formats.rdf.changes import TripleChanges
    from marshal_core.formats.rdf.graph import OWN
    from marshal_core.formats.rdf.sources import RdfSources

    sources = workspace.sources if isinstance(workspace.sources, RdfSources) else RdfSources({})
    changes = TripleChanges(
        sources, workspace.ontology.without_procedures(), f"{OWN}{standard_name(workspace.name)}"
    )
    losses = [*_left_out(changes.unheld, "RDF", _NOT_IN_RDF), *changes.remarks()]
    if unary := sum(len(fact.args) == 1 for fact in workspace.ontology.facts):
        losses.append(f"Facts with one argument, written with the value true: {unary}.")
    signatures = workspace.ontology.predicates.values()
    if functions := sum(each.result is not None and len(each.places) == 2 for each in signatures):
        losses.append(f"Functions, written as properties that may have several values: {functions}.")
    if signatures and not sources.files:
        losses.append("Left out, since RDF cannot hold them: the names of predicates' parameters.")
    return changes, losses


def _left_out(
    statements: Iterable[Statement], language: str, wording: Mapping[AnyTable, str]
) -> Iterator[str]:
    counts = Counter(statement.table for statement in statements)
    for table in TABLES.values():
        if counts[table] and table is not Table.FILES:
            what = wording.get(table, table)
            yield f"Left out, since {language} cannot hold them: {what} ({counts[table]})."


def unmodelled(workspace: Workspace, suffix: str) -> Iterator[str]:
    """Yield sentences on what the sources hold beyond the ontology, which an export therefore lacks."""
    if isinstance(workspace.sources, PddlSources):
        if constructs := workspace.sources.unmodelled():
            yield f"Left out, since Marshal only keeps them in their sources: {', '.join(constructs)}."
    elif suffix == ".pddl":
        yield "Left out, since PDDL cannot hold them: IRIs, and axioms other than subclass, domain and range."
