"""Every instance of one state of an ontology, described by its traits."""

from __future__ import annotations

from bisect import bisect_left

from marshal_core.analogy.sage import Role
from marshal_core.curation.embedded import EmbeddedMeasure
from marshal_core.curation.evidence.arrays import incidence, ints
from marshal_core.curation.evidence.hints import expected_traits
from marshal_core.curation.evidence.lattice import Lattice
from marshal_core.curation.evidence.mentions import Mentions
from marshal_core.curation.evidence.traits import Observer, Vocabulary
from marshal_core.model.names import words
from marshal_core.model.ontology import Ontology
from marshal_core.model.similarity import Embedding


class Census:
    """Rows are in an order that puts like descriptions together, and owes nothing to their categories."""

    def __init__(self, ontology: Ontology, embedding: Embedding | None = None) -> None:
        self.ontology = ontology
        self.vocabulary = Vocabulary()
        self.observer = Observer(ontology, self.vocabulary, Mentions(ontology))
        self._order = sorted(_sort_key(self.observer, name) for name in ontology.instances)
        self.names = [name for _, _, name in self._order]
        self.rows = {name: row for row, name in enumerate(self.names)}
        self.lattice = Lattice(ontology, self.names)
        self.categorised = self.lattice.labels.sum(axis=1) > 0

        described = [list(self.observer.traits(name)) for name in self.names]
        self.expected = expected_traits(self.observer, self.lattice)
        self.vocabulary.closed = True
        self.views = ints(self.vocabulary.views)
        self.traits = incidence(described, len(self.views))
        self.embedded = EmbeddedMeasure(ontology, self.names, embedding) if embedding else None

    def place(self, observer: Observer, name: str) -> int:
        """The row that an instance would have, as the observer sees it."""
        return bisect_left(self._order, _sort_key(observer, name))


def _sort_key(observer: Observer, name: str) -> tuple[list[Role], list[str], str]:
    roles = [role for role, _ in observer.surroundings(name).roles]
    return roles, [word for word in reversed(words(name)) if not word.isdigit()], name
