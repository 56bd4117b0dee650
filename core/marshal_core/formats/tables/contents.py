"""What the statements of sheets say together, in the ontology's names."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence
from decimal import Decimal
from typing import Generic

from marshal_core.formats.tables import values
from marshal_core.formats.tables.mapping import (
    LIST_MARKS,
    ColumnRole,
    Content,
    ImportVocabulary,
    as_predicate,
)
from marshal_core.formats.tables.names import loose, one_line
from marshal_core.formats.tables.sheet import Cell, text_of
from marshal_core.formats.tables.statements import CellAddress, CellStatement, RowStatements
from marshal_core.formats.tables.values import Convention, DateOrder, DecimalMark
from marshal_core.model.facts import BOOLEAN, NUMBER, Fact, Literal, Parameter, Predicate
from marshal_core.model.names import Kind, Ref

# A sheet, and a predicate in it.
Group = tuple[str, str]

Value = str | Literal
# A fact but for its last argument.
Slot = tuple[str, tuple[Value, ...]]

_ROOTS = ("owl:thing", "object")


class CellError(Exception):
    """A cell cannot be taken as it stands. `option` would decide it."""

    def __init__(self, message: str, option: str = "") -> None:
        super().__init__(message)
        self.option = option


class CellReader:
    """A reader of each fact's last cell, in the light of all the others in its column."""

    def __init__(
        self,
        vocabulary: ImportVocabulary,
        rows: Sequence[RowStatements],
        decimal: DecimalMark | None,
        dates: DateOrder | None,
    ) -> None:
        cells: dict[Group, list[Cell]] = defaultdict(list)
        self._contents: dict[Group, Content] = {}
        for statement in (each for row in rows for each in row.statements):
            if statement.column.role is ColumnRole.FACT:
                cells[_group(statement)] += statement.cells[-1:]
                if statement.column.content:
                    self._contents[_group(statement)] = statement.column.content
        named = {loose(row.subject) for row in rows}
        for group in cells.keys() - self._contents.keys():
            content = vocabulary.content(group[1], cells[group], named)
            self._contents[group] = content if cells[group] or content is not Content.TEXT else Content.TICK

        def texts(content: Content) -> dict[Group, set[str]]:
            groups = (group for group in cells if self._contents[group] is content)
            return {group: {cell for cell in cells[group] if isinstance(cell, str)} for group in groups}

        self._numbers = _Conventions(values.number_readings, texts(Content.NUMBER), decimal)
        self._dates = _Conventions(values.date_readings, texts(Content.DATE), dates)

    def content(self, statement: CellStatement) -> Content:
        return self._contents[_group(statement)]

    def literal(self, statement: CellStatement) -> Literal:
        cell, content = statement.cells[-1], self.content(statement)
        text = text_of(cell)
        if content is Content.TEXT:
            return Literal(text)
        wanted = (NUMBER,) if content is Content.NUMBER else (values.DATE, values.DATE_TIME)
        if isinstance(cell, Literal) and cell.type in wanted and not cell.unit:
            return values.number(Decimal(text)) if content is Content.NUMBER else cell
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

    def ticked(self, statement: CellStatement) -> bool:
        text = text_of(statement.cells[-1]) if statement.cells else "yes"
        if (tick := (values.TICKS | {"1": True, "0": False}).get(text.lower())) is None:
            raise CellError(f"“{text}” is neither yes nor no. Correct it, or import the column as text.")
        return tick


class _Conventions(Generic[Convention]):
    """How two-way values are read: by the user's word, their own column, or else the whole sheet."""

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


def _group(statement: CellStatement) -> Group:
    return statement.place.sheet, statement.column.predicate


class SheetContents:
    """What the sheets say, in the ontology's names. Each item keeps the place that first said it."""

    def __init__(self, vocabulary: ImportVocabulary, interpreter: CellReader) -> None:
        self._vocabulary, self._interpreter = vocabulary, interpreter
        self._resolved: dict[tuple[Kind, str], str] = {}
        # New names, each with the text that it was made from.
        self.new: dict[Kind, dict[str, str]] = {kind: {} for kind in vocabulary.names}
        self.signatures: dict[str, Predicate] = {}
        # An instance's categories, or a category's parents.
        self.above: dict[Ref, dict[str, CellAddress]] = defaultdict(dict)
        self.notes: dict[tuple[Ref, ColumnRole], tuple[str, CellAddress]] = {}
        self.synonyms: dict[Ref, list[str]] = defaultdict(list)
        self.values: dict[Slot, dict[Value, CellAddress]] = defaultdict(dict)
        self.ticks: dict[Fact, tuple[bool, CellAddress]] = {}

    def take(self, subject: Ref, statement: CellStatement) -> None:
        place, role = statement.place, statement.column.role
        for text in map(text_of, statement.cells):
            if values.is_formula_error(text):
                raise CellError(f"The cell shows the error {text}. Correct its formula.")
        if role in (ColumnRole.CATEGORY, ColumnRole.PARENT):
            text = text_of(statement.cells[0])
            is_root = role is ColumnRole.PARENT and text.lower() in _ROOTS
            if not is_root or self._known(Kind.CATEGORY, text):
                for category in self._names(Kind.CATEGORY, text):
                    self.above[subject].setdefault(category, place)
        elif role is ColumnRole.SYNONYM:
            self.synonyms[subject] += filter(None, LIST_MARKS.split(text_of(statement.cells[0])))
        elif role in (ColumnRole.LABEL, ColumnRole.DEFINITION):
            self._take_note(subject, role, text_of(statement.cells[0]), place)
        elif role is ColumnRole.FACT:
            self._take_fact(subject.name, statement)

    def _take_note(self, ref: Ref, role: ColumnRole, text: str, place: CellAddress) -> None:
        subject, lookup = ref.name, self._vocabulary.names[ref.kind]
        namesakes = lookup.matches(text) if role is ColumnRole.LABEL and ref.kind is Kind.INSTANCE else []
        for other in namesakes:
            if other != subject and loose(other) == loose(text):
                raise CellError(f"“{text}” names the instance {other}, so it cannot label {subject}.")
        first, where = self.notes.setdefault((ref, role), (text, place))
        if first != text:
            raise CellError(f"{subject} has another {role} in row {where.row}. Keep one.")
        if role is ColumnRole.LABEL:
            lookup.add_label(subject, text)

    def _take_fact(self, subject: str, statement: CellStatement) -> None:
        content, cells = self._interpreter.content(statement), statement.cells
        known = self._known(Kind.PREDICATE, statement.column.predicate)
        arity = self._vocabulary.arities.get(known or "")
        if content is Content.TICK and len(cells) <= 1 and arity in (None, 1):
            self._take_tick(subject, statement, known)
            return
        if not cells:
            return
        if arity not in (None, len(cells) + 1):
            raise CellError(
                f"“{known}” relates {arity} things, not {len(cells) + 1}. Choose another predicate."
            )
        signature = self._signature(known)
        if signature and signature.numeric and content is not Content.NUMBER:
            raise CellError(f"“{known}” takes numbers. Choose another predicate, or import them as numbers.")
        lasts: list[Value]
        if content is Content.INSTANCE:
            lasts = [*self._names(Kind.INSTANCE, cells[-1])]
        elif content is Content.TICK:
            lasts = [Literal(str(self._interpreter.ticked(statement)).lower(), BOOLEAN)]
        else:
            lasts = [self._interpreter.literal(statement)]
        others = [self.name(Kind.INSTANCE, text_of(cell)) for cell in cells[:-1]]
        predicate = known or self._declare(statement, len(cells) + 1, content is Content.NUMBER)
        given, signature = self.values[predicate, (subject, *others)], self._signature(predicate)
        for value in lasts:
            if signature and signature.result and given and value not in given:
                first, where = next(iter(given.items()))
                raise CellError(
                    f"{subject} can have one {predicate}, and row {where.row} gives {first}. Keep one."
                )
            given.setdefault(value, statement.place)

    def _take_tick(self, subject: str, statement: CellStatement, known: str | None) -> None:
        holds = self._interpreter.ticked(statement)
        if holds or known:
            fact = Fact(known or self._declare(statement, 1, numeric=False), (subject,))
            first, where = self.ticks.setdefault(fact, (holds, statement.place))
            if first != holds:
                raise CellError(f"Row {where.row} says the opposite of {subject}. Keep one.")

    def _declare(self, statement: CellStatement, arity: int, numeric: bool) -> str:
        name = self.name(Kind.PREDICATE, as_predicate(statement.column.predicate))
        parameters = arity - 1 if numeric else arity
        variables = ["?subject", *(f"?object{n}" if n > 1 else "?object" for n in range(1, parameters))]
        self.signatures[name] = Predicate(tuple(map(Parameter, variables)), (NUMBER,) if numeric else None)
        self._vocabulary.arities[name] = arity
        return name

    def _signature(self, predicate: str | None) -> Predicate | None:
        name = predicate or ""
        return self._vocabulary.ontology.predicates.get(name) or self.signatures.get(name)

    def _names(self, kind: Kind, cell: Cell) -> list[str]:
        return [self.name(kind, text) for text in self._vocabulary.listed(kind, text_of(cell))]

    def name(self, kind: Kind, text: str) -> str:
        """What a text names, which is new if nothing fits."""
        if (name := self._known(kind, text)) is None:
            text = one_line(text)
            name = self._vocabulary.names[kind].add(text)
            self.new[kind][name] = text
        return name

    def _known(self, kind: Kind, text: str) -> str | None:
        if (kind, text) not in self._resolved:
            match self._vocabulary.matches(kind, one_line(text)):
                case []:
                    return None
                case [name]:
                    self._resolved[kind, text] = name
                case [one, other]:
                    raise CellError(f"“{text}” may be the {kind} {one} or {other}. Write the exact name.")
        return self._resolved[kind, text]
