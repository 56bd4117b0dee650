"""One pass through a procedure's outline: branches, repeats, parallel work and calls."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from marshal_core.model.assessment import FaultKind
from marshal_core.model.formulas import Formula, conjuncts
from marshal_core.model.names import Kind, Ref
from marshal_core.model.passages import passage_names
from marshal_core.model.procedures import (
    REMARKS,
    STRUCTURES,
    Basis,
    Place,
    Procedure,
    Step,
    StepKind,
    partner,
    sole_link,
)
from marshal_core.simulation import effects, parallel
from marshal_core.simulation.checkpoints import Checkpoint, Checkpoints
from marshal_core.simulation.conditions import Binding, holds
from marshal_core.simulation.forks import both_ways, decided_by
from marshal_core.simulation.gaps import NO_GAPS, Gaps, Topics, gaps_in, lose_track, lose_track_beyond
from marshal_core.simulation.results import SimulationResults
from marshal_core.simulation.state import Doubt, Fork, Mark, Site, State, Truth
from marshal_core.simulation.steps import (
    CONFIRMED_TEXT,
    EMPTY_LINE,
    FREE_TEXT,
    UNCONFIRMED,
    CallFrame,
    StepExecutor,
    condition_of,
    depending_on,
    is_counted,
    lost_categories,
    lost_helpers,
)
from marshal_core.simulation.units import converted, units_of
from marshal_core.simulation.world import World
from marshal_core.text.wording import display, is_heading, term_text

MOST_ROUNDS = 200
# Rounds after the first, where it is not known when a repeat ends.
MOST_OPEN_ROUNDS = 2
MOST_CALLS = 20
# Steps that one simulation may take beyond the procedure's own, in repeats and calls.
MOST_STEPS = 5_000
_PARTLY = "is not understood in full"
_UNLINKED = Doubt("Its condition is not linked to the ontology, so both ways were checked.")


class TooManySteps(Exception):
    """The simulation has taken as many steps as it may."""


class StopSimulation(Exception):
    """Raised by a watch or an executor that has seen what it needs."""


class Watch(NamedTuple):
    """Functions to call before and after the step at a place, or at every place and one past the last."""

    place: Place | None
    before: Callable[[Place], None]
    after: Callable[[], None] = lambda: None


class Simulation:
    """One pass through a procedure, for one choice of its parameters.

    Set `watch`, `every_round` or another `executor` before calling `run`.
    """

    def __init__(
        self,
        world: World,
        procedure: Procedure,
        choice: Binding,
        results: SimulationResults | None = None,
        state: State | None = None,
    ) -> None:
        self.procedure, self.results = procedure, results or SimulationResults()
        self.watch: Watch | None = None
        # Checking can leave a counted repeat once a round changes nothing, but a plan needs them all.
        self.every_round = False
        self.state = state or State(world)
        self.state.units = {**units_of(world.ontology, procedure), **self.state.units}
        binding = {
            p.name: choice.get(p.name) or Doubt(f"No instance fits {term_text(world.ontology, p.name)}.")
            for p in procedure.parameters
        }
        self.frame = CallFrame(binding, *self._outline("", procedure))
        self._topics = Topics(world, procedure, binding)
        self.executor = StepExecutor(self.state, self.results.taken, choice)
        self._limit = self.results.steps + 2 * len(self.frame.names) + MOST_STEPS

    def run(self, checkpoints: Checkpoints | None = None) -> None:
        """Do the steps, from the last checkpoint that holds, and check the goal. Raises TooManySteps."""
        steps = self.procedure.steps
        first = self._start(checkpoints.resume(self.procedure, self.state.units) if checkpoints else None)
        for index in range(first, len(steps)):
            if checkpoints and self.results.steps < MOST_STEPS:
                checkpoints.offer(Checkpoint(index, self.state, self.results, self._topics))
            self._step(steps, (index,), self.frame)
        self._look((len(steps),), self.frame, lambda: None)
        executor, ontology = self.executor, self.state.world.ontology
        self.state.site = executor.unsure = None
        # The problem's own goal may use names that nothing declares, as its facts may.
        goals = (
            goal
            for goal in conjuncts(self._converted(self.procedure.goal))
            if goal in ontology.goals or executor.known(goal)
        )
        executor.require(goals, self.frame.binding)

    def _start(self, saved: Checkpoint | None) -> int:
        """Take up a checkpoint, or else the starting conditions. Returns the first step to do."""
        executor = self.executor
        if saved:
            saved.results.outlines |= self.results.outlines
            first, self.state, self.results, self._topics = saved
            executor.state, executor.found = self.state, self.results.taken
            return first
        for choice in self.procedure.parameters:
            for problem in lost_categories(executor.ontology, choice.categories):
                executor.fail(FaultKind.ARGUMENT, problem, f"The parameter {choice.name}")
        executor.known(self.procedure.start, "A starting condition")
        doubt = Doubt("It depends on a starting condition that can be met in more than one way.")
        effects.assume(self.state, self._converted(self.procedure.start), self.frame.binding, True, doubt)
        return 0

    def _steps(self, steps: Sequence[Step], above: Place, frame: CallFrame) -> None:
        for index in range(len(steps)):
            self._step(steps, (*above, index), frame)
        self._look((*above, len(steps)), frame, lambda: None)

    def _step(self, siblings: Sequence[Step], place: Place, frame: CallFrame) -> None:
        self.results.steps += 1
        if self.results.steps > self._limit:
            raise TooManySteps
        if self.watch is None:
            self._do(siblings, place, frame)
        else:
            self._look(place, frame, lambda: self._do(siblings, place, frame))

    def _look(self, place: Place, frame: CallFrame, do: Callable[[], None]) -> None:
        watch = self.watch if self.watch and self.watch.place in (None, place) and not frame.call else None
        if watch:
            watch.before(place)
        do()
        if watch:
            watch.after()

    def _do(self, siblings: Sequence[Step], place: Place, frame: CallFrame) -> None:
        step, executor = siblings[place[-1]], self.executor
        if (step.actor or step.tools) and step.kind not in REMARKS:
            for problem in lost_helpers(executor.ontology, step, frame.binding):
                self._enter(place, frame)
                executor.fail(FaultKind.ARGUMENT, problem)
        gaps = frame.gaps.get(place, NO_GAPS)
        if step.kind in REMARKS or is_heading(step) or step == EMPTY_LINE:
            self._topics.meant(gaps.things, frame.binding)
            self._steps(step.children, place, frame)
            return
        if step.kind is StepKind.ELSE and partner(siblings, place[-1]) is not None:
            return
        site = self._begin(place, frame)
        if step.kind in STRUCTURES:
            self._topics.hear(step, frame.binding)
        match step.kind:
            case StepKind.ACTION:
                executor.act(step, frame)
            case StepKind.VERIFY:
                executor.verify(step, frame)
            case StepKind.RECORD:
                executor.record(step, frame)
            case StepKind.WAIT:
                executor.wait(step, frame)
            case StepKind.CALL:
                self._call(step, site, frame)
            case StepKind.IF:
                self._branch(siblings, place, site, frame)
            case StepKind.REPEAT:
                self._repeat(step, place, site, frame)
            case StepKind.PARALLEL:
                self._together(step, place, frame)
            case StepKind.ELSE:
                executor.fail(FaultKind.STRUCTURE, "is an “otherwise” with no “if” before it")
                self._check_untaken(step.children, place, frame, lambda: None)
            case _:
                executor.doubt(CONFIRMED_TEXT if step.basis is Basis.CONFIRMED else FREE_TEXT)
        if gaps.loose or (gaps.assumed and self.executor.strict):
            self._lose_track(step, gaps, site, frame)
        if step.kind not in STRUCTURES:
            self._topics.hear(step, frame.binding)
            if step.children or self.watch:
                self._steps(step.children, place, frame)

    def _enter(self, place: Place, frame: CallFrame) -> Site:
        site = self.state.site = frame.site(place)
        self.executor.found.reached.add(site.place)
        return site

    def _begin(self, place: Place, frame: CallFrame) -> Site:
        """Enter a step, and say what its words, and those above it, leave open."""
        site, executor = self._enter(place, frame), self.executor
        executor.unsure = frame.unsure
        if (gaps := frame.gaps.get(place)) is None:
            return site
        if self.executor.strict and (gaps.assumed or gaps.assumed_under):
            executor.unsure = depending_on(
                site if gaps.assumed else frame.site(gaps.assumed_under or place), UNCONFIRMED
            )
            executor.doubt(gaps.assumed or executor.unsure.reason)
        if gaps.contradiction:
            executor.fail(FaultKind.WORDS, gaps.contradiction)
            executor.unsure = executor.dependence("fails")
        if gaps.unchecked:
            executor.doubt(gaps.unchecked)
            executor.unsure = executor.dependence(_PARTLY)
        if gaps.steered_by:
            above = frame.site(gaps.steered_by)
            executor.doubt(f"The words of {above.name} may say whether it is done.")
            executor.unsure = depending_on(above, "may say whether the steps under it are done")
        return site

    def _lose_track(self, step: Step, gaps: Gaps, site: Site, frame: CallFrame) -> None:
        # In a step that is partly linked, "it" is what the step's own actions are done to.
        mentions = [each for each in gaps.things if each or not step.unread]
        things = self._topics.meant(mentions, frame.binding)
        if step.kind not in STRUCTURES and (not gaps.loose or frozenset() in gaps.things):
            things = things | self._topics.of(step, frame.binding)
        why = _PARTLY if step.unread else "is free text" if gaps.loose else UNCONFIRMED
        self.state.site = site
        actor, doubt = frame.binding.get(gaps.actor, gaps.actor), depending_on(site, why)
        lose_track(self.state, things, actor, doubt)
        if gaps.loose:
            lose_track_beyond(self.state, things, actor, doubt)

    def _test(self, step: Step, place: Place, frame: CallFrame) -> tuple[Formula | None, Truth]:
        test = condition_of(step, self.state.units)
        if test is None or not self.executor.known(test):
            self.executor.doubt(_UNLINKED.reason)
            return None, _UNLINKED
        if self._is_misread(place, frame):
            return None, _UNLINKED
        return test, holds(self.state, test, frame.binding)

    def _is_misread(self, place: Place, frame: CallFrame) -> bool:
        """Whether a condition may not be what the words say, so that it decides nothing."""
        gaps = frame.gaps.get(place, NO_GAPS)
        return bool(gaps.contradiction or gaps.unchecked or (gaps.assumed and self.executor.strict))

    def _branch(self, siblings: Sequence[Step], place: Place, site: Site, frame: CallFrame) -> None:
        state = self.state
        test, known = self._test(siblings[place[-1]], place, frame)
        other = partner(siblings, place[-1])
        sides = {True: place} | ({} if other is None else {False: (*place[:-1], other)})
        if other is not None:
            self._begin(sides[False], frame)

        def suppose(taken: bool) -> None:
            state.site = site
            if test is not None:
                effects.assume(state, test, frame.binding, taken, self.executor.dependence("is a choice"))

        def follow(taken: bool) -> None:
            suppose(taken)
            if taken in sides:
                self._steps(siblings[sides[taken][-1]].children, sides[taken], frame)

        if isinstance(known, bool):
            if (skipped := sides.get(not known)) is not None:
                self._check_untaken(
                    siblings[skipped[-1]].children, skipped, frame, lambda: suppose(not known)
                )
            follow(known)
        elif test is not None and (earlier := decided_by(state, test, frame.binding)):
            both_ways(state, earlier[0], lambda taken: follow(taken == earlier[1]))
        else:
            both_ways(state, Fork(site, dict(state.sides)), follow)

    def _check_untaken(
        self, steps: Sequence[Step], above: Place, frame: CallFrame, suppose: Callable[[], None]
    ) -> None:
        """Check a branch that is not taken as if it were, once, and leave no trace of it in the state."""
        state, executor, untaken = self.state, self.executor, self.results.untaken
        if frame.call or above in self.results.untaken_branches:
            return
        self.results.untaken_branches.add(above)
        mark, found, touches = state.mark(), executor.found, state.touches
        executor.found, state.touches = untaken, None
        suppose()
        self._steps(steps, above, frame)
        executor.found, state.touches = found, touches
        state.undo(mark)

    def _repeat(self, step: Step, place: Place, site: Site, frame: CallFrame) -> None:
        """The condition is tested after each round."""
        if step.times is not None and step.times < 1:
            self._check_untaken(step.children, place, frame, lambda: None)
            return
        counted = is_counted(step)
        if counted and self.every_round:
            for _ in range((step.times or 0) if step.children else 0):
                self._steps(step.children, place, frame)
            return
        for done in range(1, MOST_ROUNDS + 1):
            mark = self.state.mark()
            self._steps(step.children, place, frame)
            self._begin(place, frame)
            test, over = (None, False) if counted else self._test(step, place, frame)
            if over is True or done == step.times:
                return
            if isinstance(over, Doubt):
                left = MOST_ROUNDS if step.times is None else step.times - done
                self._open_rounds(step, place, site, frame, left, MOST_OPEN_ROUNDS)
                return
            if not self.state.changed(mark):
                if test is not None and step.times is None:
                    self.executor.await_outside(test, frame)
                return
        self._give_up(mark, MOST_ROUNDS)

    def _open_rounds(
        self, step: Step, place: Place, site: Site, frame: CallFrame, left: int, spare: int
    ) -> None:
        state = self.state
        test = None if self._is_misread(place, frame) else condition_of(step, state.units)

        def follow(again: bool) -> None:
            state.site = site
            if test is not None:
                effects.assume(state, test, frame.binding, not again, self.executor.dependence("is a choice"))
            if not again:
                return
            mark = state.mark()
            self._steps(step.children, place, frame)
            state.site = site
            over = test is not None and holds(state, test, frame.binding) is True
            if left > 1 and not over and state.changed(mark):
                if spare > 1:
                    self._open_rounds(step, place, site, frame, left - 1, spare - 1)
                else:
                    self._give_up(mark, MOST_OPEN_ROUNDS + 1)

        both_ways(state, Fork(site, dict(state.sides), again=True), follow)

    def _give_up(self, last_round: Mark, rounds: int) -> None:
        self.executor.doubt(f"Only its first {rounds} rounds were checked.")
        doubt = self.executor.dependence("repeats more often than was checked")
        for key in self.state.written(last_round):
            self.state.put(key, doubt)

    def _together(self, step: Step, place: Place, frame: CallFrame) -> None:
        watched = self.watch.place if self.watch and not frame.call else None
        todo = parallel.lanes(step, place, frame, watched)

        def do(turn: parallel.Turn) -> None:
            self._step(turn.siblings, turn.place, frame)
            if turn.place[-1] == len(turn.siblings) - 1 and turn.place[:-1] != place:
                self._look((*turn.place[:-1], len(turn.siblings)), frame, lambda: None)

        parallel.work_together(self.executor, frame, todo, do)
        self._look((*place, len(step.children)), frame, lambda: None)

    def _call(self, step: Step, site: Site, frame: CallFrame) -> None:
        executor, ontology = self.executor, self.state.world.ontology
        link = sole_link(step)
        callee = ontology.procedures.get(link.target)
        title = display(ontology, Ref(Kind.PROCEDURE, link.target))
        if not link.target:
            executor.doubt("The procedure that it calls is not chosen yet.")
        elif callee is None:
            executor.fail(FaultKind.ARGUMENT, f"calls “{link.target}”, but there is no such procedure")
        elif link.target in frame.calls or callee == self.procedure:
            executor.fail(FaultKind.STRUCTURE, f"calls “{title}”, which is already under way")
        elif len(frame.calls) >= MOST_CALLS:
            raise TooManySteps
        else:
            args = executor.arguments(link, frame, callee.parameters)
            binding = {choice.name: arg for choice, arg in zip(callee.parameters, args, strict=True)}
            waivers = step.waivers + frame.waivers
            executor.require(
                filter(executor.known, conjuncts(self._converted(callee.start))), binding, waivers
            )
            calls = (*frame.calls, link.target)
            inner = CallFrame(
                binding, *self._outline(link.target, callee), site, calls, title, waivers, executor.unsure
            )
            self._steps(callee.steps, (), inner)

    def _converted(self, condition: Formula) -> Formula:
        return converted(condition, self.state.units)

    def _outline(self, name: str, procedure: Procedure) -> tuple[dict[Place, str], dict[Place, Gaps]]:
        if name not in self.results.outlines:
            self.results.outlines[name] = passage_names(procedure.steps), gaps_in(self.state.world, procedure)
        return self.results.outlines[name]
