"""What authors do to terms: use them, give them other names, and add new ones that await the curator."""

from __future__ import annotations

from typing import NamedTuple

from msgspec import structs

from marshal_core.model.changes import SetNote
from marshal_core.model.draft import Change, Draft
from marshal_core.model.formulas import is_variable
from marshal_core.model.names import Ref, words
from marshal_core.model.procedures import Procedure, StepKind, outline
from marshal_core.model.records import Note


class Part(NamedTuple):
    """An instance as an action's argument in some step."""

    instance: str
    action: str
    place: int


def parts_played(procedure: Procedure | None) -> set[Part]:
    """All that curation takes from a procedure. A parameter's part is played by each of its options."""
    options = {choice.name: choice.options for choice in procedure.parameters} if procedure else {}
    return {
        Part(instance, link.target, place)
        for _, step in outline(procedure.steps if procedure else ())
        if step.kind is StepKind.ACTION
        for link in step.links
        for place, argument in enumerate(link.arguments)
        for instance in options.get(argument, (argument,))
        if instance and not is_variable(instance)
    }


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
