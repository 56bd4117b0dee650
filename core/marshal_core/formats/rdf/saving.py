"""Saving an ontology into its RDF sources, and working out what is left for the side files."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping
from pathlib import Path
from typing import NamedTuple

import pyoxigraph as ox
from msgspec import structs

from marshal_core.formats import limits
from marshal_core.formats.files import encode
from marshal_core.formats.rdf.changes import KINDS, TripleChanges
from marshal_core.formats.rdf.comparing import same_graph
from marshal_core.formats.rdf.file_change import FileChange, Unplaceable, file_changes
from marshal_core.formats.rdf.graph import OWN
from marshal_core.formats.rdf.sources import RdfSources, Rereading
from marshal_core.formats.rdf.triples import decoded, parse, syntax_of
from marshal_core.formats.rdf.turtle_editor import edit_turtle
from marshal_core.formats.rdf.xml_editor import edit_xml
from marshal_core.formats.statements import Statement, applied, renamings
from marshal_core.model.edits import Table
from marshal_core.model.errors import FileError
from marshal_core.model.names import Ref
from marshal_core.model.ontology import Ontology
from marshal_core.model.records import Note


class Saved(NamedTuple):
    """Sources as a save leaves them, the statements that it made in them, and sentences on what is amiss.

    `ontology` is what they and the side files are to hold together. Its renames are those left to make.
    """

    sources: RdfSources
    ontology: Ontology
    made: list[Statement]
    warnings: list[str]


class NotEditable(FileError):
    """The error for a source that would not read back as it should, were it edited."""


def saved(
    sources: RdfSources,
    wanted: Ontology,
    protected: Collection[Path],
    stays: Callable[[Statement], bool],
    is_linked: Callable[[str], bool],
) -> Saved:
    """Edit the sources to hold all of an ontology that they can, but for the statements that `stays` picks.

    `is_linked` tells whether procedures or runs may rely on a name. Raises NotEditable.
    """
    is_open = any(path not in protected for path in sources.files)
    changes = TripleChanges(
        sources, wanted, f"{OWN}{sources.home(None).stem}", protected, lambda s: not is_open or stays(s) or _is_unary(s)
    )
    held, edits = sources, file_changes(changes)
    if edits:
        files = {path: _edited(sources, path, change) for path, change in edits.items()}
        touched = set[str]().union(*(change.touched for change in edits.values()))
        parsed = {path: change.triples for path, change in edits.items()}
        held = RdfSources(sources.files | files, Rereading(sources, parsed, touched))
        if (held.vocabulary ^ sources.vocabulary) - touched:
            raise NotEditable(min(edits), "The change would alter which files are read as schemas.")
    return Saved(held, _left_to_hold(changes, held, is_linked), changes.made, changes.remarks())


def _edited(sources: RdfSources, path: Path, change: FileChange) -> bytes:
    text, encoding = decoded(path, sources.files[path])
    try:
        if syntax_of(path, text) == ox.RdfFormat.RDF_XML:
            text = edit_xml(text, sources.parsed[path], change)
        else:
            text = edit_turtle(path, text, sources.parsed[path], change)
        data = encode(text) if encoding == "utf-8" else text.encode(encoding, "xmlcharrefreplace")
        is_right = same_graph(parse(path, data)[0], change.triples)
    except Unplaceable as error:
        raise NotEditable(path, str(error)) from error
    # The library may have read the file in a way that the walk of its text does not foresee.
    except (FileError, LookupError, ValueError, SyntaxError, RecursionError):
        is_right = False
    if not is_right:
        raise NotEditable(path, "The edited text would not say exactly what was meant.")
    limits.ANY_FILE.check(path, len(data))
    return data


def _is_unary(statement: Statement) -> bool:
    """An export gives such a fact the value true, but it would come back as another fact."""
    if statement.table is Table.PREDICATES and statement.value:
        return len(statement.value.places) == 1
    return statement.table is Table.FACTS and len(statement.key.args) == 1


def _left_to_hold(changes: TripleChanges, held: RdfSources, is_linked: Callable[[str], bool]) -> Ontology:
    """The wanted ontology, changed wherever the sources say the same thing in their own way."""
    wanted, renames = changes.wanted.copy(), _renames(changes, held)
    read = applied(held.ontology, renamings(renames)) if renames else held.ontology
    if held is not changes.sources:
        _accept_readings(wanted, read, changes)
    # "north:p1" is "p1" once "south:p1" has gone. That needs no side file, unless something relies on the name.
    asked = {Ref(ref.kind, name): ref for ref, name in changes.naming.renames.items()}
    free = {
        target: ref.name
        for ref, name in renames.items()
        if not (is_linked(name) or wanted.declares(ref) or held.ontology.declares(target := Ref(ref.kind, name)))
        and (ref.name.rpartition(":")[2] == name.rpartition(":")[2] or not (target in asked or target in changes.naming.given))
    }
    if free:
        wanted = applied(wanted, renamings(free))
    wanted.renamed = {ref: name for ref, name in renames.items() if free.get(Ref(ref.kind, name)) != ref.name}
    return wanted


def _renames(changes: TripleChanges, held: RdfSources) -> dict[Ref, str]:
    """From each name in the edited sources to the name that the same IRI has in the ontology."""
    naming, sources, found = changes.naming, changes.sources, {}
    for kind in KINDS:
        before, after = sources.names[kind], held.names[kind]
        if before is not after and before != after:
            for iri in after.keys() & before.keys():
                if after[iri] != before[iri] and iri not in naming.moves:
                    found[Ref(kind, after[iri])] = naming.renames.get(Ref(kind, before[iri]), before[iri])
    iris = [(Ref(ref.kind, new), sources.iris[ref]) for ref, new in naming.renames.items()]
    iris = [(ref, naming.moves.get(iri, iri)) for ref, iri in iris]
    for ref, iri in (*iris, *naming.given.items()):
        if name := held.name_of(ref.kind, iri):
            found[Ref(ref.kind, name)] = ref.name
    return {ref: name for ref, name in found.items() if ref.name != name}


def _accept_readings(wanted: Ontology, read: Ontology, changes: TripleChanges) -> None:
    unheld = {statement.slot[:2] for statement in changes.unheld}
    for fact, written in changes.as_written.items():
        if fact not in read.facts and written in read.facts:
            del wanted.facts[fact]
            wanted.facts[written] = True
    # RDF has no names for a property's places.
    for name, signature in read.predicates.items():
        own = wanted.predicates.get(name)
        if own and own.result is None and [*map(set, own.places)] == [*map(set, signature.places)]:
            if (Table.PREDICATES, name) not in unheld:
                wanted.predicates[name] = signature
    for ref in _differing(wanted.notes, read.notes):
        if (Table.NOTES, ref) not in unheld and wanted.declares(ref):
            before, own, found = (each.notes.get(ref, Note()) for each in (changes.before, wanted, read))
            if (note := _as_read(before, own, found)) == Note():
                wanted.notes.pop(ref, None)
            else:
                wanted.notes[ref] = note


def _differing(first: Mapping[Ref, Note], second: Mapping[Ref, Note]) -> list[Ref]:
    changed = [ref for ref, note in first.items() if second.get(ref) is not note and second.get(ref) != note]
    return [*changed, *(ref for ref in second if ref not in first)]


def _as_read(before: Note, own: Note, found: Note) -> Note:
    """What was read, if it has all that was typed. A translation may have come forward, for one."""
    typed = (own.label, before.label, found.label), (own.definition, before.definition, found.definition)
    said = {*found.synonyms, found.label, *before.synonyms, ""}
    if all(now in (was, read, "") for now, was, read in typed) and said.issuperset(own.synonyms):
        return structs.replace(found, origin=own.origin, draft=own.draft)
    return own
