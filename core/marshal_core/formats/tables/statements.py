"""What the rows of a mapped sheet say, whether a row is an instance or a fact."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from marshal_core.formats.tables import headings, values
from marshal_core.formats.tables.mapping import Column, Mapping, Role
from marshal_core.formats.tables.matching import loose
from marshal_core.formats.tables.sheet import Cell, Row, Sheet, text_of


class Place(NamedTuple):
    sheet: str
    row: int
    column: str = ""

    def __str__(self) -> str:
        return f"{self.sheet}, row {self.row}" + (f", {self.column}" if self.column else "")


class Problem(NamedTuple):
    """Why a row or a cell is left out. `option` names the field of `Options` that would settle it."""

    place: Place
    message: str
    option: str = ""

    def __str__(self) -> str:
        return f"{self.place}: {self.message}"


class Statement(NamedTuple):
    """One thing that a row says of its subject. With the role NAME, only that it exists."""

    place: Place
    subject: str
    column: Column
    cells: tuple[Cell, ...] = ()


def read_statements(sheet: Sheet, mapping: Mapping) -> Iterator[Statement | Problem]:
    roles = [column.role for column in mapping]
    if fault := _mapping_fault(sheet, mapping):
        yield Problem(Place(sheet.name, sheet.header_row), fault)
        return
    if sheet.next_table:
        message = "Another table starts here, with other headings. Move it to a sheet or a file of its own."
        yield Problem(Place(sheet.name, sheet.next_table), message)
    name = roles.index(Role.NAME)
    titles = [sheet.title(at) for at in range(len(mapping))]
    plain = [
        at for at, role in enumerate(roles) if role in (Role.CATEGORY, Role.LABEL, Role.DEFINITION, Role.FACT)
    ]
    for row in sheet.rows:
        place, subject = Place(sheet.name, row.number), text_of(row.cells[name])
        if row.overflow:
            extra = text_of(row.overflow[0])
            yield Problem(
                place,
                f"“{extra}” lies beyond the last heading. "
                "Put quotes around a cell that has the separator in it, or add a heading.",
            )
        elif values.is_placeholder(subject) or values.is_formula_error(subject):
            if any(cell for cell, role in zip(row.cells, roles, strict=True) if role is not Role.IGNORE):
                yield Problem(
                    place, f"The row has no name under “{titles[name]}”. Fill it in, or delete the row."
                )
        else:
            yield Statement(Place(sheet.name, row.number, titles[name]), subject, mapping[name])
            for at in plain:
                if not values.is_placeholder(text_of(cell := row.cells[at])):
                    yield Statement(Place(sheet.name, row.number, titles[at]), subject, mapping[at], (cell,))
            if Role.PREDICATE in roles:
                yield from _fact_in_row(place, subject, row, mapping)


def _fact_in_row(place: Place, subject: str, row: Row, mapping: Mapping) -> Iterator[Statement | Problem]:
    paired = list(zip(row.cells, mapping, strict=True))
    predicate = next(text_of(cell) for cell, column in paired if column.role is Role.PREDICATE)
    objects = tuple(
        c for c, column in paired if column.role is Role.OBJECT and not values.is_placeholder(text_of(c))
    )
    key = loose(predicate)
    if not key:
        if objects:
            yield Problem(place, "The row has no predicate. Fill it in.")
    elif key == "a" or key in headings.CATEGORY:
        yield from (Statement(place, subject, Column(Role.CATEGORY), (cell,)) for cell in objects)
    elif key in headings.DEFINITION or key in ("label", "rdfslabel"):
        role = Role.DEFINITION if key in headings.DEFINITION else Role.LABEL
        yield from (Statement(place, subject, Column(role), (cell,)) for cell in objects)
    else:
        yield Statement(place._replace(column=predicate), subject, Column(Role.FACT, predicate), objects)


def _mapping_fault(sheet: Sheet, mapping: Mapping) -> str | None:
    roles = [column.role for column in mapping]
    if roles.count(Role.NAME) != 1:
        return "Exactly one column must hold the names. Give it the heading “name”, or that role."
    if roles.count(Role.PREDICATE) > 1 or (Role.OBJECT in roles and Role.PREDICATE not in roles):
        return "A table of facts needs exactly one column of predicates."
    for at, column in enumerate(mapping):
        if column.role is Role.FACT and not column.predicate.strip():
            return f"The facts under “{sheet.title(at)}” need a predicate."
    return None
