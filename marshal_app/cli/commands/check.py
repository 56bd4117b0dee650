"""marshal check PATH..."""

from __future__ import annotations

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec import structs

from marshal_app.cli import inputs
from marshal_app.cli.terminal import ExitStatus, Heading, Outcome
from marshal_core.curation import FILING, shown
from marshal_core.formats.pddl import print_term
from marshal_core.model.findings import Finding, FindingKind
from marshal_core.model.labels import TermLabels
from marshal_core.model.messages import Message, counted, first_few
from marshal_core.model.names import Kind
from marshal_core.model.records import Topic
from marshal_core.workspace import Exportable, Workspace, export_findings, format_for, suffixes_of


def configure(parser: ArgumentParser) -> None:
    inputs.add_paths(parser)
    inputs.add_settings(parser, sensitivity=True)
    parser.add_argument(
        "--fail-on",
        type=_kinds,
        action="extend",
        metavar="KINDS",
        help="the findings that give status 1: any (the default), none, or some of "
        f"{', '.join(FindingKind)}, with commas between",
    )
    parser.add_argument(
        "--runs",
        type=Path,
        metavar="FOLDER",
        help="look for model drift in these run files and PDDL plans, instead of the workspace's runs",
    )
    parser.add_argument(
        "--report",
        type=Path,
        metavar="FILE",
        help=f"also write a report: {', '.join(suffixes_of(Exportable.FINDINGS))}",
    )


def run(args: Namespace) -> Outcome:
    if args.report:
        format_for(Exportable.FINDINGS, args.report)  # A wrong suffix is refused before the long analysis.
    problems = inputs.several_problems(args.paths)
    worlds = [inputs.open_workspace(paths) for paths in [[p] for p in problems] or [args.paths]]
    found: dict[tuple[Topic, str], tuple[Finding, list[str]]] = {}
    for at, workspace in enumerate(worlds):
        for finding in _findings(workspace, args):
            where = found.setdefault((finding.topic, finding.message), (finding, []))[1]
            where += [problem.relative_to(args.paths[0]).as_posix() for problem in problems[at : at + 1]]
    rows = [_row(finding) | ({"problems": where} if problems else {}) for finding, where in found.values()]
    findings = [_placed(finding, where, len(problems)) for finding, where in found.values()]
    labels = TermLabels(worlds[0].ontology.notes)
    if args.report:
        export_findings(worlds[0], [*map(labels.glossed_finding, findings)], args.report)
    failed = any(args.fail_on is None or finding.kind in args.fail_on for finding in findings)
    status = ExitStatus.FOUND if failed else ExitStatus.CLEAN
    return Outcome({"findings": rows}, _lines(findings, labels), status)


def _findings(workspace: Workspace, args: Namespace) -> list[Finding]:
    if args.runs:
        from marshal_app.cli.runs import use_runs

        use_runs(workspace, args.runs)
    return shown(workspace.ontology, inputs.analyse(workspace, args).findings(), inputs.settings(args))


def _placed(finding: Finding, where: Sequence[str], problems: int) -> Finding:
    """The finding with the problems that have it, unless all do."""
    place = f" In {first_few(where)}." if len(where) < problems else ""
    return structs.replace(finding, message=Message(finding.message, place))


def _kinds(text: str) -> list[FindingKind]:
    choices = {"any": list(FindingKind), "none": [], **{kind.value: [kind] for kind in FindingKind}}
    words = [word.strip().lower() for word in text.split(",")]
    for word in words:
        if word not in choices:
            raise ArgumentTypeError(f"{word!r} is not one of {', '.join(choices)}")
    return [kind for word in words for kind in choices[word]]


def _row(finding: Finding) -> dict[str, object]:
    return (
        {
            "kind": finding.kind,
            "instance": finding.subject.name if finding.subject.kind is Kind.INSTANCE else None,
            "confidence": round(finding.confidence, 4),
            "message": finding.message,
            "subjects": [subject._asdict() for subject in finding.subjects],
            "resolutions": [resolution.label for resolution in finding.resolutions],
        }
        | _group(finding)
        | _drift(finding)
        | _slip(finding)
    )


def _group(finding: Finding) -> dict[str, object]:
    if finding.kind is FindingKind.MISPLACED:
        return {"category": finding.subject.name}
    is_filing = finding.kind in (*FILING, FindingKind.NEW_CATEGORY)
    return {"instances": [subject.name for subject in finding.subjects]} if is_filing else {}


def _slip(finding: Finding) -> dict[str, object]:
    if (slip := finding.slip) is None:
        return {}
    precedents = [quotation.procedure for quotation in finding.quotations[1:]]
    return {"slip": slip.kind, "procedure": finding.subject.name, "item": slip.item, "precedents": precedents}


def _drift(finding: Finding) -> dict[str, object]:
    if (drift := finding.drift) is None:
        return {}
    return {
        "change": drift.kind,
        "action": drift.action,
        "condition": print_term(drift.condition),
        "context": drift.context and print_term(drift.context),
        "question": finding.question and finding.question.text,
        "evidence": {piece.title: piece.remarks for piece in finding.evidence},
    }


def _lines(findings: Sequence[Finding], labels: TermLabels) -> Iterator[str]:
    for kind in FindingKind:
        if group := [finding for finding in findings if finding.kind is kind]:
            yield Heading(f"{kind.heading} ({len(group)})")
            for finding in group:
                yield f"  {finding.confidence:4.0%}  {labels.glossed(finding.message)}"
                yield from (f"        → {labels.glossed(first.label)}" for first in finding.resolutions[:1])
            yield ""
    yield f"{counted(len(findings), 'finding')}." if findings else "Nothing to report."
