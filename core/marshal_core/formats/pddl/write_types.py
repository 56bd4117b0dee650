"""Bringing the declarations of categories and instances into line with an ontology."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Mapping

from marshal_core.formats.pddl.editor import PddlEditor
from marshal_core.formats.pddl.reader import Declaration, TypedList
from marshal_core.formats.pddl.syntax import ListNode, PddlDocument
from marshal_core.model.names import Kind
from marshal_core.model.ontology import Ontology

Place = tuple[PddlDocument, str]


def write_categories(editor: PddlEditor, target: Ontology) -> None:
    """Edit the types to be the target's categories."""
    reading = editor.reading
    held, entries = reading.ontology.categories, reading.entries[Kind.CATEGORY]
    _drop_missing(editor, entries, target.categories)
    if not editor.domains:
        return
    for name, parents in sorted(target.categories.items()):
        if not reading.typed:
            if name not in held:
                editor.declare(editor.domains[-1], ":predicates", f"({name} ?x)", ())
        elif name in entries:
            if set(parents) != set(held[name]):
                _refile(editor, entries[name], name, parents)
        # A category that is only implied by its use needs declaring once it has a parent, or loses that use.
        elif parents or name not in held or not (target.children(name) or target.members(name)):
            _declare(editor, (_category_home(editor, target, name), ":types"), name, parents)


def write_instances(editor: PddlEditor, target: Ontology, constants: Mapping[str, PddlDocument]) -> None:
    """Edit the objects and constants to be the target's instances.

    `constants` are the names that a domain has come to use, and so has to declare itself.
    """
    reading = editor.reading
    held, entries = reading.ontology.instances, reading.entries[Kind.INSTANCE]
    _drop_missing(editor, entries, target.instances)
    kin: dict[str, Counter[TypedList]] = defaultdict(Counter)
    for name, declarations in entries.items():
        for category in held[name]:
            kin[category][declarations[0].listing] += 1
    for name, categories in sorted(target.instances.items()):
        types = categories if reading.typed else ()
        if name in constants or name not in entries:
            for entry in entries.get(name, ()):
                editor.drop(entry)
            place = (
                (constants[name], ":constants") if name in constants else _instance_home(editor, kin, types)
            )
            _declare(editor, place, name, types)
        elif reading.typed and set(types) != set(held[name]):
            _refile(editor, entries[name], name, types)


def _drop_missing(
    editor: PddlEditor, entries: Mapping[str, list[Declaration]], wanted: Mapping[str, object]
) -> None:
    for name in entries.keys() - wanted.keys():
        for entry in entries[name]:
            editor.drop(entry)


def _declare(editor: PddlEditor, place: Place, name: str, categories: tuple[str, ...]) -> None:
    """Once for each category, which is how PDDL says "all of these"."""
    for index in range(len(categories) or 1):
        editor.declare(*place, name, categories[index : index + 1])


def _refile(editor: PddlEditor, entries: list[Declaration], name: str, categories: tuple[str, ...]) -> None:
    """Keep the declarations that are still true, and add the rest in the same section."""
    kept = [
        e
        for e in entries
        if set(e.run.categories) <= set(categories) and (e.run.categories or not categories)
    ]
    dropped = [entry for entry in entries if entry not in kept]
    for entry in dropped:
        editor.drop(entry)
    missing = tuple(c for c in categories if all(c not in entry.run.categories for entry in kept))
    was = (dropped or kept)[0]
    together = isinstance(was.run.type, ListNode) and was.run.type.head == "and"
    groups = [missing] if together and missing else [(category,) for category in missing]
    for group in groups or ([] if kept else [()]):
        editor.declare(was.listing.document, was.listing.section.head, name, group, was)


def _category_home(editor: PddlEditor, target: Ontology, name: str) -> PddlDocument:
    """The first domain that will use the category, or else the last one that declares a parent of it."""
    entries = editor.reading.entries
    users = [(Kind.CATEGORY, child) for child in target.children(name)]
    users += [(Kind.INSTANCE, member) for member in target.members(name)]
    using = {entry.listing.document for kind, user in users for entry in entries[kind].get(user, ())}
    above = {e.listing.document for p in target.categories[name] for e in entries[Kind.CATEGORY].get(p, ())}
    first = [domain for domain in editor.domains if domain in using][:1]
    return (first or [domain for domain in editor.domains if domain in above] or editor.domains)[-1]


def _instance_home(
    editor: PddlEditor, kin: Mapping[str, Counter[TypedList]], categories: tuple[str, ...]
) -> Place:
    """With its kin, among a problem's objects if any are there."""
    listings = sum((kin[category] for category in categories if category in kin), Counter[TypedList]())
    if listings:
        best = max(listings, key=lambda listing: (not listing.document.is_domain, listings[listing]))
        return best.document, best.section.head
    return (editor.problems[-1], ":objects") if editor.problems else (editor.domains[-1], ":constants")
