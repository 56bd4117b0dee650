"""How an unknown word is used, structure-mapped against the known terms that could stand in its place."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from marshal_core.analogy.descriptions import AnalogyCase, Expression, describe
from marshal_core.analogy.mapping import scores
from marshal_core.authoring.reading.readings import Unknown
from marshal_core.model.formulas import Atom, is_variable
from marshal_core.model.procedures import Place
from marshal_core.simulation.conditions import guards
from marshal_core.simulation.state import MOST_TRIES, State

# No name has a space, so this stands for nothing else.
_WORD = "the word"


class Use(NamedTuple):
    """One occurrence of an unknown word, and the world before its step."""

    place: Place
    word: Unknown
    state: State


def likeness(uses: Sequence[Use], names: Sequence[str]) -> dict[str, float]:
    """From 0 to 1, how far each known instance is what the word's steps take the word to be.

    The word is described by the facts that its steps need of it, and an instance by those that it has, at
    the same steps, in the same relations.
    """
    needs = [(number, use, need) for number, use in enumerate(uses) for need in _needs(use)]
    if not needs or not names:
        return dict.fromkeys(names, 0.0)
    word = AnalogyCase(
        [s for number, _, need in needs for s in _statements(number, need, need.terms, _WORD)], _WORD
    )
    known = (
        AnalogyCase([s for number, use, need in needs for s in _had(number, use, need, name)], name)
        for name in names
    )
    rows = np.arange(len(names))
    found = scores(describe([word]), describe(known), np.zeros_like(rows), rows)
    return dict(zip(names, found.tolist(), strict=True))


def _needs(use: Use) -> Iterator[Atom]:
    """With the word and the step's other arguments put in. What the step leaves open stays a variable."""
    word = use.word
    if word.slot is not None:
        action = use.state.world.ontology.actions[word.action]
        pairs = zip(action.parameters, word.arguments, strict=True)
        said = {p.name: argument for p, argument in pairs if argument and not is_variable(argument)}
        said[own := action.parameters[word.slot].name] = _WORD
        for guard in guards(action.precondition):
            if guard.plain and own in guard.variables:
                yield Atom(
                    guard.plain.predicate, tuple(said.get(str(term), term) for term in guard.plain.terms)
                )


def _had(number: int, use: Use, need: Atom, name: str) -> Iterator[Expression]:
    use.state.tries = MOST_TRIES * 10
    exact = tuple(
        name if t == _WORD else t if isinstance(t, str) and not is_variable(t) else None for t in need.terms
    )
    loose = tuple(name if term == _WORD else None for term in need.terms)
    rows = use.state.matching(need.predicate, exact) or use.state.matching(need.predicate, loose)
    for row in sorted(rows, key=str)[:1]:
        yield from _statements(number, need, row, name)


def _statements(number: int, need: Atom, args: Sequence[object], focus: str) -> Iterator[Expression]:
    """The relation, and the same again with its partners named: a synonym has the very same ones."""
    yield Expression(f"{number} {need.predicate}", tuple(map(str, args)))
    partners = [
        arg for arg, term in zip(args, need.terms, strict=True) if term != _WORD and not is_variable(term)
    ]
    if partners:
        yield Expression(f"{number} {need.predicate} {partners}", (focus,))
