"""Changing what a signature allows."""

from __future__ import annotations

from collections.abc import Mapping

from msgspec import structs

from marshal_core.curation.checks.wording import either
from marshal_core.curation.usage import lowest_common
from marshal_core.model.changes import SetPredicate
from marshal_core.model.facts import Predicate
from marshal_core.model.findings import Resolution
from marshal_core.model.ontology import Ontology


def widenings(ontology: Ontology, name: str, wanted: Mapping[int, set[str]]) -> list[Resolution]:
    """Admit more categories, by their common supercategory or by listing them: the tighter fit first."""
    signature = ontology.predicates[name]
    snug: dict[int, tuple[str, ...]] = {}
    other: dict[int, tuple[str, ...]] = {}
    for place, more in sorted(wanted.items()):
        if signature.places[place]:
            every = tuple(dict.fromkeys([*signature.places[place], *sorted(more)]))
            common = lowest_common(ontology, ([category] for category in every))
            above = (common,) if common else ()
            listing = every if len(every) <= 4 and all_declared(ontology, every) else above
            loose = not common or len(ontology.subs(common)) > 2 * sum(len(ontology.subs(c)) for c in every)
            snug[place], other[place] = (listing, above) if loose else (above, listing)
    return [
        Resolution(
            f"Let {name} take {' and '.join(dict.fromkeys(map(either, wider.values())))}",
            (SetPredicate(name, with_places(signature, wider)),),
        )
        for wider in (snug, other)
    ]


def with_places(signature: Predicate, places: Mapping[int, tuple[str, ...]]) -> Predicate:
    parameters = tuple(
        structs.replace(parameter, categories=places.get(place, parameter.categories))
        for place, parameter in enumerate(signature.parameters)
    )
    return Predicate(parameters, places.get(len(parameters), signature.result))


def all_declared(ontology: Ontology, categories: tuple[str, ...]) -> bool:
    return bool(categories) and all(category in ontology.categories for category in categories)
