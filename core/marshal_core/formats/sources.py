"""What a workspace needs of its files, whichever language they are in."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import Protocol

from marshal_core.model.names import Kind, Ref
from marshal_core.model.ontology import Ontology

PDDL_SUFFIXES = (".pddl", ".hddl")
RDF_SUFFIXES = (".ttl", ".nt", ".rdf", ".owl", ".jsonld", ".owx", ".ofn", ".omn", ".obo")


class Sources(Protocol):
    """Files of one language, and the ontology that they alone hold. None of this is ever altered."""

    files: dict[Path, bytes]
    ontology: Ontology
    warnings: list[str]

    @property
    def iris(self) -> Mapping[Ref, str]:
        """What identifies each name, where its spelling depends on which files are open."""

    def name_of(self, kind: Kind, iri: str) -> str | None: ...

    def home(self, ref: Ref | None) -> Path:
        """The file that declares a name, or else the one that holds most of its kind. None is any fact."""

    def counts(self, ontology: Ontology) -> dict[str, int]:
        """Facts, numeric values and timed literals, as the language tells them apart."""
