"""How the ontology's names and findings look wherever they are listed."""

from __future__ import annotations

from functools import partial

from PySide6.QtWidgets import QWidget

from marshal_app.ui.session.session import Session
from marshal_app.ui.widgets.cells import Cell
from marshal_app.ui.widgets.controls import button, column, frame, row
from marshal_app.ui.widgets.text import Label, Paragraph
from marshal_app.ui.widgets.theme import XS, M, S
from marshal_core.model.findings import Finding, FindingKind
from marshal_core.model.names import Kind, Ref

SYMBOLS = {
    Kind.CATEGORY: "folder-simple",
    Kind.INSTANCE: "cube",
    Kind.PREDICATE: "link-simple",
    Kind.ACTION: "lightning",
    Kind.PROCEDURE: "list-numbers",
}

FINDING_SYMBOLS = {
    FindingKind.MISCATEGORISED: "shuffle",
    FindingKind.UNCATEGORISED: "circle-dashed",
    FindingKind.MISPLACED: "arrow-elbow-down-right",
    FindingKind.NEW_CATEGORY: "folder-simple-plus",
    FindingKind.SUPERCATEGORY: "tree-structure",
    FindingKind.INCONSISTENT: "warning",
    FindingKind.INCOMPLETE: "puzzle-piece",
    FindingKind.DUPLICATE: "copy",
    FindingKind.CONSTRAINT: "prohibit",
    FindingKind.DEPRECATED: "archive",
    FindingKind.LABEL: "tag",
    FindingKind.SPLIT: "git-fork",
    FindingKind.NEW_TERM: "sparkle",
    FindingKind.DRIFT: "wind",
    FindingKind.APPROVAL: "circle-wavy-warning",
    FindingKind.SLIP: "flag",
    FindingKind.COPIES: "git-diff",
}
# These are plain facts. Only their fixes are guesses.
CERTAIN = (FindingKind.UNCATEGORISED, FindingKind.NEW_TERM, FindingKind.APPROVAL)


def name_cell(session: Session, kind: Kind, name: str) -> Cell:
    """A name's cell in a list, with its icon and its open findings."""
    ref = Ref(kind, name)
    return Cell(session.names.title(ref), SYMBOLS[kind], flags=session.queue.flags(ref))


def filing(session: Session, instance: str) -> str:
    """An instance's categories, in words."""
    titles = map(session.names[Kind.CATEGORY].title, session.ontology.instances.get(instance, ()))
    return ", ".join(titles) or "No category"


def finding_card(session: Session, finding: Finding) -> QWidget:
    """A finding's kind and sentence, with a link to it in Review."""
    review = button("Review…", partial(session.reveal, finding.topic), "link")
    top = row(Label(finding.kind.heading, "warn"), None, review)
    return frame(column(top, Paragraph(session.names.spoken(finding.message)), gap=XS, margin=(M, S)), "card")
