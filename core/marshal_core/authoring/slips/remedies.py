"""The fix for each slip, with a consequence that spells out every word that it adds or changes."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from msgspec import structs

from marshal_core.authoring.lines import Line, families, flattened, shifted
from marshal_core.authoring.reuse.adaptation import objects_in
from marshal_core.authoring.slips.quoting import quoted, step_name, whole_text
from marshal_core.authoring.slips.revising import ReplaceLines, RetypeLine
from marshal_core.authoring.slips.suspicions import Citation, Insert, Move, Reword, Suspicion, Swap
from marshal_core.authoring.slips.texts import ProcedureText
from marshal_core.authoring.subjects import SubjectSwap
from marshal_core.model.draft import Change
from marshal_core.model.findings import Resolution
from marshal_core.model.messages import Message, first_few, listed
from marshal_core.model.procedures import Basis, Choice, Step, StepKind
from marshal_core.model.slips import SlipKind


def remedy(ours: ProcedureText, suspicion: Suspicion) -> Resolution | None:
    """The fix for a slip. There is none for a step that would have to go under itself."""
    match suspicion.remedy:
        case Insert(before, words) if words:
            return _new_step(ours, before, words)
        case Insert(before):
            return _insertion(ours, before, suspicion.precedents[0])
        case Move(rows, before):
            return _move(ours, rows, before)
        case Swap(first, second):
            return _swap(ours, first, second)
        case Reword() as reword:
            return _rewording(ours, suspicion.row, reword, suspicion.kind)


def _fix(ours: ProcedureText, label: str, change: Change, consequence: str) -> Resolution:
    return Resolution(Message(label), (change,), None, consequence + redrafting([ours]))


def _new_step(ours: ProcedureText, before: int, words: str) -> Resolution:
    at, line = ours.item(before), Line(ours.depth(before) if before < len(ours) else 0, Step(text=words))
    change = ReplaceLines(ours.name, ours.digest, at, at, (line,))
    return _fix(ours, f"Insert “{words}” {_position(ours, before)}", change, f"This adds “{words}”")


def _rewording(ours: ProcedureText, row: int, reword: Reword, kind: SlipKind) -> Resolution:
    (start, end, words), old = reword, ours.words[row].text
    new = old[:start] + words + old[end:]
    what = f"Change {old[start:end]} to {words} in" if kind is SlipKind.VALUE else "Add the sentence to"
    change = RetypeLine(ours.name, ours.digest, ours.items[row], old, new)
    return _fix(ours, f"{what} {step_name(ours, row)}", change, f"It will read: “{new}”")


def _insertion(ours: ProcedureText, before: int, precedent: Citation) -> Resolution:
    theirs, rows = precedent
    # The lines keep their depth in relation to the step that follows them, or else to the one before.
    if before < len(ours) and rows.stop < len(theirs):
        by = ours.depth(before) - theirs.depth(rows.stop)
    else:
        by = ours.depth(before - 1) - theirs.depth(max(rows.start - 1, 0))
    swap = SubjectSwap(ours.procedure, theirs.procedure)
    lines = shifted((Line(theirs.depth(row), _for_us(theirs.steps[row], swap)) for row in rows), by)
    at, parameters = ours.item(before), lacking_parameters(ours, theirs, rows)
    change = ReplaceLines(ours.name, ours.digest, at, at, tuple(lines), parameters)
    what = f"the {theirs.steps[rows.start].kind}" if all(map(theirs.is_alert, rows)) else "it"
    added = listed([f"“{swap.text(whole_text(theirs, row))}”" for row in rows])
    label = f"Insert {what if len(rows) == 1 else 'them'} {_position(ours, before)}"
    return _fix(ours, label, change, f"This adds {added}")


def _for_us(step: Step, swap: SubjectSwap) -> Step:
    """A step that comes to name another thing loses its links to the old one, and is read afresh."""
    ours = swap.step(step := borrowed(step))
    if ours is step or not (step.links or step.condition):
        return ours
    kind = StepKind.TEXT if step.links else step.kind
    return structs.replace(ours, kind=kind, links=(), condition=None, basis=Basis.WORDS, unread=())


def _move(ours: ProcedureText, rows: range, before: int) -> Resolution | None:
    lines = flattened(ours.procedure.steps)
    moved, at = _with_nested(ours, lines, rows), ours.item(before)
    if moved.start <= at <= moved.stop:
        return None
    # At the end of a section, either depth would do: the one that it has now, if that is one of them.
    least, most = (lines[at].depth if at < len(lines) else 0), (lines[at - 1].depth if at else 0)
    depth = min(max(lines[moved.start].depth, least), max(most, least))
    taken = shifted(lines[moved.start : moved.stop], depth - lines[moved.start].depth)
    if at < moved.start:
        change = ReplaceLines(ours.name, ours.digest, at, moved.stop, (*taken, *range(at, moved.start)))
    else:
        change = ReplaceLines(ours.name, ours.digest, moved.start, at, (*range(moved.stop, at), *taken))
    place = _position(ours, before, "to ")
    if before > rows.stop and not any(map(ours.number, range(rows.stop, before))):
        place = f"after {step_name(ours, before - 1, briefly=True)}"  # It stays before the same step.
    label = f"Move {step_name(ours, rows.start)} {place}"
    return _fix(ours, label, change, _moving(ours, rows, (rows.start, before)))


def _swap(ours: ProcedureText, first: range, second: range) -> Resolution | None:
    lines = flattened(ours.procedure.steps)
    one, other = _with_nested(ours, lines, first), _with_nested(ours, lines, second)
    if one.stop > other.start:
        return None
    by = lines[one.start].depth - lines[other.start].depth
    earlier, later = shifted(lines[other.start : other.stop], by), shifted(lines[one.start : one.stop], -by)
    between = range(one.stop, other.start)
    change = ReplaceLines(ours.name, ours.digest, one.start, other.stop, (*earlier, *between, *later))
    label = f"Swap {step_name(ours, first.start)} and {step_name(ours, second.start)}"
    return _fix(ours, label, change, _moving(ours, [*first, *second], (first.start, second.start)))


def _with_nested(ours: ProcedureText, lines: Sequence[Line], rows: range) -> range:
    """The lines that move with some rows, since a step takes along what is nested under it."""
    return families(lines, range(ours.items[rows.start], ours.items[rows[-1]] + 1))


def _moving(ours: ProcedureText, rows: Iterable[int], displaced: Iterable[int]) -> str:
    """What moves, and each warning that stays where it is, before a row that is displaced."""
    warnings = [row - 1 for row in displaced if row and ours.is_alert(row - 1)]
    notes = "".join(f" A different step will follow {quoted(ours, row)}." for row in warnings)
    return f"This moves {listed([f'“{whole_text(ours, row)}”' for row in rows])}{notes}"


def _position(ours: ProcedureText, before: int, to: str = "at ") -> str:
    return f"before {step_name(ours, before, briefly=True)}" if before < len(ours) else f"{to}the end"


def borrowed(step: Step) -> Step:
    """A step for another procedure, without what people decided about it in its own."""
    basis = Basis.ASSUMED if step.basis is Basis.CONFIRMED and (step.links or step.condition) else step.basis
    return structs.replace(step, children=(), waivers=(), anchor="", basis=basis)


def parameters_of(text: ProcedureText, rows: Iterable[int]) -> tuple[Choice, ...]:
    used = {name for row in rows for name in objects_in(text.steps[row])}
    return tuple(choice for choice in text.procedure.parameters if choice.name in used)


def lacking_parameters(ours: ProcedureText, theirs: ProcedureText, rows: range) -> tuple[Choice, ...]:
    own = {choice.name for choice in ours.procedure.parameters}
    return tuple(choice for choice in parameters_of(theirs, rows) if choice.name not in own)


def redrafting(texts: Sequence[ProcedureText]) -> str:
    """A sentence, with a space before it, on the approved procedures that a fix would change."""
    approved = [f"“{text.title}”" for text in texts if text.begins_draft()]
    verb = "begins a new revision" if len(approved) == 1 else "each begin a new revision"
    return f" {first_few(approved)} {verb}, as a draft." if approved else ""
