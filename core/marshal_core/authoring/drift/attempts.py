"""Attempts: each time that a run or a waiving procedure tried something, held against the model."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import product
from typing import NamedTuple

from msgspec import structs

from marshal_core.authoring.runs.progress import RunProgress
from marshal_core.authoring.runs.replay import DONE, RunReplay, as_done
from marshal_core.authoring.runs.start import script_of
from marshal_core.model.errors import MarshalError
from marshal_core.model.formulas import Atom, Formula, conjuncts, ground
from marshal_core.model.procedures import (
    Link,
    Procedure,
    Step,
    StepKind,
    Waiver,
    one_by_one,
    outline,
    sole_link,
    targets_of,
)
from marshal_core.model.records import Stamp
from marshal_core.model.runs import Ending, LogEntry, Result, Run
from marshal_core.simulation.conditions import Binding, arguments, holds
from marshal_core.simulation.explanations import narrowed
from marshal_core.simulation.parameter_choices import choices
from marshal_core.simulation.schema import Schema, literals
from marshal_core.simulation.state import Doubt, Key, State
from marshal_core.simulation.units import converted
from marshal_core.simulation.world import World

# Procedures that meet a need show where it still holds. A few dozen show that as well as thousands.
MOST_COMPARED = 40


class AttemptSource(NamedTuple):
    """A run, or a procedure. However often it shows something, that counts once."""

    name: str
    is_run: bool = True


class ObservedRun(NamedTuple):
    """A real or a simulated run. `authors` names each waiver's procedure, so that a copy counts once."""

    source: AttemptSource
    run: Run
    authors: Mapping[Waiver, str]

    def source_of(self, step: Step) -> AttemptSource:
        """The run or the procedure that speaks for a step."""
        if self.source.is_run or not step.waivers:
            return self.source
        return AttemptSource(self.authors.get(step.waivers[0], self.source.name), False)


def run_records(world: World, runs: Mapping[str, Run]) -> list[ObservedRun]:
    """The real runs, and a simulated run of each procedure that bears on a waiver."""
    return [
        *(ObservedRun(AttemptSource(name), run, {}) for name, run in sorted(runs.items())),
        *_simulated_runs(world),
    ]


def _waivers_in(procedure: Procedure | None) -> list[tuple[str, Waiver]]:
    """The waivers, each with every action, or the called procedure, that it may be about."""
    steps = outline(procedure.steps if procedure else ())
    return [(target, w) for _, step in steps for w in step.waivers for target in targets_of(step) or ("",)]


def _simulated_runs(world: World) -> Iterator[ObservedRun]:
    ontology = world.ontology
    authors: dict[Waiver, str] = {}
    waived: set[str] = set()
    for name, procedure in sorted(ontology.procedures.items()):
        for target, waiver in _waivers_in(procedure):
            waived.add(target)
            authors.setdefault(waiver, name)
    if len(set(authors.values())) < 2:
        return
    compared = (sorted(ontology.procedures_mentioning(action))[:MOST_COMPARED] for action in waived)
    for name in sorted(set(authors.values()).union(*compared)):
        try:
            choice = next(choices(world, ontology.procedures[name]), None) or {}
            script = script_of(ontology, name, choice)
        except MarshalError:
            continue  # checking the procedure says what is wrong with it
        for entries in dict.fromkeys(_walk(script, answer) for answer in (Result.YES, Result.NO)):
            yield ObservedRun(
                AttemptSource(name, False), Run(script, Stamp("", ""), name, entries=entries), authors
            )


def _walk(script: Procedure, answer: Result) -> tuple[LogEntry, ...]:
    """Once through, with the same answer to every if."""
    progress, entries = RunProgress(script), []
    while due := progress.due():
        step = script.step(due[0])
        result = answer if step.kind is StepKind.IF else Result.DONE
        entries.append(LogEntry(due[0], result, unmet=tuple(waiver.need for waiver in step.waivers)))
        progress.enter(entries[-1])
    return tuple(entries)


# How many earlier steps about the same thing are suspected of an effect.
LOOKBACK = 30


class SuspectedEffect(NamedTuple):
    """That an action makes a fact true, or false."""

    action: str
    atom: Atom
    holds: bool


@dataclass(eq=False)
class Attempt:
    """One action or, with no `action`, a verification or the goal. The goal has no `entry`.

    `false` are the needs that the replay finds unmet. Only those in `unmet` were warned of at the time, and
    only they are evidence: the others may come of facts that have been edited since.
    """

    record: ObservedRun
    step: Step
    entry: LogEntry | None
    binding: Binding
    false: frozenset[Formula]
    unmet: tuple[Formula, ...]
    unsure: frozenset[Formula]
    clues: dict[Formula | None, set[SuspectedEffect]] = field(default_factory=dict)

    @property
    def action(self) -> str:
        return sole_link(self.step).target

    @property
    def arguments(self) -> tuple[str, ...]:
        return sole_link(self.step).arguments

    @property
    def source(self) -> AttemptSource:
        return self.record.source_of(self.step)

    @property
    def failed(self) -> bool:
        return self.entry is not None and self.entry.result is Result.FAILED


class Surprise(NamedTuple):
    """A success with a need unmet or, with no need, a failure although nothing was."""

    attempt: Attempt
    need: Formula | None


def surprises(attempt: Attempt) -> list[Surprise]:
    """What the model did not expect of an attempt."""
    if attempt.failed:
        return [] if attempt.false or attempt.unsure else [Surprise(attempt, None)]
    return [Surprise(attempt, need) for need in attempt.unmet]


class AttemptReader:
    """A replay of one record that yields its attempts, as if the model had any `trial` effect too."""

    def __init__(self, world: World, record: ObservedRun, trial: SuspectedEffect | None = None) -> None:
        self._replay, self._record, self._trial = RunReplay(world, record.run.script), record, trial
        self.state = self._replay.state
        self.tried = self.idle = 0  # how often the trial effect took place, and how often it changed nothing
        self._done: dict[object, list[tuple[int, Link]]] = {}  # by each argument, and all under None

    def attempts(self) -> Iterator[Attempt]:
        """The attempts in order. While each is yielded, `state` is the one just before it."""
        run, replay = self._record.run, self._replay
        for entry in run.entries:
            parts = one_by_one(as_done(run.script.step(entry.place), entry))
            # The log does not say which of several actions failed.
            telling = entry.result in DONE or (entry.result is Result.FAILED and len(parts) == 1)
            for step in parts:
                index, link = replay.count, sole_link(step)
                needs, binding = replay.needs(step)
                understood = bool(needs) or replay.binding(step) is not None
                if understood and telling:
                    yield self._attempt(step, entry, needs, binding)
                trial = self._trial_on(link, binding) if understood and entry.result in DONE else None
                replay.do(step, structs.replace(entry, arguments=()))
                if trial:
                    self.state.put(*trial)
                if understood and link.target and entry.result in DONE:
                    for name in {None, *link.arguments}:
                        self._done.setdefault(name, []).append((index, link))
        if run.ending is Ending.FINISHED and all(entry.result is not Result.SKIPPED for entry in run.entries):
            whole = converted(run.script.goal, replay.state.units)
            goals = [part for part in conjuncts(whole) if isinstance(part, Formula)]
            # A goal that some action could have reached may simply not have been this run's.
            if goals := [goal for goal in goals if _is_unreachable(replay.world.schema, goal)]:
                yield self._attempt(Step(StepKind.VERIFY), None, goals, {})

    def clues(self, attempt: Attempt, need: Formula | None) -> set[SuspectedEffect]:
        """The effects of earlier steps that would have met the need or, for none, have spoiled one."""
        state = self.state
        if need is not None:
            formula, sought = narrowed(state, ground(need, attempt.binding), True)
            return set(self._suspects(formula, {}, sought)) if isinstance(formula, Atom) else set()
        needs = self._replay.needs(attempt.step)[0]
        atoms = (literal for each in needs for literal in literals(each))
        return {
            effect for atom, helps in atoms for effect in self._suspects(atom, attempt.binding, not helps)
        }

    def _attempt(
        self, step: Step, entry: LogEntry | None, needs: Sequence[Formula], binding: Binding
    ) -> Attempt:
        truths = [(need, truth) for need in needs if (truth := holds(self.state, need, binding)) is not True]
        false = [need for need, truth in truths if truth is False]
        unmet = tuple(need for need in false if entry is None or need in entry.unmet)
        unsure = frozenset(need for need, _ in truths if need not in unmet)
        return Attempt(self._record, step, entry, binding, frozenset(false), unmet, unsure)

    def _trial_on(self, link: Link, binding: Binding) -> tuple[Key, bool] | None:
        if (trial := self._trial) is None or link.target != trial.action:
            return None
        if isinstance(args := arguments(self.state, trial.atom.terms, binding), Doubt):
            return None
        added = (o.atom for o in self.state.schema.outcomes[trial.action] if o.operator == "add")
        if not trial.holds and ground(trial.atom, binding) in (ground(atom, binding) for atom in added):
            return None  # adds come after deletes
        self.tried += 1
        self.idle += self.state.get(trial.atom.predicate, args) is trial.holds
        return (trial.atom.predicate, args), trial.holds

    def _suspects(self, atom: Atom, binding: Binding, sought: bool) -> Iterator[SuspectedEffect]:
        state = self.state
        args = arguments(state, atom.terms, binding)
        if isinstance(args, Doubt) or not _is_stated(state, atom.predicate):
            return
        cause = state.cell(atom.predicate, args).cause
        for index, link in self._done.get(args[0] if args else None, [])[-LOOKBACK:]:
            if cause is None or (index,) >= cause.place:
                parameters = state.world.ontology.actions[link.target].parameters
                roles = (
                    [p.name for p, a in zip(parameters, link.arguments, strict=True) if a == arg]
                    for arg in args
                )
                yield from (
                    SuspectedEffect(link.target, Atom(atom.predicate, terms), sought)
                    for terms in product(*roles)
                )


def observe(world: World, records: Iterable[ObservedRun]) -> list[Attempt]:
    """The attempts in the records, each with the effects that could explain its surprises."""
    found = []
    for record in records:
        reader = AttemptReader(world, record)
        for attempt in reader.attempts():
            attempt.clues = {need: reader.clues(attempt, need) for _, need in surprises(attempt)}
            found.append(attempt)
    return found


def can_bring_about(schema: Schema, predicate: str, truth: bool) -> bool:
    """Whether any action makes a fact of the predicate true, or false."""
    operator = "add" if truth else "delete"
    return any(outcome.operator == operator for _, outcome in schema.changers.get(predicate, ()))


def _is_unreachable(schema: Schema, goal: Formula) -> bool:
    return not any(can_bring_about(schema, atom.predicate, helps) for atom, helps in literals(goal))


def _is_stated(state: State, predicate: str) -> bool:
    return predicate not in state.schema.rules and predicate not in state.schema.functions
