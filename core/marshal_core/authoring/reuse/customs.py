"""What most similar procedures do before a step, and this one leaves out."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from marshal_core.authoring.reuse.borrowing import holds_steps, loan
from marshal_core.authoring.reuse.comparison import Comparison
from marshal_core.authoring.reuse.counterparts import kinship
from marshal_core.authoring.reuse.pairing import Entry
from marshal_core.model.ontology import Ontology
from marshal_core.model.precedents import Custom
from marshal_core.model.procedures import REMARKS, Place, StepKind

# "Four of five do this" is a claim that they do the same, which is more than that they can be paired.
SAME = 0.6
MOST_CUSTOMS = 2
LOOK_BACK = 4
MOST_LOOKED_AT = 40


class _Omission(NamedTuple):
    source: str
    entry: Entry
    row: int  # theirs
    before: int  # our row
    distance: int


def customs(comparisons: Mapping[str, Comparison], caret: Place | None) -> list[Custom]:
    """Those that more than half of the procedures keep, and two at least. The caret's step comes first."""
    groups: list[list[_Omission]] = []
    for source, comparison in comparisons.items():
        for omission in _omissions(source, comparison, caret):
            alike = (g for g in groups if _same(comparison.ontology, g[0].entry, omission.entry))
            if group := next(alike, None):
                group.append(omission)
            else:
                groups.append([omission])
    kept = []
    for group in groups:
        count, first = max(((_keepers(comparisons, group, o.before), o) for o in group), key=lambda x: x[0])
        if count > max(len(comparisons) / 2, 1):
            place = comparisons[first.source].our_entries[first.before].place
            kept.append((place != caret, -count, first.distance, place, first.source, first.entry.place))
    found = [
        Custom(loan(comparisons[source], source, theirs), place, -count, len(comparisons))
        for _, count, _, place, source, theirs in sorted(kept)[: 2 * MOST_CUSTOMS]
    ]
    attached = {remark for custom in found for remark in custom.loan.remarks}
    return [custom for custom in found if custom.loan.step not in attached][:MOST_CUSTOMS]


def _same(ontology: Ontology, a: Entry, b: Entry) -> bool:
    if a.deed and a.deed == b.deed and len(a.objects) == len(b.objects):
        return all(kinship(ontology, x, y) == 1 for x, y in zip(a.objects, b.objects, strict=True))
    return not (a.deed and b.deed) and len(a.words & b.words) > SAME * len(a.words | b.words)


def _omissions(source: str, comparison: Comparison, caret: Place | None) -> list[_Omission]:
    """In a long procedure, those nearest to the caret."""
    here = sum(each.place < caret for each in comparison.our_entries) if caret else 0
    return sorted(_gaps(source, comparison), key=lambda o: abs(o.before - here))[:MOST_LOOKED_AT]


def _gaps(source: str, comparison: Comparison) -> Iterator[_Omission]:
    taken, start = set(comparison.pairs.values()), 0
    for row, other in comparison.steady.items():
        if comparison.our_entries[row].step.kind in REMARKS:
            continue
        missing = [
            at for at in range(start, other) if at not in taken and _stands_alone(comparison, at, other)
        ]
        for distance, at in enumerate(reversed(missing[-LOOK_BACK:])):
            each = comparison.their_entries[at]
            objects = [comparison.adaptation.objects.get(name, name) for name in each.objects]
            yield _Omission(source, each._replace(objects=objects), at, row, distance)
        start = other + 1


def _stands_alone(comparison: Comparison, row: int, before: int) -> bool:
    """A heading does nothing, and what is done only on a condition is not always done."""
    each, later = comparison.their_entries[row], comparison.their_entries[before].place
    attached = each.place[:-1] and not holds_steps(comparison.theirs.step(each.place[:-1]))
    holders = (each.place[:depth] for depth in range(1, len(each.place)))
    branches = (p for p in holders if comparison.theirs.step(p).kind in (StepKind.IF, StepKind.ELSE))
    return (
        not holds_steps(each.step)
        and not attached
        and all(later[: len(branch)] == branch for branch in branches)
    )


def _keepers(comparisons: Mapping[str, Comparison], group: list[_Omission], row: int) -> int:
    return len({o.source for o in group if o.row < comparisons[o.source].pairs.get(row, -1)})
