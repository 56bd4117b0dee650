"""From mapped sheets to the changes that bring an ontology into line with them."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from decimal import Decimal, InvalidOperation

from msgspec import Struct, structs

from marshal_core.formats.tables import values
from marshal_core.formats.tables.mapping import ColumnRole, ImportVocabulary, SheetMapping, without_unit
from marshal_core.formats.tables.sheet import Sheet
from marshal_core.formats.tables.statements import (
    CellAddress,
    CellError,
    CellReader,
    CellStatement,
    Problem,
    SheetContents,
    Slot,
    Value,
    read_statements,
)
from marshal_core.formats.tables.values import DateOrder, DecimalMark
from marshal_core.model import changes
from marshal_core.model.draft import Change
from marshal_core.model.facts import NUMBER, Fact
from marshal_core.model.messages import first_few
from marshal_core.model.names import Kind, Ref
from marshal_core.model.ontology import Ontology
from marshal_core.model.records import Note

_NEW = {Kind.INSTANCE: "New instances", Kind.CATEGORY: "New categories", Kind.PREDICATE: "New predicates"}
_NAMED_IN_SUMMARY = 8


class Options(Struct, frozen=True):
    """The user's choices for an import.

    `decimal` and `dates` decide two-way values. With `replace`, the sheet wins where the two disagree.
    """

    decimal: DecimalMark | None = None
    dates: DateOrder | None = None
    replace: bool = False


@dataclass
class ImportPlan:
    """What an import would change, and what stands in its way.

    `changes` leave out whatever has a problem, and apply as they are.
    """

    changes: list[Change] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    created: dict[Kind, list[str]] = field(default_factory=dict)
    counts: Counter[str] = field(default_factory=Counter)
    remarks: list[str] = field(default_factory=list)

    def summary(self) -> list[str]:
        lines = []
        for kind, heading in _NEW.items():
            if names := self.created.get(kind):
                lines.append(f"{heading} ({len(names):,}): {first_few(names, _NAMED_IN_SUMMARY)}")
        lines += [f"{what.capitalize()}: {count:,}" for what, count in sorted(self.counts.items()) if count]
        return [*lines, *self.remarks] or ["Nothing to change."]


def plan_import(
    ontology: Ontology, tables: Sequence[tuple[Sheet, SheetMapping]], options: Options | None = None
) -> ImportPlan:
    """The plan for importing mapped sheets.

    Several sheets go together, so that one can name the rows of another. The ontology is not altered.
    """
    options, vocabulary = options or Options(), ImportVocabulary(ontology)
    problems: list[Problem] = []
    statements: list[CellStatement] = []
    for sheet, mapping in tables:
        problems += _header_problems(vocabulary, sheet, mapping)
        for said in read_statements(sheet, mapping):
            if isinstance(said, Problem):
                problems.append(said)
            else:
                statements.append(said)

    contents = SheetContents(vocabulary, CellReader(vocabulary, statements, options.decimal, options.dates))
    unclear = set()
    # Rows' own names and labels go first, so that a mention finds them wherever it stands.
    for statement in sorted(
        statements,
        key=lambda s: (s.column.role is not ColumnRole.NAME, s.column.role is not ColumnRole.LABEL),
    ):
        naming = statement.column.role is ColumnRole.NAME
        try:
            if naming or statement.subject not in unclear:
                contents.take(statement)
        except CellError as error:
            problems.append(Problem(statement.place, str(error), error.option))
            if naming:
                unclear.add(statement.subject)

    plan = _Reconciliation(ontology, contents, options.replace).plan
    order = {sheet.name: at for at, (sheet, _) in enumerate(tables)}
    plan.problems = sorted(problems + plan.problems, key=lambda p: (order[p.place.sheet], p.place.row))
    plan.remarks = [
        f"“{text}” is kept apart from {known}. If their units agree, give its column that predicate."
        for text in contents.new[Kind.PREDICATE].values()
        if (measure := without_unit(text)) not in ("", text)
        for known in vocabulary.matches(Kind.PREDICATE, measure)
        if known not in contents.new[Kind.PREDICATE]
    ]
    return plan


def _header_problems(vocabulary: ImportVocabulary, sheet: Sheet, mapping: SheetMapping) -> Iterator[Problem]:
    """A first row of data that was taken for headings would be lost without a word."""
    if sheet.header_certain:
        return
    for heading, column in zip(sheet.headings, mapping, strict=True):
        if column.role is ColumnRole.NAME:
            datum = bool(re.search(r"\d", heading) or vocabulary.matches(Kind.INSTANCE, heading))
        else:
            datum = column.role is ColumnRole.CATEGORY and bool(vocabulary.matches(Kind.CATEGORY, heading))
        if datum or values.number_readings(heading):
            message = f"“{heading}” looks like data, not a heading. Add headings, or say which row has them."
            yield Problem(CellAddress(sheet.name, sheet.header_row), message, "header_row")
            return


class _Reconciliation:
    """The sheets held against the ontology: what is there needs no change, and what differs needs leave."""

    def __init__(self, ontology: Ontology, contents: SheetContents, replace: bool) -> None:
        self.ontology, self.contents, self.replace = ontology, contents, replace
        self.plan = ImportPlan(created={kind: list(names) for kind, names in contents.new.items()})
        self._declare()
        self._file()
        self._describe()
        self._relate()
        self._tick()

    def _declare(self) -> None:
        new, categories = self.contents.new, self.contents.categories
        self.plan.changes += [changes.AddCategory(name) for name in new[Kind.CATEGORY]]
        self.plan.changes += [
            changes.SetPredicate(*declared) for declared in self.contents.signatures.items()
        ]
        for name in new[Kind.INSTANCE]:
            self.plan.changes.append(changes.AddInstance(name, tuple(categories.get(name, ()))))
            self.plan.counts["new instances without a category"] += name not in categories

    def _file(self) -> None:
        supers = self.ontology.supers
        for instance, wanted in self.contents.categories.items():
            if (held := self.ontology.instances.get(instance)) is None:
                continue
            add = tuple(category for category in wanted if not self.ontology.is_a(instance, (category,)))
            vaguer = tuple(old for old in held if any(old in supers(category) for category in add))
            others = tuple(old for old in held if old not in vaguer and supers(old).isdisjoint(wanted))
            if not add:
                continue
            if held and others == held:
                if not self._overrules(
                    wanted[add[0]], f"{instance} is filed under {', '.join(held)}, not {add[0]}"
                ):
                    continue
                vaguer = held
            self._do(changes.Recategorise(instance, vaguer, add), "instances refiled")

    def _describe(self) -> None:
        notes = {
            Ref(kind, name): Note(label=text)
            for kind, names in self.contents.new.items()
            for name, text in names.items()
            if text != name
        }
        for (instance, role), (text, place) in self.contents.notes.items():
            ref = Ref(Kind.INSTANCE, instance)
            stored = self.ontology.notes.get(ref, Note())
            held, note = getattr(stored, role), notes.get(ref, stored)
            if role is ColumnRole.LABEL and text == instance:
                continue
            if held != text and (not held or self._overrules(place, f"{instance} has the {role} “{held}”")):
                if role is ColumnRole.LABEL and note.label != held:
                    # The next import must still find the instance by the text that named it.
                    note = structs.replace(note, synonyms=(note.label,))
                notes[ref] = structs.replace(note, **{role.value: text})
                self.plan.counts[f"{role}s set"] += 1
        self.plan.changes += [changes.SetNote(ref, note) for ref, note in notes.items()]

    def _relate(self) -> None:
        stored: dict[Slot, dict[object, Fact]] = defaultdict(dict)
        for fact in self.ontology.facts:
            if (slot := (fact.predicate, fact.args[:-1])) in self.contents.values:
                stored[slot][_meaning(fact.args[-1])] = fact
        for (predicate, args), wanted in self.contents.values.items():
            held = stored.get((predicate, args), {})
            if held and held.keys().isdisjoint(map(_meaning, wanted)):
                value, place = next(iter(wanted.items()))
                signature = self.ontology.predicates.get(predicate)
                # One thing may relate to many, so another instance is news; another value is a contradiction.
                if self.replace or not isinstance(value, str) or (signature and signature.result):
                    old = sorted(held.values(), key=Fact.sort_key)
                    if not self._overrules(place, f"The ontology has “{old[0]}”, not {value}"):
                        continue
                    for fact in old:
                        self._do(changes.RemoveFact(fact), "facts removed")
            for value in wanted:
                if _meaning(value) not in held:
                    self._do(changes.AddFact(Fact(predicate, (*args, value))), "new facts")

    def _tick(self) -> None:
        for fact, (holds, place) in self.contents.ticks.items():
            if holds and fact not in self.ontology.facts:
                self._do(changes.AddFact(fact), "new facts")
            elif (
                not holds
                and fact in self.ontology.facts
                and self._overrules(place, f"The ontology has “{fact}”")
            ):
                self._do(changes.RemoveFact(fact), "facts removed")

    def _overrules(self, place: CellAddress, disagreement: str) -> bool:
        if not self.replace:
            message = f"{disagreement}. Correct the sheet, or let it replace what is there."
            self.plan.problems.append(Problem(place, message, "replace"))
        return self.replace

    def _do(self, change: Change, counted_as: str) -> None:
        self.plan.changes.append(change)
        self.plan.counts[counted_as] += 1


def _meaning(value: Value) -> object:
    """Equal where only the spelling or language tag differs: 40 and 40.0, or a day and its midnight."""
    if isinstance(value, str):
        return value
    if value.type == values.DATE_TIME:
        return (value.text.removesuffix("T00:00:00"),)
    try:
        return Decimal(value.text) if value.type == NUMBER else (value.text,)
    except InvalidOperation:
        return (value.text,)
