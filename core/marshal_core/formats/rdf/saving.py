"""Saving an ontology into its RDF sources, and working out what is left for the side files."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import pyoxigraph as ox
from msgspec import structs

from marshal_core.formats import limits
from marshal_core.formats.files import encode, read_bytes
from marshal_core.formats.pddl.new_files import standard_name
from marshal_core.formats.rdf.changes import TripleChanges
from marshal_core.formats.rdf.comparing import same_graph
from marshal_core.formats.rdf.file_change import FileChange, Unplaceable, file_changes
from marshal_core.formats.rdf.graph import OWN, split
from marshal_core.formats.rdf.naming import KINDS
from marshal_core.formats.rdf.sources import RdfSources, Rereading
from marshal_core.formats.rdf.triples import decoded, parse, syntax_of
from marshal_core.formats.rdf.turtle_editor import edit_turtle
from marshal_core.formats.rdf.xml_editor import edit_xml
from marshal_core.formats.sources import RDF_SUFFIXES
from marshal_core.formats.statements import Statement, applied, renamings
from marshal_core.model.edits import Table
from marshal_core.model.errors import FileError
from marshal_core.model.messages import first_few
from marshal_core.model.names import Ref
from marshal_core.model.ontology import Ontology
from marshal_core.model.records import Note


class Saved(NamedTuple):
    """Sources as a save leaves them, and sentences on what is amiss.

    `ontology` is what they and the side files are to hold together. Its renames are those left to make.
    """

    sources: RdfSources
    ontology: Ontology
    warnings: list[str]


class NotEditable(FileError):
    """The error for a source that would not read back as it should, were it edited."""


def saved(
    sources: RdfSources,
    wanted: Ontology,
    protected: Collection[Path],
    stays: Callable[[Statement], bool],
    keeps_names: bool,
) -> Saved:
    """Edit the sources to hold all of an ontology that they can, but for the statements that `stays` picks.

    With `keeps_names`, other files rely on how names are spelled. Raises NotEditable.
    """
    if all(path in protected for path in sources.files):
        return Saved(sources, wanted, [])
    namespace = f"{OWN}{standard_name(sources.home(None).stem)}"
    changes = TripleChanges(sources, wanted, namespace, protected, lambda s: stays(s) or _is_unary(s))
    held, edits = sources, file_changes(changes)
    if edits:
        files = {path: _edited(sources, path, change) for path, change in edits.items()}
        touched = set[str]().union(*(change.touched for change in edits.values()))
        parsed = {path: change.triples for path, change in edits.items()}
        held = RdfSources(sources.files | files, Rereading(sources, parsed, touched))
        if (held.vocabulary ^ sources.vocabulary) - touched:
            raise NotEditable(min(edits), "The change would alter which files are read as schemas.")
    warnings = [*changes.remarks(), *_left_behind(sources, changes.naming.moves)]
    return Saved(held, _left_to_hold(changes, held, keeps_names), warnings)


def _left_behind(sources: RdfSources, moves: Mapping[str, str]) -> list[str]:
    """A sentence on the files beside the sources that are not open, and seem to use a renamed term."""
    folders = {path.parent for path in sources.files if path.is_file()} if moves else ()
    others = {p for folder in folders for p in folder.glob("[!.]*") if p.suffix.lower() in RDF_SUFFIXES}
    found = []
    for path in sorted(others - sources.files.keys()):
        with suppress(FileError):
            data = read_bytes(path)
            if any(all(encode(part) in data for part in split(iri)) for iri in moves):
                found.append(path.name)
    advice = "For a rename to reach them, open them together with these files."
    return [f"Files that are not open still have an old name ({first_few(found)}). {advice}"] if found else []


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


def _left_to_hold(changes: TripleChanges, held: RdfSources, keeps_names: bool) -> Ontology:
    """The wanted ontology, changed wherever the sources say the same thing in their own way."""
    wanted, renames = changes.wanted.copy(), _renames(changes, held)
    # Those of terms that the sources lack may be meant for a file that is not open.
    others = {
        r: new for r, new in wanted.renamed.items() if r not in changes.sources.iris and r not in held.iris
    }
    if held is not changes.sources:
        _accept_readings(
            wanted, applied(held.ontology, renamings(renames)) if renames else held.ontology, changes
        )
    # "north:p1" is "p1" once "south:p1" has gone. Only what relies on the name needs a side file.
    free = {
        ref: name
        for ref, name in renames.items()
        if not (keeps_names or wanted.declares(ref) or held.ontology.declares(Ref(ref.kind, name)))
        and ref.name.rpartition(":")[2] == name.rpartition(":")[2]
    }
    if free:
        wanted = applied(wanted, renamings({Ref(ref.kind, name): ref.name for ref, name in free.items()}))
    wanted.renamed = others | {ref: name for ref, name in renames.items() if ref not in free}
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
        is_same = own and own.result is None and [*map(set, own.places)] == [*map(set, signature.places)]
        if is_same and (Table.PREDICATES, name) not in unheld:
            wanted.predicates[name] = signature
    for ref in _differing(wanted.notes, read.notes):
        if (Table.NOTES, ref) not in unheld and wanted.declares(ref):
            versions = (each.notes.get(ref, Note()) for each in (changes.before, wanted, read))
            if (note := _as_read(*versions)) == Note():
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
    dropped = {*before.synonyms} - {*own.synonyms, own.label, before.label}
    has_synonyms = said.issuperset(own.synonyms) and dropped.isdisjoint(found.synonyms)
    if has_synonyms and all(now in (was, read) or (not now and was != read) for now, was, read in typed):
        return structs.replace(found, origin=own.origin, draft=own.draft)
    return own
