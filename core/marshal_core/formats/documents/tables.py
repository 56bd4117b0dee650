"""A document's table as steps: one to a row, or one to a cell where each actor has a column."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from msgspec import structs

from marshal_core.formats.documents.blocks import TextBlock, signal
from marshal_core.formats.documents.markers import split_marker
from marshal_core.formats.procedures.notation import NotationError, read_duration
from marshal_core.model.procedures import StepKind

Cell = Sequence[TextBlock]

_ROLES = {
    "number": r"#|no|nr|n°|num|number|item|seq|(step|task) ?(#|no|number)",
    "text": r"(step |task |work )?"
    r"(action|instruction|description|task|operation|activity|procedure|step|detail)s?",
    "actor": r"actor|who|by|crew|crew ?member|role|responsible|responsibility|performed by|operator|owner",
    "tools": r"tools?|equipment|tools? (required|needed)",
    "time": r"time|duration|takes",
    "remark": r"(note|caution|warning|remark|comment)s?",
    "tick": r"done|ok|check|initials?|sign(ed|-off)?|✓|✔|☐",
}


def table_blocks(rows: Sequence[Sequence[Cell]]) -> Iterator[TextBlock]:
    """A table's rows as paragraphs.

    No cell is dropped: what no field of a step holds becomes a note under it.
    """
    headings: list[str] = []
    roles: list[str] = []
    for at, row in enumerate(rows):
        if at == 0 and _heads_figures(row, rows[1:]):
            headings = [_said(cell) for cell in row]
            roles = ["text", *map(_role, headings[1:])]
        elif not roles and len(row) > 1 and _is_heading(row):
            headings = [_said(cell) for cell in row]
            roles = _roles(headings, rows[at + 1 :])
        elif len(row) == 1:
            yield from _across(row[0])
        elif not roles and _is_labelled(row):
            yield TextBlock(f"{_said(row[0]).removesuffix(':')}: {_said(row[1])}")
        elif [_said(cell) for cell in row] != headings:
            # A shorter row has merged cells, so that the headings tell nothing of it.
            known, spare = 0 < len(roles) <= len(row), [""] * len(row)
            yield from _row(row, [*roles, *spare] if known else _guessed(row), [*headings * known, *spare])


def _across(cell: Cell) -> Iterator[TextBlock]:
    """A row that is one cell. Plain paragraphs in it come under a numbered first one."""
    for block in cell:
        under = cell[0].marker and not block.marker
        yield structs.replace(block, indent=2 if under else block.indent - cell[0].indent)


def _said(cell: Cell) -> str:
    return " ".join(filter(None, (part for block in cell for part in (block.marker, block.text))))


def _role(heading: str) -> str:
    plain = re.sub(r"\(.*\)", "", heading).strip(" .:").lower()
    return next((role for role, pattern in _ROLES.items() if re.fullmatch(pattern, plain)), "")


def _is_heading(row: Sequence[Cell]) -> bool:
    said = [_said(cell) for cell in row]
    if signal(said[0])[0] or any(len(text) > 40 for text in said):
        return False
    if all(re.fullmatch(r"[A-Z][A-Z/ ]{1,8}\d?( \(.*\))?", text) for text in said):
        return True  # call signs, such as IV and EV1
    return not any(map(_number, row)) and any(_role(text) in ("number", "text") for text in said)


def _heads_figures(row: Sequence[Cell], below: Sequence[Sequence[Cell]]) -> bool:
    """As "Reagent | Amount | Storage" does: it names no steps, and a column under it holds amounts."""
    said = [_said(cell) for cell in row]
    if len(row) < 3 or any(_role(text) in ("number", "text") or text[:1].isdigit() for text in said):
        return False
    columns = list(zip(*(each for each in below if len(each) == len(row)), strict=True))[1:]
    figures = (
        [c[0].text[:1].isdigit() and not c[0].marker for c in column if _said(c)] for column in columns
    )
    return any(2 * sum(column) > len(column) for column in figures)


def _is_labelled(row: Sequence[Cell]) -> bool:
    """A row of a title block, such as "Purpose | Change the pump"."""
    label = _said(row[0])
    plain = len(row) == 2 and not any(block.pictures for cell in row for block in cell)
    return (
        plain
        and 0 < len(label.split()) <= 3
        and not _number(row[0])
        and not signal(label)[0]
        and bool(_said(row[1]))
    )


def _roles(headings: Sequence[str], rows: Sequence[Sequence[Cell]]) -> list[str]:
    roles = [_role(heading) for heading in headings]
    for at, role in enumerate(roles):
        cells = [row[at] for row in rows if len(row) == len(roles) and _said(row[at])]
        if role in ("", "text") and all(map(_number, cells)) and at == 0:
            roles[at] = "number"
    if "text" not in roles:
        return [role or "own" for role in roles]
    return [role if role != "text" or at == roles.index(role) else "" for at, role in enumerate(roles)]


def _guessed(row: Sequence[Cell]) -> list[str]:
    roles = [""] * len(row)
    roles[max(range(len(row)), key=lambda at: len(_said(row[at])))] = "text"
    if not roles[0] and (_number(row[0]) or not _said(row[0])):
        roles[0] = "number"
    elif not roles[0] and signal(_said(row[0]))[0]:
        roles[0] = "signal"
    return roles


def _number(cell: Cell) -> str:
    if len(blocks := [block for block in cell if block.marker or block.text]) != 1:
        return ""
    if not blocks[0].text:
        return blocks[0].marker
    marker, rest = split_marker(f"{blocks[0].text.rstrip('.')}.  " if ")" not in blocks[0].text else "")
    return "" if rest or blocks[0].marker else marker


def _row(row: Sequence[Cell], roles: Sequence[str], headings: Sequence[str]) -> Iterator[TextBlock]:
    step, notes, bodies = TextBlock("", "1."), [], []
    for cell, role, heading in zip(row, roles, headings, strict=False):
        said, pictures = _said(cell), tuple(picture for block in cell for picture in block.pictures)
        if role in ("text", "own"):
            bodies.append((cell, heading if role == "own" else ""))
            continue
        step = structs.replace(step, pictures=step.pictures + pictures)
        if not said.strip("-–—☐ ") or (role == "tick" and not re.search(r"\w\w|\d", said)):
            continue
        if role == "number" and _number(cell):
            step = structs.replace(step, marker=_number(cell))
        elif role in ("number", "signal") and signal(said)[0]:
            step = structs.replace(step, kind=signal(said)[0])
        elif role == "actor":
            step = structs.replace(step, actor=said)
        elif role == "tools":
            tools = (tool.strip() for block in cell for tool in re.split(r"[,;](?!\d)", block.text))
            step = structs.replace(step, tools=tuple(filter(None, tools)))
        elif role == "time" and (seconds := _seconds(said, heading)) is not None:
            step = structs.replace(step, seconds=seconds)
        else:
            text = f"{heading}: {said}" if heading and role != "remark" else said
            notes.append(TextBlock(text, indent=2, kind=signal(heading)[0] or StepKind.NOTE))
    filled = [
        (blocks, actor) for cell, actor in bodies if (blocks := [b for b in cell if b.text or b.pictures])
    ]
    # A caution is read before its step, and a note after.
    yield from (structs.replace(note, indent=0) for note in notes if note.kind is not StepKind.NOTE)
    for blocks, actor in filled:
        yield from _cell(blocks, structs.replace(step, actor=actor or step.actor))
    if after := [note.text for note in notes if note.kind is StepKind.NOTE]:
        yield TextBlock("; ".join(after), indent=2, kind=StepKind.NOTE)


def _cell(blocks: Sequence[TextBlock], step: TextBlock) -> Iterator[TextBlock]:
    """The first paragraph that is no remark is the row's step, and what follows comes under it."""
    begun = announced = False
    for block in blocks:
        kind, rest = signal(block.text)
        if begun:
            sibling = _counts_on(block, blocks[0])
            actor = step.actor if sibling else ""
            marker = step.marker if sibling else block.marker
            yield structs.replace(
                block, marker=marker, actor=actor, indent=0 if sibling else block.indent + 2
            )
        elif kind or block.kind or step.kind or announced:
            announced = bool(kind) and not rest
            yield structs.replace(block, kind=None if announced else block.kind or step.kind, indent=0)
        else:
            begun = True
            yield structs.replace(step, text=block.text, pictures=block.pictures + step.pictures)


def _counts_on(block: TextBlock, first: TextBlock) -> bool:
    return bool(first.marker) and re.sub(r"\d+", "1", block.marker) == re.sub(r"\d+", "1", first.marker)


def _seconds(said: str, heading: str) -> float | None:
    unit = re.search(r"\((\w+)\)", heading)
    with suppress(NotationError):
        return read_duration(f"{said} {unit[1]}" if unit and said[-1].isdigit() else said)
    return None
