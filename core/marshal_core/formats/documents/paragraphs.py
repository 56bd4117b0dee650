"""Lines put together again: as paragraphs, as code, and as the tables that tabs lay out."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise

from msgspec import structs

from marshal_core.formats.documents.blocks import Block, BlockCell, Role, doubted, single_spaced, split
from marshal_core.formats.documents.headings import Topic, is_control, labelled, topic_of
from marshal_core.formats.documents.markers import is_count, successors
from marshal_core.formats.documents.signals import is_lone, signalled
from marshal_core.model.spans import Span, Spans, plain
from marshal_core.text.sentence_forms import Form, form_of

_SENTENCE_END = (".", "!", "?", ":")
_DANGLING = re.compile(r"\b(?:at|to|of|for|from|with|the|than|by|is|be|reads?|steps?|pH)$", re.IGNORECASE)
_FULL_LINE = 50  # characters, from which a line may have been wrapped


def paragraphs(lines: Iterable[Block]) -> list[Block]:
    """The lines, with those that were wrapped joined. The cells of tables are done too."""
    lines = list(_tabulated(list(_with_true_markers([line for line in lines if not is_empty(line)]))))
    listed = any(line.marker for line in lines)
    groups: list[list[Block]] = []
    aside: list[Block] = []
    for line in lines:
        if line.role is Role.LEFT_OUT and groups:
            aside.append(line)
        elif groups and _continues(groups[-1][0], groups[-1][-1], line, listed):
            groups[-1].append(line)
        else:
            groups += [*([each] for each in aside), [line]]
            aside = []
    return [*map(_joined, groups), *aside]


def with_amounts(lines: Sequence[Block]) -> Iterator[Block]:
    """The lines, with each number that counts nothing put back into its text, as in "4  Hex bolts".

    A number with a full stop or a bracket after it is always a list's.
    """
    whole = {at: int(line.marker) for at, line in enumerate(lines) if line.marker.isdecimal()}
    last = {number: at for at, number in whole.items()}
    first = {number: at for at, number in reversed(whole.items())}
    parts = Counter(int(found[1]) for line in lines if (found := re.match(r"(\d+)\.\d", line.marker)))

    def counts_nothing(at: int, line: Block) -> bool:
        if (number := whole.get(at)) is not None:
            in_turn = first.get(number - 1, at) < at or last.get(number + 1, at) > at
            return not (in_turn or number in parts or len(whole) == number == 1)
        decimal = re.fullmatch(r"(\d+)\.(?![01]$)\d+", line.marker)
        # Before an order, it is more likely a step's number that was mistyped.
        return decimal is not None and parts[int(decimal[1])] == 1 and form_of(line.text) is not Form.ORDER

    for at, line in enumerate(lines):
        is_amount = line.text and not line.heading and counts_nothing(at, line)
        yield structs.replace(_unmarked(line), marker="•") if is_amount else line


def is_empty(line: Block) -> bool:
    """Whether a line holds nothing. An empty line of code is a part of its code."""
    return not (
        line.text or line.marker or line.pictures or line.rows or line.notice or line.role is Role.CODE
    )


def _unmarked(line: Block) -> Block:
    return structs.replace(line, marker="", spans=(Span(f"{line.marker} "), *line.spans))


def _with_true_markers(lines: Sequence[Block]) -> Iterator[Block]:
    """The lines, with numbers and dashes that only look like markers put back into their text."""
    last, item, expected, listing = Block(), Block(), {"1"}, False
    for line, following in zip(lines, [*lines[1:], Block()], strict=False):
        cut_off = line.runs_on and _DANGLING.search(last.text)
        count = line.marker.rstrip(".)")
        listing = line.runs_on and (listing or last.text.endswith(":")) and not line.marker
        if line.runs_on and _is_amount(line, item, following, expected, bool(cut_off)):
            line = _unmarked(line)
            listing = listing or (not cut_off and (last.text.endswith(":") or last.marker == "•"))
        elif (
            cut_off
            and line.marker in {"-", "–"} - {item.marker, following.marker}
            and line.text[:1].isdigit()
        ):
            notice = "The dash at the start of its line was taken as a minus sign."
            line = doubted(structs.replace(line, marker="", spans=(Span(line.marker), *line.spans)), notice)
        elif is_count(line.marker):
            expected = (expected - {count}) | {"1", *successors(count)}
        if listing and line.text[:1].isdigit() and not cut_off:
            line = structs.replace(line, marker="•", indent=max(line.indent, last.indent))
        item = line if line.marker else item
        yield (last := line)


def _is_amount(line: Block, item: Block, following: Block, expected: set[str], cut_off: bool) -> bool:
    """Whether a line's number is out of turn, where a sentence or a list of amounts goes on."""
    count = line.marker.rstrip(".)")
    if not re.fullmatch(r"[\d.]+", count) or count in expected or line.marker.isdecimal():
        return False
    if "." not in count or line.marker != count:
        return cut_off
    in_turn = following.marker.rstrip(".)") in successors(count) and "." in following.marker[:-1]
    return cut_off or not (in_turn or count.endswith((".0", ".1")) or re.search(r"\d\.\d", item.marker))


def _tabulated(lines: Sequence[Block]) -> Iterator[Block]:
    """Two lines or more that tabs divide alike are a table."""

    def cells(line: Block) -> list[Spans]:
        plain_line = not (line.marker or line.role or line.heading or line.pictures or line.notice)
        parts = split(line.spans, r"\s*\t\s*") if plain_line and "\t" in line.text else []
        parts = [part for part in parts if plain(part).strip()]
        return (
            parts
            if parts[1:] and not plain(parts[0]).rstrip().endswith(":") and not signalled(line).role
            else []
        )

    for tabbed, group in groupby(((line, cells(line)) for line in lines), lambda pair: len(pair[1])):
        rows = list(group)
        if tabbed and len(rows) > 1:
            grid = tuple(tuple(BlockCell((Block(spans),)) for spans in parts) for _, parts in rows)
            yield Block(rows=grid, indent=rows[0][0].indent, page=rows[0][0].page)
        else:
            yield from (line for line, _ in rows)


def _continues(first: Block, last: Block, line: Block, listed: bool) -> bool:
    if Role.CODE in (first.role, line.role):
        return first.role is line.role and line.runs_on
    if line.marker or line.rows or first.rows or line.heading != first.heading or first.role is Role.LEFT_OUT:
        return False
    if first is last and first.marker and not (first.text or first.pictures) and not line.role:
        return True
    if not line.runs_on or is_lone(signalled(last)) or (first is last and is_control(last.text)):
        return False
    if signalled(structs.replace(line, role=None)).role and not line.text[:1].islower():
        return False
    if first.heading or first.role or line.wrapped:
        return True
    if labelled(line.text) or (topic_of(line.text) is not Topic.OTHER and line.text.endswith(":")):
        return False
    if first.marker or (listed and signalled(first).role):
        return True
    # Without a marker to go by, a line continues only a sentence that was cut off.
    lower = line.text[:1].islower()
    if last.text.endswith(_SENTENCE_END):
        return last.width > _FULL_LINE + 10 and (listed or lower) and not last.text.endswith(":")
    if last.text.endswith(",") or _DANGLING.search(last.text):
        return True
    return last.width > _FULL_LINE and (listed or lower)


def _joined(lines: Sequence[Block]) -> Block:
    first, spans = lines[0], list(lines[0].spans)
    if first.rows:
        rows = (tuple(BlockCell(tuple(paragraphs(c.blocks)), c.joins) for c in row) for row in first.rows)
        return structs.replace(first, rows=tuple(rows))
    if first.role is Role.CODE:
        return structs.replace(first, spans=(Span("\n".join(line.text for line in lines).strip("\n")),))
    if len(lines) == 1 and single_spaced(first.spans) is first.spans:
        return first
    for last, line in pairwise(lines):
        spans += [
            Span("" if last.hyphenated or re.fullmatch(r"\w[-‐]|\d[–/]", last.text[-2:]) else " "),
            *line.spans,
        ]
    spaced, pictures = single_spaced(tuple(spans)), tuple(name for line in lines for name in line.pictures)
    whole = structs.replace(first, spans=spaced, pictures=pictures)
    return doubted(whole, *(line.notice for line in lines))
