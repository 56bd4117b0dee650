"""What checking a procedure against the world finds, and how it could be repaired."""

from __future__ import annotations

from collections import Counter
from enum import StrEnum

from msgspec import Struct, field

from marshal_core.model.formulas import Formula
from marshal_core.model.messages import counted
from marshal_core.model.procedures import Place, Procedure, Waiver


class Status(StrEnum):
    """What checking found of one step."""

    VALID = "valid"
    WAIVED = "waived"
    ASSUMED = "assumed"
    UNCHECKED = "unchecked"
    INVALID = "invalid"


class FaultKind(StrEnum):
    """What sort of thing is wrong."""

    NEED = "need"  # a precondition, a verification or a called procedure's starting condition is unmet
    ARGUMENT = "argument"  # an unknown name, or one of the wrong category
    WORDS = "words"  # the links contradict the text
    CONFLICT = "conflict"  # between parallel actors
    EFFECT = "effect"  # one that is undefined, or at odds with another of the same action
    GOAL = "goal"
    REFERENCE = "reference"  # to a step, figure, procedure or term that is gone
    STRUCTURE = "structure"  # such as an else without an if, or a procedure that calls itself


class Fault(Struct, frozen=True):
    """Something wrong with a procedure.

    `message` reads "Step 7 needs the pump to be off, but step 3 turned it on".
    """

    kind: FaultKind
    place: Place | None  # None for the goal
    message: str
    need: Formula | None = None  # as the action writes it, which is what a waiver names
    unmet: Formula | None = None  # the same, with the step's arguments
    culprit: Place | None = None  # the step that made it so, or the other one in a conflict
    waiver: Waiver | None = None
    link: int = 0  # which of the step's actions it is about


class Assessment(Struct, frozen=True):
    """The result of checking a procedure. `valid` is None where it cannot be told.

    Only steps have a status.
    """

    valid: bool | None
    statuses: dict[Place, Status]
    faults: tuple[Fault, ...]  # in reading order, waived ones too
    unchecked: dict[Place | None, str]  # why each such step, or the goal, could not be checked
    assumed: dict[Place | None, str] = field(default_factory=dict)  # why each is only assumed


def unwaived(assessment: Assessment) -> list[Fault]:
    """The faults that nobody has waived."""
    return [fault for fault in assessment.faults if not fault.waiver]


def headline(assessment: Assessment) -> str:
    """How much was checked, and what was found. It says "no faults" only of something that was checked."""
    counts, total = Counter(assessment.statuses.values()), len(assessment.statuses)
    assumed, unchecked = counts[Status.ASSUMED], counts[Status.UNCHECKED]
    checked = total - assumed - unchecked
    extent = [f"{checked:,} of {counted(total, 'step')} checked" if total else "No steps to check"]
    extent += [
        f"{count:,} {what}" for count, what in ((assumed, "assumed"), (unchecked, "not checked")) if count
    ]
    faults = len(unwaived(assessment))
    waived = len(assessment.faults) - faults
    said = [", ".join(extent)]
    if faults:
        said.append(counted(faults, "fault") + (f", and {waived:,} waived" if waived else ""))
    elif checked:
        none = "no faults in those" if checked < total else "no faults"
        said.append(f"{none} but {waived:,} waived" if waived else none)
    if None in assessment.unchecked and checked:
        said.append("not checked as a whole")
    elif None in assessment.assumed:
        said.append("the goal is assumed")
    return "; ".join(said)


class RepairKind(StrEnum):
    """What a repair does to the steps."""

    INSERT = "insert"
    REORDER = "reorder"
    SWAP = "swap"
    REMOVE = "remove"
    COMPLETE = "complete"


class Repair(Struct, frozen=True):
    """A validated new version of a procedure. `changed` are the places in it to highlight."""

    kind: RepairKind
    label: str
    procedure: Procedure
    changed: tuple[Place, ...]
    removed: Place | None = None  # in the old version
