"""A hierarchy as a term-and-parent sheet, which imports as the same categories."""

from __future__ import annotations

from marshal_core.formats.tables.writing import Workbook, add_table, csv_table, workbook
from marshal_core.model.names import Kind, Ref
from marshal_core.model.ontology import Ontology
from marshal_core.model.records import Note

_WIDTHS = {"Term": 32, "Parent": 32, "Label": 32, "Definition": 70, "Synonyms": 32}


def hierarchy_csv(ontology: Ontology) -> bytes:
    """The categories as a CSV table."""
    return csv_table(_WIDTHS, _rows(ontology))


def hierarchy_workbook(ontology: Ontology) -> bytes:
    """The categories as an Excel workbook."""

    def fill(book: Workbook) -> None:
        sheet = add_table(book, "Hierarchy", [*_WIDTHS], _rows(ontology), _WIDTHS)
        for column, width in enumerate(_WIDTHS.values()):  # for the terms that are typed into it
            sheet.set_column(column, column, width, book.add_format({"num_format": "@"}))

    return workbook(fill)


def _rows(ontology: Ontology) -> list[list[str]]:
    """Each category once, followed by its descendants. Those in a cycle have no top, and come last."""
    todo = sorted(ontology.categories, key=lambda name: (bool(ontology.categories[name]), name), reverse=True)
    rows: dict[str, list[str]] = {}
    while todo:
        if (name := todo.pop()) not in rows:
            note, parents = ontology.notes.get(Ref(Kind.CATEGORY, name), Note()), ontology.categories[name]
            rows[name] = [
                name,
                "; ".join(sorted(parents)),
                note.label,
                note.definition,
                "; ".join(note.synonyms),
            ]
            todo += sorted(ontology.children(name), reverse=True)
    return list(rows.values())
