"""What the keys and the Step menu do to the outline. Each is one undo step."""

from __future__ import annotations

from collections.abc import Sequence

from msgspec import structs

from marshal_app.ui.panels.procedures.looks import KINDS
from marshal_app.ui.screens.procedures.editor import Editor
from marshal_app.ui.screens.procedures.outline import END, Spot
from marshal_core.authoring import lines as outlining
from marshal_core.authoring.corrections import as_kind
from marshal_core.authoring.lines import BLANK, Line
from marshal_core.authoring.reading.confirmations import as_free_text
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


def split(editor: Editor) -> None:
    """Make what follows the caret the next step. An empty nested step comes out a level instead."""
    lines, (row, column) = editor.typing.take(editor.view.procedure, editor.view.lines), editor.view.spot
    (depth, step), words = lines[row], editor.view.rows[row].text
    if step == BLANK.step and depth:
        editor.commit("Unnest a step", outlining.indented(lines, range(row, row + 1), -1), editor.view.spot)
        return
    if words and not column:
        lines.insert(row, Line(depth, Step()))
    else:
        has_children = len(outlining.families(lines, range(row, row + 1))) > 1
        lines.insert(row + 1, Line(depth + (has_children or step.kind in STRUCTURES), Step()))
        if words[column:]:
            lines[row] = Line(depth, editor.reworded(lines, row, words, words[:column]))
            lines[row + 1] = lines[row + 1]._replace(step=editor.reworded(lines, row + 1, "", words[column:]))
    editor.commit("New step", lines, Spot(row + 1))


def join(editor: Editor, row: int) -> None:
    """Join a step to the one before it. Their pictures, tools and other details are pooled."""
    lines = editor.lines()
    if not 0 < row < len(lines):
        return
    first, second = editor.view.rows[row - 1 : row + 1]
    if first.step == BLANK.step:
        lines[row - 1] = Line(first.line.depth, second.step)
    elif second.step != BLANK.step:
        a, b = editor.reworded(lines, row - 1, first.text, first.text + second.text), second.step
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
    editor.commit("Join steps", lines, Spot(row - 1, len(first.text)))


def indent(editor: Editor, rows: range, by: int) -> None:
    lines = outlining.indented(editor.lines(), rows, by)
    editor.commit(
        f"{'Nest' if by > 0 else 'Unnest'} {_some(rows)}", lines, editor.view.spot, editor.view.anchor
    )


def nudge(editor: Editor, rows: range, by: int) -> None:
    rows = outlining.families(editor.lines(), rows)
    if target := outlining.nudge(editor.lines(), rows, by):
        move(editor, rows, *target)


def move(editor: Editor, rows: range, gap: int, depth: int) -> None:
    ends = (
        min(max(end, Spot(rows.start)), Spot(rows[-1], END)) for end in (editor.view.spot, editor.view.anchor)
    )
    spot, anchor = (end._replace(row=end.row + gap - rows.start) for end in ends)
    editor.commit(f"Move {_some(rows)}", outlining.moved(editor.lines(), rows, gap, depth), spot, anchor)


def delete(editor: Editor, rows: range, verb: str = "Delete", leave_blank: bool = False) -> None:
    lines = editor.lines()
    lines[rows.start : rows.stop] = [Line(lines[rows.start].depth, Step())] if leave_blank else []
    spot = Spot(rows.start) if rows.start < len(lines) else Spot(max(rows.start - 1, 0), END)
    editor.commit(f"{verb} {_some(rows)}", lines, spot)


def duplicate(editor: Editor, rows: range) -> None:
    lines, rows = editor.lines(), outlining.families(editor.lines(), rows)
    lines[rows.stop : rows.stop] = lines[rows.start : rows.stop]
    editor.commit(
        f"Duplicate {_some(rows)}", lines, editor.view.spot._replace(row=editor.view.spot.row + len(rows))
    )


def paste(editor: Editor, steps: Sequence[Step], replacing: range | None) -> None:
    """Put steps in place of the given rows or of an empty step, or else before or after the caret's."""
    lines, (row, column) = editor.lines(), editor.view.spot
    depth = lines[replacing.start if replacing else row].depth
    if not replacing and lines[row].step == BLANK.step:
        replacing = range(row, row + 1)
    elif not replacing:
        gap = outlining.families(lines, range(row, row + 1)).stop if column else row
        replacing = range(gap, gap)
    start, new = replacing.start, outlining.shifted(outlining.flattened(steps), depth)
    lines[start : replacing.stop] = new
    editor.commit(f"Paste {_some(new)}", lines, Spot(start + len(new) - 1, END))


def reread(editor: Editor, rows: range) -> None:
    """Link the steps from their words alone, which drops corrections to their links."""
    lines = editor.lines()
    for row in rows:
        if (step := lines[row].step).text and step.kind not in REMARKS:
            lines[row] = lines[row]._replace(step=as_free_text(step))
    lines[rows.start : rows.stop] = _linked(editor, lines, rows)
    editor.commit(f"Read {_some(rows)} again", lines, editor.view.spot, editor.view.anchor)
    editor.session.reader.read(editor.name, (lines[row].step.text for row in rows))


def set_kind(editor: Editor, rows: range, kind: StepKind) -> None:
    lines, spot = editor.lines(), editor.view.spot
    for row in rows:
        if (step := lines[row].step).kind is not kind:
            words = step.text or editor.view.rows[row].text.rstrip("…")
            if words in ("", *_OPENINGS.values()):
                words, spot = _OPENINGS.get(kind, ""), spot._replace(column=END)
            lines[row] = lines[row]._replace(step=structs.replace(as_kind(step, kind), text=words))
    if kind is StepKind.ELSE:
        lines = outlining.aligned_else(lines, rows.start)
    editor.commit(f"Change to “{KINDS[kind].title}”", lines, spot, editor.view.anchor if rows[1:] else None)


def _linked(editor: Editor, lines: Sequence[Line], rows: range) -> list[Line]:
    checks = editor.session.checks
    procedure = structs.replace(editor.view.procedure, steps=outlining.nested(lines[: rows.stop]))
    return outlining.flattened(checks.linker.link_all(procedure, checks.world).steps)[rows.start :]


def _some(rows: Sequence[object]) -> str:
    return "a step" if len(rows) == 1 else counted(len(rows), "step")
