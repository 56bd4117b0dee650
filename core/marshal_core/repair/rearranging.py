"""Repairs of one edit: move a step, take out one that is repeated, or swap an argument."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from difflib import get_close_matches
from itertools import combinations, islice

from msgspec import structs

from marshal_core.model.assessment import Fault
from marshal_core.model.formulas import is_variable, walk
from marshal_core.model.procedures import REMARKS, Place, Procedure, Step, StepKind, outline
from marshal_core.model.wording import term_text
from marshal_core.repair.achieving import Want, causes, wants
from marshal_core.repair.probing import Case, Failure
from marshal_core.repair.variants import Variant, enclosure, is_gap, within
from marshal_core.simulation.choices import options
from marshal_core.simulation.options import arguments_at
from marshal_core.simulation.places import remarks_of
from marshal_core.simulation.schema import literals

# How many gaps to each side of the steps concerned a step is tried at.
REACH = 6
MOST_HELPERS = 4
MOST_SUBSTITUTES = 6


def moves(case: Case, fault: Fault) -> Iterator[Iterator[tuple[Variant, Place, Place]]]:
    """For each step that is concerned, its moves, shortest first, with the places from and to."""
    procedure = case.original.procedure
    gaps = [place for place in _all_places(procedure.steps, ()) if is_gap(procedure, place)]
    helpers = [place for place, _, differing in _helpers(case, fault) if not differing][:MOST_HELPERS]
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
            yield ((case.original.moving(source, gap), source, gap) for gap in fitting)


def repetitions(case: Case, fault: Fault) -> Iterator[tuple[Place, Place]]:
    """A step that may go and its twin, if the step fails because the same has just been done."""
    if fault.place is None or fault.unmet is None or fault.culprit in (None, fault.place):
        return
    if any(atom.predicate in case.world.schema.functions for atom, _ in literals(fault.unmet)):
        return  # What uses up a supply may well be meant twice.
    procedure, pair = case.original.procedure, (fault.place, fault.culprit or ())
    for surplus, twin in (pair, pair[::-1]):
        step, other = procedure.step(surplus), procedure.step(twin)
        same = (step.kind, step.target, step.arguments) == (other.kind, other.target, other.arguments)
        # Nothing but the deed may be lost, and a caution must not pass to another step.
        bare = not step.children and set(step.pictures) <= set(other.pictures)
        if same and step.target and bare and is_gap(procedure, surplus):
            yield surplus, twin


def swaps(case: Case, fault: Fault) -> Iterator[Variant]:
    """Another argument at the step or at one that should have helped it, or in every step that has it."""
    procedure, place = case.original.procedure, fault.place
    unmet = [each.unmet for each in case.faults if each.place == place and each.unmet]
    # Where no action can meet a need, no other step is to blame.
    blameless = place is not None and any(map(case.world.schema.is_static, unmet))
    for helper, step, differing in [] if blameless else _helpers(case, fault):
        fixed = not any(is_variable(step.arguments[i]) and not is_variable(n) for i, n in differing.items())
        if len(differing) == 1 and fixed and (place is None or helper < place):
            ((index, new),) = differing.items()
            yield case.original.replacing({helper: _with(case, step, {index: new})})
            yield _throughout(case, step.arguments[index], new)
    if place is None or (step := procedure.step(place)).kind not in (StepKind.ACTION, StepKind.CALL):
        return
    for i, j in combinations(range(len(step.arguments)), 2):
        yield case.original.replacing(
            {place: _with(case, step, {i: step.arguments[j], j: step.arguments[i]})}
        )
    substitutes = [_substitutes(case, place, step, index) for index in range(len(step.arguments))]
    # The argument that most of the unmet needs are about is the likeliest to be wrong.
    blame = Counter(part for need in unmet for part in set(walk(need)))
    suspects = sorted(enumerate(substitutes), key=lambda each: -blame[step.arguments[each[0]]])
    for index, names in suspects:
        yield from (case.original.replacing({place: _with(case, step, {index: name})}) for name in names)
    for index, names in suspects:
        yield from (_throughout(case, step.arguments[index], name) for name in names)


def _throughout(case: Case, old: str, new: str) -> Variant:
    steps = {
        place: _with(case, step, {index: new for index, arg in enumerate(step.arguments) if arg == old})
        for place, step in outline(case.original.procedure.steps)
        if old in step.arguments
    }
    return case.original.replacing(steps)


def _with(case: Case, step: Step, arguments: dict[int, str]) -> Step:
    """The author's words follow if they name what is swapped, and else give way to the links."""
    ontology = case.world.ontology
    renamed = {step.arguments[index]: new for index, new in arguments.items() if step.arguments[index]}
    said = {term_text(ontology, old).lower(): term_text(ontology, new) for old, new in renamed.items()}
    said |= {old.lower(): term_text(ontology, new) for old, new in renamed.items()}
    names = "|".join(map(re.escape, sorted(said, key=len, reverse=True))) or "(?!)"
    text, swapped = re.subn(
        rf"(?i)(?<!\w)(?:{names})(?!\w)", lambda found: said.get(found[0].lower(), found[0]), step.text
    )
    return structs.replace(
        step,
        text=text if swapped or not renamed else "",
        arguments=tuple(arguments.get(index, arg) for index, arg in enumerate(step.arguments)),
        actor=renamed.get(step.actor, step.actor),
        tools=tuple(renamed.get(tool, tool) for tool in step.tools),
    )


def _substitutes(case: Case, place: Place, step: Step, index: int) -> list[str]:
    world, old = case.world, step.arguments[index]
    if step.kind is StepKind.ACTION:
        ranked = arguments_at(world, case.original.procedure, place, step.target, step.arguments, index)
    else:
        parameters = world.ontology.procedures.get(step.target, Procedure()).parameters
        ranked = list(options(world, parameters[index])) if index < len(parameters) else []
    if is_variable(old) and old in case.choices[0]:
        # One instance in a parameter's place would silently do the same work for every choice.
        ranked = [name for name in ranked if is_variable(name)]
    case.spent += place[0] + len(ranked) // 5
    alike = [] if old in world.ontology.instances else get_close_matches(old, ranked, 2)
    return list(islice((name for name in dict.fromkeys(alike + ranked) if name != old), MOST_SUBSTITUTES))


def _helpers(case: Case, fault: Fault) -> list[tuple[Place, Step, dict[int, str]]]:
    """The steps whose action could meet the need, nearest first, with the arguments to change for it."""
    mark = fault.place, fault.kind, fault.need
    failure = next((each for each in case.failures(case.original) if each.mark == mark), None)
    state = case.state_at(case.original, failure) if failure and failure.unmet else None
    if failure is None or failure.unmet is None or state is None:
        return []
    steps = [(place, step) for place, step in outline(case.original.procedure.steps) if place != fault.place]
    at = bisect_left([place for place, _ in steps], fault.place) if fault.place else len(steps)
    found = _matching(case, failure, wants(state, failure.unmet), steps)
    return [
        (*steps[index], differing) for index, differing in sorted(found, key=lambda each: abs(each[0] - at))
    ]


def _matching(
    case: Case, failure: Failure, wanted: Iterable[Want], steps: Sequence[tuple[Place, Step]]
) -> Iterator[tuple[int, dict[int, str]]]:
    parameters = {arg: name for name, arg in failure.choice.items()}
    for want in wanted:
        for action, _, given in causes(case.world, want):
            names = [parameter.name for parameter in case.world.ontology.actions[action].parameters]
            for index, (_, step) in enumerate(steps):
                if (step.kind, step.target, len(step.arguments)) == (StepKind.ACTION, action, len(names)):
                    differing = {
                        i: parameters.get(given[name], str(given[name]))
                        for i, (name, arg) in enumerate(zip(names, step.arguments, strict=True))
                        if name in given and given[name] != failure.choice.get(arg, arg)
                    }
                    yield index, differing


def _all_places(steps: Sequence[Step], above: Place) -> Iterator[Place]:
    for index, step in enumerate(steps):
        yield (*above, index)
        if step.children and step.kind not in REMARKS:
            yield from _all_places(step.children, (*above, index))
    yield (*above, len(steps))
