"""A workspace's procedures indexed for retrieval, which a large library keeps from one run to the next."""

from __future__ import annotations

from collections import UserDict
from typing import TYPE_CHECKING, Any

from marshal_core.model.nest import Graph, Measures
from marshal_core.model.ontology import Ontology
from marshal_core.retrieval.arrays import fits
from marshal_core.retrieval.library import Library
from marshal_core.retrieval.nesting import graph_of
from marshal_core.text.object_cache import ObjectCache
from marshal_core.workspace.fingerprints import Fingerprints
from marshal_core.workspace.parse_cache import FEWEST
from marshal_core.workspace.stores import collector_paused
from marshal_core.workspace.workspace import Workspace

if TYPE_CHECKING:
    from marshal_core.text.tagging.tagger import Tagger

_MOST_STALE = 50  # Fewer are indexed again sooner than the index is written.


class _Graphs(UserDict[str, Graph]):
    """The graphs of an ontology's procedures. One that is listed as None is made when it is asked for."""

    data: dict[str, Any]

    def __init__(self, ontology: Ontology) -> None:
        super().__init__()
        self._ontology = ontology

    def __getitem__(self, name: str) -> Graph:
        if self.data[name] is None:
            self.data[name] = graph_of(self._ontology, name, self._ontology.procedures[name])
        graph: Graph = self.data[name]
        return graph


def indexed_library(workspace: Workspace, measures: Measures, tagger: Tagger | None) -> Library:
    """The library of a workspace that has not been edited, less the procedures too large to match."""
    ontology, now = workspace.ontology, Fingerprints(workspace)
    is_large, by_meaning = len(ontology.procedures) >= FEWEST, bool(tagger and tagger.encoder)
    cache = ObjectCache("libraries", (workspace.folder, measures.words), (now.ontology, measures, by_meaning))
    graphs = _Graphs(ontology)
    with collector_paused():
        kept = cache.get([graphs, tagger]) if is_large else None
        library: Library = kept[0] if kept else Library((), ontology.categories, measures, tagger)
        # What each procedure's graph was made from.
        made_from: dict[str, dict[str, str]] = kept[1] if kept else {}
        graphs.data = dict.fromkeys(library.indexed())
        stale = [name for name in ontology.procedures if not now.hold(made_from.get(name))]
        gone = made_from.keys() - ontology.procedures.keys()
        fresh = (graph_of(ontology, name, ontology.procedures[name]) for name in sorted(stale))
        library.update(filter(fits, fresh), [*stale, *gone])
        if is_large and len(stale) + len(gone) > _MOST_STALE:
            made_from = {name: made_from[name] for name in made_from.keys() - gone}
            made_from |= {name: now.of(name) for name in stale}
            cache.put((library, made_from), [library.cases, tagger])
    return library
