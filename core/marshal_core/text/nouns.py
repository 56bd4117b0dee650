"""Which instances a few words can name: by their own names, or by their categories'."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from itertools import accumulate, pairwise

from marshal_core.model.names import Kind, Ref, run_together
from marshal_core.model.ontology import Ontology
from marshal_core.text.english import is_serial
from marshal_core.text.spelling import Speller
from marshal_core.text.stemming import stem
from marshal_core.text.tokens import name_stems, name_words

Names = frozenset[str]
NOTHING: Names = frozenset()
# Up to this many candidates are worth looking at one by one.
FEW = 200
_MOST_CACHED = 4096


def spellings(ontology: Ontology, ref: Ref) -> tuple[str, ...]:
    """The name, its label and its synonyms."""
    note = ontology.notes.get(ref)
    return (ref.name, *filter(None, (note.label, *note.synonyms))) if note else (ref.name,)


class _Index:
    """Names under keys: each stem, "^head noun", "word serial", "$last serial" and "=the whole name"."""

    def __init__(self, kind: Kind) -> None:
        self.kind = kind
        self.postings: dict[str, list[str]] = defaultdict(list)
        self.spelled: dict[str, tuple[str, ...]] = {}

    def add(self, name: str, spelled: tuple[str, ...]) -> None:
        self.spelled[name] = spelled
        for key in _keys(spelled):
            self.postings[key].append(name)

    def remove(self, name: str) -> None:
        for key in _keys(self.spelled.pop(name, ())):
            self.postings[key].remove(name)
            if not self.postings[key]:
                del self.postings[key]


class Nouns:
    def __init__(self, ontology: Ontology) -> None:
        self.ontology = ontology
        self.speller = Speller()
        self.acronyms: dict[str, set[tuple[str, ...]]] = defaultdict(set)
        self._indexes = {kind: _Index(kind) for kind in (Kind.CATEGORY, Kind.INSTANCE)}
        self._instances, self._categories = self._indexes[Kind.INSTANCE], self._indexes[Kind.CATEGORY]
        self._heard: set[tuple[str, ...]] = set()
        self._cache: dict[object, Names] = {}

    def build(self) -> Iterator[None]:
        """Index everything, pausing every few milliseconds."""
        refs = (
            (Kind.CATEGORY, list(self.ontology.categories)),
            (Kind.INSTANCE, list(self.ontology.instances)),
        )
        for kind, names in refs:
            for count, name in enumerate(names, 1):
                self.update(Ref(kind, name))
                if count % 500 == 0:
                    yield
        self.ontology.members("")  # The ontology builds its own index on first use.

    def copy_for(self, overlay: Ontology) -> Nouns:
        copy = Nouns(overlay)
        for kind, index in self._indexes.items():
            copy._indexes[kind].postings.update({key: names.copy() for key, names in index.postings.items()})
            copy._indexes[kind].spelled.update(index.spelled)
        for words in self._heard:
            copy._hear(words)
        return copy

    def update(self, ref: Ref) -> None:
        """Take in a category or an instance as it now is, or is no more."""
        index = self._indexes[ref.kind]
        spelled = spellings(self.ontology, ref) if self.ontology.declares(ref) else ()
        self._cache.clear()
        if spelled != index.spelled.get(ref.name, ()):
            index.remove(ref.name)
            if spelled:
                index.add(ref.name, spelled)
            for spelling in spelled:
                self._hear(tuple([word for word in name_words(spelling) if not is_serial(word)]))

    def knows(self, word_stem: str) -> bool:
        return word_stem in self._instances.postings or word_stem in self._categories.postings

    def is_numbered(self, word_stem: str, serial: str) -> bool:
        return f"{word_stem} {serial}" in self._instances.postings

    def called(self, words: Iterable[str], kind: Kind = Kind.INSTANCE) -> Sequence[str]:
        """Those whose name, label or synonym is exactly these words, however they are spaced."""
        return self._indexes[kind].postings.get(f"={run_together(words)}", ())

    def name_ends(self, words: Sequence[str], kind: Kind, longest: int) -> dict[int, list[int]]:
        """For each word that begins a run which something is `called`, where those runs end, in order."""
        found: dict[int, list[int]] = {}
        postings = self._indexes[kind].postings
        keys = [run_together([word]) for word in words] if postings else []
        for start in range(len(keys)):
            for end, key in enumerate(accumulate(keys[start : start + longest], initial="="), start):
                if end > start and key in postings:
                    found.setdefault(start, []).append(end)
        return found

    def categories_headed(self, word_stem: str) -> Sequence[str]:
        return self._categories.postings.get(f"^{word_stem}", ())

    def is_head(self, word_stem: str) -> bool:
        """Whether it is the last noun of some name, and so says what kind of thing is meant."""
        return any(f"^{word_stem}" in index.postings for index in self._indexes.values())

    def described(self, stems: Sequence[str]) -> Names:
        """The instances that every word fits. If the last noun names the kind of some, only those.

        A serial must follow its own word, so that "node 2 breaker 1" is not node_1_breaker_2.
        """
        if (key := ("described", *stems)) not in self._cache:
            self._remember(key, self._described(stems))
        return self._cache[key]

    def starting(self, words: Sequence[str], finished: bool) -> Names:
        """The instances whose own names have the words, the last of which may be unfinished."""
        options = [{stem(word)} for word in words if not is_serial(word)]
        if not finished and words[-1].isalpha():
            options = [*options[: -1 if words[-1][1:] else None], self.speller.starting(words[-1])]
        postings = self._instances.postings
        numbered = [
            f"{stem(a)} {stem(b)}" for a, b in pairwise(words if finished else words[:-1]) if is_serial(b)
        ]
        options += [{key} for key in numbered]
        keys = [("own", frozenset(each)) for each in options]
        for key in keys:
            if key not in self._cache:
                self._remember(key, NOTHING.union(*(postings.get(option, ()) for option in key[1])))
        return _common([self._cache.get(key, NOTHING) for key in keys]) if keys else NOTHING

    def within(self, names: Names | None, categories: tuple[str, ...]) -> Names:
        """Those of the names, or of all instances, that are under any of the categories."""
        if names is not None and (not categories or len(names) <= FEW):
            return frozenset(n for n in names if self.ontology.is_a(n, categories)) if categories else names
        if (key := (names, categories)) not in self._cache:
            if names is not None:
                self._remember(key, names & self.within(None, categories))
            elif categories:
                subs = {sub for category in categories for sub in self.ontology.subs(category)}
                self._remember(key, NOTHING.union(*map(self.ontology.members, subs)))
            else:
                self._remember(key, frozenset(self.ontology.instances))
        return self._cache[key]

    def are_few(self, categories: tuple[str, ...]) -> bool:
        if not categories:
            return len(self.ontology.instances) <= FEW
        subs = {sub for category in categories for sub in self.ontology.subs(category)}
        return sum(len(self.ontology.members(sub)) for sub in subs) <= FEW

    def words_of(self, instance: str) -> set[str]:
        """The stems in the names of an instance and of all that it is under."""
        above = {c for own in self.ontology.instances.get(instance, ()) for c in self.ontology.supers(own)}
        return {
            word for spelling in self._instances.spelled.get(instance, ()) for word in name_stems(spelling)
        } | {word for category in above for word in self.category_words(category)}

    def category_words(self, category: str) -> set[str]:
        return {
            word for spelling in self._categories.spelled.get(category, ()) for word in name_stems(spelling)
        }

    def _described(self, stems: Sequence[str]) -> Names:
        nouns = [word for word in stems if not is_serial(word)]
        if not nouns:  # "A1" alone
            return frozenset(self._instances.postings.get(" ".join(stems), ())) if stems[1:] else NOTHING
        words = [self._under("", word) for word in nouns]
        for before, serial in pairwise(("", *stems)):
            if is_serial(serial):
                # "Spanner 2" and "the A inlet" have the serial that ends a name, whatever stands before it.
                postings = self._instances.postings
                words.append(
                    frozenset(postings.get(f"{before} {serial}") or postings.get(f"${serial}") or [])
                )
        loose = _common(words)
        found = loose & self._under("^", nouns[-1])
        whole = frozenset(n for n in loose if self._is_whole(n, stems)) if len(loose) <= FEW else NOTHING
        # With a word that is its category's too, a name without a number is just one of the kind.
        return whole if whole and (len(stems) > 1 or not found) else found or loose

    def _is_whole(self, name: str, stems: Sequence[str]) -> bool:
        """Whether the words are those of one of the instance's names, in any order."""
        return any(sorted(own) == sorted(stems) for own in map(name_stems, self._instances.spelled[name]))

    def _under(self, mark: str, word: str) -> Names:
        if (key := (mark, word)) not in self._cache:
            own = self._instances.postings.get(mark + word, ())
            kinds = tuple(self._categories.postings.get(mark + word, ()))
            self._remember(key, (self.within(None, kinds) if kinds else NOTHING).union(own))
        return self._cache[key]

    def _hear(self, words: tuple[str, ...]) -> None:
        if words not in self._heard:
            self._heard.add(words)
            for word in words:
                self.speller.add(word)
            if len(words) > 1:
                self.acronyms["".join(word[0] for word in words)].add(words)

    def _remember(self, key: object, names: Names) -> None:
        if len(self._cache) >= _MOST_CACHED:
            self._cache.clear()
        self._cache[key] = names


def _common(sets: list[Names]) -> Names:
    return reduce(frozenset.intersection, sorted(sets, key=len))


def _keys(spelled: tuple[str, ...]) -> set[str]:
    keys = set()
    for spelling in spelled:
        words = name_words(spelling)
        head = before = ""
        for word in map(stem, words):
            if is_serial(word):
                keys.add(f"{before} {word}")
            else:
                keys.add(head := word)
            before = word
        keys.update((f"^{head}", f"={run_together(words)}"))
        if before != head:
            keys.add(f"${before}")
    return keys
