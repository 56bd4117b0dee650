"""Steps and procedures with other objects in them, in their links and in their words."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

from msgspec import structs

from marshal_core.authoring.reuse.rewording import Rewording
from marshal_core.model.formulas import Atom, Compound, Member, Quantified, Term, children
from marshal_core.model.names import words
from marshal_core.model.ontology import Ontology
from marshal_core.model.procedures import (
    Link,
    Procedure,
    Step,
    StepKind,
    arguments_of,
    outline,
    sole_link,
    with_link,
)
from marshal_core.model.substitution import Substitution


def objects_in(step: Step) -> list[str]:
    """The instances and parameters that a step itself links, and actors and tools in plain words."""
    tested = (*_terms(step.condition), *_terms(step.quantity.fluent if step.quantity else None))
    return [name for name in (*arguments_of(step), *tested, *step.tools, step.actor) if name]


def objects_of(ontology: Ontology, procedure: Procedure) -> list[str]:
    """Its instances and parameters, those that are used most first."""
    uses = dict.fromkeys((choice.name for choice in procedure.parameters), 0)
    named = [name for _, step in outline(procedure.steps) for name in dict.fromkeys(objects_in(step))]
    options = (option for choice in procedure.parameters for option in choice.options)
    for name in (*named, *_terms(procedure.start), *_terms(procedure.goal), *options):
        if name in uses or name in ontology.instances:
            uses[name] = uses.get(name, 0) + 1
    return sorted(uses, key=lambda name: -uses[name])


def _terms(term: Term | None) -> Iterator[str]:
    if isinstance(term, str):
        yield term
    elif isinstance(term, Quantified):
        bound = {variable.name for variable in term.variables}
        yield from (name for name in _terms(term.body) if name not in bound)
    elif isinstance(term, Atom | Member | Compound):
        yield from (name for child in children(term) for name in _terms(child))


class Adaptation:
    """Nobody has waived or approved anything for the new objects, so waivers and approvals are dropped."""

    def __init__(self, ontology: Ontology, objects: Mapping[str, str]) -> None:
        self.objects, self._ontology = objects, ontology
        self._relink, self._reword = _Relinking(objects), Rewording(ontology, objects)

    def step(self, step: Step) -> Step:
        linked = objects_in(step)
        new = self._relink(structs.replace(step, children=(), waivers=()))
        if new.quantity:
            label = self._reword(new.quantity.label, linked)
            new = structs.replace(new, quantity=structs.replace(new.quantity, label=label))
        text, children = self._reword(step.text, linked), tuple(map(self.step, step.children))
        if step.kind is StepKind.CALL and (old := sole_link(step).target) in self._ontology.procedures:
            target = self._called_instead(old)
            # The words must not promise what the called procedure does not do.
            if target == old and self._is_bound_to_the_old(target):
                text = step.text
            new = with_link(new, 0, Link(target, sole_link(new).arguments))
        unread = tuple(self._reword(passage, linked) for passage in step.unread)
        return structs.replace(new, text=text, unread=unread, children=children)

    def procedure(self, procedure: Procedure) -> Procedure:
        """A first draft. A parameter that was replaced is no longer one."""
        kept = tuple(c for c in procedure.parameters if self.objects.get(c.name, c.name) == c.name)
        head = Procedure(parameters=kept, start=procedure.start, goal=procedure.goal)
        return structs.replace(
            self._relink(head),
            title=self._reword(procedure.title),
            purpose=self._reword(procedure.purpose),
            steps=tuple(map(self.step, procedure.steps)),
        )

    def _called_instead(self, name: str) -> str:
        """The procedure that is called the same but for its objects: safe_warm_loop for safe_cold_loop."""
        procedures = self._ontology.procedures
        old, titles = procedures[name], (" ".join(words(name)), procedures[name].title)
        wanted = [words(new) for title in titles if (new := self._reword(title)) != title]
        named = (
            other
            for new in set(self.objects.values()) - self.objects.keys()
            for other in self._ontology.procedures_mentioning(new)
            if words(other) in wanted or words(procedures[other].title) in wanted
        )
        return min((n for n in named if len(procedures[n].parameters) == len(old.parameters)), default=name)

    def _is_bound_to_the_old(self, name: str) -> bool:
        mentioning = self._ontology.procedures_mentioning
        return any(name in mentioning(old) for old, new in self.objects.items() if old != new)


class _Relinking(Substitution):
    """Unlike a renaming, it replaces parameters too."""

    def __init__(self, objects: Mapping[str, str]) -> None:
        super().__init__({})
        self._objects = objects

    def _rewrite(self, value: Any) -> Any:
        if isinstance(value, Quantified):
            bound = {variable.name for variable in value.variables}
            free = _Relinking({old: new for old, new in self._objects.items() if old not in bound})
            return structs.replace(value, body=free(value.body))
        return self._objects.get(value, value) if isinstance(value, str) else super()._rewrite(value)
