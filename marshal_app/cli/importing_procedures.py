"""marshal import DOCUMENT PATH..., where the document holds a procedure."""

from __future__ import annotations

from argparse import Namespace
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from marshal_app.cli import inputs, terminal
from marshal_app.cli.terminal import Heading, Outcome
from marshal_core.authoring.reading.linking import Linker
from marshal_core.model.changes import SetProcedure
from marshal_core.model.errors import MarshalError
from marshal_core.model.grammar import counted
from marshal_core.model.ontology import Ontology
from marshal_core.model.procedures import Procedure, StepKind, numbers, outline
from marshal_core.model.wording import is_heading, step_text
from marshal_core.workspace.adopting import adopt_all
from marshal_core.workspace.simulating import world_of
from marshal_core.workspace.workspace import Workspace


def import_procedure(workspace: Workspace, path: Path, args: Namespace) -> Outcome:
    ontology = workspace.ontology
    link = partial(Linker(ontology).link_all, world=world_of(workspace))
    procedures, left_out = adopt_all(workspace, path, link)
    if args.name:
        if len(procedures) > 1:
            raise MarshalError(f"{path.name} holds {len(procedures):,} procedures, so --name cannot be used.")
        if args.name in ontology.procedures:
            raise MarshalError(f"There is already a procedure called “{args.name}”. Choose another --name.")
        procedures = dict.fromkeys([args.name], *procedures.values())
    workspace.history.do(f"Import {path.name}", [SetProcedure(*named) for named in procedures.items()])
    saved = [] if args.dry_run else inputs.save(workspace)
    terminal.warn(left_out)
    rows = [{"procedure": name, "steps": _count(p), "free_text": _loose(p)} for name, p in procedures.items()]
    lines = [
        *(line for name, p in procedures.items() for line in _lines(ontology, name, p, len(procedures) < 5)),
        *inputs.saved_lines(saved, args.dry_run),
    ]
    return Outcome({"procedures": rows, "left_out": left_out, "saved": saved}, lines)


def _count(procedure: Procedure) -> int:
    return sum(map(bool, numbers(procedure.steps).values()))


def _loose(procedure: Procedure) -> list[str]:
    numbered, steps = numbers(procedure.steps), outline(procedure.steps)
    return [numbered[place] for place, step in steps if step.kind is StepKind.TEXT and not is_heading(step)]


def _lines(ontology: Ontology, name: str, procedure: Procedure, in_full: bool) -> Iterator[str]:
    count, numbered = _count(procedure), numbers(procedure.steps)
    yield Heading(f"{name}: {counted(count, 'step')}, {len(_loose(procedure)):,} left as free text")
    for place, step in outline(procedure.steps) if in_full else ():
        link = "".join(f"  → {k.target}({', '.join(a or '_' for a in k.arguments)})" for k in step.links)
        yield f"{'  ' * len(place)}{numbered[place] or step.kind.upper()} {step_text(ontology, step)}{link}"
