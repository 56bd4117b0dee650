"""Which RDF sources are the team's own, and so are edited in place."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from enum import StrEnum
from itertools import islice
from pathlib import Path
from urllib.parse import urlsplit

import pyoxigraph as ox

from marshal_core.formats.rdf.graph import TYPE
from marshal_core.formats.rdf.owl_syntaxes import owl_syntax
from marshal_core.formats.rdf.sources import RdfSources
from marshal_core.formats.rdf.triples import OWL, decoded, is_blank, syntax_of
from marshal_core.model.names import Kind
from marshal_core.model.records import Editing

_EDITED_IN_PLACE = (ox.RdfFormat.TURTLE, ox.RdfFormat.N_TRIPLES, ox.RdfFormat.RDF_XML)
_PUBLISHED = ("license", "licence", "rights", "publisher")
_SAMPLE = 100  # terms, which show whose a file is


class Protection(StrEnum):
    """Why a source is left as it is, as the end of a sentence about it."""

    SYNTAX = "is in a syntax that Marshal does not edit"
    READ_ONLY = "is read-only"
    CHOSEN = "is marked as protected"
    IMPORTED = "is imported"
    VENDOR = "looks like another team's schema"

    @property
    def can_be_lifted(self) -> bool:
        return self not in (Protection.SYNTAX, Protection.READ_ONLY)


def protections(sources: RdfSources, choices: Mapping[Path, Editing]) -> dict[Path, Protection]:
    """The sources that are not edited. `choices` are what the user has said of some."""
    headers = {
        path: [s for s in subjects if f"{OWL}Ontology" in sources.graph.about[s].get(TYPE, ())]
        for path, subjects in sources.subjects.items()
        if len(sources.files) > 1
    }
    found = dict.fromkeys(_vendors(sources, headers), Protection.VENDOR)
    found |= dict.fromkeys(sources.imported | _imported(sources, headers), Protection.IMPORTED)
    found = {path: why for path, why in found.items() if path not in choices}
    found |= {path: Protection.CHOSEN for path, choice in choices.items() if choice is Editing.PROTECTED}
    for path, data in sources.files.items():
        text = decoded(path, data)[0].removeprefix("\ufeff")
        if owl_syntax(path, text) or syntax_of(path, text) not in _EDITED_IN_PLACE:
            found[path] = Protection.SYNTAX
        elif path.exists() and not path.stat().st_mode & 0o222:
            found[path] = Protection.READ_ONLY
    return found


def _imported(sources: RdfSources, headers: Mapping[Path, list[str]]) -> set[Path]:
    """Those that another file imports, by their own IRI or their version's, and do not import in turn."""
    named = sources.graph.named
    iris = {
        path: {i.rstrip("#/") for s in own for i in (s, *named(s, f"{OWL}versionIRI"))}
        for path, own in headers.items()
    }
    wanted = {
        path: {i.rstrip("#/") for s in own for i in named(s, f"{OWL}imports")}
        for path, own in headers.items()
    }
    return {a for a in iris for b in wanted if iris[a] & wanted[b] and not iris[b] & wanted[a]}


def _vendors(sources: RdfSources, headers: Mapping[Path, list[str]]) -> list[Path]:
    """The schemas beside data that are published under a licence, or by another host than the data."""
    classes, instances = sources.names[Kind.CATEGORY], sources.names[Kind.INSTANCE]
    own = {path: sources.subjects[path] & instances.keys() for path in headers}
    schemas = [path for path in headers if len(sources.subjects[path] & classes.keys()) > len(own[path])]
    data = own.keys() - {*schemas, *sources.imported}
    hosts = {_host(own[path]) for path in data if own[path]}

    def is_published(path: Path) -> bool:
        return any(p.lower().endswith(_PUBLISHED) for s in headers[path] for p in sources.graph.about[s])

    return [
        p
        for p in schemas
        if hosts and (is_published(p) or _host(sources.subjects[p] & classes.keys()) not in hosts)
    ]


def _host(iris: set[str]) -> str:
    """The domain that most of the IRIs are in: "example.org" for "http://data.example.org/p1"."""
    named = islice((iri for iri in sorted(iris) if not is_blank(iri)), _SAMPLE)
    hosts = Counter(".".join(urlsplit(iri).netloc.split(".")[-2:]) for iri in named)
    return max(hosts, key=hosts.__getitem__, default="")
