"""PDDL plans, as people write them and as FF, Fast Downward, LPG, POPF, ENHSP and others print them."""

from __future__ import annotations

import re
from pathlib import Path

from msgspec import structs

from marshal_core.formats import limits
from marshal_core.formats.files import decode, read_bytes, refuse_conflict, visible
from marshal_core.formats.pddl.syntax import (
    LINE_END,
    ListNode,
    Node,
    SourceText,
    WordNode,
    as_token,
    fault,
    parse,
)
from marshal_core.model.errors import FileError
from marshal_core.model.formulas import Compound
from marshal_core.model.ontology import Ontology
from marshal_core.model.procedures import Link, Procedure, Step, StepKind

_TIMESTAMP = re.compile(r"(\d+(?:\.\d+)?(?:e[-+]?\d+)?):?")
_COLON = re.compile(r"\s*:")
# A list's number, a duration in brackets, and the word that FF puts before its plan.
_IGNORED = re.compile(r"[\d.]+|:|step|\[[\w.:;+-]*\]?|[\d.]*\]")

_TIME = r"\d+(?:\.\d+)?(?:e[-+]?\d+)?"
_NAME = r"[^\s():;]+"
# "0.5: (open v1) [2]", as most planners write an action.
_LISTED = re.compile(rf"(?:step\s+)?((?:{_TIME}\s*:\s*)?\([^\W\d][^()]*\))\s*(?:\[[^\]]*\]\)?)?\s*(?:;.*)?")
_CAPITALS = re.compile(r"(?:step\s+)?(\d+):\s+([A-Z][^a-z():;]*)")  # FF
_COSTED = re.compile(rf"({_NAME}(?: {_NAME})*) +\({_TIME}\)")  # Fast Downward
_CALLS = re.compile(rf"STEP [\d.]+:((?: {_NAME}\([^\s()]*\))+)")  # Madagascar
# ENHSP lets time pass, and FF ends with an action of its own where the goal has a choice in it.
_NO_ACTION = re.compile(rf"(?:step\s+)?{_TIME}:\s+(?:-+waiting-+.*|REACH-GOAL)")
_BEGINS = re.compile(
    r"""(?:\[t=[^\]]*\]\s*)? (?: ff:\ found\ legal\ plan | step\s+0:\s+[A-Z][^a-z]*$ | STEP\ 0(?:\.0)?:\ \S+\(
    | Actual\ search\ time: | Plan\ computed: | Time:\ \(ACTION\) | Found\ Plan: | Problem\ Solved
    | ;\ Plan\ found\ with\ metric | ;+\ Solution\ Found | ;\ Version\ LPG )""",
    re.VERBOSE,
)
_ENDS = re.compile(r"; cost = ")  # the last line of one of Fast Downward's files
_IS_EMPTY = re.compile(r"(?i)plan[ -]length: ?0\b|No action in solution|The empty plan solves it")


def read_plan(path: Path, ontology: Ontology, in_turn: bool = False) -> Procedure:
    """A plan file as a procedure, whose goal is the problem's.

    Names take the ontology's spelling; unknown ones are left to checking.

    Actions at one instant are parallel work, unless they are to be taken `in_turn`.
    """
    actions = {name.lower(): name for name in sorted(ontology.actions)}
    instances = {name.lower(): name for name in sorted(ontology.instances)}
    lasting = {name for name, action in ontology.actions.items() if action.duration is not None}
    refuse_conflict(path, text := decode(read_bytes(path, limits.PLAN)))
    steps: list[Step] = []
    for groups in _instants(parse(_last_plan(SourceText(path, text)))):
        at_once: list[Step] = []
        for group in groups:
            token = group.token(0, "an action")
            action = actions.get(token.key, token.text)
            names = (as_token(item, "an instance") for item in group.items[1:])
            args = (t.text if t.text in ontology.instances else instances.get(t.key, t.text) for t in names)
            step = Step(StepKind.ACTION, links=(Link(action, tuple(args)),))
            # What one that takes time does at its very start is not known, so it is not held against others.
            (steps if in_turn or action in lasting else at_once).append(step)
        steps += [_together(at_once)] if at_once[1:] else at_once
    goal = Compound("and", tuple(sorted(ontology.goals, key=repr)))
    return Procedure(title=path.stem, goal=goal, steps=tuple(steps))


def _together(steps: list[Step]) -> Step:
    """Each has an actor of its own, since one actor's steps would be done in order."""
    children = (structs.replace(step, actor=f"Agent {number}") for number, step in enumerate(steps, 1))
    return Step(StepKind.PARALLEL, children=tuple(children))


def _instants(nodes: list[Node]) -> list[list[ListNode]]:
    """The actions of each instant, in order: "0.5: (wipe saw) [2]". One without a time follows the last."""
    found: dict[tuple[float, int], list[ListNode]] = {}
    time, is_timed, latest = 0.0, False, 0.0
    for index, node in enumerate(nodes):
        if not isinstance(node, WordNode):
            others = found.setdefault((time, 0 if is_timed else index), [])
            if time < latest and _keys(node) in map(_keys, others):
                raise fault(node, "The plan seems to begin again here. Keep one plan in the file.")
            others.append(node)
            is_timed, latest = False, max(latest, time)
        elif (stamp := _TIMESTAMP.fullmatch(node.key)) and _COLON.match(
            node.source.text, node.start + len(stamp[1])
        ):
            time, is_timed = float(stamp[1]), True
        elif not _IGNORED.fullmatch(node.key):
            raise fault(
                node, f"Expected an action in parentheses, such as “(open valve)”, not “{node.text[:40]}”."
            )
    return [found[key] for key in sorted(found)]


def _keys(group: ListNode) -> list[str]:
    return [group.key(index) for index in range(len(group.items))]


def is_printed(text: str) -> bool:
    """Whether the text holds a plan that a planner announces."""
    lines = _lines(text)
    return any(map(_BEGINS.match, lines)) and any(map(_actions, lines))


def _last_plan(source: SourceText) -> SourceText:
    """The last plan's actions in parentheses, each on the line where it stood, and nothing else.

    Planners that go on searching print better and better plans. A file without any planner's marks is
    all one plan, however it is laid out.
    """
    lines = _lines(source.text)
    actions = {at: found for at, line in enumerate(lines) if (found := _actions(line))}
    last = max(actions, default=len(lines))
    begins = [at for at, line in enumerate(lines[: last + 1]) if _BEGINS.match(line)]
    ends = [at + 1 for at, line in enumerate(lines[:last]) if actions and _ENDS.match(line)]
    first = max([0, *begins, *ends])
    if not actions and _IS_EMPTY.search(source.text):
        return SourceText(source.path, "")
    if not begins:
        written = enumerate(LINE_END.split(source.text)[first:], first)
        kept = (line if _LISTED.fullmatch(lines[at]) else actions.get(at, line) for at, line in written)
        return SourceText(source.path, "\n" * first + "\n".join(kept))
    if not actions:
        raise FileError(source.path, "There is no plan in what the planner printed.")
    first = min(at for at in actions if at >= first)
    # A damaged line beside the plan may be one of its actions, and must not be passed over.
    for at in range(max(first - 1, 0), min(last + 2, len(lines))):
        line = lines[at]
        is_within = first < at < last or re.match(rf"(?:step\s+)?{_TIME}\s*:|\(", line)
        if is_within and line and at not in actions and line[0] != ";" and not _NO_ACTION.fullmatch(line):
            raise FileError(source.path, f"Expected an action of the plan, not “{line[:40]}”.", at + 1, 1)
    return SourceText(
        source.path, "\n" * first + "\n".join(actions.get(at, "") for at in range(first, last + 1))
    )


def _lines(text: str) -> list[str]:
    return [visible(line).strip() for line in LINE_END.split(text)]


def _actions(line: str) -> str:
    """The line's actions as a plan file writes them, or nothing if it is some other line."""
    if _NO_ACTION.fullmatch(line):
        return ""
    if found := _LISTED.fullmatch(line):
        return found[1]
    if found := _CAPITALS.fullmatch(line):
        return f"{found[1]}: ({found[2]})"
    if found := _COSTED.fullmatch(line):
        return f"({found[1]})"
    if found := _CALLS.fullmatch(line):
        # Those of one step are meant in the order in which they are printed.
        return " ".join(f"({re.sub('[(,)]', ' ', call)})" for call in found[1].split())
    return ""
