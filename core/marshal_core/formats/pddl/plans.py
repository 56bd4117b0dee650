"""PDDL plans, as planners and people write them."""

from __future__ import annotations

import re
from pathlib import Path

from msgspec import structs

from marshal_core.formats import limits
from marshal_core.formats.pddl.planners import last_plan
from marshal_core.formats.pddl.syntax import Group, Node, Source, Token, as_token, fault, parse
from marshal_core.formats.text import decode, read_bytes, refuse_conflict
from marshal_core.model.formulas import Compound
from marshal_core.model.ontology import Ontology
from marshal_core.model.procedures import Link, Procedure, Step, StepKind

_TIME = re.compile(r"(\d+(?:\.\d+)?(?:e[-+]?\d+)?):?")
_COLON = re.compile(r"\s*:")
# A list's number, a duration in brackets, and the word that FF puts before its plan.
_IGNORED = re.compile(r"[\d.]+|:|step|\[[\w.:;+-]*\]?|[\d.]*\]")


def read_plan(path: Path, ontology: Ontology, in_turn: bool = False) -> Procedure:
    """Its goal is the problem's. Names take the ontology's spelling; unknown ones are left to checking.

    Actions at one instant are parallel work, unless they are to be taken `in_turn`.
    """
    actions = {name.lower(): name for name in sorted(ontology.actions)}
    instances = {name.lower(): name for name in sorted(ontology.instances)}
    lasting = {name for name, action in ontology.actions.items() if action.duration is not None}
    refuse_conflict(path, text := decode(read_bytes(path, limits.PLAN)))
    steps: list[Step] = []
    for groups in _instants(parse(last_plan(Source(path, text)))):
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


def _instants(nodes: list[Node]) -> list[list[Group]]:
    """The actions of each instant, in order: "0.5: (wipe saw) [2]". One without a time follows the last."""
    found: dict[tuple[float, int], list[Group]] = {}
    time, is_timed, latest = 0.0, False, 0.0
    for index, node in enumerate(nodes):
        if not isinstance(node, Token):
            others = found.setdefault((time, 0 if is_timed else index), [])
            if time < latest and _keys(node) in map(_keys, others):
                raise fault(node, "The plan seems to begin again here. Keep one plan in the file.")
            others.append(node)
            is_timed, latest = False, max(latest, time)
        elif (stamp := _TIME.fullmatch(node.key)) and _COLON.match(
            node.source.text, node.start + len(stamp[1])
        ):
            time, is_timed = float(stamp[1]), True
        elif not _IGNORED.fullmatch(node.key):
            raise fault(
                node, f"Expected an action in parentheses, such as “(open valve)”, not “{node.text[:40]}”."
            )
    return [found[key] for key in sorted(found)]


def _keys(group: Group) -> list[str]:
    return [group.key(index) for index in range(len(group.items))]
