"""A set of PDDL files: what they hold, and how they would read after changes."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from copy import copy
from pathlib import Path

from marshal_core.formats.files import decode, encode
from marshal_core.formats.pddl.editor import PddlEditor
from marshal_core.formats.pddl.reader import ParsedPddl
from marshal_core.formats.pddl.syntax import LEXEME, PddlDocument, SourceText, documents_in
from marshal_core.formats.pddl.writer import stray_constants, write, write_renames
from marshal_core.model.facts import NUMBER, Fact, Literal
from marshal_core.model.messages import first_few
from marshal_core.model.names import Kind, Ref
from marshal_core.model.ontology import Ontology


class PddlSources:
    """PDDL files, and the ontology that they hold."""

    def __init__(self, files: Mapping[Path, bytes], earlier: PddlSources | None = None) -> None:
        """Files that are the same as in `earlier` are not parsed again."""
        self.files = dict(files)
        self._documents: dict[Path, list[PddlDocument]] = {
            path: earlier._documents[path]
            if earlier and earlier.files[path] == data
            else documents_in(SourceText(path, decode(data)))
            for path, data in sorted(files.items())
        }
        self.reading = ParsedPddl(
            document for documents in self._documents.values() for document in documents
        )
        self.ontology = self.reading.ontology
        self.warnings = [] if earlier else _warnings(self.reading)
        self.iris: dict[Ref, str] = {}

    def name_of(self, kind: Kind, iri: str) -> None:
        return None

    def home(self, ref: Ref | None) -> Path:
        reading = self.reading
        if ref and (entries := reading.entries[ref.kind].get(ref.name)):
            return entries[0].node.source.path
        domains = [document for document in reading.documents if document.is_domain]
        schema = ref is not None and ref.kind is not Kind.INSTANCE and domains
        return (domains if schema else reading.documents)[-1].node.source.path

    @property
    def domain_paths(self) -> list[Path]:
        return [path for path, documents in self._documents.items() if any(d.is_domain for d in documents)]

    def holding(self, wanted: Ontology) -> PddlSources:
        """These files, edited to hold as much of an ontology as they can. Its warnings are the edit's."""
        editor = PddlEditor(self.reading)
        write_renames(editor, wanted.renamed)
        renamed = self._edited(editor)
        tolerated = {wanted.renamed.get(Ref(Kind.INSTANCE, n), n) for n in stray_constants(editor)}
        warnings = write(editor := PddlEditor(renamed.reading), wanted, tolerated)
        return renamed._edited(editor, warnings)

    def _edited(self, editor: PddlEditor, warnings: Sequence[str] = ()) -> PddlSources:
        files = self.files | {path: encode(text) for path, text in editor.finish().texts().items()}
        edited = copy(self) if files == self.files else PddlSources(files, self)
        edited.warnings = list(warnings)
        return edited

    def unmodelled(self) -> list[str]:
        """What the files have that the ontology does not."""
        texts = [documents[0].node.source.text for documents in self._documents.values()]
        lexemes = {m.lastgroup or m[0].lower() for text in texts for m in LEXEME.finditer(text)}
        others = {
            "comments": "comment" in lexemes,
            "preferences": "preference" in lexemes,
            "timed literals": self.reading.timed_literals,
        }
        return [*(name for name, there in others.items() if there), *sorted(self.reading.scanned)]

    def counts(self, ontology: Ontology) -> dict[str, int]:
        numeric = sum(_is_numeric_value(fact, ontology) for fact in ontology.facts)
        filed = 0 if self.reading.typed else sum(map(len, ontology.instances.values()))
        return {
            "facts": len(ontology.facts) - numeric + filed,
            "numeric_values": numeric,
            "timed_literals": len(self.reading.timed_literals),
        }


def _is_numeric_value(fact: Fact, ontology: Ontology) -> bool:
    if not fact.args or not isinstance(value := fact.args[-1], Literal) or value.type != NUMBER:
        return False
    return fact.predicate not in ontology.predicates or ontology.predicates[fact.predicate].numeric


def _warnings(reading: ParsedPddl) -> list[str]:
    documents, warnings = reading.documents, []
    defined = {document.name.key for document in documents}
    for document in documents:
        for name in document.needs:
            if name.key not in defined:
                warnings.append(
                    f"{name.source.path.name} names the domain “{name.text}”, which no file defines."
                )
    if (problems := sum(not document.is_domain for document in documents)) > 1:
        warnings.append(f"{problems} problems are open together, and are read as one.")
    twice = [
        name
        for name, entries in reading.entries[Kind.INSTANCE].items()
        if len({entry.run.categories for entry in entries if entry.run.categories}) > 1
    ]
    if twice:
        names = first_few(sorted(twice))
        warnings.append(f"Declared more than once with different types, all of which count: {names}.")
    return warnings
