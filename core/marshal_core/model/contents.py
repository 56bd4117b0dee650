"""What an approver sees of a procedure, and how that differs from what was approved."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from msgspec import structs

from marshal_core.model.ledger import ledger
from marshal_core.model.names import Kind, Ref, legal_name, plain_name
from marshal_core.model.ontology import Ontology
from marshal_core.model.procedures import Procedure, StepKind, outline, targets_of
from marshal_core.model.revisions import Content, Signature
from marshal_core.model.substitution import Substitution, mentioned, names_in


def bare(procedure: Procedure) -> Procedure:
    """The procedure without what only files it, which is no part of what is approved."""
    return structs.replace(procedure, tags=(), history="", approval=None)


def content_of(ontology: Ontology, name: str, procedure: Procedure) -> Content:
    """A version of a procedure, with what it would now call and show."""
    called = called_by(ontology, name, procedure)
    procedures = [procedure, *called.values()]
    paths = sorted({path for each in procedures for _, step in outline(each.steps) for path in step.pictures})
    pictures = tuple((path, ontology.archive.picture_digest(path)) for path in paths)
    steps = (step for each in procedures for _, step in outline(each.steps))
    wording = {
        target
        for step in steps
        if step.kind is StepKind.ACTION and not step.text
        for target in targets_of(step)
    }
    actions = tuple(_signature(ontology, action) for action in sorted(wording & ontology.actions.keys()))
    return Content(
        bare(procedure), tuple(sorted(called.items())), pictures, labels_in(ontology, procedures), actions
    )


def called_by(ontology: Ontology, name: str, procedure: Procedure) -> dict[str, Procedure]:
    """What it calls at any depth: of each the last approved revision, or else the working copy."""
    found, todo = dict[str, Procedure](), [procedure]
    while todo:
        calls = (step for _, step in outline(todo.pop().steps) if step.kind is StepKind.CALL)
        for callee in {target for step in calls for target in targets_of(step)} - found.keys() - {name}:
            if callee in ontology.procedures:
                latest = ledger(ontology, callee).latest
                found[callee] = latest.content.procedure if latest else bare(ontology.procedures[callee])
                todo.append(found[callee])
    return found


def differences(ontology: Ontology, name: str, approved: Content) -> Iterator[str]:
    """A sentence on each way in which the working copy differs, apart from what it calls."""
    if not _is_same(ontology, approved.procedure, bare(ontology.procedures[name])):
        yield f"Its file differs from revision {approved.procedure.revision} as that was approved."
        return
    for path, digest in approved.pictures:
        if ontology.archive.picture_digest(path) != digest:
            yield f"The picture {path} is not the one that was approved."
    was, now = dict(approved.labels), dict(labels_in(ontology, approved.procedures))
    for ref in sorted(was.keys() | now.keys()):
        if was.get(ref) != now.get(ref):
            yield f"“{was.get(ref, ref.name)}” is now labelled “{now.get(ref, ref.name)}”."


def lapses(ontology: Ontology, name: str, approved: Content) -> Iterator[str]:
    """A sentence on each reason why an approved revision can no longer be used as it was approved."""
    was, now = dict(approved.called), called_by(ontology, name, approved.procedure)
    for callee in sorted(was.keys() | now.keys()):
        old, new = was.get(callee), now.get(callee)
        calls = f"It calls “{(new or was[callee]).title or callee}”"
        if new is None:
            if callee not in ontology.procedures:
                yield f"{calls}, which is gone or cannot be read."
        elif ledger(ontology, callee).withdrawal:
            yield f"{calls}, which is withdrawn."
        elif old and old.revision != new.revision:
            yield f"{calls}, which is now at revision {new.revision}. It was approved with {old.revision}."
        elif old is None or not _is_same(ontology, old, new):
            yield f"{calls}, which has changed since the approval."
    for path, digest in approved.pictures:
        if digest and not ontology.archive.kept_picture(path, digest):
            yield f"The approved picture {path} is lost."
    for signature in approved.actions:
        if signature[0] in ontology.actions and _signature(ontology, signature[0]) != signature:
            yield f"The action “{signature[0]}” takes other things now, so its steps would read otherwise."


def _signature(ontology: Ontology, action: str) -> Signature:
    return action, *(parameter.name for parameter in ontology.actions[action].parameters)


def _is_same(ontology: Ontology, approved: Procedure, now: Procedure) -> bool:
    """A file's undeclared names are read in the case of the declared ones, and that changes nothing."""
    if approved == now:
        return True
    spelled = {(kind, name.lower()): name for kind, name in names_in(now)}
    undeclared = (ref for ref in names_in(approved) if not ontology.declares(ref))
    names = {ref: spelled.get((ref.kind, ref.name.lower()), ref.name) for ref in undeclared}
    return any(ref.name != name for ref, name in names.items()) and Substitution(names)(approved) == now


def labels_in(ontology: Ontology, procedures: Iterable[Procedure]) -> tuple[tuple[Ref, str], ...]:
    """The labels of their terms. One that only spells its name is left out, and so may follow a rename."""
    names = set[str]().union(*map(mentioned, procedures)) if ontology.notes else ()
    notes = ((ref, ontology.notes.get(ref)) for ref in (Ref(kind, name) for name in names for kind in Kind))
    labels = ((ref, note.label) for ref, note in notes if note and note.label)
    return tuple(sorted((ref, label) for ref, label in labels if not _spells(label, ref.name)))


def _spells(label: str, name: str) -> bool:
    return name.lower() in (legal_name(label).lower(), plain_name(label).lower())
