"""Names in a procedure that the ontology lacks. Each problem is the rest of a sentence: "uses ..."."""

from __future__ import annotations

import re
from collections.abc import Container, Iterable, Iterator

from marshal_core.model.formulas import Atom, Member, Quantified, Term, is_variable, walk
from marshal_core.model.ontology import Ontology
from marshal_core.model.procedures import Step
from marshal_core.simulation.state import UNDEFINED
from marshal_core.simulation.world import World
from marshal_core.text.wording import term_text

_NOT_PLAIN_WORDS = re.compile(r"\?\S+|[^\s_]*_\S*")


def lost_names(world: World, condition: Term) -> Iterator[str]:
    ontology = world.ontology
    for part in walk(condition):
        match part:
            case Atom(predicate) if not world.knows(predicate):
                yield _no_such("predicate", predicate)
            case Member(category):
                yield from lost_categories(ontology, [category])
            case Quantified(_, variables):
                yield from lost_categories(ontology, (c for each in variables for c in each.categories))
            case str() if not (part in ontology.instances or part in ("", UNDEFINED) or is_variable(part)):
                yield _no_such("instance", part)


def lost_categories(ontology: Ontology, categories: Iterable[str]) -> Iterator[str]:
    return (_no_such("category", name) for name in categories if name not in ontology.categories)


def lost_helpers(ontology: Ontology, step: Step, parameters: Container[str]) -> Iterator[str]:
    """An actor or a tool may be plain words, but "ratchet_4" and "?pump" can only have been links."""
    for name in (step.actor, *step.tools):
        known = not name or name in ontology.instances or name in parameters
        if not known and _NOT_PLAIN_WORDS.fullmatch(name):
            yield no_such_argument(ontology, name)


def no_such_argument(ontology: Ontology, name: str) -> str:
    if is_variable(name):
        return f"uses {term_text(ontology, name)}, but the procedure has no such parameter"
    return _no_such("instance", name)


def _no_such(kind: str, name: str) -> str:
    return f"uses “{name}”, but there is no such {kind}"
