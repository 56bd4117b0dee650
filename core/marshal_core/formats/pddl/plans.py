"""PDDL plans, as planners and people write them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path

from marshal_core.formats import limits
from marshal_core.formats.pddl.syntax import Group, Node, Source, Token, as_token, fault, parse
from marshal_core.formats.text import decode, read_bytes
from marshal_core.model.formulas import Compound
from marshal_core.model.ontology import Ontology
from marshal_core.model.procedures import Link, Procedure, Step, StepKind

_TIME = re.compile(r"(\d+(?:\.\d+)?(?:e[-+]?\d+)?):?")
_COLON = re.compile(r"\s*:")
# A list's number, a duration in brackets, and the word that FF puts before its plan.
_IGNORED = re.compile(r"[\d.]+|:|step|\[[\w.:;+-]*\]?|[\d.]*\]")


def read_plan(path: Path, ontology: Ontology) -> Procedure:
    """Its goal is the problem's. Names take the ontology's spelling; unknown ones are left to checking."""
    actions = {name.lower(): name for name in sorted(ontology.actions)}
    instances = {name.lower(): name for name in sorted(ontology.instances)}
    steps = []
    source = Source(path, decode(read_bytes(path, limits.PLAN)))
    for _, group in sorted(_timed(parse(source)), key=lambda pair: pair[0]):
        action = group.token(0, "an action")
        names = (as_token(item, "an instance") for item in group.items[1:])
        args = tuple(t.text if t.text in ontology.instances else instances.get(t.key, t.text) for t in names)
        steps.append(Step(StepKind.ACTION, links=(Link(actions.get(action.key, action.text), args),)))
    goal = Compound("and", tuple(sorted(ontology.goals, key=repr)))
    return Procedure(title=path.stem, goal=goal, steps=tuple(steps))


def _timed(nodes: list[Node]) -> Iterator[tuple[float, Group]]:
    """Each action with its time: "0.5: (wipe saw) [2]". One without a time follows the one before."""
    time = 0.0
    for node in nodes:
        if not isinstance(node, Token):
            yield time, node
        elif (found := _TIME.fullmatch(node.key)) and _COLON.match(
            node.source.text, node.start + len(found[1])
        ):
            time = float(found[1])
        elif not _IGNORED.fullmatch(node.key):
            raise fault(
                node, f"Expected an action in parentheses, such as “(open valve)”, not “{node.text[:40]}”."
            )
