"""The rules of review: which findings are shown, and what accepting or dismissing one changes."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator

from marshal_core.model.advice import Settings
from marshal_core.model.changes import AddFact, Recategorise
from marshal_core.model.decisions import standing_decision
from marshal_core.model.draft import Change
from marshal_core.model.facts import Fact
from marshal_core.model.findings import Finding, FindingKind, Resolution
from marshal_core.model.names import Kind
from marshal_core.model.ontology import Ontology
from marshal_core.model.records import Matter, Stamp, Verdict
from marshal_core.preferences.memory import Prefer, chosen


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


FILING = (FindingKind.MISCATEGORISED, FindingKind.UNCATEGORISED)


def moves(*resolutions: Resolution) -> list[Recategorise]:
    return [change for each in resolutions for change in each.changes if isinstance(change, Recategorise)]


def implied_preferences(finding: Finding, choice: Resolution | None, stamp: Stamp) -> Iterator[Prefer]:
    """The preferences in accepting a resolution or, with none, in dismissing the finding."""
    if finding.kind in FILING:
        offered = moves(*finding.resolutions)
        suggested = [name for move in offered for name in move.add]
        homes = [name for move in offered[:1] for name in move.remove]
        if choice is None:
            yield from (
                chosen(Matter.CATEGORY, finding.subject, home, suggested[:1], stamp) for home in homes
            )
        else:
            picks = (name for move in moves(choice) for name in move.add)
            yield from (
                chosen(Matter.CATEGORY, finding.subject, pick, [*homes, *suggested], stamp) for pick in picks
            )


def like_cases(decided: Finding, others: Iterable[Finding]) -> list[Finding]:
    """The findings that call for the same first resolution, but of another instance."""
    pattern = _pattern(decided)
    return [f for f in others if pattern and _pattern(f) == pattern and f.topic != decided.topic]


def transferred(resolution: Resolution, source: Finding, target: Finding) -> Resolution | None:
    """The resolution of one finding for a like one, unless it is of a kind that holds for the first alone."""
    changes = [_retold(change, source.subject.name, target.subject.name) for change in resolution.changes]
    kept = tuple(change for change in changes if change)
    return Resolution(resolution.label, kept, resolution.confidence) if len(kept) == len(changes) else None


def _pattern(finding: Finding) -> Hashable:
    if finding.subject.kind is not Kind.INSTANCE or not finding.resolutions:
        return None
    changes = tuple(_retold(change, finding.subject.name, "") for change in finding.resolutions[0].changes)
    return (finding.kind, changes) if all(changes) else None


def _retold(change: Change, old: str, new: str) -> Change | None:
    match change:
        case Recategorise(instance, remove, add) if instance == old:
            return Recategorise(new, remove, add)
        case AddFact(Fact(predicate, args)) if old in args:
            return AddFact(Fact(predicate, tuple(new if arg == old else arg for arg in args)))
    return None
