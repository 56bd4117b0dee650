"""The paper's three tasks on an ontology, by any of its similarities."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from typing import Any

import numpy as np

from marshal_core.analogy.explain import usual_roles
from marshal_core.analogy.sage import SAMPLE, lot
from marshal_core.curation.embedded import EmbeddedMeasure
from marshal_core.curation.paper.anomalies import oddities
from marshal_core.curation.paper.classification import NEIGHBOURS, suggestion
from marshal_core.curation.paper.induction import Cluster, descendants, induce
from marshal_core.curation.paper.measure import Measure, Portfolio
from marshal_core.curation.paper.retrieval import SHORTLIST, Retriever
from marshal_core.curation.paper.structure import StructureMeasure
from marshal_core.curation.paper.vectors import VectorMeasure, argument_vector, predicate_vector
from marshal_core.model.advice import Method, Proposal, Scored, Suggestion
from marshal_core.model.facts import Fact
from marshal_core.model.names import legal_name, unused, words
from marshal_core.model.ontology import Ontology
from marshal_core.model.similarity import Embedding


class PaperCurator:
    """Indexes the ontology as it is now. After an edit, `suggest` is right at once for the edited instance;
    everything else needs a new curator. `Method.GNN` needs an `embedding`.
    """

    def __init__(
        self,
        ontology: Ontology,
        method: Method,
        shortlist: int = SHORTLIST,
        embedding: Embedding | None = None,
    ) -> None:
        if method.weighs_evidence or method.trained != bool(embedding):
            raise ValueError(f"{method} is not one of the paper's methods")
        self.ontology = ontology
        self.names = sorted(ontology.instances, key=lot)
        self.rows = {name: row for row, name in enumerate(self.names)}
        self.members = {
            category: np.array(sorted(self.rows[name] for name in ontology.members(category)))
            for category in sorted(ontology.categories)
            if ontology.members(category)
        }
        encoding = predicate_vector if method is Method.PREDICATE else argument_vector
        vectors = VectorMeasure(ontology, self.names, encoding)
        self.measure: Measure[Any] = vectors
        if embedding:
            self.measure = EmbeddedMeasure(ontology, self.names, embedding)
        elif method is Method.STRUCTURE:
            self.measure = StructureMeasure(ontology, self.names)
        elif method is Method.PORTFOLIO:
            self.measure = Portfolio(vectors, StructureMeasure(ontology, self.names))
        filed = np.flatnonzero([bool(ontology.instances[name]) for name in self.names])
        self._retriever = Retriever(vectors, self.measure, filed, shortlist)

    def neighbours(
        self, name: str, facts: Collection[Fact] | None = None, k: int = NEIGHBOURS
    ) -> list[Scored]:
        """The most similar other instances that have a category."""
        facts = self.ontology.facts_about(name) if facts is None else facts
        rows, scores = self._retriever.nearest(name, facts, k, self.rows.get(name))
        found = (Scored(self.names[row], score) for row, score in zip(rows, scores.tolist(), strict=True))
        return [neighbour for neighbour in found if neighbour.name in self.ontology.instances]

    def suggest(self, name: str, facts: Collection[Fact] | None = None) -> Suggestion:
        """Categories for an instance, ignoring its own. With `facts`, it need not exist yet."""
        return suggestion(self.ontology, name, self.neighbours(name, facts))

    def classify(self, names: Iterable[str]) -> list[Suggestion]:
        return [self.suggest(name) for name in names]

    def anomalies(self, *, must_fit_elsewhere: bool = True) -> list[tuple[str, str, float]]:
        """Each odd instance, the category that it is odd in, and a confidence, the surest first.

        The confidence rises from 0.5 with how much better it fits elsewhere, and is 0.25 if it does not.
        """
        found = [
            (self.names[odd.row], odd.category, odd.confidence)
            for odd in oddities(self.measure, self.members, self._is_rival)
            if odd.fits_elsewhere or not must_fit_elsewhere
        ]
        return sorted(found, key=lambda anomaly: (-anomaly[2], anomaly))

    def hierarchy(self) -> list[Proposal]:
        """A whole hierarchy over the categories that have members, ignoring the one that they are in."""
        names = dict(enumerate(self.members))
        taken = {name.lower() for name in self.ontology.categories}
        proposals = []
        for cluster in induce(self.measure, list(self.members.values())):
            leaves = [names[leaf.number] for leaf in descendants([cluster]) if not leaf.children]
            names[cluster.number] = _unused_name(leaves, taken)
            taken.add(names[cluster.number].lower())
            members = tuple(sorted(names[child.number] for child in cluster.children))
            proposals.append(
                Proposal(names[cluster.number], members, cluster.similarity, self._shared(cluster))
            )
        return proposals

    def _is_rival(self, row: int, category: str) -> bool:
        """A category above or below its own is only vaguer or sharper."""
        supers = self.ontology.supers
        own = self.ontology.instances[self.names[row]]
        return not any(category in supers(home) or home in supers(category) for home in own)

    def _shared(self, cluster: Cluster) -> tuple[str, ...]:
        """The roles that most instances under the cluster play."""
        names = [self.names[row] for row in cluster.rows]
        usual = usual_roles(self.ontology, names, SAMPLE)
        common = (pattern for pattern, times in usual.items() if 2 * times > min(len(names), SAMPLE))
        return tuple(map(str, sorted(common, key=lambda pattern: (-usual[pattern], pattern))[:4]))


def _unused_name(leaves: Sequence[str], taken: Collection[str]) -> str:
    """After the word that most of the categories share, or else after the first of them."""
    uses = Counter(word for leaf in leaves for word in set(words(leaf)) if len(word) > 2 and word.isalpha())
    word = min(uses, key=lambda word: (-uses[word], word), default="")
    stem = legal_name(f"{word if uses[word] >= max(2, len(leaves) / 2) else min(leaves)}_group")
    return unused(stem, taken)
