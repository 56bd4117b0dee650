"""marshal rename KIND OLD NEW PATH..."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from marshal_app.cli import inputs
from marshal_app.cli.terminal import Outcome
from marshal_core.model.edits import DECLARED_IN
from marshal_core.model.names import Kind
from marshal_core.model.ontology import Ontology
from marshal_core.model.renaming import Rename


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("kind", choices=[kind.value for kind in Kind], help="what is renamed")
    parser.add_argument("old", metavar="OLD", help="its name now, in any letter case")
    parser.add_argument("new", metavar="NEW", help="its new name")
    inputs.add_paths(parser)


def run(args: Namespace) -> Outcome:
    kind = Kind(args.kind)
    workspace = inputs.open_workspace(args.paths, any_problem=kind is not Kind.INSTANCE)
    old = _as_spelled(workspace.ontology, kind, args.old)
    workspace.history.do(f"Rename {old}", [Rename(kind, old, args.new)])
    saved = inputs.save(workspace)
    lines = [f"Renamed the {kind} {old} to {args.new}.", *inputs.saved_lines(saved)]
    return Outcome({"kind": kind, "old": old, "new": args.new, "saved": saved}, lines)


def _as_spelled(ontology: Ontology, kind: Kind, typed: str) -> str:
    names: set[str] = set(ontology.table(DECLARED_IN[kind]))
    if kind is Kind.PREDICATE:
        names |= {fact.predicate for fact in ontology.facts}
    alike = [name for name in names if name.lower() == typed.lower()]
    return alike[0] if len(alike) == 1 else typed
