"""marshal import DOCUMENTS PATH..., where files or folders hold procedures."""

from __future__ import annotations

from argparse import Namespace
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path

from marshal_app.cli import inputs, reading, terminal
from marshal_app.cli.returns import review_lines, review_row, reviewed
from marshal_app.cli.terminal import ExitStatus, Heading, Outcome
from marshal_core.authoring.reading import import_linker
from marshal_core.model import assessment
from marshal_core.model.errors import MarshalError
from marshal_core.model.messages import counted
from marshal_core.model.ontology import Ontology
from marshal_core.model.procedures import CONTENT, StepKind, full_text
from marshal_core.text.tagging import Purport, Role, Tagger, Tags, Verb
from marshal_core.text.wording import reading_text, step_text
from marshal_core.workspace import Adopted, Passage, Phase, Workspace, collect, passages, world_of

# Of more procedures than this, the text gives only the counts.
SHOWN_IN_FULL = 4


def import_procedures(workspace: Workspace, paths: Sequence[Path], args: Namespace) -> Outcome:
    ontology, world = workspace.ontology, world_of(workspace)
    workspace.history.listen(Phase.CACHES, world.follow)
    linker = import_linker(ontology, reading.meanings())
    collected = collect(workspace, paths, partial(linker.link_all, world=world), args.content == "procedure")
    collected, reviews = (
        (collected, []) if args.name else reviewed(workspace, linker, world, collected, args.accept)
    )
    adopted, refused = collected.procedures, collected.refused
    if args.name:
        if len(adopted) > 1:
            raise MarshalError(f"There are {len(adopted):,} procedures to import, so --name cannot be used.")
        if args.name in ontology.procedures:
            raise MarshalError(f"There is already a procedure called “{args.name}”. Choose another --name.")
        adopted[0] = adopted[0]._replace(name=args.name)
    if adopted:
        workspace.history.do(collected.label, collected.changes)
    read = [(new, passages(world, new.procedure)) for new in adopted]
    data = {
        "procedures": _rows(ontology, read) if args.json else [],
        "returned": [review_row(review) for review in reviews],
        "left_out": collected.left_out,
        "doubts": collected.doubts,
        "refused": [{"source": str(file), "error": error} for file, error in refused.items()],
        "saved": (saved := [] if args.dry_run else inputs.save(workspace)),
    }
    terminal.warn([*collected.left_out, *collected.doubts, *refused.values()])
    lines = [
        *(line for new, found in read for line in _lines(ontology, new, found, len(read) <= SHOWN_IN_FULL)),
        *(line for review in reviews for line in review_lines(review)),
        *([f"{counted(len(refused), 'file')} could not be imported."] if refused else []),
        *inputs.saved_lines(saved, args.dry_run),
    ]
    waiting = any(len(review.accepted) < len(review.changes) for review in reviews)
    return Outcome(data, lines, ExitStatus.FOUND if refused or waiting else ExitStatus.CLEAN)


def _rows(ontology: Ontology, read: Sequence[tuple[Adopted, Sequence[Passage]]]) -> list[dict[str, object]]:
    steps = (passage.step for _, found in read for passage in found if passage.step.kind not in CONTENT)
    tags = Tagger.installed().tag(step_text(ontology, step) for step in steps)
    return [_row(ontology, tags, *each) for each in read]


def _row(
    ontology: Ontology, tags: Mapping[str, Tags], new: Adopted, found: Sequence[Passage]
) -> dict[str, object]:
    return {
        "procedure": new.name,
        "source": str(new.source),
        "steps": sum(bool(passage.number) for passage in found),
        "free_text": [passage.number for passage in found if passage.kind == StepKind.TEXT],
        "reading": [_entry(ontology, tags, passage) for passage in found],
    }


def _entry(ontology: Ontology, tags: Mapping[str, Tags], passage: Passage) -> dict[str, object]:
    step = passage.step
    text = full_text(step) if step.kind in CONTENT else step_text(ontology, step)
    verbs = () if step.kind in CONTENT else tags[text].verbs
    return {
        "text": text,
        "number": passage.number or None,
        "kind": StepKind.PROSE if step.kind in (StepKind.FIGURE, StepKind.CODE) else passage.kind,
        "status": passage.status,
        "links": reading.links(step),
        "actions": [_action(verb) for verb in verbs if verb.purport is not Purport.PROHIBITION],
    }


def _action(verb: Verb) -> dict[str, object]:
    return {
        "words": f"{verb.words} {verb.particle}".strip(),
        "lemma": verb.lemma,
        "things": [phrase.words for phrase in verb.having(Role.THING, Role.PLACE, Role.TOOL)],
        "tools": [phrase.words for phrase in verb.tools],
        "values": [phrase.words for phrase in verb.values],
    }


def _lines(ontology: Ontology, new: Adopted, found: Sequence[Passage], in_full: bool) -> Iterator[str]:
    statuses = [passage.status for passage in found if passage.number]
    counts = [f"{statuses.count(status):,} {status}" for status in assessment.Status if status in statuses]
    yield Heading(", ".join([f"{new.name}: {counted(len(statuses), 'step')}", *counts]))
    if in_full:
        for step, depth, number, _, status in found:
            opening = f"  {status if number else '':<11}{'  ' * depth}{number or step.kind.upper()} "
            yield opening + (
                full_text(step).replace("\n", " / ") if step.kind in CONTENT else step_text(ontology, step)
            )
            if step.text and (phrase := reading_text(ontology, step)):
                yield f"{'':{len(opening)}}→ {phrase}"
