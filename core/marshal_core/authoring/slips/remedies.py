"""The fix for each slip, with a consequence that spells out every word that it adds or changes."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from msgspec import structs

from marshal_core.authoring.lines import Line, families, flattened, shifted
from marshal_core.authoring.reuse.adaptation import objects_in
from marshal_core.authoring.slips.quoting import quoted, step_name, whole_text
from marshal_core.authoring.slips.revising import ReplaceLines, RetypeLine
from marshal_core.authoring.slips.suspicions import Citation, Insert, Move, Reword, Suspicion
from marshal_core.authoring.slips.texts import ProcedureText
from marshal_core.authoring.subjects import SubjectSwap
from marshal_core.model.findings import Resolution
from marshal_core.model.messages import Message, first_few, listed
from marshal_core.model.procedures import Basis, Choice, Step, StepKind
from marshal_core.model.slips import SlipKind


def remedy(ours: ProcedureText, suspicion: Suspicion) -> Resolution | None:
    match suspicion.remedy:
        case Insert(before, words) if words:
            at = _item(ours, before)
            line = Line(len(ours.places[before]) - 1 if before < len(ours) else 0, Step(text=words))
            label, added = (
                f"Insert “{words}” {_position(ours, before)}",
                ReplaceLines(ours.name, ours.digest, at, at, (line,)),
            )
            return Resolution(Message(label), (added,), None, f"This adds “{words}”{redrafting([ours])}")
        case Insert(before):
            return _insertion(ours, before, suspicion.precedents[0])
        case Move(rows, before):
            return _move(ours, rows, before)
        case Reword(start, end, words):
            old = ours.words[suspicion.row].text
            new, where = old[:start] + words + old[end:], step_name(ours, suspicion.row)
            is_value = suspicion.kind is SlipKind.VALUE
            label = (
                f"Change {old[start:end]} to {words} in {where}"
                if is_value
                else f"Add the sentence to {where}"
            )
            change = RetypeLine(ours.name, ours.digest, ours.items[suspicion.row], old, new)
            return Resolution(Message(label), (change,), None, f"It will read: “{new}”{redrafting([ours])}")
    return None


def _insertion(ours: ProcedureText, before: int, precedent: Citation) -> Resolution:
    theirs, rows = precedent
    # The lines keep their depth in relation to the step that follows them, or else to the one before.
    if before < len(ours) and rows.stop < len(theirs):
        by = len(ours.places[before]) - len(theirs.places[rows.stop])
    else:
        by = len(ours.places[before - 1]) - len(theirs.places[max(rows.start - 1, 0)])
    swap = SubjectSwap(ours.procedure, theirs.procedure)
    lines = shifted((Line(len(theirs.places[row]) - 1, _for_us(theirs.steps[row], swap)) for row in rows), by)
    at = _item(ours, before)
    change = ReplaceLines(
        ours.name, ours.digest, at, at, tuple(lines), lacking_parameters(ours, theirs, rows)
    )
    what = f"the {theirs.steps[rows.start].kind}" if all(map(theirs.is_alert, rows)) else "it"
    added = listed([f"“{swap.text(whole_text(theirs, row))}”" for row in rows])
    label = f"Insert {what if len(rows) == 1 else 'them'} {_position(ours, before)}"
    return Resolution(Message(label), (change,), None, f"This adds {added}{redrafting([ours])}")


def _for_us(step: Step, swap: SubjectSwap) -> Step:
    """A step that comes to name another thing loses its links to the old one, and is read afresh."""
    ours = swap.step(step := borrowed(step))
    if ours is step or not (step.links or step.condition):
        return ours
    kind = StepKind.TEXT if step.links else step.kind
    return structs.replace(ours, kind=kind, links=(), condition=None, basis=Basis.WORDS, unread=())


def _move(ours: ProcedureText, rows: range, before: int) -> Resolution | None:
    """A step takes what is nested under it along."""
    lines = flattened(ours.procedure.steps)
    moved = families(lines, range(ours.items[rows.start], ours.items[rows[-1]] + 1))
    at = _item(ours, before)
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
    # A warning that stays behind would then stand before another step.
    parted = [row for row in (rows.start - 1, before - 1) if row >= 0 and ours.is_alert(row)]
    notes = "".join(f" A different step will follow {quoted(ours, row)}." for row in parted)
    what = listed([f"“{whole_text(ours, row)}”" for row in rows])
    place = _position(ours, before, "to ")
    if before > rows.stop and not any(map(ours.number, range(rows.stop, before))):
        place = f"after {step_name(ours, before - 1, briefly=True)}"  # It stays before the same step.
    label = f"Move {step_name(ours, rows.start)} {place}"
    return Resolution(Message(label), (change,), None, f"This moves {what}{notes}{redrafting([ours])}")


def _item(ours: ProcedureText, row: int) -> int:
    return ours.items[row] if row < len(ours) else len(ours.said)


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
