"""The two fixes for copies of a passage that differ: one wording for all, or one called procedure.

Each spells out what changes in the steps. Neither is offered where it would lose what that cannot show.
"""

from __future__ import annotations

import textwrap
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from difflib import SequenceMatcher

from marshal_core.authoring.lines import BLANK, Line, flattened, nested
from marshal_core.authoring.slips.quoting import whole_text
from marshal_core.authoring.slips.remedies import borrowed, lacking_parameters, parameters_of, redrafting
from marshal_core.authoring.slips.revising import AddProcedure, ReplaceLines
from marshal_core.authoring.slips.suspicions import Citation
from marshal_core.authoring.slips.texts import ProcedureText
from marshal_core.model.findings import Resolution
from marshal_core.model.messages import Message, counted, first_few
from marshal_core.model.names import free_name, plain_name
from marshal_core.model.procedures import Link, Procedure, Step, StepKind

_LONGEST_TITLE = 48  # of the words that it takes from the first step

_Aspect = Callable[[ProcedureText, int], object]


def _words(text: ProcedureText, row: int) -> tuple[bool, str]:
    return text.is_alert(row), text.words[row].text


def differences(old: Citation, new: Citation, aspect: _Aspect = _words) -> list[tuple[range, range]]:
    """The rows of the one that are not as in the other, with the other's in their place."""
    one, other = ([aspect(text, row) for row in rows] for text, rows in (old, new))
    changes = SequenceMatcher(None, one, other, autojunk=False).get_opcodes()
    return [(old.rows[a:b], new.rows[c:d]) for how, a, b, c, d in changes if how != "equal"]


def aligning(copies: Sequence[Citation], model: Citation) -> Resolution | None:
    """The fix that words the copies as one of them. Steps that have its words already stay as they are."""
    others, changes = [copy for copy in copies if copy.wording != model.wording], []
    for copy in others:
        text, items = copy.text, _items(copy)
        lines: list[Line | int] = list(items)
        for old, new in reversed(differences(copy, model)):
            if _loses(Citation(text, old), Citation(model.text, new)):
                return None
            for row in reversed(old):
                del lines[text.items[row] - items.start]
            at = text.item(old.start) - items.start
            lines[at:at] = _lines(model, new, text.depth(copy.rows.start))
        changes.append(_replacing(copy, lines, model))
    label = f"Bring {counted(len(others), 'copy')} into line with “{model.text.title}”"
    return Resolution(Message(label), tuple(changes), None, _consequence(model, others, _words))


def calling(copies: Sequence[Citation], names: Collection[str]) -> Resolution | None:
    """The fix that makes each copy a call of a new procedure, with the steps of the first."""
    model = copies[0]
    if any(_loses(copy, model) or _is_tied_to_its_place(copy) for copy in copies):
        return None
    opening = model.text.words[model.rows.start].text
    title = f"Shared steps: {textwrap.shorten(opening, _LONGEST_TITLE, placeholder='…')}"
    name = free_name(plain_name(title.lower()), {each.lower() for each in names})
    parameters = parameters_of(*model)
    shared = Procedure(title, parameters=parameters, steps=nested(_lines(model, model.rows, 0)))
    call = Step(StepKind.CALL, links=(Link(name, tuple(each.name for each in parameters)),))
    changes = [_replacing(copy, [Line(copy.text.depth(copy.rows.start), call)], model) for copy in copies]
    said = f"Each copy becomes a call of a new procedure, “{title}”, with the steps of “{model.text.title}”."
    return Resolution(
        Message("Make them one called procedure"),
        (AddProcedure(name, shared), *changes),
        None,
        f"{said}\n{_consequence(model, copies, whole_text)}",
    )


def _loses(old: Citation, new: Citation) -> bool:
    """Whether the old rows have an anchor or a waiver, or a picture that the new ones lack."""
    pictures = {picture for row in new.rows for picture in new.text.steps[row].pictures}
    steps = (old.text.steps[row] for row in old.rows)
    return any(step.anchor or step.waivers or not pictures.issuperset(step.pictures) for step in steps)


def _is_tied_to_its_place(copy: Citation) -> bool:
    """Whether it refers to something, or has a passage with no words, such as a table with no caption."""
    text, items = copy.text, _items(copy)
    steps = (line.step for line in flattened(text.procedure.steps)[items.start : items.stop])
    return any(
        any(span.target for span in step.spans) or not (text.said[item].text.strip() or step == BLANK.step)
        for item, step in zip(items, steps, strict=True)
    )


def _items(copy: Citation) -> range:
    """The passages that a copy spans, with those between its rows that have no words."""
    return range(copy.text.items[copy.rows[0]], copy.text.items[copy.rows[-1]] + 1)


def _lines(model: Citation, rows: range, depth: int) -> list[Line]:
    """Some rows of a passage, for one whose outermost steps have this depth."""
    text, top = model.text, model.text.depth(model.rows.start)
    return [Line(text.depth(row) - top + depth, borrowed(text.steps[row])) for row in rows]


def _replacing(copy: Citation, lines: Iterable[Line | int], model: Citation) -> ReplaceLines:
    text, items = copy.text, _items(copy)
    parameters = lacking_parameters(text, *model)
    return ReplaceLines(text.name, text.digest, items.start, items.stop, tuple(lines), parameters)


def _consequence(model: Citation, copies: Sequence[Citation], aspect: _Aspect) -> str:
    """Every step that changes, in full, with the procedures that it changes in."""
    changes: dict[str, list[str]] = defaultdict(list)
    for copy in copies:
        for old, new in differences(copy, model, aspect):
            change = _change(Citation(copy.text, old), Citation(model.text, new))
            changes[change].append(f"“{copy.text.title}”")
    lines = [f"In {first_few(titles)}: {change}" for change, titles in changes.items()]
    return "\n".join(lines) + redrafting([copy.text for copy in copies])


def _change(old: Citation, new: Citation) -> str:
    was, now = (" ".join(f"“{whole_text(text, row)}”" for row in rows) for text, rows in (old, new))
    if was and now:
        return f"{was} becomes {now}"
    return f"{was} is removed" if was else f"{now} is added"
