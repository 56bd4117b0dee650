"""marshal info PATH..."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from marshal_app.cli import inputs, terminal
from marshal_app.cli.library import loose_cases
from marshal_app.cli.terminal import Outcome

_ALWAYS = ("categories", "instances", "facts", "actions", "procedures")


def configure(parser: ArgumentParser) -> None:
    inputs.add_paths(parser)


def run(args: Namespace) -> Outcome:
    found, rest = loose_cases(args.paths)
    counts = inputs.open_workspace(rest, any_problem=True).counts() if rest else dict.fromkeys(_ALWAYS, 0)
    if problems := inputs.several_problems(rest):
        terminal.note(f"The instances, facts and goals are those of the first problem, {problems[0].name}.")
        counts["problems"] = len(problems)
    counts["procedures"] += len(found.loose)
    return Outcome(counts, [f"{count:>9,}  {name.replace('_', ' ')}" for name, count in counts.items()])
