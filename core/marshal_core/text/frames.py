"""Actions as a sentence meets them: the words that name them, and the slots to fill."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain, product
from typing import NamedTuple

from marshal_core.model.formulas import Action, Atom, Member, conjuncts, is_plain, walk
from marshal_core.model.names import Kind, Ref
from marshal_core.text.english import FUNCTION_WORDS, PARTICLES, PREPOSITIONS, stems
from marshal_core.text.nouns import Nouns, spellings
from marshal_core.text.roles import Changes, Part, Role, action_roles, changes, takes_a_person
from marshal_core.text.spelling import Speller
from marshal_core.text.stemming import stem
from marshal_core.text.tokens import name_stems, name_words

_TOOLS = frozenset(stems("tool instrument equipment device kit consumable with using hold have carry wear"))
_ROLES = {
    word: role
    for role, words in (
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


class ArgumentSlot(NamedTuple):
    """A parameter of an action, or of a procedure that is called."""

    name: str
    categories: tuple[str, ...]
    words: frozenset[str] = frozenset()  # the stems in its own name and its categories'
    role: str = ""  # of the preposition that suits it
    preposition: str = ""  # the role of the one that Marshal words it with
    agent: bool = False
    person: bool = False  # An agent that is none, such as a lorry, can be a verb's object too.
    tool: bool = False
    changed: bool = False  # whether the action's effect is about it


class Frame(NamedTuple):
    """An action's slots, and the stems of each of its spellings."""

    ref: Ref
    slots: tuple[ArgumentSlot, ...]
    spellings: tuple[tuple[str, ...], ...]
    patient: int | None  # the slot that a verb's object fills
    adds: frozenset[str]  # the predicates that it makes true
    deletes: frozenset[str]
    unconstrained: frozenset[int]  # the slots that none of its needs is about

    @property
    def agent(self) -> int | None:
        return next((index for index, slot in enumerate(self.slots) if slot.agent), None)

    @property
    def has_noun(self) -> bool:
        """Whether its name has more than a verb and its particle."""
        return any(word not in PARTICLES for spelling in self.spellings for word in spelling[1:])

    def undoes(self, other: Frame) -> bool:
        """Whether the two work against each other, as turning off and turning on do."""
        against = not (self.adds.isdisjoint(other.deletes) and self.deletes.isdisjoint(other.adds))
        return against and self.adds.isdisjoint(other.adds) and self.deletes.isdisjoint(other.deletes)


class Frames:
    """The frames of an ontology's actions, by name and by the verbs that may say them."""

    def __init__(self, nouns: Nouns) -> None:
        self._nouns, self._ontology = nouns, nouns.ontology
        self.speller = Speller()
        self.actions: dict[str, Frame] = {}
        self.by_verb: dict[str, list[Frame]] = defaultdict(list)
        self.words: set[str] = set()
        self.modelled: dict[str, Frame] = {}  # those that are not plain
        for name, action in sorted(self._ontology.actions.items()):
            self.actions[name] = frame = self._frame(Ref(Kind.ACTION, name), action)
            if not is_plain(action):
                self.modelled[name] = frame
            for verb in {verb for spelling in frame.spellings for verb in self.verbs(frame, spelling)}:
                self.by_verb[verb].append(frame)
        for name in self._ontology.predicates:
            self._hear(Ref(Kind.PREDICATE, name))

    def verbs(self, frame: Frame, spelling: tuple[str, ...]) -> set[str]:
        """The first word, and any later one that is no noun: leak_check is also "check for leaks"."""
        first, *rest = spelling
        nouns = _FUNCTION_STEMS.union(*(slot.words for slot in frame.slots))
        later = (word for word in rest if word not in nouns and not self._nouns.categories_headed(word))
        return {first, *(word for word in later if word.isalpha() and word[1:])}

    def is_reversible(self, frame: Frame) -> bool:
        """Whether another action does just the opposite, so that this one's result may be for a while."""
        return frame.ref.name in self._reversible

    @cached_property
    def changed(self) -> tuple[str, ...]:
        """The categories whose instances some action changes, or takes as a tool. None means any."""
        kinds = [s.categories for frame in self.actions.values() for s in frame.slots if s.changed or s.tool]
        return tuple(sorted({c for each in kinds for c in each})) if all(kinds) else ()

    @cached_property
    def _reversible(self) -> set[str]:
        def is_inverse(one: Frame, other: Frame) -> bool:
            if [slot.categories for slot in one.slots] != [slot.categories for slot in other.slots]:
                return False
            restores = one.adds == other.deletes and one.deletes <= other.adds
            return one.undoes(other) and (
                restores or (one.deletes == other.adds and one.adds <= other.deletes)
            )

        frames = self.actions.values()
        return {
            one.ref.name
            for one, other in product(frames, frames)
            if is_inverse(one, other) or is_inverse(other, one)
        }

    def _hear(self, ref: Ref) -> list[tuple[str, ...]]:
        """The stems of each of its spellings, whose words are known from then on."""
        spelled = [name_words(spelling) for spelling in spellings(self._ontology, ref)]
        for word in chain(*spelled):
            self.speller.add(word)
            self.words.add(stem(word))
        return [tuple(map(stem, words)) for words in spelled if words]

    def _frame(self, ref: Ref, action: Action) -> Frame:
        spelled = tuple(tuple(w for w in said if w not in SILENT) or said for said in self._hear(ref))
        parts, changed = action_roles(self._ontology, ref.name), list(changes(action.effect))
        slots = tuple(self._slots(action, parts, changed))
        patient = next((at for at, role in enumerate(parts) if role.part is Part.OBJECT), None)
        adds, deletes = (
            frozenset(a.predicate for a, made in changed if made is way) for way in (True, False)
        )
        needed = set(walk(action.precondition))
        free = frozenset(index for index, slot in enumerate(slots) if slot.name not in needed)
        return Frame(ref, slots, spelled, patient, adds, deletes, free)

    def _slots(self, action: Action, parts: Sequence[Role], changed: Changes) -> Iterator[ArgumentSlot]:
        needs = list(conjuncts(action.precondition))
        for parameter, (part, preposition) in zip(action.parameters, parts, strict=True):
            name = parameter.name
            tested = [need.category for need in needs if isinstance(need, Member) and need.term == name]
            categories = parameter.categories or tuple(tested[:1])
            words = frozenset(name_stems(name)).union(*map(self._nouns.category_words, categories))
            above = {c for own in categories for c in self._ontology.supers(own)}
            broad = words.union(*map(self._nouns.category_words, above))
            held = (name_stems(n.predicate) for n in needs if isinstance(n, Atom) and name in n.terms[1:])
            comes, goes = (
                any(name in a.terms for a, made in changed if made is way) for way in (True, False)
            )
            moved = "" if comes == goes else "to" if comes else "from"
            own = next((_ROLES[word] for word in name_stems(name) if word in _ROLES), moved)
            yield ArgumentSlot(
                name,
                categories,
                words,
                role=own,
                preposition=PREPOSITIONS.get(preposition.partition(" ")[0], ""),
                agent=part is Part.DOER,
                person=takes_a_person(self._ontology, parameter),
                tool=part is not Part.DOER and not _TOOLS.isdisjoint(broad.union(*held)),
                changed=comes or goes,
            )
