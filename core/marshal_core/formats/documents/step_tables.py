"""A table of steps: one to a row, or one to a cell where each actor has a column."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from enum import StrEnum
from itertools import pairwise

from msgspec import structs

from marshal_core.formats.documents.blocks import (
    HAZARD_ROLES,
    NOTICE_ROLES,
    Block,
    BlockCell,
    Role,
    doubted,
    left_out,
    worded,
)
from marshal_core.formats.documents.markers import (
    ROW,
    count_of,
    is_count,
    list_style,
    split_marker,
    successors,
)
from marshal_core.formats.documents.signals import boxed, signal, with_whole_notices
from marshal_core.formats.procedures.notation import NotationError, read_duration
from marshal_core.model.spans import Span
from marshal_core.model.tables import Join
from marshal_core.text.quantities import values
from marshal_core.text.sentence_forms import Form, form_of

Row = Sequence[BlockCell]


class _Column(StrEnum):
    """What a column holds, with the headings that say so."""

    NUMBER = r"#|no|nr|n°|num|number|item|seq|(step|task) ?(#|no|number)"
    CONDITION = r"if|when|condition"
    FALLBACK = (
        r".*\bnot (obtained|met|ok|achieved|as expected).*|rno|contingency( action)?s?|fall-?back|otherwise"
        r"|else|if not|(action )?(if|on|in case of) (it )?(fail|no|not)\w*.*|(corrective|recovery) actions?"
    )
    ACTION = (
        r"then|what to do"
        r"|(\w+ )?(action|instruction|task|operation|activity|procedure)s?( ?/.*| required| to \w+)?"
    )
    TEXT = r"(step |task |work |test )?(description|step|detail)s?"
    ACTOR = r"actor|who|by|crew|crew ?member|role|responsible|responsibility|performed by|operator|owner"
    TOOLS = r"tools?|equipment|tools? (required|needed)"
    TIME = r"time|duration|takes"
    LIMIT = r"(acceptance |acceptable )?(limit|range|spec|specification|tolerance|criteri(a|on))s?|acceptance"
    REMARK = r"(note|caution|warning|remark|comment)s?"
    TICK = r"done|ok|check|initials?|sign(ed|-off)?|✓|✔|☐"
    CHANGE = (
        r"(rev|revision|version|ver|issue|amendment)( ?(#|no|number))?|.*\b(changes?|amendments?)( made)?"
    )
    OWN = "(?!)"  # one actor's steps
    OTHER = "(?!) "


_WORDED = (_Column.ACTION, _Column.TEXT)  # which may hold the steps' words
_SINGLE = (_Column.NUMBER, _Column.CONDITION, _Column.ACTOR, _Column.TIME)  # a step has one of each
_ONCE = (_Column.ACTION, _Column.OWN, _Column.NUMBER)  # which do not repeat where a cell spans rows
_CALL_SIGN = re.compile(r"[A-Z][A-Z/ ]{1,8}\d?( \(.*\))?")
_MOST_ABOVE = 4  # rows above the headings, such as a title
_ROW_HEADING = 30  # the level of a row that names those below it, which is under all other headings


def said(cell: BlockCell) -> str:
    """A cell's words."""
    kept = (block for block in cell.blocks if block.role is not Role.LEFT_OUT)
    return " ".join(filter(None, (part for block in kept for part in (block.marker, block.text))))


def table_steps(rows: Sequence[Row]) -> list[Block] | None:
    """A table's rows as paragraphs, or None if it is no table of steps.

    No cell is dropped: what no field of a step holds becomes a note under it.
    """
    wide = [at for at, row in enumerate(rows) if sum(not cell.joins for cell in row) > 1]
    for at in wide[:_MOST_ABOVE]:
        headings = [said(cell) for cell in rows[at]]
        if columns := _columns(headings, rows[at + 1 :]):
            reason = "The headings of a table of steps are left out, since its rows became steps."
            above = [block for row in rows[:at] for block in _labelled_row(row)]
            told = left_out(" | ".join(filter(None, headings)), reason)
            return [*above, told, *_rows(rows[at + 1 :], columns, headings)]
    if wide and (columns := _guessed(rows)):
        return list(_rows(rows, columns, [""] * len(columns)))
    return None


def _labelled_row(row: Row) -> list[Block]:
    cells = [cell for cell in row if cell.blocks]
    if len(cells) == 2 and all(len(cell.blocks) == 1 and cell.blocks[0].text for cell in cells):
        value = cells[1].blocks[0]
        return [structs.replace(value, spans=(Span(f"{said(cells[0]).rstrip(':')}: "), *value.spans))]
    return [block for cell in cells for block in cell.blocks]


def _column_of(heading: str) -> _Column:
    plain = re.sub(r"\(.*\)", "", heading).strip(" .:…").lower()
    return next((column for column in _Column if re.fullmatch(column, plain)), _Column.OTHER)


def _cells(rows: Sequence[Row], at: int) -> list[BlockCell]:
    """The filled cells of a column, without those that span the table."""
    own = (row for row in rows if at < len(row) and sum(cell.joins is not Join.LEFT for cell in row) > 1)
    return [row[at] for row in own if said(row[at])]


def _orders(cells: Sequence[BlockCell], least_words: int = 1) -> float:
    """The share of some cells that tell one to do something."""
    # "PUMP A" is a label on a panel.
    texts = ([b.text for b in cell.blocks if len(b.text) > 12 or not b.text.isupper()] for cell in cells[:50])
    found = [any(len(t.split()) >= least_words and form_of(t) is Form.ORDER for t in each) for each in texts]
    return sum(found) / max(len(found), 1)


def _columns(headings: Sequence[str], rows: Sequence[Row]) -> list[_Column]:
    if not rows or any(len(text) > 45 for text in headings) or signal(headings[0])[0]:
        return []
    columns = [_column_of(heading) for heading in headings]
    if columns[0] is _Column.CHANGE and _Column.ACTION not in columns:
        return []  # A history of revisions may be worded as orders.
    first, key = _cells(rows, 0), columns[0]
    if not (first and all(_number(cell) or _signal(cell) for cell in first)) or headings[0][:1].isdigit():
        return _one_to_a_field(_with_steps(columns, headings, rows))
    found = _with_steps([_Column.NUMBER, *columns[1:]], headings, rows)
    # Under another heading, such as "Torque", the numbers may be values.
    if found and key not in _WORDED and not (key is _Column.OTHER and _are_in_turn(first)):
        found[0] = key
    return _one_to_a_field(found)


def _with_steps(columns: Sequence[_Column], headings: Sequence[str], rows: Sequence[Row]) -> list[_Column]:
    """The columns, with those that hold the steps as ACTION or OWN. There are none if no column does."""
    main = next((columns.index(kind) for kind in _WORDED if kind in columns), None)
    if main is None:
        signs = [at for at, heading in enumerate(headings) if heading and columns[at] is _Column.OTHER]
        crew = signs[1:] and all(_CALL_SIGN.fullmatch(headings[at]) for at in signs)
        if crew and _orders([cell for at in signs for cell in _cells(rows, at)], 2) >= 0.3:
            return [_Column.OWN if at in signs else column for at, column in enumerate(columns)]
        if (main := _ordering(headings, columns, rows)) is None:
            return []
    cells, keyed = _cells(rows, main), columns[0] is _Column.NUMBER
    # What stands before the action, such as a symptom, says when it is to be done.
    governed = any(column is _Column.OTHER and headings[at] for at, column in enumerate(columns[:main]))
    sure = columns[main] is _Column.ACTION and (
        keyed or _Column.CONDITION in columns or _orders(cells) >= 0.3
    )
    if (governed and not keyed) or not (sure or _orders(cells, 3) >= 0.4):
        return []
    found = [_Column.OTHER if column in _WORDED else column for column in columns]
    found[main] = _Column.ACTION
    return found


def _one_to_a_field(columns: Sequence[_Column]) -> list[_Column]:
    """The columns, with notes for those whose field is taken."""
    found, taken = [], {_Column.ACTOR} if _Column.OWN in columns else set()
    for column in columns:
        found.append(_Column.OTHER if column in taken else column)
        if column in _SINGLE:
            taken.add(column)
        elif column in (_Column.ACTION, _Column.OWN):  # A step's number comes before its words.
            taken.add(_Column.NUMBER)
    return found


def _are_in_turn(cells: Sequence[BlockCell]) -> bool:
    """Whether the numbers in some cells count, as those of a list do, which may begin again."""
    counts = [count_of(number) for number in map(_number, cells) if number[:1].isdigit()]
    if len(counts) == 1:
        return counts == ["1"]
    return all(b in successors(a) or (b == counts[0] == "1" and a != "1") for a, b in pairwise(counts))


def _ordering(headings: Sequence[str], columns: Sequence[_Column], rows: Sequence[Row]) -> int | None:
    """The first column of words, whatever its heading, if its cells are orders and its heading is none."""
    free = (at for at, column in enumerate(columns) if column in (_Column.OTHER, _Column.TICK))
    main = next((at for at in free if _orders(_cells(rows, at), 3) > 0.6), None)
    if main is None or not {*columns[:main]} <= {_Column.NUMBER, _Column.ACTOR, _Column.TIME, _Column.TICK}:
        return None
    named = 0 < len(headings[main].split()) <= 3 and not headings[0][:1].isdigit()
    return main if named and not any(text.endswith(":") for text in headings) else None


def _guessed(rows: Sequence[Row]) -> list[_Column]:
    """The columns of a table with no headings, if it has numbers or boxes and then orders."""
    first = _cells(rows, 0)
    keyed = all(_number(cell) or _signal(cell) or said(cell) in "☐□" for cell in first)
    if not keyed or _orders(_cells(rows, 1), 3) < 0.5:
        return []
    return [_Column.NUMBER if _are_in_turn(first) else _Column.OTHER, _Column.ACTION]


def _number(cell: BlockCell) -> str:
    text = said(cell)
    marker, rest = split_marker(f"{text}\t\t") if not text.isalpha() else ("", text)
    return marker if is_count(marker) and not rest else ""


def _signal(cell: BlockCell) -> Role | None:
    """The notice that a cell announces, if that is all that it says."""
    role, end = signal(text := said(cell))
    return role if end == len(text) else None


def _rows(rows: Sequence[Row], columns: Sequence[_Column], headings: Sequence[str]) -> Iterator[Block]:
    above: Row = ()
    for row in rows:
        own = [cell for cell in row if cell.joins is not Join.LEFT]
        if len(own) == 1 and (len(row) > 1 or len(columns) > 1):
            yield from _across(own[0])
        elif [said(cell) for cell in row] != list(headings):
            spare = len(row) - len(columns)
            kinds, names = [*columns, *[_Column.OTHER] * spare], [*headings, *[""] * spare]
            # A cell that spans rows holds for each of them, but its step is done once.
            above = [
                BlockCell((*above[at].blocks, *cell.blocks))
                if cell.joins is Join.UP and at < len(above) and kinds[at] not in _ONCE
                else cell
                for at, cell in enumerate(row)
            ]
            yield from _row(above, kinds, names)


def _across(cell: BlockCell) -> Iterator[Block]:
    """A row that is one cell: a notice, a step, or the name of the rows below."""
    blocks = boxed([structs.replace(block, indent=0) for block in cell.blocks])
    for block in blocks:
        named = len(blocks) == 1 and not (block.role or block.marker or block.text.endswith("."))
        under = blocks[0].marker and not block.marker
        yield structs.replace(
            block, indent=2 * bool(under), heading=_ROW_HEADING if named and block.text else block.heading
        )


def _row(row: Row, columns: Sequence[_Column], headings: Sequence[str]) -> Iterator[Block]:
    step, condition = Block(marker=ROW, role=Role.STEP), None
    bodies: list[tuple[BlockCell, str]] = []
    remarks: list[Block] = []
    branches: list[Block] = []
    for cell, column, heading in zip(row, columns, headings, strict=False):
        if column in (_Column.ACTION, _Column.OWN):
            bodies.append((cell, heading if column is _Column.OWN else ""))
            continue
        text, kept = said(cell), [block for block in cell.blocks if block.role is not Role.LEFT_OUT]
        remarks += (block for block in cell.blocks if block.role is Role.LEFT_OUT or block.rows)
        pictures = tuple(picture for block in kept for picture in block.pictures)
        step = doubted(structs.replace(step, pictures=step.pictures + pictures), *(b.notice for b in kept))
        if not text.strip("-–—☐□_[] "):
            continue
        if column is _Column.NUMBER and _number(cell):
            step = structs.replace(step, marker=_number(cell))
        elif column is _Column.NUMBER and (role := _signal(cell)):
            step = structs.replace(step, role=role)
        elif column is _Column.CONDITION:
            condition = _branch(kept, "If ")
        elif column is _Column.FALLBACK:
            branches += [_fallback(heading), *_body(kept, Block(marker="–", role=Role.STEP), 4)]
        elif column is _Column.ACTOR:
            step = structs.replace(step, actor=text)
        elif column is _Column.TOOLS:
            tools = (tool.strip() for block in kept for tool in re.split(r"[,;](?!\d)", block.text))
            step = structs.replace(step, tools=(*step.tools, *filter(None, tools)))
        elif column is _Column.TIME and (seconds := _seconds(text, heading)) is not None:
            step = structs.replace(step, seconds=seconds)
        elif column is _Column.LIMIT and len(kept) == len(bodies) == 1 and _is_sole_value(bodies[0][0], text):
            bodies[0] = _with_limit(bodies[0][0], heading, kept[0]), bodies[0][1]
        else:
            remarks += _remarks(kept, heading, column)
    done: list[Block] = []
    for cell, actor in bodies:
        own = structs.replace(step, actor=actor or step.actor, marker="–" if condition else step.marker)
        done += _body(cell.blocks, own, 2 if condition else 0)
    if not any(block.role is Role.STEP for block in done):
        lost = " ".join((step.actor, *step.tools, f"{step.seconds:g} s" if step.seconds else "")).strip()
        done += [Block(pictures=step.pictures), *([worded(lost, Role.NOTE)] if lost else [])]
    # A caution is read before its step, and a note after.
    yield from (
        structs.replace(each, indent=0, within=False) for each in remarks if each.role in HAZARD_ROLES
    )
    if condition:
        yield structs.replace(condition, marker=step.marker)
    yield from done
    yield from (each for each in remarks if each.role not in HAZARD_ROLES)
    yield from branches


def _is_sole_value(body: BlockCell, limit: str) -> bool:
    """Whether a limit is one value, for a step of one paragraph that has none of its own."""
    is_plain = len(body.blocks) == 1 and not body.blocks[0].role and not signal(said(body))[0]
    return is_plain and len(list(values(limit))) == 1 and not any(values(said(body)))


def _with_limit(body: BlockCell, heading: str, limit: Block) -> BlockCell:
    """In the step's own words it is read as a limit, which a run then holds the reading against."""
    (block,) = body.blocks
    return BlockCell((structs.replace(block, spans=(*block.spans, Span(f" {heading}: "), *limit.spans)),))


def _branch(blocks: Sequence[Block], opening: str) -> Block:
    spans = [span for block in blocks for span in (Span(" "), *block.spans)][1:]
    text = "".join(span.text for span in spans)
    lead = "" if re.match(r"(?i)(?:if|when|unless|otherwise|else)\b", text) else opening
    return Block((Span(lead), *spans, Span("" if text.endswith((":", ",")) else ":")), role=Role.STEP)


def _fallback(heading: str) -> Block:
    text = "If the expected response is not obtained:"
    return Block(
        (Span(text),),
        marker="•",
        level=1,
        indent=2,
        role=Role.STEP,
        notice=f"This stands for the column “{heading}”.",
    )


def _remarks(blocks: Sequence[Block], heading: str, column: _Column) -> Iterator[Block]:
    worded_blocks = [
        structs.replace(block, pictures=(), indent=2, within=True) for block in blocks if not block.rows
    ]
    role = signal(heading)[0] or Role.NOTE
    plain = [block for block in with_whole_notices(worded_blocks) if block.text or block.marker]
    yield from (block for block in plain if block.role in HAZARD_ROLES)
    if rest := [block for block in plain if block.role not in HAZARD_ROLES]:
        label = f"{heading}: " if heading and column is not _Column.REMARK else ""
        parts = [
            span for b in rest for span in (Span("\n"), Span(f"{b.marker} " if b.marker else ""), *b.spans)
        ][1:]
        yield Block((Span(label), *parts), role=role, indent=2, within=True)


def _body(blocks: Sequence[Block], step: Block, indent: int) -> Iterator[Block]:
    """The first paragraph that is no notice is the row's step, and what follows comes under it."""
    if step.role in NOTICE_ROLES:
        yield from boxed(blocks, step.role)
        return
    first = None
    for block in with_whole_notices(blocks):
        if first is None and (block.role or block.rows or not block.text):
            yield structs.replace(block, indent=indent, marker="")
        elif first is None or _counts_on(block, first):
            marker = block.marker if step.marker == ROW and is_count(block.marker) else step.marker
            own = structs.replace(step, spans=block.spans, marker=marker, indent=indent, level=indent // 2)
            yield doubted(structs.replace(own, pictures=block.pictures + step.pictures), block.notice)
            first, step = first or block, structs.replace(step, pictures=(), seconds=None)
        else:
            yield structs.replace(
                block,
                indent=indent + 2 + max(block.indent - first.indent, 0),
                within=True,
                heading=0,
                level=0,
            )


def _counts_on(block: Block, first: Block) -> bool:
    both = first.marker and block.marker and block.level == first.level
    return bool(both) and list_style(block.marker) == list_style(first.marker)


def _seconds(text: str, heading: str) -> float | None:
    unit = re.search(r"\((\w+)\)", heading)
    with suppress(NotationError):
        return read_duration(f"{text} {unit[1]}" if unit and text[-1].isdigit() else text)
    return None
