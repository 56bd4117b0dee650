"""What a decision in Review teaches, and the like cases that it could settle too."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator

from marshal_core.model.changes import AddFact, Recategorise
from marshal_core.model.draft import Change
from marshal_core.model.facts import Fact
from marshal_core.model.findings import Finding, FindingKind, Resolution
from marshal_core.model.names import Kind
from marshal_core.model.preferences import Matter
from marshal_core.model.records import Stamp
from marshal_core.preferences.remembering import Prefer, chosen

FILING = (FindingKind.MISCATEGORISED, FindingKind.UNCATEGORISED)


def moves(*resolutions: Resolution) -> list[Recategorise]:
    return [change for each in resolutions for change in each.changes if isinstance(change, Recategorise)]


def lessons(finding: Finding, choice: Resolution | None, stamp: Stamp) -> Iterator[Prefer]:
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
