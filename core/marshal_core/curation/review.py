"""The rules of review: which findings are shown, and what accepting or dismissing one changes."""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterable, Iterator, Sequence

from msgspec import structs

from marshal_core.model.advice import Anomaly, Settings
from marshal_core.model.changes import AddCategory, AddFact, Recategorise
from marshal_core.model.decisions import Decide, standing_decision
from marshal_core.model.draft import Change, perform
from marshal_core.model.errors import ChangeError
from marshal_core.model.facts import Fact
from marshal_core.model.findings import GUESS, Finding, FindingKind, Resolution
from marshal_core.model.names import Kind, Ref
from marshal_core.model.ontology import Ontology
from marshal_core.model.records import Decision, Matter, Stamp, Verdict
from marshal_core.preferences.memory import Prefer, chosen

REWRITING = (FindingKind.SLIP, FindingKind.COPIES)
# A fault in the logic is surely one. The shape of a hierarchy is also a matter of taste.
_WORTH = dict.fromkeys(FindingKind, 0.9) | {
    FindingKind.APPROVAL: 2,
    FindingKind.INCONSISTENT: 1.2,
    FindingKind.DEPRECATED: 1,
    FindingKind.MISCATEGORISED: 1,
    FindingKind.DRIFT: 1,
    FindingKind.MISPLACED: 0.8,
    FindingKind.LABEL: 0.8,
    FindingKind.SUPERCATEGORY: 0.7,
    FindingKind.COPIES: 0.7,
    FindingKind.INCOMPLETE: 0.6,
    FindingKind.CONSTRAINT: 0.6,
    FindingKind.SPLIT: 0.5,
}
# Findings of these kinds on the same terms have one cause.
_SAME_CAUSE = {FindingKind.DUPLICATE, FindingKind.LABEL, FindingKind.SUPERCATEGORY}
# An instance in the wrong category lacks that category's facts.
_OF_MISFILING = (FindingKind.INCOMPLETE,)
_MOST_REMEMBERED = 8  # of a group's instances, whose preferences would otherwise crowd out all others


def shown(ontology: Ontology, findings: Iterable[Finding], settings: Settings) -> list[Finding]:
    """The findings that are confident enough and not dismissed. Deferred ones stay."""
    return [f for f in findings if f.confidence >= 1 - settings.sensitivity and not _dismissed(ontology, f)]


def worth(finding: Finding) -> float:
    """What a look at a finding is likely to be worth: more if it is sure, has a sure fix, or settles many."""
    fix = finding.resolutions[0].confidence if finding.resolutions else None
    ease = 1 if fix is None else 0.8 if not fix else 0.6 + 0.4 * fix
    sureness = (fix or 0.3) if finding.kind is FindingKind.UNCATEGORISED else finding.confidence * ease
    reach = 1 + 0.1 * math.log(min(len(finding.subjects), 100)) * (finding.subject.kind is Kind.INSTANCE)
    return _WORTH[finding.kind] * sureness * reach


def by_worth(ontology: Ontology, findings: Iterable[Finding]) -> list[Finding]:
    """The findings, the worthiest first, less those that go with the fix of an open and worthier one."""
    listed: list[Finding] = []
    causes: set[Hashable] = set()
    ranked = sorted(findings, key=lambda finding: (-worth(finding), finding.topic))
    sure = [
        f for f in ranked if f.confidence >= GUESS and f.kind in _SAME_CAUSE | {FindingKind.MISCATEGORISED}
    ]
    standing = {f.topic for f in sure if ontology.decisions and standing_decision(ontology, f.topic)}
    flags = [f for f in sure if f.kind is FindingKind.MISCATEGORISED and f.topic not in standing]
    moving = {subject for f in flags for subject in f.subjects}
    merging = {f.subject for f in sure if f.kind is FindingKind.DUPLICATE and f.topic not in standing}
    refiled = {
        (move.instance, above)
        for f in flags
        for move in moves(*f.resolutions[:1])
        for name in move.add
        for above in (name, *ontology.supers(name))
    }
    for finding in ranked:
        cause = frozenset(finding.subjects) if finding.kind in _SAME_CAUSE and finding.subjects[1:] else None
        follows = finding.kind in _OF_MISFILING and finding.subject in moving
        follows |= finding.kind is FindingKind.MISPLACED and {*finding.subjects} <= merging
        if finding.kind is FindingKind.INCONSISTENT and finding.subject in moving:
            wanted = {(move.instance, name) for move in moves(*finding.resolutions) for name in move.add}
            follows = not wanted.isdisjoint(refiled)
        if not (follows or cause in causes):
            listed.append(finding)
            if cause and finding.confidence >= GUESS and finding.topic not in standing:
                causes.add(cause)
    return listed


def acceptable(
    ontology: Ontology, choices: Sequence[tuple[Finding, Resolution | None]]
) -> tuple[list[tuple[Finding, Resolution]], list[str]]:
    """The choices that can be applied one after another, and why each of the others cannot.

    Drift, guesses and whatever rewrites steps are accepted only one at a time.
    """
    fitting: list[tuple[Finding, Resolution]] = []
    skipped: list[str] = []
    overlay = ontology.overlay()
    for finding, resolution in choices:
        try:
            if resolution is None:
                raise ChangeError("Marshal has no fix to offer. Mend it by hand, or dismiss it.")
            if len(choices) > 1 and resolution.confidence is not None and resolution.confidence < GUESS:
                raise ChangeError("Its fix is only a guess, so it needs a look of its own.")
            resolution = _less_what_is_made(overlay, resolution)
            if len(choices) > 1 and finding.kind is FindingKind.DRIFT:
                raise ChangeError("It changes an action's rules, so it needs a look of its own.")
            if len(choices) > 1 and finding.kind in REWRITING:
                raise ChangeError("It changes what a procedure says, so it needs a look of its own.")
            perform(overlay, resolution.changes)
            fitting.append((finding, resolution))
        except ChangeError as error:
            skipped.append(f"{finding.subject.name}: {error}")
    return fitting, skipped


def _less_what_is_made(ontology: Ontology, resolution: Resolution) -> Resolution:
    """Several new categories may each bring the same new parent."""
    made = [change for change in resolution.changes if isinstance(change, AddCategory)][:-1]
    done = {Ref(Kind.CATEGORY, change.name) for change in made if change.name in ontology.categories}
    left = (c for c in resolution.changes if not (c in made and (Kind.CATEGORY, c.name) in done))
    return structs.replace(resolution, changes=tuple(left)) if done else resolution


def acceptance_changes(
    choices: Sequence[tuple[Finding, Resolution]], decision: Decision, stamp: Stamp
) -> list[Change]:
    """The changes that apply `acceptable` resolutions, and record the preferences and the decision."""
    return [
        *(change for _, resolution in choices for change in resolution.changes),
        *(preference for choice in choices for preference in implied_preferences(*choice, stamp)),
        *(
            Decide(f.topic, structs.replace(decision, summary=f"{f.message} → {fix.label}"))
            for f, fix in choices
        ),
    ]


def verdict_changes(findings: Sequence[Finding], decision: Decision | None, stamp: Stamp) -> list[Change]:
    """The changes that dismiss or defer findings or, with no decision, open them again."""
    implied = [preference for finding in findings for preference in implied_preferences(finding, None, stamp)]
    dismissed = decision is not None and decision.verdict is Verdict.DISMISSED
    return [
        *(preference if dismissed else preference.retraction() for preference in implied),
        *(Decide(finding.topic, decision) for finding in findings),
    ]


def _dismissed(ontology: Ontology, finding: Finding) -> bool:
    decision = standing_decision(ontology, finding.topic)
    return decision is not None and decision.verdict is Verdict.DISMISSED


FILING = (FindingKind.MISCATEGORISED, FindingKind.UNCATEGORISED)


def moves(*resolutions: Resolution) -> list[Recategorise]:
    """The changes of category in some resolutions."""
    return [change for each in resolutions for change in each.changes if isinstance(change, Recategorise)]


def implied_preferences(finding: Finding, choice: Resolution | None, stamp: Stamp) -> Iterator[Prefer]:
    """The preferences in accepting a resolution or, with none, in dismissing the finding."""
    if finding.kind not in FILING:
        return
    offered = moves(*finding.resolutions)
    suggested = list(dict.fromkeys(name for move in offered for name in move.add))
    homes = [name for move in offered[:1] for name in move.remove]
    if choice is None:
        for subject in finding.subjects[:_MOST_REMEMBERED]:
            yield from (chosen(Matter.CATEGORY, subject, home, suggested[:1], stamp) for home in homes)
    else:
        for move in moves(choice)[:_MOST_REMEMBERED]:
            subject = Ref(Kind.INSTANCE, move.instance)
            yield from (
                chosen(Matter.CATEGORY, subject, pick, [*homes, *suggested], stamp) for pick in move.add
            )


def regrouped(ontology: Ontology, anomalies: Iterable[Anomaly]) -> Iterator[Anomaly]:
    """The anomalies, with instances together or apart as they were when the curator decided on them.

    A finding's subjects are its identity, so a group that gained or lost a member would lose its decision.
    """
    topics = (topic for topic in ontology.decisions if topic.kind == FindingKind.MISCATEGORISED)
    standing = sorted(
        (t for t in topics if standing_decision(ontology, t)), key=lambda t: (len(t.subjects), t)
    )
    groups = [tuple(ref.name for ref in topic.subjects) for topic in standing]
    decided, told = {name: group for group in groups for name in group}, set[tuple[str, ...]]()
    for anomaly in sorted(anomalies, key=lambda anomaly: -anomaly.confidence):
        rest = set(anomaly.instances)
        for group in sorted({decided[name] for name in rest if name in decided}):
            if all(anomaly.home in ontology.instances.get(name, ()) for name in group):
                rest -= set(group)
                if group not in told:
                    told.add(group)
                    yield structs.replace(anomaly, instances=group)
        if rest:
            yield structs.replace(anomaly, instances=tuple(sorted(rest)))


def like_cases(decided: Finding, others: Iterable[Finding]) -> list[Finding]:
    """The findings that call for the same first resolution, but of another instance."""
    pattern = _pattern(decided)
    return [f for f in others if pattern and _pattern(f) == pattern and f.topic != decided.topic]


def transferred(resolution: Resolution, source: Finding, target: Finding) -> Resolution | None:
    """The resolution of one finding for a like one, unless it is of a kind that holds for the first alone."""
    changes = [_retold(change, source.subject.name, target.subject.name) for change in resolution.changes]
    kept = tuple(change for change in changes if change)
    # A category that the curator has chosen is no guess, however unlikely it was.
    sureness = None if source.kind in FILING else resolution.confidence
    return Resolution(resolution.label, kept, sureness) if len(kept) == len(changes) else None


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
