"""Deprecated terms, which stay in the files so that old references hold, and what replaces them."""

from __future__ import annotations

from marshal_core.model.changes import AddFact, MoveCategory, Recategorise, RemoveFact
from marshal_core.model.draft import Change, Draft
from marshal_core.model.edits import Table
from marshal_core.model.errors import ChangeError
from marshal_core.model.names import Kind, Ref
from marshal_core.model.ontology import Ontology
from marshal_core.model.substitution import Substitution


class Deprecate(Change, frozen=True):
    """Mark a term as no longer to be used, in favour of another of its kind or of none."""

    subject: Ref
    replacement: str | None = None

    def apply(self, draft: Draft) -> None:
        kind, name = self.subject
        replacements = () if self.replacement is None else (self.replacement,)
        draft.require(kind, name, *replacements)
        if self.replacement == name:
            raise ChangeError(f"“{name}” cannot replace itself.")
        if self.replacement and Ref(kind, self.replacement) in draft.ontology.deprecated:
            raise ChangeError(f"“{self.replacement}” is deprecated too. Choose a term that is in use.")
        draft.put(Table.DEPRECATED, self.subject, replacements)


class Reinstate(Change, frozen=True):
    """Put a deprecated term back into use."""

    subject: Ref

    def apply(self, draft: Draft) -> None:
        draft.put(Table.DEPRECATED, self.subject, None)


def successors(ontology: Ontology, ref: Ref) -> list[str]:
    """The terms in use that stand for a term: itself, or what its replacements lead to."""
    seen = [ref]
    for each in seen:
        fresh = (Ref(ref.kind, name) for name in ontology.deprecated.get(each, ()))
        seen += [other for other in fresh if other not in seen]
    return [each.name for each in seen if each not in ontology.deprecated and ontology.declares(each)]


def handover(ontology: Ontology, ref: Ref, to: tuple[str, ...]) -> list[Change]:
    """The changes that give a term's members, children or facts to others. Only a category has several."""
    if ref.kind is not Kind.CATEGORY:
        rewrite = Substitution({ref: to[0]})
        among = ontology.facts_about(ref.name) if ref.kind is Kind.INSTANCE else ontology.facts
        moved = {fact: rewrite(fact) for fact in among if ref.name in (fact.predicate, *fact.args[1:])}
        pairs = ((RemoveFact(old), AddFact(new)) for old, new in moved.items() if old != new)
        return [change for pair in pairs for change in pair]
    changes: list[Change] = [
        Recategorise(name, (ref.name,), to)
        for name in sorted(ontology.members(ref.name))
        if Ref(Kind.INSTANCE, name) not in ontology.deprecated
    ]
    for child in sorted(ontology.children(ref.name)):
        if Ref(Kind.CATEGORY, child) not in ontology.deprecated:
            # A child that is itself the replacement, or above it, takes the old term's place.
            parents = tuple(name for name in to if child not in ontology.supers(name))
            above = (p for p in ontology.categories[ref.name] if child not in ontology.supers(p))
            changes.append(MoveCategory(child, (ref.name,), parents or tuple(above)))
    return changes
