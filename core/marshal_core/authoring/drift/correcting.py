"""An action as it would be after a correction."""

from __future__ import annotations

from msgspec import structs

from marshal_core.authoring.runs.replay import as_test, category_test
from marshal_core.model.drift import Drift, DriftKind
from marshal_core.model.facts import Parameter
from marshal_core.model.formulas import TRUE, Action, Compound, Formula, Member, Quantified, conjuncts, denial


def corrected(action: Action, drift: Drift, replaces: Formula | None = None) -> Action:
    """`replaces` is the test of category that a wider one takes the place of."""
    condition = drift.condition
    if drift.kind is DriftKind.EFFECT:
        return structs.replace(action, effect=Compound("and", (*conjuncts(action.effect), condition)))
    parts = list(conjuncts(action.precondition))
    if drift.kind is DriftKind.NEEDED:
        parts.append(_writable(action, condition))
    elif drift.kind is DriftKind.WIDER and replaces not in parts:
        wider = category_test(condition) or Parameter("")
        parameters = (
            Parameter(p.name, wider.categories) if as_test(p) == replaces else p for p in action.parameters
        )
        return structs.replace(action, parameters=tuple(parameters))
    else:
        old, new = (replaces, condition) if drift.kind is DriftKind.WIDER else (condition, TRUE)
        if drift.context is not None:
            new = Compound("imply", (_writable(action, denial(drift.context)), condition))
        parts = [each for part in parts for each in (conjuncts(new) if part == old else [part])]
    return structs.replace(action, precondition=Compound("and", tuple(parts)))


def _writable(action: Action, formula: Formula) -> Formula:
    """PDDL tests a category by a typed variable where it has types, and by a predicate where it has none."""
    typed = any(parameter.categories for parameter in action.parameters)
    match formula:
        case Compound("not", (Member() | Quantified() as inner,)):
            return denial(_writable(action, inner))
        case Member(category, term) if typed:
            name = f"{term}_as_{category}"
            return Quantified("exists", (Parameter(name, (category,)),), Compound("=", (name, term)))
        case Quantified(operator, (Parameter(name, categories) as variable,), body) if (
            categories and not typed
        ):
            return Quantified(operator, (Parameter(name),), Compound("and", (as_test(variable), body)))
    return formula
