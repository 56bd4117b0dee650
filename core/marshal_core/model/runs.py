"""Runs: a procedure as it was carried out, step by step."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from enum import StrEnum

from msgspec import Struct, structs

from marshal_core.model.formulas import Formula
from marshal_core.model.names import Ref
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


class LogEntry(Struct, frozen=True, omit_defaults=True, gc=False):
    """One mark in a run's log. `arguments`, of all the step's actions, are given if they were not its own.

    `warnings` are what the person was told at the time, and `unmet` the needs among them, as the action
    writes them.
    """

    place: Place
    result: Result
    when: str = ""
    value: float | None = None
    arguments: tuple[str, ...] = ()
    unmet: tuple[Formula, ...] = ()
    remark: str = ""
    text: str = ""  # what was recorded in place of a value, such as a serial number
    who: str = ""  # if it was not the one who began the run
    witness: str = ""  # the second person's initials
    warnings: tuple[str, ...] = ()
    decimals: int = 0  # of a value that was typed with a last zero, as "1.80" is, which tells its precision


class Correction(Struct, frozen=True, omit_defaults=True):
    """An entry that is added to a sealed run. `text` is what a field or a mark's value should have been."""

    stamp: Stamp
    reason: str
    text: str = ""
    mark: int = 0  # which of the log's entries, from 1
    field: str = ""


class Seal(Struct, frozen=True, omit_defaults=True):
    """The signature that closes a run. `text` is its file, kept so that no other writer ever words it."""

    stamp: Stamp
    digest: str = ""
    text: str = ""
    altered: bool = False


class Run(Struct, frozen=True, omit_defaults=True, gc=False):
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
    fields: tuple[tuple[str, str], ...] = ()  # what the procedure asks for, each with its answer
    status: str = ""  # what was said of the revision's approval when the run began
    approved: str = ""  # the digest of the revision's approval, if it had one
    labels: tuple[tuple[str, str], ...] = ()  # of its instances, when it was sealed
    seal: Seal | None = None
    corrections: tuple[Correction, ...] = ()

    @property
    def is_closed(self) -> bool:
        """Whether it is a record, which no edit reaches. Plans and 0.1.0's runs finish with no seal."""
        return self.seal is not None or self.ending is Ending.FINISHED

    @property
    def is_altered(self) -> bool:
        return self.seal is not None and self.seal.altered


class RunHeader(Struct, frozen=True, array_like=True, gc=False):
    """What is needed of every run in order to count the open ones."""

    ending: Ending | None


class Migration(Struct, frozen=True):
    """A change to an action's parameters. `origins` gives each new one's former place, if it had one."""

    action: str
    before: tuple[str, ...]
    after: tuple[str, ...]
    origins: tuple[int | None, ...]
    needs: tuple[Formula, ...]  # as they were


class Relink(Struct, frozen=True, omit_defaults=True):
    """A rename or a migration that some closed runs did not follow. It tells what their links now mean."""

    number: int
    runs: tuple[str, ...]
    names: tuple[tuple[Ref, str], ...] = ()
    migration: Migration | None = None


def may_become(old: Run | None, new: Run | None) -> bool:
    """Whether a run may be replaced. A closed one only gains corrections, and a sealed one never goes."""
    if old is None or old == new or not old.is_closed:
        return True
    if new is None or new.seal is None or old.seal is None:
        return new is None and old.seal is None
    is_intact = not (old.is_altered or new.is_altered) and old.seal.digest == new.seal.digest
    kept = structs.replace(new, seal=old.seal, corrections=new.corrections[: len(old.corrections)])
    return is_intact and kept == old


def labels(steps: Sequence[Step]) -> dict[Place, str]:
    """What a log calls each step: "step 3.2" or, since remarks have no numbers, "caution 2"."""
    numbered, seen = numbers(steps), Counter[str]()
    found = {}
    for place, step in outline(steps):
        seen[step.kind] += 1
        found[place] = f"step {numbered[place]}" if numbered[place] else f"{step.kind} {seen[step.kind]}"
    return found
