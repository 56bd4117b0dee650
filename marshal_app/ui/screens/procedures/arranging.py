"""What the keys and the Step menu do to the outline. Each is one undo step."""

from __future__ import annotations

from collections.abc import Sequence

from msgspec import structs

from marshal_app.ui.panels.procedures.looks import KINDS
from marshal_app.ui.screens.procedures.manuscript import Manuscript
from marshal_app.ui.screens.procedures.outline import END, Spot
from marshal_core.authoring import lines as outlining
from marshal_core.authoring.corrections import as_kind
from marshal_core.authoring.lines import BLANK, Line
from marshal_core.authoring.reading.confirming import as_free_text
from marshal_core.model.messages import counted
from marshal_core.model.procedures import REMARKS, STRUCTURES, Step, StepKind

# The words that an empty step begins with when its kind is chosen.
_OPENINGS = {
    StepKind.VERIFY: "Verify that ",
    StepKind.RECORD: "Record ",
    StepKind.WAIT: "Wait ",
    StepKind.IF: "If ",
    StepKind.ELSE: "Otherwise",
    StepKind.REPEAT: "Repeat ",
    StepKind.PARALLEL: "At the same time",
}


def split(page: Manuscript) -> None:
    """Enter: what follows the caret becomes the next step. An empty nested step comes out a level instead."""
    lines, (row, column) = page.take_typing(), page.spot
    (depth, step), words = lines[row], page.rows[row].text
    if step == BLANK.step and depth:
        page.commit("Unnest a step", outlining.indented(lines, range(row, row + 1), -1), page.spot)
        return
    if words and not column:
        lines.insert(row, Line(depth, Step()))
    else:
        has_children = len(outlining.families(lines, range(row, row + 1))) > 1
        lines.insert(row + 1, Line(depth + (has_children or step.kind in STRUCTURES), Step()))
        if words[column:]:
            lines[row] = Line(depth, page.reworded(lines, row, words, words[:column]))
            lines[row + 1] = lines[row + 1]._replace(step=page.reworded(lines, row + 1, "", words[column:]))
    page.commit("New step", lines, Spot(row + 1))


def join(page: Manuscript, row: int) -> None:
    """Join a step to the one before it. Their pictures, tools and other details are pooled."""
    page.settle()
    if not 0 < row < len(page.rows):
        return
    lines, (first, second) = page.lines, page.rows[row - 1 : row + 1]
    if first.step == BLANK.step:
        lines[row - 1] = Line(first.line.depth, second.step)
    elif second.step != BLANK.step:
        a, b = page.reworded(lines, row - 1, first.text, first.text + second.text), second.step
        pooled = structs.replace(
            a,
            actor=a.actor or b.actor,
            tools=tuple(dict.fromkeys(a.tools + b.tools)),
            pictures=tuple(dict.fromkeys(a.pictures + b.pictures)),
            quantity=a.quantity or b.quantity,
            seconds=b.seconds if a.seconds is None else a.seconds,
        )
        lines[row - 1] = Line(first.line.depth, pooled)
    del lines[row]
    page.commit("Join steps", lines, Spot(row - 1, len(first.text)))


def indent(page: Manuscript, rows: range, by: int) -> None:
    page.settle()
    lines = outlining.indented(page.lines, rows, by)
    page.commit(f"{'Nest' if by > 0 else 'Unnest'} {_some(rows)}", lines, page.spot, page.anchor)


def nudge(page: Manuscript, rows: range, by: int) -> None:
    page.settle()
    rows = outlining.families(page.lines, rows)
    if target := outlining.nudge(page.lines, rows, by):
        move(page, rows, *target)


def move(page: Manuscript, rows: range, gap: int, depth: int) -> None:
    ends = (min(max(end, Spot(rows.start)), Spot(rows[-1], END)) for end in (page.spot, page.anchor))
    spot, anchor = (end._replace(row=end.row + gap - rows.start) for end in ends)
    page.commit(f"Move {_some(rows)}", outlining.moved(page.lines, rows, gap, depth), spot, anchor)


def delete(page: Manuscript, rows: range, verb: str = "Delete", leave_blank: bool = False) -> None:
    page.settle()
    lines = page.lines
    lines[rows.start : rows.stop] = [Line(lines[rows.start].depth, Step())] * leave_blank
    spot = Spot(rows.start) if rows.start < len(lines) else Spot(max(rows.start - 1, 0), END)
    page.commit(f"{verb} {_some(rows)}", lines, spot)


def duplicate(page: Manuscript, rows: range) -> None:
    page.settle()
    lines, rows = page.lines, outlining.families(page.lines, rows)
    lines[rows.stop : rows.stop] = lines[rows.start : rows.stop]
    page.commit(f"Duplicate {_some(rows)}", lines, page.spot._replace(row=page.spot.row + len(rows)))


def paste(page: Manuscript, steps: Sequence[Step], replacing: range | None) -> None:
    """In place of the given rows or of an empty step; else before the caret's step or after it."""
    page.settle()
    lines, (row, column) = page.lines, page.spot
    depth = lines[replacing.start if replacing else row].depth
    if not replacing and lines[row].step == BLANK.step:
        replacing = range(row, row + 1)
    elif not replacing:
        gap = outlining.families(lines, range(row, row + 1)).stop if column else row
        replacing = range(gap, gap)
    start, new = replacing.start, outlining.shifted(outlining.flattened(steps), depth)
    lines[start : replacing.stop] = new
    page.commit(f"Paste {_some(new)}", lines, Spot(start + len(new) - 1, END))


def reread(page: Manuscript, rows: range) -> None:
    """Link the steps from their words alone, which drops corrections to their links."""
    page.settle()
    lines = page.lines
    for row in rows:
        if (step := lines[row].step).text and step.kind not in REMARKS:
            lines[row] = lines[row]._replace(step=as_free_text(step))
    lines[rows.start : rows.stop] = _linked(page, lines, rows)
    page.commit(f"Read {_some(rows)} again", lines, page.spot, page.anchor)
    page.session.reader.read(page.name, (lines[row].step.text for row in rows))


def set_kind(page: Manuscript, rows: range, kind: StepKind) -> None:
    page.settle()
    lines, spot = page.lines, page.spot
    for row in rows:
        if (step := lines[row].step).kind is not kind:
            words = step.text or page.rows[row].text.rstrip("…")
            if words in ("", *_OPENINGS.values()):
                words, spot = _OPENINGS.get(kind, ""), spot._replace(column=END)
            lines[row] = lines[row]._replace(step=structs.replace(as_kind(step, kind), text=words))
    if kind is StepKind.ELSE:
        lines = outlining.aligned_else(lines, rows.start)
    page.commit(f"Change to “{KINDS[kind].title}”", lines, spot, page.anchor if rows[1:] else None)


def _linked(page: Manuscript, lines: Sequence[Line], rows: range) -> list[Line]:
    checks = page.session.checks
    procedure = structs.replace(page.procedure, steps=outlining.nested(lines[: rows.stop]))
    return outlining.flattened(checks.linker.link_all(procedure, checks.world).steps)[rows.start :]


def _some(rows: Sequence[object]) -> str:
    return "a step" if len(rows) == 1 else counted(len(rows), "step")
