"""The world as a run leaves it, and what Marshal would warn of next."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from marshal_core.model.facts import Parameter
from marshal_core.model.formulas import (
    Compound,
    Formula,
    Member,
    conjuncts,
    ground,
    needs_of,
)
from marshal_core.model.procedures import (
    Procedure,
    Step,
    StepKind,
    one_by_one,
    sole_link,
    with_arguments,
)
from marshal_core.model.runs import LogEntry, Result
from marshal_core.simulation import effects
from marshal_core.simulation.conditions import Binding, arguments, holds
from marshal_core.simulation.explanations import explain
from marshal_core.simulation.state import Doubt, Site, State
from marshal_core.simulation.steps import condition_of
from marshal_core.simulation.units import converted, units_of
from marshal_core.simulation.world import World
from marshal_core.text import units
from marshal_core.text.wording import categories_text, term_text

DONE = (Result.DONE, Result.DESPITE)
_UNKNOWN = Doubt("The run does not tell.")


class RunReplay:
    """The world as a run leaves it. Only what was done takes effect, even if it was warned of."""

    def __init__(self, world: World, script: Procedure) -> None:
        self.world, self.state = world, State(world)
        self.count = 0  # of the entries so far. A fact's cause has its entry's index as its place
        self.state.units = units_of(world.ontology, script)
        effects.assume(self.state, converted(script.start, self.state.units), {}, True, _UNKNOWN)

    def binding(self, step: Step) -> Binding | None:
        """The step's arguments by parameter, or None unless it is a known action on known instances."""
        ontology, link = self.world.ontology, sole_link(step)
        action = ontology.actions.get(link.target) if step.kind is StepKind.ACTION else None
        if action is None or len(action.parameters) != len(link.arguments):
            return None
        known = all(name in ontology.instances for name in link.arguments)
        return effects.bind(self.state, link.target, link.arguments) if known else None

    def needs(self, step: Step) -> tuple[Sequence[Formula], Binding]:
        """What the model asks of one action or a verification, and what its variables stand for."""
        if step.kind is StepKind.VERIFY and step.condition:
            test = converted(step.condition, self.state.units)
            return [part for part in conjuncts(test) if isinstance(part, Formula)], {}
        if (binding := self.binding(step)) is None:
            return (), {}
        return needs_of(self.world.ontology.actions[sole_link(step).target]), binding

    def unmet(self, step: Step) -> tuple[Formula, ...]:
        """The needs of a step that are false now."""
        return tuple(dict.fromkeys(need for need, _ in self._failing(step)))

    def warnings(self, step: Step) -> list[tuple[Formula, str]]:
        """Each unmet need, and why it is unmet as a sentence."""
        return [(need, self._warning(need, binding)) for need, binding in self._failing(step)]

    def _failing(self, step: Step) -> Iterator[tuple[Formula, Binding]]:
        """While each is yielded, the step's earlier actions are done. In the end none is."""
        mark, parts = self.state.mark(), one_by_one(step)
        for count, part in enumerate(parts, 1):
            needs, binding = self.needs(part)
            yield from ((need, binding) for need in needs if holds(self.state, need, binding) is False)
            if count < len(parts):
                self._act(part)
        self.state.undo(mark)

    def _warning(self, need: Formula, binding: Binding) -> str:
        ontology = self.world.ontology
        if (test := category_test(need)) and isinstance(name := binding.get(test.name), str):
            kind = categories_text(ontology, ontology.instances[name], "no category")
            return (
                f"This needs some {categories_text(ontology, test.categories)}, "
                f"but has {term_text(ontology, name)} ({kind})."
            )
        wanted, reason, _ = explain(self.state, ground(need, binding))
        return f"This needs {wanted}, but {reason}."

    def do(self, step: Step, entry: LogEntry, label: str = "") -> None:
        """Apply what an entry says was done, seen or measured."""
        state, step = self.state, as_done(step, entry)
        state.site = Site((self.count,), label)
        self.count += 1
        seen = _observed(step, entry.result)
        if step.kind is StepKind.ACTION:
            if entry.result in DONE:
                for part in one_by_one(step):
                    self._act(part)
        elif seen is not None and (test := condition_of(step, state.units)):
            effects.assume(state, test, {}, seen, _UNKNOWN)
        if entry.value is not None and step.quantity and (fluent := step.quantity.fluent):
            args = arguments(state, fluent.terms, {})
            if not isinstance(args, Doubt):
                unit, value = step.quantity.unit, float(entry.value)
                own = units.converted(value, unit, state.units.get(fluent.predicate, unit)) if unit else value
                state.put((fluent.predicate, args), _UNKNOWN if own is None else own)

    def _act(self, step: Step) -> None:
        binding, link = self.binding(step), sole_link(step)
        if binding is None or self.world.schema.is_draft(link.target):
            effects.forget(self.state, link.arguments, _UNKNOWN)
        else:
            effects.apply(self.state, link.target, binding)


def as_done(step: Step, entry: LogEntry) -> Step:
    """The step with the arguments that were really used."""
    return with_arguments(step, entry.arguments) if entry.arguments else step


def category_test(need: Formula) -> Parameter | None:
    """The variable and its categories, if that is all that a need is about."""
    parts = need.parts if isinstance(need, Compound) and need.operator == "or" else (need,)
    tests = [part for part in parts if isinstance(part, Member)]
    names = {test.term for test in tests}
    if len(tests) == len(parts) and len(names) == 1 and isinstance(name := names.pop(), str):
        return Parameter(name, tuple(test.category for test in tests))
    return None


def _observed(step: Step, result: Result) -> bool | None:
    """What the person has seen of the step's condition."""
    if step.kind is StepKind.REPEAT:  # whose end may only be that its rounds are used up
        if result is Result.AGAIN:
            return False
        return True if result in DONE and step.times is None else None
    if result is Result.NO:
        return False
    return True if result is Result.YES or result in DONE else None
