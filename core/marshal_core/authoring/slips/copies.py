"""Copies of a passage that have drifted apart."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise

from msgspec import structs

from marshal_core.authoring.slips.copy_fixes import aligning, calling, differences
from marshal_core.authoring.slips.index import SlipIndex
from marshal_core.authoring.slips.quoting import quotation, quoted
from marshal_core.authoring.slips.relatives import Pair, Relative
from marshal_core.authoring.slips.suspicions import Citation
from marshal_core.authoring.slips.texts import ProcedureText
from marshal_core.authoring.slips.words import symbols_of
from marshal_core.model.findings import Finding, FindingKind
from marshal_core.model.messages import Message, counted, first_few
from marshal_core.model.names import Kind, Ref
from marshal_core.model.procedures import arguments_of
from marshal_core.model.records import short_digest

LEAST_STEPS = 4
# With so many equal steps to each that differs, copies are as likely to have drifted as not.
EVEN_FIDELITY = 6
MOST_VERSIONS = 3
_LEAST_CONFIDENCE, _SUREST = 0.25, 0.9
_PLAINLY_SAME = 0.85  # the likeness of the steps at which a passage ends

# The copies of a passage that have the same words.
_Version = list[Citation]


def copy_findings(index: SlipIndex, explained: Collection[tuple[str, int]]) -> Iterator[Finding]:
    """A finding for each passage. `explained` are the items, by procedure, that a slip accounts for."""
    relatives = {text: index.relatives(name) for name, text in index.texts.items()}
    found = [(ours, rows) for ours, others in relatives.items() for each in others for rows in _drifted(each)]
    taken = {(index.texts[name], index.texts[name].items.index(item)) for name, item in explained}
    for ours, rows in sorted(dict.fromkeys(found), key=lambda each: -len(each[1])):
        copies = [Citation(ours, rows), *filter(None, (_copy(each, rows) for each in relatives[ours]))]
        copies = [each for each in copies if taken.isdisjoint((each.text, row) for row in each.rows)]
        versions = _versions(copies)
        if versions[1:] and (confidence := _confidence(versions)) >= _LEAST_CONFIDENCE:
            taken.update((text, row) for text, own in copies for row in own)
            yield _finding(versions, confidence, index.texts.keys())


def _drifted(relative: Relative) -> Iterator[range]:
    """Our rows of each passage that a relative shares, but for small differences."""
    runs: list[list[Pair]] = [[relative.pairs[0]]]
    for left, right in pairwise(relative.pairs):
        if right.ours - left.ours + right.theirs - left.theirs > 3:
            runs.append([])
        runs[-1].append(right)
    for run in runs:
        same = [pair.ours for pair in run if pair.likeness > _PLAINLY_SAME]
        if len(same) >= LEAST_STEPS and (rows := _whole_steps(relative.ours, same[0], same[-1] + 1)):
            copy = _copy(relative, rows)
            if copy and len(rows) >= LEAST_STEPS and copy.wording != Citation(relative.ours, rows).wording:
                yield rows


def _whole_steps(text: ProcedureText, start: int, stop: int) -> range:
    """The rows, cut back to a run of siblings with all that is under them."""
    depths = [len(place) for place in text.places] + [0]
    start = min(range(start, stop), key=depths.__getitem__)
    while stop > start and depths[stop] > depths[start]:
        stop -= 1
    return range(start, stop)


def _copy(relative: Relative, rows: range) -> Citation | None:
    """Their copy of some of our rows, if they have all of it but an odd step or two."""
    pairs = [pair for pair in relative.pairs if pair.ours in rows]
    if pairs and (pairs[0].ours, pairs[-1].ours) == (rows[0], rows[-1]):
        theirs = range(pairs[0].theirs, pairs[-1].theirs + 1)
        whole = _whole_steps(relative.theirs, theirs.start, theirs.stop) == theirs
        if whole and len(rows) + len(theirs) - 2 * len(pairs) <= len(pairs) / 4:
            return Citation(relative.theirs, theirs)
    return None


def _versions(copies: Sequence[Citation]) -> list[_Version]:
    """The copies by their wording: the most used first, and then the fullest."""
    versions: dict[str, _Version] = defaultdict(list)
    for copy in sorted(copies, key=lambda copy: copy.text.name):
        versions[copy.wording].append(copy)
    return sorted(versions.values(), key=lambda copies: (-len(copies), -len(copies[0].wording)))


def _confidence(versions: Sequence[_Version]) -> float:
    """The chance that the versions have drifted. Copies that name different things are meant to differ."""
    model, differing = versions[0][0], 0.0
    for copy in (version[0] for version in versions[1:]):
        titles = set(symbols_of(model.text.title)) ^ set(symbols_of(copy.text.title))
        things = [
            {name for row in rows for name in arguments_of(text.steps[row])} for text, rows in (model, copy)
        ]
        has_other_things = things[0] - things[1] and things[1] - things[0]
        if has_other_things or titles & (set(model.wording) ^ set(copy.wording)):
            return 0
        # Authors fit a copy to its job by adding and dropping steps, more than by rewording them.
        sizes = (max(len(old), len(new)) * (1 if old and new else 2) for old, new in differences(copy, model))
        differing = max(differing, sum(sizes))
    odds = (len(model.rows) - differing) / differing / EVEN_FIDELITY
    return round(min(odds / (1 + odds), _SUREST), 4) if odds > 0 else 0


def _finding(versions: Sequence[_Version], confidence: float, names: Collection[str]) -> Finding:
    copies = [copy for version in versions for copy in version]
    (text, rows), shown = copies[0], [version[0] for version in versions[: MOST_VERSIONS + 1]]
    opening, titles = quoted(text, rows[0]), first_few([f"“{copy.text.title}”" for copy in copies])
    message = (
        f"{counted(len(copies), 'procedure')} share a passage of {len(rows)} steps, from {opening}, "
        f"in {len(versions)} versions: {titles}."
    )
    quotations = []
    for version, copy in zip(versions, shown, strict=False):
        changes = [own for other in shown if other is not copy for own, _ in differences(copy, other)]
        points = {row for own in changes for row in own}
        quote = quotation(copy.text, points, None if points else changes[0].start)
        title = f"{quote.title}, and {len(version) - 1} more" if version[1:] else quote.title
        quotations.append(structs.replace(quote, title=title))
    fixes = [*(aligning(copies, model) for model in shown[:MOST_VERSIONS]), calling(copies, names)]
    return Finding(
        FindingKind.COPIES,
        tuple(Ref(Kind.PROCEDURE, copy.text.name) for copy in copies),
        confidence,
        Message(message),
        resolutions=tuple(filter(None, fixes)),
        key=short_digest(sorted(version[0].wording for version in versions)),
        quotations=tuple(quotations),
    )
