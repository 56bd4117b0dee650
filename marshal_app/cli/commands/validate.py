"""marshal validate PATH... [--procedure FILE]"""

from __future__ import annotations

import json
import zlib
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing
from itertools import chain
from pathlib import Path
from queue import SimpleQueue
from typing import NamedTuple

from marshal_app.cli import inputs
from marshal_app.cli.reviews import standing_row
from marshal_app.cli.terminal import Block, ExitStatus, Heading, Outcome, inert_lines
from marshal_core.formats.files import decode, read_bytes
from marshal_core.formats.pddl import print_term, read_plan
from marshal_core.formats.procedures import SUFFIX, dumps, loads
from marshal_core.model.approval import Standing, State, standing
from marshal_core.model.assessment import Assessment, Fault, Repair, RepairKind, headline, unwaived
from marshal_core.model.errors import MarshalError
from marshal_core.model.messages import first_few
from marshal_core.model.ontology import Ontology
from marshal_core.model.procedures import Place, Procedure, numbers
from marshal_core.simulation import World, assess, mismatches
from marshal_core.text.wording import step_text
from marshal_core.workspace import Workspace, check_all, world_of

_NAMED_IN_LABEL = 3


class _Report(NamedTuple):
    """What checking says of a procedure. `body` is compressed: the lines under its verdict, or its JSON."""

    valid: bool | None
    is_wholly_checked: bool
    verdict: str
    body: bytes

    @property
    def text(self) -> str:
        return zlib.decompress(self.body).decode(errors="surrogatepass")


class _Result(NamedTuple):
    name: str
    report: _Report
    approval: Standing | None
    repairs: Sequence[Repair] | None = None
    why_none: str = ""


def configure(parser: ArgumentParser) -> None:
    inputs.add_paths(parser)
    parser.add_argument(
        "--procedure",
        metavar="FILE",
        help="a PDDL plan, a procedure's file or a procedure's name (default: all of the workspace's)",
    )
    parser.add_argument("--repair", action="store_true", help="also look for repairs, and print them")
    parser.add_argument(
        "--require",
        action="append",
        choices=("approved", "checked"),
        default=[],
        help="also exit with 1 for anything that is not approved, or has assumed or unchecked steps",
    )


def run(args: Namespace) -> Outcome:
    world = world_of(workspace := inputs.open_workspace(args.paths))
    unreadable = sorted(workspace.library.faults) if args.procedure is None else []
    ontology, check = world.ontology, _as_row if args.json else _as_lines
    if args.procedure is not None:
        procedure, approval = _given(args.procedure, workspace)
        procedures: Mapping[str, Procedure] = {args.procedure: procedure}
        results = [_Result(args.procedure, check(world, procedure), approval)]
    elif not ontology.procedures and not unreadable:
        raise MarshalError("This workspace has no procedures. Name a plan with --procedure.")
    else:
        procedures, reports = ontology.procedures, check_all(workspace, world, check, _Report)
        results = [_Result(name, report, standing(ontology, name)) for name, report in reports.items()]
    if args.repair:
        results = list(_with_repairs(world, procedures, results))
    verdicts = {result.report.valid for result in results}
    valid = False if False in verdicts or unreadable else None if None in verdicts else True
    data: dict[str, object] = {}
    if args.json:
        rows = [_row(result) | {"fails": _unmet(result, args.require)} for result in results]
        whole: dict[str, object] = {"valid": valid, "procedures": rows, "unreadable": unreadable}
        data = whole if args.procedure is None else rows[0]
    lines = (line for result in results for line in _lines(world.ontology, result))
    ending = [Heading(f"{name}: cannot be read") for name in unreadable]
    for what, heading in (("approved", "Not approved"), ("checked", "Not wholly checked")):
        if names := [result.name for result in results if what in _unmet(result, args.require)]:
            ending.append(Heading(f"{heading}: {first_few(names, 20)}"))
    return Outcome(
        data, chain(lines, ending), ExitStatus.FOUND if valid is False or ending else ExitStatus.CLEAN
    )


def _given(given: str, workspace: Workspace) -> tuple[Procedure, Standing | None]:
    """A file from elsewhere has no records, so it is not approved."""
    path, ontology = Path(given), workspace.ontology
    is_own = path.suffix.lower() == SUFFIX and path.resolve().parent == workspace.library.folder.resolve()
    if is_own or not path.is_file():
        name = inputs.procedure(workspace, given)
        return ontology.procedures[name], standing(ontology, name)
    is_plan = path.suffix.lower() != SUFFIX
    return read_plan(path, ontology) if is_plan else loads(decode(read_bytes(path)), path), None


def _unmet(result: _Result, required: Sequence[str]) -> list[str]:
    """What fails it, besides its faults."""
    state = result.approval.state if result.approval else State.DRAFT
    failures = {
        "approved": state is State.CHANGED or ("approved" in required and state is not State.APPROVED),
        "checked": "checked" in required and not result.report.is_wholly_checked,
    }
    return [what for what, fails in failures.items() if fails]


def _with_repairs(
    world: World, procedures: Mapping[str, Procedure], results: Sequence[_Result]
) -> Iterator[_Result]:
    """In a process of its own, which takes its planners and files with it however this one ends."""
    from marshal_core.assistant import REPAIRER, AskRepairs, TaskEnd, Worker

    calls: SimpleQueue[Callable[[], None]] = SimpleQueue()
    with closing(Worker(REPAIRER, calls.put)) as repairer:
        for result in results:
            found, ends = list[Repair](), list[TaskEnd]()
            if result.report.valid is False:
                repairer.start(
                    AskRepairs(world.ontology, procedures[result.name], world.timed),
                    found.append,
                    ends.append,
                )
            while repairer.is_running():
                calls.get()()
            yield result._replace(repairs=found, why_none="".join(end.trouble or end.result for end in ends))


def _report(assessment: Assessment, text: str) -> _Report:
    is_whole = not (assessment.assumed or assessment.unchecked or assessment.valid is None)
    word = {True: "valid. ", False: "invalid. ", None: ""}[assessment.valid]
    body = zlib.compress(text.encode(errors="surrogatepass"), 1)
    return _Report(assessment.valid, is_whole, word + headline(assessment), body)


def _as_row(world: World, procedure: Procedure) -> _Report:
    numbered, assessment = numbers(procedure.steps), assess(world, procedure)
    faults = unwaived(assessment)
    first = faults[0].place if faults else None

    def number(place: Place | None) -> str | None:
        return numbered.get(place or ()) or None

    def fault_row(fault: Fault) -> dict[str, object]:
        return {
            "kind": fault.kind,
            "number": number(fault.place),
            "message": fault.message,
            "culprit": number(fault.culprit),
            "waived": fault.waiver.reason if fault.waiver else None,
        }

    row = {
        "valid": assessment.valid,
        "step": int(own.partition(".")[0]) if (own := number(first)) else None,
        "number": number(first),
        "unmet": [print_term(f.unmet) if f.unmet else f.message for f in faults if f.place == first],
        "faults": [fault_row(fault) for fault in assessment.faults],
        "unchecked": [
            {"number": number(place), "reason": why} for place, why in _in_order(assessment.unchecked)
        ],
        "assumed": [{"number": number(place), "reason": why} for place, why in _in_order(assessment.assumed)],
        "materials": [
            {"kind": kind, "number": number(place), "thing": thing, "message": message}
            for kind, place, thing, message in mismatches(world, procedure)
        ],
    }
    return _report(assessment, json.dumps(row))


def _as_lines(world: World, procedure: Procedure) -> _Report:
    numbered, assessment = numbers(procedure.steps), assess(world, procedure)
    lines = [
        f"  {f.message}" + (f" Waived: {f.waiver.reason}" if f.waiver else "") for f in assessment.faults
    ]
    lines += [f"  {mismatch.message}" for mismatch in mismatches(world, procedure)]
    for word, reasons in (("Assumed", assessment.assumed), ("Not checked", assessment.unchecked)):
        alike: dict[str, list[str]] = {}
        for place, why in _in_order(reasons):
            alike.setdefault(why, []).append("as a whole" if place is None else numbered[place])
        lines += [f"  {word} ({', '.join(places)}): {why}" for why, places in alike.items()]
    return _report(assessment, inert_lines(lines))


def _row(result: _Result) -> dict[str, object]:
    row = {
        "name": result.name,
        **json.loads(result.report.text),
        "approval": result.approval and standing_row(result.approval),
    }
    if result.repairs is not None:
        row["repairs"] = [
            {"kind": r.kind, "label": r.label, "procedure": dumps(r.procedure)} for r in result.repairs
        ]
    return row


def _in_order(reasons: dict[Place | None, str]) -> list[tuple[Place | None, str]]:
    return sorted(reasons.items(), key=lambda item: (item[0] is None, item[0] or ()))


def _lines(ontology: Ontology, result: _Result) -> Iterator[str]:
    yield Heading(f"{result.name}: {result.report.verdict}")
    if (approval := result.approval) and (
        approval.state is not State.DRAFT or approval.in_force or approval.reasons
    ):
        yield from (f"  {line}" for line in (f"{approval.summary}.", *approval.reasons))
    yield Block(result.report.text)
    for repair in result.repairs or ():
        yield f"  → {repair.label}"
        if len(repair.changed) > _NAMED_IN_LABEL and repair.kind is not RepairKind.SWAP:
            renumbered = numbers(repair.procedure.steps)
            for place in repair.changed:
                yield f"      {renumbered[place]}. {step_text(ontology, repair.procedure.step(place))}"
    if result.why_none:
        yield f"  {result.why_none}"
