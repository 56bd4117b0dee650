"""The category hierarchy as the lines of an outline."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Collection, Iterable
from typing import NamedTuple

from marshal_core.model.ontology import Ontology

# From a top category down to a line's own. A category with two parents has two lines.
Trail = tuple[str, ...]


class Line(NamedTuple):
    branches: bool
    expanded: bool


def tops(ontology: Ontology) -> list[str]:
    """The categories to start from. A cycle has no top, so one of its members stands in."""
    categories = ontology.categories
    found = [name for name, parents in categories.items() if not any(p in categories for p in parents)]
    reached = set[str]().union(*map(ontology.subs, found))
    for name in sorted(categories.keys() - reached, key=lambda name: (len(ontology.supers(name)), name)):
        if name not in reached:
            found.append(name)
            reached |= ontology.subs(name)
    return found


def first_look(ontology: Ontology, sizes: Counter[str], lines: int = 20) -> set[str]:
    """The categories to open at the start: the fullest ones, until there is a screenful."""
    closed, opened = set(tops(ontology)), set[str]()
    while closed and sum(sizes[name] > 0 for name in closed | opened) < lines:
        opened.add(fullest := max(closed, key=lambda name: (sizes[name], name)))
        closed = {*closed, *ontology.children(fullest)} - opened
        if not sizes[fullest]:
            break
    return opened


def outline(
    ontology: Ontology,
    visible: Collection[str],
    expanded: Collection[str],
    order: Callable[[str], str],
    *,
    once: bool = False,
) -> dict[Trail, Line]:
    """With `once`, a category is listed under the first of its parents only."""
    lines: dict[Trail, Line] = {}
    listed: set[str] = set()

    def below(trail: Trail, names: Iterable[str]) -> list[Trail]:
        fresh = (name for name in names if name in visible and name not in trail and name not in listed)
        return [(*trail, name) for name in sorted(fresh, key=order, reverse=True)]

    todo = below((), tops(ontology))
    while todo:
        trail = todo.pop()
        if (name := trail[-1]) not in listed:
            children = below(trail, ontology.children(name))
            lines[trail] = Line(bool(children), name in expanded)
            if once:
                listed.add(name)
            if name in expanded:
                todo += children
    return lines
