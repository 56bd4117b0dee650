"""The changes that create, file, describe and delete. Renames and decisions have modules of their own."""

from __future__ import annotations

from msgspec import structs

from marshal_core.model.approval import begins_draft
from marshal_core.model.axiom_wording import axiom_sentence
from marshal_core.model.draft import Change, Draft
from marshal_core.model.edits import DECLARED_IN, Table
from marshal_core.model.errors import ChangeError
from marshal_core.model.facts import Fact, Predicate
from marshal_core.model.formulas import Action, Compound, conjuncts
from marshal_core.model.messages import counted, first_few
from marshal_core.model.migration import migrate_uses
from marshal_core.model.names import Kind, Ref, words
from marshal_core.model.ontology import Ontology
from marshal_core.model.procedures import Procedure
from marshal_core.model.records import Editing, Note
from marshal_core.model.references import followed, retitled
from marshal_core.model.substitution import names_in
from marshal_core.model.succession import hand_over, retire, revise
from marshal_core.model.usage import axioms_needing, definitions_using


class AddCategory(Change, frozen=True):
    """Add a category under some parents, or at the top."""

    name: str
    parents: tuple[str, ...] = ()

    def apply(self, draft: Draft) -> None:
        draft.claim(Kind.CATEGORY, self.name)
        draft.require(Kind.CATEGORY, *self.parents)
        draft.put(Table.CATEGORIES, self.name, _swapped((), (), self.parents))


class MoveCategory(Change, frozen=True):
    """Take a category from under some parents and put it under others. Either may be empty."""

    name: str
    remove: tuple[str, ...] = ()
    add: tuple[str, ...] = ()

    def apply(self, draft: Draft) -> None:
        draft.require(Kind.CATEGORY, self.name, *self.add)
        parents = draft.ontology.categories[self.name]
        _require_under(self.name, parents, self.remove)
        for parent in self.add:
            if self.name in draft.ontology.supers(parent):
                raise ChangeError(f"“{self.name}” cannot go under “{parent}”: it would come under itself.")
        draft.put(Table.CATEGORIES, self.name, _swapped(parents, self.remove, self.add))


class AddSupercategory(Change, frozen=True):
    """Put a new category between its members and the nearest ancestors that they share."""

    name: str
    members: tuple[str, ...]

    def apply(self, draft: Draft) -> None:
        ontology = draft.ontology
        if not self.members:
            raise ChangeError("A supercategory needs at least one member.")
        draft.require(Kind.CATEGORY, *self.members)
        parents = nearest_shared(ontology, self.members)
        AddCategory(self.name, parents).apply(draft)
        for member in self.members:
            implied = tuple(parent for parent in ontology.categories[member] if parent in parents)
            MoveCategory(member, implied, (self.name,)).apply(draft)


class AddInstance(Change, frozen=True):
    """Add an instance under some categories, or under none."""

    name: str
    categories: tuple[str, ...] = ()

    def apply(self, draft: Draft) -> None:
        draft.claim(Kind.INSTANCE, self.name)
        draft.require(Kind.CATEGORY, *self.categories)
        draft.put(Table.INSTANCES, self.name, _swapped((), (), self.categories))


class Recategorise(Change, frozen=True):
    """Take an instance out of some categories and file it under others. Either may be empty."""

    instance: str
    remove: tuple[str, ...] = ()
    add: tuple[str, ...] = ()

    def apply(self, draft: Draft) -> None:
        draft.require(Kind.INSTANCE, self.instance)
        draft.require(Kind.CATEGORY, *self.add)
        categories = draft.ontology.instances[self.instance]
        _require_under(self.instance, categories, self.remove)
        draft.put(Table.INSTANCES, self.instance, _swapped(categories, self.remove, self.add))


class AddFact(Change, frozen=True):
    """Add a fact. The predicate and the instances must exist. A function's new value replaces its old one."""

    fact: Fact

    def apply(self, draft: Draft) -> None:
        ontology, (predicate, args) = draft.ontology, self.fact
        draft.require(Kind.INSTANCE, *self.fact.names)
        if (signature := ontology.predicates.get(predicate)) is None:
            if all(fact.predicate != predicate for fact in ontology.facts):
                draft.require(Kind.PREDICATE, predicate)
        elif len(args) != len(signature.places):
            raise ChangeError(f"“{predicate}” takes {len(signature.places)} arguments, not {len(args)}.")
        elif signature.result is not None:
            nearby = (
                ontology.facts_about(args[0]) if args[:-1] and isinstance(args[0], str) else ontology.facts
            )
            for old in [f for f in nearby if f.predicate == predicate and f.args[:-1] == args[:-1]]:
                if old != self.fact:
                    draft.put(Table.FACTS, old, None)
        draft.put(Table.FACTS, self.fact, True)


class RemoveFact(Change, frozen=True):
    """Remove a fact, which must still be there."""

    fact: Fact

    def apply(self, draft: Draft) -> None:
        if self.fact not in draft.ontology.facts:
            raise ChangeError(f"The fact “{self.fact}” is no longer there.")
        draft.put(Table.FACTS, self.fact, None)


class SetPredicate(Change, frozen=True):
    """Declare a predicate, or replace its signature."""

    name: str
    signature: Predicate

    def apply(self, draft: Draft) -> None:
        _define(draft, Ref(Kind.PREDICATE, self.name), self.signature)


class SetAction(Change, frozen=True, omit_defaults=True):
    """Define an action, or replace its definition. The steps and runs that use it follow its parameters.

    `origins` gives, for each parameter, its place among the former ones, or None if it is new. By default a
    parameter is known by its name, or else takes over from one that has gone from the same place.
    A draft action is finished once it says what it needs or does.
    """

    name: str
    action: Action
    origins: tuple[int | None, ...] | None = None

    def apply(self, draft: Draft) -> None:
        ref, old, new = Ref(Kind.ACTION, self.name), draft.ontology.actions.get(self.name), self.action
        _define(draft, ref, new)
        if old is None:
            return
        note = draft.ontology.notes.get(ref)
        if note and any(conjuncts(Compound("and", (new.precondition, new.effect)))):
            SetNote(ref, structs.replace(note, draft=False)).apply(draft)
        migrate_uses(draft, self.name, old, self.origins)


class SetProcedure(Change, frozen=True):
    """Create a procedure, or replace it. A changed approved revision becomes the next one, as a draft.

    Tags only file a procedure, and are no part of what was approved.
    """

    name: str
    procedure: Procedure

    def apply(self, draft: Draft) -> None:
        old, new = draft.ontology.procedures.get(self.name), self.procedure
        new = followed(new, old)
        if old is None:
            draft.claim(Kind.PROCEDURE, self.name)
            hand_over(draft, self.name)  # A namesake's file may have been deleted outside.
            draft.put(Table.PROCEDURES, self.name, structs.replace(new, history=""))
            return
        revise(draft, self.name, new)
        if (old.title, old.number) != (new.title, new.number):
            for name in sorted(draft.ontology.procedures_mentioning(self.name)):
                if not begins_draft(draft.ontology, name):  # Its approver saw the old words.
                    user = draft.ontology.procedures[name]
                    draft.put(Table.PROCEDURES, name, retitled(user, self.name, old, new))


class SetNote(Change, frozen=True):
    """Replace what is noted of a name."""

    subject: Ref
    note: Note

    def apply(self, draft: Draft) -> None:
        draft.require(*self.subject)
        draft.put(Table.NOTES, self.subject, None if self.note == Note() else self.note)


class Delete(Change, frozen=True):
    """Delete a name.

    Facts go with their instance or predicate; a category's members and children move up to its parents.

    What a signature, action, rule, goal or another term's axiom mentions cannot go: dropping the mention
    would change its meaning.
    Procedures are left as they are, so that their steps go on naming what has gone, and show as broken.
    """

    kind: Kind
    name: str

    def apply(self, draft: Draft) -> None:
        ontology, ref = draft.ontology, Ref(self.kind, self.name)
        draft.require(*ref)
        if users := definitions_using(ontology, ref):
            raise ChangeError(f"“{self.name}” is used by {first_few(users)}. Change those, or merge it.")
        if axioms := axioms_needing(ontology, ref):
            raise ChangeError(
                f"“{self.name}” is used by {counted(len(axioms), 'axiom')} of other terms, such as: "
                f"{axiom_sentence(ontology, axioms[0])} Merge it into another term, or deprecate it."
            )
        if self.kind is Kind.CATEGORY:
            parents = tuple(p for p in ontology.categories[self.name] if p != self.name)
            for table, below in ((Table.INSTANCES, ontology.members), (Table.CATEGORIES, ontology.children)):
                for name in list(below(self.name)):
                    draft.put(table, name, _swapped(ontology.table(table)[name], (self.name,), parents))
        elif self.kind is Kind.INSTANCE:
            for fact in list(ontology.facts_about(self.name)):
                draft.put(Table.FACTS, fact, None)
        elif self.kind is Kind.PREDICATE:
            for fact in [fact for fact in ontology.facts if fact.predicate == self.name]:
                draft.put(Table.FACTS, fact, None)
        elif self.kind is Kind.PROCEDURE:
            retire(draft, self.name)
        draft.put(DECLARED_IN[self.kind], self.name, None)
        draft.put(Table.NOTES, ref, None)
        forget(draft, ref)


def forget(draft: Draft, ref: Ref) -> None:
    """Take a deleted term out of the axioms that are about it, and out of the deprecations."""
    for axiom in draft.ontology.axioms_mentioning(ref):
        if (left := axiom.without(ref)) != axiom:
            draft.put(Table.AXIOMS, axiom, None)
            if left:
                draft.put(Table.AXIOMS, left, True)
    draft.put(Table.DEPRECATED, ref, None)
    for other, replacements in list(draft.ontology.deprecated.items()):
        if other.kind is ref.kind:
            draft.put(Table.DEPRECATED, other, _swapped(replacements, (ref.name,), ()))


def nearest_shared(ontology: Ontology, categories: tuple[str, ...]) -> tuple[str, ...]:
    """The most specific categories that lie strictly above all of the given ones."""
    shared = frozenset.intersection(*map(ontology.supers, categories)) - set(categories)
    implied = {above for name in shared for above in ontology.supers(name) if above != name}
    return tuple(sorted(shared - implied))


def _define(draft: Draft, ref: Ref, definition: Predicate | Action) -> None:
    table = DECLARED_IN[ref.kind]
    if (old := draft.ontology.table(table).get(ref.name)) is None:
        draft.claim(*ref)
    for mention in sorted(names_in(definition) - (set() if old is None else names_in(old))):
        draft.require(*mention)
    draft.put(table, ref.name, definition)


def _require_under(name: str, categories: tuple[str, ...], expected: tuple[str, ...]) -> None:
    for category in expected:
        if category not in categories:
            raise ChangeError(f"“{name}” is no longer under “{category}”.")


def _swapped(names: tuple[str, ...], remove: tuple[str, ...], add: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(dict.fromkeys([*(name for name in names if name not in remove), *add]))


class AddSynonym(Change, frozen=True):
    """Give a name a synonym, unless it goes by those words already."""

    subject: Ref
    synonym: str

    def apply(self, draft: Draft) -> None:
        note = draft.ontology.notes.get(self.subject, Note())
        if words(self.synonym) not in map(words, (self.subject.name, note.label, *note.synonyms)):
            note = structs.replace(note, synonyms=(*note.synonyms, self.synonym))
        SetNote(self.subject, note).apply(draft)


class SetEditing(Change, frozen=True):
    """Say whether saves may change a source file, whoever's it seems to be."""

    file: str
    editing: Editing

    def apply(self, draft: Draft) -> None:
        draft.put(Table.FILES, self.file, self.editing)


class KeepTerm(Change, frozen=True):
    """Record that the curator has seen a term that an author added."""

    subject: Ref

    def apply(self, draft: Draft) -> None:
        note = draft.ontology.notes.get(self.subject, Note())
        SetNote(self.subject, structs.replace(note, origin=None)).apply(draft)
