"""Terms that authors bring in: other names for known ones, and new ones that await the curator."""

from __future__ import annotations

from msgspec import structs

from marshal_core.model.changes import SetNote
from marshal_core.model.draft import Change, Draft
from marshal_core.model.names import Ref, words
from marshal_core.model.records import Note


class AddSynonym(Change, frozen=True):
    subject: Ref
    synonym: str

    def apply(self, draft: Draft) -> None:
        note = draft.ontology.notes.get(self.subject, Note())
        if words(self.synonym) not in map(words, (self.subject.name, note.label, *note.synonyms)):
            note = structs.replace(note, synonyms=(*note.synonyms, self.synonym))
        SetNote(self.subject, note).apply(draft)


class KeepTerm(Change, frozen=True):
    """The curator has seen a term that an author added."""

    subject: Ref

    def apply(self, draft: Draft) -> None:
        note = draft.ontology.notes.get(self.subject, Note())
        SetNote(self.subject, structs.replace(note, origin=None)).apply(draft)
