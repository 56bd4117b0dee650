"""Where procedures use a name."""

from __future__ import annotations

from msgspec import structs

from marshal_core.model.names import Ref
from marshal_core.model.ontology import Ontology
from marshal_core.model.procedures import Place, Step, outline
from marshal_core.model.substitution import may_link, names_in


def uses(ontology: Ontology, ref: Ref) -> list[tuple[str, Place | None]]:
    """Each procedure and step that links it, in order. None is the parameters, the start or the goal."""
    found: list[tuple[str, Place | None]] = []
    for name in sorted(ontology.procedures_mentioning(ref.name)):
        procedure = ontology.procedures[name]
        if ref in names_in(structs.replace(procedure, steps=())):
            found.append((name, None))
        found += [(name, place) for place, step in outline(procedure.steps) if _links(step, ref)]
    return found


def _links(step: Step, ref: Ref) -> bool:
    return may_link(step, {ref.name}) and ref in names_in(structs.replace(step, children=()))
