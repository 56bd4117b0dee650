"""Renaming tokens by role. Where two names become one, what is then said twice is said once."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import TypeVar

from marshal_core.formats.pddl.editor import Editor
from marshal_core.formats.pddl.reader import Entry
from marshal_core.formats.pddl.syntax import Node
from marshal_core.model.facts import Fact
from marshal_core.model.names import Kind, Ref
from marshal_core.model.substitution import Substitution

Key = TypeVar("Key")
Place = TypeVar("Place")


def rename(editor: Editor, names: Mapping[Ref, str]) -> None:
    reading, rewrite = editor.reading, Substitution(names)
    for kind, name, token in reading.vocabulary.uses:
        if (new := names.get(Ref(kind, name), name)) != name:
            editor.patch.replace(token, new)
    spellings = reading.vocabulary.spellings
    if all(len({rewrite.name(k, name) for name in spellings[k].values()}) == len(spellings[k]) for k in Kind):
        return

    def refiled(fact: Fact) -> Fact:
        return Fact(rewrite.name(Kind.CATEGORY, fact.predicate), rewrite(fact.args))

    surplus: list[Node] = [
        *_surplus(reading.facts, rewrite),
        *_surplus(reading.memberships, refiled),
        *_surplus(reading.goals, rewrite),
        *_surplus(reading.rules, rewrite),
        *_surplus(reading.actions, lambda name: rewrite.name(Kind.ACTION, name)),
    ]
    for node in surplus:
        editor.patch.remove(node)
    for entry in _surplus(reading.entries[Kind.PREDICATE], lambda name: rewrite.name(Kind.PREDICATE, name)):
        editor.drop(entry)
    for kind in (Kind.CATEGORY, Kind.INSTANCE):
        merged: dict[str, list[tuple[str, Entry]]] = defaultdict(list)
        for name, entries in reading.entries[kind].items():
            merged[rewrite.name(kind, name)] += [(name, entry) for entry in entries]
        for name, declarations in merged.items():
            for entry in _redundant(name, declarations, rewrite):
                editor.drop(entry)


def _surplus(places: Mapping[Key, Sequence[Place]], rewrite: Callable[[Key], Key]) -> Iterator[Place]:
    """The places of rows that become another row. One that keeps its name is the one to stay."""
    renamed = {key: rewrite(key) for key in places}
    taken = {key for key, new in renamed.items() if key == new}
    for key, new in renamed.items():
        if key != new and new in taken:
            yield from places[key]
        taken.add(new)


def _redundant(name: str, declarations: list[tuple[str, Entry]], rewrite: Substitution) -> Iterator[Entry]:
    """Declarations that the merge leaves with nothing of their own to say. Earlier files keep theirs."""
    if len(declarations) < 2:
        return
    listings = [*dict.fromkeys(entry.listing for _, entry in declarations)]
    said: list[tuple[tuple[str, tuple[str, ...]], set[str]]] = []
    for old, entry in sorted(
        declarations, key=lambda d: (not d[1].run.categories, listings.index(d[1].listing), d[0] != name)
    ):
        original, categories = (old, entry.run.categories), set(rewrite.categories(entry.run.categories))
        if any(categories <= known and original != other for other, known in said):
            yield entry
        else:
            said.append((original, categories))
