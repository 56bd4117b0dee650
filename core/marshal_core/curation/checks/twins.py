"""Pairs of names that may denote one thing, and the findings that offer to merge them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from marshal_core.analogy.explain import few
from marshal_core.curation.checks.spelling import Resemblance
from marshal_core.model.findings import Evidence, Finding, FindingKind, Resolution
from marshal_core.model.names import Kind, Ref
from marshal_core.model.renaming import Merge

_SERIES = 3  # this many pairs that differ only in their numbers are one fault


class Twins(NamedTuple):
    gone: str
    kept: str
    confidence: float
    reason: str
    evidence: Evidence


def goner_first(uses: Mapping[str, int], resemblance: Resemblance | None) -> tuple[str, str]:
    """The name to give up is the misspelt one, or else the less used, or else the longer."""
    misspelt = resemblance and resemblance.misspelt
    kept, gone = sorted(uses, key=lambda name: (name == misspelt, -uses[name], len(name), name))
    return gone, kept


def contrast(gone: str, kept: str, said: Mapping[str, set[str]], remarks: tuple[str, ...] = ()) -> Evidence:
    first, second = said[gone], said[kept]
    both, missing, extra = (few(sorted(side)) for side in (first & second, second - first, first - second))
    return Evidence(f"{gone} against {kept}", both, missing, extra, remarks)


def merges(kind: Kind, pairs: Iterable[Twins]) -> Iterator[Finding]:
    """A name is offered for merging once, and a numbered series of pairs as a whole."""
    best: dict[str, Twins] = {}
    for twins in sorted(pairs, key=lambda twins: (-twins.confidence, twins.gone, twins.kept)):
        best.setdefault(twins.gone, twins)
    series: dict[object, list[Twins]] = {}
    for twins in best.values():
        patterns = (re.sub(r"\d", "0", name) for name in (twins.gone, twins.kept))
        chained = twins.gone if twins.kept in best else None
        series.setdefault((*patterns, twins.confidence >= 0.5, chained), []).append(twins)
    for alike in series.values():
        for group in [alike] if len(alike) >= _SERIES else [[twins] for twins in alike]:
            yield _finding(kind, group)


def _finding(kind: Kind, group: list[Twins]) -> Finding:
    gone, kept, confidence, reason, evidence = group[0]
    message = f"{gone} may be the same {kind} as {kept}: {reason}."
    shown, likewise = [evidence], ""
    if others := [f"{twins.gone} and {twins.kept}" for twins in group[1:]]:
        message += f" So may {len(others):,} more pairs that are named the same way."
        shown.append(Evidence("The other pairs", remarks=few(others)))
        likewise = f", and the {len(others):,} others likewise"
    resolutions = [
        Resolution(f"Merge {gone} into {kept}{likewise}", tuple(Merge(kind, t.gone, t.kept) for t in group))
    ]
    if len({twins.kept for twins in group}) == len(group):
        changes = tuple(Merge(kind, twins.kept, twins.gone) for twins in group)
        resolutions.append(Resolution(f"Merge {kept} into {gone}{likewise}", changes))
    subjects = Ref(kind, gone), Ref(kind, kept)
    return Finding(FindingKind.DUPLICATE, subjects, confidence, message, tuple(shown), tuple(resolutions))
