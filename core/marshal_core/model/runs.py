"""Runs: a procedure as it was carried out, step by step."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from enum import StrEnum

from msgspec import Struct

from marshal_core.model.formulas import Formula
from marshal_core.model.procedures import Place, Procedure, Step, numbers, outline
from marshal_core.model.records import Stamp


class Result(StrEnum):
    """What came of a step."""

    DONE = "done"  # of a caution or a warning: read. Of a repeat: over
    DESPITE = "done despite a warning"
    SKIPPED = "skipped"
    FAILED = "failed"
    YES = "yes"  # the answers to an if
    NO = "no"
    AGAIN = "again"  # a repeat goes round once more


class Ending(StrEnum):
    """How a run ended."""

    FINISHED = "finished"
    STOPPED = "stopped"


class LogEntry(Struct, frozen=True, omit_defaults=True):
    """One line of a run's log. `arguments`, of all the step's actions, are given if they were not its own.

    `unmet` are the needs that the person was warned of at the time, as the action writes them.
    """

    place: Place
    result: Result
    when: str = ""
    value: float | None = None
    arguments: tuple[str, ...] = ()
    unmet: tuple[Formula, ...] = ()
    remark: str = ""


class Run(Struct, frozen=True, omit_defaults=True):
    """A procedure as it was carried out.

    `script` is the revision that was run, with its `choices` filled in and its calls written out.

    So a run can be read, resumed and replayed whatever becomes of its procedure. A plan has no `procedure`.
    """

    script: Procedure
    began: Stamp
    procedure: str = ""
    choices: tuple[tuple[str, str], ...] = ()
    entries: tuple[LogEntry, ...] = ()
    ending: Ending | None = None
    remark: str = ""


def labels(steps: Sequence[Step]) -> dict[Place, str]:
    """What a log calls each step: "step 3.2" or, since remarks have no numbers, "caution 2"."""
    numbered, seen = numbers(steps), Counter[str]()
    found = {}
    for place, step in outline(steps):
        seen[step.kind] += 1
        found[place] = f"step {numbered[place]}" if numbered[place] else f"{step.kind} {seen[step.kind]}"
    return found
