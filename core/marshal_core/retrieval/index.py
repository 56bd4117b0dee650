"""An ontology's procedures as a library of graphs, kept up to date edit by edit."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Any

from marshal_core.model.edits import Edit, Table
from marshal_core.model.errors import MarshalError
from marshal_core.model.nest import Graph, Match, Measures, Retrieval
from marshal_core.model.ontology import Ontology
from marshal_core.model.precedents import TaskMatch
from marshal_core.retrieval.arrays import fits, require_fit
from marshal_core.retrieval.library import SECONDS, Library
from marshal_core.retrieval.macfac import FILTER_SIZE, FirstStage, shortlist
from marshal_core.retrieval.nesting import ROOT, graph_of
from marshal_core.retrieval.tasks import TaskSearch, passages_of
from marshal_core.text.tagging.tagger import Tagger

# Edits to these change how the procedures that mention their key are worded or described.
_DESCRIBING: Collection[Table[str, Any]] = (
    Table.CATEGORIES,
    Table.INSTANCES,
    Table.PREDICATES,
    Table.ACTIONS,
    Table.PROCEDURES,
)


class ProcedureIndex:
    """The graphs of an ontology's procedures, and retrieval among them, worked out when needed.

    The ontology is read in place, so pass every later edit to `follow`.
    """

    def __init__(self, ontology: Ontology, tagger: Tagger | None = None) -> None:
        self.ontology, self.tagger = ontology, tagger
        self._graphs: dict[str, Graph] = {}
        self._library: Library | None = None
        self._stale = set(ontology.procedures)
        self._unindexed: set[str] = set()
        self._stage: FirstStage | None = None
        self._estimator: FirstStage | None = None
        self._unstaged: set[str] = set()
        self._tasks: TaskSearch | None = None

    def follow(self, edits: Sequence[Edit]) -> None:
        names = [edit.key for table in _DESCRIBING for edit in table.edits_in(edits)]
        names += [edit.key.name for edit in Table.NOTES.edits_in(edits)]
        self._stale.update(*map(self.ontology.procedures_mentioning, names))
        self._stale.update(edit.key for edit in Table.PROCEDURES.edits_in(edits))
        if Table.CATEGORIES.edits_in(edits):
            self._library = None

    def graphs(self) -> dict[str, Graph]:
        """The graph of every procedure that has a step. Copy the mapping to keep it."""
        for name in sorted(self._stale):
            procedure = self.ontology.procedures.get(name)
            graph = graph_of(self.ontology, name, procedure) if procedure else None
            if graph != self._graphs.pop(name, None):
                self._unindexed.add(name)
                self._unstaged.add(name)
                self._tasks = None
            if graph and len(graph.nodes) > 1:
                self._graphs[name] = graph
        self._stale.clear()
        return self._graphs

    def use(self, stage: FirstStage | None, estimator: FirstStage | None = None) -> None:
        """From now on match only what a first stage shortlists, and procedures that have changed since.

        Where time runs out before the search ends, those that the `estimator` rates highest are matched too.
        """
        self._stage, self._estimator = stage, estimator
        self._unstaged = self.graphs().keys() - set(stage.ids if stage else ())

    def retrieve(
        self, query: Graph, k: int, measures: Measures = Measures(), seconds: float | None = SECONDS
    ) -> Retrieval:
        """The k procedures most like the query, without those that are too large to match.

        Raises MarshalError if the query is that large.
        """
        require_fit(query)
        library = self._indexed(measures)
        shortlisted = (
            _shortlisted(self._stage, query, max(FILTER_SIZE, k)) | self._unstaged if self._stage else None
        )
        found = library.retrieve(query, k, among=shortlisted, seconds=seconds)
        matches = found.matches
        if self._estimator and not found.proven:
            with suppress(MarshalError):  # The estimator has a limit of its own.
                named = _shortlisted(self._estimator, query, k)
                more = library.retrieve(query, k, among=named, seconds=seconds).matches
                matches = _best([*matches, *more], k)
        whole = shortlisted is None or library.cases.keys() <= shortlisted | {query.id}
        return Retrieval(matches, found.proven and whole)

    def compare_by(self, tagger: Tagger | None) -> None:
        """From now on, go by this tagger's meanings, or by words alone."""
        self.tagger, self._library, self._tasks = tagger, None, None

    def sentences(self, names: Iterable[str]) -> Iterator[str]:
        """The texts of these procedures that are compared by their meaning."""
        for graph in filter(None, map(self.graphs().get, names)):
            yield from passages_of(graph)
            yield from (text for node in graph.nodes if node.id == ROOT for text in node.semantic.values())

    def search(self, task: str, k: int = 10) -> list[TaskMatch]:
        """The procedures that may do a task that is described in words, the likeliest first."""
        graphs = self.graphs()
        self._tasks = self._tasks or TaskSearch((graphs[name] for name in sorted(graphs)), self.tagger)
        return self._tasks.search(task, k)

    def _indexed(self, measures: Measures) -> Library:
        graphs = self.graphs()
        if self._library is None or self._library.measures != measures:
            self._library = Library((), dict(self.ontology.categories), measures, self.tagger)
            self._unindexed = set(graphs)
        if names := sorted(self._unindexed):
            self._library.update([graphs[n] for n in names if n in graphs and fits(graphs[n])], names)
            self._unindexed.clear()
        return self._library


def _shortlisted(stage: FirstStage, query: Graph, size: int) -> set[str]:
    return {name for name, _ in shortlist(stage, query, size)}


def _best(matches: Iterable[Match], k: int) -> tuple[Match, ...]:
    """Each case once, by the better of its mappings."""
    by_case = {match.case: match for match in sorted(matches, key=lambda match: match.similarity)}
    return tuple(sorted(by_case.values(), key=lambda match: (-match.similarity, match.case))[:k])
