"""Picking the plan out of what a planner printed: FF, Fast Downward, LPG, POPF, OPTIC, ENHSP and others."""

from __future__ import annotations

import re

from marshal_core.formats.pddl.syntax import LINE_END, Source
from marshal_core.formats.text import visible
from marshal_core.model.errors import FileError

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


def is_printed(text: str) -> bool:
    """Whether the text holds a plan that a planner announces."""
    lines = _lines(text)
    return any(map(_BEGINS.match, lines)) and any(map(_actions, lines))


def last_plan(source: Source) -> Source:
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
        return Source(source.path, "")
    if not begins:
        written = enumerate(LINE_END.split(source.text)[first:], first)
        kept = (line if _LISTED.fullmatch(lines[at]) else actions.get(at, line) for at, line in written)
        return Source(source.path, "\n" * first + "\n".join(kept))
    if not actions:
        raise FileError(source.path, "There is no plan in what the planner printed.")
    first = min(at for at in actions if at >= first)
    # A damaged line beside the plan may be one of its actions, and must not be passed over.
    for at in range(max(first - 1, 0), min(last + 2, len(lines))):
        line = lines[at]
        is_within = first < at < last or re.match(rf"(?:step\s+)?{_TIME}\s*:|\(", line)
        if is_within and line and at not in actions and line[0] != ";" and not _NO_ACTION.fullmatch(line):
            raise FileError(source.path, f"Expected an action of the plan, not “{line[:40]}”.", at + 1, 1)
    return Source(source.path, "\n" * first + "\n".join(actions.get(at, "") for at in range(first, last + 1)))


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
