"""Carrying the changes of a domain's names into another of its problems."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence

from marshal_core.model.changes import Delete
from marshal_core.model.draft import Draft
from marshal_core.model.edits import Table
from marshal_core.model.errors import ChangeError
from marshal_core.model.facts import Predicate
from marshal_core.model.names import Kind, Ref
from marshal_core.model.ontology import Ontology
from marshal_core.model.renaming import substitute
from marshal_core.model.substitution import names_in


def following(
    problem: Ontology,
    edited: Ontology,
    renames: Mapping[Ref, str],
    gone: Sequence[Ref],
    shared: Collection[Ref],
) -> Ontology:
    """A copy of a problem that has followed the renames and deletions which led to the `edited` domain.

    `shared` are the domain's names as they were. Raises ChangeError if the problem cannot follow.
    """
    draft = Draft(ontology := problem.copy())
    own = {name.lower() for name in problem.instances if Ref(Kind.INSTANCE, name) not in shared}
    for (kind, _), new in renames.items():
        if kind is Kind.INSTANCE and new.lower() in own:
            raise ChangeError(f"Another instance is called “{new}”.")
    substitute(draft, renames)
    # What the domain's own definitions said of a deleted name has been seen to.
    rules, signatures = ontology.rules, ontology.predicates
    ontology.actions, ontology.rules = {}, {}
    ontology.predicates = {name: Predicate() for name in ontology.predicates}
    for ref in filter(ontology.declares, gone):
        Delete(*ref).apply(draft)
    predicates = {name: edited.predicates.get(name, signatures[name]) for name in ontology.predicates}
    ontology.actions, ontology.predicates = dict(edited.actions), edited.predicates | predicates
    ontology.rules = {rule: True for rule in rules if names_in(rule).isdisjoint(gone)}
    for name in edited.categories.keys() - ontology.categories.keys():
        draft.put(Table.CATEGORIES, name, edited.categories[name])
    return ontology
