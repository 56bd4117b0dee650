"""What a procedure's words say beyond its links, and what becomes unknown because of it."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence
from copy import copy
from itertools import product
from typing import NamedTuple

from marshal_core.model.formulas import Atom, Term, is_variable, walk
from marshal_core.model.messages import first_few
from marshal_core.model.passages import has_steps, is_outside_the_work
from marshal_core.model.procedures import (
    REMARKS,
    Basis,
    Link,
    Place,
    Procedure,
    Step,
    StepKind,
    arguments_of,
    targets_of,
)
from marshal_core.simulation.conditions import Binding
from marshal_core.simulation.state import Doubt, State, Touch, Vague
from marshal_core.simulation.world import Argument, Pattern, World, fits
from marshal_core.text.wording import is_heading

_BY_MEANING = "It was linked by meaning, and nobody has confirmed that."
_STEERS = "Its words may say whether the steps under it are done, and nobody has confirmed that they do not."
_CONDITIONAL = (StepKind.VERIFY, StepKind.WAIT, StepKind.IF, StepKind.REPEAT)


class Gaps(NamedTuple):
    """The gaps between a step's words and its links. `unchecked` and `assumed` are reasons, as sentences."""

    contradiction: str = ""
    unchecked: str = ""
    assumed: str = ""
    things: tuple[frozenset[str], ...] = ()  # what each mention that no link covers may mean
    loose: bool = False  # whether it may do anything to those things
    steered_by: Place | None = None  # a step above, whose words may say that it is not done
    assumed_under: Place | None = None  # a step above, whose words are not accounted for
    actor: str = ""


NO_GAPS = Gaps()


def gaps_in(world: World, procedure: Procedure) -> dict[Place, Gaps]:
    """The gaps of each step that has any."""
    found: dict[Place, Gaps] = {}

    def visit(steps: Sequence[Step], above: Place, inherited: Gaps, actor: str) -> None:
        for index, step in enumerate(steps):
            gaps, below, place = inherited, inherited, (*above, index)
            is_idle = step.kind in REMARKS or is_outside_the_work(step)
            if not is_idle and (step.text or step.unread or step.basis is Basis.ASSUMED):
                gaps, steers, is_open = _own(world, procedure, step, inherited)
                if steers:
                    below = below._replace(steered_by=place)
                elif is_open:
                    below = below._replace(assumed_under=place)
            if gaps != NO_GAPS and not is_idle:
                found[place] = gaps._replace(actor=step.actor or actor)
            if step.children:
                visit(step.children, place, below, step.actor or actor)

    visit(procedure.steps, (), NO_GAPS, "")
    return found


def _own(world: World, procedure: Procedure, step: Step, inherited: Gaps) -> tuple[Gaps, bool, bool]:
    """Its gaps, whether it may govern the steps under it, and whether it leaves them only assumed."""
    unaccounted, contradiction, things, steers = world.account(procedure.parameters, step)
    if step.basis is Basis.CONFIRMED:
        return inherited._replace(contradiction=contradiction), False, False
    heading, linked = is_heading(step), _is_linked(step)
    # Without its condition, a branch or a repeat is checked whichever way it goes.
    any_way = not linked and step.kind in (StepKind.IF, StepKind.REPEAT)
    steers = steers and not linked and not any_way and has_steps(step)
    unchecked = _STEERS if steers else ""
    if step.unread:
        unchecked = f"Part of it was not understood: {_quoted(step.unread)}."
    assumed = f"Its reading does not account for {_quoted(unaccounted)}." if unaccounted else ""
    if step.basis is Basis.ASSUMED and linked:
        assumed = _BY_MEANING
    gaps = inherited._replace(
        contradiction=contradiction,
        unchecked=unchecked,
        assumed=assumed if linked or heading else "",
        things=things,
        loose=bool(step.unread) or not (linked or heading or any_way),
    )
    return gaps, bool(unchecked), bool(assumed) and not any_way


def _is_linked(step: Step) -> bool:
    """Whether checking has something of the step's own to go by."""
    if step.kind in _CONDITIONAL:
        timed = step.kind is StepKind.WAIT and step.seconds is not None
        return bool(
            step.condition or (step.quantity and step.quantity.fluent) or timed or step.times is not None
        )
    if step.kind in (StepKind.ACTION, StepKind.CALL):
        return bool(targets_of(step))
    return step.kind not in (StepKind.TEXT, StepKind.HEADING)


def _quoted(passages: Sequence[str]) -> str:
    return first_few([f"“{passage}”" for passage in passages], 6)


class Topics:
    """The things that a simulation has spoken of, which later words may refer back to."""

    def __init__(self, world: World, procedure: Procedure, binding: Binding) -> None:
        self._world = world
        self._spoken = _instances((*binding, *_names(procedure.start)), binding)
        self._latest: set[str] = set()
        self._heard: list[tuple[Step, Binding]] = []

    def copy(self) -> Topics:
        twin = copy(self)
        twin._spoken, twin._heard = set(self._spoken), list(self._heard)
        return twin

    def hear(self, step: Step, binding: Binding) -> None:
        """Note a step. It is looked into only once some words need it."""
        self._heard.append((step, binding))

    def of(self, step: Step, binding: Binding) -> set[str]:
        """The things that a step's links and condition are about, other than who does it and where."""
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
        _blur(
            state,
            Vague(predicate, (None,) * arity, world.schema.spoilers.get(predicate), doubt, frozenset(about)),
        )
    is_known = isinstance(actor, str) and actor in world.ontology.instances
    for predicate in _whereabouts(world, things):
        subjects = world.instances(world.ontology.predicates[predicate].parameters[0].categories)
        if moved := frozenset(name for name in ([str(actor)] if is_known else subjects) if name in subjects):
            _blur(state, Vague(predicate, (None, None), None, doubt, moved))


def lose_track_beyond(state: State, things: Collection[str], actor: object, doubt: Doubt) -> None:
    """Put in doubt what else an action on one of the things could change.

    "Open the shutoff" may refill the line that it shuts off, and "Let go of the rack" may free the actor.
    """
    for thing in sorted(things):
        for predicate, pattern in sorted(set(_knock_ons(state.world, thing, actor)), key=str):
            _blur(state, Vague(predicate, pattern, None, doubt))


def _knock_ons(world: World, thing: str, actor: object) -> Iterator[tuple[str, Pattern]]:
    """The facts that such an action changes of its doer, or of what an unchanging fact ties to the thing."""
    doer = actor if isinstance(actor, str) and actor in world.ontology.instances else None
    if any(_whereabouts(world, [thing])):
        return  # Every action happens somewhere.
    for name in world.schema.far_reaching:
        frame = world.lexicon.frames.actions[name]
        for slot in (s for s in frame.slots if not s.agent and thing in world.instances(s.categories)):
            values: dict[Term, set[Argument | None]] = {s.name: {doer} for s in frame.slots if s.agent}
            for need in world.schema.needs[name]:
                if isinstance(need, Atom) and slot.name in need.terms and world.schema.is_static(need):
                    wanted = tuple(thing if term == slot.name else None for term in need.terms)
                    for row in (row for row in world.rows(need.predicate, wanted) if fits(row, wanted)):
                        for term, value in zip(need.terms, row, strict=True):
                            values.setdefault(term, set()).add(value)
            for atom in (outcome.atom for outcome in world.schema.outcomes[name]):
                if slot.name not in atom.terms:
                    rows = product(*(values.get(term, ()) for term in atom.terms))
                    yield from ((atom.predicate, row) for row in rows)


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
