"""Finding and replacing the names in any value of the model."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from typing import Any, TypeVar

from msgspec import Struct, structs

from marshal_core.model.facts import Fact, Literal, Parameter, Predicate
from marshal_core.model.formulas import Atom, Member, Quantified, Term, is_variable, walk
from marshal_core.model.names import Kind, Ref
from marshal_core.model.procedures import (
    Choice,
    Link,
    Material,
    Procedure,
    Quantity,
    Step,
    StepKind,
    Waiver,
    all_spans,
    arguments_of,
    map_spans,
    targets_of,
)
from marshal_core.model.records import SOLUTION_KINDS, Preference, Topic
from marshal_core.model.spans import Span, Target, TargetKind

T = TypeVar("T")

_IDENTIFIER = re.compile(r"[\w-]+")


class Substitution:
    """A simultaneous renaming of any value of the model, which notes the names that it meets."""

    def __init__(self, names: Mapping[Ref, str]) -> None:
        self.names = names
        self.met: set[Ref] = set()

    def __call__(self, value: T) -> T:
        rewritten: T = self._rewrite(value)
        return rewritten

    def name(self, kind: Kind, name: str) -> str:
        self.met.add(ref := Ref(kind, name))
        return self.names.get(ref, name)

    def categories(self, names: Iterable[str]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(self.name(Kind.CATEGORY, name) for name in names))

    def _rewrite(self, value: Any) -> Any:
        match value:
            case str():
                return value if is_variable(value) else self.name(Kind.INSTANCE, value)
            case None | Literal():
                return value
            case Ref(kind, name):
                return Ref(kind, self.name(kind, name))
            case Topic(kind, subjects, key):
                return Topic(kind, self(subjects), key)
            case Preference(matter, problem):
                named = SOLUTION_KINDS.get(matter)
                better, worse = (self.name(named, side) if named else side for side in value[2:])
                return Preference(matter, self(problem), better, worse)
            case Fact(predicate, args):
                return Fact(self.name(Kind.PREDICATE, predicate), self(args))
            case Atom(predicate, terms):
                return Atom(self.name(Kind.PREDICATE, predicate), self(terms))
            case Member(category, term):
                return Member(self.name(Kind.CATEGORY, category), self(term))
            case Parameter(name, categories):
                return Parameter(name, self.categories(categories))
            case Predicate(parameters, result):
                keep = result is None or value.numeric
                return Predicate(self(parameters), result if keep else self.categories(result or ()))
            case tuple():
                return tuple(map(self, value))
            case Material(term):
                return structs.replace(value, term=self(term))
            case Span(target=Target(TargetKind.PROCEDURE, name)):
                return structs.replace(
                    value, target=Target(TargetKind.PROCEDURE, self.name(Kind.PROCEDURE, name))
                )
            case Span():
                return value
            case Step():
                return map_spans(structs.replace(value, **self._links(value)), self)
            case Procedure() | Choice() | Quantity() | Waiver():
                return structs.replace(value, **self._links(value))
        fields = (name for name in value.__struct_fields__ if name != "operator")
        return structs.replace(value, **{name: self(getattr(value, name)) for name in fields})

    def _links(self, part: Step | Procedure | Choice | Quantity | Waiver) -> dict[str, Any]:
        """The fields that hold names, rewritten. The others hold an author's words."""
        match part:
            case Step():
                kind = Kind.PROCEDURE if part.kind is StepKind.CALL else Kind.ACTION
                return {
                    "links": tuple(self._link(kind, link) for link in part.links),
                    "actor": part.actor and self(part.actor),
                    "tools": tuple(dict.fromkeys(self(part.tools))),
                } | self._fields(part, "condition", "quantity", "waivers", "material", "children")
            case Choice(_, categories, options):
                return {
                    "categories": self.categories(categories),
                    "options": (*dict.fromkeys(self(options)),),
                }
            case Procedure():
                return self._fields(part, "parameters", "start", "goal", "steps")
        return self._fields(part, "fluent" if isinstance(part, Quantity) else "need")

    def _link(self, kind: Kind, link: Link) -> Link:
        target = link.target and self.name(kind, link.target)
        return Link(target, tuple(name and self(name) for name in link.arguments))

    def _fields(self, part: Struct, *names: str) -> dict[str, Any]:
        return {name: self(value) for name in names if (value := getattr(part, name))}


class TermSubstitution(Substitution):
    """A substitution of instances and free variables, given by their plain names."""

    def __init__(self, terms: Mapping[str, str]) -> None:
        super().__init__({})
        self._terms = terms

    def _rewrite(self, value: Any) -> Any:
        if isinstance(value, Quantified):
            bound = {variable.name for variable in value.variables}
            free = TermSubstitution({old: new for old, new in self._terms.items() if old not in bound})
            return structs.replace(value, body=free(value.body))
        return self._terms.get(value, value) if isinstance(value, str) else super()._rewrite(value)


def names_in(value: Struct | Fact) -> set[Ref]:
    """Every name in a fact, signature, formula, action, rule, procedure or step. Actors and tools count."""
    survey = Substitution({})
    survey(value)
    return survey.met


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
    """Whether a step itself may link one of the names: a quick test that never misses one.

    Not its children.
    """
    formulas = step.condition or step.quantity or step.waivers or step.material or step.spans or step.table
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
        if step.material and step.material.term:
            names.add(step.material.term.name)
        if step.spans or step.table:
            names.update(span.target.name for spans in all_spans(step) for span in spans if span.target)
        if step.children:
            _survey_steps(step.children, names)


def _survey_formula(formula: Term, names: set[str]) -> None:
    for term in walk(formula):
        match term:
            case str(name) | Atom(name) | Member(name):
                names.add(name)
            case Quantified(variables=variables):
                names.update(*(variable.categories for variable in variables))
