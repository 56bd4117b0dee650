"""New runs: begun from a procedure, or imported from run files and PDDL plans."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path

from msgspec import structs

from marshal_core.authoring.reading.confirmations import Confirmable, doubts
from marshal_core.authoring.runs.replay import RunReplay
from marshal_core.formats.files import decode, read_bytes
from marshal_core.formats.pddl.plans import read_plan
from marshal_core.formats.procedures.text import DeclaredSpelling, text_of
from marshal_core.formats.runs import RunReader, holds_a_run
from marshal_core.model.contents import bare
from marshal_core.model.drift import SetRun
from marshal_core.model.editions import edition
from marshal_core.model.errors import FileError, MarshalError
from marshal_core.model.formulas import ground
from marshal_core.model.messages import listed
from marshal_core.model.names import Kind, Ref, free_name, legal_name
from marshal_core.model.ontology import Ontology
from marshal_core.model.packing import PackedRows
from marshal_core.model.procedures import (
    Basis,
    Link,
    Procedure,
    ProcedureHeader,
    Step,
    StepKind,
    Waiver,
    arguments_of,
    fields_asked,
    replaced,
    sole_link,
    with_arguments,
)
from marshal_core.model.records import Stamp
from marshal_core.model.references import followed, with_own_anchors
from marshal_core.model.runs import Ending, LogEntry, Result, Run
from marshal_core.simulation.world import World
from marshal_core.text.wording import display, term_text

MOST_STEPS = 5_000
# A run's file must be readable again, and the reader stops at 50.
MOST_DEPTH = 45


def begin(
    world: World, name: str, choices: Mapping[str, str], stamp: Stamp, fields: Mapping[str, str] | None = None
) -> Run:
    """A new run of the revision in force, or else of the working copy.

    Raises MarshalError if a parameter is not chosen, a field is empty, or a call cannot be written out.
    """
    used, given = edition(world.ontology, name), {k.casefold(): v.strip() for k, v in (fields or {}).items()}
    asked = fields_asked(used.content.procedures)
    if unknown := given.keys() - {each.casefold() for each in asked}:
        raise MarshalError(f"The procedure has no field “{min(unknown)}”.")
    if empty := [each for each in asked if not given.get(each.casefold())]:
        raise MarshalError(f"Fill in {listed([f'“{each}”' for each in empty])}.")
    if unknown := set(filter(None, choices.values())) - world.ontology.instances.keys():
        raise MarshalError(f"There is no instance called “{min(unknown)}”.")
    judged = world.over(used.ontology)
    own = {each: used.ontology.procedures[each] for each in (name, *dict(used.content.called))}
    marked = {each: _with_assumed(judged, procedure) for each, procedure in own.items()}
    script = script_of(replace(used.ontology, procedures=PackedRows(ProcedureHeader, marked)), name, choices)
    if not script.steps:
        raise MarshalError("It has no steps yet.")
    return Run(
        script,
        stamp,
        name,
        tuple((p.name, choices[p.name]) for p in used.procedure.parameters),
        fields=tuple((each, given[each.casefold()]) for each in asked),
        status=used.statement,
        approved=used.digest if used.approved else "",
    )


def script_of(ontology: Ontology, name: str, choices: Mapping[str, str]) -> Procedure:
    """A procedure with its parameters filled in and its calls written out. Raises MarshalError."""
    procedure = ontology.procedures[name]
    for parameter in procedure.parameters:
        if not choices.get(parameter.name):
            raise MarshalError(f"Choose what {term_text(ontology, parameter.name)} stands for.")
    script = structs.replace(
        bare(procedure),
        title=display(ontology, Ref(Kind.PROCEDURE, name)),
        parameters=(),
        asks=(),
        start=ground(procedure.start, choices),
        goal=ground(procedure.goal, choices),
        steps=_Writer(ontology).steps(procedure.steps, choices, (name,), (), 1),
    )
    return followed(script)


def _with_assumed(world: World, procedure: Procedure) -> Procedure:
    """Words are judged while they still name parameters, and the script keeps the verdict."""
    for place, doubt in doubts(world, procedure).items():
        if doubt is Confirmable.READING:
            step = structs.replace(procedure.step(place), basis=Basis.ASSUMED)
            procedure = replaced(procedure, place, step)
    return procedure


def run_of_plan(world: World, plan: Procedure, stamp: Stamp) -> Run:
    """A run in which every step was done, whatever Marshal would have warned of."""
    replay, entries = RunReplay(world, plan), []
    for index, step in enumerate(plan.steps):
        unmet = replay.unmet(step)
        entries.append(LogEntry((index,), Result.DESPITE if unmet else Result.DONE, unmet=unmet))
        replay.do(step, entries[-1])
    return Run(plan, stamp, entries=tuple(entries), ending=Ending.FINISHED)


class _Writer:
    """A writer of steps with their calls written out, up to a limit."""

    def __init__(self, ontology: Ontology) -> None:
        self._ontology, self._count, self._calls = ontology, 0, count(1)

    def steps(
        self,
        steps: Sequence[Step],
        binding: Mapping[str, str],
        calls: tuple[str, ...],
        waivers: tuple[Waiver, ...],
        depth: int,
    ) -> tuple[Step, ...]:
        """The steps in full. `waivers` are those of the calls above, which hold for all that is called."""
        self._count += len(steps)
        if steps and (self._count > MOST_STEPS or depth > MOST_DEPTH):
            raise MarshalError(
                f"With its calls written out, it is past the limit of {MOST_STEPS:,} steps, "
                f"nested {MOST_DEPTH} deep."
            )
        written = []
        for step in (_filled(step, binding) for step in steps):
            children = self.steps(step.children, binding, calls, waivers, depth + 1)
            if step.kind is StepKind.CALL and (link := sole_link(step)).target:
                callee = self._callee(link, calls)
                given = {p.name: a for p, a in zip(callee.parameters, link.arguments, strict=True)}
                within = (*calls, link.target)
                prefix = f"{next(self._calls)}-"
                own = [with_own_anchors(each, prefix) for each in callee.steps]
                called = self.steps(own, given, within, step.waivers + waivers, depth + 1)
                children = called + children
            elif step.kind in (StepKind.ACTION, StepKind.VERIFY):
                step = structs.replace(step, waivers=step.waivers + waivers)
            written.append(structs.replace(step, children=children))
        return tuple(written)

    def _callee(self, link: Link, calls: tuple[str, ...]) -> Procedure:
        callee = self._ontology.procedures.get(link.target)
        if callee is None:
            raise MarshalError(f"It calls “{link.target}”, but there is no such procedure.")
        if link.target in calls:
            raise MarshalError(f"“{link.target}” calls itself, so the run would never end.")
        if len(callee.parameters) != len(link.arguments) or not all(link.arguments):
            raise MarshalError(f"Its call of “{link.target}” does not fill in that procedure's parameters.")
        return callee


def _filled(step: Step, binding: Mapping[str, str]) -> Step:
    quantity = step.quantity
    if quantity and quantity.fluent:
        quantity = structs.replace(quantity, fluent=ground(quantity.fluent, binding))
    waivers = step.waivers
    if step.kind is StepKind.VERIFY:  # whose needs are in the procedure's variables, not an action's
        waivers = tuple(structs.replace(waiver, need=ground(waiver.need, binding)) for waiver in waivers)
    return structs.replace(
        with_arguments(step, (binding.get(name, name) for name in arguments_of(step))),
        condition=step.condition and ground(step.condition, binding),
        quantity=quantity,
        actor=binding.get(step.actor, step.actor),
        tools=tuple(binding.get(name, name) for name in step.tools),
        waivers=waivers,
    )


class Importer:
    """A reader of run files and plans, which it tells apart by their content. Plans get the `stamp`."""

    def __init__(self, world: World, stamp: Stamp) -> None:
        self._world, self._stamp = world, stamp
        self._reader = RunReader(DeclaredSpelling(world.ontology, world.ontology.procedures))

    def read(self, path: Path) -> Run:
        """The run in a file. Raises FileError."""
        data = read_bytes(path)
        if holds_a_run(decode(data[:200])):
            return self._reader.read(text_of(path, data), path)
        plan = read_plan(path, self._world.ontology, in_turn=True)
        self._require_known(plan, path)
        return run_of_plan(self._world, plan, self._stamp)

    def read_all(self, paths: Iterable[Path]) -> tuple[dict[Path, Run], list[FileError]]:
        """The runs, and why each other file is not one."""
        runs, faults = {}, []
        for path in paths:
            try:
                runs[path] = self.read(path)
            except FileError as error:
                faults.append(error)
        return runs, faults

    def _require_known(self, plan: Procedure, path: Path) -> None:
        """A plan for another problem would look like nothing but broken rules."""
        ontology = self._world.ontology
        if not plan.steps:
            raise FileError(path, "There is no step in this file.")
        for number, link in enumerate(map(sole_link, plan.steps), 1):
            if (action := ontology.actions.get(link.target)) is None:
                raise FileError(path, f"Step {number} uses “{link.target}”, but there is no such action.")
            if len(link.arguments) != len(action.parameters):
                given, taken = len(link.arguments), len(action.parameters)
                raise FileError(
                    path, f"Step {number} gives “{link.target}” {given} arguments; it takes {taken}."
                )
            if unknown := [name for name in link.arguments if name not in ontology.instances]:
                raise FileError(path, f"Step {number} uses “{unknown[0]}”, but there is no such instance.")


def named_runs(runs: Iterable[tuple[str, Run]], taken: Iterable[str]) -> list[SetRun]:
    """The changes that add runs, under free names with the day first: "2026-11-03_replace_pump".

    A new run's name ends in its time, so that two people's runs of one day do not meet in a merge.
    """
    used, changes = {name.lower() for name in taken}, []
    for wanted, run in runs:
        day = run.began.when[:10]
        time = run.began.when[11:19].replace(":", "") if wanted == run.procedure else ""
        stem = legal_name(f"{day} {wanted.removeprefix(f'{day}_')[:60]} {time}".strip().replace(".", " "))
        changes.append(SetRun(name := free_name(stem, used), run))
        used.add(name.lower())
    return changes
