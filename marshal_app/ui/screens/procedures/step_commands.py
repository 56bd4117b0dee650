"""What the keys and the Step menu do to the outline. Each is one undo step."""

from __future__ import annotations

from collections.abc import Sequence

from msgspec import structs

from marshal_app.ui.panels.procedures.looks import KINDS
from marshal_app.ui.screens.procedures.editor import Editor
from marshal_app.ui.screens.procedures.outline_text import END, Spot
from marshal_core.authoring import lines as outlining
from marshal_core.authoring.lines import BLANK, Line
from marshal_core.authoring.parts import edited
from marshal_core.authoring.reading import as_free_text
from marshal_core.authoring.sections import out_of_section, with_kind
from marshal_core.model.errors import ChangeError
from marshal_core.model.messages import counted
from marshal_core.model.procedures import CONTENT, REMARKS, STRUCTURES, UNNUMBERED, Step, StepKind
from marshal_core.model.spans import sliced
from marshal_core.text.materials import linked_material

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
_CONTINUED = (StepKind.PROSE, StepKind.MATERIAL)  # Enter begins another of the same kind


def split(editor: Editor) -> None:
    """Make what follows the caret the next passage. An empty one comes out a level, or ends its list."""
    lines, (row, column) = editor.typing.take(editor.view.procedure, editor.view.lines), editor.view.spot
    (depth, step), shown = lines[row], editor.view.rows[row]
    if _is_empty(step) and (step.kind in _CONTINUED or (step == BLANK.step and shown.level.indent)):
        lines[row] = Line(depth, Step())
        out = lines if step.kind in _CONTINUED else outlining.indented(lines, range(row, row + 1), -1)
        editor.commit("Unnest a step", out, editor.view.spot)
        return
    following = Step(step.kind) if step.kind in _CONTINUED else Step()
    if shown.text and not column:
        lines.insert(row, Line(depth, following))
    else:
        has_children = len(outlining.families(lines, range(row, row + 1))) > 1
        if step.kind is StepKind.HEADING and has_children and lines[row + 1].step.kind in _CONTINUED:
            following = Step(lines[row + 1].step.kind)
        opens = has_children or step.kind in (*STRUCTURES, StepKind.HEADING)
        lines.insert(row + 1, Line(depth + opens, following))
        if shown.text[column:]:
            head, tail = (
                edited(shown.words, sliced(shown.words, *ends)) for ends in ((0, column), (column,))
            )
            lines[row] = Line(depth, editor.reworded(lines, row, shown.text, head))
            lines[row + 1] = lines[row + 1]._replace(step=editor.reworded(lines, row + 1, "", tail))
    editor.commit("New step", lines, Spot(row + 1))


def end_code(editor: Editor) -> None:
    """Drop the empty last line of the code at the caret, and begin a step after it."""
    editor.view.textCursor().deletePreviousChar()
    editor.add_line_after(editor.view.spot.row)


def join(editor: Editor, row: int) -> None:
    """Join a step to the one before it. Their pictures, tools and other details are pooled.

    Where something would be lost, the later one is selected instead.
    """
    lines = editor.lines()
    if not 0 < row < len(lines):
        return
    first, second = editor.view.rows[row - 1 : row + 1]
    if _is_empty(first.step) and first.step.kind is not StepKind.HEADING:
        is_heading = second.step.kind is StepKind.HEADING
        lines[row - 1 : row + 1] = [second.line if is_heading else Line(first.line.depth, second.step)]
    elif not (_is_empty(second.step) or _can_join(first.step, second.step)):
        editor.view.put_caret(Spot(row, END), Spot(row))
        editor.view.hold_selection(True)
        return
    else:
        if not _is_empty(second.step):
            joint = editor.reworded(lines, row - 1, first.text, first.words + second.words)
            lines[row - 1] = Line(first.line.depth, _pooled(joint, second.step))
        lines = outlining.without(out_of_section(lines, row), range(row, row + 1))
    editor.commit("Join steps", lines, Spot(row - 1, len(first.text)))


def _is_empty(step: Step) -> bool:
    return step == Step(step.kind) and step.kind in (StepKind.TEXT, StepKind.HEADING, *CONTENT)


def _can_join(a: Step, b: Step) -> bool:
    is_listed = b.material and (b.material.amount or b.material.part)
    is_apart = {a.kind, b.kind} & {StepKind.TABLE, StepKind.FIGURE, StepKind.CODE}
    return not (is_listed or b.table or (is_apart and a.kind is not b.kind))


def _pooled(a: Step, b: Step) -> Step:
    return structs.replace(
        a,
        actor=a.actor or b.actor,
        tools=tuple(dict.fromkeys(a.tools + b.tools)),
        pictures=tuple(dict.fromkeys(a.pictures + b.pictures)),
        quantity=a.quantity or b.quantity,
        seconds=b.seconds if a.seconds is None else a.seconds,
        anchor=a.anchor or b.anchor,
        witnessed=a.witnessed or b.witnessed,
    )


def make_room(editor: Editor) -> None:
    """Before words replace whole steps, which Qt would join."""
    if rows := editor.view.whole_steps():
        editor.view.hold_selection(False)
        delete(editor, rows, "Replace", leave_blank=True)


def insert(editor: Editor, step: Step) -> None:
    """Put a table, a figure or code at the caret: within its step, or else after its passage."""
    lines, row = editor.lines(), editor.view.spot.row
    depth, here = lines[row]
    if _is_empty(here) and here.kind is not StepKind.HEADING:
        lines[row] = Line(depth, step)
    else:
        has_children = len(outlining.families(lines, range(row, row + 1))) > 1
        lines.insert(row := row + 1, Line(depth + (has_children or here.kind not in REMARKS), step))
    editor.commit(f"Insert “{KINDS[step.kind].title}”", lines, Spot(row))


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
    for row in reversed(rows):
        lines = out_of_section(lines, row) if lines[row].step.kind is StepKind.HEADING else lines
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
    is_heading = lines[row].step.kind is StepKind.HEADING
    if not replacing and _is_empty(lines[row].step) and not is_heading:
        replacing = range(row, row + 1)
    elif not replacing and is_heading and column and steps[0].kind is not StepKind.HEADING:
        replacing, depth = range(row + 1, row + 1), depth + 1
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
        if (step := lines[row].step).text and step.kind not in UNNUMBERED:
            lines[row] = lines[row]._replace(step=as_free_text(step))
    lines[rows.start : rows.stop] = _linked(editor, lines, rows)
    editor.commit(f"Read {_some(rows)} again", lines, editor.view.spot, editor.view.anchor)
    editor.session.reader.read(editor.name, (lines[row].step.text for row in rows))


def set_kind(editor: Editor, rows: range, kind: StepKind) -> None:
    """Turn passages into another kind. Those that become steps are read, as if they had been typed."""
    lines, spot, unread = editor.lines(), editor.view.spot, []
    for row in rows:
        if (step := lines[row].step).kind is not kind:
            words = step.text or editor.view.rows[row].text.rstrip("…")
            if words in ("", *_OPENINGS.values()):
                words, spot = _OPENINGS.get(kind, ""), spot._replace(column=END)
            lines[row] = lines[row]._replace(step=structs.replace(step, text=words))
            try:
                lines = with_kind(lines, row, kind)
            except ChangeError as error:
                editor.session.warned.emit(str(error))
                return
            if kind is StepKind.MATERIAL:
                listed = linked_material(editor.session.checks.world.lexicon, lines[row].step)
                lines[row] = lines[row]._replace(step=listed)
            elif kind is StepKind.TEXT and step.kind in (StepKind.HEADING, *CONTENT):
                lines[row] = _linked(editor, lines, range(row, row + 1))[0]._replace(depth=lines[row].depth)
                unread.append(words)
    if kind is StepKind.ELSE:
        lines = outlining.aligned_else(lines, rows.start)
    editor.commit(f"Change to “{KINDS[kind].title}”", lines, spot, editor.view.anchor if rows[1:] else None)
    if unread:
        editor.session.reader.read(editor.name, unread)


def _linked(editor: Editor, lines: Sequence[Line], rows: range) -> list[Line]:
    checks = editor.session.checks
    procedure = structs.replace(editor.view.procedure, steps=outlining.nested(lines[: rows.stop]))
    return outlining.flattened(checks.linker.link_all(procedure, checks.world).steps)[rows.start :]


def _some(rows: Sequence[object]) -> str:
    return "a step" if len(rows) == 1 else counted(len(rows), "step")
