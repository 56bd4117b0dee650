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
    """A linker of steps to plain actions, which holds until the lexicon's version changes."""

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
        """The plain actions, by the keys of their spellings."""
        return self._index(Kind.ACTION, self._takes, verb_key)

    @cached_property
    def things(self) -> dict[str, str]:
        """The instances, likewise."""
        return self._index(Kind.INSTANCE, self.ontology.instances, _noun_key)

    @cached_property
    def categories(self) -> dict[str, str]:
        """The categories, likewise."""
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
        orders = orders_in(free.text, tags) if tags else ()
        for order, things in self._with_things(orders):
            action = self.actions.get(verb_key(order.lemma), "")
            taken = self._taken(order, action, things)
            links += (Link(action, (thing,)) for thing in taken)
            spans += self._spans(order, action if taken else "")
            if taken != things:
                unread.append(free.text[slice(*order.extent)])
                unknown += self._unknown(order, action)
        step = structs.replace(
            free,
            kind=StepKind.ACTION,
            links=tuple(dict.fromkeys(links)),
            basis=Basis.ASSUMED,
            unread=tuple(dict.fromkeys(unread)),
        )
        return Reading(step if links else free, _apart(spans), tuple(dict.fromkeys(unknown)))

    def names_outside(self, words: str, categories: tuple[str, ...]) -> bool:
        """Whether the words may mean an instance that is under none of the categories."""
        nouns = self._lexicon.nouns
        meant = nouns.described(name_stems(words))
        return nouns.within(meant, categories) != meant

    def _with_things(self, orders: Iterable[Order]) -> Iterator[tuple[Order, list[str]]]:
        """Each order with the instances that it acts on, and "" for each thing that is not known."""
        topic = ""
        for order in orders:
            things = [topic if each.is_pronoun else self._thing(each) for each in order.things]
            yield order, things or [AT_HAND]
            if not all(each.is_pronoun for each in order.things):
                topic = self._topic(order)

    def _taken(self, order: Order, action: str, things: list[str]) -> list[str]:
        """The things with which an order is linked to its action."""
        if not order.outright or any(self._is_modelled(each, action) for each in order.named):
            return []
        taken = [thing for thing in things if self._can_take(action, thing)]
        if taken or any(each.noun for each in order.things):
            return taken
        # "Adjust the volume" and "Mix it" name no thing, but still say what is done.
        return [AT_HAND] if self._can_take(action, AT_HAND) else []

    def _is_modelled(self, named: Named, action: str) -> bool:
        """Whether the words may mean what the action cannot take, so that its link would hide a change."""
        allowed = self._takes.get(action)
        return bool(allowed and named.noun and self.names_outside(named.noun.words, allowed))

    def _spans(self, order: Order, action: str) -> Iterator[Span]:
        if action:
            yield Span(order.verb.start, order.verb.end, Ref(Kind.ACTION, action))
        for each in order.named:
            if name := self._thing(each):
                yield Span(each.start, each.end, Ref(Kind.INSTANCE, name))

    def _bare(self, free: Step) -> Reading | None:
        """The reading of a step such as "Remove the battery.", which is only an action and its thing."""
        words = free.text.strip().removesuffix(".").split(" ", 2)
        for count in range(len(words) - 1, 0, -1):
            verb, rest = " ".join(words[:count]), " ".join(words[count:])
            action = self._action_spelled(verb)
            thing = self.things.get(_noun_key(rest), "") if action and is_whole_name(rest) else ""
            if self._can_take(action, thing):
                start, end = free.text.index(verb), free.text.rindex(rest) + len(rest)
                name = rest[4:] if rest.lower().startswith("the ") else rest
                step = structs.replace(free, kind=StepKind.ACTION, links=(Link(action, (thing,)),))
                spans = (
                    Span(start, start + len(verb), Ref(Kind.ACTION, action)),
                    Span(end - len(name), end, Ref(Kind.INSTANCE, thing)),
                )
                return Reading(step, spans)
        return None

    def _action_spelled(self, verb: str) -> str:
        """The action that has just these words as a spelling, or ""."""
        action = self.actions.get(verb_key(verb), "") if verb.replace(" ", "").isalpha() else ""
        return action if action and verb.lower() in self._spelled(Ref(Kind.ACTION, action)) else ""

    def _thing(self, named: Named) -> str:
        return self.things.get(named.noun.key, "") if named.noun else ""

    def _topic(self, order: Order) -> str:
        """What a later "it" means. After "Slide the pick under the clip", that is the clip."""
        things, places = (
            [self._thing(n) for n in order.named if n.role is r] for r in (Role.THING, Role.PLACE)
        )
        is_tool = self.ontology.is_a(things[0], [self.categories.get(TOOL, TOOL)])
        if len(things) > 1:
            return ""
        return places[0] if is_tool and places else things[0]

    def _can_take(self, action: str, thing: str) -> bool:
        known = action in self._takes and thing in self.ontology.instances
        return known and self.ontology.is_a(thing, self._takes[action])

    def _unknown(self, order: Order, action: str) -> Iterator[Unknown]:
        """The words of an outright order that the ontology lacks."""
        if not order.outright:
            return
        if not action:
            yield Unknown(order.verb.start, order.verb.end, order.lemma, Kind.ACTION, gap=0)
        for each in order.things:
            if each.noun and not self._thing(each):
                slot = (action, ("",), 0) if action else ()
                yield Unknown(each.start, each.end, each.noun.words, Kind.INSTANCE, *slot)

    def _index(self, kind: Kind, names: Iterable[str], key_of: Callable[[str], str]) -> dict[str, str]:
        """Some names by their keys. Words that two terms share name neither."""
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
