"""What words can link or refer to: choosing it, naming it and going there."""

from __future__ import annotations

from typing import NamedTuple

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QWidget

from marshal_app.ui.panels.procedures.looks import KINDS
from marshal_app.ui.session.selection import Caret
from marshal_app.ui.session.session import Session
from marshal_app.ui.widgets.cells import Cell
from marshal_app.ui.widgets.completion import SearchList
from marshal_app.ui.widgets.dialogs import Form
from marshal_app.ui.widgets.text import shortened
from marshal_core.authoring.parts import web_target
from marshal_core.model.errors import ChangeError
from marshal_core.model.names import Kind, Ref
from marshal_core.model.ontology import Ontology
from marshal_core.model.procedures import CONTENT, Place, Procedure, StepKind, numbers, outline
from marshal_core.model.references import CAPTIONED
from marshal_core.model.spans import Target, TargetKind
from marshal_core.text.name_index import matches
from marshal_core.text.wording import display

_MOST_PROCEDURES = 50
_GONE = "What this referred to is gone."


class Offer(NamedTuple):
    """A line in the list of targets: a place in this procedure, or a target outside it."""

    cell: Cell
    target: Place | Target


def target_title(ontology: Ontology, procedure: Procedure, target: Target) -> str:
    if target.kind is TargetKind.URL:
        return target.name
    if target.kind is TargetKind.PROCEDURE:
        known = target.name in ontology.procedures
        return display(ontology, Ref(Kind.PROCEDURE, target.name)) if known else _GONE
    place = _anchored(procedure, target)
    return shortened(procedure.step(place).text, 200) if place else _GONE


def go_to(session: Session, name: str, target: Target) -> None:
    """Follow a link or a reference of a procedure."""
    if target.kind is TargetKind.URL:
        if not ((web := web_target(target.name)) and QDesktopServices.openUrl(QUrl(web.name))):
            session.warned.emit(f"“{target.name}” was not opened. Marshal opens web and mail addresses only.")
    elif target.kind is TargetKind.PROCEDURE and target.name in session.ontology.procedures:
        session.reveal(Caret(target.name))
    elif place := _anchored(session.ontology.procedures[name], target):
        session.reveal(Caret(name, place))
    else:
        session.warned.emit(_GONE)


def choose_target(parent: QWidget, session: Session, caret: Caret, text: str = "") -> Offer | None:
    """Ask what the words at a caret should refer to. The search begins with `text`."""
    procedures, named = session.ontology.procedures, session.checks.named
    steps, headers = procedures[caret.procedure].steps, procedures.headers()
    numbered = numbers(steps)
    own = [
        Offer(
            Cell(f"{numbered[at]}  {session.checks.worded(step)}".strip(), look.symbol, aside=look.title), at
        )
        for at, step in outline(steps)
        if at != caret.place
        and (step.kind in CAPTIONED or (step.kind not in CONTENT and (step.text or step.links)))
        for look in [KINDS[step.kind]]
    ]

    def other(name: str) -> Offer:
        title = named(name, Kind.PROCEDURE)  # which becomes the link's words
        aside = headers[name].number or ("Procedure" if session.titles(name) == title else name)
        cell = Cell(title, KINDS[StepKind.CALL].symbol, aside=aside)
        return Offer(cell, Target(TargetKind.PROCEDURE, name))

    def find(query: str) -> list[Offer]:
        if web := web_target(query):
            return [Offer(Cell(web.name, "link", aside="Link"), web)]
        here = [offer for offer in own if matches(query, f"{offer.cell.aside} {offer.cell.text}")]
        others = (n for n, p in headers.items() if matches(query, f"{p.number} {p.title or n}"))
        return [*here, *map(other, sorted(set(others) - {caret.procedure})[:_MOST_PROCEDURES])]

    form, chosen = Form(parent, "Link or refer to", "Insert", 600), list[Offer]()
    finder = SearchList("Find a step, a figure or a procedure, or paste an address", find, lambda o: o.cell)
    finder.search.setText(text)
    finder.search.selectAll()
    finder.list.opened.connect(form.accept)

    def take() -> None:
        if not (offer := finder.list.current()):
            raise ChangeError("Choose from the list, or give an address that begins with https:// or www.")
        chosen.append(offer)

    form.resize(600, 440)
    return chosen[0] if form.ask((finder, 1), commit=take) else None


def _anchored(procedure: Procedure, target: Target) -> Place | None:
    anchor = target.name if target.kind is TargetKind.ANCHOR else None
    return next((place for place, step in outline(procedure.steps) if step.anchor == anchor), None)
