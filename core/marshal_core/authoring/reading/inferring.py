"""The arguments that a sentence leaves open, from the earlier steps and the world at that step."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import takewhile

from marshal_core.authoring.reading.casting import SUBJECT, Cast
from marshal_core.authoring.reading.recalling import Recall
from marshal_core.model.formulas import Atom, is_variable, walk
from marshal_core.model.procedures import Place, Procedure, Step, StepKind, outline
from marshal_core.simulation.checking import Situation
from marshal_core.simulation.conditions import Guard, guards, truth
from marshal_core.simulation.places import actor_of
from marshal_core.simulation.state import MOST_TRIES, State, TooMuch
from marshal_core.simulation.world import World
from marshal_core.text.frames import Frame, Slot
from marshal_core.text.mentions import Mention, Scope, Sort
from marshal_core.text.nouns import FEW, NOTHING, Names

_MOST_RECALLED = 200  # top steps
# What each variable may still be. One that is missing may be anything of its category.
Domains = dict[str, Names]


class Setting:
    """Where a step stands: after some steps, under others, and perhaps in a world."""

    def __init__(
        self, scope: Scope, procedure: Procedure, place: Place, world: World | None, recall: Recall
    ) -> None:
        self._recall = recall
        self.scope, self.procedure, self.place, self.world = scope, procedure, place, world

    @cached_property
    def earlier(self) -> list[Step]:
        """The latest first, as far back as words may point."""
        top, *within = self.place
        first = max(top - _MOST_RECALLED, 0)
        steps = outline(self.procedure.steps[first : top + 1])
        return [step for _, step in takewhile(lambda item: item[0] < (top - first, *within), steps)][::-1]

    @cached_property
    def inherited_actor(self) -> str:
        return actor_of(self.procedure, self.place[:-1])

    @cached_property
    def situations(self) -> list[Situation]:
        return self._recall.situations(self.world, self.procedure, self.place) if self.world else []

    def spoken_of(self, mention: Mention | None, slot: Slot) -> Names:
        """What the earlier steps name that a mention may point back to."""
        scope = self.scope
        if mention and mention.sort is Sort.PRONOUN:
            for step in self.earlier:
                if names := [name for name in self._topics(step, slot.agent) if name]:
                    fitting = [name for name in names if scope.is_a(name, slot.categories)]
                    return frozenset(fitting[:1] if fitting[:1] == names[:1] else fitting)
            return NOTHING
        said = {name for step in self.earlier for name in self._topics(step, slot.agent)} | {*scope.choices}
        said = {name for name in said if scope.is_a(name, slot.categories)}
        if mention is None:
            return frozenset(said)
        # A spare that has been fetched is not yet "the pump".
        said = {name for name in said if not scope.is_spare(name) or len(mention.names) == 1}
        return frozenset(name for name in said if not mention.names.isdisjoint(self._options(name)))

    def sole(self, mention: Mention | None, slot: Slot) -> str:
        """What a slot takes by the words and the earlier steps alone, if that is just one thing."""
        names = self.scope.fitting(mention.names, slot.categories) if mention else NOTHING
        if len(names) != 1 and not (mention and mention.is_fresh):
            names = self.spoken_of(mention, slot)
        return min(names) if len(names) == 1 else ""

    def arguments(self, frame: Frame, cast: Cast, fixed: Mapping[int, str]) -> tuple[str, ...]:
        """`fixed` arguments are taken as they are. Any other is "" unless only one choice can apply."""
        slots, scope = frame.slots, self.scope
        known, domains, hints = dict(fixed), Domains(), Domains()
        for index, slot in enumerate(slots):
            mention = cast.get(index)
            if index in known:
                continue
            if mention and mention.names:
                domains[slot.name] = scope.fitting(mention.names, slot.categories)
            elif scope.nouns.are_few(slot.categories):
                domains[slot.name] = scope.nouns.within(None, slot.categories)
            if mention and len(mention.names) > 0 and len(domains[slot.name]) == 1:
                known[index] = min(domains[slot.name])
            elif (slot.agent or mention) and not (mention and mention.is_fresh):
                hints[slot.name] = names = self.spoken_of(mention, slot)
                if mention and mention.sort is Sort.PRONOUN and len(names) < 2 and not slot.agent:
                    known[index] = min(names, default="")
                elif mention and not slot.agent and self._is_at_hand(names, cast):
                    known[index] = self._last_topic
                elif slot.agent and len(names) == 1 and not (mention and mention.names):
                    known[index] = min(names)
        if len(known) == len(slots):
            return tuple(known[index] for index in range(len(slots)))
        domains |= {slots[i].name: frozenset({n}) for i, n in known.items() if scope.is_a(n, ())}
        named = {slots[index].name for index, name in known.items() if name and not slots[index].agent}
        narrowed = [(here.binding, _narrowed(here, frame, domains, hints, named)) for here in self.situations]
        narrowed = narrowed or [({}, _hinted(domains, hints))]
        return tuple(known[i] if i in known else _agreed(s.name, narrowed) for i, s in enumerate(slots))

    @cached_property
    def _last_topic(self) -> str:
        return next((name for step in self.earlier for name in self._topics(step, agents=False)), "")

    def _is_at_hand(self, spoken_of: Names, cast: Cast) -> bool:
        """ "The pump" is the one just handled, whatever the world says, unless more words pick another."""
        qualified = sum(mention.link not in (SUBJECT, "with") for mention in cast.values()) > 1
        return self._last_topic in spoken_of and not qualified

    def _topics(self, step: Step, agents: bool) -> Iterator[str]:
        """Who did a step, or else what it was about, the main thing first."""
        if agents:
            yield step.actor
        for link in reversed(step.links):
            frame = (
                self.scope.lexicon.frames.actions.get(link.target) if step.kind is StepKind.ACTION else None
            )
            skipped = 1 if frame and frame.slots and frame.slots[0].agent else 0
            yield from link.arguments[:skipped] if agents else link.arguments[skipped:]
        if not agents:
            yield from step.tools
            yield from (t for t in walk(step.condition or "") if isinstance(t, str))

    def _options(self, name: str) -> Names:
        if (choice := self.scope.choices.get(name)) is None:
            return frozenset({name})
        return frozenset(choice.options) or self.scope.nouns.within(None, choice.categories)


def _agreed(variable: str, narrowed: Sequence[tuple[Mapping[str, object], Domains]]) -> str:
    """The one value, or the procedure's parameter, that a variable has in every situation."""
    if any(len(domains.get(variable, ())) != 1 for _, domains in narrowed):
        return ""
    values = [(binding, min(domains[variable])) for binding, domains in narrowed]
    parameters = [name for name in values[0][0] if all(binding[name] == value for binding, value in values)]
    if len(parameters) == 1:
        return parameters[0]
    return values[0][1] if len({value for _, value in values}) == 1 else ""


def _hinted(domains: Domains, hints: Domains) -> Domains:
    """Narrowed to what has been spoken of, wherever some of that is still possible."""
    hinted = dict(domains)
    for variable, names in hints.items():
        if kept := frozenset(n for n in names if is_variable(n) or n in domains.get(variable, names)):
            hinted[variable] = kept
    return hinted


def _narrowed(here: Situation, frame: Frame, domains: Domains, hints: Domains, named: set[str]) -> Domains:
    """By how things are related, then by what was spoken of, then by the rest of the precondition.

    If the action cannot be done, its arguments may still be plain: a bolted pump is in its rack all the same.
    """
    state = here.state
    state.tries = MOST_TRIES // 10

    def bound(sets: Domains) -> Domains:
        return {
            v: frozenset(str(here.binding.get(n, n)) for n in s) if len(s) <= FEW else s
            for v, s in sets.items()
        }

    needs = guards(state.world.ontology.actions[frame.ref.name].precondition)
    needs = tuple(
        sorted(needs, key=lambda g: (named.isdisjoint(g.variables), not state.schema.is_static(g.formula)))
    )
    narrowing = _Narrowing(state, {slot.name: slot.categories for slot in frame.slots})
    domains = bound(domains)
    with suppress(TooMuch):
        relations = [need for need in needs if need.plain and len(need.variables) > 1]
        domains = narrowing.strictly(relations, domains) or narrowing.leniently(relations, domains)
        domains = _hinted(domains, bound(hints))
        domains = narrowing.strictly(needs, domains) or narrowing.leniently(needs, domains)
    return domains


class _Narrowing:
    """Arc consistency over the parts of a precondition."""

    def __init__(self, state: State, categories: Mapping[str, tuple[str, ...]]) -> None:
        self.state, self.categories = state, categories

    def strictly(self, needs: Sequence[Guard], domains: Domains) -> Domains | None:
        while True:
            before = domains
            for need in needs:
                revised = self._revised(need, domains, FEW)
                if not all(revised.values()):
                    return None
                domains = domains | revised
            if domains == before:
                return domains

    def leniently(self, needs: Sequence[Guard], domains: Domains) -> Domains:
        """From settled arguments through facts, the earlier needs first, passing over any that fail."""
        while True:
            revisions = (self._revised(need, domains, 1) for need in needs if need.plain)
            news = (
                r for r in revisions if all(r.values()) and any(domains.get(v) != s for v, s in r.items())
            )
            if (revised := next(news, None)) is None:
                return domains
            domains = domains | revised

    def _revised(self, need: Guard, domains: Domains, most: int) -> Domains:
        """What is left of the need's variables. It says nothing unless one has at most so many values."""
        if need.plain and need.variables and self.state.is_listed(need.plain.predicate):
            return self._looked_up(need.plain, domains, most)
        open_ = [v for v in sorted(need.variables & self.categories.keys()) if len(domains.get(v, ())) != 1]
        if not need.variables <= domains.keys() or len(open_) > 1:
            return {}
        binding = {v: min(domains[v]) for v in need.variables if v not in open_}
        variable = next(iter(open_ or sorted(binding)), "")
        if not 0 < len(values := domains.get(variable, NOTHING)) <= most:
            return {}
        denied = not need.holds
        kept = (v for v in values if truth(self.state, need.formula, binding | {variable: v}) is not denied)
        return {variable: frozenset(kept)}

    def _looked_up(self, atom: Atom, domains: Domains, most: int) -> Domains:
        places = {index: str(term) for index, term in enumerate(atom.terms) if is_variable(term)}
        pivot = min((v for v in places.values() if v in domains), key=lambda v: len(domains[v]), default="")
        if not pivot or len(domains[pivot]) > most:
            return {}
        found: dict[str, set[str]] = {variable: set() for variable in places.values()}
        for value in domains[pivot]:
            said = (value if t == pivot else None if is_variable(t) else t for t in atom.terms)
            pattern = tuple(term if isinstance(term, str) else None for term in said)
            for row in self.state.matching(atom.predicate, pattern):
                if all(self._allows(variable, row[index], domains) for index, variable in places.items()):
                    for index, variable in places.items():
                        found[variable].add(str(row[index]))
        return {variable: frozenset(values) for variable, values in found.items()}

    def _allows(self, variable: str, value: object, domains: Domains) -> bool:
        if variable in domains:
            return value in domains[variable]
        return isinstance(value, str) and self.state.world.ontology.is_a(
            value, self.categories.get(variable, ())
        )
