"""What changed between two versions of one procedure."""

from __future__ import annotations

from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import NamedTuple

from msgspec import structs

from marshal_core.model.formulas import conjuncts
from marshal_core.model.ontology import Ontology
from marshal_core.model.procedures import Procedure, Step, numbers, outline, targets_of
from marshal_core.model.wording import (
    categories_text,
    condition_text,
    duration_text,
    quantity_text,
    step_text,
)


class Revision(NamedTuple):
    verb: str
    what: str
    before: tuple[str, ...] = ()
    after: tuple[str, ...] = ()


class _Row(NamedTuple):
    step: Step  # without its children
    depth: int
    name: str
    text: str


def revisions(ontology: Ontology, old: Procedure, new: Procedure) -> Iterator[Revision]:
    """Steps have their newer numbers, unless they are gone."""
    yield from _changed("", _head(ontology, old), _head(ontology, new))
    was, now = _rows(ontology, old), _rows(ontology, new)
    matcher = SequenceMatcher(None, [row.text for row in was], [row.text for row in now], autojunk=False)
    runs = [(tag == "equal", was[a:b], now[c:d]) for tag, a, b, c, d in matcher.get_opcodes()]
    left: dict[str, list[_Row]] = {}
    for row in (row for equal, gone, _ in runs if not equal for row in gone):
        left.setdefault(row.text, []).append(row)
    moved = {
        row: left[row.text].pop(0)
        for equal, _, come in runs
        for row in come
        if not equal and left.get(row.text)
    }
    for equal, before, come in runs:
        gone = [row for row in before if equal or row in left[row.text]]
        for row in come:
            if origin := moved.get(row):
                yield Revision("moved", f"{row.name} moved (it was {origin.name}): “{row.text}”")
            elif origin := next((old for old in gone if equal or _alike(old, row)), None):
                gone.remove(origin)
            else:
                yield Revision("added", f"{row.name} was added: “{row.text}”", (), (row.text,))
            if origin and (origin.step, origin.depth) != (row.step, row.depth):
                yield from _changed(f" of {row.name}", _aspects(ontology, origin), _aspects(ontology, row))
        for row in gone:
            yield Revision("removed", f"what was {row.name} was removed: “{row.text}”", (row.text,))


def _rows(ontology: Ontology, procedure: Procedure) -> list[_Row]:
    number, latest, rows = numbers(procedure.steps), "", []
    for place, step in outline(procedure.steps):
        remark = f"a {step.kind} {f'after step {latest}' if latest else 'at the start'}"
        latest = number[place] or latest
        name = f"step {latest}" if number[place] else remark
        rows.append(_Row(structs.replace(step, children=()), len(place), name, step_text(ontology, step)))
    return rows


def _alike(old: _Row, new: _Row) -> bool:
    if not set(targets_of(old.step)).isdisjoint(targets_of(new.step)):
        return True
    return SequenceMatcher(None, old.text.split(), new.text.split()).ratio() >= 0.5


def _changed(whose: str, was: dict[str, str], now: dict[str, str]) -> Iterator[Revision]:
    for aspect, before in was.items():
        if before != (after := now[aspect]):
            said = [f"“{text}”" if text else "none" for text in (after, before)]
            what = f"the {aspect}{whose} changed to {said[0]} from {said[1]}"
            yield Revision("changed", what, (before,) * bool(before), (after,) * bool(after))


def _head(ontology: Ontology, procedure: Procedure) -> dict[str, str]:
    stamp = procedure.approval
    state = f"approved by {stamp.who} on {stamp.when}" if stamp else "a draft"
    parameters = (
        f"{choice.name}: {' or '.join(choice.options)} ({categories_text(ontology, choice.categories)})"
        for choice in procedure.parameters
    )
    conditions = {"starting conditions": procedure.start, "goal": procedure.goal}
    return {
        "title": procedure.title,
        "purpose": procedure.purpose,
        "revision": f"{procedure.revision}, {state}",
        "parameters": "; ".join(parameters),
    } | {name: "; ".join(condition_text(ontology, p) for p in conjuncts(f)) for name, f in conditions.items()}


def _aspects(ontology: Ontology, row: _Row) -> dict[str, str]:
    return aspects(ontology, row.step, row.depth)


def aspects(ontology: Ontology, step: Step, depth: int) -> dict[str, str]:
    """Everything about a step but its children, in words."""
    fluent = step.quantity and step.quantity.fluent
    waivers = (
        f"{condition_text(ontology, w.need)}: {w.reason} ({w.stamp.who}, {w.stamp.when})"
        for w in step.waivers
    )
    return {
        "kind": step.kind,
        "level": str(depth),
        "text": step.text,
        "link": "; ".join(f"{link.target}({', '.join(link.arguments)})" for link in step.links),
        "condition": condition_text(ontology, step.condition) if step.condition else "",
        "repeats": "" if step.times is None else str(step.times),
        "value": quantity_text(step.quantity) if step.quantity else "",
        "function": f"{fluent.predicate}({', '.join(map(str, fluent.terms))})" if fluent else "",
        "actor": step.actor,
        "tools": ", ".join(step.tools),
        "duration": "" if step.seconds is None else duration_text(step.seconds),
        "pictures": ", ".join(step.pictures),
        "waivers": "; ".join(waivers),
    }
