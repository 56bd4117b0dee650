"""Semantic graphs as tables of whole numbers (Hoffmann and Bergmann, 4.1).

Types, attributes and words are hashed, so there is no vocabulary and nothing is ever unknown.
"""

from __future__ import annotations

import math
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property, lru_cache
from typing import Any
from zlib import crc32

import numpy as np
import torch
from torch import Tensor

from marshal_core.model.nest import Description, Graph, Measures, Taxonomy
from marshal_core.neural.ragged import Ragged, distinct, pick
from marshal_core.retrieval.arrays import DistinctDescriptions
from marshal_core.retrieval.folding import folded
from marshal_core.retrieval.measures import MeasureContext, Typed, stems, vectors
from marshal_core.text.tagging.tagger import Tagger

# What an entry of a description holds, as `Knowledge.reading` names it. The first three are composite.
KINDS = ("map", "list", "set", "string", "exact", "number", "timestamp")
FIRST_ATOM = 3
# What a token says of an entry: that it is there, its whole value, a word of it, a term of the taxonomy
# at or above it, or the range that it falls in. A sentence has no such terms, and has in their place the
# strongest dimensions of its vector, which two sentences share as far as they mean the same.
FORMS = PRESENCE, VALUE, WORD, ANCESTOR, RANGE = range(5)
_STRONGEST = 16
# Fractions are kept in millionths.
UNIT = 1_000_000
_YEAR = 365.25 * 86_400
_EPOCH = datetime(2020, 1, 1, tzinfo=UTC).timestamp()


@dataclass(frozen=True)
class GraphBatch:
    """Some graphs with their distinct descriptions, each a tree of entries that hold tokens."""

    nodes: Ragged  # by graph: type, description, name
    edges: Ragged  # by graph: type, description, source, target (both counted within the graph)
    entries: Ragged  # by description: kind, parent (counted within it; -1 at the root), amount
    tokens: Ragged  # by description: token, entry, form, group, the entry's share, tokens of this form in it

    def __len__(self) -> int:
        return len(self.nodes)

    @cached_property
    def ends(self) -> tuple[Tensor, Tensor]:
        """Each edge's source and target, counted over all the nodes."""
        first = pick(self.nodes.starts, self.edges.owners)
        return self.edges.columns[2] + first, self.edges.columns[3] + first

    @property
    def sizes(self) -> Tensor:
        """Nodes and edges together: what a query's similarity is divided by."""
        return (self.nodes.sizes + self.edges.sizes).clamp(min=1)

    def take(self, places: Iterable[int] | Tensor) -> GraphBatch:
        """These graphs, which may repeat, with only the descriptions that they use, each once."""
        chosen = torch.as_tensor(places, dtype=torch.int64, device=self.nodes.sizes.device)
        nodes, edges = self.nodes.take(chosen), self.edges.take(chosen)
        used, numbers = distinct(torch.cat([nodes.columns[1], edges.columns[1]]))
        nodes.columns[1], edges.columns[1] = torch.split(numbers, [len(nodes.owners), len(edges.owners)])
        return GraphBatch(nodes, edges, self.entries.take(used), self.tokens.take(used))

    def to(self, device: torch.device) -> GraphBatch:
        return GraphBatch(
            *(table.to(device) for table in (self.nodes, self.edges, self.entries, self.tokens))
        )


class GraphEncoder:
    """A function from graphs to a batch, which reads descriptions as the measures do."""

    def __init__(
        self, taxonomy: Taxonomy | None = None, measures: Measures = Measures(), tagger: Tagger | None = None
    ) -> None:
        self._words = measures.words
        self._context = MeasureContext(measures.rules, taxonomy or {}, {}, None if measures.words else tagger)

    def __call__(self, graphs: Sequence[Graph]) -> GraphBatch:
        described = DistinctDescriptions()
        nodes: list[int] = []
        edges: list[int] = []
        graphs = graphs if self._words else folded(graphs, self._context.tagger)
        for graph in graphs:
            places = {node.id: place for place, node in enumerate(graph.nodes)}
            for node in graph.nodes:
                name = _hash(f"{node.type} {node.semantic.get('name', '')}")
                nodes += _hash(node.type), described(node.type, node.semantic), name
            for edge in graph.edges:
                number = described(edge.type, edge.semantic)
                edges += _hash(edge.type), number, places[edge.source], places[edge.target]
        trees = _Trees(self._context, self._strongest(described.typed))
        for kind, description in described.typed:
            trees.add(kind, description)
        return GraphBatch(
            _table(nodes, 3, [len(graph.nodes) for graph in graphs]),
            _table(edges, 4, [len(graph.edges) for graph in graphs]),
            *trees.tables(),
        )

    def _strongest(self, typed: Typed) -> dict[str, list[str]]:
        """The largest dimensions, with their signs, of each sentence that is compared by meaning."""
        tagger = self._context.tagger
        texts = [
            value
            for kind, description in typed
            for key, value in description.items()
            if isinstance(value, str) and self._context.tagger_for(f"{kind}.{key}")
        ]
        if not (tagger and texts):
            return {}
        found = vectors(tagger, texts)
        rows = np.argpartition(np.hstack([-found, found]), _STRONGEST, axis=1)[:, :_STRONGEST]
        return dict(zip(texts, rows.astype(str).tolist(), strict=True))


class _Trees:
    """The entries and tokens of descriptions, gathered into a batch's tables."""

    def __init__(self, context: MeasureContext, strongest: dict[str, list[str]]) -> None:
        self._context, self._strongest = context, strongest
        self._entries: list[int] = []
        self._tokens: list[int] = []
        self._bundles: list[int] = []  # what the tokens of one form in one entry have in common
        self._entry_counts: list[int] = []
        self._token_counts: list[int] = []

    def add(self, kind: str, description: Description) -> None:
        self._entry_counts.append(0)
        self._token_counts.append(0)
        self._enter(description, kind, -1, 1.0)

    def tables(self) -> tuple[Ragged, Ragged]:
        bundles = np.array(self._bundles, np.int64).reshape(-1, 5).T
        tokens = np.vstack([np.array(self._tokens, np.int64), bundles.repeat(bundles[4], axis=1)])
        return _table(self._entries, 3, self._entry_counts), _table(tokens.T, 6, self._token_counts)

    def _enter(self, value: Any, path: str, parent: int, share: float) -> None:
        kind, read = self._context.measure_for(path, value)
        entry, amount = self._entry_counts[-1], _amount(kind, read)
        self._entry_counts[-1] += 1
        self._entries += KINDS.index(kind), parent, round(amount * UNIT)
        groups, weight = _groups(path, kind), math.ceil(share * UNIT)
        for form, texts in self._forms(path, kind, read, amount):
            if texts:
                self._tokens += sorted([_hash(text, groups[form]) for text in texts])
                self._bundles += entry, form, groups[form], weight, len(texts)
                self._token_counts[-1] += len(texts)
        if kind == "map":
            weights = {key: self._context.rule(f"{path}.{key}").weight for key in read}
            whole = sum(weights.values()) or 1
            for key in sorted(read):
                self._enter(read[key], f"{path}.{key}", entry, share * weights[key] / whole)
        elif kind in ("list", "set"):
            for item in read:
                self._enter(item, f"{path}.item", entry, share / len(read))

    def _forms(self, path: str, kind: str, read: Any, amount: float) -> Iterable[tuple[int, Collection[str]]]:
        yield PRESENCE, ("",)
        if KINDS.index(kind) >= FIRST_ATOM:
            yield VALUE, (str(read),)
        if kind == "string":
            yield WORD, stems(read)
            meant = self._context.tagger_for(path)
            yield ANCESTOR, self._strongest.get(read, ()) if meant else self._context.supers(read)
        elif kind in ("number", "timestamp"):
            yield RANGE, [f"{steps} {math.floor(amount * steps)}" for steps in (0.5, 2, 8)]


def _amount(kind: str, read: Any) -> float:
    """A number's size, linear near zero and logarithmic far from it, so that none swamps a network."""
    if kind == "timestamp":
        return math.asinh((read - _EPOCH) / _YEAR)
    return math.asinh(read) if kind == "number" else 0.0


@lru_cache(maxsize=1 << 12)
def _groups(path: str, kind: str) -> list[int]:
    return [_hash(f"{path} {kind} {form}") for form in FORMS]


def _hash(text: str, start: int = 0) -> int:
    return crc32(text.encode(errors="replace"), start)


def _table(cells: list[int] | np.ndarray, width: int, sizes: list[int]) -> Ragged:
    columns = np.ascontiguousarray(np.asarray(cells, np.int64).reshape(-1, width).T)
    return Ragged(torch.from_numpy(columns), torch.from_numpy(np.array(sizes, np.int64)))
