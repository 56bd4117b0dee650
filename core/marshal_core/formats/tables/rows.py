"""Which instance or category each row is. Two rows become one instance only if the user says so."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from enum import StrEnum

from marshal_core.formats.tables import headings, values
from marshal_core.formats.tables.mapping import ColumnRole, ImportVocabulary
from marshal_core.formats.tables.names import loose, one_line
from marshal_core.formats.tables.sheet import text_of
from marshal_core.formats.tables.statements import CellAddress, Problem, RowStatements
from marshal_core.model.messages import counted
from marshal_core.model.names import Kind, Ref, plain_name
from marshal_core.model.records import Note

# A predicate or a role, and a value under it.
Trait = tuple[str, str]


class Repeats(StrEnum):
    """What rows with the same name are."""

    APART = "apart"
    MERGE = "merge"


class RowNamer:
    """The name of each row's subject, in `names`. A row that has none has a problem."""

    def __init__(
        self, vocabulary: ImportVocabulary, new: dict[Kind, dict[str, str]], repeats: Repeats | None
    ) -> None:
        self._vocabulary, self._new, self._repeats = vocabulary, new, repeats
        self.names: dict[CellAddress, str] = {}
        self.problems: list[Problem] = []
        self.remarks: list[str] = []

    def name_table(self, rows: Sequence[RowStatements], kind: Kind) -> None:
        """Name the rows of one table. Those of a later one may be about the same things."""
        self._kind, self._lookup = kind, self._vocabulary.names[kind]
        groups: dict[str, list[RowStatements]] = defaultdict(list)
        for row in rows:
            groups[one_line(row.subject)].append(row)
        found = self._existing([*groups])
        # A row that spells a legal name gets it, before that is made up for another.
        for text in sorted(groups, key=lambda text: plain_name(text) != text):
            if text not in found:
                self._refuse(groups[text], self._doubt(text))
            elif kind is Kind.CATEGORY or self._repeats is Repeats.MERGE or len(groups[text]) == 1:
                self._name_as_one(text, groups[text], found[text])
            else:
                self._name_apart(text, groups[text], found[text])
        if repeated := [text for text, group in groups.items() if self._count_names(group) > 1]:
            sharing = counted(sum(len(groups[text]) for text in repeated), "row")
            self.remarks.append(f"{sharing} share a name, such as “{repeated[0]}”. Each is its own instance.")

    def _existing(self, texts: Sequence[str]) -> dict[str, list[str]]:
        """What each text already names. One that may name what another row does is left out."""
        found = {text: self._lookup.spelled(text) for text in texts}
        taken = {name for names in found.values() for name in names}
        near = {
            text: [name for name in self._vocabulary.matches(self._kind, text) if name not in taken]
            for text in texts
            if not found[text]
        }
        wanted = Counter(name for names in near.values() for name in names)
        for text, names in near.items():
            if any(wanted[name] > 1 for name in names):
                del found[text]
            else:
                found[text] = names
        return found

    def _name_as_one(self, text: str, rows: list[RowStatements], known: list[str]) -> None:
        if len(known) > 1:
            known = [*self._pairs(rows[:1], known).values()] or ([text] if text in known else known)
        if len(known) > 1:
            self._refuse(rows, self._doubt(text))
        else:
            self.names |= dict.fromkeys((row.place for row in rows), known[0] if known else self._add(text))

    def _name_apart(self, text: str, rows: list[RowStatements], known: list[str]) -> None:
        heading = loose(rows[0].place.column)
        identifies = heading in headings.IDENTIFIER or (known and heading not in headings.DEFINITION)
        if len(known) < len(rows) and identifies and self._repeats is None:
            said = f"“{text}” names row {rows[0].place.row} too. Say whether such rows are one thing."
            self.problems += [Problem(row.place, said, "repeats") for row in rows[max(len(known), 1) :]]
            rows = rows[: max(len(known), 1)]
        pairs = self._pairs(rows, known)
        taken = set(pairs.values())
        spare = [name for name in reversed(known) if name not in taken]
        for at, row in enumerate(rows):
            if at not in pairs and len(known) > len(rows):
                self._refuse([row], self._doubt(text))
            else:
                self.names[row.place] = pairs.get(at) or (spare.pop() if spare else self._add(text))

    def _pairs(self, rows: Sequence[RowStatements], known: Sequence[str]) -> dict[int, str]:
        """The namesake that each row describes, where its cells tell, so that a sheet may be sorted anew."""
        if not known or self._kind is Kind.CATEGORY:
            return {}
        said, held = [set(self._said(row)) for row in rows], [set(self._held(name)) for name in known]
        common = set[Trait]().union(*said) & set[Trait]().union(*held)
        keys = [frozenset(traits & common) for traits in said]
        alike: dict[frozenset[Trait], dict[str, None]] = defaultdict(dict)
        for name, traits in zip(reversed(known), reversed(held), strict=True):
            alike[frozenset(traits & common)][name] = None
        if len(known) > len(rows):  # With rows missing, only a whole set of equals is sure.
            sizes = Counter(keys)
            alike = {key: names for key, names in alike.items() if len(names) == sizes[key]}
        pairs = {at: name for at, name in enumerate(known[: len(rows)]) if name in alike.get(keys[at], ())}
        for at, name in pairs.items():
            del alike[keys[at]][name]
        for at, key in enumerate(keys):
            if at not in pairs and alike.get(key):
                pairs[at] = alike[key].popitem()[0]
        return pairs

    def _said(self, row: RowStatements) -> Iterator[Trait]:
        for _, column, cells in row.statements:
            text, about = text_of(cells[-1]), [column.role.value]
            meanings = [text, *self._vocabulary.matches(Kind.INSTANCE, text)]
            if column.role is ColumnRole.CATEGORY:
                meanings = self._vocabulary.matches(Kind.CATEGORY, text)
            elif column.role is ColumnRole.FACT:
                about = self._vocabulary.matches(Kind.PREDICATE, column.predicate)
                readings = (*values.number_readings(text).values(), *values.date_readings(text).values())
                meanings += [reading.text for reading in readings]
                meanings += [""] if values.TICKS.get(text.lower()) else []
            yield from ((name, meaning) for name in about for meaning in meanings)

    def _held(self, name: str) -> Iterator[Trait]:
        ontology = self._vocabulary.ontology
        note = ontology.notes.get(Ref(Kind.INSTANCE, name), Note())
        yield from ((ColumnRole.LABEL.value, note.label), (ColumnRole.DEFINITION.value, note.definition))
        yield from ((ColumnRole.CATEGORY.value, category) for category in ontology.instances.get(name, ()))
        for predicate, (subject, *rest) in ontology.facts_about(name):
            if subject == name:
                yield predicate, text_of(rest[-1]) if rest else ""

    def _add(self, text: str) -> str:
        name = self._lookup.add(text)
        self._new[self._kind][name] = text
        return name

    def _count_names(self, rows: Sequence[RowStatements]) -> int:
        return len({self.names[row.place] for row in rows if row.place in self.names})

    def _doubt(self, text: str) -> str:
        one, *others = self._lookup.spelled(text, 2) or self._vocabulary.matches(self._kind, text)
        choice = f"{one} or {others[0]}" if others else f"{one}, and so may another row"
        return f"“{text}” may be the {self._kind} {choice}. Write the exact name."

    def _refuse(self, rows: Sequence[RowStatements], message: str) -> None:
        self.problems += [Problem(row.place, message) for row in rows]
