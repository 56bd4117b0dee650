"""Choosing a template, beside an outline of what it holds."""

from __future__ import annotations

from PySide6.QtWidgets import QWidget

from marshal_app.ui.panels.procedures.looks import KINDS
from marshal_app.ui.session.session import Session
from marshal_app.ui.widgets.cells import Cell
from marshal_app.ui.widgets.controls import boxed, row
from marshal_app.ui.widgets.dialogs import Form
from marshal_app.ui.widgets.rows import Column, Rows, listing, relist
from marshal_app.ui.widgets.text import Paragraph
from marshal_app.ui.widgets.theme import Tone
from marshal_core.authoring.templates import BUILT_IN, FOLDER, own_templates, started_from
from marshal_core.model.procedures import Place, Procedure, Step, full_text, outline

_ABOUT = f"Any procedure in the folder “{FOLDER}” is a template of this workspace."


def choose_template(parent: QWidget, session: Session) -> Procedure | None:
    """The draft that begins from the template that the user chooses."""
    templates = [*own_templates(session.ontology), *BUILT_IN]

    def cell(index: int) -> Cell:
        template = templates[index]
        symbol = "file-text" if template in BUILT_IN else "folder-simple"
        return Cell(template.title or "Untitled", symbol, detail=template.purpose or "This workspace's own")

    form, contents = Form(parent, "Start from a template", "Use it", 720), listing("Its contents", [])
    names: Rows[int] = Rows("Templates", Column("", cell), lines=2)
    names.chosen.connect(
        lambda: relist(contents, [_line(*each) for each in outline(templates[names.current() or 0].steps)])
    )
    names.opened.connect(form.accept)
    names.show_rows(range(len(templates)))
    names.selectRow(0)
    form.resize(820, 520)
    lists, chosen = row((boxed(names), 3), (boxed(contents), 2)), list[Procedure]()
    form.ask(
        (lists, 1), Paragraph(_ABOUT, "muted"), commit=lambda: chosen.append(templates[names.current() or 0])
    )
    return started_from(chosen[0]) if chosen else None


def _line(place: Place, step: Step) -> Cell:
    look, text = KINDS[step.kind], full_text(step).partition("\n")[0]
    return Cell(text or look.title, look.symbol, Tone.TEXT if step.text else Tone.MUTED, depth=len(place) - 1)
