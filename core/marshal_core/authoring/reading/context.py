"""Where a step stands: the world that the steps before it probably leave, and what they spoke of.

Checking keeps track of all that is in doubt. Reading wants the likeliest story, so here every step is taken
to have worked, as if whatever its author skipped had been done.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from marshal_core.model.edits import Edit, Table
from marshal_core.model.formulas import Formula, walk
from marshal_core.model.ontology import Ontology
from marshal_core.model.procedures import (
    REMARKS,
    Choice,
    Link,
    Place,
    Procedure,
    Step,
    StepKind,
    outline,
    sole_link,
)
from marshal_core.simulation import effects
from marshal_core.simulation.checking import Situation, situation
from marshal_core.simulation.conditions import Binding, holds
from marshal_core.simulation.parameter_choices import choices
from marshal_core.simulation.state import Doubt, State
from marshal_core.simulation.world import World
from marshal_core.text.discourse import Discourse
from marshal_core.text.mentions import SUBJECT, Scope, Sort
from marshal_core.text.parsing import LONGEST_STEP, parse

# An argument is filled in if it comes out the same for this many choices of the procedure's parameters.
_MOST_SITUATIONS = 8
_MOST_CALLED = 2_000  # steps that one call is followed for
_MOST_IN_A_TITLE = 3
_SKIPPED = Doubt("An earlier step was skipped.")
_ASSERTING = frozenset({StepKind.VERIFY, StepKind.WAIT, StepKind.IF})


class Context(NamedTuple):
    """There is a situation for each of the first few choices of the procedure's parameters."""

    situations: tuple[Situation, ...]
    discourse: Discourse
    # The situations before each if that may still have an else, by its depth.
    forks: Mapping[int, tuple[Situation, ...]] = {}
    last: Link | None = None  # the latest action
    unmet: int = 0  # how many needs have failed so far

    def after_links(self, links: Sequence[Link]) -> Context:
        context, focus = self, list[str]()
        for link in links:
            context = context._after_link(link)
            focus += context.discourse.focus
        if len({link.target for link in links}) < len(links):  # One action on several things makes a "them".
            return context._replace(discourse=replace(context.discourse, focus=tuple(dict.fromkeys(focus))))
        return context

    def _after_link(self, link: Link) -> Context:
        frame = self.discourse.scope.lexicon.frames.actions.get(link.target)
        if frame is None or len(frame.slots) != len(link.arguments):
            return self
        situations = tuple(Situation(state.copy(), binding) for state, binding in self.situations)
        unmet = [_do(state, link, binding) for state, binding in situations]
        focus = () if frame.patient is None else (link.arguments[frame.patient],)
        doer = "" if frame.agent is None else link.arguments[frame.agent]
        discourse = self.discourse.after(focus, link.arguments, doer)
        return Context(situations, discourse, self.forks, link, self.unmet + sum(unmet[:1]))

    def after(self, step: Step, place: Place) -> Context:
        """Before the steps under it. The work under an if is taken to be done, unless it has an else."""
        context = self._replace(discourse=self.discourse.by(step.actor))
        if step.kind is StepKind.ACTION:
            return context.after_links(step.links)
        if step.kind is StepKind.IF:
            context = context._replace(forks={**self.forks, len(place): self.situations})
        elif step.kind is StepKind.ELSE:
            return context._replace(situations=self.forks.get(len(place), self.situations))
        if step.kind is StepKind.CALL or (step.condition and step.kind in _ASSERTING):
            situations = tuple(Situation(state.copy(), binding) for state, binding in context.situations)
            for state, binding in situations:
                _follow(state, step, binding)
            terms = (*sole_link(step).arguments, *walk(step.condition or ""))
            named = [term for term in terms if isinstance(term, str) and self.discourse.scope.is_a(term, ())]
            return context._replace(
                situations=situations, discourse=context.discourse.after(named[:1], named)
            )
        return (
            context
            if step.kind in REMARKS
            else context._replace(discourse=_heard(context.discourse, step.text))
        )


def beginning(scope: Scope, world: World, procedure: Procedure) -> Context:
    situations = []
    for binding in islice(choices(world, procedure), _MOST_SITUATIONS):
        chosen = tuple(Choice(name, options=(option,)) for name, option in (binding or {}).items())
        situations.append(situation(world, Procedure(parameters=chosen, start=procedure.start), None))
    first = situations or [Situation(State(world), {})]
    sentence = scope.lexicon.sentence(procedure.title[:LONGEST_STEP])
    mentions = scope.mentions(sentence, range(len(sentence.tokens)))
    named = [name for m in mentions if len(m.names) <= _MOST_IN_A_TITLE for name in sorted(m.names)]
    return Context(tuple(first), Discourse(scope).after((), named))


class Contexts:
    """The context at each step of a procedure, kept while the steps before it stay as they are."""

    def __init__(self) -> None:
        self._beginning: object = None
        self._passed: list[tuple[Place, Step]] = []
        self._contexts: list[Context] = []

    def follow(self, ontology: Ontology, edits: Sequence[Edit]) -> None:
        """A procedure's own steps are compared when it is asked about, but not those that it calls."""
        called = {sole_link(step).target for _, step in self._passed if step.kind is StepKind.CALL}
        for table, name, _, _ in edits:
            if (
                table is not Table.PROCEDURES
                or name in called
                or (called and ontology.procedures_mentioning(str(name)))
            ):
                self._beginning = None

    def at(self, scope: Scope, world: World, procedure: Procedure, place: Place) -> Context:
        """The place may be one past the last step."""
        if (key := (world, procedure.parameters, procedure.start, procedure.title)) != self._beginning:
            self._beginning, self._passed, self._contexts = key, [], [beginning(scope, world, procedure)]
        count = 0
        for item in outline(procedure.steps):
            if item[0] >= place:
                break
            if count == len(self._passed) or self._passed[count] != item:
                del self._passed[count:], self._contexts[count + 1 :]
                self._passed.append(item)
                self._contexts.append(self._contexts[-1].after(item[1], item[0]))
            count += 1
        return self._contexts[count]


def _heard(discourse: Discourse, text: str) -> Discourse:
    """Words that are not linked still bring up the things that they name, and say who is at work."""
    scope = discourse.scope
    if not text or len(text) > LONGEST_STEP or not (scope.ontology.instances or scope.choices):
        return discourse
    mentions = [m for clause in parse(scope, text).clauses for m in clause.mentions if m.sort is Sort.NAMED]
    named = [(m.role, name) for m in mentions if (name := discourse.sole(m, ()))]
    doer = next((name for role, name in named if role == SUBJECT and scope.may_act(name)), "")
    things = [name for _, name in named if name != doer]
    return discourse.after(things[:1], things, doer) if named else discourse


def _do(state: State, link: Link, outer: Binding) -> int:
    """Gives how many of its needs were unmet."""
    action = state.world.ontology.actions.get(link.target)
    if action is None or len(action.parameters) != len(link.arguments):
        return 0
    binding = effects.bind(state, link.target, [outer.get(a, a) if a else _SKIPPED for a in link.arguments])
    unmet = [need for need in effects.needs(state, link.target) if holds(state, need, binding) is False]
    for need in unmet:
        if not state.schema.is_static(need):
            effects.assume(state, need, binding, True, _SKIPPED)
    effects.apply(state, link.target, binding)
    return len(unmet)


def _follow(state: State, step: Step, binding: Binding) -> None:
    if isinstance(step.condition, Formula):
        effects.assume(state, step.condition, binding, True, _SKIPPED)
    for link, inner in islice(_called(state, (step,), binding, ()), _MOST_CALLED):
        _do(state, link, inner)


def _called(
    state: State, steps: Sequence[Step], binding: Binding, callers: tuple[str, ...]
) -> Iterator[tuple[Link, Binding]]:
    """The actions of the procedures that some steps call. Their own actions count only within a call."""
    for step in steps:
        link = sole_link(step)
        callee = state.world.ontology.procedures.get(link.target) if step.kind is StepKind.CALL else None
        if callee and link.target not in callers and len(callers) < _MOST_SITUATIONS:
            pairs = zip(callee.parameters, link.arguments, strict=False)
            inner = {choice.name: binding.get(name, name) if name else _SKIPPED for choice, name in pairs}
            yield from _called(state, callee.steps, inner, (*callers, link.target))
        if callers and step.kind is not StepKind.ELSE:
            yield from ((each, binding) for each in step.links if step.kind is StepKind.ACTION)
            yield from _called(state, step.children, binding, callers)
