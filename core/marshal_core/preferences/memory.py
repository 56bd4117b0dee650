"""Stored preferences: the changes that record them, and the order that they give to later offers."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from marshal_core.model.draft import Change, Draft
from marshal_core.model.edits import Table
from marshal_core.model.names import Kind, Ref, words
from marshal_core.model.ontology import Ontology
from marshal_core.model.procedures import outline, targets_of
from marshal_core.model.records import Matter, Preference, Stamp
from marshal_core.preferences.inference import Belief, CaseBase, PairChoice

# Problems remembered for each matter.
CAPACITY = 500


class Prefer(Change, frozen=True):
    """Record pairs of a better solution and a worse one, in place of any word to the contrary."""

    matter: Matter
    problem: Ref
    pairs: tuple[tuple[str, str], ...]
    stamp: Stamp

    def apply(self, draft: Draft) -> None:
        ontology = draft.ontology
        for better, worse in self.pairs:
            if better != worse:
                draft.put(Table.PREFERENCES, Preference(self.matter, self.problem, worse, better), None)
                draft.put(Table.PREFERENCES, Preference(self.matter, self.problem, better, worse), self.stamp)
        if len(ontology.preferences) > CAPACITY:
            gone = {
                (self.matter, problem)
                for problem in _case_base(ontology, self.matter).store(self.problem, ())
            }
            Forget(tuple(known for known in ontology.preferences if known[:2] in gone)).apply(draft)

    def retraction(self) -> Forget:
        """The change that forgets these preferences."""
        return Forget(tuple(Preference(self.matter, self.problem, *pair) for pair in self.pairs))


class Forget(Change, frozen=True):
    """Remove stored preferences."""

    preferences: tuple[Preference, ...]

    def apply(self, draft: Draft) -> None:
        for preference in self.preferences:
            draft.put(Table.PREFERENCES, preference, None)


class RankedSolution(NamedTuple):
    """A solution, with the number of like problems that it was chosen for."""

    solution: str
    times: int


def chosen(matter: Matter, problem: Ref, choice: str, offered: Sequence[str], stamp: Stamp) -> Prefer:
    """The preference for a choice over those offered above it. Those below may not have been read."""
    passed = offered[: offered.index(choice)] if choice in offered else offered
    return Prefer(matter, problem, tuple((choice, other) for other in passed[:3]), stamp)


def reordered(
    ontology: Ontology, matter: Matter, problem: Ref, offered: Iterable[str]
) -> list[RankedSolution]:
    """The solutions by their plausibility, given their order and what was chosen for the nearest problems."""
    solutions, base = list(dict.fromkeys(offered)), _case_base(ontology, matter)
    near = [other for other, weight in base.nearest(problem) if weight > 0.05]
    if not (near and solutions):
        return [RankedSolution(solution, 0) for solution in solutions]
    belief = Belief(solutions, lambda a, b: float(a != b), base.retrieve(problem))
    belief.logs -= 0.3 * np.log1p(np.arange(len(solutions)))[:, None]
    ranked = (solutions[place] for place in np.argsort(-belief.posterior().sum(axis=1), kind="stable"))
    return [
        RankedSolution(s, sum(any(c.better == s for c in base.cases[other]) for other in near))
        for s in ranked
    ]


def _case_base(ontology: Ontology, matter: Matter) -> CaseBase[Ref, str]:
    @cache
    def marks(problem: Ref) -> frozenset[object]:
        if problem.kind is Kind.PROCEDURE and (procedure := ontology.procedures.get(problem.name)):
            steps = (
                m for _, step in outline(procedure.steps) for m in targets_of(step) or [words(step.text)[:1]]
            )
            return frozenset([*words(procedure.title), *steps])
        roles = (
            (fact.predicate, fact.args.index(problem.name)) for fact in ontology.facts_about(problem.name)
        )
        return frozenset([*words(problem.name), *roles])

    def distance(a: Ref, b: Ref) -> float:
        return 0 if a == b else 1 - len(marks(a) & marks(b)) / max(len(marks(a) | marks(b)), 1)

    base = CaseBase[Ref, str](distance, CAPACITY)
    for preference in sorted(
        ontology.preferences, key=lambda known: (ontology.preferences[known].order, known)
    ):
        if preference.matter is matter:
            base.cases.setdefault(preference.problem, []).append(PairChoice(*preference[2:]))
    return base
