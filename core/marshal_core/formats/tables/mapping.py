"""What each column of a sheet means, and a first guess at it."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Container, Iterable, Sequence
from enum import StrEnum

from msgspec import Struct

from marshal_core.formats.tables import headings, values
from marshal_core.formats.tables.names import NameLookup, loose
from marshal_core.formats.tables.sheet import Cell, Sheet, text_of
from marshal_core.model.facts import BOOLEAN, NUMBER, Literal
from marshal_core.model.names import Kind, words
from marshal_core.model.ontology import Ontology


class ColumnRole(StrEnum):
    """What a column means.

    A table of facts has NAME for its subjects, one PREDICATE, and an OBJECT for each further argument.
    With a PARENT, the rows are categories.
    """

    NAME = "name"
    CATEGORY = "category"
    PARENT = "parent"
    LABEL = "label"
    DEFINITION = "definition"
    SYNONYM = "synonym"
    FACT = "fact"
    PREDICATE = "predicate"
    OBJECT = "object"
    IGNORE = "ignore"


class Content(StrEnum):
    """What a fact's cells hold. A TICK says whether a one-place predicate holds."""

    INSTANCE = "instance"
    NUMBER = "number"
    DATE = "date"
    TEXT = "text"
    TICK = "tick"


class ColumnMapping(Struct, frozen=True):
    """How one column is read.

    A FACT has a `predicate`, which may be new. If its `content` is None, the cells decide.
    """

    role: ColumnRole
    predicate: str = ""
    content: Content | None = None


SheetMapping = tuple[ColumnMapping, ...]

LIST_MARKS = re.compile(r"\s*[;|\n]\s*")
_NOTES = {
    **dict.fromkeys(headings.LABEL, ColumnRole.LABEL),
    **dict.fromkeys(headings.DEFINITION, ColumnRole.DEFINITION),
    **dict.fromkeys(headings.SYNONYM, ColumnRole.SYNONYM),
}


class ImportVocabulary:
    """An ontology's names and how it uses its predicates, indexed once."""

    def __init__(self, ontology: Ontology) -> None:
        self.ontology = ontology
        self.names = {
            kind: NameLookup(ontology, kind) for kind in (Kind.CATEGORY, Kind.INSTANCE, Kind.PREDICATE)
        }
        self.arities = {fact.predicate: len(fact.args) for fact in ontology.facts}
        self.arities |= {name: len(signature.places) for name, signature in ontology.predicates.items()}
        self._uses = Counter((f.predicate, _content_of(f.args[-1])) for f in ontology.facts if f.args)

    def matches(self, kind: Kind, text: str) -> list[str]:
        names = self.names[kind]
        found = names.matches(text)
        if kind is Kind.CATEGORY:
            for plural, singular in (("s", ""), ("es", ""), ("ies", "y")):
                if not found and text.lower().endswith(plural):
                    found = names.matches(text[: -len(plural)] + singular)
        elif kind is Kind.PREDICATE and not found:
            found = names.matches(f"has {text}") or names.matches(f"is {text}")
        return found

    def listed(self, kind: Kind, text: str) -> list[str]:
        """The several names in a cell. A comma parts them only if each is known: "Pump, spare" is one."""
        if self.matches(kind, text):
            return [text]
        parts = [part for part in LIST_MARKS.split(text) if part]
        finer = [piece.strip() for part in parts for piece in part.split(",")]
        return finer if finer != parts and all(self.matches(kind, piece) for piece in finer) else parts

    def knows(self, kind: Kind, text: str) -> bool:
        return any(self.matches(kind, part) for part in self.listed(kind, text))

    def content(self, predicate: str, cells: Iterable[Cell], newcomers: Container[str]) -> Content:
        """What the ontology has the predicate take, or else what most of the cells look like.

        `newcomers` are the loose keys of the instances that are about to be imported.
        """
        for name in self.matches(Kind.PREDICATE, predicate)[:1]:
            signature = self.ontology.predicates.get(name)
            if signature and signature.numeric:
                return Content.NUMBER
            if self.arities.get(name) == 1:
                return Content.TICK
            if self._uses[name, usual := max(Content, key=lambda content: self._uses[name, content])]:
                return usual
            if signature and signature.places and signature.places[-1]:
                return Content.INSTANCE
        filled = [cell for cell in cells if not values.is_placeholder(text_of(cell))]
        looks = {cell: self._looks(cell, newcomers) for cell in set(filled)}
        votes = Counter(looks[cell] for cell in filled)
        content = max(Content, key=votes.__getitem__)
        dated = not headings.DATE_WORDS.isdisjoint(words(predicate))
        if dated and content is Content.NUMBER and all(values.date_readings(text_of(cell)) for cell in looks):
            return Content.DATE
        spoilt = content is Content.NUMBER and _are_no_plain_numbers(predicate, looks)
        mixed = content is Content.TICK and len(votes) > 1
        return Content.TEXT if spoilt or mixed or not filled else content

    def _looks(self, cell: Cell, newcomers: Container[str]) -> Content:
        if isinstance(cell, Literal) and cell.type != NUMBER:
            return _content_of(cell)
        text = text_of(cell)
        if values.number_readings(text):
            return Content.NUMBER
        if self.knows(Kind.INSTANCE, text) or any(
            loose(part) in newcomers for part in LIST_MARKS.split(text) if part
        ):
            return Content.INSTANCE
        if text.lower() in values.TICKS:
            return Content.TICK
        return Content.DATE if values.date_readings(text) else Content.TEXT


def _are_no_plain_numbers(heading: str, cells: Collection[Cell]) -> bool:
    """Whether reading cells as numbers would lose something: a code's zeros, a version's, or a unit."""
    texts, measured = [*map(text_of, cells)], without_unit(heading) != heading
    versions = not headings.VERSION_WORDS.isdisjoint(words(heading)[-1:]) or values.differ_in_zeros(texts)
    with_units = any(isinstance(cell, Literal) and cell.unit for cell in cells)
    return (versions and not measured) or with_units or any(map(values.is_code, texts))


def guess_mapping(
    ontology: Ontology,
    sheet: Sheet,
    others: Sequence[Sheet] = (),
    fixed: dict[int, ColumnMapping] | None = None,
) -> SheetMapping:
    """A role for each column, from its heading and its cells, which may name rows of the `others` too.

    The `fixed` columns are the user's choices: the guess works around them, and fills in what they omit.
    """
    vocabulary, fixed = ImportVocabulary(ontology), fixed or {}
    chosen = [at for at, column in fixed.items() if column.role is ColumnRole.NAME]
    if parents := _parent_columns(vocabulary, sheet, fixed):
        return _as_hierarchy(sheet, parents, fixed)
    name = chosen[0] if chosen else _name_column(vocabulary, sheet, taken=fixed)
    naming = [(sheet, name), *((o, _name_column(vocabulary, o)) for o in others if o is not sheet)]
    named = {loose(text_of(cell)) for table, at in naming if at is not None for cell in table.column(at)}
    parts = [sheet, *(o for o in others if o is not sheet and o.headings == sheet.headings)]
    columns = []
    for at, role in enumerate(_roles(vocabulary, sheet, name)):
        column = fixed.get(at, ColumnMapping(role))
        if column.role is ColumnRole.FACT:
            text = column.predicate or sheet.headings[at]
            known = vocabulary.matches(Kind.PREDICATE, text)
            cells = (cell for part in parts for cell in part.column(at))
            content = column.content or vocabulary.content(text, cells, named)
            column = ColumnMapping(
                ColumnRole.FACT, known[0] if len(known) == 1 else as_predicate(text), content
            )
        columns.append(column)
    return tuple(columns)


def as_predicate(heading: str) -> str:
    """A heading in lower case, but for a unit in brackets: MW is not mW."""
    measure = without_unit(heading)
    return measure.lower() + heading[len(measure) :]


def without_unit(heading: str) -> str:
    """A heading up to its first bracket."""
    return re.split(r"[(\[\uff08\uff3b]", heading, maxsplit=1)[0].rstrip()


def data_sheets(sheets: Sequence[Sheet]) -> list[Sheet]:
    """The sheets to import unless told otherwise: not hidden ones, nor a cover sheet beside real tables."""
    visible = [sheet for sheet in sheets if sheet.rows and not sheet.hidden]
    familiar = [s for s in visible if not headings.FAMILIAR.isdisjoint(map(loose, s.headings))]
    return familiar or [sheet for sheet in visible if len(sheet.headings) > 1] or visible


def _parent_columns(vocabulary: ImportVocabulary, sheet: Sheet, fixed: dict[int, ColumnMapping]) -> list[int]:
    """The columns of parents, if the rows are categories. An asset's parent is what it is part of."""
    if chosen := [at for at, column in fixed.items() if column.role is ColumnRole.PARENT]:
        return chosen
    keys = {at: loose(heading) for at, heading in enumerate(sheet.headings)}
    parents = [at for at, key in keys.items() if key.rstrip("0123456789") in headings.PARENT]
    if not parents or any(at in fixed for at in parents):
        return []
    rest = {key for at, key in keys.items() if at not in parents}
    if rest & headings.TERM or any(keys[at] in headings.SUPERCATEGORY for at in parents):
        return parents
    if not rest & (headings.NAME | headings.IDENTIFIER):
        return parents if rest & headings.CATEGORY else []
    bare = rest <= {"id", *_NOTES} and not vocabulary.matches(Kind.PREDICATE, sheet.headings[parents[0]])
    return parents if bare and not _share_known(vocabulary, Kind.INSTANCE, sheet.column(parents[0])) else []


def _as_hierarchy(sheet: Sheet, parents: Sequence[int], fixed: dict[int, ColumnMapping]) -> SheetMapping:
    """The terms are in the column that the parents' cells refer to. Categories have no facts."""
    keys = [loose(heading) for heading in sheet.headings]
    cells = (text_of(cell) for at in parents for cell in sheet.column(at))
    above = {loose(part) for cell in cells for part in LIST_MARKS.split(cell) if part}
    wordy = headings.TERM | headings.NAME | headings.CATEGORY

    def merit(at: int) -> tuple[int, bool, bool]:
        referred = len(above & {loose(text_of(cell)) for cell in sheet.column(at)})
        return referred, keys[at] in headings.TERM, keys[at] in wordy

    roles = dict.fromkeys(parents, ColumnRole.PARENT)
    if all(column.role is not ColumnRole.NAME for column in fixed.values()):
        free = [at for at in range(len(keys)) if at not in parents and at not in fixed]
        roles |= dict.fromkeys(sorted(free, key=merit, reverse=True)[:1], ColumnRole.NAME)
    notes = _NOTES | dict.fromkeys(headings.TERM, ColumnRole.LABEL)
    guesses = (roles.get(at) or notes.get(key, ColumnRole.IGNORE) for at, key in enumerate(keys))
    return tuple(fixed.get(at, ColumnMapping(role)) for at, role in enumerate(guesses))


def _roles(vocabulary: ImportVocabulary, sheet: Sheet, name: int | None) -> list[ColumnRole]:
    keys = [loose(heading) for heading in sheet.headings]
    objects = [
        at for at, key in enumerate(keys) if key.rstrip("0123456789") in headings.OBJECT and at != name
    ]
    predicate = next((at for at, key in enumerate(keys) if key in headings.PREDICATE and objects), None)
    categorised = not headings.CATEGORY.isdisjoint(keys)

    def role(at: int, key: str) -> ColumnRole:
        cells = sheet.column(at)
        if at in (name, predicate):
            return ColumnRole.NAME if at == name else ColumnRole.PREDICATE
        if predicate is not None and at in objects:
            return ColumnRole.OBJECT
        if key.rstrip("0123456789") in headings.CATEGORY:
            return ColumnRole.CATEGORY
        if key in _NOTES:
            return _NOTES[key]
        if key and vocabulary.matches(Kind.PREDICATE, sheet.headings[at]):
            return ColumnRole.FACT
        if not categorised and _share_known(vocabulary, Kind.CATEGORY, cells) > 0.5:
            return ColumnRole.CATEGORY
        return ColumnRole.FACT if key and any(cells) and not _counts_rows(key, cells) else ColumnRole.IGNORE

    return [role(at, key) for at, key in enumerate(keys)]


def _name_column(vocabulary: ImportVocabulary, sheet: Sheet, taken: Container[int] = ()) -> int | None:
    """Where several columns could name the rows, the one that matches instances or tells rows apart."""
    keys = [loose(heading) for heading in sheet.headings]
    facts = not headings.PREDICATE.isdisjoint(keys)
    naming = (headings.NAME | headings.IDENTIFIER) - (headings.OBJECT if facts else set())
    usable = [
        at for at, key in enumerate(keys) if at not in taken and not _counts_rows(key, sheet.column(at))
    ]
    if len(candidates := [at for at in usable if keys[at] in naming]) < 2:
        return candidates[0] if candidates else _unheaded_name_column(vocabulary, sheet, usable)

    def merit(at: int) -> tuple[bool, bool, int, bool]:
        cells = sheet.column(at)
        known = _share_known(vocabulary, Kind.INSTANCE, cells) > 0.5
        return known, keys[at] not in headings.VAGUE, _distinct(cells), keys[at] in headings.NAME

    return max(candidates, key=merit)


def _unheaded_name_column(vocabulary: ImportVocabulary, sheet: Sheet, usable: Sequence[int]) -> int | None:
    """The first column with no other meaning, unless a description or other words tell rows apart better."""
    keys = {at: loose(sheet.headings[at]) for at in usable}
    free = [
        at
        for at, key in keys.items()
        if (key in headings.DEFINITION or key not in headings.FAMILIAR - headings.TERM)
        and not vocabulary.matches(Kind.PREDICATE, sheet.headings[at])
    ]
    distinct = {at: _distinct(sheet.column(at)) for at in free}
    if described := [at for at in free if keys[at] in headings.DEFINITION]:
        first = distinct[free[0]]
        return free[0] if first == len(sheet.rows) or first > distinct[described[0]] else described[0]
    worded = [at for at in free if all(re.search(r"[^\W\d]", text_of(c)) for c in sheet.column(at))]
    best = max((distinct[at] for at in worded), default=0)
    return next((at for at in (*free[:1], *worded) if 2 * distinct[at] > best), None)


def _distinct(cells: Sequence[Cell]) -> int:
    return len({loose(text_of(cell)) for cell in cells if cell})


def _counts_rows(key: str, cells: Sequence[Cell]) -> bool:
    """Whether a column only numbers the rows, as an export's index does."""
    if key not in ("", "#", "no", "nr", "n°", "row", "index", "unnamed0"):
        return False
    return any(all(text_of(cell) == str(n) for n, cell in enumerate(cells, start)) for start in (0, 1))


def _share_known(vocabulary: ImportVocabulary, kind: Kind, cells: Sequence[Cell]) -> float:
    texts = Counter(text_of(cell) for cell in cells if cell)
    return sum(n for text, n in texts.items() if vocabulary.knows(kind, text)) / max(texts.total(), 1)


def _content_of(value: str | Literal) -> Content:
    if isinstance(value, str):
        return Content.INSTANCE
    dated = Content.DATE if value.type in (values.DATE, values.DATE_TIME) else Content.TEXT
    return {NUMBER: Content.NUMBER, BOOLEAN: Content.TICK}.get(value.type, dated)
