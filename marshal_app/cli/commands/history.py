"""marshal history PATH... --procedure NAME [--since N [--revision N]]"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from marshal_app.cli import inputs, terminal
from marshal_app.cli.reviews import standing_row
from marshal_app.cli.terminal import Heading, Outcome
from marshal_core.authoring.review import events, redline
from marshal_core.formats import redlines
from marshal_core.model.approval import NAMES_ARE_STATED, standing


def configure(parser: ArgumentParser) -> None:
    inputs.add_paths(parser)
    parser.add_argument("--procedure", required=True, metavar="NAME", help="its name, title or file")
    parser.add_argument("--since", type=int, metavar="N", help="show a redline from this revision")
    parser.add_argument("--revision", type=inputs.revision, metavar="N", help="and to this (default: draft)")


def run(args: Namespace) -> Outcome:
    inputs.require_for(args, ("revision",), args.since is not None, "--since")
    ontology = (workspace := inputs.open_workspace(args.paths)).ontology
    name = inputs.procedure(workspace, args.procedure)
    if args.since is not None:
        found = redline(ontology, name, args.since, "draft" if args.revision is None else args.revision)
        changes = [*redlines.lines(found.changes)]
        lines = [Heading(found.title), f"From: {found.old}", f"To: {found.new}", *(changes or ["No change."])]
        return Outcome({"name": name, "from": found.old, "to": found.new, "changes": changes}, lines)
    now, past = standing(ontology, name), events(ontology, name)
    rows = [
        {
            "act": r.act,
            "revision": r.revision,
            "who": r.stamp.who,
            "when": r.stamp.when,
            "reason": r.reason,
            "digest": r.digest,
        }
        for r in (event.record for event in past)
    ]
    table = terminal.columns([(event.when, event.what, event.why) for event in past], "  ")
    lines = [Heading(f"{name}: {now.summary}"), *now.reasons, *table, *([NAMES_ARE_STATED] if past else [])]
    return Outcome({"name": name, **standing_row(now), "records": rows}, lines)
