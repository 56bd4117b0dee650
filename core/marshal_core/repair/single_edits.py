"""Repairs of one edit: move a step, take out one that is repeated, or swap an argument."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from difflib import get_close_matches
from itertools import combinations, islice
from typing import NamedTuple

from msgspec import structs

from marshal_core.model.assessment import Fault
from marshal_core.model.formulas import is_plain, is_variable, walk
from marshal_core.model.procedures import (
    REMARKS,
    Basis,
    Link,
    Place,
    Procedure,
    Step,
    StepKind,
    arguments_of,
    outline,
    targets_of,
    with_arguments,
    with_link,
)
from marshal_core.repair.achievers import Subgoal, causes, subgoals
from marshal_core.repair.problem import Failure, RepairProblem
from marshal_core.repair.variants import Variant, enclosure, is_gap, within
from marshal_core.simulation.parameter_choices import options
from marshal_core.simulation.places import remarks_of
from marshal_core.simulation.schema import literals
from marshal_core.simulation.step_options import arguments_at
from marshal_core.text.wording import term_text

# How many gaps to each side of the steps concerned a step is tried at.
REACH = 6
MOST_HELPERS = 4
MOST_SUBSTITUTES = 6


class _HelpingAction(NamedTuple):
    """One of a step's actions that could meet a need, with the arguments to change for that."""

    place: Place
    step: Step
    link: int
    differing: dict[int, str]


def moves(problem: RepairProblem, fault: Fault) -> Iterator[Iterator[tuple[Variant, Place, Place]]]:
    """For each step that is concerned, its moves, shortest first, with the places from and to."""
    procedure = problem.original.procedure
    gaps = [place for place in _all_places(procedure.steps, ()) if is_gap(procedure, place)]
    helpers = [helper.place for helper in _helpers(problem, fault) if not helper.differing][:MOST_HELPERS]
    concerned = list(dict.fromkeys(place for place in (fault.place, fault.culprit, *helpers) if place))
    ranks = {place: bisect_left(gaps, place) for place in concerned}
    anchors = [*ranks.values(), *([] if fault.place else [len(gaps)])]
    near = [(i, gap) for i, gap in enumerate(gaps) if any(abs(i - anchor) <= REACH for anchor in anchors)]
    for source in concerned:
        if procedure.step(source).kind not in (StepKind.IF, StepKind.ELSE):
            homes = {enclosure(procedure, place) for place in (source, fault.place or ())}
            nearest = sorted(
                near, key=lambda each: (abs(each[0] - ranks[source]), len(each[1]) != len(source))
            )
            own = (*remarks_of(procedure, source), source)
            apart = (gap for _, gap in nearest if not any(within(gap, place) for place in own))
            fitting = (gap for gap in apart if enclosure(procedure, gap) in homes)
            yield ((problem.original.moving(source, gap), source, gap) for gap in fitting)


def repetitions(problem: RepairProblem, fault: Fault) -> Iterator[tuple[Place, Place]]:
    """A step that may go and its twin, if the step fails because the same has just been done."""
    if fault.place is None or fault.unmet is None or fault.culprit in (None, fault.place):
        return
    if any(atom.predicate in problem.world.schema.functions for atom, _ in literals(fault.unmet)):
        return  # What uses up a supply may well be meant twice.
    procedure, pair = problem.original.procedure, (fault.place, fault.culprit or ())
    for surplus, twin in (pair, pair[::-1]):
        step, other = procedure.step(surplus), procedure.step(twin)
        same = step.kind is other.kind and set(step.links) <= set(other.links)
        # Nothing but the ground action may be lost, and a caution must not pass to another step.
        bare = not step.children and not step.unread and set(step.pictures) <= set(other.pictures)
        if same and targets_of(step) and bare and is_gap(procedure, surplus):
            yield surplus, twin


def swaps(problem: RepairProblem, fault: Fault) -> Iterator[Variant]:
    """Another argument at the step or at one that should have helped it, or in every step that has it."""
    procedure, place = problem.original.procedure, fault.place
    if place and fault.unmet and _is_plain_step(problem, procedure.step(place)):
        return  # It takes any thing at all, so another one would only dodge the rule.
    unmet = [each.unmet for each in problem.faults if each.place == place and each.unmet]
    # Where no action can meet a need, no other step is to blame.
    blameless = place is not None and any(map(problem.world.schema.is_static, unmet))
    for helper, step, at, differing in [] if blameless else _helpers(problem, fault):
        given = step.links[at].arguments
        fixed = not any(is_variable(given[i]) and not is_variable(n) for i, n in differing.items())
        if len(differing) == 1 and fixed and (place is None or helper < place):
            ((index, new),) = differing.items()
            yield problem.original.replacing({helper: _with(problem, step, at, {index: new})})
            yield _throughout(problem, given[index], new)
    if place is None or (step := procedure.step(place)).kind not in (StepKind.ACTION, StepKind.CALL):
        return
    # Within a called procedure, the fault's link is not the call's.
    at = fault.link if step.kind is StepKind.ACTION else 0
    given = step.links[at].arguments if step.links else ()
    for i, j in combinations(range(len(given)), 2):
        yield problem.original.replacing({place: _with(problem, step, at, {i: given[j], j: given[i]})})
    substitutes = [_substitutes(problem, place, step.kind, step.links[at], i) for i in range(len(given))]
    # The argument that most of the unmet needs are about is the likeliest to be wrong.
    blame = Counter(part for need in unmet for part in set(walk(need)))
    suspects = sorted(enumerate(substitutes), key=lambda each: -blame[given[each[0]]])
    for index, names in suspects:
        yield from (
            problem.original.replacing({place: _with(problem, step, at, {index: name})}) for name in names
        )
    for index, names in suspects:
        yield from (_throughout(problem, given[index], name) for name in names)


def _is_plain_step(problem: RepairProblem, step: Step) -> bool:
    actions = [problem.world.ontology.actions.get(link.target) for link in step.links]
    return step.kind is StepKind.ACTION and all(action and is_plain(action) for action in actions)


def _throughout(problem: RepairProblem, old: str, new: str) -> Variant:
    steps = {
        place: _with(
            problem, step, at, {index: new for index, arg in enumerate(link.arguments) if arg == old}
        )
        for place, step in outline(problem.original.procedure.steps)
        for at, link in enumerate(step.links)
        if old in link.arguments
    }
    return problem.original.replacing(steps)


def _with(problem: RepairProblem, step: Step, at: int, arguments: dict[int, str]) -> Step:
    """With other arguments in one link, and so in the rest, since the words name each thing once for all.

    The author's words follow if they name what is swapped. Else they give way to the links, unless they say
    more than the links do.
    """
    ontology, link = problem.world.ontology, step.links[at]
    renamed = {link.arguments[index]: new for index, new in arguments.items() if link.arguments[index]}
    said = {term_text(ontology, old).lower(): term_text(ontology, new) for old, new in renamed.items()}
    said |= {old.lower(): term_text(ontology, new) for old, new in renamed.items()}
    names = "|".join(map(re.escape, sorted(said, key=len, reverse=True))) or "(?!)"
    pattern = re.compile(rf"(?i)(?<!\w)(?:{names})(?!\w)")

    def reworded(text: str) -> str:
        return pattern.sub(lambda found: said.get(found[0].lower(), found[0]), text)

    own = Link(link.target, tuple(arguments.get(index, arg) for index, arg in enumerate(link.arguments)))
    new = structs.replace(
        with_link(with_arguments(step, (renamed.get(arg, arg) for arg in arguments_of(step))), at, own),
        text=reworded(step.text),
        unread=tuple(map(reworded, step.unread)),
        actor=renamed.get(step.actor, step.actor),
        tools=tuple(renamed.get(tool, tool) for tool in step.tools),
    )
    if pattern.search(step.text) or not (renamed and step.text):
        return new
    says_more = step.unread or problem.world.account(problem.original.procedure.parameters, step).unaccounted
    # Nobody has confirmed that words which stay mean the new argument.
    basis = Basis.ASSUMED if step.basis is Basis.CONFIRMED else step.basis
    return structs.replace(new, basis=basis) if says_more else structs.replace(new, text="")


def _substitutes(problem: RepairProblem, place: Place, kind: StepKind, link: Link, index: int) -> list[str]:
    world, old = problem.world, link.arguments[index]
    if kind is StepKind.ACTION:
        ranked = arguments_at(world, problem.original.procedure, place, link.target, link.arguments, index)
    else:
        parameters = world.ontology.procedures.get(link.target, Procedure()).parameters
        ranked = list(options(world, parameters[index])) if index < len(parameters) else []
    if is_variable(old) and old in problem.choices[0]:
        # One instance in a parameter's place would silently do the same work for every choice.
        ranked = [name for name in ranked if is_variable(name)]
    problem.spent += place[0] + len(ranked) // 5
    alike = [] if old in world.ontology.instances else get_close_matches(old, ranked, 2)
    return list(islice((name for name in dict.fromkeys(alike + ranked) if name != old), MOST_SUBSTITUTES))


def _helpers(problem: RepairProblem, fault: Fault) -> list[_HelpingAction]:
    """The actions of other steps that could meet the need, nearest first."""
    key = fault.place, fault.kind, fault.need, fault.link
    failure = next((each for each in problem.failures(problem.original) if each.key == key), None)
    state = problem.state_at(problem.original, failure) if failure and failure.unmet else None
    if failure is None or failure.unmet is None or state is None:
        return []
    steps = [
        (place, step) for place, step in outline(problem.original.procedure.steps) if place != fault.place
    ]
    at = bisect_left([place for place, _ in steps], fault.place) if fault.place else len(steps)
    found = _matching(problem, failure, subgoals(state, failure.unmet), steps)
    return [helper for _, helper in sorted(found, key=lambda each: abs(each[0] - at))]


def _matching(
    problem: RepairProblem, failure: Failure, wanted: Iterable[Subgoal], steps: Sequence[tuple[Place, Step]]
) -> Iterator[tuple[int, _HelpingAction]]:
    actions = [
        (index, place, step, at, link)
        for index, (place, step) in enumerate(steps)
        if step.kind is StepKind.ACTION
        for at, link in enumerate(step.links)
    ]
    parameters = {arg: name for name, arg in failure.choice.items()}
    for subgoal in wanted:
        for action, _, given in causes(problem.world, subgoal):
            names = [parameter.name for parameter in problem.world.ontology.actions[action].parameters]
            for index, place, step, at, link in actions:
                if (link.target, len(link.arguments)) == (action, len(names)):
                    differing = {
                        i: parameters.get(given[name], str(given[name]))
                        for i, (name, arg) in enumerate(zip(names, link.arguments, strict=True))
                        if name in given and given[name] != failure.choice.get(arg, arg)
                    }
                    yield index, _HelpingAction(place, step, at, differing)


def _all_places(steps: Sequence[Step], above: Place) -> Iterator[Place]:
    for index, step in enumerate(steps):
        yield (*above, index)
        if step.children and step.kind not in REMARKS:
            yield from _all_places(step.children, (*above, index))
    yield (*above, len(steps))
