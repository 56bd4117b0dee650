"""What changed between two versions of one procedure, as clauses."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from marshal_core.authoring.reuse.differences import DifferenceKind
from marshal_core.model.formulas import conjuncts
from marshal_core.model.ontology import Ontology
from marshal_core.model.passages import passage_names
from marshal_core.model.procedures import Procedure, full_text
from marshal_core.text.wording import categories_text, condition_text, step_text


class ProcedureChange(NamedTuple):
    """One change within a procedure. `what` is a clause, such as "step 3 was added"."""

    kind: DifferenceKind
    what: str
    before: tuple[str, ...] = ()
    after: tuple[str, ...] = ()


def heading_changes(ontology: Ontology, old: Procedure, new: Procedure) -> Iterator[ProcedureChange]:
    """Yield what changed in a procedure other than its steps."""
    was, now = heading_aspects(ontology, old), heading_aspects(ontology, new)
    return (_changed(aspect, was[aspect], now[aspect]) for aspect in was if was[aspect] != now[aspect])


def step_changes(ontology: Ontology, old: Procedure, new: Procedure) -> Iterator[ProcedureChange]:
    """Steps have their newer numbers, unless they are gone."""
    # It is slow to import, and most differences are in no procedure.
    from marshal_core.authoring.reuse.comparison import Comparison

    was, now = passage_names(old.steps), passage_names(new.steps)
    for pair in Comparison(ontology, new, old, versions=True).pairings:
        step = new.step(pair.ours) if pair.ours else old.step(pair.theirs or ())
        text = full_text(step) or step_text(ontology, step)
        name, former = now.get(pair.ours or ()), was.get(pair.theirs or ())
        if former is None:
            yield ProcedureChange(DifferenceKind.ADDED, f"{name} was added: “{text}”", (), (text,))
        elif name is None:
            yield ProcedureChange(DifferenceKind.REMOVED, f"what was {former} was removed: “{text}”", (text,))
        elif pair.moved:
            yield ProcedureChange(DifferenceKind.MOVED, f"{name} moved (it was {former}): “{text}”")
        yield from (_changed(f"{each.aspect} of {name}", each.theirs, each.ours) for each in pair.differences)


def _changed(aspect: str, before: str, after: str) -> ProcedureChange:
    now, was = (f"“{text}”" if text else "none" for text in (after, before))
    what = f"the {aspect} changed to {now} from {was}"
    return ProcedureChange(
        DifferenceKind.CHANGED, what, (before,) if before else (), (after,) if after else ()
    )


def heading_aspects(ontology: Ontology, procedure: Procedure) -> dict[str, str]:
    """Everything about a procedure but its steps, in words."""
    stamp = procedure.approval
    parameters = (
        f"{choice.name}: {' or '.join(choice.options)} ({categories_text(ontology, choice.categories)})"
        for choice in procedure.parameters
    )
    conditions = {"starting conditions": procedure.start, "goal": procedure.goal}
    return {
        "title": procedure.title,
        "number": procedure.number,
        "owner": procedure.owner,
        "tags": ", ".join(procedure.tags),
        "purpose": procedure.purpose,
        "fields of a run": ", ".join(procedure.asks),
        "revision": str(procedure.revision),
        "unrecorded approval": f"{stamp.who}, {stamp.when}" if stamp else "",
        "parameters": "; ".join(parameters),
    } | {name: "; ".join(condition_text(ontology, p) for p in conjuncts(f)) for name, f in conditions.items()}
