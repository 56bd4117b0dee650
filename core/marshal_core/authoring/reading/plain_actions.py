"""Linking steps to plain actions, such as mining makes: a verb, and the one thing that it acts on.

A step's links depend on its own words and the vocabulary alone, so a typed step and an imported one agree.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from itertools import islice

from msgspec import structs

from marshal_core.authoring.reading.readings import Reading, Unknown
from marshal_core.model.formulas import is_plain
from marshal_core.model.names import Kind, Ref
from marshal_core.model.ontology import Ontology
from marshal_core.model.procedures import Basis, Link, Step, StepKind, targets_of
from marshal_core.text.lexicon import Lexicon
from marshal_core.text.orders import Named, Order, orders_in
from marshal_core.text.tagging.tags import Purport, Role, Tags
from marshal_core.text.terms import is_whole_name, noun_of, verb_key
from marshal_core.text.tokens import Span, name_stems
from marshal_core.text.wording import display, is_heading

# What "Vortex briefly" acts on.
AT_HAND = "thing_at_hand"
TOOL = "tool"
_PREPARED_AT_ONCE = 100


def is_linkable(ontology: Ontology, step: Step) -> bool:
    """Whether it is free text, or only assumed to be plain actions, so that it may be linked afresh."""
    if step.kind is StepKind.ACTION and step.basis is Basis.ASSUMED and not step.waivers:
        return all(name in ontology.actions and is_plain(ontology.actions[name]) for name in targets_of(step))
    is_free = step.kind is StepKind.TEXT and step.basis is not Basis.CONFIRMED
    return is_free and bool(step.text) and not is_heading(step)


class PlainLinker:
    """It holds until the lexicon's version changes."""

    def __init__(self, lexicon: Lexicon) -> None:
        self.ontology, self.version, self._lexicon = lexicon.ontology, lexicon.version, lexicon
        self._takes = {
            name: action.parameters[0].categories
            for name, action in self.ontology.actions.items()
            if is_plain(action)
        }

    @property
    def has_actions(self) -> bool:
        return bool(self._takes)

    @cached_property
    def actions(self) -> dict[str, str]:
        """By the keys of their spellings."""
        return self._index(Kind.ACTION, self._takes, verb_key)

    @cached_property
    def things(self) -> dict[str, str]:
        """By the keys of their spellings."""
        return self._index(Kind.INSTANCE, self.ontology.instances, _noun_key)

    @cached_property
    def categories(self) -> dict[str, str]:
        """By the keys of their spellings."""
        return self._index(Kind.CATEGORY, self.ontology.categories, _noun_key)

    def prepare(self) -> bool:
        """Work out a few more of the things' keys, which `noun_of` remembers. False once none is left."""
        some = list(islice(self._unprepared, _PREPARED_AT_ONCE))
        for name in some:
            for spelling in self._spelled(Ref(Kind.INSTANCE, name)):
                noun_of(spelling)
        return bool(some)

    @cached_property
    def _unprepared(self) -> Iterator[str]:
        return iter(list(self.ontology.instances) if self._takes else ())

    def improved(self, reading: Reading, tags: Tags | None) -> Reading:
        """A reading of free text with any plain links, and only the unknown words that tags bear out."""
        own = self.read(reading.step, tags)
        unknown = [word for word in reading.unknown if verb_key(word.text) not in self.actions]
        if tags and not self._lexicon.frames.modelled:
            unknown = [*own.unknown]
        elif tags:
            unknown = [word for word in unknown if _is_tagged(word, tags)]
        if own.step.links:
            return own._replace(alternatives=reading.alternatives)
        return reading._replace(step=own.step, unknown=tuple(unknown))

    def read(self, step: Step, tags: Tags | None) -> Reading:
        """A linkable step as plain actions, with the values that it has. Without tags, it must be bare."""
        free = structs.replace(step, kind=StepKind.TEXT, links=(), basis=Basis.WORDS, unread=())
        if reading := self._bare(free):
            return reading
        links, spans, unknown, unread = list[Link](), list[Span](), list[Unknown](), list[str]()
        spoken_of = ""
        if tags:
            for order in orders_in(free.text, tags):
                action = self.actions.get(verb_key(order.lemma), "")
                things = [spoken_of if each.is_pronoun else self._thing(each) for each in order.things]
                things = things or [AT_HAND]
                spoken_of = (
                    self._topic(order) if any(not each.is_pronoun for each in order.things) else spoken_of
                )
                is_open = order.outright and not any(self.is_modelled(each, action) for each in order.named)
                taken = [thing for thing in things if is_open and self._can_take(action, thing)]
                # "Adjust the volume" and "Mix it" name no thing, but still say what is done.
                is_vague = (
                    is_open
                    and not any(each.noun for each in order.things)
                    and self._can_take(action, AT_HAND)
                )
                links += (Link(action, (thing,)) for thing in taken or ([AT_HAND] if is_vague else []))
                if taken or is_vague:
                    spans.append(Span(order.verb.start, order.verb.end, Ref(Kind.ACTION, action)))
                if taken != things:
                    unread.append(free.text[slice(*order.extent)])
                    unknown += self._unknown(free.text, order, action) if order.outright else ()
                named = ((each, self._thing(each)) for each in order.named)
                spans += (
                    Span(each.start, each.end, Ref(Kind.INSTANCE, name)) for each, name in named if name
                )
        step = structs.replace(
            free,
            kind=StepKind.ACTION,
            links=tuple(dict.fromkeys(links)),
            basis=Basis.ASSUMED,
            unread=tuple(dict.fromkeys(unread)),
        )
        return Reading(step if links else free, _apart(spans), tuple(dict.fromkeys(unknown)))

    def is_modelled(self, named: Named, action: str) -> bool:
        """Whether the words may mean what the action cannot take, so that its link would hide a change."""
        allowed = self._takes.get(action)
        return bool(allowed and named.noun and self.names_outside(named.noun.words, allowed))

    def names_outside(self, words: str, categories: tuple[str, ...]) -> bool:
        """Whether the words may mean an instance that is under none of the categories."""
        nouns = self._lexicon.nouns
        meant = nouns.described(name_stems(words))
        return nouns.within(meant, categories) != meant

    def _bare(self, free: Step) -> Reading | None:
        """As "Remove the battery." is, whose every word is the action's or its thing's."""
        words = free.text.strip().removesuffix(".").split(" ", 2)
        for count in range(len(words) - 1, 0, -1):
            verb, rest = " ".join(words[:count]), " ".join(words[count:])
            action = self.actions.get(verb_key(verb), "") if verb.replace(" ", "").isalpha() else ""
            is_bare = (
                action and verb.lower() in self._spelled(Ref(Kind.ACTION, action)) and is_whole_name(rest)
            )
            if is_bare and self._can_take(action, thing := self.things.get(_noun_key(rest), "")):
                start, end = free.text.index(verb), free.text.rindex(rest) + len(rest)
                name = rest[4:] if rest.lower().startswith("the ") else rest
                step = structs.replace(free, kind=StepKind.ACTION, links=(Link(action, (thing,)),))
                spans = (
                    Span(start, start + len(verb), Ref(Kind.ACTION, action)),
                    Span(end - len(name), end, Ref(Kind.INSTANCE, thing)),
                )
                return Reading(step, spans)
        return None

    def _thing(self, named: Named) -> str:
        return self.things.get(named.noun.key, "") if named.noun else ""

    def _topic(self, order: Order) -> str:
        """What a later "it" means. After "Slide the pick under the clip", that is the clip."""
        things, places = (
            [self._thing(n) for n in order.named if n.role is r] for r in (Role.THING, Role.PLACE)
        )
        is_tool = self.ontology.is_a(things[0], [self.categories.get(TOOL, TOOL)])
        return "" if things[1:] else places[0] if is_tool and places else things[0]

    def _can_take(self, action: str, thing: str) -> bool:
        known = action in self._takes and thing in self.ontology.instances
        return known and self.ontology.is_a(thing, self._takes[action])

    def _unknown(self, text: str, order: Order, action: str) -> Iterator[Unknown]:
        if not action:
            yield Unknown(order.verb.start, order.verb.end, order.lemma, Kind.ACTION, gap=0)
        for each in order.things:
            if each.noun and not self._thing(each):
                slot = (action, ("",), 0) if action else ()
                yield Unknown(each.start, each.end, each.noun.words, Kind.INSTANCE, *slot)

    def _index(self, kind: Kind, names: Iterable[str], key_of: Callable[[str], str]) -> dict[str, str]:
        """Words that two terms share name neither."""
        meant: dict[str, set[str]] = defaultdict(set)
        for name in names:
            for spelling in self._spelled(Ref(kind, name)):
                meant[key_of(spelling)].add(name)
        return {key: min(found) for key, found in meant.items() if key and len(found) == 1}

    def _spelled(self, ref: Ref) -> tuple[str, ...]:
        note = self.ontology.notes.get(ref)
        spellings = (display(self.ontology, ref), *(note.synonyms if note else ()))
        return tuple(map(str.lower, spellings)) if ref.kind is Kind.ACTION else spellings


def _is_tagged(word: Unknown, tags: Tags) -> bool:
    """Whether a supposed verb is an order's, or a supposed thing is one of an order's."""
    verbs = [verb for verb in tags.verbs if verb.purport is Purport.ORDER]
    if word.kind is Kind.ACTION:
        return any(verb.start == word.start for verb in verbs)
    named = (phrase for verb in verbs for phrase in verb.having(Role.THING, Role.PLACE, Role.TOOL))
    return any(phrase.start < word.end and word.start < phrase.end for phrase in named)


def _noun_key(words: str) -> str:
    return noun.key if (noun := noun_of(words)) else ""


def _apart(spans: Iterable[Span]) -> tuple[Span, ...]:
    kept: list[Span] = []
    for span in sorted(spans):
        if not kept or kept[-1].end <= span.start:
            kept.append(span)
    return tuple(kept)
