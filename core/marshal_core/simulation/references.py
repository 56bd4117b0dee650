"""The check that every reference in a procedure still has its target."""

from __future__ import annotations

from collections.abc import Iterator

from msgspec import structs

from marshal_core.model.assessment import Assessment, Fault, FaultKind, Status
from marshal_core.model.ontology import Ontology
from marshal_core.model.passages import passage_names, quoted
from marshal_core.model.procedures import Place, Procedure, outline
from marshal_core.model.references import anchor_labels, references
from marshal_core.model.spans import TargetKind
from marshal_core.text.grammar import capitalised


def with_lost_references(ontology: Ontology, procedure: Procedure, assessment: Assessment) -> Assessment:
    """The assessment with a fault for each reference whose target is gone. Only steps have a status."""
    if not (lost := dict.fromkeys(_lost(ontology, procedure))):
        return assessment
    names, places = passage_names(procedure.steps), {place for place, _ in lost}
    faults = (Fault(FaultKind.REFERENCE, place, f"{capitalised(names[place])} {why}.") for place, why in lost)
    return structs.replace(
        assessment,
        valid=False,
        faults=tuple(sorted((*assessment.faults, *faults), key=lambda f: (f.place is None, f.place or ()))),
        statuses=assessment.statuses | dict.fromkeys(places & assessment.statuses.keys(), Status.INVALID),
        unchecked={place: why for place, why in assessment.unchecked.items() if place not in places},
        assumed={place: why for place, why in assessment.assumed.items() if place not in places},
    )


def _lost(ontology: Ontology, procedure: Procedure) -> Iterator[tuple[Place, str]]:
    found = list(references(procedure))
    labels = anchor_labels(procedure.steps) if found else {}
    for place, words, target in found:
        if target.kind is TargetKind.PROCEDURE:
            if target.name not in ontology.procedures:
                yield place, f"refers to {quoted(words)}, but there is no such procedure"
        elif target.name not in labels:
            yield place, f"refers to {quoted(words)}, but what that stood for is gone"
        elif not labels[target.name] and words.replace(".", "").isdecimal():
            yield place, f"refers to {quoted(words)}, but what that stood for has no number now"
    for place, step in outline(procedure.steps):
        if step.material and (term := step.material.term) and not ontology.declares(term):
            yield place, f"is linked to “{term.name}”, but there is no such {term.kind}"
