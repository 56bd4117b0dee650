"""A hierarchy as a term-and-parent sheet, which imports as the same categories."""

from __future__ import annotations

import io

from marshal_core.formats.report import csv_table
from marshal_core.model.names import Kind, Ref
from marshal_core.model.ontology import Ontology
from marshal_core.model.records import Note

_WIDTHS = {"Term": 32, "Parent": 32, "Label": 32, "Definition": 70, "Synonyms": 32}


def hierarchy_csv(ontology: Ontology) -> bytes:
    """The categories as a CSV table."""
    return csv_table(_WIDTHS, _rows(ontology))


def hierarchy_workbook(ontology: Ontology) -> bytes:
    """The categories as an Excel workbook."""
    import xlsxwriter

    file, rows = io.BytesIO(), _rows(ontology)
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        sheet, text = book.add_worksheet("Hierarchy"), book.add_format({"num_format": "@"})
        heading = book.add_format({"bold": True, "bottom": 1})
        for column, width in enumerate(_WIDTHS.values()):
            sheet.set_column(column, column, width, text)
        for at, row in enumerate([[*_WIDTHS], *rows]):
            for column, cell in enumerate(row):
                if cell:
                    sheet.write_string(at, column, cell, text if at else heading)
        sheet.freeze_panes(1, 1)
        sheet.autofilter(0, 0, len(rows), len(_WIDTHS) - 1)
    return file.getvalue()


def _rows(ontology: Ontology) -> list[list[str]]:
    """Each category once, followed by its descendants. Those in a cycle have no top, and come last."""
    todo = sorted(ontology.categories, key=lambda name: (bool(ontology.categories[name]), name), reverse=True)
    rows: dict[str, list[str]] = {}
    while todo:
        if (name := todo.pop()) not in rows:
            note, parents = ontology.notes.get(Ref(Kind.CATEGORY, name), Note()), ontology.categories[name]
            cells = name, "; ".join(sorted(parents)), note.label, note.definition, "; ".join(note.synonyms)
            rows[name] = [cell.encode(errors="replace").decode() for cell in cells]
            todo += sorted(ontology.children(name), reverse=True)
    return list(rows.values())
