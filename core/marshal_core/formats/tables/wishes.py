"""What the sheets want to be true, in the ontology's names."""

from __future__ import annotations

import re
from collections import defaultdict

from marshal_core.formats.tables import values
from marshal_core.formats.tables.interpreting import CellError, Interpreter
from marshal_core.formats.tables.mapping import Content, Role, Vocabulary, as_predicate
from marshal_core.formats.tables.matching import loose
from marshal_core.formats.tables.sheet import Cell, text_of
from marshal_core.formats.tables.statements import Place, Statement
from marshal_core.model.facts import BOOLEAN, NUMBER, Fact, Literal, Parameter, Predicate
from marshal_core.model.names import Kind

Value = str | Literal
# A fact but for its last argument.
Slot = tuple[str, tuple[Value, ...]]


class Wishes:
    """Gathers statements. Each wish keeps the place that first made it."""

    def __init__(self, vocabulary: Vocabulary, interpreter: Interpreter) -> None:
        self._vocabulary, self._interpreter = vocabulary, interpreter
        self._resolved: dict[tuple[Kind, str], str] = {}
        # New names, each with the text that it was made from.
        self.new: dict[Kind, dict[str, str]] = {kind: {} for kind in vocabulary.names}
        self.signatures: dict[str, Predicate] = {}
        self.categories: dict[str, dict[str, Place]] = defaultdict(dict)
        self.notes: dict[tuple[str, Role], tuple[str, Place]] = {}
        self.values: dict[Slot, dict[Value, Place]] = defaultdict(dict)
        self.ticks: dict[Fact, tuple[bool, Place]] = {}

    def take(self, statement: Statement) -> None:
        place, role = statement.place, statement.column.role
        subject = self._name(Kind.INSTANCE, statement.subject)
        for text in map(text_of, statement.cells):
            if values.is_formula_error(text):
                raise CellError(f"The cell shows the error {text}. Correct its formula.")
        if role is Role.CATEGORY:
            for category in self._names(Kind.CATEGORY, statement.cells[0]):
                self.categories[subject].setdefault(category, place)
        elif role in (Role.LABEL, Role.DEFINITION):
            self._take_note(subject, role, text_of(statement.cells[0]), place)
        elif role is Role.FACT:
            self._take_fact(subject, statement)

    def _take_note(self, subject: str, role: Role, text: str, place: Place) -> None:
        instances = self._vocabulary.names[Kind.INSTANCE]
        for other in instances.matches(text) if role is Role.LABEL else ():
            if other != subject and loose(other) == loose(text):
                raise CellError(f"“{text}” names the instance {other}, so it cannot label {subject}.")
        first, where = self.notes.setdefault((subject, role), (text, place))
        if first != text:
            raise CellError(f"{subject} has another {role} in row {where.row}. Keep one.")
        if role is Role.LABEL:
            instances.add_label(subject, text)

    def _take_fact(self, subject: str, statement: Statement) -> None:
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
        others = [self._name(Kind.INSTANCE, text_of(cell)) for cell in cells[:-1]]
        predicate = known or self._declare(statement, len(cells) + 1, content is Content.NUMBER)
        given, signature = self.values[predicate, (subject, *others)], self._signature(predicate)
        for value in lasts:
            if signature and signature.result and given and value not in given:
                first, where = next(iter(given.items()))
                raise CellError(
                    f"{subject} can have one {predicate}, and row {where.row} gives {first}. Keep one."
                )
            given.setdefault(value, statement.place)

    def _take_tick(self, subject: str, statement: Statement, known: str | None) -> None:
        holds = self._interpreter.ticked(statement)
        if holds or known:
            fact = Fact(known or self._declare(statement, 1, numeric=False), (subject,))
            first, where = self.ticks.setdefault(fact, (holds, statement.place))
            if first != holds:
                raise CellError(f"Row {where.row} says the opposite of {subject}. Keep one.")

    def _declare(self, statement: Statement, arity: int, numeric: bool) -> str:
        name = self._name(Kind.PREDICATE, as_predicate(statement.column.predicate))
        variables = ["?subject", *("?object" + str(n) * (n > 1) for n in range(1, arity - numeric))]
        self.signatures[name] = Predicate(tuple(map(Parameter, variables)), (NUMBER,) if numeric else None)
        self._vocabulary.arities[name] = arity
        return name

    def _signature(self, predicate: str | None) -> Predicate | None:
        name = predicate or ""
        return self._vocabulary.ontology.predicates.get(name) or self.signatures.get(name)

    def _names(self, kind: Kind, cell: Cell) -> list[str]:
        return [self._name(kind, text) for text in self._vocabulary.listed(kind, text_of(cell))]

    def _name(self, kind: Kind, text: str) -> str:
        if (name := self._known(kind, text)) is None:
            text = _plain(text)
            name = self._vocabulary.names[kind].add(text)
            self.new[kind][name] = text
        return name

    def _known(self, kind: Kind, text: str) -> str | None:
        if (kind, text) not in self._resolved:
            match self._vocabulary.matches(kind, _plain(text)):
                case []:
                    return None
                case [name]:
                    self._resolved[kind, text] = name
                case [one, other]:
                    raise CellError(f"“{text}” may be the {kind} {one} or {other}. Write the exact name.")
        return self._resolved[kind, text]


def _plain(text: str) -> str:
    """A name on one line, and an identifier as it was before some program made a float of it."""
    return text[:-2] if re.fullmatch(r"\d\d+\.0", text) else " ".join(text.split())
