"""From mapped sheets to the changes that bring an ontology into line with them."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from decimal import Decimal, InvalidOperation

from msgspec import Struct, structs

from marshal_core.formats.tables import values
from marshal_core.formats.tables.contents import CellError, CellReader, SheetContents, Slot, Value
from marshal_core.formats.tables.mapping import (
    LIST_MARKS,
    ColumnRole,
    ImportVocabulary,
    SheetMapping,
    without_unit,
)
from marshal_core.formats.tables.names import loose
from marshal_core.formats.tables.rows import Repeats, RowNamer
from marshal_core.formats.tables.sheet import Sheet
from marshal_core.formats.tables.statements import CellAddress, Problem, RowStatements, read_statements
from marshal_core.formats.tables.values import DateOrder, DecimalMark
from marshal_core.model import changes
from marshal_core.model.draft import Change
from marshal_core.model.facts import NUMBER, Fact
from marshal_core.model.messages import first_few
from marshal_core.model.names import Kind, Ref
from marshal_core.model.ontology import Ontology, reach
from marshal_core.model.records import Note

_NEW = {Kind.INSTANCE: "New instances", Kind.CATEGORY: "New categories", Kind.PREDICATE: "New predicates"}
_NAMED_IN_SUMMARY = 8


class Options(Struct, frozen=True):
    """The user's choices for an import.

    `decimal` and `dates` decide two-way values. With `replace`, the sheet wins where the two disagree.
    `repeats` says what rows with one name are. By default they stay apart, or are asked about.
    """

    decimal: DecimalMark | None = None
    dates: DateOrder | None = None
    replace: bool = False
    repeats: Repeats | None = None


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
    # Sheets with the same headings are parts of one table. Hierarchies go first, for the others to use.
    parts: dict[tuple[Kind, bool, frozenset[str]], list[RowStatements]] = defaultdict(list)
    for sheet, mapping in tables:
        problems += _header_problems(vocabulary, sheet, mapping)
        roles = {column.role for column in mapping}
        kind = Kind.CATEGORY if ColumnRole.PARENT in roles else Kind.INSTANCE
        rows = parts[kind, ColumnRole.PREDICATE in roles, frozenset(map(loose, sheet.headings))]
        for said in read_statements(sheet, mapping):
            if isinstance(said, Problem):
                problems.append(said)
            else:
                rows.append(said)

    every = [row for rows in parts.values() for row in rows]
    contents = SheetContents(vocabulary, CellReader(vocabulary, every, options.decimal, options.dates))
    namer, subjects = RowNamer(vocabulary, contents.new, options.repeats), list[tuple[Ref, RowStatements]]()
    for (kind, of_facts, _), rows in sorted(parts.items(), key=lambda part: part[0][:2]):
        if not of_facts:
            namer.name_table(rows, kind)
        for row in rows:
            try:
                if name := contents.name(kind, row.subject) if of_facts else namer.names.get(row.place):
                    subjects.append((Ref(kind, name), row))
            except CellError as error:
                problems.append(Problem(row.place, str(error)))
    problems += namer.problems
    statements = [(subject, statement) for subject, row in subjects for statement in row.statements]
    # Labels go first, so that a mention finds them wherever it stands.
    for subject, statement in sorted(statements, key=lambda s: s[1].column.role is not ColumnRole.LABEL):
        try:
            contents.take(subject, statement)
        except CellError as error:
            problems.append(Problem(statement.place, str(error), error.option))

    plan = _Reconciliation(ontology, contents, options.replace).plan
    order = {sheet.name: at for at, (sheet, _) in enumerate(tables)}
    plan.problems = sorted(problems + plan.problems, key=lambda p: (order[p.place.sheet], p.place.row))
    plan.remarks = namer.remarks + [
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
        self._parents = dict(ontology.categories)
        for subject in sorted(contents.above, key=lambda ref: ref.kind is Kind.INSTANCE):
            self._file(subject)
        self._describe()
        self._relate()
        self._tick()

    def _declare(self) -> None:
        new = self.contents.new
        self.plan.changes += [changes.AddCategory(name) for name in new[Kind.CATEGORY]]
        self.plan.changes += [
            changes.SetPredicate(*declared) for declared in self.contents.signatures.items()
        ]
        for name in new[Kind.INSTANCE]:
            categories = tuple(self.contents.above.get(Ref(Kind.INSTANCE, name), ()))
            self.plan.changes.append(changes.AddInstance(name, categories))
            self.plan.counts["new instances without a category"] += not categories

    def _file(self, subject: Ref) -> None:
        """Put an instance or a category under the sheet's categories, in place of any that are vaguer."""
        (kind, name), wanted = subject, self.contents.above[subject]
        held = self._parents.get(name, ()) if kind is Kind.CATEGORY else self.ontology.instances.get(name)
        if held is None:
            return
        implied = self._supers(*held)
        add = tuple(category for category in wanted if category not in implied)
        if kind is Kind.CATEGORY:
            add = tuple(parent for parent in add if self._may_go_under(name, parent, wanted[parent]))
        if not add:
            return
        vaguer = tuple(old for old in held if old in self._supers(*add) and old not in wanted)
        if held and not vaguer and implied.isdisjoint(wanted):
            if not self._overrules(wanted[add[0]], f"{name} is filed under {', '.join(held)}, not {add[0]}"):
                return
            vaguer = held
        if kind is Kind.INSTANCE:
            self._do(changes.Recategorise(name, vaguer, add), "instances refiled")
        else:
            self._parents[name] = (*(old for old in held if old not in vaguer), *add)
            self._do(changes.MoveCategory(name, vaguer, add), "categories put under a parent")

    def _may_go_under(self, name: str, parent: str, place: CellAddress) -> bool:
        if circular := name in self._supers(parent):
            message = f"{name} cannot go under {parent}: it would come under itself."
            self.plan.problems.append(Problem(place, message))
        return not circular

    def _supers(self, *categories: str) -> frozenset[str]:
        return reach(categories, self._parents)

    def _describe(self) -> None:
        notes = {
            Ref(kind, name): Note(label=text)
            for kind, names in self.contents.new.items()
            for name, text in names.items()
            if text != name
        }
        for (ref, role), (text, place) in self.contents.notes.items():
            stored = self.ontology.notes.get(ref, Note())
            held, note = getattr(stored, role), notes.get(ref, stored)
            if held.split() == text.split() or (role is ColumnRole.LABEL and text == ref.name):
                continue
            if not held or self._overrules(place, f"{ref.name} has the {role} “{held}”"):
                if role is ColumnRole.LABEL and note.label not in (held, text):
                    # The next import must still find it by the text that named it.
                    note = structs.replace(note, synonyms=(note.label,))
                notes[ref] = structs.replace(note, **{role.value: text})
                self.plan.counts[f"{role}s set"] += 1
        for ref, texts in self.contents.synonyms.items():
            note = notes.get(ref) or self.ontology.notes.get(ref, Note())
            known = {part for synonym in note.synonyms for part in LIST_MARKS.split(synonym.strip())}
            if fresh := [text for text in dict.fromkeys(texts) if text not in known]:
                notes[ref] = structs.replace(note, synonyms=(*note.synonyms, *fresh))
                self.plan.counts["new synonyms"] += len(fresh)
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
