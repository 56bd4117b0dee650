"""marshal propose PATH..."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Sequence
from itertools import chain

from msgspec import structs

from marshal_app.cli import inputs
from marshal_app.cli.terminal import ExitStatus, Heading, Outcome, reworded
from marshal_core.model.advice import NewCategory, Proposal
from marshal_core.model.labels import TermLabels
from marshal_core.model.messages import first_few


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
    first = [] if args.all else analysis.first_categories()
    status = ExitStatus.FOUND if (rows or first) and not args.all else ExitStatus.CLEAN
    lines = chain(_first_lines(first), _lines(proposals) if proposals or not first else ())
    data = {"proposals": rows, "categories": [structs.asdict(each) for each in first]}
    return Outcome(data, reworded(lines, TermLabels(workspace.ontology.notes).glossed), status)


def _first_lines(categories: Sequence[NewCategory]) -> Iterator[str]:
    for each in categories:
        yield Heading(f"{each.name}{f' under {each.parent}' if each.parent else ''} ({each.confidence:.0%})")
        if each.instances:
            yield f"  for {first_few(each.instances, 5)}"
        yield f"  {each.reason}"


def _lines(proposals: Sequence[Proposal]) -> Iterator[str]:
    if not proposals:
        yield "No supercategory to propose."
    for proposal in proposals:
        yield Heading(f"{proposal.name} ({proposal.confidence:.0%})")
        yield f"  over {', '.join(proposal.members)}"
        yield from (f"  - {trait}" for trait in proposal.shared)
