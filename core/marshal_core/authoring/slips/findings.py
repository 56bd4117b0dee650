"""Suspected slips as findings: a sentence, the precedents and the fix."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator

from marshal_core.authoring.slips.quoting import named_and_quoted, quotation, quoted, shortened, step_name
from marshal_core.authoring.slips.remedies import remedy
from marshal_core.authoring.slips.suspicions import Insert, Move, Reword, Suspicion, Swap
from marshal_core.authoring.slips.texts import ProcedureText
from marshal_core.authoring.subjects import SubjectSwap
from marshal_core.model.findings import Finding, FindingKind
from marshal_core.model.messages import Message, counted
from marshal_core.model.names import Kind, Ref
from marshal_core.model.records import short_digest
from marshal_core.model.slips import Quotation, Slip, SlipKind
from marshal_core.text.grammar import capitalised

MOST_QUOTED = 3
_SUREST = 0.98  # a habit is not a law


def slip_findings(ours: ProcedureText, suspicions: Iterable[Suspicion]) -> Iterator[Finding]:
    keys = Counter[tuple[str, ...]]()
    for suspicion in suspicions:
        row, fix = suspicion.row, remedy(ours, suspicion)
        keys[key := _key(ours, suspicion)] += 1
        at = ours.places[row], ours.items[row] + 1, ours.words[row].text
        slip = Slip(suspicion.kind, *at, *_sentences(ours, suspicion))
        yield Finding(
            FindingKind.SLIP,
            (Ref(Kind.PROCEDURE, ours.name),),
            round(min(suspicion.odds / (1 + suspicion.odds), _SUREST), 4),
            Message(f"{ours.title}: {slip.sentence}"),
            resolutions=(fix,) if fix else (),
            key=short_digest((key, keys[key])),
            slip=slip,
            quotations=tuple(_quotations(ours, suspicion)),
        )


def _key(ours: ProcedureText, suspicion: Suspicion) -> tuple[str, ...]:
    """The words at the place, so that a dismissal outlasts any edit elsewhere."""
    row = suspicion.row
    first = row if isinstance(suspicion.remedy, Reword) else max(row - 1, 0)
    return suspicion.kind.value, *(
        " ".join(words.text.lower().split()) for words in ours.words[first : row + 1]
    )


def _sentences(ours: ProcedureText, suspicion: Suspicion) -> tuple[str, str]:
    """The claim and its support."""
    here, cue = step_name(ours, suspicion.row), step_name(ours, suspicion.cue or 0)
    if suspicion.kind is SlipKind.UNMADE and isinstance(suspicion.remedy, Move):
        return f"{capitalised(cue)} uses the {suspicion.thing} before {here} makes it.", ""
    (theirs, rows), count, against = suspicion.precedents[0], len(suspicion.precedents), suspicion.against
    who = f"“{theirs.title}”" if count == 1 else counted(count, "other procedure")
    but = f", though {against} {'does' if against == 1 else 'do'} not" if against else ""
    have, use, undo = ("has", "uses", "undoes") if count == 1 else ("have", "use", "undo")
    match suspicion.kind, suspicion.remedy:
        case SlipKind.UNCLOSED, _:
            return (
                f"{capitalised(cue)} says {quoted(ours, suspicion.cue or 0)}, and no later step undoes that.",
                f"{who} {undo} such a step{but}, as with {quoted(theirs, rows.start)}.",
            )
        case SlipKind.UNMADE, _:
            return (
                f"{capitalised(cue)} uses the {suspicion.thing}, and no step makes it.",
                f"{who} {have} {quoted(theirs, rows.start)} first{but}.",
            )
        case SlipKind.VALUE, Reword(start, end, words):
            text, _, _, amounts = ours.words[suspicion.row]
            amount = next(each for each in amounts if each.start == start)
            unit = text[end : amount.stop].rstrip()
            if any(map(str.isdigit, unit)):  # The others need not have the rest of a range or a tolerance.
                unit = f" {amount.spelling}"
            return (
                f"{capitalised(here)} has {text[start:end]}{unit}, where {who} {use} {words}{unit}{but}.",
                "",
            )
        case _, Reword(_, _, words):
            return (
                f"{capitalised(here)} lacks {shortened(words)}.",
                f"{who} {have} that in the same step{but}.",
            )
        case _, Move(moved, before):
            way, past = ("late", before) if before < moved.start else ("early", before - 1)
            past = past if suspicion.cue is None else suspicion.cue
            side = "before" if way == "late" else "after"
            # A habit is of any steps with the same verb and thing.
            order = f"it {side}" if suspicion.cue is None else f"such a step {side} one like"
            return (
                f"{capitalised(named_and_quoted(ours, moved.start))}, may come too {way}.",
                f"{who} {have} {order} {quoted(ours, past)}{but}.",
            )
        case _, Swap(first, second):
            one, other = named_and_quoted(ours, first.start), named_and_quoted(ours, second.start)
            return (
                f"{capitalised(one)}, and {other}, may have changed places.",
                f"{who} {have} them the other way round{but}.",
            )
        case _:
            at_end = suspicion.remedy == Insert(len(ours))
            main = next((row for row in rows if not theirs.is_alert(row)), rows.start)
            what = f"The {theirs.steps[main].kind} " if theirs.is_alert(main) else ""
            more = f", with {len(rows) - 1} more," if len(rows) > 1 else ""
            there = "there" if suspicion.cue is None else f"before one like {quoted(ours, suspicion.cue)}"
            words = SubjectSwap(ours.procedure, theirs.procedure).text(theirs.words[main].text)
            where = "at the end" if at_end else f"before {here}"
            return (
                f"{what}{shortened(words)}{more} may be missing {where}.",
                f"{who} {have} such a step {there}{but}.",
            )


def _quotations(ours: ProcedureText, suspicion: Suspicion) -> Iterator[Quotation]:
    """The steps in question, and then those of the first precedents."""
    cues = [] if suspicion.cue is None else [suspicion.cue]
    match suspicion.remedy:
        case Insert(before):
            yield quotation(ours, cues, before)
        case Move(rows, before):
            yield quotation(ours, rows, before)
        case Swap(first, second):
            yield quotation(ours, [*first, *second])
        case _:
            yield quotation(ours, [suspicion.row])
    yield from (quotation(*precedent) for precedent in suspicion.precedents[:MOST_QUOTED])
