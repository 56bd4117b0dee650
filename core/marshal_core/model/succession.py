"""What becomes of approved revisions when procedures are edited, renamed or deleted."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import count

from msgspec import structs

from marshal_core.model.contents import bare, content_of
from marshal_core.model.draft import Draft
from marshal_core.model.edits import Table
from marshal_core.model.ledger import folder_of, ledger, owner, records_in, with_records
from marshal_core.model.names import Kind, Ref
from marshal_core.model.ontology import Ontology
from marshal_core.model.procedures import Procedure
from marshal_core.model.revisions import Act, Content, Record, Signature, digest_of, file_stem
from marshal_core.model.substitution import mentioned, names_in


def add_record(draft: Draft, name: str, record: Record) -> None:
    """Add to a procedure's records. It gets a folder of its own, if that of its name is another's."""
    ontology = draft.ontology
    folder = folder_of(ontology, name)
    if owner(folder, records_in(ontology, folder)) != name:
        spare = (f"{name}~{number}" for number in count(2))
        folder = next(each for each in spare if not records_in(ontology, each))
        draft.put(Table.PROCEDURES, name, structs.replace(ontology.procedures[name], history=folder))
        append(draft, folder, Record(Act.MOVED, name=name))
    append(draft, folder, record)


def append(draft: Draft, folder: str, record: Record) -> None:
    """Put a record after all of a folder's."""
    number = max((each.number for each in records_in(draft.ontology, folder)), default=0) + 1
    record = structs.replace(record, number=number)
    draft.put(Table.RECORDS, f"{folder}/{file_stem(record)}", record)


def keep_unbound(draft: Draft, name: str) -> None:
    """Move an approval that recorded no content from a procedure's file to its records. It stays unbound.

    Those of its callers are kept too, so that they do not outlast what is about to change.
    """
    ontology = draft.ontology
    for each in sorted(_with_callers(ontology, name)) if draft.has_unbound_approvals else [name]:
        procedure = ontology.procedures[each]
        if procedure.approval and not ledger(ontology, each).revisions:
            content = content_of(ontology, each, procedure)
            if each == name or name in dict(content.called):
                kept = Record(
                    Act.KEPT, procedure.approval, procedure.revision, "", digest_of(content), content
                )
                add_record(draft, each, kept)
    draft.put(Table.PROCEDURES, name, structs.replace(ontology.procedures[name], approval=None))


def _with_callers(ontology: Ontology, name: str) -> set[str]:
    """A procedure, and all that may call it at any depth."""
    found, todo = {name}, [name]
    while todo:
        todo += (fresh := set(ontology.procedures_mentioning(todo.pop())) - found)
        found |= fresh
    return found


def revise(draft: Draft, name: str, new: Procedure) -> None:
    """Replace a working copy. If its revision was approved, a changed one is the next, as a draft."""
    ontology = draft.ontology
    if bare(new) != bare(old := ontology.procedures[name]):
        keep_unbound(draft, name)
        number = max(new.revision, ledger(ontology, name).last_number + 1)
        new = structs.replace(new, revision=number, approval=None if old.approval else new.approval)
    draft.put(Table.PROCEDURES, name, structs.replace(new, history=ontology.procedures[name].history))


@contextmanager
def revising(draft: Draft, names: Iterable[str], rewrite: Callable[[Procedure], Procedure]) -> Iterator[None]:
    """A block that rewrites some procedures, after which those that were approved are drafts."""
    ontology = draft.ontology
    changed = [name for name in sorted(names) if rewrite(p := ontology.procedures[name]) != p]
    for name in changed:
        keep_unbound(draft, name)
    yield
    for name in changed:
        if (procedure := ontology.procedures.get(name)) and (last := ledger(ontology, name).last_number):
            number = max(procedure.revision, last + 1)
            draft.put(Table.PROCEDURES, name, structs.replace(procedure, revision=number))


def carry_approvals(
    draft: Draft,
    spelling: str,
    rewrite: Callable[[Procedure], Procedure],
    names: Mapping[Ref, str],
    why: str,
    signatures: Mapping[Signature, Signature],
) -> None:
    """Record each last approved revision again under new names. What was approved stays as it was stored."""

    def renamed(procedure: Procedure) -> Procedure:
        return rewrite(procedure) if spelling in mentioned(procedure) else procedure

    for name in with_records(draft.ontology, spelling):
        if (latest := ledger(draft.ontology, name).latest) is None:
            continue
        old = latest.content
        if any(is_taken(each, names) for each in old.procedures):
            continue
        called = ((names.get(Ref(Kind.PROCEDURE, own), own), renamed(each)) for own, each in old.called)
        labels = ((Ref(ref.kind, names.get(ref, ref.name)), label) for ref, label in old.labels)
        actions = (
            (names.get(Ref(Kind.ACTION, own), own), *rest)
            for own, *rest in (signatures.get(s, s) for s in old.actions)
        )
        new = Content(
            renamed(old.procedure),
            tuple(sorted(called)),
            old.pictures,
            tuple(sorted(labels)),
            tuple(sorted(actions)),
        )
        if new != old:
            record = Record(Act.RENAMED, revision=latest.number, reason=why, former=latest.digest)
            add_record(draft, name, structs.replace(record, digest=digest_of(new), content=new))


def is_taken(procedure: Procedure, names: Mapping[Ref, str]) -> bool:
    """Whether a procedure links one of the new names already, so that renaming would make two things one."""
    taken = {Ref(ref.kind, new) for ref, new in names.items() if new != ref.name}
    return not mentioned(procedure).isdisjoint(names.values()) and not taken.isdisjoint(names_in(procedure))


def hand_over(draft: Draft, name: str, heir: str = "") -> None:
    """Give a procedure's records to its new name, or to none. Their files stay where they are."""
    ontology = draft.ontology
    if ledger(ontology, name).records:
        append(draft, folder := folder_of(ontology, name), Record(Act.MOVED, name=heir))
        if heir:
            draft.put(Table.PROCEDURES, name, structs.replace(ontology.procedures[name], history=folder))


def retire(draft: Draft, name: str) -> None:
    """Close the records of a procedure that is about to go, so that no later namesake inherits them."""
    if name in draft.ontology.procedures:
        keep_unbound(draft, name)
    hand_over(draft, name)
