"""marshal import DOCUMENT PATH..., where the document holds a procedure."""

from __future__ import annotations

from argparse import Namespace
from pathlib import Path

from marshal_app.cli import inputs
from marshal_app.cli.terminal import Heading, Outcome
from marshal_core.authoring.linking import Linker
from marshal_core.model.changes import SetProcedure
from marshal_core.model.errors import MarshalError
from marshal_core.model.procedures import StepKind, numbers, outline
from marshal_core.model.wording import step_text
from marshal_core.workspace.adopting import adopt, free_name
from marshal_core.workspace.simulating import world_of
from marshal_core.workspace.workspace import Workspace


def import_procedure(workspace: Workspace, path: Path, args: Namespace) -> Outcome:
    ontology, procedure = workspace.ontology, adopt(workspace, path)
    if path.suffix.lower() != ".procedure":
        procedure = Linker(ontology).link_all(procedure, world_of(workspace))
    name = args.name or free_name(workspace, path.stem)
    if name in ontology.procedures:
        raise MarshalError(f"There is already a procedure called “{name}”. Choose another --name.")
    workspace.history.do(f"Import {path.name}", [SetProcedure(name, procedure)])
    saved = [] if args.dry_run else inputs.save(workspace)
    numbered, steps = numbers(procedure.steps), dict(outline(procedure.steps))
    loose = [numbered[p] for p, step in steps.items() if step.kind is StepKind.TEXT and not step.children]
    count = sum(map(bool, numbered.values()))
    lines = [
        Heading(f"{name}: {count:,} step{'s' * (count != 1)}, {len(loose):,} left as free text"),
        *(
            f"{'  ' * len(place)}{numbered[place] or step.kind.upper()} {step_text(ontology, step)}"
            + (f"  → {step.target}({', '.join(a or '_' for a in step.arguments)})" if step.target else "")
            for place, step in steps.items()
        ),
        *(["A dry run: nothing was saved."] if args.dry_run else [f"Saved {file}" for file in saved]),
    ]
    return Outcome({"procedure": name, "steps": count, "free_text": loose, "saved": saved}, lines)
