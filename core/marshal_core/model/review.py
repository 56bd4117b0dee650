"""Which findings reach the curator."""

from __future__ import annotations

from collections.abc import Iterable

from marshal_core.model.advice import Settings
from marshal_core.model.decisions import standing_decision
from marshal_core.model.findings import Finding, FindingKind
from marshal_core.model.ontology import Ontology
from marshal_core.model.records import Verdict


def shown(ontology: Ontology, findings: Iterable[Finding], settings: Settings) -> list[Finding]:
    """The findings that are confident enough and not dismissed. Deferred ones stay."""
    return [f for f in findings if f.confidence >= 1 - settings.sensitivity and not _dismissed(ontology, f)]


def by_urgency(findings: Iterable[Finding]) -> list[Finding]:
    """Kind by kind, the surest first."""
    ranks = {kind: rank for rank, kind in enumerate(FindingKind)}

    def key(finding: Finding) -> tuple[object, ...]:
        best = finding.resolutions[0].confidence if finding.resolutions else None
        return ranks[finding.kind], -finding.confidence, -(best or 0), finding.subjects

    return sorted(findings, key=key)


def _dismissed(ontology: Ontology, finding: Finding) -> bool:
    decision = standing_decision(ontology, finding.topic)
    return decision is not None and decision.verdict is Verdict.DISMISSED
