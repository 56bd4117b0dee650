"""marshal propose PATH..."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Sequence

from marshal_app.cli import inputs
from marshal_app.cli.terminal import Heading, Outcome, Status
from marshal_core.model.advice import Proposal


def configure(parser: ArgumentParser) -> None:
    inputs.add_paths(parser)
    inputs.add_settings(parser)
    parser.add_argument("--all", action="store_true", help="give the whole hierarchy that the facts suggest")


def run(args: Namespace) -> Outcome:
    analysis = inputs.analyse(inputs.open_workspace(args.paths), args)
    proposals = analysis.hierarchy() if args.all else analysis.proposals()
    rows = [
        {"name": p.name, "members": p.members, "confidence": round(p.confidence, 4), "shared": p.shared}
        for p in proposals
    ]
    status = Status.FOUND if rows and not args.all else Status.CLEAN
    return Outcome({"proposals": rows}, _lines(proposals), status)


def _lines(proposals: Sequence[Proposal]) -> Iterator[str]:
    if not proposals:
        yield "No supercategory to propose."
    for proposal in proposals:
        yield Heading(f"{proposal.name} ({proposal.confidence:.0%})")
        yield f"  over {', '.join(proposal.members)}"
        yield from (f"  - {trait}" for trait in proposal.shared)
