"""A quick survey of the names in a procedure, by which the ontology indexes it."""

from __future__ import annotations

import re
from collections.abc import Iterable

from marshal_core.model.formulas import Atom, Member, Quantified, Term, walk
from marshal_core.model.procedures import Procedure, Step, arguments_of, targets_of

_IDENTIFIER = re.compile(r"[\w-]+")


def mentioned(procedure: Procedure) -> set[str]:
    """Every name of any kind that it links or writes as an identifier, and some words that name nothing."""
    names: set[str] = set()
    for choice in procedure.parameters:
        names.update(choice.categories, choice.options)
    _survey_formula(procedure.start, names)
    _survey_formula(procedure.goal, names)
    names.update(identifiers(f"{procedure.title} {procedure.purpose}"))
    _survey_steps(procedure.steps, names)
    return names


def may_link(step: Step, names: set[str]) -> bool:
    """False for most steps that link none of the names, and never for one that does. Not its children."""
    formulas = step.condition or step.quantity or step.waivers
    return bool(formulas) or not names.isdisjoint(
        (step.actor, *step.tools, *targets_of(step), *arguments_of(step))
    )


def identifiers(text: str) -> list[str]:
    """The words with an underscore, which can only be names."""
    return [word for word in _IDENTIFIER.findall(text) if "_" in word] if "_" in text else []


def _survey_steps(steps: Iterable[Step], names: set[str]) -> None:
    for step in steps:
        names.update((step.actor,), step.tools)
        for link in step.links:
            names.update((link.target,), link.arguments)
        if "_" in step.text:
            names.update(identifiers(step.text))
        if step.condition is not None:
            _survey_formula(step.condition, names)
        if step.quantity is not None and step.quantity.fluent is not None:
            _survey_formula(step.quantity.fluent, names)
        for waiver in step.waivers:
            _survey_formula(waiver.need, names)
        if step.children:
            _survey_steps(step.children, names)


def _survey_formula(formula: Term, names: set[str]) -> None:
    for term in walk(formula):
        match term:
            case str(name) | Atom(name) | Member(name):
                names.add(name)
            case Quantified(variables=variables):
                names.update(*(variable.categories for variable in variables))
