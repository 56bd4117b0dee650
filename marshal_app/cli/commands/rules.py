"""marshal rules PATH... [--all] [--accept N...] [--decline N...] [--reopen N...]"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Sequence

from marshal_app.cli import inputs
from marshal_app.cli.terminal import Outcome
from marshal_core.authoring.rules import (
    FEW,
    LEAST_SUPPORT,
    ProposedRule,
    Sighting,
    accepting,
    declining,
    learn,
    reopening,
    verdict_on,
)
from marshal_core.model.errors import MarshalError
from marshal_core.model.messages import counted, first_few
from marshal_core.model.ontology import Ontology
from marshal_core.model.procedures import numbers
from marshal_core.model.records import Verdict
from marshal_core.workspace import decision

_STATES = {None: "proposed", Verdict.ACCEPTED: "required", Verdict.DISMISSED: "declined"}
_NONE = (
    f"No rule was found. One needs {LEAST_SUPPORT} procedures that keep it, with their steps linked, "
    "as “marshal mine --accept” links them."
)


def configure(parser: ArgumentParser) -> None:
    inputs.add_paths(parser)
    parser.epilog = "N is a rule's number in the list. Deciding changes no number, but editing steps may."
    parser.add_argument("--all", action="store_true", help=f"list every rule, and not just the first {FEW}")
    for option, what in (
        ("--accept", "require these rules, as needs and results of their actions, and save"),
        ("--decline", "mark these rules as declined, and save"),
        ("--reopen", "take back the decision on these rules, and save"),
    ):
        parser.add_argument(option, nargs="+", type=int, metavar="N", action="extend", default=[], help=what)


def run(args: Namespace) -> Outcome:
    workspace = inputs.open_workspace(args.paths)
    ontology, rules = workspace.ontology, learn(workspace.ontology)
    given = [*args.accept, *args.decline, *args.reopen]
    for number in given:
        if not 1 <= number <= len(rules):
            raise MarshalError(f"There is no rule {number}: Marshal found {counted(len(rules), 'rule')}.")
        if given.count(number) > 1:
            raise MarshalError(f"Rule {number} is given twice.")
    accepted, declined, reopened = (
        [rules[n - 1] for n in ns] for ns in (args.accept, args.decline, args.reopen)
    )
    for rule in (*declined, *reopened):
        workspace.history.do("Reopen a rule", reopening(ontology, rule))
    workspace.history.do("Decline rules", declining(declined, decision(Verdict.DISMISSED)))
    workspace.history.do("Require rules", accepting(ontology, accepted, decision(Verdict.ACCEPTED)))
    saved = inputs.save(workspace) if given else []
    lines = [*_lines(ontology, rules, sorted(given) or range(1, len(rules if args.all else rules[:FEW]) + 1))]
    if given:
        lines += inputs.saved_lines(saved)
    elif rules:
        more = f"--all lists {len(rules) - FEW:,} more. " if rules[FEW:] and not args.all else ""
        lines.append(f"{more}Nothing was changed. To require rules, add --accept and their numbers.")
    rows = [_row(ontology, number, rule) for number, rule in enumerate(rules, 1)]
    return Outcome({"rules": rows, "saved": saved}, lines or [_NONE])


def _row(ontology: Ontology, number: int, rule: ProposedRule) -> dict[str, object]:
    def listed(sightings: Sequence[Sighting]) -> list[dict[str, str]]:
        return [{"procedure": each.procedure, "step": _number(ontology, each)} for each in sightings]

    return {
        "number": number,
        "rule": " ".join(rule.words),
        "state": _STATES.get(verdict_on(ontology, rule), "proposed"),
        "support": listed(rule.support),
        "exceptions": listed(rule.exceptions),
    }


def _lines(ontology: Ontology, rules: Sequence[ProposedRule], shown: Sequence[int]) -> Iterator[str]:
    for number in shown:
        verdict = verdict_on(ontology, rule := rules[number - 1])
        yield f"{number:3}. {rule.summary}" + (f" [{_STATES.get(verdict, verdict)}]" if verdict else "")
        if places := [f"{each.procedure} (step {_number(ontology, each)})" for each in rule.exceptions]:
            yield f"     Not in {first_few(places)}."


def _number(ontology: Ontology, sighting: Sighting) -> str:
    return numbers(ontology.procedures[sighting.procedure].steps)[sighting.place]
