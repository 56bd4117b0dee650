"""marshal run PATH... (--start PROCEDURE | --run NAME) [--mark RESULT | --stop | --sign | --correct]"""

from __future__ import annotations

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from typing import Any

from msgspec import structs

from marshal_app.cli import inputs
from marshal_app.cli.runs import run_lines, run_named, run_row
from marshal_app.cli.terminal import Outcome
from marshal_core.authoring.runs import (
    RunState,
    begin,
    corrected,
    named_runs,
    signed,
    takes_a_value,
    with_typed,
)
from marshal_core.model.drift import SetRun
from marshal_core.model.errors import MarshalError
from marshal_core.model.procedures import Place
from marshal_core.model.runs import Correction, Ending, LogEntry, Result, Run
from marshal_core.simulation import World
from marshal_core.text.wording import step_text
from marshal_core.workspace import stamp, world_of


def configure(parser: ArgumentParser) -> None:
    inputs.add_paths(parser)
    which = parser.add_mutually_exclusive_group(required=True)
    which.add_argument("--start", metavar="PROCEDURE", help="begin a run of the revision in force")
    which.add_argument("--run", dest="name", metavar="NAME", help="a run to go on with; alone, what is due")
    act = parser.add_mutually_exclusive_group()
    act.add_argument(
        "--mark", choices=[each.name.lower() for each in Result], help="mark the step that is due"
    )
    act.add_argument("--stop", action="store_true", help="stop the run")
    act.add_argument("--resume", action="store_true", help="go on with a stopped run")
    act.add_argument("--sign", action="store_true", help="sign and seal it, for good")
    act.add_argument("--correct", action="store_true", help="add a correction to a sealed run")
    for option, what in (("--field", "such as Serial=A17"), ("--choice", "such as pump=pump_a")):
        parser.add_argument(option, type=_pair, action="append", default=[], metavar="NAME=TEXT", help=what)
    parser.add_argument("--step", metavar="NUMBER", help="the step that is meant, such as 3.2")
    parser.add_argument("--value", default="", help="the value that was read")
    parser.add_argument("--reason", default="", help="a reason, a remark, or the summary to sign with")
    parser.add_argument("--witness", default="", metavar="INITIALS", help="the second person's")


def run(args: Namespace) -> Outcome:
    inputs.require_for(args, ("value", "step"), args.mark or args.correct, "--mark or --correct")
    inputs.require_for(args, ("witness",), args.mark, "--mark")
    inputs.require_for(args, ("choice",), args.start, "--start")
    inputs.require_for(args, ("field",), args.start or args.correct, "--start or --correct")
    acts = args.mark or args.stop or args.resume or args.sign or args.correct
    inputs.require_for(args, ("reason",), acts, "something to give a reason for, such as --mark")
    workspace = inputs.open_workspace(args.paths)
    ontology, world = workspace.ontology, world_of(workspace)
    if args.start is not None:
        name, choices = (
            inputs.procedure(workspace, args.start),
            {f"?{p.lstrip('?')}": n for p, n in args.choice},
        )
        begun = _next(world, begin(world, name, choices, stamp(), dict(args.field)), args)
        (change,) = named_runs([(name, begun)], (*ontology.runs, *workspace.run_files.faults))
    else:
        change = SetRun(name := run_named(workspace, args.name), _next(world, ontology.runs[name], args))
    saved = inputs.save(workspace) if workspace.history.do("Run", [change]) else []
    row, due = run_row(ontology, change.name), _due(RunState(world, ontology.runs[change.name]))
    lines = [line for each in due for line in ("Due: {step}: {text}".format(**each), *each["warnings"])]
    return Outcome(row | {"due": due, "saved": saved}, [*run_lines(row), *lines, *inputs.saved_lines(saved)])


def _next(world: World, run: Run, args: Namespace) -> Run:
    if args.mark:
        return _marked(RunState(world, run), args)
    if args.sign:
        return signed(world.ontology, run, stamp(), args.reason)
    if args.correct:
        return corrected(run, _correction(RunState(world, run), args))
    if args.stop or args.resume:
        return structs.replace(run, ending=Ending.STOPPED if args.stop else None, remark=args.reason)
    return run


def _marked(state: RunState, args: Namespace) -> Run:
    if args.step is None and len(state.due) != 1:
        raise MarshalError("Several steps are due. Name one with --step." if state.due else "No step is due.")
    place, now = state.due[0] if args.step is None else _place(state, args.step), stamp()
    if args.value and not takes_a_value(state.run.script.step(place)):
        raise MarshalError(f"{state.labels[place].capitalize()} takes no value.")
    result, step = Result[args.mark.upper()], state.run.script.step(place)
    entry = LogEntry(place, result, now.when, remark=args.reason, who=now.who, witness=args.witness)
    return state.marked(with_typed(entry, step, args.value))


def _correction(state: RunState, args: Namespace) -> Correction:
    """That of a step is of its last mark."""
    if len(args.field) + bool(args.step) > 1:
        raise MarshalError("A correction is of one field or one step.")
    if args.step is None:
        field, text = args.field[0] if args.field else ("", args.value)
        return Correction(stamp(), args.reason, text, field=field)
    marks = {entry.place: mark for mark, entry in enumerate(state.run.entries, 1)}
    if (place := _place(state, args.step)) not in marks:
        raise MarshalError(f"{state.labels[place].capitalize()} was never marked.")
    return Correction(stamp(), args.reason, args.value, marks[place])


def _place(state: RunState, given: str) -> Place:
    for place, label in state.labels.items():
        if label in (given.lower(), f"step {given}"):
            return place
    raise MarshalError(f"The run has no step {given}.")


def _due(state: RunState) -> list[dict[str, Any]]:
    """The steps that are due, each with the cautions that lead up to it and what speaks against it."""
    ontology, script, now = state.world.ontology, state.run.script, stamp().when
    return [
        {
            "step": state.labels[place],
            "text": step_text(ontology, script.step(place)),
            "warnings": [
                *(
                    f"{(s := script.step(at)).kind.upper()}: {s.text}"
                    for at in state.progress.remarks_before(place)
                ),
                *(
                    each.text
                    for each in state.objections(LogEntry(place, Result.DONE, now))
                    if not each.waiver
                ),
            ],
        }
        for place in state.due
    ]


def _pair(text: str) -> tuple[str, str]:
    name, sign, value = text.partition("=")
    if not sign:
        raise ArgumentTypeError(f"{text!r} is not NAME=TEXT")
    return name.strip(), value.strip()
