"""Structure-mapping as a measure, with SAGE for its groups."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from marshal_core.analogy.descriptions import Descriptions, describe, joined
from marshal_core.analogy.expressions import Case
from marshal_core.analogy.mapping import StructureSimilarity, scores
from marshal_core.analogy.sage import Generalisation, generalise, sketch
from marshal_core.model.ontology import Ontology
from marshal_core.model.similarity import Rows, Scores


class StructureMeasure(StructureSimilarity):
    def __init__(self, ontology: Ontology, names: Sequence[str]) -> None:
        super().__init__(ontology, names)
        self._ontology, self._names = ontology, names
        self._rows = {name: row for row, name in enumerate(names)}

    def generalise(self, rows: Rows) -> Generalisation:
        return generalise(self._ontology, [self._names[row] for row in rows.tolist()])

    def fit(self, group: Generalisation, rows: Rows) -> Scores:
        fits = scores(group.description().arrays, self._sketches, np.zeros_like(rows), rows)
        for place in np.flatnonzero(np.isin(rows, [self._rows[name] for name in group.members])):
            rest = group.description(without=self._names[rows[place]]).arrays
            fits[place] = scores(rest, self._sketches, np.zeros(1, np.intp), rows[place : place + 1])[0]
        return fits

    def likeness(self, group: Generalisation, others: Sequence[Generalisation]) -> Scores:
        targets, rows = joined([other.description().arrays for other in others]), np.arange(len(others))
        return scores(group.description().arrays, targets, np.zeros_like(rows), rows)

    @cached_property
    def _sketches(self) -> Descriptions:
        """A generalisation holds only a sketch of a hub, so only a sketch can fit it."""
        return describe(Case(sketch(name, self._ontology.facts_about(name)), name) for name in self._names)
