"""Signing and sealing a run, and correcting it afterwards."""

from __future__ import annotations

from msgspec import structs

from marshal_core.authoring.runs.marking import takes_a_value, with_typed
from marshal_core.authoring.runs.progress import RunProgress
from marshal_core.formats import runs as run_files
from marshal_core.model.errors import MarshalError
from marshal_core.model.names import Kind, Ref
from marshal_core.model.ontology import Ontology
from marshal_core.model.procedures import Step, map_steps
from marshal_core.model.records import Stamp
from marshal_core.model.runs import Correction, Ending, Run
from marshal_core.model.substitution import mentioned
from marshal_core.text.wording import step_text


def can_sign(run: Run) -> bool:
    """Whether a run is open, and either stopped or at its end."""
    return not run.is_closed and bool(run.ending or not RunProgress(run.script, run.entries).due())


def signed(ontology: Ontology, run: Run, stamp: Stamp, summary: str = "") -> Run:
    """The run sealed, with all the wording that it took from the ontology. Raises MarshalError."""
    if not can_sign(run):
        raise MarshalError(
            "It is closed already." if run.is_closed else "Steps are still due. Mark them, or stop it."
        )
    if not stamp.who.strip():
        raise MarshalError("Give the name to sign with.")

    def worded(step: Step) -> Step:
        return structs.replace(step, text=step_text(ontology, step))

    names = mentioned(run.script).union(dict(run.choices).values(), *(e.arguments for e in run.entries))
    notes = ((name, ontology.notes.get(Ref(Kind.INSTANCE, name))) for name in sorted(names))
    closed = structs.replace(
        run,
        script=map_steps(run.script, worded),
        ending=run.ending or Ending.FINISHED,
        remark=summary.strip() or run.remark,
        labels=tuple((name, note.label) for name, note in notes if note and note.label),
    )
    return run_files.sealed(closed, stamp)


def corrected(run: Run, correction: Correction) -> Run:
    """A sealed run with a correction added. Raises MarshalError."""
    if run.seal is None or run.is_altered:
        raise MarshalError("Only a sealed run whose file is unaltered takes corrections.")
    if not (correction.reason.strip() and correction.stamp.who.strip()):
        raise MarshalError("A correction needs a name and a reason.")
    correction = structs.replace(correction, text=correction.text.strip())  # A blank erases no value.
    if correction.field and (correction.mark or correction.field not in dict(run.fields)):
        raise MarshalError(f"The run has no field “{correction.field}”.")
    if not 0 <= correction.mark <= len(run.entries):
        raise MarshalError(f"The run has no mark {correction.mark}.")
    if correction.text and not correction.field:
        entry = run.entries[correction.mark - 1] if correction.mark else None
        if entry is None or not takes_a_value(step := run.script.step(entry.place)):
            raise MarshalError(
                "Only a field or a recorded value can be given anew. Put the rest in the reason."
            )
        with_typed(entry, step, correction.text)
    return run_files.corrected(run, correction)


def as_corrected(run: Run) -> Run:
    """A run with its corrected values and fields in the place of the first ones, for reading only."""
    fields, entries = dict(run.fields), list(run.entries)
    for each in (each for each in run.corrections if each.text and not run.is_altered):
        if each.field:
            fields[each.field] = each.text
        elif each.mark:
            entry = entries[each.mark - 1]
            entries[each.mark - 1] = with_typed(entry, run.script.step(entry.place), each.text)
    return structs.replace(run, fields=tuple(fields.items()), entries=tuple(entries))
