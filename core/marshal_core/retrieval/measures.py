"""The similarity of a query's descriptions to all of a library's."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from marshal_core.model.nest import Description
from marshal_core.retrieval.columns import Column, Comparer, Equality, Knowledge, Overlap
from marshal_core.retrieval.packing import Floats

Typed = Sequence[tuple[str, Description]]


class Table:
    """Descriptions by type, each type with its own comparer."""

    def __init__(self, typed: Typed, comparer: Callable[[list[Description], str], Comparer]) -> None:
        self._size = len(typed)
        places: dict[str, list[int]] = {}
        for place, (kind, _) in enumerate(typed):
            places.setdefault(kind, []).append(place)
        self._kinds = {
            kind: (np.array(alike), comparer([typed[place][1] for place in alike], kind))
            for kind, alike in places.items()
        }

    def __call__(self, query: Typed) -> Floats:
        found = np.zeros((len(query), self._size), np.float32)
        for row, (kind, description) in zip(found, query, strict=True):
            if kind in self._kinds:
                places, comparer = self._kinds[kind]
                row[places] = comparer(description)
        return np.minimum(found, 1, out=found)


def tables(nodes: Typed, edges: Typed, knowledge: Knowledge, words: bool) -> tuple[Table, Table]:
    """One for nodes and one for edges. The `words` measure passes over the descriptions of edges."""
    if words:
        return Table(nodes, _Words), Table(
            edges, lambda alike, _: lambda value: np.ones(len(alike), np.float32)
        )

    def column(descriptions: list[Description], kind: str) -> Column:
        return Column(descriptions, kind, knowledge)

    return Table(nodes, column), Table(edges, column)


class _Words:
    """The mean of whether the names are equal and the overlap of all words."""

    def __init__(self, descriptions: list[Description], _: str) -> None:
        self._names = Equality(map(_name, descriptions))
        self._words = Overlap([_words(description) for description in descriptions], empty=1)

    def __call__(self, value: Description) -> Floats:
        return (self._names(_name(value)) + self._words(_words(value))) / np.float32(2)


def _name(description: Description) -> str | float | None:
    name = description.get("name", "")
    return name if isinstance(name, str | int | float | None) else repr(name)


def _words(value: Any) -> set[str]:
    if isinstance(value, Mapping | list | tuple | frozenset):
        return set().union(*map(_words, value.values() if isinstance(value, Mapping) else value))
    return set(re.findall(r"[a-z0-9]+", str(value).lower()))
