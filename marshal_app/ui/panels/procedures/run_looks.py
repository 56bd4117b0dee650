"""How marks, steps and whole runs look. Each has a shape and a word of its own."""

from __future__ import annotations

from marshal_app.ui.panels.procedures.looks import KINDS, STATUSES, Look, labelled
from marshal_app.ui.widgets.cells import Cell
from marshal_app.ui.widgets.theme import Tone
from marshal_core.authoring.runs import ALERTS, RunState, deviates, is_ticked, state_text, value_text
from marshal_core.model.assessment import Status
from marshal_core.model.ontology import Ontology
from marshal_core.model.procedures import UNNUMBERED, Basis, Place, StepKind, actor_of, told_text
from marshal_core.model.runs import Ending, Result, Run
from marshal_core.text.wording import step_text, term_text

RESULTS = {
    Result.DONE: Look("Done", "check-circle-fill", Tone.GOOD),
    Result.DESPITE: Look("Done despite a warning", "warning-circle-fill", Tone.WARN),
    Result.SKIPPED: Look("Skipped", "skip-forward-circle", Tone.WARN),
    Result.FAILED: Look("Failed", "x-circle-fill", Tone.BAD),
    Result.YES: Look("Yes", "check-circle-fill", Tone.GOOD),
    Result.NO: Look("No", "minus-circle", Tone.GOOD),
    Result.AGAIN: Look("Going round again", "repeat", Tone.ACCENT),
}


def run_look(run: Run) -> Look:
    """A run's state in a few words, with its icon."""
    title = state_text(run)
    if run.is_altered:
        return Look(title, "warning-octagon-fill", Tone.BAD)
    if run.ending is None:
        return Look(title, "play-circle", Tone.ACCENT)
    if run.ending is Ending.STOPPED:
        return Look(title, "stop-circle", Tone.BAD)
    if deviates(run):
        return Look(f"{title}, with deviations", "warning-circle-fill", Tone.WARN)
    return Look(title, "lock-simple-fill" if run.seal else "check-circle", Tone.GOOD)


def step_cell(ontology: Ontology, state: RunState, place: Place) -> Cell:
    """A step's line in the checklist of a run."""
    step, progress = state.run.script.step(place), state.progress
    number = "" if step.kind in UNNUMBERED else f"{state.labels[place].split()[-1]}  "
    cell = Cell(number + labelled(step, told_text(step) or step_text(ontology, step)), depth=len(place) - 1)
    mark = progress.marks.get(place)
    if progress.is_bypassed(place):
        return cell._replace(symbol="minus", tone=Tone.FAINT, symbol_tone=Tone.FAINT, aside="Not taken")
    if step.kind in ALERTS:
        _, symbol, tone = KINDS[step.kind]
        aside = "Read" if mark else ""
        return cell._replace(symbol=f"{symbol}-fill", tone=tone, symbol_tone=tone, aside=aside)
    if mark:
        title, symbol, tone = RESULTS[mark.result]
        said = [
            value_text(step, mark),
            mark.witness and f"2nd: {mark.witness}",
            "" if mark.result is Result.DONE else title,
        ]
        if mark.result is Result.AGAIN:
            said = [f"Round {progress.round(place)}"]
        return cell._replace(symbol=symbol, symbol_tone=tone, aside=" · ".join(filter(None, said)))
    if place in state.due:
        who = term_text(ontology, actor) if (actor := actor_of(state.run.script, place)) else ""
        aside = f"Now: {who}" if who and state.due[1:] else "Now"
        return cell._replace(symbol="arrow-circle-right-fill", symbol_tone=Tone.ACCENT, aside=aside)
    if is_ticked(step) and step.kind not in (StepKind.IF, StepKind.REPEAT):
        if step.basis is Basis.ASSUMED:
            title, symbol, _ = STATUSES[Status.ASSUMED]
            return cell._replace(symbol=symbol, symbol_tone=Tone.FAINT, aside=title)
        return cell._replace(symbol="circle", symbol_tone=Tone.FAINT)
    symbol = "caret-down" if step.kind in (StepKind.TEXT, StepKind.HEADING) else KINDS[step.kind].symbol
    return cell._replace(symbol=symbol, tone=Tone.MUTED)
