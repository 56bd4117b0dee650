"""The ontology's names in reading order, with search and counts, kept up to date edit by edit."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import islice

from marshal_core.model.edits import DECLARED_IN, Edit, Table, touched
from marshal_core.model.labels import TermLabels, is_code
from marshal_core.model.names import Kind, Ref, unaccented
from marshal_core.model.ontology import Ontology

_DIGITS = re.compile(r"\d+")


def folded(text: str) -> str:
    """The form in which text is searched: case, accents and the kind of gap between words do not count."""
    return unaccented(text).casefold().replace("_", " ").replace("-", " ")


def matches(query: str, text: str) -> bool:
    """Whether the text has every word of the query, once both are `folded`."""
    text = folded(text)
    return all(word in text for word in folded(query).split())


def reading_order(text: str) -> str:
    """A key that sorts pump_2 before pump_10."""
    return _DIGITS.sub(lambda number: number[0].zfill(12), folded(text))


class SortedNames:
    """The declared names of one kind, sorted by title."""

    def __init__(self, ontology: Ontology, kind: Kind) -> None:
        self.ontology, self.kind = ontology, kind
        self._keys: dict[str, str] = {}
        self._texts: dict[str, str] = {}
        self._lengths: dict[str, int] = {}
        self.ordered: list[str] = []
        self._ordered_texts: list[str] = []
        self.update(list(ontology.table(DECLARED_IN[kind])))

    def title(self, name: str) -> str:
        note = self.ontology.notes.get(Ref(self.kind, name))
        return note.label if note and note.label else name

    def typed(self, name: str) -> str:
        """What a field shows for a name: a code's label, if that leads back to it."""
        label = self.title(name)
        return (
            label
            if is_code(name, label) and self._title_counts[label] == 1 and label not in self._keys
            else name
        )

    def offers(self, query: str, allowed: Callable[[str], bool] | None = None) -> list[str]:
        return [*map(self.typed, self.best(query, allowed=allowed))]

    @cached_property
    def _title_counts(self) -> Counter[str]:
        return Counter(map(self.title, self._keys))

    def order(self, name: str) -> str:
        return self._keys.get(name, name)

    def update(self, names: Sequence[str]) -> None:
        few = len(names) < 500
        if names:
            vars(self).pop("_title_counts", None)
        for name in names:
            if name in self._keys:
                if few:
                    place = bisect_left(self.ordered, self._keys[name], key=self.order)
                    del self.ordered[place], self._ordered_texts[place]
                del self._keys[name], self._texts[name], self._lengths[name]
            if self.ontology.declares(ref := Ref(self.kind, name)):
                note = self.ontology.notes.get(ref)
                self._keys[name] = f"{reading_order(self.title(name))}\0{name}"
                self._texts[name] = folded("\n".join((name, note.label, *note.synonyms)) if note else name)
                self._lengths[name] = len(note.label if note and is_code(name, note.label) else name)
                if few:
                    place = bisect_left(self.ordered, self._keys[name], key=self.order)
                    self.ordered.insert(place, name)
                    self._ordered_texts.insert(place, self._texts[name])
        if not few:
            self.ordered = sorted(self._keys, key=self._keys.__getitem__)
            self._ordered_texts = [self._texts[name] for name in self.ordered]

    def find(self, query: str) -> list[str]:
        """The names whose spelling, label or synonyms have every word of the query, in reading order."""
        words = sorted(folded(query).split(), key=len)
        if not words:
            return list(self.ordered)
        longest = words.pop()
        found = [
            name for name, text in zip(self.ordered, self._ordered_texts, strict=True) if longest in text
        ]
        for word in words:
            found = [name for name in found if word in self._texts[name]]
        return found

    def best(self, query: str, limit: int = 50, allowed: Callable[[str], bool] | None = None) -> list[str]:
        """The likeliest matches: with the words together, then the shortest, so a whole name leads."""
        found = self.find(query)
        if phrase := folded(query).strip():
            found.sort(key=lambda name: (phrase not in self._texts[name], self._lengths[name]))
        return list(islice(filter(allowed, found), limit))

    def resolve(self, text: str) -> str | None:
        """The one name that somebody means by its spelling, label or synonym."""
        if (text := text.strip()) in self._keys:
            return text
        wanted = folded(text)
        meant = [name for name in self.find(text) if wanted in self._texts[name].split("\n")]
        meant = [name for name in meant if self.title(name) == text] or meant
        return meant[0] if text and len(meant) == 1 else None


class NameIndex:
    """The `SortedNames` of each kind, with labels and counts. Give `update` every edit."""

    def __init__(self, ontology: Ontology) -> None:
        self.ontology = ontology
        self._names = {kind: SortedNames(ontology, kind) for kind in Kind}
        self.labels = TermLabels(ontology.notes)
        self.uses = Counter(fact.predicate for fact in ontology.facts)
        self._filings = Counter(ontology.instances.values())
        # The ontology builds its indexes on first use, which would otherwise stall the first click.
        ontology.facts_about(""), ontology.members("")

    def __getitem__(self, kind: Kind) -> SortedNames:
        return self._names[kind]

    def title(self, ref: Ref) -> str:
        return self._names[ref.kind].title(ref.name)

    def spoken(self, sentence: str) -> str:
        return self.labels.spoken(sentence)

    @property
    def unfiled(self) -> int:
        return self._filings[()]

    @cached_property
    def sizes(self) -> Counter[str]:
        """How many instances each category has, with those of its descendants."""
        sizes: Counter[str] = Counter()
        for categories, count in (+self._filings).items():
            for category in frozenset().union(*map(self.ontology.supers, categories)):
                sizes[category] += count
        return sizes

    def update(self, edits: Sequence[Edit]) -> None:
        refs = touched([edit for edit in edits if edit.table is not Table.FACTS])
        for edit in edits:
            if Table.NOTES.owns(edit):
                refs.add(edit.key)
            elif Table.FACTS.owns(edit):
                self.uses[edit.key.predicate] += 1 if edit.after else -1
            elif Table.INSTANCES.owns(edit):
                if edit.before is not None:
                    self._filings[edit.before] -= 1
                if edit.after is not None:
                    self._filings[edit.after] += 1
            if edit.table in (Table.INSTANCES, Table.CATEGORIES):
                vars(self).pop("sizes", None)
        if any(map(Table.NOTES.owns, edits)):
            self.labels = TermLabels(self.ontology.notes)
        for kind, names in self._names.items():
            names.update([ref.name for ref in refs if ref.kind is kind])
