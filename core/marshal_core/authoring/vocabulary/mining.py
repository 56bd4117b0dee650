"""The actions, things and categories that a library's steps use. docs/methods/vocabulary.md says how."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from time import monotonic
from typing import TYPE_CHECKING

from marshal_core.authoring.reading.plain_actions import TOOL, PlainLinker, is_linkable
from marshal_core.authoring.vocabulary.proposal import (
    Example,
    Fate,
    Proposal,
    Term,
    Variant,
    by_use,
    dropping,
)
from marshal_core.authoring.vocabulary.synonyms import Usage, misspellings, synonymous_verbs
from marshal_core.model.formulas import is_plain
from marshal_core.model.names import Kind, Ref
from marshal_core.model.ontology import Ontology
from marshal_core.model.procedures import Place, outline
from marshal_core.text.lexicon import Lexicon
from marshal_core.text.orders import Named, Order, orders_in
from marshal_core.text.tagging.tags import Role, Tags
from marshal_core.text.terms import singular, verb_key
from marshal_core.text.wording import display

if TYPE_CHECKING:
    from marshal_core.text.tagging.tagger import Tagger

# Every thing is an item, and some are used as one of the others.
ITEM, MATERIAL, PLACE = "item", "material", "place"
MINED_ITEM = "mined_item"
_FEWEST_MEMBERS = 3
_MOST_EXAMPLES = 4
_LINE = 60  # characters
# While steps are being read, a proposal waits so many seconds, and so many times as long as the last took.
_SECONDS_BETWEEN, _WAITING = 1.0, 10


def mine(ontology: Ontology, tagger: Tagger) -> Proposal:
    """The terms that the library's unlinked steps use, and that the ontology lacks."""
    *_, whole = proposals(ontology, tagger, streaming=False)
    return whole


def proposals(ontology: Ontology, tagger: Tagger, streaming: bool = True) -> Iterator[Proposal]:
    """Proposals from more and more of the steps. The last is from them all, and alone merges synonyms."""
    steps = linkable_steps(ontology)
    miner, due = _Miner(ontology, steps), 0.0
    # The search for slips reads the same steps from the first procedure on, so the two meet halfway.
    for batch in tagger.stream(sorted(steps, key=lambda text: steps[text][0][0], reverse=True)):
        miner.add(batch)
        if streaming and miner.read < len(steps) and (began := monotonic()) >= due:
            yield miner.proposal(None)
            due = began + max(_SECONDS_BETWEEN, _WAITING * (monotonic() - began))
    yield miner.proposal(tagger)


def linkable_steps(ontology: Ontology) -> dict[str, list[tuple[str, Place]]]:
    """Where each text is that mining may link."""
    found: dict[str, list[tuple[str, Place]]] = defaultdict(list)
    for name, procedure in sorted(ontology.procedures.items()):
        for place, step in outline(procedure.steps):
            if is_linkable(ontology, step):
                found[step.text].append((name, place))
    return found


def taken_by_plain_actions(ontology: Ontology) -> tuple[str, ...]:
    """The categories that plain actions take. Beside modelled actions, that is only the mined things."""
    return () if all(map(is_plain, ontology.actions.values())) else (MINED_ITEM,)


@dataclass
class _Tally:
    """The uses of one key. `ways` counts those as a tool, a material and a place."""

    head: str = ""
    uses: int = 0
    spellings: Counter[str] = field(default_factory=Counter)
    examples: list[Example] = field(default_factory=list)
    ways: Counter[str] = field(default_factory=Counter)
    outright: int = 0  # a verb's uses in outright orders
    is_sure: bool = False  # whether its grammar leaves no doubt that it is what it was tagged as

    def add(self, spelling: str, example: Example, uses: int) -> None:
        self.uses += uses
        self.spellings[spelling] += uses
        if example.text not in (known.text for known in self.examples):
            self.examples = sorted([*self.examples, example], key=_clarity)[:_MOST_EXAMPLES]

    def variant(self, key: str) -> Variant:
        ranked = sorted(self.spellings, key=lambda words: (-self.spellings[words], words))
        return Variant(key, tuple(ranked), self.uses, tuple(self.examples))


class _Miner:
    """The tallies of the texts so far. They do not depend on the order in which the texts come."""

    def __init__(self, ontology: Ontology, steps: Mapping[str, Sequence[tuple[str, Place]]]) -> None:
        self._ontology, self._steps, self._known = ontology, steps, PlainLinker(Lexicon(ontology))
        self._verbs: dict[str, _Tally] = defaultdict(_Tally)
        self._things: dict[str, _Tally] = defaultdict(_Tally)
        self._usage = Usage()
        self.read = 0

    def add(self, batch: Mapping[str, Tags]) -> None:
        self.read += len(batch)
        for text, tags in batch.items():
            places, orders = self._steps[text], orders_in(text, tags)
            verbs = {verb_key(order.lemma): order for order in orders if _is_a_verb(order)}
            for key, order in verbs.items():
                verb, tally = order.verb, self._verbs[key]
                tally.add(order.lemma, Example(*places[0], text, verb.start, verb.end), len(places))
                tally.outright += order.outright * len(places)
                tally.is_sure |= (
                    order.outright and bool(verb.phrases) and verb.lemma.startswith(verb.words.lower())
                )
            things = {n.noun.key: (n, n.noun) for order in orders for n in order.named if n.noun}
            for key, (named, noun) in things.items():
                tally = self._things[key]
                tally.add(noun.words, Example(*places[0], text, named.start, named.end), len(places))
                tally.head = min(tally.head or noun.head, noun.head, key=lambda head: (len(head), head))
                tally.ways[_way(named)] += len(places)
                tally.is_sure |= named.role is Role.THING
            self._usage.add(verbs)

    def proposal(self, tagger: Tagger | None) -> Proposal:
        things = list(self._thing_terms())
        terms = [*self._action_terms(tagger), *things, *self._category_terms(things)]
        return Proposal(by_use(terms), self.read, len(self._steps))

    def _action_terms(self, tagger: Tagger | None) -> Iterator[Term]:
        variants, known = {key: tally.variant(key) for key, tally in self._verbs.items()}, self._known.actions
        wanted = [v for v in variants.values() if v.key in known or not self._was_dropped(Kind.ACTION, v.key)]
        wanted.sort(key=lambda variant: (variant.key not in known, -variant.uses, variant.key))
        groups = synonymous_verbs(wanted, self._usage, tagger.encoder if tagger else None)
        for group in [*groups, *([variants[key]] for key in variants.keys() - {v.key for v in wanted})]:
            if new := tuple(variant for variant in group if variant.key not in known):
                existing = known.get(group[0].key, "")
                label = (
                    display(self._ontology, Ref(Kind.ACTION, existing)) if existing else new[0].spellings[0]
                )
                tallies = [self._verbs[variant.key] for variant in group]
                is_sure = any(tally.is_sure or tally.outright > 1 for tally in tallies)
                yield Term(Kind.ACTION, label, new, self._fate(Kind.ACTION, new, is_sure), existing=existing)

    def _thing_terms(self) -> Iterator[Term]:
        allowed, by_head = taken_by_plain_actions(self._ontology), defaultdict[str, Counter[str]](Counter)
        for tally in self._things.values():
            by_head[tally.head].update(tally.ways)
        new = [tally.variant(key) for key, tally in self._things.items() if key not in self._known.things]
        new = [v for v in new if not (allowed and self._known.names_outside(v.spellings[0], allowed))]
        new.sort(key=lambda variant: (-variant.uses, variant.key))
        for group in misspellings(new, Kind.INSTANCE):
            tally = self._things[group[0].key]
            ways = by_head[tally.head]
            is_sure = sum(variant.uses for variant in group) > 1 or tally.is_sure
            above = tuple(dict.fromkeys((tally.head, _group(ways), ITEM)))
            fate = self._fate(Kind.INSTANCE, group, is_sure)
            yield Term(Kind.INSTANCE, _label(group[0]), tuple(group), fate, above)

    def _category_terms(self, things: Sequence[Term]) -> Iterator[Term]:
        """One for each noun that several things end in, and for each way in which some are used."""
        members: dict[str, list[Term]] = defaultdict(list)
        for thing in by_use(term for term in things if term.fate is Fate.KEPT):
            for key in thing.above:
                members[key].append(thing)
        allowed = taken_by_plain_actions(self._ontology)
        for key, own in members.items():
            existing, is_broad = self._known.categories.get(key), key in (ITEM, TOOL, MATERIAL, PLACE)
            if existing and (not allowed or MINED_ITEM in self._ontology.supers(existing)):
                continue
            if key != ITEM and (len(own) >= _FEWEST_MEMBERS or is_broad):
                spelled = (singular(word) for word in own[0].label.split())
                label = next((word for word in spelled if word.lower() == key and not word.istitle()), key)
                examples = tuple(thing.examples[0] for thing in own[:_MOST_EXAMPLES])
                variants = (Variant(key, (label,), sum(thing.uses for thing in own), examples),)
                above = (ITEM,) if is_broad else own[0].above[1:]
                yield Term(Kind.CATEGORY, label, variants, self._fate(Kind.CATEGORY, variants, True), above)

    def _fate(self, kind: Kind, variants: Sequence[Variant], is_sure: bool) -> Fate:
        if self._was_dropped(kind, variants[0].key):
            return Fate.DROPPED
        return Fate.KEPT if is_sure else Fate.RARE

    def _was_dropped(self, kind: Kind, key: str) -> bool:
        return bool(self._ontology.decisions) and dropping(kind, key) in self._ontology.decisions


def _is_a_verb(order: Order) -> bool:
    lemma = order.lemma
    return len(lemma) > 1 and lemma.count(" ") < 3 and lemma.replace(" ", "").replace("-", "").isalpha()


def _way(named: Named) -> str:
    if named.is_measured:
        return MATERIAL
    if named.role is Role.TOOL:
        return TOOL
    return PLACE if named.preposition in ("in", "into", "at") else ITEM


def _group(ways: Counter[str]) -> str:
    """A buffer is used with and added to as well, so being measured out now and then makes a material."""
    if 5 * ways[MATERIAL] > ways.total():
        return MATERIAL
    return next((way for way in (TOOL, PLACE) if 2 * ways[way] > ways.total()), ITEM)


def _label(variant: Variant) -> str:
    """The commonest spelling, or one without capitals or in the singular if the library has that too."""
    first = variant.spellings[0]
    alike = [each for each in variant.spellings if each.lower() in (first.lower(), singular(first).lower())]
    return min(alike, key=lambda each: (len(each), sum(word.istitle() for word in each.split())))


def _clarity(example: Example) -> tuple[int, str]:
    """A step of about one line shows a term best."""
    return abs(len(example.text) - _LINE), example.text
