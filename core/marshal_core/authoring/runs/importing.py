"""Runs from elsewhere: run files, and PDDL plans taken as successful runs."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path

from marshal_core.authoring.runs.script import run_of_plan
from marshal_core.formats.pddl.plans import read_plan
from marshal_core.formats.procedures.library import spelling, text_of
from marshal_core.formats.runs.text import RunReader, holds_a_run
from marshal_core.formats.text import decode, read_bytes
from marshal_core.model.drift import SetRun
from marshal_core.model.errors import FileError
from marshal_core.model.names import legal_name, unused
from marshal_core.model.procedures import Procedure, sole_link
from marshal_core.model.records import Stamp
from marshal_core.model.runs import Run
from marshal_core.simulation.world import World


class Importer:
    """Tells the two kinds apart by what a file holds, whatever it is called. Plans get the `stamp`."""

    def __init__(self, world: World, stamp: Stamp) -> None:
        self._world, self._stamp = world, stamp
        self._reader = RunReader(spelling(world.ontology, world.ontology.procedures))

    def read(self, path: Path) -> Run:
        """Raises FileError."""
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
    """Each under a free name like the one given, with the day first: "2026-11-03_replace_pump_2"."""
    used, changes = {name.lower() for name in taken}, []
    for wanted, run in runs:
        day = run.began.when[:10]
        stem = legal_name(f"{day} {wanted.removeprefix(f'{day}_')[:60]}".replace(".", " "))
        changes.append(SetRun(name := unused(stem, used), run))
        used.add(name.lower())
    return changes
