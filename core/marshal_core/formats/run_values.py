"""The values that runs have recorded, as CSV, or as an Excel workbook with a chart of each series."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from marshal_core.formats.tables.writing import Row, Workbook, add_table, csv_table, encodable, workbook
from marshal_core.model.procedures import Quantity
from marshal_core.model.runs import LogEntry, Run

MOST_CHARTS = 50
_WIDTHS = {"Procedure": 28, "Measured": 24, "Day": 11, "Value": 12, "Unit": 8, "Low": 8, "High": 8}
_WIDTHS |= {"In tolerance": 13, "Result": 14, "Remark": 30, "Corrected because": 24, "Run": 36, "Record": 20}
_WIDTHS |= {"Revision": 10, "Step": 7, "Time": 26, "By": 16, "Second person": 15}
_COLUMNS = {name: at for at, name in enumerate(_WIDTHS)}


class RecordedValue(NamedTuple):
    """One value, as corrected. `number` is None if it is words."""

    name: str  # of its run
    run: Run
    state: str
    step: str
    entry: LogEntry
    number: float | None
    limits: Quantity
    correction: str  # the reason, if it was corrected

    @property
    def when(self) -> str:
        return self.entry.when or self.run.began.when

    @property
    def is_within(self) -> bool | None:
        """None where there is nothing to hold it against."""
        if self.number is None or (self.limits.low is None and self.limits.high is None):
            return None
        return self.limits.allows(self.number)


class Series(NamedTuple):
    """The values of one thing that a procedure measures."""

    procedure: str
    label: str
    unit: str
    values: list[RecordedValue]

    @property
    def title(self) -> str:
        return f"{self.label} ({self.unit})" if self.unit else self.label

    @property
    def numbers(self) -> list[RecordedValue]:
        """The values that can be drawn."""
        return [value for value in self.values if value.number is not None]


def values_table(series: Sequence[Series]) -> tuple[list[str], list[list[str | float]]]:
    """A header, and a row for each value. The runs' fields, such as a serial number, come last."""
    fields = list(dict.fromkeys(name for s in series for value in s.values for name, _ in value.run.fields))
    return [*_WIDTHS, *fields], [_row(each, value, fields) for each in series for value in each.values]


def _row(series: Series, value: RecordedValue, fields: Sequence[str]) -> list[str | float]:
    run, entry, limits, answers = value.run, value.entry, value.limits, dict(value.run.fields)
    cells: list[str | float | None] = [
        *(run.script.title, series.label, value.when[:10]),
        entry.text if value.number is None else value.number,
        *(series.unit, limits.low, limits.high, {True: "yes", False: "NO", None: ""}[value.is_within]),
        *(entry.result.value, entry.remark, value.correction, value.name, value.state, run.script.revision),
        *(value.step, value.when, entry.who or run.began.who, entry.witness),
        *(answers.get(name) for name in fields),
    ]
    return ["" if cell is None else cell for cell in cells]


def values_csv(series: Sequence[Series]) -> bytes:
    """The values as a CSV table."""
    return csv_table(*values_table(series))


def values_excel(series: Sequence[Series]) -> bytes:
    """The table, and a sheet on which the first MOST_CHARTS series are drawn against their limits."""

    def fill(book: Workbook) -> None:
        wrong = book.add_format({"bold": True, "color": "#B00020"})

        def number_format(row: Row, heading: str) -> object:
            return wrong if heading == "Value" and row[_COLUMNS["In tolerance"]] == "NO" else None

        header, rows = values_table(series)
        add_table(book, "Values", header, rows, _WIDTHS, number_format)
        _add_charts(book, series, rows)

    return workbook(fill)


def _add_charts(book: Workbook, series: Sequence[Series], rows: Sequence[Row]) -> None:
    sheet, top, drawn = book.add_worksheet("Charts"), 1, 0
    for each in series:
        bottom = top + len(each.values) - 1
        if len(each.numbers) == len(each.values) and drawn < MOST_CHARTS:
            chart = book.add_chart({"type": "line"})
            for name in ("Value", "Low", "High"):
                if any(row[_COLUMNS[name]] != "" for row in rows[top - 1 : bottom]):
                    chart.add_series(_line(name, top, bottom))
            # Excel takes a title that begins with "=" for a formula.
            chart.set_title({"name": encodable(f" {each.title}"), "name_font": {"size": 12}})
            sheet.insert_chart(1 + 16 * drawn, 1, chart, {"x_scale": 1.6})
            drawn += 1
        top = bottom + 1


def _line(name: str, top: int, bottom: int) -> dict[str, object]:
    def cells(column: str) -> list[object]:
        return ["Values", top, _COLUMNS[column], bottom, _COLUMNS[column]]

    line: dict[str, object] = {"name": name, "categories": cells("Day"), "values": cells(name)}
    if name == "Value":
        return line | {"line": {"color": "#3D5BD9"}, "marker": {"type": "circle"}}
    return line | {"line": {"color": "#B00020", "dash_type": "dash", "width": 1}}
