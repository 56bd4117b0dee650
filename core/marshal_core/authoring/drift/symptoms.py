"""Symptoms: repeated surprises, the circumstances that go with them, and the chance that they are noise.

Noise is a surprise with no cause in the model, such as a step that was marked by mistake.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import permutations
from typing import NamedTuple

from scipy.special import bdtrc

from marshal_core.authoring.drift.attempts import Attempt, AttemptReader, Surprise
from marshal_core.model.drift import Drift
from marshal_core.model.facts import Parameter
from marshal_core.model.formulas import Atom, Compound, Formula, Member, Quantified, denial, walk
from marshal_core.simulation.conditions import Binding, holds
from marshal_core.simulation.state import MOST_TRIES, State
from marshal_core.simulation.world import World


@dataclass
class Symptom:
    """The surprises about one need of one action or, with no need, its failures.

    `attempts` are all of the action's, and `rate` is how often steps of the other actions are noise.
    """

    world: World
    action: str
    need: Formula | None
    surprises: Sequence[Surprise]
    attempts: Sequence[Attempt]
    rate: float
    circumstances: Callable[[], Sequence[Circumstance]]

    @cached_property
    def surprising(self) -> frozenset[Attempt]:
        return frozenset(attempt for attempt, _ in self.surprises)

    @cached_property
    def usual(self) -> frozenset[Attempt]:
        """The successes with the need met."""
        return frozenset(
            attempt
            for attempt in self.attempts
            if not attempt.failed and self.need not in attempt.unmet and self.need not in attempt.unsure
        )

    @cached_property
    def enforced(self) -> frozenset[Attempt]:
        """The failures that nothing but the need accounts for."""
        return frozenset(a for a in self.attempts if a.failed and a.false == {self.need})


@dataclass(frozen=True)
class Hypothesis:
    """A correction with its support. `cost` is in nats, for its complexity and what it leaves to noise.

    `chance` is that of so much support from noise alone. `against` are the attempts that contradict it.
    """

    drift: Drift
    explained: frozenset[Surprise]
    cost: float
    chance: float
    against: frozenset[Attempt] = frozenset()
    replaces: Formula | None = None  # the need that it widens


MOST_ATOMS = 500  # for one predicate over one action's parameters
MOST_RELATED = 20  # things that one predicate relates one argument to


class Circumstance(NamedTuple):
    """A condition, with the attempts at which it held and those at which it did not.

    `cost` is its complexity in nats: how many conditions are at least as plain, and would have been tried.
    """

    formula: Formula
    present: frozenset[Attempt]
    absent: frozenset[Attempt]
    cost: float

    @property
    def predicates(self) -> set[str]:
        return predicates_in(self.formula)

    def denial(self) -> Circumstance:
        """The circumstance that the condition does not hold."""
        return Circumstance(denial(self.formula), self.absent, self.present, self.cost)


def predicates_in(formula: Formula) -> set[str]:
    """The predicates of a formula's atoms."""
    return {part.predicate for part in walk(formula) if isinstance(part, Atom)}


def circumstances(world: World, attempts: Sequence[Attempt]) -> list[Circumstance]:
    """Every condition that tells some of one action's attempts from the others."""
    survey = ConditionFinder(world, attempts[0].action)
    # What the action undoes is of interest even if it never held.
    undone = (o.atom for o in world.schema.outcomes[attempts[0].action] if o.operator == "delete")
    present: dict[Formula, list[Attempt]] = {atom: [] for atom in undone if atom in survey.atoms}
    unknown: dict[str, set[Attempt]] = {}
    for attempt, state in revisited(world, attempts):
        found, doubted = survey.look(state, attempt.binding)
        for formula in found:
            present.setdefault(formula, []).append(attempt)
        for predicate in doubted:
            unknown.setdefault(predicate, set()).add(attempt)
    everything = frozenset(attempts)
    varying = sorted((f for f, held in present.items() if len(held) < len(everything)), key=repr)
    tiers = Counter(map(_tier, varying))
    return [
        Circumstance(
            formula,
            held := frozenset(present[formula]),
            everything.difference(held, *(unknown.get(name, ()) for name in predicates_in(formula))),
            _tier(formula) + math.log(sum(n for tier, n in tiers.items() if tier <= _tier(formula))),
        )
        for formula in varying
    ]


def revisited(world: World, attempts: Sequence[Attempt]) -> Iterator[tuple[Attempt, State]]:
    """Each attempt with the state before it, which lasts until the next is asked for."""
    wanted = {(id(attempt.record), id(attempt.entry)): attempt for attempt in attempts}
    for record in {id(attempt.record): attempt.record for attempt in attempts}.values():
        reader = AttemptReader(world, record)
        for again in reader.attempts():
            if attempt := wanted.get((id(record), id(again.entry))):
                yield attempt, reader.state


def _tier(formula: Formula) -> float:
    match formula:
        case Atom(_, terms):
            return 0 if all(isinstance(term, str) and term[0] == "?" for term in terms) else 2
        case Quantified(body=body):
            return 1 if isinstance(body, Atom) else 2
    return 0.5


class ConditionFinder:
    """The conditions that can be put on one action's arguments."""

    def __init__(self, world: World, action: str) -> None:
        self._world, ontology = world, world.ontology
        self._parameters = parameters = ontology.actions[action].parameters
        names = {parameter.name for parameter in parameters}
        self._other = next(name for n in range(len(names) + 1) if (name := f"?other{n or ''}") not in names)
        self._categories = cache(self._categories_of)
        self.atoms: list[Atom] = []
        self._links: list[tuple[str, str, int]] = []  # a predicate, and a parameter with its place in it
        self._traits: list[str] = []
        for name, signature in sorted(ontology.predicates.items()):
            places = signature.places
            if name in world.schema.functions or math.perm(len(parameters), len(places)) > 20 * MOST_ATOMS:
                continue
            fitting = [{p.name for p in parameters if self._overlap(p.categories, place)} for place in places]
            rows = permutations([p.name for p in parameters], len(places))
            atoms = [Atom(name, row) for row in rows if all(map(set.__contains__, fitting, row))]
            self.atoms += atoms[:MOST_ATOMS]
            if name not in world.schema.rules and len(places) == 2:
                self._links += [(name, each, at) for at in (0, 1) for each in sorted(fitting[at])]
            elif name not in world.schema.rules and len(places) == 1:
                self._traits.append(name)

    def look(self, state: State, binding: Binding) -> tuple[set[Formula], set[str]]:
        """The conditions that hold, and the predicates of which something cannot be told."""
        found: set[Formula] = set()
        doubted = {vague.predicate for vague in state.vague}
        for atom in self.atoms:
            if (truth := holds(state, atom, binding)) is True:
                found.add(atom)
            elif truth is not False:
                doubted.add(atom.predicate)
        for name in (parameter.name for parameter in self._parameters):
            found.update(Member(category, name) for category in self._categories(str(binding[name])))
        for predicate, name, at in self._links:
            found.update(self._related(state, predicate, name, at, str(binding[name]), doubted))
        return found, doubted

    def _related(
        self, state: State, predicate: str, name: str, at: int, argument: str, doubted: set[str]
    ) -> Iterator[Formula]:
        """That the argument is related to anything, to one thing, or to one of a category or a trait."""

        def link(other: str) -> Atom:
            return Atom(predicate, (other, name) if at else (name, other))

        def some(categories: tuple[str, ...], body: Formula) -> Formula:
            return Quantified("exists", (Parameter(self._other, categories),), body)

        state.tries = MOST_TRIES
        rows = state.matching(predicate, (None, argument) if at else (argument, None))
        others = [row[1 - at] for row in rows if state.get(predicate, row) is True]
        if others:
            yield some(self._world.ontology.predicates[predicate].places[1 - at], link(self._other))
        if len(others) < len(rows) or len(others) > MOST_RELATED:
            doubted.add(predicate)
            return
        for other in (other for other in others if isinstance(other, str)):
            yield link(other)
            yield from (some((category,), link(self._other)) for category in self._categories(other))
            for trait in self._traits:
                if (truth := state.get(trait, (other,))) is True:
                    yield some((), Compound("and", (link(self._other), Atom(trait, (self._other,)))))
                elif truth is not False:
                    doubted.add(trait)

    def _categories_of(self, instance: str) -> frozenset[str]:
        ontology = self._world.ontology
        return frozenset[str]().union(*map(ontology.supers, ontology.instances.get(instance, ())))

    def _overlap(self, some: tuple[str, ...], others: tuple[str, ...]) -> bool:
        fewer, more = sorted(map(self._world.instances, (some, others)), key=len)
        return any(instance in more for instance in fewer)


def distinct(attempts: Iterable[Attempt], among: Collection[Attempt] | None = None) -> float:
    """How much the attempts weigh: the same step with the same arguments says less each time."""
    counts = Counter(a.arguments for a in attempts if among is None or a in among)
    return math.fsum(map(math.sqrt, counts.values()))


# One step in twenty is taken to be noise, until the other actions' runs show otherwise.
PRIOR_SURPRISES, PRIOR_STEPS = 2, 40
LEAST_RATE, MOST_RATE = 0.015, 0.08
# The chance that an author waives a need, with a reason, by mistake.
MISTAKEN_WAIVER = 0.01


def noise_rate(unexplained: int, steps: int) -> float:
    """The share of steps that are noise, estimated one standard deviation on the high side."""
    expected = unexplained + PRIOR_SURPRISES
    return min(max((expected + math.sqrt(expected)) / (steps + PRIOR_STEPS), LEAST_RATE), MOST_RATE)


def chance(surprising: Collection[Attempt], occasions: Iterable[Attempt], rate: float) -> float:
    """The chance that noise alone would bring surprises to so many sources. One source is never enough."""
    sources = {attempt.source for attempt in surprising}
    runs = sum(source.is_run for source in sources)
    waivers = len(sources) - runs
    logged = [(a.source, a.arguments) for a in occasions if a.source.is_run]
    sizes = Counter(source for source, _ in logged)
    # Equal chances give a heavier upper tail than unequal ones with the same mean (Hoeffding, 1956).
    each = math.fsum(1 - (1 - rate) ** size for size in sizes.values()) / max(len(sizes), 1)
    by_runs = at_least(runs, len(sizes), each) if runs > 1 else 1.0
    # Where every run has many occasions, the steps say more. They count half, since noise comes in clusters.
    broken = len({(a.source, a.arguments) for a in surprising if a.source.is_run})
    by_steps = at_least(broken // 2, (len(set(logged)) + 1) // 2, rate) if runs > 2 else 1.0
    return min(by_runs, by_steps, MISTAKEN_WAIVER**waivers if waivers > 1 else 1.0)


def surprisal(count: int, occasions: int, rate: float) -> float:
    """How unlikely it is, in nats, that so many occasions are noise."""
    return -math.log(max(at_least(count, max(occasions, count), rate), 1e-300))


def at_least(count: int, trials: int, rate: float) -> float:
    """The binomial distribution's upper tail."""
    if count <= 0 or rate >= 1:
        return 1.0
    return float(bdtrc(count - 1, trials, rate)) if count <= trials else 0.0


def code_length(some: float, others: float) -> float:
    """The nats that it takes to say which attempts are of which sort, at a rate that is not known."""
    return math.lgamma(some + others + 2) - math.lgamma(some + 1) - math.lgamma(others + 1)
