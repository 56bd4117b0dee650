"""What is said of a run, on screen and in print: its state, its revision, its deviations and corrections."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from marshal_core.authoring.runs.marking import out_of_tolerance
from marshal_core.authoring.runs.sealing import as_corrected, can_sign
from marshal_core.formats.runs import write_value
from marshal_core.model.messages import counted, listed
from marshal_core.model.names import Kind, Ref
from marshal_core.model.ontology import Ontology
from marshal_core.model.procedures import Place, Step, arguments_of
from marshal_core.model.records import Note
from marshal_core.model.relinking import linked_runs
from marshal_core.model.runs import Correction, Ending, LogEntry, Result, Run, labels
from marshal_core.text.grammar import spaced
from marshal_core.text.wording import term_text

ALTERED = "Its file differs from what was sealed, so nothing in it can be relied on."
_DEVIATING = (Result.DESPITE, Result.SKIPPED, Result.FAILED)


def as_recorded(ontology: Ontology, name: str) -> tuple[Ontology, Run]:
    """A run, and the ontology to word it by. A sealed one is worded by its own file alone."""
    if (run := ontology.runs[name]).seal is None:
        return ontology, linked_runs(ontology, [name])[name]
    return Ontology(notes={Ref(Kind.INSTANCE, each): Note(label) for each, label in run.labels}), run


def state_text(run: Run) -> str:
    """As in "Finished and sealed"."""
    if run.is_altered:
        return "Altered since it was sealed"
    if run.ending is None:
        return "Ready to sign" if can_sign(run) else "Under way"
    if run.seal:
        return f"{run.ending.capitalize()} and sealed"
    return "Stopped" if run.ending is Ending.STOPPED else "Finished, not sealed"


def revision_text(run: Run) -> str:
    """The revision that was run, and what was known of its approval at the time."""
    if not run.procedure:
        return "Imported from a plan"
    status, stamp = run.status, run.script.approval
    if run.is_altered:
        status = "APPROVAL UNKNOWN, since the file was altered"
    elif not status and stamp:  # as 0.1.0 stored it
        status = f"Approved by {stamp.who}, {stamp.when[:10]}".removesuffix(", ") + "; content not recorded"
    return f"Revision {run.script.revision} · {status or 'DRAFT, not approved for use'}"


def is_approved(run: Run) -> bool:
    """Whether what was run is a revision that was approved as it stands in the run."""
    return bool(run.approved) and not run.is_altered


def value_text(step: Step, entry: LogEntry) -> str:
    """What a mark recorded, with the step's unit."""
    unit = step.quantity.unit if step.quantity else ""
    if entry.value is None:
        return entry.text
    return spaced(write_value(entry.value, entry.decimals), unit)


class Deviation(NamedTuple):
    """A way in which a run departed from its procedure. One of the whole run has no place."""

    place: Place | None
    label: str  # as in "Step 3.2"
    what: str
    reason: str


def deviations(ontology: Ontology, run: Run) -> list[Deviation]:
    """A run's deviations in the order that they came. A correction can add one, and takes none away."""
    named, found = labels(run.script.steps), []
    reasons = {each.mark: each.reason for each in run.corrections if each.text}
    for mark, (entry, now) in enumerate(zip(run.entries, as_corrected(run).entries, strict=True), 1):
        if what := " ".join(_departures(ontology, run.script.step(entry.place), entry, now)):
            reason = entry.remark or reasons.get(mark, "")
            found.append(Deviation(entry.place, named[entry.place].capitalize(), what, reason))
    if run.ending is Ending.STOPPED:
        found.append(Deviation(None, "The run", "Stopped before it was finished.", run.remark))
    return found


def deviates(run: Run) -> bool:
    """Whether a run has any deviation. It is quick enough for a long list."""
    if run.corrections:
        return bool(deviations(Ontology(), run))
    return run.ending is Ending.STOPPED or any(e.result in _DEVIATING or e.arguments for e in run.entries)


def _departures(ontology: Ontology, step: Step, entry: LogEntry, now: LogEntry) -> Iterator[str]:
    told = entry.warnings or [*filter(None, [out_of_tolerance(step, entry.value)])]
    if entry.result in _DEVIATING and not (entry.result is Result.DESPITE and told):
        yield f"{entry.result.capitalize()}."
    yield from told
    if entry.arguments:
        yield f"{substitution_text(ontology, step, entry.arguments)}."
    if now != entry and (fault := out_of_tolerance(step, now.value)):
        yield f"As corrected, {fault}"
    elif now != entry and out_of_tolerance(step, entry.value):
        yield f"It was later corrected to {value_text(step, now)}."


def substitution_text(ontology: Ontology, step: Step, used: tuple[str, ...]) -> str:
    """What a step was done with, in the place of its own arguments."""
    others = [term_text(ontology, name) for name in used if name not in arguments_of(step)]
    return f"Not as written: done with {listed(others) or 'their parts swapped'}"


def deviations_text(count: int) -> str:
    return counted(count, "deviation") if count else "No deviations"


def correction_text(run: Run, correction: Correction) -> tuple[str, str]:
    """What a correction is about, and what it changes, if anything."""
    about, was = correction.field or "The run", dict(run.fields).get(correction.field, "")
    if correction.mark:
        entry = run.entries[correction.mark - 1]
        about = labels(run.script.steps)[entry.place].capitalize()
        was = value_text(run.script.step(entry.place), entry)
    return about, correction.text and f"“{was}” should be “{correction.text}”."
