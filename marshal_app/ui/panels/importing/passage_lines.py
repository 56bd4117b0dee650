"""The lines that show a file as its author wrote it, and as Marshal would keep it."""

from __future__ import annotations

import re

from marshal_app.ui.panels.importing.passage_view import Line
from marshal_app.ui.panels.procedures.looks import KINDS, remark_label
from marshal_app.ui.widgets.theme import Tone
from marshal_core.formats.documents import Excerpt, Role
from marshal_core.formats.files import read_start
from marshal_core.model.ontology import Ontology
from marshal_core.model.procedures import NOTICES, Place, Procedure, Step, StepKind, numbers, outline
from marshal_core.text.wording import duration_text, is_heading, step_text, term_text
from marshal_core.workspace import BPMN_SUFFIXES, ImportedFile

_TITLE, _HEADING = "font-size: large; font-weight: 600", "font-weight: 600"
_CODE = "font-family: Consolas, Menlo, monospace; font-size: small"
_TAG_TONES = {Role.STEP: Tone.ACCENT, Role.CAUTION: Tone.WARN, Role.WARNING: Tone.BAD}
_MOST_BYTES = 200_000


def original_lines(file: ImportedFile) -> list[Line]:
    """A document's passages. Of another file, what was left out, and its text if people write that."""
    if file.document:
        return [_excerpt_line(excerpt) for excerpt in file.document.original]
    lines = [Line(Step(text=remark), symbol="eye-slash", tint=Tone.BAD) for remark in file.left_out]
    if file.source.suffix.lower() not in (*BPMN_SUFFIXES, ".jsonl"):
        parts = re.split(r"\n\s*\n", read_start(file.source, _MOST_BYTES).replace("\r", ""))
        lines += [Line(Step(text=part.rstrip()), look=_CODE) for part in parts]
    return lines


def _excerpt_line(excerpt: Excerpt) -> Line:
    role = excerpt.role
    look = {Role.TITLE: _TITLE, Role.CODE: _CODE}.get(role, _HEADING if excerpt.heading else "")
    line = Line(excerpt.content, excerpt.marker, depth=excerpt.depth, look=look, notice=excerpt.notice)
    if role is Role.LEFT_OUT:
        return line._replace(tag=role_name(role), tone=Tone.MUTED, tint=Tone.BAD)
    if excerpt.notice:
        return line._replace(tag=f"{role_name(role)}?", tint=Tone.WARN)
    return line._replace(tag=role_name(role), tag_tone=_TAG_TONES.get(role, Tone.MUTED))


def role_name(role: Role) -> str:
    return role.value.capitalize()


def result_lines(ontology: Ontology, file: ImportedFile) -> tuple[list[Line], dict[Place, int]]:
    """The lines of a file's procedures, and which line each place of the last one has."""
    lines, rows = list[Line](), dict[Place, int]()
    for name, procedure in file.procedures.items():
        lines += _details(name, procedure)
        numbered = numbers(procedure.steps)
        for place, step in outline(procedure.steps):
            rows[place] = len(lines)
            lines.append(_step_line(ontology, step, numbered[place])._replace(depth=len(place) - 1))
    return lines, rows


def _details(name: str, procedure: Procedure) -> list[Line]:
    said = {"Number": procedure.number, "Owner": procedure.owner, "Purpose": procedure.purpose}
    return [
        Line(Step(text=procedure.title or name), look=_TITLE),
        *(Line(Step(text=text), label=label) for label, text in said.items() if text),
    ]


def _step_line(ontology: Ontology, step: Step, number: str) -> Line:
    details = [term_text(ontology, name) for name in (step.actor, *step.tools) if name]
    details += [step.material.amount, step.material.part] if step.material else []
    details += [duration_text(step.seconds)] if step.seconds and not number else []
    look = KINDS[step.kind]
    content = step if step.text or not number else Step(text=step_text(ontology, step))
    line = Line(content, number, aside=" · ".join(filter(None, details)))
    if step.kind in NOTICES:
        tint = None if step.kind is StepKind.NOTE else look.tone  # A note's would look like the selection.
        return line._replace(symbol=look.symbol, tint=tint, label=remark_label(step, step.text))
    if step.kind is StepKind.MATERIAL:
        return line._replace(symbol=look.symbol)
    if step.kind is StepKind.PROSE:
        return line._replace(tone=Tone.MUTED)
    if step.kind is StepKind.CODE:
        return line._replace(look=_CODE)
    return line._replace(look=_HEADING) if is_heading(step) else line
