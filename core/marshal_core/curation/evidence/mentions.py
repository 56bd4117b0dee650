"""The roles that actions, rules, goals and procedures give to instances that they name."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable

from marshal_core.analogy.sage import Role
from marshal_core.model.formulas import Atom, Term, is_variable, walk
from marshal_core.model.ontology import Ontology
from marshal_core.model.procedures import Procedure
from marshal_core.model.terms import parts_played


class Mentions:
    """Given those of an `earlier` state, it reads only the procedures that have changed since."""

    def __init__(self, ontology: Ontology, earlier: Mentions | None = None) -> None:
        self._in_formulas = _in_formulas(ontology)
        self._procedures: dict[str, Procedure] = dict(ontology.procedures)
        # For each instance, how many procedures make it each argument of each action.
        self.parts: dict[str, Counter[tuple[str, int]]] = dict(earlier.parts) if earlier else {}
        before, now = earlier._procedures if earlier else {}, self._procedures
        changes: dict[str, Counter[tuple[str, int]]] = {}
        for name in before.keys() | now.keys():
            if before.get(name) is not now.get(name):
                for procedure, step in ((before.get(name), -1), (now.get(name), 1)):
                    for instance, action, place in parts_played(procedure):
                        if instance not in changes:
                            changes[instance] = Counter(self.parts.get(instance))
                        changes[instance][action, place] += step
        self.parts |= {instance: +counts for instance, counts in changes.items()}

    def of(self, name: str) -> list[Hashable]:
        """Each role with where it is given, and then alone."""
        steps = {("step", *argument_role(*part)) for part in self.parts.get(name, ())}
        found = steps.union(self._in_formulas.get(name, ()))
        return [*sorted(found), *sorted({use[1:] for use in found})]


def argument_role(action: str, place: int) -> Role:
    """No predicate has a space in its name, so this is no fact's role."""
    return f"do {action}", place


def _in_formulas(ontology: Ontology) -> dict[str, set[tuple[str, str, int]]]:
    formulas: list[tuple[str, Term]] = [("goal", goal) for goal in ontology.goals]
    formulas += [("rule", part) for rule in ontology.rules for part in (rule.head, rule.body)]
    formulas += [("needs", action.precondition) for action in ontology.actions.values()]
    formulas += [("gives", action.effect) for action in ontology.actions.values()]
    found: dict[str, set[tuple[str, str, int]]] = {}
    for where, formula in formulas:
        for atom in walk(formula):
            if isinstance(atom, Atom):
                for place, term in enumerate(atom.terms):
                    if isinstance(term, str) and not is_variable(term):
                        found.setdefault(term, set()).add((where, atom.predicate, place))
    return found
