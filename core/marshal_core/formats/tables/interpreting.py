"""From cells to values, under the conventions that the sheets prove or the user names."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Generic

from marshal_core.formats.tables import values
from marshal_core.formats.tables.mapping import Content, Role, Vocabulary
from marshal_core.formats.tables.matching import loose
from marshal_core.formats.tables.sheet import Cell, text_of
from marshal_core.formats.tables.statements import Statement
from marshal_core.formats.tables.values import Convention, DateOrder, DecimalMark
from marshal_core.model.facts import NUMBER, Literal

# A sheet, and a predicate in it.
Group = tuple[str, str]


class CellError(Exception):
    """A cell cannot be taken as it stands. `option` would settle it."""

    def __init__(self, message: str, option: str = "") -> None:
        super().__init__(message)
        self.option = option


class Interpreter:
    """Reads the last cell of each fact in the light of all the others in its column."""

    def __init__(
        self,
        vocabulary: Vocabulary,
        statements: Sequence[Statement],
        decimal: DecimalMark | None,
        dates: DateOrder | None,
    ) -> None:
        cells: dict[Group, list[Cell]] = defaultdict(list)
        self._contents: dict[Group, Content] = {}
        for statement in statements:
            if statement.column.role is Role.FACT:
                cells[_group(statement)] += statement.cells[-1:]
                if statement.column.content:
                    self._contents[_group(statement)] = statement.column.content
        named = {loose(s.subject) for s in statements if s.column.role is Role.NAME}
        for group in cells.keys() - self._contents.keys():
            content = vocabulary.content(group[1], cells[group], named)
            self._contents[group] = content if cells[group] or content is not Content.TEXT else Content.TICK

        def texts(content: Content) -> dict[Group, set[str]]:
            groups = (group for group in cells if self._contents[group] is content)
            return {group: {cell for cell in cells[group] if isinstance(cell, str)} for group in groups}

        self._numbers = _Notation(values.number_readings, texts(Content.NUMBER), decimal)
        self._dates = _Notation(values.date_readings, texts(Content.DATE), dates)

    def content(self, statement: Statement) -> Content:
        return self._contents[_group(statement)]

    def literal(self, statement: Statement) -> Literal:
        cell, content = statement.cells[-1], self.content(statement)
        text = text_of(cell)
        if content is Content.TEXT:
            return Literal(text)
        wanted = (NUMBER,) if content is Content.NUMBER else (values.DATE, values.DATE_TIME)
        if isinstance(cell, Literal) and cell.type in wanted:
            return cell
        notation = self._numbers if content is Content.NUMBER else self._dates
        match sorted(notation.meanings(_group(statement), text), key=str):
            case [only]:
                return only
            case [one, other] if content is Content.NUMBER:
                raise CellError(
                    f"“{text}” may be {one.text} or {other.text}. Say which is the decimal mark.", "decimal"
                )
            case [one, other]:
                raise CellError(
                    f"“{text}” may be {one.text} or {other.text}. Say which comes first, day or month.",
                    "dates",
                )
        raise CellError(f"“{text}” is not a {content}. Correct it, or import the column as text.")

    def ticked(self, statement: Statement) -> bool:
        text = text_of(statement.cells[-1]) if statement.cells else "yes"
        if (tick := (values.TICKS | {"1": True, "0": False}).get(text.lower())) is None:
            raise CellError(f"“{text}” is neither yes nor no. Correct it, or import the column as text.")
        return tick


class _Notation(Generic[Convention]):
    """Settles a two-way value by the user's word, or its own column's other cells, or the whole sheet's."""

    def __init__(
        self,
        readings: Callable[[str], dict[Convention, Literal]],
        texts: dict[Group, set[str]],
        chosen: Convention | None,
    ) -> None:
        self._readings: Callable[[str], dict[Convention, Literal]] = readings
        by_sheet: dict[str, set[str]] = defaultdict(set)
        for (sheet, _), column in texts.items():
            by_sheet[sheet] |= column
        overall = {sheet: values.convention(cells, readings) for sheet, cells in by_sheet.items()}
        self._conventions: dict[Group, Convention | None] = {
            group: chosen or values.convention(column, readings) or overall[group[0]]
            for group, column in texts.items()
        }

    def meanings(self, group: Group, text: str) -> set[Literal]:
        readings, convention = self._readings(text), self._conventions[group]
        return {readings[convention]} if convention and convention in readings else set(readings.values())


def _group(statement: Statement) -> Group:
    return statement.place.sheet, statement.column.predicate
