"""What a correction to an action would do to the procedures."""

from __future__ import annotations

from dataclasses import replace
from functools import cache

from marshal_core.model.assessment import Assessment, unwaived
from marshal_core.model.formulas import Action
from marshal_core.model.grammar import counted, first_few
from marshal_core.model.names import Kind, Ref
from marshal_core.model.wording import display
from marshal_core.simulation.checking import assess
from marshal_core.simulation.world import World


class Rechecker:
    def __init__(self, world: World) -> None:
        self._ontology = world.ontology
        self._now = cache(lambda name: assess(world, world.ontology.procedures[name]))

    def consequence(self, name: str, action: Action) -> str:
        ontology = self._ontology
        if not ontology.procedures:
            return ""
        then = World(replace(ontology, actions={**ontology.actions, name: action}))
        changes: dict[str, list[str]] = {}
        for user in self._users(name):
            if change := _change(self._now(user), assess(then, ontology.procedures[user])):
                changes.setdefault(change, []).append(f"“{display(ontology, Ref(Kind.PROCEDURE, user))}”")
        if not changes:
            return "No procedure changes."
        count = sum(map(len, changes.values()))
        details = (f"{change}: {first_few(names)}." for change, names in sorted(changes.items()))
        return " ".join([f"{counted(count, 'procedure')} {'changes' if count == 1 else 'change'}.", *details])

    def _users(self, action: str) -> list[str]:
        """Those that may use it, themselves or through calls."""
        found, todo = set[str](), [action]
        while todo:
            fresh = set(self._ontology.procedures_mentioning(todo.pop())) - found
            found |= fresh
            todo += fresh
        return sorted(found)


def _change(before: Assessment, after: Assessment) -> str:
    faults = [len(unwaived(each)) for each in (before, after)]
    if faults[1] > faults[0]:
        return "Gets a new fault"
    if faults[1] < faults[0]:
        return "Loses a fault" if faults[1] else "No longer faulty"
    return "Needs a waiver less" if len(after.faults) < len(before.faults) else ""
