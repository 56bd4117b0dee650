"""Categories that come under themselves."""

from __future__ import annotations

from collections.abc import Iterator

from marshal_core.analogy.explain import few
from marshal_core.model.changes import MoveCategory
from marshal_core.model.findings import Evidence, Finding, FindingKind, Resolution
from marshal_core.model.messages import names_of, say
from marshal_core.model.names import Kind, Ref
from marshal_core.model.ontology import Ontology
from marshal_core.model.renaming import Merge


def cycles(ontology: Ontology) -> Iterator[Finding]:
    """One finding for each knot of categories that are all above one another."""
    seen: set[str] = set()
    for name, parents in sorted(ontology.categories.items()):
        if name not in seen and any(name in ontology.supers(parent) for parent in parents):
            knot = sorted(above for above in ontology.supers(name) if name in ontology.supers(above))
            seen.update(knot)
            yield _finding(ontology, knot)


def _finding(ontology: Ontology, knot: list[str]) -> Finding:
    inside = set(knot)
    links = [(child, parent) for child in knot for parent in ontology.categories[child] if parent in inside]

    def generality(name: str) -> tuple[int, ...]:
        parents, children = set(ontology.categories[name]), set(ontology.children(name))
        return bool(parents - inside), not ontology.members(name), len(children), len(parents)

    # The wrong link most likely leads from the category that belongs on top.
    tops = sorted(knot, key=generality, reverse=True)[:3]
    resolutions = list(dict.fromkeys(_untangling(ontology, inside, top) for top in tops))
    if len(knot) == 2 == len(links):
        label = say("Merge {:category} into {:category}", tops[1], tops[0])
        resolutions.append(Resolution(label, (Merge(Kind.CATEGORY, tops[1], tops[0]),)))
    return Finding(
        FindingKind.INCONSISTENT,
        tuple(Ref(Kind.CATEGORY, name) for name in knot),
        0.99,
        say("{} come under one another in a circle.", names_of(Kind.CATEGORY, knot))
        if knot[1:]
        else say("{:category} is under itself.", knot[0]),
        (
            Evidence(
                "The circle",
                remarks=few(
                    [say("{:category} is under {:category}", child, parent) for child, parent in links]
                ),
            ),
        ),
        tuple(resolutions),
    )


def _untangling(ontology: Ontology, knot: set[str], top: str) -> Resolution:
    """Walk down from the top, and cut each link that leads back to a category on the way there."""
    cuts, seen = [], {top}
    path = {top: iter(sorted(ontology.children(top)))}
    while path:
        parent = next(reversed(path))
        child = next(path[parent], None)
        if child is None:
            del path[parent]
        elif child in path:
            cuts.append(MoveCategory(child, (parent,)))
        elif child in knot and child not in seen:
            seen.add(child)
            path[child] = iter(sorted(ontology.children(child)))
    more = f", and cut {len(cuts) - 1} more" if cuts[1:] else ""
    return Resolution(
        say("Take {:category} from under {:category}{}", cuts[0].name, cuts[0].remove[0], more), tuple(cuts)
    )
