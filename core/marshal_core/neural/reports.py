"""What is known about a trained model. The window can read this without loading torch."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct

from marshal_core.model.errors import MarshalError
from marshal_core.model.nest import Graph, Taxonomy
from marshal_core.neural import store

# The model behind each method of retrieval.
DEFAULTS = {"sgem": "sgem-overlap", "sgmn": "sgmn-align"}
NAMES = (
    *DEFAULTS.values(),
    *("sgem", "sgem-tree", "sgmn", "sgmn-tree", "sgmn-const", "sgmn-tree-const"),
    *("sgem-projected", "sgem-structure"),
)
CHECKPOINT = "checkpoint.safetensors"
FEWEST_GRAPHS = 30
MOST_NODES = 400
MOST_DRIFT = 0.2


class TooLittleData(MarshalError):
    """There are too few examples to train on some and judge by others."""


class Report(Struct, frozen=True):
    """Figures on graphs kept out of training.

    `recall` is the share of the true top ten in a shortlist of 50. `found` is the share that retrieval with
    the model returns in `query_seconds`, and `exact_found` the share that exact search returns when it is
    allowed as long.
    """

    name: str
    mae: float
    correctness: float
    constant_mae: float
    seconds: float
    recall: float
    feature_correctness: float
    feature_recall: float
    found: float
    exact_found: float
    query_seconds: float
    exact_seconds: float
    queries: int
    helps: bool
    verdict: str


class Snapshot(Struct, frozen=True):
    """Digests of what a model was trained on."""

    graphs: frozenset[str]
    terms: frozenset[str]

    @classmethod
    def of(cls, graphs: Iterable[Graph], taxonomy: Taxonomy) -> Snapshot:
        terms = (store.digest([term, sorted(parents)]) for term, parents in taxonomy.items())
        return cls(frozenset(map(content, graphs)), frozenset(terms))

    def drift(self, now: Snapshot) -> float:
        """The share of the graphs, or if it is greater of the terms, that are new, changed or gone."""
        return max(_changed(self.graphs, now.graphs), _changed(self.terms, now.terms))


class Card(Struct, frozen=True):
    report: Report
    snapshot: Snapshot
    seed: int


class Saved(NamedTuple):
    weights: store.Arrays
    card: Card

    def stale(self, now: Snapshot) -> bool:
        """A stale model still answers, but its report may no longer hold."""
        return self.card.snapshot.drift(now) > MOST_DRIFT


def model_file(folder: Path, name: str) -> Path:
    return folder / f"{name}.safetensors"


def saved_model(folder: Path, name: str) -> Saved | None:
    """None if it has to be trained first, or again."""
    found = store.load(model_file(folder, name), Card)
    return found and Saved(*found)


def content(graph: Graph) -> str:
    """A digest that copies of a graph share, whatever their ids."""
    return store.digest([graph.nodes, graph.edges])


def trainable(graphs: Collection[Graph]) -> list[Graph]:
    """Those that are small enough to label, in order of id. Raises if they are too few."""
    fit = sorted((graph for graph in graphs if len(graph.nodes) <= MOST_NODES), key=lambda graph: graph.id)
    if (distinct := len(set(map(content, fit)))) < FEWEST_GRAPHS:
        size = f" of at most {MOST_NODES} steps and objects" * (len(fit) < len(graphs))
        raise TooLittleData(
            f"Training needs at least {FEWEST_GRAPHS} different procedures{size}, and this library has "
            f"{distinct}. Exact search needs no training."
        )
    return fit


def _changed(before: Collection[str], after: frozenset[str]) -> float:
    # Among a handful, one change is no drift.
    return (max(len(before), len(after)) - len(after.intersection(before))) / max(
        len(before), len(after), FEWEST_GRAPHS
    )
