"""The ways in which a need could have been broken, whether or not anybody took them."""

from __future__ import annotations

import random
from collections import Counter
from functools import cached_property

from marshal_core.authoring.drift.circumstances import Survey, revisited
from marshal_core.authoring.drift.explanations import Symptom
from marshal_core.model.formulas import Compound, Formula, conjuncts, denial
from marshal_core.simulation.options import solutions
from marshal_core.simulation.state import TooMuch

MOST_MOMENTS, MOST_EACH, MOST_TRIES = 60, 6, 4_000


class Openings:
    """A sample of the arguments that met all of an action's needs but this one, at the times it was done.

    If the need were simply gone, people would break it in all of these ways. A context that holds in all of
    them only restates that the need is unmet.
    """

    def __init__(self, symptom: Symptom, need: Formula) -> None:
        self._symptom, self._need = symptom, need

    def share(self, context: Formula) -> float:
        """Of the openings, those in the context. It is never 0."""
        weights, total = self._weights
        within = total - weights[denial(context)] if isinstance(context, Compound) else weights[context]
        return (max(within, 0) + 1) / (total + 1)

    @cached_property
    def _weights(self) -> tuple[Counter[Formula], int]:
        world, name = self._symptom.world, self._symptom.action
        action, survey = world.ontology.actions[name], Survey(world, name)
        others = (part for part in conjuncts(action.precondition) if part != self._need)
        condition = Compound("and", (*others, denial(self._need)))
        weights, total, draw = Counter[Formula](), 0, random.Random(0)
        attempts = self._symptom.attempts
        for _, state in revisited(world, draw.sample(attempts, min(len(attempts), MOST_MOMENTS))):
            try:
                ways = list(solutions(state, action.parameters, condition, {}, tries=MOST_TRIES))
            except TooMuch:
                continue
            ways.sort(key=lambda way: [str(way[p.name]) for p in action.parameters])
            for way in draw.choices(ways, k=MOST_EACH) if ways else ():
                weights.update(survey.look(state, way)[0])
                total += 1
        return weights, total
