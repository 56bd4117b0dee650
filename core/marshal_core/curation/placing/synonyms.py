"""Categories whose labels differ and mean the same."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence

from marshal_core.model.advice import TermText
from marshal_core.model.findings import Finding
from marshal_core.curation.placing.features import Taxonomy
from marshal_core.model.ontology import Ontology

NEARLY = 0.8  # the least cosine of two labels that are compared at all


def namesakes(taxonomy: Taxonomy, texts: Sequence[TermText]) -> list[str | None]:
    return [None for _ in texts]


def synonym_findings(ontology: Ontology, taxonomy: Taxonomy, concern: Collection[str]) -> Iterator[Finding]:
    yield from ()
