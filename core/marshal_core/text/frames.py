"""Actions as a sentence meets them: the words that name them, and the slots to fill."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from marshal_core.model.formulas import Action, Atom, Compound, Member, Term, conjuncts, walk
from marshal_core.model.names import Kind, Ref
from marshal_core.model.stemming import stem
from marshal_core.text.english import ALIKE_VERBS, FUNCTION_WORDS, PARTICLES, stems
from marshal_core.text.nouns import Nouns, spellings
from marshal_core.text.spelling import Speller
from marshal_core.text.tokens import name_stems, name_words

_AGENTS = frozenset(stems("crew person people agent actor robot operator worker technician astronaut staff"))
_TOOLS = frozenset(stems("tool instrument equipment device kit consumable with using hold have carry wear"))
_LINKS = {
    word: link
    for link, words in (
        ("from", "from src source origin start old"),
        ("to", "to dst dest destination target end there next new"),
        ("in", "at in on here"),
        ("via", "via through"),
        ("with", "with using"),
    )
    for word in stems(words)
}
# A name may have these, and a sentence do without them.
SILENT = frozenset(map(stem, FUNCTION_WORDS - PARTICLES - {"not", "no", "at", "all"}))
_FUNCTION_STEMS = frozenset(map(stem, FUNCTION_WORDS))
_ALIKE = [[stems(phrase) for phrase in group.split(",")] for group in ALIKE_VERBS]


class Slot(NamedTuple):
    name: str
    categories: tuple[str, ...]
    words: frozenset[str]  # the stems in its own name and its categories'
    link: str = ""  # the kind of preposition that suits it
    agent: bool = False
    tool: bool = False


class Frame(NamedTuple):
    ref: Ref
    slots: tuple[Slot, ...]


class Wording(NamedTuple):
    """One way to name a frame. It is `borrowed` if an everyday verb stands in for the name's own."""

    frame: Frame
    stems: tuple[str, ...]
    borrowed: bool = False


class Frames:
    def __init__(self, nouns: Nouns) -> None:
        self._nouns, self._ontology = nouns, nouns.ontology
        self.speller = Speller()
        self.actions: dict[str, Frame] = {}
        self.by_verb: dict[str, list[Wording]] = defaultdict(list)
        self.words: set[str] = set()
        doers = _doers(self._ontology.actions.values())
        for name, action in sorted(self._ontology.actions.items()):
            self.actions[name] = frame = Frame(Ref(Kind.ACTION, name), tuple(self._slots(action, doers)))
            for wording in (own := self._wordings(frame)) + [*_borrowings(own)]:
                for verb in self._verbs(wording):
                    self.by_verb[verb].append(wording)
        for name in self._ontology.predicates:
            self._hear(Ref(Kind.PREDICATE, name))

    def _hear(self, ref: Ref) -> list[tuple[str, ...]]:
        """The stems of each of its spellings, whose words are known from then on."""
        spelled = [name_words(spelling) for spelling in spellings(self._ontology, ref)]
        for word in chain(*spelled):
            self.speller.add(word)
            self.words.add(stem(word))
        return [tuple(map(stem, words)) for words in spelled if words]

    def _wordings(self, frame: Frame) -> list[Wording]:
        heard = self._hear(frame.ref)
        return [Wording(frame, tuple(word for word in said if word not in SILENT) or said) for said in heard]

    def _verbs(self, wording: Wording) -> set[str]:
        """The first word, and any later one that is no noun: leak_check is also "check for leaks"."""
        first, *rest = wording.stems
        nouns = _FUNCTION_STEMS.union(*(slot.words for slot in wording.frame.slots))
        later = () if wording.borrowed else (w for w in rest if not self._nouns.categories_headed(w))
        return {first, *(word for word in later if word not in nouns and word.isalpha() and word[1:])}

    def _slots(self, action: Action, doers: set[tuple[str, ...]]) -> Iterator[Slot]:
        needs = list(conjuncts(action.precondition))
        added, deleted = _changed(action.effect)
        for index, parameter in enumerate(action.parameters):
            name = parameter.name
            tested = [need.category for need in needs if isinstance(need, Member) and need.term == name]
            categories = parameter.categories or tuple(tested[:1])
            words = frozenset(name_stems(name)).union(*map(self._nouns.category_words, categories))
            above = {c for own in categories for c in self._ontology.supers(own)}
            broad = words.union(*map(self._nouns.category_words, above))
            held = (name_stems(n.predicate) for n in needs if isinstance(n, Atom) and name in n.terms[1:])
            moved = "" if (name in added) == (name in deleted) else "to" if name in added else "from"
            leads = len(action.parameters) > 1 and parameter.categories in doers
            yield Slot(
                name,
                categories,
                words,
                link=next((_LINKS[word] for word in name_stems(name) if word in _LINKS), moved),
                agent=index == 0 and (leads or not _AGENTS.isdisjoint(broad)),
                tool=not _TOOLS.isdisjoint(broad.union(*held)),
            )


def _doers(actions: Iterable[Action]) -> set[tuple[str, ...]]:
    """The categories that come first in most actions and hardly anywhere else, as a rover does."""
    first, later, count = Counter[tuple[str, ...]](), Counter[tuple[str, ...]](), 0
    for action in actions:
        count += 1
        first.update(parameter.categories for parameter in action.parameters[:1])
        later.update(parameter.categories for parameter in action.parameters[1:])
    return {kind for kind, n in first.items() if kind and n > max(2, count / 2, 4 * later[kind])}


def _changed(effect: Term) -> tuple[set[Term], set[Term]]:
    """The terms of the facts that an effect adds, and of those that it deletes."""
    parts = list(walk(effect))
    denied = [p.parts[0] for p in parts if isinstance(p, Compound) and p.operator == "not" and p.parts]
    atoms = [part for part in parts if isinstance(part, Atom)]
    added = {term for atom in atoms if atom not in denied for term in atom.terms}
    return added, {term for atom in atoms if atom in denied for term in atom.terms}


def _borrowings(wordings: Sequence[Wording]) -> Iterator[Wording]:
    for frame, own, _ in wordings:
        for group in _ALIKE:
            for phrase in (phrase for phrase in group if own[: len(phrase)] == phrase):
                rest = own[len(phrase) :]
                yield from (Wording(frame, other + rest, True) for other in group if other != phrase)
