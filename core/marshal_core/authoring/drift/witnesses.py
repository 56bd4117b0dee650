"""What there is to learn from: the runs, and a rehearsal of each procedure that bears on a waiver."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from marshal_core.authoring.runs.progress import Progress
from marshal_core.authoring.runs.script import begin
from marshal_core.model.errors import MarshalError
from marshal_core.model.procedures import Procedure, Step, StepKind, Waiver, outline, targets_of
from marshal_core.model.records import Stamp
from marshal_core.model.runs import Entry, Result, Run
from marshal_core.simulation.choices import choices
from marshal_core.simulation.world import World

# Procedures that meet a need show where it still holds. A few dozen show that as well as thousands.
MOST_COMPARED = 40


class Witness(NamedTuple):
    """A run, or a procedure. However often it shows something, that counts once."""

    name: str
    is_run: bool = True


class Account(NamedTuple):
    """`authors` names the procedure that each waiver came from: a copied or called one is no second word."""

    witness: Witness
    run: Run
    authors: Mapping[Waiver, str]

    def witness_of(self, step: Step) -> Witness:
        if self.witness.is_run or not step.waivers:
            return self.witness
        return Witness(self.authors.get(step.waivers[0], self.witness.name), False)


def accounts(world: World, runs: Mapping[str, Run]) -> list[Account]:
    return [*(Account(Witness(name), run, {}) for name, run in sorted(runs.items())), *_rehearsals(world)]


def waivers_in(procedure: Procedure | None) -> list[tuple[str, Waiver]]:
    """Each with every action, or the called procedure, that it may be about."""
    steps = outline(procedure.steps if procedure else ())
    return [(target, w) for _, step in steps for w in step.waivers for target in targets_of(step) or ("",)]


def _rehearsals(world: World) -> Iterator[Account]:
    ontology = world.ontology
    authors: dict[Waiver, str] = {}
    waived: set[str] = set()
    for name, procedure in sorted(ontology.procedures.items()):
        for target, waiver in waivers_in(procedure):
            waived.add(target)
            authors.setdefault(waiver, name)
    if len(set(authors.values())) < 2:
        return
    compared = (sorted(ontology.procedures_mentioning(action))[:MOST_COMPARED] for action in waived)
    for name in sorted(set(authors.values()).union(*compared)):
        try:
            choice = next(choices(world, ontology.procedures[name]), None) or {}
            script = begin(ontology, name, choice, Stamp("", "")).script
        except MarshalError:
            continue  # checking the procedure says what is wrong with it
        for entries in dict.fromkeys(_walk(script, answer) for answer in (Result.YES, Result.NO)):
            yield Account(Witness(name, False), Run(script, Stamp("", ""), name, entries=entries), authors)


def _walk(script: Procedure, answer: Result) -> tuple[Entry, ...]:
    """Once through, with the same answer to every if."""
    progress, entries = Progress(script), []
    while due := progress.due():
        step = script.step(due[0])
        result = answer if step.kind is StepKind.IF else Result.DONE
        entries.append(Entry(due[0], result, unmet=tuple(waiver.need for waiver in step.waivers)))
        progress.enter(entries[-1])
    return tuple(entries)
