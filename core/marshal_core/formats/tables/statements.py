"""What each row of a mapped sheet says, cell by cell."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from marshal_core.formats.tables import headings, values
from marshal_core.formats.tables.mapping import ColumnMapping, ColumnRole, SheetMapping
from marshal_core.formats.tables.names import loose
from marshal_core.formats.tables.sheet import Cell, Sheet, SheetRow, text_of

_OF_FACT_TABLES = (ColumnRole.PREDICATE, ColumnRole.OBJECT)
_OF_INSTANCES = (ColumnRole.CATEGORY, ColumnRole.FACT, *_OF_FACT_TABLES)


class CellAddress(NamedTuple):
    """Where in the sheets something is said."""

    sheet: str
    row: int
    column: str = ""

    def __str__(self) -> str:
        return f"{self.sheet}, row {self.row}" + (f", {self.column}" if self.column else "")


class Problem(NamedTuple):
    """Why a row or a cell is left out. `option` names the field of `Options` that would decide it."""

    place: CellAddress
    message: str
    option: str = ""

    def __str__(self) -> str:
        return f"{self.place}: {self.message}"


class CellStatement(NamedTuple):
    """One thing that a row says of its subject."""

    place: CellAddress
    column: ColumnMapping
    cells: tuple[Cell, ...]


class RowStatements(NamedTuple):
    """A row's subject as it is written, with that cell's place, and what the row says of it."""

    place: CellAddress
    subject: str
    statements: list[CellStatement]


def read_statements(sheet: Sheet, mapping: SheetMapping) -> Iterator[RowStatements | Problem]:
    """What each row of a sheet says, or why it cannot be taken."""
    roles = [column.role for column in mapping]
    if fault := _mapping_fault(sheet, mapping):
        yield Problem(CellAddress(sheet.name, sheet.header_row), fault)
        return
    if sheet.next_table:
        message = "Another table starts here, with other headings. Move it to a sheet or a file of its own."
        yield Problem(CellAddress(sheet.name, sheet.next_table), message)
    name = roles.index(ColumnRole.NAME)
    titles = [sheet.title(at) for at in range(len(mapping))]
    unsaid = (ColumnRole.NAME, ColumnRole.IGNORE, *_OF_FACT_TABLES)
    plain = [at for at, role in enumerate(roles) if role not in unsaid]
    for row in sheet.rows:
        place, subject = CellAddress(sheet.name, row.number), text_of(row.cells[name])
        if row.overflow:
            extra = text_of(row.overflow[0])
            yield Problem(
                place,
                f"“{extra}” lies beyond the last heading. "
                "Put quotes around a cell that has the separator in it, or add a heading.",
            )
        elif values.is_placeholder(subject) or values.is_formula_error(subject):
            if any(
                cell for cell, role in zip(row.cells, roles, strict=True) if role is not ColumnRole.IGNORE
            ):
                yield Problem(
                    place, f"The row has no name under “{titles[name]}”. Fill it in, or delete the row."
                )
        else:
            said = [
                CellStatement(CellAddress(sheet.name, row.number, titles[at]), mapping[at], (row.cells[at],))
                for at in plain
                if not values.is_placeholder(text_of(row.cells[at]))
            ]
            if ColumnRole.PREDICATE in roles:
                for fact in _fact_in_row(place, row, mapping):
                    if isinstance(fact, Problem):
                        yield fact
                    else:
                        said.append(fact)
            yield RowStatements(CellAddress(sheet.name, row.number, titles[name]), subject, said)


def _fact_in_row(
    place: CellAddress, row: SheetRow, mapping: SheetMapping
) -> Iterator[CellStatement | Problem]:
    paired = list(zip(row.cells, mapping, strict=True))
    predicate = next(text_of(cell) for cell, column in paired if column.role is ColumnRole.PREDICATE)
    objects = tuple(
        c
        for c, column in paired
        if column.role is ColumnRole.OBJECT and not values.is_placeholder(text_of(c))
    )
    key = loose(predicate)
    if not key:
        if objects:
            yield Problem(place, "The row has no predicate. Fill it in.")
    elif key == "a" or key in headings.CATEGORY:
        yield from (CellStatement(place, ColumnMapping(ColumnRole.CATEGORY), (cell,)) for cell in objects)
    elif key in headings.DEFINITION or key in ("label", "rdfslabel"):
        role = ColumnRole.DEFINITION if key in headings.DEFINITION else ColumnRole.LABEL
        yield from (CellStatement(place, ColumnMapping(role), (cell,)) for cell in objects)
    else:
        yield CellStatement(
            place._replace(column=predicate), ColumnMapping(ColumnRole.FACT, predicate), objects
        )


def _mapping_fault(sheet: Sheet, mapping: SheetMapping) -> str | None:
    roles = [column.role for column in mapping]
    if roles.count(ColumnRole.NAME) != 1:
        return "Exactly one column must hold the names. Give it the heading “name”, or that role."
    if ColumnRole.PARENT in roles and any(role in _OF_INSTANCES for role in roles):
        return "With a column of parents, the rows are categories, which have no facts or categories."
    if roles.count(ColumnRole.PREDICATE) > 1 or (
        ColumnRole.OBJECT in roles and ColumnRole.PREDICATE not in roles
    ):
        return "A table of facts needs exactly one column of predicates."
    for at, column in enumerate(mapping):
        if column.role is ColumnRole.FACT and not column.predicate.strip():
            return f"The facts under “{sheet.title(at)}” need a predicate."
    return None
