"""marshal propose PATH..."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Sequence

from marshal_app.cli import inputs
from marshal_app.cli.terminal import ExitStatus, Heading, Outcome, reworded
from marshal_core.model.advice import Proposal
from marshal_core.model.labels import TermLabels


def configure(parser: ArgumentParser) -> None:
    inputs.add_paths(parser)
    inputs.add_settings(parser)
    parser.add_argument("--all", action="store_true", help="give the whole hierarchy that the facts suggest")


def run(args: Namespace) -> Outcome:
    workspace = inputs.open_workspace(args.paths)
    analysis = inputs.analyse(workspace, args)
    proposals = analysis.hierarchy() if args.all else analysis.proposals()
    rows = [
        {"name": p.name, "members": p.members, "confidence": round(p.confidence, 4), "shared": p.shared}
        for p in proposals
    ]
    status = ExitStatus.FOUND if rows and not args.all else ExitStatus.CLEAN
    lines = reworded(_lines(proposals), TermLabels(workspace.ontology.notes).glossed)
    return Outcome({"proposals": rows}, lines, status)


def _lines(proposals: Sequence[Proposal]) -> Iterator[str]:
    if not proposals:
        yield "No supercategory to propose."
    for proposal in proposals:
        yield Heading(f"{proposal.name} ({proposal.confidence:.0%})")
        yield f"  over {', '.join(proposal.members)}"
        yield from (f"  - {trait}" for trait in proposal.shared)
