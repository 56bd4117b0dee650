"""One revision of a procedure as it is printed, exported or run, with what may be said of its approval."""

from __future__ import annotations

from dataclasses import replace
from typing import Literal, NamedTuple

from msgspec import structs

from marshal_core.model.approval import Standing, State, approved_by, full_ledger, standing
from marshal_core.model.contents import bare, content_of, labels_in
from marshal_core.model.errors import MarshalError
from marshal_core.model.ledger import Revision
from marshal_core.model.names import Ref
from marshal_core.model.ontology import Ontology
from marshal_core.model.procedures import Procedure, Step, map_steps
from marshal_core.model.records import Note, Stamp
from marshal_core.model.revisions import Content, digest_of

# A revision's number, the working copy, or None for the one in force if there is one.
Which = int | Literal["draft"] | None

_NOT_FOR_USE = ", not approved for use"
_HEADINGS = {State.CHANGED: "CHANGED SINCE APPROVAL", State.WITHDRAWN: "WITHDRAWN"}


class Edition(NamedTuple):
    """A revision ready for use. In `ontology`, it and all that it calls stand in for the working copies."""

    ontology: Ontology
    name: str
    content: Content
    state: State
    statement: str  # as in "Approved by Ann, 2027-01-03"
    remarks: tuple[str, ...] = ()
    recorded: str = ""  # the digest that its approval has
    stamp: Stamp | None = None  # of its last approver, only if it is approved

    @property
    def procedure(self) -> Procedure:
        return self.ontology.procedures[self.name]

    @property
    def approved(self) -> bool:
        return self.state is State.APPROVED

    @property
    def digest(self) -> str:
        return self.recorded or digest_of(self.content)


def edition(ontology: Ontology, name: str, which: Which = None) -> Edition:
    """A revision of a procedure. Raises MarshalError if no revision of that number is kept."""
    now = standing(ontology, name)
    in_force, is_unchanged = now.in_force, now.state in (State.APPROVED, State.UNRECORDED)
    if in_force and (which in (None, in_force.number) or (which == "draft" and is_unchanged)):
        return _in_force(ontology, name, now, in_force)
    kept = [each for each in full_ledger(ontology, name).revisions if each.number == which]
    if kept:
        return past_edition(ontology, name, kept[-1])
    if which not in (None, "draft", now.revision):
        raise MarshalError(f"No revision {which} of “{name}” is kept.")
    content = content_of(ontology, name, ontology.procedures[name])
    statement = _HEADINGS.get(now.state, "DRAFT") + _NOT_FOR_USE
    remarks = (*now.reasons, *([f"Revision {in_force.number} is in force."] if in_force else []))
    return Edition(view(ontology, name, content), name, content, now.state, statement, remarks)


def past_edition(ontology: Ontology, name: str, revision: Revision) -> Edition:
    """A kept revision, marked as one that is not in force."""
    remarks = (f"It was a{approved_by(revision)[1:]}.", *standing(ontology, name).reasons)
    shown, statement = view(ontology, name, revision.content), f"NOT IN FORCE{_NOT_FOR_USE}"
    return Edition(shown, name, revision.content, State.WITHDRAWN, statement, remarks, revision.digest)


def _in_force(ontology: Ontology, name: str, now: Standing, revision: Revision) -> Edition:
    remarks: tuple[str, ...] = ()
    if now.state is State.CHANGED:
        remarks = (*now.reasons, "Those changes are not approved. This is the approved copy, without them.")
    elif now.revision != revision.number:
        remarks = (f"This is the revision in force. Revision {now.revision} is not approved yet.",)
    state, stamp = (
        (State.APPROVED, revision.approvals[-1].stamp) if revision.approvals else (State.UNRECORDED, None)
    )
    shown = view(ontology, name, revision.content)
    return Edition(
        shown, name, revision.content, state, approved_by(revision), remarks, revision.digest, stamp
    )


def view(ontology: Ontology, name: str, content: Content) -> Ontology:
    """The ontology with a content's procedures, pictures and labels, to read until the next edit."""
    paths = {path: ontology.archive.kept_picture(path, digest) for path, digest in content.pictures if digest}
    # A picture that was missing or is lost must not be taken from whatever file has its name now.
    paths |= {
        path: f"{path} (not kept)"
        for path, digest in content.pictures
        if not paths.get(path) and ontology.archive.picture_digest(path)
    }

    def with_kept_pictures(step: Step) -> Step:
        return structs.replace(step, pictures=tuple(paths.get(path) or path for path in step.pictures))

    procedures = {}
    for own, procedure in ((name, content.procedure), *content.called):
        shown = map_steps(procedure, with_kept_pictures) if paths else procedure
        if own not in ontology.procedures or shown != bare(ontology.procedures[own]):
            procedures[own] = shown
    notes = _former_notes(ontology, content)
    if not (procedures or notes):
        return ontology
    return replace(ontology, procedures=ontology.procedures | procedures, notes=ontology.notes | notes)


def _former_notes(ontology: Ontology, content: Content) -> dict[Ref, Note]:
    """The notes whose labels were otherwise."""
    labels = {ref: "" for ref, _ in labels_in(ontology, content.procedures)} | dict(content.labels)
    notes = {ref: (ontology.notes.get(ref, Note()), label) for ref, label in labels.items()}
    return {
        ref: structs.replace(note, label=label) for ref, (note, label) in notes.items() if note.label != label
    }
