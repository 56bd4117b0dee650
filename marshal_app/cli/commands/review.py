"""marshal review ACT PATH... [--procedure NAME]"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator

from marshal_app.cli import inputs
from marshal_app.cli.reviews import standing_row, thread_lines, thread_row
from marshal_app.cli.terminal import ExitStatus, Heading, Outcome
from marshal_core.authoring.review import POLICIES, Briefing, briefing, rows_between, waiting_for
from marshal_core.formats import redlines
from marshal_core.model.approval import NAMES_ARE_STATED, standing
from marshal_core.model.assessment import headline
from marshal_core.model.draft import Change
from marshal_core.model.errors import MarshalError
from marshal_core.model.ledger import others_needed
from marshal_core.model.ontology import Ontology
from marshal_core.model.reviewing import DiscardDraft, RequestChanges, SetPolicy, Submit, Withdraw
from marshal_core.workspace import NAME_VARIABLE, Workspace, stamp, world_of

_ACTS = ("show", "submit", "request-changes", "approve", "withdraw", "discard", "waiting", "policy")


def configure(parser: ArgumentParser) -> None:
    parser.epilog = f"Your name is {NAME_VARIABLE}, or else your account's. {NAMES_ARE_STATED}"
    parser.add_argument("act", choices=_ACTS, metavar="ACT", help=", ".join(_ACTS))
    inputs.add_paths(parser)
    parser.add_argument("--procedure", metavar="NAME", help="its name, title or file")
    parser.add_argument("--reason", default="", metavar="TEXT", help="why; it is kept in the history")
    parser.add_argument("--to", action="append", default=[], metavar="NAME", help="who should review it")
    parser.add_argument("--anyway", action="store_true", help="approve in spite of what “show” lists")
    parser.add_argument(
        "--approvers", type=int, choices=range(len(POLICIES)), help="for policy: how many besides the author"
    )


def run(args: Namespace) -> Outcome:
    inputs.require_for(args, ("to",), args.act == "submit", "“submit”")
    inputs.require_for(args, ("approvers",), args.act == "policy", "“policy”")
    workspace = inputs.open_workspace(args.paths)
    if args.act == "waiting":
        return _waiting(workspace.ontology)
    if args.act == "policy":
        return _policy(workspace, args.approvers)
    if args.procedure is None:
        raise MarshalError("Name a procedure with --procedure.")
    name, reason = inputs.procedure(workspace, args.procedure), args.reason.strip()
    changes: dict[str, Change] = {
        "submit": Submit(name, stamp(), reason, tuple(args.to)),
        "request-changes": RequestChanges(name, stamp(), reason),
        "withdraw": Withdraw(name, stamp(), reason),
        "discard": DiscardDraft(name),
    }
    if args.act in ("show", "approve"):
        brief = briefing(world_of(workspace), name)
        if args.act == "show":
            return _shown(workspace.ontology, brief)
        changes["approve"] = brief.approval(stamp(), reason)
        if not (brief.is_clean or args.anyway):
            return _shown(workspace.ontology, brief, "Nothing was approved. Add --anyway to approve it so.")
    workspace.history.do(args.act.capitalize(), [changes[args.act]])
    saved, now = inputs.save(workspace), standing(workspace.ontology, name)
    lines = [f"{name}: {now.summary}.", *inputs.saved_lines(saved)]
    return Outcome({"name": name, **standing_row(now), "saved": saved}, lines)


def _shown(ontology: Ontology, brief: Briefing, refusal: str = "") -> Outcome:
    changes = [
        row
        for row in rows_between(ontology, brief.before and brief.before.content, brief.content)
        if row.mark
    ]

    def lines() -> Iterator[str]:
        yield Heading(f"{brief.name}: {brief.standing.summary}")
        yield from (f"  {line}" for line in (*brief.standing.reasons, f"{headline(brief.assessment)}."))
        if brief.before:
            yield Heading(f"Changes since revision {brief.before.number}")
            yield from (f"  {line}" for line in [*redlines.lines(changes)] or ["None."])
        if brief.threads:
            yield Heading("Open comments")
            yield from (f"  {line}" for thread in brief.threads for line in thread_lines(ontology, thread))
        for heading, concerns in brief.concerns.items():
            yield Heading(heading)
            yield from (f"  {concern.text}" for concern in concerns)
        yield from filter(None, [refusal])

    data = {
        "name": brief.name,
        **standing_row(brief.standing),
        "changes": [*redlines.lines(changes)],
        "threads": [thread_row(ontology, thread) for thread in brief.threads],
        "concerns": {heading: [each.text for each in found] for heading, found in brief.concerns.items()},
    }
    return Outcome(data, lines(), ExitStatus.FOUND if refusal else ExitStatus.CLEAN)


def _waiting(ontology: Ontology) -> Outcome:
    found = waiting_for(ontology, who := stamp().who)
    rows = [
        {"kind": kind, "name": name, "message": sentence, "thread": thread and thread.name}
        for (kind, name), sentence, thread in found
    ]
    lines = [f"{each.subject.name}: {each.sentence}" for each in found]
    return Outcome({"who": who, "waiting": rows}, lines or [f"Nothing waits for {who}."])


def _policy(workspace: Workspace, others: int | None) -> Outcome:
    saved = []
    if others is not None:
        workspace.history.do("Set who approves", [SetPolicy(others, stamp())])
        saved = inputs.save(workspace)
    others = others_needed(workspace.ontology)
    return Outcome(
        {"approvers": others, "saved": saved}, [f"{POLICIES[others]}.", *inputs.saved_lines(saved)]
    )
