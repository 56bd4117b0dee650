"""What is known about a trained model, and what it takes to train one. This loads without torch."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Set
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct, field

from marshal_core.model.errors import MarshalError
from marshal_core.model.nest import Graph, Taxonomy
from marshal_core.model.ontology import Ontology
from marshal_core.model.training import Subject
from marshal_core.neural import store
from marshal_core.text.tagging.tagger import Tagger

# The model behind each method of retrieval.
DEFAULTS = {"sgem": "sgem-overlap", "sgmn": "sgmn-align"}
PROCEDURE_MODELS = (
    *DEFAULTS.values(),
    *("sgem", "sgem-tree", "sgmn", "sgmn-tree", "sgmn-const", "sgmn-tree-const"),
    *("sgem-projected", "sgem-structure"),
)
ONTOLOGY_MODEL = "sgem-ontology"
FEWEST_EXAMPLES = 30
MOST_NODES = 400
MOST_CHANGED = 0.2  # of the data, before a model is stale


class TooLittleData(MarshalError):
    """There are too few examples to train on some and judge by others."""


class ModelReport(Struct, frozen=True):
    """A model's figures on data kept out of training, and whether it is worth using.

    `figures` has those that only its kind of model has, by their keys in `marshal train --json`.
    """

    name: str
    mae: float
    correctness: float
    constant_mae: float
    seconds: float
    helps: bool
    verdict: str
    figures: dict[str, int | float]


class DataDigest(Struct, frozen=True):
    """Digests of training data: a library's graphs and terms, or the instances that have a category."""

    graphs: frozenset[str] = frozenset()
    terms: frozenset[str] = frozenset()
    instances: dict[str, str] = field(default_factory=dict)
    by_meaning: bool = False  # whether texts were compared with the encoder

    @classmethod
    def of_library(
        cls, graphs: Iterable[Graph], taxonomy: Taxonomy, tagger: Tagger | None = None
    ) -> DataDigest:
        terms = (store.digest([term, sorted(parents)]) for term, parents in taxonomy.items())
        return cls(
            frozenset(map(graph_digest, graphs)), frozenset(terms), by_meaning=bool(tagger and tagger.encoder)
        )

    @classmethod
    def of_ontology(cls, ontology: Ontology) -> DataDigest:
        return cls(
            instances={n: instance_digest(ontology, n) for n, own in ontology.instances.items() if own}
        )


class ModelCard(Struct, frozen=True):
    """A model's report, and what it was trained on."""

    report: ModelReport
    data: DataDigest

    def stale(self, now: DataDigest) -> bool:
        """Whether much of the data is new, changed or gone. The model still answers, but may do worse."""
        then = self.data
        if then.by_meaning != now.by_meaning:
            return True
        parts = (
            (then.graphs, now.graphs),
            (then.terms, now.terms),
            (then.instances.items(), now.instances.items()),
        )
        return any(_changed(*part) > MOST_CHANGED for part in parts)


class SavedModel(NamedTuple):
    """A trained model, as the cache holds it."""

    weights: store.Arrays
    card: ModelCard


def model_file(folder: Path, name: str) -> Path:
    """Where the model of this name is saved."""
    return folder / f"{name}.safetensors"


def checkpoint_file(folder: Path, subject: Subject) -> Path:
    """Where unfinished training is saved."""
    return model_file(folder, f"{subject}.checkpoint")


def saved_model(folder: Path, name: str) -> SavedModel | None:
    """The model of this name, or None if it has to be trained first, or again."""
    found = store.load(model_file(folder, name), ModelCard)
    return found and SavedModel(*found)


def graph_digest(graph: Graph) -> str:
    """A digest that copies of a graph share, whatever their ids."""
    return store.digest([graph.nodes, graph.edges])


def instance_digest(ontology: Ontology, name: str) -> str:
    """A digest of an instance's categories and facts, whatever it and its partners are called."""
    roles = sorted((fact.predicate, fact.args.index(name)) for fact in ontology.facts_about(name))
    return store.digest([sorted(ontology.instances[name]), roles])


def trainable_graphs(graphs: Collection[Graph]) -> list[Graph]:
    """The graphs that are small enough to label, in order of id. Raises TooLittleData."""
    fit = sorted((graph for graph in graphs if len(graph.nodes) <= MOST_NODES), key=lambda graph: graph.id)
    if (distinct := len(set(map(graph_digest, fit)))) < FEWEST_EXAMPLES:
        size = f" of at most {MOST_NODES} steps and objects" if len(fit) < len(graphs) else ""
        raise TooLittleData(
            f"Training needs at least {FEWEST_EXAMPLES} different procedures{size}, and this library has "
            f"{distinct}. Exact search needs no training."
        )
    return fit


def trainable_instances(ontology: Ontology) -> list[str]:
    """The instances that have a declared category. Raises TooLittleData."""
    declared = ontology.categories.keys()
    filed = {name: own for name, own in ontology.instances.items() if not declared.isdisjoint(own)}
    if len(filed) < FEWEST_EXAMPLES:
        raise TooLittleData(
            f"Training needs at least {FEWEST_EXAMPLES} instances with a category, and this ontology has "
            f"{len(filed)}. The other methods need no training."
        )
    if len(set(filed.values())) < 2:
        raise TooLittleData("Training needs instances in at least two categories.")
    return list(filed)


def _changed(before: Set[object], after: Set[object]) -> float:
    # Among a handful, one change is not a large share.
    size = max(len(before), len(after))
    return (size - len(before & after)) / max(size, FEWEST_EXAMPLES)
