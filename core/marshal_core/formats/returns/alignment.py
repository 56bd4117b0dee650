"""Telling which lines of a later version are which of an earlier one, and what their words have become."""

from __future__ import annotations

import re
from bisect import bisect
from collections import defaultdict, deque
from collections.abc import Hashable, Sequence
from functools import reduce
from itertools import pairwise
from operator import or_
from typing import NamedTuple

from rapidfuzz import fuzz, process
from rapidfuzz.distance import LCSseq

from marshal_core.formats.documents.blocks import trimmed
from marshal_core.model.spans import Span, Spans, Style, Target, TargetKind, joined, plain, refitted, sliced

_LEAST_LIKENESS = 55
_EMPHASES = Style.BOLD | Style.ITALIC | Style.UNDERLINE


class Key(NamedTuple):
    """What a line is compared by. Only lines of one `sort` are paired, and `lone` ones however unlike."""

    sort: str
    text: str
    lone: bool = False


class Alignment(NamedTuple):
    """From new lines to old ones: those that keep their order, edited or not, and those that have moved."""

    steady: dict[int, int]
    moved: dict[int, int]


def key_of(text: str, sort: str = "", lone: bool = False) -> Key:
    """A key that ignores spacing, which editors change."""
    return Key(sort, " ".join(text.split()), lone)


def aligned(old: Sequence[Key], new: Sequence[Key]) -> Alignment:
    """Equal lines are paired first, and then those that are alike and stand between the same equal ones."""
    steady = _common(new, old)
    free, taken = defaultdict[Key, deque[int]](deque), set(steady.values())
    for at in (at for at in range(len(old)) if at not in taken):
        free[old[at]].append(at)
    moved = {at: free[key].popleft() for at, key in enumerate(new) if at not in steady and free[key]}
    taken.update(moved.values())
    for (after, since), (before, until) in pairwise([(-1, -1), *steady.items(), (len(new), len(old))]):
        theirs = [at for at in range(after + 1, before) if at not in moved]
        ours = [at for at in range(since + 1, until) if at not in taken]
        if theirs and ours:
            steady |= _alike({at: old[at] for at in ours}, {at: new[at] for at in theirs})
    return Alignment(dict(sorted(steady.items())), moved)


def _common(one: Sequence[Hashable], other: Sequence[Hashable]) -> dict[int, int]:
    numbers: dict[Hashable, int] = {}
    a, b = ([numbers.setdefault(item, len(numbers)) for item in side] for side in (one, other))
    blocks = LCSseq.editops(a, b).as_matching_blocks()
    return {block.a + at: block.b + at for block in blocks for at in range(block.size)}


def _alike(old: dict[int, Key], new: dict[int, Key]) -> dict[int, int]:
    """The likest pairs first, as long as none crosses another."""
    texts = defaultdict[str, dict[int, str]](dict)
    for at, key in old.items():
        texts[key.sort][at] = key.text
    offers = [
        (-score, abs(row - at), row, at)
        for row, key in new.items()
        for _, score, at in process.extract(key.text, texts[key.sort], scorer=fuzz.ratio)
        if key.lone or score >= _LEAST_LIKENESS or _is_extended(key.text, old[at].text)
    ]
    pairs: list[tuple[int, int]] = []  # in order, so that only its two neighbours can cross a new one
    for _, _, row, at in sorted(offers):
        place = bisect(pairs, (row, at))
        if all((row - other) * (at - its) > 0 for other, its in pairs[max(place - 1, 0) : place + 1]):
            pairs.insert(place, (row, at))
    return dict(pairs)


def _is_extended(one: str, other: str) -> bool:
    short, long = sorted((one.rstrip("."), other.rstrip(".")), key=len)
    return len(short) > 3 and long.startswith(short)


def look(spans: Spans) -> list[tuple[str, Style, str]]:
    """Each character that shows, with its style and its address."""
    return [
        (character, span.style, span.target.name if span.target else "")
        for span in spans
        for character in span.text
        if not character.isspace()
    ]


def is_edited(sent: Spans, now: Spans) -> bool:
    """Whether words differ in anything but the kind and amount of white space."""
    return sent != now and (plain(sent).split() != plain(now).split() or look(sent) != look(now))


def edited(own: Spans, sent: Spans, now: Spans) -> Spans:
    """A passage's words after a reviewer's edit. An export shows some of them otherwise, or not at all."""
    sent, now = _spaced(sent), _spaced(now)
    text, shown = plain(own), plain(sent)
    if shown.startswith("• ") and not text.startswith("•") and plain(now).startswith("• "):
        now = sliced(now, 2)
    elif shown and text.endswith(shown):  # as after "Warning:"
        now = (*sliced(own, 0, len(text) - len(shown)), *now)
    now, found, at = joined(now), list[Span](), 0
    # Bold words in a bold heading are not seen as such, and keep what they had.
    unseen = _EMPHASES & ~reduce(or_, (span.style for span in sent), Style.PLAIN)
    for part in refitted(own, plain(now)):
        inner: Target | None = part.target if part.target and part.target.kind is not TargetKind.URL else None
        start, at = at, at + len(part.text)
        kept = part.style & unseen
        found += (Span(s.text, s.style | kept, inner or s.target) for s in sliced(now, start, at))
    return joined(found)


def _spaced(spans: Spans) -> Spans:
    """Without white space at the ends, and with a space for the tab after a list's marker."""
    spans = trimmed(spans)
    if found := re.match(r"\S{1,7}\t", plain(spans)):
        return joined((*sliced(spans, 0, found.end() - 1), Span(" "), *sliced(spans, found.end())))
    return spans
