"""marshal info PATH..."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from marshal_app.cli import inputs
from marshal_app.cli.terminal import Outcome


def configure(parser: ArgumentParser) -> None:
    inputs.add_paths(parser)


def run(args: Namespace) -> Outcome:
    counts = inputs.open_workspace(args.paths).counts()
    return Outcome(counts, [f"{count:>9,}  {name.replace('_', ' ')}" for name, count in counts.items()])
