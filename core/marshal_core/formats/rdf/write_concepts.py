"""Changing the tree of a SKOS thesaurus, with the links that its file uses."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from functools import cached_property

from marshal_core.formats.rdf.graph import BROADER, CONCEPT, NARROWER, TYPE
from marshal_core.formats.rdf.revision import Revision
from marshal_core.formats.rdf.triples import SKOS

_IN_SCHEME, _TOP_OF, _HAS_TOP = (f"{SKOS}{link}" for link in ("inScheme", "topConceptOf", "hasTopConcept"))


class ConceptWriter:
    """Writes concepts and their places. `concepts` are the old ones under their new IRIs, and the new."""

    def __init__(self, revision: Revision) -> None:
        self._revision = revision
        self.concepts = {revision.moves.get(iri, iri) for iri in revision.sources.concepts}
        self._schemes: dict[str, list[str]] = {}

    def declare(self, iri: str, kin: Sequence[str]) -> None:
        """Make a concept, in the scheme that most of its kin are in."""
        graph = self._revision.sources.graph
        schemes = Counter(
            s for other in kin for link in (_IN_SCHEME, _TOP_OF) for s in graph.named(other, link)
        )
        self._schemes[iri] = [scheme for scheme, _ in schemes.most_common(1)]
        self._revision.add((iri, TYPE, CONCEPT))
        if self._uses[_IN_SCHEME]:
            self._revision.add(*((iri, _IN_SCHEME, scheme) for scheme in self._schemes[iri]))
        self.concepts.add(iri)

    def link(self, child: str, parent: str) -> None:
        """In each direction that the thesaurus usually states."""
        up, down = self._uses[BROADER], self._uses[NARROWER]
        if 2 * up >= down:
            self._revision.add((child, BROADER, parent))
        if 2 * down > up:
            self._revision.add((parent, NARROWER, child))

    def unlink(self, child: str, parent: str) -> None:
        links = ((child, BROADER, parent), (parent, NARROWER, child))
        self._revision.remove(t for t in links if t[2] in self._revision.values(t[0], t[1]))

    def mark_top(self, iri: str, is_top: bool) -> None:
        """Say that a concept has come to the top of its schemes, or left it, if the thesaurus says such."""
        revision = self._revision
        if not is_top:
            revision.remove((iri, _TOP_OF, scheme) for scheme in revision.values(iri, _TOP_OF))
            revision.remove(triple for triple in revision.referrers(iri) if triple[1] == _HAS_TOP)
            return
        for scheme in self._schemes.get(iri) or revision.graph.named(iri, _IN_SCHEME):
            revision.add(*(t for t in ((iri, _TOP_OF, scheme), (scheme, _HAS_TOP, iri)) if self._uses[t[1]]))

    @cached_property
    def _uses(self) -> Counter[str]:
        return Counter(link for _, link, _ in self._revision.sources.triples)
