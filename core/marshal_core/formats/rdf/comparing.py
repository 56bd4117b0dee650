"""Whether two lists of triples are the same graph, however their blank nodes are labelled."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable

import pyoxigraph as ox

from marshal_core.formats.rdf.triples import Triple, Value, quoted

# A blank node is known by all that lies within this many steps of it.
_ROUNDS = 8


def same_graph(first: Iterable[Triple], second: Iterable[Triple]) -> bool:
    """Whether they are, by colour refinement, since canonical labelling may take very long."""
    (plain, blank), (other_plain, other_blank) = _parted(first), _parted(second)
    return plain == other_plain and _colours(blank) == _colours(other_blank)


def _parted(triples: Iterable[Triple]) -> tuple[set[Triple], list[Triple]]:
    """The triples without blank nodes, and those with them. A triple term becomes a blank node."""
    plain, blank = set(triples), []
    todo = [
        t
        for t in plain
        if t[0][0] == "_" or (t[2][0] == "_" if type(t[2]) is str else type(t[2]) is ox.Triple)
    ]
    plain.difference_update(todo)
    while todo:
        subject, predicate, value = todo.pop()
        if isinstance(value, ox.Triple):
            parts, value = quoted(value), f"_:{value}"
            todo += ((value, role, part) for role, part in zip("spo", parts, strict=True))
        blank.append((subject, predicate, value))
    return plain, [*set(blank)]


def _colours(triples: list[Triple]) -> Counter[int]:
    colours: dict[Value, int] = {
        n: 0 for s, _, o in triples for n in (s, o) if type(n) is str and n[0] == "_"
    }
    for _ in range(_ROUNDS):
        sums: dict[Value, int] = defaultdict(int)
        for subject, predicate, value in triples:
            near, far = colours.get(subject, subject), colours.get(value, value)
            sums[subject] += hash((True, near, predicate, far))
            sums[value] += hash((False, far, predicate, near))
        known, colours = len(set(colours.values())), {node: sums[node] for node in colours}
        if len(set(colours.values())) == known:
            break
    return Counter(colours.values())
