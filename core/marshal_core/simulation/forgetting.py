"""Losing track of the things that words name, where it is not known what the words do to them."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence

from marshal_core.model.formulas import Atom, Term, is_variable, walk
from marshal_core.model.procedures import Link, Procedure, Step, StepKind, arguments_of
from marshal_core.simulation.conditions import Binding
from marshal_core.simulation.state import Doubt, State, Touch, Vague
from marshal_core.simulation.world import World


class Topics:
    """What a run has spoken of. Steps are looked into only once some words need it."""

    def __init__(self, world: World, procedure: Procedure, binding: Binding) -> None:
        self._world = world
        self._spoken = _instances((*binding, *_names(procedure.start)), binding)
        self._latest: set[str] = set()
        self._heard: list[tuple[Step, Binding]] = []

    def hear(self, step: Step, binding: Binding) -> None:
        self._heard.append((step, binding))

    def of(self, step: Step, binding: Binding) -> set[str]:
        """What its links and its condition are about, other than who does it and where."""
        links = step.links if step.kind is StepKind.ACTION else ()
        given = [name for link in links for name in self._objects(link)] or arguments_of(step)
        return _instances((*given, *_tested(step)), binding) - _instances([step.actor], binding)

    def meant(self, mentions: Sequence[frozenset[str]], binding: Binding) -> set[str]:
        """All that the mentions may mean. An empty one refers back."""
        found: set[str] = set()
        if mentions:
            self._catch_up()
        for mention in mentions:
            candidates = _instances(mention, binding) if mention else self._latest
            found |= candidates & self._spoken or candidates
        self._spoken.update(*(_instances(mention, binding) for mention in mentions if len(mention) == 1))
        self._latest = found or self._latest
        return found

    def _catch_up(self) -> None:
        for step, binding in self._heard:
            self._spoken |= _instances(
                (*arguments_of(step), *_tested(step), *step.tools, step.actor), binding
            )
        latest = (self.of(step, binding) for step, binding in reversed(self._heard))
        self._latest = next(filter(None, latest), self._latest)
        self._heard.clear()

    def _objects(self, link: Link) -> Iterator[str]:
        """What the action is done to."""
        frame = self._world.lexicon.frames.actions.get(link.target)
        if frame and frame.patient is not None:
            yield from link.arguments[frame.patient :][:1]


def lose_track(state: State, things: Collection[str], actor: object, doubt: Doubt) -> None:
    """Put in doubt all that can change about the things and, if one is a place, where the actor is."""
    world = state.world
    abouts: dict[tuple[str, int], list[str]] = {}
    for thing in things:
        for changeable in world.changeable(thing):
            abouts.setdefault(changeable, []).append(thing)
    for (predicate, arity), about in sorted(abouts.items()):
        _blur(state, Vague(predicate, (None,) * arity, None, doubt, frozenset(about)))
    is_known = isinstance(actor, str) and actor in world.ontology.instances
    for predicate in _whereabouts(world, things):
        subjects = world.instances(world.ontology.predicates[predicate].parameters[0].categories)
        if moved := frozenset(name for name in ([str(actor)] if is_known else subjects) if name in subjects):
            _blur(state, Vague(predicate, (None, None), None, doubt, moved))


def _blur(state: State, vague: Vague) -> None:
    if state.touches is not None:
        state.touches.append(Touch(vague.predicate, vague.pattern, state.site, vague.doubt, vague=vague))
    state.blur(vague)


def _whereabouts(world: World, things: Collection[str]) -> Iterator[str]:
    """The relations in which a subject has one place at a time, and one of the things is such a place."""
    for predicate in sorted(world.schema.exclusive & world.ontology.predicates.keys()):
        parameters = world.ontology.predicates[predicate].parameters
        if len(parameters) == 2 and any(
            thing in world.instances(parameters[1].categories) for thing in things
        ):
            yield predicate


def _tested(step: Step) -> list[str]:
    formulas = step.condition, step.quantity and step.quantity.fluent
    return [name for formula in formulas if formula for name in _names(formula)]


def _names(formula: Term) -> list[str]:
    atoms = (part for part in walk(formula) if isinstance(part, Atom))
    return [term for atom in atoms for term in atom.terms if isinstance(term, str)]


def _instances(names: Iterable[str], binding: Binding) -> set[str]:
    bound = (binding.get(name, name) for name in names)
    return {name for name in bound if isinstance(name, str) and name and not is_variable(name)}
