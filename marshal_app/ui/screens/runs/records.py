"""Signing, correcting and handing in runs. The writers are imported on first use."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from msgspec import structs
from PySide6.QtWidgets import QWidget

from marshal_app.ui.panels.exchange.commands import choose_target
from marshal_app.ui.panels.procedures.output import open_as_pdf
from marshal_app.ui.session.session import Session
from marshal_app.ui.widgets.controls import Part, choice, field, section
from marshal_app.ui.widgets.dialogs import Form, run_with_progress
from marshal_app.ui.widgets.text import Paragraph, shortened
from marshal_core.authoring.runs import (
    as_corrected,
    corrected,
    deviations,
    deviations_text,
    revision_text,
    signed,
    takes_a_value,
    value_text,
)
from marshal_core.formats.run_values import Series
from marshal_core.model.approval import NAMES_ARE_STATED
from marshal_core.model.drift import SetRun
from marshal_core.model.procedures import Place
from marshal_core.model.records import Stamp
from marshal_core.model.runs import Correction, labels
from marshal_core.workspace import Exportable, formats_of, stamp


def sign(parent: QWidget, session: Session, name: str) -> None:
    """Show what is about to be sealed, and ask for the name to sign with."""
    ontology, run = session.ontology, session.ontology.runs[name]
    who, summary = field("Signed by", text=stamp().who), field("Summary", "Optional", run.remark)

    def commit() -> None:
        closed = signed(ontology, run, Stamp(who.text().strip(), stamp().when), summary.text())
        session.do("Sign and seal the run", [SetRun(name, closed)])

    said = [revision_text(run), *(f"{asked}: {answer}" for asked, answer in run.fields)]
    parts: list[Part] = [
        Paragraph("\n".join([*said, deviations_text(len(deviations(ontology, run)))])),
        section("Summary", summary),
        section("Signed by", who),
        Paragraph(f"This cannot be undone. Later, you can only add corrections. {NAMES_ARE_STATED}", "muted"),
    ]
    Form(parent, "Sign and seal this run?", "Sign and seal").ask(*parts, commit=commit)


def correct(parent: QWidget, session: Session, name: str, place: Place | None) -> None:
    """Ask for a correction, by default of the step at the place."""
    run = session.ontology.runs[name]
    now, named, blank = as_corrected(run), labels(run.script.steps), Correction(stamp(), "")
    about, text, reason = choice("What to correct"), field("It should be"), field("Reason")
    # Each subject, with whether it can be given anew.
    subjects = [(blank, False), *((structs.replace(blank, field=asked), True) for asked, _ in now.fields)]
    about.addItems(["The run as a whole", *(shortened(f"{asked}: {answer}") for asked, answer in now.fields)])
    for mark, entry in enumerate(now.entries, 1):
        step = run.script.step(entry.place)
        subjects.append((structs.replace(blank, mark=mark), takes_a_value(step)))
        about.addItem(
            shortened(
                f"{named[entry.place].capitalize()}, {value_text(step, entry) or entry.result}: {step.text}"
            )
        )
        if entry.place == place:
            about.setCurrentIndex(about.count() - 1)
    about.setSizeAdjustPolicy(about.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)

    def show_subject() -> None:
        text.clear()
        text.setEnabled(subjects[about.currentIndex()][1])

    def commit() -> None:
        typed = {"text": text.text().strip(), "reason": reason.text().strip()}
        correction = structs.replace(subjects[about.currentIndex()][0], stamp=stamp(), **typed)
        session.do("Add a correction", [SetRun(name, corrected(run, correction))])

    about.currentIndexChanged.connect(show_subject)
    show_subject()
    note = Paragraph(
        f"It is added under the name {blank.stamp.who}, for good. The first entry stays.", "muted"
    )
    parts = (section(each.accessibleName(), each) for each in (about, text, reason))
    Form(parent, "Add a correction", "Add the correction").ask(*parts, note, commit=commit)


def export_record(parent: QWidget, session: Session, name: str) -> None:
    if target := choose_target(parent, "Export the as-run record", name, formats_of(Exportable.RUN)):
        _write_record(parent, session, name, target)
        session.told.emit(f"Exported {target.name}")


def print_record(parent: QWidget, session: Session, name: str) -> None:
    open_as_pdf(session, name, partial(_write_record, parent, session, name))


def export_values(parent: QWidget, session: Session, series: Sequence[Series], stem: str) -> None:
    from marshal_core.workspace import publish_values

    if target := choose_target(parent, "Export the values", stem, formats_of(Exportable.VALUES)):
        run_with_progress(parent, "Exporting", partial(publish_values, session.workspace, series, target))
        session.told.emit(f"Exported {target.name}")


def _write_record(parent: QWidget, session: Session, name: str, target: Path) -> None:
    from marshal_app.printing import write_sheet
    from marshal_core.authoring.runs import as_run_record
    from marshal_core.workspace import publish_record

    write = write_sheet if target.suffix.lower() == ".pdf" else partial(publish_record, session.workspace)
    run_with_progress(parent, "Exporting", lambda: write(as_run_record(session.ontology, name), target))
