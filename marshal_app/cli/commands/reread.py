"""marshal reread PATH... [--dry-run]"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator

from marshal_app.cli import inputs, reading
from marshal_app.cli.terminal import ExitStatus, Heading, Outcome
from marshal_core.authoring.reading import LABEL, Linker, Rereading, reread_library
from marshal_core.model.messages import counted
from marshal_core.model.ontology import Ontology
from marshal_core.model.procedures import Basis, Step
from marshal_core.text.tagging import Tagger
from marshal_core.text.wording import reading_text
from marshal_core.workspace import world_of


def configure(parser: ArgumentParser) -> None:
    inputs.add_paths(parser)
    parser.add_argument("--dry-run", action="store_true", help="show what would change, and save nothing")


def run(args: Namespace) -> Outcome:
    workspace, meanings = inputs.open_workspace(args.paths), reading.meanings()
    ontology = workspace.ontology
    linker = Linker(ontology, meanings, tagger=Tagger.installed())
    found = list(reread_library(linker, world_of(workspace)))
    workspace.history.do(LABEL, found)
    saved = [] if args.dry_run else inputs.save(workspace)
    lines = [line for rereading in found for line in _lines(ontology, rereading)]
    if not found:
        lines.append(f"No reading changes in {counted(len(ontology.procedures), 'procedure')}.")
    return Outcome(
        {"procedures": [_row(ontology, rereading) for rereading in found], "saved": saved},
        [*lines, *inputs.saved_lines(saved, args.dry_run)],
        ExitStatus.FOUND if found and args.dry_run else ExitStatus.CLEAN,
    )


def _row(ontology: Ontology, rereading: Rereading) -> dict[str, object]:
    def side(step: Step) -> dict[str, object]:
        phrase = reading_text(ontology, step)
        return {"kind": step.kind, "basis": step.basis, "links": reading.links(step), "phrase": phrase}

    steps = [
        {"number": s.number, "text": s.before.text, "before": side(s.before), "after": side(s.after)}
        for s in rereading.steps
    ]
    return {"procedure": rereading.name, "becomes_draft": rereading.becomes_draft, "steps": steps}


def _lines(ontology: Ontology, rereading: Rereading) -> Iterator[str]:
    yield Heading(f"{rereading.name}: {counted(len(rereading.steps), 'step')} read differently")
    if rereading.becomes_draft:
        revision = rereading.procedure.revision
        yield f"  Revision {revision} is approved, and is kept. This begins revision {revision + 1}, a draft."
    for step in rereading.steps:
        yield f"  {step.number} {step.before.text}"
        for label, side in (("before", step.before), ("after", step.after)):
            assumed = " (assumed)" if side.basis is Basis.ASSUMED else ""
            yield f"      {label + ':':<8}{reading_text(ontology, side) or 'free text'}{assumed}"
