"""marshal comment PATH... [--procedure NAME [--step N] | --term KIND NAME | --thread ID] [--text TEXT]"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from marshal_app.cli import inputs
from marshal_app.cli.reviews import thread_lines, thread_row
from marshal_app.cli.terminal import Outcome
from marshal_core.model.comments import Move
from marshal_core.model.draft import Change
from marshal_core.model.errors import MarshalError
from marshal_core.model.names import Kind, Ref
from marshal_core.model.procedures import Place, numbers
from marshal_core.model.threads import Reply, StartThread, on_term, threads
from marshal_core.workspace import Workspace, stamp


def configure(parser: ArgumentParser) -> None:
    inputs.add_paths(parser)
    about = parser.add_mutually_exclusive_group()
    about.add_argument("--procedure", metavar="NAME", help="its name, title or file")
    about.add_argument("--term", nargs=2, metavar=("KIND", "NAME"), help="such as: instance pump_a")
    about.add_argument("--thread", metavar="ID", help="a thread to add to, as the list names it")
    parser.add_argument("--step", metavar="NUMBER", help="a step of the procedure, such as 3.2")
    parser.add_argument("--text", default="", help="the comment. Without anything to add, threads are listed")
    move = parser.add_mutually_exclusive_group()
    move.add_argument("--assign", metavar="NAME", help="who should see to it")
    move.add_argument("--resolve", action="store_true", help="close the thread")
    parser.add_argument("--all", action="store_true", help="list the resolved threads too")


def run(args: Namespace) -> Outcome:
    inputs.require_for(args, ("step",), args.procedure and args.text, "--procedure and --text")
    ontology = (workspace := inputs.open_workspace(args.paths)).ontology
    subject, saved = _subject(workspace, args), []
    if adds := bool(args.text or args.resolve or args.assign is not None):
        workspace.history.do("Comment", [_change(workspace, subject, args)])
        saved = inputs.save(workspace)
    found = [
        thread
        for thread in threads(ontology)
        if subject in (None, thread.subject) and args.thread in (None, thread.name)
        if thread.is_open or args.all or (adds and args.thread)
    ]
    lines = [line for thread in found for line in thread_lines(ontology, thread)] or ["No comment is open."]
    data = {"threads": [thread_row(ontology, thread) for thread in found], "saved": saved}
    return Outcome(data, [*lines, *inputs.saved_lines(saved)])


def _subject(workspace: Workspace, args: Namespace) -> Ref | None:
    if args.procedure is not None:
        return Ref(Kind.PROCEDURE, inputs.procedure(workspace, args.procedure))
    if args.term and args.term[0] not in list(Kind):
        raise MarshalError(f"“{args.term[0]}” is not one of {', '.join(Kind)}.")
    return Ref(Kind(args.term[0]), args.term[1]) if args.term else None


def _change(workspace: Workspace, subject: Ref | None, args: Namespace) -> Change:
    if args.thread is not None:
        move = Move.RESOLVE if args.resolve else Move.NONE if args.assign is None else Move.ASSIGN
        return Reply(args.thread, stamp(), args.text, move, args.assign or "")
    if subject is None or args.resolve:
        raise MarshalError("Name a --thread" + ("." if args.resolve else ", a --procedure or a --term."))
    return StartThread(
        on_term(subject), stamp(), args.text, _place(workspace, subject, args.step), args.assign or ""
    )


def _place(workspace: Workspace, subject: Ref, number: str | None) -> Place | None:
    if number is None:
        return None
    steps = workspace.ontology.procedures[subject.name].steps if subject.kind is Kind.PROCEDURE else ()
    if place := next((place for place, own in numbers(steps).items() if own and own == number), None):
        return place
    raise MarshalError(f"“{subject.name}” has no step {number}.")
