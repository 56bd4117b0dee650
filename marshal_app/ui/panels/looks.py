"""How the ontology's things look wherever they are listed."""

from __future__ import annotations

from marshal_app.ui.session.session import Session
from marshal_app.ui.widgets.cells import Cell
from marshal_core.model.findings import FindingKind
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
    FindingKind.SUPERCATEGORY: "tree-structure",
    FindingKind.INCONSISTENT: "warning",
    FindingKind.INCOMPLETE: "puzzle-piece",
    FindingKind.DUPLICATE: "copy",
    FindingKind.CONSTRAINT: "prohibit",
    FindingKind.SPLIT: "git-fork",
    FindingKind.NEW_TERM: "sparkle",
    FindingKind.DRIFT: "wind",
}
# These are plain facts. Only their fixes are guesses.
CERTAIN = (FindingKind.UNCATEGORISED, FindingKind.NEW_TERM)


def name_cell(session: Session, kind: Kind, name: str) -> Cell:
    ref = Ref(kind, name)
    return Cell(session.names.title(ref), SYMBOLS[kind], flags=session.queue.flags(ref))


def filing(session: Session, instance: str) -> str:
    """An instance's categories, in words."""
    titles = map(session.names[Kind.CATEGORY].title, session.ontology.instances.get(instance, ()))
    return ", ".join(titles) or "No category"
