"""Which findings reach the curator."""

from __future__ import annotations

from collections.abc import Iterable

from marshal_core.model.advice import Settings
from marshal_core.model.decisions import standing_decision
from marshal_core.model.findings import Finding
from marshal_core.model.ontology import Ontology
from marshal_core.model.records import Verdict


def shown(ontology: Ontology, findings: Iterable[Finding], settings: Settings) -> list[Finding]:
    """The findings that are confident enough and not dismissed. Deferred ones stay."""
    return [f for f in findings if f.confidence >= 1 - settings.sensitivity and not _dismissed(ontology, f)]


def _dismissed(ontology: Ontology, finding: Finding) -> bool:
    decision = standing_decision(ontology, finding.topic)
    return decision is not None and decision.verdict is Verdict.DISMISSED
