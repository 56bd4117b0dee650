"""Picks the subcommand, runs it, and turns every failure into a message and status 2."""

from __future__ import annotations

import os
import sys
from argparse import REMAINDER, SUPPRESS, Action, ArgumentParser, Namespace, RawDescriptionHelpFormatter
from collections.abc import Callable, Sequence
from importlib import import_module
from keyword import iskeyword
from pathlib import Path
from types import ModuleType

from marshal_app.cli import terminal
from marshal_app.cli.terminal import ExitStatus, Outcome
from marshal_core.model.errors import MarshalError

# Each is a module of `commands` with `configure(parser)` and `run(args) -> Outcome`, imported only if chosen.
COMMANDS = {
    "info": "count the categories, instances, facts and actions",
    "check": "list what looks wrong or missing",
    "classify": "suggest categories for the instances that have none, and parents for loose categories",
    "propose": "propose first categories, and supercategories that the hierarchy lacks",
    "similar": "find the procedures most like one",
    "train": "train neural networks on the procedures and the ontology",
    "validate": "check procedures or a plan against the ontology, and suggest repairs",
    "review": "submit, approve or withdraw a procedure, or list what waits for you",
    "history": "list a procedure's revisions, or show a redline between two",
    "comment": "list comments, or add to a thread on a step or a term",
    "run": "start a run, mark its steps, and sign or correct it",
    "runs": "list the runs and check their seals, or write a record or the values",
    "rename": "rename something wherever it is used, and save the files",
    "fold": "move the changes in side files into their RDF sources",
    "diff": "tell what changed between two versions",
    "import": "add a spreadsheet's instances and facts, or procedures, and save the files",
    "mine": "propose the actions, things and categories that the procedures use, and link them",
    "rules": "propose the rules that the procedures keep, and require or decline them",
    "reread": "read the free and assumed steps of every procedure again, and save the files",
    "export": "write the ontology as RDF or PDDL, or a procedure as a checklist or a plan",
    "encoder": "install the language model that reads steps by meaning, or say whether it is there",
}
OPEN = "open the window (also: marshal, with no command)"
INTERRUPTED = 130

Window = Callable[[list[Path]], int]
# Gives `marshal_app.printing`, which imports Qt.
Printer = Callable[[], ModuleType]


def execute(argv: Sequence[str], open_window: Window, printing: Printer) -> int:
    terminal.prepare()
    args = _parse(argv)
    args.printing = printing
    try:
        if args.command == "open":
            return open_window(args.paths)
        outcome: Outcome = args.run(args)
        terminal.show(outcome, as_json=args.json)
    except KeyboardInterrupt:
        return INTERRUPTED
    except Exception as error:
        if os.environ.get("MARSHAL_DEBUG"):
            sys.excepthook(type(error), error, error.__traceback__)
        terminal.fail(_explained(error), as_json=args.json)
        return ExitStatus.UNUSABLE
    return outcome.status


def _parse(argv: Sequence[str]) -> Namespace:
    summaries = {"open": OPEN, **COMMANDS}
    chosen = _overview(summaries).parse_args(argv)
    summary = summaries[chosen.command]
    parser = ArgumentParser(f"marshal {chosen.command}", description=f"{summary[0].upper()}{summary[1:]}.")
    parser.set_defaults(command=chosen.command, json=False)
    if chosen.command == "open":
        parser.add_argument(
            "paths", nargs="*", type=Path, metavar="PATH", help="files, or a workspace folder"
        )
    else:
        module = import_module(f"marshal_app.cli.commands.{chosen.command}{'_' * iskeyword(chosen.command)}")
        module.configure(parser)
        parser.add_argument("--json", action="store_true", help="print one JSON object")
        parser.set_defaults(run=module.run)
    return parser.parse_intermixed_args(argv[1:])


def _overview(summaries: dict[str, str]) -> ArgumentParser:
    listing = "\n".join(f"  {name:<10}{summary}" for name, summary in summaries.items())
    parser = ArgumentParser(
        "marshal",
        usage="marshal [COMMAND] ...",
        description=f"An assistant for procedure authors and ontology curators.\n\ncommands:\n{listing}",
        epilog="marshal COMMAND --help describes a command.\n"
        "Exit status: 0 for nothing to report, 1 for findings, 2 for input that cannot be used.",
        formatter_class=RawDescriptionHelpFormatter,
    )
    parser.add_argument(
        "command", nargs="?", default="open", choices=summaries, metavar="COMMAND", help=SUPPRESS
    )
    parser.add_argument("rest", nargs=REMAINDER, help=SUPPRESS)
    parser.add_argument("--version", action=_Version, nargs=0, help="show Marshal's version and exit")
    return parser


class _Version(Action):
    """Looks the version up only when asked: importlib.metadata is slow to import."""

    def __call__(self, parser: ArgumentParser, *_: object, **__: object) -> None:
        from importlib.metadata import version

        print(f"marshal {version('marshal-assistant')}")
        parser.exit()


def _explained(error: Exception) -> str:
    match error:
        case MarshalError():
            return str(error)
        case OSError(strerror=str(cause), filename=name):
            return f"{name}: {cause}" if name else cause
        case MemoryError():
            return "There is not enough memory for this."
    return f"Marshal met a fault of its own ({type(error).__name__}: {error}). MARSHAL_DEBUG=1 shows where."
