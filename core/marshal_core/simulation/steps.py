"""Checking and doing one step: an action, a verification, a record or a wait."""

from __future__ import annotations

import re
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from marshal_core.model.assessment import Fault, FaultKind
from marshal_core.model.facts import Parameter
from marshal_core.model.formulas import (
    Atom,
    Formula,
    Member,
    Quantified,
    Term,
    conjuncts,
    ground,
    is_variable,
    walk,
)
from marshal_core.model.messages import counted, listed
from marshal_core.model.names import Kind, Ref
from marshal_core.model.ontology import Ontology
from marshal_core.model.procedures import Choice, Link, Place, Quantity, Step, Waiver
from marshal_core.simulation import effects
from marshal_core.simulation.conditions import Binding, arguments, holds, pattern
from marshal_core.simulation.explanations import explain
from marshal_core.simulation.forks import Evaluation, evaluate
from marshal_core.simulation.gaps import Gaps
from marshal_core.simulation.results import StepResults
from marshal_core.simulation.state import UNDEFINED, Doubt, Site, State, Vague
from marshal_core.simulation.units import Units, as_written, clash, clashes, converted, without_units
from marshal_core.simulation.world import Argument, World
from marshal_core.text.grammar import capitalised
from marshal_core.text.wording import (
    action_name,
    categories_text,
    condition_text,
    display,
    term_text,
)

EMPTY_LINE = Step()
FREE_TEXT = "It is free text, which is not linked to an action."
CONFIRMED_TEXT = "It is free text, which is confirmed to change nothing that is checked."
UNCONFIRMED = "has a reading that is not confirmed"
_BLANK = "One of its arguments is not filled in."
_NOT_PLAIN_WORDS = re.compile(r"\?\S+|[^\s_]*_\S*")


class CallFrame(NamedTuple):
    """A procedure that is being simulated, with the step and the procedures that called it."""

    binding: Binding
    names: Mapping[Place, str]
    gaps: Mapping[Place, Gaps]
    call: Site | None = None
    calls: tuple[str, ...] = ()
    title: str = ""
    waivers: tuple[Waiver, ...] = ()
    unsure: Doubt | None = None  # whether the call is made at all

    def site(self, place: Place) -> Site:
        name = self.names[place]
        if self.call:
            return Site(self.call.place, f"{self.call.name.partition(' (')[0]} ({name} of “{self.title}”)")
        return Site(place, name)


def condition_of(step: Step, units: Units) -> Formula | None:
    """What the step tests, with its numbers in the units of the world's functions."""
    return converted(test, units) if (test := as_written(step)) else None


def is_counted(repeat: Step) -> bool:
    """Whether it goes round just so many times, rather than at most so many."""
    return repeat.times is not None and repeat.condition is None and repeat.quantity is None


def depending_on(site: Site | None, why: str) -> Doubt:
    """A doubt that blames a step: "It depends on step 3, which fails"."""
    return Doubt(f"It depends on {site.name if site else 'the start'}, which {why}.")


class StepExecutor:
    """What checks and does single steps in a state. The step at hand is `state.site`."""

    strict = False  # whether it refuses to rely on readings that are only assumed

    def __init__(self, state: State, found: StepResults, choice: Binding) -> None:
        self.state, self.found, self.choice = state, found, choice
        self.ontology = state.world.ontology
        self.link, self._which = 0, ""  # the step's action at hand, and its name where there are several
        # Why the step at hand may not do what its links say. What it would change is then unknown.
        self.unsure: Doubt | None = None

    def act(self, step: Step, frame: CallFrame) -> None:
        mark = self.state.mark()
        for index, link in enumerate(step.links or (Link(""),)):
            self.link = index
            self._which = f", to {action_name(self.ontology, step, index)}," if step.links[1:] else ""
            self._perform(link, step.waivers + frame.waivers, frame, step.quantity)
        self.link, self._which = 0, ""
        if self.unsure:
            for key in self.state.written(mark):
                self.state.put(key, self.unsure)

    def _perform(
        self, link: Link, waivers: Sequence[Waiver], frame: CallFrame, value: Quantity | None
    ) -> None:
        state, name = self.state, link.target
        if (action := self.ontology.actions.get(name)) is None:
            if name:
                self.fail(FaultKind.ARGUMENT, f"uses “{name}”, but there is no such action")
            self.doubt("Its action is not chosen yet.")
            effects.forget(state, self._given(link, frame), self.dependence("is not understood"))
            return
        args = self.arguments(link, frame, action.parameters)
        binding = effects.bind(state, name, args)
        if state.schema.awaits_rules(name):
            self.doubt(
                f"No rule says yet what “{display(self.ontology, Ref(Kind.ACTION, name))}” needs or does."
            )
        elif state.schema.is_draft(name):
            self.doubt("Its action is a draft: what it needs and does is not defined yet.")
            self.require(effects.needs(state, name), binding, waivers)
            effects.apply(state, name, binding, doubt := self.dependence("has a draft action"))
            effects.forget(state, args, doubt)
        elif action.duration is not None:
            self.doubt("Its action takes time, and Marshal does not simulate timing.")
            effects.apply(state, name, binding, self.dependence("cannot be checked"))
        else:
            self.require(effects.needs(state, name), binding, waivers)
            self.report_flaws(effects.apply(state, name, binding))
        if value:
            self._lose_amounts(name, binding, value)

    def _lose_amounts(self, action: str, binding: Binding, value: Quantity) -> None:
        """The action's own numbers are not those of a step that says how far to go."""
        state = self.state
        for outcome in state.schema.outcomes[action]:
            function = outcome.atom.predicate
            signature = self.ontology.predicates.get(function)
            is_number = outcome.amount is not None and (signature is None or signature.numeric)
            if is_number and (value.fluent is None or value.fluent.predicate == function):
                args = pattern(state, outcome.atom.terms, binding)
                state.blur(Vague(function, args, None, self.dependence("has a value of its own")))

    def verify(self, step: Step, frame: CallFrame) -> None:
        if (test := condition_of(step, self.state.units)) is None:
            self.doubt("What it verifies is not linked to the ontology.")
        elif self.known(test):
            self.require(conjuncts(test), frame.binding, step.waivers + frame.waivers)
            if step.quantity and not step.quantity.fluent:
                self.doubt("Its value is only known when the work is done.")

    def record(self, step: Step, frame: CallFrame) -> None:
        self.doubt("Its value is only known when the work is done.")
        if step.quantity and (fluent := step.quantity.fluent) and self.known(fluent):
            for problem in clash(self.ontology, fluent.predicate, step.quantity.unit, self.state.units):
                self.fail(FaultKind.ARGUMENT, problem)
            args = arguments(self.state, fluent.terms, frame.binding)
            if not isinstance(args, Doubt):
                self.state.put((fluent.predicate, args), self.dependence("records a value"))

    def wait(self, step: Step, frame: CallFrame) -> None:
        if (test := condition_of(step, self.state.units)) is None:
            if step.seconds is None:
                self.doubt("What it waits for is not linked to the ontology.")
        elif self.known(test) and holds(self.state, test, frame.binding) is not True:
            self.await_outside(test, frame)

    def await_outside(self, test: Formula, frame: CallFrame) -> None:
        """Assume a condition that no step brings about, since the work goes on only once it holds."""
        said = condition_text(self.ontology, ground(test, frame.binding))
        self.doubt(f"It goes on only once {said}, and no step is known to see to that.")
        if self.unsure:
            effects.put_in_doubt(self.state, test, frame.binding, True, self.unsure, anything=True)
        else:
            effects.assume(self.state, test, frame.binding, True, self.dependence("waits"))

    def require(self, needs: Iterable[Term], binding: Binding, waivers: Sequence[Waiver] = ()) -> None:
        """Report each need that is unmet, and doubt the step for each that cannot be told."""
        failed = []
        for need in needs:
            result = evaluate(self.state, need, binding)
            if result.truth is True:
                continue
            waiver = next((waiver for waiver in waivers if waiver.need in (need, without_units(need))), None)
            if isinstance(result.truth, Doubt):
                self.doubt(result.truth.reason)
            elif isinstance(need, Formula):
                self.report(need, binding, result, waiver)
                failed += [] if waiver else [need]
        if self.state.site:
            for need in failed:
                self.excuse(need, binding)

    def report_flaws(self, flaws: Iterable[effects.Flaw]) -> None:
        for flaw in flaws:
            if flaw.certain:
                self.fail(FaultKind.EFFECT, flaw.predicate)
            else:
                self.doubt(f"It {flaw.predicate}.")

    def excuse(self, need: Formula, binding: Binding) -> None:
        """Put in doubt what a failed need rests on, so that one mistake is not reported at every step."""
        effects.put_in_doubt(self.state, need, binding, True, self.dependence("fails"))

    def arguments(
        self, link: Link, frame: CallFrame, parameters: Sequence[Parameter | Choice]
    ) -> list[Argument | Doubt]:
        """A link's argument for each parameter. One that is missing or wrong is a doubt."""
        given = self._given(link, frame)
        if len(given) != len(parameters):
            count = counted(len(given), "argument")
            self.fail(FaultKind.ARGUMENT, f"has {count}, but “{link.target}” takes {len(parameters)}")
            return [self.dependence("fails")] * len(parameters)
        for index, (parameter, arg) in enumerate(zip(parameters, given, strict=True)):
            if isinstance(arg, str) and (problem := self._misfit(arg, parameter)):
                self.fail(FaultKind.ARGUMENT, problem)
                given[index] = self.dependence("fails")
            elif isinstance(arg, Doubt):
                self.doubt(arg.reason if link.arguments[index] else _BLANK)
        return given

    def known(self, condition: Term, subject: str = "") -> bool:
        """Whether the ontology has every name in a condition that an author wrote, and its units agree."""
        lost = next(lost_names(self.state.world, condition), None)
        if problem := lost or next(clashes(self.ontology, condition, self.state.units), None):
            self.fail(FaultKind.ARGUMENT, problem, subject)
        return not problem

    def fail(self, kind: FaultKind, predicate: str, subject: str = "") -> None:
        site = self.state.site
        self.found.add(
            Fault(
                kind,
                site.place if site else None,
                f"{subject or self._subject()} {predicate}.",
                link=self.link,
            )
        )

    def doubt(self, reason: str) -> None:
        site = self.state.site
        within = site.name.partition(" (")[2][:-1] if site else ""
        self.found.doubt(
            site.place if site else None, f"{capitalised(within)}: {reason}" if within else reason
        )

    def dependence(self, why: str) -> Doubt:
        """A doubt that blames the step at hand."""
        return depending_on(self.state.site, why)

    def report(self, need: Formula, binding: Binding, result: Evaluation, waiver: Waiver | None) -> None:
        state, unmet = self.state, ground(need, binding)
        with state.supposing(*result.sides):
            wanted, reason, culprit = explain(state, unmet)
        cases = [fork.meaning(taken) for fork, taken in result.sides]
        cases += [fork.meaning(taken) for fork, taken in state.sides.items() if fork.again and taken][-1:]
        names = {term for term in walk(unmet) if isinstance(term, str)}
        chosen = ((name, arg) for name, arg in self.choice.items() if isinstance(arg, str) and arg in names)
        cases += [
            f"{term_text(self.ontology, name)} is {term_text(self.ontology, arg)}" for name, arg in chosen
        ]
        message = (
            f"{self._subject()} needs {wanted}, but {reason}{f' (if {listed(cases)})' if cases else ''}."
        )
        culprit = culprit or (result.sides[-1][0].site if result.sides else None)
        kind, place = (FaultKind.NEED, state.site.place) if state.site else (FaultKind.GOAL, None)
        self.found.add(
            Fault(kind, place, message, need, unmet, culprit.place if culprit else None, waiver, self.link)
        )

    def _subject(self) -> str:
        return capitalised(self.state.site.name) + self._which if self.state.site else "The goal"

    def _given(self, link: Link, frame: CallFrame) -> list[Argument | Doubt]:
        return [
            frame.binding.get(arg, arg) if arg else self.dependence("is not filled in")
            for arg in link.arguments
        ]

    def _misfit(self, name: str, parameter: Parameter | Choice) -> str | None:
        ontology = self.ontology
        if name not in ontology.instances:
            return no_such_argument(ontology, name)
        if isinstance(parameter, Choice) and parameter.options:
            if name in parameter.options:
                return None
            wanted = listed([term_text(ontology, option) for option in parameter.options], "or")
        elif name in self.state.world.instances(parameter.categories):
            return None
        else:
            wanted = f"some {categories_text(ontology, parameter.categories)}"
        kind = categories_text(ontology, ontology.instances[name], "no category")
        said = display(ontology, Ref(Kind.INSTANCE, name))
        return f"needs {wanted} as its {parameter.name[1:]}, but has {said} ({kind})"


def lost_names(world: World, condition: Term) -> Iterator[str]:
    """Each name in a condition that the ontology lacks, as the rest of a sentence: "uses ..."."""
    ontology = world.ontology
    for part in walk(condition):
        match part:
            case Atom(predicate) if not world.knows(predicate):
                yield _no_such("predicate", predicate)
            case Member(category):
                yield from lost_categories(ontology, [category])
            case Quantified(_, variables):
                yield from lost_categories(ontology, (c for each in variables for c in each.categories))
            case str() if not (part in ontology.instances or part in ("", UNDEFINED) or is_variable(part)):
                yield _no_such("instance", part)


def lost_categories(ontology: Ontology, categories: Iterable[str]) -> Iterator[str]:
    return (_no_such("category", name) for name in categories if name not in ontology.categories)


def lost_helpers(ontology: Ontology, step: Step, parameters: Container[str]) -> Iterator[str]:
    """The same for an actor or a tool, which may be plain words unless it looks like "ratchet_4"."""
    for name in (step.actor, *step.tools):
        known = not name or name in ontology.instances or name in parameters
        if not known and _NOT_PLAIN_WORDS.fullmatch(name):
            yield no_such_argument(ontology, name)


def no_such_argument(ontology: Ontology, name: str) -> str:
    if is_variable(name):
        return f"uses {term_text(ontology, name)}, but the procedure has no such parameter"
    return _no_such("instance", name)


def _no_such(kind: str, name: str) -> str:
    return f"uses “{name}”, but there is no such {kind}"
